//! Players that measure a run. They aim and flip alike, and differ only in what they take and where they put it.

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{GROUND, Move, OFFERED, Offer, Phase, Run, RunError, Seed};
use crate::game::cascade::Round;
use crate::game::cascade::bot::{guided, wait};

/// Where the careful bot tries a piece: under the gun, in the middle, by a wall, and low down.
const PLACES: [[f64; 2]; 4] = [[0.0, 6.0], [0.0, 0.0], [-7.0, -2.0], [-5.0, -8.5]];
/// The trial boards that it plays for each place before it drops the worse half, and then for each offer.
const TRIALS_A_PLACE: usize = 3;
const TRIALS: usize = 10;
/// A trial has a target that it cannot reach, and so uses all its balls.
const OUT_OF_REACH: u64 = u64::MAX;
/// A bot flips when a falling ball is within this of a flipper's middle.
const FLIP_RANGE: f64 = 1.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chooser {
    /// It takes any offer, and puts a piece anywhere.
    Random,
    /// It tries each offer on the next board, with other aims than it will then take, and keeps what scores most.
    Careful,
}

/// A run that a bot has played to its end.
pub struct Played {
    pub run: Run,
    /// Each time, what was offered and the index of what it took.
    pub choices: Vec<([&'static Offer; OFFERED], usize)>,
}

impl Chooser {
    /// The same seed gives the same run.
    pub fn play(self, seed: u32) -> Result<Played, RunError> {
        let [mut hand, mut head] = [0, 1].map(|stream| Pcg32::seed_from_u64(2 * u64::from(seed) + stream));
        let (mut run, mut choices) = (Run::new(Seed::Free(seed)), Vec::new());
        loop {
            play_board(&mut run, &mut hand)?;
            match run.phase() {
                Phase::Choosing => {}
                Phase::Missed => {
                    run.make(Move::Retry)?;
                    continue;
                }
                _ => return Ok(Played { run, choices }),
            }
            let (index, next) = match self {
                Self::Random => {
                    let index = head.random_range(0..OFFERED);
                    (index, taken(&run, index, GROUND.min + GROUND.size() * DVec2::new(head.random(), head.random()))?)
                }
                Self::Careful => best_offer(&run, &mut head)?,
            };
            choices.push((run.offers(), index));
            run = next;
        }
    }
}

/// The run after taking an offer, with a piece put as near to `point` as there is room.
fn taken(run: &Run, index: usize, point: DVec2) -> Result<Run, RunError> {
    let (mut run, piece) = (run.clone(), run.kit.len());
    run.make(Move::Take(index as u8))?;
    if run.kit[piece].offer.reach.is_some() {
        run.make(Move::Place(piece as u8, run.spot_near(piece, point)))?;
    }
    Ok(run)
}

fn best_offer(run: &Run, dice: &mut Pcg32) -> Result<(usize, Run), RunError> {
    let mut best = None;
    for (index, offer) in run.offers().into_iter().enumerate() {
        let places = PLACES.into_iter().take(if offer.reach.is_some() { PLACES.len() } else { 1 });
        let field = places.map(|place| taken(run, index, place.into()).map(|next| (0.0, next)));
        let mut field = field.collect::<Result<Vec<_>, _>>()?;
        while field.len() > 1 {
            for (sum, next) in &mut field {
                *sum += worth(next, TRIALS_A_PLACE, dice)?;
            }
            field.sort_by(|one, other| other.0.total_cmp(&one.0));
            field.truncate(field.len() / 2);
        }
        // The trials that chose a spot flatter it, so the offers are compared on fresh ones.
        let (_, next) = field.remove(0);
        let sum = worth(&next, TRIALS, dice)?;
        best = best.filter(|&(most, _)| most >= sum).or(Some((sum, (index, next))));
    }
    Ok(best.expect("there are offers").1)
}

/// The sum of the logarithms of so many trials' scores, so that a steady score beats one lucky one.
fn worth(run: &Run, trials: usize, dice: &mut Pcg32) -> Result<f64, RunError> {
    let mut start = run.clone();
    start.deal(OUT_OF_REACH);
    (0..trials).try_fold(0.0, |sum, _| {
        let mut trial = start.clone();
        play_board(&mut trial, dice)?;
        Ok(sum + libm::log1p(trial.round.score().points as f64))
    })
}

pub(super) fn play_board(run: &mut Run, dice: &mut Pcg32) -> Result<(), RunError> {
    let flippers = run.round.flippers().collect::<Vec<_>>();
    while !run.round.is_over() {
        if run.round.is_ready() {
            run.make(Move::Wait(wait(run.round.board(), dice)))?;
            run.make(Move::Drop(guided(&run.round, dice)))?;
        }
        let is_wanted = flippers.iter().any(|&flipper| is_worth_flipping(&run.round, flipper));
        if is_wanted != run.round.is_flipping() {
            run.make(Move::Flip(is_wanted))?;
        }
        run.step()?;
    }
    Ok(())
}

fn is_worth_flipping(round: &Round, flipper: DVec2) -> bool {
    round
        .balls()
        .any(|ball| ball.position.distance(flipper) < FLIP_RANGE && (ball.velocity.y < 0.0 || round.is_flipping()))
}
