//! The tick and the missile that are being judged, and what has been found.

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

    /// One missile may follow another through a reflector that is broken in `world`, as their tick has left it.
    pub(super) fn excuse_broken(&mut self, world: &World, tick: u64) {
        let is_broken = |object| matches!(object, Object::Reflector(index) if world.is_broken(index));
        self.faults.retain(|it| !(it.kind == FaultKind::Tunnelled && it.tick == tick && is_broken(it.object)));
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

/// The tick and the missile being judged, and where the findings go.
pub(super) struct TickContext<'a> {
    /// As the tick began.
    pub stage: &'a Stage,
    pub allowances: &'a Allowances,
    pub tick: TickSpan,
    pub crowd: &'a Crowd<'a>,
    pub body: Body,
    /// That of the missile's step.
    pub uncertainty: Uncertainty,
    pub findings: Findings,
}

impl<'a> TickContext<'a> {
    pub fn new(stage: &'a Stage, tick: TickSpan, crowd: &'a Crowd<'a>) -> Self {
        let (body, uncertainty, findings) = Default::default();
        Self { stage, allowances: &stage.allowances, tick, crowd, body, uncertainty, findings }
    }

    pub fn world(&self) -> &'a World {
        &self.stage.world
    }

    pub fn radius(&self) -> f64 {
        self.body.missile.radius
    }

    /// Whether another missile may have pushed this one in the tick.
    pub fn is_crowded(&self) -> bool {
        self.world().scene().missiles_collide && self.crowd.neighbours(self.body.missile.id).next().is_some()
    }

    /// The distance within which two places near `state` are the same, a tick's flight apart.
    pub fn place_slack(&self, state: BodyState) -> f64 {
        self.uncertainty.of_place(state) + 1.5 * self.uncertainty.velocity * self.tick.dt
    }

    /// The difference within which two velocities near `state`'s are the same.
    pub fn velocity_slack(&self, state: BodyState) -> f64 {
        let rolling = Allowances::OF_RESISTANCE * self.allowances.slowing.1;
        self.uncertainty.of_velocity(state.velocity.length() + self.allowances.pull) + rolling
    }

    /// The gap within which the missile is at a surface, or at a place near `state`.
    pub fn nearness(&self, state: BodyState) -> f64 {
        Allowances::SHIFT * self.radius() + self.place_slack(state)
    }

    /// The widest gap across which a solid may have acted on the missile.
    pub fn reach(&self) -> f64 {
        Allowances::reach(self.radius()) + 3.0 * self.uncertainty.position
    }

    pub fn touch(&self, solid: Solid, state: BodyState) -> Touch {
        self.stage.touch(solid, &self.body, state)
    }

    /// The standing solids that the missile may come within `margin` of on a leg.
    pub fn around(&self, leg: &Leg, margin: f64) -> SmallVec<[Solid; 4]> {
        let mut solids = self.stage.around(&self.body, leg, margin);
        solids.retain(|solid| self.stage.stands(*solid, self.tick.number));
        solids
    }

    /// The speed along its normal under which a touch is a rest or a slide, and no bounce.
    pub fn skim(&self, touch: &Touch) -> f64 {
        let speed = touch.state.velocity.distance(touch.surface);
        self.allowances.hop + Allowances::SKIM * speed + self.velocity_slack(touch.state)
    }

    /// The closing speed under which a solid may drop the missile's bounce.
    pub fn threshold(&self, solid: Solid) -> f64 {
        self.stage.terms(solid).bounce_threshold.max(self.allowances.settling)
    }

    pub fn site(&self, position: DVec2) -> Site {
        Site { tick: self.tick.number, position }
    }

    /// Reports a fault of the missile, for which `object` is to blame if anything is.
    pub fn fault(&mut self, kind: FaultKind, object: impl Into<Option<Object>>, site: Site) {
        self.findings.faults.push(Fault::new(kind, site.tick, self.body.missile.id, object.into(), site.position));
    }
}
