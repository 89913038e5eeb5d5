//! Opening a replay or a link.

use super::*;
use crate::geometry::Aabb;
use crate::link::Link;
use crate::replay::Replay;

/// One shot along the x axis, which bounces off `a` and then off the arena, in 60 ticks.
fn head_on() -> Replay {
    let scene = Scene { missiles: vec![Shot::new(at(-10.0, 0.0), at(20.0, 0.0))], ..three_circles() };
    Play::new(scene, ModelSpec::SWEPT, 60).record().unwrap()
}

fn opened(replay: Replay) -> Workbench {
    let mut bench = Workbench::new(Source::Replay(Box::new(replay)).into(), Box::new(MemoryHost::default()));
    bench.advance(0.0, &mut || true, &mut ());
    bench.catch_up();
    bench
}

fn following(address: &str) -> Result<Workbench, crate::Diagnostic> {
    Ok(open_on(&MemoryHost::default(), Source::from_link(&Link::parse(address).unwrap()).unwrap()?))
}

#[test]
fn a_replay_that_verifies_says_so_and_stops_at_its_end_once() {
    let mut bench = Workbench::new(Source::Replay(Box::new(head_on())).into(), Box::new(MemoryHost::default()));
    (0..30).for_each(|_| bench.advance(0.0, &mut || false, &mut ()));
    assert!(matches!(bench.replay_check().unwrap().status(), ReplayStatus::Checking(0.5)));
    bench.advance(5.0, &mut || true, &mut ());
    assert!(matches!(bench.replay_check().unwrap().status(), ReplayStatus::Verified { events: 2 }));
    assert_eq!((bench.tick(), bench.is_paused()), (60, true));
    bench.toggle_pause();
    bench.advance(0.99, &mut || true, &mut ());
    assert_eq!(bench.tick(), 120);
}

#[test]
fn a_difference_is_told_in_words_until_the_play_is_changed() {
    let changed = |change: fn(&mut Scene)| {
        let mut replay = head_on();
        change(&mut replay.play.scene);
        opened(replay)
    };
    let words = |bench: Workbench| bench.mismatch().unwrap().words.clone();
    let removed = changed(|scene| _ = scene.reflectors.remove(0));
    assert_eq!(words(removed), "In the recording missile 0 bounces off “a” here. Now it does not.");
    let softened = changed(|scene| scene.reflectors[0].restitution = 0.5);
    assert_eq!(words(softened), "Missile 0 still bounces off “a”, but 10 off the recorded speed.");

    let mut bench = changed(|scene| scene.missiles[0].radius = 0.2);
    assert_eq!((bench.tick(), bench.is_paused()), (9, true));
    bench.shoot();
    assert!(bench.replay_check().is_none());
    bench.undo().unwrap();
    assert!(words(bench).contains("0.1 from the recorded place"));
}

#[test]
fn pi_arrives_under_the_model_that_makes_its_314_collisions() {
    let sender = open_on(&MemoryHost::default(), Source::Bundled(gallery::find("pi").unwrap()));
    let friend = following(&sender.link(ViewSettings::default()).address("")).unwrap();
    assert_eq!((friend.model(), friend.scene()), (&ModelSpec::SWEPT, sender.scene()));
}

#[test]
fn a_link_carries_a_rule_the_ghosts_and_the_view() {
    let mut sender = bench_with(three_circles());
    let rule = include_str!("../../../examples/push_out.rhai");
    sender.open_file(&OpenedFile { path: "my & rule.rhai".into(), text: Ok(rule.into()) });
    sender.set_ghosts(true).unwrap();
    sender.set_speed(0.25);
    let frame = Some(Aabb::centered(at(-3.0, 1.5), at(8.0, 4.5)));
    let view = ViewSettings { exposure: false, heat: true, compare: true, frame };

    let mut friend = following(&sender.link(view).address("https://example.org/")).unwrap();
    assert_eq!((friend.model().to_string(), friend.model().script_source()), (sender.model().to_string(), Some(rule)));
    assert_eq!((friend.has_ghosts(), friend.speed()), (true, 0.25));
    assert_eq!(friend.take_messages().last(), Some(&Message::Opened(view)));
}

#[test]
fn a_link_can_name_a_bundled_scene_and_a_bad_field_is_refused() {
    let bench = following("#demo&model=rapier").unwrap();
    assert_eq!((bench.model(), bench.has_ghosts()), (&ModelSpec::RAPIER, true));
    for field in ["model=triger", "view=1,2", "view=0,0,0,0", "view=1e308,0,1e308,1", "speed=NaN"] {
        let error = following(&format!("#demo&{field}")).err().unwrap().to_string();
        assert!(error.contains(field.split('=').next().unwrap()), "{error}");
    }
}

#[test]
fn a_scene_opens_under_its_best_model_unless_a_link_says_otherwise() {
    let opened = |best: &str| bench_with(Scene::from_toml(&format!("best_model = '{best}'"), "a").unwrap());
    assert_eq!((opened("rapier").model(), opened("rapier").has_ghosts()), (&ModelSpec::RAPIER, false));
    let mut sender = opened("all");
    assert!(sender.has_ghosts());
    sender.choose_model(&ModelSpec::SWEPT).unwrap();
    sender.set_ghosts(false).unwrap();
    let friend = following(&sender.link(ViewSettings::default()).address("")).unwrap();
    assert_eq!((friend.model(), friend.has_ghosts()), (&ModelSpec::SWEPT, false));
}
