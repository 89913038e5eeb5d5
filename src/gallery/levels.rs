//! The bundled levels, in the order of play.

use super::{Bundled, Staging};

/// A level's scene file, and a replay that wins it with three stars.
pub(crate) struct BundledLevel {
    pub file: Bundled,
    pub solution: &'static str,
}

/// Levels that teach one idea.
pub(crate) struct Chapter {
    pub title: &'static str,
    pub about: &'static str,
    pub levels: &'static [BundledLevel],
}

macro_rules! chapter {
    ($title:literal, $about:literal: $($name:literal),+) => {
        Chapter {
            title: $title,
            about: $about,
            levels: &[$(BundledLevel {
                file: Bundled {
                    name: $name,
                    source: include_str!(concat!("../../assets/levels/", $name, ".toml")),
                    staging: Staging::exact(0),
                },
                solution: include_str!(concat!("../../assets/levels/", $name, ".replay")),
            }),+],
        }
    };
}

pub(crate) static CHAPTERS: [Chapter; 5] = [
    chapter!("Bank shots", "Walls, discs, curves and mirrors.":
        "first-bank", "zigzag", "round-trip", "mirror", "three-cushion", "whisper", "dog-leg"),
    chapter!("Colours", "A coloured wall stops only its own colour.":
        "colour-bar", "two-guns", "sorter", "pocket", "stained-glass", "prism", "ghost-step"),
    chapter!("Moving parts", "Aim, and pick your moment.":
        "sliding-door", "windmill", "ferry", "keyhole", "batter", "clockwork", "three-judges"),
    chapter!("Gravity", "Arcs, bounces and bowls.":
        "lob", "skipping-stone", "trampoline", "hoops", "half-pipe", "staircase", "grand-carom"),
    chapter!("Ice and grit", "Each shot changes the field for the next.":
        "icebreaker", "grit", "two-birds", "thin-ice", "trapdoor", "grindstone", "thaw"),
];

pub(crate) fn levels() -> impl Iterator<Item = &'static BundledLevel> {
    CHAPTERS.iter().flat_map(|chapter| chapter.levels)
}
