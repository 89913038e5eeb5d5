//! Finds the few things that a missile might meet. It changes how long an answer takes, never the answer.

use glam::DVec2;
use smallvec::SmallVec;

use super::grid::{Grid, Improve, Proxy};
use crate::geometry::tolerance::BROAD_PHASE_ROUNDINGS;
use crate::geometry::{Aabb, ShapeCast};

/// The grid is rebuilt after this many updates for each thing in it, since they leave it with gaps and crowded cells.
const UPDATES_A_THING: usize = 8;

/// What a broad phase holds.
pub(super) trait Indexed {
    fn proxy(&self, index: u32) -> Proxy;

    /// A box that it never leaves, unless it drifts away for good.
    fn aabb(&self) -> Option<Aabb>;

    /// A distance from `point` that it never comes within.
    fn least_distance(&self, point: DVec2) -> f64;
}

/// Colliders or sensors, by where they are.
#[derive(Clone, Debug)]
pub(crate) struct BroadPhase {
    grid: Option<Grid>,
    /// What drifts away for good, and so may be anywhere.
    roaming: Vec<Proxy>,
    /// The centre of a missile up to this size is in one of a thing's cells whenever the two touch.
    margin: f64,
    /// Missiles stay within this, so what lies outside is left out.
    clip: Aabb,
    /// The rounding that things were filed for.
    rounding: f64,
    updates: usize,
}

impl BroadPhase {
    pub(super) fn new(things: &[impl Indexed], clip: Aabb, margin: f64, rounding: f64) -> Self {
        let mut new = Self { grid: None, roaming: Vec::new(), margin, clip, rounding, updates: 0 };
        new.rebuild(things, 0.0);
        new
    }

    pub(super) fn margin(&self) -> f64 {
        self.margin
    }

    /// Puts `thing` into `things`, which are what it holds.
    pub(super) fn insert<T: Indexed>(&mut self, things: &mut Vec<T>, index: usize, thing: T, rounding: f64) {
        if index < things.len() {
            self.renumber(|other| other + u32::from(other >= index as u32));
        }
        things.insert(index, thing);
        self.file(things, index, rounding);
    }

    /// Swaps one of `things`, and returns the old one.
    pub(super) fn replace<T: Indexed>(&mut self, things: &mut [T], index: usize, thing: T, rounding: f64) -> T {
        self.change(things, index, rounding, |old| std::mem::replace(old, thing))
    }

    /// Changes one of `things`, at a cost that goes by its cells alone.
    pub(super) fn change<T: Indexed, R>(
        &mut self,
        things: &mut [T],
        index: usize,
        rounding: f64,
        change: impl FnOnce(&mut T) -> R,
    ) -> R {
        self.unfile(&things[index], index as u32);
        let result = change(&mut things[index]);
        self.file(things, index, rounding);
        result
    }

    pub(super) fn remove<T: Indexed>(&mut self, things: &mut Vec<T>, index: usize) -> T {
        let old = things.remove(index);
        self.unfile(&old, index as u32);
        if index < things.len() {
            self.renumber(|other| other - u32::from(other > index as u32));
        }
        old
    }

    /// How far around a thing it is filed.
    fn padding(&self) -> f64 {
        self.margin + BROAD_PHASE_ROUNDINGS * self.rounding
    }

    /// Makes the grid afresh, over `things` and as much again on each side as `headroom` says.
    fn rebuild(&mut self, things: &[impl Indexed], headroom: f64) {
        let (padding, mut placed) = (self.padding(), Vec::new());
        let clip = self.clip.grown(padding);
        (self.roaming, self.updates) = (Vec::new(), 0);
        for (thing, index) in things.iter().zip(0..) {
            match thing.aabb().map(|bounds| bounds.grown(padding)) {
                Some(bounds) if bounds.intersects(clip) => placed.push((thing.proxy(index), bounds)),
                Some(_) => {}
                None => self.roaming.push(thing.proxy(index)),
            }
        }
        let all = placed.iter().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(*bounds));
        let extent = all.grown(headroom * all.size().max_element()).intersection(clip);
        let reaches = |proxy: &Proxy, cell: Aabb| reaches(&things[proxy.index as usize], cell, padding);
        self.grid = (!placed.is_empty()).then(|| Grid::new(&placed, extent, &reaches, 0));
    }

    fn file(&mut self, things: &[impl Indexed], index: usize, rounding: f64) {
        /// With this much, a drag past the grid's edge rebuilds it only now and then.
        const HEADROOM: f64 = 0.25;
        let (thing, padding) = (&things[index], self.padding());
        self.updates += 1;
        if self.updates > UPDATES_A_THING * things.len() || rounding > 2.0 * self.rounding {
            self.rounding = rounding;
            return self.rebuild(things, 0.0);
        }
        let proxy = thing.proxy(index as u32);
        let Some(bounds) = thing.aabb() else { return self.roaming.push(proxy) };
        let bounds = bounds.grown(padding).intersection(self.clip.grown(padding));
        match &mut self.grid {
            _ if bounds.is_empty() => {}
            Some(grid) if grid.covers(bounds) => grid.insert(proxy, bounds, |cell| reaches(thing, cell, padding)),
            _ => self.rebuild(things, HEADROOM),
        }
    }

    fn unfile(&mut self, thing: &impl Indexed, index: u32) {
        match (thing.aabb().map(|bounds| bounds.grown(self.padding())), &mut self.grid) {
            (Some(bounds), Some(grid)) => grid.remove(index, bounds),
            (Some(_), None) => {}
            (None, _) => self.roaming.retain(|proxy| proxy.index != index),
        }
    }

    fn renumber(&mut self, new_index: impl Fn(u32) -> u32 + Copy) {
        self.roaming.iter_mut().for_each(|proxy| proxy.index = new_index(proxy.index));
        self.grid.iter_mut().for_each(|grid| grid.renumber(new_index));
    }

    /// Folds `improve` over all that `cast` may touch, from its horizon and `otherwise` towards the soonest find.
    /// Things come roughly in order, some more than once, and what lies past the best time so far may be left out.
    #[inline(always)]
    pub fn soonest<T: Copy>(&self, cast: ShapeCast, otherwise: T, improve: impl Improve<T>) -> (f64, T) {
        let best = (cast.horizon, otherwise);
        match &self.grid {
            Some(grid) if self.roaming.is_empty() && self.can_walk(&cast) => grid.walk(cast, best, improve),
            _ => self.soonest_in_general(cast, best, improve),
        }
    }

    #[inline(always)]
    fn can_walk(&self, cast: &ShapeCast) -> bool {
        cast.path.is_straight() && cast.radius <= self.margin
    }

    #[inline(never)]
    fn soonest_in_general<T: Copy>(&self, cast: ShapeCast, best: (f64, T), improve: impl Improve<T>) -> (f64, T) {
        let best = self.roaming.iter().fold(best, |best, proxy| improve(best, proxy, &cast));
        match &self.grid {
            Some(grid) if self.can_walk(&cast) => grid.walk_out_of_line(cast, best, improve),
            Some(grid) => self.soonest_in_pieces(grid, &cast, best, improve),
            None => best,
        }
    }

    /// Shows `visit` all that a circle may touch, perhaps more than once.
    #[inline(always)]
    pub fn around(&self, center: DVec2, radius: f64, mut visit: impl FnMut(&Proxy)) {
        self.roaming.iter().for_each(&mut visit);
        let Some(grid) = &self.grid else { return };
        if radius <= self.margin {
            grid.at(center, &mut visit);
        } else {
            grid.within(Aabb::around(center, radius - self.margin), &mut visit);
        }
    }

    /// Asks for the memory that a search from `point` will start with.
    #[inline]
    pub fn prefetch(&self, point: DVec2) {
        self.grid.iter().for_each(|grid| grid.prefetch(point));
    }

    /// For parabolas and large missiles: halves the flight until each piece's box is small.
    fn soonest_in_pieces<T: Copy>(
        &self,
        grid: &Grid,
        cast: &ShapeCast,
        mut best: (f64, T),
        improve: impl Improve<T>,
    ) -> (f64, T) {
        /// How many visits are remembered, to spare a quartic that has just been solved.
        const REMEMBERED: usize = 16;
        let excess = (cast.radius - self.margin).max(0.0);
        let mut seen = [u32::MAX; REMEMBERED];
        // Only a missile at rest has no horizon.
        let mut pieces =
            SmallVec::<[(f64, f64); 16]>::from_slice(&[(0.0, if best.0.is_finite() { best.0 } else { 0.0 })]);
        while let Some((from, until)) = pieces.pop().filter(|&(from, _)| from <= best.0) {
            let (piece, middle) = (cast.path.bounds(from, until), from.midpoint(until));
            let is_long = piece.size().max_element() > excess && from < middle && middle < until;
            if is_long && !grid.is_quick_within(piece.grown(excess)) {
                pieces.extend([(middle, until), (from, middle)]);
                continue;
            }
            grid.within(piece.grown(excess), &mut |proxy| {
                if std::mem::replace(&mut seen[proxy.index as usize % REMEMBERED], proxy.index) != proxy.index {
                    best = improve(best, proxy, cast);
                }
            });
        }
        best
    }
}

/// Whether `thing` may come within `padding` of `cell`.
fn reaches(thing: &impl Indexed, cell: Aabb, padding: f64) -> bool {
    thing.least_distance(cell.center()) <= cell.size().length() / 2.0 + padding
}
