//! One missile, followed along its legs from turn to turn.

use glam::DVec2;
use smallvec::SmallVec;

use super::Sighting;
use super::account::{Account, LastStep, Step};
use super::context::Context;
use super::ledger::Ledger;
use super::pairs::Jolt;
use super::stage::{Body, Leg, Solid, Touch};
use super::turn::{Source, Strikes, Turning};
use super::visits::Visits;
use super::zones::ZoneVisits;
use crate::study::allowance::{Allowances, Uncertainty};
use crate::study::{BodyState, Doubt, FaultKind};
use crate::world::{Event, EventKind, Missile, Object, World};

/// Events within this share of a tick are at one instant, and their order is only rounding.
pub(super) const INSTANT: f64 = 1e-9;

/// What the judge knows of one missile.
#[derive(Clone, Debug)]
pub(super) struct Track {
    body: Body,
    /// Where its coming step starts, and how well that is known.
    now: BodyState,
    uncertainty: Uncertainty,
    /// Where it first appeared, and when it last went on as a new missile.
    origin: (DVec2, f64),
    /// The start of the flight that a coming turn is to be measured from.
    approach: BodyState,
    /// Where something last had a right to push it, and how well its velocity was known. Some faults show only over
    /// many ticks from there.
    anchor: (BodyState, f64),
    /// Its present flight has gone off course, which it does once at most.
    has_strayed: bool,
    /// Ticks in a row for which a solid has stopped it short without turning it.
    held: u32,
    last: LastStep,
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
    pub fn new(world: &World, &Sighting { body, uncertainty, .. }: &Sighting, time: f64) -> Self {
        let now = BodyState::of(&body.missile, time);
        Self {
            body,
            now,
            uncertainty,
            origin: (now.position, time),
            approach: now,
            anchor: (now, uncertainty.velocity),
            has_strayed: false,
            held: 0,
            last: LastStep::Closed,
            undisturbed: false,
            visits: Visits::default(),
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
    pub fn follow_events(&mut self, context: &mut Context, events: &[Event], end: Option<&Sighting>) {
        context.focus(self.body, self.uncertainty, self.now, end.map_or(0.0, |it| it.top_speed));
        events.iter().for_each(|event| self.zones.report(context, event));
        let is_turn = |event: &&Event| matches!(event.kind, EventKind::Bounce | EventKind::Collide);
        let turns: SmallVec<[Event; 2]> = events.iter().filter(is_turn).copied().collect();
        let end = end.map(|it| BodyState::of(&it.body.missile, context.tick.end));
        self.take_turns(context, &turns, Source::Reported, end);
        if let Some(end) = end {
            return self.end_tick(context, end, !turns.is_empty());
        }
        if let Some(removal) = events.iter().find(|event| event.kind.removes()) {
            self.travel(context, BodyState::after(removal));
        }
        self.close(context, false);
    }

    /// Follows a log's missile to its next row.
    pub fn follow_row(&mut self, context: &mut Context, row: &Sighting) {
        let (id, from, mut to) = (self.id(), self.now, BodyState::of(&row.body.missile, context.tick.end));
        context.focus(row.body, self.uncertainty.or(row.uncertainty), from, row.top_speed);
        let travel = row.top_speed.max(from.velocity.length()) * (to.time - from.time);
        let (place, reach) = (Leg::free(to, to.time), from.position.distance(to.position) + travel);
        let brush = |context: &mut Context| {
            let around = context.around(&place, context.margins.reach + reach);
            context.findings.brushed.extend(around);
        };
        let is_blind = row.uncertainty.velocity.is_infinite() && self.uncertainty.velocity.is_finite() && !row.is_first;
        if is_blind && context.tick.number - context.since < Allowances::HELD_TICKS.into() && !context.is_crowded() {
            brush(context);
            return (self.undisturbed, self.visits.is_answered_late) = (false, true);
        }
        // A game may hold its ball to a top speed only as the next tick begins.
        if row.next.is_some_and(|next| context.allowances.is_capped(to.velocity, next)) {
            to.velocity = to.velocity.clamp_length_max(context.world.max_speed());
        }
        let last = std::mem::take(&mut self.last);
        let begun = if let LastStep::Begun(solid) = last { Some((solid, self.approach)) } else { None };
        let unanswered: SmallVec<[_; 2]> = begun.into_iter().chain(self.visits.unanswered()).collect();
        let step = Step { context, from, to, next: row.next, muzzle: self.origin.0, unanswered: &unanswered, last };
        let account = match (context.margins.velocity.is_finite() && !row.is_first).then(|| step.account()) {
            _ if row.is_first => Account::Placed(false),
            Some(Account::Unturned) if context.since < context.tick.number => Account::Unresolved(Doubt::NoVelocity),
            account => account.unwrap_or(Account::Unresolved(Doubt::NoVelocity)),
        };
        if !matches!(account, Account::Exact(_) | Account::Unresolved(Doubt::NoVelocity)) && !row.is_first {
            context.findings.diverged.get_or_insert(id);
        }
        (self.body, self.uncertainty, self.undisturbed) = (row.body, row.uncertainty, false);
        if matches!(account, Account::Unturned | Account::Unresolved(Doubt::Crowded)) && context.is_crowded() {
            context.findings.jolts.push(Jolt::new(row.body.missile, from, to));
        }
        match account {
            Account::Begun(solid) => {
                self.travel(context, to);
                return (self.now, self.anchor.0, self.held, self.last) = (to, to, 1, LastStep::Begun(solid));
            }
            Account::Unturned => return self.end_tick(context, to, false),
            Account::Exact(bounces) => {
                context.findings.events.extend(&bounces);
                self.take_turns(context, &bounces, Source::Exact, Some(to));
                return self.end_tick(context, to, !bounces.is_empty());
            }
            Account::Turned(after, struck, source) => {
                let bounce =
                    |it: &(Solid, _)| BodyState { velocity: it.1, ..after }.event(EventKind::Bounce, id, it.0.object());
                let bounces = Vec::from_iter(struck.iter().map(bounce));
                context.findings.events.extend(&bounces);
                self.now.velocity = begun.map_or(from, |it| it.1.flown(context.world, from.time)).velocity;
                self.turn(context, &bounces, Some(struck), source, Some(to));
                return self.end_tick(context, to, true);
            }
            Account::Strayed(solid) => self.stray(context, to, solid),
            Account::Placed(has_jumped) => {
                context.findings.placed.push((id, has_jumped));
                self.has_strayed = false;
            }
            Account::Unresolved(doubt) => {
                brush(context);
                let doubt_at = (last != LastStep::Unresolved).then_some((id, context.tick.number, doubt));
                context.findings.unresolved.extend(doubt_at);
                // Rows may line up by chance between unseen bounces, so no course is held against the flight that follows.
                self.has_strayed |= matches!(doubt, Doubt::NoVelocity | Doubt::Several);
                (self.visits, self.last) = (Visits::default(), LastStep::Unresolved);
            }
        }
        // It was not seen to fly here, so it goes on as a new missile would.
        self.visits.close(context);
        (self.now, self.approach, self.anchor, self.origin.1) = (to, to, (to, row.uncertainty.velocity), to.time);
        (self.held, self.ledger) = Default::default();
    }

    /// Reports what is still open, and could no longer turn out well, if the missile's life ends here or the run
    /// [`is_cut`](ZoneVisits::close) short.
    pub fn close(&mut self, context: &mut Context, is_cut: bool) {
        context.body = self.body;
        self.visits.close(context);
        self.zones.close(context, is_cut);
    }

    /// Takes it through the `turns` of a tick that leaves it at `end`.
    fn take_turns(&mut self, context: &mut Context, turns: &[Event], source: Source, end: Option<BodyState>) {
        let instant = INSTANT * context.tick.dt;
        for together in turns.chunk_by(|one, next| next.time - one.time <= instant) {
            self.turn(context, together, None, source, end.filter(|_| together.last() == turns.last()));
        }
    }

    /// Takes it along its own path to the time and place of `end`, noting what that path meets.
    fn travel(&mut self, context: &mut Context, end: BodyState) -> (Way, SmallVec<[Solid; 4]>) {
        let (&Context { world, allowances, margins, .. }, radius) = (&*context, context.radius());
        let (from, free) = (self.now, self.now.flown(world, end.time));
        let shift = end.position - free.position;
        let (leg, is_exact) = (Leg::free(from, end.time).shifted(shift), shift.length() <= margins.place);
        let solids = context.around(&leg, margins.reach);
        let bears = |touch: Touch| touch.gap < margins.reach && touch.closing().abs() <= context.skim(&touch);
        let way = match is_exact {
            true => Way::Free,
            _ if solids.iter().any(|&solid| bears(context.touch(solid, from))) => Way::Borne,
            _ if shift.length() <= margins.place + allowances.drift(from, free, end) => Way::Free,
            _ => Way::Bent,
        };
        self.approach = if self.held == 0 { from } else { self.approach };
        // A leg that ends far to the side of its flight, as a slide round a long curve does, is nowhere near its chord.
        let is_aside = allowances.is_log && shift.perp_dot(from.velocity).abs() > radius * from.velocity.length();
        let is_lost = is_aside || way == Way::Borne && shift.length() > radius;
        self.zones.follow(context, from, end, is_lost);
        if is_lost {
            self.visits = Visits::default();
        } else if !solids.is_empty() || !self.visits.is_empty() {
            // A log's bent leg is only a guess between its ends, and a heap may press it in and let it go.
            let may_heap = world.scene().missiles_collide && allowances.hop > 0.0;
            let is_guess = allowances.is_log && (may_heap || !is_exact);
            let blur = margins.place + radius * if is_guess { 0.5 } else { Allowances::TOUCH * f64::from(!is_exact) };
            // Rounding may hide that it was first seen inside.
            let is_new = from.time == self.origin.1 && self.uncertainty.position > 0.0;
            self.visits.follow(context, &solids, &leg, self.approach, blur, is_new);
        }
        (way, solids)
    }

    /// Judges the bounces and collisions of one instant, off the solids `struck` if those are known. If it is the
    /// tick's last turn, the missile then flies to `end`.
    fn turn(
        &mut self,
        context: &mut Context,
        events: &[Event],
        struck: Option<Strikes>,
        source: Source,
        end: Option<BodyState>,
    ) {
        let (first, after, world) = (events[0], BodyState::after(&events[events.len() - 1]), context.world);
        let before = BodyState { position: first.position, ..self.now.flown(world, first.time) };
        let (way, _) = self.travel(context, before);
        let (mut velocity, mut was_pushed) = (before.velocity, false);
        let strike = |event: &Event| {
            let flown = std::mem::replace(&mut velocity, event.velocity);
            was_pushed |= event.arriving != event.velocity && event.arriving.distance(flown) > context.margins.velocity;
            Some((Solid::struck(event.object, event.position, event.velocity - flown)?, event.velocity))
        };
        let struck = struck.unwrap_or_else(|| events.iter().filter_map(strike).collect());
        let shortfall = end.map(|end| after.flown(world, end.time).position - end.position);
        let shortfall = shortfall.filter(|it| it.length() > context.margins.place).unwrap_or_default();
        // In a heap, its neighbours push it with no event, so a lone flight does not predict it.
        let may_be_in_heap =
            source == Source::Reported && (was_pushed || context.allowances.hop > 0.0 && way != Way::Free);
        if struck.len() < events.len() || may_be_in_heap && context.is_crowded() {
            if let ([Event { object: Object::Missile(partner), .. }], Way::Free, false) = (events, way, was_pushed) {
                let jolt = Jolt::new(self.body.missile, self.now, after);
                context.findings.jolts.push(Jolt { partner: Some(*partner), shortfall, ..jolt });
            }
            self.visits.turned(context, &struck, after);
            self.ledger = Ledger::default();
        } else {
            let approach = self.visits.unanswered().find(|it| it.0 == struck[0].0).map_or(self.approach, |it| it.1);
            let lies = |it: Touch| it.gap.abs() <= context.margins.place && it.closing().abs() <= context.skim(&it);
            let is_borne = source == Source::Reported
                && (way == Way::Borne || was_pushed || lies(context.touch(struck[0].0, approach)));
            let turning = Turning { approach, before, after, struck: &struck, source, is_borne, shortfall };
            turning.judge(context, &mut self.visits, &mut self.ledger);
            // After a dead bounce it slides on, which may count as further hits.
            let (solid, leaving) = (struck[0].0, context.touch(struck[0].0, after));
            let is_dead = context.stage.material(solid).0 == 0.0 || -leaving.closing() <= context.skim(&leaving);
            context.findings.brushed.extend(is_dead.then_some(solid));
            self.last = if context.stage.is_designed(solid) { LastStep::Designed(solid) } else { self.last };
        }
        (self.now, self.held, self.has_strayed) = (after, 0, false);
    }

    fn end_tick(&mut self, context: &mut Context, end: BodyState, has_turned: bool) {
        let ((way, solids), &Context { world, margins, tick, .. }) = (self.travel(context, end), &*context);
        let start = std::mem::replace(&mut self.now, end);
        let free = start.flown(world, end.time);
        let is_pushed = context.allowances.impulse(start, free, end).length() > margins.velocity;
        self.visits.review(context, end, way != Way::Free, is_pushed);
        self.zones.review(context, Some(end));
        self.undisturbed = !has_turned && !is_pushed && way == Way::Free;
        if solids.is_empty() && !has_turned {
            self.held = 0;
            return self.keep_course(context, start, free, end);
        }
        let touches = solids.iter().map(|&it| (it, context.touch(it, end))).filter(|it| it.1.gap < margins.reach);
        let speed = touches.clone().map(|it| it.1.surface.length()).fold(start.velocity.length(), f64::max);
        let is_stopped = |(_, touch): &(Solid, Touch)| {
            touch.closing() > context.skim(touch)
                && (end.position - free.position).dot(touch.normal) > touch.closing() * tick.dt / 8.0
        };
        let (pin, is_excused) = (touches.clone().find(is_stopped), has_turned || self.visits.is_unseen(None));
        let is_held = pin.is_some() && way != Way::Free && !is_excused && !is_pushed && !context.is_crowded();
        self.held = if is_held { self.held + 1 } else { 0 };
        // A least angle can undo a graze, so that the missile grinds its way past.
        let patience =
            |solid: Solid| Allowances::HELD_TICKS * world.exit_rules(solid.object()).least_angle.map_or(1, |_| 5);
        if let Some((solid, touch)) = pin.filter(|pin| self.held == patience(pin.0) + 1) {
            context.fault(FaultKind::Stuck, solid.object(), (tick.number, end.position));
            self.visits.blame(context, solid, touch);
        }
        if way == Way::Borne || is_pushed {
            context.findings.brushed.extend(solids);
            self.ledger.ceiling = None;
        }
        // A solid may stop a missile, carry it, or push it out, but not throw it.
        let shove = start.position.distance(end.position) - 2.0 * speed.max(end.velocity.length()) * tick.dt;
        if !is_excused && shove > 2.0 * Allowances::DEEPEST * context.radius() + margins.place {
            self.stray(context, end, None);
        }
        self.anchor = (end, self.uncertainty.velocity);
    }

    /// Holds a tick in the open, which would have flown `free`, and the whole flight that it ends, to the scene.
    fn keep_course(&mut self, context: &mut Context, start: BodyState, free: BodyState, end: BodyState) {
        let (&Context { world, allowances, margins, .. }, radius) = (&*context, context.radius());
        if allowances.is_capped(free.velocity, end.velocity) {
            self.anchor.0 = end;
        }
        let pull = Allowances::OF_GRAVITY * world.scene().gravity.length()
            + Allowances::OF_RESISTANCE * world.scene().rolling_resistance;
        let holds = |from: BodyState, free: BodyState, noise: f64, radii: f64| {
            let (span, speed) = (end.time - from.time, from.velocity.length().max(end.velocity.length()));
            let turn = Allowances::OF_SPEED * speed + pull * span + margins.velocity + 3.0 * noise;
            // A solver may go on pushing a missile out of an overlap for some ticks after it is clear.
            let eased = f64::from(allowances.is_faceted) * speed * span.min(2.0 * context.tick.dt);
            let shift = (Allowances::SHIFT.max(radii) * radius).max(Allowances::OF_TRAVEL * speed * span) + eased;
            let blur = allowances.drift(from, free, end) + margins.place + (pull * span + 1.5 * noise) * span;
            allowances.impulse(from, free, end).length() <= turn && free.position.distance(end.position) <= shift + blur
        };
        let (anchor, noise) = self.anchor;
        if !(holds(start, free, 0.0, allowances.slop)
            && holds(anchor, anchor.flown(world, end.time), noise, allowances.clip))
        {
            self.stray(context, end, None);
        }
    }

    fn stray(&mut self, context: &mut Context, at: BodyState, blamed: Option<Solid>) {
        (self.anchor, self.ledger.ceiling) = ((at, self.uncertainty.velocity), None);
        if (!self.has_strayed || blamed.is_some_and(|solid| !context.stands(solid))) && !context.is_crowded() {
            self.has_strayed = true;
            context.fault(FaultKind::OffCourse, blamed.map(Solid::object), (context.tick.number, at.position));
        }
    }
}
