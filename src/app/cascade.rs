//! The screen on which a board of Cascade is played.

mod aiming;
mod card;
mod effects;
mod finish;
mod layout;
mod lettering;
mod panels;
mod view;

use std::sync::Arc;

use self::aiming::Aiming;
use self::card::Outcome;
use self::effects::Effects;
use self::finish::Finish;
use self::layout::Layout;
use self::panels::{Panels, Request};
use super::hud::{self, Notice};
use super::pacer::Pacer;
use super::profile::Game;
use super::{CascadeRoute, Frame, Key, Route, Screen, Transition, platform};
use crate::draw::{Camera, Canvas};
use crate::game::cascade::{Board, Moment, MomentKind, Round, Style};
use crate::game::progress::BoardRecord;
use crate::link::Link;
use crate::sim::SimulationError;

const FAST_FORWARD: f64 = 3.0;
/// A bolt is too quick to see at any more than this share of full speed.
const BOLT_PACE: f64 = 0.2;

struct Cascade {
    route: CascadeRoute,
    link: Link,
    record_name: Option<String>,
    board: Arc<Board>,
    aiming: Aiming,
    attempt: Attempt,
    camera: Camera,
}

/// All that a retry throws away.
struct Attempt {
    round: Round,
    pacer: Pacer,
    /// The picture runs up to a tick behind the round. These are the moments that it has yet to reach.
    coming: Vec<Moment>,
    effects: Effects,
    finish: Finish,
    panels: Panels,
    outcome: Option<Outcome>,
}

pub fn open(route: CascadeRoute) -> Box<dyn Screen> {
    match Board::new(route.scene()).map(Arc::new) {
        Ok(board) => Box::new(Cascade {
            link: route.link(),
            record_name: route.record_name(),
            aiming: Aiming::default(),
            attempt: Attempt::new(&board),
            camera: hud::blank().camera(),
            route,
            board,
        }),
        Err(why) => Box::new(Notice(format!("This scene is not yet a board, for {why}."))),
    }
}

impl Screen for Cascade {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        if self.record_name.is_some() {
            frame.profile.choose_game(Game::Cascade);
        }
        self.attempt.effects.feel.calm = frame.profile.progress().settings.reduced_motion;
        let layout = Layout::new(frame.egui, &self.board);
        if let Err(why) = self.play(frame, &layout) {
            return Transition::Replace(Route::Notice(why.to_string()));
        }
        let Attempt { round, effects, finish, panels, outcome, .. } = &mut self.attempt;
        self.camera = effects.feel.shaken(if effects.feel.calm { layout.camera } else { finish.frame(layout.camera) });
        effects.show_words(frame.egui, self.camera, &layout);
        let request = panels.show(frame, &layout, round, &self.route.title(), finish.depth());
        let answer =
            outcome.as_mut().and_then(|outcome| outcome.show(frame, &layout, round, self.route.next().is_some()));
        match answer.or(request) {
            None => {}
            Some(Request::Back) => return Transition::Pop,
            Some(Request::Next) => {
                return self.route.next().map_or(Transition::Pop, |next| Transition::Replace(Route::Cascade(next)));
            }
            Some(Request::Retry) => {
                self.attempt = Attempt::new(&self.board);
                self.aiming.hold_fire();
            }
            Some(Request::CopyLink) => frame.egui.copy_text(self.link.address(&platform::page_address())),
        }
        Transition::Stay
    }

    fn draw(&mut self) -> Canvas {
        let mut canvas = Canvas::new(self.camera);
        let Attempt { round, effects, .. } = &self.attempt;
        view::draw(&mut canvas, round, effects, self.aiming.aim(), self.attempt.shown_time());
        canvas
    }

    fn link(&self) -> Option<Link> {
        self.record_name.as_ref().map(|_| self.link.clone())
    }
}

impl Cascade {
    fn play(&mut self, frame: &mut Frame<'_>, layout: &Layout) -> Result<(), SimulationError> {
        let attempt = &mut self.attempt;
        let (drops, was_ready) = (self.aiming.steer(frame, layout, &attempt.round), attempt.round.is_ready());
        if drops && was_ready {
            attempt.effects.dropped(&attempt.round, self.aiming.aim());
            attempt.round.drop_ball(self.aiming.aim())?;
        }
        if let Some(outcome) = attempt.outcome.as_mut().filter(|_| drops) {
            outcome.hurry();
        }
        let was_over = attempt.round.is_over();
        attempt.advance(frame.dt, frame.input.holds(Key::F) || self.aiming.is_hurrying())?;
        frame.profile.play(&attempt.effects.take_cues());
        if attempt.round.is_over() && !was_over {
            let (points, stars) = (attempt.round.score().points, attempt.round.stars());
            let mut best = None;
            if let Some((name, stars)) = self.record_name.as_ref().zip(stars) {
                let win = BoardRecord { stars: stars.count(), points };
                best = frame.profile.update(|progress| progress.record_board(name, win));
            }
            let is_unsaved = self.record_name.is_some() && stars.is_some() && frame.profile.storage_error.is_some();
            attempt.outcome = Some(Outcome::new(best.map(|best| best.points), is_unsaved));
            self.aiming.hold_fire();
        }
        Ok(())
    }
}

impl Attempt {
    fn new(board: &Arc<Board>) -> Self {
        Self {
            round: Round::new(board),
            pacer: Pacer::default(),
            coming: Vec::new(),
            effects: Effects::new(board),
            finish: Finish::default(),
            panels: Panels::default(),
            outcome: None,
        }
    }

    fn shown_time(&self) -> f64 {
        let world = self.round.world();
        world.time() - (1.0 - self.pacer.between()) * world.dt()
    }

    /// Lets `seconds` of real time pass.
    fn advance(&mut self, seconds: f64, is_hurried: bool) -> Result<(), SimulationError> {
        let (has_bolt, time) = (self.round.balls().any(|ball| ball.style() == Style::Bolt), self.shown_time());
        if self.finish.advance(seconds, &self.round, time) {
            self.effects.hold_breath();
        }
        let pace = match (has_bolt, is_hurried && !self.round.is_ready() && !self.finish.is_close()) {
            (true, _) => self.finish.pace().min(BOLT_PACE),
            (_, true) => FAST_FORWARD,
            _ => self.finish.pace(),
        };
        let played = self.effects.feel.advance(seconds) * pace;
        for _ in 0..self.pacer.advance(played, self.round.board().scene().tick_rate) {
            self.effects.extend_trails(&self.round);
            self.coming.extend(self.round.step()?);
        }
        let time = self.shown_time();
        for moment in self.coming.extract_if(.., |moment| moment.time <= time) {
            self.effects.react(&moment, &self.round);
            if moment.kind == MomentKind::Won {
                self.finish.won_at(moment.position);
            }
        }
        self.effects.advance(seconds, &self.round, time);
        Ok(())
    }
}
