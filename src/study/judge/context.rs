//! The tick and the missile that are being judged, and what has been found.

use glam::DVec2;
use smallvec::SmallVec;

use super::crowd::Crowd;
use super::pairs::Jolt;
use super::stage::{Body, Leg, Solid, Stage, Touch};
use crate::study::allowance::{Allowances, Margins, Uncertainty};
use crate::study::{BodyState, Bounce, Doubt, Fault, FaultKind, Turn};
use crate::world::{Event, Object, World};

/// What one tick showed.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub bounces: Vec<Bounce>,
    pub faults: Vec<Fault>,
    /// Bounces for which the exact path has no contact at all.
    pub unfounded: u64,
    /// The largest share of its speed that any missile has so far gained or lost without cause.
    pub speed_drift: f64,
    /// Contacts and turns of a log that could not be judged, each with its missile and tick.
    pub(in crate::study) unresolved: Vec<(u32, u64, Doubt)>,
    /// The events that explain a log's steps, in time order for any one missile.
    pub(in crate::study) events: Vec<Event>,
    pub(in crate::study) turns: Vec<Turn>,
    /// The first missile whose logged step was not the exact one, an integrator's error apart.
    pub(in crate::study) diverged: Option<u32>,
    /// Missiles that did not fly to their rows, and whether each jumped there.
    pub(in crate::study) placed: Vec<(u32, bool)>,
    /// Solids that may have had bounces which the events lack.
    pub(super) brushed: Vec<Solid>,
    /// Kept until every missile has been followed, when the two sides of a collision can be put together.
    pub(super) jolts: Vec<Jolt>,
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
        self.jolts.append(&mut other.jolts);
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

/// The tick and the place of something that may later prove to be a fault.
pub(super) type Site = (u64, DVec2);

/// When a tick was. A log's may differ in length.
#[derive(Clone, Copy, Debug)]
pub(in crate::study) struct TickSpan {
    pub number: u64,
    pub end: f64,
    pub dt: f64,
}

/// The tick and the missile being judged, and where the findings go.
pub(super) struct Context<'a> {
    /// As the tick began.
    pub stage: &'a Stage,
    pub world: &'a World,
    pub allowances: &'a Allowances,
    pub tick: TickSpan,
    pub crowd: &'a Crowd<'a>,
    pub body: Body,
    pub margins: Margins,
    /// The first tick of its step, which passes over any rows that have no velocity.
    pub since: u64,
    pub findings: Findings,
}

impl<'a> Context<'a> {
    pub fn new(stage: &'a Stage, tick: TickSpan, crowd: &'a Crowd<'a>) -> Self {
        let (Stage { world, allowances, .. }, (body, margins, findings)) = (stage, Default::default());
        Self { stage, world, allowances, tick, crowd, body, margins, since: tick.number, findings }
    }

    /// Turns to the step of `body` from a `state`, in which it is no faster than that or than `speed`.
    pub fn focus(&mut self, body: Body, uncertainty: Uncertainty, state: BodyState, speed: f64) {
        let speed = speed.max(state.velocity.length());
        self.since = self.tick.number.saturating_sub(((self.tick.end - state.time) / self.tick.dt - 0.5) as u64);
        (self.body, self.margins) = (body, self.allowances.margins(uncertainty, body.missile.radius, state, speed));
    }

    pub fn radius(&self) -> f64 {
        self.body.missile.radius
    }

    /// Whether another missile may have pushed this one in the tick.
    pub fn is_crowded(&self) -> bool {
        self.world.scene().missiles_collide && self.crowd.neighbours(self.body.missile.id).next().is_some()
    }

    pub fn touch(&self, solid: Solid, state: BodyState) -> Touch {
        self.stage.touch(solid, &self.body, state)
    }

    /// Whether a solid is there for any of the step.
    pub fn stands(&self, solid: Solid) -> bool {
        (self.since..=self.tick.number).any(|tick| self.stage.stands(solid, tick))
    }

    /// The standing solids that the missile may come within `margin` of on a leg.
    pub fn around(&self, leg: &Leg, margin: f64) -> SmallVec<[Solid; 4]> {
        self.stage.around(&self.body, leg, margin).into_iter().filter(|&solid| self.stands(solid)).collect()
    }

    /// The touches along a leg that are within `margin` of a standing solid.
    pub fn touches(&self, leg: Leg, margin: f64) -> impl Iterator<Item = Touch> {
        let walks = self.around(&leg, margin).into_iter().flat_map(move |it| self.stage.walk(it, &self.body, &leg));
        walks.filter(move |touch| touch.gap < margin)
    }

    /// The speed along its normal under which a touch is a rest or a slide, and no bounce.
    pub fn skim(&self, touch: &Touch) -> f64 {
        self.allowances.hop + Allowances::SKIM * touch.state.velocity.distance(touch.surface) + self.margins.velocity
    }

    /// The closing speed under which a solid may drop the missile's bounce.
    pub fn threshold(&self, solid: Solid) -> f64 {
        self.stage.terms(solid).bounce_threshold.max(self.allowances.settling)
    }

    /// Reports a fault of the missile, for which `object` is to blame if anything is.
    pub fn fault(&mut self, kind: FaultKind, object: impl Into<Option<Object>>, (tick, position): Site) {
        self.findings.faults.push(Fault::new(kind, tick, self.body.missile.id, object.into(), position));
    }
}
