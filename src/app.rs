//! The window: a stack of screens over macroquad and egui.

mod comparison;
mod diagram;
mod dialog;
mod feel;
mod gui;
mod hud;
mod input;
mod lab;
mod menu;
mod pacer;
mod painter;
pub(crate) mod platform;
mod profile;
mod puzzle;
mod sandbox;
mod screen;
mod shield;
mod sound;
mod style;
mod timeline;
mod window;

pub(crate) use input::{Button, Input, InputEvent, Key, Modifiers};
pub(crate) use screen::{Frame, Screen, Transition};
pub(crate) use window::open;

use crate::diagnostic::Diagnostic;
use crate::gallery;
use crate::lab::LabSetup;
use crate::link::Link;
use crate::workbench::{Source, Start};

/// A screen, by what it opens on. Screens ask for one another through this, and so never import one another.
pub(crate) enum Route {
    Sandbox(Box<Start>),
    /// `is_alone` if there is no sandbox beneath it to go back to.
    Lab {
        setup: Box<LabSetup>,
        is_alone: bool,
    },
    /// The way in to both games.
    Menu,
    /// A bundled level, counted from 0.
    Level(usize),
    /// Any scene, played as a level.
    TestPlay(Box<crate::Scene>),
    Shield,
    /// Why a game cannot go on.
    Notice(String),
}

impl Route {
    /// The sandbox, where the user last was.
    pub fn home() -> Self {
        Self::Sandbox(Box::new(Source::Resume(Box::new(Source::Bundled(gallery::DEMO))).into()))
    }

    /// `None` if the link is not to the lab.
    pub fn to_lab(link: &Link) -> Option<Result<Self, Diagnostic>> {
        Some(LabSetup::from_link(link)?.map(|setup| Self::Lab { setup: Box::new(setup), is_alone: true }))
    }

    fn screen(self) -> Box<dyn Screen> {
        match self {
            Self::Sandbox(start) => Box::new(sandbox::Sandbox::new(*start)),
            Self::Lab { setup, is_alone } => lab::open(*setup, is_alone),
            Self::Menu => Box::new(menu::Menu::new()),
            Self::Level(index) => puzzle::bundled(index),
            Self::TestPlay(scene) => puzzle::custom(*scene),
            Self::Shield => shield::open(),
            Self::Notice(why) => Box::new(hud::Notice(why)),
        }
    }
}
