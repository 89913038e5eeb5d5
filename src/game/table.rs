//! A round on a playable table. The rules are all in its scene: this keeps the record, and reads off how it stands.

mod strike;
#[cfg(test)]
mod tests;

use glam::DVec2;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) use strike::Forecast;

use crate::geometry::Aabb;
use crate::model::ModelSpec;
use crate::replay::{Play, Playhead};
use crate::scene::{Best, Scene, Then, When};
use crate::sim::{Action, PlayerInput, Simulation, SimulationError};
use crate::world::{Event, Outcome, World};

/// The longest round that is taken up again, in ticks: over four hours at the usual rate.
const MAX_RESUMED_TICKS: u64 = 1_000_000;

pub(crate) struct TableRound {
    play: Play,
    head: Playhead,
    /// What the lots were drawn by.
    seed: u64,
}

/// What a round is ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Points,
    Strokes,
    /// Where nothing scores: the time of the first finisher, or else of the win.
    Seconds,
}

/// How far a reaction that ends the round has counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gauge {
    pub done: u32,
    pub of: u32,
}

impl Measure {
    pub fn of(scene: &Scene) -> Self {
        match scene.play.unwrap_or_default().best {
            _ if scene.reactions.iter().all(|reaction| reaction.then != Then::Score) => Self::Seconds,
            Best::High => Self::Points,
            Best::Low => Self::Strokes,
        }
    }
}

impl TableRound {
    pub fn new(scene: &Scene, model: ModelSpec, seed: u64) -> Result<Self, SimulationError> {
        let play = Play::new(with_lots_drawn(scene.clone(), seed), model, 0);
        Ok(Self { head: Playhead::start(&play)?, play, seed })
    }

    /// All that has been done, which a replay records.
    pub fn play(&self) -> &Play {
        &self.play
    }

    pub fn simulation(&self) -> &Simulation {
        &self.head.simulation
    }

    pub fn world(&self) -> &World {
        self.simulation().world()
    }

    pub fn give(&mut self, input: PlayerInput) {
        self.play.actions.push((self.head.tick(), Action::Play(input)));
    }

    /// Makes the next tick, or a part of a heavy one. Says whether it is whole.
    pub fn step(&mut self) -> Result<bool, SimulationError> {
        self.head.step_part(&self.play)?;
        self.play.ticks = self.head.tick();
        Ok(!self.head.is_mid_tick())
    }

    /// Whether the simulation has yet to hear of something that was [given](Self::give).
    pub fn has_inputs_pending(&self) -> bool {
        self.head.is_mid_tick() || self.head.done < self.play.actions.len()
    }

    /// Those of the last tick.
    pub fn events(&self) -> &[Event] {
        &self.head.events
    }

    /// Whether it has only just begun, or still waits for the player's first stroke.
    pub fn is_fresh(&self) -> bool {
        const SECONDS: f64 = 4.0;
        let has_acted = |(_, action): &(u64, Action)| !matches!(action, Action::Play(PlayerInput::Point(_)));
        (self.world().time() < SECONDS || self.ready_cue().is_some()) && !self.play.actions.iter().any(has_acted)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.world().scoreboard().outcome.map(|(outcome, _)| outcome)
    }

    /// Its [`Measure`] so far.
    pub fn figure(&self) -> f64 {
        let board = self.world().scoreboard();
        let stopped = board.finishers.first().map(|first| first.time).or(board.outcome.map(|(_, time)| time));
        match Measure::of(&self.play.scene) {
            Measure::Seconds => stopped.unwrap_or(self.world().time()),
            Measure::Points | Measure::Strokes => board.score,
        }
    }

    /// The figure, if it may stand as a best. A low one proves nothing without a win.
    pub fn result(&self) -> Option<f64> {
        let counts = Measure::of(&self.play.scene) == Measure::Points || self.outcome() == Some(Outcome::Won);
        counts.then(|| self.figure())
    }

    /// The first count towards this ending: the lives, or the way to a win.
    pub fn gauge(&self, ending: Then) -> Option<Gauge> {
        let mut reactions = self.play.scene.reactions.iter().enumerate();
        let (index, reaction) =
            reactions.find(|(_, it)| it.then == ending && it.count > 1 && it.when != When::Start)?;
        let done = self.world().scoreboard().occasions(index).min(reaction.count.into()) as u32;
        Some(Gauge { done, of: reaction.count })
    }

    /// The ids of the balls that have finished, in order, and then of the named ones still on their way, leader first.
    pub fn standings(&self) -> Vec<u32> {
        let world = self.world();
        let mut order: Vec<_> = world.scoreboard().finishers.iter().map(|it| it.missile).collect();
        let mut running = self.simulation().missiles();
        running.retain(|ball| !order.contains(&ball.id) && !world.ball_name(ball.id).is_empty());
        running.sort_by(|one, other| self.lead(other.position).total_cmp(&self.lead(one.position)));
        order.extend(running.iter().map(|ball| ball.id));
        order
    }

    /// The part of the arena to show: all of it or, with a `view`, the part around the cue ball or the leader.
    /// `None` if there is no ball to follow.
    pub fn view(&self) -> Option<Aabb> {
        let (arena, table) = (self.play.scene.arena.bounds(), self.play.scene.play.unwrap_or_default());
        let Some(size) = table.view.map(|size| size.min(arena.size())) else { return Some(arena) };
        let finishers = &self.world().scoreboard().finishers;
        let running = || {
            let balls =
                self.simulation().missiles().into_iter().filter(|it| finishers.iter().all(|f| f.missile != it.id));
            balls.map(|ball| ball.position).max_by(|one, other| self.lead(*one).total_cmp(&self.lead(*other)))
        };
        let to_come = || self.play.scene.emitters.first().filter(|_| self.simulation().summary().fired == 0);
        let cue = self.simulation().cue_ball().map(|(ball, _)| ball.position);
        let ball = cue.or_else(running).or_else(|| Some(to_come()?.position))?;
        let center = if table.rooms { arena.min + (((ball - arena.min) / size).floor() + 0.5) * size } else { ball };
        let room = (arena.size() - size) / 2.0;
        Some(Aabb::centered(center.clamp(-room, room), size))
    }

    /// How far along gravity a place is.
    fn lead(&self, position: DVec2) -> f64 {
        position.dot(self.play.scene.gravity)
    }

    /// What [`resumed`](Self::resumed) needs, beside the scene and the model.
    pub fn to_text(&self) -> String {
        let input =
            |(tick, action): &(u64, Action)| if let Action::Play(it) = action { Some((*tick, *it)) } else { None };
        let inputs: Vec<_> = self.play.actions.iter().filter_map(input).collect();
        serde_json::json!((self.seed, self.play.ticks, inputs)).to_string()
    }

    /// Plays a round again as far as it had got. `None` if the text is damaged.
    pub fn resumed(scene: &Scene, model: ModelSpec, text: &str) -> Option<Self> {
        let (seed, ticks, inputs): (u64, u64, Vec<(u64, PlayerInput)>) = serde_json::from_str(text).ok()?;
        let is_sound = ticks <= MAX_RESUMED_TICKS && inputs.iter().map(|(tick, _)| tick).chain([&ticks]).is_sorted();
        let mut round = Self::new(scene, model, seed).ok().filter(|_| is_sound)?;
        round.play.actions = inputs.into_iter().map(|(tick, input)| (tick, Action::Play(input))).collect();
        while !round.head.has_made(ticks) {
            round.step().ok()?;
        }
        Some(round)
    }
}

/// The simulation has no chance in it, so a race would always be the same one. Lots give each name its place at the
/// start, and the start a moment of its own.
fn with_lots_drawn(mut scene: Scene, seed: u64) -> Scene {
    /// Seconds.
    const LATEST_START: f64 = 1.0;
    let mut random = Pcg32::seed_from_u64(seed);
    for emitter in scene.emitters.iter_mut().filter(|emitter| !emitter.names.is_empty()) {
        emitter.names.shuffle(&mut random);
        emitter.delay += random.random_range(0.0..LATEST_START);
        emitter.width *= random.random_range(0.9..1.0);
    }
    scene
}
