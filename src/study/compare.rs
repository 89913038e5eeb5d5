//! Runs a scene under several models, and judges each.

mod json;
mod text;

use std::time::{Duration, Instant};

use glam::DVec2;

use super::{DEFAULT_TOLERANCE, Divergence, Engine, Observer, Verdict};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::world::{Event, EventKind, Missile, World};
use crate::{Simulation, SimulationError};

/// Two runs have diverged once a missile is this share of its radius from its twin.
const DIVERGED: f64 = 1e-6;

/// Judges each of `models` against the exact one, over `ticks` ticks of `scene`.
pub fn compare(scene: &Scene, models: &[ModelSpec], ticks: u64) -> Result<Comparison, SimulationError> {
    let setup = ComparisonSetup::usual(scene, ticks);
    let verdicts = models.iter().map(|model| setup.judge(model, || ())).collect::<Result<_, _>>()?;
    Ok(Comparison::new(setup, verdicts))
}

/// The terms on which models are judged.
#[derive(Clone, Debug)]
pub(crate) struct ComparisonSetup {
    pub scene: Scene,
    pub ticks: u64,
    /// The reference for angles, contacts, lag and divergence. Faults are matters of geometry and need none.
    pub reference: ModelSpec,
    /// The 95th percentile of the angle error that still passes, in degrees.
    pub tolerance: f64,
}

/// The verdicts on several models for one scene. It prints as `carom compare` does.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) setup: ComparisonSetup,
    verdicts: Vec<Verdict>,
    /// What the game runs in, if that is known.
    pub(crate) engine: Option<Engine>,
    /// For a capture: its world as it starts and is best drawn, and the origin and the axes that take places there.
    pub(crate) picture: Option<(Scene, (DVec2, DVec2))>,
}

impl Comparison {
    pub(crate) fn new(setup: ComparisonSetup, verdicts: Vec<Verdict>) -> Self {
        Self { setup, verdicts, engine: None, picture: None }
    }

    /// One for each model, in the order given.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Travel per tick over the sum of the radii. A model that adds speed of its own does not get to raise it.
    pub(crate) fn travel(&self) -> Option<f64> {
        self.verdicts.iter().filter_map(|verdict| verdict.travel).reduce(f64::min)
    }
}

impl ComparisonSetup {
    /// Against the exact model, with the default tolerance.
    pub fn usual(scene: &Scene, ticks: u64) -> Self {
        Self { scene: scene.clone(), ticks, reference: ModelSpec::SWEPT, tolerance: DEFAULT_TOLERANCE }
    }

    /// Runs and judges one model, calling `ticked` after each tick.
    pub fn judge(&self, model: &ModelSpec, mut ticked: impl FnMut()) -> Result<Verdict, SimulationError> {
        let mut run = self.start(model)?;
        for _ in 0..self.ticks {
            run.step()?;
            ticked();
        }
        Ok(run.finish())
    }

    /// One model at time 0, to be judged a tick at a time.
    pub fn start(&self, model: &ModelSpec) -> Result<JudgedRun, SimulationError> {
        let simulation = Simulation::new(self.scene.clone(), model)?;
        let reference =
            (*model != self.reference).then(|| Simulation::new(self.scene.clone(), &self.reference)).transpose()?;
        let ids: Vec<u32> = (0..self.missiles_fired()).collect();
        let observer = Observer::against(&self.reference, &simulation, usize::MAX, &ids);
        Ok(JudgedRun { simulation, reference, observer, divergence: None, stopwatch: Stopwatch::default() })
    }

    fn missiles_fired(&self) -> u32 {
        let emitters = self.scene.emitters.iter();
        let emitted = emitters.map(|it| it.count.saturating_mul(it.volleys_by(self.ticks, self.scene.tick_rate)));
        emitted.fold(self.scene.missiles.len() as u32, u32::saturating_add)
    }
}

/// One model's run of a scene, judged as it goes.
#[derive(Clone)]
pub(crate) struct JudgedRun {
    simulation: Simulation,
    /// The reference's run of the same scene, until the two diverge.
    reference: Option<Simulation>,
    observer: Observer,
    divergence: Option<Divergence>,
    stopwatch: Stopwatch,
}

impl JudgedRun {
    /// Counts only what happens at the objects that fit `pattern`.
    pub fn limited_to(mut self, pattern: Option<&str>) -> Self {
        self.observer.limit_to(pattern);
        self
    }

    /// Makes one tick and judges it.
    pub fn step(&mut self) -> Result<(), SimulationError> {
        let Self { simulation, observer, stopwatch, .. } = self;
        let alive = simulation.summary().alive;
        let events = stopwatch.time(|| simulation.step())?.to_vec();
        stopwatch.missile_ticks += alive + simulation.just_emitted().count() as u64;
        observer.observe(simulation, &events);
        if let Some(reference) = &mut self.reference {
            reference.step_quietly()?;
            if let Some(missile) =
                first_diverged(simulation.world(), &events, &simulation.missiles(), &reference.missiles())
            {
                (self.divergence, self.reference) =
                    (Some(Divergence { tick: simulation.world().tick(), missile }), None);
            }
        }
        Ok(())
    }

    /// The verdict on the ticks made so far.
    pub fn finish(self) -> Verdict {
        let verdict = self.observer.finish(self.simulation.world());
        Verdict { first_divergence: self.divergence, cost: self.stopwatch.cost(), ..verdict }
    }
}

/// The lowest id that is in one run and not the other, or is not in the same place in both. One that had no `events` in
/// the last tick may be as far off as an integrator's error has grown.
fn first_diverged(world: &World, events: &[Event], ours: &[Missile], theirs: &[Missile]) -> Option<u32> {
    let drift = 0.55 * world.scene().gravity.length() * world.dt() * world.time();
    let apart = |(one, twin): &(&Missile, &Missile)| {
        let miss = one.position.distance(twin.position) - DIVERGED * one.radius - 1e-9 * one.position.length();
        let has_turned = || {
            one.velocity.distance(twin.velocity) > DIVERGED * (one.velocity.length() + drift / world.time())
                || events.iter().any(|event| event.missile == one.id && event.kind == EventKind::Bounce)
        };
        one.id != twin.id || miss > drift || miss > 0.0 && has_turned()
    };
    let common = ours.len().min(theirs.len());
    let extra = ours.get(common).or(theirs.get(common)).map(|missile| missile.id);
    ours.iter().zip(theirs).find(apart).map(|(one, twin)| one.id.min(twin.id)).or(extra)
}

/// The time spent in a model's own steps.
#[derive(Clone, Default)]
struct Stopwatch {
    spent: Duration,
    missile_ticks: u64,
}

impl Stopwatch {
    fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        // The web has no `Instant`.
        let started = (!cfg!(target_arch = "wasm32")).then(Instant::now);
        let result = work();
        self.spent += started.map_or(Duration::ZERO, |started| started.elapsed());
        result
    }

    fn cost(&self) -> Option<f64> {
        (self.missile_ticks > 0 && !self.spent.is_zero())
            .then(|| self.spent.as_nanos() as f64 / self.missile_ticks as f64)
    }
}
