//! The player's commands in a level.

use super::dial::DialInput;
use crate::app::{Input, Key};

/// What the player asked for in one frame, by key or by button.
#[derive(Default)]
pub struct Requests {
    pub back: bool,
    pub next: bool,
    pub retry: bool,
    pub hint: bool,
    pub fast: bool,
    /// Fire the cannon, or launch.
    pub fire: bool,
    /// Take up the next cannon or piece.
    pub cycle: bool,
    pub choose: Option<usize>,
    pub remove: bool,
    pub turn: DialInput,
}

impl Requests {
    pub fn of_keys(input: &Input) -> Self {
        Self {
            back: input.pressed(Key::Escape),
            retry: input.pressed(Key::R),
            hint: input.pressed(Key::H),
            fast: input.is_down(Key::F),
            fire: input.pressed(Key::Space) || input.pressed(Key::Enter),
            cycle: input.pressed(Key::Tab),
            remove: input.pressed(Key::Delete) || input.pressed(Key::Backspace),
            ..Self::default()
        }
    }
}
