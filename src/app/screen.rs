//! What a screen is, and what it is given.

use glam::DVec2;

use super::device::Device;
use super::dialog::Dialog;
use super::gui::Guard;
use super::profile::Profile;
use super::{Input, Route};
use crate::draw::{Aabb, Canvas};
use crate::link::Link;
use crate::workbench::Start;

/// Something that fills the window. Only the top of the stack is updated and drawn.
pub(crate) trait Screen {
    /// Takes the frame's input, moves time on, and lays out panels.
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition;

    /// What lies under the panels. It always follows an [`update`](Self::update).
    fn draw(&mut self) -> Canvas;

    /// The link that opens it again, for a browser's address bar.
    fn link(&self) -> Option<Link> {
        None
    }

    /// Whether it has opened something else since a link led to it, so that the address bar should drop that link.
    fn has_moved_on(&self) -> bool {
        false
    }

    /// Opens something else in place. Only the sandbox is asked to, since there is only ever one.
    fn load(&mut self, _start: Start) {}

    /// The last chance to store anything: the screen is leaving the stack, or the program may be ending.
    fn close(&mut self) {}
}

/// What comes after a frame.
pub(crate) enum Transition {
    Stay,
    /// Covers this screen, which waits as it is.
    Push(Route),
    Replace(Route),
    /// Returns to the screen beneath, or else to this one's [parent](Route::parent).
    Pop,
}

/// One turn of the window's loop.
pub(crate) struct Frame<'a> {
    pub egui: &'a egui::Context,
    /// What egui has no claim on.
    pub input: &'a Input,
    /// Seconds since the last frame, capped so that a stall is not made up for.
    pub dt: f64,
    /// Seconds since the window opened.
    pub now: f64,
    pub profile: &'a mut Profile,
    /// It goes up by itself when the screen changes.
    pub guard: &'a mut Guard,
    pub(super) dialog: &'a mut Dialog,
}

impl Frame<'_> {
    pub fn device(&self) -> Device {
        Device::of(self.egui)
    }

    /// What the panels laid out so far have left for the arena.
    pub fn viewport(&self) -> Aabb {
        bounds(self.egui.available_rect())
    }

    /// Lets the user pick a file with one of these extensions. It arrives as [`InputEvent::Opened`](super::InputEvent::Opened).
    pub fn ask_to_open(&mut self, extensions: &'static [&'static str]) {
        self.dialog.ask_to_open(extensions);
    }

    /// Lets the user say where to save, starting from `suggestion`, whose extension is kept. The answer arrives as
    /// [`InputEvent::SaveTo`](super::InputEvent::SaveTo). A browser downloads under that name without asking.
    pub fn ask_to_save(&mut self, suggestion: &std::path::Path) {
        self.dialog.ask_to_save(suggestion);
    }

    /// The same, but a browser too asks for a name.
    pub fn ask_to_save_as(&mut self, suggestion: &std::path::Path) {
        self.dialog.ask_to_save_as(suggestion);
    }
}

pub(super) fn point(position: egui::Pos2) -> DVec2 {
    DVec2::new(position.x.into(), position.y.into())
}

pub(super) fn position(point: DVec2) -> egui::Pos2 {
    egui::pos2(point.x as f32, point.y as f32)
}

pub(super) fn bounds(rect: egui::Rect) -> Aabb {
    Aabb { min: point(rect.min), max: point(rect.max).max(point(rect.min) + 1.0) }
}
