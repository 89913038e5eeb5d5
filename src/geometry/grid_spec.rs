//! A box cut into equal cells.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::Aabb;

/// Cells, numbered row by row from the bottom left. A point outside belongs to the nearest cell.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GridSpec {
    pub bounds: Aabb,
    pub counts: UVec2,
    pub cell: DVec2,
    per_unit: DVec2,
}

impl GridSpec {
    /// About `cells` cells over `bounds`, as square as they can be and no narrower than `least_side`, which is over 0.
    pub fn new(bounds: Aabb, cells: usize, least_side: f64) -> Self {
        let (size, cells) = (bounds.size().max(DVec2::splat(least_side)), cells.max(1) as f64);
        let side = (size.x * size.y / cells).sqrt().max(size.max_element() / cells);
        let counts = (size / side).round().min((size / least_side).floor()).max(DVec2::ONE);
        Self { bounds, counts: counts.as_uvec2(), cell: size / counts, per_unit: counts / size }
    }

    pub fn len(&self) -> usize {
        self.counts.element_product() as usize
    }

    #[inline]
    pub fn place_of(&self, point: DVec2) -> UVec2 {
        ((point - self.bounds.min) * self.per_unit).as_uvec2().min(self.counts - 1)
    }

    #[inline]
    pub fn number(&self, place: UVec2) -> usize {
        (place.y * self.counts.x + place.x) as usize
    }

    #[inline]
    pub fn cell_bounds(&self, place: UVec2) -> Aabb {
        let min = self.bounds.min + place.as_dvec2() * self.cell;
        Aabb { min, max: min + self.cell }
    }

    /// How many cells `region` reaches.
    pub fn count_in(&self, region: Aabb) -> usize {
        (self.place_of(region.max) + 1 - self.place_of(region.min)).element_product() as usize
    }

    /// The cells that `region` reaches.
    #[inline]
    pub fn places_in(&self, region: Aabb) -> impl Iterator<Item = UVec2> + use<> {
        Self::places_between(self.place_of(region.min), self.place_of(region.max))
    }

    /// The cells from `low` to `high`, both included.
    #[inline]
    pub fn places_between(low: UVec2, high: UVec2) -> impl Iterator<Item = UVec2> {
        (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| UVec2::new(x, y)))
    }
}
