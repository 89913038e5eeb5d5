//! The colours that a scene can name.

use serde::{Deserialize, Serialize};

use super::keys::{Choice, Visitor};

/// A colour by name. Each picture has its own shade of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum Hue {
    Red,
    Amber,
    Yellow,
    Green,
    Blue,
    Violet,
    Pink,
    Brown,
    White,
    Black,
}

impl Hue {
    /// The colour of the ball at this place in a list of names. Black is left out, as it is lost on a dark table.
    pub(crate) fn nth(place: usize) -> Self {
        const UNLIKE_THE_LAST: [Hue; 9] =
            [Hue::Red, Hue::Blue, Hue::Yellow, Hue::Green, Hue::Violet, Hue::Amber, Hue::White, Hue::Pink, Hue::Brown];
        UNLIKE_THE_LAST[place % UNLIKE_THE_LAST.len()]
    }
}

impl Choice for Hue {
    const CHOICES: &[(&str, Self)] = &[
        ("red", Self::Red),
        ("amber", Self::Amber),
        ("yellow", Self::Yellow),
        ("green", Self::Green),
        ("blue", Self::Blue),
        ("violet", Self::Violet),
        ("pink", Self::Pink),
        ("brown", Self::Brown),
        ("white", Self::White),
        ("black", Self::Black),
    ];
    const HINTS: &[(&str, &str)] = &[("orange", "write \"amber\""), ("purple", "write \"violet\"")];
}

/// Visits the keys that reflectors and zones share with regard to play.
pub(super) fn piece_keys(visit: &mut impl Visitor, color: &mut Option<Hue>, off: &mut bool) {
    visit.since(3, "color", color, None, (), "Its colour.");
    visit.since(3, "off", off, false, (), "Whether it does nothing until a reaction switches it on.");
}
