//! A simulation that is saved to text has the same future.

use carom::model::ModelSpec;
use carom::scene::{Emitter, Shot};
use carom::{DVec2, Simulation};

use crate::random_scene::{Dice, random_scene};
use crate::support::{assert_close, heading, run, scene, start};

/// A game's hand in a run: it moves and turns one reflector, and now and then takes another away.
fn play(simulation: &mut Simulation, ticks: u32) -> Vec<carom::Event> {
    let tick = |_| {
        let (now, ids) = (simulation.world().tick() as f64, simulation.reflectors().collect::<Vec<_>>());
        simulation.move_to(ids[0], heading(now / 20.0) * 3.0).unwrap();
        simulation.turn_to(ids[0], now).unwrap();
        if now % 25.0 == 24.0 {
            simulation.remove_reflector(ids[1]).unwrap();
        }
        run(simulation, 1)
    };
    (0..ticks).flat_map(tick).collect()
}

#[test]
fn every_model_goes_on_to_the_bit() {
    let names =
        ["swept", "swept", "swept", "trigger+late", "flip", "ray", "move-and-collide", "rapier", "rapier+substeps=4"];
    let script = ModelSpec::script("back.rhai+swept", "fn bounce(c) { c.surface_velocity * 2 - c.velocity }").unwrap();
    for (model, seed) in names.map(|name| name.parse().unwrap()).into_iter().chain([script]).zip(1..) {
        let mut scene = random_scene(seed);
        (scene.missiles_collide, scene.missile_restitution, scene.drag) = (seed % 2 == 1, 0.4, 0.2);
        (scene.reflectors[5].hits, scene.reflectors[6].layers) = (Some(2), Some(vec!["red".into()]));
        let mut gun = Emitter::new(DVec2::new(-15.0, -8.5), 1.0);
        (gun.volleys, gun.interval, gun.layer) = (30, 0.05, "blue".into());
        scene.emitters.push(gun);
        let mut played = Simulation::new(scene, &model).unwrap();
        play(&mut played, 60);
        let mut loaded = Simulation::from_text(&played.to_text(), "slot").unwrap();
        assert!(loaded.to_text().len() > 1000 && loaded.missiles() == played.missiles(), "{model}");
        let shot = Shot::new(Dice::new(seed).place(DVec2::ONE), DVec2::X);
        assert_eq!(loaded.fire(&shot), played.fire(&shot));
        assert!(play(&mut loaded, 60) == play(&mut played, 60), "{model}");
        assert!(loaded.missiles() == played.missiles() && loaded.summary() == played.summary(), "{model}");
    }
}

#[test]
fn a_long_play_makes_no_longer_a_text() {
    let mut simulation = start(scene("reflector = [{name = 'bat', center = [0, 0], radius = 1}]"), "swept");
    let bat = simulation.reflector_named("bat").unwrap();
    let lengths = [100, 10_000].map(|ticks| {
        for tick in 0..ticks {
            simulation.move_to(bat, heading(tick.into())).unwrap();
            simulation.step().unwrap();
        }
        simulation.to_text().len()
    });
    assert!(lengths[1] < lengths[0] + 50, "{lengths:?}");
}

#[test]
fn a_text_that_is_cut_changed_or_newer_is_refused() {
    let text = start(random_scene(1), "swept").to_text();
    let wrapped = format!("\u{feff}{}\r\n{}", text[..500].replace('\n', "\r\n"), &text[500..]);
    assert!(Simulation::from_text(&wrapped, "slot").is_ok());
    let changed = format!("{}{}{}", &text[..900], if &text[900..901] == "A" { "B" } else { "A" }, &text[901..]);
    for (text, problem) in [
        (&text[..text.len() - 9], "cut short"),
        (&changed, "damaged"),
        (&text.replacen("simulation 1", "simulation 2", 1), "newer"),
        ("gravity = [0, 1]", "not a saved"),
    ] {
        let error = Simulation::from_text(text, "slot").err().unwrap().to_string();
        assert!(error.contains("slot") && error.contains(problem), "{error}");
    }
}

/// It is never saved again: a ball on its way to a bat that a hand has moved, with a model's state that cannot be read.
#[test]
fn a_text_of_version_1_opens() {
    let mut simulation = Simulation::from_text(include_str!("version-1.simulation"), "old").unwrap();
    let [bounce] = run(&mut simulation, 90)[..] else { panic!("one bounce") };
    assert_close(DVec2::new(bounce.time, bounce.position.x), DVec2::new(2.0, 4.0), 1e-12);
    assert_eq!(bounce.reflector, simulation.reflector_named("bat"));
}
