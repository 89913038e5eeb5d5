//! The three one-sided surfaces that every reflector is made of.

use glam::DVec2;

use super::tolerance::{ROUNDING, SEAM_OVERLAP};

/// A piece of a solid's skin. It stops only what comes from its front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Surface {
    /// A flat stretch, `half_length` to either side of `middle`.
    Face { middle: DVec2, normal: DVec2, half_length: f64 },
    /// A circle, or a sector of one. With radius 0 it is a corner.
    Round { center: DVec2, radius: f64, side: Side, sector: Sector },
}

/// Which side of a circle is its front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    /// A disc.
    Outside,
    /// A bowl.
    Inside,
}

impl Side {
    /// +1 where the front is away from the centre.
    pub(super) fn sign(self) -> f64 {
        if self == Self::Outside { 1.0 } else { -1.0 }
    }
}

/// The directions within some angle of a middle one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sector {
    middle: DVec2,
    /// The cosine and sine of that angle.
    edge: DVec2,
}

impl Sector {
    pub const WHOLE: Self = Self { middle: DVec2::X, edge: DVec2::NEG_X };

    /// The directions from `middle` to `middle` turned by the unit vector `edge`, on either side.
    pub(super) fn new(middle: DVec2, edge: DVec2) -> Self {
        Self { middle, edge }
    }

    /// A little wider, for a corner whose neighbours hide the extra.
    pub(super) fn overlapping_seams(self) -> Self {
        Self { edge: self.edge.rotate(DVec2::new(1.0, SEAM_OVERLAP)), ..self }
    }

    #[inline]
    pub(super) fn holds(&self, direction: DVec2) -> bool {
        let folded = DVec2::new(self.middle.dot(direction), self.middle.perp_dot(direction).abs());
        folded.perp_dot(self.edge) >= -ROUNDING * folded.y
    }
}

impl Surface {
    /// The face from `from` to `to` whose front is on the right, moved `lift` that way.
    pub(super) fn face(from: DVec2, to: DVec2, lift: f64) -> Self {
        let normal = -(to - from).normalize_or(DVec2::X).perp();
        Self::Face { middle: from.midpoint(to) + normal * lift, normal, half_length: from.distance(to) / 2.0 }
    }

    /// The unit normal, towards the front, under a missile at `point`.
    #[inline]
    pub fn normal_at(&self, point: DVec2) -> DVec2 {
        match *self {
            Self::Face { normal, .. } => normal,
            Self::Round { center, side, .. } => (point - center).normalize_or(DVec2::X) * side.sign(),
        }
    }

    /// Whether it curves around the missile.
    #[inline]
    pub fn is_bowl(&self) -> bool {
        matches!(self, Self::Round { side: Side::Inside, .. })
    }

    /// How far `point` is in front of its whole line or circle.
    pub(super) fn height_of(&self, point: DVec2) -> f64 {
        match *self {
            Self::Face { middle, normal, .. } => normal.dot(point - middle),
            Self::Round { center, radius, side, .. } => (point.distance(center) - radius) * side.sign(),
        }
    }

    /// Whether `point` is over it and not past its ends.
    #[inline]
    pub(super) fn spans(&self, point: DVec2, rounding: f64) -> bool {
        match *self {
            Self::Face { middle, normal, half_length } => {
                normal.perp_dot(point - middle).abs() <= half_length + rounding
            }
            Self::Round { center, sector, .. } => sector.holds(point - center),
        }
    }
}
