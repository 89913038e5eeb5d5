//! Missiles by where they are, for when they collide.

use glam::{DVec2, UVec2};

use crate::geometry::tolerance::CELL_LEEWAY;
use crate::geometry::{Aabb, GridSpec};

/// CellList are this much wider than the widest missile, so that two that touch are in neighbouring cells with room
/// for [`CELL_LEEWAY`].
const WIDTH_OVER_DIAMETER: f64 = 1.1;
/// Up to this many missiles share one cell.
const FEW: usize = 8;
const END: u32 = u32::MAX;

/// A list of missiles, by index, for each cell of a grid.
#[derive(Clone)]
pub(crate) struct CellList {
    pub spec: GridSpec,
    firsts: Vec<u32>,
    nexts: Vec<u32>,
}

impl CellList {
    /// Empty cells for about `count` missiles, of `radius` at most, that are mostly within `bounds`.
    pub fn new(bounds: Aabb, count: usize, radius: f64) -> Self {
        let least_side = (2.0 * radius * WIDTH_OVER_DIAMETER).max(f64::EPSILON);
        let spec = GridSpec::new(bounds, if count <= FEW { 1 } else { count }, least_side);
        Self { spec, firsts: vec![END; spec.len()], nexts: Vec::with_capacity(count) }
    }

    #[inline]
    pub fn insert(&mut self, index: u32, place: UVec2) {
        if self.nexts.len() <= index as usize {
            self.nexts.resize(index as usize + 1, END);
        }
        self.nexts[index as usize] = std::mem::replace(&mut self.firsts[self.spec.number(place)], index);
    }

    /// Takes out a missile that is at `place`.
    #[inline]
    pub fn remove(&mut self, index: u32, place: UVec2) {
        let (cell, after) = (self.spec.number(place), self.nexts[index as usize]);
        match self.listed(cell).take_while(|&other| other != index).last() {
            Some(before) => self.nexts[before as usize] = after,
            None => self.firsts[cell] = after,
        }
    }

    /// The corners of the block of cells around `place`.
    #[inline]
    pub fn block_around(&self, place: UVec2) -> [UVec2; 2] {
        [place.saturating_sub(UVec2::ONE), (place + 1).min(self.spec.counts - 1)]
    }

    /// Shows `visit` every missile in a block of cells.
    #[inline]
    pub fn each_in(&self, [low, high]: [UVec2; 2], mut visit: impl FnMut(u32)) {
        for y in low.y..high.y + 1 {
            for cell in self.spec.number(low.with_y(y))..self.spec.number(high.with_y(y)) + 1 {
                for index in self.listed(cell) {
                    visit(index);
                }
            }
        }
    }

    /// Where a missile may go and still be in the cell at `place`. The outer cells have no outer bound.
    #[inline]
    pub fn cell_extent(&self, place: UVec2) -> Aabb {
        let Aabb { min, max } = self.spec.cell_bounds(place);
        let (leeway, far) = (self.spec.cell * CELL_LEEWAY, DVec2::INFINITY);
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
