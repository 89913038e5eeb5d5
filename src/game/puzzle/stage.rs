//! What an attempt runs on: a timeline when it is played, and a bare simulation when it is only tried out.

use crate::model::ModelSpec;
use crate::replay::Timeline;
use crate::scene::Scene;
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::Event;

pub trait Stage: Sized {
    fn start(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError>;
    fn act(&mut self, action: Action) -> Result<(), SimulationError>;
    fn step(&mut self) -> Result<&[Event], SimulationError>;
    fn simulation(&self) -> &Simulation;
}

impl Stage for Simulation {
    fn start(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError> {
        Self::new(scene, model)
    }

    fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.act(action)
    }

    fn step(&mut self) -> Result<&[Event], SimulationError> {
        self.step()
    }

    fn simulation(&self) -> &Simulation {
        self
    }
}

impl Stage for Timeline {
    fn start(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError> {
        Self::new(scene, model)
    }

    fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.act(action)
    }

    fn step(&mut self) -> Result<&[Event], SimulationError> {
        self.step()
    }

    fn simulation(&self) -> &Simulation {
        self.simulation()
    }
}
