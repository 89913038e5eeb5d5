//! The surfaces that a circle touches or is about to, for a missile that has stopped flying.

use glam::DVec2;

use super::{Missile, World};
use crate::geometry::Surface;
use crate::geometry::tolerance::{CRUSHED_ROOM, FASTEST_ESCAPE, TOUCHING_DEPTH};
use crate::scene::Edges;

/// A surface with a circle's centre in front of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Touch {
    /// `None` is the arena.
    pub reflector: Option<u32>,
    /// Which of its surfaces.
    pub surface: u32,
    /// The circle's centre.
    center: DVec2,
    pub normal: DVec2,
    /// Negative if they overlap.
    pub gap: f64,
    /// The surface's, where it is touched.
    pub velocity: DVec2,
    pub friction: f64,
    /// The greatest speed that any part of its reflector ever has.
    pub top_speed: f64,
    /// The velocity of the reflector's own frame at the circle's centre.
    carrying: DVec2,
    /// That frame's spin, in radians a second.
    spin: f64,
    /// How far the centre is from the pivot, along the normal.
    arm: f64,
    /// That of the line which the centre would follow along the surface. It is positive in a bowl.
    curvature: f64,
}

/// What closes on missiles from two sides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Squeeze {
    /// Nothing does: all that they touch moves as one.
    None,
    /// A reflector does that nothing can stop.
    Rails,
    /// A hand is one of the two.
    Hand,
}

impl Touch {
    /// The acceleration with which a curved or spinning surface closes on a circle that keeps this `velocity`, or 0 if
    /// it draws away.
    #[inline]
    pub fn whirl(&self, velocity: DVec2) -> f64 {
        let along = self.normal.perp_dot(velocity - self.carrying);
        (self.curvature * along * along - self.spin * (self.spin * self.arm + 2.0 * along)).max(0.0)
    }
}

impl World {
    /// Whether two still surfaces that `missile` touches can bear its weight between them, or a hand pins it.
    pub(crate) fn holds_up(&self, missile: &Missile, time: f64) -> bool {
        let (up, mut sides, mut is_in_hand) = (-self.scene.gravity, [Vec::new(), Vec::new()], false);
        self.touches(missile, time, 0.0, TOUCHING_DEPTH * missile.radius, |touch| {
            if touch.velocity.dot(touch.normal) == 0.0 {
                is_in_hand |= touch.reflector.is_some_and(|index| self.collider(index).is_hand);
                sides[usize::from(touch.normal.perp_dot(up) < 0.0)].push(touch.normal);
            }
        });
        let [right, left] = &sides;
        is_in_hand || right.iter().any(|right| left.iter().any(|left| right.perp_dot(*left) > 0.0))
    }

    /// Whether the surfaces within `gap` of `missile` leave it no way to keep ahead of `pusher`, whose surface comes at
    /// it along `normal` with this `velocity`.
    pub(crate) fn corners(
        &self,
        missile: &Missile,
        pusher: u32,
        normal: DVec2,
        velocity: DVec2,
        gap: f64,
        time: f64,
    ) -> bool {
        // It goes along the normal with the pusher, and each other surface bounds how fast it may go sideways.
        let (ahead, fastest) = (normal * velocity.dot(normal), FASTEST_ESCAPE * velocity.length());
        let (mut least, mut most) = (-fastest, fastest);
        self.touches(missile, time, 0.0, gap, |touch| {
            if touch.reflector == Some(pusher) || touch.normal.dot(normal) < 0.0 {
                let lack = (touch.velocity - ahead).dot(touch.normal) - TOUCHING_DEPTH * fastest;
                let gain = normal.perp_dot(touch.normal) + 0.0;
                if gain >= 0.0 { least = least.max(lack / gain) } else { most = most.min(lack / gain) }
            }
        });
        least > most
    }

    /// Whether any of these surfaces moves in on another at `time`.
    pub(crate) fn squeeze(&self, touches: &[Touch], time: f64) -> Squeeze {
        let mut reflectors: Vec<_> = touches.iter().map(|touch| touch.reflector).collect();
        reflectors.sort_unstable();
        reflectors.dedup();
        let between = |touch: &Touch, other: Option<u32>| {
            let motion = other.map(|index| &self.collider(index).motion);
            let theirs =
                motion.map_or(DVec2::ZERO, |it| it.leg_at(time).velocity_of(touch.center - it.pose(time).origin));
            let is_hand = |(reflector, velocity): (Option<u32>, DVec2)| {
                velocity != DVec2::ZERO && reflector.is_some_and(|index| self.collider(index).is_hand)
            };
            if (touch.carrying - theirs).dot(touch.normal) <= TOUCHING_DEPTH * theirs.length() {
                Squeeze::None
            } else if [(touch.reflector, touch.carrying), (other, theirs)].into_iter().any(is_hand) {
                Squeeze::Hand
            } else {
                Squeeze::Rails
            }
        };
        let pairs = touches.iter().flat_map(|touch| reflectors.iter().map(move |&other| (touch, other)));
        pairs.map(|(touch, other)| between(touch, other)).max().unwrap_or(Squeeze::None)
    }

    /// The surfaces that leave `missile` hardly any room at `time`.
    pub(crate) fn cramping(&self, missile: &Missile, time: f64) -> Vec<Touch> {
        let mut touches = Vec::new();
        self.touches(missile, time, 0.0, CRUSHED_ROOM * missile.radius, |touch| touches.push(touch));
        touches
    }

    /// When a reflector next moves or turns, from `time` on.
    pub(crate) fn still_until(&self, reflector: u32, time: f64) -> f64 {
        let collider = self.collider(reflector);
        let legs = std::iter::once(&collider.motion).chain(collider.rim.as_deref()).map(|motion| motion.leg_at(time));
        legs.map(|leg| if leg.is_still() { leg.end } else { time }).fold(f64::INFINITY, f64::min)
    }

    /// Shows `visit` each surface that is within `gap` of `missile` at `time`, or may come to be in the `seconds` after.
    /// It may show one twice.
    #[inline]
    pub(crate) fn touches(&self, missile: &Missile, time: f64, seconds: f64, gap: f64, mut visit: impl FnMut(Touch)) {
        let Missile { position: center, radius, layer, .. } = *missile;
        self.space.colliders_around(center, radius + gap, time..time + seconds, |proxy| {
            let collider = self.collider(proxy.index);
            let (motion, circle) = (&collider.motion, collider.bounding_circle());
            let top_speed = motion.top_speed(collider.reach);
            let reach = radius + gap + top_speed * seconds;
            if circle.distance(center - circle.velocity * time) > reach || !self.reflects(proxy.index, layer) {
                return;
            }
            let pose = motion.pose(time);
            let local = pose.to_local(center);
            collider.outline.surfaces_near(local - collider.center, reach, collider.surfaces.len(), &mut |indices| {
                for index in indices {
                    let surface = &collider.surfaces[index as usize];
                    let height = surface.height_of(local);
                    if 0.0 < height && height < reach && surface.spans(local, self.space.rounding) {
                        let (normal, leg) = (pose.axis.rotate(surface.normal_at(local)), motion.leg_at(time));
                        let arm = center - pose.origin;
                        visit(Touch {
                            reflector: Some(proxy.index),
                            surface: index,
                            center,
                            normal,
                            gap: height - radius,
                            velocity: collider.rubbing_velocity(arm - normal * height, &leg, time),
                            friction: collider.friction,
                            top_speed,
                            carrying: leg.velocity_of(arm),
                            spin: leg.spin.to_radians(),
                            arm: arm.dot(normal),
                            curvature: curvature(surface, height),
                        });
                    }
                }
            });
        });
        let half = self.scene.arena.size / 2.0;
        if self.scene.arena.edges == Edges::Bounce && (center.abs() + radius + gap).cmpgt(half).any() {
            for (normal, surface) in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].into_iter().zip(0..) {
                let room = normal.dot(center + normal * half) - radius;
                if room < gap {
                    let friction = self.scene.edge_friction;
                    visit(Touch { surface, center, normal, gap: room, friction, ..Touch::default() });
                }
            }
        }
    }
}

/// That of the line which keeps to a `height` over `surface`.
fn curvature(surface: &Surface, height: f64) -> f64 {
    match *surface {
        Surface::Face { .. } => 0.0,
        Surface::Round { radius, .. } if surface.is_bowl() => 1.0 / (radius - height).max(height),
        Surface::Round { radius, .. } => -1.0 / (radius + height),
    }
}
