//! From a level's pixels, with y down, to a scene's units, with y up.

use glam::DVec2;

#[derive(Clone, Copy)]
pub(super) struct Mapping {
    /// The arena's centre, in pixels.
    pub origin: DVec2,
    /// The scene's units in a pixel.
    pub scale: f64,
}

impl Mapping {
    pub fn point(&self, pixels: DVec2) -> DVec2 {
        self.vector(pixels - self.origin)
    }

    pub fn vector(&self, pixels: DVec2) -> DVec2 {
        self.size(pixels.with_y(-pixels.y))
    }

    pub fn size(&self, pixels: DVec2) -> DVec2 {
        pixels.map(|side| self.length(side))
    }

    pub fn length(&self, pixels: f64) -> f64 {
        rounded(pixels * self.scale, DECIMALS - libm::log10(self.scale).floor())
    }
}

/// Of a pixel or a degree. What lies beyond is the noise of transforms, and would make 20 into 19.999999999999996.
const DECIMALS: f64 = 9.0;

pub(super) fn tidy(number: f64) -> f64 {
    rounded(number, DECIMALS)
}

fn rounded(number: f64, decimals: f64) -> f64 {
    let unit = libm::pow(10.0, decimals);
    // Adding zero turns -0.0 into 0.0.
    (number * unit).round() / unit + 0.0
}
