//! The shape of a solid: how far a point is from it, and which surfaces it is made of.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::surface::{Sector, Side, Surface};
use super::{Aabb, direction, nearest_on_segment};

/// A solid's shape, about its pivot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outline {
    /// Between two radii; filled if `inner` is not over 0.
    Ring { inner: f64, outer: f64 },
    /// Between two convex, counter-clockwise loops; filled if `inner` is empty.
    Polygon { inner: Box<[DVec2]>, outer: Box<[DVec2]> },
    /// Within `half_width` of the segment from `-end` to `end`.
    Wall { end: DVec2, half_width: f64 },
    /// Within `half_width` of an arc that runs counter-clockwise from one of its `ends` to the other.
    Arc { radius: f64, sector: Sector, ends: [DVec2; 2], half_width: f64 },
}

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
}

impl Outline {
    /// `span` degrees of a circle, with its middle along `angle`. A whole turn is a ring.
    pub fn arc(radius: f64, angle: f64, span: f64, half_width: f64) -> Self {
        if span >= 360.0 {
            return Self::Ring { inner: radius - half_width, outer: radius + half_width };
        }
        let ends = [angle - span / 2.0, angle + span / 2.0].map(|end| direction(end) * radius);
        Self::Arc { radius, sector: Sector::new(direction(angle), direction(span / 2.0)), ends, half_width }
    }

    /// The distance from the pivot to its farthest point.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Ring { outer, .. } => *outer,
            Self::Polygon { outer, .. } => outer.iter().map(|corner| corner.length()).fold(0.0, f64::max),
            Self::Wall { end, half_width } => end.length() + half_width,
            Self::Arc { radius, half_width, .. } => radius + half_width,
        }
    }

    /// A box around it.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Polygon { outer, .. } => outer.iter().copied().fold(Aabb::EMPTY, Aabb::including),
            Self::Wall { end, half_width } => Aabb { min: -end.abs(), max: end.abs() }.grown(*half_width),
            Self::Ring { .. } | Self::Arc { .. } => Aabb::around(DVec2::ZERO, self.reach()),
        }
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> Nearest {
        match *self {
            Self::Ring { inner, outer } => Nearest::on_band(point, inner, outer),
            Self::Polygon { ref inner, ref outer } => {
                let to_outer = nearest_on_loop(point, outer);
                let to_inner = (!inner.is_empty()).then(|| nearest_on_loop(point, inner));
                match to_inner {
                    Some(Nearest { distance, normal, aim }) if -distance > to_outer.distance => {
                        Nearest { distance: -distance, normal: -normal, aim }
                    }
                    _ => to_outer,
                }
            }
            Self::Wall { end, half_width } => {
                let (foot, distance) = nearest_on_segment(point, -end, end);
                let normal = away_from_edge(point, foot, -end, end);
                // The wall's skin lies the same way as its middle line. Whichever is farther shows that way better.
                let aim = if distance < half_width / 2.0 { foot + normal * half_width } else { foot };
                Nearest { distance: distance - half_width, normal, aim }
            }
            Self::Arc { radius, sector, half_width, .. } if sector.holds(point) => {
                Nearest::on_band(point, radius - half_width, radius + half_width)
            }
            Self::Arc { ends: [first, last], half_width, .. } => {
                let aim = if point.distance_squared(first) <= point.distance_squared(last) { first } else { last };
                Nearest { aim, ..Nearest::on_band(point - aim, 0.0, half_width) }
            }
        }
    }

    /// Its skin. A corner's disc covers only the directions that point outwards, or it would stop a missile that is
    /// on its way out from inside.
    pub fn surfaces(&self) -> SmallVec<[Surface; 1]> {
        let both_sides = |inner: f64, outer: f64, sector: Sector| {
            let round = |radius, side| Surface::Round { center: DVec2::ZERO, radius, side, sector };
            std::iter::once(round(outer, Side::Outside)).chain((inner > 0.0).then(|| round(inner, Side::Inside)))
        };
        match *self {
            Self::Ring { inner, outer } => both_sides(inner, outer, Sector::WHOLE).collect(),
            Self::Polygon { ref inner, ref outer } => {
                let faces = edges(outer).map(|(from, to)| Surface::face(from, to, 0.0));
                let corners = edges(outer).zip(outer.iter().cycle().skip(2)).map(|((from, at), &to)| {
                    let [before, after] = [at - from, to - at].map(|edge| -edge.normalize_or(DVec2::X).perp());
                    let middle = (before + after).normalize_or(before);
                    corner(at, 0.0, Sector::new(middle, DVec2::new(middle.dot(after), middle.perp_dot(after))))
                });
                faces.chain(corners).chain(edges(inner).map(|(from, to)| Surface::face(to, from, 0.0))).collect()
            }
            Self::Wall { end, half_width } => {
                let along = end.normalize_or(DVec2::X);
                let [ahead, behind] = [cap(end, along, half_width), cap(-end, -along, half_width)];
                if end == DVec2::ZERO {
                    return smallvec![ahead, behind];
                }
                smallvec![Surface::face(-end, end, half_width), Surface::face(end, -end, half_width), ahead, behind]
            }
            Self::Arc { radius, sector, ends: [first, last], half_width } => {
                let caps =
                    [cap(first, -first.perp() / radius, half_width), cap(last, last.perp() / radius, half_width)];
                both_sides(radius - half_width, radius + half_width, sector).chain(caps).collect()
            }
        }
    }
}

fn corner(center: DVec2, radius: f64, sector: Sector) -> Surface {
    Surface::Round { center, radius, side: Side::Outside, sector: sector.overlapping_seams() }
}

/// The half disc that ends a wall or an arc.
fn cap(center: DVec2, outward: DVec2, radius: f64) -> Surface {
    corner(center, radius, Sector::new(outward, DVec2::Y))
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The way from an edge to `point`, whose nearest point there is `foot`; for a point on the edge, to its right.
fn away_from_edge(point: DVec2, foot: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let right = -(to - from).normalize_or(DVec2::Y).perp();
    if foot == from || foot == to {
        (point - foot).normalize_or(right)
    } else if (to - from).perp_dot(point - from) > 0.0 {
        -right
    } else {
        right
    }
}

fn nearest_on_loop(point: DVec2, corners: &[DVec2]) -> Nearest {
    let (mut aim, mut distance, mut edge, mut inside) = (point, f64::INFINITY, (point, point), true);
    for (from, to) in edges(corners) {
        inside &= (to - from).perp_dot(point - from) > 0.0;
        let (foot, to_foot) = nearest_on_segment(point, from, to);
        if to_foot < distance {
            (aim, distance, edge) = (foot, to_foot, (from, to));
        }
    }
    let sign = if inside { -1.0 } else { 1.0 };
    Nearest { distance: sign * distance, normal: away_from_edge(point, aim, edge.0, edge.1) * sign, aim }
}
