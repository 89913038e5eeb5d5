//! The shapes that a reflector can have. Each answers for itself through [`Primitive`].
//!
//! A new one is a file here, and a variant of [`Shape`] and of [`ShapeKind`] with their arms below.

mod arc;
mod box_shape;
mod chain;
mod circle;
mod contour;
mod crossing;
mod free_polygon;
pub(crate) mod handle;
mod points;
mod polygon;
mod primitive;
pub(crate) mod snap;
#[cfg(test)]
mod tests;
mod wall;

use glam::DVec2;

pub(crate) use box_shape::BoxShape;
pub(crate) use contour::Contour;
pub(crate) use crossing::{Crossing, self_crossing};
pub use points::Points;
pub(crate) use primitive::{Field, Primitive, ShapeKey};

/// A reflector's outline.
#[derive(Clone, Debug, PartialEq)]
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
    /// Any simple polygon, made by [`Reflector::polygon`](crate::scene::Reflector::polygon). `center` is the centroid
    /// of its area.
    #[non_exhaustive]
    FreePolygon { center: DVec2, points: Points },
    /// Joined walls, made by [`Reflector::chain`](crate::scene::Reflector::chain). `center` is the centroid of its length.
    #[non_exhaustive]
    Chain { center: DVec2, points: Points, closed: bool },
}

/// Which variant a [`Shape`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeKind {
    Circle,
    Polygon,
    Box,
    Wall,
    Arc,
    FreePolygon,
    Chain,
}

impl ShapeKind {
    /// A shape of this kind, for its keys to fill in.
    pub fn blank(self) -> Shape {
        let center = DVec2::ZERO;
        match self {
            Self::Circle => Shape::Circle { center, radius: 1.0 },
            Self::Polygon => Shape::Polygon { center, radius: 1.0, sides: 6, angle: 0.0 },
            Self::Box => Shape::Box { center, size: DVec2::ONE, angle: 0.0 },
            Self::Wall => Shape::Wall { from: center, to: DVec2::X },
            Self::Arc => Shape::Arc { center, radius: 1.0, angle: 0.0, span: 120.0 },
            Self::FreePolygon => Shape::FreePolygon { center, points: Points::default() },
            Self::Chain => Shape::Chain { center, points: Points::default(), closed: false },
        }
    }
}

impl Shape {
    pub(crate) fn kind(&self) -> ShapeKind {
        match self {
            Self::Circle { .. } => ShapeKind::Circle,
            Self::Polygon { .. } => ShapeKind::Polygon,
            Self::Box { .. } => ShapeKind::Box,
            Self::Wall { .. } => ShapeKind::Wall,
            Self::Arc { .. } => ShapeKind::Arc,
            Self::FreePolygon { .. } => ShapeKind::FreePolygon,
            Self::Chain { .. } => ShapeKind::Chain,
        }
    }

    /// Its middle, which it spins about unless its reflector has a `pivot`.
    pub fn pivot(&self) -> DVec2 {
        match *self {
            Self::Circle { center, .. }
            | Self::Polygon { center, .. }
            | Self::Box { center, .. }
            | Self::Arc { center, .. }
            | Self::FreePolygon { center, .. }
            | Self::Chain { center, .. } => center,
            Self::Wall { from, to } => from.midpoint(to),
        }
    }

    /// What answers for it.
    pub(crate) fn primitive(&self) -> Box<dyn Primitive> {
        match self.clone() {
            Self::Circle { center, radius } => Box::new(circle::Circle { center, radius }),
            Self::Polygon { center, radius, sides, angle } => {
                Box::new(polygon::Polygon { center, radius, sides, angle })
            }
            Self::Box { center, size, angle } => Box::new(BoxShape { center, size, angle }),
            Self::Wall { from, to } => Box::new(wall::Wall { from, to }),
            Self::Arc { center, radius, angle, span } => Box::new(arc::Arc { center, radius, angle, span }),
            Self::FreePolygon { points, .. } => Box::new(free_polygon::FreePolygon { points }),
            Self::Chain { points, closed, .. } => Box::new(chain::Chain { points, closed }),
        }
    }
}
