//! Joined walls with round joints. A closed chain is hollow, and may cross itself.

use glam::DVec2;
use smallvec::smallvec;

use super::handle::{Grip, Handle};
use super::primitive::ShapeKeys;
use super::snap::Snap;
use super::{Contour, Field, Points, Primitive, Shape};
use crate::diagnostic::Complaint;
use crate::geometry::Outline;

pub(super) struct Chain {
    pub points: Points,
    pub closed: bool,
}

impl Chain {
    /// The centroid of its length.
    fn middle(&self) -> DVec2 {
        self.points.weighted_mean(self.closed, |from, to| (from.midpoint(to), from.distance(to)))
    }
}

impl Primitive for Chain {
    fn shape(&self) -> Shape {
        Shape::Chain { center: self.middle(), points: self.points.clone(), closed: self.closed }
    }

    fn keys(&mut self) -> ShapeKeys<'_> {
        smallvec![
            Field::Points(&mut self.points).key("points", "Its ends and joints, in order. Its walls may cross."),
            Field::Flag(&mut self.closed).key("closed", "Whether the last point joins the first. It stays hollow."),
        ]
    }

    fn check(&self) -> Result<(), (&'static str, Complaint)> {
        if self.points.distinct(self.middle(), self.closed).len() < 2 {
            return Err((
                "points",
                Complaint::new("has fewer than 2 distinct points", "give it more, or use a circle"),
            ));
        }
        Ok(())
    }

    fn outline(&self, thickness: f64) -> Outline {
        let points = self.points.distinct(self.middle(), self.closed);
        let closed = self.closed && points.len() > 2;
        Outline::chain(points, closed, thickness / 2.0)
    }

    fn contour(&self) -> Contour {
        let mut points = self.points.distinct(DVec2::ZERO, self.closed);
        points.extend(points.first().copied().filter(|_| self.closed));
        Contour::Polyline(points)
    }

    fn reach(&self) -> f64 {
        self.points.reach(self.middle())
    }

    fn filled_width(&self) -> Option<f64> {
        None
    }

    fn sides(&self) -> u64 {
        self.points.0.len() as u64
    }

    fn radius_and_angle(&self) -> (f64, f64) {
        (self.reach(), 0.0)
    }

    fn handles(&self, _thickness: f64, pixel: f64) -> Vec<Handle> {
        self.points.handles(self.middle(), self.closed, pixel)
    }

    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        self.points.pull(grip, pointer, snap)
    }
}
