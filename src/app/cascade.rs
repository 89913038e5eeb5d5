//! The screen on which a board of Cascade is played.

mod aiming;
mod card;
mod effects;
mod finish;
mod panels;
mod view;

use std::sync::Arc;

use self::aiming::Aiming;
use self::card::Outcome;
use self::effects::Effects;
use self::finish::Finish;
use self::panels::Panels;
use super::device::Device;
use super::pacer::Pacer;
use super::profile::Tab;
use super::shell::{self, Button, Card, Fault, Framing, Game, Layout, Phase, Place, Turn};
use super::{CascadeRoute, Frame, Route, Screen, Transition};
use crate::draw::{Camera, Canvas};
use crate::game::cascade::{Aim, Board, Moment, MomentKind, Round, Style};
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
}

/// All that a retry throws away.
struct Attempt {
    round: Round,
    /// The tick after which each ball was dropped, and its aim.
    shots: Vec<(u64, Aim)>,
    pacer: Pacer,
    /// The picture runs up to a tick behind the round. These are the moments that it has yet to reach.
    coming: Vec<Moment>,
    effects: Effects,
    finish: Finish,
    panels: Panels,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Retry,
    Next,
    Faster,
}

pub fn open(route: CascadeRoute) -> Box<dyn Screen> {
    let board = Board::new(route.scene()).map_err(|why| format!("This scene is not yet a board, for {why}."));
    shell::open(board.map(Arc::new).map(|board| Cascade {
        link: route.link(),
        record_name: route.record_name(),
        aiming: Aiming::default(),
        attempt: Attempt::new(Round::new(&board), Vec::new()),
        route,
        board,
    }))
}

impl Game for Cascade {
    type Action = Action;

    fn framing(&self, _: Device) -> Framing {
        let view = self.board.scene().arena.bounds();
        Framing { view, may_turn: false, takes_all_presses: true, columns: panels::COLUMNS, bands: panels::BANDS }
    }

    fn buttons(&self, phase: Phase, device: Device) -> Vec<Button<Action>> {
        // A finger rests below the board to aim.
        let place = if device.has_large_targets() { Place::Nowhere } else { Place::Deck };
        match phase {
            Phase::Playing => {
                vec![Button::retry(Action::Retry, "Retry").at(place), Button::faster(Action::Faster).at(place)]
            }
            Phase::Paused => vec![Button::retry(Action::Retry, "Retry")],
            Phase::Ended if self.attempt.round.stars().is_none() => {
                vec![Button::main(Action::Retry, "Try again"), Button::retry(Action::Retry, "").at(Place::Nowhere)]
            }
            Phase::Ended => vec![
                Button::main(Action::Next, if self.route.next().is_some() { "Next" } else { "Done" }),
                Button::retry(Action::Retry, "Retry"),
            ],
        }
    }

    fn play(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_, Action>) -> Result<Transition, Fault> {
        if turn.asks(Action::Next) {
            return Ok(self.route.next().map_or(Transition::Pop, |next| Transition::Replace(Route::Cascade(next))));
        }
        if turn.asks(Action::Retry) {
            self.attempt = Attempt::new(Round::new(&self.board), Vec::new());
            self.aiming.hold_fire();
            frame.guard.raise();
        }
        let attempt = &mut self.attempt;
        attempt.effects.feel.calm = frame.profile.progress().settings.reduced_motion;
        let (drops, aim) = (self.aiming.steer(frame, turn.input, turn.layout, &attempt.round), self.aiming.aim());
        if drops && attempt.round.is_ready() {
            attempt.effects.dropped(&attempt.round, aim);
            attempt.shots.push((attempt.round.world().tick(), aim));
            attempt.round.drop_ball(aim)?;
        }
        if let Some(outcome) = &mut attempt.outcome {
            outcome.age += frame.dt;
            if drops {
                outcome.hurry();
            }
        }
        attempt.advance(turn.seconds, turn.holds(Action::Faster) || self.aiming.is_hurrying())?;
        frame.profile.play(&attempt.effects.take_cues());
        if attempt.round.is_over() && attempt.outcome.is_none() {
            let (mut outcome, points) =
                (Outcome { best: None, is_unsaved: false, age: 0.0 }, attempt.round.score().points);
            if let Some((name, stars)) = self.record_name.as_ref().zip(attempt.round.stars()) {
                let win = BoardRecord { stars: stars.count(), points };
                outcome.best =
                    frame.profile.update(|progress| progress.record_board(name, win)).map(|best| best.points);
                outcome.is_unsaved = !frame.profile.is_saved();
            }
            attempt.outcome = Some(outcome);
            self.aiming.hold_fire();
        }
        Ok(Transition::Stay)
    }

    fn is_running(&self) -> bool {
        false
    }

    fn card(&self) -> Option<Card> {
        self.attempt.outcome.as_ref()?.card(&self.attempt.round)
    }

    fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout) {
        let (camera, faded) = (self.attempt.camera(layout), self.attempt.finish.close_up.depth());
        self.attempt.effects.feel.show_words(frame.egui, camera, layout);
        layout.show_title(frame.egui, &self.route.title(), faded);
        self.attempt.panels.show(frame, layout, &self.attempt.round, faded);
    }

    fn draw(&mut self, layout: &Layout) -> Canvas {
        let mut canvas = Canvas::new(self.attempt.camera(layout));
        let Attempt { round, effects, .. } = &self.attempt;
        view::draw(&mut canvas, round, effects, self.aiming.aim(), self.attempt.shown_time());
        canvas
    }

    fn link(&self) -> Link {
        if self.record_name.is_some() { self.link.clone() } else { Route::test_link(self.link.clone()) }
    }

    fn shared_link(&self) -> Link {
        self.link.clone()
    }

    fn tile(&self) -> Option<(Tab, String)> {
        self.record_name.as_ref().map(|_| (Tab::Cascade, self.route.title()))
    }

    /// A line for each ball, with its tick and its aim; and then, if the last is in flight, the tick that it has reached.
    fn inputs(&self) -> Option<String> {
        let Attempt { round, shots, .. } = &self.attempt;
        let lines = shots.iter().map(|(tick, aim)| format!("{tick} {}\n", aim.degrees()));
        let now = (!round.is_ready()).then(|| round.world().tick().to_string());
        (!shots.is_empty() && !round.is_over()).then(|| lines.chain(now).collect())
    }

    fn resume(&mut self, inputs: &str) -> Option<()> {
        let (mut round, mut shots) = (Round::new(&self.board), Vec::new());
        let (lines, now) = inputs.rsplit_once('\n')?;
        for line in lines.lines() {
            let (tick, degrees) = line.split_once(' ')?;
            let (tick, aim) = (tick.parse().ok()?, Aim::new(degrees.parse().ok()?));
            round.wait_until(tick).and_then(|()| round.drop_ball(aim)).ok()?;
            shots.push((tick, aim));
        }
        while !round.is_ready() && !round.is_over() && round.world().tick() < now.parse().unwrap_or(u64::MAX) {
            round.step().ok()?;
        }
        self.attempt = Attempt::new(round, shots);
        Some(())
    }
}

impl Attempt {
    fn new(round: Round, shots: Vec<(u64, Aim)>) -> Self {
        Self {
            effects: Effects::new(&round),
            round,
            shots,
            pacer: Pacer::default(),
            coming: Vec::new(),
            finish: Finish::default(),
            panels: Panels::default(),
            outcome: None,
        }
    }

    fn camera(&self, layout: &Layout) -> Camera {
        let feel = &self.effects.feel;
        feel.shaken(if feel.calm { layout.camera } else { self.finish.close_up.frame(layout.camera) })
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
            (true, _) => self.finish.close_up.pace().min(BOLT_PACE),
            (_, true) => FAST_FORWARD,
            _ => self.finish.close_up.pace(),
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
