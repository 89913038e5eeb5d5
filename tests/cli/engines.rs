//! The manual's worked example, and each logger in a game of its own: healthy play passes, and a bug is named.

use std::fs;

use crate::Folder;
use crate::tools::{has, may_have};

fn has_python() -> bool {
    has("Python", "command -v python3")
}

/// Runs the page's shell blocks as one script. The first installs, which is left to `.ci/run`.
#[test]
fn the_worked_example_goes_green_and_red_as_its_page_says() {
    if !has_python() {
        return;
    }
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/guarding.md")).unwrap();
    let blocks = |language: &str| -> Vec<&str> {
        page.split(&format!("```{language}\n")).skip(1).map(|block| block.split("```").next().unwrap()).collect()
    };
    let line = |line: &str| match line.split_once("# exits ") {
        Some((command, status)) => format!("status=0; {command} || status=$?; test $status = {status}\n"),
        None => format!("{line}\n"),
    };
    let script: String = blocks("sh")[1..].iter().flat_map(|block| block.lines()).map(line).collect();
    let folder = Folder::copy_of("examples");
    let printed = folder.shell(&format!("set -e; exec 2>&1; ln -s . examples\n{script}")).ok();
    for line in blocks("text").iter().flat_map(|block| block.lines()) {
        assert!(printed.contains(line), "{line} is not in\n{printed}");
    }
    assert!(folder.read("my-game/broken.html").contains("<polyline"));
}

/// The test games, with the loggers and the example games beside them.
fn games() -> Folder {
    let folder = Folder::copy_of("tests/cli/games");
    folder.shell(&format!("cp '{0}'/examples/loggers/* '{0}'/examples/game/*.py .", env!("CARGO_MANIFEST_DIR"))).ok();
    folder
}

/// Fits rules to one run of `game`, a shell line that goes by `$SEED` and `$BUG`. They must hold what is `learnt`, and
/// pass another run. Each bug must show as a fault of its kind at its object.
fn guards(game: &str, learnt: &[&str], bugs: &[(&str, &str, &str)]) {
    let folder = games();
    let play = |seed: u32, bug: &str| folder.shell(&format!("export SEED={seed} BUG={bug}; {game} > game.jsonl")).ok();
    let verdict = || folder.carom("compare rules.toml --trace game.jsonl --format json").json()["models"][0].take();
    play(1, "");
    folder.carom("fit game.jsonl -o rules.toml").ok();
    let rules = folder.read("rules.toml");
    assert!(learnt.iter().all(|line| rules.contains(line)), "{rules}");

    play(2, "");
    let healthy = verdict();
    assert_eq!(healthy["fault_list"], serde_json::json!([]));
    assert!(healthy["judged"].as_u64().unwrap() > 4 * healthy["unresolved"].as_u64().unwrap() + 20, "{healthy}");
    for &(bug, kind, object) in bugs {
        play(3, bug);
        let faults = verdict()["fault_list"].take();
        let is_named = |it: &serde_json::Value| {
            it["kind"] == kind && it["object"].as_str().is_some_and(|it| it.starts_with(object))
        };
        assert!(faults.as_array().unwrap().iter().any(is_named), "{bug}: {faults}");
    }
}

#[test]
fn the_example_game_may_cut_corners_at_any_seed() {
    if has_python() {
        let checks = "for seed in 3 4 5 6; do python3 game.py $seed > game.jsonl; carom check rules.toml --trace game.jsonl; done";
        games()
            .shell(&format!("set -e; python3 game.py 1 > game.jsonl; carom fit game.jsonl -o rules.toml; {checks}"))
            .ok();
    }
}

#[test]
fn a_pinball_table_in_pymunk_is_guarded() {
    if has("Python with pymunk", "python3 -c 'import pymunk'") {
        let bugs = [("double-kick", "wrong_speed", "Bumper"), ("no-flippers", "tunnelled", "Flipper")];
        guards("python3 pinball.py $SEED $BUG", &["drag = 0.105", "object = \"Bumper*\"\nkick = 180"], &bugs);
    }
}

#[test]
fn a_pool_table_in_planck_is_guarded() {
    if has("Node.js with planck", "node -e 'require(\"planck\")'") {
        let bugs = [("dead-cushions", "wrong_speed", "Cushion"), ("threshold", "wrong_speed", "Cushion")];
        guards("node pool.cjs $SEED $BUG", &["drag = 0.6"], &bugs);
    }
}

#[test]
fn a_pong_in_plain_javascript_is_guarded() {
    if has("Node.js", "command -v node") {
        let learnt = ["steer_table = [45, 25, 10, 10, 25, 45]", "speed_gain = 15", "max_speed = 540"];
        let bugs = [("steer-sign", "wrong_angle", "Paddle"), ("no-left-paddle", "tunnelled", "PaddleLeft")];
        guards("node pong.mjs $SEED $BUG", &learnt, &bugs);
    }
}

#[test]
fn a_peg_board_in_godot_is_guarded() {
    if has("Godot 3", "command -v godot3-server") {
        let game = "HOME=$PWD timeout 60 godot3-server --fixed-fps 60 -s pegs.gd";
        guards(game, &["gravity = [0, 392]"], &[("no-tray", "tunnelled", "Tray")]);
    }
}

/// Debian has Godot 4 only from its release 14.
#[test]
fn a_breakout_of_tiles_in_godot_4_is_guarded() {
    if may_have("Godot 4, as `godot4`", "command -v godot4") {
        let game = "HOME=$PWD timeout 60 godot4 --headless --fixed-fps 60 -s tiles.gd";
        guards(game, &["object = \"Paddle\"\nsteer = 50"], &[("steer-sign", "wrong_angle", "Paddle")]);
    }
}

#[test]
fn the_unity_logger_compiles_and_writes_a_capture() {
    if has("Mono", "command -v mcs") {
        let line = "mcs -warnaserror -out:game.exe UnityLogger.cs UnityStubs.cs && mono game.exe && carom compare unity.jsonl --format json";
        let verdict = games().shell(line).json()["models"][0].take();
        // In 20 s it crosses the 7.5 between the walls 19 times, and the 5.5 between roof and floor 18 times or so.
        assert!(verdict["standing"] == "good" && (36..=39).contains(&verdict["judged"].as_u64().unwrap()), "{verdict}");
    }
}

#[test]
fn each_mistake_of_the_manual_is_named_at_any_size_and_none_in_a_sound_game() {
    if !has_python() {
        return;
    }
    let page = include_str!("../../docs/symptoms.md");
    let mistakes =
        Vec::from_iter(page.lines().filter_map(|line| line.split(" | ").nth(1)?.strip_prefix('`')?.strip_suffix('`')));
    assert_eq!(mistakes.len(), 10);
    let folder = games();
    for (mistake, scale) in mistakes.into_iter().chain(["none"]).flat_map(|it| [(it, 1.0), (it, 0.02)]) {
        let scale = if mistake == "whole_pixels" && scale < 1.0 { 0.7 } else { scale };
        let line =
            format!("python3 mistakes.py {mistake} {scale} > game.jsonl; carom compare game.jsonl --format json");
        let verdict = folder.shell(&line).json()["models"][0].take();
        assert_eq!(verdict["causes"][0]["cause"].as_str().unwrap_or("none"), mistake, "at {scale}");
        let is_harmless = ["damping", "dropped_remainder", "none"].contains(&mistake);
        assert_eq!(verdict["standing"], if is_harmless { "good" } else { "faulty" }, "{mistake} at {scale}");
    }
}
