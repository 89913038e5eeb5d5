//! Any simple polygon, concave or not, in either winding. With thickness it is hollow, like a closed chain.

use glam::DVec2;
use smallvec::smallvec;

use super::handle::{Grip, Handle};
use super::primitive::ShapeKeys;
use super::snap::{Snap, figure};
use super::{Contour, Crossing, Field, Points, Primitive, Shape, self_crossing};
use crate::diagnostic::Complaint;
use crate::geometry::Outline;

pub(super) struct FreePolygon {
    pub points: Points,
}

impl FreePolygon {
    /// The centroid of its area.
    fn middle(&self) -> DVec2 {
        self.points.weighted_mean(true, |from, to| ((from + to) / 3.0, from.perp_dot(to)))
    }

    /// Positive if it runs counter-clockwise.
    fn signed_area(&self) -> f64 {
        let first = self.points.0.first().copied().unwrap_or_default();
        self.points.edges(true).map(|(from, to)| (from - first).perp_dot(to - first)).sum::<f64>() / 2.0
    }
}

impl Primitive for FreePolygon {
    fn shape(&self) -> Shape {
        Shape::FreePolygon { center: self.middle(), points: self.points.clone() }
    }

    fn keys(&mut self) -> ShapeKeys<'_> {
        smallvec![Field::Points(&mut self.points).key("points", "Its corners, in order. No two edges may cross.")]
    }

    fn check(&self) -> Result<(), (&'static str, Complaint)> {
        if self.points.distinct(self.middle(), true).len() < 3 {
            let remedy = "give it more, or set shape = \"chain\" for a line";
            return Err(("points", Complaint::new("has fewer than 3 distinct points", remedy)));
        }
        let Some(Crossing { edges: [one, other], at }) = self_crossing(&self.points.0) else { return Ok(()) };
        let problem = format!(
            "makes a polygon that crosses or touches itself at [{}, {}], where the edges from points {one} and {other} \
             (counted from 0) meet",
            figure(at.x),
            figure(at.y)
        );
        Err(("points", Complaint::new(problem, "move or reorder its points, or make it a closed chain")))
    }

    fn outline(&self, thickness: f64) -> Outline {
        let mut points = self.points.distinct(self.middle(), true);
        if thickness > 0.0 {
            return Outline::chain(points, true, thickness / 2.0);
        }
        if self.signed_area() < 0.0 {
            points.reverse();
        }
        Outline::free_polygon(points)
    }

    fn contour(&self) -> Contour {
        Contour::Loop(self.points.distinct(DVec2::ZERO, true))
    }

    fn reach(&self) -> f64 {
        self.points.reach(self.middle())
    }

    /// Its hydraulic diameter, 4 area / perimeter: exact for a square, and twice the width of a long strip.
    fn filled_width(&self) -> Option<f64> {
        Some(4.0 * self.signed_area().abs() / self.points.edges(true).map(|(from, to)| from.distance(to)).sum::<f64>())
    }

    fn filled_width_along(&self, normal: DVec2) -> Option<f64> {
        let heights = || self.points.0.iter().map(|point| point.dot(normal));
        Some(heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min))
    }

    fn max_thickness(&self) -> f64 {
        f64::INFINITY
    }

    fn sides(&self) -> u64 {
        self.points.0.len() as u64
    }

    fn radius_and_angle(&self) -> (f64, f64) {
        (self.reach(), 0.0)
    }

    fn handles(&self, _thickness: f64, pixel: f64) -> Vec<Handle> {
        self.points.handles(self.middle(), true, pixel)
    }

    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        self.points.pull(grip, pointer, snap)
    }
}
