//! Where shots would go if they were fired now.

use glam::DVec2;

use crate::scene::{Item, Shot};
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::{Budget, EventKind};

/// A path ends at this bounce: beyond it, the smallest move of the pointer sends it anywhere.
const BOUNCES: u32 = 5;
/// A path ends after crossing the arena this many times, after this many ticks, or where the missile comes to rest.
const CROSSINGS: f64 = 1.5;
const TICKS: u32 = 600;
/// The paths shown for one volley, and in all.
const PER_VOLLEY: u32 = 5;
const MAX_SHOTS: usize = 20;

/// The shots that stand for these items: a missile itself, and a few from across an emitter's volley.
pub(crate) fn sample_shots(items: impl Iterator<Item = Item>) -> Vec<Shot> {
    let samples = |item| match item {
        Item::Missile(shot) => vec![shot],
        Item::Emitter(emitter) => {
            let shown = emitter.count.min(PER_VOLLEY);
            let index = |sample| u64::from(sample) * u64::from(emitter.count - 1) / u64::from((shown - 1).max(1));
            (0..shown).map(|sample| emitter.shot(index(sample) as u32)).collect()
        }
        Item::Reflector(_) | Item::Zone(_) => Vec::new(),
    };
    items.flat_map(samples).take(MAX_SHOTS).collect()
}

/// The path of each shot under the model of `simulation`, among its reflectors but none of its missiles.
pub(crate) fn forecast(simulation: &Simulation, shots: &[Shot]) -> Result<Vec<Vec<DVec2>>, SimulationError> {
    let empty = simulation.probe();
    shots.iter().map(|shot| path(empty.clone(), shot)).collect()
}

fn path(mut trial: Simulation, shot: &Shot) -> Result<Vec<DVec2>, SimulationError> {
    let mut left = CROSSINGS * trial.world().scene().arena.size.max_element();
    let (mut points, mut bounces) = (vec![shot.position], 0);
    trial.act(Action::Fire(shot.clone()))?;
    for _ in 0..TICKS {
        let start = points.len() - 1;
        for event in trial.step_within(Budget::GLANCE)? {
            points.push(event.position);
            bounces += u32::from(event.kind == EventKind::Bounce);
            if event.kind.removes() || bounces == BOUNCES {
                return Ok(points);
            }
        }
        if trial.is_mid_tick() {
            break;
        }
        trial.each_missile(|missile| points.push(missile.position));
        if points[start..].iter().all(|&point| point == points[start]) {
            points.truncate(start + 1);
            break;
        }
        left -= points[start..].windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>();
        if left <= 0.0 {
            break;
        }
    }
    Ok(points)
}
