//! A kept run, played again as the game: the player's moves come from its replay, and the rest from the rules.

use super::field::{PLAYER, SHIELD};
use super::player::Move;
use super::{Arcade, Rules};
use crate::game::Cue;
use crate::replay::Play;
use crate::scene::{Edit, Item};
use crate::sim::{Action, SimulationError};

pub struct Rerun {
    recorded: Play,
}

/// Why a run cannot be watched.
#[derive(Debug, thiserror::Error)]
pub enum RerunError {
    #[error("it is not a run of Shield that this carom knows")]
    Foreign,
    #[error("it parts from the game's rules after {0} s")]
    Parted(u64),
    #[error(transparent)]
    Simulation(#[from] SimulationError),
}

impl Rerun {
    /// With the game that it steps, at its start.
    pub fn new(recorded: Play) -> Result<(Self, Arcade), RerunError> {
        let (rules, seed) = Rules::of_scene(&recorded.scene.name).ok_or(RerunError::Foreign)?;
        Ok((Self { recorded }, Arcade::under(rules, seed)?))
    }

    /// How much of it has been shown, from 0 to 1.
    pub fn progress(&self, arcade: &Arcade) -> f64 {
        (arcade.timeline().tick() as f64 / self.recorded.ticks() as f64).min(1.0)
    }

    pub fn has_ended(&self, arcade: &Arcade) -> bool {
        arcade.is_over() || arcade.timeline().tick() >= self.recorded.ticks()
    }

    /// Makes one tick, and checks that the game does what it did the first time.
    pub fn step(&self, arcade: &mut Arcade) -> Result<Vec<Cue>, RerunError> {
        let (tick, done) = (arcade.timeline().tick(), arcade.timeline().actions_done());
        let ahead = self.recorded.actions.get(done..).unwrap_or_default();
        let mut next = Move { to: arcade.player.position, raise: false };
        for (_, action) in ahead.iter().take_while(|(at, _)| *at <= tick) {
            match action {
                Action::Edit(Edit::Replace(_, Item::Reflector(body))) if body.name == PLAYER => {
                    next.to = body.shape.pivot();
                }
                Action::Edit(Edit::Insert(_, Item::Reflector(body))) => next.raise |= body.name == SHIELD,
                _ => {}
            }
        }
        let cues = arcade.advance(next)?;
        let seconds = arcade.timeline().simulation().world().time() as u64;
        ahead.starts_with(&arcade.timeline().play().actions[done..]).then_some(cues).ok_or(RerunError::Parted(seconds))
    }
}
