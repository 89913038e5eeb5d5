//! The program, run as a user runs it: from a folder of their own, with no display.

mod bench;
mod boards;
mod captures;
mod cases;
mod check;
mod compare;
mod corrections;
mod engines;
mod folder;
mod frame;
mod guard;
mod import;
mod layers;
mod library;
mod logs;
mod manual;
mod overwriting;
mod pins;
mod ports;
mod render;
mod replays;
mod run;
mod solve;
mod sweep;
mod tools;

use folder::Folder;

/// The missile meets the disc head on after 3.9 / 5 s, in tick 47.
const HEAD_ON: &str = "\
[[reflector]]
center = [0, 0]
radius = 1

[[missile]]
position = [-5, 0]
velocity = [5, 0]
";
