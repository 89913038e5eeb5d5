//! Where a rule is safe, over speed and tick rate.

use glam::DVec2;

use super::LabSetup;
use crate::geometry::Aabb;
use crate::model::ModelSpec;
use crate::sim::SimulationError;
use crate::study::{Sweep, SweepRow};

const COLUMNS: usize = 24;
const ROWS: usize = 14;
/// For each cell.
const SHOTS: u32 = 256;

/// A grid with speed along x and tick rate up y, both on log scales. A *place* on it runs from 0 to 1 along each.
pub(crate) struct SafetyMap {
    sweep: Sweep,
    model: ModelSpec,
    /// The logarithms of the speeds and tick rates that it covers.
    bounds: Aabb,
    /// Row by row, from the lowest. Those from `measured` on are an earlier map's, so that the picture does not flicker.
    cells: Vec<SweepRow>,
    measured: usize,
}

impl SafetyMap {
    /// Its edges are round numbers, so that it holds still while the user's place moves across it.
    pub(super) fn new(setup: &LabSetup) -> Self {
        let (model, reach) = (setup.model(), setup.bullet_radius + setup.target_radius());
        let slowest = libm::log10(setup.speed.min(2.0 * reach)).floor();
        let fastest = libm::log10(setup.speed.max(50.0 * reach)).ceil();
        let rates = if (15.0..=240.0).contains(&setup.tick_rate) { 15.0..=240.0 } else { LabSetup::TICK_RATES };
        let [min, max] =
            [(slowest, rates.start()), (fastest, rates.end())].map(|(x, y)| DVec2::new(x, libm::log10(*y)));
        Self { sweep: setup.sweep(model.clone()), model, bounds: Aabb { min, max }, cells: Vec::new(), measured: 0 }
    }

    /// Shows the cells of `old` until its own are measured, and keeps them for good if they would come out the same.
    pub(super) fn take_over(&mut self, old: Self) {
        let terms = |map: &Self| {
            (map.model.clone(), map.sweep.target, map.sweep.missile_radius, map.sweep.reflector_radius, map.bounds)
        };
        self.measured = if terms(self) == terms(&old) { old.measured } else { 0 };
        self.cells = old.cells;
    }

    pub(super) fn advance(&mut self, has_time: &mut dyn FnMut() -> bool) -> Result<(), SimulationError> {
        while !self.is_done() && has_time() {
            let DVec2 { x: speed, y: tick_rate } = self.values_at(cell(self.measured).center());
            let row = self.sweep.measure(&self.model, speed, tick_rate, SHOTS)?;
            match self.cells.get_mut(self.measured) {
                Some(old) => *old = row,
                None => self.cells.push(row),
            }
            self.measured += 1;
        }
        Ok(())
    }

    pub fn is_done(&self) -> bool {
        self.measured == COLUMNS * ROWS
    }

    /// Each cell's places, its figures, and whether those are up to date.
    pub fn cells(&self) -> impl Iterator<Item = (Aabb, &SweepRow, bool)> {
        self.cells.iter().enumerate().map(|(index, row)| (cell(index), row, index < self.measured))
    }

    /// The speed and the tick rate at a place.
    pub fn values_at(&self, place: DVec2) -> DVec2 {
        (self.bounds.min + place * self.bounds.size()).map(libm::exp10)
    }

    pub fn place_of(&self, speed: f64, tick_rate: f64) -> DVec2 {
        (DVec2::new(speed, tick_rate).map(libm::log10) - self.bounds.min) / self.bounds.size()
    }

    /// The speeds to label.
    pub fn speed_marks(&self) -> impl Iterator<Item = f64> {
        let decades = self.bounds.size().x;
        let digits = if decades <= 2.0 { &[1.0, 3.0][..] } else { &[1.0] };
        let powers = (0..=decades as u32).map(|decade| libm::exp10(self.bounds.min.x + f64::from(decade)));
        powers.flat_map(move |power| digits.iter().map(move |digit| digit * power))
    }
}

fn cell(index: usize) -> Aabb {
    let counts = DVec2::new(COLUMNS as f64, ROWS as f64);
    let corner = DVec2::new((index % COLUMNS) as f64, (index / COLUMNS) as f64);
    Aabb { min: corner / counts, max: (corner + 1.0) / counts }
}
