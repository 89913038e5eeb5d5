//! Runs a sweep, and finds each model's highest safe speed and the cheapest model that is safe.

mod text;

use rayon::prelude::*;

use super::{Habit, Sweep, SweepError, SweepRow, Timing};
use crate::SimulationError;
use crate::model::{Family, ModelSpec};
use crate::scene::limits;

/// The largest share of shots that a safe model may miss or send the wrong way.
const MAX_FAULTS: f64 = 0.01;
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

/// Runs a sweep.
///
/// ```
/// use carom::model::ModelSpec;
/// use carom::study::{Sweep, sweep};
///
/// let mut shield = Sweep::new(4.0, 36.0);
/// (shield.speeds, shield.tick_rates, shield.shots) = (vec![800.0], vec![60.0], 200);
/// shield.models = vec![ModelSpec::TRIGGER, "trigger+rewind".parse()?];
///
/// let result = sweep(shield)?;
/// let p95 = |row: usize| result.rows()[row].angle_error.expect("most shots bounce").p95;
/// assert!(p95(0) > 20.0 && p95(1) < 0.001);
/// println!("{result}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sweep(sweep: Sweep) -> Result<SweepResult, SweepError> {
    Ok(sweep.validated()?.run(&|| ())?)
}

/// A sweep, run. It prints as `carom sweep` does, advice and all.
#[derive(Clone, Debug)]
pub struct SweepResult {
    pub(crate) sweep: Sweep,
    /// By model, then tick rate, then speed.
    pub(crate) rows: Vec<SweepRow>,
    /// By model, then tick rate.
    pub(crate) safe_speeds: Vec<SafeSpeed>,
}

impl Sweep {
    /// How many times [`run`](Self::run) reports progress.
    pub(crate) fn steps(&self) -> u64 {
        (self.models.len() * self.tick_rates.len() * (self.speeds.len() + 1)) as u64
    }

    pub(crate) fn run(self, progress: &(dyn Fn() + Sync)) -> Result<SweepResult, SimulationError> {
        let mut rows = Vec::new();
        for model in &self.models {
            for &tick_rate in &self.tick_rates {
                for &speed in &self.speeds {
                    rows.push(self.measure(model, speed, tick_rate, self.shots)?);
                    progress();
                }
            }
        }
        let search = |line: &[SweepRow]| {
            highest_safe_speed(&self, line, |speed| self.is_safe_at(line, speed)).inspect(|_| progress())
        };
        let found: Vec<_> = rows.par_chunks(self.speeds.len()).map(search).collect();
        let safe_speeds = found.into_iter().collect::<Result<_, _>>()?;
        Ok(SweepResult { sweep: self, rows, safe_speeds })
    }

    /// The same work as [`run`](Self::run), to be done a little at a time.
    pub(crate) fn start(self) -> SweepRun {
        SweepRun { result: SweepResult { sweep: self, rows: Vec::new(), safe_speeds: Vec::new() }, tries: Vec::new() }
    }

    /// One try of the search for the safe speed of `line`'s model and tick rate.
    fn is_safe_at(&self, line: &[SweepRow], speed: f64) -> Result<bool, SimulationError> {
        let shots = self.shots.clamp(SEARCH_SHOTS.0, SEARCH_SHOTS.1);
        self.measure(&line[0].model, speed, line[0].tick_rate, shots).map(|row| row.is_safe(self.tolerance))
    }
}

/// A sweep that is under way.
#[derive(Clone, Debug)]
pub(crate) struct SweepRun {
    result: SweepResult,
    /// Whether each speed that the present search has tried was safe.
    tries: Vec<bool>,
}

impl SweepRun {
    /// Measures one row, or tries one speed. Returns the result once there is nothing left to do.
    pub fn step(&mut self) -> Result<Option<&SweepResult>, SimulationError> {
        let SweepResult { sweep, rows, safe_speeds } = &mut self.result;
        let (speeds, rates) = (sweep.speeds.len(), sweep.tick_rates.len());
        if let Some(model) = sweep.models.get(rows.len() / (speeds * rates)) {
            let (speed, tick_rate) = (sweep.speeds[rows.len() % speeds], sweep.tick_rates[rows.len() / speeds % rates]);
            rows.push(sweep.measure(model, speed, tick_rate, sweep.shots)?);
            return Ok(None);
        }
        let Some(line) = rows.chunks(speeds).nth(safe_speeds.len()) else { return Ok(Some(&self.result)) };
        // The search is replayed from the tries so far, and stops at the first speed that it has no answer for.
        let mut answers = self.tries.iter().copied();
        match highest_safe_speed(sweep, line, |speed| answers.next().ok_or(speed)) {
            Ok(found) => {
                safe_speeds.push(found);
                self.tries.clear();
            }
            Err(speed) => self.tries.push(sweep.is_safe_at(line, speed)?),
        }
        Ok(None)
    }

    /// The rows measured so far, by model, then tick rate, then speed.
    pub fn rows(&self) -> &[SweepRow] {
        &self.result.rows
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.result.rows.len() + self.result.safe_speeds.len()) as f64 / self.result.sweep.steps() as f64
    }
}

impl SweepResult {
    /// By model, then by rising tick rate, then by rising speed.
    pub fn rows(&self) -> &[SweepRow] {
        &self.rows
    }

    /// One model's rows at one tick rate, by speed; both are indices.
    pub(crate) fn line(&self, model: usize, tick_rate: usize) -> &[SweepRow] {
        let speeds = self.sweep.speeds.len();
        &self.rows[(model * self.sweep.tick_rates.len() + tick_rate) * speeds..][..speeds]
    }

    /// The first model of each habit and timing, by index: the rules that a game starts from. With no game code, the
    /// first model.
    pub(crate) fn plain_rules(&self) -> Vec<usize> {
        let Sweep { models, engine, .. } = &self.sweep;
        let kinds: Vec<_> = models.iter().map(|model| Some((Habit::of(model)?, Timing::of(model)))).collect();
        let is_first = |&index: &usize| {
            let fits = |(_, timing): (_, Option<Timing>)| timing.zip(*engine).is_none_or(|(own, it)| own == it.timing);
            kinds[index].is_some_and(fits) && !kinds[..index].contains(&kinds[index])
        };
        let found: Vec<_> = (0..models.len()).filter(is_first).collect();
        if found.is_empty() { vec![0] } else { found }
    }

    /// What a game with the model `rule` should adopt at a speed and a tick rate: of the models that are safe there and
    /// open to it, the one that takes least. All three are indices.
    pub(crate) fn cheapest_safe_model(&self, rule: usize, speed: usize, tick_rate: usize) -> Option<&ModelSpec> {
        let Sweep { models, engine, tolerance, .. } = &self.sweep;
        let kind = |model: &ModelSpec| (Habit::of(model), Timing::of(model));
        let is_open = |model: &&ModelSpec| {
            let is_alike = Habit::of(model).is_none() || kind(model) == kind(&models[rule]);
            is_alike && engine.is_none_or(|engine| engine.allows(model))
        };
        let rows = (0..models.len()).map(|model| &self.line(model, tick_rate)[speed]);
        let safe = rows.filter(|row| row.is_safe(*tolerance)).map(|row| &row.model);
        safe.filter(is_open).min_by_key(|model| effort(model))
    }
}

impl SweepRow {
    pub(crate) fn is_safe(&self, tolerance: f64) -> bool {
        self.missed + self.wrong_way <= MAX_FAULTS && self.angle_error.is_some_and(|error| error.p95 <= tolerance)
    }
}

/// Orders models by what a game that has a trigger must add: a few lines, more tests a tick, new geometry, an engine.
fn effort(model: &ModelSpec) -> (Family, (u32, u8)) {
    let description = model.describe();
    (description.family, description.effort)
}

/// Bisects above the fastest safe row of `line`, which holds one model's rows at one tick rate, by speed.
fn highest_safe_speed<E>(
    sweep: &Sweep,
    line: &[SweepRow],
    mut is_safe: impl FnMut(f64) -> Result<bool, E>,
) -> Result<SafeSpeed, E> {
    let tick_rate = line[0].tick_rate;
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

/// Down to two significant digits, the precision of the search.
fn round_down(speed: f64) -> f64 {
    let exponent = libm::log10(speed).floor() - 1.0;
    let digits = (speed / libm::exp10(exponent)).floor();
    if exponent < 0.0 { digits / libm::exp10(-exponent) } else { digits * libm::exp10(exponent) }
}

#[cfg(test)]
mod tests;
