//! A model of your own on trial: `cargo run --example own_model`.

use carom::model::{Model, ModelError, ModelSpec};
use carom::{EventKind, Events, Missile, Object, Scene, World, study};

/// Moves each missile, then mirrors it off whatever it is heading into and pushes it back out.
#[derive(Clone, Default)]
struct PushOut(Vec<Missile>);

impl Model for PushOut {
    fn fire(&mut self, _: &World, missile: Missile) {
        self.0.push(missile);
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        for missile in &mut self.0 {
            missile.position += missile.velocity * world.dt();
            for reflector in world.overlapping(missile, world.time()) {
                let nearest = world.nearest(reflector, missile.position, world.time());
                if missile.velocity.dot(nearest.normal) < 0.0 {
                    missile.velocity = missile.velocity.reflect(nearest.normal);
                    missile.position += nearest.normal * (missile.radius - nearest.distance);
                    events.report(world.time(), EventKind::Bounce, missile, Object::Reflector(reflector));
                }
            }
        }
        Ok(())
    }

    fn missiles(&self, _: &World, visit: &mut dyn FnMut(&Missile)) {
        self.0.iter().for_each(visit);
    }

    fn remove(&mut self, _: &World, id: u32) -> Option<Missile> {
        let index = self.0.iter().position(|missile| missile.id == id)?;
        Some(self.0.remove(index))
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scene = Scene::from_toml(include_str!("shield.toml"), "shield.toml")?;
    let models = [ModelSpec::custom("push-out", PushOut::default()), ModelSpec::TRIGGER, ModelSpec::RAPIER];
    print!("{}", study::compare(&scene, &models, 60)?);
    Ok(())
}
