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
    fn overlapping_seams(self) -> Self {
        Self { edge: self.edge.rotate(DVec2::new(1.0, SEAM_OVERLAP)), ..self }
    }

    /// The middle of its arc of this radius about the origin, and a distance from there that holds all the arc.
    #[inline]
    pub(super) fn arc_bounds(&self, radius: f64) -> (DVec2, f64) {
        (self.middle * radius, radius * (self.edge - DVec2::X).abs().element_sum())
    }

    #[inline]
    pub(super) fn holds(&self, direction: DVec2) -> bool {
        let folded = DVec2::new(self.middle.dot(direction), self.middle.perp_dot(direction).abs());
        folded.perp_dot(self.edge) >= -ROUNDING * folded.y
    }
}

impl Surface {
    /// The origin, met from any side.
    pub const POINT: Self =
        Self::Round { center: DVec2::ZERO, radius: 0.0, side: Side::Outside, sector: Sector::WHOLE };

    /// The face from `from` to `to` whose front is on the right, moved `lift` that way.
    pub(super) fn face(from: DVec2, to: DVec2, lift: f64) -> Self {
        let normal = -(to - from).normalize_or(DVec2::X).perp();
        Self::Face { middle: from.midpoint(to) + normal * lift, normal, half_length: from.distance(to) / 2.0 }
    }

    /// The round of a corner or a joint, which reaches a little under the faces beside it.
    pub(super) fn corner(center: DVec2, radius: f64, sector: Sector) -> Self {
        Self::Round { center, radius, side: Side::Outside, sector: sector.overlapping_seams() }
    }

    /// The half disc that ends a wall or an arc.
    pub(super) fn cap(center: DVec2, outward: DVec2, radius: f64) -> Self {
        Self::corner(center, radius, Sector::new(outward, DVec2::Y))
    }

    pub fn moved(mut self, offset: DVec2) -> Self {
        let (Self::Face { middle: point, .. } | Self::Round { center: point, .. }) = &mut self;
        *point += offset;
        self
    }

    /// The part of a wall's face or cap whose normals point to the side that `facing` does.
    pub fn facing(self, facing: DVec2) -> Option<Self> {
        let Self::Round { center, radius, sector, .. } = self else {
            return (self.normal_at(DVec2::ZERO).dot(facing) > 0.0).then_some(self);
        };
        // Tilted by more than the seam, so that a shot along the wall's own line passes.
        let middle = (sector.middle + facing * (1.0 + 3.0 * SEAM_OVERLAP)).normalize();
        Some(Self::corner(center, radius, Sector::new(middle, DVec2::splat(std::f64::consts::FRAC_1_SQRT_2))))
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
    #[inline]
    pub fn height_of(&self, point: DVec2) -> f64 {
        match *self {
            Self::Face { middle, normal, .. } => normal.dot(point - middle),
            Self::Round { center, radius, side, .. } => (point.distance(center) - radius) * side.sign(),
        }
    }

    /// Whether `point` is over it and not past its ends.
    #[inline]
    pub fn spans(&self, point: DVec2, rounding: f64) -> bool {
        match *self {
            Self::Face { middle, normal, half_length } => {
                normal.perp_dot(point - middle).abs() <= half_length + rounding
            }
            Self::Round { center, sector, .. } => sector.holds(point - center),
        }
    }
}
