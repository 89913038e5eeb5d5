//! Pointing and firing cannons, by pointer, finger or key.

use glam::DVec2;

use super::dial::{self, Dial, DialInput};
use super::requests::Requests;
use crate::app::{Button, Frame, InputEvent, Key};
use crate::draw::Camera;
use crate::game::puzzle::{Aim, Attempt, Level, quantize_angle};
use crate::geometry::heading;

/// A press within this many points of a cannon picks it, and a release there holds fire.
const REACH: f64 = 28.0;

pub struct Aiming {
    /// Where each cannon points. A retry leaves them so.
    pub angles: Vec<f64>,
    pub chosen: usize,
    /// A shot waits for the start of the next tick.
    shot: Option<Aim>,
    /// A press has begun that fires when it ends.
    drawn: bool,
    /// Where the pointer last set the aim. Until it moves, a click keeps what the keys have set since.
    pointer: Option<DVec2>,
    dial: Dial,
}

impl Aiming {
    pub fn new(level: &Level) -> Self {
        let angles = level.cannons().iter().map(|cannon| quantize_angle(cannon.angle)).collect();
        Self { angles, chosen: 0, shot: None, drawn: false, pointer: None, dial: Dial::default() }
    }

    pub fn aim(&self) -> Aim {
        Aim { cannon: self.chosen, angle: self.angles[self.chosen] }
    }

    pub fn take_shot(&mut self) -> Option<Aim> {
        self.shot.take()
    }

    pub fn steer(&mut self, frame: &Frame<'_>, requests: &Requests, camera: Camera, attempt: &Attempt) {
        if requests.cycle || attempt.shots_left(self.chosen) == 0 {
            let mut others = (1..self.angles.len()).map(|step| (self.chosen + step) % self.angles.len());
            self.chosen = others.find(|&cannon| attempt.shots_left(cannon) > 0).unwrap_or(self.chosen);
        }
        let keys = DialInput::of_keys(frame.input, Key::Right, Key::Left).and(DialInput::of_keys(
            frame.input,
            Key::Down,
            Key::Up,
        ));
        let turn = self.dial.steps(keys.and(requests.turn), frame.dt) * dial::degrees(frame.input);
        self.angles[self.chosen] = quantize_angle(self.angles[self.chosen] + turn);
        for event in &frame.input.events {
            self.follow(event, camera, attempt.level());
        }
        if requests.fire {
            self.shot = Some(self.aim());
        }
    }

    fn follow(&mut self, event: &InputEvent, camera: Camera, level: &Level) {
        let cannon_at =
            |at: DVec2| level.cannons().iter().position(|gun| camera.to_screen(gun.position).distance(at) < REACH);
        match *event {
            InputEvent::Pressed { button: Button::Left, at, .. } => {
                self.drawn = true;
                match cannon_at(at) {
                    Some(cannon) => self.chosen = cannon,
                    None => self.point(at, camera, level),
                }
            }
            InputEvent::Moved { at, .. } if cannon_at(at).is_none() => self.point(at, camera, level),
            InputEvent::Released { button: Button::Left, at, .. } => {
                let fires = std::mem::take(&mut self.drawn) && cannon_at(at).is_none();
                self.shot = fires.then(|| self.aim()).or(self.shot);
            }
            InputEvent::Cancelled => self.drawn = false,
            _ => {}
        }
    }

    fn point(&mut self, at: DVec2, camera: Camera, level: &Level) {
        if self.pointer.replace(at) != Some(at) {
            self.angles[self.chosen] =
                quantize_angle(heading(camera.to_world(at) - level.cannons()[self.chosen].position));
        }
    }
}
