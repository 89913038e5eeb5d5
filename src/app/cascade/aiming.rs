//! Pointing the gun and dropping a ball, by pointer, finger or key.

use glam::DVec2;

use crate::app::screen::position;
use crate::app::shell::{Dial, Layout, Push};
use crate::app::{Button, Frame, Input, InputEvent, Key};
use crate::game::cascade::{Aim, Round};

/// A press that is held this long while a ball flies hurries it.
const HOLD_SECONDS: f64 = 0.25;

#[derive(Default)]
pub struct Aiming {
    degrees: f64,
    /// The press that is down.
    press: Option<Press>,
    dial: Dial,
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

    /// Forgets a press that is down.
    pub fn hold_fire(&mut self) {
        self.press = None;
    }

    /// Whether a press that began while a ball was flying is still down.
    pub fn is_holding(&self) -> bool {
        self.press.as_ref().is_some_and(|press| press.is_idle)
    }

    pub fn is_hurrying(&self) -> bool {
        self.press.as_ref().is_some_and(|press| press.is_idle && press.seconds > HOLD_SECONDS)
    }

    /// Follows a frame's input, and says whether the player asked to drop a ball.
    pub fn steer(&mut self, frame: &Frame<'_>, input: &Input, layout: &Layout, round: &Round) -> bool {
        let turn = self.dial.degrees(Push::of_keys(input, Key::Left, Key::Right), frame);
        self.degrees = (self.degrees + turn).clamp(-Aim::WIDEST, Aim::WIDEST);
        let mut drops = input.pressed(Key::Space);
        // A finger may rest anywhere below the gun, so as not to hide the board.
        let is_in_reach = |at: DVec2| {
            let is_below = layout.camera.to_world(at).y < round.board().gun().position.y + 1.0;
            is_below && (frame.device().is_touch || layout.arena.expand(24.0).contains(position(at)))
        };
        for event in &input.events {
            match *event {
                InputEvent::Pressed { button: Button::Left, at, .. } => {
                    self.point(at, layout, round);
                    let is_idle = !round.is_ready() && !round.is_over();
                    self.press = Some(Press { is_idle, seconds: 0.0 });
                }
                InputEvent::Moved { at, .. } => self.point(at, layout, round),
                InputEvent::Released { button: Button::Left, at, .. } => {
                    drops |= self.press.take().is_some_and(|press| !press.is_idle) && is_in_reach(at);
                }
                InputEvent::Cancelled | InputEvent::FocusLost => self.press = None,
                _ => {}
            }
        }
        self.press.iter_mut().for_each(|press| press.seconds += frame.dt);
        drops
    }

    fn point(&mut self, at: DVec2, layout: &Layout, round: &Round) {
        if self.pointer.replace(at) != Some(at) {
            self.degrees = round.aim_through(layout.camera.to_world(at)).degrees();
        }
    }
}
