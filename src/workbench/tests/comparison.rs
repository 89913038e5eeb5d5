//! The scorecards always say what `carom compare` does of the play up to the tick shown.

use super::*;
use crate::study::{ComparisonSetup, FaultKind, Spread, TraceOptions, Verdict, compare};

/// Some 15 bounces a second, with faults of several kinds.
fn busy() -> Scene {
    let text = "
        arena = { size = [12, 8] }
        reflector = [{ center = [0, 0], radius = 2 }, { shape = 'wall', from = [4, -3], to = [4, 3] }]
        emitter = [{ position = [-5, 0.1], speed = 40, count = 12, spread = 50 }]";
    Scene::from_toml(text, "busy").unwrap()
}

fn figures(verdict: &Verdict) -> (String, u64, [Option<Spread>; 3], Vec<u64>, Option<f64>) {
    let spreads = [verdict.angle_error(), verdict.contact_error(), verdict.lag()];
    let faults = FaultKind::ALL.iter().map(|&kind| verdict.fault_count(kind)).collect();
    (verdict.name().into(), verdict.bounces, spreads, faults, verdict.travel)
}

/// Returns how many bounces the lead has had judged.
#[track_caller]
fn assert_agrees(bench: &mut Workbench) -> u64 {
    bench.catch_up();
    let models: Vec<_> =
        [bench.simulation()].into_iter().chain(bench.ghosts()).map(|run| run.model().clone()).collect();
    let expected = compare(bench.built_scene(), &models, bench.tick()).unwrap();
    let shown: Vec<_> = bench.scorecards().map(|card| figures(&card.verdict())).collect();
    assert_eq!(shown, Vec::from_iter(expected.verdicts().iter().map(figures)));
    expected.verdicts()[0].deviations.count()
}

#[test]
fn it_agrees_when_opened_late_stepped_back_switched_and_retimed() {
    let mut bench = bench_with(busy());
    bench.run_for(900);
    bench.set_judging(true).unwrap();
    assert!(matches!(bench.progress(), Some(Progress::CatchingUp(_))));
    assert!(assert_agrees(&mut bench) > 300);
    for tick in [899, 90] {
        bench.seek(tick);
        assert_agrees(&mut bench);
    }
    bench.choose_model(&"trigger+rewind".parse().unwrap()).unwrap();
    assert_agrees(&mut bench);
    assert!(bench.is_paused());
    bench.set_tick_rate(20.0).unwrap();
    assert_agrees(&mut bench);
    bench.set_ghosts(true).unwrap();
    assert_agrees(&mut bench);
    bench.undo().unwrap();
    assert_agrees(&mut bench);
}

#[test]
fn it_agrees_all_along_a_replay() {
    let replay = Play::new(busy(), ModelSpec::TRIGGER, 200).record().unwrap();
    let mut bench = open_on(&MemoryHost::default(), Source::Replay(Box::new(replay)));
    bench.set_judging(true).unwrap();
    for tick in [150, 33, 200, 0, 64] {
        bench.seek(tick);
        assert_agrees(&mut bench);
    }
}

#[test]
fn a_shot_counts_as_it_would_in_the_scene_and_its_fault_keeps_its_name_through_an_edit() {
    let (mut scene, shot) = (busy(), Shot::new(at(3.0, 1.0), at(40.0, 0.0)));
    scene.emitters.clear();
    let mut bench = bench_with(scene.clone());
    bench.set_judging(true).unwrap();
    bench.fire(shot.clone()).unwrap();
    bench.run_for(60);
    scene.missiles.push(shot);
    let expected = compare(&scene, &[ModelSpec::TRIGGER], 60).unwrap();
    assert_eq!(figures(&bench.scorecards().next().unwrap().verdict()), figures(&expected.verdicts()[0]));

    bench.delete_at(DVec2::ZERO);
    bench.run_for(1);
    let report = &bench.scorecards().next().unwrap().exhibits.recent_faults[0];
    assert_eq!((report.fault.kind, report.object.as_ref()), (FaultKind::Tunnelled, Some(&scene.reflectors[1].name)));
}

#[test]
fn a_log_is_judged_once_it_is_lined_up() {
    let scene = Scene::from_toml(include_str!("../../../examples/shield.toml"), "shield").unwrap();
    let mut bench = bench_with(scene.clone());
    bench.open_file(&OpenedFile {
        path: "shield.csv".into(),
        text: Ok(include_str!("../../../examples/shield.csv").into()),
    });
    assert!(bench.take_messages().contains(&Message::LogOpened));
    bench.set_judging(true).unwrap();
    let options = TraceOptions { origin: at(320.0, 180.0), flip_y: true, ..TraceOptions::of(&scene) };
    bench.set_log_options(TraceOptions { origin: at(-900.0, 0.0), ..options });
    bench.run_for(40);
    assert!(bench.log().unwrap().problem.as_ref().unwrap().contains("outside"));

    bench.set_log_options(options);
    for ticks in [40, 4] {
        bench.scrub_to(ticks);
        let setup = ComparisonSetup { scene: scene.clone(), ticks, reference: ModelSpec::SWEPT, tolerance: 5.0 };
        let expected = bench.log().unwrap().trace.judge(&setup, || ()).unwrap();
        assert_eq!(figures(&bench.scorecards().next().unwrap().verdict()), figures(&expected));
        assert!(ticks < 40 || expected.deviations.count() > 0);
    }
}

#[test]
fn a_dropped_capture_plays_with_the_command_lines_verdict_and_the_next_takes_its_place() {
    let mut bench = bench_with(three_circles());
    // A wall that the ball goes through, and then the same game without it.
    let header = r#"{"carom": 1, "tick_rate": 60}"#;
    let wall = r#"{"tick": 0, "add": "Gate", "reflector": {"shape": "box", "center": [5, 0], "size": [1, 4]}}"#;
    let row = |tick| format!(r#"{{"tick": {tick}, "missile": 1, "pos": [{tick}, 0], "vel": [60, 0], "radius": 0.2}}"#);
    let rows = Vec::from_iter((0..12).map(row)).join("\n");
    for (text, solids) in [(format!("{header}\n{wall}\n{rows}"), vec!["Gate"]), (format!("{header}\n{rows}"), vec![])] {
        bench.open_file(&file("game.jsonl", &text));
        assert!(bench.take_messages().contains(&Message::LogOpened));
        bench.set_judging(true).unwrap();
        bench.scrub_to(11);
        assert_eq!(names(bench.built_scene()), solids);

        let scene = Scene::from_toml("", "game").unwrap();
        let trace = Trace::parse(&text, "game.jsonl", TraceOptions::of(&scene)).unwrap();
        let setup = ComparisonSetup { scene, ticks: 11, reference: ModelSpec::SWEPT, tolerance: 5.0 };
        let shown = bench.scorecards().next().unwrap().whole_verdict(true).unwrap();
        assert_eq!(figures(shown), figures(&trace.judge(&setup, || ()).unwrap()));
        assert_eq!(shown.fault_count(FaultKind::Tunnelled), solids.len() as u64);
    }
}
