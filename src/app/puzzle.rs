//! The screen on which a level is played.

mod aiming;
mod close_up;
mod dial;
mod panels;
mod placing;
mod requests;
mod view;

use std::sync::Arc;

use self::aiming::Aiming;
use self::close_up::CloseUp;
use self::placing::Placing;
use self::requests::Requests;
use super::feel::Feel;
use super::hud::{self, Notice};
use super::pacer::Pacer;
use super::{Button, Frame, InputEvent, PuzzleRoute, Route, Screen, Transition};
use crate::draw::{Camera, Canvas, Look, Stage, palette};
use crate::gallery::{self, BundledLevel};
use crate::game::puzzle::{Attempt, Ending, Level, Moves, Trajectory};
use crate::scene::Scene;
use crate::sim::SimulationError;

const FAST_FORWARD: f64 = 4.0;
/// Seconds from a win to its card, and from a loss to the next try.
const CARD_DELAY: f64 = 1.0;
const RETRY_DELAY: f64 = 0.9;

pub struct Puzzle {
    level: Arc<Level>,
    /// Its place among the bundled levels, if it is one.
    bundled: Option<(usize, &'static BundledLevel)>,
    controller: Controller,
    round: Round,
    /// Where the next launch or shot would go, as far as the level shows it.
    preview: Vec<Trajectory>,
    /// Where the last one went.
    last_paths: Vec<Trajectory>,
    hint: Hint,
    feel: Feel,
    close_up: CloseUp,
    camera: Camera,
}

/// How the player acts on this level.
enum Controller {
    Aiming(Aiming),
    Placing(Placing),
}

/// All that a retry throws away.
struct Round {
    attempt: Attempt,
    /// One for each of the level's models.
    stages: Vec<Stage>,
    pacer: Pacer,
    /// A level of pieces stands still until it is launched.
    started: bool,
    /// Seconds since it was won or lost.
    ended_for: f64,
}

#[derive(Default)]
enum Hint {
    #[default]
    Hidden,
    Words,
    Solution(Moves),
}

pub fn open(route: PuzzleRoute) -> Box<dyn Screen> {
    match route {
        PuzzleRoute::Bundled(index) => bundled(index),
        PuzzleRoute::TestPlay(scene) => custom(*scene),
    }
}

fn bundled(index: usize) -> Box<dyn Screen> {
    match gallery::levels().nth(index) {
        Some(bundled) => start(bundled.level(), Some((index, bundled))),
        None => Box::new(Notice("There is no such level.".into())),
    }
}

/// The screen for any scene, or one that says why it cannot be played.
pub fn custom(scene: Scene) -> Box<dyn Screen> {
    match Level::new(scene) {
        Ok(level) => start(Arc::new(level), None),
        Err(why) => Box::new(Notice(format!("This scene is not yet a level, for {why}."))),
    }
}

fn start(level: Arc<Level>, bundled: Option<(usize, &'static BundledLevel)>) -> Box<dyn Screen> {
    let controller = if level.is_aimed() {
        Controller::Aiming(Aiming::new(&level))
    } else {
        Controller::Placing(Placing::new(&level))
    };
    let round = match Round::new(&level, &controller) {
        Ok(round) => round,
        Err(why) => return Box::new(Notice(why.to_string())),
    };
    Box::new(Puzzle {
        level,
        bundled,
        controller,
        round,
        preview: Vec::new(),
        last_paths: Vec::new(),
        hint: Hint::default(),
        feel: Feel::default(),
        close_up: CloseUp::default(),
        camera: hud::blank().camera(),
    })
}

impl Round {
    fn new(level: &Arc<Level>, controller: &Controller) -> Result<Self, SimulationError> {
        let placements = match controller {
            Controller::Aiming(_) => Vec::new(),
            Controller::Placing(placing) => placing.legal(level),
        };
        let models = level.models();
        let stage = |model| {
            // Alone, a model needs no colour, and its own would pass for a layer's.
            let pen = if models.len() > 1 { palette::model(model) } else { view::PLAIN_MISSILE };
            Stage::new(Look { compared: models.len() > 1, pen: Some(pen), ..Look::default() })
        };
        Ok(Self {
            attempt: Attempt::new(level, &placements)?,
            stages: models.iter().map(stage).collect(),
            pacer: Pacer::default(),
            started: level.is_aimed(),
            ended_for: 0.0,
        })
    }
}

impl Screen for Puzzle {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        let requests = panels::show(self, frame);
        if requests.back {
            return Transition::Pop;
        }
        if requests.next {
            return self
                .next_level()
                .map_or(Transition::Pop, |next| Transition::Replace(Route::Puzzle(PuzzleRoute::Bundled(next))));
        }
        self.feel.calm = frame.profile.progress().settings.reduced_motion;
        self.camera = Camera::fitting_arena(&self.level.scene().arena, frame.viewport());
        match self.play(frame, &requests) {
            Ok(()) => Transition::Stay,
            Err(why) => Transition::Replace(Route::Notice(why.to_string())),
        }
    }

    fn draw(&mut self) -> Canvas {
        let camera = if self.feel.calm { self.camera } else { self.close_up.frame(self.camera) };
        let mut canvas = Canvas::new(self.feel.shaken(camera));
        view::draw(self, &mut canvas);
        canvas
    }
}

impl Puzzle {
    fn next_level(&self) -> Option<usize> {
        self.bundled.map(|(index, _)| index + 1).filter(|&next| next < gallery::levels().count())
    }

    fn play(&mut self, frame: &mut Frame<'_>, requests: &Requests) -> Result<(), SimulationError> {
        if requests.hint {
            self.hint = match (&self.hint, self.bundled) {
                (Hint::Hidden, _) => Hint::Words,
                (Hint::Words, Some((_, bundled))) => Hint::Solution(bundled.plan(&self.level)),
                _ => Hint::Hidden,
            };
        }
        if requests.retry || self.is_time_to_retry(frame, requests) {
            self.retry()?;
        } else if self.round.attempt.ending().is_none() {
            self.steer(frame, requests)?;
        }
        let pace = self.close_up.advance(frame.dt, &self.round.attempt, self.round.ended_for);
        let seconds = self.feel.advance(frame.dt) * pace;
        self.advance(frame, seconds * if requests.fast { FAST_FORWARD } else { 1.0 })?;
        self.look_ahead()
    }

    /// After a loss, or when the player reaches for a piece in the middle of a run.
    fn is_time_to_retry(&self, frame: &Frame<'_>, requests: &Requests) -> bool {
        let pressed =
            frame.input.events.iter().any(|event| matches!(event, InputEvent::Pressed { button: Button::Left, .. }));
        let impatient = pressed || requests.fire;
        match self.round.attempt.ending() {
            Some(Ending::Lost) => impatient || self.round.ended_for > RETRY_DELAY,
            Some(Ending::Won(_)) => false,
            None => impatient && self.round.started && !self.level.is_aimed(),
        }
    }

    fn retry(&mut self) -> Result<(), SimulationError> {
        self.round = Round::new(&self.level, &self.controller)?;
        self.close_up.expect(None);
        Ok(())
    }

    fn steer(&mut self, frame: &Frame<'_>, requests: &Requests) -> Result<(), SimulationError> {
        match &mut self.controller {
            Controller::Aiming(aiming) => aiming.steer(frame, requests, self.camera, &self.round.attempt),
            Controller::Placing(_) if self.round.started => {}
            Controller::Placing(placing) => {
                if placing.steer(frame, requests, self.camera, &self.level) {
                    self.retry()?;
                }
                if requests.fire {
                    self.round.started = true;
                    self.predict_win(0)?;
                }
            }
        }
        Ok(())
    }

    /// Plays out the move just made, from missile `first` on, so that the close-up can start before the win.
    fn predict_win(&mut self, first: u64) -> Result<(), SimulationError> {
        self.last_paths = self.round.attempt.clone().trajectories(first, f64::INFINITY)?;
        let mut future = self.round.attempt.clone();
        self.close_up.expect(future.settle()?.map(|place| (future.tick(), place)));
        Ok(())
    }

    fn advance(&mut self, frame: &mut Frame<'_>, seconds: f64) -> Result<(), SimulationError> {
        if self.round.attempt.ending().is_some() {
            self.round.ended_for += frame.dt;
        }
        let seconds = if self.round.started { seconds } else { 0.0 };
        for _ in 0..self.round.pacer.advance(seconds, self.level.scene().tick_rate) {
            if let Controller::Aiming(aiming) = &mut self.controller
                && let Some(aim) = aiming.take_shot()
            {
                let first = self.round.attempt.runner().summary().fired;
                self.round.attempt.fire(aim)?;
                self.predict_win(first)?;
            }
            self.tick(frame)?;
        }
        Ok(())
    }

    fn tick(&mut self, frame: &mut Frame<'_>) -> Result<(), SimulationError> {
        let undecided = self.round.attempt.ending().is_none();
        let cues = self.round.attempt.step()?;
        for (stage, (simulation, events)) in self.round.stages.iter_mut().zip(self.round.attempt.runs()) {
            stage.look.ripples = !self.feel.calm;
            stage.observe(simulation, events);
        }
        self.feel.react(&cues);
        frame.profile.play(&cues);
        if let (true, Some(Ending::Won(stars)), Some((_, level))) =
            (undecided, self.round.attempt.ending(), self.bundled)
        {
            frame.profile.update(|progress| progress.record_win(level.file.name, stars.count()));
        }
        Ok(())
    }

    fn look_ahead(&mut self) -> Result<(), SimulationError> {
        let (mut trial, length) = (self.round.attempt.clone(), self.level.goal().preview);
        self.preview = match &self.controller {
            _ if trial.ending().is_some() => Vec::new(),
            Controller::Aiming(aiming) => {
                let first = trial.runner().summary().fired;
                trial.fire(aiming.aim())?;
                trial.trajectories(first, length)?
            }
            Controller::Placing(_) if self.round.started => Vec::new(),
            Controller::Placing(_) => trial.trajectories(0, length)?,
        };
        Ok(())
    }
}
