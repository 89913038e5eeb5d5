//! One try at a board, from the first ball to the win or the loss.

mod guide;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;
use wildmatch::WildMatch;

pub use self::guide::Guide;
use super::ball::{Ball, Style, Touch};
use super::board::{Aim, Board};
use super::moment::{Moment, MomentKind};
use super::peg::{Peg, Power};
use super::score::{Score, Stars, Trick};
use super::table::Table;
use crate::model::ModelSpec;
use crate::replay::Play;
use crate::scene::{ControlKey, Reaction, Then};
use crate::sim::{Action, Firing, PlayerInput, SimulationError};
use crate::world::{Event, Missile, Object, World};

/// A long shot crosses at least this share of the arena's width.
const LONG_SHOT: f64 = 0.35;
/// Pegs that grow back could keep a shot going for ever. After this many seconds its balls fall through everything.
const LONGEST_SHOT: f64 = 40.0;
/// The key of the controls that the player works while a ball flies.
const FLIP_KEY: ControlKey = ControlKey::Space;

/// A board in play. A clone has the same future.
#[derive(Clone)]
pub struct Round {
    board: Arc<Board>,
    table: Table,
    /// Those in flight, each with what it last bounced off.
    balls: Vec<(Ball, Option<Touch>)>,
    /// The id of the next ball.
    next_ball: u32,
    /// For each reflector; 0 if it is broken or is no peg.
    hits_left: Vec<u32>,
    marked_left: u32,
    balls_left: u32,
    /// The first is the next ball's.
    powers: VecDeque<Power>,
    score: Score,
    is_won: bool,
    is_flipping: bool,
    /// When the latest ball was dropped, unless it has had its time.
    dropped_at: Option<f64>,
    /// How many more balls the cup will give back.
    returns_left: u32,
}

/// What a tick has brought so far.
struct Tick {
    moments: Vec<Moment>,
    /// The round has not yet been won or lost.
    is_scoring: bool,
}

impl Tick {
    fn note(&mut self, kind: MomentKind, time: f64, position: DVec2) {
        self.moments.push(Moment { kind, time, position, normal: DVec2::ZERO });
    }
}

impl Round {
    pub fn new(board: &Arc<Board>) -> Self {
        Self {
            board: board.clone(),
            table: Table { simulation: board.start(), actions: Vec::new() },
            balls: Vec::new(),
            next_ball: 0,
            hits_left: board.scene().reflectors.iter().map(|reflector| reflector.hits.unwrap_or(0)).collect(),
            marked_left: board.marked(),
            balls_left: board.balls(),
            powers: board.rules().first_powers().collect(),
            score: Score::new(board.rules().chain_step),
            is_won: false,
            is_flipping: false,
            dropped_at: None,
            returns_left: board.rules().returns,
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn world(&self) -> &World {
        self.table.simulation.world()
    }

    pub fn balls(&self) -> impl Iterator<Item = &Ball> {
        self.balls.iter().map(|(ball, _)| ball)
    }

    pub fn balls_left(&self) -> u32 {
        self.balls_left
    }

    pub fn marked_left(&self) -> u32 {
        self.marked_left
    }

    pub fn hits_left(&self, reflector: u32) -> u32 {
        self.hits_left[reflector as usize]
    }

    /// Those of the next balls, in order.
    pub fn powers(&self) -> &VecDeque<Power> {
        &self.powers
    }

    pub fn score(&self) -> Score {
        self.score
    }

    /// `None` until it is won.
    pub fn stars(&self) -> Option<Stars> {
        self.is_won.then(|| Stars {
            thrifty: self.balls_left >= Stars::SPARE_BALLS,
            high_scoring: self.score.points >= self.board.table().score.into(),
        })
    }

    pub fn is_won(&self) -> bool {
        self.is_won
    }

    /// Whether a ball has been dropped.
    pub fn has_begun(&self) -> bool {
        self.next_ball > 0
    }

    /// The middle of each piece that the player can flip, at rest.
    pub fn flippers(&self) -> impl Iterator<Item = DVec2> {
        let scene = self.board.scene();
        let pieces = scene.controls.iter().filter(|it| it.key == FLIP_KEY).map(|it| WildMatch::new(&it.piece));
        pieces.flat_map(|names| {
            scene.reflectors.iter().filter(move |it| names.matches(&it.name)).map(|it| it.shape.pivot())
        })
    }

    pub fn is_flipping(&self) -> bool {
        self.is_flipping
    }

    /// Raises the flippers, or lets them fall.
    pub fn flip(&mut self, is_up: bool) -> Result<(), SimulationError> {
        self.is_flipping = is_up;
        self.table.act(Action::Play(if is_up { PlayerInput::Press(FLIP_KEY) } else { PlayerInput::Lift(FLIP_KEY) }))
    }

    pub fn is_over(&self) -> bool {
        self.is_won || (self.balls_left == 0 && self.balls.is_empty())
    }

    /// Whether a ball can be dropped.
    pub fn is_ready(&self) -> bool {
        self.balls.is_empty() && !self.is_over()
    }

    /// All that has been done to the exact simulation so far.
    pub fn play(&self) -> Play {
        let start = Play::new(self.board.scene().clone(), ModelSpec::SWEPT, self.world().tick());
        Play { actions: self.table.actions.clone(), ..start }
    }

    /// Where a reflector's middle is at `time`.
    pub fn place_of(&self, reflector: u32, time: f64) -> DVec2 {
        let reflector = &self.board.scene().reflectors[reflector as usize];
        reflector.pose(time).to_world(reflector.shape.pivot() - reflector.pivot())
    }

    /// The same for each marked peg that is left.
    pub fn marked_places(&self, time: f64) -> impl Iterator<Item = DVec2> {
        let is_left = |&index: &u32| self.hits_left(index) > 0 && self.board.peg(index) == Some(Peg::Marked);
        (0..self.hits_left.len() as u32).filter(is_left).map(move |index| self.place_of(index, time))
    }

    /// Drops the next ball, if it [is ready](Self::is_ready).
    pub fn drop_ball(&mut self, aim: Aim) -> Result<(), SimulationError> {
        if !self.is_ready() {
            return Ok(());
        }
        let (power, gun) = (self.powers.pop_front(), self.board.gun());
        let style = match power {
            None | Some(Power::Bolt) => Style::Plain,
            Some(Power::Orbit) => Style::Orbit(None),
            Some(Power::Split) => Style::Split(0),
        };
        // Even a bolt starts on the table, so that a replay holds its aim.
        let shot = self.board.shot(gun.position, aim.direction() * gun.speed);
        let missile = self.table.fire(shot.clone())?;
        let mut ball = Ball::exact(self.next_ball, style, &shot, missile, self.world().time());
        if power == Some(Power::Bolt) {
            ball.make_bolt(&self.board, &mut self.table)?;
        }
        if power == Some(Power::Split) {
            for (nth, model) in [(1, ModelSpec::TRIGGER), (2, ModelSpec::RAPIER)] {
                self.balls.push((ball.twin(nth, &model, &self.board, &self.table)?, None));
            }
        }
        self.balls.insert(0, (ball, None));
        self.next_ball += self.balls.len() as u32;
        self.balls_left -= 1;
        self.score.chain = (f64::from(self.score.chain) * self.board.rules().carry) as u32;
        self.dropped_at = Some(self.world().time());
        Ok(())
    }

    /// Makes one tick. After a win the balls fly on, and score nothing.
    pub fn step(&mut self) -> Result<Vec<Moment>, SimulationError> {
        let was_flipping = self.table.simulation.is_held(FLIP_KEY);
        let (events, before) = (self.table.simulation.step()?.to_vec(), self.score.points);
        let mut tick = Tick { moments: Vec::new(), is_scoring: !self.is_over() };
        let launches = self.table.simulation.launches().to_vec();
        for &(time, Missile { id, position, velocity, .. }) in &launches {
            if !self.balls().any(|ball| ball.is(id)) {
                self.balls.push((Ball::exact(0, Style::Plain, &self.board.shot(position, velocity), id, time), None));
            }
        }
        for index in 0..self.balls.len() {
            let launch = launches.iter().rfind(|(_, missile)| self.balls[index].0.is(missile.id));
            self.advance_ball(index, &events, &mut tick)?;
            if let Some(&(time, missile)) = launch {
                self.balls[index].0.arrive(self.next_ball, time, missile.position);
                self.next_ball += 1;
            }
        }
        self.balls.retain(|(ball, _)| !ball.is_gone());
        self.follow_reactions(&mut tick)?;
        if self.table.simulation.is_rearranged() || was_flipping != self.is_flipping {
            self.balls.iter_mut().try_for_each(|(ball, _)| ball.follow_table(&self.board, &self.table))?;
        }
        let time = self.world().time();
        if self.dropped_at.take_if(|then| time - *then > LONGEST_SHOT).is_some() {
            self.balls.iter_mut().try_for_each(|(ball, _)| ball.give_up(&mut self.table))?;
        }
        let position = tick.moments.last().map_or(self.board.gun().position, |last| last.position);
        if let Some(target) = self.board.rules().target.filter(|&target| tick.is_scoring && self.score.points >= target)
        {
            if before < target {
                tick.note(MomentKind::Reached, time, position);
            }
            if self.balls.is_empty() {
                self.win(time, position, &mut tick);
            }
        }
        if tick.is_scoring && self.is_over() {
            tick.note(MomentKind::Lost, time, position);
        }
        Ok(tick.moments)
    }

    /// Waits until `tick`, drops a ball, and plays until it is down or the round is over.
    pub fn play_shot(&mut self, tick: u64, aim: Aim) -> Result<(), SimulationError> {
        self.wait_until(tick)?;
        self.drop_ball(aim)?;
        while !self.is_ready() && !self.is_over() {
            self.step()?;
        }
        Ok(())
    }

    pub fn wait_until(&mut self, tick: u64) -> Result<(), SimulationError> {
        (self.world().tick()..tick).try_for_each(|_| self.step().map(drop))
    }

    fn advance_ball(&mut self, index: usize, events: &[Event], tick: &mut Tick) -> Result<(), SimulationError> {
        let (ball, time) = (&mut self.balls[index].0, self.table.simulation.world().time());
        let (before, was_driven) = (ball.style(), ball.is_driven());
        let touches = ball.advance(&self.board, &mut self.table, events)?;
        let floor = ball.position.y <= self.board.gun().radius - self.board.scene().arena.size.y / 2.0;
        let mut end = (floor && !was_driven || ball.is_gone()).then_some(ball.position);
        for touch in touches {
            if touch.object == Object::Arena && touch.normal.y > 0.0 && !was_driven {
                end = Some(touch.position);
            } else {
                self.touch(index, touch, tick)?;
            }
        }
        let ball = &mut self.balls[index].0;
        if !ball.is_driven() && self.board.catches(ball.position, time) {
            let is_returned = tick.is_scoring && self.returns_left > 0;
            self.returns_left -= u32::from(is_returned);
            self.balls_left += u32::from(is_returned);
            tick.note(MomentKind::Caught { is_returned }, time, ball.position);
            return ball.remove(&mut self.table);
        }
        if let Some(position) = end {
            tick.note(MomentKind::Sank, time, position);
            return ball.remove(&mut self.table);
        }
        match ball.style() {
            style if style == before => {}
            Style::Orbit(Some(center)) => tick.note(MomentKind::Orbiting, time, center),
            Style::Slipping => tick.note(MomentKind::Freed, time, ball.position),
            _ => {}
        }
        Ok(())
    }

    fn touch(&mut self, ball: usize, touch: Touch, tick: &mut Tick) -> Result<(), SimulationError> {
        let (Touch { time, object, position, normal, .. }, (ball, last)) = (touch, &mut self.balls[ball]);
        let previous = std::mem::replace(last, (touch.bounced && !ball.is_driven()).then_some(touch));
        if let Object::Reflector(reflector) = object {
            let left = self.hits_left[reflector as usize];
            if !touch.is_counted && (left > 0 || !self.board.scene().reactions.is_empty()) {
                self.table.act(Action::Hit { reflector, missile: ball.missile })?;
            }
            self.hits_left[reflector as usize] = left.saturating_sub(1);
            if left == 1 {
                let trick = previous.filter(|_| touch.bounced).and_then(|from| self.trick(from, position));
                return self.break_peg(reflector, (time, position), trick, tick);
            }
        }
        tick.moments.push(Moment { kind: MomentKind::Bounced(object), time, position, normal });
        Ok(())
    }

    /// Scores a peg that has broken at a time and a place, and clears it for the balls that are not on the table.
    fn break_peg(
        &mut self,
        reflector: u32,
        (time, position): (f64, DVec2),
        trick: Option<Trick>,
        tick: &mut Tick,
    ) -> Result<(), SimulationError> {
        let Some((peg, id)) = self.board.peg(reflector).zip(self.world().reflector_id(reflector)) else {
            return Ok(());
        };
        self.balls.iter_mut().try_for_each(|(ball, _)| ball.clear(id))?;
        self.marked_left -= u32::from(peg == Peg::Marked);
        let points = if tick.is_scoring { self.score.add_peg(peg) } else { 0 };
        tick.note(MomentKind::Broke { reflector, peg, points, score: self.score }, time, position);
        match peg {
            Peg::Power(power) if tick.is_scoring => self.powers.push_back(power),
            Peg::Marked if tick.is_scoring => {
                if let Some(trick) = trick {
                    tick.note(MomentKind::Trick { trick, points: self.score.add_trick(trick) }, time, position);
                }
                if self.marked_left == 0 && self.board.rules().target.is_none() {
                    self.win(time, position, tick);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes up what reactions did in the last tick: their points, and the pegs that they broke or brought back.
    fn follow_reactions(&mut self, tick: &mut Tick) -> Result<(), SimulationError> {
        let (firings, board) = (self.table.simulation.firings(), self.board.clone());
        let Some(time) = firings.last().map(|last| last.time) else { return Ok(()) };
        for &Firing { reaction, time, position } in firings {
            // A ball that is pinched makes many contacts in one place, which count as one.
            let is_again = |it: &Moment| {
                matches!(it.kind, MomentKind::Reacted { reaction: same, .. } if same == reaction)
                    && position.is_some_and(|at| at.distance(it.position) < board.gun().radius)
            };
            if tick.moments.iter().any(is_again) {
                continue;
            }
            let &Reaction { then, amount, .. } = &board.scene().reactions[reaction as usize];
            // The floor is an edge of the arena too, but a ball that reaches it has sunk.
            let has_sunk = tick.moments.iter().any(|it| it.kind == MomentKind::Sank && Some(it.position) == position);
            let points =
                if then == Then::Score && tick.is_scoring && !has_sunk { self.score.add(amount as u64) } else { 0 };
            tick.note(MomentKind::Reacted { reaction, points }, time, position.unwrap_or(board.gun().position));
        }
        for (index, peg) in (0..).zip(&board.scene().reflectors) {
            let left = peg.hits.unwrap_or(0).saturating_sub(self.world().count(Object::Reflector(index)));
            match (std::mem::replace(&mut self.hits_left[index as usize], left), left) {
                (1.., 0) => self.break_peg(index, (time, self.place_of(index, time)), None, tick)?,
                (0, 1..) => {
                    self.marked_left += u32::from(board.peg(index) == Some(Peg::Marked));
                    tick.note(MomentKind::Regrew(index), time, self.place_of(index, time));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn win(&mut self, time: f64, position: DVec2, tick: &mut Tick) {
        self.score.points += self.board.rules().spare_ball() * u64::from(self.balls_left);
        (self.is_won, tick.is_scoring) = (true, false);
        tick.note(MomentKind::Won, time, position);
    }

    fn trick(&self, from: Touch, to: DVec2) -> Option<Trick> {
        let is_far = (to.x - from.position.x).abs() >= LONG_SHOT * self.board.scene().arena.size.x;
        match from.object {
            Object::Arena => Some(Trick::Bank),
            _ => is_far.then_some(Trick::Long),
        }
    }
}
