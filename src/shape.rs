//! The shapes that a reflector can have. Each answers for itself through [`Primitive`].
//!
//! A new one is a file here, a variant of [`Shape`] with its arms below, and an entry in [`Shape::KINDS`].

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
pub(crate) use points::Points;
pub(crate) use primitive::{Field, Primitive, ShapeKey};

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
    /// Any simple polygon. Its points are on its reflector, made by [`Reflector::polygon`](crate::scene::Reflector::polygon);
    /// `center` is the centroid of its area.
    #[non_exhaustive]
    FreePolygon { center: DVec2 },
    /// Joined walls. Its points are on its reflector, made by [`Reflector::chain`](crate::scene::Reflector::chain);
    /// `center` is the centroid of its length.
    #[non_exhaustive]
    Chain { center: DVec2, closed: bool },
}

impl Shape {
    /// Each kind's name in a scene file, with a shape of that kind. The first is the default.
    pub(crate) const KINDS: &[(&str, Self)] = &[
        ("circle", Self::Circle { center: DVec2::ZERO, radius: 1.0 }),
        ("polygon", Self::Polygon { center: DVec2::ZERO, radius: 1.0, sides: 6, angle: 0.0 }),
        ("box", Self::Box { center: DVec2::ZERO, size: DVec2::ONE, angle: 0.0 }),
        ("wall", Self::Wall { from: DVec2::ZERO, to: DVec2::X }),
        ("arc", Self::Arc { center: DVec2::ZERO, radius: 1.0, angle: 0.0, span: 120.0 }),
        ("polygon", Self::FREE_POLYGON),
        ("chain", Self::Chain { center: DVec2::ZERO, closed: false }),
    ];

    /// What `shape = "polygon"` means in a table that has `points`.
    pub(crate) const FREE_POLYGON: Self = Self::FreePolygon { center: DVec2::ZERO };

    /// Its middle, which it spins about unless its reflector has a `pivot`.
    pub fn pivot(&self) -> DVec2 {
        match *self {
            Self::Circle { center, .. }
            | Self::Polygon { center, .. }
            | Self::Box { center, .. }
            | Self::Arc { center, .. }
            | Self::FreePolygon { center }
            | Self::Chain { center, .. } => center,
            Self::Wall { from, to } => from.midpoint(to),
        }
    }

    /// What answers for it. `points` are its reflector's.
    pub(crate) fn primitive(self, points: Option<&Points>) -> Box<dyn Primitive> {
        let points = || points.cloned().unwrap_or_default();
        match self {
            Self::Circle { center, radius } => Box::new(circle::Circle { center, radius }),
            Self::Polygon { center, radius, sides, angle } => {
                Box::new(polygon::Polygon { center, radius, sides, angle })
            }
            Self::Box { center, size, angle } => Box::new(BoxShape { center, size, angle }),
            Self::Wall { from, to } => Box::new(wall::Wall { from, to }),
            Self::Arc { center, radius, angle, span } => Box::new(arc::Arc { center, radius, angle, span }),
            Self::FreePolygon { .. } => Box::new(free_polygon::FreePolygon { points: points() }),
            Self::Chain { closed, .. } => Box::new(chain::Chain { points: points(), closed }),
        }
    }
}
