//! Pointing the gun and dropping a ball, by pointer, finger or key.

use glam::DVec2;

use super::layout::Layout;
use crate::app::screen::position;
use crate::app::{Button, Frame, InputEvent, Key};
use crate::game::cascade::{Aim, Round};

/// A press so soon after the board comes up is the second half of a double click.
const SETTLING_SECONDS: f64 = 0.45;
/// A held key starts to turn the gun after this long, and gains so many degrees a second each second, up to a limit.
const REPEAT_DELAY: f64 = 0.18;
const TURN_GAIN: f64 = 130.0;
const TOP_TURN: f64 = 70.0;
/// A press that is held this long while a ball flies hurries it.
const HOLD_SECONDS: f64 = 0.25;

#[derive(Default)]
pub struct Aiming {
    /// Finer than an [`Aim`], so that slow turning adds up.
    degrees: f64,
    /// Seconds since the board came up.
    age: f64,
    /// The press that is down, if it counts.
    press: Option<Press>,
    key_held_for: f64,
    /// Where the pointer last set the aim. Until it moves, a click keeps what the keys have set since.
    pointer: Option<DVec2>,
}

struct Press {
    /// It began while a ball was flying, so it drops none.
    is_idle: bool,
    seconds: f64,
}

impl Aiming {
    pub fn aim(&self) -> Aim {
        Aim::new(self.degrees)
    }

    /// Ignores presses for a moment, as it does at first.
    pub fn hold_fire(&mut self) {
        (self.age, self.press) = (0.0, None);
    }

    pub fn is_hurrying(&self) -> bool {
        self.press.as_ref().is_some_and(|press| press.is_idle && press.seconds > HOLD_SECONDS)
    }

    /// Follows a frame's input, and says whether the player asked to drop a ball.
    pub fn steer(&mut self, frame: &Frame<'_>, layout: &Layout, round: &Round) -> bool {
        self.turn_by_keys(frame);
        let mut drops = frame.input.pressed(Key::Space);
        // A finger may rest anywhere below the gun, so as not to hide the board.
        let is_in_reach = |at: DVec2| {
            let is_below = layout.camera.to_world(at).y < round.board().gun().position.y + 1.0;
            is_below && (frame.device().is_touch || layout.board.expand(24.0).contains(position(at)))
        };
        for event in &frame.input.events {
            match *event {
                InputEvent::Pressed { button: Button::Left, at, .. } => {
                    self.point(at, layout, round);
                    let is_idle = !round.is_ready() && !round.is_over();
                    self.press = (self.age > SETTLING_SECONDS).then_some(Press { is_idle, seconds: 0.0 });
                }
                InputEvent::Moved { at, .. } => self.point(at, layout, round),
                InputEvent::Released { button: Button::Left, at, .. } => {
                    drops |= self.press.take().is_some_and(|press| !press.is_idle) && is_in_reach(at);
                }
                InputEvent::Cancelled | InputEvent::FocusLost => self.press = None,
                _ => {}
            }
        }
        self.age += frame.dt;
        self.press.iter_mut().for_each(|press| press.seconds += frame.dt);
        drops
    }

    fn point(&mut self, at: DVec2, layout: &Layout, round: &Round) {
        if self.pointer.replace(at) != Some(at) {
            self.degrees = round.aim_through(layout.camera.to_world(at)).degrees();
        }
    }

    fn turn_by_keys(&mut self, frame: &Frame<'_>) {
        let input = frame.input;
        let taps = input.presses(Key::Right) as f64 - input.presses(Key::Left) as f64;
        let held = f64::from(i8::from(input.is_down(Key::Right)) - i8::from(input.is_down(Key::Left)));
        self.key_held_for = if held == 0.0 || taps != 0.0 { 0.0 } else { self.key_held_for + frame.dt };
        let speed = (TURN_GAIN * (self.key_held_for - REPEAT_DELAY)).clamp(0.0, TOP_TURN);
        let turn = (taps + held * speed * frame.dt) * if input.modifiers.shift { 0.1 } else { 1.0 };
        self.degrees = (self.degrees + turn).clamp(-Aim::WIDEST, Aim::WIDEST);
    }
}
