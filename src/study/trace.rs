//! A log of missiles from another engine, judged as a model is.

mod columns;
mod inference;
mod numbers;
mod read;
mod velocity;

use std::collections::BTreeMap;

use glam::DVec2;

use self::inference::BounceInference;
use super::verdict::VerdictBuilder;
use super::{ComparisonSetup, Divergence, Judge, Spread, Verdict};
use crate::Simulation;
use crate::diagnostic::{Complaint, Diagnostic};
use crate::model::ModelSpec;
use crate::scene::{Scene, Shot};
use crate::world::{Missile, World};

/// Logged velocities may differ from the movement between rows by this ratio before the log is refused.
const PACE_MISMATCH: f64 = 1.15;

/// How a log's numbers become the scene's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TraceOptions {
    /// In the scene's units, for rows that give none.
    pub missile_radius: f64,
    /// The scene's units in one of the log's.
    pub scale: f64,
    /// The log's y points down.
    pub flip_y: bool,
    /// The arena's centre, in the log's coordinates.
    pub origin: DVec2,
}

impl Default for TraceOptions {
    fn default() -> Self {
        Self { missile_radius: 0.1, scale: 1.0, flip_y: false, origin: DVec2::ZERO }
    }
}

/// One row of a log, in the scene's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub tick: u64,
    pub missile: u32,
    pub position: DVec2,
    pub velocity: Option<DVec2>,
    pub radius: f64,
}

/// Where each missile was at each tick.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trace {
    origin: String,
    /// By tick, then missile; never empty.
    samples: Vec<Sample>,
    /// How far the log's rounding may have moved a position.
    noise: f64,
}

impl Trace {
    /// The largest log that is read.
    pub const MAX_BYTES: usize = 256 << 20;

    /// The missiles at the end of `tick`, by id.
    pub fn at(&self, tick: u64) -> &[Sample] {
        let rest = &self.samples[self.samples.partition_point(|sample| sample.tick < tick)..];
        &rest[..rest.partition_point(|sample| sample.tick == tick)]
    }

    pub fn last_tick(&self) -> u64 {
        self.samples.last().map_or(0, |sample| sample.tick)
    }

    /// Judges the log as a run of the setup's scene, calling `ticked` after each tick.
    pub fn judge(&self, setup: &ComparisonSetup, mut ticked: impl FnMut()) -> Result<Verdict, Diagnostic> {
        self.check_against(&setup.scene).map_err(|complaint| complaint.about(&self.origin))?;
        let mut world = World::new(Scene { zones: Vec::new(), ..setup.scene.clone() });
        let (gravity, dt) = (setup.scene.gravity, world.dt());
        let completed = Self { samples: velocity::completed(&self.samples, gravity, dt, self.noise), ..self.clone() };
        let bodies = self.bodies(setup, &mut world);
        let missiles_at = |tick| -> Vec<Missile> {
            let missile = |&Sample { missile, position, velocity, radius, .. }: &Sample| Missile {
                position,
                velocity: velocity.unwrap_or_default(),
                radius,
                ..bodies[&missile]
            };
            completed.at(tick).iter().map(missile).collect()
        };

        let ids: Vec<u32> = bodies.keys().copied().collect();
        let mut verdict = VerdictBuilder::new("trace".into(), None, &setup.reference, &world, &ids);
        let (mut judge, mut divergence, mut before) = (Judge::with_noise(self.noise), None, missiles_at(0));
        verdict.observe(&world, &[], &before);
        for tick in 1..=setup.ticks.min(self.last_tick()) {
            judge.meet(&world, &before);
            world.advance();
            let after = missiles_at(tick);
            let (events, diverged) = BounceInference { world: &world, noise: self.noise }.infer(&before, &after);
            divergence = divergence.or(diverged.map(|missile| Divergence { tick, missile }));
            verdict.observe(&world, &events, &after);
            verdict.record(judge.judge_tick(&world, &events, &after));
            before = after;
            ticked();
        }
        Ok(verdict.finish(&world, divergence, None))
    }

    /// A log names no layers or masses, so each missile takes those of the scene's missile with the same id, if any.
    fn bodies(&self, setup: &ComparisonSetup, world: &mut World) -> BTreeMap<u32, Missile> {
        let Shot { position, velocity, radius, mass, layer } = Shot::new(DVec2::ZERO, DVec2::ZERO);
        let layer = world.layer_named(&layer);
        let plain = |id| (id, Missile { id, position, velocity, radius, mass, layer });
        let mut bodies: BTreeMap<_, _> = self.samples.iter().map(|sample| plain(sample.missile)).collect();
        let layered = setup.scene.reflectors.iter().any(|reflector| reflector.layers.is_some());
        let bare = || Scene { reflectors: Vec::new(), missiles_collide: false, ..setup.scene.clone() };
        let Some(Ok(mut own)) = layered.then(|| Simulation::new(bare(), &ModelSpec::SWEPT)) else { return bodies };
        let mut fired = own.missiles();
        while own.world().tick() < setup.ticks.min(self.last_tick()) && own.step_quietly().is_ok() {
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

#[cfg(test)]
mod tests;
