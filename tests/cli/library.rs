//! The public library does what the command line does.

use carom::model::{ModelSpec, Response};
use carom::replay::{Play, Replay, Tolerance};
use carom::scene::Shot;
use carom::study::{self, Sweep, Trace, TraceOptions};
use carom::{Action, DVec2, Object, Scene, Simulation, expect};

use crate::{Folder, HEAD_ON};

fn scene(text: &str) -> Scene {
    Scene::from_toml(text, "a.toml").unwrap()
}

fn mirror() -> ModelSpec {
    ModelSpec::rule("mirror", |contact| {
        Some(Response {
            position: contact.missile.position,
            velocity: contact.missile.velocity.reflect(contact.nearest.normal),
        })
    })
}

#[test]
fn a_cast_follows_gravity_motion_and_layers_from_the_present_time() {
    let lift = "gravity = [0, -2]\nreflector = [{shape = 'wall', from = [-1, -5], to = [1, -5], velocity = [0, 1], layers = ['red']}]";
    let mut simulation = Simulation::new(scene(lift), &ModelSpec::TRIGGER).unwrap();
    (0..60).for_each(|_| simulation.step_quietly().unwrap());
    let mut shot = Shot::new(DVec2::new(0.0, 2.1), DVec2::ZERO);
    shot.layer = "red".into();
    // The gap is 6 by now, and closes as t + t².
    let hit = simulation.cast(&shot, f64::INFINITY).unwrap().unwrap();
    assert!((hit.time - 2.0).abs() < 1e-9 && hit.velocity.abs_diff_eq(DVec2::new(0.0, 6.0), 1e-9), "{hit:?}");
    shot.layer = "unheard of".into();
    assert_eq!(simulation.cast(&shot, 10.0).unwrap().unwrap().object, Object::Arena);
    shot.radius = f64::NAN;
    assert!(simulation.cast(&shot, 10.0).is_err());
}

#[test]
fn a_rule_in_rust_is_swept_recorded_and_read_back() {
    let mut sweep = Sweep::new(0.1, 1.0);
    (sweep.models, sweep.speeds, sweep.tick_rates, sweep.shots) = (vec![mirror()], vec![60.0], vec![60.0], 500);
    // The closed form of the trigger's missed share.
    let k = 1.0 / 1.1 / 2.0_f64;
    let missed = 1.0 - ((1.0 - k * k).sqrt() + libm::asin(k) / k) / 2.0;
    assert!((study::sweep(sweep).unwrap().rows()[0].missed - missed).abs() < 0.01);

    let models = [mirror().with("late").unwrap()];
    let shot = Action::Fire(Shot::new(DVec2::new(5.0, 0.3), DVec2::new(-9.0, 0.0)));
    let text = Play::new(scene(HEAD_ON), models[0].clone(), 90).with_action(7, shot).record().unwrap().to_string();
    assert!(text.contains("\n48 0 bounce") && text.contains(" 1 bounce"), "{text}");
    let replay = Replay::from_text_with(&text, "a.replay", &models).unwrap();
    assert_eq!(replay.verify(replay.play(), Tolerance::Exact).unwrap(), None);
}

#[test]
fn a_rule_that_gives_nan_and_a_senseless_sweep_are_errors() {
    let broken = ModelSpec::rule("broken", |_| Some(Response { position: DVec2::ZERO, velocity: DVec2::NAN }));
    assert!(Play::new(scene(HEAD_ON), broken, 60).record().unwrap_err().to_string().contains("finite"));
    let changes: [fn(&mut Sweep); 5] = [
        |sweep| sweep.speeds.clear(),
        |sweep| sweep.models.clear(),
        |sweep| sweep.shots = 0,
        |sweep| sweep.tick_rates = vec![f64::NAN],
        |sweep| sweep.missile_radius = -0.1,
    ];
    for change in changes {
        let mut sweep = Sweep::new(0.1, 1.0);
        change(&mut sweep);
        assert!(study::sweep(sweep).is_err());
    }
}

#[test]
fn a_log_is_judged_checked_and_pinned_as_the_commands_do_it() {
    let text = format!("expect = [{{event = 'bounce', by = 1}}]\n{HEAD_ON}");
    let (folder, scene) = (Folder::with("a.toml", &text), scene(&text));
    let log = folder.carom("run a.toml --ticks 60 --format csv --print paths").ok();
    folder.write("a.csv", &log);
    let trace = Trace::parse(&log, "a.csv", TraceOptions::of(&scene)).unwrap();

    assert_eq!(
        study::compare_trace(&scene, &trace).unwrap().to_string(),
        folder.carom("compare a.toml --trace a.csv").ok()
    );
    assert!(expect::check_trace(&scene, &trace, trace.last_tick()).unwrap()[0].passed());
    let pinned = Replay::pin(scene, &trace, trace.last_tick()).unwrap();
    assert_eq!(pinned.to_string(), folder.carom("record a.toml --trace a.csv -o -").ok());
    assert_eq!(Replay::from_text(&pinned.to_string(), "a.replay").unwrap(), pinned);
    assert_eq!(pinned.verify_trace(&trace, Tolerance::Exact).unwrap(), None);
}
