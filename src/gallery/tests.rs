//! Each scene does what its description tells people to watch for.

use super::*;
use crate::{Event, EventKind, Object, Simulation};

fn run(name: &str, model: &ModelSpec, ticks: u64) -> (Simulation, Vec<Event>) {
    let mut sim = Simulation::new(find(name).unwrap().scene(), model).unwrap();
    let events = (0..ticks).flat_map(|_| sim.step().unwrap().to_vec()).collect();
    (sim, events)
}

fn count(events: &[Event], kind: EventKind) -> usize {
    events.iter().filter(|event| event.kind == kind).count()
}

#[test]
fn every_file_is_bundled_and_says_what_to_watch() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes")).unwrap();
    assert_eq!(files.count(), scenes().len());
    for bundled in scenes() {
        assert!(bundled.scene().description.ends_with('.'), "{}", bundled.name);
        assert_eq!(ModelSpec::of(&bundled.scene()), bundled.staging.model, "{}", bundled.name);
        assert_eq!(bundled.scene().is_playable(), bundled.staging.is_table, "{}", bundled.name);
    }
}

#[test]
fn only_the_faster_volleys_tunnel_and_only_under_trigger() {
    let bounces_by_volley = |model| {
        let (_, events) = run("tunnelling", model, 110);
        [0, 1, 2].map(|volley| {
            events.iter().filter(|event| event.kind == EventKind::Bounce && event.missile / 9 == volley).count()
        })
    };
    let [slow, middling, fast] = bounces_by_volley(&ModelSpec::TRIGGER);
    assert!(slow == 9 && middling < slow && fast < middling, "{slow}, {middling}, {fast}");
    assert_eq!(bounces_by_volley(&ModelSpec::SWEPT), [9; 3]);
}

#[test]
fn the_outer_shots_are_turned_back_in() {
    let (_, events) = run("wrong-way", &ModelSpec::TRIGGER, 6);
    let inward = events.iter().filter(|event| event.velocity.dot(event.position) < 0.0);
    assert_eq!(inward.map(|event| event.missile).collect::<Vec<_>>(), [0, 7]);
}

#[test]
fn the_classic_halo_swallows_a_beam_two_units_wide() {
    let (_, events) = run("halo", &ModelSpec::TRIGGER, 170);
    // The shots are 0.2 apart, and none runs within 0.05 of either speck.
    assert_eq!(events.iter().filter(|event| event.object == Object::Zone(0)).count(), 10);
    assert_eq!(count(&events, EventKind::Absorb), 10);
}

#[test]
fn the_triangle_has_orbits_of_three_and_six_bounces() {
    let (_, events) = run("triangle", &ModelSpec::SWEPT, 1200);
    for (missile, period) in [(0, 3), (1, 6)] {
        let places: Vec<_> =
            events.iter().filter(|event| event.missile == missile).map(|event| event.position).collect();
        assert_eq!(places[1..].iter().position(|place| place.abs_diff_eq(places[0], 1e-9)), Some(period - 1));
    }
}

#[test]
fn no_path_enters_the_caustic() {
    let (_, events) = run("caustic", &ModelSpec::SWEPT, 600);
    assert!(events.len() > 100);
    assert!(events.iter().all(|event| event.position.perp_dot(event.velocity.normalize()).abs() > 3.57));
}

#[test]
fn the_middle_of_the_galton_board_gets_the_most() {
    let (sim, _) = run("galton", &ModelSpec::SWEPT, 700);
    let count = |bin: u32| sim.world().count(Object::Zone(bin));
    let bands =
        [0, 1, 2].map(|band| (1..=2).map(|step| count(7 - 2 * band - step) + count(7 + 2 * band + step)).sum::<u32>());
    assert!(bands[0] > 25 && bands.is_sorted_by(|inner, outer| inner > outer), "{bands:?}");
}

#[test]
fn nothing_leaks_from_the_hourglass_or_the_drum() {
    for name in ["hourglass", "drum"] {
        let (sim, _) = run(name, &ModelSpec::SWEPT, 150);
        assert!(sim.summary().fired > 150 && sim.summary().alive == sim.summary().fired, "{name}");
        sim.each_missile(|missile| assert!(missile.position.length() < 8.7, "{name}"));
    }
}

#[test]
fn the_small_ball_counts_out_pi() {
    let (_, events) = run("pi", &ModelSpec::SWEPT, 600);
    assert_eq!(count(&events, EventKind::Bounce) + count(&events, EventKind::Collide) / 2, 314);
}

#[test]
fn the_counter_shows_pi() {
    let summary = run("pi", &ModelSpec::SWEPT, 900).0.summary();
    assert_eq!(summary.bounces + summary.collisions, 314);
}

#[test]
fn each_ball_ends_up_rolling_at_the_speed_that_its_angular_momentum_gives() {
    let (sim, _) = run("backspin", &ModelSpec::SWEPT, 155);
    let (emitters, mut speeds) = (&sim.world().scene().emitters, Vec::new());
    sim.each_missile(|missile| speeds.push(missile.velocity.x));
    for (emitter, speed) in emitters.iter().zip(&speeds) {
        let rolling = (2.0 * emitter.speed - emitter.spin.to_radians() * emitter.radius) / 3.0;
        assert!((speed - rolling).abs() < 0.05, "{speed} against {rolling}");
    }
    assert!(speeds.len() == 3 && speeds[0] < 0.0 && speeds[2] > emitters[2].speed);
}

#[test]
fn marbles_get_to_the_end_of_their_run() {
    let (_, events) = run("marble-run", &ModelSpec::SWEPT, 1500);
    assert!(count(&events, EventKind::Absorb) >= 3 && count(&events, EventKind::Exit) == 0);
}
