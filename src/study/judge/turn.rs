//! Judges the bounces of one instant, and sets them beside the exact path from the same approach.

use glam::DVec2;

use super::context::TickContext;
use super::response::{Meeting, Miss};
use super::stage::{Leg, Solid};
use super::track::INSTANT;
use super::visits::Visits;
use crate::geometry::turn_between;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Bounce, FaultKind, Obstacle, Turn};
use crate::world::{Event, Nearest, Object};

/// What a missile's bounces add up to. Some faults show only there.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    /// A solid has answered it a tick after it left.
    pub acts_late: bool,
    /// The most energy, for each unit of mass, that it may have. `None` once something has had a right to give it more.
    pub ceiling: Option<f64>,
    /// A `speed_gain` or a `speed_factor` has sped it up.
    has_ramped: bool,
    top_speed: f64,
    /// The speed that it has gained over the exact bounces.
    gained: f64,
    /// The share of its speed by which its latest bounces have all been out to one side.
    bias: f64,
}

impl Ledger {
    /// Something unseen has acted on the missile, so only what is known of the game's ways still holds.
    pub fn restart(&mut self) {
        *self = Self { has_ramped: self.has_ramped, ..Self::default() };
    }
}

/// A missile's bounces at one instant.
#[derive(Clone, Copy)]
pub(super) struct Turning<'a> {
    /// The start of the flight that led here.
    pub approach: BodyState,
    pub before: BodyState,
    pub after: BodyState,
    /// Each solid, with the velocity that it left the missile with.
    pub struck: &'a [(Solid, DVec2)],
    /// The meeting that a log's step was taken for.
    pub meeting: Option<&'a Meeting>,
    /// They are known to be the exact model's.
    pub is_exact: bool,
    /// It slid here, so `before` has only roughly its velocity.
    pub is_borne: bool,
}

impl Turning<'_> {
    pub fn judge(mut self, context: &mut TickContext, visits: &mut Visits, ledger: &mut Ledger) {
        let (Self { before, after, struck, .. }, is_log) = (self, context.allowances.is_log);
        let (solid, is_several) = (struck[0].0, struck.len() > 1);
        let (gap, is_unseen) = (context.touch(solid, before).gap, visits.is_unseen(Some(solid)));
        if let Some((_, approach)) = visits.unanswered().find(|it| it.0 == solid) {
            (self.approach, ledger.acts_late) = (approach, ledger.acts_late || gap > 0.0);
        }
        let contacts = if self.is_exact { Vec::new() } else { self.exact_contacts(context) };
        let agrees = |exact: &Event| {
            exact.velocity.distance(after.velocity) <= context.velocity_slack(before)
                && exact.position.distance(after.position) <= 0.02 * context.radius() + context.place_slack(after)
        };
        let exact = if self.is_exact { Some(after) } else { contacts.last().map(BodyState::after) };
        self.is_exact |= contacts.len() == struck.len() && contacts.last().is_some_and(agrees);
        let leg = Leg::free(self.approach, after.time.max(context.tick.end) + f64::from(gap > 0.0) * context.tick.dt);
        let find = || (is_log || !self.is_exact).then(|| Meeting::find(context, solid, &leg, after)).flatten();
        let meeting = self.meeting.cloned().or_else(find);
        // A neighbour's push may hide in a bounce, and a log is taken to have struck two solids only if both fit.
        let is_jostled = (is_log || is_several || context.allowances.hop > 0.0) && context.is_crowded();
        let is_at_entry = |it: &Meeting| it.entry.state.position.distance(after.position) < context.nearness(after);
        let is_plausible = |it: &Meeting| is_several || is_at_entry(it) && it.fits(context);
        let is_sound = self.is_exact || is_jostled || self.meeting.is_some_and(is_plausible);
        let mut fault = if is_sound { None } else { self.wrong_way(context, visits) };
        visits.turned(context, struck, after.velocity);
        if self.is_borne && !self.is_exact {
            return ledger.ceiling = None;
        }
        // After a dead bounce it slides on, which may count as further hits.
        let leaving = context.touch(solid, after);
        let is_dead = context.stage.material(solid).0 == 0.0 || -leaving.closing() <= context.skim(&leaving);
        context.findings.brushed.extend((is_log && is_dead).then_some(solid));
        if is_log && !self.is_exact {
            visits.wait_their_turn(context, after);
        }

        let own = meeting.as_ref().filter(|it| !is_unseen && it.entry.closing() > 0.0);
        // Between two solids at once, a solver's answer is as good as the exact model's.
        let is_alone = || {
            let others = context.around(&Leg::free(before, before.time), 0.25 * context.radius());
            others.into_iter().all(|it| it == solid) && !context.is_crowded()
        };
        let judged = own.filter(|_| !is_several && !self.is_exact && fault.is_none() && (is_log || is_alone()));
        let mut miss = judged.map_or(Miss::default(), |it| it.miss(context, it.noise(context)));
        if self.has_topped_out(context, ledger) {
            (miss.speed, miss.fault) = (0.0, miss.fault.filter(|&kind| kind != FaultKind::WrongSpeed));
        }
        let excess = miss.speed / before.velocity.length().max(after.velocity.length()).max(f64::MIN_POSITIVE);
        if is_jostled {
            ledger.ceiling = None;
        } else if fault.is_none() {
            fault = miss.fault.or(self.adds_up(context, ledger, excess)).map(|kind| (kind, solid));
        }
        if let Some((kind, solid)) = fault {
            context.fault(kind, solid.object(), context.site(after.position));
            if kind != FaultKind::WrongSpeed {
                visits.blame(context, solid, context.touch(solid, after));
            }
        }
        if let Some(meeting) = meeting.as_ref().filter(|_| is_log) {
            let turn = self.record(context, meeting, miss, fault.map(|it| it.0));
            context.findings.turns.push(Turn { is_plain: turn.is_plain && !is_unseen, ..turn });
        }

        let touched = own.filter(|it| it.entry.gap <= context.place_slack(after) + f64::from(is_log) * context.reach());
        let exact = exact.or_else(|| touched.map(|it| BodyState { velocity: it.exact(context), ..it.entry.state }));
        // A log's corner is known only to fit its solids, in one order or the other.
        let Some(exact) = (if is_log && struck.len() > contacts.len().max(1) { Some(after) } else { exact }) else {
            return context.findings.unfounded += 1;
        };
        let bounce =
            self.beside(context, exact, &contacts, meeting.filter(|_| is_log && !is_several && !self.is_exact));
        ledger.top_speed = ledger.top_speed.max(before.velocity.length()).max(exact.velocity.length());
        ledger.gained += if self.is_exact { 0.0 } else { bounce.speed_gained() };
        let drift = ledger.gained.abs() / ledger.top_speed.max(f64::MIN_POSITIVE);
        context.findings.speed_drift = context.findings.speed_drift.max(drift);
        context.findings.bounces.push(Bounce { speed_error: excess.abs(), ..bounce });
    }

    /// The exact path's bounces off the same solids, up to a tick later, and no more than were made.
    fn exact_contacts(&self, context: &TickContext) -> Vec<Event> {
        let flight = context.exact_flight(self.approach, self.after.time + context.tick.dt, self.struck.len());
        let is_ours = |event: &Event| self.struck.iter().any(|it| it.0.object() == event.object);
        flight.into_iter().flat_map(|(bounces, _)| bounces).take_while(is_ours).collect()
    }

    /// The first bounce that pushed the missile towards its solid. After another, it is a double.
    fn wrong_way(&self, context: &TickContext, visits: &Visits) -> Option<(FaultKind, Solid)> {
        let Self { before, .. } = *self;
        // In a wall's very middle it is on neither side, so the side that it came from decides.
        let position = before.position - before.velocity.normalize_or_zero() * context.place_slack(before);
        let mut velocity = before.velocity;
        self.struck.iter().enumerate().find_map(|(count, &(solid, after))| {
            let touch = context.touch(solid, BodyState { position, velocity, ..before });
            let push = after - std::mem::replace(&mut velocity, after);
            let is_again = count > 0 || visits.has_rebounded(0.02 * context.radius());
            let is_off_face = context.allowances.corner < 0.0
                && !is_again
                && context.other_faces(solid, &touch).any(|face| push.dot(face.normal) > push.length() / 2.0);
            let is_inwards =
                -push.dot(touch.normal) > context.velocity_slack(before) + 2.0 * context.allowances.unseen_pull;
            (is_inwards && !is_off_face)
                .then_some((if is_again { FaultKind::Double } else { FaultKind::WrongWay }, solid))
        })
    }

    /// Whether a logged ramp has come to a top speed that the rules do not state, as the log they came from never did.
    fn has_topped_out(&self, context: &TickContext, ledger: &mut Ledger) -> bool {
        let (world, gained) = (context.world(), self.after.velocity.length() - self.before.velocity.length());
        let scaled =
            context.stage.terms(self.struck[0].0).speed_factor.map(|it| (it - 1.0) * self.before.velocity.length());
        let gain = world.exit_rules(self.struck[0].0.object()).speed_gain.or(scaled).unwrap_or(0.0);
        let is_level = ledger.has_ramped && (-context.velocity_slack(self.after)..gain).contains(&gained);
        ledger.has_ramped |= gain > 0.0 && gained > gain / 2.0;
        is_level && gain > 0.0 && context.allowances.is_log && world.scene().max_speed.is_none()
    }

    /// Whether this bounce, whose speed is out by the share `excess`, ends a run that is wrong as a whole.
    fn adds_up(&self, context: &TickContext, ledger: &mut Ledger, excess: f64) -> Option<FaultKind> {
        let (after, hop, gravity) = (self.after, context.allowances.hop, context.world().scene().gravity);
        let tolerance = context.stage.terms(self.struck[0].0).speed_tolerance;
        let is_steady = tolerance.is_none_or(|it| it <= Allowances::STATED_SPEED);
        if excess.abs() > Allowances::OF_SPEED / 2.0 && is_steady {
            ledger.bias = excess + if excess * ledger.bias > 0.0 { ledger.bias } else { 0.0 };
        }
        let (is_passive, speed) = (is_steady && self.is_passive(context), after.velocity.length());
        let energy = speed * speed / 2.0 - gravity.dot(after.position);
        let noise = (speed + hop) * (hop + 2.0 * context.velocity_slack(after))
            + gravity.length() * (context.radius() + context.place_slack(after));
        let has_climbed = is_passive && hop > 0.0 && ledger.ceiling.is_some_and(|it| energy > it);
        if has_climbed || !is_passive || ledger.ceiling.is_none() {
            ledger.ceiling = Some(energy + Allowances::CLIMB * speed * speed / 2.0 + noise);
        }
        let has_drifted = ledger.bias.abs() > Allowances::SPEED;
        ledger.bias = if has_drifted { 0.0 } else { ledger.bias };
        (has_climbed || has_drifted).then_some(FaultKind::WrongSpeed)
    }

    /// Whether nothing in the scene lets it add energy.
    fn is_passive(&self, context: &TickContext) -> bool {
        let (Self { before, after, .. }, (solid, _)) = (*self, self.struck[0]);
        let (touch, (restitution, friction)) = (context.touch(solid, before), context.stage.material(solid));
        let slide = |state: BodyState| state.velocity.dot(touch.normal.perp()).abs();
        self.struck.len() == 1
            && restitution <= 1.0
            && touch.surface == DVec2::ZERO
            && !context.world().is_designed(solid.object())
            // Friction can turn spin into speed.
            && (friction == 0.0 || slide(after) <= slide(before) + context.velocity_slack(before))
    }

    /// The bounce beside the `exact` one, which stands for these `contacts`. A log's is known only as well as its `meeting`.
    fn beside(&self, context: &TickContext, exact: BodyState, contacts: &[Event], meeting: Option<Meeting>) -> Bounce {
        let (Self { approach, before, after, struck, .. }, tick) = (*self, context.tick);
        let angle = turn_between(exact.velocity, after.velocity).abs();
        let noise = 2.0 * context.velocity_slack(before) + context.allowances.unseen_pull;
        let sure = meeting.map_or(angle, |it| it.at_entry().miss(context, noise).angle);
        let index_of = |it: &(Solid, DVec2)| if let Solid::Reflector(index) = it.0 { Some(index) } else { None };
        let on_edge = || {
            let there = context.touch(struck[0].0, after);
            let distance = there.gap + context.radius();
            Nearest { distance, normal: there.normal, aim: after.position - there.normal * distance }
        };
        let contact = contacts.first().map_or(exact.time, |it| it.time);
        let tick_start = tick.end - (((tick.end - contact) / tick.dt + INSTANT).floor() + 1.0) * tick.dt;
        Bounce {
            tick: tick.number,
            missile: context.body.missile.id,
            radius: context.radius(),
            object: struck.iter().map(|it| it.0.object()).min().unwrap_or(Object::Arena),
            obstacle: Obstacle::Reflectors(struck.iter().filter_map(index_of).collect()),
            contacts: contacts.len().max(1),
            gravity: context.world().scene().gravity,
            dt: tick.dt,
            approach: approach.flown(context.world(), tick_start.max(approach.time)).with_some_spin(),
            incoming: before.velocity,
            actual: after,
            shortfall: DVec2::ZERO,
            nearest: index_of(&struck[0])
                .map_or_else(on_edge, |it| context.world().nearest(it, after.position, after.time)),
            exact,
            speed_error: 0.0,
            // A degree of doubt is left in, so that a sharp log has the figures of the model that made it.
            angle_noise: if self.is_exact { angle } else { (angle - sure - 1.0).max(0.0) },
        }
    }

    /// The turn as `fit` and the causes read it.
    fn record(&self, context: &TickContext, meeting: &Meeting, miss: Miss, fault: Option<FaultKind>) -> Turn {
        let (Self { before, after, .. }, &Meeting { solid, entry, .. }) = (*self, meeting);
        let (there, terms, tick) = (context.touch(solid, before), context.stage.terms(solid), context.tick);
        let normal = if there.closing() > 0.0 && there.gap < context.reach() { there.normal } else { entry.normal };
        let (restitution, friction) = context.stage.material(solid);
        let axis = context.stage.axis(solid, after.time).filter(|(_, half)| half.normalize().dot(normal).abs() < 1e-3);
        let (scatter, exact) = (meeting.scatter(context), meeting.exact(context));
        let is_telling = scatter > 0.0
            && entry.closing() > context.threshold(solid).max(entry.sliding().abs() / 2.0)
            && entry.surface == DVec2::ZERO
            && terms.speed_tolerance.is_none_or(|it| it <= Allowances::SPEED)
            && terms.least_restitution.is_none();
        Turn {
            tick: tick.number,
            missile: context.body.missile.id,
            object: solid.object(),
            radius: context.radius(),
            incoming: before.velocity,
            after,
            entry: (entry.state.position, tick.end - entry.state.time),
            is_at_row: tick.end - after.time < 0.02 * tick.dt,
            depth: -there.gap,
            normal,
            surface: if terms.is_placed { DVec2::ZERO } else { there.surface },
            restitution,
            friction,
            states_restitution: terms.states_restitution,
            face: axis
                .map(|(middle, half)| (half.normalize(), (after.position - middle).dot(half) / half.length_squared())),
            noise: meeting.noise(context),
            scatter,
            bias: is_telling.then(|| (after.velocity - exact).dot(normal) / exact.distance(entry.state.velocity)),
            is_plain: self.struck.len() == 1
                && !(terms.is_placed && there.surface.dot(normal).abs() > context.velocity_slack(before)),
            is_passive: self.is_passive(context),
            miss: (miss.angle, miss.speed),
            fault,
        }
    }
}
