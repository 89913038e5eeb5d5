//! Finds the few things that a missile might meet. It changes how long an answer takes, never the answer.

use glam::DVec2;
use smallvec::SmallVec;

use super::grid::{Entry, Grid, Improve};
use crate::geometry::{Aabb, ShapeCast};

/// Things are filed with this much to spare, in roundings, so that the walk's own rounding cannot pass them by.
const SPARE_ROUNDINGS: f64 = 1e5;

/// Solids or zones, by where they are.
#[derive(Clone, Debug)]
pub(crate) struct Index {
    grid: Option<Grid>,
    /// What drifts away for good, and so may be anywhere.
    roaming: Vec<Entry>,
    /// The centre of a missile up to this size is in one of a thing's cells whenever the two touch.
    margin: f64,
}

impl Index {
    /// Indexes what is within `clip`, given each thing's bounds, if it has any, and its distance from a point.
    pub(super) fn new(
        things: impl Iterator<Item = (Entry, Option<Aabb>)>,
        clip: Aabb,
        margin: f64,
        rounding: f64,
        distance: impl Fn(&Entry, DVec2) -> f64,
    ) -> Self {
        let spare = margin + SPARE_ROUNDINGS * rounding;
        let (clip, mut roaming, mut placed) = (clip.grown(spare), Vec::new(), Vec::new());
        for (entry, bounds) in things {
            match bounds.map(|bounds| bounds.grown(spare)) {
                Some(bounds) if bounds.intersects(clip) => placed.push((entry, bounds)),
                Some(_) => {}
                None => roaming.push(entry),
            }
        }
        let reaches = |entry: &Entry, cell: Aabb| distance(entry, cell.center()) <= cell.size().length() / 2.0 + spare;
        Self { grid: (!placed.is_empty()).then(|| Grid::new(&placed, clip, &reaches, 0)), roaming, margin }
    }

    /// Folds `improve` over all that `sweep` may touch, from its horizon and `otherwise` towards the soonest find.
    /// Things come roughly in order, some more than once, and what lies past the best time so far may be left out.
    #[inline(always)]
    pub fn soonest<T: Copy>(&self, sweep: ShapeCast, otherwise: T, improve: impl Improve<T>) -> (f64, T) {
        let best = (sweep.horizon, otherwise);
        match &self.grid {
            Some(grid) if self.roaming.is_empty() && self.can_walk(&sweep) => grid.walk(sweep, best, improve),
            _ => self.soonest_in_general(sweep, best, improve),
        }
    }

    #[inline(always)]
    fn can_walk(&self, sweep: &ShapeCast) -> bool {
        sweep.path.is_straight() && sweep.radius <= self.margin
    }

    #[inline(never)]
    fn soonest_in_general<T: Copy>(&self, sweep: ShapeCast, best: (f64, T), improve: impl Improve<T>) -> (f64, T) {
        let best = self.roaming.iter().fold(best, |best, entry| improve(best, entry, &sweep));
        match &self.grid {
            Some(grid) if self.can_walk(&sweep) => grid.walk_apart(sweep, best, improve),
            Some(grid) => self.soonest_in_pieces(grid, &sweep, best, improve),
            None => best,
        }
    }

    /// Shows `visit` all that a circle may touch, perhaps more than once.
    #[inline(always)]
    pub fn around(&self, center: DVec2, radius: f64, mut visit: impl FnMut(&Entry)) {
        self.roaming.iter().for_each(&mut visit);
        let Some(grid) = &self.grid else { return };
        if radius <= self.margin {
            grid.at(center, &mut visit);
        } else {
            grid.within(Aabb::around(center, radius - self.margin), &mut visit);
        }
    }

    /// For parabolas and large missiles: halves the flight until each piece's box is small.
    fn soonest_in_pieces<T: Copy>(
        &self,
        grid: &Grid,
        sweep: &ShapeCast,
        mut best: (f64, T),
        improve: impl Improve<T>,
    ) -> (f64, T) {
        /// How many visits are remembered, to spare a quartic that has just been solved.
        const REMEMBERED: usize = 16;
        let excess = (sweep.radius - self.margin).max(0.0);
        let mut seen = [u32::MAX; REMEMBERED];
        // Only a missile at rest has no horizon.
        let mut pieces =
            SmallVec::<[(f64, f64); 16]>::from_slice(&[(0.0, if best.0.is_finite() { best.0 } else { 0.0 })]);
        while let Some((from, until)) = pieces.pop().filter(|&(from, _)| from <= best.0) {
            let (piece, middle) = (sweep.path.bounds(from, until), from.midpoint(until));
            let is_long = piece.size().max_element() > excess && from < middle && middle < until;
            if is_long && !grid.is_quick_within(piece.grown(excess)) {
                pieces.extend([(middle, until), (from, middle)]);
                continue;
            }
            grid.within(piece.grown(excess), &mut |entry| {
                if std::mem::replace(&mut seen[entry.index as usize % REMEMBERED], entry.index) != entry.index {
                    best = improve(best, entry, sweep);
                }
            });
        }
        best
    }
}
