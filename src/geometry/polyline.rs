//! An outline of any number of points, and the tree that finds the few of its edges that matter.

use std::ops::Range;

use glam::DVec2;

use super::shape_cast::Chord;
use super::surface::{Sector, Surface};
use super::{Aabb, Nearest, nearest_on_segment};

/// A free polygon or a chain.
///
/// Its edges are searched through a strip tree (Ballard, 1981): each node is a capsule around a run of edges. Along a
/// smooth curve a capsule is far tighter than a box, so a search costs by the logarithm of the count even where the
/// edges are much shorter than the missile.
#[derive(Debug, PartialEq)]
pub(crate) struct Polyline {
    /// If it is closed, the first comes again at the end. No two in a row are the same.
    pub points: Vec<DVec2>,
    pub closed: bool,
    /// A filled one is closed, counter-clockwise and has no width.
    pub filled: bool,
    pub half_width: f64,
    pub(super) surfaces: Vec<Surface>,
    /// Where each edge's surfaces start, and then where the last one's end.
    surface_starts: Vec<u32>,
    /// In pre-order.
    strips: Vec<Strip>,
}

/// A capsule that holds a run of edges.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Strip {
    middle: DVec2,
    axis: DVec2,
    half_length: f64,
    radius: f64,
}

/// A place in the tree.
#[derive(Clone, Copy)]
struct Node {
    strip: usize,
    first_edge: usize,
    edges: usize,
}

impl Polyline {
    pub(super) fn new(mut points: Vec<DVec2>, closed: bool, filled: bool, half_width: f64) -> Self {
        points.extend(points.first().copied().filter(|_| closed));
        points.dedup();
        points.resize(points.len().max(2), points.first().copied().unwrap_or_default());
        let closed = closed && points.len() > 2;
        let (surfaces, surface_starts, strips) = Default::default();
        let mut line = Self { points, closed, filled, half_width, surfaces, surface_starts, strips };
        (0..line.edges()).for_each(|edge| line.add_surfaces(edge));
        line.surface_starts.push(line.surfaces.len() as u32);
        line.add_strips(line.root());
        line
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.points.iter().copied().fold(Aabb::EMPTY, Aabb::including).grown(self.half_width)
    }

    pub(super) fn nearest(&self, point: DVec2) -> Nearest {
        let (edge, foot, distance) = self.nearest_edge(point);
        let (from, to) = (self.points[edge], self.points[edge + 1]);
        let right = self.right_of(edge, foot);
        let side = if (point - foot).dot(right) < 0.0 { -1.0 } else { 1.0 };
        let away = if foot == from || foot == to { (point - foot).normalize_or(right) } else { right * side };
        if self.filled {
            Nearest { distance: side * distance, normal: away * side, aim: foot }
        } else {
            Nearest::on_wall(foot, distance, away, self.half_width)
        }
    }

    /// Shows `visit` the indices of the surfaces of each edge that is within `distance` of `point`.
    pub(super) fn surfaces_near(&self, point: DVec2, distance: f64, visit: &mut impl FnMut(Range<u32>)) {
        self.descend(self.root(), &mut |node| {
            let is_near = self.strips[node.strip].distance(point) <= distance + self.half_width;
            if is_near && node.edges == 1 {
                visit(self.surfaces_of(node));
            }
            is_near
        });
    }

    /// Shows `visit` the surfaces of each edge that a circle may touch by `until`, the likeliest first. `chord` gives
    /// the circle's path between two times, and `visit` the time past which nothing more is wanted.
    pub(super) fn surfaces_along(
        &self,
        radius: f64,
        until: f64,
        chord: impl Fn(f64, f64) -> Chord,
        visit: impl FnMut(Range<u32>) -> f64,
    ) {
        let mut search = Search { line: self, radius: radius + self.half_width, until, chord, visit };
        search.stretch(self.root(), 0.0, until);
    }

    fn edges(&self) -> usize {
        self.points.len() - 1
    }

    fn root(&self) -> Node {
        Node { strip: 0, first_edge: 0, edges: self.edges() }
    }

    fn surfaces_of(&self, leaf: Node) -> Range<u32> {
        self.surface_starts[leaf.first_edge]..self.surface_starts[leaf.first_edge + 1]
    }

    fn direction(&self, edge: usize) -> DVec2 {
        (self.points[edge + 1] - self.points[edge]).normalize_or(DVec2::X)
    }

    fn next(&self, edge: usize) -> Option<usize> {
        (self.closed || edge + 1 < self.edges()).then(|| (edge + 1) % self.edges())
    }

    /// The normal to the right at a point of an edge. At a joint it is the mean of the two edges', which tells the
    /// sides apart however sharp the joint is.
    fn right_of(&self, edge: usize, foot: DVec2) -> DVec2 {
        let other = if foot == self.points[edge + 1] {
            self.next(edge)
        } else {
            (foot == self.points[edge] && (self.closed || edge > 0)).then(|| (edge + self.edges() - 1) % self.edges())
        };
        let along = self.direction(edge);
        -other.map_or(along, |other| (along + self.direction(other)).normalize_or(along)).perp()
    }

    /// The edge, its nearest point and the distance to that. Of several, it is the first.
    fn nearest_edge(&self, point: DVec2) -> (usize, DVec2, f64) {
        let mut best = (0, point, f64::INFINITY);
        self.find_nearest(self.root(), point, &mut best);
        best
    }

    fn find_nearest(&self, node: Node, point: DVec2, best: &mut (usize, DVec2, f64)) {
        let Some(children) = node.children() else {
            let edge = node.first_edge;
            let (foot, distance) = nearest_on_segment(point, self.points[edge], self.points[edge + 1]);
            if (distance, edge) < (best.2, best.0) {
                *best = (edge, foot, distance);
            }
            return;
        };
        for (distance, child) in sorted(children.map(|child| (self.strips[child.strip].distance(point), child))) {
            if distance <= best.2 {
                self.find_nearest(child, point, best);
            }
        }
    }

    fn descend(&self, node: Node, enters: &mut impl FnMut(Node) -> bool) {
        if enters(node) {
            node.children().into_iter().flatten().for_each(|child| self.descend(child, enters));
        }
    }

    /// An edge's faces, and the joint or cap at its end. A joint is round on its convex side only.
    fn add_surfaces(&mut self, edge: usize) {
        let (from, to, along, width) =
            (self.points[edge], self.points[edge + 1], self.direction(edge), self.half_width);
        self.surface_starts.push(self.surfaces.len() as u32);
        if from != to {
            self.surfaces.push(Surface::face(from, to, width));
            self.surfaces.extend((!self.filled).then(|| Surface::face(to, from, width)));
        }
        if edge == 0 && !self.closed {
            self.surfaces.push(Surface::cap(from, -along, width));
        }
        let Some(onward) = self.next(edge).map(|next| self.direction(next)) else {
            return self.surfaces.push(Surface::cap(to, along, width));
        };
        let leftward = along.perp_dot(onward);
        for (is_convex, side) in [(leftward >= 0.0, -1.0), (leftward <= 0.0 && !self.filled, 1.0)] {
            let [before, after] = [along, onward].map(|direction| direction.perp() * side);
            // Each form keeps its digits where the other cancels.
            let middle = if along.dot(onward) > 0.0 { before + after } else { along - onward }.normalize();
            let sector = Sector::new(middle, DVec2::new(middle.dot(after), middle.perp_dot(after).abs()));
            self.surfaces.extend(is_convex.then(|| Surface::corner(to, width, sector)));
        }
    }

    fn add_strips(&mut self, node: Node) {
        let run = &self.points[node.first_edge..=node.first_edge + node.edges];
        let (from, to) = (run[0], run[node.edges]);
        self.strips.push(Strip {
            middle: from.midpoint(to),
            axis: (to - from).normalize_or(DVec2::X),
            half_length: from.distance(to) / 2.0,
            radius: run.iter().map(|&point| nearest_on_segment(point, from, to).1).fold(0.0, f64::max),
        });
        node.children().into_iter().flatten().for_each(|child| self.add_strips(child));
    }
}

impl Node {
    #[inline]
    fn children(self) -> Option<[Self; 2]> {
        let half = self.edges / 2;
        (half > 0).then(|| {
            [
                Self { strip: self.strip + 1, edges: half, ..self },
                Self { strip: self.strip + 2 * half, first_edge: self.first_edge + half, edges: self.edges - half },
            ]
        })
    }
}

impl Strip {
    /// A vector along and across it.
    #[inline]
    fn resolve(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }

    #[inline]
    fn distance(&self, point: DVec2) -> f64 {
        let local = self.resolve(point - self.middle);
        local.with_x((local.x.abs() - self.half_length).max(0.0)).length() - self.radius
    }

    /// How long a circle on `chord` is sure to stay clear of it.
    #[inline]
    fn clear_time(&self, chord: &Chord, radius: f64) -> f64 {
        let (start, velocity) = (self.resolve(chord.start - self.middle), self.resolve(chord.velocity));
        let reach = self.radius + radius + chord.error;
        let height = start.y.abs() - reach;
        let to_band = match height > 0.0 {
            true if start.y * velocity.y >= 0.0 => return f64::INFINITY,
            true => height / velocity.y.abs(),
            false => 0.0,
        };
        let along = start.x + velocity.x * to_band;
        if along.abs() <= self.half_length {
            return to_band;
        }
        let offset = start.with_x(start.x - self.half_length.copysign(along));
        let (excess, closing, miss) =
            (offset.length_squared() - reach * reach, -offset.dot(velocity), offset.perp_dot(velocity));
        let discriminant = velocity.length_squared() * reach * reach - miss * miss;
        match excess > 0.0 {
            true if closing <= 0.0 || discriminant < 0.0 => f64::INFINITY,
            true => excess / (closing + discriminant.sqrt()),
            false => 0.0,
        }
    }
}

/// A search of the tree along a path. Where the path curves too much for a node's size, it halves the time.
struct Search<'a, C, V> {
    line: &'a Polyline,
    radius: f64,
    until: f64,
    chord: C,
    visit: V,
}

impl<C: Fn(f64, f64) -> Chord, V: FnMut(Range<u32>) -> f64> Search<'_, C, V> {
    fn stretch(&mut self, node: Node, from: f64, to: f64) {
        let to = to.min(self.until);
        if from <= to {
            let chord = (self.chord)(from, to);
            let clear = self.line.strips[node.strip].clear_time(&chord, self.radius);
            self.node(node, &chord, from..to, from + clear);
        }
    }

    /// `chord` stands for the path `during` a time, in which the circle cannot reach `node` before `arrival`.
    fn node(&mut self, node: Node, chord: &Chord, during: Range<f64>, arrival: f64) {
        /// A chord is close enough within this share of a node's size, or the second share of the circle's.
        const FINE: [f64; 2] = [0.05, 1e-4];
        let end = during.end.min(self.until);
        if arrival > end || arrival == f64::INFINITY {
            return;
        }
        let (strip, middle) = (&self.line.strips[node.strip], arrival.midpoint(end));
        let fine = (FINE[0] * (strip.half_length + strip.radius)).max(FINE[1] * self.radius);
        if chord.error > fine && arrival < middle && middle < end {
            self.stretch(node, arrival, middle);
            self.stretch(node, middle, end);
        } else if let Some(children) = node.children() {
            let clear = |child: Node| self.line.strips[child.strip].clear_time(chord, self.radius);
            for (clear, child) in sorted(children.map(|child| (clear(child), child))) {
                self.node(child, chord, during.clone(), during.start + clear);
            }
        } else {
            self.until = self.until.min((self.visit)(self.line.surfaces_of(node)));
        }
    }
}

#[inline]
fn sorted([one, other]: [(f64, Node); 2]) -> [(f64, Node); 2] {
    if other.0 < one.0 { [other, one] } else { [one, other] }
}
