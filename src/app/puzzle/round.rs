//! One try at a level, as it is shown: all that a retry throws away.

use std::sync::Arc;

use super::{Controller, view};
use crate::app::pacer::Pacer;
use crate::draw::{Look, Stage, palette};
use crate::game::Cue;
use crate::game::puzzle::{Aim, Attempt, Extent, Level, Moves, Stars, Tracer, Trajectory, Win};
use crate::sim::SimulationError;

/// The finish starts this many seconds of play before a win.
const FINISH: f64 = 0.3;
/// Seconds for which a script shows its pieces or takes aim, before the clock starts.
const LEAD_IN: f64 = 1.0;
/// A script that waits for longer than this many seconds, with nothing in flight, is hurried.
const MAX_WAIT: f64 = 1.5;

pub struct Round {
    pub attempt: Attempt,
    pub player: Player,
    /// One for each of the level's models.
    pub stages: Vec<Stage>,
    pub tracer: Tracer,
    pub pacer: Pacer,
    /// A level of pieces stands still until it is launched.
    pub started: bool,
    /// The win that the moves so far are going to bring.
    pub win: Option<Win>,
    /// Seconds since it began, and since it was won or lost, or its script ran out.
    pub age: f64,
    pub ended_for: f64,
}

/// Who makes the moves.
#[derive(Clone)]
pub enum Player {
    User,
    /// The solution.
    Ghost(Moves),
    /// A win that came in a link.
    Friend(Moves),
}

impl Player {
    pub fn script(&self) -> Option<&Moves> {
        match self {
            Self::User => None,
            Self::Ghost(moves) | Self::Friend(moves) => Some(moves),
        }
    }
}

impl Round {
    pub(super) fn new(level: &Arc<Level>, controller: &Controller, player: Player) -> Result<Self, SimulationError> {
        let placements = match controller {
            Controller::Aiming(_) => Vec::new(),
            Controller::Placing(placing) => placing.legal(level),
        };
        let models = level.models();
        // Alone, a model needs no colour, and its own would pass for a layer's.
        let plain = if matches!(player, Player::Ghost(_)) { view::GHOST } else { view::PLAIN_MISSILE };
        let stage = |model| {
            let pen = if models.len() > 1 { palette::model(model) } else { plain };
            Stage::new(Look { compared: models.len() > 1, pen: Some(pen), ..Look::default() })
        };
        Ok(Self {
            attempt: Attempt::new(level, &placements)?,
            stages: models.iter().map(stage).collect(),
            tracer: Tracer::new(0, Extent::WHOLE),
            pacer: Pacer::default(),
            started: level.is_aimed() && player.script().is_none(),
            player,
            win: None,
            age: 0.0,
            ended_for: 0.0,
        })
    }

    /// Whether it is won, or so nearly that no move may spoil it.
    pub fn is_winning(&self) -> bool {
        let soon = self.attempt.tick() + self.attempt.level().ticks(FINISH);
        self.attempt.stars().is_some() || self.win.is_some_and(|win| soon >= win.tick)
    }

    /// Once it is won: its stars, with the gems that missiles still in flight are going to collect.
    pub fn stars(&self) -> Option<Stars> {
        self.attempt.stars().map(|so_far| self.win.map_or(so_far, |win| win.stars))
    }

    /// Starts the clock, and returns the paths to come.
    pub fn launch(&mut self) -> Result<Vec<Trajectory>, SimulationError> {
        self.started = true;
        self.foresee(0)
    }

    /// Returns the shot's paths.
    pub fn fire(&mut self, aim: Aim) -> Result<Vec<Trajectory>, SimulationError> {
        self.attempt.fire(aim)?.map_or(Ok(Vec::new()), |first| self.foresee(first))
    }

    fn foresee(&mut self, first: u32) -> Result<Vec<Trajectory>, SimulationError> {
        self.win = self.attempt.clone().forecast()?;
        self.attempt.clone().trajectories(first, Extent::WHOLE)
    }

    /// Fires each shot at its tick, and runs on to tick `now`.
    pub fn catch_up(&mut self, shots: &[(u64, Aim)], now: u64) -> Result<(), SimulationError> {
        for (tick, aim) in shots.iter().map(|&(tick, aim)| (tick, Some(aim))).chain([(now, None)]) {
            while self.attempt.tick() < tick {
                self.step(true)?;
            }
            aim.map(|aim| self.fire(aim)).transpose()?;
        }
        Ok(())
    }

    /// Where a script's next shot is aimed.
    pub fn scripted_aim(&self) -> Option<Aim> {
        self.scripted_shot().map(|(_, aim)| aim)
    }

    fn scripted_shot(&self) -> Option<(u64, Aim)> {
        let shot = self.player.script()?.shots.get(self.attempt.moves().shots.len());
        shot.copied().filter(|_| self.attempt.ending().is_none())
    }

    /// Lets a frame of `real` seconds pass, in which the game has `seconds`.
    pub fn ticks_due(&mut self, real: f64, mut seconds: f64) -> Result<u32, SimulationError> {
        self.age += real;
        let is_scripted = self.player.script().is_some();
        if is_scripted && !self.started && self.age > LEAD_IN {
            self.launch()?;
        }
        let (tick_rate, is_still) = (self.attempt.level().scene().tick_rate, self.attempt.is_settled());
        match self.scripted_shot() {
            Some((tick, _)) if is_still => {
                seconds = seconds.max(tick.saturating_sub(self.attempt.tick()) as f64 / tick_rate - MAX_WAIT);
            }
            None if self.attempt.ending().is_some() || (is_scripted && self.started && is_still) => {
                self.ended_for += real
            }
            _ => {}
        }
        Ok(if self.started { self.pacer.advance(seconds, tick_rate) } else { 0 })
    }

    pub fn step(&mut self, is_calm: bool) -> Result<Vec<Cue>, SimulationError> {
        while let Some((_, aim)) = self.scripted_shot().filter(|&(tick, _)| tick <= self.attempt.tick()) {
            self.fire(aim)?;
        }
        self.tracer.begin(&self.attempt);
        let is_live = !self.attempt.is_settled();
        let cues = self.attempt.step()?;
        // What flies on after the win is no part of it.
        if is_live {
            self.tracer.observe(&self.attempt);
        }
        for (stage, (simulation, events)) in self.stages.iter_mut().zip(self.attempt.runs()) {
            stage.look.ripples = !is_calm;
            stage.observe(simulation, events);
        }
        Ok(cues)
    }
}
