//! Work that is timed as a whole run, since its cost changes as it goes or is counted by the bounce.

use std::time::Instant;

use glam::DVec2;

use super::Failure;
use super::goal::{Bound, GoalResult};
use super::levels::median;
use crate::geometry::direction;
use crate::model::ModelSpec;
use crate::scene::{Emitter, Reflector, Scene, Shape};
use crate::sim::Simulation;

/// Each is run this many times in turn with the others, and its median counts.
const ROUNDS: usize = 3;
/// A heap is poured for two seconds, and has eight to settle.
const HEAP_TICKS: u32 = 600;
const OUTLINE_TICKS: u32 = 120;

/// The goals for heaps and outlines.
pub(super) fn results() -> Result<Vec<GoalResult>, Failure> {
    let heap_of = |count, model| (heap(count), model, HEAP_TICKS);
    let against_rapier = |count| [ModelSpec::SWEPT, ModelSpec::RAPIER].map(|model| heap_of(count, model));
    let outlines = |gravity| [10_000, 100].map(|points| (outline(points, gravity), ModelSpec::SWEPT, OUTLINE_TICKS));
    let goals = [
        ("a heap of 30: swept / rapier", against_rapier(30), 1.0),
        ("a heap of 500: swept / rapier", against_rapier(500), 1.0),
        ("10 x the heap: time", [3000, 300].map(|count| heap_of(count, ModelSpec::SWEPT)), 13.0),
        ("100 x an outline's points: time", outlines(0.0), 3.0),
        ("the same under gravity", outlines(9.81), 3.0),
    ];
    goals
        .into_iter()
        .map(|(goal, pair, most)| Ok(GoalResult::new(goal, ratio(&pair)?, Some(Bound::AtMost(most)))))
        .collect()
}

/// The first run's time over the second's.
fn ratio(pair: &[(Scene, ModelSpec, u32); 2]) -> Result<f64, Failure> {
    let mut seconds = [[0.0; ROUNDS]; 2];
    for round in 0..ROUNDS {
        for ((scene, model, ticks), seconds) in pair.iter().zip(&mut seconds) {
            let (mut simulation, started) = (Simulation::new(scene.clone(), model)?, Instant::now());
            (0..*ticks).try_for_each(|_| simulation.step().map(drop))?;
            seconds[round] = started.elapsed().as_secs_f64();
        }
    }
    let [one, other] = seconds.map(|rounds| median(rounds.into()));
    Ok(one / other)
}

/// `count` balls poured into a cup, which they fill to about a quarter of its width.
fn heap(count: u32) -> Scene {
    const VOLLEYS: u32 = 10;
    let across = count / VOLLEYS;
    let width = 0.25 * f64::from(across) + 0.3;
    let mut scene =
        Scene { gravity: DVec2::new(0.0, -9.81), missiles_collide: true, missile_restitution: 0.5, ..Scene::default() };
    scene.arena.size = DVec2::new(width + 2.0, 18.0);
    let cup = Shape::Box { center: DVec2::ZERO, size: DVec2::new(width + 0.2, 8.0), angle: 0.0 };
    scene.reflectors.push(Reflector { thickness: 0.2, restitution: 0.5, ..Reflector::new("cup", cup) });
    let (angle, spread, interval) = (-90.0, 5.0, 0.2);
    let gun = Emitter {
        count: across,
        width: width - 0.3,
        angle,
        spread,
        volleys: VOLLEYS,
        interval,
        ..Emitter::new(DVec2::ZERO, 3.0)
    };
    scene.emitters.push(gun);
    scene
}

/// A thousand missiles inside the same five-lobed outline, drawn with more or fewer points.
fn outline(points: u32, gravity: f64) -> Scene {
    let point = |index: u32| {
        let degrees = 360.0 * f64::from(index) / f64::from(points);
        direction(degrees) * (6.0 + 2.0 * direction(5.0 * degrees).x)
    };
    let mut scene = Scene { gravity: DVec2::NEG_Y * gravity, ..Scene::default() };
    scene.reflectors.push(Reflector::chain("outline", (0..points).map(point), true));
    scene.emitters.push(Emitter { count: 1000, spread: 360.0, ..Emitter::new(DVec2::ONE, 40.0) });
    scene
}
