//! What missiles bounce off.

use glam::DVec2;

use crate::geometry::{Motion, Pose};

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

/// A reflector's outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the scene format's keys")]
pub enum Shape {
    /// A disc, or with thickness a ring.
    Circle { center: DVec2, radius: f64 },
    /// A regular polygon whose first vertex lies `radius` away along `angle`.
    Polygon { center: DVec2, radius: f64, sides: u32, angle: f64 },
    /// A rectangle of full width and height `size`.
    Box { center: DVec2, size: DVec2, angle: f64 },
    /// A segment with round ends.
    Wall { from: DVec2, to: DVec2 },
    /// `span` degrees of a circle, with its middle along `angle`, and round ends.
    Arc { center: DVec2, radius: f64, angle: f64, span: f64 },
}

impl Shape {
    /// The point that it spins about: its centre, or a wall's midpoint.
    pub fn pivot(&self) -> DVec2 {
        match *self {
            Self::Circle { center, .. }
            | Self::Polygon { center, .. }
            | Self::Box { center, .. }
            | Self::Arc { center, .. } => center,
            Self::Wall { from, to } => from.midpoint(to),
        }
    }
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

    /// Where its pivot is at `time`, and how far it has spun since time 0.
    pub(crate) fn pose(&self, time: f64) -> Pose {
        self.motion().pose(time)
    }

    pub(crate) fn motion(&self) -> Motion {
        Motion { pivot: self.shape.pivot(), velocity: self.velocity, period: self.period, spin: self.spin }
    }

    /// Its outline as it stands at `time`.
    pub(crate) fn shape_at(&self, time: f64) -> Shape {
        let (pose, turn) = (self.pose(time), self.spin * time % 360.0);
        let (center, placed) = (pose.origin, |point| pose.to_world(point - self.shape.pivot()));
        match self.shape {
            Shape::Circle { radius, .. } => Shape::Circle { center, radius },
            Shape::Polygon { radius, sides, angle, .. } => {
                Shape::Polygon { center, radius, sides, angle: angle + turn }
            }
            Shape::Box { size, angle, .. } => Shape::Box { center, size, angle: angle + turn },
            Shape::Wall { from, to } => Shape::Wall { from: placed(from), to: placed(to) },
            Shape::Arc { radius, angle, span, .. } => Shape::Arc { center, radius, angle: angle + turn, span },
        }
    }
}
