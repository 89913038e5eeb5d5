//! What a healthy engine may do that the exact model does not. The judge and the reader of logs both go by these.

use glam::DVec2;

use super::BodyState;
use crate::scene::Edges;
use crate::world::{Missile, World};

/// Drag up to this rate, a second, is no fault. Godot's default is 0.1 and matter-js's 0.6.
pub(super) const MILD_DRAG: f64 = 1.05;
/// A contact slower than gravity builds in this many ticks is support, and no bounce. Godot's resting bodies hop at 2.5.
const HOP_TICKS: f64 = 3.0;
/// Solvers drop the restitution of a slow landing: Box2D's under 1 unit a second, and matter-js's under what gravity
/// builds in 0.12 s.
const SETTLING_SPEED: f64 = 1.0;
const SETTLING_SECONDS: (f64, f64) = (0.15, 0.5);
/// Box2D holds a body up to this far off a polygon.
const POLYGON_SKIN: f64 = 0.02;

/// How far a log's numbers for one missile may be from the engine's. A model's are [exact](Self::default).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Precision {
    pub position: f64,
    pub velocity: f64,
    /// Its bounces were inferred, so one may stand for several.
    pub inferred: bool,
    /// Its velocity is a guess, so the next tick cannot be judged.
    pub guessed: bool,
}

impl Precision {
    /// That of a step from this state to one known as well as `next`.
    pub fn until(self, next: Self) -> Self {
        Self { position: self.position.max(next.position), velocity: self.velocity.max(next.velocity), ..self }
    }
}

/// The speed along a normal under which a contact only supports a missile.
pub(super) fn hop_speed(gravity: DVec2, dt: f64) -> f64 {
    HOP_TICKS * gravity.length() * dt
}

/// The speed along a normal under which a solver may let a landing missile settle.
pub(super) fn settling_speed(gravity: DVec2) -> f64 {
    SETTLING_SPEED.clamp(SETTLING_SECONDS.0 * gravity.length(), SETTLING_SECONDS.1 * gravity.length())
}

/// The widest gap across which a solid may act on a missile.
pub(super) fn contact_reach(radius: f64) -> f64 {
    POLYGON_SKIN.clamp(0.5 * radius, 1.5 * radius)
}

/// How far an integrator with steps of `dt`, and mild drag, may take a missile from its free flight between two states.
pub(super) fn drift(from: BodyState, to: BodyState, gravity: DVec2, dt: f64) -> f64 {
    let span = to.time - from.time;
    let slowing = (from.at(to.time, gravity).velocity - to.velocity).length();
    let drag = slowing.min(MILD_DRAG * from.velocity.length().max(to.velocity.length()) * span);
    (0.55 * gravity.length() * dt + drag) * span
}

/// The change of velocity between two states that neither gravity nor mild drag explains.
pub(super) fn unexplained_impulse(from: BodyState, to: BodyState, gravity: DVec2) -> DVec2 {
    let span = to.time - from.time;
    let impulse = to.velocity - from.velocity - gravity * span;
    // Linear drag takes off its rate times the distance covered.
    let covered = to.position - from.position;
    let rate = (-impulse.dot(covered) / covered.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, MILD_DRAG);
    let rest = impulse + covered * rate;
    // An engine damps before or after it adds gravity.
    rest.clamp_length_max((rest.length() - rate * gravity.length() * span * span.min(0.05)).max(0.0))
}

impl World {
    /// Whether a reflector or a closed arena's edge is within `margin` of a missile.
    pub(super) fn is_near_solid(&self, missile: &Missile, margin: f64, time: f64) -> bool {
        let (arena, probe) = (self.scene().arena, Missile { radius: missile.radius + margin, ..*missile });
        arena.edges == Edges::Bounce && (arena.size / 2.0 - probe.position.abs()).min_element() < probe.radius
            || self.overlapping(&probe, time).next().is_some()
    }
}
