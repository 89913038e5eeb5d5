//! A line or a parabola.

use glam::DVec2;

use super::Aabb;
use super::tolerance::ROUNDING;

/// Where a point goes under constant acceleration. Its times count from `origin`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Path {
    pub origin: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Path {
    #[inline]
    pub fn at(&self, time: f64) -> DVec2 {
        self.origin + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.velocity + self.acceleration * time
    }

    /// The rest of it, from `time` on.
    #[inline]
    pub fn after(&self, time: f64) -> Self {
        Self { origin: self.at(time), velocity: self.velocity_at(time), ..*self }
    }

    /// The same path as seen from something that starts at `origin` and drifts at `velocity`.
    #[inline]
    pub fn relative_to(&self, origin: DVec2, velocity: DVec2) -> Self {
        Self { origin: self.origin - origin, velocity: self.velocity - velocity, ..*self }
    }

    #[inline]
    pub fn is_straight(&self) -> bool {
        self.acceleration == DVec2::ZERO
    }

    /// Whether a parabola, at any time at all, may come within `distance` of `point`. It puts the point into the curve's
    /// implicit equation, and bounds how much that changes over the distance.
    #[inline]
    pub(super) fn may_come_within(&self, distance: f64, point: DVec2) -> bool {
        let (offset, Self { velocity, acceleration, .. }) = (point - self.origin, *self);
        let (turn, across) = (acceleration.perp_dot(velocity), acceleration.perp_dot(offset));
        let [speed, pull] = [velocity, acceleration].map(|vector| vector.abs().element_sum());
        let slope = 2.0 * ((turn.abs() + ROUNDING * pull * speed) * speed + across.abs() * pull);
        (2.0 * turn * velocity.perp_dot(offset) + across * across).abs() <= (slope + pull * pull * distance) * distance
    }

    /// The box around it between two finite times.
    #[inline]
    pub fn bounds(&self, from: f64, until: f64) -> Aabb {
        let ends = Aabb::around(self.at(from), 0.0).including(self.at(until));
        if self.is_straight() {
            return ends;
        }
        let turns = (-self.velocity / self.acceleration).to_array();
        turns
            .into_iter()
            .filter(|&turn| from < turn && turn < until)
            .fold(ends, |all, turn| all.including(self.at(turn)))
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
            let path = Path { origin, velocity, acceleration };
            let (on, distance) = (path.at(vector(-4.0..0.0).length()), 1.001 * near.length());
            assert!(path.may_come_within(distance, on + near), "{path:?} at {on}");
            ruled_out += u32::from(!path.may_come_within(distance, on + 100.0 * near));
        }
        assert!(ruled_out > 18_000, "{ruled_out}");
    }
}
