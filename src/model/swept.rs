//! The exact model: every missile flies to the true time of its next event.

mod agenda;
mod crowd;
mod pair;

use crowd::Crowd;

use super::change::{Change, within_arena};
use super::flight::{Flight, Scope, deadline};
use super::recipe::{Description, Family, Recipe};
use super::swarm::Swarm;
use super::{Model, ModelError};
use crate::scene::Edit;
use crate::world::{Events, Missile, World};

/// The settings of `swept`, which has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exact;

impl Recipe for Exact {
    fn name(&self) -> &str {
        "swept"
    }

    fn describe(&self) -> Description {
        Description { family: Family::Exact, effort: (0, 0), pen: 1, ..Description::USERS_OWN }
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(Swept::default())
    }
}

#[derive(Clone, Default)]
struct Swept {
    flights: Swarm<Flight>,
    /// What is known of who will meet whom, if missiles collide. It is made again whenever it is missing.
    crowd: Option<Crowd>,
}

impl Model for Swept {
    fn fire(&mut self, world: &World, missile: Missile) {
        let mut flight = Flight::new(missile, world.time());
        flight.foresee(world, Scope::Everything);
        let due = flight.due();
        self.flights.push(flight, due);
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        let now = world.time();
        if !world.scene().missiles_collide {
            return self.flights.wake(now, events, |flight, events| {
                flight.fly(now, world, Scope::Everything, events);
                Ok(flight.due())
            });
        }
        let removals = events.removals;
        let known = self.crowd.take().filter(|crowd| crowd.suits(&self.flights.members, world));
        let mut crowd = known.unwrap_or_else(|| Crowd::new(&self.flights.members, world));
        crowd.step(&mut self.flights, world, events);
        let renumbered = self.flights.note_gone((events.removals - removals) as usize);
        self.crowd = (!renumbered).then_some(crowd);
        Ok(())
    }

    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        self.flights.missiles(world, visit);
    }

    fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        self.flights.remove(world, id).inspect(|_| self.crowd = None)
    }

    fn edited(&mut self, before: &World, world: &World, edit: &Edit) {
        let Some(change) = Change::of(before, world, edit) else { return };
        self.crowd = None;
        self.flights.revise(change.places(before), world, |flight| {
            change.bears_on(flight, world).then(|| {
                change.revise_zones(&mut flight.zones, world);
                let missile = within_arena(flight.at(before, world.time()), world);
                flight.depart(missile, world.time(), world, Scope::Everything);
                flight.due()
            })
        });
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

/// Flies one missile exactly, alone, from time `from` to `until`, or to its `max_bounces`th bounce if that is sooner.
/// Returns it as it then is, unless it was removed. Zones that hold it at the start report it entering.
pub(crate) fn exact_flight(
    world: &World,
    missile: Missile,
    from: f64,
    until: f64,
    max_bounces: u64,
    events: &mut Events,
) -> Option<Missile> {
    let mut flight = Flight::new(missile, from);
    flight.foresee(world, Scope::Everything);
    let last_bounce = events.bounces.saturating_add(max_bounces);
    while events.bounces < last_bounce && flight.due().is_finite() && flight.due() <= deadline(until) {
        flight.take_next(until, world, Scope::Everything, events);
    }
    (!flight.is_gone()).then(|| if events.bounces < last_bounce { flight.at(world, until) } else { flight.start })
}
