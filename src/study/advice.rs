//! From a sweep's figures to a choice: how fast is safe, and which model is the least that will do.

use rayon::prelude::*;

use super::{Sweep, SweepResult, SweepRow};
use crate::SimulationError;
use crate::model::{Family, ModelSpec};
use crate::scene::limits;

/// The largest share of shots that a safe model may miss or send the wrong way.
pub(super) const MAX_FAULTS: f64 = 0.01;
/// The range of travel per tick, over the sum of the radii, in which the highest safe speed is sought.
const SLOWEST: f64 = 1e-3;
const FASTEST: f64 = 32.0;
/// The search ends when the safe and the unsafe speed are within this ratio.
const CLOSE_ENOUGH: f64 = 1.02;
/// Shots at each speed that the search tries: the sweep's own number, kept within these.
const SEARCH_SHOTS: (u32, u32) = (256, 1024);

/// How fast a missile may go before a model is unsafe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SafeSpeed {
    /// It is unsafe even at the slowest.
    Never,
    UpTo(f64),
    /// It is safe at this speed, the highest tried.
    AtLeast(f64),
}

/// The highest safe speed of each model at each tick rate, in the order of `rows`.
pub(super) fn safe_speeds(
    sweep: &Sweep,
    rows: &[SweepRow],
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<SafeSpeed>, SimulationError> {
    let search = |line: &[SweepRow]| highest_safe_speed(sweep, line).inspect(|_| progress());
    rows.par_chunks(sweep.speeds.len()).map(search).collect::<Vec<_>>().into_iter().collect()
}

impl SweepResult {
    /// Of the models that are safe at a speed and a tick rate, given by index, the one that takes least to adopt.
    pub fn cheapest_safe_model(&self, speed: usize, tick_rate: usize) -> Option<&ModelSpec> {
        let rows = (0..self.sweep.models.len()).map(|model| &self.line(model, tick_rate)[speed]);
        rows.filter(|row| row.is_safe(self.sweep.tolerance)).map(|row| &row.model).min_by_key(|model| effort(model))
    }
}

impl SweepRow {
    pub fn is_safe(&self, tolerance: f64) -> bool {
        self.missed + self.wrong_way <= MAX_FAULTS && self.angle_error.is_some_and(|error| error.p95 <= tolerance)
    }
}

/// Orders models by what a game that has a trigger must add: a few lines, more tests a tick, new geometry, an engine.
fn effort(model: &ModelSpec) -> (Family, (u32, u8)) {
    let description = model.describe();
    (description.family, description.effort)
}

/// Bisects above the fastest safe row of `line`, which holds one model's rows at one tick rate, by speed.
fn highest_safe_speed(sweep: &Sweep, line: &[SweepRow]) -> Result<SafeSpeed, SimulationError> {
    let SweepRow { model, tick_rate, .. } = &line[0];
    let shots = sweep.shots.clamp(SEARCH_SHOTS.0, SEARCH_SHOTS.1);
    let is_safe = |speed| sweep.measure(model, speed, *tick_rate, shots).map(|row| row.is_safe(sweep.tolerance));
    let speed_of = |travel: f64| {
        let step = (travel * sweep.reach()).min(limits::COORDINATE.most / FASTEST);
        round_down((step * tick_rate).min(limits::SPEED.most / 2.0))
    };

    let fastest_safe = line.iter().rposition(|row| row.is_safe(sweep.tolerance));
    let mut safe = fastest_safe.map_or(speed_of(SLOWEST), |index| line[index].speed);
    let next = line.get(fastest_safe.map_or(0, |index| index + 1));
    let mut failing = next.map_or(speed_of(FASTEST), |row| row.speed);
    if fastest_safe.is_none() && (failing <= safe || !is_safe(safe)?) {
        return Ok(SafeSpeed::Never);
    }
    if next.is_none() && (failing <= safe || is_safe(failing)?) {
        return Ok(SafeSpeed::AtLeast(failing.max(safe)));
    }
    let known = safe;
    while failing > safe * CLOSE_ENOUGH {
        let middle = (safe * failing).sqrt();
        if is_safe(middle)? { safe = middle } else { failing = middle }
    }
    Ok(SafeSpeed::UpTo(round_down(safe).max(known)))
}

/// Down to two significant digits, which is all that the search can vouch for.
fn round_down(speed: f64) -> f64 {
    let exponent = libm::log10(speed).floor() - 1.0;
    let digits = (speed / libm::exp10(exponent)).floor();
    if exponent < 0.0 { digits / libm::exp10(-exponent) } else { digits * libm::exp10(exponent) }
}
