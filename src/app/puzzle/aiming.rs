//! Pointing and firing cannons, by pointer, finger or key.

use glam::DVec2;

use super::{Action, Turn};
use crate::app::feel::decay;
use crate::app::shell::{Dial, Push};
use crate::app::{Button, Frame, InputEvent, Key};
use crate::draw::Camera;
use crate::game::puzzle::{Aim, Attempt, Level, quantize_angle};
use crate::geometry::heading;

/// A press within this many points of a cannon picks it, and a release there holds fire.
const REACH: f64 = 28.0;
/// A pointer that stays within this many points for this many seconds is aiming, and not passing by.
const REST: (f64, f64) = (10.0, 0.2);
/// A pointer within this many degrees of a suggested aim takes that.
const PULL: f64 = 2.5;
/// How quickly a cannon swings to a script's aim, as a rate of decay a second.
const SWING: f64 = 12.0;

pub struct Aiming {
    /// Where each cannon points. A retry leaves them so.
    pub angles: Vec<f64>,
    pub chosen: usize,
    /// The angles as the player last meant them. A pointer that was only on its way to a button gives them back.
    meant: Vec<f64>,
    suggested: Option<Aim>,
    /// A shot waits for the start of the next tick.
    shot: Option<Aim>,
    /// A press has begun that fires when it ends.
    drawn: bool,
    /// Where the pointer last set the aim. Until it moves, a click keeps what the keys have set since.
    pointer: Option<DVec2>,
    /// Where the pointer last slowed down, and the seconds since.
    rest: (DVec2, f64),
    dial: Dial,
}

impl Aiming {
    pub fn new(level: &Level) -> Self {
        let angles: Vec<_> = level.cannons().iter().map(|cannon| quantize_angle(cannon.angle)).collect();
        Self {
            meant: angles.clone(),
            angles,
            chosen: 0,
            suggested: None,
            shot: None,
            drawn: false,
            pointer: None,
            rest: (DVec2::ZERO, 0.0),
            dial: Dial::default(),
        }
    }

    pub fn aim(&self) -> Aim {
        Aim { cannon: self.chosen, angle: self.angles[self.chosen] }
    }

    pub fn take_shot(&mut self) -> Option<Aim> {
        self.shot.take()
    }

    /// Forgets a shot that has been begun.
    pub fn hold_fire(&mut self) {
        (self.shot, self.drawn) = (None, false);
    }

    /// Takes up an aim, and draws the pointer back to it.
    pub fn suggest(&mut self, aim: Option<Aim>) {
        self.suggested = aim;
        aim.into_iter().for_each(|aim| self.take_up(aim));
    }

    pub fn take_up(&mut self, Aim { cannon, angle }: Aim) {
        (self.chosen, self.angles[cannon], self.meant[cannon]) = (cannon, angle, angle);
    }

    pub fn swing_to(&mut self, Aim { cannon, angle }: Aim, seconds: f64) {
        self.chosen = cannon;
        self.angles[cannon] = angle + difference(self.angles[cannon], angle) * decay(SWING, seconds);
    }

    pub fn steer(&mut self, frame: &Frame<'_>, turn: &Turn<'_>, attempt: &Attempt) {
        if turn.asks(Action::Cycle) || attempt.shots_left(self.chosen) == 0 {
            let mut others = (1..self.angles.len()).map(|step| (self.chosen + step) % self.angles.len());
            self.chosen = others.find(|&cannon| attempt.shots_left(cannon) > 0).unwrap_or(self.chosen);
        }
        self.rest.1 += frame.dt;
        turn.input.events.iter().for_each(|event| self.follow(event, turn.layout.camera, attempt.level()));
        if turn.input.pointer.is_none() && !self.drawn {
            self.angles.clone_from(&self.meant);
        }
        let push =
            turn.push(Action::Clockwise, Action::Anticlockwise).and(Push::of_keys(turn.input, Key::Down, Key::Up));
        let degrees = self.dial.degrees(push, frame);
        self.angles[self.chosen] = quantize_angle(self.angles[self.chosen] + degrees);
        if turn.asks(Action::Go) {
            self.shot = Some(self.aim());
        }
        if degrees != 0.0 || self.drawn || self.shot.is_some() || self.rest.1 >= REST.1 {
            self.meant.clone_from(&self.angles);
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
            // It was on its way to that cannon.
            InputEvent::Moved { .. } => self.angles.clone_from(&self.meant),
            InputEvent::Released { button: Button::Left, at, .. } => {
                let fires = std::mem::take(&mut self.drawn) && cannon_at(at).is_none();
                self.shot = fires.then(|| self.aim()).or(self.shot);
                self.meant.clone_from(&self.angles);
            }
            InputEvent::Cancelled => self.drawn = false,
            _ => {}
        }
    }

    fn point(&mut self, at: DVec2, camera: Camera, level: &Level) {
        if self.rest.0.distance(at) > REST.0 {
            self.rest = (at, 0.0);
        }
        if self.pointer.replace(at) != Some(at) {
            let angle = quantize_angle(heading(camera.to_world(at) - level.cannons()[self.chosen].position));
            let near =
                self.suggested.filter(|aim| aim.cannon == self.chosen && difference(aim.angle, angle).abs() < PULL);
            self.angles[self.chosen] = near.map_or(angle, |aim| aim.angle);
        }
    }
}

/// In degrees, the short way round.
fn difference(angle: f64, from: f64) -> f64 {
    (angle - from + 180.0).rem_euclid(360.0) - 180.0
}
