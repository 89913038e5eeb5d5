//! Missiles by where they are, for when they collide.

use glam::{DVec2, UVec2};

use super::ModelError;
use crate::geometry::{Aabb, GridSpec};
use crate::world::Missile;

/// Cells are this much wider than the widest missile, so that two that touch are in neighbouring cells with room
/// for [`LEEWAY`].
const WIDTH_OVER_DIAMETER: f64 = 1.1;
/// A missile may stray this share of a cell out of its own. Without it, one on a border would change cells for ever.
const LEEWAY: f64 = 0.04;
/// Up to this many missiles share one cell.
const FEW: usize = 8;
/// A volley from one point makes pairs by the square of its count; this is 1,400 missiles in one place.
const MAX_PAIRS: usize = 1_000_000;
const END: u32 = u32::MAX;

/// A list of missiles, by index, for each cell of a lattice.
#[derive(Clone)]
pub(super) struct Cells {
    pub lattice: GridSpec,
    firsts: Vec<u32>,
    nexts: Vec<u32>,
}

impl Cells {
    /// Empty cells for about `count` missiles, of `radius` at most, that are mostly within `bounds`.
    pub fn new(bounds: Aabb, count: usize, radius: f64) -> Self {
        let least_side = (2.0 * radius * WIDTH_OVER_DIAMETER).max(f64::EPSILON);
        let lattice = GridSpec::new(bounds, if count <= FEW { 1 } else { count }, least_side);
        Self { lattice, firsts: vec![END; lattice.len()], nexts: Vec::with_capacity(count) }
    }

    #[inline]
    pub fn insert(&mut self, index: u32, place: UVec2) {
        if self.nexts.len() <= index as usize {
            self.nexts.resize(index as usize + 1, END);
        }
        self.nexts[index as usize] = std::mem::replace(&mut self.firsts[self.lattice.number(place)], index);
    }

    /// Takes out a missile that is at `place`.
    #[inline]
    pub fn remove(&mut self, index: u32, place: UVec2) {
        let (cell, after) = (self.lattice.number(place), self.nexts[index as usize]);
        match self.listed(cell).take_while(|&other| other != index).last() {
            Some(before) => self.nexts[before as usize] = after,
            None => self.firsts[cell] = after,
        }
    }

    /// The corners of the block of cells around `place`.
    #[inline]
    pub fn block_around(&self, place: UVec2) -> [UVec2; 2] {
        [place.saturating_sub(UVec2::ONE), (place + 1).min(self.lattice.counts - 1)]
    }

    /// Shows `visit` every missile in a block of cells.
    #[inline]
    pub fn each_in(&self, [low, high]: [UVec2; 2], mut visit: impl FnMut(u32)) {
        for y in low.y..high.y + 1 {
            for cell in self.lattice.number(low.with_y(y))..self.lattice.number(high.with_y(y)) + 1 {
                for index in self.listed(cell) {
                    visit(index);
                }
            }
        }
    }

    /// Where a missile may go and still be in the cell at `place`. The outer cells have no outer bound.
    #[inline]
    pub fn territory(&self, place: UVec2) -> Aabb {
        let Aabb { min, max } = self.lattice.cell_bounds(place);
        let (leeway, far) = (self.lattice.cell * LEEWAY, DVec2::INFINITY);
        Aabb {
            min: DVec2::select(place.cmpeq(UVec2::ZERO), -far, min - leeway),
            max: DVec2::select(place.cmpeq(self.lattice.counts - 1), far, max + leeway),
        }
    }

    #[inline]
    fn listed(&self, cell: usize) -> impl Iterator<Item = u32> + use<'_> {
        let link = |index: u32| (index != END).then_some(index);
        std::iter::successors(link(self.firsts[cell]), move |&index| link(self.nexts[index as usize]))
    }
}

/// The indices of the pairs that overlap and are `wanted`, in order. It fails if they are too many to hold.
pub(super) fn overlapping_pairs(
    missiles: &[Missile],
    wanted: impl Fn(usize, usize) -> bool,
) -> Result<Vec<[usize; 2]>, ModelError> {
    let bounds = missiles.iter().fold(Aabb::EMPTY, |all, missile| all.including(missile.position));
    let mut cells =
        Cells::new(bounds, missiles.len(), missiles.iter().map(|missile| missile.radius).fold(0.0, f64::max));
    let mut pairs = Vec::new();
    for (index, missile) in missiles.iter().enumerate() {
        let place = cells.lattice.place_of(missile.position);
        cells.each_in(cells.block_around(place), |earlier| {
            if missile.overlaps(&missiles[earlier as usize]) && wanted(earlier as usize, index) {
                pairs.push([earlier as usize, index]);
            }
        });
        if pairs.len() > MAX_PAIRS {
            let remedy = "fire fewer at once, give the emitter a `width`, or turn `missiles_collide` off";
            return Err(ModelError(format!("more than {MAX_PAIRS} pairs of colliding missiles overlap: {remedy}")));
        }
        cells.insert(index as u32, place);
    }
    pairs.sort_unstable();
    Ok(pairs)
}
