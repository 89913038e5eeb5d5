//! The screen on which a board of Cascade is played.

mod aiming;
mod card;
mod effects;
mod finish;
mod fireworks;
mod panels;
pub mod run;
mod show;
mod view;

use std::sync::Arc;

use self::aiming::Aiming;
use self::card::Outcome;
use self::panels::Words;
use self::show::Show;
use super::device::Device;
use super::profile::Tab;
use super::shell::{self, Button, Card, Fault, Framing, Game, Layout, Phase, Place, Turn};
use super::{CascadeRoute, Frame, Route, Screen, Transition};
use crate::draw::Canvas;
use crate::game::cascade::{Aim, Board, Round};
use crate::game::progress::BoardRecord;
use crate::link::Link;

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
    show: Show,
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
        let (drops, aim) = (self.aiming.steer(frame, turn.input, turn.layout, &attempt.round), self.aiming.aim());
        if drops && attempt.round.is_ready() {
            attempt.show.effects.dropped(&attempt.round, aim);
            attempt.shots.push((attempt.round.world().tick(), aim));
            attempt.round.drop_ball(aim)?;
        } else if drops {
            attempt.show.hurry(&attempt.round);
        }
        let is_hurried = turn.holds(Action::Faster) || self.aiming.is_hurrying();
        attempt.show.advance(frame, &mut attempt.round, turn.seconds, is_hurried)?;
        if attempt.round.is_over() && attempt.outcome.is_none() {
            let (mut outcome, points) = (Outcome { best: None, is_unsaved: false }, attempt.round.score().points);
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
        let Attempt { round, show, outcome, .. } = &self.attempt;
        outcome.as_ref().filter(|_| show.is_done(round)).map(|outcome| outcome.card(round))
    }

    fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout) {
        let words = Words { title: &self.route.title(), about: &self.board.scene().description, hint: None };
        self.attempt.show.figures(frame, layout, &self.attempt.round, words);
    }

    fn draw(&mut self, layout: &Layout) -> Canvas {
        self.attempt.show.draw(layout, &self.attempt.round, Some(self.aiming.aim()))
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
        Self { show: Show::new(&round), round, shots, outcome: None }
    }
}
