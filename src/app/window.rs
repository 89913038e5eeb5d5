//! Opens the window and runs its loop.

#[cfg(test)]
pub(super) mod rig;
mod stack;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::miniquad::conf::{self, LinuxBackend};
use macroquad::prelude as quad;

use self::stack::Stack;
use super::dialog::Dialog;
use super::gui::{Guard, Gui};
use super::input::EguiCapture;
use super::painter::{self, Painter};
use super::profile::Profile;
use super::style::{self, color32};
use super::{Frame, Input, Route, Transition, platform};
use crate::draw::palette;

const SIZE: (i32, i32) = (1280, 720);
/// A longer frame is clamped to this, so that a stall is not made up for.
const MAX_FRAME_SECONDS: f64 = 0.1;
const FADE_SECONDS: f64 = 0.25;

/// Why the window could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("there is no display to open a window on ({0})")]
pub(crate) struct NoDisplay(String);

/// Shows `route` until the user quits. In a browser it returns at once, and the page keeps it going.
pub(crate) fn open(route: Route) -> Result<(), NoDisplay> {
    static OPENED: AtomicBool = AtomicBool::new(false);
    if platform::lacks_a_display() {
        return Err(NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()));
    }
    let conf = conf(if platform::is_x11() { LinuxBackend::X11Only } else { LinuxBackend::WaylandOnly });

    // A panic is the only way that miniquad reports a display or a driver that does not answer.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            report(info);
        }
    }));
    let session = async {
        OPENED.store(true, Ordering::Relaxed);
        platform::attach();
        App::new(route).run().await;
    };
    panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, session))).map_err(|cause| {
        if OPENED.load(Ordering::Relaxed) {
            panic::resume_unwind(cause);
        }
        let words = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        NoDisplay(words.unwrap_or("no reason was given").into())
    })
}

fn conf(linux_backend: LinuxBackend) -> macroquad::conf::Conf {
    let miniquad_conf = conf::Conf {
        window_title: "carom".into(),
        window_width: SIZE.0,
        window_height: SIZE.1,
        high_dpi: true,
        icon: None,
        platform: conf::Platform { linux_backend, linux_wm_class: "carom", ..Default::default() },
        ..Default::default()
    };
    macroquad::conf::Conf {
        miniquad_conf,
        draw_call_vertex_capacity: painter::MAX_VERTICES,
        draw_call_index_capacity: painter::MAX_INDICES,
        ..Default::default()
    }
}

struct App {
    stack: Stack,
    /// What the browser's history was last told of the stack.
    trail: platform::Trail,
    /// The next trail is a new entry in the history, however long it is.
    has_leapt: bool,
    gui: Gui,
    painter: Painter,
    input: Input,
    guard: Guard,
    dialog: Dialog,
    profile: Profile,
    /// What the last frame's panels left for the arena.
    free: egui::Rect,
    /// When the top screen came up.
    shown_at: f64,
}

impl App {
    fn new(route: Route) -> Self {
        Self {
            stack: Stack::new(route),
            trail: Vec::new(),
            has_leapt: false,
            gui: Gui::new(),
            painter: Painter::new(),
            input: Input::default(),
            guard: Guard::default(),
            dialog: Dialog::default(),
            profile: Profile::default(),
            free: egui::Rect::EVERYTHING,
            shown_at: quad::get_time(),
        }
    }

    async fn run(mut self) {
        quad::prevent_quit();
        while !quad::is_quit_requested() {
            self.frame();
            quad::next_frame().await;
        }
        self.stack.close();
    }

    fn frame(&mut self) {
        if let Some(visit) = platform::take_visit() {
            self.stack.visit(visit);
            (self.trail, self.dialog, self.shown_at) = (Vec::new(), Dialog::default(), quad::get_time());
            self.record_trail();
        }
        let screen = self.stack.top();
        let (mut events, modifiers) = self.gui.poll(&mut self.guard);
        events.extend(self.dialog.take_answer());
        self.input.modifiers = modifiers;
        self.input.admit(events, &EguiCapture { egui: &self.gui.context(), free: self.free });

        let (now, dt) = (quad::get_time(), f64::from(quad::get_frame_time()).clamp(0.0, MAX_FRAME_SECONDS));
        self.guard.advance(dt, self.gui.context().input(|input| input.pointer.any_down()));
        self.profile.refresh(now);
        let mut outcome = None;
        style::fit(&self.gui.context());
        self.gui.run(|egui| {
            let transition = screen.update(&mut Frame {
                egui,
                input: &self.input,
                dt,
                now,
                profile: &mut self.profile,
                guard: &mut self.guard,
                dialog: &mut self.dialog,
            });
            self.free = egui.available_rect();
            self.dialog.show(egui);
            let canvas = screen.draw();
            painter::label(&egui.layer_painter(egui::LayerId::background()), &canvas);
            fade_in(egui, (now - self.shown_at) / FADE_SECONDS);
            outcome = Some((transition, canvas));
        });
        let Some((transition, canvas)) = outcome else { return };
        quad::clear_background(palette::BACKDROP.0.into());
        self.painter.paint(&canvas);
        self.gui.paint();
        let stays = matches!(transition, Transition::Stay);
        // A slider may change the link in every frame, and browsers limit how often the address may change.
        if !stays || !self.gui.context().is_using_pointer() {
            self.record_trail();
        }
        if !stays {
            // The editor is at the bottom of the stack, but a browser's Back should lead from it to here.
            self.has_leapt = matches!(transition, Transition::Push(Route::Sandbox(_)));
            self.stack.follow(transition);
            self.guard.raise();
            self.shown_at = quad::get_time();
        }
    }

    fn record_trail(&mut self) {
        let trail = self.stack.trail();
        if trail != self.trail {
            platform::record_trail(&trail, std::mem::take(&mut self.has_leapt));
            self.trail = trail;
        }
    }
}

/// Veils the window with the backdrop, less as `progress` runs from 0 to 1.
fn fade_in(egui: &egui::Context, progress: f64) {
    if progress < 1.0 {
        let veil = color32(palette::BACKDROP.faded((1.0 - progress) * (1.0 - progress)));
        egui.debug_painter().rect_filled(egui.screen_rect(), 0.0, veil);
    }
}
