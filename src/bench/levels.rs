//! Scenes that are like real levels, each timed as a whole run under `swept` and under Rapier.

use std::hint::black_box;
use std::time::Instant;

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::goal::{Bound, GoalResult};
use super::{Failure, Workload};
use crate::geometry::direction;
use crate::model::ModelSpec;
use crate::scene::{Reflector, Scene, Shape, Shot, Zone};
use crate::sim::Simulation;

pub(super) const MISSILES: usize = 5000;
const TICKS: u32 = 600;
/// `swept` is run this many times before Rapier and as many after, and its median counts.
const ROUNDS: usize = 3;

/// What stands in the field in place of its circles.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Bricks,
    Outlines,
    Pegs,
    Scrolling,
    Floor,
    Drag,
    Driven,
}

/// Each level's goal, and the least that Rapier's time over `swept`'s should be.
const GOALS: [(Level, &str, Option<f64>); 7] = [
    (Level::Bricks, "bricks: rapier / swept", Some(200.0)),
    (Level::Outlines, "boxes and polygons: rapier / swept", Some(150.0)),
    (Level::Pegs, "pegs and gravity: rapier / swept", Some(120.0)),
    (Level::Scrolling, "scrolling: rapier / swept", Some(100.0)),
    (Level::Floor, "rolling on a floor: rapier / swept", Some(13.0)),
    (Level::Drag, "polygons and drag: rapier / swept", None),
    (Level::Driven, "50 driven: rapier / swept", None),
];

pub(super) fn results() -> Result<Vec<GoalResult>, Failure> {
    let against_rapier = |&(level, goal, least): &(Level, _, Option<f64>)| {
        let (scene, driven) = (level.scene(), if level == Level::Driven { 50 } else { 0 });
        let rounds = || (0..ROUNDS).map(|_| seconds(&scene, &ModelSpec::SWEPT, driven)).collect::<Result<Vec<_>, _>>();
        let (before, rapier, after) = (rounds()?, seconds(&scene, &ModelSpec::RAPIER, driven)?, rounds()?);
        Ok(GoalResult::new(goal, rapier / median([before, after].concat()), least.map(Bound::AtLeast)))
    };
    GOALS.iter().map(against_rapier).chain([driving_growth()]).collect()
}

/// What driving the same reflectors costs among ten times as many others.
fn driving_growth() -> Result<GoalResult, Failure> {
    let time = |field: Workload| -> Result<f64, Failure> {
        let rounds = (0..2 * ROUNDS).map(|_| seconds(&field.scene(), &ModelSpec::SWEPT, 50));
        Ok(median(rounds.collect::<Result<_, _>>()?))
    };
    let growth = time(Workload::field(0).widened())? / time(Workload::field(0))?;
    Ok(GoalResult::new("driving 50, 10 x the others: time", growth, Some(Bound::AtMost(1.5))))
}

/// The time of a whole run, in which so many reflectors are each `driven` round a small circle.
fn seconds(scene: &Scene, model: &ModelSpec, driven: usize) -> Result<f64, Failure> {
    let mut simulation = Simulation::new(scene.clone(), model)?;
    let homes = simulation.reflectors().zip(&scene.reflectors).map(|(id, reflector)| (id, reflector.pivot()));
    let (homes, started) = (homes.step_by(20).take(driven).collect::<Vec<_>>(), Instant::now());
    for tick in 1..=TICKS {
        let offset = direction(f64::from(3 * tick)) - DVec2::X;
        homes.iter().try_for_each(|&(id, home)| simulation.move_to(id, home + offset))?;
        black_box(simulation.step()?);
    }
    Ok(started.elapsed().as_secs_f64())
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

impl Level {
    fn scene(self) -> Scene {
        let (field, mut random) = (Workload::field(MISSILES), Pcg64::seed_from_u64(1));
        let mut scene = Scene { missiles: field.shots().collect(), ..field.scene() };
        scene.reflectors = scene.reflectors.into_iter().map(|circle| self.reflector(circle, &mut random)).collect();
        match self {
            Self::Pegs => {
                (scene.gravity.y, scene.edge_restitution, scene.edge_friction) = (-9.81, 0.6, 0.3);
                let bin = |at: u32| {
                    Zone::new(format!("bin-{at}"), DVec2::new(f64::from(10 * at) - 95.0, -90.0), DVec2::splat(10.0))
                };
                scene.zones = (0..20).map(|at| Zone { counter: true, ..bin(at) }).collect();
            }
            Self::Floor => {
                (scene.gravity.y, scene.edge_restitution, scene.edge_friction) = (-9.81, 0.3, 0.3);
                (scene.reflectors, scene.arena.size.y) = (Vec::new(), 12.0);
                let slow = |shot: &Shot| Shot::new(shot.position.with_y(shot.position.y / 20.0), shot.velocity / 10.0);
                scene.missiles = scene.missiles.iter().map(slow).collect();
            }
            Self::Drag => scene.drag = 0.1,
            _ => {}
        }
        scene
    }

    /// What takes the place of one of the field's circles, and fits within it.
    fn reflector(self, circle: Reflector, random: &mut Pcg64) -> Reflector {
        let center = circle.pivot();
        let boxed = |size, angle| Reflector::new(&circle.name, Shape::Box { center, size, angle });
        match self {
            Self::Bricks => {
                Reflector { hits: Some([5, 50, 200][random.random_range(0..3)]), ..boxed(DVec2::new(2.7, 1.2), 0.0) }
            }
            Self::Outlines | Self::Drag if random.random() => {
                boxed(DVec2::new(2.4, 1.6), random.random_range(0.0..90.0))
            }
            Self::Outlines | Self::Drag => {
                let corner = |at: u32| center + direction(f64::from(45 * at)) * [0.9, 1.5][at as usize % 2];
                Reflector::polygon(&circle.name, (0..8).map(corner))
            }
            Self::Pegs => Reflector { restitution: 0.6, friction: 0.3, ..circle },
            Self::Scrolling => Reflector { velocity: DVec2::NEG_Y * random.random_range(0.2..0.3), ..circle },
            Self::Floor | Self::Driven => circle,
        }
    }
}
