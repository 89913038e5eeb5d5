//! The opinions on how a missile bounces, behind one trait.

mod closure;
mod flip;
mod move_and_collide;
mod playback;
mod rapier;
mod ray;
mod recipe;
mod sampling;
mod script;
mod spec;
mod swept;
mod timing;
mod trigger;

pub(crate) use playback::{LogPlayback, Sample};
pub(crate) use recipe::{Family, SwitchValue};
pub use spec::ModelSpec;
pub(crate) use swept::exact_flight;

pub(crate) use crate::world::Rule;
pub use crate::world::{Change, Contact, ModelError, Response};
use crate::world::{Events, Missile, World};

/// Moves missiles. The [`Simulation`](crate::Simulation) owns the clock and the scene, and is a model's only caller.
pub trait Model: Send + Sync {
    /// Takes on a missile, at [`World::time`]. Ids rise from one call to the next.
    fn fire(&mut self, world: &World, missile: Missile);

    /// Advances one tick, to [`World::time`], and reports what happened.
    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError>;

    /// Shows `visit` every living missile, by id, as it is at [`World::time`].
    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile));

    /// Gives up a missile, if it is alive.
    fn remove(&mut self, world: &World, id: u32) -> Option<Missile>;

    /// One missile, if it is alive.
    fn missile(&self, world: &World, id: u32) -> Option<Missile> {
        let mut found = None;
        self.missiles(world, &mut |missile| found = found.or((missile.id == id).then_some(*missile)));
        found
    }

    /// Puts `missile` in place of the living one that has its id, at [`World::time`].
    fn set(&mut self, _world: &World, _missile: Missile) -> Result<(), ModelError> {
        Err(ModelError("this model cannot change a missile in flight: remove it and fire another".into()))
    }

    /// Hears of an edit or a drive, between two ticks. One that asks the world afresh in each step need not.
    fn follow(&mut self, _world: &World, _change: &Change) {}

    /// Whether a tick may be made as several spans, each to [`World::time`], with no change to any flight.
    #[doc(hidden)]
    fn splits_ticks(&self) -> bool {
        false
    }

    /// Makes room for so many more missiles, and says whether there was the memory.
    #[doc(hidden)]
    fn reserve(&mut self, _missiles: usize) -> bool {
        true
    }

    /// All that it keeps between two ticks, for [`restore`](Self::restore). Without it, only its missiles are saved.
    #[doc(hidden)]
    fn save(&self) -> Option<Vec<u8>> {
        None
    }

    /// Takes up what another of its kind saved, in place of having no missile. `None` changes nothing.
    #[doc(hidden)]
    fn restore(&mut self, _saved: &[u8]) -> Option<()> {
        None
    }

    /// A copy whose future is the same to the bit.
    fn fork(&self) -> Box<dyn Model>;
}
