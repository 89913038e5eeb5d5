//! The surfaces that a circle touches or is about to, for a missile that has stopped flying.

use std::ops::Range;

use glam::DVec2;

use super::{Layer, Missile, World};
use crate::geometry::Surface;
use crate::geometry::tolerance::{FASTEST_ESCAPE, TOUCHING_DEPTH};
use crate::scene::Edges;

/// A surface with a circle's centre in front of it.
pub(crate) struct Touch {
    /// `None` is the arena.
    pub reflector: Option<u32>,
    /// Which of its surfaces.
    pub surface: u32,
    pub normal: DVec2,
    /// Negative if they overlap.
    pub gap: f64,
    /// The surface's, where it is touched.
    pub velocity: DVec2,
    pub friction: f64,
    /// The surface in the world's frame, as it stands at the start and at the end.
    pub posed: [Surface; 2],
}

impl World {
    /// Whether two still surfaces that `missile` touches can bear its weight between them, or a hand pins it.
    pub(crate) fn holds_up(&self, missile: &Missile, time: f64) -> bool {
        let (up, mut sides, mut is_in_hand) = (-self.scene.gravity, [Vec::new(), Vec::new()], false);
        self.touches(
            missile.position,
            missile.radius,
            missile.layer,
            time..time,
            TOUCHING_DEPTH * missile.radius,
            |touch| {
                if touch.velocity.dot(touch.normal) == 0.0 {
                    is_in_hand |= touch.reflector.is_some_and(|index| self.collider(index).is_hand);
                    sides[usize::from(touch.normal.perp_dot(up) < 0.0)].push(touch.normal);
                }
            },
        );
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
        self.touches(missile.position, missile.radius, missile.layer, time..time, gap, |touch| {
            if touch.reflector == Some(pusher) || touch.normal.dot(normal) < 0.0 {
                let lack = (touch.velocity - ahead).dot(touch.normal) - TOUCHING_DEPTH * fastest;
                let gain = normal.perp_dot(touch.normal) + 0.0;
                if gain >= 0.0 { least = least.max(lack / gain) } else { most = most.min(lack / gain) }
            }
        });
        least > most
    }

    /// Shows `visit` each surface that a circle may touch if it goes no farther than `travel` `during` a time. It may
    /// show one twice.
    #[inline]
    pub(crate) fn touches(
        &self,
        center: DVec2,
        radius: f64,
        layer: Layer,
        during: Range<f64>,
        travel: f64,
        mut visit: impl FnMut(Touch),
    ) {
        self.space.colliders_around(center, radius + travel, during.clone(), |proxy| {
            let (collider, Range { start, end }) = (self.collider(proxy.index), during.clone());
            let (motion, circle) = (&collider.motion, collider.bounding_circle());
            let reach = radius + travel + motion.top_speed(collider.reach) * (end - start);
            if circle.distance(center - circle.velocity * start) > reach || !self.reflects(proxy.index, layer) {
                return;
            }
            let pose = motion.pose(start);
            let local = pose.to_local(center);
            collider.outline.surfaces_near(local - collider.center, reach, collider.surfaces.len(), &mut |indices| {
                for index in indices {
                    let surface = &collider.surfaces[index as usize];
                    let height = surface.height_of(local);
                    if 0.0 < height && height < reach && surface.spans(local, self.space.rounding) {
                        let normal = pose.axis.rotate(surface.normal_at(local));
                        let arm = center - pose.origin - normal * height;
                        visit(Touch {
                            reflector: Some(proxy.index),
                            surface: index,
                            normal,
                            gap: height - radius,
                            velocity: collider.rubbing_velocity(arm, &motion.leg_at(start), start),
                            friction: collider.friction,
                            posed: [pose, motion.pose(end)].map(|pose| surface.posed(pose)),
                        });
                    }
                }
            });
        });
        let half = self.scene.arena.size / 2.0;
        if self.scene.arena.edges == Edges::Bounce && (center.abs() + radius + travel).cmpgt(half).any() {
            for (normal, surface) in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].into_iter().zip(0..) {
                let edge = Surface::Face { middle: -normal * half, normal, half_length: f64::INFINITY };
                let (gap, friction) = (edge.height_of(center) - radius, self.scene.edge_friction);
                if gap < travel {
                    visit(Touch {
                        reflector: None,
                        surface,
                        normal,
                        gap,
                        velocity: DVec2::ZERO,
                        friction,
                        posed: [edge; 2],
                    });
                }
            }
        }
    }
}
