//! What a reflector is to the player of a board.

use crate::scene::Reflector;

/// A reflector that breaks. The first word of its name says which kind it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peg {
    Plain,
    /// It must be cleared.
    Marked,
    /// It charges the next ball.
    Power(Power),
}

/// A fault of the trigger rule, put to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    /// So fast that it tunnels.
    Bolt,
    /// So late that it is turned back inward at every bounce.
    Orbit,
    /// One ball under each of the three models.
    Split,
}

impl Power {
    pub const ALL: [Self; 3] = [Self::Bolt, Self::Orbit, Self::Split];

    pub fn word(self) -> &'static str {
        match self {
            Self::Bolt => "bolt",
            Self::Orbit => "orbit",
            Self::Split => "split",
        }
    }
}

impl Peg {
    /// `None` if it never breaks.
    pub fn of(reflector: &Reflector) -> Option<Self> {
        let mut kinds = Power::ALL.map(Self::Power).into_iter().chain([Self::Marked]);
        reflector.hits.map(|_| kinds.find(|kind| is_called(reflector, kind.word())).unwrap_or(Self::Plain))
    }

    /// What its name starts with.
    pub fn word(self) -> &'static str {
        match self {
            Self::Plain => "peg",
            Self::Marked => "marked",
            Self::Power(power) => power.word(),
        }
    }
}

pub(super) fn is_called(reflector: &Reflector, word: &str) -> bool {
    reflector.name.split(|letter: char| !letter.is_alphabetic()).next().is_some_and(|it| it.eq_ignore_ascii_case(word))
}
