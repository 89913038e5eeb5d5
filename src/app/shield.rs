//! The screen on which the shield game is played, and its best run is watched.

pub mod figures;
mod layout;
mod panels;
mod steering;
mod view;

use std::error::Error;

use self::layout::Layout;
use self::panels::Request;
use self::steering::Steering;
use super::feel::{Feel, ease_out};
use super::hud::Notice;
use super::pacer::Pacer;
use super::profile::{BEST_RUN, Game, Profile};
use super::{Frame, Route, Screen, ShieldRoute, Transition, platform};
use crate::draw::{Canvas, Look, Stage};
use crate::game::progress::HighScore;
use crate::game::shield::{Arcade, Rerun, RerunError, SEEDS, Timing};
use crate::game::{Cue, CueKind};
use crate::link::Link;
use crate::replay::Replay;
use crate::sim::SimulationError;

/// The share of full speed in slow motion, and the seconds that it takes to come out of that.
const SLOW_PACE: f64 = 0.25;
const QUICKENING_SECONDS: f64 = 0.8;
const FAST_PACE: f64 = 4.0;
/// How long a run that has been watched shows its last score.
const CURTAIN_SECONDS: f64 = 2.5;

pub struct Shield {
    arcade: Arcade,
    driver: Driver,
    /// The score that came with a shared seed.
    beat: Option<u64>,
    phase: Phase,
    /// Seconds since the phase began, since the wave did, and since the game last slowed down.
    phase_age: f64,
    wave_age: f64,
    slowed_age: f64,
    /// The player has never parried, so the game waits for them to.
    is_learning: bool,
    is_link_copied: bool,
    layout: Layout,
    stage: Stage,
    pacer: Pacer,
    feel: Feel,
}

/// What moves the player.
enum Driver {
    Player(Steering),
    Rerun { rerun: Box<Rerun>, is_fast: bool },
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Playing,
    Paused,
    /// With the run's place among the high scores, if it has one.
    Over(Option<usize>),
}

pub fn open(route: ShieldRoute) -> Box<dyn Screen> {
    let shield = match route {
        ShieldRoute::Play => Shield::playing(fresh_seed(), None).map_err(|why| why.to_string()),
        ShieldRoute::Seed { seed, beat } => Shield::playing(seed, beat).map_err(|why| why.to_string()),
        ShieldRoute::BestRun => Shield::watching().map_err(|why| cannot_show(&why)),
    };
    match shield {
        Ok(shield) => Box::new(shield),
        Err(why) => Box::new(Notice(why)),
    }
}

fn fresh_seed() -> u64 {
    (platform::now() * 1000.0) as u64 % SEEDS
}

fn cannot_show(why: &impl std::fmt::Display) -> String {
    format!("The best run cannot be shown: {why}")
}

impl Screen for Shield {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        frame.profile.choose_game(Game::Shield);
        self.play(frame).unwrap_or_else(|why| {
            Transition::Replace(Route::Notice(if self.is_watching() { cannot_show(&why) } else { why.to_string() }))
        })
    }

    fn draw(&mut self) -> Canvas {
        view::draw(self)
    }

    fn link(&self) -> Option<Link> {
        let seeded = ShieldRoute::Seed { seed: self.arcade.seed, beat: self.beat };
        Some(if self.is_watching() { ShieldRoute::BestRun } else { seeded }.link())
    }
}

impl Shield {
    fn playing(seed: u64, beat: Option<u64>) -> Result<Self, SimulationError> {
        Ok(Self { beat, is_learning: true, ..Self::new(Arcade::new(seed)?, Driver::Player(Steering::default())) })
    }

    fn watching() -> Result<Self, Box<dyn Error>> {
        let text = platform::load(BEST_RUN)?.ok_or("none has been kept on this device")?;
        let replay = Replay::from_text(&text, BEST_RUN).map_err(|why| format!("{BEST_RUN}: {}", why.problem()))?;
        let (rerun, arcade) = Rerun::new(replay.play)?;
        Ok(Self::new(arcade, Driver::Rerun { rerun: Box::new(rerun), is_fast: false }))
    }

    fn new(arcade: Arcade, driver: Driver) -> Self {
        Self {
            arcade,
            driver,
            beat: None,
            phase: Phase::Playing,
            phase_age: 0.0,
            wave_age: f64::INFINITY,
            slowed_age: f64::INFINITY,
            is_learning: false,
            is_link_copied: false,
            layout: Layout::default(),
            stage: Stage::new(Look { trail_seconds: 0.35, ..Look::default() }),
            pacer: Pacer::default(),
            feel: Feel::default(),
        }
    }

    fn is_watching(&self) -> bool {
        matches!(self.driver, Driver::Rerun { .. })
    }

    fn play(&mut self, frame: &mut Frame<'_>) -> Result<Transition, RerunError> {
        let layout = Layout::of(frame.egui);
        // A phone that is turned in mid-run gives the player time to find their place.
        if std::mem::replace(&mut self.layout, layout).is_turned() != layout.is_turned() && self.arcade.wave > 0 {
            self.pause();
        }
        match panels::show(self, frame) {
            Some(Request::Leave) => return Ok(Transition::Pop),
            Some(Request::Pause) => self.pause(),
            Some(Request::Resume) => (self.phase, self.slowed_age) = (Phase::Playing, 0.0),
            Some(Request::EndRun) => self.end(frame.profile),
            Some(Request::ToggleSpeed) => {
                if let Driver::Rerun { is_fast, .. } = &mut self.driver {
                    *is_fast = !*is_fast;
                }
            }
            Some(Request::CopyLink) => self.copy_link(frame.egui),
            Some(Request::SameWaves) => *self = Self { layout, ..Self::playing(self.arcade.seed, self.beat)? },
            Some(Request::NewWaves) => *self = Self { layout, ..Self::playing(fresh_seed(), None)? },
            None if self.phase == Phase::Playing => {
                if let Driver::Player(steering) = &mut self.driver {
                    let is_shot_near = self.arcade.approach().is_some_and(|approach| approach.is_near());
                    steering.follow(frame.input, layout, &self.arcade.player, is_shot_near);
                }
            }
            None => {}
        }
        let progress = frame.profile.progress();
        self.is_learning &= progress.high_scores().is_empty();
        self.feel.calm = progress.settings.reduced_motion;
        self.stage.look.ripples = !self.feel.calm;
        self.pass(frame.dt, frame.profile)?;
        let is_seen = self.is_watching() && self.phase == Phase::Over(None) && self.phase_age > CURTAIN_SECONDS;
        Ok(if is_seen { Transition::Pop } else { Transition::Stay })
    }

    fn pass(&mut self, seconds: f64, profile: &mut Profile) -> Result<(), RerunError> {
        let pace = self.pace();
        self.phase_age += seconds;
        self.slowed_age += seconds;
        if self.phase == Phase::Playing && !self.awaits_parry() {
            self.wave_age += seconds * pace.max(1.0);
        }
        let seconds = self.feel.advance(seconds * pace.max(1.0)) * pace.min(1.0);
        for _ in 0..self.pacer.advance(seconds, self.arcade.timeline().play().scene.tick_rate) {
            if self.pace() > 0.0 {
                self.tick(profile)?;
            }
        }
        Ok(())
    }

    /// The game's speed, as a share of the usual.
    fn pace(&self) -> f64 {
        match (self.phase, &self.driver) {
            (Phase::Over(_), _) if self.arcade.is_over() => SLOW_PACE,
            (Phase::Over(_) | Phase::Paused, _) => 0.0,
            (_, Driver::Rerun { is_fast: true, .. }) => FAST_PACE,
            (_, Driver::Player(steering)) if self.awaits_parry() && steering.is_idle(&self.arcade.player) => 0.0,
            _ => 1.0 - (1.0 - SLOW_PACE) * ease_out(1.0 - self.slowed_age / QUICKENING_SECONDS),
        }
    }

    /// Whether a learner should raise the shield just now.
    fn awaits_parry(&self) -> bool {
        let is_due = || self.arcade.approach().is_some_and(|approach| approach.timing == Timing::Perfect);
        self.is_learning && self.arcade.player.can_raise() && is_due()
    }

    fn tick(&mut self, profile: &mut Profile) -> Result<(), RerunError> {
        let (cues, has_ended) = match &mut self.driver {
            _ if self.arcade.is_over() => (self.arcade.step(Default::default())?, false),
            Driver::Player(steering) => {
                (self.arcade.step(steering.controls(&self.arcade.player))?, self.arcade.is_over())
            }
            Driver::Rerun { rerun, .. } => (rerun.step(&mut self.arcade)?, rerun.has_ended(&self.arcade)),
        };
        self.stage.observe(self.arcade.timeline().simulation(), self.arcade.timeline().events());
        let shown =
            |cue: &Cue| Cue::at(self.layout.turn(cue.position), cue.kind).along(self.layout.turn(cue.direction));
        self.feel.react(&cues.iter().map(shown).collect::<Vec<_>>());
        profile.play(&cues);
        for cue in cues {
            match cue.kind {
                CueKind::WaveStarted => self.wave_age = 0.0,
                CueKind::Parried { .. } => self.is_learning = false,
                CueKind::Target if !self.feel.calm => self.slowed_age = 0.0,
                _ => {}
            }
        }
        if has_ended {
            self.end(profile);
        }
        Ok(())
    }

    fn pause(&mut self) {
        if self.phase == Phase::Playing {
            (self.phase, self.is_link_copied) = (Phase::Paused, false);
            if let Driver::Player(steering) = &mut self.driver {
                *steering = Steering::default();
            }
        }
    }

    fn end(&mut self, profile: &mut Profile) {
        let place = if self.is_watching() { None } else { self.record(profile) };
        (self.phase, self.phase_age, self.is_link_copied) = (Phase::Over(place), 0.0, false);
    }

    /// Enters the run among the high scores and, if it is the best, keeps its replay.
    fn record(&self, profile: &mut Profile) -> Option<usize> {
        let run = HighScore { points: self.arcade.score.points, wave: self.arcade.wave, seed: self.arcade.seed };
        let place = profile.update(|progress| progress.record_run(run));
        if place == Some(0) {
            match self.arcade.timeline().replay() {
                Ok(replay) => _ = profile.store(BEST_RUN, &replay.to_string()),
                Err(why) => profile.storage_error = Some(format!("The best run cannot be kept: {why}")),
            }
        }
        place
    }

    /// Copies a link to the same waves, with this run's score to beat.
    fn copy_link(&mut self, egui: &egui::Context) {
        let beat = Some(self.arcade.score.points).filter(|&points| points > 0);
        egui.copy_text(ShieldRoute::Seed { seed: self.arcade.seed, beat }.link().address(&platform::page_address()));
        self.is_link_copied = true;
    }
}
