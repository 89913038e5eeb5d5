//! Missiles in lasting contact: none is lost or sinks in, energy only falls, and they come to rest.

use carom::scene::{Edit, Item, Kind, Shape, Shot};
use carom::{Action, DVec2, Drive, EventKind, Object, Placement, Simulation};

use crate::support::{assert_close, assert_near, clearance, count, energy_with_spin, run, scene, swept};

const FALLING: &str = "gravity = [0, -9.81]\nmissiles_collide = true\n";

/// Thirty balls of radius 0.1, dropped three at a time into a jar whose floor is at -3.9.
fn jar(inside: f64, materials: &str) -> Simulation {
    let jar =
        format!("{{shape = 'box', center = [0, 0], size = [{}, 8], thickness = 0.2, restitution = 0.5}}", inside + 0.2);
    let gun = "{position = [0.003, 0], angle = -90, speed = 3, count = 3, width = 0.63, spread = 5, volleys = 10, interval = 0.1}";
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
        assert!(energy_with_spin(simulation) <= least + lift, "at tick {tick}");
        least = least.min(energy_with_spin(simulation));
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

/// `columns` by `rows` balls of radius 0.1 that all but touch, up and to the right of a corner, as `[[missile]]` entries.
fn stack(corner: [f64; 2], [columns, rows]: [u32; 2], velocity: [f64; 2]) -> String {
    let ball = |number: u32| {
        let (column, row) = (f64::from(number % columns), f64::from(number / columns));
        let place = [corner[0] + 0.101 + 0.206 * column + 0.003 * (row % 2.0), corner[1] + 0.102 + 0.205 * row];
        format!("\n[[missile]]\nposition = {place:?}\nvelocity = {velocity:?}\n")
    };
    (0..columns * rows).map(ball).collect()
}

fn fire(simulation: &mut Simulation, position: [f64; 2], velocity: [f64; 2], mass: f64) -> u32 {
    let mut shot = Shot::new(position.into(), velocity.into());
    shot.mass = mass;
    simulation.fire(&shot).unwrap()
}

fn drive_by(simulation: &mut Simulation, shift: DVec2, yields: bool) {
    let to = Placement { position: simulation.world().placement(0).position + shift, angle: 0.0 };
    simulation.act(Action::Drive(Drive { reflector: 0, to, ticks: 1, yields })).unwrap();
}

#[test]
fn marbles_that_have_touched_roll_down_a_slope_as_one_would_alone() {
    let marbles = "{position = [0, -0.9], velocity = [0, 0]}, {position = [-0.21, -0.9], velocity = [0.1, 0]}, {position = [-0.42, -0.9], velocity = [0.2, 0]}";
    for pull in [0.855, 0.05] {
        let mut simulation = swept(&format!(
            "gravity = [{pull}, -9.773]\nmissiles_collide = true\nmissile_restitution = 0.3\n\
             arena = {{size = [200, 2], friction = 0.5, restitution = 0.2}}\nmissile = [{marbles}]"
        ));
        run(&mut simulation, 600);
        // A rolling disc keeps two thirds of the speed that it slid with, and of the pull.
        let speed = 2.0 / 3.0 * (0.1 + 10.0 * pull);
        simulation.missiles().iter().for_each(|marble| assert_near(marble.velocity.x, speed, 0.005));
    }
}

#[test]
fn a_tray_carries_its_balls_at_a_steady_speed() {
    let tray = "{shape = 'chain', points = [[-12, 0.7], [-12, 0], [-10, 0], [-10, 0.7]], velocity = [6, 0], friction = 0.5, restitution = 0.2}";
    let balls = stack([-12.0, 0.0], [9, 3], [6.0, 0.0]);
    let mut simulation =
        swept(&format!("{FALLING}missile_restitution = 0.3\nmissile_friction = 0.4\nreflector = [{tray}]{balls}"));
    run(&mut simulation, 180);
    for ball in simulation.missiles() {
        assert!((6.0..8.0).contains(&ball.position.x) && ball.position.y > 0.0, "{ball:?}");
        assert_close(ball.velocity, DVec2::new(6.0, 0.0), 0.1);
    }
}

#[test]
fn a_heap_that_buries_its_emitter_rises_or_has_the_surplus_jammed() {
    for (height, fits) in [(6.0, 50..=50), (1.0, 20..=26)] {
        let gun = format!(
            "{{position = [0, {}], speed = 2, angle = -80, volleys = 50, interval = 0.05}}",
            0.7 - height / 2.0
        );
        let jar = format!(
            "{{shape = 'box', center = [0, 0], size = [1.02, {}], thickness = 0.02, restitution = 0.3}}",
            height + 0.02
        );
        let mut simulation =
            swept(&format!("{FALLING}missile_restitution = 0.3\nreflector = [{jar}]\nemitter = [{gun}]"));
        let jammed = count(&run(&mut simulation, 300), EventKind::Jammed);
        let balls = simulation.missiles();
        assert!(fits.contains(&balls.len()) && balls.len() + jammed == 50, "{} are left", balls.len());
        assert!(balls.iter().all(|ball| ball.position.abs().cmplt(DVec2::new(0.5, height / 2.0)).all()));
        assert!(overlap(&simulation) < 0.025, "{}", overlap(&simulation));
    }
}

#[test]
fn a_light_ball_that_is_driven_into_a_wedge_is_not_removed() {
    let wedge = "{shape = 'wall', from = [0, -8], to = [0, 8]}, {center = [3.8, 0], radius = 3.6, restitution = 0}";
    for (collide, gravity) in [(false, [-18.5, -7.6]), (true, [-18.5, -7.6]), (false, [-9.0, -0.5])] {
        let mut simulation = swept(&format!(
            "gravity = {gravity:?}\nmissiles_collide = {collide}\nreflector = [{wedge}]\nmissile = [{{position = [0.25, -2], velocity = [0, 12], radius = 0.2}}]"
        ));
        assert_eq!(count(&run(&mut simulation, 120), EventKind::Jammed), 0);
        assert!(simulation.missiles()[0].position.y < -1.5, "it has fallen out again");
    }
}

#[test]
fn a_cannonball_gives_a_pile_only_the_momentum_that_the_pile_takes() {
    let floor = "arena = {size = [9000, 20], restitution = 0.2}";
    let mut simulation =
        swept(&format!("{FALLING}missile_restitution = 0.3\n{floor}{}", stack([0.0, -10.0], [4, 3], [0.0; 2])));
    run(&mut simulation, 10);
    let cannonball = fire(&mut simulation, [-5.0, -9.45], [2000.0, 0.0], 1000.0);
    run(&mut simulation, 2);
    let momentum: f64 = simulation.missiles().iter().map(|ball| ball.mass * ball.velocity.x).sum();
    assert_near(momentum, 2e6, 0.1);
    // No ball can leave at over twice its speed.
    assert!((1952.0..1999.0).contains(&simulation.missile(cannonball).unwrap().velocity.x));
}

#[test]
fn a_blow_runs_through_a_row_that_lies_asleep_in_a_heap() {
    // Soft missiles pile up and sleep, and are then made elastic.
    let arena = "arena = {size = [40, 2], restitution = 0}";
    let row: String = (0..5)
        .map(|at| {
            format!("{{position = [{}, -0.9], velocity = [{}, 0]}},", 0.21 * f64::from(at), 0.1 * f64::from(2 - at))
        })
        .collect();
    let mut simulation = swept(&format!("{FALLING}missile_restitution = 0\n{arena}\nmissile = [{row}]"));
    run(&mut simulation, 90);
    let mut settings = simulation.world().scene().settings();
    settings.missile_restitution = 1.0;
    simulation.act(Action::Edit(Edit::Settings(settings))).unwrap();
    run(&mut simulation, 60);
    assert_eq!(top_speed(&simulation), 0.0);
    fire(&mut simulation, [-1.0, -0.9], [8.0, 0.0], 1.0);
    run(&mut simulation, 20);
    for (ball, speed) in simulation.missiles().iter().zip([0.0, 0.0, 0.0, 0.0, 8.0, 0.0]) {
        assert_near(ball.velocity.x, speed, 0.01);
    }
}

#[test]
fn a_ball_in_a_heap_sets_off_a_bumper_or_breaks_a_brick_when_it_is_hit_and_not_by_its_weight() {
    for (keys, breaks) in [("restitution = 0\nkick = 3", 0), ("restitution = 0\nhits = 1", 1)] {
        // The floor gets its keys once a column of three has settled on it.
        let text = |keys: &str| {
            format!(
                "{FALLING}missile_restitution = 0.5\narena.size = [0.21, 18]\n[[reflector]]\nshape = 'wall'\nfrom = [-1, 0]\nto = [1, 0]\n{keys}{}",
                (0..3)
                    .map(|at| format!(
                        "\n[[missile]]\nposition = [0, {}]\nvelocity = [0, 0]",
                        0.1 + 0.21 * f64::from(at)
                    ))
                    .collect::<String>()
            )
        };
        let mut simulation = swept(&text("restitution = 0"));
        run(&mut simulation, 60);
        let floor = Item::Reflector(scene(&text(keys)).reflectors.remove(0));
        simulation.act(Action::Edit(Edit::Replace(0, floor))).unwrap();
        assert_eq!(run(&mut simulation, 60), []);
        fire(&mut simulation, [0.0, 1.0], [0.0, -6.0], 1.0);
        let events = run(&mut simulation, 30);
        let bounce =
            events.iter().find(|it| it.kind == EventKind::Bounce && it.object == Object::Reflector(0)).unwrap();
        assert_eq!((bounce.missile, count(&events, EventKind::Break)), (0, breaks));
        assert_near(bounce.velocity.y, if breaks == 0 { 3.0 } else { 0.0 }, 0.05);
        assert_eq!(simulation.missiles()[0].position.y < -0.5, breaks == 1);
    }
}

#[test]
fn a_busy_corner_and_a_moving_reflector_leave_the_rest_of_a_heap_asleep() {
    let stirrer = "{shape = 'wall', from = [1, 0], to = [3, 0], spin = 200, restitution = 0.2}";
    let arena = "arena = {size = [7.32, 4], restitution = 0.2, friction = 0.5}";
    let balls = stack([-3.66, -2.0], [35, 3], [0.0; 2]);
    let mut simulation = swept(&format!(
        "{FALLING}missile_restitution = 0.2\nmissile_friction = 0.5\n{arena}\nreflector = [{stirrer}]{balls}"
    ));
    run(&mut simulation, 300);
    let far = |simulation: &Simulation| {
        simulation.missiles().into_iter().filter(|ball| ball.position.x > 1.0).collect::<Vec<_>>()
    };
    let before = far(&simulation);
    for _ in 0..4 {
        fire(&mut simulation, [-3.3, -1.0], [0.0, -1.0], 1.0);
        run(&mut simulation, 15);
        assert!(top_speed(&simulation) > 0.0);
    }
    assert!(before.len() > 30 && before.iter().all(|ball| ball.velocity == DVec2::ZERO));
    assert_eq!(far(&simulation), before);
}

#[test]
fn a_sleeping_heap_falls_when_its_floor_sets_off_down_a_path() {
    let floor =
        "{shape = 'wall', from = [-1, 0], to = [1, 0], restitution = 0, path = [[3, 0, 0, 0], [3.1, 0, -5, 0]]}";
    let balls = stack([-0.32, 0.0], [3, 3], [0.0; 2]);
    let mut simulation =
        swept(&format!("{FALLING}missile_restitution = 0\narena.size = [0.64, 18]\nreflector = [{floor}]{balls}"));
    run(&mut simulation, 180);
    assert_eq!(top_speed(&simulation), 0.0);
    run(&mut simulation, 30);
    simulation.missiles().iter().for_each(|ball| assert_near(ball.velocity.y, -9.81 / 2.0, 0.1));
}

#[test]
fn a_hand_stalls_on_balls_that_rails_would_crush() {
    let lid = "reflector = [{shape = 'wall', from = [-1, 0.5], to = [1, 0.5], restitution = 0.5}]";
    for laws in
        ["gravity = [0, -9.81]\nmissile_restitution = 0.3\nmissile_friction = 0.4", "", "rolling_resistance = 2"]
    {
        for (speed, yields) in [(0.01, true), (0.3, true), (0.3, false)] {
            let balls = stack([-0.32, -1.0], [3, 4], [0.0; 2]);
            let mut simulation =
                swept(&format!("missiles_collide = true\n{laws}\narena.size = [0.64, 2]\n{lid}{balls}"));
            for _ in 0..(1.4 / speed) as u32 {
                drive_by(&mut simulation, DVec2::NEG_Y * speed, yields);
                run(&mut simulation, 1);
            }
            let (alive, height) = (simulation.summary().alive, simulation.world().placement(0).position.y + 1.0);
            let case = format!("{alive} under a lid at {height}, for {speed} and {laws}");
            assert!(if yields { alive == 12 && (0.7..0.85).contains(&height) } else { alive < 7 }, "{case}");
            assert!(!yields || overlap(&simulation) < 0.05 && top_speed(&simulation) < 200.0, "{case}");
        }
    }
}

#[test]
fn a_paddle_pushes_a_chain_of_balls_across_a_table() {
    for laws in ["rolling_resistance = 3", "drag = 8"] {
        for restitution in [0.0, 0.9, 1.0] {
            let paddle = "{shape = 'wall', from = [0, -1], to = [0, 1], restitution = 0, path = [[2, 1, 0, 0]]}";
            let mut simulation = swept(&format!(
                "missiles_collide = true\n{laws}\nmissile_restitution = {restitution}\nreflector = [{paddle}]{}",
                stack([0.0, 0.0], [6, 1], [0.0; 2])
            ));
            assert_eq!(count(&run(&mut simulation, 360), EventKind::Jammed), 0);
            assert!(top_speed(&simulation) < 1e-6 && overlap(&simulation) < 0.01, "{laws}, {restitution}");
            assert!((1.099..1.3).contains(&simulation.missiles()[0].position.x), "{laws}, {restitution}");
        }
    }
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
