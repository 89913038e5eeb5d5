//! What a game does to one missile or one reflector, under every model.

use carom::replay::{Play, Replay, Tolerance};
use carom::scene::{Reflector, Shape, Shot};
use carom::{Action, DVec2, Drive, EventKind, Placement, SimulationError};

use crate::support::{assert_close, count, run, scene, start};

const MODELS: [&str; 6] = ["swept", "trigger", "flip", "ray", "move-and-collide", "rapier"];

#[test]
fn a_missile_that_is_steered_keeps_its_id_and_its_zones() {
    for model in MODELS {
        let mut simulation = start(scene("zone = [{center = [0, 0], size = [8, 8]}]"), model);
        let ids = [0.0, 1.0].map(|y| simulation.fire(&Shot::new(DVec2::new(0.0, y), DVec2::X)).unwrap());
        assert_eq!(count(&run(&mut simulation, 60), EventKind::Enter), 2, "{model}");
        let mut ball = simulation.missile(ids[1]).unwrap();
        (ball.velocity, ball.radius) = (DVec2::new(0.0, 2.0), 0.3);
        simulation.set_missile(&ball).unwrap();
        assert_eq!(simulation.missile(ids[1]), Some(ball), "{model}");
        assert!(run(&mut simulation, 60).is_empty(), "{model}");
        assert_close(simulation.missile(ids[1]).unwrap().position, DVec2::new(1.0, 3.0), 1e-9);
        assert_close(simulation.missile(ids[0]).unwrap().position, DVec2::new(2.0, 0.0), 1e-9);
        ball.position.x = f64::NAN;
        assert!(simulation.set_missile(&ball).is_err() && simulation.missile(2).is_none(), "{model}");
    }
}

#[test]
fn a_handle_outlives_other_removals_and_names_what_was_hit() {
    for model in MODELS {
        let mut simulation = start(scene(""), model);
        let ids = [-4.0, 0.0, 4.0].map(|y: f64| {
            let disc = Shape::Circle { center: DVec2::new(3.0, y), radius: 1.0 };
            simulation.add_reflector(Reflector::new(format!("disc{y}"), disc)).unwrap()
        });
        simulation.remove_reflector(ids[0]).unwrap();
        assert_eq!(simulation.remove_reflector(ids[0]), Err(SimulationError::Removed(ids[0])));
        assert!(simulation.reflectors().eq([ids[1], ids[2]]) && simulation.placement(ids[0]).is_none());
        simulation.move_to(ids[2], DVec2::new(6.0, 5.0)).unwrap();
        simulation.turn_to(ids[2], 30.0).unwrap();
        simulation.fire(&Shot::new(DVec2::new(0.0, 5.0), DVec2::new(7.0, 0.0))).unwrap();
        simulation.step().unwrap();
        assert_close(simulation.placement_between(ids[2], 0.5).unwrap().position, DVec2::new(4.5, 4.5), 1e-12);
        let bounce = run(&mut simulation, 60)[0];
        assert_eq!(bounce.reflector, Some(ids[2]), "{model}");
        assert_close(bounce.normal, DVec2::NEG_X, 1e-9);
        assert_eq!(simulation.placement(ids[2]), Some(Placement { position: DVec2::new(6.0, 5.0), angle: 30.0 }));
    }
}

#[test]
fn a_replay_holds_drives_steering_and_spin() {
    let table = scene(
        "reflector = [{shape = 'box', center = [0, -2], size = [9, 1], friction = 1, velocity = [0.1, 0]}]\nmissile = [{position = [0, 0], velocity = [0, 0]}]",
    );
    let drive = |y, yields| Drive {
        reflector: 0,
        to: Placement { position: DVec2::new(0.1, y), angle: 3.0 },
        ticks: 9,
        yields,
    };
    let play = Play::new(table, carom::model::ModelSpec::SWEPT, 90)
        .with_action(5, Action::Set(0, Shot::new(DVec2::ZERO, DVec2::new(2.0, -4.0))))
        .with_action(10, Action::Drive(drive(-1.0, true)))
        .with_action(30, Action::Drive(drive(-3.0, false)))
        .with_action(50, Action::Release(0));
    let text = play.clone().record().unwrap().to_string();
    let replay = Replay::from_text(&text, "a.replay").unwrap();
    assert!(text.starts_with("carom replay 3") && *replay.play() == play, "{text}");
    assert_eq!(replay.verify(&play, Tolerance::Exact).unwrap(), None);
    // The last missile's spin is the last word before the summary.
    let (before, after) = text.split_once("\n\n== summary").unwrap();
    let without = format!("{}\n\n== summary{after}", before.rsplit_once(' ').unwrap().0);
    let verify = |text: &str| Replay::from_text(text, "a.replay").unwrap().verify(&play, Tolerance::Exact).unwrap();
    assert!(verify(&without).unwrap().actual.contains("spinning"));
    assert_eq!(verify(&without.replace("carom rules 3", "carom rules 2")), None);
}
