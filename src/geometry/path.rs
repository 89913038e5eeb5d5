//! A line or a parabola.

use glam::DVec2;

use super::Aabb;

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
