//! A regular polygon. Its radius and its thickness are both measured at the corners.

use glam::DVec2;
use smallvec::smallvec;

use super::contour::ngon_corners;
use super::handle::{Grip, Handle, pull_radius};
use super::primitive::{ShapeKeys, convex_outline};
use super::snap::Snap;
use super::{Contour, Field, Primitive, Shape};
use crate::geometry::{Outline, direction};

pub(super) struct Polygon {
    pub center: DVec2,
    pub radius: f64,
    pub sides: u32,
    pub angle: f64,
}

impl Primitive for Polygon {
    fn shape(&self) -> Shape {
        let Self { center, radius, sides, angle } = *self;
        Shape::Polygon { center, radius, sides, angle }
    }

    fn keys(&mut self) -> ShapeKeys<'_> {
        smallvec![
            Field::Point(&mut self.center).key("center", "Its middle."),
            Field::Length(&mut self.radius).key("radius", "From its centre to a vertex."),
            Field::Sides(&mut self.sides).key("sides", "How many equal sides it has."),
            Field::Angle(&mut self.angle).key("angle", "The direction of its first vertex, in degrees."),
        ]
    }

    fn outline(&self, thickness: f64) -> Outline {
        let Self { radius, sides, angle, .. } = *self;
        convex_outline(thickness, 2.0 * radius, |extra| ngon_corners(radius + extra, sides, angle).collect())
    }

    fn contour(&self) -> Contour {
        let Self { center, radius, sides, angle } = *self;
        Contour::Ngon { center, radius, sides, angle }
    }

    fn reach(&self) -> f64 {
        self.radius
    }

    /// That of the circle through its corners.
    fn filled_width(&self) -> Option<f64> {
        Some(2.0 * self.radius)
    }

    fn stroke_width(&self, thickness: f64) -> f64 {
        thickness * direction(180.0 / f64::from(self.sides)).x
    }

    fn sides(&self) -> u64 {
        self.sides.into()
    }

    fn radius_and_angle(&self) -> (f64, f64) {
        (self.radius, self.angle)
    }

    fn handles(&self, _thickness: f64, pixel: f64) -> Vec<Handle> {
        let Self { radius, angle, .. } = *self;
        vec![Handle::new(Grip::Radius, direction(angle) * radius), Handle::turn(angle, 0.0, radius, pixel)]
    }

    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        (grip == Grip::Radius).then(|| pull_radius(&mut self.radius, pointer - self.center, snap))
    }
}
