//! The ruler and the protractor.

use glam::DVec2;

use crate::geometry::{distance_to_line, nearest_on_segment, perpendicular_foot, turn_between};

/// A line, and a point whose distance from it is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ruler {
    pub line: [DVec2; 2],
    pub point: DVec2,
}

impl Ruler {
    pub fn foot(&self) -> DVec2 {
        perpendicular_foot(self.point, self.line[0], self.line[1])
    }

    pub fn distance(&self) -> f64 {
        distance_to_line(self.point, self.line[0], self.line[1])
    }

    /// The index of the segment nearest to `point`, and its own nearest point, if that is within `reach`.
    pub fn nearest_segment(
        segments: impl Iterator<Item = [DVec2; 2]>,
        point: DVec2,
        reach: f64,
    ) -> Option<(usize, DVec2)> {
        segments
            .map(|[from, to]| nearest_on_segment(point, from, to))
            .enumerate()
            .filter(|(_, (_, distance))| *distance <= reach)
            .min_by(|(_, one), (_, other)| one.1.total_cmp(&other.1))
            .map(|(index, (nearest, _))| (index, nearest))
    }
}

/// Two arms from one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Protractor {
    pub vertex: DVec2,
    pub arms: [DVec2; 2],
}

impl Protractor {
    /// The counter-clockwise turn from the first arm to the second, from -180 to 180 degrees.
    pub fn degrees(&self) -> f64 {
        turn_between(self.arms[0] - self.vertex, self.arms[1] - self.vertex)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_instruments_read_a_three_four_five_triangle() {
        let ruler = Ruler { line: [DVec2::new(0.0, 3.0), DVec2::new(4.0, 0.0)], point: DVec2::ZERO };
        assert_eq!(ruler.distance(), 2.4);
        assert!(ruler.foot().abs_diff_eq(DVec2::new(1.44, 1.92), 1e-12));
        assert_eq!(Protractor { vertex: DVec2::ZERO, arms: ruler.line }.degrees(), -90.0);
    }
}
