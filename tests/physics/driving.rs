//! Reflectors that follow a `path`, or are driven tick by tick.

use carom::scene::{Edit, Item, Reflector, Shape, Shot, Waypoint};
use carom::{Action, DVec2, Drive, EventKind, Placement, Scene, Simulation};

use crate::random_scene::{Dice, random_scene};
use crate::support::{assert_close, assert_near, clearance, count, heading, run, scene, start, swept};

const BAT: &str = "[[reflector]]\nname = 'bat'\nshape = 'wall'\nfrom = [0, -2]\nto = [0, 2]\n";

fn drive(simulation: &mut Simulation, position: DVec2, angle: f64, ticks: u32, yields: bool) {
    simulation.act(Action::Drive(Drive { reflector: 0, to: Placement { position, angle }, ticks, yields })).unwrap();
}

#[test]
fn a_bare_wall_hits_a_ball_however_fast_it_is_driven() {
    for distance in [2.0, 100.0, 100_000.0] {
        let arena = "arena = {size = [1e6, 1e6], edges = 'open'}\n";
        let mut simulation = swept(&format!("{arena}{BAT}[[missile]]\nposition = [1.1, 0]\nvelocity = [0, 0]"));
        drive(&mut simulation, DVec2::X * distance, 0.0, 1, true);
        let [hit] = run(&mut simulation, 1)[..] else { panic!("one hit") };
        assert_near(hit.time * 60.0 * distance, 1.0, 1e-9);
        assert_close(hit.velocity / distance, DVec2::new(120.0, 0.0), 1e-9);
        assert_eq!((hit.normal, hit.arriving), (DVec2::X, DVec2::ZERO));
    }
}

#[test]
fn a_path_is_the_same_as_a_drift_or_a_spin_under_every_model() {
    let ball = "[[missile]]\nposition = [4, 1]\nvelocity = [-3, 0.2]\nradius = 0.3";
    for (own, path) in [("velocity = [2, 0.5]", "[[4, 8, 2, 0]]"), ("spin = -40", "[[1, 0, 0, -40], [4, 0, 0, -160]]")]
    {
        for model in ["swept", "trigger", "trigger+relative+rewind", "rapier", "rapier+substeps=4"] {
            let [one, other] = [own.into(), format!("path = {path}")]
                .map(|motion| run(&mut start(scene(&format!("{BAT}{motion}\n{ball}")), model), 100));
            assert!(!one.is_empty() && one.len() == other.len(), "{model}, {own}");
            assert_close(one[0].velocity, other[0].velocity, if model == "rapier" { 1e-3 } else { 1e-6 });
        }
    }
}

#[test]
fn driving_tick_by_tick_is_the_same_as_a_path() {
    for seed in 0..24 {
        let (mut dice, still) = (Dice::new(seed), random_scene(seed % 2 + 4 * seed));
        let (mut on_path, mut at) = (still.clone(), Waypoint::default());
        for tick in 1..=40 {
            let (offset, angle) =
                (at.offset + dice.velocity(0.3), at.angle + dice.between(-9.0, 9.0) * f64::from(tick % 3));
            at = Waypoint { time: f64::from(tick) / 60.0, offset, angle };
            on_path.reflectors[0].path.push(at);
        }
        for model in ["swept", "trigger"] {
            let (mut expected, mut driven) = (start(on_path.clone(), model), start(still.clone(), model));
            for waypoint in &on_path.reflectors[0].path {
                drive(&mut driven, still.reflectors[0].pivot() + waypoint.offset, waypoint.angle, 1, false);
                assert_eq!(driven.step().unwrap().len(), expected.step().unwrap().len(), "seed {seed}, {model}");
            }
            for (one, other) in driven.missiles().iter().zip(expected.missiles()) {
                assert_close(one.position, other.position, 1e-5);
            }
        }
    }
}

#[test]
fn a_path_stays_at_its_end_or_repeats_with_a_period() {
    for (period, at_five) in [("", DVec2::new(2.0, 4.0)), ("period = 4.5", DVec2::new(1.0, 0.0))] {
        let mut simulation = swept(&format!("{BAT}path = [[1, 2, 0, 0], [3, 2, 4, 90]]\n{period}"));
        run(&mut simulation, 120);
        assert_eq!(simulation.world().placement(0), Placement { position: DVec2::new(2.0, 2.0), angle: 45.0 });
        run(&mut simulation, 180);
        assert_close(simulation.world().placement(0).position, at_five, 1e-12);
    }
}

/// A closed shape about the origin that holds a circle of radius 1.5.
fn container(dice: &mut Dice, kind: u64) -> Reflector {
    let center = DVec2::ZERO;
    let shape = match kind % 4 {
        0 => Shape::Circle { center, radius: dice.between(2.0, 3.0) },
        1 => Shape::Box { center, size: DVec2::new(dice.between(3.5, 6.0), 3.5), angle: dice.between(0.0, 90.0) },
        2 => Shape::Polygon { center, radius: 3.5, sides: 3 + kind as u32 % 5, angle: 0.0 },
        _ => {
            return Reflector::chain(
                "jar",
                (0..9).map(|at| heading(f64::from(at) * 0.698) * dice.between(1.8, 4.0)),
                true,
            );
        }
    };
    let mut jar = Reflector::new("jar", shape);
    jar.thickness = dice.between(0.001, 0.2);
    jar
}

#[test]
fn nothing_passes_through_a_randomly_driven_closed_shape() {
    let seeds = std::env::var("CAROM_SEEDS").map_or(96, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (mut dice, mut scene) = (Dice::new(seed), Scene::default());
        let mut jar = container(&mut dice, seed);
        (jar.restitution, jar.friction) = (dice.between(-0.2, 1.0).max(0.0), dice.between(-0.5, 0.8).max(0.0));
        scene.arena.size = DVec2::splat(1000.0);
        scene.tick_rate = [30.0, 60.0, 144.0][seed as usize % 3];
        match seed / 4 % 4 {
            0 => {}
            1 => scene.gravity = DVec2::new(0.0, -9.81),
            2 => (scene.gravity, scene.drag) = (DVec2::new(0.0, -9.81), dice.between(0.1, 5.0)),
            _ => scene.rolling_resistance = dice.between(1.0, 20.0),
        }
        scene.reflectors.push(jar);
        for _ in 0..5 {
            let mut shot = Shot::new(dice.place(DVec2::splat(1.6)), dice.velocity(5.0));
            shot.radius = dice.between(0.02, 0.3);
            scene.missiles.push(shot);
        }
        let mut simulation = start(scene, "swept");
        for _ in 0..40 {
            let Placement { position, angle } = simulation.world().placement(0);
            // A ball that runs round a ring costs by its speed, so rings are driven more gently.
            let most = if seed % 4 == 0 { -0.7 } else { 1.0 };
            let (stride, ticks) = (libm::exp10(dice.between(-2.0, most)), dice.between(1.0, 4.0) as u32);
            let turn = if dice.chance(0.5) { dice.between(-20.0, 20.0) * stride } else { 0.0 };
            drive(&mut simulation, position + dice.velocity(stride), angle + turn, ticks, seed % 5 > 0);
            // Some drives are cut short by the next, and after some it rests.
            run(&mut simulation, dice.between(1.0, 5.0) as u32);
            let now = simulation.reflector(simulation.reflector_named("jar").unwrap()).unwrap();
            assert_eq!(simulation.summary().alive, 5, "seed {seed}");
            for missile in simulation.missiles() {
                assert!(clearance(&simulation, &missile) > -1e-4 * missile.radius, "seed {seed}: {missile:?}");
                assert!(encloses(&now, missile.position), "seed {seed}: {missile:?} is out");
            }
        }
    }
}

/// Whether a filled shape with the same outline holds `point`.
fn encloses(jar: &Reflector, point: DVec2) -> bool {
    let mut scene = Scene::default();
    scene.reflectors.push(match jar.points() {
        [] => Reflector::new("filled", jar.shape.clone()),
        points => Reflector::polygon("filled", points.iter().copied()),
    });
    start(scene, "trigger").world().nearest(0, point, 0.0).distance < 0.0
}

#[test]
fn a_hand_that_squeezes_a_ball_stalls_there_and_lets_it_go_again() {
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let (gravity, is_down) = (if seed % 2 == 0 { 0.0 } else { -9.81 }, seed % 4 >= 2);
        let (along, room) = if is_down { (DVec2::NEG_Y, 9.0) } else { (DVec2::X, 16.0) };
        let (ball, half) = (along * (room - [0.2, 0.21, 3.0][seed as usize % 3]), along.perp() * 20.0);
        let mut simulation = swept(&format!(
            "gravity = [0, {gravity}]\nreflector = [{{shape = 'wall', from = {half}, to = {}, restitution = {}}}]\n\
             missile = [{{position = {ball}, velocity = [0, 0], radius = 0.2}}]",
            -half,
            [1.0, 0.4, 0.0][seed as usize / 4 % 3]
        ));
        let (speed, mut events) = (libm::exp10(dice.between(1.0, 2.5)), Vec::new());
        for _ in 0..150 {
            let to = simulation.world().placement(0).position + along * speed / 60.0;
            drive(&mut simulation, to, 0.0, 1, true);
            events.extend(run(&mut simulation, 1));
        }
        assert_eq!(count(&events, EventKind::Jammed), 0, "seed {seed}");
        assert_near(simulation.world().placement(0).position.dot(along), room - 0.402, 0.00201);
        let fastest = events.iter().map(|event| event.velocity.length()).fold(0.0, f64::max);
        assert!(fastest < 4.0 * speed + 60.0 * speed.sqrt() && events.len() < 200, "seed {seed}: {fastest} at {speed}");
        // It slides along the pinned ball, and then backs away.
        for away in [along.perp(), -along] {
            let to = simulation.world().placement(0).position + away * 2.0;
            drive(&mut simulation, to, 0.0, 20, true);
            run(&mut simulation, 30);
            assert_close(simulation.world().placement(0).position, to, 1e-12);
        }
        assert!(clearance(&simulation, &simulation.missiles()[0]) > -1e-6, "seed {seed}");
    }
}

#[test]
fn a_ball_is_squeezed_out_of_a_wide_wedge_and_stalls_a_hand_in_a_corner() {
    let ball = "[[missile]]\nposition = [15.5, -8.5]\nvelocity = [0, 0]\nradius = 0.5";
    let mut cornered = swept(&format!("[[reflector]]\ncenter = [12, -5]\nradius = 0.5\n{ball}"));
    drive(&mut cornered, DVec2::new(17.0, -10.0), 0.0, 30, true);
    run(&mut cornered, 40);
    assert_near(cornered.world().placement(0).position.distance(cornered.missiles()[0].position), 1.0, 1e-9);

    let ball = "[[missile]]\nposition = [0.5, -8.5]\nvelocity = [0, 0]\nradius = 0.5";
    let mut free = swept(&format!("[[reflector]]\ncenter = [0, -5]\nradius = 0.5\n{ball}"));
    drive(&mut free, DVec2::new(0.0, -8.5), 0.0, 30, true);
    run(&mut free, 40);
    assert!(free.world().placement(0).position.y == -8.5 && free.missiles()[0].velocity.x > 1.0);
}

#[test]
fn a_hand_that_rams_a_ball_into_a_soft_wedge_stalls_and_what_does_not_yield_crushes_it() {
    let wedge = "gravity = [0, -9.81]
        [[reflector]]\ncenter = [0, 0.03]\nradius = 0.9\nfriction = 0.3
        [[reflector]]\nshape = 'polygon'\ncenter = [0, 2.23]\nradius = 1.42\nsides = 5\nrestitution = 0.2\nfriction = 0.3
        [[reflector]]\nshape = 'wall'\nfrom = [-11, -2.43]\nto = [7.4, 0]\nrestitution = 0.6
        [[missile]]\nposition = [0.3, -0.02]\nvelocity = [0, 0]\nradius = 0.9";
    for (case, yields) in (0..24).flat_map(|case| [(case, true), (case, false)]) {
        let (mut simulation, height) = (swept(wedge), -0.5 - 0.1 * f64::from(case % 6));
        drive(&mut simulation, DVec2::new(-2.0, height), 0.0, 0, yields);
        drive(&mut simulation, DVec2::new(-0.5, height), 0.0, [10, 20, 30, 45][case as usize / 6], yields);
        assert_eq!(count(&run(&mut simulation, 50), EventKind::Jammed), usize::from(!yields), "case {case}");
        assert_eq!(simulation.world().placement(0).position.x < -0.6, yields, "case {case}");
    }
}

#[test]
fn what_does_not_yield_crushes() {
    let mut simulation = swept(&format!("{BAT}[[missile]]\nposition = [15, 0]\nvelocity = [0, 0]"));
    drive(&mut simulation, DVec2::new(17.0, 0.0), 0.0, 60, false);
    assert_eq!(count(&run(&mut simulation, 60), EventKind::Jammed), 1);
}

#[test]
fn a_drive_changes_no_bit_of_a_flight_that_it_does_not_touch() {
    let mut scene = random_scene(1);
    let mut far = Reflector::new("far", Shape::Circle { center: DVec2::ZERO, radius: 3.0 });
    far.layers = Some(vec!["none".into()]);
    scene.reflectors.insert(0, far);
    let [mut left, mut driven] = [(); 2].map(|()| start(scene.clone(), "swept"));
    for tick in 0..200 {
        drive(&mut driven, heading(f64::from(tick) / 9.0) * 8.0, 0.0, 1, true);
        assert_eq!(run(&mut driven, 1).len(), run(&mut left, 1).len());
    }
    assert_eq!(driven.missiles(), left.missiles());
}

#[test]
fn a_released_reflector_carries_on_from_where_it_was_left() {
    let mut simulation = swept(&format!("{BAT}velocity = [1, 0]\nspin = 10"));
    run(&mut simulation, 120);
    drive(&mut simulation, DVec2::new(-5.0, 3.0), 90.0, 30, true);
    run(&mut simulation, 90);
    assert_eq!(simulation.world().placement(0), Placement { position: DVec2::new(-5.0, 3.0), angle: 90.0 });
    simulation.act(Action::Release(0)).unwrap();
    run(&mut simulation, 60);
    assert_close(simulation.world().placement(0).position, DVec2::new(-4.0, 3.0), 1e-12);
    assert_near(
        simulation.world().nearest(0, DVec2::new(-4.0, 3.0) + heading(10_f64.to_radians()) * 3.0, 4.5).distance,
        1.0,
        1e-12,
    );
}

#[test]
fn a_new_place_with_a_new_velocity_is_where_it_stands_now() {
    let mut simulation = swept(BAT);
    run(&mut simulation, 6000);
    let mut bat = Reflector::new("bat", Shape::Circle { center: DVec2::new(3.0, 1.0), radius: 1.0 });
    bat.velocity = DVec2::new(600.0, 0.0);
    simulation.act(Action::Edit(Edit::Replace(0, Item::Reflector(bat.clone())))).unwrap();
    assert_close(simulation.world().placement(0).position, DVec2::new(3.0, 1.0), 1e-9);
    run(&mut simulation, 1);
    // By its handle that holds for the same velocity too, and for one that is added.
    let id = simulation.reflector_named("bat").unwrap();
    simulation.set_reflector(id, bat.clone()).unwrap();
    bat.name = "other".into();
    let other = simulation.add_reflector(bat).unwrap();
    run(&mut simulation, 1);
    [id, other]
        .iter()
        .for_each(|&id| assert_close(simulation.placement(id).unwrap().position, DVec2::new(13.0, 1.0), 1e-9));
}

#[test]
fn a_drive_past_the_limits_is_refused_and_changes_nothing() {
    let mut simulation = swept(BAT);
    for (reflector, position) in [(1, DVec2::X), (0, DVec2::NAN), (0, DVec2::X * 1e8)] {
        let to = Placement { position, angle: 0.0 };
        assert!(simulation.act(Action::Drive(Drive { reflector, to, ticks: 1, yields: true })).is_err());
    }
    assert!(simulation.act(Action::Release(1)).is_err());
    run(&mut simulation, 2);
    assert_eq!(simulation.world().placement(0).position, DVec2::ZERO);
}
