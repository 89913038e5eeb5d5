//! A segment with round ends: with thickness, a capsule.

use glam::DVec2;
use smallvec::smallvec;

use super::handle::{Grip, Handle, line_figures};
use super::primitive::ShapeKeys;
use super::snap::{Snap, tidy};
use super::{Contour, Field, Primitive, Shape};
use crate::geometry::{Outline, direction, heading};

pub(super) struct Wall {
    pub from: DVec2,
    pub to: DVec2,
}

impl Primitive for Wall {
    fn shape(&self) -> Shape {
        Shape::Wall { from: self.from, to: self.to }
    }

    fn keys(&mut self) -> ShapeKeys<'_> {
        smallvec![
            Field::Point(&mut self.from).key("from", "One end."),
            Field::Point(&mut self.to).key("to", "The other end."),
        ]
    }

    fn is_directed(&self) -> bool {
        true
    }

    fn half_length(&self) -> Option<DVec2> {
        Some((self.to - self.from) / 2.0)
    }

    fn outline(&self, thickness: f64) -> Outline {
        Outline::Wall { end: (self.to - self.from) / 2.0, half_width: thickness / 2.0 }
    }

    fn contour(&self) -> Contour {
        Contour::Polyline(vec![self.from, self.to])
    }

    fn reach(&self) -> f64 {
        self.from.distance(self.to) / 2.0
    }

    fn filled_width(&self) -> Option<f64> {
        None
    }

    fn radius_and_angle(&self) -> (f64, f64) {
        (self.reach(), heading(self.to - self.from))
    }

    fn fit(&mut self, middle: DVec2, radius: f64, angle: f64) {
        let half = direction(angle) * radius;
        (self.from, self.to) = ((middle - half).map(tidy), (middle + half).map(tidy));
    }

    fn handles(&self, thickness: f64, pixel: f64) -> Vec<Handle> {
        let half = (self.to - self.from) / 2.0;
        let turn = Handle::turn(heading(half), 90.0, thickness / 2.0, pixel);
        vec![Handle::new(Grip::Point(0), -half), Handle::new(Grip::Point(1), half), turn]
    }

    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        let (end, other) = match grip {
            Grip::Point(0) => (&mut self.from, self.to),
            Grip::Point(1) => (&mut self.to, self.from),
            _ => return None,
        };
        *end = snap.point(pointer);
        Some(line_figures(*end - other))
    }
}
