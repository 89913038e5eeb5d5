//! Feeds the window's raw events to egui, and keeps them as [`InputEvent`]s for the screens.

pub(super) mod field;
mod fonts;
mod guard;
mod keyboard;
mod queue;
pub(super) mod rail;

use std::collections::BTreeMap;

use egui_miniquad::EguiMq;
use glam::DVec2;
use macroquad::miniquad::{KeyMods, TouchPhase, window};

use self::fonts::FallbackFonts;
pub(crate) use self::guard::Guard;
pub(super) use self::guard::Press;
use self::keyboard::{Keyboard, Stroke};
use self::queue::{Queue, RawEvent};
use super::device::Device;
use super::input::field_with_focus;
use super::painter::graphics;
use super::{Button, InputEvent, Key, Modifiers, platform, style};

const ZOOM_A_NOTCH: f64 = 1.15;
/// The id of the mouse's touches.
const MOUSE: u64 = u64::MAX;

pub(super) struct Gui {
    egui: EguiMq,
    queue: Queue,
    events: Vec<InputEvent>,
    keyboard: Keyboard,
    fonts: FallbackFonts,
    pointer: DVec2,
    /// What the wheel reports for one notch.
    notch: f32,
    fingers: BTreeMap<u64, DVec2>,
    /// Two fingers have touched, and not all have lifted.
    pinching: bool,
    /// What was last copied, while the keys that copied it may still be down.
    copied: Option<String>,
}

impl Gui {
    pub fn new() -> Self {
        let egui = EguiMq::new(graphics().quad_context);
        let (context, wheel) = (egui.egui_ctx(), platform::wheel());
        style::install(context);
        context.options_mut(|options| options.line_scroll_speed = wheel.points);
        Device::set_touch(context, platform::is_touch_screen());
        Self {
            egui,
            queue: Queue::new(platform::is_x11()),
            events: Vec::new(),
            keyboard: Keyboard::default(),
            fonts: FallbackFonts::default(),
            pointer: DVec2::ZERO,
            notch: wheel.notch,
            fingers: BTreeMap::new(),
            pinching: false,
            copied: None,
        }
    }

    pub fn context(&self) -> egui::Context {
        self.egui.egui_ctx().clone()
    }

    /// What has happened since the last frame, and the modifiers that it leaves down.
    pub fn poll(&mut self, guard: &mut Guard) -> (Vec<InputEvent>, Modifiers) {
        // egui-miniquad reports the screen's density only when it changes.
        let context = self.context();
        if context.native_pixels_per_point().is_none() {
            context.set_zoom_factor(window::dpi_scale());
        } else {
            context.set_zoom_factor(1.0);
        }
        self.queue.fill();
        self.take_events(&context, guard);
        for arrival in platform::arrivals() {
            match arrival {
                InputEvent::Pasted(text) if field_with_focus(&context).is_some() => self.paste_in_field(&text),
                arrival => self.events.push(arrival),
            }
        }
        (std::mem::take(&mut self.events), self.keyboard.modifiers)
    }

    /// Runs one pass of egui.
    pub fn run(&mut self, mut lay_out: impl FnMut(&egui::Context)) {
        self.egui.run(graphics().quad_context, |_, context| {
            lay_out(context);
            self.fonts.update(context);
            platform::offer_keyboard(field::typing(context));
            for command in context.output(|output| output.commands.clone()) {
                if let egui::OutputCommand::CopyText(text) = command {
                    platform::copy(&text);
                    self.copied = Some(text);
                }
            }
        });
        // A finger that has lifted is nowhere, and egui-miniquad has no way to say so.
        let context = self.context();
        if Device::of(&context).is_touch && self.fingers.is_empty() {
            context.input_mut(|input| input.pointer = egui::PointerState::default());
        }
        // macroquad's own toolkit empties the clipboard on every frame that Ctrl+C or Ctrl+X is held.
        if let Some(text) = &self.copied {
            window::clipboard_set(text);
        }
        self.copied.take_if(|_| !self.keyboard.down.iter().any(|stroke| matches!(stroke.reported, Key::C | Key::X)));
    }

    pub fn paint(&mut self) {
        let mut graphics = graphics();
        graphics.flush();
        self.egui.draw(graphics.quad_context);
    }

    /// egui moves the focus before a field sees the frame's text. So that quick typing lands where it was meant to,
    /// whatever leaves a field has a frame to itself.
    fn take_events(&mut self, context: &egui::Context, guard: &mut Guard) {
        let field = field_with_focus(context);
        let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
        let mut has_typed = false;
        while let Some(&event) = self.queue.events.front() {
            let (leaves_field, is_command) = match event {
                RawEvent::KeyDown { key, typed, held, .. } if field.is_some() => {
                    let (place, held) = (platform::place_of(key, typed), keyboard::modifiers(key, held, true));
                    let is_command = keyboard::is_command(keyboard::meaning(place, typed, held).0, held) && !is_modal;
                    (is_command || matches!(key, Key::Tab | Key::Enter | Key::KpEnter | Key::Escape), is_command)
                }
                RawEvent::KeyDown { key, .. } => (key == Key::Tab, false),
                RawEvent::ButtonDown(..) | RawEvent::Touch(TouchPhase::Started, ..) => (field.is_some(), false),
                _ => (false, false),
            };
            if leaves_field && has_typed {
                break;
            }
            // The field commits in this frame, and the command follows in the next.
            if let Some(field) = field.filter(|_| is_command) {
                context.memory_mut(|memory| memory.surrender_focus(field));
                break;
            }
            self.queue.events.pop_front();
            if !self.press_of(event).is_some_and(|press| guard.stops(press)) {
                self.take(event);
            }
            has_typed |= matches!(event, RawEvent::KeyDown { .. } | RawEvent::Typed(_));
            if leaves_field {
                break;
            }
        }
    }

    fn press_of(&self, event: RawEvent) -> Option<Press> {
        match event {
            RawEvent::KeyDown { key, repeat: false, .. } => Some(Press::Key(key)),
            RawEvent::ButtonDown(Button::Left, pixel) | RawEvent::Touch(TouchPhase::Started, _, pixel) => {
                Some(Press::At(self.points(pixel)))
            }
            _ => None,
        }
    }

    fn take(&mut self, event: RawEvent) {
        let as_touch = match event {
            RawEvent::ButtonDown(Button::Left, pixel) => Some((MOUSE, TouchPhase::Started, pixel)),
            RawEvent::Motion(pixel) => Some((MOUSE, TouchPhase::Moved, pixel)),
            RawEvent::ButtonUp(Button::Left, pixel) => Some((MOUSE, TouchPhase::Ended, pixel)),
            RawEvent::Touch(phase, id, pixel) => Some((id, phase, pixel)),
            _ => None,
        };
        let as_touch = as_touch.map(|(id, phase, pixel)| InputEvent::Touch { id, phase, at: self.points(pixel) });
        self.events.extend(as_touch);
        match event {
            RawEvent::Motion(_) | RawEvent::ButtonDown(..) => Device::set_touch(&self.context(), false),
            RawEvent::Touch(..) => Device::set_touch(&self.context(), true),
            _ => {}
        }
        match event {
            RawEvent::Motion(pixel) => self.move_to(pixel),
            RawEvent::ButtonDown(button, pixel) => self.press(button, pixel),
            RawEvent::ButtonUp(button, pixel) => self.release(button, pixel),
            RawEvent::Wheel([x, y]) => {
                self.egui.mouse_wheel_event(x / self.notch, y / self.notch);
                let factor = libm::pow(ZOOM_A_NOTCH, (y / self.notch).into());
                self.events.push(InputEvent::Navigated { at: self.pointer, shift: DVec2::ZERO, factor });
            }
            RawEvent::Touch(phase, id, pixel) => self.touch(phase, id, pixel),
            RawEvent::KeyDown { key, typed, held, repeat } => {
                let key = if key == Key::KpEnter { Key::Enter } else { key };
                let (Stroke { key, place, .. }, modifiers) = self.keyboard.press(key, typed, held);
                self.egui.key_down_event(key, key_mods(self.keyboard.modifiers));
                typed.into_iter().for_each(|character| self.egui.char_event(character));
                self.events.push(InputEvent::KeyDown { key, modifiers, repeat });
                self.events.push(InputEvent::PlaceDown { place, key });
            }
            RawEvent::KeyUp(key, held) => {
                let strokes = self.keyboard.release(if key == Key::KpEnter { Key::Enter } else { key }, held);
                self.let_go(strokes);
            }
            RawEvent::Typed(character) => self.egui.char_event(character),
            RawEvent::FocusLost => {
                self.events.push(InputEvent::FocusLost);
                let strokes = std::mem::take(&mut self.keyboard).down;
                self.let_go(strokes);
            }
        }
    }

    fn let_go(&mut self, strokes: Vec<Stroke>) {
        for Stroke { key, .. } in strokes {
            self.egui.key_up_event(key, key_mods(self.keyboard.modifiers));
            self.events.push(InputEvent::KeyUp { key });
        }
    }

    fn paste_in_field(&mut self, text: &str) {
        // egui-miniquad takes no text while Ctrl is down, and learns of modifiers only with a key.
        self.egui.key_up_event(Key::Unknown, KeyMods::default());
        text.chars().for_each(|character| self.egui.char_event(if character == '\n' { ' ' } else { character }));
        self.egui.key_up_event(Key::Unknown, key_mods(self.keyboard.modifiers));
    }

    fn points(&self, [x, y]: [f32; 2]) -> DVec2 {
        DVec2::new(x.into(), y.into()) / f64::from(self.egui.egui_ctx().pixels_per_point())
    }

    fn move_to(&mut self, pixel: [f32; 2]) {
        self.egui.mouse_motion_event(pixel[0], pixel[1]);
        let at = self.points(pixel);
        self.events.push(InputEvent::Moved { at, by: at - std::mem::replace(&mut self.pointer, at) });
    }

    fn press(&mut self, button: Button, pixel: [f32; 2]) {
        self.move_to(pixel);
        self.egui.mouse_button_down_event(button, pixel[0], pixel[1]);
        self.events.push(InputEvent::Pressed { button, at: self.pointer, modifiers: self.keyboard.modifiers });
    }

    fn release(&mut self, button: Button, pixel: [f32; 2]) {
        self.egui.mouse_button_up_event(button, pixel[0], pixel[1]);
        self.events.push(InputEvent::Released { button, at: self.points(pixel), modifiers: self.keyboard.modifiers });
    }

    fn touch(&mut self, phase: TouchPhase, id: u64, pixel: [f32; 2]) {
        let before = self.pinch();
        match phase {
            TouchPhase::Started | TouchPhase::Moved => self.fingers.insert(id, self.points(pixel)),
            TouchPhase::Ended | TouchPhase::Cancelled => self.fingers.remove(&id),
        };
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
            (TouchPhase::Started, ..) => self.press(Button::Left, pixel),
            (TouchPhase::Moved, ..) => self.move_to(pixel),
            _ => self.release(Button::Left, pixel),
        }
    }

    /// The point between the first two fingers, and the gap between them.
    fn pinch(&self) -> Option<(DVec2, f64)> {
        let mut fingers = self.fingers.values();
        let (&one, &other) = (fingers.next()?, fingers.next()?);
        Some((one.midpoint(other), one.distance(other).max(1.0)))
    }
}

/// The modifiers as egui-miniquad reads them.
fn key_mods(Modifiers { shift, command, alt }: Modifiers) -> KeyMods {
    KeyMods { shift, alt, ctrl: command && !platform::COMMAND_IS_LOGO, logo: command && platform::COMMAND_IS_LOGO }
}
