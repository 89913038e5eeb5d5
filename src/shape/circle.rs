//! A disc, or with thickness a ring.

use glam::DVec2;
use smallvec::smallvec;

use super::handle::{Grip, Handle, pull_radius};
use super::primitive::ShapeKeys;
use super::snap::Snap;
use super::{Contour, Field, Primitive, Shape};
use crate::geometry::Outline;

pub(super) struct Circle {
    pub center: DVec2,
    pub radius: f64,
}

impl Primitive for Circle {
    fn shape(&self) -> Shape {
        Shape::Circle { center: self.center, radius: self.radius }
    }

    fn keys(&mut self) -> ShapeKeys<'_> {
        smallvec![
            Field::Point(&mut self.center).key("center", "Its middle."),
            Field::Length(&mut self.radius).key("radius", "From its centre to its outline."),
        ]
    }

    fn outline(&self, thickness: f64) -> Outline {
        let half_width = thickness / 2.0;
        Outline::Ring {
            inner: if half_width > 0.0 { self.radius - half_width } else { 0.0 },
            outer: self.radius + half_width,
        }
    }

    fn contour(&self) -> Contour {
        Contour::Circle { center: self.center, radius: self.radius }
    }

    fn reach(&self) -> f64 {
        self.radius
    }

    fn filled_width(&self) -> Option<f64> {
        Some(2.0 * self.radius)
    }

    fn radius_and_angle(&self) -> (f64, f64) {
        (self.radius, 0.0)
    }

    fn handles(&self, _thickness: f64, _pixel: f64) -> Vec<Handle> {
        vec![Handle::new(Grip::Radius, DVec2::X * self.radius)]
    }

    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        (grip == Grip::Radius).then(|| pull_radius(&mut self.radius, pointer - self.center, snap))
    }
}
