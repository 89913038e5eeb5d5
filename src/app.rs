//! The window: a stack of screens over macroquad and egui.

mod comparison;
mod dialog;
mod feel;
mod gui;
mod hud;
mod input;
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

/// A screen, by what it opens on. Screens ask for one another through this, and so never import one another.
pub(crate) enum Route {
    Sandbox(Box<crate::workbench::Start>),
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
    fn screen(self) -> Box<dyn Screen> {
        match self {
            Self::Sandbox(start) => Box::new(sandbox::Sandbox::new(*start)),
            Self::Menu => Box::new(menu::Menu::new()),
            Self::Level(index) => puzzle::bundled(index),
            Self::TestPlay(scene) => puzzle::custom(*scene),
            Self::Shield => shield::open(),
            Self::Notice(why) => Box::new(hud::Notice(why)),
        }
    }
}
