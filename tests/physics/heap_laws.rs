//! The laws of motion, held over seeded containers of missiles: any shape, size, mass, unit, material and tick rate.

use std::f64::consts::TAU;
use std::ops::Range;

use carom::scene::{Reflector, Shape, Shot};
use carom::{Action, DVec2, Drive, EventKind, Missile, Placement, Scene, Simulation};
use rand::Rng;

use crate::random_scene::Dice;
use crate::support::{assert_close, assert_near, clearance, count, energy_with_spin, heading, run, start};

/// A closed shape about the origin, with missiles inside it.
struct Jar {
    scene: Scene,
    /// The radius of the usual missile.
    radius: f64,
    /// The distance from the origin that the shape lies within.
    reach: f64,
}

impl Dice {
    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.random_range(0..choices.len())]
    }

    fn jar(&mut self) -> Jar {
        let radius = self.one_of(&[0.002, 0.1, 0.1, 8.0]);
        let (mut scene, size, center) = (Scene::default(), self.between(5.0, 8.0) * radius, DVec2::ZERO);
        scene.arena.size = DVec2::splat(4000.0 * radius);
        scene.tick_rate = self.one_of(&[20.0, 60.0, 144.0]);
        scene.gravity = DVec2::NEG_Y * radius * self.one_of(&[50.0, 98.1, 98.1, 250.0]);
        (scene.missiles_collide, scene.missiles_spin) = (true, self.chance(0.85));
        (scene.missile_restitution, scene.missile_friction) =
            (self.one_of(&[0.0, 0.2, 0.5, 0.9]), self.one_of(&[0.0, 0.3, 1.0]));
        let star = (0..10).map(|tip| heading(TAU * f64::from(tip) / 10.0).perp() * size * [1.3, 2.2][tip as usize % 2]);
        let mut shell = match self.one_of(&[0, 1, 2, 3]) {
            0 => Reflector::new("jar", Shape::Circle { center, radius: 1.2 * size }),
            1 => Reflector::new("jar", Shape::Box { center, size: DVec2::new(2.4, 3.0) * size, angle: 0.0 }),
            2 => Reflector::new("jar", Shape::Polygon { center, radius: 2.3 * size, sides: 3, angle: 270.0 }),
            _ => Reflector::chain("jar", star, true),
        };
        (shell.thickness, shell.pivot) = (self.one_of(&[0.05, 0.5]) * radius, Some(center));
        (shell.restitution, shell.friction) = (self.one_of(&[0.0, 0.3, 0.8]), self.one_of(&[0.0, 0.5]));
        scene.reflectors.push(shell);
        let (sizes, masses) = (self.one_of(&[1.0001, 1.8]), self.one_of(&[1.0001, 10.0]));
        for _ in 0..300 {
            let mut shot = Shot::new(self.place(DVec2::splat(2.0 * size)), self.velocity(5.0 * radius));
            (shot.radius, shot.mass) = (radius * self.between(1.0 / sizes, sizes), self.between(1.0 / masses, masses));
            let is_apart = |other: &Shot| other.position.distance(shot.position) > other.radius + shot.radius;
            if shot.position.length() + shot.radius < size && scene.missiles.iter().all(is_apart) {
                scene.missiles.push(shot);
            }
        }
        Jar { scene, radius, reach: 2.3 * size }
    }
}

/// The missiles of `scene` after a whole number of quarter seconds.
fn after(scene: &Scene, seconds: f64) -> Vec<Missile> {
    let mut simulation = start(scene.clone(), "swept");
    run(&mut simulation, (seconds * scene.tick_rate).round() as u32);
    simulation.missiles()
}

/// Holds that jars end as their twins do, which `twin` makes along with the way back for their missiles.
///
/// A heap is chaotic, so rounding alone parts two runs, some sooner than others. After half a second, by when they have
/// piled up, most agree ball for ball, and all as a whole.
fn agree_with_twins(seeds: Range<u64>, twin: impl Fn(&mut Dice, &Jar) -> Vec<DVec2>) {
    let mut parted = Vec::new();
    for seed in seeds.clone() {
        let mut dice = Dice::new(seed);
        let jar = dice.jar();
        let (missiles, twins) = (after(&jar.scene, 0.5), twin(&mut dice, &jar));
        assert_eq!(missiles.len(), twins.len());
        let errors = || missiles.iter().zip(&twins).map(|(missile, twin)| (missile.position - *twin) / jar.radius);
        assert!(errors().sum::<DVec2>().length() < 0.5 * missiles.len() as f64, "seed {seed}");
        parted.extend(errors().any(|error| error.length() > 1e-4).then_some(seed));
    }
    assert!(4 * parted.len() <= seeds.count(), "{parted:?}");
}

#[test]
fn one_steady_velocity_added_to_everything_changes_nothing_else() {
    agree_with_twins(0..16, |dice, jar| {
        let (mut carried, velocity) = (jar.scene.clone(), dice.velocity(jar.radius * 100.0));
        carried.reflectors[0].velocity = velocity;
        carried.missiles.iter_mut().for_each(|shot| shot.velocity += velocity);
        after(&carried, 0.5).iter().map(|missile| missile.position - velocity * 0.5).collect()
    });
}

#[test]
fn a_mirrored_scene_gives_the_mirrored_result_whatever_the_ids() {
    let mirror = |point: DVec2| point * DVec2::new(-1.0, 1.0);
    agree_with_twins(20..36, |_, jar| {
        // Each of the shapes is its own mirror image.
        let mut mirrored = jar.scene.clone();
        mirrored.missiles.reverse();
        for shot in &mut mirrored.missiles {
            (shot.position, shot.velocity) = (mirror(shot.position), mirror(shot.velocity));
        }
        after(&mirrored, 0.5).iter().rev().map(|missile| mirror(missile.position)).collect()
    });
}

#[test]
fn the_tick_rate_changes_no_bit() {
    for seed in 40..52 {
        let Jar { mut scene, .. } = Dice::new(seed).jar();
        scene.reflectors[0].spin = if seed % 2 == 0 { 120.0 } else { 0.0 };
        let [slow, fast] = [2.0, 1000.0].map(|tick_rate| {
            scene.tick_rate = tick_rate;
            after(&scene, 1.5)
        });
        assert_eq!(slow, fast, "seed {seed}");
    }
}

#[test]
fn momentum_along_a_smooth_floor_is_kept() {
    for seed in 60..72 {
        let mut dice = Dice::new(seed);
        let Jar { mut scene, radius, reach } = dice.jar();
        (scene.arena.size.y, scene.edge_restitution) = (reach, 0.2);
        scene.reflectors.clear();
        let drift = radius * dice.one_of(&[0.5, 5.0, 50.0]);
        scene.missiles.iter_mut().for_each(|shot| shot.velocity.x += drift);
        let mass: f64 = scene.missiles.iter().map(|shot| shot.mass).sum();
        let before: f64 = scene.missiles.iter().map(|shot| shot.mass * shot.velocity.x).sum();
        let now: f64 = after(&scene, 2.0).iter().map(|missile| missile.mass * missile.velocity.x).sum();
        // A missile that falls asleep loses the little speed that it had.
        assert_near(now / mass / radius, before / mass / radius, 0.01);
    }
}

#[test]
fn energy_never_grows_in_a_still_jar() {
    for seed in 80..96 {
        let Jar { mut scene, .. } = Dice::new(seed).jar();
        scene.missile_restitution = if seed % 4 == 0 { 1.0 } else { scene.missile_restitution };
        let mut simulation = start(scene.clone(), "swept");
        // Parting an overlap may lift a missile again by what it sank.
        let lift: f64 = scene.missiles.iter().map(|shot| shot.mass * scene.gravity.length() * 0.01 * shot.radius).sum();
        let mut least = f64::INFINITY;
        for tick in 0..2 * scene.tick_rate as u32 {
            let now = energy_with_spin(&simulation);
            assert!(now <= least + lift, "seed {seed}, tick {tick}: {} lifts", (now - least) / lift);
            least = least.min(now);
            run(&mut simulation, 1);
        }
    }
}

/// Runs a jar for a second, with `drive` before each tick, and holds that it keeps every missile.
fn keeps_all(Jar { scene, reach, .. }: Jar, seed: u64, mut drive: impl FnMut(&mut Simulation)) {
    let mut simulation = start(scene.clone(), "swept");
    for _ in 0..scene.tick_rate as u32 {
        drive(&mut simulation);
        assert_eq!(count(&run(&mut simulation, 1), EventKind::Jammed), 0, "seed {seed}");
        let middle = simulation.world().placement(0).position;
        for missile in simulation.missiles() {
            assert!(missile.position.distance(middle) < reach, "seed {seed}: {missile:?} escaped");
            assert!(clearance(&simulation, &missile) > -0.1 * missile.radius, "seed {seed}: {missile:?} sank in");
        }
    }
    assert_eq!(simulation.missiles().len(), scene.missiles.len());
}

#[test]
fn nothing_leaves_or_is_removed_from_a_jar_that_is_still_spun_or_shaken() {
    for seed in 100..124 {
        let mut dice = Dice::new(seed);
        let mut jar = dice.jar();
        let shell = &mut jar.scene.reflectors[0];
        match seed % 3 {
            0 => shell.spin = dice.one_of(&[0.0, 180.0, -700.0]),
            1 => (shell.velocity, shell.period) = (dice.velocity(jar.radius * 60.0), Some(dice.between(0.1, 0.6))),
            _ => (shell.velocity, shell.period, shell.spin) = (dice.velocity(jar.radius * 200.0), Some(0.37), 90.0),
        }
        keeps_all(jar, seed, |_| {});
    }
}

#[test]
fn nothing_leaves_a_jar_that_is_driven_by_hand_and_the_hand_never_stalls() {
    for seed in 140..156 {
        let mut dice = Dice::new(seed);
        let jar = dice.jar();
        let pace = dice.one_of(&[30.0, 300.0]) / jar.scene.tick_rate;
        let (mut to, mut shift, mut turn, radius) =
            (Placement { position: DVec2::ZERO, angle: 0.0 }, DVec2::ZERO, 0.0, jar.radius);
        keeps_all(jar, seed, |simulation| {
            assert_close(simulation.world().placement(0).position, to.position, 1e-9 * radius);
            if dice.chance(0.3) {
                (shift, turn) = (dice.place(DVec2::splat(2.0 * pace * radius)), dice.between(-2.0, 2.0) * pace);
            }
            (to.position, to.angle) = (to.position + shift, to.angle + turn);
            simulation.act(Action::Drive(Drive { reflector: 0, to, ticks: 1, yields: true })).unwrap();
        });
    }
}
