//! `carom record` and `carom verify`.

use serde_json::json;

use crate::{Folder, HEAD_ON};

/// Holds `a.toml`, its replay `r/a.replay`, and `nudged.toml`, whose disc is a billionth higher.
fn recorded() -> Folder {
    let folder = Folder::with("a.toml", HEAD_ON);
    folder.write("nudged.toml", HEAD_ON.replace("[0, 0]", "[0, 1e-9]"));
    folder.write("r/a.replay", folder.carom("record a.toml --model swept --ticks 120 -o -").ok());
    folder
}

#[test]
fn recording_twice_gives_the_same_bytes_and_they_verify_alone() {
    let folder = Folder::with("a.toml", HEAD_ON);
    for model in ["trigger+approach", "swept", "rapier"] {
        folder.carom(&format!("record a.toml --model {model} -o one.replay")).ok();
        folder.carom(&format!("record ./a.toml --model {model} -o two.replay --threads 1")).ok();
        assert_eq!(folder.read("one.replay"), folder.read("two.replay"));
        let elsewhere = Folder::with("windows.replay", folder.read("one.replay").replace('\n', "\r\n"));
        let result = json!({"file": "windows.replay", "ok": true, "tick": null, "missile": null});
        assert_eq!(
            elsewhere.carom("verify windows.replay --format json").exits(0).json(),
            json!({"results": [result]})
        );
    }
}

#[test]
fn a_difference_names_its_tick_and_missile_in_every_format() {
    let folder = recorded();
    let result = &folder.carom("verify r --scene nudged.toml --format json").exits(1).json()["results"][0];
    assert_eq!([&result["ok"], &result["tick"], &result["missile"]], [&json!(false), &json!(47), &json!(0)]);
    for format in ["text", "junit"] {
        let report = folder.carom(&format!("verify r --scene nudged.toml --format {format}")).exits(1).stdout;
        assert!(
            ["tick 47, missile 0", "expected: bounce", "actual:"].iter().all(|part| report.contains(part)),
            "{report}"
        );
    }
    folder.carom("verify r --scene nudged.toml --tolerance 1e-6").ok();
    folder.carom("verify r --model trigger").exits(1);
}

#[test]
fn a_broken_replay_exits_2_and_the_rest_are_still_checked() {
    let folder = recorded();
    let sound = folder.read("r/a.replay");
    folder.write("r/0-cut.replay", &sound[..sound.len() / 2]);
    folder.write("r/deep/down/renamed.txt", &sound);
    folder.write("r/new.replay", sound.replace("carom replay 1", "carom replay 99"));
    folder.write("r/notes.txt", "These notes are not a replay, and are passed over.");
    let ran = folder.carom("verify r --format json --bless").exits(2);
    assert!(ran.stderr.contains("truncated") && ran.stderr.contains("newer"), "{}", ran.stderr);
    let passed: Vec<_> = ran.json()["results"].as_array().unwrap().iter().map(|result| result["ok"] == true).collect();
    assert_eq!(passed, [false, true, true, false]);
    assert_eq!(folder.read("r/0-cut.replay"), sound[..sound.len() / 2]);
}

#[test]
fn finding_no_replay_is_an_error() {
    assert!(Folder::with("a.toml", HEAD_ON).carom("verify .").failed(2).contains("no replay"));
}

#[test]
fn blessing_rewrites_only_what_fails() {
    let folder = recorded();
    let sound = folder.read("r/a.replay");
    let annotated = format!("{sound}# A note, which a rewrite would lose.\n");
    folder.write("r/a.replay", &annotated);
    folder.write("r/b.replay", sound.replace("47 0 bounce", "48 0 bounce"));
    let report = folder.carom("verify r --bless").ok();
    assert!(report.contains("b.replay: first differs at tick 47") && report.contains("1 ok, 1 blessed"), "{report}");
    assert_eq!([folder.read("r/a.replay"), folder.read("r/b.replay")], [annotated, sound]);
}

#[test]
fn names_stay_text_in_junit() {
    let folder = Folder::with("a.toml", HEAD_ON.replace("radius = 1", "radius = 1\nname = '<script>'"));
    folder.carom("record a.toml -o a&b.replay").ok();
    let xml = folder.carom("verify . --model swept --format junit").exits(1).stdout;
    assert!(xml.contains("a&amp;b.replay") && xml.contains("&lt;script&gt;") && !xml.contains("<script>"), "{xml}");
}

#[test]
fn a_minute_of_a_hundred_missiles_is_under_two_megabytes() {
    let crowd = "[[emitter]]\nposition = [-5, 1]\nspeed = 20\ncount = 99\nspread = 360";
    let replay = Folder::with("a.toml", format!("{HEAD_ON}{crowd}")).carom("record a.toml --ticks 3600 -o -").ok();
    assert!(replay.lines().count() > 5000 && replay.len() < 2_000_000, "{} bytes", replay.len());
}

/// A limit on file size fails a write as a full disk does or, unless its signal is ignored, kills the writer.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_during_a_save_leaves_the_old_file_whole() {
    let folder = recorded();
    let old = folder.read("r/a.replay");
    for (trap, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 2; exec \"$0\" record a.toml --ticks 60000 -o r/a.replay");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_carom")]).current_dir(folder.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(folder.read("r/a.replay"), old);
    }
    assert!(folder.carom("verify r").ok().ends_with("\n1 ok\n"));
}

#[test]
fn the_diff_draws_both_paths_and_keeps_names_as_text() {
    let folder = recorded();
    folder.carom("verify r --diff same.svg").ok();
    assert!(!folder.path("same.svg").exists());
    folder.write("moved.toml", HEAD_ON.replace("[0, 0]", "[-1, 0.5]\nname = '<script>'"));
    folder.carom("verify r --scene moved.toml --diff diff.svg").exits(1);
    let svg = folder.read("diff.svg");
    assert!(["missile 0", "expected", "actual", "&lt;script&gt;"].iter().all(|part| svg.contains(part)));
    assert!(svg.contains("stroke-dasharray") && !svg.contains("<script>"));
}

#[test]
fn a_replay_with_more_events_than_are_held_in_memory_is_whole() {
    let folder = Folder::with("a.toml", "[[emitter]]\nposition = [0, 0]\nspeed = 2000\ncount = 1000");
    let said = folder.carom("record a.toml --model swept --ticks 120 -o a.replay").exits(0).stderr;
    // Each crosses the arena's 31.8 units 126 times, counting from its middle.
    assert!(said.contains("events: 126000"), "{said}");
    folder.carom("verify a.replay").ok();
}
