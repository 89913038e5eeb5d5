//! Drag and rolling resistance. `tests/cases/live` has answers to 60 digits.

use carom::scene::{Edit, Scene};
use carom::{Action, DVec2, EventKind};

use crate::random_scene::random_scene;
use crate::support::{assert_close, assert_near, clearance, count, energy, run, scene, start, swept};

const BALL: &str = "[[missile]]\nposition = [-10, 0]\nvelocity = [6, 2]\nspin = 90\n";

#[test]
fn drag_follows_its_closed_form_under_every_model() {
    for (model, tolerance) in [("swept", 1e-12), ("trigger", 1e-12), ("rapier", 0.15)] {
        for drag in [1e-12, 0.1, 3.0] {
            let mut simulation = start(scene(&format!("drag = {drag:e}\ngravity = [0, -2]\n{BALL}")), model);
            run(&mut simulation, 120);
            let (ball, left, flown) =
                (simulation.missiles()[0], libm::exp(-2.0 * drag), -libm::expm1(-2.0 * drag) / drag);
            assert_close(ball.velocity, DVec2::new(6.0 * left, 2.0 * left - 2.0 * flown), tolerance);
            assert_near(ball.position.x, 6.0 * flown - 10.0, tolerance);
            assert_near(ball.spin, 90.0 * left, 1e-9);
        }
    }
}

#[test]
fn a_rolling_ball_stops_after_its_braking_distance_and_stays() {
    for (model, tolerance) in [("swept", 1e-12), ("trigger", 1e-12), ("rapier", 0.06)] {
        let mut simulation = start(scene(&format!("rolling_resistance = 2\n{BALL}")), model);
        assert!(run(&mut simulation, 600).is_empty());
        let (ball, way) = (simulation.missiles()[0], DVec2::new(6.0, 2.0));
        assert_close(ball.position, DVec2::new(-10.0, 0.0) + way * way.length() / 4.0, tolerance);
        assert_eq!(ball.velocity, DVec2::ZERO);
    }
}

#[test]
fn a_dragged_ball_ends_at_rest_or_at_its_terminal_velocity() {
    for gravity in [0.0, -0.5] {
        let mut simulation = swept(&format!("drag = 40\ngravity = [0, {gravity}]\n{BALL}"));
        run(&mut simulation, 6000);
        assert_close(simulation.missiles()[0].velocity, DVec2::new(0.0, gravity / 40.0), 1e-14);
        assert_near(simulation.missiles()[0].position.x, -9.85, 1e-12);
    }
}

#[test]
fn the_least_resistance_is_as_good_as_none_and_any_less_is_refused() {
    for seed in 0..8 {
        let [free, dragged] = [0.0, 1e-12].map(|drag| {
            let mut scene = random_scene(seed);
            scene.drag = drag;
            run(&mut start(scene, "swept"), 60)
        });
        assert!(free.len() > 5 && free.len() == dragged.len(), "seed {seed}");
        free.iter().zip(dragged).for_each(|(one, other)| assert_near(one.time, other.time, 1e-7));
    }
    assert!(["drag = 1e-300", "rolling_resistance = 1e-13"].iter().all(|text| Scene::from_toml(text, "a").is_err()));
}

/// A scene with a bit of everything, under drag or on a table, whose missiles may collide.
fn resisting(seed: u64) -> Scene {
    let mut scene = random_scene(seed);
    scene.missiles_collide = seed.is_multiple_of(3);
    if seed % 8 < 4 || scene.gravity != DVec2::ZERO {
        scene.drag = 0.4
    } else {
        scene.rolling_resistance = 3.0
    }
    scene
}

#[test]
fn nothing_sinks_into_anything_and_still_scenes_only_lose_energy() {
    for seed in 0..32 {
        let mut scene = resisting(seed);
        scene.zones.clear();
        let mut simulation = start(scene, "swept");
        let mut last = energy(&simulation);
        for _ in 0..300 {
            simulation.step().unwrap();
            let (missiles, now) = (simulation.missiles(), energy(&simulation));
            assert!(seed % 4 >= 2 || now <= last + 1e-6, "seed {seed}: {now} after {last}");
            last = now;
            for (index, missile) in missiles.iter().enumerate() {
                assert!(clearance(&simulation, missile) > -0.02 * missile.radius, "seed {seed}: {missile:?}");
                let gap =
                    |other: &carom::Missile| other.position.distance(missile.position) - other.radius - missile.radius;
                assert!(seed % 3 != 0 || missiles[..index].iter().all(|other| gap(other) > -0.01), "seed {seed}");
            }
        }
    }
}

#[test]
fn the_tick_rate_changes_no_event() {
    for seed in 0..16 {
        let [slow, fast] = [2, 1000].map(|rate| {
            let mut scene = resisting(seed);
            scene.tick_rate = rate.into();
            let mut events = run(&mut start(scene, "swept"), 2 * rate);
            events.sort_by_key(|event| event.missile);
            events
        });
        assert!(slow.len() > 10 && slow.len() == fast.len(), "seed {seed}");
        slow.iter().zip(fast).for_each(|(one, other)| assert_close(one.position, other.position, 1e-9));
    }
}

#[test]
fn a_dead_paddle_pushes_a_ball_along_against_either() {
    for resistance in ["drag = 2", "rolling_resistance = 5"] {
        let paddle = "reflector = [{shape = 'wall', from = [0, -2], to = [0, 2], velocity = [3, 0], restitution = 0}]";
        let mut simulation =
            swept(&format!("{resistance}\n{paddle}\nmissile = [{{position = [1, 0], velocity = [0, 0]}}]"));
        let events = run(&mut simulation, 240);
        assert_eq!((events.len(), count(&events, EventKind::Bounce)), (1, 1), "{resistance}");
        assert_near(simulation.missiles()[0].position.x, 12.1, 1e-3);
    }
}

#[test]
fn drag_that_is_turned_on_in_mid_flight_acts_from_then() {
    for model in ["swept", "trigger"] {
        let mut simulation = start(scene(BALL), model);
        run(&mut simulation, 60);
        let mut settings = simulation.world().scene().settings();
        settings.drag = 2.0;
        simulation.act(Action::Edit(Edit::Settings(settings))).unwrap();
        run(&mut simulation, 1200);
        assert_close(simulation.missiles()[0].position, DVec2::new(-1.0, 3.0), 1e-9);
    }
}

#[test]
fn a_slowing_line_meets_what_its_curve_does() {
    for seed in (0..64).step_by(4) {
        let still = resisting(seed);
        // With anything that moves, however far off, flights are searched as curves.
        let mut stirred = still.clone();
        stirred.reflectors.push(
            scene("reflector = [{center = [99, 0], radius = 1, velocity = [1, 0], name = 'far'}]").reflectors.remove(0),
        );
        let [line, curve] = [still, stirred].map(|scene| run(&mut start(scene, "swept"), 100));
        assert!(line.len() > 10 && line.len() == curve.len(), "seed {seed}");
        line.iter().zip(curve).for_each(|(one, other)| assert_near(one.time, other.time, 1e-7));
    }
}
