//! Guesses at what a model would cost, made so that the window never freezes on one.

use crate::model::{Family, ModelSpec};
use crate::scene::Scene;
use crate::sim::Simulation;

/// More missiles than this are too many for Rapier to fly in a window.
pub(super) const CROWD: u64 = 5000;
/// Seconds that running a play again under another model may take.
const CATCH_UP_BUDGET: f64 = 0.7;
/// A tick costs about as much as this many more missiles would.
const OVERHEAD: u64 = 10;

/// Whether `model` could be run up to where `simulation` is, with no wait to speak of.
pub(super) fn can_catch_up(simulation: &Simulation, model: &ModelSpec) -> bool {
    let seconds_a_missile_tick = if is_rapier(model) { 3e-6 } else { 5e-8 };
    let missile_ticks = simulation.world().tick() as f64 * (simulation.summary().alive + OVERHEAD) as f64;
    missile_ticks * seconds_a_missile_tick <= CATCH_UP_BUDGET
}

/// Whether `model` can play `scene` at all.
pub(in crate::app::sandbox) fn suits(model: &ModelSpec, scene: &Scene) -> bool {
    let first_volleys: u64 = scene.emitters.iter().map(|emitter| u64::from(emitter.count)).sum();
    first_volleys <= model.describe().max_live_missiles
}

fn is_rapier(model: &ModelSpec) -> bool {
    model.describe().family == Family::Engine
}
