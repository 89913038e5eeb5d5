//! What every shape can say and do.

use glam::DVec2;
use smallvec::SmallVec;

use super::handle::{Grip, Handle};
use super::snap::{Snap, tidy, turned_about};
use super::{Contour, Points, Shape};
use crate::diagnostic::Complaint;
use crate::geometry::{Outline, Pose};

/// One kind of shape. Thickness belongs to the reflector, so it is passed in where it matters.
pub(crate) trait Primitive {
    /// Its public form.
    fn shape(&self) -> Shape;

    /// Its keys in a scene file, in order. The format, the inspector and scripts all go by this list.
    fn keys(&mut self) -> ShapeKeys<'_>;

    /// Checks what the limits of its keys cannot. A fault names the key to blame.
    fn check(&self) -> Result<(), (&'static str, Complaint)> {
        Ok(())
    }

    /// Whether it has a left side, so that it can be `one_way`.
    fn is_directed(&self) -> bool {
        false
    }

    /// From its middle to one end, if it has two long faces that can `steer`.
    fn half_length(&self) -> Option<DVec2> {
        None
    }

    /// What missiles meet, about its middle.
    fn outline(&self, thickness: f64) -> Outline;

    /// What is drawn, in the scene's coordinates.
    fn contour(&self) -> Contour;

    /// The distance from its middle to the farthest point of its contour.
    fn reach(&self) -> f64;

    /// Its least width when it is filled. `None` if it is a line, which has only its thickness.
    fn filled_width(&self) -> Option<f64>;

    /// Its width along the unit vector `normal` when it is filled.
    fn filled_width_along(&self, _normal: DVec2) -> Option<f64> {
        self.filled_width()
    }

    /// The thickness past which its inner face would cross its middle.
    fn max_thickness(&self) -> f64 {
        self.filled_width().unwrap_or(f64::INFINITY)
    }

    /// The distance between its inner and outer faces.
    fn stroke_width(&self, thickness: f64) -> f64 {
        thickness
    }

    /// Straight sides that count towards the scene's limit.
    fn sides(&self) -> u64 {
        0
    }

    /// The radius and angle that a shape of another kind should take, to stand in for it.
    fn radius_and_angle(&self) -> (f64, f64);

    /// Takes this place, and about this size and angle.
    fn fit(&mut self, middle: DVec2, radius: f64, angle: f64) {
        for key in self.keys() {
            match key.field {
                Field::Point(point) => *point = middle,
                Field::Length(length) => *length = radius,
                Field::Size(size) => *size = DVec2::splat(2.0 * radius),
                Field::Angle(own) => *own = angle,
                Field::Points(points) => *points = Points::triangle(middle, radius, angle),
                Field::Span(_) | Field::Sides(_) | Field::Flag(_) => {}
            }
        }
    }

    /// A rigid motion: `carry` maps each of its points, and `turn` each of its angles.
    fn transform(&mut self, carry: &dyn Fn(DVec2) -> DVec2, turn: &dyn Fn(f64) -> f64) {
        for key in self.keys() {
            match key.field {
                Field::Point(point) => *point = carry(*point),
                Field::Angle(angle) => *angle = turn(*angle),
                Field::Points(points) => *points = points.0.iter().map(|&point| carry(point)).collect(),
                Field::Length(_) | Field::Size(_) | Field::Span(_) | Field::Sides(_) | Field::Flag(_) => {}
            }
        }
    }

    /// Takes `pivot` to `pose`, which has turned by `degrees`.
    fn place(&mut self, pivot: DVec2, pose: Pose, degrees: f64) {
        self.transform(&|point| pose.to_world(point - pivot), &|angle| angle + degrees);
    }

    /// Turns about its middle to this angle, as its [`Grip::Turn`] asks.
    fn turn_to(&mut self, degrees: f64) {
        let (middle, turn) = (self.shape().pivot(), degrees - self.radius_and_angle().1);
        self.transform(&|point| turned_about(point, middle, turn), &|_| tidy(degrees));
    }

    /// Its handles, about its middle, when a pixel is `pixel` units wide.
    fn handles(&self, thickness: f64, pixel: f64) -> Vec<Handle>;

    /// Takes a handle to `pointer`. Returns the figures to show, or `None` if it has no such handle.
    fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String>;
}

pub(crate) type ShapeKeys<'a> = SmallVec<[ShapeKey<'a>; 4]>;

/// One key of a shape.
pub(crate) struct ShapeKey<'a> {
    pub name: &'static str,
    pub field: Field<'a>,
    /// The one description of it.
    pub about: &'static str,
}

/// A shape's value. Its variant decides its limits, its default, and how it moves and is edited.
pub(crate) enum Field<'a> {
    /// A place in the scene.
    Point(&'a mut DVec2),
    /// A width and height.
    Size(&'a mut DVec2),
    Length(&'a mut f64),
    /// A direction in degrees, 0 by default.
    Angle(&'a mut f64),
    /// Degrees of a circle.
    Span(&'a mut f64),
    Sides(&'a mut u32),
    /// False by default.
    Flag(&'a mut bool),
    Points(&'a mut Points),
}

impl<'a> Field<'a> {
    pub(super) fn key(self, name: &'static str, about: &'static str) -> ShapeKey<'a> {
        ShapeKey { name, field: self, about }
    }
}

/// A convex polygon whose faces are moved out by any distance in `corners`. It is hollow if it has a `thickness`
/// less than its `filled_width`.
pub(super) fn convex_outline(thickness: f64, filled_width: f64, corners: impl Fn(f64) -> Box<[DVec2]>) -> Outline {
    let half_width = thickness / 2.0;
    let is_hollow = 0.0 < half_width && half_width < filled_width / 2.0;
    Outline::Polygon {
        inner: if is_hollow { corners(-half_width) } else { Box::default() },
        outer: corners(half_width),
    }
}
