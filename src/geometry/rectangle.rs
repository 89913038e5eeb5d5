//! A rotated rectangle, and the area-sum test for a point in it.

use std::ops::Range;

use glam::DVec2;

use super::roots::quadratic_roots;
use super::{Coordinate, Path, Pose, direction};

/// A rectangle at any angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub(crate) center: DVec2,
    pub(crate) size: DVec2,
    /// The unit vector along its width.
    pub(crate) axis: DVec2,
}

impl Rectangle {
    /// A rectangle of full width and height `size`, turned `angle` degrees counter-clockwise.
    pub fn new(center: DVec2, size: DVec2, angle: f64) -> Self {
        Self { center, size, axis: direction(angle) }
    }

    /// Its corners, counter-clockwise.
    pub fn corners(&self) -> [DVec2; 4] {
        self.corner_offsets().map(|offset| self.center + offset)
    }

    /// Width times height.
    pub fn area(&self) -> f64 {
        self.size.x * self.size.y
    }

    /// The areas of the four triangles between `point` and each edge, in the order of [`corners`](Self::corners).
    pub fn triangle_areas(&self, point: DVec2) -> [f64; 4] {
        // Measured from the centre, so that a small zone far from the origin loses no digits.
        let (corners, point) = (self.corner_offsets(), point - self.center);
        std::array::from_fn(|edge| {
            let (from, to) = (corners[edge], corners[(edge + 1) % 4]);
            (to - from).perp_dot(point - from).abs() / 2.0
        })
    }

    /// Whether the four triangles sum to less than the area plus `tolerance`.
    ///
    /// Inside, they tile the rectangle. A point `d` beyond an edge of length `l` adds `d * l`, so the tolerance is
    /// a halo `tolerance / l` wide, which for a small rectangle can dwarf it:
    ///
    /// ```
    /// use carom::{DVec2, geometry::Rectangle};
    ///
    /// let small = Rectangle::new(DVec2::ZERO, DVec2::splat(0.1), 0.0);
    /// assert!(small.holds(DVec2::X, 0.1));
    /// assert!(!small.holds(DVec2::X, 1e-9 * small.area()));
    /// ```
    pub fn holds(&self, point: DVec2, tolerance: f64) -> bool {
        self.triangle_areas(point).iter().sum::<f64>() < self.area() + tolerance
    }

    /// How far past its sides (x) and its top and bottom (y) `tolerance` lets [`holds`](Self::holds) reach.
    pub(crate) fn halo(&self, tolerance: f64) -> DVec2 {
        DVec2::new(tolerance / self.size.y, tolerance / self.size.x)
    }

    /// The stretches of time that `path` spends inside it, in order. One that is under way at time 0 starts before.
    pub(crate) fn stays(&self, path: &Path) -> impl Iterator<Item = Range<f64>> + use<> {
        let pose = Pose { origin: self.center, axis: self.axis };
        let (origin, velocity, acceleration) =
            (pose.to_local(path.origin), pose.unturn(path.velocity), pose.unturn(path.acceleration));
        let local = Path { origin, velocity, acceleration, ..*path };
        let [across, up] = [0, 1].map(|axis| stays_in_strip(local.coordinate(axis), self.size[axis] / 2.0));
        across
            .into_iter()
            .flat_map(move |x| up.clone().map(|y| x.start.max(y.start)..x.end.min(y.end)))
            .filter(|stay| !stay.is_empty())
    }

    fn corner_offsets(&self) -> [DVec2; 4] {
        let (across, up) = (self.axis * (self.size.x / 2.0), self.axis.perp() * (self.size.y / 2.0));
        [-across - up, across - up, across + up, up - across]
    }
}

/// The times at which a coordinate is within `half` of zero: two ranges, which may be empty.
fn stays_in_strip(
    Coordinate { value: offset, rate, acceleration: pull, drag }: Coordinate,
    half: f64,
) -> [Range<f64>; 2] {
    const NEVER: Range<f64> = 0.0..0.0;
    if pull != 0.0 {
        let crossings = |edge: f64| {
            let sign = pull.signum();
            if drag == 0.0 {
                return quadratic_roots(pull / 2.0, rate, offset - edge * sign);
            }
            Coordinate { value: sign * offset - edge, rate: sign * rate, acceleration: pull.abs(), drag }.dip()
        };
        match (crossings(half), crossings(-half)) {
            (Some([arrives, departs]), Some([passes, returns])) => [arrives..passes, returns..departs],
            (Some([arrives, departs]), None) => [arrives..departs, NEVER],
            (None, _) => [NEVER, NEVER],
        }
    } else if rate != 0.0 {
        let edge = half.copysign(rate);
        [(-edge - offset) / rate..(edge - offset) / rate, NEVER]
    } else if offset.abs() <= half {
        [f64::NEG_INFINITY..f64::INFINITY, NEVER]
    } else {
        [NEVER, NEVER]
    }
}
