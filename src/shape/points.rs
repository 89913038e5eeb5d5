//! The list of points that a free polygon or a chain is made of, and its handles.

use std::ops::Deref;
use std::sync::Arc;

use glam::DVec2;

use super::handle::{Grip, Handle};
use super::snap::{Snap, figure, tidy};
use crate::geometry::direction;

/// Handles are left out where they would be closer than this many pixels.
const MIN_HANDLE_GAP: f64 = 14.0;

/// Points in the scene's coordinates, as they were typed. Cloning them is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Points(pub(crate) Arc<[DVec2]>);

impl Deref for Points {
    type Target = [DVec2];

    fn deref(&self) -> &[DVec2] {
        &self.0
    }
}

impl FromIterator<DVec2> for Points {
    fn from_iter<I: IntoIterator<Item = DVec2>>(points: I) -> Self {
        Self(points.into_iter().collect())
    }
}

impl Points {
    /// An equilateral triangle.
    pub(super) fn triangle(middle: DVec2, radius: f64, angle: f64) -> Self {
        [0.0, 120.0, 240.0].into_iter().map(|turn| (middle + direction(angle + turn) * radius).map(tidy)).collect()
    }

    /// The points about `origin`, less any that repeats the one before it.
    pub(super) fn distinct(&self, origin: DVec2, closed: bool) -> Vec<DVec2> {
        let mut points: Vec<DVec2> = self.0.iter().map(|&point| point - origin).collect();
        points.dedup();
        if closed && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        points
    }

    pub(super) fn edges(&self, closed: bool) -> impl Iterator<Item = (DVec2, DVec2)> {
        let ends = self.0.iter().skip(1).chain(self.0.first().filter(|_| closed));
        self.0.iter().copied().zip(ends.copied())
    }

    /// The mean of a point for each edge, where `weigh` gives that point and its weight. It works about the first
    /// point, which is also the answer if nothing has any weight.
    pub(super) fn weighted_mean(&self, closed: bool, weigh: impl Fn(DVec2, DVec2) -> (DVec2, f64)) -> DVec2 {
        let first = self.0.first().copied().unwrap_or_default();
        let weighed = self.edges(closed).map(|(from, to)| weigh(from - first, to - first));
        let (sum, total) = weighed.fold((DVec2::ZERO, 0.0), |all, (at, weight)| (all.0 + at * weight, all.1 + weight));
        if total == 0.0 { first } else { first + sum / total }
    }

    pub(super) fn reach(&self, middle: DVec2) -> f64 {
        self.0.iter().map(|point| point.distance_squared(middle)).fold(0.0, f64::max).sqrt()
    }

    /// About `middle`: a handle on each point and half way along each edge, where there is room, and one to turn by.
    pub(super) fn handles(&self, middle: DVec2, closed: bool, pixel: f64) -> Vec<Handle> {
        let (gap, mut last) = (MIN_HANDLE_GAP * pixel, DVec2::INFINITY);
        let mut handles = Vec::new();
        for (index, &point) in self.0.iter().enumerate() {
            if point.distance(last) >= gap || index + 1 == self.0.len() {
                handles.push(Handle::new(Grip::Point(index), point - middle));
                last = point;
            }
        }
        let long_edges = self.edges(closed).enumerate().filter(|(_, (from, to))| from.distance(*to) >= 3.0 * gap);
        handles
            .extend(long_edges.map(|(index, (from, to))| Handle::new(Grip::Edge(index), from.midpoint(to) - middle)));
        let top = self.0.iter().map(|point| point.y - middle.y).fold(0.0, f64::max);
        handles.push(Handle::turn(0.0, 90.0, top, pixel));
        handles
    }

    /// Moves a point, or makes a new one in an edge.
    pub(super) fn pull(&mut self, grip: Grip, pointer: DVec2, snap: Snap) -> Option<String> {
        let (mut points, place) = (self.0.to_vec(), snap.point(pointer));
        match grip {
            Grip::Point(index) => *points.get_mut(index)? = place,
            Grip::Edge(index) if index < points.len() => points.insert(index + 1, place),
            _ => return None,
        }
        self.0 = points.into();
        Some(format!("{}, {}", figure(place.x), figure(place.y)))
    }
}
