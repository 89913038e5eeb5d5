//! Whether a missile in the open keeps to the flight that the scene gives it.

use super::context::TickContext;
use crate::study::BodyState;
use crate::study::allowance::{drift, unexplained_impulse};

/// A change of velocity under these shares of the speed, and of what gravity adds, is no fault.
const OF_SPEED: f64 = 0.01;
const OF_GRAVITY: f64 = 0.015;
/// Nor is a shift under these shares of the radius, or of the tick's travel.
const OF_RADIUS: f64 = 0.1;
const OF_TRAVEL: f64 = 0.02;

/// One flight through the open. It is off course once at most, however long the cause lasts.
#[derive(Clone, Debug)]
pub(super) struct Course {
    /// Where it was last touched, and how well its velocity was known there. Other gravity shows only over many ticks.
    since: (BodyState, f64),
    pub is_reported: bool,
}

impl Course {
    pub fn new(start: BodyState) -> Self {
        Self { since: (start, f64::INFINITY), is_reported: false }
    }

    /// Starts again from a state in which something had a right to push it.
    pub fn resume(&mut self, context: &TickContext, state: BodyState) {
        self.since = (state, context.precision.velocity);
    }

    /// Whether nothing but gravity and mild drag took it from `start` to `end`, nor has since it was last touched.
    pub fn holds(&mut self, context: &TickContext, radius: f64, start: BodyState, end: BodyState) -> bool {
        let (gravity, dt) = (context.gravity(), context.tick.dt);
        if self.since.1.is_infinite() || context.precision.velocity < self.since.1 / 4.0 {
            self.resume(context, start);
        }
        let is_steady = |from: BodyState, noise: f64| {
            let speed = from.velocity.length().max(end.velocity.length());
            let allowed = OF_SPEED * speed + OF_GRAVITY * gravity.length() * (end.time - from.time);
            unexplained_impulse(from, end, gravity).length()
                <= allowed + context.velocity_tolerance(end.velocity) + noise
        };
        let shift = start.at(end.time, gravity).position.distance(end.position);
        let allowed =
            (OF_RADIUS * radius).max(OF_TRAVEL * start.velocity.length() * dt) + drift(start, end, gravity, dt);
        is_steady(start, 0.0)
            && is_steady(self.since.0, 2.0 * self.since.1)
            && shift <= allowed + context.position_tolerance(end) + 2.0 * context.precision.velocity * dt
    }
}
