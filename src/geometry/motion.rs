//! Where a rigid thing stands, and how it moves.

use std::ops::Range;

use glam::DVec2;

use super::itinerary::Stage;
use super::{Aabb, Itinerary, ShapeCast, Waypoint, direction};

/// How a rigid thing moves: a run of legs, in each of which it drifts and spins evenly.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Motion {
    /// What it spins about, before it has moved.
    pub pivot: DVec2,
    pub course: Course,
}

/// What gives a motion its legs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Course {
    Steady(Steady),
    Itinerary(Itinerary),
}

/// A drift and a spin, either of which may go to and fro.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Steady {
    pub velocity: DVec2,
    /// Seconds to go there and back.
    pub period: Option<f64>,
    /// Degrees a second.
    pub spin: f64,
    /// The degrees after which the spin reverses.
    pub swing: Option<f64>,
}

/// A stretch of time in which neither the drift nor the spin changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// The pivot's.
    pub velocity: DVec2,
    /// Degrees a second.
    pub spin: f64,
    /// Only an itinerary's legs know it.
    pub start: f64,
    pub end: f64,
    pub tag: LegTag,
}

/// Tells a leg from its neighbours, for a contact whose time has been rounded into one of those.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LegTag(pub u8);

impl LegTag {
    pub const BITS: u32 = 3;
    pub const COUNT: u8 = 1 << Self::BITS;
}

impl Leg {
    /// The velocity of the part that is at `arm` from the pivot.
    #[inline]
    pub fn velocity_of(&self, arm: DVec2) -> DVec2 {
        self.velocity + arm.perp() * self.spin.to_radians()
    }

    /// The part of it that is under way at `time`, when it is cut after every so many `degrees` of spin.
    pub fn part_at(self, time: f64, degrees: f64) -> Self {
        let length = degrees / self.spin.abs();
        if self.end - self.start <= length {
            return self;
        }
        let mut number = ((time - self.start) / length).floor();
        if self.start + (number + 1.0) * length <= time {
            number += 1.0;
        }
        Self { start: self.start + number * length, end: self.end.min(self.start + (number + 1.0) * length), ..self }
    }

    pub fn is_still(&self) -> bool {
        self.velocity == DVec2::ZERO && self.spin == 0.0
    }
}

impl From<Stage> for Leg {
    fn from(Stage { number, from, velocity, spin, end }: Stage) -> Self {
        Self { velocity, spin, start: from.time, end, tag: LegTag(number.rem_euclid(LegTag::COUNT.into()) as u8) }
    }
}

/// How long something that goes there and back in `period` has net gone forward by `time`.
#[inline]
fn to_and_fro(period: Option<f64>, time: f64) -> f64 {
    period.map_or(time, |period| (time % period).min(period - time % period))
}

/// Whether it is then on its way back, and when it next turns round.
fn half_period_at(period: Option<f64>, time: f64) -> (bool, f64) {
    let Some(period) = period else { return (false, f64::INFINITY) };
    let half = period / 2.0;
    let mut number = (time / half).floor();
    if (number + 1.0) * half <= time {
        number += 1.0;
    }
    (number % 2.0 == 1.0, (number + 1.0) * half)
}

impl Steady {
    #[inline]
    fn swing_period(&self) -> Option<f64> {
        self.swing.filter(|_| self.spin != 0.0).map(|swing| 2.0 * swing / self.spin.abs())
    }

    /// A tag's bits say whether the drift and the spin are on their way back.
    #[inline]
    fn leg(&self, tag: LegTag, end: f64) -> Leg {
        let velocity = if tag.0 & 1 == 0 { self.velocity } else { -self.velocity };
        Leg { velocity, spin: if tag.0 & 2 == 0 { self.spin } else { -self.spin }, start: 0.0, end, tag }
    }
}

impl Motion {
    /// Whether it stands at its pivot, unturned, for all time.
    #[inline]
    pub fn is_still(&self) -> bool {
        matches!(self.course, Course::Steady(Steady { velocity: DVec2::ZERO, spin: 0.0, .. }))
    }

    #[inline]
    pub fn itinerary(&self) -> Option<&Itinerary> {
        if let Course::Itinerary(itinerary) = &self.course { Some(itinerary) } else { None }
    }

    /// How far it has moved and turned by `time`.
    #[inline]
    pub fn at(&self, time: f64) -> Waypoint {
        match &self.course {
            Course::Steady(steady) => Waypoint {
                time,
                offset: steady.velocity * to_and_fro(steady.period, time),
                angle: steady.spin * to_and_fro(steady.swing_period(), time),
            },
            Course::Itinerary(itinerary) => itinerary.at(time),
        }
    }

    #[inline]
    pub fn pose(&self, time: f64) -> Pose {
        self.pose_of(self.at(time))
    }

    /// The degrees that it has turned by `time`.
    #[inline]
    pub fn angle(&self, time: f64) -> f64 {
        self.at(time).angle
    }

    #[inline]
    fn pose_of(&self, Waypoint { offset, angle, .. }: Waypoint) -> Pose {
        Pose { origin: self.pivot + offset, axis: if angle == 0.0 { DVec2::X } else { direction(angle) } }
    }

    /// The leg that is under way at `time`, or starts then.
    #[inline]
    pub fn leg_at(&self, time: f64) -> Leg {
        match &self.course {
            Course::Steady(steady) => {
                let [drift, spin] = [steady.period, steady.swing_period()].map(|period| half_period_at(period, time));
                steady.leg(LegTag(u8::from(drift.0) | u8::from(spin.0) << 1), drift.1.min(spin.1))
            }
            Course::Itinerary(itinerary) => itinerary.stage_at(time).into(),
        }
    }

    /// The leg around `time` that has this `tag`, and the pose that it gives then.
    #[inline]
    pub fn tagged(&self, time: f64, tag: LegTag) -> (Leg, Pose) {
        match &self.course {
            Course::Steady(steady) => (steady.leg(tag, time), self.pose(time)),
            Course::Itinerary(itinerary) => {
                let stage = tagged_stage(itinerary, time, tag);
                (stage.into(), self.pose_of(stage.at(time)))
            }
        }
    }

    /// How far it has moved and turned by `time`, in the leg around then that has this `tag`.
    #[inline]
    pub fn at_in(&self, time: f64, tag: LegTag) -> Waypoint {
        self.itinerary().map_or_else(|| self.at(time), |itinerary| tagged_stage(itinerary, time, tag).at(time))
    }

    /// A box that holds the pivot `during` a time.
    pub fn pivot_bounds(&self, during: &Range<f64>) -> Aabb {
        /// Past this many legs, the box around all of them is taken.
        const MAX_LEGS: u32 = 64;
        let (mut bounds, mut time) = (Aabb::EMPTY, during.start);
        for _ in 0..MAX_LEGS {
            let leg = self.leg_at(time);
            let (from, end) = (self.pivot + self.at(time).offset, leg.end.min(during.end));
            bounds = bounds.including(from).including(from + leg.velocity * (end - time));
            if leg.end > during.end {
                return bounds;
            }
            time = leg.end;
        }
        let BoundingCircle { center, velocity, radius } = self.pivot_circle();
        Aabb::around(center + velocity * during.start, radius)
            .union(Aabb::around(center + velocity * during.end, radius))
    }

    /// When, after `time`, it is next put somewhere else at once.
    pub fn next_jump(&self, time: f64) -> f64 {
        self.itinerary().map_or(f64::INFINITY, |itinerary| itinerary.next_jump(time))
    }

    /// The greatest speed of any part within `reach` of the pivot.
    pub fn top_speed(&self, reach: f64) -> f64 {
        let (speed, spin) = match &self.course {
            Course::Steady(steady) => (steady.velocity.length(), steady.spin),
            Course::Itinerary(itinerary) => (itinerary.top_speed, itinerary.top_spin),
        };
        speed + spin.to_radians().abs() * reach
    }

    /// A circle that always holds the pivot.
    #[inline]
    pub fn pivot_circle(&self) -> BoundingCircle {
        let (half_way, radius) = match self.course {
            Course::Steady(Steady { velocity, period: None, .. }) => {
                return BoundingCircle { center: self.pivot, velocity, radius: 0.0 };
            }
            Course::Steady(Steady { velocity, period: Some(period), .. }) => {
                let half_way = velocity * (period / 4.0);
                (half_way, half_way.length())
            }
            Course::Itinerary(Itinerary { bounds, .. }) => (bounds.center(), bounds.size().length() / 2.0),
        };
        BoundingCircle { center: self.pivot + half_way, velocity: DVec2::ZERO, radius }
    }
}

fn tagged_stage(itinerary: &Itinerary, time: f64, tag: LegTag) -> Stage {
    let (likely, count) = (itinerary.stage_at(time), i64::from(LegTag::COUNT));
    let first = likely.number - count / 2;
    let number = first + (i64::from(tag.0) - first).rem_euclid(count);
    if number == likely.number { likely } else { itinerary.stage(number) }
}

/// A circle that always holds something. It drifts only with what never turns back.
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

/// A place and a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub origin: DVec2,
    /// Where the turn takes +x.
    pub axis: DVec2,
}

impl Pose {
    #[inline]
    pub fn to_world(self, local: DVec2) -> DVec2 {
        self.origin + self.axis.rotate(local)
    }

    pub fn to_local(self, world: DVec2) -> DVec2 {
        self.unturn(world - self.origin)
    }

    /// A world direction as the thing itself sees it.
    pub fn unturn(self, vector: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }
}
