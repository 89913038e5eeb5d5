//! The window: a stack of screens over macroquad and egui.

mod comparison;
mod dialog;
mod gui;
mod input;
mod painter;
pub(crate) mod platform;
pub(crate) mod sandbox;
mod screen;
mod style;
mod timeline;
mod window;

pub(crate) use input::{Button, Event, Input, Key, Modifiers};
pub(crate) use screen::{Frame, Screen, Transition};
pub(crate) use window::open;

/// A screen, by what it opens on. Screens ask for one another through this, and so never import one another.
pub(crate) enum Route {
    Sandbox(Box<sandbox::Start>),
}

impl Route {
    fn screen(self) -> Box<dyn Screen> {
        match self {
            Self::Sandbox(start) => Box::new(sandbox::Sandbox::new(*start)),
        }
    }
}
