//! How a line is drawn.

use super::Color;

/// A line's colour, width and pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pen {
    pub color: Color,
    /// In points, whatever the zoom.
    pub width: f64,
    pub dash: Dash,
    /// Light that falls off from the middle to nothing at the edges, in place of ink.
    pub glows: bool,
}

impl Pen {
    /// A solid line.
    pub const fn new(color: Color, width: f64) -> Self {
        Self { color, width, dash: Dash::Solid, glows: false }
    }

    /// A soft light, `width` points across.
    pub const fn glow(color: Color, width: f64) -> Self {
        Self { glows: true, ..Self::new(color, width) }
    }

    pub const fn dashed(self, dash: Dash) -> Self {
        Self { dash, ..self }
    }

    pub const fn with_width(self, width: f64) -> Self {
        Self { width, ..self }
    }

    /// With `share` of its opacity.
    pub fn faded(self, share: f64) -> Self {
        Self { color: self.color.faded(share), ..self }
    }
}

/// A line's pattern: the cue that does not rely on colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dash {
    Solid,
    Dashed,
    Dotted,
    Mixed,
    Long,
}

impl Dash {
    /// Lengths of ink and gap in turn, in points; empty for a solid line.
    pub fn pattern(self) -> &'static [f64] {
        match self {
            Self::Solid => &[],
            Self::Dashed => &[8.0, 6.0],
            Self::Dotted => &[2.0, 5.0],
            Self::Mixed => &[10.0, 5.0, 2.0, 5.0],
            Self::Long => &[20.0, 7.0],
        }
    }
}
