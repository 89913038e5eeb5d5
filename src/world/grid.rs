//! A uniform grid that nests a finer one wherever small things crowd a cell.

use glam::{DVec2, IVec2, UVec2};
use prefetch_index::prefetch_index;

use super::Missile;
use crate::geometry::tolerance::{BROAD_PHASE_ROUNDINGS, NEAR_DEPTHS};
use crate::geometry::{Aabb, GridSpec, Path, ShapeCast};

/// A cell with more small things than this gets a grid of its own.
const CROWDED: usize = 16;
const MAX_NESTING: u32 = 3;
/// The grid coarsens until things reach no more than this many cells each, on average, so that its size stays linear.
const MAX_CELLS_A_THING: usize = 16;
/// What is left over for a few huge things among many small ones, in whole grids.
const SPARE_GRIDS: usize = 8;

/// The index of a proxy that only holds a free slot.
const VACANT: u32 = u32::MAX;

/// Something in the grid, with a circle around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub center: DVec2,
    pub radius: f64,
    /// Its index in the scene.
    pub index: u32,
    /// The circle is the thing itself, which is still and elastic and stops every layer.
    pub is_plain_disc: bool,
}

impl Proxy {
    /// Whether a cast is sure to stay clear of its circle for so many `seconds`, which spares fetching the thing.
    #[inline(always)]
    pub fn is_clear_of(&self, cast: &ShapeCast, seconds: f64) -> bool {
        if !cast.path.is_straight() {
            return !cast.may_enter(self.center, self.radius + cast.radius, seconds);
        }
        let reach = self.radius + cast.radius + NEAR_DEPTHS * cast.depth() + BROAD_PHASE_ROUNDINGS * cast.rounding;
        let (offset, velocity) = (self.center - cast.path.origin, cast.path.velocity);
        let (along, speed_squared) = (offset.dot(velocity), velocity.length_squared());
        // How far the nearest point of the flight is from the centre, along and across it, times the speed.
        let (beyond, miss) = (along - along.max(0.0).min(seconds * speed_squared), offset.perp_dot(velocity));
        beyond * beyond + miss * miss > reach * reach * speed_squared
    }

    #[inline(always)]
    pub(super) fn disc_overlaps(&self, missile: &Missile) -> bool {
        (missile.position - self.center).length() - self.radius < missile.radius
    }
}

/// Given the best find so far, with its time, and one more thing for the cast to look at, gives the better find.
pub(crate) trait Improve<T>: Fn((f64, T), &Proxy, &ShapeCast) -> (f64, T) + Copy {}

impl<T, F: Fn((f64, T), &Proxy, &ShapeCast) -> (f64, T) + Copy> Improve<T> for F {}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    spec: GridSpec,
    cells: Vec<Cell>,
    proxies: Vec<Proxy>,
    nested: Vec<Grid>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    start: u32,
    end: u32,
    nested: Option<u32>,
}

/// The cells of one grid that a region reaches, from `low` to `high`.
pub(super) struct Block {
    region: Aabb,
    low: UVec2,
    high: UVec2,
}

impl Grid {
    /// A grid over `extent`, with each thing filed under the cells within its bounds for which `reaches` holds.
    pub fn new(things: &[(Proxy, Aabb)], extent: Aabb, reaches: &dyn Fn(&Proxy, Aabb) -> bool, nesting: u32) -> Self {
        let spec = spec_for(things, extent);
        let mut filed = Vec::with_capacity(things.len());
        for (thing, (proxy, bounds)) in things.iter().enumerate() {
            let is_small = spec.count_in(*bounds) == 1;
            let places = spec.places_in(*bounds).filter(|&place| is_small || reaches(proxy, spec.cell_bounds(place)));
            filed.extend(places.map(|place| (spec.number(place), thing)));
        }
        filed.sort_unstable();

        let mut grid = Self { spec, cells: Vec::with_capacity(spec.len()), proxies: Vec::new(), nested: Vec::new() };
        let mut rest = filed.as_slice();
        for place in GridSpec::places_between(UVec2::ZERO, spec.counts - 1) {
            let count = rest.iter().take_while(|(number, _)| *number == spec.number(place)).count();
            let here = rest[..count].iter().map(|&(_, thing)| things[thing]);
            rest = &rest[count..];
            let is_small = |(_, bounds): &(Proxy, Aabb)| bounds.size().cmplt(spec.cell / 2.0).all();
            let start = grid.proxies.len() as u32;
            let nested = (nesting < MAX_NESTING && here.clone().filter(is_small).count() > CROWDED).then(|| {
                let small: Vec<_> = here.clone().filter(is_small).collect();
                let all = small.iter().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(*bounds));
                grid.nested.push(Self::new(&small, all.intersection(spec.cell_bounds(place)), reaches, nesting + 1));
                grid.nested.len() as u32 - 1
            });
            grid.proxies.extend(here.filter(|thing| nested.is_none() || !is_small(thing)).map(|(proxy, _)| proxy));
            grid.cells.push(Cell { start, end: grid.proxies.len() as u32, nested });
        }
        grid
    }

    pub fn covers(&self, region: Aabb) -> bool {
        self.spec.bounds.contains(region.min) && self.spec.bounds.contains(region.max)
    }

    /// Files one more thing, within `bounds` that the grid covers. A cell with no vacancy moves to the end of the list.
    pub fn insert(&mut self, proxy: Proxy, bounds: Aabb, reaches: impl Fn(Aabb) -> bool) {
        let (spec, proxies) = (self.spec, &mut self.proxies);
        let is_small = spec.count_in(bounds) == 1;
        for place in spec.places_in(bounds).filter(|&place| is_small || reaches(spec.cell_bounds(place))) {
            let cell = &mut self.cells[spec.number(place)];
            if proxies.get(cell.end as usize).is_none_or(|next| next.index != VACANT) {
                let (start, count) = (proxies.len(), (cell.end - cell.start) as usize);
                proxies.extend_from_within(cell.start as usize..cell.end as usize);
                proxies.resize(start + 2 * count + 1, Proxy { index: VACANT, ..proxy });
                (cell.start, cell.end) = (start as u32, (start + count) as u32);
            }
            proxies[cell.end as usize] = proxy;
            cell.end += 1;
        }
    }

    /// Takes out the thing that was filed with this index and these bounds.
    pub fn remove(&mut self, index: u32, bounds: Aabb) {
        for place in self.spec.places_in(bounds) {
            let cell = &mut self.cells[self.spec.number(place)];
            let filed = &mut self.proxies[cell.start as usize..cell.end as usize];
            if let Some(at) = filed.iter().position(|proxy| proxy.index == index) {
                filed[at].index = VACANT;
                filed.swap(at, filed.len() - 1);
                cell.end -= 1;
            } else if let Some(nested) = cell.nested {
                self.nested[nested as usize].remove(index, bounds);
            }
        }
    }

    pub fn renumber(&mut self, new_index: impl Fn(u32) -> u32 + Copy) {
        for proxy in self.proxies.iter_mut().filter(|proxy| proxy.index != VACANT) {
            proxy.index = new_index(proxy.index);
        }
        self.nested.iter_mut().for_each(|nested| nested.renumber(new_index));
    }

    /// Folds `improve` over what is filed along a straight cast, as far as the best time: Amanatides and Woo's DDA.
    #[inline(always)]
    pub fn walk<T: Copy>(&self, cast: &ShapeCast, mut best: (f64, T), improve: impl Improve<T>) -> (f64, T) {
        let (GridSpec { bounds, counts, cell, .. }, path) = (self.spec, cast.path);
        // Finite even along an axis, so that 0 times it is not NaN.
        let pace = path.velocity.recip().clamp(DVec2::splat(-1e200), DVec2::splat(1e200));
        let mut start = path.origin;
        if !bounds.contains(start) {
            let (to_min, to_max) = ((bounds.min - start) * pace, (bounds.max - start) * pace);
            let arrival = to_min.min(to_max).max_element();
            if arrival < 0.0 || arrival > to_min.max(to_max).min_element().min(best.0) {
                return best;
            }
            start += path.velocity * arrival;
        }
        let place = self.spec.place_of(start);
        let (forward, here) = (pace.cmpgt(DVec2::ZERO), self.spec.cell_bounds(place));
        let mut crossings = (DVec2::select(forward, here.max, here.min) - path.origin) * pace;
        let mut steps_left = UVec2::select(forward, counts - 1 - place, place).as_ivec2();
        let row = counts.x as isize;
        let steps = [if forward.x { 1 } else { -1 }, if forward.y { row } else { -row }];
        let (stride, mut number) = (cell * pace.abs(), self.spec.number(place));
        loop {
            let cell = self.cells[number];
            for proxy in &self.proxies[cell.start as usize..cell.end as usize] {
                best = improve(best, proxy, cast);
            }
            if let Some(nested) = cell.nested {
                best = self.nested[nested as usize].walk_out_of_line(cast, best, improve);
            }
            if best.0 < crossings.min_element() {
                return best;
            }
            // No branch: which way the walk turns cannot be predicted.
            let up = usize::from(crossings.y < crossings.x);
            crossings += stride * DVec2::AXES[up];
            steps_left -= IVec2::AXES[up];
            number = number.wrapping_add_signed(steps[up]);
            if (steps_left.x | steps_left.y) < 0 {
                return best;
            }
        }
    }

    /// The same walk, not inlined.
    #[inline(never)]
    fn walk_out_of_line<T: Copy>(&self, cast: &ShapeCast, best: (f64, T), improve: impl Improve<T>) -> (f64, T) {
        self.walk(cast, best, improve)
    }

    /// Asks for what is filed in the cells around `point`. Those of a row are mostly side by side.
    #[inline]
    pub fn prefetch(&self, point: DVec2) {
        let (number, row) = (self.spec.number(self.spec.place_of(point)), self.spec.counts.x as usize);
        for number in [number.wrapping_sub(row), number, number + row] {
            if let Some(cell) = self.cells.get(number) {
                prefetch_index(&self.proxies, (cell.start as usize).wrapping_sub(1));
                prefetch_index(&self.proxies, cell.end as usize);
            }
        }
    }

    /// Shows `visit` what is filed in the cell nearest to `point`.
    #[inline(always)]
    pub fn at(&self, point: DVec2, visit: &mut impl FnMut(&Proxy)) {
        let mut grid = Some(self);
        while let Some(Self { spec, cells, proxies, nested }) = grid {
            let cell = cells[spec.number(spec.place_of(point))];
            for proxy in &proxies[cell.start as usize..cell.end as usize] {
                visit(proxy);
            }
            grid = cell.nested.map(|index| &nested[index as usize]);
        }
    }

    #[inline(always)]
    pub fn reaches(&self, region: Aabb) -> bool {
        region.intersects(self.spec.bounds)
    }

    /// The cells that `region` reaches, if any.
    #[inline(always)]
    pub fn block(&self, region: Aabb) -> Option<Block> {
        let (low, high) = (self.spec.place_of(region.min), self.spec.place_of(region.max));
        self.reaches(region).then_some(Block { region, low, high })
    }

    /// Shows `visit` what is filed in `region`, some of it more than once.
    #[inline(never)]
    pub fn within(&self, region: Aabb, visit: &mut impl FnMut(&Proxy)) {
        self.block(region).iter().for_each(|block| self.each_in(block, visit));
    }

    /// The same for a block of its own cells.
    #[inline(always)]
    pub fn each_in(&self, &Block { region, low, high }: &Block, visit: &mut impl FnMut(&Proxy)) {
        for row in low.y..high.y + 1 {
            for cell in &self.cells[self.spec.number(low.with_y(row))..self.spec.number(high.with_y(row)) + 1] {
                for proxy in &self.proxies[cell.start as usize..cell.end as usize] {
                    visit(proxy);
                }
                if let Some(nested) = cell.nested {
                    self.nested[nested as usize].within(region, visit);
                }
            }
        }
    }

    /// About how long a path takes to go the width of a cell, and more than no time.
    #[inline]
    pub fn time_to_cross(&self, path: &Path) -> f64 {
        let width = self.spec.cell.max_element();
        let speed = path.velocity.abs().max_element() + (width * path.acceleration.abs().max_element()).sqrt();
        (width / speed).max(f64::EPSILON)
    }

    /// Whether a block is no more than a handful of cells, at any depth.
    #[inline]
    pub fn is_quick(&self, block: &Block) -> bool {
        const HANDFUL: u32 = 6;
        (block.high + 1 - block.low).element_product() <= HANDFUL
            && (self.nested.is_empty() || self.nests_are_quick(block))
    }

    #[inline(never)]
    fn nests_are_quick(&self, block: &Block) -> bool {
        GridSpec::places_between(block.low, block.high).all(|place| {
            let nest = self.cells[self.spec.number(place)].nested.map(|nested| &self.nested[nested as usize]);
            nest.is_none_or(|nest| nest.block(block.region).is_none_or(|inner| nest.is_quick(&inner)))
        })
    }
}

fn spec_for(things: &[(Proxy, Aabb)], bounds: Aabb) -> GridSpec {
    let mut cells = things.len();
    loop {
        let spec = GridSpec::new(bounds, cells, f64::EPSILON);
        let reached: usize = things.iter().map(|(_, bounds)| spec.count_in(*bounds)).sum();
        if reached <= MAX_CELLS_A_THING * things.len() + SPARE_GRIDS * spec.len() {
            return spec;
        }
        cells /= 2;
    }
}
