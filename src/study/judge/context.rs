//! The tick that is being judged, and what has been found in it.

use glam::DVec2;

use super::crowd::Crowd;
use crate::study::allowance::Precision;
use crate::study::body_state::Prediction;
use crate::study::{BodyState, Bounce, Fault, FaultKind};
use crate::world::{Event, Missile, Object, World};

/// What one tick showed.
#[derive(Default)]
pub(crate) struct Findings {
    pub bounces: Vec<Bounce>,
    pub faults: Vec<Fault>,
    /// Bounces for which the exact path has no contact at all.
    pub unfounded: u64,
    /// The largest share of its speed that any missile has so far gained or lost without cause.
    pub speed_drift: f64,
    /// Kept until every missile has been followed, when the two sides of each can be put together.
    pub(super) collisions: Vec<CollisionSide>,
}

/// One missile's side of a collision in which nothing else touched it.
pub(super) struct CollisionSide {
    pub body: Missile,
    /// The start of the free flight that led to it.
    pub before: BodyState,
    pub event: Event,
    /// As in [`Bounce`].
    pub shortfall: DVec2,
}

impl Findings {
    /// Adds a `shortfall` to the newest bounce or collision, if that is what left `missile` in the state `after`.
    pub(super) fn note_shortfall(&mut self, missile: u32, after: BodyState, shortfall: DVec2) {
        if let Some(bounce) = self.bounces.last_mut().filter(|it| it.missile == missile && it.actual == after) {
            bounce.shortfall = shortfall;
        }
        let is_own = |side: &&mut CollisionSide| side.body.id == missile && BodyState::after(&side.event) == after;
        if let Some(side) = self.collisions.last_mut().filter(is_own) {
            side.shortfall = shortfall;
        }
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.bounces.append(&mut other.bounces);
        self.faults.append(&mut other.faults);
        self.collisions.append(&mut other.collisions);
        self.unfounded += other.unfounded;
        self.speed_drift = self.speed_drift.max(other.speed_drift);
    }
}

/// When and where something happened that may later prove to be a fault.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub tick: u64,
    pub position: DVec2,
}

/// When a tick was. A log's may differ in length.
#[derive(Clone, Copy, Debug)]
pub(in crate::study) struct TickSpan {
    pub number: u64,
    pub end: f64,
    pub dt: f64,
}

impl TickSpan {
    /// The world's last tick.
    pub fn of(world: &World) -> Self {
        Self { number: world.tick(), end: world.time(), dt: world.dt() }
    }
}

/// The tick being judged, and where its findings go.
pub(super) struct TickContext<'a> {
    /// As the tick began.
    pub world: &'a World,
    pub tick: TickSpan,
    /// The reflectors that broke in it, and when.
    pub breaks: &'a [(u32, f64)],
    pub crowd: &'a Crowd<'a>,
    /// Of the missile that is being followed.
    pub precision: Precision,
    pub findings: Findings,
}

impl TickContext<'_> {
    /// Flies `body` exactly `from` a state to `until`, or to its `max_bounces`th bounce.
    pub fn predict(&self, from: BodyState, body: &Missile, until: f64, max_bounces: usize) -> Prediction {
        from.predict_among(self.world, self.breaks, body, until, max_bounces)
    }

    pub fn breaks_now(&self, reflector: u32) -> bool {
        self.breaks.iter().any(|&(index, _)| index == reflector)
    }

    pub fn gravity(&self) -> DVec2 {
        self.world.scene().gravity
    }

    /// The distance within which two positions are the same. Rounding grows with place, speed and time.
    pub fn position_tolerance(&self, state: BodyState) -> f64 {
        let travel = state.velocity.length() * (state.time + self.tick.dt);
        1e-9 * state.position.length() + 1e-12 * travel + 4.0 * self.precision.position
    }

    /// How wrong the depth of one position in a solid may be.
    pub fn depth_tolerance(&self, state: BodyState) -> f64 {
        self.position_tolerance(state) - 2.0 * self.precision.position
    }

    /// The difference within which two velocities are the same.
    pub fn velocity_tolerance(&self, velocity: DVec2) -> f64 {
        1e-7 * (velocity.length() + self.gravity().length() * self.tick.dt) + 4.0 * self.precision.velocity
    }

    pub fn site(&self, position: DVec2) -> Site {
        Site { tick: self.tick.number, position }
    }

    pub fn fault(&mut self, kind: FaultKind, missile: u32, object: Object, Site { tick, position }: Site) {
        self.findings.faults.push(Fault { kind, tick, missile, object, position });
    }
}
