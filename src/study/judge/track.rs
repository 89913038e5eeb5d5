//! One missile, followed along its legs from turn to turn.

use glam::DVec2;
use smallvec::SmallVec;

use super::Sighting;
use super::account::{Account, Step};
use super::context::TickContext;
use super::pairs::{CollisionSide, Encounter};
use super::response::Meeting;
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
    /// The solid that began a turn in its last step.
    begun: Option<Solid>,
    /// As in [`Step`].
    follows_design: bool,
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
            begun: None,
            follows_design: false,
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

    /// The missile as the last tick left it.
    pub fn missile(&self) -> Missile {
        self.now.applied_to(&self.body.missile)
    }

    /// The same, if nothing turned it in that tick.
    pub fn undisturbed(&self) -> Option<Missile> {
        self.undisturbed.then(|| self.missile())
    }

    /// Follows a model's missile through one tick's `events` to `end`, which is `None` if it was removed.
    pub fn follow_events(&mut self, context: &mut TickContext, events: &[Event], end: Option<&Sighting>) {
        context.body = self.body;
        events.iter().for_each(|event| self.zones.report(context, event));
        let is_turn = |event: &&Event| matches!(event.kind, EventKind::Bounce | EventKind::Collide);
        let turns: SmallVec<[Event; 2]> = events.iter().filter(is_turn).copied().collect();
        self.take_turns(context, &turns, false);
        let Some(end) = end else {
            if let Some(removal) = events.iter().find(|event| event.kind.removes()) {
                self.travel(context, BodyState::after(removal));
            }
            return self.close(context, false);
        };
        self.end_tick(context, BodyState::of(&end.body.missile, context.tick.end), !turns.is_empty());
    }

    /// Follows a log's missile to its next row.
    pub fn follow_row(&mut self, context: &mut TickContext, row: &Sighting) {
        let (id, from, mut to) = (self.id(), self.now, BodyState::of(&row.body.missile, context.tick.end));
        context.uncertainty = std::mem::replace(&mut self.uncertainty, row.uncertainty).or(row.uncertainty);
        (self.body, context.body) = (row.body, row.body);
        // A game may hold its ball to a top speed only as the next tick begins.
        if let Some(next) = row.next.filter(|&next| context.allowances.is_capped(to.velocity, next)) {
            to.velocity = to.velocity.clamp_length_max(next.length());
        }
        let begun = self.begun.take().map(|solid| (solid, self.approach));
        let unanswered: SmallVec<[_; 2]> = begun.into_iter().chain(self.visits.unanswered()).collect();
        let (next, muzzle, is_begun) = (row.next, self.muzzle, begun.is_some());
        let follows_design = std::mem::take(&mut self.follows_design);
        let step = Step { context, from, to, next, muzzle, unanswered: &unanswered, is_begun, follows_design };
        let account = if row.is_first { Account::Placed(false) } else { step.account() };
        if !matches!(account, Account::Exact(_) | Account::Unresolved(Doubt::NoVelocity)) && !row.is_first {
            context.findings.diverged.get_or_insert(id);
        }
        let was_in_doubt = std::mem::replace(&mut self.is_in_doubt, matches!(account, Account::Unresolved(_)));
        match account {
            Account::Unturned => self.end_tick(context, to, false),
            Account::Exact(bounces) => {
                context.findings.events.extend(&bounces);
                self.take_turns(context, &bounces, true);
                self.end_tick(context, to, !bounces.is_empty());
            }
            Account::Turned(meeting, struck) => {
                let at = meeting.after;
                let bounce = |it: &(Solid, DVec2)| {
                    BodyState { velocity: it.1, ..at }.event(EventKind::Bounce, id, it.0.object())
                };
                let bounces = Vec::from_iter(struck.iter().map(bounce));
                context.findings.events.extend(&bounces);
                if is_begun {
                    self.now.velocity = self.approach.flown(context.world(), from.time).velocity;
                }
                self.turn(context, &bounces, Some((&meeting, &struck)), false);
                self.end_tick(context, to, true);
            }
            Account::Begun(solid) => {
                self.travel(context, to);
                (self.now, self.anchor.0, self.held, self.begun, self.undisturbed) = (to, to, 1, Some(solid), false);
            }
            Account::Strayed(solid) => {
                self.stray(context, to, solid);
                self.start_afresh(context, to, false);
            }
            Account::Placed(has_jumped) => {
                context.findings.placed.push((id, has_jumped));
                self.has_strayed = false;
                self.start_afresh(context, to, false);
            }
            Account::Unresolved(doubt) => {
                let travel = from.velocity.length().max(to.velocity.length()) * context.tick.dt;
                let around = context
                    .around(&Leg::free(to, to.time), context.reach() + travel + from.position.distance(to.position));
                let findings = &mut context.findings;
                findings.brushed.extend(around);
                findings.unresolved.extend((!was_in_doubt).then_some((id, context.tick.number, doubt)));
                findings.encounters.extend((doubt == Doubt::Crowded).then_some(Encounter {
                    body: self.body.missile,
                    from,
                    to,
                }));
                // Rows may line up by chance between unseen bounces, so no course is held against the flight that follows.
                self.has_strayed |= matches!(doubt, Doubt::NoVelocity | Doubt::Several);
                self.start_afresh(context, to, true);
            }
        }
    }

    /// Reports what is still open, and could no longer turn out well, if the missile's life ends here or the run
    /// [`is_cut`](ZoneVisits::close) short.
    pub fn close(&mut self, context: &mut TickContext, is_cut: bool) {
        context.body = self.body;
        self.visits.close(context, self.ledger.acts_late);
        if is_cut { self.zones.close(context) } else { self.zones.review(context, None) }
    }

    /// Goes on from a state that it was not seen to fly to, by a step that `may_have_answered` for any solid.
    fn start_afresh(&mut self, context: &mut TickContext, state: BodyState, may_have_answered: bool) {
        self.visits.close(context, self.ledger.acts_late || may_have_answered);
        self.ledger.restart();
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
        let (from, free) = (self.now, self.now.flown(context.world(), end.time));
        let (shift, slack) = (end.position - free.position, context.place_slack(end));
        let (leg, is_exact) = (Leg::free(from, end.time).shifted(shift), shift.length() <= slack);
        let solids = context.around(&leg, context.reach());
        let bears = |touch: Touch| touch.gap < context.reach() && touch.closing().abs() <= context.skim(&touch);
        let way = match is_exact {
            true => Way::Free,
            _ if solids.iter().any(|&solid| bears(context.touch(solid, from))) => Way::Borne,
            _ if shift.length() <= slack + context.allowances.drift(from, free, end) => Way::Free,
            _ => Way::Bent,
        };
        if self.held == 0 {
            self.approach = from;
        }
        if !context.world().scene().zones.is_empty() && leg.span() > INSTANT * context.tick.dt {
            self.zones.follow(
                context,
                from.aimed_at(end.position, end.time, context.world().scene().gravity),
                end.time,
            );
        }
        // A slide round a long curve is nowhere near its chord.
        if way == Way::Borne && shift.length() > context.radius() {
            self.visits.close(context, true);
        } else {
            self.visits.follow(context, &solids, &leg, self.approach, !is_exact);
        }
        (way, solids)
    }

    /// Judges the bounces and collisions of one instant. A log gives the meeting and the solids that they are `taken` for.
    fn turn(
        &mut self,
        context: &mut TickContext,
        events: &[Event],
        taken: Option<(&Meeting, &[(Solid, DVec2)])>,
        is_exact: bool,
    ) {
        let (first, after) = (events[0], BodyState::after(&events[events.len() - 1]));
        let before = BodyState { position: first.position, ..self.now.flown(context.world(), first.time) };
        let (way, _) = self.travel(context, before);
        let (mut velocity, mut was_pushed) = (before.velocity, false);
        let struck = |event: &Event| {
            let flown = std::mem::replace(&mut velocity, event.velocity);
            was_pushed |=
                event.arriving != event.velocity && event.arriving.distance(flown) > context.velocity_slack(before);
            Some((Solid::struck(event.object, event.position, event.velocity - flown)?, event.velocity))
        };
        let struck: SmallVec<[_; 2]> =
            taken.map_or_else(|| events.iter().filter_map(struck).collect(), |it| it.1.into());
        let (meeting, collides) = (taken.map(|it| it.0), struck.len() < events.len());
        if was_pushed {
            self.visits.pushed(context);
        }
        self.follows_design = struck.iter().any(|it| context.stage.is_designed(it.0));
        // In a heap, its neighbours push it with no event, so a lone flight does not predict it.
        let may_be_in_heap =
            taken.is_none() && !is_exact && (was_pushed || context.allowances.hop > 0.0 && way != Way::Free);
        if collides || may_be_in_heap && context.is_crowded() {
            if let ([event], true, Way::Free) = (events, collides, way) {
                let side =
                    CollisionSide { body: self.body.missile, before: self.now, event: *event, shortfall: DVec2::ZERO };
                context.findings.collisions.push(side);
            }
            self.visits.turned(context, &struck, after.velocity);
            self.ledger.restart();
        } else {
            let (approach, is_borne) = (self.approach, way == Way::Borne && taken.is_none());
            let turning = Turning { approach, before, after, struck: &struck, meeting, is_exact, is_borne };
            turning.judge(context, &mut self.visits, &mut self.ledger);
        }
        (self.now, self.held, self.has_strayed) = (after, 0, false);
    }

    fn end_tick(&mut self, context: &mut TickContext, end: BodyState, has_turned: bool) {
        let (way, solids) = self.travel(context, end);
        let start = std::mem::replace(&mut self.now, end);
        let free = start.flown(context.world(), end.time);
        if has_turned && free.position.distance(end.position) > context.place_slack(end) {
            note_shortfall(context, start, free.position - end.position);
        }
        let is_pushed = context.allowances.impulse(start, free, end).length() > context.velocity_slack(end);
        self.visits.review(context, end, way != Way::Free, is_pushed);
        self.zones.review(context, Some(end));
        self.undisturbed = !has_turned && !is_pushed && way == Way::Free;
        if solids.is_empty() && !has_turned {
            self.held = 0;
            return self.keep_course(context, start, free, end);
        }
        let touches = solids.iter().map(|&solid| (solid, context.touch(solid, end)));
        let mut touching = touches.filter(|(_, touch)| touch.gap < context.reach());
        let speed = touching.clone().map(|(_, touch)| touch.surface.length()).fold(start.velocity.length(), f64::max);
        let is_stopped =
            |touch: &Touch| (end.position - free.position).dot(touch.normal) > touch.closing() * context.tick.dt / 8.0;
        let pin =
            touching.find(|(_, touch)| way != Way::Free && touch.closing() > context.skim(touch) && is_stopped(touch));
        let is_excused = has_turned || self.visits.is_unseen(None);
        self.held = if pin.is_some() && !is_excused && !is_pushed && !context.is_crowded() { self.held + 1 } else { 0 };
        // A least angle can undo a graze, so that the missile grinds its way past.
        let may_grind = |solid: Solid| context.world().exit_rules(solid.object()).least_angle.is_some();
        let patience = |solid| Allowances::HELD_TICKS * if may_grind(solid) { 5 } else { 1 };
        if let Some((solid, touch)) = pin.filter(|pin| self.held == patience(pin.0) + 1) {
            context.fault(FaultKind::Stuck, solid.object(), context.site(end.position));
            self.visits.blame(context, solid, touch);
        }
        if way == Way::Borne || is_pushed {
            context.findings.brushed.extend(solids);
            self.ledger.ceiling = None;
        }
        // A solid may stop a missile, carry it, or push it out, but not throw it.
        let shove = start.position.distance(end.position) - 2.0 * speed.max(end.velocity.length()) * context.tick.dt;
        if !is_excused && shove > 2.0 * Allowances::DEEPEST * context.radius() + context.place_slack(end) {
            self.stray(context, end, None);
        }
        self.anchor = (end, self.uncertainty.velocity);
    }

    /// Holds a tick in the open, which would have flown `free`, and the whole flight that it ends, to the scene.
    fn keep_course(&mut self, context: &mut TickContext, start: BodyState, free: BodyState, end: BodyState) {
        let (allowances, scene) = (context.allowances, context.world().scene());
        if self.uncertainty.velocity < self.anchor.1 / 4.0 {
            self.anchor = (start, context.uncertainty.velocity);
        }
        if allowances.is_capped(free.velocity, end.velocity) {
            self.anchor.0 = end;
        }
        let pull =
            Allowances::OF_GRAVITY * scene.gravity.length() + Allowances::OF_RESISTANCE * scene.rolling_resistance;
        let holds = |from: BodyState, free: BodyState, noise: f64, radii: f64| {
            let (span, speed) = (end.time - from.time, from.velocity.length().max(end.velocity.length()));
            let turn = Allowances::OF_SPEED * speed + pull * span + context.velocity_slack(end) + 3.0 * noise;
            // A solver may go on pushing a missile out of an overlap for some ticks after it is clear.
            let eased = f64::from(allowances.is_faceted) * speed * span.min(2.0 * context.tick.dt);
            let shift = (Allowances::SHIFT.max(radii) * context.radius()).max(Allowances::OF_TRAVEL * speed * span)
                + allowances.drift(from, free, end)
                + context.place_slack(end)
                + (pull * span + 1.5 * noise) * span;
            allowances.impulse(from, free, end).length() <= turn
                && free.position.distance(end.position) <= shift + eased
        };
        let (anchor, noise) = self.anchor;
        let flown = anchor.flown(context.world(), end.time);
        if !(holds(start, free, 0.0, allowances.slop) && holds(anchor, flown, noise, allowances.clip)) {
            self.stray(context, end, None);
        }
    }

    fn stray(&mut self, context: &mut TickContext, at: BodyState, blamed: Option<Solid>) {
        (self.anchor, self.ledger.ceiling) = ((at, self.uncertainty.velocity), None);
        let is_off_ghost = blamed.is_some_and(|solid| !context.stage.stands(solid, context.tick.number));
        if (is_off_ghost || !self.has_strayed) && !context.is_crowded() {
            self.has_strayed = true;
            context.fault(FaultKind::OffCourse, blamed.map(Solid::object), context.site(at.position));
        }
    }
}

/// Adds a `shortfall` to the newest bounce or collision, if that is what left the missile in the state `after`.
fn note_shortfall(context: &mut TickContext, after: BodyState, shortfall: DVec2) {
    let (own, findings) = ((context.body.missile.id, after.time), &mut context.findings);
    let bounce = findings.bounces.last_mut().filter(|it| (it.missile, it.actual.time) == own);
    let side = findings.collisions.last_mut().filter(|it| (it.body.id, it.event.time) == own);
    bounce
        .map(|it| &mut it.shortfall)
        .into_iter()
        .chain(side.map(|it| &mut it.shortfall))
        .for_each(|it| *it = shortfall);
}
