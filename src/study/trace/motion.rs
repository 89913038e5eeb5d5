//! What a log shows of each missile's motion: when each row was, how well it is known, and its velocity.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::clock::Clock;
use super::{Sample, Trace, flights};
use crate::Simulation;
use crate::diagnostic::Complaint;
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::study::Spread;
use crate::study::allowance::Uncertainty;
use crate::study::judge::{Body, Sighting, Stage};
use crate::world::{Missile, World};

/// What holds for a log as a whole is measured on so many of its first rows.
const MEASURED_ROWS: usize = 50_000;
/// If a log's paths show no rounding, its short numbers are taken to be good to this share of the radius.
const UNSEEN_ROUNDING: f64 = 1.0 / 32.0;

/// A log, made ready for the judge.
pub(super) struct Motion {
    /// By tick, then id.
    pub samples: Arc<Vec<Sample>>,
    pub clock: Clock,
    pub uncertainty: Uncertainty,
    /// For each row, the velocity that its positions imply and how well. Empty if every row has one.
    implied: Vec<(DVec2, f64)>,
    /// The layer and mass of each id that has its own.
    bodies: BTreeMap<u32, Missile>,
}

/// The places among `samples` of each missile's rows, a life at a time.
pub(super) struct Lives<'a> {
    samples: &'a [Sample],
    order: Vec<u32>,
}

impl<'a> Lives<'a> {
    pub fn of(samples: &'a [Sample]) -> Self {
        let mut order = Vec::from_iter(0..samples.len() as u32);
        order.sort_by_key(|&index| samples[index as usize].missile);
        Self { samples, order }
    }

    pub fn of_first(samples: &'a [Sample]) -> Self {
        Self::of(&samples[..samples.len().min(MEASURED_ROWS)])
    }

    pub fn each(&self) -> impl Iterator<Item = &[u32]> {
        self.order.chunk_by(|&one, &next| {
            let [one, next] = [one, next].map(|index| &self.samples[index as usize]);
            (one.missile, one.tick + 1) == (next.missile, next.tick) && !next.jumps
        })
    }

    /// Every run of `N` rows of one life, `stride` ticks apart.
    pub fn runs<const N: usize>(&self, stride: usize) -> impl Iterator<Item = [&'a Sample; N]> {
        let windows = self.each().flat_map(move |life| life.windows((N - 1) * stride + 1));
        windows.map(move |window| std::array::from_fn(|place| &self.samples[window[place * stride] as usize]))
    }
}

impl Motion {
    pub fn new(trace: &Trace, scene: &Scene) -> Result<Self, Complaint> {
        let (log, scale) = (&trace.log, trace.options.scale);
        let lives = Lives::of_first(trace.samples());
        let least_radius = trace.samples().iter().map(|sample| sample.radius).fold(f64::INFINITY, f64::min);
        let mut uncertainty = Uncertainty {
            position: (log.position_noise * scale).min(least_radius),
            velocity: log.velocity_noise * scale,
        };
        let clock = Clock::of(trace, scene, &lives, &mut uncertainty)?;

        // Short numbers may be exact, as in a log made by hand. Rounded ones bend a free flight in most of its steps.
        let moving = lives.runs::<3>(1).filter(|rows| rows[0].position != rows[2].position);
        let bends = Vec::from_iter(moving.map(|rows| clock.bend(rows, scene.gravity) / uncertainty.position));
        if bends.iter().any(|&bend| bend < 1e-3) && !bends.iter().any(|bend| (1e-3..6.0).contains(bend)) {
            uncertainty.position = uncertainty.position.min(UNSEEN_ROUNDING * least_radius);
        }
        // Nor can velocities be rounded by more than the movement between rows shows them to be.
        let mismatch = |[from, to]: [&Sample; 2]| {
            let moved = (to.position - from.position) / (clock.time(to.tick) - clock.time(from.tick));
            Some((moved - from.velocity?.midpoint(to.velocity?)).abs().max_element())
        };
        let hidden = 2.0 * uncertainty.position * scene.tick_rate + scene.gravity.length() / scene.tick_rate;
        let mismatches = lives.runs(1).filter_map(mismatch).filter(|&it| it <= uncertainty.velocity + hidden);
        let mismatches = Vec::from_iter(mismatches);
        if let Some(spread) = Spread::of(mismatches.iter().copied()).filter(|_| 2 * mismatches.len() > bends.len()) {
            uncertainty.velocity = uncertainty.velocity.min(2.0 * spread.p95 + hidden);
        }
        Ok(Self { samples: trace.samples.clone(), clock, uncertainty, implied: Vec::new(), bodies: BTreeMap::new() })
    }

    /// Works out what the rows leave out, now that the laws of flight are known.
    pub fn complete(&mut self, scene: &Scene, stage: &Stage) {
        if self.samples.iter().any(|sample| sample.velocity.is_none()) {
            self.implied = flights::velocities(self, stage);
        }
        self.bodies.extend(fired_by(scene, &stage.world, self.samples.last().map_or(0, |last| last.tick)));
    }

    pub fn body(&self, sample: &Sample) -> Body {
        let Sample { missile: id, position, radius, aspect, .. } = *sample;
        let (velocity, spin) = (sample.velocity.unwrap_or_default(), sample.spin.map_or(f64::NAN, f64::from));
        let usual = self.bodies.get(&id).map_or(Body::default().missile, |it| *it);
        let mass = if sample.mass > 0.0 { sample.mass.into() } else { usual.mass };
        let missile = Missile { id, position, velocity, radius, spin, mass, ..usual };
        let half = (aspect > 0.0).then(|| DVec2::new(aspect.into(), aspect.recip().into()).max(DVec2::ONE) * radius);
        Body { missile, half }
    }

    /// The row at `index` for the judge, which is told nothing yet of the rows around it.
    pub fn sighting(&self, index: usize) -> Sighting {
        let (sample, mut uncertainty) = (&self.samples[index], self.uncertainty);
        let mut body = self.body(sample);
        if sample.velocity.is_none() {
            // A flight that is fitted to rounded rows may run on a little past its bounce.
            (body.missile.velocity, uncertainty.velocity) = self.implied[index];
            uncertainty.position *= 2.0;
        }
        Sighting { body, uncertainty, next: None, is_first: sample.jumps, top_speed: body.missile.velocity.length() }
    }
}

/// A table names no layers or masses, so each missile takes those of the scene's missile with the same id, if any.
fn fired_by(scene: &Scene, world: &World, last_tick: u64) -> Vec<(u32, Missile)> {
    let matters = scene.missiles_collide || scene.reflectors.iter().any(|it| it.layers.is_some());
    let bare = || Scene { reflectors: Vec::new(), missiles_collide: false, ..scene.clone() };
    let is_needed = matters && scene.missiles.len() + scene.emitters.len() > 0;
    let Some(Ok(mut own)) = is_needed.then(|| Simulation::new(bare(), &ModelSpec::SWEPT)) else { return Vec::new() };
    let mut fired = own.missiles();
    while !scene.emitters.is_empty() && own.world().tick() < last_tick && own.step_quietly().is_ok() {
        fired.extend(own.just_emitted());
    }
    let layer = |missile: &Missile| world.find_layer(own.world().layer_name(missile.layer));
    fired.iter().map(|missile| (missile.id, Missile { layer: layer(missile), ..*missile })).collect()
}
