//! Keeps the second half of a double click from acting on whatever the first half brought up.

use egui::Pos2;

use crate::app::{Frame, InputEvent, Key};

/// Two presses this many seconds and points apart, or fewer, are a double click.
const SECONDS: f64 = 0.45;
const REACH: f32 = 30.0;
/// Nobody means to press a key twice this quickly.
const KEY_SECONDS: f64 = 0.25;
const GO_KEYS: [Key; 2] = [Key::Space, Key::Enter];

/// Make a new one whenever a click has changed what the next click would do.
#[derive(Default)]
pub struct DoubleClickGuard {
    /// Where the pointer was at the first click.
    place: Option<Pos2>,
    age: f64,
    is_down: bool,
}

impl DoubleClickGuard {
    /// One that is up only if this frame has had a click, or Space or Enter.
    pub fn after(frame: &Frame<'_>) -> Self {
        let is_clicked = frame.egui.input(|input| input.pointer.any_pressed() || input.pointer.any_released());
        Self { is_down: !(is_clicked || GO_KEYS.into_iter().any(|key| frame.input.pressed(key))), ..Self::default() }
    }

    /// Whether this frame's presses and clicks are to be ignored. Ask once in every frame.
    pub fn is_up(&mut self, frame: &Frame<'_>) -> bool {
        let (pointer, is_pressing) = frame
            .egui
            .input(|input| (input.pointer.interact_pos(), input.pointer.any_down() || input.pointer.any_released()));
        if self.age == 0.0 {
            self.place = pointer;
        }
        let has_moved = self.place.zip(pointer).is_some_and(|(then, now)| then.distance(now) > REACH);
        let other_key = |event: &InputEvent| matches!(event, InputEvent::KeyDown { key, .. } if !GO_KEYS.contains(key));
        // A press that began in time is ignored to its end.
        self.is_down |= has_moved || frame.input.events.iter().any(other_key) || (self.age > SECONDS && !is_pressing);
        self.age += frame.dt;
        !self.is_down
    }

    /// Whether Space and Enter are to be ignored too.
    pub fn is_up_for_keys(&self) -> bool {
        !self.is_down && self.age <= KEY_SECONDS
    }
}
