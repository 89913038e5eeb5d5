//! The screen on which a run of Cascade is played.

mod cards;
mod challenge;
mod choice;
mod kit;
mod placing;
#[cfg(test)]
mod tests;

use self::cards::Ending;
use self::challenge::Challenge;
use self::choice::Choice;
use self::placing::Placing;
use super::aiming::Aiming;
use super::panels::{self, Words};
use super::show::Show;
use crate::app::device::Device;
use crate::app::profile::Tab;
use crate::app::shell::lettering::grouped;
use crate::app::shell::{self, Button, Card, Fault, Framing, Game, Layout, Phase, Place, Turn};
use crate::app::{Frame, Key, Route, RunRoute, Screen, Transition};
use crate::draw::Canvas;
use crate::game::cascade::run::{self, Move, Record, Run, RunError, Seed};
use crate::link::Link;

/// The height of the figures below the board, where they are in a band.
const LOWER_BAND: f32 = 118.0;

struct RunScreen {
    route: RunRoute,
    run: Run,
    show: Show,
    aiming: Aiming,
    /// A friend's run, while its card is up.
    challenge: Option<Challenge>,
    /// Its score, once that has proved true.
    to_beat: Option<u64>,
    mode: Mode,
}

enum Mode {
    Placing(Placing),
    Playing,
    Choosing(Choice),
    /// With no ending until that has been saved.
    Over(Option<Ending>),
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    /// Puts the challenge's card away.
    Accept,
    MovePieces,
    NextPiece,
    Start,
    Faster,
    Take,
    Retry,
    Again,
    NewRun,
}

pub fn open(route: RunRoute) -> Box<dyn Screen> {
    let (run, challenge) = (Run::new(route.seed), route.challenge.as_ref().map(Challenge::new));
    let (show, aiming) = (Show::new(run.round()), Aiming::default());
    shell::open(Ok(RunScreen { route, run, show, aiming, challenge, to_beat: None, mode: Mode::Playing }))
}

impl Game for RunScreen {
    type Action = Action;

    fn framing(&self, _: Device) -> Framing {
        let (view, bands) = (self.run.round().board().scene().arena.bounds(), [panels::BANDS[0], LOWER_BAND]);
        Framing { view, may_turn: false, takes_all_presses: true, columns: panels::COLUMNS, bands }
    }

    fn buttons(&self, phase: Phase, device: Device) -> Vec<Button<Action>> {
        let again = || Button::retry(Action::Again, "Start again");
        if let Some(challenge) = &self.challenge {
            let label = if self.inputs().is_some() { "Go on with my run" } else { "Play this run" };
            return Vec::from_iter(challenge.is_checked().then(|| Button::main(Action::Accept, label)));
        }
        match (&self.mode, phase) {
            (Mode::Over(_), _) if self.to_beat.is_some() || self.is_daily() => {
                vec![Button::main(Action::Again, "Try again"), Button::new(Action::NewRun, "New run").key(Key::N)]
            }
            (Mode::Over(_), _) => vec![Button::main(Action::NewRun, "New run"), again()],
            (_, Phase::Ended) => vec![Button::main(Action::Retry, "Try again")],
            (_, Phase::Paused) => {
                vec![again().asking("Lose this run?"), Button::new(Action::NewRun, "New run").asking("Leave this run?")]
            }
            (Mode::Placing(_), _) => {
                let has_several = self.run.movable().count() > 1 && !device.is_touch;
                let next = has_several.then(|| Button::new(Action::NextPiece, "Next piece").key(Key::Tab));
                next.into_iter().chain([Button::main(Action::Start, "Done")]).collect()
            }
            (Mode::Choosing(_), _) => vec![Button::main(Action::Take, "").at(Place::Nowhere)],
            (Mode::Playing, _) => {
                let pieces =
                    self.run.movable().next().map(|_| Button::new(Action::MovePieces, "Move pieces").key(Key::M));
                pieces.into_iter().chain([Button::faster(Action::Faster)]).collect()
            }
        }
    }

    fn play(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_, Action>) -> Result<Transition, Fault> {
        if let Some(challenge) = &mut self.challenge {
            challenge.advance();
            self.to_beat = challenge.true_score();
            self.show.effects.age += frame.dt;
            self.challenge.take_if(|_| turn.asks(Action::Accept));
            return Ok(Transition::Stay);
        }
        if turn.asks(Action::NewRun) {
            return Ok(Transition::Replace(Route::Run(RunRoute::fresh())));
        }
        if turn.asks(Action::Again) {
            self.begin(Run::new(self.route.seed));
        }
        if turn.asks(Action::Retry) {
            self.go_on(Move::Retry)?;
        }
        match &mut self.mode {
            Mode::Placing(_) if turn.asks(Action::Start) => self.mode = Mode::Playing,
            Mode::Placing(placing) => {
                let age = self.show.effects.age + frame.dt;
                if placing.follow(turn.input, turn.layout, &mut self.run, turn.asks(Action::NextPiece))? {
                    self.show = Show::new(self.run.round());
                }
                self.show.effects.age = age;
            }
            Mode::Playing if turn.asks(Action::MovePieces) => {
                self.mode = Placing::of(&self.run).map_or(Mode::Playing, Mode::Placing)
            }
            Mode::Playing => self.play_board(frame, turn)?,
            Mode::Choosing(choice) => {
                let taken = choice.follow(frame, turn.input, turn.layout, turn.asks(Action::Take));
                self.show.advance(frame, &mut self.run, turn.seconds, false)?;
                if let Some(index) = taken {
                    self.go_on(Move::Take(index as u8))?;
                }
            }
            Mode::Over(ending) => {
                ending.get_or_insert_with(|| Ending::of(&self.run, frame.profile));
                if self.aiming.steer(frame, turn.input, turn.layout, self.run.round()) {
                    self.show.hurry(self.run.round());
                }
                self.show.advance(frame, &mut self.run, turn.seconds, false)?;
            }
        }
        Ok(Transition::Stay)
    }

    fn is_running(&self) -> bool {
        let round = self.run.round();
        round.balls().next().is_some() && round.flippers().next().is_some()
    }

    fn card(&self) -> Option<Card> {
        match (&self.challenge, &self.mode) {
            (Some(challenge), _) => Some(challenge.card()),
            _ if !self.show.is_done(self.run.round()) => None,
            (_, Mode::Over(ending)) => Some(cards::end(&self.run, ending.unwrap_or_default(), self.to_beat)),
            _ if self.run.phase() == run::Phase::Missed => Some(cards::miss(&self.run)),
            _ => None,
        }
    }

    fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout) {
        let (run, count) = (&self.run, Run::targets().len());
        if let Mode::Choosing(choice) = &self.mode {
            return choice.show(frame, layout, run);
        }
        let title = format!("{}/{count}  {}", run.stage() + 1, run.title(run.stage()));
        let rival = self.to_beat.map(|score| format!(", to beat {}", grouped(score))).unwrap_or_default();
        let about = &format!("Total {}{rival}. {}.", grouped(run.score()), cards::retries(run));
        let hint = match &self.mode {
            Mode::Placing(placing) => Some(placing.advice(run, frame.device())),
            _ if run.stage() == 0 && !run.round().has_begun() => {
                Some("Reach the score to go on. Break every orange peg, and all the pegs grow back.".into())
            }
            _ if self.is_running() => {
                Some(frame.device().say("Click or press Space to flip.", "Touch to flip.").into())
            }
            _ => None,
        };
        let (painter, room) =
            self.show.figures(frame, layout, run.round(), Words { title: &title, about, hint: hint.as_deref() });
        kit::show(&painter, room, run, layout.has_columns);
    }

    fn draw(&mut self, layout: &Layout) -> Canvas {
        let aim = (matches!(self.mode, Mode::Playing) && self.challenge.is_none()).then(|| self.aiming.aim());
        let mut canvas = self.show.draw(layout, self.run.round(), aim);
        if let Mode::Placing(placing) = &self.mode {
            placing.draw(&mut canvas, &self.run);
        }
        canvas
    }

    fn link(&self) -> Link {
        self.route.link()
    }

    fn shared_link(&self) -> Link {
        if self.run.score() > 0 { Record::of(&self.run).link() } else { self.link() }
    }

    fn tile(&self) -> Option<(Tab, String)> {
        Some((Tab::Cascade, self.route.title()))
    }

    fn round_name(&self) -> String {
        self.route.round_name()
    }

    /// A run that is over is kept too, so that its link can still be had.
    fn inputs(&self) -> Option<String> {
        (self.run.stage() > 0 || self.run.round().has_begun()).then(|| RunRoute::kept_text(&self.run))
    }

    fn resume(&mut self, inputs: &str) -> Option<()> {
        let mut rerun = self.route.kept_record(inputs)?.rerun();
        let run = rerun.advance(u32::MAX).ok()??.clone();
        self.begin(run);
        Some(())
    }
}

impl RunScreen {
    fn is_daily(&self) -> bool {
        matches!(self.route.seed, Seed::Daily(_))
    }

    /// Shows a run from where it stands. A piece that has just been taken is to be placed first.
    fn begin(&mut self, run: Run) {
        let has_new_piece = run.kit().last().is_some_and(|held| held.offer.reach.is_some());
        let mode = Placing::of(&run).filter(|_| has_new_piece).map_or(Mode::Playing, Mode::Placing);
        (self.mode, self.show) = (if run.is_over() { Mode::Over(None) } else { mode }, Show::new(run.round()));
        self.run = run;
        self.aiming.hold_fire();
    }

    /// Makes a move that leads to a new board.
    fn go_on(&mut self, next: Move) -> Result<(), RunError> {
        let mut run = self.run.clone();
        run.make(next).map(|()| self.begin(run))
    }

    fn play_board(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_, Action>) -> Result<(), Fault> {
        let (was_flying, run) = (self.is_running(), &mut self.run);
        let (drops, aim) = (self.aiming.steer(frame, turn.input, turn.layout, run.round()), self.aiming.aim());
        let flips = was_flying && (drops || self.aiming.is_holding() || turn.input.holds(Key::Space));
        if flips != run.round().is_flipping() && !run.round().is_over() {
            run.make(Move::Flip(flips))?;
        }
        if drops && run.round().is_ready() {
            self.show.effects.dropped(run.round(), aim);
            run.make(Move::Drop(aim))?;
        } else if drops {
            self.show.hurry(run.round());
        }
        let is_hurried = turn.holds(Action::Faster) || self.aiming.is_hurrying() && !was_flying;
        self.show.advance(frame, run, turn.seconds, is_hurried)?;
        // A flip that comes too late must not drop the next ball.
        if was_flying && !self.is_running() {
            frame.guard.raise();
        }
        if self.run.is_over() {
            self.mode = Mode::Over(Some(Ending::of(&self.run, frame.profile)));
        } else if self.run.phase() == run::Phase::Choosing && self.show.is_done(self.run.round()) {
            self.mode = Mode::Choosing(Choice::new(&self.run));
        }
        Ok(())
    }
}
