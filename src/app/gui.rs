//! Feeds the window's raw events to egui, and keeps them as [`InputEvent`]s for the screens.

pub(super) mod field;

use std::collections::BTreeMap;

use egui_miniquad::EguiMq;
use glam::DVec2;
use macroquad::input::{self, utils};
use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase, window};

use super::device::Device;
use super::painter::graphics;
use super::{Button, InputEvent, Key, Modifiers, platform, style};

/// What the wheel reports for one notch.
const NOTCH: f32 = if cfg!(target_arch = "wasm32") {
    100.0
} else if cfg!(target_os = "linux") {
    1.0
} else {
    120.0
};
const ZOOM_A_NOTCH: f64 = 1.15;

pub(super) struct Gui {
    egui: EguiMq,
    subscriber: usize,
    events: Vec<InputEvent>,
    pointer: DVec2,
    modifiers: Modifiers,
    /// The keys that are down, so that they can be let go when the window loses the focus.
    keys: Vec<Key>,
    fingers: BTreeMap<u64, DVec2>,
    /// Two fingers have touched, and not all have lifted.
    pinching: bool,
    /// What was last copied, while the keys that copied it may still be down.
    copied: Option<String>,
}

impl Gui {
    pub fn new() -> Self {
        let egui = EguiMq::new(graphics().quad_context);
        style::install(egui.egui_ctx());
        // Fingers are told apart here, so that the second one can pinch.
        input::simulate_mouse_with_touch(false);
        Self {
            egui,
            subscriber: utils::register_input_subscriber(),
            events: Vec::new(),
            pointer: DVec2::ZERO,
            modifiers: Modifiers::default(),
            keys: Vec::new(),
            fingers: BTreeMap::new(),
            pinching: false,
            copied: None,
        }
    }

    pub fn context(&self) -> egui::Context {
        self.egui.egui_ctx().clone()
    }

    /// What has happened since the last frame, and the modifiers that it leaves down.
    pub fn poll(&mut self) -> (Vec<InputEvent>, Modifiers) {
        // egui-miniquad reports the screen's density only when it changes.
        let context = self.context();
        if context.native_pixels_per_point().is_none() {
            context.set_zoom_factor(window::dpi_scale());
        } else {
            context.set_zoom_factor(1.0);
        }
        let subscriber = self.subscriber;
        utils::repeat_all_miniquad_input(self, subscriber);
        self.events.extend(platform::arrivals().into_iter().map(InputEvent::Opened));
        (std::mem::take(&mut self.events), self.modifiers)
    }

    /// Runs one pass of egui.
    pub fn run(&mut self, mut lay_out: impl FnMut(&egui::Context)) {
        self.egui.run(graphics().quad_context, |_, context| {
            lay_out(context);
            for command in context.output(|output| output.commands.clone()) {
                if let egui::OutputCommand::CopyText(text) = command {
                    #[cfg(target_arch = "wasm32")]
                    platform::copy(&text);
                    self.copied = Some(text);
                }
            }
        });
        // macroquad's own toolkit empties the clipboard on every frame that Ctrl+C or Ctrl+X is held.
        if let Some(text) = &self.copied {
            window::clipboard_set(text);
        }
        self.copied.take_if(|_| !self.keys.iter().any(|key| matches!(key, Key::C | Key::X)));
    }

    pub fn paint(&mut self) {
        let mut graphics = graphics();
        graphics.flush();
        self.egui.draw(graphics.quad_context);
    }

    fn points(&self, x: f32, y: f32) -> DVec2 {
        DVec2::new(x.into(), y.into()) / f64::from(self.egui.egui_ctx().pixels_per_point())
    }

    /// X11 reports the modifiers as they were before the event, which is wrong for a modifier's own key.
    fn note_modifiers(&mut self, key: Key, mut held: KeyMods, down: bool) -> KeyMods {
        match key {
            Key::LeftShift | Key::RightShift => held.shift = down,
            Key::LeftControl | Key::RightControl => held.ctrl = down,
            Key::LeftAlt | Key::RightAlt => held.alt = down,
            Key::LeftSuper | Key::RightSuper => held.logo = down,
            _ => {}
        }
        let command = if cfg!(target_os = "macos") { held.logo } else { held.ctrl };
        self.modifiers = Modifiers { shift: held.shift, command, alt: held.alt };
        held
    }

    /// The point between the first two fingers, and the gap between them.
    fn pinch(&self) -> Option<(DVec2, f64)> {
        let mut fingers = self.fingers.values();
        let (&one, &other) = (fingers.next()?, fingers.next()?);
        Some((one.midpoint(other), one.distance(other).max(1.0)))
    }
}

impl EventHandler for Gui {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.egui.mouse_motion_event(x, y);
        let at = self.points(x, y);
        self.events.push(InputEvent::Moved { at, by: at - std::mem::replace(&mut self.pointer, at) });
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.egui.mouse_wheel_event(x / NOTCH, y / NOTCH);
        let factor = libm::pow(ZOOM_A_NOTCH, (y / NOTCH).into());
        self.events.push(InputEvent::Navigated { at: self.pointer, shift: DVec2::ZERO, factor });
    }

    fn mouse_button_down_event(&mut self, button: Button, x: f32, y: f32) {
        if button != Button::Unknown {
            self.mouse_motion_event(x, y);
            self.egui.mouse_button_down_event(button, x, y);
            self.events.push(InputEvent::Pressed { button, at: self.pointer, modifiers: self.modifiers });
        }
    }

    fn mouse_button_up_event(&mut self, button: Button, x: f32, y: f32) {
        if button != Button::Unknown {
            self.egui.mouse_button_up_event(button, x, y);
            self.events.push(InputEvent::Released { button, at: self.points(x, y), modifiers: self.modifiers });
        }
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        let before = self.pinch();
        match phase {
            TouchPhase::Started | TouchPhase::Moved => self.fingers.insert(id, self.points(x, y)),
            TouchPhase::Ended | TouchPhase::Cancelled => self.fingers.remove(&id),
        };
        Device::set_touch(&self.context(), true);
        self.events.push(InputEvent::Finger { id, at: self.fingers.get(&id).copied() });
        if !self.pinching && (self.fingers.len() > 1 || phase == TouchPhase::Cancelled) {
            self.pinching = true;
            self.egui.mouse_button_up_event(Button::Left, -1.0, -1.0);
            self.events.push(InputEvent::Cancelled);
        }
        match (phase, before, self.pinch()) {
            (TouchPhase::Moved, Some((from, narrow)), Some((at, wide))) => {
                self.events.push(InputEvent::Navigated { at, shift: at - from, factor: wide / narrow });
            }
            _ if self.pinching => self.pinching = !self.fingers.is_empty(),
            (TouchPhase::Started, ..) => self.mouse_button_down_event(Button::Left, x, y),
            (TouchPhase::Moved, ..) => self.mouse_motion_event(x, y),
            _ => self.mouse_button_up_event(Button::Left, x, y),
        }
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.egui.char_event(character);
    }

    fn key_down_event(&mut self, key: Key, held: KeyMods, repeat: bool) {
        let held = self.note_modifiers(key, held, true);
        self.egui.key_down_event(key, held);
        self.events.push(InputEvent::KeyDown { key, modifiers: self.modifiers, repeat });
        if !self.keys.contains(&key) {
            self.keys.push(key);
        }
    }

    fn key_up_event(&mut self, key: Key, held: KeyMods) {
        let held = self.note_modifiers(key, held, false);
        self.egui.key_up_event(key, held);
        self.events.push(InputEvent::KeyUp { key });
        self.keys.retain(|&down| down != key);
    }

    /// miniquad's name for losing the focus.
    fn window_minimized_event(&mut self) {
        self.events.push(InputEvent::FocusLost);
        for key in self.keys.clone() {
            self.key_up_event(key, KeyMods::default());
        }
    }
}
