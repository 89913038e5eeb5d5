//! `carom record --trace` and `carom verify --trace`.

use serde_json::json;

use crate::{Folder, HEAD_ON};

/// Two shots of a game whose y points down, at 100 pixels to a unit. The first bounces in tick 47.
fn log(ticks: u32, change: impl Fn(u32, u32) -> Option<f64>) -> String {
    let row = |tick: u32, missile: u32| {
        let x = -110.0 - (390.0 - 500.0 * f64::from(tick) / 60.0).abs() + change(tick, missile)?;
        Some(format!("shot {missile} at {tick}: ({:.3}, {})\n", if missile == 0 { x } else { x - 50.0 }, 400 * missile))
    };
    (0..=ticks).flat_map(|tick| [row(tick, 0), row(tick, 1)]).flatten().collect()
}

fn same(_: u32, _: u32) -> Option<f64> {
    Some(0.0)
}

fn pinned(flags: &str) -> Folder {
    let folder = Folder::with("a.toml", HEAD_ON);
    folder.write("a.log", log(90, same));
    let mut record = folder.command(&format!("record a.toml --trace a.log --scale 0.01 --flip-y -o a.replay {flags}"));
    assert!(record.args(["--row", "shot {missile} at {tick}: ({x}, {y})"]).output().unwrap().status.success());
    folder
}

fn first_difference(folder: &Folder, new: String, flags: &str) -> serde_json::Value {
    folder.write("new.log", new);
    let result = &folder.carom(&format!("verify a.replay --trace new.log --format json {flags}")).json()["results"][0];
    json!([result["ok"], result["tick"], result["missile"]])
}

#[test]
fn a_new_log_is_read_as_the_pinned_one_was_and_its_first_odd_row_is_named() {
    let folder = pinned("");
    let drifts = |tick, missile| Some(if tick >= 60 && missile == 1 { 0.01 * f64::from(tick - 59) } else { 0.0 });
    assert_eq!(first_difference(&folder, log(90, same), ""), json!([true, null, null]));
    assert_eq!(first_difference(&folder, log(90, drifts), ""), json!([false, 60, 1]));
    assert_eq!(first_difference(&folder, log(90, drifts), "--tolerance 0.00105"), json!([false, 70, 1]));
    assert_eq!(first_difference(&folder, log(90, drifts), "--tolerance 0.01"), json!([true, null, null]));
    let vanishes = |tick, missile| (tick < 30 || missile == 0).then_some(0.0);
    assert_eq!(first_difference(&folder, log(90, vanishes), "--tolerance 100"), json!([false, 30, 1]));
}

#[test]
fn a_shorter_or_longer_log_differs_unless_only_its_start_was_pinned() {
    assert_eq!(first_difference(&pinned(""), log(80, same), ""), json!([false, 81, 0]));
    assert_eq!(first_difference(&pinned(""), log(95, same), ""), json!([false, 91, 0]));
    assert_eq!(first_difference(&pinned("--ticks 70"), log(80, same), ""), json!([true, null, null]));
}

#[test]
fn a_pin_holds_the_bounce_and_never_passes_without_a_log() {
    let folder = pinned("");
    assert!(folder.read("a.replay").contains("\n47 0 bounce reflector-0 "));
    assert!(folder.carom("verify a.replay").failed(2).contains("--trace"));
    assert!(folder.carom("verify a.replay --model swept --bless").failed(2).contains("lose its log"));
    folder.carom("render a.replay -o a.svg").ok();
    assert!(folder.carom("record a.toml --trace a.log -o a.log").failed(2).contains("reads it"));
}

#[test]
fn blessing_pins_the_new_log_and_junit_repeats_the_headline() {
    let folder = pinned("");
    folder.write("new.log", log(95, |tick, _| Some(f64::from(tick / 80))));
    let xml = folder.carom("verify a.replay --trace new.log --format junit --diff d.svg").exits(1).stdout;
    assert_eq!(xml.matches("first differs at tick 80, missile 0").count(), 2, "{xml}");
    assert!(folder.read("d.svg").matches("<polyline").count() >= 2);
    assert!(folder.carom("verify a.replay --trace new.log --bless").ok().contains("1 blessed"));
    folder.carom("verify a.replay --trace new.log").ok();
    folder.carom("verify a.replay --trace a.log").exits(1);
}

#[test]
fn a_folder_of_replays_is_held_against_a_folder_of_logs() {
    let folder = pinned("");
    for name in ["one", "deep/one", "v1.2"] {
        folder.write(&format!("replays/{name}.replay"), folder.read("a.replay"));
    }
    folder.carom("record a.toml -o replays/model.replay").ok();
    folder.write("logs/one.log", log(90, same));
    folder.write("logs/deep/one.txt", log(89, same));
    let ran = folder.carom("verify replays --trace logs").exits(2);
    assert!(ran.stdout.ends_with("2 ok, 1 failed, 1 error\n") && ran.stderr.contains("no log"), "{}", ran.stdout);
    folder.write("logs/v1.2.csv", log(90, same));
    assert!(folder.carom("verify replays --trace logs").exits(1).stdout.contains("failed  replays/deep/one.replay"));
}

#[test]
fn a_model_and_a_log_can_be_held_against_each_other() {
    let folder = Folder::with(
        "a.toml",
        format!("{HEAD_ON}[[emitter]]\nposition = [3, 3]\nspeed = 4\nvolleys = 3\ninterval = 0.3"),
    );
    folder.write("a.csv", folder.carom("run a.toml --model swept --ticks 90 --format csv --print paths").ok());
    folder.carom("record a.toml --model swept --ticks 90 -o model.replay").ok();
    folder.carom("record a.toml --trace a.csv -o log.replay").ok();
    folder.carom("verify model.replay --trace a.csv").ok();
    folder.carom("verify log.replay --model swept").ok();
    assert!(
        folder
            .carom("verify log.replay --model trigger --tolerance 1e-9")
            .exits(1)
            .stdout
            .contains("tick 47, missile 0")
    );
}

/// The file is never recorded again: it must open for as long as carom exists.
#[test]
fn a_pin_of_format_2_still_verifies() {
    let folder = Folder::with("a.replay", include_str!("pin-2.replay"));
    assert_eq!(first_difference(&folder, log(3, same), ""), json!([true, null, null]));
    assert_eq!(first_difference(&folder, log(2, same), ""), json!([false, 3, 0]));
}
