//! Parabolas, and balls that lose their bounce, under `swept`.

use carom::{DVec2, EventKind, Simulation};

use crate::random_scene::random_scene;
use crate::support::{assert_close, assert_near, clearance, count, energy, run, start, swept};

const MINUTE: u32 = 3600;

fn wall(from: [i32; 2], to: [i32; 2], restitution: f64) -> String {
    format!("[[reflector]]\nshape = 'wall'\nfrom = {from:?}\nto = {to:?}\nrestitution = {restitution}\n")
}

fn ball_among(reflectors: &str, position: [f64; 2], velocity: [f64; 2]) -> Simulation {
    swept(&format!("gravity = [0, -9.81]\n{reflectors}[[missile]]\nposition = {position:?}\nvelocity = {velocity:?}"))
}

#[track_caller]
fn assert_comes_to_rest(mut simulation: Simulation, place: DVec2) {
    run(&mut simulation, MINUTE);
    for _ in 0..60 {
        run(&mut simulation, 1);
        assert_close(simulation.missiles()[0].position, place, 0.002);
    }
}

#[test]
fn energy_holds_over_100_000_elastic_bounces() {
    let mut scene = random_scene(1);
    scene.zones.clear();
    scene.tick_rate = 1.0;
    let mut simulation = start(scene, "swept");
    let before = energy(&simulation);
    while simulation.summary().bounces < 100_000 {
        simulation.step_quietly().unwrap();
    }
    assert_near(energy(&simulation) / before, 1.0, 1e-9);
}

#[test]
fn bounce_times_on_a_soft_floor_are_a_geometric_series() {
    let events = run(&mut ball_among(&wall([-5, 0], [5, 0], 0.5), [0.0, 5.1], [0.0, 0.0]), 240);
    let (mut flight, mut time) = ((2.0 * 5.0 / 9.81_f64).sqrt(), 0.0);
    for (index, event) in events[..7].iter().enumerate() {
        time += flight;
        assert_near(event.time, time, 1e-12);
        flight *= if index == 0 { 1.0 } else { 0.5 };
    }
    assert!(events.len() < 12, "its last hops are silent");
}

#[test]
fn a_dropped_ball_comes_to_rest_on_a_floor_and_in_a_v() {
    for restitution in [0.5, 0.0] {
        assert_comes_to_rest(
            ball_among(&wall([-5, 0], [5, 0], restitution), [1.0, 5.0], [0.0, 0.0]),
            DVec2::new(1.0, 0.1),
        );
        for half_width in [1, 5, 12] {
            let v = [wall([-half_width, 5], [0, 0], restitution), wall([half_width, 5], [0, 0], restitution)].concat();
            let height = 0.1 * f64::from(25 + half_width * half_width).sqrt() / f64::from(half_width);
            assert_comes_to_rest(ball_among(&v, [0.4, 6.0], [0.0, 0.0]), DVec2::new(0.0, height));
        }
    }
}

#[test]
fn a_placed_ball_stays_where_it_is() {
    for restitution in [1.0, 0.0] {
        assert_comes_to_rest(
            ball_among(&wall([-5, 0], [5, 0], restitution), [1.0, 0.1], [0.0, 0.0]),
            DVec2::new(1.0, 0.1),
        );
        let (v, bottom) =
            ([wall([-4, 3], [0, 0], restitution), wall([4, 3], [0, 0], restitution)].concat(), [0.0, 0.125]);
        assert_comes_to_rest(ball_among(&v, bottom, [0.0, 0.0]), bottom.into());
    }
    assert_comes_to_rest(ball_among("", [15.9, -8.9], [0.0, 0.0]), DVec2::new(15.9, -8.9));
}

#[test]
fn a_ball_slides_down_a_slope_as_without_friction() {
    let mut simulation = ball_among(&wall([0, 6], [8, 0], 0.0), [0.86, 5.48], [0.0, 0.0]);
    assert_eq!(run(&mut simulation, 60), []);
    let down = DVec2::new(0.8, -0.6);
    assert_close(simulation.missiles()[0].position, DVec2::new(0.86, 5.48) + down * (9.81 * 0.6 / 2.0), 1e-5);
}

#[test]
fn a_ball_slides_to_and_fro_in_a_bowl_without_sinking_or_gaining_energy() {
    for (restitution, from) in [(0.0, [3.0, 0.0]), (0.5, [3.0, 0.0]), (0.0, [3.0, -4.0]), (1.0, [3.0, -4.0])] {
        let bowl = format!(
            "[[reflector]]\nshape = 'arc'\ncenter = [0, 0]\nradius = 5.1\nangle = -90\nspan = 180\nrestitution = {restitution}\n"
        );
        let mut simulation = ball_among(&bowl, from, [0.0, 0.0]);
        run(&mut simulation, 1);
        let (mut least, mut turns, mut rightwards) = (energy(&simulation), 0, false);
        for _ in 0..MINUTE {
            assert_eq!(count(&run(&mut simulation, 1), EventKind::Jammed), 0);
            let ball = simulation.missiles()[0];
            assert!(clearance(&simulation, &ball) > -1e-9 && energy(&simulation) < least + 1e-4);
            least = least.min(energy(&simulation));
            turns += u32::from(std::mem::replace(&mut rightwards, ball.velocity.x > 0.0) != rightwards);
        }
        // A pendulum of length 5 turns every 2.3 seconds or so, and this one still swings as high as it was placed.
        assert!((22..=27).contains(&turns) && least > 9.81 * -4.01, "{turns} turns, energy {least}");
    }
}

#[test]
fn a_ball_slides_off_a_dome_at_two_thirds_of_its_height() {
    let mut simulation =
        ball_among("[[reflector]]\ncenter = [0, 0]\nradius = 2.9\nrestitution = 0\n", [0.0, 3.0], [0.05, 0.0]);
    while clearance(&simulation, &simulation.missiles()[0]) < 1e-3 {
        run(&mut simulation, 1);
    }
    // From then on it flies free, at the horizontal speed that it left with: sqrt(2gR/3) times 2/3.
    assert_near(simulation.missiles()[0].velocity.x, (2.0 * 9.81_f64).sqrt() * 2.0 / 3.0, 0.01);
}
