//! When a flying circle first meets a surface that stands still.

use glam::DVec2;

use super::roots::{closing_time, falling_root};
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

    /// Its `gap` to an endless flat surface as time goes on, given its speed and acceleration away from that.
    #[inline(always)]
    pub fn gap(&self, gap: f64, rate: f64, pull: f64) -> Coordinate {
        let beyond = |part: f64, noise: f64| if part.abs() > noise { part } else { 0.0 };
        let acceleration = beyond(pull, CREEP * self.path.acceleration.abs().element_sum());
        Coordinate { value: gap, rate: beyond(rate, self.creep), acceleration, drag: self.path.drag }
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
        self.may_enter(center, reach, self.horizon)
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

    #[inline(always)]
    fn curve_meets(&self, surface: &Surface, max_time: f64) -> Option<f64> {
        let Path { origin, velocity, acceleration, .. } = self.path;
        match *surface {
            Surface::Face { middle, normal, .. } => {
                let gap =
                    self.gap(normal.dot(origin - middle) - self.radius, normal.dot(velocity), normal.dot(acceleration));
                let time = gap.first_descent(self.depth());
                time.filter(|&time| time <= max_time && surface.spans(self.path.at(time), self.rounding))
            }
            Surface::Round { center, radius, .. } => {
                let travel = self.path.most_travel(max_time.min(self.horizon));
                let farthest = radius + self.radius + NEAR_DEPTHS * self.depth() + travel;
                (origin.distance_squared(center) <= farthest * farthest)
                    .then(|| self.curve_meets_round(surface, max_time))?
            }
        }
    }

    #[inline(never)]
    fn curve_meets_round(&self, surface: &Surface, max_time: f64) -> Option<f64> {
        let Surface::Round { center, radius, side, sector } = *surface else { return None };
        let reach = radius + side.sign() * self.radius;
        let may_cross = || {
            let is_outside = side == Side::Outside && self.path.origin.distance(center) >= reach - self.depth();
            if is_outside { self.may_enter(center, reach, max_time) } else { self.passes(center, reach, max_time) }
        };
        let spanned = |&time: &f64| surface.spans(self.path.at(time), self.rounding);
        let may_meet = reach > 0.0 && self.nears(center, reach, sector) && may_cross();
        may_meet.then(|| self.curve_meets_circle(center, reach, side, spanned))?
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

    /// Whether its curve may go into a circle by `until`, which spares nearly every quartic that would be a miss.
    ///
    /// It is conservative advancement: the curve is clear until it crosses the tangent under it, and then the next.
    #[inline]
    pub fn may_enter(&self, center: DVec2, reach: f64, until: f64) -> bool {
        /// After so many steps, or closing from this share of the radius, it is taken for a hit.
        const STEPS: u32 = 6;
        const CLOSE: f64 = 0.1;
        let (path, until) = (self.path.relative_to(center, DVec2::ZERO), until.min(self.horizon));
        let (mut rest, mut time) = (path, 0.0);
        for _ in 0..STEPS {
            // A contact goes deeper than the rounding.
            let distance = rest.origin.length();
            let (gap, rate) = (distance - reach + 0.5 * self.rounding, rest.origin.dot(rest.velocity));
            if (gap <= 0.0) | (rate < 0.0) & (gap < CLOSE * reach) {
                return true;
            }
            // `rate` and `pull` are `distance` times too large. Under drag, a pull away from it cannot be counted on.
            let pull = rest.origin.dot(rest.acceleration);
            let step = closing_time(gap * distance, rate, if path.drag == 0.0 { pull } else { pull.min(0.0) });
            time += step;
            if !((step >= 0.0) & (time <= until)) {
                // A contact is dated a little before it is that deep, and may tie with one at `until`.
                return path.at(until).length_squared() <= (reach + self.depth()) * (reach + self.depth());
            }
            rest = path.after(time);
        }
        true
    }

    /// Whether it may cross a circle's line by `until`, going by its box. It serves from inside too.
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

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;
    use crate::geometry::direction;

    /// Curves that start on the unit circle, near it and far from it, with and without drag.
    fn casts() -> impl Iterator<Item = ShapeCast> {
        let mut random = Pcg64::seed_from_u64(1);
        (0..20_000).map(move |case| {
            let mut vector =
                |powers| direction(random.random_range(0.0..360.0)) * libm::exp10(random.random_range(powers));
            let (away, velocity, acceleration) = (vector(-2.0..1.0), vector(-2.0..1.5), vector(0.0..1.5));
            let origin = away.normalize() + if case % 3 == 0 { DVec2::ZERO } else { away };
            let path = Path { origin, velocity, acceleration, drag: [0.0, 0.0, 0.3, 4.0][case % 4] };
            ShapeCast { horizon: 3.0, ..ShapeCast::new(path, 0.1, 1e-13) }
        })
    }

    #[test]
    fn a_contact_is_not_ruled_out_even_at_its_own_time_and_most_misses_are() {
        let (mut hits, mut misses, mut ruled_out) = (0, 0, 0);
        for cast in casts() {
            if let Some(time) = cast.curve_meets_circle(DVec2::ZERO, 1.0, Side::Outside, |_| true) {
                hits += 1;
                assert!([time, 3.0].iter().all(|&until| cast.may_enter(DVec2::ZERO, 1.0, until)), "{cast:?}");
            } else {
                misses += 1;
                ruled_out += u32::from(!cast.may_enter(DVec2::ZERO, 1.0, 3.0));
            }
        }
        assert!(hits > 5000 && ruled_out > misses * 3 / 4, "{hits} hits, and {ruled_out} of {misses} misses");
    }

    #[test]
    fn a_curve_from_the_middle_of_a_boundless_circle_is_in_it() {
        let cast = ShapeCast::new(Path::parabola(DVec2::ZERO, DVec2::X, DVec2::NEG_Y), 0.1, 1e-13);
        assert!(cast.may_enter(DVec2::ZERO, f64::INFINITY, 1.0));
    }

    #[test]
    fn a_curve_keeps_within_its_hull_and_its_most_travel() {
        for ShapeCast { path, horizon, .. } in casts() {
            let hull = path.hull(horizon, path.at(horizon)).grown(1e-12);
            for time in [0.01, 0.3, 1.1, 2.9] {
                assert!(hull.contains(path.at(time)), "{path:?} at {time}");
                assert!(path.at(time).distance(path.origin) <= path.most_travel(time), "{path:?} at {time}");
            }
        }
    }
}
