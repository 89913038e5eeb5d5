//! Single shots at one target, over a grid of speeds and tick rates.

mod setup;

use glam::DVec2;
use rayon::prelude::*;

pub use self::setup::SweepError;
use super::target::{Aim, Target};
use super::{BodyState, Engine, Habit, Spread};
use crate::geometry::turn_between;
use crate::model::ModelSpec;
use crate::scene::{Arena, Edges, Scene, Shot};
use crate::world::EventKind;
use crate::{Simulation, SimulationError};

/// Shots that share a simulation. They ignore one another, but Rapier's broad phase still pays for each close pair.
const BATCH: u32 = 64;
/// Whole ticks of flight before the one in which a shot arrives.
const RUN_UP: f64 = 1.0;
/// Ticks after the exact missile's line has left the target in which a solver may still bounce it.
const GRACE_TICKS: f64 = 3.0;
/// A slow shot that has not bounced so many ticks after touching counts as missed.
const MAX_TICKS: f64 = 1000.0;
/// Where a shot may bounce again, it has done with that once it has gone so many ticks without.
const QUIET_TICKS: f64 = 3.0;
/// One that is still bouncing so many ticks after it began to is stuck, and counts as going the wrong way.
const STUCK_TICKS: f64 = 30.0;
/// A flat target is this many times as long as a shot's start is far, so that none comes to its ends.
const LENGTH: f64 = 20.0;
/// The golden ratio, less 1. Its multiples modulo 1 are a low-discrepancy sequence.
const GOLDEN: f64 = 0.618_033_988_749_894_9;

/// Single shots at one still circle, for each model, speed and tick rate. [`sweep`](fn@super::sweep) fires them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// In units a second.
    pub speeds: Vec<f64>,
    /// Ticks a second.
    pub tick_rates: Vec<f64>,
    /// The models on trial.
    pub models: Vec<ModelSpec>,
    /// The bullet's radius.
    pub missile_radius: f64,
    /// The shield's.
    pub reflector_radius: f64,
    /// For a flat target, `reflector_radius` is half its thickness.
    pub(crate) target: Target,
    /// For each model, speed and tick rate.
    pub shots: u32,
    /// The 95th percentile of the angle error that still passes, in degrees.
    pub tolerance: f64,
    /// The advice keeps to what works in it.
    pub(crate) engine: Option<Engine>,
}

/// One model at one speed and tick rate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepRow {
    /// What bounced the shots.
    pub model: ModelSpec,
    /// The shots' speed.
    pub speed: f64,
    /// Ticks a second.
    pub tick_rate: f64,
    /// The share of the shots that it never bounced.
    pub missed: f64,
    /// The share that it bounced when they were already leaving.
    pub wrong_way: f64,
    /// Over the shots that bounced.
    pub angle_error: Option<Spread>,
    /// The median of the ticks of travel by which a bounce leaves a shot behind the exact one.
    pub lag: Option<f64>,
    /// The index of the shot with the largest angle error.
    pub(crate) worst_shot: Option<u32>,
}

/// A shot, with its exact future.
struct AimedShot {
    index: u32,
    shot: Shot,
    /// The exact missile just after its bounce.
    exact: BodyState,
    /// When its line has been through the target, in ticks.
    through: f64,
    normal: DVec2,
}

/// What a model made of a shot that it bounced.
#[derive(Clone, Copy)]
struct Hit {
    shot: u32,
    error: f64,
    lag: f64,
    wrong_way: bool,
    /// The ticks of its first bounce and of its last.
    ticks: [f64; 2],
}

impl Sweep {
    /// The sum of the radii.
    pub(crate) fn reach(&self) -> f64 {
        self.missile_radius + self.reflector_radius
    }

    /// Travel per tick over the sum of the radii: the one number on which the trigger rule's errors depend.
    pub(crate) fn travel(&self, speed: f64, tick_rate: f64) -> f64 {
        speed / tick_rate / self.reach()
    }

    /// Fires `shots` shots under one model.
    pub(crate) fn measure(
        &self,
        model: &ModelSpec,
        speed: f64,
        tick_rate: f64,
        shots: u32,
    ) -> Result<SweepRow, SimulationError> {
        let fire = |batch: u32| {
            let indices = batch * BATCH..shots.min((batch + 1) * BATCH);
            self.fire(
                model,
                tick_rate,
                &indices.map(|index| self.aim(index, shots, speed, tick_rate)).collect::<Vec<_>>(),
            )
        };
        // The first error in order, whichever thread meets one first.
        let batches: Vec<_> = (0..shots.div_ceil(BATCH)).into_par_iter().map(fire).collect();
        let hits = batches.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        let share = |count: usize| count as f64 / f64::from(shots);
        Ok(SweepRow {
            model: model.clone(),
            speed,
            tick_rate,
            missed: share(shots as usize - hits.len()),
            wrong_way: share(hits.iter().filter(|hit| hit.wrong_way).count()),
            angle_error: Spread::of(hits.iter().map(|hit| hit.error)),
            lag: Spread::of(hits.iter().map(|hit| hit.lag)).map(|lag| lag.median),
            worst_shot: hits.iter().max_by(|one, other| one.error.total_cmp(&other.error)).map(|hit| hit.shot),
        })
    }

    /// Offsets are evenly spaced and phases follow the golden ratio: even cover, with no seed and little scatter.
    fn aim(&self, index: u32, shots: u32, speed: f64, tick_rate: f64) -> AimedShot {
        let count = f64::from(index) + 0.5;
        let offset = 2.0 * count / f64::from(shots) - 1.0;
        let phase = (count * GOLDEN).fract();
        let turn = (count * std::f64::consts::SQRT_2).fract();
        let Aim { contact, normal, heading, chord } =
            self.target.aim(self.reflector_radius, self.missile_radius, offset, turn);
        let start = contact - heading * ((RUN_UP + phase) * speed / tick_rate);
        AimedShot {
            shot: Shot { radius: self.missile_radius, ..Shot::new(start, heading * speed) },
            index,
            exact: BodyState {
                time: (RUN_UP + phase) / tick_rate,
                position: contact,
                velocity: heading.reflect(normal) * speed,
                spin: 0.0,
            },
            through: RUN_UP + phase + chord * tick_rate / speed,
            normal,
        }
    }

    /// Some of the shots of a row, and their target.
    pub(crate) fn scene_of_shots(&self, speed: f64, tick_rate: f64, indices: impl IntoIterator<Item = u32>) -> Scene {
        let aimed = indices.into_iter().map(|index| self.aim(index, self.shots, speed, tick_rate));
        self.scene(tick_rate, &aimed.collect::<Vec<_>>())
    }

    fn scene(&self, tick_rate: f64, shots: &[AimedShot]) -> Scene {
        let farthest = shots.iter().map(|aimed| aimed.shot.position.length()).fold(self.reach(), f64::max);
        let side = farthest * if self.target == Target::Shield { 4.0 } else { LENGTH };
        Scene {
            tick_rate,
            arena: Arena { size: DVec2::splat(side), edges: Edges::Open },
            reflectors: self.target.reflectors(self.reflector_radius, side),
            missiles: shots.iter().map(|aimed| aimed.shot.clone()).collect(),
            ..Scene::default()
        }
    }

    /// What came of each shot that bounced. Its first bounce tells, unless the rule can go on to undo that.
    fn fire(&self, model: &ModelSpec, tick_rate: f64, shots: &[AimedShot]) -> Result<Vec<Hit>, SimulationError> {
        let mut simulation = Simulation::new(self.scene(tick_rate, shots), model)?;
        let mut hits: Vec<Option<Hit>> = vec![None; shots.len()];
        let repeats = self.target != Target::Shield || Habit::of(model) == Some(Habit::Flip);
        let undecided = |hits: &[Option<Hit>], tick: f64| {
            let open = |(hit, aimed): (&Option<Hit>, &AimedShot)| match *hit {
                Some(Hit { ticks: [first, last], .. }) => {
                    repeats && tick < (last + QUIET_TICKS).min(first + STUCK_TICKS)
                }
                None => tick < aimed.through + GRACE_TICKS,
            };
            tick < MAX_TICKS && hits.iter().zip(shots).any(open)
        };
        while undecided(&hits, simulation.world().tick() as f64) {
            let events = simulation.step()?.to_vec();
            let (now, living) =
                (simulation.world().time(), if events.is_empty() { vec![] } else { simulation.missiles() });
            for event in events.iter().filter(|event| event.kind == EventKind::Bounce) {
                let (aimed, exact) = (&shots[event.missile as usize], shots[event.missile as usize].exact);
                // A solver may turn a missile and hold it still, so the tick's end shows the lag.
                let at_end = living.iter().find(|missile| missile.id == event.missile);
                let actual = at_end.map_or(BodyState::after(event), |missile| BodyState::of(missile, now));
                let behind = exact.at(actual.time, DVec2::ZERO).position - actual.position;
                let (tick, error) =
                    (simulation.world().tick() as f64, turn_between(exact.velocity, event.velocity).abs());
                let hit = hits[event.missile as usize].get_or_insert(Hit {
                    shot: aimed.index,
                    error,
                    lag: behind.dot(exact.velocity) / exact.velocity.length_squared() * tick_rate,
                    // A bounce pushes a missile outwards, unless it was leaving already.
                    wrong_way: (event.velocity - aimed.shot.velocity).dot(event.position) < 0.0,
                    ticks: [tick; 2],
                });
                if repeats {
                    let goes_in = if self.target == Target::Shield {
                        hit.wrong_way
                    } else {
                        event.velocity.dot(aimed.normal) <= 0.0
                    };
                    let is_stuck = tick + QUIET_TICKS >= hit.ticks[0] + STUCK_TICKS;
                    (hit.error, hit.wrong_way, hit.ticks[1]) = (error, goes_in || is_stuck, tick);
                }
            }
        }
        Ok(hits.into_iter().flatten().collect())
    }
}
