//! The shape of a solid: how far a point is from it, and which surfaces it is made of.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::polyline::Polyline;
use super::surface::{Sector, Side, Surface};
use super::tolerance::{BROAD_PHASE_ROUNDINGS, SAME_INSTANT};
use super::{Aabb, Cast, Nearest, direction, nearest_on_segment};

/// A solid's shape, about its middle.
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
    /// A free polygon or a chain.
    Polyline(Arc<Polyline>),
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

    /// A filled, simple polygon whose points run counter-clockwise.
    pub fn free_polygon(points: Vec<DVec2>) -> Self {
        Self::Polyline(Polyline::new(points, true, true, 0.0).into())
    }

    /// Joined walls with round joints.
    pub fn chain(points: Vec<DVec2>, closed: bool, half_width: f64) -> Self {
        Self::Polyline(Polyline::new(points, closed, false, half_width).into())
    }

    /// The distance from its middle to its farthest point.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Ring { outer, .. } => *outer,
            Self::Polygon { outer, .. } => outer.iter().map(|corner| corner.length()).fold(0.0, f64::max),
            Self::Wall { end, half_width } => end.length() + half_width,
            Self::Arc { radius, half_width, .. } => radius + half_width,
            Self::Polyline(line) => {
                line.points.iter().map(|point| point.length()).fold(0.0, f64::max) + line.half_width
            }
        }
    }

    /// A box around it.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Polygon { outer, .. } => outer.iter().copied().fold(Aabb::EMPTY, Aabb::including),
            Self::Wall { end, half_width } => Aabb { min: -end.abs(), max: end.abs() }.grown(*half_width),
            Self::Ring { .. } | Self::Arc { .. } => Aabb::around(DVec2::ZERO, self.reach()),
            Self::Polyline(line) => line.bounds(),
        }
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> Nearest {
        match *self {
            Self::Ring { inner, outer } => Nearest::on_band(point, inner, outer),
            Self::Polyline(ref line) => line.nearest(point),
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
                Nearest::on_wall(foot, distance, away_from_edge(point, foot, -end, end), half_width)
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
            Self::Polyline(ref line) => line.surfaces.as_slice().into(),
            Self::Polygon { ref inner, ref outer } => {
                let faces = edges(outer).map(|(from, to)| Surface::face(from, to, 0.0));
                let corners = edges(outer).zip(outer.iter().cycle().skip(2)).map(|((from, at), &to)| {
                    let [before, after] = [at - from, to - at].map(|edge| -edge.normalize_or(DVec2::X).perp());
                    let middle = (before + after).normalize_or(before);
                    Surface::corner(at, 0.0, Sector::new(middle, DVec2::new(middle.dot(after), middle.perp_dot(after))))
                });
                faces.chain(corners).chain(edges(inner).map(|(from, to)| Surface::face(to, from, 0.0))).collect()
            }
            Self::Wall { end, half_width } => {
                let along = end.normalize_or(DVec2::X);
                let [ahead, behind] = [Surface::cap(end, along, half_width), Surface::cap(-end, -along, half_width)];
                if end == DVec2::ZERO {
                    return smallvec![ahead, behind];
                }
                smallvec![Surface::face(-end, end, half_width), Surface::face(end, -end, half_width), ahead, behind]
            }
            Self::Arc { radius, sector, ends: [first, last], half_width } => {
                let caps = [
                    Surface::cap(first, -first.perp() / radius, half_width),
                    Surface::cap(last, last.perp() / radius, half_width),
                ];
                both_sides(radius - half_width, radius + half_width, sector).chain(caps).collect()
            }
        }
    }

    /// Shows `visit` the indices of those of its `count` surfaces that may be within `distance` of `point`.
    #[inline]
    pub fn surfaces_near(&self, point: DVec2, distance: f64, count: usize, visit: &mut impl FnMut(Range<u32>)) {
        if let Self::Polyline(line) = self {
            line.surfaces_near(point, distance, visit)
        } else {
            visit(0..count as u32)
        }
    }

    /// The first of its `surfaces` that `cast` meets, and when. At the same instant, the first in the list wins.
    /// `surfaces` are its own, moved by `center`.
    #[inline]
    pub fn first_impact(
        &self,
        surfaces: &[Surface],
        center: DVec2,
        cast: &impl Cast,
        max_time: f64,
    ) -> Option<(f64, u32)> {
        /// A line tests this many surfaces faster than it searches a tree.
        const FEW: usize = 24;
        let (mut first, circle) = (None, cast.circle());
        match self {
            Self::Polyline(line) if surfaces.len() > FEW || !cast.is_straight() => {
                let radius = circle.radius + circle.depth() + BROAD_PHASE_ROUNDINGS * circle.rounding;
                let chord = |from, to| cast.chord(from, to).moved(-center);
                line.surfaces_along(radius, max_time.min(circle.horizon), chord, |indices| {
                    first = sooner_impact(first, surfaces, indices, cast, max_time);
                    first.map_or(f64::INFINITY, |(after, _)| after * (1.0 + SAME_INSTANT))
                });
                first
            }
            _ => sooner_impact(first, surfaces, 0..surfaces.len() as u32, cast, max_time),
        }
    }
}

/// The `first` impact so far, or one that beats it on a surface with one of these `indices`.
#[inline(always)]
fn sooner_impact(
    mut first: Option<(f64, u32)>,
    surfaces: &[Surface],
    indices: Range<u32>,
    cast: &impl Cast,
    max_time: f64,
) -> Option<(f64, u32)> {
    for (index, surface) in indices.clone().zip(&surfaces[indices.start as usize..]) {
        let Some(after) =
            cast.time_of_impact(surface, first.map_or(max_time, |(soonest, _)| max_time.min(tied(soonest))))
        else {
            continue;
        };
        let bar = |(soonest, other)| if index < other { tied(soonest) } else { soonest * (1.0 - SAME_INSTANT) };
        if after < first.map_or(f64::INFINITY, bar) {
            first = Some((after, index));
        }
    }
    first
}

/// The first time that is no longer the same instant as `time`.
#[inline(always)]
fn tied(time: f64) -> f64 {
    (time * (1.0 + SAME_INSTANT)).next_up()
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
