//! The shape `box`, which is also that of a zone.

use glam::DVec2;
use smallvec::smallvec;

use super::handle::{Grip, Handle, size_figures};
use super::primitive::{ShapeKeys, convex_outline};
use super::snap::{Snap, reached};
use super::{Contour, Field, Primitive, Shape};
use crate::geometry::{Outline, Rectangle, direction};

pub(crate) struct BoxShape {
    pub center: DVec2,
    pub size: DVec2,
    pub angle: f64,
}

impl Primitive for BoxShape {
    fn shape(&self) -> Shape {
        let Self { center, size, angle } = *self;
        Shape::Box { center, size, angle }
    }

    fn keys(&mut self) -> ShapeKeys<'_> {
        smallvec![
            Field::Point(&mut self.center).key("center", "Its middle."),
            Field::Size(&mut self.size).key("size", "Full width and height."),
            Field::Angle(&mut self.angle).key("angle", "Its turn, in degrees counter-clockwise."),
        ]
    }

    fn half_length(&self) -> Option<DVec2> {
        let longer = if self.size.x >= self.size.y { DVec2::X } else { DVec2::Y };
        Some(direction(self.angle).rotate(longer * self.size / 2.0))
    }

    fn outline(&self, thickness: f64) -> Outline {
        convex_outline(thickness, self.size.min_element(), |extra| {
            Rectangle::new(DVec2::ZERO, self.size + 2.0 * extra, self.angle).corners().into()
        })
    }

    fn contour(&self) -> Contour {
        Contour::Loop(Rectangle::new(self.center, self.size, self.angle).corners().into())
    }

    fn reach(&self) -> f64 {
        self.size.length() / 2.0
    }

    fn filled_width(&self) -> Option<f64> {
        Some(self.size.min_element())
    }

    fn filled_width_along(&self, normal: DVec2) -> Option<f64> {
        Some(self.size.dot(direction(-self.angle).rotate(normal).abs()))
    }

    fn radius_and_angle(&self) -> (f64, f64) {
        (self.size.max_element() / 2.0, self.angle)
    }

    fn handles(&self, _thickness: f64, pixel: f64) -> Vec<Handle> {
        let Self { size, angle, .. } = *self;
        let corner = |signs: DVec2| Handle::new(Grip::Corner(signs), direction(angle).rotate(signs * size / 2.0));
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(DVec2::from).map(corner);
        corners.into_iter().chain([Handle::turn(angle, 90.0, size.y / 2.0, pixel)]).collect()
    }

    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        let Grip::Corner(signs) = grip else { return None };
        let axis = direction(self.angle);
        let opposite = self.center - axis.rotate(signs * self.size / 2.0);
        self.size = (direction(-self.angle).rotate(pointer - opposite) * signs).map(|side| snap.size(side));
        self.center = reached(opposite, axis.rotate(signs * self.size / 2.0));
        Some(size_figures(self.size))
    }
}
