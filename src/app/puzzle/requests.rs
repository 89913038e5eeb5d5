//! The player's commands in a level.

use super::dial::DialInput;
use crate::app::{Input, Key};

/// What the player asked for in one frame, by key or by button.
#[derive(Default)]
pub struct Requests {
    pub back: bool,
    pub edit: bool,
    pub retry: bool,
    pub hint: bool,
    pub share: bool,
    pub fast: bool,
    /// Whatever the main button says: fire, launch, stop, take one's turn, or go on to the next level.
    pub go: bool,
    /// Take up the next cannon or piece.
    pub cycle: bool,
    pub choose: Option<usize>,
    pub remove: bool,
    pub turn: DialInput,
}

impl Requests {
    /// With what the keys ask for; but Space and Enter do nothing while `is_guarded`.
    pub fn and_keys(mut self, input: &Input, is_guarded: bool) -> Self {
        self.back |= input.pressed(Key::Escape);
        self.retry |= input.pressed(Key::R);
        self.hint |= input.pressed(Key::H);
        self.share |= input.pressed(Key::L);
        self.fast |= input.holds(Key::F);
        self.go |= !is_guarded && (input.pressed(Key::Space) || input.pressed(Key::Enter));
        self.cycle |= input.pressed(Key::Tab);
        self.remove |= input.pressed(Key::Delete) || input.pressed(Key::Backspace);
        self
    }
}
