//! A kept run, played again as the game: the player's moves come from its inputs or its replay, and the rest from the rules.

use glam::{DVec2, IVec2};

use super::field::{PLAYER, PLAYER_INDEX, SHIELD};
use super::player::{Move, PRECISION};
use super::{Arcade, Rules};
use crate::game::Cue;
use crate::replay::Play;
use crate::scene::{Edit, Item};
use crate::sim::{Action, SimulationError};
use crate::world::Drive;

/// Two shots this near, in units and in units a second, differ only by rounding.
const SAME_LAUNCH: f64 = 1e-6;

pub struct Rerun {
    /// One for each tick.
    moves: Vec<Move>,
    recorded: Option<Play>,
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
    /// Of [a run's inputs](Arcade::inputs), with the game that it steps, at its start.
    pub fn of_inputs(text: &str) -> Result<(Self, Arcade), RerunError> {
        let (name, lines) = text.split_once('\n').ok_or(RerunError::Foreign)?;
        Ok((Self { moves: from_text(lines).ok_or(RerunError::Foreign)?, recorded: None }, start(name)?))
    }

    /// The same of a replay.
    pub fn of_replay(recorded: Play) -> Result<(Self, Arcade), RerunError> {
        let mut to = DVec2::ZERO;
        let moves = (0..recorded.ticks()).map(|tick| {
            let mut raise = false;
            for action in actions_after(&recorded, tick) {
                match action {
                    Action::Drive(Drive { reflector: PLAYER_INDEX, to: place, .. }) => to = place.position,
                    // A replay of version 1 or 2 has no drives.
                    Action::Edit(Edit::Replace(_, Item::Reflector(body))) if body.name == PLAYER => {
                        to = body.shape.pivot();
                    }
                    Action::Edit(Edit::Insert(_, Item::Reflector(body))) => raise |= body.name == SHIELD,
                    _ => {}
                }
            }
            Move { to, raise }
        });
        let (moves, arcade) = (moves.collect(), start(&recorded.scene.name)?);
        Ok((Self { moves, recorded: Some(recorded) }, arcade))
    }

    /// How much of it has been shown, from 0 to 1.
    pub fn progress(&self, arcade: &Arcade) -> f64 {
        (arcade.timeline().tick() as f64 / self.moves.len() as f64).min(1.0)
    }

    pub fn has_ended(&self, arcade: &Arcade) -> bool {
        arcade.is_over() || arcade.timeline().tick() >= self.moves.len() as u64
    }

    /// The game as the run left it.
    pub fn finish(&self, mut arcade: Arcade) -> Result<Arcade, RerunError> {
        while !self.has_ended(&arcade) {
            self.step(&mut arcade)?;
        }
        Ok(arcade)
    }

    /// Makes one tick and, if it is a replay's, checks that the game brings in what it did the first time.
    pub fn step(&self, arcade: &mut Arcade) -> Result<Vec<Cue>, RerunError> {
        let (tick, still) = (arcade.timeline().tick(), Move { to: arcade.player.position, raise: false });
        let cues = arcade.advance(self.moves.get(tick as usize).copied().unwrap_or(still))?;
        let Some(recorded) = &self.recorded else { return Ok(cues) };
        let [then, now] = [recorded, arcade.timeline().play()].map(|play| arrivals_after(play, tick));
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

fn start(scene_name: &str) -> Result<Arcade, RerunError> {
    let (rules, seed) = Rules::of_scene(scene_name).ok_or(RerunError::Foreign)?;
    Ok(Arcade::under(rules, seed)?)
}

/// The scene's name, and then a line for each stretch of like ticks: their number, their step across and up in
/// hundredths of a unit, and 1 if they raise the shield.
pub(super) fn to_text(scene_name: &str, moves: &[Move]) -> String {
    let mut place = IVec2::ZERO;
    let step = |next: &Move| {
        let to = (next.to * PRECISION).round().as_ivec2();
        (to - std::mem::replace(&mut place, to), next.raise)
    };
    let steps: Vec<_> = moves.iter().map(step).collect();
    let lines = steps.chunk_by(PartialEq::eq).map(|like| {
        let (IVec2 { x, y }, raise) = like[0];
        format!("{} {x} {y} {}\n", like.len(), u8::from(raise))
    });
    format!("{scene_name}\n{}", String::from_iter(lines))
}

fn from_text(lines: &str) -> Option<Vec<Move>> {
    let (mut moves, mut place) = (Vec::new(), DVec2::ZERO);
    for line in lines.lines() {
        let numbers: Vec<i32> = line.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let [count, x, y, raise] = numbers[..].try_into().ok()?;
        for _ in 0..count {
            place += IVec2::new(x, y).as_dvec2();
            moves.push(Move { to: place / PRECISION, raise: raise == 1 });
        }
    }
    Some(moves)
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
