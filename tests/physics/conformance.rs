//! What every model owes the rest of the program.

use carom::scene::{Edit, Emitter, Item, Shape, Shot};
use carom::{Action, DVec2, Scene, Simulation};

use crate::random_scene::random_scene;
use crate::support::{assert_close, assert_near, clearance, run, start};

const MODELS: [&str; 5] = ["trigger", "trigger+approach+rewind+relative+substeps=3", "swept", "rapier", "rapier+stock"];

fn every_case() -> impl Iterator<Item = Simulation> {
    let scenes = (0..4).map(|seed| {
        let mut scene = random_scene(seed);
        scene.missiles_collide = seed == 0 || seed == 3;
        scene
    });
    scenes.flat_map(|scene| MODELS.map(|model| start(scene.clone(), model)))
}

#[track_caller]
fn assert_same_future(mut one: Simulation, mut other: Simulation) {
    assert!(run(&mut one, 150) == run(&mut other, 150), "{} has other events", one.model());
    assert!(one.missiles() == other.missiles() && one.summary() == other.summary(), "{} ends otherwise", one.model());
}

#[test]
fn the_same_scene_gives_the_same_bits() {
    every_case().zip(every_case()).for_each(|(one, other)| assert_same_future(one, other));
}

#[test]
fn a_fork_at_every_tick_hides_no_state() {
    for mut straight in every_case() {
        let mut forked = straight.clone();
        for _ in 0..60 {
            forked = forked.clone();
            assert!(run(&mut forked, 1) == run(&mut straight, 1), "{}", forked.model());
        }
        assert_same_future(straight, forked);
    }
}

#[test]
fn an_edit_that_changes_nothing_changes_nothing() {
    for mut simulation in every_case() {
        run(&mut simulation, 30);
        let (mut edited, scene) = (simulation.clone(), simulation.world().scene());
        let mut renamed = scene.reflectors[0].clone();
        renamed.name = "renamed".into();
        let zone = Item::Zone(scene.zones[0].clone());
        for edit in
            [Edit::Replace(0, Item::Reflector(renamed)), Edit::Replace(0, zone), Edit::Settings(scene.settings())]
        {
            edited.act(Action::Edit(edit)).unwrap();
        }
        assert_same_future(simulation, edited);
    }
}

#[test]
fn a_removed_missile_is_gone_and_a_shrunken_arena_keeps_the_rest() {
    for mut simulation in every_case() {
        run(&mut simulation, 10);
        let (id, mut settings) = (simulation.missiles()[3].id, simulation.world().scene().settings());
        settings.arena.size *= 0.995;
        for action in [Action::Remove(id), Action::Remove(id), Action::Edit(Edit::Settings(settings))] {
            simulation.act(action).unwrap();
        }
        assert!(run(&mut simulation, 60).iter().all(|event| event.missile != id));
        assert_eq!(simulation.missiles().len() as u64, simulation.summary().alive);
        assert!(simulation.missiles().iter().all(|missile| missile.id != id && missile.position.abs().y < 9.0));
    }
}

#[test]
fn threads_change_no_bit() {
    let mut scene = random_scene(0);
    let mut emitter = Emitter::new(DVec2::new(0.0, 8.5), 40.0);
    (emitter.count, emitter.spread) = (40_000, 360.0);
    scene.emitters.push(emitter);
    for model in ["trigger", "swept"] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let mut simulation = start(scene.clone(), model);
                (run(&mut simulation, 15), simulation.missiles())
            })
        });
        assert!(one == three && one.0.len() > 20_000, "{model}");
    }
}

#[test]
fn the_tick_rate_has_no_effect_on_swept() {
    for seed in 0..8 {
        let [slow, fast] = [2, 250].map(|rate| {
            let mut scene = random_scene(seed);
            scene.tick_rate = f64::from(rate);
            let mut simulation = start(scene, "swept");
            run(&mut simulation, 5 * rate);
            simulation.missiles()
        });
        assert_eq!(slow, fast);
    }
}

#[test]
fn a_new_tick_rate_keeps_the_time() {
    for model in MODELS {
        let mut simulation = start(Scene::default(), model);
        simulation.act(Action::Fire(Shot::new(DVec2::ZERO, DVec2::X))).unwrap();
        run(&mut simulation, 60);
        let mut settings = simulation.world().scene().settings();
        settings.tick_rate = 10.0;
        simulation.act(Action::Edit(Edit::Settings(settings))).unwrap();
        run(&mut simulation, 10);
        assert_near(simulation.world().time(), 2.0, 1e-12);
        assert_close(simulation.missiles()[0].position, DVec2::new(2.0, 0.0), 1e-12);
    }
}

#[test]
fn swept_missiles_meet_a_dragged_reflector_where_it_now_is() {
    let mut simulation = start(random_scene(4), "swept");
    let mut landed_on = std::collections::BTreeSet::new();
    for tick in 0..600 {
        let mut dragged = simulation.world().scene().reflectors[0].clone();
        dragged.thickness = 0.0;
        dragged.shape = Shape::Circle {
            center: DVec2::new(f64::from(tick / 20 % 7) * 4.0 - 12.0, f64::from(tick % 20) / 4.0),
            radius: 2.0,
        };
        simulation.act(Action::Edit(Edit::Replace(0, Item::Reflector(dragged)))).unwrap();
        let sunk = |simulation: &Simulation| {
            let missiles = simulation.missiles().into_iter().filter(|missile| clearance(simulation, missile) < -1e-9);
            missiles.map(|missile| missile.id).collect::<std::collections::BTreeSet<_>>()
        };
        let before = sunk(&simulation);
        run(&mut simulation, 1);
        assert!(sunk(&simulation).is_subset(&before), "tick {tick}");
        landed_on.extend(before);
    }
    assert!(!landed_on.is_empty());
}
