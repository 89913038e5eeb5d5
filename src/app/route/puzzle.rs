//! The ways in to a puzzle.

use crate::diagnostic::Diagnostic;
use crate::gallery;
use crate::link::Link;
use crate::scene::Scene;

pub(crate) enum PuzzleRoute {
    /// A bundled level, counted from 0.
    Bundled(usize),
    /// Any scene, played as a level.
    TestPlay(Box<Scene>),
}

impl PuzzleRoute {
    /// `None` if the link is not to a puzzle.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        gallery::levels().position(|level| level.file.name == link.subject()).map(|index| Ok(Self::Bundled(index)))
    }
}
