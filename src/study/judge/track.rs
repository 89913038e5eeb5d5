//! One missile, followed along its legs from turn to turn.

use glam::DVec2;
use smallvec::SmallVec;

use super::Sighting;
use super::account::{Account, Step};
use super::context::TickContext;
use super::pairs::{CollisionSide, Encounter};
use super::stage::{Body, Leg, Solid, Touch};
use super::turn::{Ledger, Turning};
use super::visits::Visits;
use super::zones::ZoneVisits;
use crate::study::allowance::{Allowances, Uncertainty};
use crate::study::{BodyState, Doubt, FaultKind};
use crate::world::{Event, EventKind, Missile, World};

/// Events within this share of a tick are at one instant, and their order is only rounding.
pub(super) const INSTANT: f64 = 1e-9;

/// What the judge knows of one missile.
#[derive(Clone, Debug)]
pub(super) struct Track {
    body: Body,
    now: BodyState,
    /// That of `now`.
    uncertainty: Uncertainty,
    muzzle: DVec2,
    /// The start of the flight that a coming turn is to be measured from.
    approach: BodyState,
    /// Where something last had a right to push it, and how well its velocity was known. Some faults show only over
    /// many ticks from there.
    anchor: (BodyState, f64),
    /// Its present flight has gone off course, which it does once at most.
    has_strayed: bool,
    /// Ticks in a row for which a solid has stopped it short without turning it.
    held: u32,
    /// Its last step was unresolved. A run of those is one contact.
    is_in_doubt: bool,
    /// The last tick was one free flight.
    undisturbed: bool,
    visits: Visits,
    zones: ZoneVisits,
    ledger: Ledger,
}

/// How a missile got from one state to the next place.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// As the scene has it, but for an integrator's error and drag.
    Free,
    /// Resting or sliding.
    Borne,
    /// Any other way: held at a surface, pushed out of one, or off course.
    Bent,
}

impl Track {
    pub fn new(world: &World, sighting: &Sighting, time: f64) -> Self {
        let now = BodyState::of(&sighting.body.missile, time);
        Self {
            body: sighting.body,
            now,
            uncertainty: sighting.uncertainty,
            muzzle: now.position,
            approach: now,
            anchor: (now, sighting.uncertainty.velocity),
            has_strayed: false,
            held: 0,
            is_in_doubt: false,
            undisturbed: false,
            visits: Visits::new(time),
            zones: ZoneVisits::new(world, now),
            ledger: Ledger::default(),
        }
    }

    pub fn id(&self) -> u32 {
        self.body.missile.id
    }

    /// The missile as the last tick left it, if nothing turned it in that tick.
    pub fn undisturbed(&self) -> Option<Missile> {
        self.undisturbed.then(|| self.now.applied_to(&self.body.missile))
    }

    /// Follows a model's missile through one tick's `events` to `end`, which is `None` if it was removed.
    pub fn follow_events(&mut self, context: &mut TickContext, events: &[Event], end: Option<&Sighting>) {
        events.iter().for_each(|event| self.zones.report(context, event));
        let is_turn = |event: &&Event| matches!(event.kind, EventKind::Bounce | EventKind::Collide);
        let turns: SmallVec<[Event; 2]> = events.iter().filter(is_turn).copied().collect();
        self.take_turns(context, &turns, false);
        let Some(end) = end else {
            if let Some(removal) = events.iter().find(|event| event.kind.removes()) {
                self.travel(context, BodyState::after(removal));
            }
            return self.close(context);
        };
        self.end_tick(context, BodyState::of(&end.body.missile, context.tick.end), !turns.is_empty());
    }

    /// Follows a log's missile to its next row.
    pub fn follow_row(&mut self, context: &mut TickContext, row: &Sighting) {
        let (id, from, mut to) = (self.id(), self.now, BodyState::of(&row.body.missile, context.tick.end));
        context.uncertainty = std::mem::replace(&mut self.uncertainty, row.uncertainty).or(row.uncertainty);
        self.body = row.body;
        let unanswered = self.visits.unanswered();
        let step = Step { body: &row.body, from, to, next: row.next, muzzle: self.muzzle, unanswered: &unanswered };
        let account = if row.is_first { Account::Placed { has_jumped: false } } else { step.account(context) };
        let was_in_doubt = std::mem::replace(&mut self.is_in_doubt, matches!(account, Account::Unresolved(_)));
        let has_turned = !matches!(account, Account::Unturned);
        match account {
            Account::Unturned => {}
            Account::Exact(bounces) => {
                context.findings.events.extend(&bounces);
                self.take_turns(context, &bounces, true);
            }
            Account::Turned(at, solids) => {
                let bounce = |&(solid, velocity): &(Solid, DVec2)| {
                    BodyState { velocity, ..at }.event(EventKind::Bounce, id, solid.object())
                };
                let bounces = Vec::from_iter(solids.iter().map(bounce));
                context.findings.events.extend(&bounces);
                self.turn(context, &bounces, Some(&solids), false);
            }
            Account::Braked => {
                self.travel(context, to);
                let is_at_solid =
                    !context.around(&self.body, &Leg::free(to, to.time), context.reach(&self.body)).is_empty();
                if is_at_solid {
                    (to.velocity, self.held) = (from.flown(context.world(), to.time).velocity, 1);
                }
                return (self.now, self.anchor.0) = (to, to);
            }
            Account::Strayed(solid) => {
                self.stray(context, to, solid);
                return self.start_afresh(context, to);
            }
            Account::Placed { has_jumped } => {
                context.findings.placed.push((id, has_jumped));
                self.has_strayed = false;
                return self.start_afresh(context, to);
            }
            Account::Unresolved(doubt) => {
                let speed = from.velocity.length().max(to.velocity.length());
                let range = context.reach(&self.body) + speed * context.tick.dt + from.position.distance(to.position);
                let around = context.around(&self.body, &Leg::free(to, to.time), range);
                context.findings.brushed.extend(around);
                context.findings.unresolved.extend((!was_in_doubt).then_some((id, context.tick.number, doubt)));
                if doubt == Doubt::Crowded {
                    context.findings.encounters.push(Encounter { body: self.body.missile, from, to });
                }
                self.visits.turned(None, DVec2::ZERO);
                self.ledger.acts_late = true;
                self.start_afresh(context, to);
                return;
            }
        }
        self.end_tick(context, to, has_turned);
    }

    /// Reports what is still open, and could no longer turn out well, if the missile's life ends here.
    pub fn close(&mut self, context: &mut TickContext) {
        self.visits.close(context, &self.body, self.ledger.acts_late);
        self.zones.review(context, self.id(), None);
    }

    /// The same, if the whole run ends here.
    pub fn close_run(&mut self, context: &mut TickContext) {
        self.visits.close(context, &self.body, self.ledger.acts_late);
        self.zones.close(context, self.id());
    }

    /// Goes on from a state that it was not seen to fly to.
    fn start_afresh(&mut self, context: &mut TickContext, state: BodyState) {
        self.visits.close(context, &self.body, self.ledger.acts_late);
        self.ledger = Ledger::default();
        (self.now, self.approach, self.anchor) = (state, state, (state, self.uncertainty.velocity));
        (self.held, self.undisturbed) = (0, false);
    }

    fn take_turns(&mut self, context: &mut TickContext, turns: &[Event], is_exact: bool) {
        let instant = INSTANT * context.tick.dt;
        for together in turns.chunk_by(|one, next| next.time - one.time <= instant) {
            self.turn(context, together, None, is_exact);
        }
    }

    /// Takes it along its own path to the time and place of `end`, noting what that path meets.
    fn travel(&mut self, context: &mut TickContext, end: BodyState) -> (Way, SmallVec<[Solid; 4]>) {
        let (body, from) = (&self.body, self.now);
        let free = from.flown(context.world(), end.time);
        let (shift, slack) = (end.position - free.position, context.place_slack(end));
        let is_exact = shift.length() <= slack;
        let leg = Leg::free(from, end.time).shifted(shift);
        let solids = context.around(body, &leg, context.reach(body));
        let is_borne = || solids.iter().any(|&solid| context.is_borne(body, &context.stage.touch(solid, body, from)));
        let way = match shift.length() <= slack + context.allowances.drift(from, free, end) {
            true if is_exact => Way::Free,
            _ if is_borne() => Way::Borne,
            true => Way::Free,
            false => Way::Bent,
        };
        if self.held == 0 {
            self.approach = from;
        }
        if !context.world().scene().zones.is_empty() && leg.span() > INSTANT * context.tick.dt {
            self.zones.follow(context, from.aimed_at(end.position, end.time, context.gravity()), end.time);
        }
        // A slide round a long curve is nowhere near its chord.
        if way == Way::Borne && shift.length() > body.radius() {
            self.visits.close(context, body, true);
        } else {
            self.visits.follow(context, body, &solids, &leg, self.approach, !is_exact);
        }
        (way, solids)
    }

    /// Judges the bounces and collisions of one instant. A log names the `solids` that it takes them to be off.
    fn turn(&mut self, context: &mut TickContext, events: &[Event], solids: Option<&[(Solid, DVec2)]>, is_exact: bool) {
        let (first, after) = (events[0], BodyState::after(&events[events.len() - 1]));
        let before = BodyState { position: first.position, ..self.now.flown(context.world(), first.time) };
        let (way, _) = self.travel(context, before);
        let mut velocity = before.velocity;
        let struck = |event: &Event| {
            let push = event.velocity - std::mem::replace(&mut velocity, event.velocity);
            Some((Solid::struck(event.object, event.position, push)?, event.velocity))
        };
        let struck: SmallVec<[_; 2]> = solids.map_or_else(|| events.iter().filter_map(struck).collect(), Into::into);
        let collides = struck.len() < events.len();
        // In a heap, its neighbours push it with no event, so a lone flight does not predict it.
        let is_in_heap = || {
            let flown = std::iter::once(before.velocity).chain(events.iter().map(|event| event.velocity));
            let was_pushed = events.iter().zip(flown).any(|(event, flown)| {
                event.arriving != event.velocity && event.arriving.distance(flown) > context.velocity_slack(before)
            });
            solids.is_none()
                && !is_exact
                && (was_pushed || context.allowances.hop > 0.0 && way != Way::Free)
                && context.crowd.presses_on(first.missile)
        };
        if collides || is_in_heap() {
            if let ([event], true, Way::Free) = (events, collides, way) {
                context.findings.collisions.push(CollisionSide::new(self.body.missile, self.now, *event));
            }
            struck.iter().for_each(|&(solid, _)| self.visits.turned(Some(solid), after.velocity));
            self.visits.turned(None, after.velocity);
            self.ledger = Ledger::default();
        } else {
            let is_borne = way == Way::Borne && solids.is_none();
            let turning = Turning {
                body: &self.body,
                approach: self.approach,
                before,
                after,
                struck: &struck,
                is_exact,
                is_borne,
            };
            turning.judge(context, &mut self.visits, &mut self.ledger);
        }
        (self.now, self.held, self.has_strayed) = (after, 0, false);
    }

    fn end_tick(&mut self, context: &mut TickContext, end: BodyState, has_turned: bool) {
        let ((way, solids), body) = (self.travel(context, end), self.body);
        let start = std::mem::replace(&mut self.now, end);
        let free = start.flown(context.world(), end.time);
        if has_turned && free.position.distance(end.position) > context.place_slack(end) {
            note_shortfall(context, self.id(), start, free.position - end.position);
        }
        let is_pushed = context.allowances.impulse(start, free, end).length() > context.velocity_slack(end);
        self.visits.review(context, &body, end, way != Way::Free, is_pushed);
        self.zones.review(context, self.id(), Some(end));
        self.undisturbed = !has_turned && !is_pushed && way == Way::Free;
        if self.undisturbed && solids.is_empty() {
            self.held = 0;
            return self.keep_course(context, start, end);
        }
        let touches = solids.iter().map(|&solid| (solid, context.stage.touch(solid, &body, end)));
        let mut touching = touches.filter(|(_, touch)| touch.gap < context.reach(&body));
        let speed = touching.clone().map(|(_, touch)| touch.surface.length()).fold(start.velocity.length(), f64::max);
        let is_stopped =
            |touch: &Touch| (end.position - free.position).dot(touch.normal) > touch.closing() * context.tick.dt / 8.0;
        let pin =
            touching.find(|(_, touch)| way != Way::Free && touch.closing() > context.skim(touch) && is_stopped(touch));
        let is_excused = has_turned || self.visits.is_unseen(None);
        self.held = if pin.is_some() && !is_excused && !is_pushed { self.held + 1 } else { 0 };
        // A least angle can undo a graze, so that the missile grinds its way past.
        let may_grind = |solid: Solid| context.world().exit_rules(solid.object()).least_angle.is_some();
        let patience = |solid| Allowances::HELD_TICKS * if may_grind(solid) { 5 } else { 1 };
        if let Some((solid, touch)) = pin.filter(|pin| self.held == patience(pin.0) + 1) {
            if context.crowd.presses_on(self.id()) {
                self.held = 0;
            } else {
                context.fault(FaultKind::Stuck, self.id(), solid.object(), context.site(end.position));
                self.visits.blame(context, &body, solid, touch);
            }
        }
        if solids.is_empty() && !has_turned {
            return self.keep_course(context, start, end);
        }
        if way == Way::Borne || is_pushed {
            context.findings.brushed.extend(solids);
            self.ledger.forget_height();
        }
        // A solid may stop a missile, carry it, or push it out, but not throw it.
        let shove = start.position.distance(end.position) - 2.0 * speed.max(end.velocity.length()) * context.tick.dt;
        if !is_excused && shove > 2.0 * Allowances::DEEPEST * body.radius() + context.place_slack(end) {
            self.stray(context, end, None);
        }
        self.anchor = (end, self.uncertainty.velocity);
    }

    /// Holds a tick in the open, and the whole flight that it ends, to what the scene gives it.
    fn keep_course(&mut self, context: &mut TickContext, start: BodyState, end: BodyState) {
        let allowances = context.allowances;
        if self.uncertainty.velocity < self.anchor.1 / 4.0 {
            self.anchor = (start, context.uncertainty.velocity);
        }
        let holds = |from: BodyState, noise: f64, radii: f64| {
            let (free, span) = (from.flown(context.world(), end.time), end.time - from.time);
            let (speed, scene) = (from.velocity.length().max(end.velocity.length()), context.world().scene());
            let pull =
                Allowances::OF_GRAVITY * scene.gravity.length() + Allowances::OF_RESISTANCE * scene.rolling_resistance;
            let turn = Allowances::OF_SPEED * speed + pull * span + context.velocity_slack(end) + 3.0 * noise;
            let shift = (Allowances::SHIFT.max(radii) * self.body.radius()).max(Allowances::OF_TRAVEL * speed * span)
                + allowances.drift(from, free, end)
                + context.place_slack(end)
                + (pull * span + 1.5 * noise) * span;
            allowances.impulse(from, free, end).length() <= turn && free.position.distance(end.position) <= shift
        };
        // A solver may go on pushing a missile out of an overlap for some ticks after it is clear.
        if !(holds(start, 0.0, allowances.slop) && holds(self.anchor.0, self.anchor.1, allowances.clip)) {
            self.stray(context, end, None);
        }
    }

    fn stray(&mut self, context: &mut TickContext, at: BodyState, blamed: Option<Solid>) {
        self.anchor = (at, self.uncertainty.velocity);
        self.ledger.forget_height();
        let is_new = blamed.is_some() || !self.has_strayed;
        if is_new && !context.crowd.presses_on(self.id()) {
            self.has_strayed = true;
            context.fault(FaultKind::OffCourse, self.id(), blamed.map(Solid::object), context.site(at.position));
        }
    }
}

/// Adds a `shortfall` to the newest bounce, turn or collision, if that is what left `missile` in the state `after`.
fn note_shortfall(context: &mut TickContext, missile: u32, after: BodyState, shortfall: DVec2) {
    let is_own = |id: u32, time: f64| id == missile && time == after.time;
    let findings = &mut context.findings;
    if let Some(bounce) = findings.bounces.last_mut().filter(|it| is_own(it.missile, it.actual.time)) {
        bounce.shortfall = shortfall;
    }
    if let Some(side) = findings.collisions.last_mut().filter(|it| is_own(it.body.id, it.event.time)) {
        side.shortfall = shortfall;
    }
}
