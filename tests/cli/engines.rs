//! The manual's worked example, and the loggers, in real engines.

use std::fs;

use crate::Folder;
use crate::tools::has;

fn has_pymunk() -> bool {
    has("Python with pymunk", "python3 -c 'import pymunk'")
}

/// Runs the page's shell blocks as one script. The first installs, which is left to `.ci/run`.
#[test]
fn the_worked_example_goes_green_and_red_as_its_page_says() {
    if !has_pymunk() {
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
    let printed = folder.shell(&format!("set -e; ln -s . examples\n{script}")).ok();
    // Their figures are the engine's, and may change with its version.
    for words in ["4 ok", "the first: tunnelled at `glass`", "first differs at tick", "1 blessed"] {
        assert!(printed.contains(words), "{printed}");
    }
    assert!(folder.read("my-game/diff.svg").contains("<polyline"));
}

/// The wall that both small games have, and the bounce that they must show.
const WALL: &str = "
    reflector = [{ name = 'wall', shape = 'box', center = [3.6, 0], size = [1, 10] }]
    expect = [
        { event = 'bounce', object = 'wall', missile = 0, by = 0.55, at_least = 1, at_most = 1 },
        { event = 'bounce', by = 0.45, at_most = 0 },
        { figure = 'angle_error_deg.max', at_most = 0.1 },
        { figure = 'faults', at_most = 0 },
    ]";

fn logs_the_bounce(logger: &str, commands: &str) {
    let folder = Folder::copy_of("tests/cli/games");
    folder.write(logger, fs::read(format!("{}/examples/loggers/{logger}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    folder.write("wall.toml", WALL);
    assert!(folder.shell(commands).ok().ends_with("4 ok\n"));
}

#[test]
fn the_planck_logger_writes_a_log_that_carom_reads() {
    if has("Node.js with planck", "node -e 'require(\"planck\")'") {
        logs_the_bounce("planck_logger.mjs", "node planck.cjs > game.csv && carom check wall.toml --trace game.csv");
    }
}

#[test]
fn the_godot_logger_writes_a_log_that_carom_reads() {
    if has("Godot 3", "command -v godot3-server") {
        logs_the_bounce(
            "godot_logger.gd",
            "HOME=$PWD timeout 60 godot3-server --fixed-fps 60 -s godot.gd > game.log && \
             carom check wall.toml --trace game.log --scale 0.01 --row 'carom {tick} {missile} {x} {y} {vx} {vy}'",
        );
    }
}
