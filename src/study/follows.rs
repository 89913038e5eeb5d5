//! Which built-in model a log's bounces follow.

use rayon::prelude::*;

use super::{BodyState, Bounce, Closeup};
use crate::model::ModelSpec;

/// Simplest first, which settles a tie.
const CANDIDATES: [&str; 18] = [
    "trigger",
    "trigger+late",
    "swept",
    "rapier",
    "rapier+stock",
    "trigger+relative",
    "trigger+rewind",
    "trigger+normal",
    "trigger+late+relative",
    "trigger+late+rewind",
    "trigger+late+normal",
    "trigger+substeps=2",
    "trigger+substeps=4",
    "trigger+rewind+relative",
    "trigger+rewind+substeps=4",
    "flip",
    "move-and-collide",
    "ray",
];
/// A later one must reproduce this many times more: with enough switches, any model comes near the exact one.
const CLEAR_LEAD: f64 = 1.15;
/// A model reproduces a bounce if the headings are within so many degrees, the speeds within this share, and the
/// places within these shares of a tick's travel and of the radius together.
const DEGREES: f64 = 1.5;
const MAX_NOISE: f64 = 10.0;
const OF_SPEED: f64 = 0.03;
const OF_TRAVEL: f64 = 0.1;
const OF_RADIUS: f64 = 0.1;

/// The model that reproduces the most of a log's bounces.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Follows {
    pub model: String,
    pub share: f64,
}

impl Follows {
    /// From an even sample of the bounces that were judged, which are the share `judged` of all. `None` under half.
    pub(super) fn of(sample: &[&Closeup], judged: f64) -> Option<Self> {
        let score = |name: &str| {
            let model: ModelSpec = name.parse().ok()?;
            let misses: Vec<f64> = sample.par_iter().filter_map(|it| miss(&it.bounce, it.under(&model)?)).collect();
            Some((misses.len() as f64, misses.iter().sum::<f64>() / misses.len() as f64))
                .filter(|(count, _)| *count > 0.0)
        };
        let (mut model, mut count, mut mean_miss) = ("", 0.0, 0.0);
        for name in CANDIDATES {
            // At a low speed every model comes near, and only the true one comes very near.
            let beats =
                |own: &(f64, f64)| own.0 > CLEAR_LEAD * count || own.0 >= count && own.1 + 0.01 < mean_miss / 2.0;
            if let Some(better) = score(name).filter(beats) {
                (model, (count, mean_miss)) = (name, better);
            }
            if count == sample.len() as f64 && mean_miss < 0.02 {
                break;
            }
        }
        let share = judged * count / sample.len() as f64;
        (share >= 0.5).then(|| Self { model: model.into(), share })
    }
}

/// How far a model's bounce is from the logged one, as a share of what is allowed; `None` if it is more.
fn miss(bounce: &Bounce, theirs: BodyState) -> Option<f64> {
    let (actual, speed) = (bounce.actual, bounce.incoming.length().max(bounce.actual.velocity.length()));
    let theirs = theirs.at(actual.time, bounce.gravity);
    let turn = (DEGREES + bounce.angle_noise.min(MAX_NOISE)).to_radians().max(OF_SPEED) * speed
        + bounce.gravity.length() * bounce.dt;
    let shift = OF_TRAVEL * speed * bounce.dt + OF_RADIUS * bounce.radius + turn * bounce.dt;
    let apart = theirs.position.distance(actual.position - bounce.shortfall);
    Some((theirs.velocity.distance(actual.velocity) / turn).max(apart / shift)).filter(|&miss| miss <= 1.0)
}
