//! The opinions on how a missile bounces, behind one trait.

mod closure;
mod playback;
mod rapier;
mod recipe;
mod rule;
mod sampling;
mod script;
mod spec;
mod swept;
mod trigger;

pub(crate) use playback::{LogPlayback, Sample};
pub(crate) use recipe::{Family, SwitchValue};
pub(crate) use rule::Rule;
pub use rule::{Contact, Response};
pub use spec::ModelSpec;
pub(crate) use swept::exact_flight;

use crate::scene::Edit;
use crate::world::{Change, Events, Missile, World};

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

    /// Hears that `edit` has turned the world `before` into `world`, between two ticks.
    fn edited(&mut self, _before: &World, _world: &World, _edit: &Edit) {}

    /// The same for carom's own models, which need no copy of the old world.
    #[doc(hidden)]
    #[expect(private_interfaces, reason = "it is no part of the API")]
    fn follow(&mut self, _world: &World, _change: &Change) {}

    /// Makes room for so many more missiles, and says whether there was the memory.
    #[doc(hidden)]
    fn reserve(&mut self, _missiles: usize) -> bool {
        true
    }

    /// A copy whose future is the same to the bit.
    fn fork(&self) -> Box<dyn Model>;
}

/// Why a model cannot be named, built or stepped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub String);
