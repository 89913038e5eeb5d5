//! The screens, by what they open on, and the links that lead to them.

mod cascade;
mod puzzle;
mod run;
mod shield;
mod table;

pub(crate) use self::cascade::CascadeRoute;
pub(crate) use self::puzzle::PuzzleRoute;
pub(crate) use self::run::{KeptRun, RunRoute};
pub(crate) use self::shield::ShieldRoute;
pub(crate) use self::table::{TableOrigin, TableRoute};
use crate::diagnostic::Diagnostic;
use crate::gallery;
use crate::lab::LabSetup;
use crate::link::Link;
use crate::workbench::{Source, Start};

const GAMES: &str = "games";
/// The field that marks a link as the editor's test-play, so that a reload does not make it a shared game.
const TEST: &str = "test";

/// Screens ask for one another through this, and so never import one another.
pub(crate) enum Route {
    Sandbox(Box<Start>),
    Lab(Box<LabSetup>),
    /// The way in to the games.
    Menu,
    Cascade(CascadeRoute),
    Run(RunRoute),
    Puzzle(PuzzleRoute),
    Shield(ShieldRoute),
    Table(TableRoute),
    /// Why a game cannot go on.
    Notice(String),
}

impl Route {
    /// The sandbox, where the user last was.
    pub fn home() -> Self {
        Self::Sandbox(Box::new(Source::Resume(Box::new(Source::Bundled(gallery::DEMO))).into()))
    }

    pub fn menu_link() -> Link {
        Link::to(GAMES)
    }

    /// `None` if the link leads to no screen but the sandbox.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        let route = (link.subject() == GAMES)
            .then_some(Ok(Self::Menu))
            .or_else(|| Some(LabSetup::from_link(link)?.map(|setup| Self::Lab(Box::new(setup)))))
            .or_else(|| Some(CascadeRoute::from_link(link)?.map(Self::Cascade)))
            .or_else(|| Some(RunRoute::from_link(link)?.map(Self::Run)))
            .or_else(|| Some(PuzzleRoute::from_link(link)?.map(Self::Puzzle)))
            .or_else(|| Some(ShieldRoute::from_link(link)?.map(Self::Shield)))
            .or_else(|| Some(TableRoute::from_link(link)?.map(Self::Table)))?;
        Some(if link.get(TEST).is_some() { route.map(Self::tested) } else { route })
    }

    /// The link to a test-play of the scene that `link` carries.
    pub fn test_link(mut link: Link) -> Link {
        link.set(TEST, "");
        link
    }

    /// The same game, as a test-play.
    fn tested(self) -> Self {
        match self {
            Self::Cascade(CascadeRoute::Shared(scene)) => Self::Cascade(CascadeRoute::TestPlay(scene)),
            Self::Puzzle(route) => Self::Puzzle(route.tested()),
            Self::Table(route) => Self::Table(TableRoute { origin: TableOrigin::TestPlay, ..route }),
            other => other,
        }
    }

    /// Where Back leads from here, if this is the first screen that the user sees.
    pub(super) fn parent(&self) -> Option<Self> {
        match self {
            Self::Sandbox(_) => None,
            Self::Lab(_) | Self::Menu | Self::Notice(_) => Some(Self::home()),
            Self::Cascade(_) | Self::Run(_) | Self::Puzzle(_) | Self::Shield(_) | Self::Table(_) => Some(Self::Menu),
        }
    }
}
