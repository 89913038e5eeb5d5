//! A uniform grid that nests a finer one wherever small things crowd a cell.

use glam::{DVec2, IVec2, UVec2};

use crate::geometry::{Aabb, GridSpec, ShapeCast};

/// A cell with more small things than this gets a grid of its own.
const CROWDED: usize = 16;
const MAX_NESTING: u32 = 3;
/// The grid coarsens until things reach no more than this many cells each, on average, so that its size stays linear.
const MAX_CELLS_A_THING: usize = 16;
/// What is left over for a few huge things among many small ones, in whole grids.
const SPARE_GRIDS: usize = 8;

/// Something in the grid, with a circle around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub center: DVec2,
    pub radius: f64,
    /// Its index in the scene.
    pub index: u32,
    /// The circle is the thing itself, which is still and elastic and stops every layer.
    pub is_plain_disc: bool,
}

/// Given the best find so far, with its time, and one more thing for the sweep to look at, gives the better find.
pub(crate) trait Improve<T>: Fn((f64, T), &Entry, &ShapeCast) -> (f64, T) + Copy {}

impl<T, F: Fn((f64, T), &Entry, &ShapeCast) -> (f64, T) + Copy> Improve<T> for F {}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    lattice: GridSpec,
    cells: Vec<Cell>,
    entries: Vec<Entry>,
    nested: Vec<Grid>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    start: u32,
    end: u32,
    nested: Option<u32>,
}

impl Grid {
    /// Files each thing under the cells within its bounds and `clip` for which `reaches` holds.
    pub fn new(things: &[(Entry, Aabb)], clip: Aabb, reaches: &dyn Fn(&Entry, Aabb) -> bool, nesting: u32) -> Self {
        let all = things.iter().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(*bounds));
        let lattice = lattice_for(things, all.intersection(clip));
        let mut filed = Vec::with_capacity(things.len());
        for (thing, (entry, bounds)) in things.iter().enumerate() {
            let is_small = lattice.count_in(*bounds) == 1;
            let places =
                lattice.places_in(*bounds).filter(|&place| is_small || reaches(entry, lattice.cell_bounds(place)));
            filed.extend(places.map(|place| (lattice.number(place), thing)));
        }
        filed.sort_unstable();

        let mut grid =
            Self { lattice, cells: Vec::with_capacity(lattice.len()), entries: Vec::new(), nested: Vec::new() };
        let mut rest = filed.as_slice();
        for place in GridSpec::places_between(UVec2::ZERO, lattice.counts - 1) {
            let count = rest.iter().take_while(|(number, _)| *number == lattice.number(place)).count();
            let here = rest[..count].iter().map(|&(_, thing)| things[thing]);
            rest = &rest[count..];
            let is_small = |(_, bounds): &(Entry, Aabb)| bounds.size().cmplt(lattice.cell / 2.0).all();
            let start = grid.entries.len() as u32;
            let nested = (nesting < MAX_NESTING && here.clone().filter(is_small).count() > CROWDED).then(|| {
                let small: Vec<_> = here.clone().filter(is_small).collect();
                grid.nested.push(Self::new(&small, lattice.cell_bounds(place), reaches, nesting + 1));
                grid.nested.len() as u32 - 1
            });
            grid.entries.extend(here.filter(|thing| nested.is_none() || !is_small(thing)).map(|(entry, _)| entry));
            grid.cells.push(Cell { start, end: grid.entries.len() as u32, nested });
        }
        grid
    }

    /// Folds `improve` over what is filed along a straight sweep, cell by cell, as far as the best time.
    #[inline(always)]
    pub fn walk<T: Copy>(&self, sweep: ShapeCast, mut best: (f64, T), improve: impl Improve<T>) -> (f64, T) {
        let (GridSpec { bounds, counts, cell, .. }, path) = (self.lattice, sweep.path);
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
        let place = self.lattice.place_of(start);
        let (forward, here) = (pace.cmpgt(DVec2::ZERO), self.lattice.cell_bounds(place));
        let mut crossings = (DVec2::select(forward, here.max, here.min) - path.origin) * pace;
        let mut steps_left = UVec2::select(forward, counts - 1 - place, place).as_ivec2();
        let row = counts.x as isize;
        let steps = [if forward.x { 1 } else { -1 }, if forward.y { row } else { -row }];
        let (stride, mut number) = (cell * pace.abs(), self.lattice.number(place));
        loop {
            let cell = self.cells[number];
            for entry in &self.entries[cell.start as usize..cell.end as usize] {
                best = improve(best, entry, &sweep);
            }
            if let Some(nested) = cell.nested {
                best = self.nested[nested as usize].walk_apart(sweep, best, improve);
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

    /// The same walk, kept out of the caller's code.
    #[inline(never)]
    pub fn walk_apart<T: Copy>(&self, sweep: ShapeCast, best: (f64, T), improve: impl Improve<T>) -> (f64, T) {
        self.walk(sweep, best, improve)
    }

    /// Shows `visit` what is filed in the cell nearest to `point`.
    #[inline(always)]
    pub fn at(&self, point: DVec2, visit: &mut impl FnMut(&Entry)) {
        let mut grid = Some(self);
        while let Some(Self { lattice, cells, entries, nested }) = grid {
            let cell = cells[lattice.number(lattice.place_of(point))];
            for entry in &entries[cell.start as usize..cell.end as usize] {
                visit(entry);
            }
            grid = cell.nested.map(|index| &nested[index as usize]);
        }
    }

    /// Shows `visit` what is filed in `region`, some of it more than once.
    pub fn within(&self, region: Aabb, visit: &mut impl FnMut(&Entry)) {
        if !region.intersects(self.lattice.bounds) {
            return;
        }
        for place in self.lattice.places_in(region) {
            let cell = self.cells[self.lattice.number(place)];
            self.entries[cell.start as usize..cell.end as usize].iter().for_each(&mut *visit);
            if let Some(nested) = cell.nested {
                self.nested[nested as usize].within(region, visit);
            }
        }
    }

    /// Whether `region` reaches no more than a handful of cells, at any depth.
    pub fn is_quick_within(&self, region: Aabb) -> bool {
        const HANDFUL: usize = 6;
        let nested_is_quick = |place| {
            let nested = self.cells[self.lattice.number(place)].nested;
            nested.is_none_or(|nested| self.nested[nested as usize].is_quick_within(region))
        };
        !region.intersects(self.lattice.bounds)
            || self.lattice.count_in(region) <= HANDFUL && self.lattice.places_in(region).all(nested_is_quick)
    }
}

fn lattice_for(things: &[(Entry, Aabb)], bounds: Aabb) -> GridSpec {
    let mut cells = things.len();
    loop {
        let lattice = GridSpec::new(bounds, cells, f64::EPSILON);
        let reached: usize = things.iter().map(|(_, bounds)| lattice.count_in(*bounds)).sum();
        if reached <= MAX_CELLS_A_THING * things.len() + SPARE_GRIDS * lattice.len() {
            return lattice;
        }
        cells /= 2;
    }
}
