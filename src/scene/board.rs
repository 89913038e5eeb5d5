//! What makes a scene a board of Cascade.

use super::keys::{Choice, Keys, Visitor};
use super::limits::Interval;

const SCORE: Interval = Interval::new(0.0, 1e9);

/// The `[board]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoardTable {
    pub mood: Mood,
    /// The score that earns a star.
    pub score: u32,
}

impl Default for BoardTable {
    fn default() -> Self {
        Self { mood: Mood::Night, score: 6000 }
    }
}

/// The colours of a board's sky and plain pegs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Night,
    Sea,
    Forest,
    Dusk,
    Candy,
    Frost,
}

impl Choice for Mood {
    const CHOICES: &[(&str, Self)] = &[
        ("night", Self::Night),
        ("sea", Self::Sea),
        ("forest", Self::Forest),
        ("dusk", Self::Dusk),
        ("candy", Self::Candy),
        ("frost", Self::Frost),
    ];
}

impl Keys for BoardTable {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.needs_version(2, true);
        visit.optional("mood", &mut self.mood, usual.mood, (), "The colours of its sky and its plain pegs.");
        visit.optional("score", &mut self.score, usual.score, SCORE, "The score that earns a star.");
    }
}
