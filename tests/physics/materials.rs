//! Friction, restitution, one-way walls, flippers and things that break.

use carom::scene::{Edges, Shot};
use carom::{DVec2, EventKind, Missile, Object, Scene, Simulation};

use crate::random_scene::Dice;
use crate::support::{assert_close, assert_near, count, energy, heading, run, scene, start, swept};

fn ball(simulation: &Simulation) -> Missile {
    simulation.missiles()[0]
}

#[test]
fn a_disc_that_slides_on_a_rough_floor_ends_up_rolling_at_two_thirds_of_its_speed() {
    for (friction, restitution) in [(0.2, 0.0), (0.6, 0.5), (1.5, 1.0)] {
        let floor = format!("arena = {{friction = {friction}, restitution = {restitution}}}");
        let mut simulation = swept(&format!(
            "gravity = [0, -9.81]\n{floor}\nmissile = [{{position = [-15, -8.5], velocity = [6, 0], radius = 0.5}}]"
        ));
        run(&mut simulation, 120);
        assert_near(ball(&simulation).velocity.x, 4.0, 0.001);
        assert_near(ball(&simulation).spin.to_radians() * 0.5, -4.0, 0.001);
    }
}

#[test]
fn a_disc_on_a_rough_slope_gains_speed_at_two_thirds_of_the_pull() {
    let slope = "{shape = 'wall', from = [0, 6], to = [8, 0], friction = 0.5, restitution = 0}";
    let mut simulation = swept(&format!(
        "gravity = [0, -9.81]\nreflector = [{slope}]\nmissile = [{{position = [0.86, 5.48], velocity = [0, 0]}}]"
    ));
    run(&mut simulation, 90);
    let expected = 2.0 / 3.0 * 9.81 * 0.6 * 1.5;
    assert_near(ball(&simulation).velocity.dot(DVec2::new(0.8, -0.6)), expected, 0.002 * expected);
}

#[test]
fn a_rough_spinning_circle_drags_a_ball_along_its_rim() {
    // The rim moves at 2. Gripping shares that out as a third in speed and two thirds in spin.
    let wheel = "{center = [0, 0], radius = 1, friction = 9, spin = 114.59155902616465}";
    let mut simulation =
        swept(&format!("reflector = [{wheel}]\nmissile = [{{position = [3, 0], velocity = [-4, 0]}}]"));
    let bounce = run(&mut simulation, 60)[0];
    assert_close(bounce.velocity, DVec2::new(4.0, 2.0 / 3.0), 1e-12);
    assert_near(bounce.spin.to_radians() * 0.1, -4.0 / 3.0, 1e-12);
}

#[test]
fn rough_collisions_keep_momentum_and_angular_momentum_and_lose_energy() {
    let (mut dice, mut scene) = (Dice::new(3), Scene::default());
    (scene.missiles_collide, scene.missile_friction, scene.missile_restitution) = (true, 0.4, 0.8);
    dice.add_missiles(&mut scene, 120, 0.4, 3.0);
    scene.missiles.iter_mut().for_each(|shot| shot.spin = dice.between(-900.0, 900.0));
    (scene.arena.size, scene.arena.edges) = (DVec2::splat(1000.0), Edges::Open);
    let totals = |simulation: &Simulation| {
        simulation.missiles().iter().fold((DVec2::ZERO, 0.0), |(linear, angular), it| {
            let own = it.radius * it.radius / 2.0 * it.spin.to_radians();
            (linear + it.velocity * it.mass, angular + it.mass * (it.position.perp_dot(it.velocity) + own))
        })
    };
    let mut simulation = start(scene, "swept");
    let (before, energy_before) = (totals(&simulation), energy(&simulation));
    run(&mut simulation, 300);
    assert!(simulation.summary().collisions > 100 && energy(&simulation) < energy_before);
    assert_close(totals(&simulation).0, before.0, 1e-9);
    assert_near(totals(&simulation).1, before.1, 1e-8);
}

/// Haff's law: the energy falls as `1 / (1 + t / τ)²`, where `1 / τ = (1 - e²) ω / 4` for discs that each collide ω
/// times a second at first. Enskog's theory gives ω.
#[test]
fn an_inelastic_gas_cools_by_haffs_law() {
    let (mut dice, mut scene) = (Dice::new(5), Scene::default());
    (scene.missiles_collide, scene.missile_restitution, scene.arena.size) = (true, 0.9, DVec2::splat(50.0));
    for index in 0..2500 {
        let speed = 5.0 * (-2.0 * libm::log(dice.between(1e-12, 1.0))).sqrt();
        let place = DVec2::new(f64::from(index % 50), f64::from(index / 50)) - 24.5 + dice.place(DVec2::splat(0.75));
        scene.missiles.push(Shot::new(place, dice.velocity(speed)));
    }
    let mut simulation = start(scene, "swept");
    let (first, packing) = (energy(&simulation), std::f64::consts::PI * 0.01);
    let crowding = (1.0 - 7.0 * packing / 16.0) / ((1.0 - packing) * (1.0 - packing));
    let collision_rate = 2.0 * 0.2 * crowding * (std::f64::consts::PI * first / 2500.0).sqrt();
    for seconds in [2.0, 4.0, 6.0] {
        run(&mut simulation, 120);
        let slowing = 1.0 + seconds * (1.0 - 0.81) * collision_rate / 4.0;
        assert_near((first / energy(&simulation)).sqrt(), slowing, 0.02 * slowing);
    }
}

#[test]
fn no_bumper_takes_a_missile_past_the_limit_on_speed() {
    let wall = |x: f64| format!("{{shape = 'box', center = [{x}, 0], size = [4e5, 4e5], restitution = 10}}");
    let text = format!("arena.size = [1e7, 1e7]\nreflector = [{}, {}]\n", wall(-7e5), wall(7e5));
    for model in ["swept", "trigger"] {
        let mut simulation =
            start(scene(&format!("{text}missile = [{{position = [0, 0], velocity = [2e6, 0]}}]")), model);
        assert!(count(&run(&mut simulation, 60), EventKind::Bounce) > 3);
        assert_near(ball(&simulation).velocity.length(), 1e7, 1e-6);
    }
}

#[test]
fn a_one_way_wall_stops_only_what_comes_from_its_left() {
    let gate = "{shape = 'wall', from = [-1, 0], to = [1, 0], thickness = 0.2, one_way = true}";
    for model in ["swept", "trigger", "trigger+late"] {
        for (from, bounces) in [([0.0, 2.0], 1), ([0.0, -2.0], 0), ([3.0, 0.0], 0)] {
            let shot = format!("{{position = {from:?}, velocity = [{}, {}]}}", -from[0], -from[1]);
            let mut simulation = start(scene(&format!("reflector = [{gate}]\nmissile = [{shot}]")), model);
            assert_eq!(count(&run(&mut simulation, 120), EventKind::Bounce), bounces, "from {from:?} under {model}");
        }
    }
}

#[test]
fn a_flipper_swings_about_its_pivot_and_strikes_both_ways() {
    let flipper = "{shape = 'wall', from = [0, 0], to = [4, 0], pivot = [0, 0], spin = 90, swing = 90}";
    let sitting = |x: f64, y: f64| format!("{{position = [{x}, {y}], velocity = [0, 0]}}");
    let mut simulation =
        swept(&format!("reflector = [{flipper}]\nmissile = [{}, {}]", sitting(2.0, 2.0), sitting(-2.0, 2.0)));
    let first = run(&mut simulation, 60)[0];
    // It is met when the arm is short of 45 degrees by the angle that its radius takes up, and leaves at twice the arm's speed.
    let (short, arm) = (libm::asin(0.1 / 8.0_f64.sqrt()), (8.0_f64 - 0.01).sqrt());
    assert_near(first.time, (45.0 - short.to_degrees()) / 90.0, 1e-9);
    assert_close(first.velocity, heading(135.0_f64.to_radians() - short) * (std::f64::consts::PI * arm), 1e-9);

    let late = Shot::new(DVec2::new(2.0, 2.0), DVec2::ZERO);
    simulation.act(carom::Action::Fire(late)).unwrap();
    let events = run(&mut simulation, 60);
    let back = events.iter().find(|event| event.missile == 2).unwrap();
    assert_near(back.time, 1.0 + first.time, 1e-9);
    assert_close(back.velocity, DVec2::new(first.velocity.y, first.velocity.x), 1e-9);
    assert!(events.iter().all(|event| event.missile != 1), "it never goes past the upright");
}

#[test]
fn a_brick_takes_its_hits_in_time_order_however_many_arrive_in_a_tick() {
    for (model, collide) in [("swept", false), ("swept", true), ("trigger", false)] {
        let mut scene = scene("reflector = [{shape = 'box', center = [0, 0], size = [1, 17], hits = 7}]");
        scene.missiles_collide = collide;
        // The higher the id, the sooner it arrives.
        let shot =
            |id: u32| Shot::new(DVec2::new(-0.9 + 0.01 * f64::from(id), f64::from(id) * 0.5 - 5.0), DVec2::X * 30.0);
        scene.missiles = (0..20).map(shot).collect();
        let (mut simulation, mut quiet) = (start(scene.clone(), model), start(scene, model));
        let events = run(&mut simulation, 5);
        let bounced: Vec<_> =
            events.iter().filter(|event| event.kind == EventKind::Bounce).map(|event| event.missile).collect();
        assert_eq!(bounced, if model == "swept" { (13..20).rev().collect() } else { Vec::from_iter(0..7) });
        let [.., last, broke] = events[..] else { panic!("too few events") };
        assert_eq!(
            (broke.kind, broke.missile, broke.time, broke.object),
            (EventKind::Break, last.missile, last.time, last.object)
        );
        assert!(simulation.world().is_broken(0) && simulation.world().count(Object::Reflector(0)) == 7);
        (0..5).for_each(|_| quiet.step_quietly().unwrap());
        assert_eq!((quiet.summary(), quiet.missiles()), (simulation.summary(), simulation.missiles()));
    }
}
