//! Opens the window and runs its loop.

use macroquad::miniquad::conf;
use macroquad::prelude as quad;

use super::dialog::Dialog;
use super::gui::Gui;
use super::input::Claims;
use super::painter::{self, Painter};
use super::style::color32;
use super::{Frame, Input, Route, Screen, Transition};
use crate::draw::palette;

const SIZE: (i32, i32) = (1280, 720);
/// A frame that took longer than this is treated as if it had not.
const LONGEST_FRAME: f64 = 0.1;
const FADE_SECONDS: f64 = 0.25;

/// Shows `route` until the user quits. In a browser it returns at once, and the page keeps it going.
pub(crate) fn open(route: Route) {
    let miniquad_conf = conf::Conf {
        window_title: "carom".into(),
        window_width: SIZE.0,
        window_height: SIZE.1,
        high_dpi: true,
        icon: None,
        platform: conf::Platform {
            linux_backend: match std::env::var_os("DISPLAY") {
                Some(name) if !name.is_empty() => conf::LinuxBackend::X11Only,
                _ => conf::LinuxBackend::WaylandOnly,
            },
            linux_wm_class: "carom",
            ..Default::default()
        },
        ..Default::default()
    };
    let conf = macroquad::conf::Conf {
        miniquad_conf,
        draw_call_vertex_capacity: painter::MOST_VERTICES,
        draw_call_index_capacity: painter::MOST_INDICES,
        ..Default::default()
    };
    macroquad::Window::from_config(conf, async {
        quad::prevent_quit();
        let mut window = Window::new(route);
        while !window.screens.is_empty() && !quad::is_quit_requested() {
            window.frame();
            quad::next_frame().await;
        }
        window.screens.iter_mut().rev().for_each(|screen| screen.close());
    });
}

struct Window {
    screens: Vec<Box<dyn Screen>>,
    gui: Gui,
    painter: Painter,
    input: Input,
    dialog: Dialog,
    /// What the last frame's panels left for the arena.
    free: egui::Rect,
    /// When the top screen came up.
    shown_at: f64,
}

impl Window {
    fn new(route: Route) -> Self {
        Self {
            screens: vec![route.screen()],
            gui: Gui::new(),
            painter: Painter::new(),
            input: Input::default(),
            dialog: Dialog::default(),
            free: egui::Rect::EVERYTHING,
            shown_at: quad::get_time(),
        }
    }

    fn frame(&mut self) {
        let Some(screen) = self.screens.last_mut() else { return };
        let (mut events, modifiers) = self.gui.poll();
        events.extend(self.dialog.take_answer());
        self.input.modifiers = modifiers;
        self.input.admit(events, &Claims { egui: &self.gui.context(), free: self.free });

        let (now, dt) = (quad::get_time(), f64::from(quad::get_frame_time()).clamp(0.0, LONGEST_FRAME));
        let mut outcome = None;
        self.gui.run(|egui| {
            let transition = screen.update(&mut Frame { egui, input: &self.input, dt, now, dialog: &mut self.dialog });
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
        self.follow(transition);
    }

    fn follow(&mut self, transition: Transition) {
        let (leaves, next) = match transition {
            Transition::Stay => return,
            Transition::Push(route) => (false, Some(route)),
            Transition::Replace(route) => (true, Some(route)),
            Transition::Pop => (true, None),
        };
        if let Some(mut screen) = self.screens.pop_if(|_| leaves) {
            screen.close();
        }
        self.screens.extend(next.map(Route::screen));
        self.shown_at = quad::get_time();
    }
}

/// Veils the window with the backdrop, less as `progress` runs from 0 to 1.
fn fade_in(egui: &egui::Context, progress: f64) {
    if progress < 1.0 {
        let veil = color32(palette::BACKDROP.faded((1.0 - progress) * (1.0 - progress)));
        egui.debug_painter().rect_filled(egui.screen_rect(), 0.0, veil);
    }
}
