//! One try at a level, from the first move to the win or the loss.

use std::sync::Arc;

use glam::DVec2;

use super::referee::{Referee, Runner};
use super::{Aim, Level, Moves, PlacedPiece, ZoneMask};
use crate::game::{Cue, CueKind};
use crate::geometry::direction;
use crate::scene::{Edit, Item, Kind, Role};
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::Event;

/// A level whose emitters are still firing after this many seconds is lost.
const MAX_RUN_SECONDS: f64 = 60.0;
/// The most ticks that a preview or a forecast looks ahead, so that no level can stall the window.
pub(super) const MAX_FORESIGHT: u32 = 4000;

/// A level in play, under each of its models at once.
#[derive(Clone)]
pub struct Attempt<S = Simulation> {
    level: Arc<Level>,
    referees: Vec<Referee<S>>,
    shots_left: Vec<u32>,
    moves: Moves,
    ending: Option<Ending>,
    cues: Vec<Cue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A missile that is still in flight may yet add the gems' star.
    Won(Stars),
    Lost,
}

/// A win that is on its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Win {
    pub tick: u64,
    pub place: DVec2,
    /// Once every missile has ended.
    pub stars: Stars,
}

/// A win earns one star, and each of these another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stars {
    pub par: bool,
    /// Every gem was collected. Where there is none, this star comes with par.
    pub gems: bool,
}

impl Stars {
    pub const MAX: u8 = 3;

    /// The stars for a win in `moves` that reached `zones`.
    fn earned(level: &Level, moves: &Moves, zones: ZoneMask) -> Self {
        let (par, gems) = (moves.count() <= level.goal().par as usize, level.zones_with(Role::Gem));
        Self { par, gems: if gems == 0 { par } else { zones & gems == gems } }
    }

    pub fn count(self) -> u8 {
        1 + u8::from(self.par) + u8::from(self.gems)
    }
}

impl<S: Runner> Attempt<S> {
    /// The level at time 0, with `placements` made and its cannons in the player's hands.
    pub fn new(level: &Arc<Level>, placements: &[PlacedPiece]) -> Result<Self, SimulationError> {
        let start = |model| S::start(level.scene().clone(), model).map(Referee::new);
        let mut attempt = Self {
            level: level.clone(),
            referees: level.models().iter().map(start).collect::<Result<_, _>>()?,
            shots_left: level.cannons().iter().map(|cannon| cannon.volleys).collect(),
            moves: Moves { placements: placements.to_vec(), shots: Vec::new() },
            ending: None,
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
    pub fn played(level: &Arc<Level>, plan: &Moves) -> Result<Self, SimulationError> {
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

    /// Each model's runner, with its last tick's events.
    pub fn runs(&self) -> impl Iterator<Item = (&S, &[Event])> {
        self.referees.iter().map(|referee| (&referee.runner, referee.events.as_slice()))
    }

    /// The first model's runner.
    pub fn runner(&self) -> &S {
        &self.referees[0].runner
    }

    pub fn tick(&self) -> u64 {
        self.runner().simulation().world().tick()
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// What it has earned so far, if it is won.
    pub fn stars(&self) -> Option<Stars> {
        match self.ending? {
            Ending::Won(stars) => Some(stars),
            Ending::Lost => None,
        }
    }

    /// The targets and gems that have been reached under every model.
    pub fn reached(&self) -> ZoneMask {
        self.referees.iter().fold(ZoneMask::MAX, |zones, referee| zones & referee.reached)
    }

    /// The pieces placed and the shots fired.
    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    pub fn shots_left(&self, cannon: usize) -> u32 {
        self.shots_left[cannon]
    }

    /// Whether nothing more can happen without another shot.
    pub fn is_settled(&self) -> bool {
        let gems = self.level.zones_with(Role::Gem);
        let has_all = self.ending.is_some() && self.reached() & gems == gems;
        has_all || self.is_overdue() || self.referees.iter().all(Referee::is_idle)
    }

    /// Fires a cannon, unless it is empty or the attempt is over. Returns the id of its first missile.
    pub fn fire(&mut self, aim: Aim) -> Result<Option<u32>, SimulationError> {
        if self.shots_left(aim.cannon) == 0 || self.ending.is_some() {
            return Ok(None);
        }
        let mut first = None;
        for shot in aim.volley(&self.level) {
            for referee in &mut self.referees {
                first = first.or(Some(referee.fire(shot.clone())?));
            }
        }
        self.shots_left[aim.cannon] -= 1;
        self.moves.shots.push((self.tick(), aim));
        self.cues.push(Cue::at(self.level.cannons()[aim.cannon].position, CueKind::Fired).along(direction(aim.angle)));
        Ok(first)
    }

    /// Makes one tick, and returns what has happened since the one before.
    pub fn step(&mut self) -> Result<Vec<Cue>, SimulationError> {
        let mut cues = std::mem::take(&mut self.cues);
        for referee in &mut self.referees {
            referee.step(&self.level, &mut cues)?;
        }
        let was_open = self.ending.is_none();
        if self.ending != Some(Ending::Lost) {
            self.ending = self.decide();
        }
        if was_open {
            let last_target = cues.iter().rfind(|cue| cue.kind == CueKind::Target);
            let place = last_target.map_or(DVec2::ZERO, |cue| cue.position);
            cues.extend(self.ending.map(|ending| match ending {
                Ending::Won(_) => Cue::at(place, CueKind::Won),
                Ending::Lost => Cue::at(place, CueKind::Lost),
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

    /// Runs until it [is settled](Self::is_settled).
    pub fn settle(&mut self) -> Result<(), SimulationError> {
        while !self.is_settled() {
            self.step()?;
        }
        Ok(())
    }

    /// The win that the moves so far are going to bring, if any.
    pub fn forecast(mut self) -> Result<Option<Win>, SimulationError> {
        let mut moment = None;
        for _ in 0..MAX_FORESIGHT {
            if self.is_settled() {
                break;
            }
            let won = self.step()?.into_iter().find(|cue| cue.kind == CueKind::Won);
            moment = moment.or(won.map(|cue| (self.tick(), cue.position)));
        }
        Ok(moment.zip(self.stars()).map(|((tick, place), stars)| Win { tick, place, stars }))
    }

    fn is_overdue(&self) -> bool {
        !self.level.is_aimed() && self.runner().simulation().world().time() > MAX_RUN_SECONDS
    }

    fn act(&mut self, action: &Action) -> Result<(), SimulationError> {
        self.referees.iter_mut().try_for_each(|referee| referee.runner.act(action.clone()))
    }

    fn decide(&self) -> Option<Ending> {
        let targets = self.level.zones_with(Role::Target);
        if self.reached() & targets == targets {
            return Some(Ending::Won(Stars::earned(&self.level, &self.moves, self.reached())));
        }
        (self.shots_left.iter().all(|&left| left == 0) && self.is_settled()).then_some(Ending::Lost)
    }
}
