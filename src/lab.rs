//! "Is my bounce good enough?" for one bullet and one target, worked out a little at a time.
//!
//! Every figure is a [`Sweep`]'s. It needs no window.

mod code;
mod fan;
mod map;
mod setup;
#[cfg(test)]
mod tests;

pub(crate) use code::Language;
pub(crate) use fan::{Fan, FanShot, ShotResult};
pub(crate) use map::SafetyMap;
pub(crate) use setup::{LabSetup, Remedies, shield_radius};

use crate::model::ModelSpec;
use crate::sim::SimulationError;
use crate::study::{Closeup, ComparisonSetup, SafeSpeed, Sweep, SweepResult, SweepRow, SweepRun};

/// How one model does at one speed and tick rate, and what to use instead.
pub(crate) struct Assessment {
    /// A row for each model so far. The first is the one in question.
    rows: SweepResult,
    /// The sweep of that model alone, which finds its safe speed.
    search: SweepRun,
    safe_speed: Option<SafeSpeed>,
}

impl Assessment {
    /// Measures `model`. Its remedy and its safe speed take further [steps](Self::advance).
    pub fn new(setup: &LabSetup, model: ModelSpec) -> Result<Self, SimulationError> {
        let sweep = setup.sweep(model.clone());
        let mut search = Sweep { models: vec![model], ..sweep.clone() }.start();
        search.step()?;
        let rows = SweepResult { sweep, rows: search.rows().into(), safe_speeds: Vec::new() };
        Ok(Self { rows, search, safe_speed: None })
    }

    pub fn advance(&mut self, has_time: &mut dyn FnMut() -> bool) -> Result<(), SimulationError> {
        while self.safe_speed.is_none() && has_time() {
            let SweepResult { sweep, rows, .. } = &mut self.rows;
            match sweep.models.get(rows.len()) {
                Some(model) => rows.push(sweep.measure(model, sweep.speeds[0], sweep.tick_rates[0], sweep.shots)?),
                None => self.safe_speed = self.search.step()?.map(|result| result.safe_speeds[0]),
            }
        }
        Ok(())
    }

    pub fn sweep(&self) -> &Sweep {
        &self.rows.sweep
    }

    pub fn row(&self) -> &SweepRow {
        &self.rows.rows[0]
    }

    pub fn is_safe(&self) -> bool {
        self.row().is_safe(self.sweep().tolerance)
    }

    /// `None` until it is known.
    pub fn safe_speed(&self) -> Option<SafeSpeed> {
        self.safe_speed
    }

    /// If the model is not safe, the safe one that takes least to adopt, once that is known.
    pub fn remedy(&self) -> Option<&ModelSpec> {
        let has_every_row = self.rows.rows.len() == self.sweep().models.len();
        (has_every_row && !self.is_safe()).then(|| self.rows.cheapest_safe_model(0, 0, 0))?
    }

    /// The bounce that is furthest from exact; `None` if all are exact.
    pub fn worst_bounce(&self) -> Option<Closeup> {
        /// Beyond those that crossing the target takes: the run-up, and a late rule's wait.
        const SPARE_TICKS: u64 = 6;
        const MAX_TICKS: f64 = 1000.0;
        let SweepRow { model, speed, tick_rate, worst_shot, .. } = self.row();
        let scene = self.sweep().scene_of_shots(*speed, *tick_rate, [(*worst_shot)?]);
        let ticks = (2.0 / self.sweep().travel(*speed, *tick_rate)).min(MAX_TICKS) as u64 + SPARE_TICKS;
        let setup = ComparisonSetup { scene, ticks, reference: ModelSpec::SWEPT, tolerance: self.sweep().tolerance };
        setup.judge(model, || ()).ok()?.worst.into_iter().next().map(|(closeup, _)| closeup)
    }
}

/// All that is shown for one setup.
pub(crate) struct Lab {
    pub setup: LabSetup,
    pub assessment: Assessment,
    pub fan: Fan,
    pub map: SafetyMap,
}

impl Lab {
    pub fn new(setup: LabSetup) -> Result<Self, SimulationError> {
        let (assessment, fan) = (Assessment::new(&setup, setup.model())?, Fan::new(&setup)?);
        Ok(Self { setup, assessment, fan, map: SafetyMap::new(&setup) })
    }

    /// The verdict and the fan follow at once. A setup that cannot be simulated changes nothing.
    pub fn change(&mut self, setup: LabSetup) -> Result<(), SimulationError> {
        if setup != self.setup {
            let map = std::mem::replace(self, Self::new(setup)?).map;
            self.map.take_over(map);
        }
        Ok(())
    }

    /// Works on the safe speed, the remedy and the map while there is time.
    pub fn advance(&mut self, has_time: &mut dyn FnMut() -> bool) -> Result<(), SimulationError> {
        self.assessment.advance(has_time)?;
        self.map.advance(has_time)
    }
}
