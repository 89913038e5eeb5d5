//! The order of a tick. This is the only caller of a model.

use crate::model::{ModelError, ModelSpec};
use crate::scene::{Edit, Invalid, Scene, Shot};
use crate::world::{Event, Missile, World};

/// A scene running under one model. A clone has the same future, to the bit.
#[derive(Clone)]
pub struct Simulation {}

/// What a player does between two ticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Fires a missile, which takes the next id.
    Fire(Shot),
    /// Removes a missile, if it is alive.
    Remove(u32),
    /// Changes the scene at once: a drag is a teleport. Changing a `[[missile]]` entry moves no living missile.
    Edit(Edit),
}

/// The counts so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Missiles fired.
    pub fired: u64,
    /// Missiles not yet removed.
    pub alive: u64,
    /// Bounces off reflectors and the arena's edges.
    pub bounces: u64,
}

/// Why a simulation cannot start or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimulationError {
    /// The scene or an action breaks a rule of the format.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The model failed.
    #[error(transparent)]
    Model(#[from] ModelError),
}

#[allow(unused_variables)]
impl Simulation {
    /// The scene at time 0, with its `[[missile]]` entries fired. Emitters fire as a tick starts.
    pub fn new(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError> {
        todo!()
    }
    /// Makes one tick and returns its events, in time order for any one missile.
    pub fn step(&mut self) -> Result<&[Event], SimulationError> {
        todo!()
    }
    /// Makes one tick and keeps only the counts.
    pub fn step_quietly(&mut self) -> Result<(), SimulationError> {
        todo!()
    }
    /// Carries out an action. A refused one changes nothing.
    pub fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        todo!()
    }
    /// The scene and the clock.
    pub fn world(&self) -> &World {
        todo!()
    }
    /// The model that it runs under.
    pub fn model(&self) -> &ModelSpec {
        todo!()
    }
    /// The counts so far.
    pub fn summary(&self) -> Summary {
        todo!()
    }
    /// The living missiles, by id.
    pub fn missiles(&self) -> Vec<Missile> {
        todo!()
    }
    /// Visits the living missiles, by id, without collecting them.
    pub fn each_missile(&self, visit: impl FnMut(&Missile)) {
        todo!()
    }
    /// The missiles that emitters fired as the last tick started, as they were then.
    pub(crate) fn just_emitted(&self) -> impl Iterator<Item = Missile> {
        std::iter::empty()
    }
    /// The same world at the same tick under `model`, with no missiles and with emitters silent: for trial shots.
    pub(crate) fn probe(&self, model: &ModelSpec) -> Result<Self, SimulationError> {
        todo!()
    }
}
