//! A ray cast from the missile's centre: the exact flight of a missile that has no radius.

use super::recipe::{Description, Recipe};
use super::swept::Swept;
use super::{Model, ModelError};
use crate::world::{Change, Events, Missile, World};

/// The share of its radius that a missile flies with. A power of two is undone to the bit.
const POINT: f64 = 1.0 / (1_u64 << 48) as f64;

/// The settings of `ray`, which has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct NoRadius;

impl Recipe for NoRadius {
    fn name(&self) -> &str {
        "ray"
    }

    fn describe(&self) -> Description {
        Description { effort: (1, 0), pen: 3, ..Description::DEFAULT }
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(Ray::default())
    }
}

/// The exact model, with every missile shrunk to a point. Points never meet one another.
#[derive(Clone, Default)]
struct Ray(Swept);

/// `missile` at another size, with its rim as fast, so that friction acts on it as before.
fn scaled(missile: Missile, factor: f64) -> Missile {
    Missile { radius: missile.radius * factor, spin: missile.spin / factor, ..missile }
}

fn whole(point: Missile) -> Missile {
    scaled(point, 1.0 / POINT)
}

impl Model for Ray {
    fn fire(&mut self, world: &World, missile: Missile) {
        self.0.fire(world, scaled(missile, POINT));
    }

    fn reserve(&mut self, missiles: usize) -> bool {
        self.0.reserve(missiles)
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        let first = events.list.len();
        self.0.step_apart(world, events);
        events.list[first..].iter_mut().for_each(|event| event.spin *= POINT);
        Ok(())
    }

    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        self.0.missiles(world, &mut |point| visit(&whole(*point)));
    }

    fn missile(&self, world: &World, id: u32) -> Option<Missile> {
        self.0.missile(world, id).map(whole)
    }

    fn set(&mut self, world: &World, missile: Missile) -> Result<(), ModelError> {
        self.0.set(world, scaled(missile, POINT))
    }

    fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        self.0.remove(world, id).map(whole)
    }

    fn follow(&mut self, world: &World, change: &Change) {
        self.0.follow(world, change);
    }

    fn save(&self) -> Option<Vec<u8>> {
        self.0.save()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.0.restore(saved)
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
