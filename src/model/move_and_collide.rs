//! One exact cast a tick, as Godot's `move_and_collide` is mostly used: what is left of the tick is dropped.

use super::recipe::{Description, Recipe};
use super::sampling::{collide_new_overlaps, snapshot};
use super::swept::Swept;
use super::{Model, ModelError};
use crate::flight::{Flight, Scope, deadline};
use crate::world::{Change, Events, Missile, World};

/// The settings of `move-and-collide`, which has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct OneCast;

impl Recipe for OneCast {
    fn name(&self) -> &str {
        "move-and-collide"
    }

    fn describe(&self) -> Description {
        Description { effort: (1, 0), pen: 4, ..Description::DEFAULT }
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(MoveAndCollide::default())
    }
}

#[derive(Clone, Default)]
struct MoveAndCollide {
    exact: Swept,
    /// If missiles collide, how they were as the tick that is under way began.
    before: Option<Vec<Missile>>,
}

impl Model for MoveAndCollide {
    fn fire(&mut self, world: &World, missile: Missile) {
        self.exact.fire(world, missile);
    }

    fn reserve(&mut self, missiles: usize) -> bool {
        self.exact.reserve(missiles)
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        if world.scene().missiles_collide && self.before.is_none() {
            self.before = Some(snapshot(self.exact.flights(), world.time_at(world.tick() - 1), world));
        }
        // Just past the tick's end, so that a corner's second wall waits for the next tick.
        let (now, resumes) = (world.time(), deadline(world.time()).next_up());
        self.exact.fly_apart(world, events, |flight, world, events| {
            let bounces = events.bounces;
            flight.take_next(now, world, Scope::Everything, events);
            if events.bounces > bounces {
                flight.depart(flight.start, resumes, world, Scope::Everything);
            }
        });
        let Some(before) = self.before.take_if(|_| !events.budget.has_cut()) else { return Ok(()) };
        let depart = |flight: &mut Flight, missile| flight.release(missile, now, world);
        collide_new_overlaps(self.exact.flights(), &before, now, world, events, depart)
    }

    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        self.exact.missiles(world, visit);
    }

    fn missile(&self, world: &World, id: u32) -> Option<Missile> {
        self.exact.missile(world, id)
    }

    fn set(&mut self, world: &World, missile: Missile) -> Result<(), ModelError> {
        self.exact.set(world, missile)
    }

    fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        self.exact.remove(world, id)
    }

    fn follow(&mut self, world: &World, change: &Change) {
        self.exact.follow(world, change);
    }

    fn save(&self) -> Option<Vec<u8>> {
        self.exact.save()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.exact.restore(saved)
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
