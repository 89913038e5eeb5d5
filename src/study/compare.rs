//! Runs a scene under several models, and judges each.

mod text;

use std::time::{Duration, Instant};

use super::verdict::Minutes;
use super::{DEFAULT_TOLERANCE, Divergence, Judge, Verdict};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::world::{Missile, World};
use crate::{Simulation, SimulationError};

/// Two runs have diverged once a missile is this share of its radius from its twin.
const DIVERGED: f64 = 1e-6;

/// Judges each of `models` against the exact one, over `ticks` ticks of `scene`.
pub fn compare(scene: &Scene, models: &[ModelSpec], ticks: u64) -> Result<Comparison, SimulationError> {
    let setup =
        ComparisonSetup { scene: scene.clone(), ticks, reference: ModelSpec::SWEPT, tolerance: DEFAULT_TOLERANCE };
    let verdicts = models.iter().map(|model| setup.judge(model, || ())).collect::<Result<_, _>>()?;
    Ok(Comparison::new(setup, verdicts))
}

/// The terms on which models are judged.
#[derive(Clone, Debug)]
pub(crate) struct ComparisonSetup {
    pub scene: Scene,
    pub ticks: u64,
    /// The yardstick of angles, contacts, lag and divergence. Faults are matters of geometry and need none.
    pub reference: ModelSpec,
    /// The 95th percentile of the angle error that still passes, in degrees.
    pub tolerance: f64,
}

/// The verdicts on several models for one scene. It prints as `carom compare` does.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) setup: ComparisonSetup,
    verdicts: Vec<Verdict>,
    /// The scene, ready to name what faults were at.
    pub(crate) world: World,
}

impl Comparison {
    pub(crate) fn new(setup: ComparisonSetup, verdicts: Vec<Verdict>) -> Self {
        Self { world: World::new(setup.scene.clone()), setup, verdicts }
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
    /// Runs and judges one model, calling `ticked` after each tick.
    pub fn judge(&self, model: &ModelSpec, mut ticked: impl FnMut()) -> Result<Verdict, SimulationError> {
        let mut simulation = Simulation::new(self.scene.clone(), model)?;
        let mut twin =
            (*model != self.reference).then(|| Simulation::new(self.scene.clone(), &self.reference)).transpose()?;
        let ids: Vec<u32> = (0..self.missiles_fired()).collect();
        let mut minutes =
            Minutes::new(model.to_string(), Some(model.clone()), &self.reference, simulation.world(), &ids);
        let (mut judge, mut meter) = (Judge::default(), Meter::default());
        let (mut events, mut living, mut divergence) = (Vec::new(), simulation.missiles(), None);
        judge.meet(simulation.world(), &living);
        minutes.watch(simulation.world(), &[], &living);

        for tick in 1..=self.ticks {
            meter.time(|| simulation.step())?.clone_into(&mut events);
            let emitted: Vec<_> = simulation.just_emitted().collect();
            meter.missile_ticks += (living.len() + emitted.len()) as u64;
            living = simulation.missiles();
            minutes.watch(simulation.world(), &[], &emitted);
            minutes.watch(simulation.world(), &events, &living);
            minutes.record(judge.observe(&simulation, &events, &living));
            if let (Some(twin), None) = (&mut twin, divergence) {
                twin.step_quietly()?;
                divergence = first_astray(&living, &twin.missiles()).map(|missile| Divergence { tick, missile });
            }
            ticked();
        }
        minutes.record(judge.close(simulation.world()));
        Ok(minutes.finish(simulation.world(), divergence, meter.cost()))
    }

    fn missiles_fired(&self) -> u32 {
        let emitters = self.scene.emitters.iter();
        let emitted = emitters.map(|it| it.count.saturating_mul(it.volleys_by(self.ticks, self.scene.tick_rate)));
        emitted.fold(self.scene.missiles.len() as u32, u32::saturating_add)
    }
}

/// The lowest id that is in one list and not the other, or is not in the same place in both.
fn first_astray(ours: &[Missile], theirs: &[Missile]) -> Option<u32> {
    let apart = |(one, twin): &(&Missile, &Missile)| {
        one.id != twin.id || one.position.distance(twin.position) > DIVERGED * one.radius + 1e-9 * one.position.length()
    };
    let common = ours.len().min(theirs.len());
    let extra = ours.get(common).or(theirs.get(common)).map(|missile| missile.id);
    ours.iter().zip(theirs).find(apart).map(|(one, twin)| one.id.min(twin.id)).or(extra)
}

/// The time spent in a model's own steps.
#[derive(Default)]
struct Meter {
    spent: Duration,
    missile_ticks: u64,
}

impl Meter {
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
