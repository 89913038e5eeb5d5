//! Key repeat for a pair of keys or buttons: one step for a tap, and ever faster steps for a hold.

use crate::app::{Frame, Input, Key};

/// Seconds of holding before the repeat starts, and its speed then and a second later, in steps a second.
const DELAY: f64 = 0.22;
const FIRST_SPEED: f64 = 20.0;
const TOP_SPEED: f64 = 90.0;

#[derive(Default)]
pub struct Dial {
    held_for: f64,
    /// The fraction of a step that is carried to the next frame.
    owed: f64,
}

/// Which way a dial is being pushed in one frame.
#[derive(Clone, Copy)]
pub struct Push {
    /// The sum of the taps that began in it.
    tapped: f64,
    /// -1, 0 or 1.
    held: f64,
}

impl Push {
    pub fn of_keys(input: &Input, less: Key, more: Key) -> Self {
        Self::between(less, more, |key| (input.presses(key), input.holds(key)))
    }

    /// `state` gives the number of times that each was tapped, and whether it is held.
    pub(super) fn between<T>(less: T, more: T, state: impl Fn(T) -> (usize, bool)) -> Self {
        let (less, more) = (state(less), state(more));
        Self { tapped: more.0 as f64 - less.0 as f64, held: f64::from(i8::from(more.1) - i8::from(less.1)) }
    }

    pub fn and(self, other: Self) -> Self {
        Self { tapped: self.tapped + other.tapped, held: self.held + other.held }
    }
}

impl Dial {
    /// The whole steps to take in a frame of `seconds`.
    pub fn steps(&mut self, push: Push, seconds: f64) -> f64 {
        if push.held == 0.0 || push.tapped != 0.0 {
            *self = Self::default();
            return push.tapped;
        }
        self.held_for += seconds;
        if self.held_for > DELAY {
            self.owed += seconds * (FIRST_SPEED + (TOP_SPEED - FIRST_SPEED) * (self.held_for - DELAY).min(1.0));
        }
        let steps = self.owed.floor();
        self.owed -= steps;
        steps * push.held
    }

    /// The same in degrees. A step is a tenth of one while Shift is held, and a half for a finger, which has no Shift.
    pub fn degrees(&mut self, push: Push, frame: &Frame<'_>) -> f64 {
        let step = match (frame.input.modifiers.shift, frame.device().is_touch) {
            (true, _) => 0.1,
            (_, true) => 0.5,
            _ => 1.0,
        };
        step * self.steps(push, frame.dt)
    }
}
