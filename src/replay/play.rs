//! What was done, and the running of it.

use super::{MAX_RECORDS, Record, RecordError, Replay, Survivor};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::Event;

/// Everything that decides how a run goes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Play {
    /// As it was at the start.
    pub scene: Scene,
    pub model: ModelSpec,
    /// In order, each with the tick after which it was done.
    pub actions: Vec<(u64, Action)>,
    pub ticks: u64,
}

impl Play {
    /// A scene left to itself.
    pub fn new(scene: Scene, model: ModelSpec, ticks: u64) -> Self {
        Self { scene, model, actions: Vec::new(), ticks }
    }

    /// Runs it from the start and notes what happens.
    pub fn record(self) -> Result<Replay, RecordError> {
        let mut head = Playhead::start(&self)?;
        let mut events = Vec::new();
        while head.tick() < self.ticks {
            head.step(&self)?;
            events.extend(head.records());
            if events.len() + head.simulation.summary().alive as usize > MAX_RECORDS {
                return Err(RecordError::TooLong(head.tick()));
            }
        }
        head.catch_up(&self)?;
        let (engine, summary) = (self.model.engine(), head.simulation.summary());
        Ok(Replay { play: self, engine, events, survivors: head.survivors(), summary })
    }
}

/// A place in a play.
#[derive(Clone)]
pub(super) struct Playhead {
    pub simulation: Simulation,
    /// How many of the play's actions have been done.
    pub done: usize,
    /// Those of the last tick, until an action is done: an edit may renumber their objects.
    pub events: Vec<Event>,
}

impl Playhead {
    pub fn start(play: &Play) -> Result<Self, SimulationError> {
        Ok(Self { simulation: Simulation::new(play.scene.clone(), &play.model)?, done: 0, events: Vec::new() })
    }

    pub fn tick(&self) -> u64 {
        self.simulation.world().tick()
    }

    /// Does the actions that are due before the next tick.
    pub fn catch_up(&mut self, play: &Play) -> Result<(), SimulationError> {
        let now = self.tick();
        for (_, action) in play.actions[self.done..].iter().take_while(|&&(tick, _)| tick <= now) {
            self.act(action)?;
        }
        Ok(())
    }

    pub fn act(&mut self, action: &Action) -> Result<(), SimulationError> {
        self.simulation.act(action.clone())?;
        self.done += 1;
        if matches!(action, Action::Edit(_)) {
            self.events.clear();
        }
        Ok(())
    }

    pub fn step(&mut self, play: &Play) -> Result<(), SimulationError> {
        self.catch_up(play)?;
        self.simulation.step()?.clone_into(&mut self.events);
        Ok(())
    }

    /// The last tick's events by missile, so that a file does not depend on how a model interleaves them.
    pub fn records(&self) -> Vec<Record> {
        let world = self.simulation.world();
        let record = |&Event { time, kind, missile, object, position, velocity }: &Event| {
            let object = world.object_name(object).into();
            Record { tick: world.tick(), missile, kind, object, time, position, velocity }
        };
        let mut records: Vec<_> = self.events.iter().map(record).collect();
        records.sort_by_key(|record| record.missile);
        records
    }

    pub fn survivors(&self) -> Vec<Survivor> {
        let missiles = self.simulation.missiles().into_iter();
        missiles.map(|one| Survivor { missile: one.id, position: one.position, velocity: one.velocity }).collect()
    }
}
