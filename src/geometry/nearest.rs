//! From a point to a solid.

use glam::DVec2;

/// How a point stands to a reflector.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The distance to the solid; negative inside it.
    pub distance: f64,
    /// The solid's outward normal at its nearest point.
    pub normal: DVec2,
    /// What the trigger rule aims at: the centre of a curved face, or else the foot of the perpendicular on an edge.
    pub aim: DVec2,
}

impl Nearest {
    /// To the band between two radii about the origin, which is filled if `inner` is not over 0.
    #[inline(always)]
    pub(crate) fn on_band(point: DVec2, inner: f64, outer: f64) -> Self {
        let from_center = point.length();
        let outward = if from_center > 0.0 { point / from_center } else { DVec2::X };
        if inner > 0.0 && inner - from_center > from_center - outer {
            Self { distance: inner - from_center, normal: -outward, aim: DVec2::ZERO }
        } else {
            Self { distance: from_center - outer, normal: outward, aim: DVec2::ZERO }
        }
    }

    /// To a wall whose middle line is `distance` away at `foot`.
    pub(super) fn on_wall(foot: DVec2, distance: f64, normal: DVec2, half_width: f64) -> Self {
        // The wall's skin lies the same way as its middle line. Whichever is farther shows that way better.
        let aim = if distance < half_width / 2.0 { foot + normal * half_width } else { foot };
        Self { distance: distance - half_width, normal, aim }
    }
}
