//! A reflector made ready for missiles.

use glam::DVec2;
use smallvec::SmallVec;

use super::{Layer, Missile};
use crate::geometry::tolerance::{MIN_AIM, ROUNDING};
use crate::geometry::{Aabb, Cast, Motion, Nearest, Outline, Reversals, ShapeCast, SpinningCast, Surface};
use crate::scene::Reflector;

/// How many legs or part-turns one search looks through before it hands back a time to look again.
const MAX_SLICES: u32 = 32;
/// The most degrees of spin in one slice; the bounds on the search are looser over more.
const MAX_TURN_IN_A_SLICE: f64 = 90.0;

/// A reflector's geometry and motion.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Collider {
    pub motion: Motion,
    pub restitution: f64,
    pub surfaces: SmallVec<[Surface; 1]>,
    pub outline: Outline,
    /// The distance from the pivot to its farthest point.
    pub reach: f64,
    /// `None` is all.
    layers: Option<Box<[Layer]>>,
}

/// A circle that always holds a collider or a zone. It drifts only with a collider that never turns back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoundingCircle {
    pub center: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
}

impl BoundingCircle {
    /// The box around it, unless it drifts.
    pub fn bounds(&self) -> Option<Aabb> {
        (self.velocity == DVec2::ZERO).then(|| Aabb::around(self.center, self.radius))
    }

    /// From where it starts.
    pub fn distance(&self, point: DVec2) -> f64 {
        point.distance(self.center) - self.radius
    }

    /// When a cast that starts at `departure` first overlaps it.
    #[inline(always)]
    pub fn first_near(&self, cast: &ShapeCast, departure: f64) -> Option<f64> {
        cast.relative_to(self.center + self.velocity * departure, self.velocity).enters(DVec2::ZERO, self.radius)
    }
}

/// What a cast has to expect of a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CastResult {
    /// It meets a [plain disc](Collider::is_plain_disc) in a straight line: the commonest contact, and the cheapest.
    PlainDisc,
    /// It meets a surface, on the way out or home.
    Contact { surface: u32, reversals: Reversals },
    /// Nothing so far, but it is still near.
    LookAgain,
}

impl Collider {
    pub fn new(reflector: &Reflector, mut layer_named: impl FnMut(&str) -> Layer) -> Self {
        let outline = reflector.outline();
        let mut motion = reflector.motion();
        // Without friction, a spinning circle is a still one.
        if matches!(outline, Outline::Ring { .. }) {
            motion.spin = 0.0;
        }
        motion.period = motion.period.filter(|_| motion.velocity != DVec2::ZERO);
        Self {
            motion,
            restitution: reflector.restitution,
            surfaces: outline.surfaces(),
            reach: outline.reach(),
            outline,
            layers: reflector.layers.as_ref().map(|names| names.iter().map(|name| layer_named(name)).collect()),
        }
    }

    #[inline]
    pub fn reflects(&self, layer: Layer) -> bool {
        self.layers.as_ref().is_none_or(|layers| layers.contains(&layer))
    }

    /// Whether its bounding circle says all there is to know about when it is hit, and what comes of that.
    pub fn is_plain_disc(&self) -> bool {
        self.motion.is_still() && self.layers.is_none() && self.surfaces.len() == 1 && self.restitution == 1.0
    }

    pub fn bounding_circle(&self) -> BoundingCircle {
        let Motion { pivot, velocity, period, .. } = self.motion;
        match period {
            Some(period) => {
                let half_way = velocity * (period / 4.0);
                BoundingCircle {
                    center: pivot + half_way,
                    velocity: DVec2::ZERO,
                    radius: self.reach + half_way.length(),
                }
            }
            None => BoundingCircle { center: pivot, velocity, radius: self.reach },
        }
    }

    /// A box that it never leaves, unless it drifts away for good.
    pub fn bounds(&self) -> Option<Aabb> {
        if !self.motion.is_still() {
            return self.bounding_circle().bounds();
        }
        let Aabb { min, max } = self.outline.bounds();
        Some(Aabb { min: self.motion.pivot + min, max: self.motion.pivot + max })
    }

    #[inline(always)]
    pub fn overlaps(&self, missile: &Missile, time: f64) -> bool {
        self.nearest(missile.position, time).distance < missile.radius
    }

    #[inline(always)]
    pub fn nearest(&self, point: DVec2, time: f64) -> Nearest {
        match self.outline {
            Outline::Ring { inner, outer } if self.motion.is_still() => {
                Nearest { aim: self.motion.pivot, ..Nearest::on_band(point - self.motion.pivot, inner, outer) }
            }
            _ => self.nearest_in_any_pose(point, time),
        }
    }

    #[inline(never)]
    fn nearest_in_any_pose(&self, point: DVec2, time: f64) -> Nearest {
        let pose = self.motion.pose(time);
        let local = pose.to_local(point);
        let Nearest { distance, normal, aim } = self.outline.nearest(local);
        let (normal, least) = (pose.axis.rotate(normal), MIN_AIM * (point.abs().max_element() + self.reach));
        let aim = match aim.distance(local) {
            0.0 => point,
            length if length < least => point - normal * least,
            _ => pose.to_world(aim),
        };
        Nearest { distance, normal, aim }
    }

    /// What a cast that starts at `departure` has to expect, and how long after. The search may give up past
    /// `max_time`, which has no effect on the bits of what it finds.
    pub fn cast(&self, cast: &ShapeCast, departure: f64, max_time: f64) -> Option<(f64, CastResult)> {
        if self.motion.spin == 0.0 && self.motion.period.is_none() {
            return self.contact_in_leg(cast, departure, Reversals::default(), max_time);
        }
        let mut flown = 0.0;
        for _ in 0..MAX_SLICES {
            flown += self.bounding_circle().first_near(&cast.after(flown), departure + flown)?;
            if flown > max_time {
                return None;
            }
            let (rest, start) = (cast.after(flown), departure + flown);
            let leg = self.motion.leg_at(start);
            let slice = ShapeCast { horizon: (leg.end - start).min(self.longest_slice(&rest)), ..rest };
            match self.contact_in_leg(&slice, start, leg.reversals, max_time - flown) {
                Some((after, contact)) if after <= slice.horizon => return Some((flown + after, contact)),
                _ => flown += slice.horizon,
            }
        }
        Some((flown, CastResult::LookAgain))
    }

    /// The first of its surfaces that a cast in its own frame meets, and when.
    #[inline]
    pub fn first_impact(&self, cast: &impl Cast, max_time: f64) -> Option<(f64, u32)> {
        self.outline.first_impact(&self.surfaces, DVec2::ZERO, cast, max_time)
    }

    fn contact_in_leg(
        &self,
        cast: &ShapeCast,
        start: f64,
        reversals: Reversals,
        max_time: f64,
    ) -> Option<(f64, CastResult)> {
        let mut cast = cast.relative_to(self.motion.pose(start).origin, self.motion.drift(reversals));
        if !self.motion.is_still() {
            // The clock's own rounding moves it too.
            cast.rounding += ROUNDING * start * self.motion.top_speed(self.reach);
        }
        let (after, surface) = if self.motion.spin == 0.0 {
            self.first_impact(&cast, max_time)
        } else {
            let spinning = SpinningCast::new(cast, self.motion.angle(start) % 360.0, self.motion.turn_rate(reversals));
            self.first_impact(&spinning, max_time)
        }?;
        Some((after, CastResult::Contact { surface, reversals }))
    }

    /// About the time that a cast takes to cross a spinning collider, or the collider to make a part-turn.
    fn longest_slice(&self, cast: &ShapeCast) -> f64 {
        if self.motion.spin == 0.0 {
            return f64::INFINITY;
        }
        let across = 2.0 * (self.reach + cast.radius);
        let speed = cast.path.velocity.length() + self.motion.velocity.length();
        let falling = (2.0 * across / cast.path.acceleration.length()).sqrt();
        (MAX_TURN_IN_A_SLICE / self.motion.spin.abs()).min(across / speed).min(falling)
    }
}
