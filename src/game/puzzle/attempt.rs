//! One try at a level, from the first move to the win or the loss.

use std::sync::Arc;

use glam::DVec2;

use super::referee::Referee;
use super::stage::Stage;
use super::{Aim, Level, Marks, Placement, Plan};
use crate::game::{Cue, CueKind};
use crate::geometry::direction;
use crate::scene::{Edit, Item, Kind, Role};
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::Event;

/// A level whose emitters are still firing after this many seconds is lost.
const LONGEST_RUN: f64 = 60.0;

/// A level in play, under each of its models at once.
#[derive(Clone)]
pub struct Attempt<S = Simulation> {
    level: Arc<Level>,
    referees: Vec<Referee<S>>,
    shots_left: Vec<u32>,
    moves: u32,
    outcome: Option<Outcome>,
    cues: Vec<Cue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(Stars),
    Lost,
}

/// A win earns one star, and each of these another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stars {
    pub par: bool,
    /// Every gem was collected. Where there is none, this star comes with par.
    pub gems: bool,
}

impl Stars {
    pub const MOST: u8 = 3;

    /// The stars for a win in `moves` that reached `marks`.
    pub fn earned(level: &Level, moves: u32, marks: Marks) -> Self {
        let (par, gems) = (moves <= level.goal().par, level.marks(Role::Gem));
        Self { par, gems: if gems == 0 { par } else { marks & gems == gems } }
    }

    pub fn count(self) -> u8 {
        1 + u8::from(self.par) + u8::from(self.gems)
    }
}

impl<S: Stage> Attempt<S> {
    /// The level at time 0, with `placements` made and its cannons in the player's hands.
    pub fn new(level: &Arc<Level>, placements: &[Placement]) -> Result<Self, SimulationError> {
        let start = |model| S::start(level.scene().clone(), model).map(Referee::new);
        let mut attempt = Self {
            level: level.clone(),
            referees: level.models().iter().map(start).collect::<Result<_, _>>()?,
            shots_left: level.cannons().iter().map(|cannon| cannon.volleys).collect(),
            moves: placements.len() as u32,
            outcome: None,
            cues: Vec::new(),
        };
        for _ in level.cannons() {
            attempt.act(&Action::Edit(Edit::Remove(Kind::Emitter, 0)))?;
        }
        for (index, placement) in (level.scene().reflectors.len()..).zip(placements) {
            attempt.act(&Action::Edit(Edit::Insert(index, Item::Reflector(placement.reflector(level)))))?;
        }
        Ok(attempt)
    }

    /// Plays a whole plan, until nothing more can come of it.
    pub fn played(level: &Arc<Level>, plan: &Plan) -> Result<Self, SimulationError> {
        let mut attempt = Self::new(level, &plan.placements)?;
        for &(tick, aim) in &plan.shots {
            attempt.wait_until(tick)?;
            attempt.fire(aim)?;
        }
        attempt.settle()?;
        Ok(attempt)
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Each model's stage, with its last tick's events.
    pub fn runs(&self) -> impl Iterator<Item = (&S, &[Event])> {
        self.referees.iter().map(|referee| (&referee.stage, referee.events.as_slice()))
    }

    /// The first model's stage.
    pub fn stage(&self) -> &S {
        &self.referees[0].stage
    }

    pub fn tick(&self) -> u64 {
        self.stage().simulation().world().tick()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The targets and gems that have been reached under every model.
    pub fn reached(&self) -> Marks {
        self.referees.iter().fold(Marks::MAX, |marks, referee| marks & referee.reached)
    }

    /// The pieces placed and the shots fired.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    pub fn shots_left(&self, cannon: usize) -> u32 {
        self.shots_left[cannon]
    }

    /// Whether nothing more can happen without another shot.
    pub fn is_settled(&self) -> bool {
        self.outcome.is_some() || self.referees.iter().all(Referee::is_quiet)
    }

    /// Fires a cannon, unless it is empty or the attempt is over.
    pub fn fire(&mut self, aim: Aim) -> Result<(), SimulationError> {
        if self.shots_left(aim.cannon) == 0 || self.outcome.is_some() {
            return Ok(());
        }
        for shot in aim.volley(&self.level) {
            self.act(&Action::Fire(shot))?;
        }
        self.shots_left[aim.cannon] -= 1;
        self.moves += 1;
        self.cues.push(Cue::at(self.level.cannons()[aim.cannon].position, CueKind::Fired).along(direction(aim.angle)));
        Ok(())
    }

    /// Makes one tick, and returns what has happened since the one before.
    pub fn step(&mut self) -> Result<Vec<Cue>, SimulationError> {
        let mut cues = std::mem::take(&mut self.cues);
        for referee in &mut self.referees {
            referee.step(&self.level, &mut cues)?;
        }
        if self.outcome.is_none() {
            self.outcome = self.verdict();
            let last_target = cues.iter().rfind(|cue| cue.kind == CueKind::Target);
            let place = last_target.map_or(DVec2::ZERO, |cue| cue.position);
            cues.extend(self.outcome.map(|outcome| match outcome {
                Outcome::Won(_) => Cue::at(place, CueKind::Won),
                Outcome::Lost => Cue::at(place, CueKind::Lost),
            }));
        }
        Ok(cues)
    }

    pub fn wait_until(&mut self, tick: u64) -> Result<(), SimulationError> {
        while self.tick() < tick {
            self.step()?;
        }
        Ok(())
    }

    /// Runs until it [is settled](Self::is_settled). If it is won on the way, returns where.
    pub fn settle(&mut self) -> Result<Option<DVec2>, SimulationError> {
        let mut cues = Vec::new();
        while !self.is_settled() {
            cues = self.step()?;
        }
        Ok(cues.iter().find(|cue| cue.kind == CueKind::Won).map(|cue| cue.position))
    }

    fn act(&mut self, action: &Action) -> Result<(), SimulationError> {
        self.referees.iter_mut().try_for_each(|referee| referee.act(action.clone()))
    }

    fn verdict(&self) -> Option<Outcome> {
        let targets = self.level.marks(Role::Target);
        if self.reached() & targets == targets {
            return Some(Outcome::Won(Stars::earned(&self.level, self.moves, self.reached())));
        }
        let exhausted = self.shots_left.iter().all(|&left| left == 0) && self.is_settled();
        let overdue = !self.level.is_aimed() && self.stage().simulation().world().time() > LONGEST_RUN;
        (exhausted || overdue).then_some(Outcome::Lost)
    }
}
