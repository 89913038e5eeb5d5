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
    /// Its own motion takes it so far that it is filed by where it is, and not by all the way that it goes.
    pub roams: bool,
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
    /// Nothing so far, but it is still near: the flight must set out afresh from there.
    LookAgain,
    /// Nothing along so many legs of an itinerary: the same flight must be asked about again then.
    Review,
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
        let (reach, way) = (center.length() + outline.reach(), motion.pivot_circle());
        Self {
            roams: way.velocity != DVec2::ZERO || motion.itinerary().is_some() && way.radius > reach,
            motion,
            since: 0.0,
            is_hand: false,
            design: Design::of(reflector),
            restitution: reflector.restitution,
            friction: reflector.friction,
            hits: reflector.hits,
            surfaces: outline.surfaces().into_iter().filter_map(placed).collect(),
            reach,
            outline,
            center,
            facing,
            rim,
            layers: reflector.layers.as_ref().map(|names| names.iter().map(|name| layer_named(name)).collect()),
        }
    }

    /// The same, but reflecting nothing if it is `off`.
    pub fn switched(self, off: bool) -> Self {
        Self { layers: if off { Some([].into()) } else { self.layers }, ..self }
    }

    /// Whether it lets any missile through for its layer.
    pub fn has_layers(&self) -> bool {
        self.layers.is_some()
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
    /// `max_time`, which has no effect on the bits of what it finds. Nothing is met in the first `since` seconds.
    #[inline]
    pub fn cast(&self, cast: &ShapeCast, [departure, since]: [f64; 2], max_time: f64) -> Option<(f64, CastResult)> {
        match self.motion.course {
            Course::Steady(Steady { velocity, spin: 0.0, period: None, .. }) => {
                let seen = self.seen_from(self.motion.pivot + velocity * departure, velocity, cast, departure);
                let (after, surface) = self.first_impact(&seen, max_time)?;
                Some((after, CastResult::Contact { surface, leg: LegTag::default() }))
            }
            Course::Steady(_) => self.cast_by_slices(cast, departure, max_time),
            Course::Itinerary(_) => self.cast_along_itinerary(cast, departure, since, max_time),
        }
    }

    #[inline(never)]
    fn cast_by_slices(&self, cast: &ShapeCast, departure: f64, max_time: f64) -> Option<(f64, CastResult)> {
        let mut flown = 0.0;
        for _ in 0..MAX_SLICES {
            flown += self.bounding_circle().first_near(&cast.after(flown), departure + flown)?;
            if flown > max_time {
                return None;
            }
            let (rest, start) = (cast.after(flown), departure + flown);
            let leg = self.motion.leg_at(start);
            let slice = ShapeCast { horizon: (leg.end - start).min(self.longest_slice(&rest, &leg)), ..rest };
            match self.contact_in_leg(&slice, start, &leg, max_time - flown) {
                Some((after, contact)) if after <= slice.horizon => return Some((flown + after, contact)),
                _ => flown += slice.horizon,
            }
        }
        Some((flown, CastResult::LookAgain))
    }

    /// Searches each leg, or each part-turn of one, from its own start, so that when it is asked changes no bit.
    #[inline(never)]
    fn cast_along_itinerary(
        &self,
        cast: &ShapeCast,
        departure: f64,
        since: f64,
        max_time: f64,
    ) -> Option<(f64, CastResult)> {
        let mut time = self.since.max(departure + since);
        for _ in 0..MAX_SLICES {
            let leg = self.felt(self.motion.leg_at(time)).part_at(time, MAX_TURN_IN_A_SLICE);
            let (mut flown, end) =
                ((leg.start.max(self.since) - departure).max(0.0), (leg.end - departure).min(cast.horizon));
            while flown <= end.min(max_time) {
                let (rest, start) = (ShapeCast { horizon: end - flown, ..cast.after(flown) }, departure + flown);
                let pivot = self.motion.pivot + self.motion.at_in(start, leg.tag).offset;
                let near = rest.relative_to(pivot, leg.velocity).enters(DVec2::ZERO, self.reach + rest.depth());
                let Some(near) = near.filter(|&near| near <= rest.horizon) else { break };
                let slice = ShapeCast {
                    horizon: (rest.horizon - near).min(self.longest_slice(&rest, &leg)),
                    ..rest.after(near)
                };
                flown += near;
                match self.contact_in_leg(&slice, departure + flown, &leg, max_time - flown) {
                    Some((after, contact)) if after <= slice.horizon => return Some((flown + after, contact)),
                    _ if slice.horizon >= rest.horizon - near => break,
                    _ => flown = (flown + slice.horizon).max(flown.next_up()),
                }
            }
            if end >= max_time.min(cast.horizon) {
                return None;
            }
            time = leg.end;
        }
        Some((time - departure, CastResult::Review))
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
        let Waypoint { offset, angle, .. } = self.motion.at_in(start, leg.tag);
        let cast = self.seen_from(self.motion.pivot + offset, leg.velocity, cast, start);
        let (after, surface) = if leg.spin != 0.0 {
            self.first_impact(&SpinningCast::new(cast, angle % 360.0, leg.spin), max_time)
        } else {
            self.first_impact(&if angle == 0.0 { cast } else { cast.unturned(direction(angle)) }, max_time)
        }?;
        Some((after, CastResult::Contact { surface, leg: leg.tag }))
    }

    /// A cast that starts at `time`, as seen from the pivot, which is then at `origin` and has this `velocity`.
    #[inline(always)]
    fn seen_from(&self, origin: DVec2, velocity: DVec2, cast: &ShapeCast, time: f64) -> ShapeCast {
        let mut seen = cast.relative_to(origin, velocity);
        if !self.motion.is_still() {
            // The clock's own rounding moves it too.
            seen.rounding += ROUNDING * time * self.motion.top_speed(self.reach);
        }
        seen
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
