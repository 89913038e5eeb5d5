//! The bundled boards of Cascade, in the order of play.

use super::{Bundled, Staging};

macro_rules! board {
    ($name:literal, $($path:literal),+) => {
        Bundled { name: $name, source: include_str!(concat!("../../assets/", $($path),+)), staging: Staging::exact(0) }
    };
}

macro_rules! boards {
    ($($name:literal),+) => {
        &[$(board!($name, "boards/", $name, ".toml")),+]
    };
}

/// What a new board starts from.
pub(crate) static NEW_BOARD: Bundled = board!("my-board", "new-board.toml");

#[rustfmt::skip]
static BOARDS: &[Bundled] = boards![
    "heart", "smile", "goldfish", "cherries", "toadstool", "umbrella", "butterfly", "sailboat",
    "snowman", "crab", "alarm-clock", "big-wheel", "balloon", "owl", "rocket", "saturn",
    "sunflower", "cat", "alien", "ice-cream", "octopus", "robot", "castle", "skull"
];

pub(crate) fn boards() -> &'static [Bundled] {
    BOARDS
}
