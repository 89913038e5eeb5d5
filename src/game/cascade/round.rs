//! One try at a board, from the first ball to the win or the loss.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;

use super::ball::{Ball, Style, Touch, bolt_speed};
use super::board::{Aim, Board};
use super::peg::{Peg, Power};
use super::score::{SPARE_BALL, Score, Stars, Trick};
use super::table::{Table, clearing};
use crate::cast::Hit;
use crate::model::ModelSpec;
use crate::replay::Play;
use crate::sim::SimulationError;
use crate::world::{Object, World};

/// A long shot crosses at least this share of the arena's width.
const LONG_SHOT: f64 = 0.35;
/// The guide shows at most this many seconds of a flight.
const GUIDE_SECONDS: f64 = 3.0;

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
}

/// Something that happened, for the screen to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub kind: MomentKind,
    pub time: f64,
    pub position: DVec2,
    /// The normal of what was hit, or else zero.
    pub normal: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MomentKind {
    /// A ball met a wall, or a reflector that did not break.
    Bounced(Object),
    /// `score` is as it stands afterwards.
    Broke {
        reflector: u32,
        peg: Peg,
        points: u64,
        score: Score,
    },
    Trick {
        trick: Trick,
        points: u64,
    },
    Orbiting,
    /// A ball was stuck, and has begun to slip.
    Freed,
    Caught,
    /// A ball reached the floor, or a zone took it.
    Sank,
    Won,
    Lost,
}

/// The start of a shot's path.
pub struct Guide {
    pub velocity: DVec2,
    pub seconds: f64,
    /// What it bounces off then.
    pub hit: Option<Hit>,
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
            balls_left: board.gun().volleys,
            powers: VecDeque::new(),
            score: Score::default(),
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
        (self.marked_left == 0).then(|| Stars {
            thrifty: self.balls_left >= Stars::SPARE_BALLS,
            high_scoring: self.score.points >= self.board.table().score.into(),
        })
    }

    pub fn is_over(&self) -> bool {
        self.marked_left == 0 || (self.balls_left == 0 && self.balls.is_empty())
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

    /// The flatter of the two aims that take the next ball through `point`. If that is out of reach, straight at it.
    pub fn aim_through(&self, point: DVec2) -> Aim {
        let (offset, gravity) = (point - self.board.gun().position, self.board.scene().gravity);
        // |offset - gravity t² / 2| = speed t, which is a quadratic in t².
        let sum = self.next_speed() * self.next_speed() + offset.dot(gravity);
        let discriminant = sum * sum - gravity.length_squared() * offset.length_squared();
        let time_squared = 2.0 * (sum - discriminant.sqrt()) / gravity.length_squared();
        Aim::along(if time_squared > 0.0 { offset - gravity * time_squared / 2.0 } else { offset })
    }

    /// Where the next ball would go, as far as its first bounce. For a bolt, as far as the wall.
    pub fn guide(&self, aim: Aim) -> Guide {
        let (gun, velocity) = (self.board.gun(), aim.direction() * self.next_speed());
        if self.powers.front() == Some(&Power::Bolt) {
            let arena = self.board.scene().arena.bounds();
            let seconds = arena.clip(gun.position, gun.position + velocity).map_or(0.0, |(_, leaves)| leaves);
            return Guide { velocity, seconds, hit: None };
        }
        let hit = self.table.simulation.cast(&self.board.shot(gun.position, velocity), GUIDE_SECONDS).ok().flatten();
        Guide { velocity, seconds: hit.map_or(GUIDE_SECONDS, |hit| hit.time), hit }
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
        self.score.chain = 0;
        Ok(())
    }

    /// Makes one tick. After a win the balls fly on, and score nothing.
    pub fn step(&mut self) -> Result<Vec<Moment>, SimulationError> {
        let (events, was_over) = (self.table.simulation.step()?.to_vec(), self.is_over());
        let mut moments = Vec::new();
        for index in 0..self.balls.len() {
            self.advance_ball(index, &events, &mut moments)?;
        }
        self.balls.retain(|(ball, _)| !ball.is_gone());
        if !was_over && self.is_over() && self.marked_left > 0 {
            let (time, position) = (self.world().time(), self.board.gun().position);
            moments.push(Moment { kind: MomentKind::Lost, time, position, normal: DVec2::ZERO });
        }
        Ok(moments)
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

    fn next_speed(&self) -> f64 {
        if self.powers.front() == Some(&Power::Bolt) { bolt_speed(&self.board) } else { self.board.gun().speed }
    }

    fn advance_ball(
        &mut self,
        index: usize,
        events: &[crate::Event],
        moments: &mut Vec<Moment>,
    ) -> Result<(), SimulationError> {
        let (ball, time) = (&mut self.balls[index].0, self.table.simulation.world().time());
        let (before, was_driven) = (ball.style(), ball.is_driven());
        let touches = ball.advance(&self.board, &mut self.table, events)?;
        let floor = ball.position.y <= self.board.gun().radius - self.board.scene().arena.size.y / 2.0;
        let mut end = (floor && !was_driven || ball.is_gone()).then_some(ball.position);
        for touch in touches {
            if touch.object == Object::Arena && touch.normal.y > 0.0 && !was_driven {
                end = Some(touch.position);
            } else {
                self.touch(index, touch, moments)?;
            }
        }
        let ball = &mut self.balls[index].0;
        let mut note = |kind, position| moments.push(Moment { kind, time, position, normal: DVec2::ZERO });
        if !ball.is_driven() && self.board.catches(ball.position, time) {
            self.balls_left += u32::from(self.marked_left > 0);
            note(MomentKind::Caught, ball.position);
            return ball.remove(&mut self.table);
        }
        if let Some(position) = end {
            note(MomentKind::Sank, position);
            return ball.remove(&mut self.table);
        }
        match ball.style() {
            style if style == before => {}
            Style::Orbit(Some(center)) => note(MomentKind::Orbiting, center),
            Style::Slipping => note(MomentKind::Freed, ball.position),
            _ => {}
        }
        Ok(())
    }

    fn touch(&mut self, ball: usize, touch: Touch, moments: &mut Vec<Moment>) -> Result<(), SimulationError> {
        let Touch { time, object, position, normal, .. } = touch;
        let mut note = |kind| moments.push(Moment { kind, time, position, normal });
        let bounced = touch.bounced && !self.balls[ball].0.is_driven();
        let previous = std::mem::replace(&mut self.balls[ball].1, bounced.then_some(touch));
        let Some((reflector, peg)) = self.strike(object)? else {
            note(MomentKind::Bounced(object));
            return Ok(());
        };
        let is_scoring = self.marked_left > 0;
        let points = if is_scoring { self.score.add_peg(peg) } else { 0 };
        note(MomentKind::Broke { reflector, peg, points, score: self.score });
        match peg {
            Peg::Power(power) if is_scoring => self.powers.push_back(power),
            Peg::Marked => {
                if let Some(trick) = previous.filter(|_| touch.bounced).and_then(|from| self.trick(from, position)) {
                    note(MomentKind::Trick { trick, points: self.score.add_trick(trick) });
                }
                self.marked_left -= 1;
                if self.marked_left == 0 {
                    self.score.points += SPARE_BALL * u64::from(self.balls_left);
                    note(MomentKind::Won);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes a hit from a peg and, if that breaks it, clears it from every simulation and returns it.
    fn strike(&mut self, object: Object) -> Result<Option<(u32, Peg)>, SimulationError> {
        let Object::Reflector(index) = object else { return Ok(None) };
        let left = &mut self.hits_left[index as usize];
        if std::mem::replace(left, left.saturating_sub(1)) != 1 {
            return Ok(None);
        }
        clearing(&self.table.simulation, index).map_or(Ok(()), |action| self.table.act(action))?;
        self.balls.iter_mut().try_for_each(|(ball, _)| ball.clear(index))?;
        Ok(self.board.peg(index).map(|peg| (index, peg)))
    }

    fn trick(&self, from: Touch, to: DVec2) -> Option<Trick> {
        let is_far = (to.x - from.position.x).abs() >= LONG_SHOT * self.board.scene().arena.size.x;
        match from.object {
            Object::Arena => Some(Trick::Bank),
            _ => is_far.then_some(Trick::Long),
        }
    }
}
