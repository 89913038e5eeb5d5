//! Seeking, switching models, and acting in the past.

use super::*;
use crate::replay::Replay;
use crate::scene::Settings;

/// A replay with shots at ticks 0 and 60, and 120 ticks in all.
fn two_shot_replay() -> Replay {
    let mut bench = bench_with(three_circles());
    for _ in 0..2 {
        bench.shoot();
        bench.run_for(60);
    }
    bench.timeline().replay().unwrap()
}

fn replay_at(replay: &Replay, tick: u64) -> Workbench {
    let mut bench = open_on(&MemoryHost::default(), Source::Replay(Box::new(replay.clone())));
    bench.scrub_to(tick);
    bench
}

/// Advances in frames that have time for ten steps each, and returns the progress shown after each but the last.
fn frames_until_done(bench: &mut Workbench) -> Vec<Progress> {
    let frame = || {
        let mut steps = 0..9;
        bench.advance(0.0, &mut || steps.next().is_some(), &mut ());
        bench.progress()
    };
    std::iter::from_fn(frame).collect()
}

#[test]
fn a_machine_survives_a_rewind_and_a_shot_and_so_does_its_draft() {
    let mut bench = bench_with(Scene::default());
    for (piece, x) in [(PaletteItem::Circle, -4.0), (PaletteItem::Missile, 0.0), (PaletteItem::Wall, 4.0)] {
        bench.run_for(20);
        bench.place(piece, at(x, 0.0), at(x, 2.0));
    }
    let machine = bench.built_scene().clone();
    bench.rewind().unwrap();
    bench.catch_up();
    assert_eq!((bench.tick(), bench.scene()), (0, &machine));
    assert_eq!(bench.simulation().summary().fired, 1, "the placed missile flies once");

    bench.shoot();
    bench.housekeeping();
    assert_eq!((bench.scene(), bench.draft_scene(1).as_ref()), (&machine, Some(&machine)));
}

#[test]
fn a_rewind_keeps_the_times_of_shots() {
    let mut bench = bench_with(Scene::default());
    bench.run_for(10);
    bench.place(PaletteItem::Circle, DVec2::ZERO, DVec2::X);
    bench.run_for(10);
    bench.shoot();
    bench.run_for(40);
    let recorded = bench.timeline().replay().unwrap();

    bench.rewind().unwrap();
    assert_eq!(bench.play().actions.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [20]);
    assert_eq!(bench.timeline().replay().unwrap().events, recorded.events);
    bench.undo().unwrap();
    assert_eq!(*bench.play(), recorded.play);
}

#[test]
fn a_shot_before_a_piece_was_placed_keeps_the_piece_and_undo_brings_back_the_later_shots() {
    let mut bench = bench_with(three_circles());
    bench.run_for(50);
    bench.place(PaletteItem::Wall, at(0.0, 4.0), at(3.0, 4.0));
    bench.shoot();
    bench.shoot();
    let (built, play) = (bench.built_scene().clone(), bench.play().clone());

    bench.scrub_to(10);
    assert_eq!(*bench.scene(), three_circles());
    bench.shoot();
    assert_eq!((bench.scene(), bench.shots(), bench.end()), (&built, 1, 10));
    bench.undo().unwrap();
    assert_eq!(*bench.play(), play);
}

#[test]
fn a_long_play_is_caught_up_over_frames_under_ghosts_or_another_model() {
    let mut bench = bench_with(three_circles());
    bench.shoot();
    bench.run_for(1500);
    let play = bench.play().clone();

    bench.set_ghosts(true).unwrap();
    assert_eq!(frames_until_done(&mut bench).len(), 149);
    assert!(bench.ghosts().map(|ghost| ghost.world().tick()).eq([1500, 1500]));

    bench.choose_model(&ModelSpec::SWEPT).unwrap();
    let shown = frames_until_done(&mut bench);
    assert!(matches!(shown[74], Progress::CatchingUp(share) if (share - 0.5).abs() < 0.01), "{shown:?}");
    let under_swept = Play { model: ModelSpec::SWEPT, ..play };
    assert_eq!(*bench.play(), under_swept);
    assert_eq!(bench.simulation().missiles()[0].position, under_swept.record().unwrap().survivors[0].position);
}

#[test]
fn a_replay_is_saved_over_frames_as_it_stood_when_it_was_asked_for() {
    let host = MemoryHost::default();
    let mut bench = open_on(&host, Source::unsaved(three_circles()));
    bench.shoot();
    bench.run_for(200);
    let expected = bench.timeline().replay().unwrap().to_string();
    bench.save_replay();
    bench.delete_at(DVec2::ZERO);
    assert_eq!(frames_until_done(&mut bench)[9], Progress::Saving("untitled.replay".into(), 0.5));
    assert_eq!(host.read("untitled.replay".as_ref()), Ok(expected.clone()));

    bench.save_replay();
    bench.close();
    assert!(host.read("untitled-2.replay".as_ref()).is_ok_and(|text| text != expected));
}

#[test]
fn a_cancelled_or_refused_edit_in_the_past_leaves_the_rest_of_the_play() {
    let replay = two_shot_replay();
    let mut bench = replay_at(&replay, 30);
    let grabbed = bench.click(DVec2::ZERO);
    let drag = Drag::moving(&mut bench, grabbed, DVec2::ZERO).unwrap();
    drag.follow(&mut bench, at(0.0, 3.0), GRID).unwrap();
    assert_eq!(bench.end(), 30);
    bench.cancel_step().unwrap();
    assert_eq!((bench.play(), bench.tick(), bench.can_undo()), (&replay.play, 30, false));

    assert!(bench.fire(Shot::new(at(99.0, 0.0), DVec2::X)).is_err());
    assert_eq!((bench.play(), bench.can_undo()), (&replay.play, false));
}

#[test]
fn the_tick_rate_is_for_the_whole_play_and_can_be_undone() {
    let replay = two_shot_replay();
    let mut bench = replay_at(&replay, 31);
    bench.set_tick_rate(7.0).unwrap();
    bench.set_settings(Settings { tick_rate: 120.0, ..bench.scene().settings() }).unwrap();
    assert_eq!(bench.play().actions.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [0, 120]);
    assert_eq!((bench.tick(), bench.end(), bench.built_scene().tick_rate), (62, 240, 120.0));
    bench.undo().unwrap();
    assert_eq!((bench.play(), bench.tick(), bench.can_undo()), (&replay.play, 31, false));
}

#[test]
fn a_replay_goes_on_from_the_scene_on_show() {
    let mut bench = bench_with(three_circles());
    bench.run_for(50);
    bench.delete_at(DVec2::ZERO);
    let mut bench = replay_at(&bench.timeline().replay().unwrap(), 10);
    bench.shoot();
    assert_eq!(*bench.built_scene(), three_circles());
    bench.undo().unwrap();
    assert_eq!(names(bench.built_scene()), ["a", "c"]);
}

#[test]
fn a_rewind_leaves_redo_as_it_was() {
    let mut bench = bench_with(three_circles());
    bench.shoot();
    for x in [-6.0, 0.0] {
        bench.run_for(10);
        bench.delete_at(at(x, 0.0));
    }
    bench.undo().unwrap();
    bench.rewind().unwrap();
    bench.catch_up();
    assert_eq!(names(bench.scene()), ["b", "c"]);
    bench.redo().unwrap();
    bench.catch_up();
    assert_eq!((names(bench.scene()), bench.shots()), (vec!["c"], 1));
}

#[test]
fn the_selection_stays_with_its_item_through_seeks_and_undo() {
    let mut bench = bench_with(three_circles());
    let first = bench.click(at(-6.0, 0.0));
    bench.run_for(40);
    bench.delete_at(at(-6.0, 0.0));
    let second = bench.click(DVec2::ZERO);
    let selected = bench.sole();
    bench.scrub_to(5);
    assert_eq!((bench.sole(), bench.index_of(second).unwrap().index), (selected, 1));

    bench.select([first]);
    assert!(matches!(bench.nudge(DVec2::X), Err(Refusal::Deleted)));
    bench.undo().unwrap();
    bench.catch_up();
    assert_eq!(bench.pick(at(-6.0, 0.0), 0.1, true), Some(first));
}

#[test]
fn a_restart_can_be_undone() {
    let replay = two_shot_replay();
    let mut bench = replay_at(&replay, 90);
    bench.restart().unwrap();
    assert_eq!((bench.shots(), bench.end()), (0, 0));
    bench.undo().unwrap();
    assert_eq!((bench.play(), bench.tick()), (&replay.play, 90));
}

#[test]
fn a_failing_rule_pauses_before_its_error_and_a_fixed_one_goes_on() {
    let rule = |source: &str| OpenedFile { path: "rule.rhai".into(), text: Ok(source.into()) };
    let mut bench = bench_with(three_circles());
    bench.open_file(&rule("fn bounce(contact) { throw \"no\" }"));
    bench.shoot();
    assert_eq!(bench.error(), None);
    bench.advance(1.0, &mut || true, &mut ());
    bench.catch_up();
    assert_eq!((bench.error().is_some(), bench.is_paused(), bench.simulation().summary().bounces), (true, true, 0));

    bench.open_file(&rule(include_str!("../../../examples/doubling.rhai")));
    bench.catch_up();
    bench.advance(0.1, &mut || true, &mut ());
    assert_eq!((bench.error(), bench.simulation().summary().bounces), (None, 1));
}

/// Some 190,000 bounces in every tick.
fn rattling() -> Scene {
    Scene::from_toml("arena.size = [1, 1]\nmissile = [{ position = [0, 0], velocity = [9e6, 1] }]", "rattle").unwrap()
}

/// A frame with no time to spare.
fn hurried_frame(bench: &mut Workbench) {
    bench.advance(0.001, &mut || false, &mut ());
}

#[test]
fn a_heavy_tick_takes_many_frames_and_a_pause_and_a_shot_in_them_lose_nothing() {
    let mut bench = bench_with(rattling());
    bench.choose_model(&ModelSpec::SWEPT).unwrap();
    hurried_frame(&mut bench);
    assert!(bench.simulation().is_mid_tick());
    assert_eq!((bench.tick(), bench.between(), bench.progress()), (1, 0.0, None));

    bench.toggle_pause();
    let shot = Shot::new(at(0.0, 0.3), at(1.0, 0.0));
    bench.fire(shot.clone()).unwrap();
    hurried_frame(&mut bench);
    assert_eq!((bench.progress(), bench.simulation().summary().fired), (Some(Progress::HeavyTick), 1));

    bench.catch_up();
    let mut whole = Simulation::new(rattling(), &ModelSpec::SWEPT).unwrap();
    whole.step_quietly().unwrap();
    whole.act(Action::Fire(shot)).unwrap();
    assert_eq!((bench.simulation().missiles(), bench.simulation().summary()), (whole.missiles(), whole.summary()));
}

#[test]
fn a_heavy_tick_can_be_left_by_seeking_and_is_not_judged() {
    let mut bench = bench_with(rattling());
    bench.choose_model(&ModelSpec::SWEPT).unwrap();
    hurried_frame(&mut bench);
    bench.seek(0);
    assert!(!bench.simulation().is_mid_tick() && bench.simulation().summary().bounces == 0);

    bench.set_judging(true).unwrap();
    bench.scrub_to(1);
    assert!(bench.error().is_some_and(|error| error.contains("too many to judge")));
    assert_eq!(bench.tick(), 0);
}
