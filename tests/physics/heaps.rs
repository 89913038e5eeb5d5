//! Missiles in lasting contact: none is lost or sinks in, energy only falls, and they come to rest.

use carom::scene::{Edit, Item, Kind, Shape, Shot};
use carom::{Action, DVec2, EventKind, Simulation};

use crate::support::{assert_close, assert_near, clearance, count, energy, run, swept};

const FALLING: &str = "gravity = [0, -9.81]\nmissiles_collide = true\n";

/// Thirty balls of radius 0.1, dropped three at a time into a jar whose floor is at -3.9.
fn jar(inside: f64, materials: &str) -> Simulation {
    let jar =
        format!("{{shape = 'box', center = [0, 0], size = [{}, 8], thickness = 0.2, restitution = 0.5}}", inside + 0.2);
    let gun = "{position = [0, 0], angle = -90, speed = 3, count = 3, width = 0.63, spread = 5, volleys = 10, interval = 0.1}";
    swept(&format!("{FALLING}{materials}\nreflector = [{jar}]\nemitter = [{gun}]"))
}

/// The deepest that any ball is in another or in a reflector, as a share of the smaller diameter.
fn overlap(simulation: &Simulation) -> f64 {
    let missiles = simulation.missiles();
    let deepest = |(index, one): (usize, &carom::Missile)| {
        let into = |other: &carom::Missile| {
            (one.radius + other.radius - one.position.distance(other.position)) / (2.0 * one.radius.min(other.radius))
        };
        missiles[..index].iter().map(into).fold(-clearance(simulation, one) / (2.0 * one.radius), f64::max)
    };
    missiles.iter().enumerate().map(deepest).fold(0.0, f64::max)
}

fn top_speed(simulation: &Simulation) -> f64 {
    simulation.missiles().iter().map(|missile| missile.velocity.length()).fold(0.0, f64::max)
}

/// Runs it for `ticks`, holding each to the promises.
#[track_caller]
fn settle(simulation: &mut Simulation, ticks: u32) {
    let (mut least, mut fired) = (f64::INFINITY, 0);
    for tick in 0..ticks {
        assert_eq!(count(&run(simulation, 1), EventKind::Jammed), 0);
        assert!(overlap(simulation) < 0.02, "{} at tick {tick}", overlap(simulation));
        if std::mem::replace(&mut fired, simulation.summary().fired) != fired {
            least = f64::INFINITY;
        }
        // Parting an overlap may lift a ball again by what it sank.
        let lift: f64 = simulation.missiles().iter().map(|ball| ball.mass * 9.81 * 0.01 * ball.radius).sum();
        assert!(energy(simulation) <= least + lift, "at tick {tick}");
        least = least.min(energy(simulation));
    }
    assert_eq!((top_speed(simulation), simulation.summary().alive), (0.0, fired));
}

#[test]
fn balls_settle_in_a_jar_of_any_width_and_material() {
    for inside in [0.7, 0.8, 0.800_001, 0.83, 1.0] {
        for materials in ["", "missile_restitution = 0", "missile_restitution = 0.6\nmissile_friction = 0.5"] {
            let mut simulation = jar(inside, materials);
            settle(&mut simulation, 480);
            // No packing is denser than the hexagonal one, and none that stands is as loose as 0.6.
            let height = simulation.missiles().iter().map(|ball| ball.position.y + 4.0).fold(0.0, f64::max);
            let packing = 30.0 * std::f64::consts::PI * 0.01 / (inside * height);
            assert!((0.55..0.907).contains(&packing), "{packing} in {inside} with {materials}");
        }
    }
}

#[test]
fn the_tick_rate_has_no_effect_on_a_heap() {
    let [slow, fast] = [(10, 30), (120, 360)].map(|(rate, ticks)| {
        let mut simulation = jar(0.8, &format!("tick_rate = {rate}"));
        run(&mut simulation, ticks);
        simulation.missiles()
    });
    slow.iter().zip(&fast).for_each(|(slow, fast)| assert_close(slow.position, fast.position, 1e-9));
}

#[test]
fn a_heap_wakes_when_it_is_hit_and_falls_when_its_jar_goes() {
    let mut simulation = jar(1.3, "missile_restitution = 0.3");
    settle(&mut simulation, 480);
    let (before, mut shot) = (simulation.missiles(), Shot::new(DVec2::new(0.05, 0.0), DVec2::new(0.0, -60.0)));
    (shot.mass, shot.radius) = (20.0, 0.2);
    simulation.act(Action::Fire(shot)).unwrap();
    settle(&mut simulation, 600);
    assert!(before.iter().zip(simulation.missiles()).any(|(then, now)| then.position.distance(now.position) > 0.1));

    let before = simulation.missiles();
    simulation.act(Action::Edit(Edit::Remove(Kind::Reflector, 0))).unwrap();
    run(&mut simulation, 30);
    for (then, now) in before.iter().zip(simulation.missiles()) {
        assert_near(then.position.y - now.position.y, 9.81 / 8.0, 0.02);
    }
}

#[test]
fn a_heap_goes_with_a_jar_that_is_dragged() {
    let mut simulation = jar(1.0, "missile_restitution = 0.3");
    settle(&mut simulation, 480);
    for step in 1..=60 {
        let mut jar = simulation.world().scene().reflectors[0].clone();
        jar.shape = Shape::Box { center: DVec2::X * (0.01 * f64::from(step)), size: DVec2::new(1.2, 8.0), angle: 0.0 };
        simulation.act(Action::Edit(Edit::Replace(0, Item::Reflector(jar)))).unwrap();
        run(&mut simulation, 1);
    }
    run(&mut simulation, 240);
    assert!(simulation.missiles().iter().all(|ball| (ball.position.x - 0.6).abs() < 0.41 && ball.position.y > -3.9));
}

#[test]
fn a_light_ball_bears_one_ten_thousand_times_its_mass() {
    let floor = "{shape = 'wall', from = [-16, 0], to = [16, 0], restitution = 0.5}";
    let balls =
        "{position = [0, 0.1], velocity = [0, 0]}, {position = [0, 3], velocity = [0, 0], radius = 1, mass = 1e4}";
    let mut simulation = swept(&format!("{FALLING}reflector = [{floor}]\nmissile = [{balls}]"));
    settle(&mut simulation, 300);
    assert_close(simulation.missiles()[1].position, DVec2::new(0.0, 1.2), 0.004);
}

#[test]
fn a_ball_rests_in_a_wedge_until_that_is_taken_away() {
    let wedge = "{shape = 'wall', from = [0, -8], to = [0, 8]}, {center = [3.3, 0], radius = 3, restitution = 0}";
    for collide in [false, true] {
        let mut simulation = swept(&format!(
            "gravity = [-9.81, -4]\nmissiles_collide = {collide}\nreflector = [{wedge}]\nmissile = [{{position = [0.3, 2], velocity = [0, 0], radius = 0.2}}]"
        ));
        run(&mut simulation, 300);
        assert_close(simulation.missiles()[0].position, DVec2::new(0.2, (3.2_f64 * 3.2 - 3.1 * 3.1).sqrt()), 1e-3);
        simulation.act(Action::Edit(Edit::Remove(Kind::Reflector, 1))).unwrap();
        run(&mut simulation, 30);
        assert_near(simulation.missiles()[0].velocity.y, -2.0, if collide { 0.2 } else { 1e-3 });
    }
}

#[test]
fn a_ram_crushes_a_heap_only_once_it_has_no_room() {
    let ram = "{shape = 'wall', from = [-1, 1], to = [1, 1], velocity = [0, -0.5], restitution = 0}";
    let gun =
        "{position = [0, 0], angle = -90, speed = 3, count = 3, width = 0.63, spread = 5, volleys = 4, interval = 0.1}";
    let arena = "arena = {size = [0.9, 4], restitution = 0.3}";
    let mut simulation = swept(&format!("{FALLING}{arena}\nreflector = [{ram}]\nemitter = [{gun}]"));
    assert_eq!(count(&run(&mut simulation, 264), EventKind::Jammed), 0);
    assert!(count(&run(&mut simulation, 90), EventKind::Jammed) >= 8);
}

#[test]
fn scissors_crush_a_ball_in_few_bounces() {
    let blade = "{shape = 'wall', from = [-335.767, -60.467], to = [505.952, -168.03], thickness = 2.8, restitution = 0.642, spin = -58.29}";
    let ring = "{center = [-94.353, -181.2216], radius = 141.65, thickness = 3.348, restitution = 0.894}";
    let ball = "{position = [-183.888, -113.617], velocity = [0, 0], radius = 4}";
    let mut simulation = swept(&format!(
        "gravity = [0, -392.4]\narena.size = [1280, 720]\nreflector = [{blade}, {ring}]\nmissile = [{ball}]"
    ));
    let events = run(&mut simulation, 300);
    assert!(count(&events, EventKind::Jammed) == 1 && events.len() < 3000, "{} events", events.len());
}

#[test]
fn galperins_balls_count_seven_digits_of_pi() {
    let balls = "{position = [3, 0], velocity = [0, 0], radius = 0.2}, {position = [6, 0], velocity = [-1, 0], radius = 1, mass = 1e12}";
    let mut simulation = swept(&format!(
        "missiles_collide = true\narena = {{size = [1000, 20], edges = 'open'}}\nreflector = [{{shape = 'wall', from = [0, -5], to = [0, 5]}}]\nmissile = [{balls}]"
    ));
    (0..960).for_each(|_| simulation.step_quietly().unwrap());
    let summary = simulation.summary();
    assert_eq!((summary.bounces + summary.collisions, summary.alive), (3_141_592, 2));
}

#[test]
fn a_flood_from_one_point_is_refused_at_once() {
    let mut simulation =
        swept("missiles_collide = true\nemitter = [{position = [0, 0], speed = 5, spread = 360, count = 100000}]");
    assert!(simulation.step().unwrap_err().to_string().contains("give the emitter a `width`"));
}
