//! Part of a circle, with round ends.

use glam::DVec2;
use smallvec::smallvec;

use super::handle::{Grip, Handle, fan, pull_radius};
use super::primitive::ShapeKeys;
use super::snap::{Snap, figure};
use super::{Contour, Field, Primitive, Shape};
use crate::geometry::{Outline, direction};

pub(super) struct Arc {
    pub center: DVec2,
    pub radius: f64,
    pub angle: f64,
    pub span: f64,
}

impl Primitive for Arc {
    fn shape(&self) -> Shape {
        let Self { center, radius, angle, span } = *self;
        Shape::Arc { center, radius, angle, span }
    }

    fn keys(&mut self) -> ShapeKeys<'_> {
        smallvec![
            Field::Point(&mut self.center).key("center", "The middle of its circle."),
            Field::Length(&mut self.radius).key("radius", "The radius of its circle."),
            Field::Angle(&mut self.angle).key("angle", "The direction of its middle, in degrees."),
            Field::Span(&mut self.span).key("span", "The whole angle that it covers, in degrees."),
        ]
    }

    fn outline(&self, thickness: f64) -> Outline {
        Outline::arc(self.radius, self.angle, self.span, thickness / 2.0)
    }

    fn contour(&self) -> Contour {
        let Self { center, radius, angle, span } = *self;
        Contour::Arc { center, radius, angle, span }
    }

    fn reach(&self) -> f64 {
        self.radius
    }

    fn filled_width(&self) -> Option<f64> {
        None
    }

    fn max_thickness(&self) -> f64 {
        2.0 * self.radius
    }

    fn radius_and_angle(&self) -> (f64, f64) {
        (self.radius, self.angle)
    }

    fn handles(&self, _thickness: f64, pixel: f64) -> Vec<Handle> {
        let Self { radius, angle, span, .. } = *self;
        vec![
            Handle::new(Grip::Radius, direction(angle) * radius),
            Handle::new(Grip::Fan, direction(angle + span / 2.0) * radius),
            Handle::new(Grip::Fan, direction(angle - span / 2.0) * radius),
            Handle::turn(angle, 0.0, radius, pixel),
        ]
    }

    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        match grip {
            Grip::Radius => Some(pull_radius(&mut self.radius, pointer - self.center, snap)),
            Grip::Fan => {
                self.span = fan(self.angle, pointer - self.center, snap).max(snap.degrees);
                Some(format!("span {}°", figure(self.span)))
            }
            _ => None,
        }
    }
}
