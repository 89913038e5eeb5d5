//! Short ways to set a scene up and run it.

use carom::model::ModelSpec;
use carom::{DVec2, Event, EventKind, Missile, Scene, Simulation};

pub fn scene(toml: &str) -> Scene {
    Scene::from_toml(toml, "test").unwrap_or_else(|error| panic!("{error}"))
}

pub fn start(scene: Scene, model: &str) -> Simulation {
    Simulation::new(scene, &model.parse::<ModelSpec>().unwrap()).unwrap()
}

pub fn swept(toml: &str) -> Simulation {
    start(scene(toml), "swept")
}

/// The events of the next `ticks` ticks.
pub fn run(simulation: &mut Simulation, ticks: u32) -> Vec<Event> {
    (0..ticks).flat_map(|_| simulation.step().unwrap().to_vec()).collect()
}

pub fn count(events: &[Event], kind: EventKind) -> usize {
    events.iter().filter(|event| event.kind == kind).count()
}

pub fn heading(radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians))
}

pub fn degrees_between(one: DVec2, other: DVec2) -> f64 {
    libm::atan2(one.perp_dot(other), one.dot(other)).abs().to_degrees()
}

/// Kinetic plus potential.
pub fn energy(simulation: &Simulation) -> f64 {
    let gravity = simulation.world().scene().gravity;
    let each =
        |missile: &Missile| missile.mass * (missile.velocity.length_squared() / 2.0 - gravity.dot(missile.position));
    simulation.missiles().iter().map(each).sum()
}

/// The same with that of their spin.
pub fn energy_with_spin(simulation: &Simulation) -> f64 {
    let rim = |missile: &Missile| missile.spin.to_radians() * missile.radius;
    energy(simulation) + simulation.missiles().iter().map(|it| it.mass * rim(it) * rim(it) / 4.0).sum::<f64>()
}

/// The least room between `missile` and anything that reflects it; negative if it overlaps something.
pub fn clearance(simulation: &Simulation, missile: &Missile) -> f64 {
    let (world, scene) = (simulation.world(), simulation.world().scene());
    let to_edge = (scene.arena.size / 2.0 - missile.position.abs()).min_element();
    let to_solids =
        (0..scene.reflectors.len() as u32).map(|index| world.nearest(index, missile.position, world.time()).distance);
    to_solids.fold(to_edge, f64::min) - missile.radius
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(found: DVec2, expected: DVec2, tolerance: f64) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not within {tolerance} of {expected}");
}
