//! The ways in to the shield game.

use crate::diagnostic::Diagnostic;
use crate::link::Link;

pub(crate) enum ShieldRoute {
    /// A new run.
    Play,
}

impl ShieldRoute {
    /// `None` if the link is not to the shield game. `#shield` is a scene of the gallery.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        (link.subject() == "shield-game").then_some(Ok(Self::Play))
    }
}
