//! Tests a scene's [`Expectation`]s, under a model or against a log from another engine.
//!
//! ```
//! use carom::{Scene, expect, model::ModelSpec};
//!
//! let text = "
//!     reflector = [{ name = 'gate', shape = 'wall', from = [0, -1], to = [0, 1] }]
//!     missile = [{ position = [-2.5, 0], velocity = [60, 0] }]
//!     expect = [{ event = 'bounce', object = 'gate', by = 0.1 }, { figure = 'faults.tunnelled', at_most = 0 }]";
//! let scene = Scene::from_toml(text, "gate.toml")?;
//!
//! assert!(expect::check(&scene, &ModelSpec::SWEPT, 10)?.iter().all(|check| check.passed()));
//! let tunnelled = &expect::check(&scene, &ModelSpec::TRIGGER, 10)?[1];
//! assert_eq!((tunnelled.passed(), tunnelled.tick, tunnelled.missile), (false, Some(3), Some(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod count;
mod figure;

use std::fmt;

use self::count::EventCount;
use crate::diagnostic::Diagnostic;
use crate::model::ModelSpec;
use crate::scene::limits::MAX_TICKS;
use crate::scene::{Expectation, Scene};
use crate::sim::{Simulation, SimulationError};
use crate::study::{Comparison, ComparisonSetup, JudgedRun, Trace, Verdict};
use crate::world::{Budget, Event, World};

const DEFAULT_TICKS: u64 = 600;

/// What came of one expectation. It prints as a line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Check {
    /// Whether it was met.
    pub status: CheckStatus,
    /// The expectation, in words.
    pub wanted: String,
    /// What the run showed, in words; or why it cannot be tested.
    pub happened: String,
    /// The count or the figure, if there is one.
    pub value: Option<f64>,
    /// The tick of the event or fault that `happened` names.
    pub tick: Option<u64>,
    /// Its missile.
    pub missile: Option<u32>,
}

/// Whether an expectation was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckStatus {
    /// It was.
    Passed,
    /// It was not.
    Failed,
    /// It names an object or a figure that does not exist.
    Untestable,
}

impl Check {
    /// Whether the expectation was met.
    pub fn passed(&self) -> bool {
        self.status == CheckStatus::Passed
    }

    fn new(passed: bool, wanted: String, happened: String, value: Option<f64>, place: Option<(u64, u32)>) -> Self {
        let status = if passed { CheckStatus::Passed } else { CheckStatus::Failed };
        let (tick, missile) = place.unzip();
        Self { status, wanted, happened, value, tick, missile }
    }

    fn untestable(wanted: String, why: String) -> Self {
        Self { status: CheckStatus::Untestable, ..Self::new(false, wanted, why, None, None) }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "wanted {}; {}", self.wanted, self.happened)
    }
}

/// How long `carom check` runs a scene for: 600 ticks, or until the latest `by` if that is longer.
pub fn default_ticks(scene: &Scene) -> u64 {
    let deadlines = scene.expectations.iter().filter_map(|expectation| expectation.by);
    deadlines.map(|by| (by * scene.tick_rate).ceil() as u64).fold(DEFAULT_TICKS, u64::max).min(MAX_TICKS)
}

/// Tests each of the scene's expectations, in order, over `ticks` ticks under `model`.
pub fn check(scene: &Scene, model: &ModelSpec, ticks: u64) -> Result<Vec<Check>, SimulationError> {
    let mut run = CheckRun::start(scene, model, ticks)?;
    while run.step(Budget::UNLIMITED)? {}
    Ok(run.finish())
}

/// Tests each of the scene's expectations, in order, against the first `ticks` ticks of a log.
pub fn check_trace(scene: &Scene, trace: &Trace, ticks: u64) -> Result<Vec<Check>, Diagnostic> {
    scene.validate().map_err(|invalid| invalid.complaint.about(&scene.name))?;
    let mut checks = Checks::new(scene, ticks.min(trace.last_tick()));
    let verdict = checks.needs_verdict().then(|| trace.judge(&checks.setup, || ())).transpose()?;
    for (tick, event) in trace.events(scene, ticks)? {
        checks.observe(tick, &event);
    }
    Ok(checks.finish(verdict))
}

/// [`check`], a tick at a time.
pub(crate) struct CheckRun {
    checks: Checks,
    simulation: Simulation,
    /// Judging is slow, so it is done only for a figure.
    judged: Option<JudgedRun>,
    /// The events that the tick has had, until it is over and judged.
    unjudged: usize,
}

impl CheckRun {
    pub fn start(scene: &Scene, model: &ModelSpec, ticks: u64) -> Result<Self, SimulationError> {
        let simulation = Simulation::new(scene.clone(), model)?;
        let checks = Checks::new(scene, ticks);
        let judged = checks.needs_verdict().then(|| checks.setup.start(model)).transpose()?;
        Ok(Self { checks, simulation, judged, unjudged: 0 })
    }

    /// Makes the next tick, or as much of it as `budget` allows, and says whether there was any.
    pub fn step(&mut self, budget: Budget) -> Result<bool, SimulationError> {
        let tick = self.simulation.world().tick() + u64::from(!self.simulation.is_mid_tick());
        if tick > self.checks.setup.ticks {
            return Ok(false);
        }
        let events = self.simulation.step_within(budget)?;
        events.iter().for_each(|event| self.checks.observe(tick, event));
        self.unjudged += events.len();
        if !self.simulation.is_mid_tick() {
            self.judged.iter_mut().try_for_each(JudgedRun::step)?;
            self.unjudged = 0;
        }
        Ok(true)
    }

    /// In mid-tick, the events so far that finishing it will judge all at once.
    pub fn unjudged_events(&self) -> usize {
        if self.judged.is_some() { self.unjudged } else { 0 }
    }

    pub fn finish(self) -> Vec<Check> {
        self.checks.finish(self.judged.map(JudgedRun::finish))
    }
}

/// What a model's run and a log have in common.
struct Checks {
    setup: ComparisonSetup,
    /// The scene at time 0, to name objects by.
    world: World,
    /// One for each expectation that has no figure.
    counts: Vec<EventCount>,
}

impl Checks {
    fn new(scene: &Scene, ticks: u64) -> Self {
        let counted = scene.expectations.iter().filter(|expectation| expectation.figure.is_none());
        Self {
            counts: counted.map(|expectation| EventCount::new(expectation, scene)).collect(),
            world: World::new(scene.clone()),
            setup: ComparisonSetup::usual(scene, ticks),
        }
    }

    fn needs_verdict(&self) -> bool {
        self.counts.len() < self.setup.scene.expectations.len()
    }

    fn observe(&mut self, tick: u64, event: &Event) {
        self.counts.iter_mut().for_each(|count| count.observe(tick, event));
    }

    fn finish(self, verdict: Option<Verdict>) -> Vec<Check> {
        let end = self.setup.ticks as f64 / self.setup.scene.tick_rate;
        let comparison = Comparison::new(self.setup, Vec::from_iter(verdict));
        let mut counts = self.counts.iter();
        let check = |expectation: &Expectation| match &expectation.figure {
            Some(path) => Some(figure::check(expectation, path, &comparison, comparison.verdicts().first()?)),
            None => Some(counts.next()?.check(&self.world, end)),
        };
        comparison.setup.scene.expectations.iter().filter_map(check).collect()
    }
}

/// The values that pass, both ends included.
#[derive(Clone, Copy)]
struct Bounds {
    min: Option<f64>,
    max: Option<f64>,
}

impl Bounds {
    fn of(&Expectation { at_least, at_most, .. }: &Expectation) -> Self {
        Self { min: at_least.or(at_most.is_none().then_some(1.0)), max: at_most }
    }

    fn is_short(self, value: f64) -> bool {
        self.min.is_some_and(|min| value < min)
    }

    fn is_over(self, value: f64) -> bool {
        self.max.is_some_and(|max| value > max)
    }

    fn holds(self, value: f64) -> bool {
        !self.is_short(value) && !self.is_over(value)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => write!(out, "exactly {min}"),
            (Some(min), Some(max)) => write!(out, "{min} to {max}"),
            (None, Some(max)) => write!(out, "at most {max}"),
            (min, None) => write!(out, "at least {}", min.unwrap_or_default()),
        }
    }
}
