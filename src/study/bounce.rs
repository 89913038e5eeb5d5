//! One bounce, beside what should have happened.

use glam::DVec2;
use smallvec::SmallVec;

use super::BodyState;
use crate::geometry::turn_between;
use crate::world::{Missile, Nearest, Object};

/// Below this share of the incoming speed a missile has stopped dead, and its heading is only rounding.
const STANDSTILL: f64 = 1e-7;

/// A model's bounce and the exact one for the same approach. Bounces at one instant, as in a corner, count as one.
///
/// A collision is given in the other missile's frame, where it is a bounce off a still circle.
#[derive(Clone, Debug)]
pub(crate) struct Bounce {
    pub tick: u64,
    pub missile: u32,
    pub radius: f64,
    pub object: Object,
    pub obstacle: Obstacle,
    /// How many of the exact path's contacts it stands for.
    pub contacts: usize,
    pub gravity: DVec2,
    pub dt: f64,
    /// As the tick of the exact contact began, or at an earlier bounce in that tick.
    pub approach: BodyState,
    /// The model's velocity just before.
    pub incoming: DVec2,
    /// The model's missile just after.
    pub actual: BodyState,
    /// How far short of a free flight from there the tick's end found it: a solver may turn a missile and hold it still.
    pub shortfall: DVec2,
    /// How the model's missile stood to the solid.
    pub nearest: Nearest,
    /// The exact missile just after.
    pub exact: BodyState,
    /// The share by which its speed is out, beyond what a wrong normal or an integrator explains.
    pub speed_error: f64,
    /// The degrees of error that a log's uncertainty can account for.
    pub angle_noise: f64,
}

/// What a [`Bounce`] was off.
#[derive(Clone, Debug)]
pub(crate) enum Obstacle {
    /// Reflectors, by index.
    Reflectors(SmallVec<[u32; 4]>),
    Missile(Missile),
}

/// How far a bounce is from another of the same shot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Deviation {
    /// Degrees between the two outgoing headings, less what a log's uncertainty can account for.
    pub angle: f64,
    /// The distance between the two places of the bounce.
    pub contact: f64,
    /// Ticks of travel by which it trails the other, along the other's heading.
    pub lag: f64,
    /// As in [`Bounce`].
    pub speed: f64,
}

impl Bounce {
    /// How far the model's bounce is from the exact one.
    pub fn error(&self) -> Deviation {
        self.deviation_from(self.exact)
    }

    /// How far the model's bounce is from `reference`.
    pub fn deviation_from(&self, reference: BodyState) -> Deviation {
        let actual = self.actual;
        let moves = |state: BodyState| state.velocity.length() > STANDSTILL * self.incoming.length();
        let contact = actual.position.distance(reference.position);
        if !(moves(actual) && moves(reference)) {
            return Deviation { angle: 0.0, contact, lag: 0.0, speed: self.speed_error };
        }
        let behind = reference.at(actual.time, self.gravity).position - actual.position + self.shortfall;
        let angle = turn_between(reference.velocity, actual.velocity).abs();
        Deviation {
            angle: (angle - self.angle_noise).max(0.0),
            speed: self.speed_error,
            contact,
            lag: behind.dot(reference.velocity) / (reference.velocity.length_squared() * self.dt),
        }
    }

    /// The speed that it gained over the exact bounce, less what the difference in height explains.
    pub(super) fn speed_gained(&self) -> f64 {
        let fall = 2.0 * self.gravity.dot(self.actual.position - self.exact.position);
        self.actual.velocity.length() - (self.exact.velocity.length_squared() + fall).max(0.0).sqrt()
    }

    /// How deep the missile was in the solid when it bounced; negative if it never touched.
    pub fn depth(&self) -> f64 {
        self.radius - self.nearest.distance
    }
}
