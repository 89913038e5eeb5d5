//! A kept run, played again as the game: the player's moves come from its replay, and the rest from the rules.

use super::field::{PLAYER, PLAYER_INDEX, SHIELD};
use super::player::Move;
use super::{Arcade, Rules};
use crate::game::Cue;
use crate::replay::Play;
use crate::scene::{Edit, Item};
use crate::sim::{Action, SimulationError};
use crate::world::Drive;

/// Two shots this near, in units and in units a second, differ only by rounding.
const SAME_LAUNCH: f64 = 1e-6;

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

    /// Makes one tick, and checks that the game brings in what it did the first time.
    pub fn step(&self, arcade: &mut Arcade) -> Result<Vec<Cue>, RerunError> {
        let tick = arcade.timeline().tick();
        let mut next = Move { to: arcade.player.position, raise: false };
        for action in actions_after(&self.recorded, tick) {
            match action {
                Action::Drive(Drive { reflector: PLAYER_INDEX, to, .. }) => next.to = to.position,
                // A replay of version 1 or 2 has no drives.
                Action::Edit(Edit::Replace(_, Item::Reflector(body))) if body.name == PLAYER => {
                    next.to = body.shape.pivot();
                }
                Action::Edit(Edit::Insert(_, Item::Reflector(body))) => next.raise |= body.name == SHIELD,
                _ => {}
            }
        }
        let cues = arcade.advance(next)?;
        let [then, now] = [&self.recorded, arcade.timeline().play()].map(|play| arrivals_after(play, tick));
        let is_same = |pair: (&&Action, &&Action)| match pair {
            (Action::Fire(one) | Action::Set(_, one), Action::Fire(other) | Action::Set(_, other)) => {
                one.position.distance(other.position).max(one.velocity.distance(other.velocity)) < SAME_LAUNCH
            }
            (one, other) => one == other,
        };
        let seconds = arcade.timeline().simulation().world().time() as u64;
        (then.len() == now.len() && then.iter().zip(&now).all(is_same))
            .then_some(cues)
            .ok_or(RerunError::Parted(seconds))
    }
}

fn actions_after(play: &Play, tick: u64) -> impl Iterator<Item = &Action> {
    let first = tick.checked_sub(1).map_or(0, |before| play.actions_by(before));
    play.actions[first..play.actions_by(tick)].iter().map(|(_, action)| action)
}

/// The shots that were fired or parried after a tick, and the bodies that were put in.
fn arrivals_after(play: &Play, tick: u64) -> Vec<&Action> {
    let arrives =
        |action: &&Action| matches!(action, Action::Fire(_) | Action::Set(..) | Action::Edit(Edit::Insert(..)));
    actions_after(play, tick).filter(arrives).collect()
}
