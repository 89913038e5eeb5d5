//! The screen on which a level is played.

mod aiming;
mod buttons;
mod card;
mod panels;
mod placing;
mod round;
mod subject;
mod view;

use self::aiming::Aiming;
use self::buttons::Action;
use self::card::Award;
use self::placing::Placing;
use self::round::{Player, Round};
use self::subject::Subject;
use super::device::Device;
use super::feel::Feel;
use super::profile::Tab;
use super::shell::{self, Card, CloseUp, Fault, Framing, Game, Layout, Phase};
use super::{Button, Frame, InputEvent, PuzzleRoute, Route, Screen, Transition};
use crate::draw::Canvas;
use crate::game::puzzle::{Ending, Extent, Guide, Level, Moves, Trajectory};
use crate::link::Link;
use crate::sim::SimulationError;

type Turn<'a> = shell::Turn<'a, Action>;

const FAST_FORWARD: f64 = 4.0;
/// Seconds from a win to its card, from a ghost's win to the player's turn, and from a loss to the next try.
const CARD_DELAY: f64 = 0.8;
const GHOST_DELAY: f64 = 1.4;
const RETRY_DELAY: f64 = 0.9;
/// The close-up lets go this many seconds after the win.
const LINGER: f64 = 0.5;
/// Seconds after a moment to fire has passed that the next is looked for.
const MOMENT_GRACE: f64 = 0.4;

struct Puzzle {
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
    shell::open(Subject::of(route).and_then(|(subject, player)| {
        let controller = Controller::new(&subject.level, player.script());
        Ok(Puzzle {
            round: Round::new(&subject.level, &controller, player).map_err(|why| why.to_string())?,
            subject,
            controller,
            award: None,
            preview: Vec::new(),
            last_paths: Vec::new(),
            hint: Hint::Hidden,
            moment: None,
            feel: Feel::default(),
            close_up: CloseUp::default(),
        })
    }))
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

impl Game for Puzzle {
    type Action = Action;

    fn framing(&self, device: Device) -> Framing {
        panels::framing(self.subject.level.scene(), device)
    }

    fn buttons(&self, phase: Phase, device: Device) -> Vec<shell::Button<Action>> {
        buttons::of(self, phase, device)
    }

    fn play(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_>) -> Result<Transition, Fault> {
        if turn.asks(Action::Edit) {
            return Ok(self.subject.editor().map_or(Transition::Pop, Transition::Push));
        }
        if turn.asks(Action::Next) {
            return Ok(self.subject.next().map_or(Transition::Pop, Transition::Replace));
        }
        self.feel.calm = frame.profile.progress().settings.reduced_motion;
        match &self.round.player {
            Player::User => self.obey(frame, turn)?,
            Player::Ghost(_) if is_impatient(turn) || self.round.ended_for > GHOST_DELAY => self.retry(frame)?,
            Player::Friend(_) if turn.asks(Action::Go) => {
                (self.controller, self.last_paths) = (Controller::new(&self.subject.level, None), Vec::new());
                self.retry(frame)?;
            }
            player if turn.asks(Action::Retry) => self.start(player.clone())?,
            _ => {}
        }
        let win = self.round.win.filter(|_| self.round.is_winning() && self.round.ended_for < LINGER);
        self.close_up.advance(frame.dt, win.map(|win| win.place));
        let seconds = self.feel.advance(turn.seconds) * self.close_up.pace();
        self.advance(frame, seconds * if turn.holds(Action::Faster) { FAST_FORWARD } else { 1.0 })?;
        self.look_ahead()?;
        Ok(Transition::Stay)
    }

    fn is_running(&self) -> bool {
        false
    }

    fn card(&self) -> Option<Card> {
        match self.round.player {
            _ if self.round.ended_for < CARD_DELAY => None,
            Player::User => self.award.as_ref().map(Award::card),
            Player::Ghost(_) => None,
            Player::Friend(_) => Some(card::of_a_shared_shot(&self.subject.level, self.round.stars())),
        }
    }

    fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout) {
        panels::show(self, frame, layout);
    }

    fn draw(&mut self, layout: &Layout) -> Canvas {
        let camera = if self.feel.calm { layout.camera } else { self.close_up.frame(layout.camera) };
        let mut canvas = Canvas::new(self.feel.shaken(camera));
        view::draw(self, &mut canvas, layout);
        let mut canvas = layout.stand(canvas);
        view::legend(self, &mut canvas, layout);
        canvas
    }

    fn link(&self) -> Link {
        match &self.round.player {
            Player::Friend(_) => self.shared_link(),
            _ if self.subject.key().is_none() => Route::test_link(self.subject.link.clone()),
            _ => self.subject.link.clone(),
        }
    }

    /// After a win, it replays that.
    fn shared_link(&self) -> Link {
        match (&self.round.player, &self.award) {
            (Player::Friend(moves), _) | (_, Some(Award { moves, .. })) => {
                PuzzleRoute::link_to_win(&self.subject.link, moves)
            }
            _ => self.subject.link.clone(),
        }
    }

    fn tile(&self) -> Option<(Tab, String)> {
        self.subject.key().map(|_| (Tab::Puzzles, self.subject.tile_title()))
    }

    /// The tick that a level of guns has reached, and then the moves. Pieces come back as they were before the launch.
    fn inputs(&self) -> Option<String> {
        let attempt = &self.round.attempt;
        let is_open = self.award.is_none() && (attempt.ending().is_none() || !self.subject.level.is_aimed());
        let tick = if self.subject.level.is_aimed() { attempt.tick() } else { 0 };
        (is_open && self.round.player.script().is_none() && attempt.moves().count() > 0)
            .then(|| format!("{tick}\n{}", attempt.moves().to_text()))
    }

    fn resume(&mut self, inputs: &str) -> Option<()> {
        let (level, (tick, moves)) = (&self.subject.level, inputs.split_once('\n')?);
        let moves = Moves::from_text(moves, level)?;
        let mut controller = Controller::new(level, Some(&moves));
        let mut round = Round::new(level, &controller, Player::User).ok()?;
        round.catch_up(&moves.shots, tick.parse().ok()?).ok()?;
        if let Controller::Aiming(aiming) = &mut controller {
            moves.shots.iter().for_each(|&(_, aim)| aiming.take_up(aim));
        }
        (self.controller, self.round) = (controller, round);
        Some(())
    }
}

/// Whether the player has pressed the main button, or anywhere on the arena.
fn is_impatient(turn: &Turn<'_>) -> bool {
    let is_press = |event: &InputEvent| matches!(event, InputEvent::Pressed { button: Button::Left, .. });
    turn.asks(Action::Go) || turn.input.events.iter().any(is_press)
}

impl Puzzle {
    fn guide(&self) -> Option<&Guide> {
        match &self.hint {
            Hint::Solution(guide) => Some(guide),
            Hint::Hidden | Hint::Words => None,
        }
    }

    fn obey(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_>) -> Result<(), SimulationError> {
        let is_running = self.round.started && !self.subject.level.is_aimed();
        if turn.asks(Action::Hint) && !self.round.is_winning() {
            return self.give_hint(frame);
        }
        match self.round.attempt.ending() {
            _ if turn.asks(Action::Retry) => self.retry(frame),
            _ if self.round.is_winning() => {
                if is_impatient(turn) && self.round.ended_for < CARD_DELAY {
                    self.skip_to_card(frame)?;
                }
                Ok(())
            }
            Some(Ending::Lost) if is_impatient(turn) || self.round.ended_for > RETRY_DELAY => self.retry(frame),
            Some(_) => Ok(()),
            None if is_running && is_impatient(turn) => self.retry(frame),
            None if is_running => Ok(()),
            None => self.steer(frame, turn),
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
        frame.guard.raise();
        Ok(())
    }

    fn retry(&mut self, frame: &mut Frame<'_>) -> Result<(), SimulationError> {
        self.start(Player::User)?;
        frame.guard.raise();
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
        self.round.ended_for = CARD_DELAY;
        Ok(())
    }

    fn steer(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_>) -> Result<(), SimulationError> {
        match &mut self.controller {
            Controller::Aiming(aiming) => aiming.steer(frame, turn, &self.round.attempt),
            Controller::Placing(placing) => {
                if placing.steer(frame, turn, &self.subject.level) {
                    self.start(Player::User)?;
                }
                if turn.asks(Action::Go) {
                    self.last_paths = self.round.launch()?;
                    frame.guard.raise();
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
                self.last_paths = self.round.fire(aim)?;
                frame.guard.raise();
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
