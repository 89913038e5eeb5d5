//! The pointer, fingers and keys, as events: polling would lose the place of a quick press.

use std::collections::HashSet;
use std::path::PathBuf;

use glam::DVec2;
pub(crate) use macroquad::input::{KeyCode as Key, MouseButton as Button};
pub(crate) use macroquad::miniquad::TouchPhase;

use super::device::Device;
use crate::draw::Camera;
use crate::workbench::OpenedFile;

/// The modifier keys that are down. `command` is Ctrl, or Cmd on a Mac.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers {
    pub shift: bool,
    pub command: bool,
    pub alt: bool,
}

/// Something that the user did. Places are in points; a lone finger is the left button.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum InputEvent {
    Pressed {
        button: Button,
        at: DVec2,
        modifiers: Modifiers,
    },
    Moved {
        at: DVec2,
        by: DVec2,
    },
    /// Only ever follows its own `Pressed`, wherever the pointer has gone since.
    Released {
        button: Button,
        at: DVec2,
        modifiers: Modifiers,
    },
    /// The gesture that `Pressed` began will have no `Released`: a second finger has made it a pinch.
    Cancelled,
    /// One of any number of fingers, or the mouse with its left button down. Each starts before it moves or ends.
    Touch {
        id: u64,
        phase: TouchPhase,
        at: DVec2,
    },
    /// The window has lost the focus, or the page is hidden.
    FocusLost,
    /// The wheel, or two fingers, ask to slide the view and to magnify it about a point.
    Navigated {
        at: DVec2,
        shift: DVec2,
        factor: f64,
    },
    /// `key` goes by what it types, so Z is Z on any layout.
    KeyDown {
        key: Key,
        modifiers: Modifiers,
        repeat: bool,
    },
    /// Follows `KeyDown`, with the key that a US keyboard has at the same place.
    PlaceDown {
        place: Key,
        key: Key,
    },
    KeyUp {
        key: Key,
    },
    /// The clipboard's text, after [`platform::ask_to_paste`](super::platform::ask_to_paste) or a browser's own Paste.
    Pasted(String),
    /// A file was picked, or dropped on the window.
    Opened(OpenedFile),
    /// The user chose where to save: hand it to [`platform::save`](super::platform::save).
    SaveTo(PathBuf),
}

/// This frame's events that are meant for the arena, and the state that they leave.
#[derive(Debug, Default)]
pub(crate) struct Input {
    pub events: Vec<InputEvent>,
    /// Where the pointer is, unless it is busy with a panel.
    pub pointer: Option<DVec2>,
    pub modifiers: Modifiers,
    buttons: HashSet<Button>,
    touches: HashSet<u64>,
    /// The keys that are down, each with its place.
    keys: HashSet<(Key, Key)>,
}

impl Input {
    /// Whether the key is down that a US keyboard has at `place`. It is for movement, which goes by place.
    pub fn is_down(&self, place: Key) -> bool {
        self.keys.iter().any(|&(_, down)| down == place)
    }

    /// Whether the key that types `key` is down.
    pub fn holds(&self, key: Key) -> bool {
        self.keys.iter().any(|&(down, _)| down == key)
    }

    pub fn is_held(&self, button: Button) -> bool {
        self.buttons.contains(&button)
    }

    pub fn is_touching(&self, id: u64) -> bool {
        self.touches.contains(&id)
    }

    /// Whether `key` went down in this frame, not as a repeat and not as part of a command.
    pub fn pressed(&self, key: Key) -> bool {
        self.presses(key) > 0
    }

    /// How many times it did so.
    pub fn presses(&self, key: Key) -> usize {
        let presses = self.events.iter().filter(|event| {
            matches!(**event, InputEvent::KeyDown { key: down, modifiers, repeat: false } if down == key && !modifiers.command)
        });
        presses.count()
    }

    /// Zooms with the wheel or a pinch, and pans with the right or middle button or two fingers. Says if it did.
    pub fn navigate(&self, camera: &mut Camera) -> bool {
        let before = *camera;
        let pans = |button| button != Button::Left;
        let first_change = self.events.iter().find_map(|event| match *event {
            InputEvent::Pressed { button, .. } if pans(button) => Some(false),
            InputEvent::Released { button, .. } if pans(button) => Some(true),
            _ => None,
        });
        let mut panning = first_change.unwrap_or(self.is_held(Button::Right) || self.is_held(Button::Middle));
        for event in &self.events {
            match *event {
                InputEvent::Pressed { button, .. } if pans(button) => panning = true,
                InputEvent::Released { button, .. } if pans(button) => panning = false,
                InputEvent::Moved { by, .. } if panning => camera.pan(by),
                InputEvent::Navigated { at, shift, factor } => {
                    camera.pan(shift);
                    camera.zoom_at(at, factor);
                }
                _ => {}
            }
        }
        *camera != before
    }

    /// Starts a frame with those of `events` that `capture` has no claim on.
    pub(super) fn admit(&mut self, events: Vec<InputEvent>, capture: &impl Capture) {
        if capture.is_touch() && self.buttons.is_empty() {
            self.pointer = None;
        }
        self.events = events;
        self.events.retain(|event| match *event {
            InputEvent::Pressed { button, at, .. } => !capture.place(at) && self.buttons.insert(button),
            InputEvent::Released { button, .. } => self.buttons.remove(&button),
            InputEvent::Cancelled => self.buttons.remove(&Button::Left),
            InputEvent::Moved { at, .. } => {
                let free = !self.buttons.is_empty() || !(capture.place(at) || capture.is_busy());
                self.pointer = free.then_some(at);
                free
            }
            InputEvent::Navigated { at, .. } => !capture.place(at),
            InputEvent::KeyDown { key, .. } => !capture.key(key),
            InputEvent::PlaceDown { place, key } => !capture.key(key) && self.keys.insert((key, place)),
            InputEvent::KeyUp { key } => self.keys.extract_if(|&(down, _)| down == key).count() > 0,
            InputEvent::Pasted(_) => !capture.key(Key::V),
            InputEvent::Touch { id, phase, at } => match phase {
                TouchPhase::Started if capture.place(at) => false,
                TouchPhase::Started => {
                    self.touches.insert(id);
                    true
                }
                TouchPhase::Moved => self.touches.contains(&id),
                TouchPhase::Ended | TouchPhase::Cancelled => self.touches.remove(&id),
            },
            InputEvent::FocusLost | InputEvent::Opened(_) | InputEvent::SaveTo(_) => true,
        });
    }

    /// Puts the pointer, and each of this frame's presses and moves, at another place.
    pub(super) fn move_places(&mut self, moved: impl Fn(DVec2) -> DVec2) {
        self.pointer = self.pointer.map(&moved);
        for event in &mut self.events {
            if let InputEvent::Pressed { at, .. }
            | InputEvent::Moved { at, .. }
            | InputEvent::Released { at, .. }
            | InputEvent::Touch { at, .. } = event
            {
                *at = moved(*at);
            }
        }
    }
}

/// Whatever lies over the arena, and has the first claim on the pointer and the keys.
pub(super) trait Capture {
    fn place(&self, at: DVec2) -> bool;

    fn key(&self, key: Key) -> bool;

    /// Whether the pointer is a finger, which is nowhere once it lifts.
    fn is_touch(&self) -> bool;

    /// Whether it is dragging something.
    fn is_busy(&self) -> bool {
        false
    }
}

/// egui, as it was last laid out.
pub(super) struct EguiCapture<'a> {
    pub egui: &'a egui::Context,
    /// What its panels left free.
    pub free: egui::Rect,
}

impl Capture for EguiCapture<'_> {
    fn is_touch(&self) -> bool {
        Device::of(self.egui).is_touch
    }

    fn is_busy(&self) -> bool {
        self.egui.is_using_pointer()
    }

    fn place(&self, at: DVec2) -> bool {
        let at = egui::pos2(at.x as f32, at.y as f32);
        let floating = self.egui.layer_id_at(at).is_some_and(|layer| layer.order != egui::Order::Background);
        floating || !self.free.contains(at) || self.egui.memory(|memory| memory.any_popup_open())
    }

    /// A text field or a modal takes every key; any other widget with the focus, only those that work it; and an
    /// open list, the Esc that closes it.
    fn key(&self, key: Key) -> bool {
        let (focused, modal) = self.egui.memory(|memory| (memory.focused(), memory.top_modal_layer()));
        let works_widgets = matches!(key, Key::Space | Key::Enter | Key::Left | Key::Right | Key::Up | Key::Down);
        let closes_a_list = key == Key::Escape && self.egui.memory(|memory| memory.any_popup_open());
        modal.is_some()
            || closes_a_list
            || (focused.is_some() && works_widgets)
            || field_with_focus(self.egui).is_some()
    }
}

/// The text field that is being typed in, if any.
pub(super) fn field_with_focus(egui: &egui::Context) -> Option<egui::Id> {
    egui.memory(|memory| memory.focused()).filter(|&id| egui::TextEdit::load_state(egui, id).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Aabb;

    const ON_PANEL: DVec2 = DVec2::new(50.0, 50.0);
    const ON_ARENA: DVec2 = DVec2::new(300.0, 50.0);

    fn drag(button: Button, from: DVec2, to: DVec2) -> Input {
        let modifiers = Modifiers::default();
        let events = vec![
            InputEvent::Moved { at: from, by: from },
            InputEvent::Pressed { button, at: from, modifiers },
            InputEvent::Moved { at: to, by: to - from },
            InputEvent::Released { button, at: to, modifiers },
        ];
        let mut input = Input::default();
        input.admit(
            events,
            &EguiCapture { egui: &egui::Context::default(), free: egui::Rect::everything_right_of(100.0) },
        );
        input
    }

    #[test]
    fn a_drag_belongs_to_whatever_it_started_on() {
        assert_eq!(drag(Button::Left, ON_ARENA, ON_PANEL).events.len(), 4);
        assert!(
            drag(Button::Left, ON_PANEL, ON_ARENA).events.iter().all(|event| matches!(event, InputEvent::Moved { .. }))
        );
    }

    #[test]
    fn a_whole_right_drag_within_one_frame_pans_by_its_length() {
        let mut camera = Camera { center: DVec2::ZERO, zoom: 10.0, viewport: Aabb::of_size(DVec2::splat(600.0)) };
        assert!(drag(Button::Right, ON_ARENA, ON_ARENA + DVec2::new(40.0, 0.0)).navigate(&mut camera));
        assert_eq!(camera.center, DVec2::new(-4.0, 0.0));
    }
}
