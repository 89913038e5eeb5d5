//! Reflectors that drift, shuttle and spin, under `swept`.

use carom::scene::{Reflector, Shape, Waypoint};
use carom::{DVec2, EventKind, Missile, Scene};

use crate::random_scene::Dice;
use crate::support::{assert_close, assert_near, clearance, count, heading, run, start, swept};

const PADDLE: &str = "[[reflector]]\nshape = 'wall'\nfrom = [-4, 0]\nto = [4, 0]\nspin = 90\n";

#[test]
fn a_spinning_wall_flings_a_still_ball_at_twice_its_own_speed() {
    for bearing in [0.3, 1.5, 2.9] {
        let place = heading(bearing) * 3.0;
        let events = run(&mut swept(&format!("{PADDLE}[[missile]]\nposition = {place}\nvelocity = [0, 0]")), 120);
        let (rate, turned) = (90_f64.to_radians(), bearing - libm::asin(0.1 / 3.0));
        assert_near(events[0].time, turned / rate, 1e-12);
        let speed = 2.0 * rate * (9.0 - 0.01_f64).sqrt();
        assert_close(events[0].velocity, heading(turned).perp() * speed, 1e-11);
    }
}

#[test]
fn a_spinning_reflector_keeps_the_jacobi_integral() {
    let mut simulation = swept(
        "[[reflector]]\nshape = 'box'\ncenter = [0, 0]\nsize = [9, 6]\nthickness = 0.2\nspin = 70\n\
         [[missile]]\nposition = [1, 0.5]\nvelocity = [9, 4]",
    );
    let jacobi = |position: DVec2, velocity: DVec2| {
        velocity.length_squared() / 2.0 - 70_f64.to_radians() * position.perp_dot(velocity)
    };
    let events = run(&mut simulation, 3600);
    assert!(events.len() > 100);
    for event in events {
        assert_near(jacobi(event.position, event.velocity), jacobi(DVec2::new(1.0, 0.5), DVec2::new(9.0, 4.0)), 1e-8);
    }
}

#[test]
fn a_dead_paddle_slings_a_ball_outwards_like_a_bead_on_a_rod() {
    let mut simulation =
        swept(&format!("{PADDLE}restitution = 0\n[[missile]]\nposition = [1, 0.1]\nvelocity = [-0.15707963, 0]"));
    run(&mut simulation, 60);
    let ball = simulation.missiles()[0];
    assert_close(ball.position, DVec2::new(-0.1, libm::cosh(90_f64.to_radians())), 0.01);
}

#[test]
fn a_shuttle_strikes_with_the_velocity_of_its_leg() {
    let shuttle = "[[reflector]]\ncenter = [0, 0]\nradius = 0.9\nvelocity = [2, 0]\nperiod = 2\n";
    // It goes out to 2 by t = 1 and is back at 1 by t = 1.5, when the missile is at 0.
    let events = run(&mut swept(&format!("{shuttle}[[missile]]\nposition = [-6, 0]\nvelocity = [4, 0]")), 100);
    assert_near(events[0].time, 1.5, 1e-12);
    assert_close(events[0].velocity, DVec2::new(-8.0, 0.0), 1e-12);
}

#[test]
fn a_ball_rides_a_lift_up() {
    let lift = "[[reflector]]\nshape = 'box'\ncenter = [0, -5]\nsize = [4, 1]\nvelocity = [0, 1]\nrestitution = 0\n";
    let mut simulation =
        swept(&format!("gravity = [0, -9.81]\n{lift}[[missile]]\nposition = [0, -3]\nvelocity = [0, 0]"));
    run(&mut simulation, 600);
    assert_close(simulation.missiles()[0].position, DVec2::new(0.0, 5.6), 1e-3);
}

#[test]
fn a_crushed_missile_jams_only_once_it_has_no_room() {
    for restitution in [1.0, 0.5, 0.0] {
        let ram = format!(
            "[[reflector]]\nshape = 'wall'\nfrom = [14, -9]\nto = [14, 9]\nvelocity = [1, 0]\nrestitution = {restitution}\n"
        );
        let mut simulation = swept(&format!("{ram}[[missile]]\nposition = [15, 0]\nvelocity = [3, 0.5]"));
        run(&mut simulation, 100);
        assert!(clearance(&simulation, &simulation.missiles()[0]) > -1e-9);
        let events = run(&mut simulation, 20);
        assert_eq!((count(&events, EventKind::Jammed), simulation.summary().alive), (1, 0));
        assert_near(events[events.len() - 1].time, 1.8, 0.001);
    }
}

#[test]
fn nothing_is_missed_among_a_crowd_of_reflectors_that_roam() {
    for seed in 0..12 {
        let (mut dice, mut scene) = (Dice::new(seed), Scene::default());
        scene.gravity = DVec2::NEG_Y * (seed % 2 * 5) as f64;
        scene.tick_rate = [60.0, 7.0, 500.0][seed as usize % 3];
        for index in 0..40 {
            let center = dice.place(DVec2::new(50.0, 30.0));
            let mut rock = Reflector::new(format!("rock-{index}"), Shape::Box { center, size: DVec2::ONE, angle: 0.0 });
            match index % 3 {
                0 => rock.velocity = dice.velocity(6.0),
                1 => rock.path = vec![Waypoint { time: 3.0, offset: dice.velocity(25.0), angle: 500.0 }],
                _ => {
                    let step = |at| Waypoint {
                        time: f64::from(at) / 40.0,
                        offset: heading(f64::from(at) / 9.0) * 4.0 - DVec2::X * 4.0,
                        angle: 0.0,
                    };
                    (rock.path, rock.period) = ((1..=56).map(step).collect(), Some(1.5));
                }
            }
            scene.reflectors.push(rock);
        }
        dice.add_missiles(&mut scene, 12, 0.2, 8.0);
        let (mut simulation, mut bounces) = (start(scene.clone(), "swept"), 0);
        let mut sampled = start(scene.clone(), "trigger");
        while simulation.world().time() < 1.49 {
            bounces += count(simulation.step().unwrap(), EventKind::Bounce);
            let is_clear =
                |missile: &Missile| simulation.world().time() > 1.5 || clearance(&simulation, missile) > -1e-5;
            assert!(simulation.missiles().iter().all(is_clear), "seed {seed}");
            sampled.step().unwrap();
            for missile in sampled.missiles() {
                let (world, time) = (sampled.world(), sampled.world().time());
                let touched =
                    (0..40).filter(|&index| world.nearest(index, missile.position, time).distance < missile.radius);
                assert!(world.overlapping(&missile, time).eq(touched), "seed {seed}");
            }
        }
        assert!(bounces > 10, "seed {seed}");
        // The filing goes by ticks, and changes no bit.
        let time = simulation.world().time();
        scene.tick_rate = 1.0 / time;
        let mut at_once = start(scene, "swept");
        at_once.step().unwrap();
        assert!(
            at_once.missiles().iter().map(|it| it.velocity.x).eq(simulation.missiles().iter().map(|it| it.velocity.x)),
            "seed {seed}"
        );
    }
}
