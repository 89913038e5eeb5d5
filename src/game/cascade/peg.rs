//! What a reflector is to the player of a board.

use crate::scene::{BoardRole, Choice, Reflector};

/// A reflector that breaks.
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
        reflector.hits.map(|_| kinds.find(|kind| kind.role() == reflector.role).unwrap_or(Self::Plain))
    }

    pub fn role(self) -> Option<BoardRole> {
        match self {
            Self::Plain => None,
            Self::Marked => Some(BoardRole::Marked),
            Self::Power(Power::Bolt) => Some(BoardRole::Bolt),
            Self::Power(Power::Orbit) => Some(BoardRole::Orbit),
            Self::Power(Power::Split) => Some(BoardRole::Split),
        }
    }

    /// `peg` as one of this kind, with a name that says so for reactions to match.
    pub(super) fn cast(self, peg: Reflector, number: usize) -> Reflector {
        let name = format!("peg-{}-{number}", self.role().map_or("plain", Choice::word));
        Reflector { name, role: self.role(), ..peg }
    }
}
