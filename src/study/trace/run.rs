//! A log, fed to the judge tick by tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::inference::BounceInference;
use super::{Sample, Trace, velocity};
use crate::Simulation;
use crate::diagnostic::{Complaint, Diagnostic};
use crate::model::ModelSpec;
use crate::scene::{Scene, Shot};
use crate::study::verdict::VerdictBuilder;
use crate::study::{ComparisonSetup, Divergence, Findings, Judge, Spread, Verdict};
use crate::world::{Event, Missile, World};

/// Logged velocities may differ from the movement between rows by this ratio before the log is refused.
const PACE_MISMATCH: f64 = 1.15;

/// A log, judged as far as some tick.
#[derive(Clone)]
pub(crate) struct TraceRun {
    completed: Trace,
    bodies: Arc<BTreeMap<u32, Missile>>,
    noise: f64,
    world: World,
    events: Vec<Event>,
    judge: Judge,
    verdict: VerdictBuilder,
}

impl TraceRun {
    /// Judges the next tick.
    pub fn step(&mut self) -> Findings {
        let before = self.missiles();
        self.judge.meet(&self.world, &before);
        self.world.advance();
        let (world, after) = (&self.world, self.missiles());
        let (events, diverged) = BounceInference { world, noise: self.noise }.infer(&before, &after);
        diverged.into_iter().for_each(|missile| self.verdict.diverged(Divergence { tick: world.tick(), missile }));
        self.verdict.observe(world, &events, &after);
        let findings = self.judge.judge_tick(world, &events, &after);
        self.verdict.record(&findings);
        self.events = events;
        findings
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The figures and faults so far. It has no close-ups, and nothing that takes a model's run.
    pub fn verdict(&self) -> Verdict {
        self.verdict.so_far(&self.judge.close(&self.world))
    }

    fn missiles(&self) -> Vec<Missile> {
        let missile = |&Sample { missile, position, velocity, radius, .. }: &Sample| Missile {
            position,
            velocity: velocity.unwrap_or_default(),
            radius,
            ..self.bodies[&missile]
        };
        self.completed.at(self.world.tick()).iter().map(missile).collect()
    }
}

impl Trace {
    /// The log at tick 0 of `scene`, to be judged a tick at a time.
    pub(crate) fn start(&self, scene: &Scene) -> Result<TraceRun, Diagnostic> {
        self.start_against(&ModelSpec::SWEPT, scene)
    }

    /// Judges the log as a run of the setup's scene, calling `ticked` after each tick.
    pub(crate) fn judge(&self, setup: &ComparisonSetup, mut ticked: impl FnMut()) -> Result<Verdict, Diagnostic> {
        let mut run = self.start_against(&setup.reference, &setup.scene)?;
        for _ in 0..setup.ticks.min(self.last_tick()) {
            run.step();
            ticked();
        }
        run.verdict.record(&run.judge.close(&run.world));
        Ok(run.verdict.finish(&run.world))
    }

    /// What happened in its first `ticks` ticks, each with its tick: the bounces that it shows, and the zones that its
    /// paths cross.
    pub(crate) fn events(&self, scene: &Scene, ticks: u64) -> Result<Vec<(u64, Event)>, Diagnostic> {
        let (mut run, mut events) = (self.start(scene)?, Vec::new());
        for tick in 1..=ticks.min(self.last_tick()) {
            run.step();
            events.extend(run.events.iter().map(|&event| (tick, event)));
        }
        Ok(events)
    }

    fn start_against(&self, reference: &ModelSpec, scene: &Scene) -> Result<TraceRun, Diagnostic> {
        self.check_against(scene).map_err(|complaint| complaint.about(&self.log.origin))?;
        let mut world = World::new(Scene { zones: Vec::new(), ..scene.clone() });
        let smallest = self.samples.iter().map(|sample| sample.radius).fold(f64::INFINITY, f64::min);
        let noise = (self.log.position_noise * self.options.scale).min(smallest / 32.0);
        let samples = velocity::completed(&self.samples, scene.gravity, world.dt(), noise).into();
        let bodies = self.bodies(scene, &mut world);
        let ids: Vec<u32> = bodies.keys().copied().collect();
        let verdict = VerdictBuilder::new("trace".into(), None, reference, &world, &ids);
        let (completed, judge) = (Self { samples, ..self.clone() }, Judge::with_noise(noise));
        let mut run = TraceRun { completed, bodies: bodies.into(), noise, world, events: Vec::new(), judge, verdict };
        run.verdict.observe(&run.world, &[], &run.missiles());
        Ok(run)
    }

    /// A log names no layers or masses, so each missile takes those of the scene's missile with the same id, if any.
    fn bodies(&self, scene: &Scene, world: &mut World) -> BTreeMap<u32, Missile> {
        let Shot { position, velocity, radius, mass, layer, spin } = Shot::new(DVec2::ZERO, DVec2::ZERO);
        let layer = world.layer_named(&layer);
        let plain = |id| (id, Missile { id, position, velocity, radius, mass, layer, spin });
        let mut bodies: BTreeMap<_, _> = self.samples.iter().map(|sample| plain(sample.missile)).collect();
        let layered = scene.reflectors.iter().any(|reflector| reflector.layers.is_some());
        let bare = || Scene { reflectors: Vec::new(), missiles_collide: false, ..scene.clone() };
        let Some(Ok(mut own)) = layered.then(|| Simulation::new(bare(), &ModelSpec::SWEPT)) else { return bodies };
        let mut fired = own.missiles();
        while own.world().tick() < self.last_tick() && own.step_quietly().is_ok() {
            fired.extend(own.just_emitted());
        }
        for missile in fired {
            let layer = world.layer_named(own.world().layer_name(missile.layer));
            bodies.entry(missile.id).and_modify(|body| *body = Missile { layer, ..missile });
        }
        bodies
    }

    /// Refuses a log that is plainly in other units than `scene`: every figure would be nonsense.
    fn check_against(&self, scene: &Scene) -> Result<(), Complaint> {
        let half = scene.arena.size / 2.0;
        let outside = |sample: &&Sample| sample.position.abs().cmpgt(half + sample.radius).any();
        let first_rows = self.at(self.samples[0].tick);
        if first_rows.iter().all(|sample| outside(&sample))
            && 2 * self.samples.iter().filter(outside).count() > self.samples.len()
        {
            return Err(Complaint::new(
                format!("its missiles are outside the scene's {} x {} arena", scene.arena.size.x, scene.arena.size.y),
                "say where the arena's centre is with --origin X,Y, and convert pixels with --scale and --flip-y",
            ));
        }
        let pace = |sample: &Sample| {
            let later = self.at(sample.tick + 1);
            let next = later[later.binary_search_by_key(&sample.missile, |next| next.missile).ok()?];
            let (velocity, pull) = (sample.velocity?, scene.gravity / scene.tick_rate);
            let steady = next.velocity?.distance(velocity + pull) < 0.01 * velocity.length();
            steady.then(|| next.position.distance(sample.position) * scene.tick_rate / (velocity + pull / 2.0).length())
        };
        match Spread::of(self.samples.iter().filter_map(pace)).filter(|_| self.samples.len() > 10) {
            Some(Spread { median, p95, .. }) if median > PACE_MISMATCH || p95 < PACE_MISMATCH.recip() => {
                Err(Complaint::new(
                    format!(
                        "at {} ticks a second its missiles move {median:.3} times as fast as vx and vy say",
                        scene.tick_rate
                    ),
                    "set the scene's tick_rate to the engine's, and log velocities in units a second or leave them out",
                ))
            }
            _ => Ok(()),
        }
    }
}
