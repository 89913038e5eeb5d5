//! A tick that is made in parts comes out as one that is made whole.

use super::*;
use crate::gallery;

/// Steps both ways, and returns how many parts there were beyond one a tick.
#[track_caller]
fn assert_same_in_parts(scene: Scene, model: &ModelSpec, ticks: u64, work: u64) -> u64 {
    let (case, mut cuts) = (format!("{} under {model}", scene.name), 0);
    let mut whole = Simulation::new(scene, model).unwrap();
    let mut in_parts = whole.clone();
    for tick in 1..=ticks {
        let mut expected = whole.step().unwrap().to_vec();
        let mut found = in_parts.step_within(Budget::of(work)).unwrap().to_vec();
        while in_parts.is_mid_tick() {
            // A clone must carry all that is needed to go on.
            in_parts = if cuts % 16 == 0 { in_parts.clone() } else { in_parts };
            found.extend(in_parts.step_within(Budget::of(work)).unwrap());
            cuts += 1;
        }
        [&mut expected, &mut found].into_iter().for_each(|events| events.sort_by_key(|event| event.missile));
        assert!(found == expected, "{case}, tick {tick}");
    }
    assert!(in_parts.missiles() == whole.missiles(), "{case}");
    assert_eq!((in_parts.summary(), in_parts.world().tick()), (whole.summary(), ticks), "{case}");
    cuts
}

fn models() -> [ModelSpec; 3] {
    ["swept", "trigger", "trigger+late+rewind+substeps=3"].map(|name| name.parse().unwrap())
}

#[test]
fn the_gallery_is_the_same_however_its_ticks_are_cut() {
    for model in models() {
        let cuts = gallery::scenes().iter().zip([1, 70, 900].into_iter().cycle()).map(|(bundled, work)| {
            let mut scene = bundled.scene();
            scene.emitters.iter_mut().for_each(|emitter| emitter.count = emitter.count.min(60));
            assert_same_in_parts(scene, &model, 150, work)
        });
        assert!(cuts.sum::<u64>() > 1000, "{model}");
    }
}

#[test]
fn what_breaks_or_leaves_in_mid_tick_does_so_in_the_same_order() {
    for (collide, gravity) in [(false, 0.0), (false, -30.0), (true, 0.0), (true, -30.0)] {
        let peg = |index| format!("{{ center = [{}, {}], radius = 0.4, hits = 3 }}", index % 10 - 5, index / 10 - 3);
        let text = format!(
            "missiles_collide = {collide}
            gravity = [0, {gravity}]
            arena = {{ size = [12, 12] }}
            reflector = [{}]
            zone = [{{ center = [5, 5], size = [2, 2], effect = 'absorb', counter = true }}]
            emitter = [{{ position = [0, 4], angle = -90, speed = 70, count = 30, spread = 120, width = 9 }}]",
            Vec::from_iter((0..50).map(peg)).join(", ")
        );
        for model in models() {
            assert!(assert_same_in_parts(Scene::from_toml(&text, "pegs").unwrap(), &model, 60, 1) > 100);
        }
    }
}

#[test]
fn a_swarm_that_is_shared_among_threads_is_the_same_and_so_is_a_script() {
    let swarm = |count| {
        let text = format!(
            "reflector = [{{ center = [0, 0], radius = 3 }}]
            emitter = [{{ position = [-4, 0], speed = 200, count = {count}, spread = 360 }}]"
        );
        Scene::from_toml(&text, "swarm").unwrap()
    };
    for model in models() {
        assert!(assert_same_in_parts(swarm(40_000), &model, 8, 100_000) > 8);
    }
    let script = ModelSpec::script("doubling", include_str!("../../examples/doubling.rhai")).unwrap();
    assert!(assert_same_in_parts(swarm(200), &script, 1, 20_000) > 1);
}
