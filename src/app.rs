//! The window: a stack of screens over macroquad and egui.

mod board_picture;
mod cascade;
mod comparison;
mod device;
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
mod route;
mod sandbox;
mod screen;
mod shell;
mod shield;
mod sound;
mod style;
mod table;
mod timeline;
mod window;

pub(crate) use input::{Button, Input, InputEvent, Key, Modifiers};
pub(crate) use route::{CascadeRoute, KeptRun, PuzzleRoute, Route, RunRoute, ShieldRoute, TableRoute};
pub(crate) use screen::{Frame, Screen, Transition};
pub(crate) use window::open;

impl Route {
    fn open(self) -> Box<dyn Screen> {
        match self {
            Self::Sandbox(start) => Box::new(sandbox::Sandbox::new(*start)),
            Self::Lab(setup) => lab::open(*setup),
            Self::Menu => Box::new(menu::Menu::new()),
            Self::Cascade(route) => cascade::open(route),
            Self::Run(route) => cascade::run::open(route),
            Self::Puzzle(route) => puzzle::open(route),
            Self::Shield(route) => shield::open(route),
            Self::Table(route) => table::open(route),
            Self::Notice(why) => Box::new(hud::Notice(why)),
        }
    }
}
