//! Designed bounces, and a user's rule with the exact flight.

use std::sync::{Arc, Mutex};

use carom::model::{ModelSpec, Response};
use carom::{DVec2, EventKind, Object, Simulation};

use crate::random_scene::random_scene;
use crate::support::{assert_close, assert_near, clearance, count, degrees_between, heading, run, scene, start, swept};

const MODELS: [&str; 4] = ["swept", "trigger", "rapier", "rapier+substeps=4"];
const PADDLE: &str = "[[reflector]]\nshape = 'box'\ncenter = [0, -1]\nsize = [8, 1]\n";

/// The velocity of a ball after it has come down on the paddle at `x`.
fn off_the_paddle(model: &str, top: &str, keys: &str, x: f64, velocity: DVec2) -> DVec2 {
    let position = DVec2::new(x, -0.4) - velocity * 0.2;
    let text = format!("{top}\n{PADDLE}{keys}\n[[missile]]\nposition = {position}\nvelocity = {velocity}");
    let mut simulation = start(scene(&text), model);
    let events = run(&mut simulation, 18);
    assert_eq!(count(&events, EventKind::Bounce), 1, "{model}: {top} {keys}");
    assert_close(events[0].velocity, simulation.missiles()[0].velocity, 1e-9);
    events[0].velocity
}

#[test]
fn every_model_honours_every_key() {
    let (slant, down) = (DVec2::new(3.0, -4.0), DVec2::new(0.0, -5.0));
    let leaning = |degrees: f64| heading((90.0 - degrees).to_radians()) * 5.0;
    for model in MODELS {
        for (top, keys, x, arriving, leaving) in [
            ("", "kick = 2", 0.0, slant, DVec2::new(3.0, 6.0)),
            ("", "kick = 2\nrestitution = 0.5", 0.0, slant, DVec2::new(3.0, 4.0)),
            ("", "steer = 60", 2.0, down, leaning(30.0)),
            ("", "steer = 60", -3.0, down, leaning(-45.0)),
            ("", "steer_table = [60, 20, 0, 20, 60]", -1.5, down, leaning(-20.0)),
            ("", "steer_table = [60, 20, 0, 20, 60]", 3.0, down, leaning(60.0)),
            ("max_speed = 2.5", "", 0.0, slant, DVec2::new(1.5, 2.0)),
            ("exit_speed = 10", "restitution = 0.5625", 0.0, slant, DVec2::new(8.0, 6.0)),
            ("exit_speed = 10", "speed_gain = 2.5", 0.0, slant, DVec2::new(4.5, 6.0)),
            ("speed_gain = 5\nmax_speed = 7.5", "", 0.0, slant, DVec2::new(4.5, 6.0)),
            ("least_angle = 60", "", 0.0, slant, leaning(30.0)),
            ("least_angle = 45", "", 0.0, slant, DVec2::new(3.0, 4.0)),
        ] {
            assert_close(off_the_paddle(model, top, keys, x, arriving), leaving, 1e-6);
        }
    }
}

#[test]
fn the_scene_s_rules_hold_at_edges_plain_discs_and_collisions() {
    for model in MODELS {
        let text = "speed_gain = 1\nmax_speed = 12.5\nreflector = [{center = [0, 0], radius = 1}]\n\
                    missile = [{position = [-5, 0], velocity = [10, 0]}]";
        let speeds: Vec<_> = run(&mut start(scene(text), model), 230).iter().map(|it| it.velocity.length()).collect();
        assert_eq!(speeds.len(), 3, "{model}");
        speeds.iter().zip([11.0, 12.0, 12.5]).for_each(|(&found, expected)| assert_near(found, expected, 1e-6));

        let text = "missiles_collide = true\nmax_speed = 11\nmissile = [{position = [-2, 0], velocity = [6, 0], mass = 1e6},\n\
                    {position = [0, 0], velocity = [0, 0]}]";
        let mut simulation = start(scene(text), model);
        run(&mut simulation, 40);
        assert_close(simulation.missiles()[1].velocity, DVec2::new(11.0, 0.0), 1e-6);
    }
}

#[test]
fn steering_turns_with_its_reflector_and_leaves_short_faces_alone() {
    let turned = "path = [[0.1, 0, 0, 90]]\nsteer = 40\n";
    let mut simulation = swept(&format!("{PADDLE}{turned}[[missile]]\nposition = [5, 2]\nvelocity = [-10, 0]"));
    assert_close(run(&mut simulation, 40)[0].velocity, heading(30_f64.to_radians()) * 10.0, 1e-12);
    let mut simulation = swept(&format!("{PADDLE}steer = 40\n[[missile]]\nposition = [6, -0.8]\nvelocity = [-10, 0]"));
    assert_close(run(&mut simulation, 20)[0].velocity, DVec2::new(10.0, 0.0), 1e-12);
}

#[test]
fn no_design_puts_a_ball_through_anything() {
    for seed in 0..24 {
        let mut scene = random_scene(seed);
        match seed % 3 {
            0 => scene.max_speed = Some(0.5),
            1 => (scene.exit.least_angle, scene.exit.speed_gain) = (Some(50.0), Some(-3.0)),
            _ => (scene.exit.least_angle, scene.exit.exit_speed) = (Some(20.0), Some(2.0)),
        }
        let mut simulation = start(scene, "swept");
        for _ in 0..200 {
            let jams = count(simulation.step().unwrap(), EventKind::Jammed);
            assert!(jams == 0 || seed % 4 >= 2, "seed {seed}");
            assert!(simulation.missiles().iter().all(|it| clearance(&simulation, it) > -1e-5), "seed {seed}");
        }
    }
}

#[test]
fn a_ball_that_is_laid_on_a_kicker_is_thrown_to_the_same_height_each_time() {
    let ball = "[[missile]]\nposition = [0, -0.4]\nvelocity = [0, 0]";
    let events = run(&mut swept(&format!("gravity = [0, -10]\n{PADDLE}kick = 5\nrestitution = 0\n{ball}")), 200);
    assert_eq!(events.len(), 4);
    events.iter().for_each(|event| assert_near(event.velocity.y, 5.0, 0.03));
}

#[test]
fn a_ball_that_cannot_spin_loses_all_its_slip() {
    for model in ["swept", "rapier"] {
        let leaving = off_the_paddle(model, "missiles_spin = false", "friction = 1", 0.0, DVec2::new(3.0, -4.0));
        assert!(degrees_between(leaving, DVec2::Y) < 1e-6, "{model}: {leaving}");
    }
}

#[test]
fn a_mirror_with_the_exact_flight_is_swept() {
    let mirror = "fn bounce(c) { c.velocity - c.normal * (2 * dot(c.velocity - c.surface_velocity, c.normal)) }";
    for seed in [0, 1, 2, 4] {
        let [mut exact, mut scripted] = [ModelSpec::SWEPT, ModelSpec::script("mirror.rhai+swept", mirror).unwrap()]
            .map(|model| Simulation::new(random_scene(seed), &model).unwrap());
        let [exact, scripted] = [&mut exact, &mut scripted].map(|simulation| run(simulation, 90));
        assert!(exact.len() > 20 && exact.len() == scripted.len(), "seed {seed}");
        exact.iter().zip(scripted).for_each(|(one, other)| assert_close(one.velocity, other.velocity, 1e-9));
    }
}

#[test]
fn a_rule_with_the_exact_flight_is_asked_at_the_true_time_and_may_let_a_missile_pass() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let rule = ModelSpec::rule("ghost", move |contact| {
        log.lock().unwrap().push((contact.time, contact.object()));
        let halved = Response { position: contact.missile.position, velocity: contact.missile.velocity / -2.0 };
        (contact.object() == Object::Arena).then_some(halved)
    });
    let text =
        "reflector = [{center = [0, 0], radius = 0.9}]\nmissile = [{position = [-4.1, 0], velocity = [1000, 0]}]";
    let mut simulation = Simulation::new(scene(text), &rule.with("swept").unwrap()).unwrap();
    let [bounce] = run(&mut simulation, 2)[..] else { panic!("one bounce") };
    assert_close(bounce.velocity, DVec2::new(-500.0, 0.0), 1e-12);
    let [(first, Object::Reflector(0)), (second, Object::Arena)] = asked.lock().unwrap()[..] else {
        panic!("two calls")
    };
    assert_close(DVec2::new(first, second), DVec2::new(0.0031, 0.02), 1e-15);
}

#[test]
fn a_script_runs_at_the_edges_and_cannot_open_them() {
    for timing in ["", "+late", "+swept"] {
        for (answer, speed) in [("c.velocity * -1.5", -15.0), ("()", -10.0), ("c.velocity * 2", -20.0)] {
            let model = ModelSpec::script(&format!("a.rhai{timing}"), &format!("fn bounce(c) {{ {answer} }}")).unwrap();
            let mut simulation =
                Simulation::new(scene("missile = [{position = [15, 0], velocity = [10, 0]}]"), &model).unwrap();
            let [bounce] = run(&mut simulation, 10)[..] else { panic!("one bounce") };
            assert_close(DVec2::new(bounce.time, bounce.velocity.x), DVec2::new(0.09, speed), 1e-12);
        }
        let model = ModelSpec::script(&format!("a.rhai{timing}"), "fn bounce(c) {\n throw \"no\" }").unwrap();
        let mut simulation =
            Simulation::new(scene("missile = [{position = [15.8, 0], velocity = [10, 0]}]"), &model).unwrap();
        let error = simulation.step().unwrap_err().to_string();
        assert!(error.contains("a.rhai:2") && error.contains("met arena"), "{error}");
    }
}
