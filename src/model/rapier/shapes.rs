//! Solids as Rapier's shapes.

use glam::DVec2;
use rapier2d_f64::prelude::{Pose, SharedShape};

use crate::geometry::{Outline, direction, heading};

/// Rapier has no concave curve, so rings and arcs are chains of this many capsules to a whole turn.
const CHORDS_A_TURN: f64 = 720.0;

/// The shape of an outline about its pivot; `None` if it is too thin to be one.
pub(super) fn shape_of(outline: &Outline) -> Option<SharedShape> {
    match *outline {
        Outline::Ring { inner, outer } if inner <= 0.0 => Some(SharedShape::ball(outer)),
        Outline::Ring { inner, outer } => chain(inner.midpoint(outer), 0.0, 360.0, (outer - inner) / 2.0),
        Outline::Arc { radius, ends, half_width, .. } => {
            let [first, last] = ends.map(heading);
            chain(radius, first, (last - first).rem_euclid(360.0), half_width)
        }
        Outline::Polyline(ref line) => {
            compound(line.points.windows(2).map(|edge| SharedShape::capsule(edge[0], edge[1], line.half_width)))
        }
        Outline::Wall { end, half_width } => Some(SharedShape::capsule(-end, end, half_width)),
        Outline::Polygon { ref inner, ref outer } if inner.is_empty() => {
            SharedShape::convex_polyline_unmodified(outer.to_vec())
        }
        Outline::Polygon { ref inner, ref outer } => compound((0..outer.len()).filter_map(|side| {
            let next = (side + 1) % outer.len();
            SharedShape::convex_polyline_unmodified(vec![outer[side], outer[next], inner[next], inner[side]])
        })),
    }
}

/// Four slabs around an arena, each as thick as the arena is large, with their centres.
pub(super) fn walls_around(size: DVec2) -> [(DVec2, SharedShape); 4] {
    let (half, thickness) = (size / 2.0, size.max_element());
    [DVec2::NEG_X, DVec2::X, DVec2::NEG_Y, DVec2::Y].map(|side| {
        let extent = side.abs() * (thickness / 2.0) + side.perp().abs() * (half + thickness);
        (side * (half + thickness / 2.0), SharedShape::cuboid(extent.x, extent.y))
    })
}

fn chain(radius: f64, start: f64, span: f64, half_width: f64) -> Option<SharedShape> {
    let chords = (span / 360.0 * CHORDS_A_TURN).ceil().max(1.0);
    let joint = |index: u32| direction(start + span * f64::from(index) / chords) * radius;
    compound((0..chords as u32).map(|index| SharedShape::capsule(joint(index), joint(index + 1), half_width)))
}

fn compound(parts: impl Iterator<Item = SharedShape>) -> Option<SharedShape> {
    let parts: Vec<_> = parts.map(|part| (Pose::IDENTITY, part)).collect();
    (!parts.is_empty()).then(|| SharedShape::compound(parts))
}
