//! What a [`Canvas`](super::Canvas) holds. Places and lengths are in points on the screen.

use std::sync::Arc;

use glam::DVec2;

use super::{Aabb, Color, Image, Pen, Triangles};

/// One thing drawn.
#[derive(Clone, Debug)]
pub(crate) enum Mark {
    /// A regular polygon, filled or, with a pen of some width, outlined. A glow of no width lights the inside.
    Ngon { center: DVec2, radius: f64, sides: Option<u32>, first_corner: DVec2, pen: Pen },
    /// A filled simple polygon.
    Fill { corners: Vec<DVec2>, color: Color },
    /// A line whose dashes start `phase` points into their pattern.
    Stroke { knots: Vec<Knot>, closed: bool, pen: Pen, phase: f64 },
    /// Triangles with a colour at each corner.
    Mesh(Triangles),
    /// Discs in their thousands.
    Dots(Vec<Dot>),
    /// A picture, stretched over a rectangle.
    Image { image: Arc<Image>, bounds: Aabb },
}

/// A point of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Knot {
    pub at: DVec2,
    /// From 1 down to 0, where the line has thinned and faded away.
    pub strength: f64,
}

impl Knot {
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self { at: self.at.lerp(other.at, share), strength: self.strength + (other.strength - self.strength) * share }
    }
}

/// A disc, laid out as the graphics card takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Dot {
    pub center: [f32; 2],
    pub radius: f32,
    pub color: Color,
}

/// A line of text, which lies above every mark.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub text: String,
    /// Half way up the text.
    pub at: DVec2,
    pub align: Align,
    /// The height of the line.
    pub size: f64,
    pub color: Color,
}

/// Which part of a [`Label`] is at its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Center,
}
