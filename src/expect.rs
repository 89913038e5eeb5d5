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

use std::collections::BTreeSet;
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
    let mut checks = Checks::new(trace.cast(scene)?, ticks.min(trace.last_tick()));
    let judge = |pattern: &Option<String>| {
        let mut run = trace.start(scene)?.limited_to(pattern.as_deref());
        run.run_to(checks.setup.ticks, || ());
        Ok(run.finish())
    };
    let verdicts = checks.patterns.iter().map(judge).collect::<Result<_, Diagnostic>>()?;
    if !checks.counts.is_empty() {
        trace.each_event(scene, ticks, |tick, event| checks.observe(tick, &event))?;
    }
    Ok(checks.finish(verdicts))
}

/// [`check`], a tick at a time.
pub(crate) struct CheckRun {
    checks: Checks,
    simulation: Simulation,
    /// Judging is slow, so it is done only for a figure.
    judged: Vec<JudgedRun>,
    /// The events that the tick has had, until it is over and judged.
    unjudged: usize,
}

impl CheckRun {
    pub fn start(scene: &Scene, model: &ModelSpec, ticks: u64) -> Result<Self, SimulationError> {
        let simulation = Simulation::new(scene.clone(), model)?;
        let checks = Checks::new(scene.clone(), ticks);
        let start = |pattern: &Option<String>| Ok(checks.setup.start(model)?.limited_to(pattern.as_deref()));
        let judged = checks.patterns.iter().map(start).collect::<Result<_, SimulationError>>()?;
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
        self.unjudged * self.judged.len()
    }

    /// A sentence for each kind of mishap that the run has had.
    pub fn mishaps(&self) -> impl Iterator<Item = String> + use<> {
        self.simulation.mishaps().sentences()
    }

    pub fn finish(self) -> Vec<Check> {
        self.checks.finish(self.judged.into_iter().map(JudgedRun::finish).collect())
    }
}

/// What a model's run and a log have in common.
struct Checks {
    setup: ComparisonSetup,
    /// The scene at time 0, to name objects by.
    world: World,
    /// One for each expectation that has no figure.
    counts: Vec<EventCount>,
    /// The objects that figures are limited to, each once. Every one takes a verdict of its own.
    patterns: Vec<Option<String>>,
}

impl Checks {
    fn new(scene: Scene, ticks: u64) -> Self {
        let (figured, counted): (Vec<_>, Vec<_>) = scene.expectations.iter().partition(|it| it.figure.is_some());
        let patterns = BTreeSet::from_iter(figured.into_iter().map(|expectation| expectation.object.clone()));
        Self {
            counts: counted.into_iter().map(|expectation| EventCount::new(expectation, &scene)).collect(),
            patterns: patterns.into_iter().collect(),
            setup: ComparisonSetup::usual(&scene, ticks),
            world: World::new(scene),
        }
    }

    fn observe(&mut self, tick: u64, event: &Event) {
        self.counts.iter_mut().for_each(|count| count.observe(tick, event));
    }

    fn finish(self, verdicts: Vec<Verdict>) -> Vec<Check> {
        let end = self.setup.ticks as f64 / self.setup.scene.tick_rate;
        let comparison = Comparison::new(self.setup, verdicts);
        let mut counts = self.counts.iter();
        let check = |expectation: &Expectation| match &expectation.figure {
            Some(path) => {
                let verdict = &comparison.verdicts()[self.patterns.binary_search(&expectation.object).ok()?];
                Some(figure::check(expectation, path, &comparison, verdict))
            }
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
