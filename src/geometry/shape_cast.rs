//! When a flying circle first meets a surface that stands still.

use glam::DVec2;

use super::roots::falling_root;
use super::surface::{Sector, Side, Surface};
use super::tolerance::{CREEP, MIN_RADIUS_ROUNDINGS, NEAR_DEPTHS, TOUCHING_DEPTH, TOUCHING_ROUNDINGS};
use super::{Aabb, Coordinate, Path, Pose};

/// A circle on a path, as a surface sees it.
pub(crate) trait Cast {
    /// Its radius, horizon and rounding.
    fn circle(&self) -> &ShapeCast;

    /// When it meets `surface`. The answer may lie past the horizon, and the search may give up past `max_time`, which
    /// has no effect on the bits of what it finds.
    fn time_of_impact(&self, surface: &Surface, max_time: f64) -> Option<f64>;

    /// Whether the surface sees it fly straight.
    fn is_straight(&self) -> bool;

    /// Its path between two times, straightened.
    fn chord(&self, from: f64, to: f64) -> Chord;
}

/// A straight stand-in for a stretch of a path, which is never more than `error` from it at the same time.
pub(crate) struct Chord {
    pub start: DVec2,
    pub velocity: DVec2,
    pub error: f64,
}

impl Chord {
    pub(super) fn moved(self, offset: DVec2) -> Self {
        Self { start: self.start + offset, ..self }
    }
}

/// A circle on a [`Path`].
///
/// Only an approach counts as a contact. One that starts touching a surface and approaching it meets it at time 0;
/// one that starts deeper passes through. Nothing is ever nudged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShapeCast {
    pub path: Path,
    pub radius: f64,
    /// The time past which nothing matters. It is finite unless the path is straight.
    pub horizon: f64,
    /// How wrong a position may be.
    pub rounding: f64,
    /// How wrong a velocity may be.
    pub creep: f64,
}

impl ShapeCast {
    #[inline]
    pub fn new(path: Path, radius: f64, rounding: f64) -> Self {
        let radius = radius.max(MIN_RADIUS_ROUNDINGS * rounding);
        Self { path, radius, horizon: f64::INFINITY, rounding, creep: CREEP * path.velocity.abs().element_sum() }
    }

    /// The rest of it, from `time` on.
    pub fn after(&self, time: f64) -> Self {
        Self { path: self.path.after(time), horizon: self.horizon - time, ..*self }
    }

    /// The same as seen from something that starts at `origin` and drifts at `velocity`.
    #[inline]
    pub fn relative_to(&self, origin: DVec2, velocity: DVec2) -> Self {
        let creep = self.creep + CREEP * velocity.abs().element_sum();
        Self { path: self.path.relative_to(origin, velocity), creep, ..*self }
    }

    /// The same as seen from something at the origin that has turned +x to `axis`.
    pub fn unturned(&self, axis: DVec2) -> Self {
        let Path { origin, velocity, acceleration, drag } = self.path;
        let [origin, velocity, acceleration] =
            [origin, velocity, acceleration].map(|it| Pose { origin: DVec2::ZERO, axis }.unturn(it));
        Self { path: Path { origin, velocity, acceleration, drag }, ..*self }
    }

    /// How deep in a surface it may be and still count as touching.
    #[inline]
    pub fn depth(&self) -> f64 {
        TOUCHING_DEPTH * self.radius + TOUCHING_ROUNDINGS * self.rounding
    }

    /// When it closes a `gap` to an endless flat surface, if it is no deeper than `depth` behind it.
    #[inline(always)]
    pub fn closes(&self, gap: f64, normal: DVec2, depth: f64) -> Option<f64> {
        let Path { velocity, acceleration, drag, .. } = self.path;
        let beyond = |part: f64, noise: f64| if part.abs() > noise { part } else { 0.0 };
        let pull = beyond(normal.dot(acceleration), CREEP * acceleration.abs().element_sum());
        Coordinate { value: gap, rate: beyond(normal.dot(velocity), self.creep), acceleration: pull, drag }
            .first_descent(depth)
    }

    /// When it first overlaps a disc: 0 if it does at the start.
    #[inline(always)]
    pub fn enters(&self, center: DVec2, radius: f64) -> Option<f64> {
        let reach = radius + self.radius;
        if self.path.origin.distance_squared(center) <= reach * reach {
            Some(0.0)
        } else if self.path.is_straight() {
            self.line_meets_disc(center, radius)
        } else {
            self.curve_enters(center, reach)
        }
    }

    #[inline(never)]
    fn curve_enters(self, center: DVec2, reach: f64) -> Option<f64> {
        self.passes(center, reach, self.horizon)
            .then(|| self.curve_meets_circle(center, reach, Side::Outside, |_| true))?
    }

    #[inline(always)]
    fn line_meets(&self, surface: &Surface, max_time: f64) -> Option<f64> {
        let Path { origin, velocity, .. } = self.path;
        let time = match *surface {
            Surface::Face { middle, normal, .. } => {
                let (gap, closing) = (normal.dot(origin - middle) - self.radius, -normal.dot(velocity));
                ((closing > self.creep) & (gap >= -self.depth())).then(|| gap.max(0.0) / closing)
            }
            Surface::Round { center, radius, side: Side::Outside, .. } => self.line_meets_disc(center, radius),
            Surface::Round { center, radius, .. } => {
                (radius > self.radius).then(|| self.line_meets_bowl(center, radius - self.radius))?
            }
        };
        time.filter(|&time| time <= max_time && surface.spans(origin + velocity * time, self.rounding))
    }

    #[inline(never)]
    fn curve_meets(&self, surface: &Surface, max_time: f64) -> Option<f64> {
        let spanned = |&time: &f64| surface.spans(self.path.at(time), self.rounding);
        match *surface {
            Surface::Face { middle, normal, .. } => {
                self.closes(normal.dot(self.path.origin - middle) - self.radius, normal, self.depth()).filter(spanned)
            }
            Surface::Round { center, radius, side, sector } => {
                let reach = radius + side.sign() * self.radius;
                let may_meet = reach > 0.0 && self.nears(center, reach, sector) && self.passes(center, reach, max_time);
                may_meet.then(|| self.curve_meets_circle(center, reach, side, spanned))?
            }
        }
    }

    /// When it meets a whole disc, taking its path as straight. A graze within rounding is a miss.
    #[inline(always)]
    pub fn line_meets_disc(&self, center: DVec2, radius: f64) -> Option<f64> {
        let (offset, velocity, reach) = (self.path.origin - center, self.path.velocity, radius + self.radius);
        let (closing, speed_squared) = (-offset.dot(velocity), velocity.length_squared());
        // From the closest approach: the textbook discriminant cancels for a small disc far away.
        let miss = offset.perp_dot(velocity);
        let discriminant = speed_squared * reach * reach - miss * miss;
        if !((closing > self.creep * reach) & (discriminant > 2.0 * reach * self.rounding * speed_squared)) {
            return None;
        }
        let excess = offset.length_squared() - reach * reach;
        (excess >= -2.0 * reach * self.depth()).then(|| excess.max(0.0) / (closing + discriminant.sqrt()))
    }

    fn line_meets_bowl(&self, center: DVec2, reach: f64) -> Option<f64> {
        let (offset, velocity) = (self.path.origin - center, self.path.velocity);
        let (leaving, speed_squared) = (offset.dot(velocity), velocity.length_squared());
        let miss = offset.perp_dot(velocity);
        let discriminant = speed_squared * reach * reach - miss * miss;
        let (room, slack) = (reach * reach - offset.length_squared(), 2.0 * reach * self.depth());
        let root = discriminant.max(0.0).sqrt();
        if speed_squared <= self.creep * self.creep {
            None
        } else if leaving > 0.0 {
            (room >= -slack).then(|| room.max(0.0) / (leaving + root))
        } else {
            (discriminant >= -slack * speed_squared).then(|| (root - leaving) / speed_squared)
        }
    }

    /// Whether its curve may come to a sector of a circle at all. A smooth outline's joints are all but points.
    #[inline]
    fn nears(&self, center: DVec2, reach: f64, sector: Sector) -> bool {
        let (middle, spread) = sector.arc_bounds(reach);
        self.path.may_come_within(spread + NEAR_DEPTHS * (self.depth() + TOUCHING_DEPTH * reach), center + middle)
    }

    /// Whether it may cross a circle's line by `until`: a cheap test that spares most quartics.
    fn passes(&self, center: DVec2, reach: f64, until: f64) -> bool {
        let Aabb { min, max } = self.path.bounds(0.0, until.min(self.horizon));
        let (nearest, farthest) = (center.max(min).min(max) - center, (min - center).abs().max((max - center).abs()));
        let (outer, inner) = (reach + self.depth(), (reach - self.depth()).max(0.0));
        nearest.length_squared() <= outer * outer && farthest.length_squared() >= inner * inner
    }

    /// The first accepted root of the gap, found in turn between the times at which the distance turns. It is
    /// evaluated from positions, since the coefficients of a parabola's quartic cancel.
    fn curve_meets_circle(&self, center: DVec2, reach: f64, side: Side, accept: impl Fn(&f64) -> bool) -> Option<f64> {
        let path = self.path.relative_to(center, DVec2::ZERO);
        let scale = side.sign() / reach;
        let gap_and_rate = |time: f64| {
            let Path { origin: offset, velocity, .. } = path.after(time);
            ((offset.length_squared() - reach * reach) * (0.5 * scale), offset.dot(velocity) * scale)
        };
        let (mut early, mut early_gap) = (0.0, gap_and_rate(0.0).0);
        for late in path.distance_turns(self.horizon) {
            let late_gap = gap_and_rate(late).0;
            if early_gap >= -self.depth() && late_gap < early_gap.min(0.0) - self.rounding {
                let time = if early_gap <= 0.0 { early } else { falling_root(early, late, gap_and_rate) };
                if accept(&time) {
                    return Some(time);
                }
            }
            (early, early_gap) = (late, late_gap);
        }
        None
    }
}

impl Cast for ShapeCast {
    fn circle(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn time_of_impact(&self, surface: &Surface, max_time: f64) -> Option<f64> {
        if self.path.is_straight() { self.line_meets(surface, max_time) } else { self.curve_meets(surface, max_time) }
    }

    #[inline(always)]
    fn is_straight(&self) -> bool {
        self.path.is_straight()
    }

    #[inline]
    fn chord(&self, from: f64, to: f64) -> Chord {
        let (path, span) = (self.path, if self.path.is_straight() { 0.0 } else { to - from });
        let error = path.acceleration.length() * span * span / 8.0;
        let (start, is_parabola) = (path.at(from), path.drag == 0.0 || span == 0.0);
        let velocity = if is_parabola { path.velocity_at(from + span / 2.0) } else { (path.at(to) - start) / span };
        Chord { start, velocity, error }
    }
}
