//! Pixels.

use super::Color;

/// A picture, row by row from the top left.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn filled(width: usize, height: usize, color: Color) -> Self {
        Self { width, height, pixels: vec![color.0; width * height] }
    }

    /// Red, green, blue and opacity for each pixel in turn.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }
}
