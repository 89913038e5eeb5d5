//! The exact simulation of a round, with a record of all that is done to it.

use crate::model::ModelSpec;
use crate::scene::{Edit, Settings, Shot};
use crate::sim::{Action, Simulation, SimulationError};

#[derive(Clone)]
pub(super) struct Table {
    pub simulation: Simulation,
    /// Each with the tick after which it was done.
    pub actions: Vec<(u64, Action)>,
}

impl Table {
    pub fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.simulation.act(action.clone())?;
        self.actions.push((self.simulation.world().tick(), action));
        Ok(())
    }

    /// Returns the missile's id.
    pub fn fire(&mut self, shot: Shot) -> Result<u32, SimulationError> {
        let id = self.simulation.fire(&shot)?;
        self.actions.push((self.simulation.world().tick(), Action::Fire(shot)));
        Ok(id)
    }

    /// The table as it stands, under another model and with only this shot, which is missile 0. Nothing reacts there:
    /// the table hears of what the shot hits.
    pub fn alone(&self, model: &ModelSpec, shot: &Shot) -> Result<Box<Simulation>, SimulationError> {
        let (mut simulation, scene) = (self.simulation.probe_under(model), self.simulation.world().scene());
        if !scene.reactions.is_empty() {
            simulation.act(Action::Edit(Edit::Settings(Settings { reactions: Vec::new(), ..scene.settings() })))?;
        }
        simulation.fire(shot)?;
        Ok(Box::new(simulation))
    }
}
