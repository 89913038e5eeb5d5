//! SVG's coordinate systems: lengths, transforms and viewports.

use glam::{DAffine2, DVec2};
use svgtypes::{Align, AspectRatio, Length, LengthUnit, Transform, ViewBox};

const PIXELS_IN_INCH: f64 = 96.0;
/// Browsers' default.
const FONT_SIZE: f64 = 16.0;

/// The user space of an element.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// To the page's pixels.
    pub transform: DAffine2,
    /// What percentages are of.
    pub viewport: DVec2,
}

impl Frame {
    pub fn then(self, inner: DAffine2) -> Self {
        Self { transform: self.transform * inner, ..self }
    }

    /// What a percentage is of when it is neither a width nor a height.
    pub fn diagonal(&self) -> f64 {
        self.viewport.length() / std::f64::consts::SQRT_2
    }

    /// The user space inside a viewport of `size` at the origin.
    pub fn inside(self, size: DVec2, view: Option<ViewBox>, aspect: AspectRatio) -> Self {
        let Some(view) = view else { return Self { viewport: size, ..self } };
        let viewport = DVec2::new(view.w, view.h);
        let stretch = size / viewport;
        let scale = match aspect.align {
            Align::None => stretch,
            _ => DVec2::splat(if aspect.slice { stretch.max_element() } else { stretch.min_element() }),
        };
        let share = DVec2::from(match aspect.align {
            Align::None | Align::XMinYMin => (0.0, 0.0),
            Align::XMidYMin => (0.5, 0.0),
            Align::XMaxYMin => (1.0, 0.0),
            Align::XMinYMid => (0.0, 0.5),
            Align::XMidYMid => (0.5, 0.5),
            Align::XMaxYMid => (1.0, 0.5),
            Align::XMinYMax => (0.0, 1.0),
            Align::XMidYMax => (0.5, 1.0),
            Align::XMaxYMax => (1.0, 1.0),
        });
        let shift = (size - viewport * scale) * share - DVec2::new(view.x, view.y) * scale;
        Self { viewport, ..self.then(DAffine2::from_translation(shift) * DAffine2::from_scale(scale)) }
    }
}

/// A length in user units, where 100% is `whole`.
pub(super) fn resolve(length: Length, whole: f64) -> f64 {
    length.number
        * match length.unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::Em => FONT_SIZE,
            LengthUnit::Ex => FONT_SIZE / 2.0,
            LengthUnit::In => PIXELS_IN_INCH,
            LengthUnit::Cm => PIXELS_IN_INCH / 2.54,
            LengthUnit::Mm => PIXELS_IN_INCH / 25.4,
            LengthUnit::Pt => PIXELS_IN_INCH / 72.0,
            LengthUnit::Pc => PIXELS_IN_INCH / 6.0,
            LengthUnit::Percent => whole / 100.0,
        }
}

/// Reads a list of transforms, in SVG's syntax or with the units that CSS adds.
pub(super) fn transform(text: &str) -> Option<DAffine2> {
    let Transform { a, b, c, d, e, f } = text.replace("deg", "").replace("px", "").parse().ok()?;
    Some(DAffine2::from_cols_array(&[a, b, c, d, e, f]))
}
