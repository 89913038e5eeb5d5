//! Missiles by where they are, for when they collide.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::geometry::tolerance::CELL_LEEWAY;
use crate::geometry::{Aabb, GridSpec};

/// Cells are this much wider than the missiles in them, so that two that touch are in neighbouring cells with room
/// for [`CELL_LEEWAY`].
const WIDTH_OVER_DIAMETER: f64 = 1.1;
/// Up to this many missiles share one cell.
const FEW: usize = 8;
/// Missiles that leave room for no more than this many cells each get them all. They collide more often than they
/// would change cells, so what counts is that a search is short.
const CELLS_IF_DENSE: usize = 4;
/// Up to this many may be too large for the cells. Every search tries each of them.
const MAX_GIANTS: usize = 8;
/// The link that ends a cell's list. Any other is a missile's index.
pub(super) const END: u32 = u32::MAX;

/// A list of missiles, by index, for each cell of a grid. A few giants are kept apart, or they would set the cells' size.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CellList {
    pub spec: GridSpec,
    /// The largest radius that is listed in the cells.
    radius: f64,
    /// How far out of its cell a missile may go.
    leeway: DVec2,
    firsts: Vec<u32>,
    nexts: Vec<u32>,
    giants: Vec<u32>,
}

impl CellList {
    /// Empty cells for missiles of these `radii` that are mostly within `bounds`, with up to `cells_each` for each.
    pub fn new(bounds: Aabb, radii: impl Iterator<Item = f64>, cells_each: usize) -> Self {
        let (mut largest, mut count) = ([0.0; MAX_GIANTS + 1], 0);
        for radius in radii {
            count += 1;
            if radius > largest[0] {
                largest[0] = radius;
                largest.sort_by(f64::total_cmp);
            }
        }
        let is_usual = |radius: &f64| count <= FEW || *radius <= 2.0 * largest[0];
        let radius = largest.into_iter().rfind(is_usual).unwrap_or(0.0);
        let least_side = (2.0 * radius * WIDTH_OVER_DIAMETER).max(f64::EPSILON);
        let is_dense = bounds.size().element_product() < (count * CELLS_IF_DENSE) as f64 * least_side * least_side;
        let cells_each = if is_dense { cells_each.max(CELLS_IF_DENSE) } else { cells_each };
        let spec = GridSpec::new(bounds, if count <= FEW { 1 } else { count * cells_each }, least_side);
        let (firsts, nexts) = (vec![END; spec.len()], Vec::with_capacity(count));
        Self { spec, radius, leeway: spec.cell * CELL_LEEWAY, firsts, nexts, giants: Vec::new() }
    }

    /// Lets missiles stray as far as still leaves any two that touch in neighbouring cells, so that they change cells
    /// less often. Says whether that is far enough to tell.
    pub fn loosen(&mut self) -> bool {
        let room = (self.spec.cell - 2.0 * self.radius * WIDTH_OVER_DIAMETER).max(DVec2::ZERO);
        let is_roomy = room.cmpgt(self.spec.cell / 4.0).any();
        if is_roomy {
            self.leeway += (0.5 - CELL_LEEWAY) * room;
        }
        is_roomy
    }

    /// Of the cells that may hold a missile at `position`, the one that is farthest along its way.
    #[inline]
    pub fn place_ahead(&self, position: DVec2, velocity: DVec2) -> UVec2 {
        self.spec.place_of(position + (self.leeway - self.spec.cell * CELL_LEEWAY).copysign(velocity))
    }

    /// Whether it has room for missiles of these `radii` too.
    pub fn suits(&self, radii: impl Iterator<Item = f64>) -> bool {
        self.giants.len() + radii.filter(|&radius| self.is_giant(radius)).count() <= MAX_GIANTS
    }

    #[inline]
    pub fn is_giant(&self, radius: f64) -> bool {
        radius > self.radius
    }

    #[inline]
    pub fn insert(&mut self, index: u32, place: UVec2, radius: f64) {
        if self.is_giant(radius) {
            return self.giants.push(index);
        }
        if self.nexts.len() <= index as usize {
            self.nexts.resize(index as usize + 1, END);
        }
        self.nexts[index as usize] = std::mem::replace(&mut self.firsts[self.spec.number(place)], index);
    }

    /// Takes out a missile that is at `place`.
    #[inline]
    pub fn remove(&mut self, index: u32, place: UVec2, radius: f64) {
        if self.is_giant(radius) {
            return self.giants.retain(|&giant| giant != index);
        }
        let (cell, after) = (self.spec.number(place), self.nexts[index as usize]);
        match self.listed(cell).take_while(|&other| other != index).last() {
            Some(before) => self.nexts[before as usize] = after,
            None => self.firsts[cell] = after,
        }
    }

    /// How many cells away, on each axis, a missile of this radius may touch another.
    #[inline]
    pub fn reach(&self, radius: f64) -> UVec2 {
        if !self.is_giant(radius) {
            return UVec2::ONE;
        }
        ((radius + self.radius + 2.0 * self.leeway) / self.spec.cell).ceil().min(self.spec.counts.as_dvec2()).as_uvec2()
    }

    /// The corners of the block of cells that a missile at `place` may touch another in.
    #[inline]
    pub fn block_around(&self, place: UVec2, radius: f64) -> [UVec2; 2] {
        let reach = self.reach(radius);
        [place.saturating_sub(reach), (place + reach).min(self.spec.counts - 1)]
    }

    /// The same for a small missile at `position`, in whichever of the cells that may hold it.
    #[inline]
    pub fn block_near(&self, position: DVec2) -> [UVec2; 2] {
        let [low, high] = [-self.leeway, self.leeway].map(|way| self.spec.place_of(position + way));
        [low.saturating_sub(UVec2::ONE), (high + 1).min(self.spec.counts - 1)]
    }

    /// A block that holds every missile within `margin` of one at `position`, as well as the block around its `place`.
    #[inline]
    pub fn block_within(&self, place: UVec2, position: DVec2, radius: f64, margin: f64) -> [UVec2; 2] {
        let ([low, high], reach) = (self.block_around(place, radius), self.leeway + radius + self.radius + margin);
        [low.min(self.spec.place_of(position - reach)), high.max(self.spec.place_of(position + reach))]
    }

    /// The first link of each cell in a block, row by row.
    #[inline]
    pub fn rows(&self, [low, high]: [UVec2; 2]) -> impl Iterator<Item = &[u32]> {
        let number = |x, y| self.spec.number(UVec2::new(x, y));
        (low.y..high.y + 1).map(move |y| &self.firsts[number(low.x, y)..number(high.x + 1, y)])
    }

    /// The link after each missile.
    #[inline]
    pub fn nexts(&self) -> &[u32] {
        &self.nexts
    }

    /// Shows `visit` every missile in a block of cells, which may be empty, and every giant.
    #[inline(always)]
    pub fn each_in(&self, block: [UVec2; 2], visit: impl FnMut(u32)) {
        self.each_sifted(block, |_| true, visit);
    }

    /// The same, but of those in the cells only for the ones that pass a `sieve`, which should have no branch.
    ///
    /// Nothing can predict how long a list is or what passes, so neither is branched on: the lists are followed side by
    /// side through a ring, and what passes is set aside to be visited together.
    #[inline(always)]
    pub fn each_sifted(&self, block: [UVec2; 2], mut sieve: impl FnMut(u32) -> bool, mut visit: impl FnMut(u32)) {
        const ROOM: usize = 16;
        /// The most cells of a row that go into the ring at once.
        const STRIDE: usize = 4;
        let ([low, high], width) = (block, self.spec.counts.x as usize);
        let (mut ring, mut sifted) = ([END; ROOM], [END; ROOM]);
        let (mut taken, mut added, mut passed) = (0, 0, 0);
        let add = |list: &mut [u32; ROOM], count: &mut usize, index: u32, is_kept: bool| {
            list[*count % ROOM] = index;
            *count += usize::from(is_kept);
        };
        let across = (high.x + 1).saturating_sub(low.x) as usize;
        let (mut row, mut done, last) = (self.spec.number(low), 0, self.spec.number(high));
        while row <= last || taken < added {
            while row <= last && added - taken + STRIDE <= ROOM {
                let count = (across - done).min(STRIDE);
                for &first in &self.firsts[row + done..][..count] {
                    add(&mut ring, &mut added, first, first != END);
                }
                (row, done) = if done + count == across { (row + width, 0) } else { (row, done + count) };
            }
            while taken < added && passed < ROOM {
                let index = ring[taken % ROOM];
                let next = self.nexts[index as usize];
                taken += 1;
                add(&mut ring, &mut added, next, next != END);
                add(&mut sifted, &mut passed, index, sieve(index));
            }
            for &index in &sifted[..std::mem::take(&mut passed)] {
                visit(index);
            }
        }
        for &giant in &self.giants {
            visit(giant);
        }
    }

    /// Where a missile may go and still be in the cell at `place`. The outer cells have no outer bound.
    #[inline]
    pub fn cell_extent(&self, place: UVec2) -> Aabb {
        let Aabb { min, max } = self.spec.cell_bounds(place);
        let (leeway, far) = (self.leeway, DVec2::INFINITY);
        Aabb {
            min: DVec2::select(place.cmpeq(UVec2::ZERO), -far, min - leeway),
            max: DVec2::select(place.cmpeq(self.spec.counts - 1), far, max + leeway),
        }
    }

    #[inline]
    fn listed(&self, cell: usize) -> impl Iterator<Item = u32> + use<'_> {
        let link = |index: u32| (index != END).then_some(index);
        std::iter::successors(link(self.firsts[cell]), move |&index| link(self.nexts[index as usize]))
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;

    #[test]
    fn a_block_of_any_size_shows_each_missile_that_passes_once() {
        let mut random = Pcg64::seed_from_u64(1);
        let mut cells = CellList::new(Aabb::of_size(DVec2::splat(12.0)), [0.4; 900].into_iter(), 1);
        let counts = cells.spec.counts;
        let mut place = || UVec2::new(random.random_range(0..counts.x), random.random_range(0..counts.y));
        let places: Vec<_> = (0..900).map(|_| place()).collect();
        places.iter().zip(0..).for_each(|(&place, index)| cells.insert(index, place, 0.4));
        for case in 0..500 {
            let ([one, other], passes, mut shown) = ([place(), place()], |index| index % 7 > case % 7, Vec::new());
            let [low, high] = [one.min(other), one.max(other)];
            cells.each_sifted([low, high], passes, |index| shown.push(index));
            shown.sort_unstable();
            let is_in = |&index: &u32| places[index as usize].clamp(low, high) == places[index as usize];
            assert_eq!(shown, (0..900).filter(is_in).filter(|&index| passes(index)).collect::<Vec<_>>());
        }
    }
}
