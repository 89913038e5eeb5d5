//! The tick that is being judged, and what has been found in it.

use glam::DVec2;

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

/// The tick being judged, and where its findings go.
pub(super) struct TickContext<'a> {
    pub world: &'a World,
    /// How far a position may be off through rounding in a log.
    pub noise: f64,
    pub findings: Findings,
}

impl<'a> TickContext<'a> {
    pub fn new(world: &'a World, noise: f64) -> Self {
        Self { world, noise, findings: Findings::default() }
    }

    pub fn gravity(&self) -> DVec2 {
        self.world.scene().gravity
    }

    /// The distance within which two positions are the same. Rounding grows with place, speed and time.
    pub fn position_tolerance(&self, state: BodyState) -> f64 {
        let travel = state.velocity.length() * (state.time + self.world.dt());
        1e-9 * state.position.length() + 1e-12 * travel + 4.0 * self.noise
    }

    /// The same, for velocities.
    pub fn velocity_tolerance(&self, velocity: DVec2) -> f64 {
        1e-7 * (velocity.length() + self.gravity().length() * self.world.dt()) + 4.0 * self.noise / self.world.dt()
    }

    pub fn site(&self, position: DVec2) -> Site {
        Site { tick: self.world.tick(), position }
    }

    pub fn fault(&mut self, kind: FaultKind, missile: u32, object: Object, Site { tick, position }: Site) {
        self.findings.faults.push(Fault { kind, tick, missile, object, position });
    }
}
