//! Where a polygon crosses or touches itself, by the sweep of Shamos and Hoey, in O(n log n).

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use glam::DVec2;

/// Two edges that meet where they should not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Crossing {
    /// The index of the point that each edge starts from, the lesser first.
    pub edges: [usize; 2],
    pub at: DVec2,
}

/// A place where the closed loop through these finite points crosses, touches or doubles back on itself. A point
/// that repeats the one before it is passed over, and fewer than three distinct points have no crossing.
pub(crate) fn self_crossing(points: &[DVec2]) -> Option<Crossing> {
    let starts: Vec<usize> = (0..points.len()).filter(|&at| points[at] != points[(at + 1) % points.len()]).collect();
    // Adding zero turns -0.0 into 0.0, which `total_cmp` would tell apart.
    let corners: Vec<DVec2> = starts.iter().map(|&at| points[at] + DVec2::ZERO).collect();
    let Crossing { edges: [one, other], at } = (corners.len() >= 3).then(|| sweep(&corners)).flatten()?;
    Some(Crossing { edges: [starts[one.min(other)], starts[one.max(other)]], at })
}

fn sweep(corners: &[DVec2]) -> Option<Crossing> {
    let count = corners.len();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&one, &other| sweep_order(corners[one], corners[other]));
    if let Some(twins) = order.windows(2).find(|pair| corners[pair[0]] == corners[pair[1]]) {
        return Some(Crossing { edges: [twins[0], twins[1]], at: corners[twins[0]] });
    }
    // The edges under the sweep line, from the bottom up. The first crossing is between two that are neighbours here.
    let mut active = BTreeSet::<Edge>::new();
    let neighbours = |active: &BTreeSet<Edge>, edge: Edge| {
        [active.range(..edge).next_back().copied(), active.range((Excluded(edge), Unbounded)).next().copied()]
    };
    for index in order {
        let edges = [(index + count - 1) % count, index].map(|start| Edge::new(corners, start));
        for edge in edges.into_iter().filter(|edge| edge.right == corners[index]) {
            active.remove(&edge);
            if let [Some(below), Some(above)] = neighbours(&active, edge)
                && let Some(crossing) = below.crossing(above)
            {
                return Some(crossing);
            }
        }
        for edge in edges.into_iter().filter(|edge| edge.left == corners[index]) {
            if let Some(crossing) = neighbours(&active, edge).into_iter().flatten().find_map(|it| edge.crossing(it)) {
                return Some(crossing);
            }
            active.insert(edge);
        }
    }
    None
}

/// From left to right, and then upwards.
fn sweep_order(one: DVec2, other: DVec2) -> Ordering {
    one.x.total_cmp(&other.x).then(one.y.total_cmp(&other.y))
}

/// Its ends are in [`sweep_order`].
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    index: usize,
    left: DVec2,
    right: DVec2,
}

impl Edge {
    fn new(corners: &[DVec2], index: usize) -> Self {
        let (from, to) = (corners[index], corners[(index + 1) % corners.len()]);
        let (left, right) = if sweep_order(from, to).is_lt() { (from, to) } else { (to, from) };
        Self { index, left, right }
    }

    /// Positive above its line and negative below, with an exact sign.
    fn height_of(self, point: DVec2) -> f64 {
        let [left, right, point] = [self.left, self.right, point].map(|DVec2 { x, y }| robust::Coord { x, y });
        robust::orient2d(left, right, point)
    }

    fn side_of(self, point: DVec2) -> Ordering {
        self.height_of(point).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }

    /// Whether `point` is on it, and not one of its ends.
    fn holds(self, point: DVec2) -> bool {
        sweep_order(self.left, point).is_lt() && sweep_order(point, self.right).is_lt() && self.side_of(point).is_eq()
    }

    fn straddles(self, line: Self) -> bool {
        line.side_of(self.left).is_ne() && line.side_of(self.left) == line.side_of(self.right).reverse()
    }

    /// Sharing an end is no crossing: only edges that follow one another do.
    fn crossing(self, other: Self) -> Option<Crossing> {
        let at = if self.straddles(other) && other.straddles(self) {
            let (left, right) = (other.height_of(self.left), other.height_of(self.right));
            self.left.lerp(self.right, left / (left - right))
        } else {
            let ends = [(self, other.left), (self, other.right), (other, self.left), (other, self.right)];
            ends.into_iter().find(|&(edge, end)| edge.holds(end))?.1
        };
        Some(Crossing { edges: [self.index, other.index], at })
    }
}

/// Which is higher where the later one starts. It is an order for as long as no two have crossed.
impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        if sweep_order(self.left, other.left).is_lt() {
            return other.cmp(self).reverse();
        }
        other.side_of(self.left).then_with(|| other.side_of(self.right)).then(self.index.cmp(&other.index))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Edge {}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::geometry::direction;

    #[test]
    fn a_bow_tie_crosses_at_its_knot() {
        let points = [(0.0, 0.0), (0.0, 0.0), (4.0, 2.0), (4.0, 0.0), (0.0, 2.0)].map(DVec2::from);
        assert_eq!(self_crossing(&points), Some(Crossing { edges: [1, 3], at: DVec2::new(2.0, 1.0) }));
    }

    /// A small lattice makes upright, touching and collinear edges common.
    #[test]
    fn the_sweep_agrees_with_testing_every_pair() {
        let (mut dice, mut simple) = (rand_pcg::Pcg64::seed_from_u64(1), 0);
        for _ in 0..20_000 {
            let mut corners: Vec<DVec2> = Vec::new();
            for _ in 0..dice.random_range(3..9) {
                let corner = DVec2::new(dice.random_range(0..5).into(), dice.random_range(0..5).into());
                corners.extend((!corners.contains(&corner)).then_some(corner));
            }
            let edges = || (0..corners.len()).map(|index| Edge::new(&corners, index));
            let crosses = edges().any(|one| edges().any(|other| one.crossing(other).is_some()));
            assert_eq!(self_crossing(&corners).is_some(), crosses, "{corners:?}");
            simple += u32::from(!crosses);
        }
        assert!(simple > 2000);
    }

    #[test]
    fn a_star_of_long_spikes_is_simple() {
        let corner = |index: u32| direction(f64::from(index) * 0.036) * if index.is_multiple_of(2) { 9.0 } else { 0.1 };
        assert_eq!(self_crossing(&(0..10_000).map(corner).collect::<Vec<_>>()), None);
    }
}
