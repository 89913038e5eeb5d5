//! Missiles against one another.

use carom::scene::Shot;
use carom::{DVec2, EventKind, Scene, Simulation};
use rand::seq::SliceRandom;

use crate::random_scene::Dice;
use crate::support::{assert_close, assert_near, count, energy, heading, run, scene, start, swept};

fn colliding(shots: impl IntoIterator<Item = ([f64; 2], [f64; 2])>, radius: f64) -> Scene {
    let mut scene = scene("missiles_collide = true");
    scene.missiles.extend(shots.into_iter().map(|(position, velocity)| Shot::new(position.into(), velocity.into())));
    scene.missiles.iter_mut().for_each(|shot| shot.radius = radius);
    scene
}

fn assert_apart(simulation: &Simulation, slack: f64) {
    let mut missiles = simulation.missiles();
    missiles.sort_by(|one, other| one.position.x.total_cmp(&other.position.x));
    let widest = 2.0 * missiles.iter().map(|missile| missile.radius).fold(0.0, f64::max);
    for (index, one) in missiles.iter().enumerate() {
        for other in missiles[index + 1..].iter().take_while(|other| other.position.x < one.position.x + widest) {
            assert!(
                one.position.distance(other.position) > one.radius + other.radius - slack,
                "{one:?} overlaps {other:?}"
            );
        }
    }
}

#[test]
fn two_masses_and_a_wall_count_out_pi() {
    for (mass, digits) in [(1.0, 3), (1e2, 31), (1e4, 314), (1e6, 3141), (1e8, 31415)] {
        let mut simulation = swept(&format!(
            "missiles_collide = true\narena.size = [1000, 18]\n[[reflector]]\nshape = 'wall'\nfrom = [0, -2]\nto = [0, 2]\n\
             [[missile]]\nposition = [2, 0]\nvelocity = [0, 0]\n[[missile]]\nposition = [4, 0]\nvelocity = [-2, 0]\nmass = {mass}"
        ));
        let events = run(&mut simulation, 3000);
        assert_eq!(count(&events, EventKind::Bounce) + count(&events, EventKind::Collide) / 2, digits);
    }
}

#[test]
fn a_cradle_passes_the_motion_to_the_last_ball_alone() {
    let row = (0..5).map(|index| ([f64::from(index) * 0.6, 0.0], [0.0, 0.0]));
    let mut simulation = start(colliding([([-2.0, 0.0], [3.0, 0.0])].into_iter().chain(row), 0.3), "swept");
    run(&mut simulation, 60);
    let speeds: Vec<_> = simulation.missiles().iter().map(|missile| missile.velocity.x).collect();
    assert_eq!(speeds, [0.0, 0.0, 0.0, 0.0, 0.0, 3.0]);
}

#[test]
fn a_ball_that_strikes_two_squarely_comes_back_at_a_fifth_of_its_speed() {
    for (degrees, order) in [(0.0_f64, [0, 1, 2]), (0.0, [2, 0, 1]), (37.0, [1, 2, 0]), (200.0, [1, 0, 2])] {
        let turned = |x: f64, y: f64| heading(degrees.to_radians()).rotate(DVec2::new(x, y));
        let shots =
            [(turned(-3.0, 0.0), turned(5.0, 0.0)), (turned(0.0, 0.5), DVec2::ZERO), (turned(0.0, -0.5), DVec2::ZERO)];
        let mut simulation = start(colliding(order.map(|at| (shots[at].0.into(), shots[at].1.into())), 0.5), "swept");
        assert_eq!(count(&run(&mut simulation, 40), EventKind::Collide), 4);
        let after = [turned(-1.0, 0.0), turned(3.0, 3.0_f64.sqrt()), turned(3.0, -(3.0_f64.sqrt()))];
        simulation.missiles().iter().zip(order).for_each(|(ball, at)| assert_close(ball.velocity, after[at], 1e-12));
    }
}

#[test]
fn a_square_break_is_symmetric_in_any_order_of_ids() {
    for (seed, gap, restitution, friction) in
        [(0, 0.0, 1.0, 0.0), (1, 0.0, 0.95, 0.06), (2, 1e-3, 1.0, 0.0), (3, 0.0, 0.5, 0.3)]
    {
        let rack = (0..5).flat_map(|row| {
            (0..=row).map(move |at| [0.75_f64.sqrt() * f64::from(row), f64::from(at) - f64::from(row) / 2.0])
        });
        let mut shots: Vec<_> = rack.map(|place| (place.map(|it| it * (1.0 + gap)), [0.0; 2])).collect();
        shots.push(([-4.0, 0.0], [20.0, 0.0]));
        shots.shuffle(&mut Dice::new(seed).0);
        let mut scene = colliding(shots.clone(), 0.5);
        (scene.missile_restitution, scene.missile_friction) = (restitution, friction);
        let mut simulation = start(scene, "swept");
        run(&mut simulation, 20);
        let balls = simulation.missiles();
        for (ball, ([x, y], _)) in balls.iter().zip(&shots) {
            let twin = balls[shots.iter().position(|shot| shot.0 == [*x, -y]).unwrap()];
            assert_close(ball.velocity, twin.velocity * DVec2::new(1.0, -1.0), 1e-9);
        }
        assert_close(balls.iter().map(|ball| ball.velocity).sum(), DVec2::new(20.0, 0.0), 1e-9);
        assert!(energy(&simulation) < 200.0 + 1e-9 && (restitution < 1.0 || energy(&simulation) > 200.0 - 1e-9));
    }
}

#[test]
fn a_wall_comes_before_a_collision_at_the_same_instant_whatever_the_ids() {
    let shots = [([14.5, 0.0], [1.0, 0.0]), ([11.5, 0.0], [3.0, 0.0])];
    let [one, other] = [[0, 1], [1, 0]].map(|order| {
        let mut scene = colliding(order.map(|at| shots[at]), 0.5);
        (scene.missile_restitution, scene.edge_restitution) = (0.8, 0.5);
        let mut simulation = start(scene, "swept");
        run(&mut simulation, 90);
        order.map(|at| simulation.missiles()[at].velocity)
    });
    assert_eq!(one, other);
}

#[test]
fn a_gas_keeps_its_energy_and_momentum_and_never_overlaps() {
    let mut scene = scene("missiles_collide = true");
    Dice::new(1).add_missiles(&mut scene, 1000, 0.12, 6.0);
    let masses: Vec<_> = scene.missiles.iter().map(|shot| shot.mass).collect();
    let mut velocities: Vec<_> = scene.missiles.iter().map(|shot| shot.velocity).collect();
    let mut momentum: DVec2 = velocities.iter().zip(&masses).map(|(velocity, mass)| *velocity * *mass).sum();
    let mut simulation = start(scene, "swept");
    let (before, mut collisions) = (energy(&simulation), 0);
    for _ in 0..300 {
        for event in run(&mut simulation, 1) {
            let earlier = std::mem::replace(&mut velocities[event.missile as usize], event.velocity);
            match event.kind {
                EventKind::Bounce => momentum += (event.velocity - earlier) * masses[event.missile as usize],
                _ => collisions += 1,
            }
        }
        assert_apart(&simulation, 1e-9);
    }
    assert!(simulation.missiles().len() == 1000 && collisions > 20_000);
    assert_near(energy(&simulation) / before, 1.0, 1e-9);
    assert_close(simulation.missiles().iter().map(|missile| missile.velocity * missile.mass).sum(), momentum, 1e-9);
}

#[test]
fn a_pile_on_a_dead_floor_neither_overlaps_nor_jams() {
    let mut scene = scene(
        "missiles_collide = true\ngravity = [0, -9.81]\narena.size = [3, 6]\n\
         [[reflector]]\nshape = 'wall'\nfrom = [-2, -2.9]\nto = [2, -2.9]\nrestitution = 0",
    );
    Dice::new(2).add_missiles(&mut scene, 20, 0.2, 1.0);
    let mut simulation = start(scene, "swept");
    for _ in 0..900 {
        simulation.step_quietly().unwrap();
        // A heap may overlap by 2% of a diameter, and the smallest here is 0.2.
        assert_apart(&simulation, 0.004);
    }
    assert_eq!(simulation.summary().alive, 20);
}

#[test]
fn missiles_closing_at_240_never_pass_through_each_other() {
    for phase in 0..50 {
        let shots = [([-5.0 - f64::from(phase) * 0.08, 0.0], [120.0, 0.0]), ([5.0, 0.0], [-120.0, 0.0])];
        let mut simulation = start(colliding(shots, 0.1), "swept");
        for _ in 0..60 {
            run(&mut simulation, 1);
            assert!(simulation.missiles()[0].position.x < simulation.missiles()[1].position.x);
        }
    }
}

#[test]
fn every_model_swaps_equal_masses_head_on() {
    for model in ["trigger", "swept", "rapier"] {
        let mut simulation = start(colliding([([-2.01, 0.0], [3.0, 0.0]), ([2.0, 0.0], [-1.0, 0.0])], 0.5), model);
        assert_eq!(count(&run(&mut simulation, 90), EventKind::Collide), 2, "{model}");
        assert_close(simulation.missiles()[0].velocity, DVec2::new(-1.0, 0.0), 1e-6);
        assert_close(simulation.missiles()[1].velocity, DVec2::new(3.0, 0.0), 1e-6);
    }
}

#[test]
fn missiles_fired_overlapping_ignore_each_other_until_they_part() {
    for model in ["trigger", "swept", "rapier"] {
        let mut simulation = start(colliding([([-0.1, 0.0], [10.0, 0.0]), ([0.1, 0.0], [-10.0, 0.0])], 0.5), model);
        assert_eq!(run(&mut simulation, 60), [], "{model}");
        assert_eq!(count(&run(&mut simulation, 150), EventKind::Collide), 2, "{model}");
    }
}

#[test]
fn one_large_ball_among_many_small_ones_misses_none() {
    let (mut dice, mut scene) = (Dice::new(9), Scene::default());
    scene.missiles_collide = true;
    let mut giant = Shot::new(DVec2::ZERO, DVec2::new(9.0, 4.0));
    (giant.radius, giant.mass) = (3.0, 50.0);
    scene.missiles.push(giant);
    dice.add_missiles(&mut scene, 400, 0.1, 8.0);
    let mut simulation = start(scene, "swept");
    for _ in 0..240 {
        run(&mut simulation, 1);
        let [giant, small @ ..] = &simulation.missiles()[..] else { panic!("none is left") };
        assert!(small.iter().all(|ball| ball.position.distance(giant.position) > 3.0 + ball.radius - 1e-9));
    }
    assert!(simulation.summary().collisions > 500);
}

#[test]
fn a_gas_that_is_too_large_for_the_cache_has_its_events_in_order_and_misses_none() {
    let mut dice = Dice::new(2);
    let places =
        (0..200 * 110).map(|index| [f64::from(index % 200) * 0.15 - 15.0, f64::from(index / 200) * 0.15 - 8.0]);
    let mut simulation = start(colliding(places.map(|place| (place, dice.velocity(4.0).into())), 0.03), "swept");
    let (before, mut collides) = (energy(&simulation), 0);
    for _ in 0..10 {
        let events = run(&mut simulation, 1);
        assert!(events.is_sorted_by_key(|event| event.time));
        assert_apart(&simulation, 1e-9);
        collides += count(&events, EventKind::Collide);
    }
    assert!(collides > 50_000, "{collides}");
    assert_near(energy(&simulation) / before, 1.0, 1e-9);
}
