//! A run: a string of boards with a rising score to reach, and an offer to take after each.

mod balance;
pub mod bot;
mod deal;
mod offer;
mod record;
mod scores;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

pub use self::balance::Balance;
pub use self::deal::Seed;
use self::offer::CATALOGUE;
pub use self::offer::Offer;
pub use self::record::{Record, Rerun, Verdict};
pub use self::scores::RunScores;
use super::{Aim, Moment, Round};
use crate::geometry::Aabb;
use crate::sim::SimulationError;

/// The offers to choose from.
pub const OFFERED: usize = 3;
/// Pieces keep within this, clear of the gun and the cup.
pub const GROUND: Aabb = Aabb { min: DVec2::new(-10.0, -10.5), max: DVec2::new(10.0, 8.0) };
/// Where a new piece starts, if there is room.
const FIRST_PLACE: DVec2 = DVec2::new(-3.0, -7.0);
/// A board stands still after waiting so many ticks for a ball, which bounds the work of checking a link.
const MAX_WAIT: u32 = 60 * 120;

/// A run in play. A clone has the same future.
#[derive(Clone)]
pub struct Run {
    seed: Seed,
    /// The scores of the boards before this one.
    banked: Vec<u64>,
    kit: Vec<Held>,
    retries: u32,
    round: Round,
    moves: Vec<Move>,
    /// Ticks for which the round has been ready for a ball.
    waited: u32,
}

/// An offer that was taken.
#[derive(Clone, Copy)]
pub struct Held {
    pub offer: &'static Offer,
    /// Where it stands, if it is a piece.
    pub spot: Spot,
}

/// A place for a piece, in quarters of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot(i8, i8);

/// What a player does. Links hold these by their order here, so add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    /// Lets so many ticks pass.
    Wait(u32),
    Drop(Aim),
    /// Raises the flippers, or lets them fall.
    Flip(bool),
    /// Takes one of the offers, and goes on to the next board.
    Take(u8),
    /// Puts a piece of the kit somewhere, before a board's first ball.
    Place(u8, Spot),
    /// Plays a missed board again, without its points.
    Retry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Playing,
    Choosing,
    /// The board is lost, but there is a retry left.
    Missed,
    Finished,
    Lost,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RunError {
    #[error("it has a move that the rules do not allow")]
    Illegal,
    #[error(transparent)]
    Simulation(#[from] SimulationError),
}

impl Spot {
    pub const STEP: f64 = 0.25;

    pub fn place(self) -> DVec2 {
        DVec2::new(self.0.into(), self.1.into()) * Self::STEP
    }
}

impl Run {
    pub fn new(seed: Seed) -> Self {
        let round = Round::new(&Arc::new(seed.board(0, &[], CATALOGUE.targets[0])));
        Self {
            seed,
            banked: Vec::new(),
            kit: Vec::new(),
            retries: CATALOGUE.retries,
            round,
            moves: Vec::new(),
            waited: 0,
        }
    }

    /// The score to reach on each board.
    pub fn targets() -> &'static [u64] {
        &CATALOGUE.targets
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The board in play, counted from 0.
    pub fn stage(&self) -> usize {
        self.banked.len()
    }

    /// How many boards it has won.
    pub fn cleared(&self) -> usize {
        self.stage() + usize::from(self.round.is_won())
    }

    pub fn title(&self, stage: usize) -> String {
        self.seed.bundled(stage).title()
    }

    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn kit(&self) -> &[Held] {
        &self.kit
    }

    /// How many more times a missed board may be played again.
    pub fn retries(&self) -> u32 {
        self.retries
    }

    /// The points of all its boards.
    pub fn score(&self) -> u64 {
        self.banked.iter().sum::<u64>() + self.round.score().points
    }

    pub fn balls_dropped(&self) -> u64 {
        self.moves.iter().filter(|made| matches!(made, Move::Drop(_))).count() as u64
    }

    /// The time for which its boards have been in play.
    pub fn seconds(&self) -> f64 {
        let ticks = self.moves.iter().map(|made| if let Move::Wait(ticks) = *made { f64::from(ticks) } else { 0.0 });
        ticks.sum::<f64>() * self.round.world().dt()
    }

    pub fn phase(&self) -> Phase {
        match self.round.is_won() {
            true if self.cleared() == Self::targets().len() => Phase::Finished,
            true => Phase::Choosing,
            false if self.round.is_over() && self.retries > 0 => Phase::Missed,
            false if self.round.is_over() => Phase::Lost,
            false => Phase::Playing,
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase(), Phase::Finished | Phase::Lost)
    }

    /// What there is to take once this board is won.
    pub fn offers(&self) -> [&'static Offer; OFFERED] {
        self.seed.offers(self.stage(), &self.kit)
    }

    /// The indices in the kit of the pieces that can be moved now.
    pub fn movable(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.kit.len()).filter(|&index| self.kit[index].offer.reach.is_some() && !self.round.has_begun())
    }

    /// The nearest spot to `point` at which a piece has room.
    pub fn spot_near(&self, piece: usize, point: DVec2) -> Spot {
        let [across, up] =
            [0, 1].map(|axis| (GROUND.min[axis] / Spot::STEP) as i8..=(GROUND.max[axis] / Spot::STEP) as i8);
        let spots = across.flat_map(|x| up.clone().map(move |y| Spot(x, y))).filter(|&spot| self.has_room(piece, spot));
        let nearest = spots.min_by(|one, other| {
            (one.place().distance_squared(point)).total_cmp(&other.place().distance_squared(point))
        });
        nearest.unwrap_or(self.kit[piece].spot)
    }

    /// Makes a move, and notes it. An illegal one changes nothing, though a wait goes as far as it can.
    pub fn make(&mut self, next: Move) -> Result<(), RunError> {
        match next {
            Move::Wait(ticks) => {
                for _ in 0..ticks {
                    if !self.is_running() {
                        return Err(RunError::Illegal);
                    }
                    self.step()?;
                }
                return Ok(());
            }
            Move::Drop(aim) if self.round.is_ready() && aim == Aim::new(aim.degrees()) => {
                self.round.drop_ball(aim)?;
                self.waited = 0;
            }
            Move::Flip(is_up)
                if !self.round.is_over() && self.round.has_begun() && is_up != self.round.is_flipping() =>
            {
                self.round.flip(is_up)?
            }
            Move::Take(index) if self.phase() == Phase::Choosing && usize::from(index) < OFFERED => {
                let (offer, piece) = (self.offers()[usize::from(index)], self.kit.len());
                self.kit.push(Held { offer, spot: Spot::default() });
                if offer.reach.is_some() {
                    self.kit[piece].spot = self.spot_near(piece, FIRST_PLACE);
                }
                self.banked.push(self.round.score().points);
                self.deal(Self::targets()[self.stage()]);
            }
            Move::Place(piece, spot)
                if self.movable().any(|it| it == usize::from(piece)) && self.has_room(piece.into(), spot) =>
            {
                self.kit[usize::from(piece)].spot = spot;
                self.deal(Self::targets()[self.stage()]);
                // The board starts again, so a wait has left no trace, and nor has the way that this piece came.
                self.moves.pop_if(|last| matches!(last, Move::Wait(_)));
                self.moves.pop_if(|last| matches!(*last, Move::Place(same, _) if same == piece));
            }
            Move::Retry if self.phase() == Phase::Missed => {
                self.retries -= 1;
                self.deal(Self::targets()[self.stage()]);
            }
            _ => return Err(RunError::Illegal),
        }
        self.moves.push(next);
        Ok(())
    }

    /// Makes one tick of the board. Once that is over its ticks are only for show, and are not noted.
    pub fn step(&mut self) -> Result<Vec<Moment>, SimulationError> {
        if self.is_running() {
            self.waited += u32::from(self.round.is_ready());
            match self.moves.last_mut() {
                Some(Move::Wait(ticks)) => *ticks += 1,
                _ => self.moves.push(Move::Wait(1)),
            }
        } else if !self.round.is_over() {
            return Ok(Vec::new());
        }
        self.round.step()
    }

    fn is_running(&self) -> bool {
        !self.round.is_over() && self.waited < MAX_WAIT
    }

    fn deal(&mut self, target: u64) {
        (self.round, self.waited) = (Round::new(&Arc::new(self.seed.board(self.stage(), &self.kit, target))), 0);
    }

    fn has_room(&self, piece: usize, spot: Spot) -> bool {
        let (place, reach) = (spot.place(), self.kit[piece].offer.reach.unwrap_or(0.0));
        let is_clear_of = |(index, other): (usize, &Held)| {
            index == piece || other.offer.reach.is_none_or(|its| place.distance(other.spot.place()) >= reach + its)
        };
        (place - reach).cmpge(GROUND.min).all()
            && (place + reach).cmple(GROUND.max).all()
            && self.kit.iter().enumerate().all(is_clear_of)
    }
}
