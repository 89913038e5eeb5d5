//! Seeded scenes with a bit of everything.

use std::f64::consts::TAU;

use carom::scene::{Effect, Reflector, Shape, Shot, Zone};
use carom::{DVec2, Scene};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{clearance, heading, start};

pub struct Dice(pub Pcg64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        self.0.random_range(least..most)
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.0.random_bool(share)
    }

    pub fn place(&mut self, size: DVec2) -> DVec2 {
        DVec2::new(self.between(-0.5, 0.5), self.between(-0.5, 0.5)) * size
    }

    pub fn velocity(&mut self, speed: f64) -> DVec2 {
        heading(self.between(0.0, TAU)) * speed
    }

    /// Any shape, filled or hollow, that may drift, shuttle and spin if `moves`.
    pub fn reflector(&mut self, name: usize, moves: bool) -> Reflector {
        let (center, radius, angle) =
            (self.place(DVec2::new(28.0, 14.0)), self.between(0.4, 2.2), self.between(0.0, 360.0));
        let shape = match self.0.random_range(0..5) {
            0 => Shape::Circle { center, radius },
            1 => Shape::Polygon { center, radius, sides: self.0.random_range(3..8), angle },
            2 => Shape::Box { center, size: DVec2::new(2.0 * radius, self.between(0.5, 2.0)), angle },
            3 => Shape::Wall { from: center, to: center + self.velocity(3.0 * radius) },
            _ => Shape::Arc { center, radius, angle, span: self.between(20.0, 340.0) },
        };
        let mut reflector = Reflector::new(format!("reflector-{name}"), shape);
        reflector.thickness = if self.chance(0.4) { self.between(0.05, 0.3) } else { 0.0 };
        if moves {
            reflector.velocity = if self.chance(0.4) { self.velocity(1.0) } else { DVec2::ZERO };
            reflector.period = self.chance(0.7).then(|| self.between(0.5, 3.0));
            reflector.spin = if self.chance(0.4) { self.between(-200.0, 200.0) } else { 0.0 };
        }
        reflector
    }

    /// Adds missiles of about `radius`, clear of the reflectors and of one another.
    pub fn add_missiles(&mut self, scene: &mut Scene, count: usize, radius: f64, speed: f64) {
        let mut candidates = Scene::clone(scene);
        candidates.missiles.extend((0..8 * count).map(|_| {
            let mut shot = Shot::new(self.place(scene.arena.size * 0.99), self.velocity(speed));
            (shot.radius, shot.mass) = (radius * self.between(0.5, 1.5), self.between(0.5, 4.0));
            shot
        }));
        let simulation = start(candidates.clone(), "trigger");
        for (missile, shot) in simulation.missiles().iter().zip(candidates.missiles) {
            let is_apart = |other: &Shot| other.position.distance(shot.position) > other.radius + shot.radius;
            if scene.missiles.len() < count
                && clearance(&simulation, missile) > 0.0
                && scene.missiles.iter().all(is_apart)
            {
                scene.missiles.push(shot);
            }
        }
    }
}

/// Odd seeds have gravity, and every other pair of seeds has moving reflectors.
pub fn random_scene(seed: u64) -> Scene {
    let (mut dice, mut scene) = (Dice::new(seed), Scene::default());
    scene.gravity = if seed % 2 == 1 { DVec2::new(dice.between(-2.0, 2.0), -9.81) } else { DVec2::ZERO };
    scene.reflectors = (0..10).map(|index| dice.reflector(index, seed % 4 >= 2)).collect();
    for index in 0..3 {
        let size = DVec2::new(dice.between(0.1, 5.0), dice.between(0.5, 5.0));
        let mut zone = Zone::new(format!("zone-{index}"), dice.place(scene.arena.size), size);
        (zone.angle, zone.tolerance) = (dice.between(0.0, 360.0), dice.chance(0.3).then_some(0.1));
        zone.effect = if dice.chance(0.15) { Effect::Absorb } else { Effect::Watch };
        scene.zones.push(zone);
    }
    dice.add_missiles(&mut scene, 16, 0.15, 12.0);
    scene
}
