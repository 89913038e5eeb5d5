//! What comes back after a reload of the page, or at the next start.

use std::path::Path;

use super::*;
use crate::geometry::Aabb;

/// What the page allows.
const ROOM: usize = 1_500_000;

fn with_many_shots(host: &MemoryHost) -> Workbench {
    let mut bench = open_on(host, Source::unsaved(three_circles()));
    (0..6000).for_each(|shot| bench.fire(Shot::new(at(-12.0, f64::from(shot) / 1000.0), at(1.0, 0.0))).unwrap());
    bench.delete_at(DVec2::ZERO);
    bench.run_for(3);
    bench
}

#[test]
fn a_long_play_comes_back_even_after_a_save() {
    let host = MemoryHost::browser(ROOM);
    let mut bench = with_many_shots(&host);
    for _ in 0..2 {
        bench.housekeeping();
        assert_eq!((resumed(&host).play(), bench.error()), (bench.play(), None));
        bench.save_to(Path::new("mine.toml"));
    }
}

#[test]
fn a_play_that_there_is_no_room_for_is_warned_of_and_its_scene_still_comes_back() {
    let host = MemoryHost::browser(5000);
    let mut bench = with_many_shots(&host);
    bench.save_to(Path::new("mine.toml"));
    assert!(bench.error().unwrap().starts_with("A reload will not bring back the play"));
    bench.dismiss_error();
    bench.shoot();
    bench.housekeeping();
    assert_eq!(bench.error(), None, "once is enough");

    let mut again = resumed(&host);
    assert_eq!(
        (again.news().as_str(), again.built_scene()),
        ("There was no room to keep the play.", bench.built_scene())
    );
}

#[test]
fn a_play_comes_back_at_its_tick_with_its_view_long_after_its_last_action() {
    let host = MemoryHost::browser(ROOM);
    let mut bench = open_on(&host, Source::unsaved(three_circles()));
    bench.shoot();
    bench.housekeeping();
    bench.run_for(200);
    bench.scrub_to(150);
    let view =
        ViewSettings { heat: true, frame: Some(Aabb::centered(at(1.0, 2.0), at(4.0, 3.0))), ..Default::default() };
    bench.note_view(view);
    bench.housekeeping();

    for _ in 0..2 {
        let mut again = resumed(&host);
        assert_eq!((again.tick(), again.end(), again.is_paused()), (150, 200, true));
        assert_eq!(again.take_messages().last(), Some(&Message::Opened(view)));
        again.housekeeping();
    }
}

#[test]
fn an_open_log_comes_back_lined_up_as_it_was() {
    for host in [MemoryHost::default(), MemoryHost::browser(ROOM)] {
        let mut bench = open_on(&host, Source::unsaved(three_circles()));
        if host.has_files() {
            host.save(Path::new("/game.csv"), LOG).unwrap();
        }
        bench.open_file(&file("/game.csv", LOG));
        bench.set_log_options(TraceOptions { scale: 0.01, flip_y: true, ..Default::default() });
        bench.housekeeping();
        let [before, after] = [&bench, &resumed(&host)].map(|bench| bench.log().unwrap().trace.clone());
        assert_eq!((before.options(), before.samples()), (after.options(), after.samples()));
    }
}

#[test]
fn a_replay_that_differs_still_says_so_and_a_pinned_log_keeps_its_events() {
    let host = MemoryHost::browser(ROOM);
    let scene = Scene { missiles: vec![Shot::new(at(-10.0, 0.0), at(20.0, 0.0))], ..three_circles() };
    let mut replay = Play::new(scene, ModelSpec::SWEPT, 60).record().unwrap();
    replay.play.scene.reflectors[0].restitution = 0.5;
    let mut bench = Workbench::new(Source::Replay(replay.into()).into(), Box::new(host.clone()));
    bench.housekeeping();
    bench.advance(0.0, &mut || true, &mut ());
    bench.housekeeping();
    assert_eq!(resumed(&host).mismatch(), Some(bench.mismatch().unwrap()));

    bench.open_file(&file("pin.replay", &pinned_log()));
    bench.run_for(70);
    bench.housekeeping();
    let summary = resumed(&host).simulation().summary();
    assert!(summary == bench.simulation().summary() && summary.bounces > 0);
}

#[test]
fn the_place_of_the_released_version_opens_with_its_play() {
    let (host, text) = (MemoryHost::default(), include_str!("../../../tests/replays/formats/version-2.replay"));
    let place = serde_json::json!({
        "draft": null, "path": null, "bundled": null, "text": Replay::from_text(text, "").map(|replay| {
            Recording::of(replay.play).unwrap().scene().to_toml()
        }).unwrap(),
        "play": [text, 7], "inherited": null, "model": "swept", "script": null, "ghosts": false, "speed": 0.5,
    });
    host.store("place.json", &place.to_string()).unwrap();
    let bench = resumed(&host);
    assert_eq!((bench.play(), bench.tick(), bench.speed()), (&Replay::from_text(text, "").unwrap().play, 7, 0.5));
}

#[test]
fn a_capture_whose_pieces_come_and_go_can_be_restarted_and_reloaded() {
    let (host, mut lines) = (MemoryHost::browser(ROOM), vec![r#"{"carom": 1, "tick_rate": 60}"#.to_owned()]);
    lines
        .push(r#"{"tick": 0, "add": "Brick", "reflector": {"shape": "box", "center": [0, 0], "size": [2, 9]}}"#.into());
    for tick in 0..20 {
        let (x, vx) = if tick <= 10 { (tick - 12, 60) } else { (8 - tick, -60) };
        lines.push(format!(r#"{{"tick": {tick}, "missile": "Ball", "pos": [{x}, 0], "vel": [{vx}, 0], "radius": 1}}"#));
        lines.extend((tick == 12).then(|| r#"{"tick": 12, "remove": "Brick"}"#.into()));
    }
    let mut bench = open_on(&host, Source::unsaved(Scene::default()));
    bench.open_file(&file("game.jsonl", &lines.join("\n")));
    bench.set_judging(true).unwrap();
    bench.restart().unwrap();
    bench.run_for(19);
    bench.housekeeping();
    let again = resumed(&host);
    assert_eq!((bench.error(), bench.simulation().summary().bounces), (None, 1));
    assert!(again.simulation().summary() == bench.simulation().summary() && again.pin().is_none());
}
