//! An upright box.

use glam::DVec2;

/// The points from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Aabb {
    pub min: DVec2,
    pub max: DVec2,
}

impl Aabb {
    /// Holds nothing, and vanishes in a union.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn around(center: DVec2, reach: f64) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    pub fn including(self, point: DVec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    #[inline]
    pub fn contains(self, point: DVec2) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// 0 for a point inside.
    #[inline]
    pub fn distance_squared(self, point: DVec2) -> f64 {
        point.max(self.min).min(self.max).distance_squared(point)
    }

    /// From the origin to `size`.
    pub fn of_size(size: DVec2) -> Self {
        Self { min: DVec2::ZERO, max: size }
    }

    pub fn centered(center: DVec2, size: DVec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    pub fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Counter-clockwise from `min`, when y is up.
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    /// The shares of the way from `from` to `to` between which that segment is inside (Liang and Barsky's method).
    pub fn clip(self, from: DVec2, to: DVec2) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let (low, high, run) = (self.min[axis] - from[axis], self.max[axis] - from[axis], to[axis] - from[axis]);
            if run != 0.0 {
                enter = enter.max((low / run).min(high / run));
                leave = leave.min((low / run).max(high / run));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter < leave).then_some((enter, leave))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_the_part_inside() {
        let square = Aabb::of_size(DVec2::ONE);
        assert_eq!(square.clip(DVec2::new(-1.0, 0.5), DVec2::new(3.0, 0.5)), Some((0.25, 0.5)));
        assert_eq!(square.clip(DVec2::new(-1.0, 2.0), DVec2::new(3.0, 2.0)), None);
    }
}
