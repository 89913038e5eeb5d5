//! Finds the few things that a missile might meet. What it finds, and in what order, is only a matter of speed.

use glam::DVec2;

use super::grid::{Grid, Improve, Proxy};
use crate::geometry::tolerance::BROAD_PHASE_ROUNDINGS;
use crate::geometry::{Aabb, ShapeCast};

/// The grid is rebuilt after this many updates for each thing in it, since they leave it with gaps and crowded cells.
const UPDATES_A_THING: usize = 8;

/// What a broad phase holds.
pub(super) trait Indexed {
    fn proxy(&self, index: u32) -> Proxy;

    /// A box that it never leaves, unless it roams, and so is filed elsewhere.
    fn aabb(&self) -> Option<Aabb>;

    /// A distance from `point` that it never comes within.
    fn least_distance(&self, point: DVec2) -> f64;
}

/// Colliders or sensors, by where they are.
#[derive(Clone, Debug)]
pub(crate) struct BroadPhase {
    grid: Option<Grid>,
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
        let mut new = Self { grid: None, margin, clip, rounding, updates: 0 };
        new.rebuild(things, 0.0);
        new
    }

    /// One for the same missiles and arena that holds only these circles, each within its box.
    pub(super) fn like_this(&self, circles: impl Iterator<Item = (Proxy, Aabb)>) -> Self {
        let (padding, clip) = (self.padding(), self.clip.grown(self.padding()));
        let grown = circles.map(|(proxy, bounds)| (proxy, bounds.grown(padding)));
        let placed: Vec<_> = grown.filter(|(_, bounds)| bounds.intersects(clip)).collect();
        let extent = placed.iter().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(*bounds)).intersection(clip);
        Self { grid: (!placed.is_empty()).then(|| Grid::new(&placed, extent, &|_, _| true, 0)), ..*self }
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
        self.updates = 0;
        for (thing, index) in things.iter().zip(0..) {
            match thing.aabb().map(|bounds| bounds.grown(padding)) {
                Some(bounds) if bounds.intersects(clip) => placed.push((thing.proxy(index), bounds)),
                _ => {}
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
        let Some(bounds) = thing.aabb() else { return };
        let bounds = bounds.grown(padding).intersection(self.clip.grown(padding));
        match &mut self.grid {
            _ if bounds.is_empty() => {}
            Some(grid) if grid.covers(bounds) => grid.insert(proxy, bounds, |cell| reaches(thing, cell, padding)),
            _ => self.rebuild(things, HEADROOM),
        }
    }

    fn unfile(&mut self, thing: &impl Indexed, index: u32) {
        if let (Some(bounds), Some(grid)) = (thing.aabb().map(|bounds| bounds.grown(self.padding())), &mut self.grid) {
            grid.remove(index, bounds);
        }
    }

    fn renumber(&mut self, new_index: impl Fn(u32) -> u32 + Copy) {
        self.grid.iter_mut().for_each(|grid| grid.renumber(new_index));
    }

    /// Folds `improve` over all that `cast` may touch, from its horizon and `otherwise` towards the soonest find.
    /// Things come roughly in order, some more than once, and what lies past the best time so far may be left out.
    #[inline(always)]
    pub fn soonest<T: Copy>(&self, cast: &ShapeCast, otherwise: T, improve: impl Improve<T>) -> (f64, T) {
        let best = (cast.horizon, otherwise);
        match &self.grid {
            Some(grid) if cast.path.is_straight() && cast.radius <= self.margin => grid.walk(cast, best, improve),
            Some(grid) if self.is_near(cast) => self.soonest_in_pieces(grid, cast, best, improve),
            _ => best,
        }
    }

    /// Whether a cast may come to where anything is filed. It spares a short flight, such as a hop, the whole search.
    #[inline(always)]
    pub fn is_near(&self, cast: &ShapeCast) -> bool {
        let Some(grid) = &self.grid else { return false };
        !cast.horizon.is_finite()
            || grid.reaches(cast.path.hull(cast.horizon, cast.path.at(cast.horizon)).grown(self.excess(cast)))
    }

    /// How much larger a cast's circle is than things were filed for.
    #[inline(always)]
    fn excess(&self, cast: &ShapeCast) -> f64 {
        (cast.radius - self.margin).max(0.0)
    }

    /// Shows `visit` all that a circle may touch, perhaps more than once.
    #[inline(always)]
    pub fn around(&self, center: DVec2, radius: f64, mut visit: impl FnMut(&Proxy)) {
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

    /// For curves and large missiles: goes along the flight in pieces whose boxes are small.
    #[inline(never)]
    fn soonest_in_pieces<T: Copy>(
        &self,
        grid: &Grid,
        cast: &ShapeCast,
        mut best: (f64, T),
        improve: impl Improve<T>,
    ) -> (f64, T) {
        /// How many visits are remembered, to spare a quartic that has just been solved.
        const REMEMBERED: usize = 16;
        /// Each piece is tried this much longer than the last, so that empty space is soon crossed.
        const GROWTH: f64 = 1.25;
        let (excess, mut seen) = (self.excess(cast), [u32::MAX; REMEMBERED]);
        let reach = excess + self.padding();
        // Only a missile at rest has no horizon.
        let horizon = if best.0.is_finite() { best.0 } else { 0.0 };
        let (mut rest, mut from, mut span) = (cast.path, 0.0, horizon.min(grid.time_to_cross(&cast.path)));
        loop {
            let until = horizon.min(from + span);
            let (after, middle) = (cast.path.after(until), from.midpoint(until));
            let piece = rest.hull(until - from, after.origin);
            if let Some(block) = grid.block(piece.grown(excess)) {
                if !grid.is_quick(&block) && piece.size().max_element() > excess && from < middle && middle < until {
                    span = middle - from;
                    continue;
                }
                grid.each_in(&block, &mut |proxy| {
                    let (near, slot) = (proxy.radius + reach, &mut seen[proxy.index as usize % REMEMBERED]);
                    if piece.distance_squared(proxy.center) <= near * near && *slot != proxy.index {
                        *slot = proxy.index;
                        best = improve(best, proxy, cast);
                    }
                });
            }
            if until >= horizon || until > best.0 {
                return best;
            }
            (rest, from, span) = (after, until, GROWTH * span);
        }
    }
}

/// Whether `thing` may come within `padding` of `cell`.
fn reaches(thing: &impl Indexed, cell: Aabb, padding: f64) -> bool {
    thing.least_distance(cell.center()) <= cell.size().length() / 2.0 + padding
}
