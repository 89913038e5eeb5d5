//! The screen on which a level is played.

mod aiming;
mod card;
mod close_up;
mod controls;
mod dial;
mod framing;
mod panels;
mod placing;
mod requests;
mod round;
mod subject;
mod view;

use self::aiming::Aiming;
use self::card::Award;
use self::close_up::CloseUp;
use self::framing::Framing;
use self::placing::Placing;
use self::requests::Requests;
use self::round::{Player, Round};
use self::subject::Subject;
use super::feel::Feel;
use super::hud::{DoubleClickGuard, Notice};
use super::profile::Game;
use super::{Button, Frame, InputEvent, PuzzleRoute, Route, Screen, Transition};
use crate::draw::Canvas;
use crate::game::puzzle::{Ending, Extent, Guide, Level, Moves, Trajectory};
use crate::link::Link;
use crate::sim::SimulationError;

const FAST_FORWARD: f64 = 4.0;
/// Seconds from a win to its card, from a ghost's win to the player's turn, and from a loss to the next try.
const CARD_DELAY: f64 = 0.8;
const GHOST_DELAY: f64 = 1.4;
const RETRY_DELAY: f64 = 0.9;
/// Seconds after a moment to fire has passed that the next is looked for.
const MOMENT_GRACE: f64 = 0.4;

pub struct Puzzle {
    subject: Subject,
    controller: Controller,
    round: Round,
    /// What the round has earned, once the player has won it.
    award: Option<Award>,
    /// Where the next launch or shot would go, as far as the level shows it.
    preview: Vec<Trajectory>,
    /// Where the last one went.
    last_paths: Vec<Trajectory>,
    hint: Hint,
    /// The tick at which the solution's next shot would work, where that matters.
    moment: Option<u64>,
    feel: Feel,
    close_up: CloseUp,
    framing: Framing,
    guard: DoubleClickGuard,
}

/// How the player acts on this level.
enum Controller {
    Aiming(Aiming),
    Placing(Placing),
}

enum Hint {
    Hidden,
    Words,
    Solution(Guide),
}

pub fn open(route: PuzzleRoute) -> Box<dyn Screen> {
    let (subject, player) = match Subject::of(route) {
        Ok(opened) => opened,
        Err(why) => return Box::new(Notice(why)),
    };
    let controller = Controller::new(&subject.level, player.script());
    match Round::new(&subject.level, &controller, player) {
        Err(why) => Box::new(Notice(why.to_string())),
        Ok(round) => Box::new(Puzzle {
            subject,
            controller,
            round,
            award: None,
            preview: Vec::new(),
            last_paths: Vec::new(),
            hint: Hint::Hidden,
            moment: None,
            feel: Feel::default(),
            close_up: CloseUp::default(),
            framing: Framing::default(),
            guard: DoubleClickGuard::default(),
        }),
    }
}

impl Controller {
    /// With the pieces of `moves` on the field.
    fn new(level: &Level, moves: Option<&Moves>) -> Self {
        if level.is_aimed() {
            Self::Aiming(Aiming::new(level))
        } else {
            Self::Placing(Placing::new(level, moves.map_or(&[], |moves| &moves.placements)))
        }
    }
}

impl Screen for Puzzle {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        frame.profile.choose_game(Game::Puzzles);
        self.feel.calm = frame.profile.progress().settings.reduced_motion;
        let mut requests = panels::show(self, frame);
        self.framing = Framing::new(self.subject.level.scene(), frame.viewport());
        let mut events: Vec<_> = frame.input.events.iter().map(|event| self.framing.unturn(event)).collect();
        if self.guard.is_up(frame) {
            requests = Requests::default();
            events.retain(|event| !is_press(event));
        }
        let requests = requests.and_keys(frame.input, self.guard.is_up_for_keys());
        if let Some(leaving) = self.leaving(&requests) {
            return leaving;
        }
        if let Some(award) = self.award.as_mut().filter(|_| requests.share) {
            award.copy_link(frame.egui);
        }
        match self.play(frame, &requests, &events) {
            Ok(()) => Transition::Stay,
            Err(why) => Transition::Replace(Route::Notice(why.to_string())),
        }
    }

    fn draw(&mut self) -> Canvas {
        let whole = self.framing.camera;
        let camera = if self.feel.calm { whole } else { self.close_up.frame(whole) };
        let mut canvas = Canvas::new(self.feel.shaken(camera));
        view::draw(self, &mut canvas);
        let mut canvas = if self.framing.is_turned { canvas.turned() } else { canvas };
        view::legend(self, &mut canvas);
        canvas
    }

    fn link(&self) -> Option<Link> {
        Some(match &self.round.player {
            Player::Friend(moves) => PuzzleRoute::link_to_win(&self.subject.link, moves),
            Player::User | Player::Ghost(_) => self.subject.link.clone(),
        })
    }
}

fn is_press(event: &InputEvent) -> bool {
    matches!(event, InputEvent::Pressed { button: Button::Left, .. })
}

impl Puzzle {
    /// The award, once it is time for its card.
    fn shown_award(&self) -> Option<&Award> {
        self.award.as_ref().filter(|_| self.round.ended_for >= CARD_DELAY)
    }

    fn guide(&self) -> Option<&Guide> {
        match &self.hint {
            Hint::Solution(guide) => Some(guide),
            Hint::Hidden | Hint::Words => None,
        }
    }

    fn leaving(&self, requests: &Requests) -> Option<Transition> {
        if requests.back {
            Some(Transition::Pop)
        } else if requests.edit {
            Some(self.subject.editor().map_or(Transition::Pop, Transition::Push))
        } else if requests.go && self.shown_award().is_some() {
            Some(self.subject.next().map_or(Transition::Pop, Transition::Replace))
        } else {
            None
        }
    }

    fn play(
        &mut self,
        frame: &mut Frame<'_>,
        requests: &Requests,
        events: &[InputEvent],
    ) -> Result<(), SimulationError> {
        let is_pressed = events.iter().any(is_press);
        match &self.round.player {
            Player::User => self.obey(frame, requests, events)?,
            Player::Ghost(_) if requests.go || is_pressed || self.round.ended_for > GHOST_DELAY => self.retry(frame)?,
            Player::Friend(_) if requests.go => {
                (self.controller, self.last_paths) = (Controller::new(&self.subject.level, None), Vec::new());
                self.retry(frame)?;
            }
            player if requests.retry => self.start(player.clone())?,
            _ => {}
        }
        let pace = self.close_up.advance(frame.dt, &self.round);
        let seconds = self.feel.advance(frame.dt) * pace;
        self.advance(frame, seconds * if requests.fast { FAST_FORWARD } else { 1.0 })?;
        self.look_ahead()
    }

    fn obey(
        &mut self,
        frame: &mut Frame<'_>,
        requests: &Requests,
        events: &[InputEvent],
    ) -> Result<(), SimulationError> {
        let is_impatient = requests.go || events.iter().any(is_press);
        let is_running = self.round.started && !self.subject.level.is_aimed();
        if requests.hint && !self.round.is_winning() {
            return self.give_hint(frame);
        }
        match self.round.attempt.ending() {
            _ if requests.retry => self.retry(frame),
            _ if self.round.is_winning() => {
                if is_impatient && self.shown_award().is_none() {
                    self.skip_to_card(frame)?;
                }
                Ok(())
            }
            Some(Ending::Lost) if is_impatient || self.round.ended_for > RETRY_DELAY => self.retry(frame),
            Some(_) => Ok(()),
            None if is_running && is_impatient => self.retry(frame),
            None if is_running => Ok(()),
            None => self.steer(frame, requests, events),
        }
    }

    /// First in words, and then by a ghost that plays the solution.
    fn give_hint(&mut self, frame: &mut Frame<'_>) -> Result<(), SimulationError> {
        match (&self.hint, self.subject.solution()) {
            (Hint::Hidden, _) => self.hint = Hint::Words,
            (_, None) => self.hint = Hint::Hidden,
            (_, Some(plan)) => {
                self.subject.key().inspect(|key| frame.profile.note_solution_shown(key));
                self.hint = Hint::Solution(Guide::new(&self.subject.level, plan.clone())?);
                (self.controller, self.last_paths) = (Controller::new(&self.subject.level, Some(&plan)), Vec::new());
                self.start(Player::Ghost(plan))?;
            }
        }
        self.guard = DoubleClickGuard::after(frame);
        Ok(())
    }

    fn retry(&mut self, frame: &Frame<'_>) -> Result<(), SimulationError> {
        self.start(Player::User)?;
        self.guard = DoubleClickGuard::after(frame);
        self.follow_guide()
    }

    fn start(&mut self, player: Player) -> Result<(), SimulationError> {
        if let Controller::Aiming(aiming) = &mut self.controller {
            aiming.hold_fire();
        }
        (self.round, self.award, self.moment) =
            (Round::new(&self.subject.level, &self.controller, player)?, None, None);
        Ok(())
    }

    /// Takes up the gun and the aim of a shown solution's next shot, and looks for the moment to fire it.
    fn follow_guide(&mut self) -> Result<(), SimulationError> {
        if let (Hint::Solution(guide), Controller::Aiming(aiming)) = (&self.hint, &mut self.controller) {
            aiming.suggest(guide.next_aim(&self.round.attempt));
            self.moment = guide.next_moment(&self.round.attempt)?;
        }
        Ok(())
    }

    fn skip_to_card(&mut self, frame: &mut Frame<'_>) -> Result<(), SimulationError> {
        while self.round.attempt.ending().is_none() {
            self.tick(frame)?;
        }
        (self.round.ended_for, self.guard) = (CARD_DELAY, DoubleClickGuard::default());
        Ok(())
    }

    fn steer(&mut self, frame: &Frame<'_>, requests: &Requests, events: &[InputEvent]) -> Result<(), SimulationError> {
        match &mut self.controller {
            Controller::Aiming(aiming) => aiming.steer(frame, requests, events, self.framing, &self.round.attempt),
            Controller::Placing(placing) => {
                if placing.steer(frame, requests, events, self.framing, &self.subject.level) {
                    self.start(Player::User)?;
                }
                if requests.go {
                    (self.last_paths, self.guard) = (self.round.launch()?, DoubleClickGuard::default());
                }
            }
        }
        Ok(())
    }

    fn advance(&mut self, frame: &mut Frame<'_>, seconds: f64) -> Result<(), SimulationError> {
        if let (Some(aim), Controller::Aiming(aiming)) = (self.round.scripted_aim(), &mut self.controller) {
            aiming.swing_to(aim, frame.dt);
        }
        for _ in 0..self.round.ticks_due(frame.dt, seconds)? {
            if let Controller::Aiming(aiming) = &mut self.controller
                && let Some(aim) = aiming.take_shot().filter(|_| !self.round.is_winning())
            {
                (self.last_paths, self.guard) = (self.round.fire(aim)?, DoubleClickGuard::default());
                self.follow_guide()?;
            }
            self.tick(frame)?;
        }
        let is_past = |moment| self.round.attempt.tick() > moment + self.subject.level.ticks(MOMENT_GRACE);
        if let Some(guide) = self.guide().filter(|_| self.moment.is_some_and(is_past) && self.round.win.is_none()) {
            self.moment = guide.next_moment(&self.round.attempt)?;
        }
        Ok(())
    }

    fn tick(&mut self, frame: &mut Frame<'_>) -> Result<(), SimulationError> {
        let cues = self.round.step(self.feel.calm)?;
        self.feel.react(&cues);
        frame.profile.play(&cues);
        if let (None, Player::User, Some(stars)) = (&self.award, &self.round.player, self.round.stars()) {
            self.award = Some(Award::grant(&self.subject, stars, self.round.attempt.moves(), frame.profile));
        }
        Ok(())
    }

    fn look_ahead(&mut self) -> Result<(), SimulationError> {
        let extent = Extent { length: self.subject.level.goal().preview, stops_at_bounce: !self.subject.is_first() };
        let mut trial = self.round.attempt.clone();
        self.preview = match &self.controller {
            _ if trial.ending().is_some() || self.round.is_winning() => Vec::new(),
            Controller::Aiming(_) if self.round.player.script().is_some() => Vec::new(),
            Controller::Aiming(aiming) => match trial.fire(aiming.aim())? {
                Some(first) => trial.trajectories(first, extent)?,
                None => Vec::new(),
            },
            Controller::Placing(_) if self.round.started => Vec::new(),
            Controller::Placing(_) => trial.trajectories(0, extent)?,
        };
        Ok(())
    }
}
