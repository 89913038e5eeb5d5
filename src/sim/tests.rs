//! A tick that is made in parts, or split by reactions, comes out as one that is made whole.

use glam::DVec2;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::gallery;
use crate::scene::{Choice, Hue, Keys, Reaction, Then};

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

const PLAYGROUND: &str = "arena = {size = [12, 10], restitution = 0.9}
    missile = [{name = 'a', position = [-4, 3], velocity = [7, -2], radius = 0.3}, {name = 'b', position = [4, 2], velocity = [-5, -6], radius = 0.3}]
    emitter = [{name = 'a-gun', position = [0, 4], speed = 9, angle = -70, radius = 0.3, volleys = 0}]
    reflector = [{name = 'a-brick', center = [-1, 1], radius = 1, hits = 2}, {name = 'b-brick', shape = 'box', center = [2, -1], size = [2, 1], hits = 1},
                 {name = 'b-mill', shape = 'wall', from = [-4, -2], to = [-1, -2], spin = 70}, {name = 'a-gate', center = [4, -3], radius = 1, off = true}]
    zone = [{name = 'a-zone', center = [0, -3.5], size = [8, 1]}, {name = 'b-zone', center = [-4, 1], radius = 1.2, angle = 50},
            {name = 'b-hole', center = [5, 4], radius = 0.8, effect = 'absorb'}]";

fn any_reaction() -> impl Strategy<Value = Reaction> {
    let names = || select(&["*", "a*", "b*", "arena", "*-zone"][..]);
    let whens = select(
        &[When::Hit, When::Hit, When::Entered, When::Entered, When::Broken, When::Start, When::Emptied, When::Scored][..],
    );
    let thens = select(Then::CHOICES).prop_map(|(_, then)| then);
    let times = || select(&[0.0, 0.0, 0.013, 0.4][..]);
    (whens, thens, names(), names(), 1..4_u32, times(), times(), any::<bool>()).prop_map(
        |(when, then, of, to, count, delay, seconds, is_near)| {
            let mut reaction =
                Reaction { of: of.into(), to: to.into(), count, delay, seconds, ..Reaction::new(when, then) };
            (reaction.offset, reaction.color) = (DVec2::new(0.5, 1.0), Some(Hue::Red));
            // Splits are kept few, for the test's speed.
            (reaction.within, reaction.once) = (is_near.then_some(2.0), matches!(then, Then::Split | Then::Fire));
            reaction.clear_unused();
            reaction
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_reactions_give_the_same_run_at_any_tick_rate_and_however_it_is_cut(
        reactions in prop::collection::vec(any_reaction(), 1..9),
        missiles_collide: bool,
        falls: bool,
    ) {
        let gravity = DVec2::Y * if falls { -9.0 } else { 0.0 };
        let mut scene = Scene { missiles_collide, gravity, ..Scene::from_toml(PLAYGROUND, "playground").unwrap() };
        for reaction in reactions {
            scene.reactions.push(reaction);
            let is_sound = scene.validate().is_ok();
            scene.reactions.pop_if(|_| !is_sound);
        }
        let [slow, fast] = [(1.0, 2), (32.0, 64)].map(|(tick_rate, ticks)| {
            let mut simulation = Simulation::new(Scene { tick_rate, ..scene.clone() }, &ModelSpec::SWEPT).unwrap();
            (0..ticks).for_each(|_| simulation.step_quietly().unwrap());
            (simulation.missiles(), simulation.world().scoreboard().clone())
        });
        prop_assert_eq!(slow, fast);
        for model in [ModelSpec::SWEPT, ModelSpec::TRIGGER, ModelSpec::RAPIER] {
            assert_same_in_parts(Scene { tick_rate: 16.0, ..scene.clone() }, &model, 24, 70);
        }
    }
}
