//! A reflector made ready for missiles.

use glam::DVec2;
use smallvec::SmallVec;

use super::design::Design;
use super::{Layer, Missile};
use crate::geometry::tolerance::{MIN_AIM, ROUNDING};
use crate::geometry::{
    Aabb, BoundingCircle, Cast, Course, Leg, LegTag, Motion, Nearest, Outline, ShapeCast, SpinningCast, Steady,
    Surface, Waypoint, direction,
};
use crate::scene::Reflector;

/// How many legs or part-turns one search looks through before it hands back a time to look again.
const MAX_SLICES: u32 = 32;
/// The most degrees of spin in one slice; the bounds on the search are looser over more.
const MAX_TURN_IN_A_SLICE: f64 = 90.0;

/// A reflector's geometry and motion.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Collider {
    pub motion: Motion,
    /// The time from which `motion` is known to flights: when it was last driven.
    pub since: f64,
    /// It is driven by a hand, which stalls where anything else would crush.
    pub is_hand: bool,
    pub restitution: f64,
    pub friction: f64,
    pub hits: Option<u32>,
    pub design: Option<Box<Design>>,
    /// About the pivot.
    pub surfaces: SmallVec<[Surface; 1]>,
    pub outline: Outline,
    /// Where the outline's middle is, from the pivot.
    pub center: DVec2,
    /// For a one-way wall: a contact counts only if its normal points to this side, in the collider's own frame.
    pub facing: Option<DVec2>,
    /// The motion of a rough circle that spins about its own centre. Only friction can tell, so `motion` has no spin.
    pub rim: Option<Box<Motion>>,
    /// The distance from the pivot to its farthest point.
    pub reach: f64,
    /// `None` is all.
    layers: Option<Box<[Layer]>>,
}

/// What a cast has to expect of a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CastResult {
    /// It meets a [plain disc](Collider::is_plain_disc) in a straight line: the commonest contact, and the cheapest.
    PlainDisc,
    /// It meets a surface, in one leg of the collider's motion.
    Contact { surface: u32, leg: LegTag },
    /// Nothing so far, but it is still near.
    LookAgain,
}

impl Collider {
    pub fn new(reflector: &Reflector, mut motion: Motion, mut layer_named: impl FnMut(&str) -> Layer) -> Self {
        let outline = reflector.outline();
        let (middle, mut rim) = (reflector.shape.pivot(), None);
        if let Course::Steady(mut steady) = motion.course {
            if steady.spin == 0.0 || motion.pivot == middle && matches!(outline, Outline::Ring { .. }) {
                rim = (steady.spin != 0.0 && reflector.friction > 0.0).then(|| motion.clone().into());
                (motion.pivot, steady.spin, steady.swing) = (middle, 0.0, None);
            }
            steady.period = steady.period.filter(|_| steady.velocity != DVec2::ZERO);
            motion.course = Course::Steady(steady);
        }
        let center = middle - motion.pivot;
        let facing = match outline {
            Outline::Wall { end, .. } if reflector.one_way => Some(end.normalize_or(DVec2::X).perp()),
            _ => None,
        };
        let placed = |surface: Surface| {
            let surface = if center == DVec2::ZERO { surface } else { surface.moved(center) };
            facing.map_or(Some(surface), |facing| surface.facing(facing))
        };
        Self {
            motion,
            since: 0.0,
            is_hand: false,
            design: Design::of(reflector),
            restitution: reflector.restitution,
            friction: reflector.friction,
            hits: reflector.hits,
            surfaces: outline.surfaces().into_iter().filter_map(placed).collect(),
            reach: center.length() + outline.reach(),
            outline,
            center,
            facing,
            rim,
            layers: reflector.layers.as_ref().map(|names| names.iter().map(|name| layer_named(name)).collect()),
        }
    }

    #[inline]
    pub fn reflects(&self, layer: Layer) -> bool {
        self.layers.as_ref().is_none_or(|layers| layers.contains(&layer))
    }

    /// Whether its bounding circle says all there is to know about when it is hit, and what comes of that.
    pub fn is_plain_disc(&self) -> bool {
        let is_plain = self.restitution == 1.0 && self.friction == 0.0 && self.hits.is_none() && self.layers.is_none();
        is_plain && self.design.is_none() && self.motion.is_still() && self.surfaces.len() == 1
    }

    pub fn bounding_circle(&self) -> BoundingCircle {
        let circle = self.motion.pivot_circle();
        BoundingCircle { radius: self.reach + circle.radius, ..circle }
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

    /// Whether a contact at `point` would count, which it may not on a one-way wall.
    #[inline]
    pub fn faces(&self, point: DVec2, time: f64) -> bool {
        self.facing
            .is_none_or(|facing| self.nearest(point, time).normal.dot(self.motion.pose(time).axis.rotate(facing)) > 0.0)
    }

    /// The velocity with which friction sees the point at `arm` from the pivot move.
    pub fn rubbing_velocity(&self, arm: DVec2, leg: &Leg, time: f64) -> DVec2 {
        self.rim.as_ref().map_or(*leg, |rim| rim.leg_at(time)).velocity_of(arm)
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
        let local = pose.to_local(point) - self.center;
        let Nearest { distance, normal, aim } = self.outline.nearest(local);
        let (normal, least) = (pose.axis.rotate(normal), MIN_AIM * (point.abs().max_element() + self.reach));
        let aim = match aim.distance(local) {
            0.0 => point,
            length if length < least => point - normal * least,
            _ => pose.to_world(aim + self.center),
        };
        Nearest { distance, normal, aim }
    }

    /// What a cast that starts at `departure` has to expect, and how long after. The search may give up past
    /// `max_time`, which has no effect on the bits of what it finds.
    pub fn cast(&self, cast: &ShapeCast, departure: f64, max_time: f64) -> Option<(f64, CastResult)> {
        if let Course::Steady(Steady { velocity, spin: 0.0, period: None, .. }) = self.motion.course {
            let leg = Leg { velocity, spin: 0.0, end: f64::INFINITY, tag: LegTag::default() };
            return self.contact_in_leg(cast, departure, &leg, max_time);
        }
        let mut flown = (self.since - departure).max(0.0);
        for _ in 0..MAX_SLICES {
            flown += self.bounding_circle().first_near(&cast.after(flown), departure + flown)?;
            if flown > max_time {
                return None;
            }
            let (rest, start) = (cast.after(flown), departure + flown);
            let leg = self.felt(self.motion.leg_at(start));
            let length = (leg.end - start).min(self.longest_slice(&rest, &leg));
            let slice = if length.is_finite() { ShapeCast { horizon: length, ..rest } } else { rest };
            match self.contact_in_leg(&slice, start, &leg, max_time - flown) {
                Some((after, contact)) if after <= length => return Some((flown + after, contact)),
                _ if length.is_finite() => flown += length,
                _ => return None,
            }
        }
        Some((flown, CastResult::LookAgain))
    }

    /// A leg without any spin that only friction can tell: that of a circle about its own centre.
    #[inline]
    pub fn felt(&self, leg: Leg) -> Leg {
        if self.center == DVec2::ZERO && matches!(self.outline, Outline::Ring { .. }) {
            Leg { spin: 0.0, ..leg }
        } else {
            leg
        }
    }

    /// The first of its surfaces that a cast in its own frame meets, and when.
    #[inline]
    pub fn first_impact(&self, cast: &impl Cast, max_time: f64) -> Option<(f64, u32)> {
        self.outline.first_impact(&self.surfaces, self.center, cast, max_time)
    }

    #[inline]
    fn contact_in_leg(&self, cast: &ShapeCast, start: f64, leg: &Leg, max_time: f64) -> Option<(f64, CastResult)> {
        let Waypoint { offset, angle, .. } = self.motion.at(start);
        let mut cast = cast.relative_to(self.motion.pivot + offset, leg.velocity);
        if !self.motion.is_still() {
            // The clock's own rounding moves it too.
            cast.rounding += ROUNDING * start * self.motion.top_speed(self.reach);
        }
        let (after, surface) = if leg.spin != 0.0 {
            self.first_impact(&SpinningCast::new(cast, angle % 360.0, leg.spin), max_time)
        } else {
            self.first_impact(&if angle == 0.0 { cast } else { cast.unturned(direction(angle)) }, max_time)
        }?;
        Some((after, CastResult::Contact { surface, leg: leg.tag }))
    }

    /// About the time that a cast takes to cross a spinning collider, or the collider to make a part-turn.
    fn longest_slice(&self, cast: &ShapeCast, leg: &Leg) -> f64 {
        if leg.spin == 0.0 {
            return f64::INFINITY;
        }
        let across = 2.0 * (self.reach + cast.radius);
        let speed = cast.path.velocity.length() + leg.velocity.length();
        let falling = (2.0 * across / cast.path.acceleration.length()).sqrt();
        (MAX_TURN_IN_A_SLICE / leg.spin.abs()).min(across / speed).min(falling)
    }
}
