//! What missiles bounce off.

use glam::DVec2;

use super::keys::{Choice, Keys, Visitor, numbered_name, shape_keys};
use super::limits::{NAME, PERIOD, SHARE, SPIN, THICKNESS, VELOCITY};
use crate::geometry::{Motion, Outline, Pose, direction, heading};
use crate::shape::{Contour, Primitive, Shape};

/// A solid that reflects missiles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflector {
    /// What events call it.
    pub name: String,
    /// Its outline at time 0.
    pub shape: Shape,
    /// For a circle, polygon or box, 0 is filled and more is a hollow outline. For a wall or arc, its full width.
    pub thickness: f64,
    /// Its drift.
    pub velocity: DVec2,
    /// Seconds for the drift to go there and back; it reverses every half period.
    pub period: Option<f64>,
    /// Degrees a second about its [pivot](Shape::pivot).
    pub spin: f64,
    /// The missile layers that it reflects; `None` is all.
    pub layers: Option<Vec<String>>,
    /// The share of the normal speed that a bounce keeps, 0 to 1.
    pub restitution: f64,
}

impl Reflector {
    /// A still, elastic reflector of no thickness that reflects every layer.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self {
            name: name.into(),
            shape,
            thickness: 0.0,
            velocity: DVec2::ZERO,
            period: None,
            spin: 0.0,
            layers: None,
            restitution: 1.0,
        }
    }

    /// Where its pivot is at `time` and how far it has spun, if nothing edits it. In a run, ask the world instead.
    pub(crate) fn pose(&self, time: f64) -> Pose {
        self.motion().pose(time)
    }

    pub(crate) fn motion(&self) -> Motion {
        Motion { pivot: self.shape.pivot(), velocity: self.velocity, period: self.period, spin: self.spin, swing: None }
    }

    /// What answers for its shape.
    pub(crate) fn primitive(&self) -> Box<dyn Primitive> {
        self.shape.primitive()
    }

    /// Changes its shape through its [`primitive`](Self::primitive).
    pub(crate) fn reshape<R>(&mut self, change: impl FnOnce(&mut dyn Primitive) -> R) -> R {
        let mut primitive = self.primitive();
        let result = change(&mut *primitive);
        self.shape = primitive.shape();
        result
    }

    /// Whether `other` has the same shape in the same place.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        self.shape == other.shape
    }

    /// Takes a shape of the same kind as `kind`, in the same place and of about the same size.
    pub(crate) fn convert(&mut self, kind: Shape) {
        let (middle, (radius, angle)) = (self.shape.pivot(), self.primitive().radius_and_angle());
        self.shape = kind;
        self.reshape(|shape| shape.fit(middle, radius, angle));
    }

    /// What missiles meet, about its pivot.
    pub(crate) fn outline(&self) -> Outline {
        self.primitive().outline(self.thickness)
    }

    /// The least distance through it.
    #[allow(dead_code)]
    pub(crate) fn thinnest_width(&self) -> f64 {
        self.primitive().filled_width().filter(|_| self.thickness == 0.0).unwrap_or(self.thickness)
    }

    /// The distance through it along the unit vector `normal`, as it stands in the scene.
    #[allow(dead_code)]
    pub(crate) fn width_along(&self, normal: DVec2) -> f64 {
        self.primitive().filled_width_along(normal).filter(|_| self.thickness == 0.0).unwrap_or(self.thickness)
    }

    /// Its shape with the pivot at `pose`, which has turned by `degrees`.
    pub(crate) fn posed(&self, pose: Pose, degrees: f64) -> Box<dyn Primitive> {
        let mut primitive = self.primitive();
        primitive.place(self.shape.pivot(), pose, degrees);
        primitive
    }

    /// A copy that is moved by `shift`, and turned by `degrees` about its pivot.
    pub(crate) fn displaced(&self, shift: DVec2, degrees: f64) -> Self {
        let (pivot, mut copy) = (self.shape.pivot(), self.clone());
        copy.reshape(|shape| shape.place(pivot, Pose { origin: pivot + shift, axis: direction(degrees) }, degrees));
        copy
    }

    /// Its shape at [`pose(time)`](Self::pose).
    pub(crate) fn shape_at(&self, time: f64) -> Shape {
        self.posed(self.pose(time), self.spin * time % 360.0).shape()
    }

    /// What is drawn of it, as it stands in the scene.
    pub(crate) fn contour(&self) -> Contour {
        self.primitive().contour()
    }

    /// What is drawn of it, with the pivot at `pose`.
    pub(crate) fn contour_at(&self, pose: Pose) -> Contour {
        self.posed(pose, heading(pose.axis)).contour()
    }
}

impl Keys for Reflector {
    fn blank() -> Self {
        Self::new("", Shape::CHOICES[0].1)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        numbered_name(visit, &mut self.name, "reflector");
        visit.optional("shape", &mut self.shape, usual.shape, (), "The kind of outline.");
        self.reshape(|shape| shape_keys(shape, visit));
        let about = "For a wall or arc, its full width. For the others, 0 is filled and more is a hollow outline.";
        visit.optional("thickness", &mut self.thickness, usual.thickness, THICKNESS, about);
        visit.optional("velocity", &mut self.velocity, usual.velocity, VELOCITY, "Its drift.");
        visit.optional("period", &mut self.period, None, PERIOD, "Seconds for the drift to go there and back.");
        visit.optional("spin", &mut self.spin, usual.spin, SPIN, "Degrees a second, about its centre or midpoint.");
        visit.optional("layers", &mut self.layers, None, NAME, "The missile layers that it reflects; by default, all.");
        let about = "The share of the normal speed that a bounce keeps.";
        visit.optional("restitution", &mut self.restitution, usual.restitution, SHARE, about);
    }

    fn shapes() -> Vec<(&'static str, Self)> {
        Shape::CHOICES.iter().map(|&(name, shape)| (name, Self::new("", shape))).collect()
    }
}

/// The value of `shape` stands for a blank shape of that kind, which the keys after it fill in.
impl Choice for Shape {
    const CHOICES: &[(&str, Self)] = Self::KINDS;
}
