//! Shield as the shell plays it: a run, or the best run to watch.

mod best;
pub mod figures;
mod panels;
mod scenery;
mod steering;
mod view;

use glam::DVec2;

use self::steering::Steering;
use super::device::Device;
use super::feel::{Feel, decay, ease_out};
use super::pacer::Pacer;
use super::profile::{Profile, Tab};
use super::shell::{self, Button, Card, Fault, Framing, Game, Layout, Phase, Turn};
use super::{Frame, Key, Route, Screen, ShieldRoute, Transition, platform};
use crate::draw::{Aabb, Canvas, Look, Stage, palette};
use crate::game::progress::HighScore;
use crate::game::shield::{ARENA, Arcade, Rerun, RerunError, SEEDS, Timing};
use crate::game::{Cue, CueKind};
use crate::link::Link;

/// The share of full speed in slow motion, and the seconds that it takes to come out of that.
const SLOW_PACE: f64 = 0.25;
const QUICKENING_SECONDS: f64 = 0.8;
const FAST_PACE: f64 = 4.0;
/// The share of full speed at which a shot closes on a learner, in the wave after their lesson.
const GENTLE_PACE: f64 = 0.5;
/// Seconds from the last life to the card, so that a late press of Space does not dismiss it unseen.
const CARD_DELAY: f64 = 1.0;

struct Shield {
    arcade: Arcade,
    driver: Driver,
    /// The score that came with a shared seed.
    beat: Option<u64>,
    ending: Option<Ending>,
    /// Real seconds since the run began, since the wave did, since the game last slowed down, and since a life was lost.
    age: f64,
    wave_age: f64,
    slowed_age: f64,
    hurt_age: f64,
    /// The score as shown, which runs after the true one.
    points: f64,
    /// The player has no high score yet, so the first waves teach them.
    is_learning: bool,
    stage: Stage,
    pacer: Pacer,
    feel: Feel,
}

/// What moves the player.
enum Driver {
    Player(Steering),
    Rerun(Box<Rerun>),
}

struct Ending {
    card: Card,
    /// Seconds until it comes up.
    due_in: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    EndRun,
    SameWaves,
    NewWaves,
    WatchAgain,
    Faster,
}

pub fn open(route: ShieldRoute) -> Box<dyn Screen> {
    let route = if route == ShieldRoute::Play { kept_run().unwrap_or(route) } else { route };
    shell::open(Shield::of(route).map_err(|why| why.to_string()))
}

/// The last run that was left unfinished, if any.
pub fn kept_run() -> Option<ShieldRoute> {
    let (name, _) = shell::latest_kept(&ShieldRoute::Play.link().address(""))?;
    ShieldRoute::from_link(&Link::parse(&name)?)?.ok()
}

impl Game for Shield {
    type Action = Action;

    fn framing(&self, _: Device) -> Framing {
        let view = Aabb::centered(DVec2::ZERO, ARENA).grown(0.2);
        Framing { view, may_turn: true, takes_all_presses: true, columns: panels::COLUMNS, bands: panels::BANDS }
    }

    fn buttons(&self, phase: Phase, _: Device) -> Vec<Button<Action>> {
        match (phase, self.is_watching()) {
            (Phase::Playing, false) => Vec::new(),
            (Phase::Paused, false) => vec![Button::new(Action::EndRun, "End run").key(Key::Q).asking("Really end it?")],
            (Phase::Ended, false) => {
                vec![Button::main(Action::NewWaves, "New run"), Button::retry(Action::SameWaves, "Same waves")]
            }
            (Phase::Playing, true) => vec![Button::faster(Action::Faster)],
            (Phase::Paused, true) => vec![Button::retry(Action::WatchAgain, "Watch again")],
            (Phase::Ended, true) => {
                vec![
                    Button::main(Action::SameWaves, "Play these waves"),
                    Button::retry(Action::WatchAgain, "Watch again"),
                ]
            }
        }
    }

    fn play(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_, Action>) -> Result<Transition, Fault> {
        match turn.pressed.first() {
            Some(Action::EndRun) => self.end(frame.profile),
            Some(Action::SameWaves) if self.is_watching() => {
                return Ok(Transition::Replace(Route::Shield(self.challenge())));
            }
            Some(Action::SameWaves) => *self = Self::of(ShieldRoute::Seed { seed: self.arcade.seed, beat: self.beat })?,
            Some(Action::NewWaves) => *self = Self::of(ShieldRoute::Play)?,
            Some(Action::WatchAgain) => *self = Self::of(ShieldRoute::BestRun)?,
            Some(Action::Faster) | None => {}
        }
        let is_shot_near = self.is_shot_near();
        if let Driver::Player(steering) = &mut self.driver {
            let view = (turn.layout.camera.units(1.0), turn.layout.direction(DVec2::X));
            steering.follow(turn.input, view, &self.arcade.player, is_shot_near);
        }
        let progress = frame.profile.progress();
        self.is_learning = progress.high_scores().is_empty() && !self.is_watching();
        self.feel.calm = progress.settings.reduced_motion;
        self.pass(turn.seconds * if turn.holds(Action::Faster) { FAST_PACE } else { 1.0 }, frame.profile)?;
        Ok(Transition::Stay)
    }

    fn is_running(&self) -> bool {
        self.ending.is_none() && self.arcade.wave > 0
    }

    fn card(&self) -> Option<Card> {
        self.ending.as_ref().filter(|ending| ending.due_in <= 0.0).map(|ending| ending.card.clone())
    }

    fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout) {
        let points = self.arcade.score.points as f64;
        self.points = points + (self.points - points) * decay(9.0, frame.dt);
        self.feel.show_words(frame.egui, self.feel.shaken(layout.camera), layout);
        panels::show(self, frame, layout);
    }

    fn draw(&mut self, layout: &Layout) -> Canvas {
        let mut canvas = Canvas::new(self.feel.shaken(layout.camera));
        view::draw(self, &mut canvas);
        layout.stand(canvas)
    }

    fn link(&self) -> Link {
        let seeded = ShieldRoute::Seed { seed: self.arcade.seed, beat: self.beat };
        if self.is_watching() { ShieldRoute::BestRun } else { seeded }.link()
    }

    fn shared_link(&self) -> Link {
        self.challenge().link()
    }

    fn tile(&self) -> Option<(Tab, String)> {
        Some((Tab::Shield, String::new()))
    }

    fn inputs(&self) -> Option<String> {
        (self.is_running() && !self.is_watching()).then(|| self.arcade.inputs())
    }

    fn resume(&mut self, inputs: &str) -> Option<()> {
        self.arcade = Rerun::of_inputs(inputs).and_then(|(rerun, start)| rerun.finish(start)).ok()?;
        Some(())
    }
}

impl Shield {
    fn of(route: ShieldRoute) -> Result<Self, Fault> {
        let playing = |seed| Arcade::new(seed).map(|arcade| (arcade, Driver::Player(Steering::default())));
        let ((arcade, driver), beat) = match route {
            ShieldRoute::Play => (playing((platform::now() * 1000.0) as u64 % SEEDS)?, None),
            ShieldRoute::Seed { seed, beat } => (playing(seed)?, beat),
            ShieldRoute::BestRun => {
                let (rerun, arcade) = best::load().map_err(|why| format!("The best run cannot be shown: {why}."))?;
                ((arcade, Driver::Rerun(Box::new(rerun))), None)
            }
        };
        Ok(Self {
            arcade,
            driver,
            beat,
            ending: None,
            age: 0.0,
            wave_age: f64::INFINITY,
            slowed_age: f64::INFINITY,
            hurt_age: f64::INFINITY,
            points: 0.0,
            is_learning: false,
            stage: Stage::new(Look { trail_seconds: 0.35, ripples: false, ..Look::default() }),
            pacer: Pacer::default(),
            feel: Feel::default(),
        })
    }

    fn is_watching(&self) -> bool {
        matches!(self.driver, Driver::Rerun(_))
    }

    fn is_shot_near(&self) -> bool {
        self.arcade.approach().is_some_and(|approach| approach.is_near())
    }

    /// The same waves, with this run's score to beat.
    fn challenge(&self) -> ShieldRoute {
        ShieldRoute::Seed { seed: self.arcade.seed, beat: Some(self.arcade.score.points).filter(|&points| points > 0) }
    }

    fn pass(&mut self, seconds: f64, profile: &mut Profile) -> Result<(), RerunError> {
        for age in [&mut self.age, &mut self.wave_age, &mut self.slowed_age, &mut self.hurt_age] {
            *age += seconds;
        }
        self.ending.iter_mut().for_each(|ending| ending.due_in -= seconds);
        let seconds = self.feel.advance(seconds) * self.pace();
        for _ in 0..self.pacer.advance(seconds, self.arcade.timeline().play().scene.tick_rate) {
            if self.pace() > 0.0 {
                self.tick(profile)?;
            }
        }
        Ok(())
    }

    /// The game's speed, as a share of the usual.
    fn pace(&self) -> f64 {
        match &self.driver {
            _ if self.arcade.is_over() => SLOW_PACE,
            _ if self.ending.is_some() => 0.0,
            Driver::Player(steering) if self.awaits_parry() && !steering.wants_shield() => 0.0,
            _ if self.is_learning && self.arcade.wave == 2 && self.is_shot_near() => GENTLE_PACE,
            _ => 1.0 - (1.0 - SLOW_PACE) * ease_out(1.0 - self.slowed_age / QUICKENING_SECONDS),
        }
    }

    /// The lesson is a learner's whole first wave. The game waits at each shot, and takes no press that comes too
    /// early, so no life can be lost in it.
    fn is_in_lesson(&self) -> bool {
        self.is_learning && self.arcade.wave <= 1
    }

    /// Whether a learner should raise the shield just now.
    fn awaits_parry(&self) -> bool {
        let is_due = || self.arcade.approach().is_some_and(|approach| approach.timing == Timing::Perfect);
        self.is_in_lesson() && self.arcade.player.can_raise() && is_due()
    }

    fn tick(&mut self, profile: &mut Profile) -> Result<(), RerunError> {
        let is_too_early = self.is_in_lesson() && self.arcade.approach().is_none_or(|it| it.timing == Timing::Early);
        let turrets: Vec<_> = self.arcade.turrets.iter().map(|turret| (turret.post, turret.kind)).collect();
        let (cues, has_ended) = match &mut self.driver {
            _ if self.arcade.is_over() => (self.arcade.step(Default::default())?, false),
            Driver::Player(steering) => {
                let mut controls = steering.controls(&self.arcade.player);
                if controls.raise && is_too_early {
                    controls.raise = false;
                    self.feel.say("not yet".into(), self.arcade.player.position, palette::TEXT, 0.5, 0.6);
                }
                (self.arcade.step(controls)?, self.arcade.is_over())
            }
            Driver::Rerun(rerun) => (rerun.step(&mut self.arcade)?, rerun.has_ended(&self.arcade)),
        };
        self.stage.observe(self.arcade.timeline().simulation(), self.arcade.timeline().events());
        self.feel.react(&cues);
        profile.play(&cues);
        let mut fallen = turrets.into_iter().filter(|(post, _)| self.arcade.turrets.iter().all(|it| it.post != *post));
        for Cue { kind, position, .. } in cues {
            match kind {
                CueKind::WaveStarted => self.wave_age = 0.0,
                CueKind::Hurt => self.hurt_age = 0.0,
                CueKind::Target => {
                    self.feel.announce_in(1.3, "WAVE CLEARED".into(), DVec2::Y * 2.0, palette::GOOD);
                    self.slowed_age = if self.feel.calm { self.slowed_age } else { 0.0 };
                }
                CueKind::Scored { destroyed: true, .. } => {
                    fallen
                        .next()
                        .into_iter()
                        .for_each(|(_, kind)| self.feel.shatter(position, figures::rim_color(kind), 36));
                }
                CueKind::Lost => self.feel.shatter(position, palette::SKY, 60),
                _ => {}
            }
        }
        if has_ended {
            self.end(profile);
        }
        Ok(())
    }

    /// Enters a player's run among the high scores and, if it is the best, keeps it to watch.
    fn end(&mut self, profile: &mut Profile) {
        let run = HighScore { points: self.arcade.score.points, wave: self.arcade.wave, seed: self.arcade.seed };
        let place = (!self.is_watching()).then(|| profile.update(|progress| progress.record_run(run))).flatten();
        let is_lost = place == Some(0) && best::store(&self.arcade).is_err();
        if !profile.is_saved() {
            // The last best run may have taken up the room.
            profile.update(|_| ());
        }
        let mut card = panels::card(self, profile, place);
        if is_lost && !card.is_unsaved {
            card = card.note("The score is saved, but there is no room to keep the run to watch.", palette::BAD);
        }
        self.ending = Some(Ending { card, due_in: if self.arcade.is_over() { CARD_DELAY } else { 0.0 } });
    }
}
