//! Players that measure how hard a board is.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Aim, Board, Peg, Round};
use crate::sim::SimulationError;
use crate::world::Object;

/// The aims that a bot weighs for each ball.
const AIMS: u32 = 48;
/// The searching bot starts a board again so many times before it gives up.
const TRIES: u64 = 12;
/// Before each ball a bot waits between these many seconds, so that it meets moving parts anywhere.
const WAIT: std::ops::Range<f64> = 0.3..2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    /// It aims anywhere.
    Random,
    /// It sees what a player does: it points the guide at a marked or power peg, or else near a marked one.
    Guided,
    /// It plays out each aim, and takes the best.
    Searching,
}

impl Bot {
    /// A round played to its end. The same seed gives the same round.
    pub fn play(self, board: &Arc<Board>, seed: u64) -> Result<Round, SimulationError> {
        let (mut round, mut dice) = (Round::new(board), Pcg32::seed_from_u64(seed));
        // A board whose catcher takes every ball has no other end.
        for _ in 0..10 * board.gun().volleys {
            if round.is_over() {
                break;
            }
            let tick = round.world().tick() + u64::from(wait(board, &mut dice));
            round.wait_until(tick)?;
            let aim = match self {
                Self::Random => Aim::new(dice.random_range(-Aim::WIDEST..Aim::WIDEST)),
                Self::Guided => guided(&round, &mut dice),
                Self::Searching => searched(&round, &mut dice)?,
            };
            round.play_shot(tick, aim)?;
        }
        Ok(round)
    }
}

/// The searching bot's first win.
pub fn find_win(board: &Arc<Board>) -> Result<Option<Round>, SimulationError> {
    let mut rounds = (0..TRIES).map(|seed| Bot::Searching.play(board, seed));
    rounds.find(|round| !round.as_ref().is_ok_and(|round| round.stars().is_none())).transpose()
}

/// The ticks that a bot lets pass before a ball.
pub(super) fn wait(board: &Board, dice: &mut Pcg32) -> u32 {
    (dice.random_range(WAIT) * board.scene().tick_rate) as u32
}

/// Evenly spread over all that the gun can reach.
fn fan(dice: &mut Pcg32) -> impl Iterator<Item = Aim> + use<> {
    let shift: f64 = dice.random();
    (0..AIMS).map(move |nth| Aim::new(Aim::WIDEST * (2.0 * (f64::from(nth) + shift) / f64::from(AIMS) - 1.0)))
}

pub(super) fn guided(round: &Round, dice: &mut Pcg32) -> Aim {
    let (board, time) = (round.board(), round.world().time());
    let is_wanted = |index: u32| round.hits_left(index) > 0 && board.peg(index) != Some(Peg::Plain);
    let is_direct = |&aim: &Aim| {
        round.guide(aim).hit.is_some_and(|hit| matches!(hit.object, Object::Reflector(index) if is_wanted(index)))
    };
    let mut aims: Vec<Aim> = fan(dice).filter(is_direct).collect();
    if aims.is_empty() {
        let near = |place| Aim::new(round.aim_through(place).degrees() + dice.random_range(-2.0..2.0));
        aims.extend(round.marked_places(time).map(near));
    }
    aims.choose(dice).copied().unwrap_or_default()
}

fn searched(round: &Round, dice: &mut Pcg32) -> Result<Aim, SimulationError> {
    let mut best = (i64::MIN, Aim::default());
    for aim in fan(dice) {
        let mut trial = round.clone();
        trial.play_shot(0, aim)?;
        let worth = 10_000 * i64::from(trial.stars().is_some()) - 30 * i64::from(trial.marked_left())
            + 35 * i64::from(trial.balls_left())
            + 20 * trial.powers().len() as i64
            + i64::from(trial.score().chain);
        if worth > best.0 {
            best = (worth, aim);
        }
    }
    Ok(best.1)
}
