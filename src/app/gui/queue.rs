//! The window's events, kept in order until a frame takes them.

use std::collections::VecDeque;

use macroquad::input::{self, utils};
use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase};

use crate::app::{Button, Key};

/// Places are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawEvent {
    Motion([f32; 2]),
    Wheel([f32; 2]),
    ButtonDown(Button, [f32; 2]),
    ButtonUp(Button, [f32; 2]),
    Touch(TouchPhase, u64, [f32; 2]),
    KeyDown {
        key: Key,
        typed: Option<char>,
        held: KeyMods,
        repeat: bool,
    },
    KeyUp(Key, KeyMods),
    /// Text that no one key typed, such as an input method's.
    Typed(char),
    FocusLost,
}

pub struct Queue {
    pub events: VecDeque<RawEvent>,
    subscriber: usize,
    /// X11 sends what a key types before the key. The other systems send it after.
    text_comes_first: bool,
}

impl Queue {
    pub fn new(text_comes_first: bool) -> Self {
        // Fingers are told apart here, so that the second one can pinch.
        input::simulate_mouse_with_touch(false);
        Self { events: VecDeque::new(), subscriber: utils::register_input_subscriber(), text_comes_first }
    }

    /// Adds what has happened since the last frame.
    pub fn fill(&mut self) {
        utils::repeat_all_miniquad_input(self, self.subscriber);
        // macroquad makes up a release when a drag comes back into the window, though it knows that the button is down.
        for button in [Button::Left, Button::Middle, Button::Right] {
            let is_its = |event: &RawEvent| matches!(*event, RawEvent::ButtonDown(its, _) | RawEvent::ButtonUp(its, _) if its == button);
            if let Some(last) = self.events.iter().rposition(is_its)
                && matches!(self.events[last], RawEvent::ButtonUp(..))
                && input::is_mouse_button_down(button)
            {
                self.events.remove(last);
            }
        }
    }
}

impl EventHandler for Queue {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push_back(RawEvent::Motion([x, y]));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.events.push_back(RawEvent::Wheel([x, y]));
    }

    fn mouse_button_down_event(&mut self, button: Button, x: f32, y: f32) {
        self.events.extend((button != Button::Unknown).then_some(RawEvent::ButtonDown(button, [x, y])));
    }

    fn mouse_button_up_event(&mut self, button: Button, x: f32, y: f32) {
        self.events.extend((button != Button::Unknown).then_some(RawEvent::ButtonUp(button, [x, y])));
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        self.events.push_back(RawEvent::Touch(phase, id, [x, y]));
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        match self.events.back_mut() {
            Some(RawEvent::KeyDown { typed: typed @ None, .. }) if !self.text_comes_first => *typed = Some(character),
            _ => self.events.push_back(RawEvent::Typed(character)),
        }
    }

    fn key_down_event(&mut self, key: Key, held: KeyMods, repeat: bool) {
        let typed = match self.events.back() {
            Some(&RawEvent::Typed(character)) if self.text_comes_first => self.events.pop_back().map(|_| character),
            _ => None,
        };
        self.events.push_back(RawEvent::KeyDown { key, typed, held, repeat });
    }

    fn key_up_event(&mut self, key: Key, held: KeyMods) {
        self.events.push_back(RawEvent::KeyUp(key, held));
    }

    /// miniquad's name for losing the focus.
    fn window_minimized_event(&mut self) {
        self.events.push_back(RawEvent::FocusLost);
    }
}
