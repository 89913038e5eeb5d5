//! What happens in a round, for the screen to show.

use glam::DVec2;

use super::peg::Peg;
use super::score::{Score, Trick};
use crate::world::Object;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub kind: MomentKind,
    pub time: f64,
    pub position: DVec2,
    /// The normal of what was hit, or else zero.
    pub normal: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MomentKind {
    /// A ball met a wall, or a reflector that did not break.
    Bounced(Object),
    /// `score` is as it stands afterwards.
    Broke {
        reflector: u32,
        peg: Peg,
        points: u64,
        score: Score,
    },
    Trick {
        trick: Trick,
        points: u64,
    },
    /// A reaction, by its index, has done its deed. `points` are what that scored.
    Reacted {
        reaction: u32,
        points: u64,
    },
    /// A reaction has brought a peg back.
    Regrew(u32),
    /// The score has come to a run's target. The board is won once the balls are down.
    Reached,
    Orbiting,
    /// A ball was stuck, and has begun to slip.
    Freed,
    /// The cup took a ball, and perhaps gave it back.
    Caught {
        is_returned: bool,
    },
    /// A ball reached the floor, or a zone took it.
    Sank,
    Won,
    Lost,
}
