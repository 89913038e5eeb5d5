//! A vertex's colour.

use std::fmt;

/// Red, green, blue and opacity, in sRGB and not premultiplied. It prints as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self([255; 4]);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// How much it covers, from 0 to 1.
    pub(crate) fn opacity(self) -> f64 {
        f64::from(self.0[3]) / 255.0
    }

    /// With `share` of its opacity.
    pub(crate) fn faded(self, share: f64) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f64::from(alpha) * share + 0.5) as u8])
    }

    /// `share` of the way to `other`.
    pub(crate) fn mixed(self, other: Self, share: f64) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|channel| {
            (f64::from(self.0[channel]) * (1.0 - share) + f64::from(other.0[channel]) * share + 0.5) as u8
        }))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, _] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}
