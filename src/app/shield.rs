//! The screen on which the shield game is played.

mod panels;
mod steering;
mod view;

use self::panels::Request;
use self::steering::Steering;
use super::feel::Feel;
use super::hud::{self, Notice};
use super::pacer::Pacer;
use super::profile::{BEST_RUN, Profile};
use super::{Frame, Route, Screen, ShieldRoute, Transition};
use crate::draw::{Camera, Canvas, Look, Stage};
use crate::game::CueKind;
use crate::game::progress::HighScore;
use crate::game::shield::Arcade;
use crate::sim::SimulationError;

/// Seeds are kept below this, to be easy to read out.
const SEEDS: u64 = 100_000;
/// The share of full speed at which the arena runs on after the last life.
const AFTERMATH_PACE: f64 = 0.25;

pub struct Shield {
    seed: u64,
    arcade: Arcade,
    phase: Phase,
    /// Seconds since the phase began, and since the wave did.
    phase_age: f64,
    wave_age: f64,
    steering: Steering,
    stage: Stage,
    pacer: Pacer,
    feel: Feel,
    camera: Camera,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Briefing,
    Playing,
    Paused,
    /// With the run's place among the high scores, if it has one.
    Over(Option<usize>),
}

/// The screen, with a seed taken from the clock.
pub fn open(ShieldRoute::Play: ShieldRoute) -> Box<dyn Screen> {
    match Shield::new(fresh_seed(), Phase::Briefing) {
        Ok(shield) => Box::new(shield),
        Err(why) => Box::new(Notice(why.to_string())),
    }
}

fn fresh_seed() -> u64 {
    (macroquad::miniquad::date::now() * 1000.0) as u64 % SEEDS
}

impl Screen for Shield {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        self.play(frame).unwrap_or_else(|why| Transition::Replace(Route::Notice(why.to_string())))
    }

    fn draw(&mut self) -> Canvas {
        let mut canvas = Canvas::new(self.feel.shaken(self.camera));
        view::draw(self, &mut canvas);
        canvas
    }
}

impl Shield {
    fn new(seed: u64, phase: Phase) -> Result<Self, SimulationError> {
        Ok(Self {
            seed,
            arcade: Arcade::new(seed)?,
            phase,
            phase_age: 0.0,
            wave_age: f64::INFINITY,
            steering: Steering::default(),
            stage: Stage::new(Look { trail_seconds: 0.35, ..Look::default() }),
            pacer: Pacer::default(),
            feel: Feel::default(),
            camera: hud::blank().camera(),
        })
    }

    fn play(&mut self, frame: &mut Frame<'_>) -> Result<Transition, SimulationError> {
        match panels::show(self, frame) {
            Some(Request::Leave) => {
                if self.phase == Phase::Paused {
                    self.record(frame.profile);
                }
                return Ok(Transition::Pop);
            }
            Some(Request::Play) => self.enter(Phase::Playing),
            Some(Request::Pause) => self.enter(Phase::Paused),
            Some(Request::SameWaves) => *self = Self::new(self.seed, Phase::Playing)?,
            Some(Request::NewWaves) => *self = Self::new(fresh_seed(), Phase::Playing)?,
            None => self.steering.follow(frame, self.camera, &self.arcade.player),
        }
        self.feel.calm = frame.profile.progress().settings.reduced_motion;
        self.stage.look.ripples = !self.feel.calm;
        self.camera = Camera::fitting_arena(&self.arcade.timeline().play().scene.arena, frame.viewport());
        self.phase_age += frame.dt;
        self.wave_age += frame.dt;
        let pace = match self.phase {
            Phase::Playing => 1.0,
            Phase::Over(_) => AFTERMATH_PACE,
            Phase::Briefing | Phase::Paused => 0.0,
        };
        let seconds = self.feel.advance(frame.dt) * pace;
        for _ in 0..self.pacer.advance(seconds, self.arcade.timeline().play().scene.tick_rate) {
            self.tick(frame.profile)?;
        }
        Ok(Transition::Stay)
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.phase_age, self.steering) = (phase, 0.0, Steering::default());
    }

    fn tick(&mut self, profile: &mut Profile) -> Result<(), SimulationError> {
        let cues = self.arcade.step(self.steering.controls(&self.arcade.player))?;
        self.stage.observe(self.arcade.timeline().simulation(), self.arcade.timeline().events());
        self.feel.react(&cues);
        profile.play(&cues);
        if cues.iter().any(|cue| cue.kind == CueKind::WaveStarted) {
            self.wave_age = 0.0;
        }
        if self.phase == Phase::Playing && self.arcade.is_over() {
            let place = self.record(profile);
            self.enter(Phase::Over(place));
        }
        Ok(())
    }

    /// Enters the run among the high scores and, if it is the best, keeps its replay.
    fn record(&self, profile: &mut Profile) -> Option<usize> {
        let run = HighScore { points: self.arcade.score.points, wave: self.arcade.wave, seed: self.seed };
        let place = profile.update(|progress| progress.record_run(run));
        if place == Some(0) {
            match self.arcade.timeline().replay() {
                Ok(replay) => _ = profile.store(BEST_RUN, &replay.to_string()),
                Err(why) => profile.storage_error = Some(format!("The best run cannot be kept: {why}")),
            }
        }
        place
    }
}
