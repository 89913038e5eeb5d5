//! The tick that is being judged, and what has been found in it.

use glam::DVec2;
use smallvec::SmallVec;

use super::crowd::Crowd;
use super::pairs::{CollisionSide, Encounter};
use super::stage::{Body, Leg, Solid, Stage, Touch};
use crate::study::allowance::{Allowances, Uncertainty};
use crate::study::{BodyState, Bounce, Doubt, Fault, FaultKind, Turn};
use crate::world::{Event, Object, World};

/// What one tick showed.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub bounces: Vec<Bounce>,
    pub faults: Vec<Fault>,
    /// Contacts and turns that could not be judged, each with its missile and tick.
    pub(in crate::study) unresolved: Vec<(u32, u64, Doubt)>,
    /// Bounces for which the exact path has no contact at all.
    pub unfounded: u64,
    /// The largest share of its speed that any missile has so far gained or lost without cause.
    pub speed_drift: f64,
    /// The rest is of logs alone. These are the events that explain its steps, in time order for any one missile.
    pub(in crate::study) events: Vec<Event>,
    pub(in crate::study) turns: Vec<Turn>,
    /// The first missile whose step was not the exact one, an integrator's error apart.
    pub(in crate::study) diverged: Option<u32>,
    /// Missiles that did not fly to their rows, and whether each jumped there.
    pub(in crate::study) placed: Vec<(u32, bool)>,
    /// Solids that may have had bounces which the events lack.
    pub(super) brushed: Vec<Solid>,
    /// Kept until every missile has been followed, when the two sides of each can be put together.
    pub(super) collisions: Vec<CollisionSide>,
    pub(super) encounters: Vec<Encounter>,
}

impl Findings {
    pub(super) fn append(&mut self, mut other: Self) {
        self.bounces.append(&mut other.bounces);
        self.faults.append(&mut other.faults);
        self.unresolved.append(&mut other.unresolved);
        self.events.append(&mut other.events);
        self.turns.append(&mut other.turns);
        self.placed.append(&mut other.placed);
        self.brushed.append(&mut other.brushed);
        self.collisions.append(&mut other.collisions);
        self.encounters.append(&mut other.encounters);
        self.diverged = self.diverged.or(other.diverged);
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
    pub stage: &'a Stage,
    pub allowances: &'a Allowances,
    pub tick: TickSpan,
    pub crowd: &'a Crowd<'a>,
    /// Of the step that is being judged.
    pub uncertainty: Uncertainty,
    pub findings: Findings,
}

impl<'a> TickContext<'a> {
    pub fn world(&self) -> &'a World {
        &self.stage.world
    }

    pub fn gravity(&self) -> DVec2 {
        self.world().scene().gravity
    }

    /// The distance within which two places near `state` are the same, a tick's flight apart.
    pub fn place_slack(&self, state: BodyState) -> f64 {
        self.uncertainty.of_place(state) + 1.5 * self.uncertainty.velocity * self.tick.dt
    }

    /// The difference within which two velocities near `state`'s are the same.
    pub fn velocity_slack(&self, state: BodyState) -> f64 {
        let rolling = Allowances::OF_RESISTANCE * self.world().scene().rolling_resistance * self.tick.dt;
        self.uncertainty.of_velocity(state.velocity.length() + self.allowances.pull) + rolling
    }

    /// The widest gap across which a solid may have acted on `body`.
    pub fn reach(&self, body: &Body) -> f64 {
        Allowances::reach(body.radius()) + 3.0 * self.uncertainty.position
    }

    /// The standing solids that `body` may come within `margin` of on a leg.
    pub fn around(&self, body: &Body, leg: &Leg, margin: f64) -> SmallVec<[Solid; 4]> {
        let mut solids = self.stage.around(body, leg, margin);
        solids.retain(|solid| self.stage.stands(*solid, self.tick.number));
        solids
    }

    /// The speed along its normal under which a touch is a rest or a slide, and no bounce.
    pub fn skim(&self, touch: &Touch) -> f64 {
        self.allowances.hop
            + Allowances::SKIM * touch.state.velocity.distance(touch.surface)
            + self.velocity_slack(touch.state)
    }

    /// Whether `body` rests or slides on a solid at this touch.
    pub fn is_borne(&self, body: &Body, touch: &Touch) -> bool {
        touch.gap < self.reach(body) && touch.closing().abs() <= self.skim(touch)
    }

    pub fn site(&self, position: DVec2) -> Site {
        Site { tick: self.tick.number, position }
    }

    /// Reports a fault, for which `object` is to blame if anything is.
    pub fn fault(&mut self, kind: FaultKind, missile: u32, object: impl Into<Option<Object>>, site: Site) {
        self.findings.faults.push(Fault::new(kind, site.tick, missile, object.into(), site.position));
    }
}
