//! The exact simulation of a round, with a record of all that is done to it.

use crate::scene::{Edit, Item, Shot};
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
}

/// What takes a peg out of a simulation that did not see it break. It keeps its index, and reflects no layer.
pub(super) fn clearing(simulation: &Simulation, peg: u32) -> Option<Action> {
    (!simulation.world().is_broken(peg)).then(|| {
        let mut reflector = simulation.world().scene().reflectors[peg as usize].clone();
        reflector.layers = Some(Vec::new());
        Action::Edit(Edit::Replace(peg as usize, Item::Reflector(reflector)))
    })
}
