//! A line, a parabola, or the curve that drag makes of either.

use glam::DVec2;

use super::roots::{Times, quadratic_roots, roots_before};
use super::tolerance::ROUNDING;
use super::{Aabb, Coordinate, Decay};

/// Where a point goes under an acceleration that keeps its direction. Its times count from `origin`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Path {
    pub origin: DVec2,
    pub velocity: DVec2,
    /// At time 0.
    pub acceleration: DVec2,
    /// The rate at which the acceleration decays, a second.
    pub drag: f64,
}

impl Path {
    #[inline]
    pub fn line(origin: DVec2, velocity: DVec2) -> Self {
        Self::parabola(origin, velocity, DVec2::ZERO)
    }

    #[inline]
    pub fn parabola(origin: DVec2, velocity: DVec2, acceleration: DVec2) -> Self {
        Self { origin, velocity, acceleration, drag: 0.0 }
    }

    #[inline]
    pub fn at(&self, time: f64) -> DVec2 {
        self.after(time).origin
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.after(time).velocity
    }

    /// The rest of it, from `time` on.
    #[inline]
    pub fn after(&self, time: f64) -> Self {
        if self.drag != 0.0 {
            return self.dragged(time);
        }
        let origin = self.origin + (self.velocity + self.acceleration * (0.5 * time)) * time;
        Self { origin, velocity: self.velocity + self.acceleration * time, ..*self }
    }

    #[inline(never)]
    fn dragged(self, time: f64) -> Self {
        let decay = Decay::after(time, self.drag);
        Self {
            origin: self.origin + (self.velocity * time + self.acceleration * decay.distance),
            velocity: self.velocity + self.acceleration * decay.velocity,
            acceleration: self.acceleration * decay.left,
            ..self
        }
    }

    /// Its x or its y.
    #[inline]
    pub fn coordinate(&self, axis: usize) -> Coordinate {
        let Self { origin, velocity, acceleration, drag } = *self;
        Coordinate { value: origin[axis], rate: velocity[axis], acceleration: acceleration[axis], drag }
    }

    /// The same path as seen from something that starts at `origin` and drifts at `velocity`.
    #[inline]
    pub fn relative_to(&self, origin: DVec2, velocity: DVec2) -> Self {
        Self { origin: self.origin - origin, velocity: self.velocity - velocity, ..*self }
    }

    #[inline]
    pub fn is_straight(&self) -> bool {
        self.acceleration == DVec2::ZERO && self.drag == 0.0
    }

    /// Whether a parabola, at any time at all, may come within `distance` of `point`. It puts the point into the curve's
    /// implicit equation, and bounds how much that changes over the distance.
    #[inline]
    pub(super) fn may_come_within(&self, distance: f64, point: DVec2) -> bool {
        if self.drag != 0.0 {
            return true;
        }
        let (offset, Self { velocity, acceleration, .. }) = (point - self.origin, *self);
        let (turn, across) = (acceleration.perp_dot(velocity), acceleration.perp_dot(offset));
        let [speed, pull] = [velocity, acceleration].map(|vector| vector.abs().element_sum());
        let slope = 2.0 * ((turn.abs() + ROUNDING * pull * speed) * speed + across.abs() * pull);
        (2.0 * turn * velocity.perp_dot(offset) + across * across).abs() <= (slope + pull * pull * distance) * distance
    }

    /// The box around it between two finite times.
    #[inline(always)]
    pub fn bounds(&self, from: f64, until: f64) -> Aabb {
        let ends = Aabb::around(self.at(from), 0.0).including(self.at(until));
        if self.is_straight() {
            return ends;
        }
        let with_turn = |all: Aabb, added: f64| match Decay::time_to_add(added, self.drag) {
            Some(turn) if from < turn && turn < until => all.including(self.at(turn)),
            _ => all,
        };
        let to_stop = -self.velocity / self.acceleration;
        with_turn(with_turn(ends, to_stop.x), to_stop.y)
    }

    /// A length that it does not exceed in its first `seconds`.
    #[inline(always)]
    pub fn most_travel(&self, seconds: f64) -> f64 {
        (self.velocity.abs().element_sum() + self.acceleration.abs().element_sum() * (0.5 * seconds)) * seconds
    }

    /// A box around its first `seconds`, which bring it to `end`. It is looser than [`bounds`](Self::bounds), and far
    /// cheaper: the curve keeps to the triangle of its chord and its tangents.
    #[inline(always)]
    pub fn hull(&self, seconds: f64, end: DVec2) -> Aabb {
        Aabb::around(self.origin, 0.0).including(self.origin + self.velocity * (0.5 * seconds)).including(end)
    }

    /// The times at which a curve's distance from the origin turns, in order, and then `horizon`.
    ///
    /// Between two roots of a function lies one of its slope, so they are found from the highest derivative down.
    #[inline(always)]
    pub(super) fn distance_turns(&self, horizon: f64) -> impl Iterator<Item = f64> {
        let Self { origin, velocity, acceleration: pull, drag } = *self;
        let bends: Times = if drag == 0.0 {
            let roots = quadratic_roots(
                1.5 * pull.length_squared(),
                3.0 * velocity.dot(pull),
                velocity.length_squared() + origin.dot(pull),
            );
            // One that is out of range falls on an end, where it does nothing.
            let [one, other] = roots.unwrap_or_default().map(|bend| bend.max(0.0).min(horizon));
            Times::from_buf_and_len([one, other, horizon, 0.0, 0.0], 3)
        } else {
            self.bends_under_drag(horizon)
        };
        roots_before(bends, |time| {
            let now = self.after(time);
            (now.origin.dot(now.velocity), now.velocity.length_squared() + now.origin.dot(now.acceleration))
        })
    }

    /// The roots of the second derivative of the squared distance. The third, less its decay, is concave.
    #[inline(never)]
    fn bends_under_drag(&self, horizon: f64) -> Times {
        let (pull, drag) = (self.acceleration, self.drag);
        let third = |now: &Self| 3.0 * now.velocity - drag * now.origin;
        let fourth = |now: &Self| pull.dot(3.0 * now.acceleration - drag * now.velocity);
        let summit = roots_before([horizon], |time| {
            let now = self.after(time);
            (fourth(&now), -4.0 * drag * pull.dot(now.acceleration))
        });
        let inflections = roots_before(summit, |time| {
            let now = self.after(time);
            (pull.dot(third(&now)), fourth(&now))
        });
        roots_before(inflections, |time| {
            let now = self.after(time);
            (now.velocity.length_squared() + now.origin.dot(now.acceleration), now.acceleration.dot(third(&now)))
        })
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;
    use crate::geometry::direction;

    #[test]
    fn a_point_near_a_parabola_is_never_ruled_out_and_most_others_are() {
        let (mut random, mut ruled_out) = (Pcg64::seed_from_u64(1), 0);
        for case in 0..20_000 {
            let mut vector =
                |powers| direction(random.random_range(0.0..360.0)) * libm::exp10(random.random_range(powers));
            let (origin, acceleration, near) = (vector(-2.0..2.0), vector(-2.0..3.0), vector(-7.0..-1.0));
            let velocity = if case % 4 == 0 { acceleration * vector(-2.0..3.0).x } else { vector(-3.0..4.0) };
            let path = Path::parabola(origin, velocity, acceleration);
            let (on, distance) = (path.at(vector(-4.0..0.0).length()), 1.001 * near.length());
            assert!(path.may_come_within(distance, on + near), "{path:?} at {on}");
            ruled_out += u32::from(!path.may_come_within(distance, on + 100.0 * near));
        }
        assert!(ruled_out > 18_000, "{ruled_out}");
    }
}
