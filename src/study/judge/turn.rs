//! Judges the bounces of one instant, and sets them beside the exact path from the same approach.

use glam::DVec2;

use super::context::TickContext;
use super::response::{Meeting, Miss};
use super::stage::{Body, Leg, Solid};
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
    /// A `speed_gain` has sped it up.
    has_ramped: bool,
    top_speed: f64,
    /// The speed that it has gained over the exact bounces.
    gained: f64,
    /// The share of its speed by which its latest bounces have all been out to one side.
    bias: f64,
    /// The most energy, for each unit of mass, that it may have.
    ceiling: Option<f64>,
}

impl Ledger {
    /// Something has had a right to give it energy.
    pub fn forget_height(&mut self) {
        self.ceiling = None;
    }
}

/// A missile's bounces at one instant.
#[derive(Clone, Copy)]
pub(super) struct Turning<'a> {
    pub body: &'a Body,
    /// The start of the flight that led here.
    pub approach: BodyState,
    pub before: BodyState,
    pub after: BodyState,
    /// Each solid, with the velocity that it left the missile with.
    pub struck: &'a [(Solid, DVec2)],
    /// They are known to be the exact model's.
    pub is_exact: bool,
    /// It slid here, so `before` has only roughly its velocity.
    pub is_borne: bool,
}

impl Turning<'_> {
    pub fn judge(&self, context: &mut TickContext, visits: &mut Visits, ledger: &mut Ledger) {
        let Self { body, before, after, struck, .. } = *self;
        let (solid, id) = (struck[0].0, body.missile.id);
        let waiting = visits.unanswered().into_iter().find(|it| it.0 == solid);
        let approach = waiting.map_or(self.approach, |it| it.1);
        let there = context.stage.touch(solid, body, before);
        ledger.acts_late |= waiting.is_some() && there.gap > 0.0;
        let is_unseen = visits.is_unseen(Some(solid));

        let contacts = if self.is_exact { Vec::new() } else { self.exact_contacts(context, approach) };
        let agrees = |exact: &Event| {
            exact.velocity.distance(after.velocity) <= context.velocity_slack(before)
                && exact.position.distance(after.position) <= 0.02 * body.radius() + context.place_slack(after)
        };
        let is_exact = self.is_exact || contacts.len() == struck.len() && contacts.last().is_some_and(agrees);
        if self.is_borne && !is_exact {
            ledger.forget_height();
            return struck.iter().for_each(|&(solid, _)| visits.turned(Some(solid), after.velocity));
        }
        // A log is taken to have struck two solids only if both fit. A neighbour's push may hide in a bounce.
        let (is_log, is_several) = (context.allowances.any_rub, struck.len() > 1);
        let is_jostled = (is_log || is_several || context.allowances.hop > 0.0) && context.crowd.presses_on(id);
        let is_sound = is_exact || is_log && is_several || is_jostled;
        let mut fault = if is_sound { None } else { self.wrong_way(context, visits) };
        struck.iter().for_each(|&(solid, _)| visits.turned(Some(solid), after.velocity));
        if context.allowances.any_rub && !is_exact {
            visits.wait_their_turn(context, after);
        }

        let until = after.time.max(context.tick.end) + if there.gap > 0.0 { context.tick.dt } else { 0.0 };
        let is_needed = !is_exact || context.allowances.any_rub;
        let meeting =
            is_needed.then(|| Meeting::find(context, body, solid, &Leg::free(approach, until), after)).flatten();
        let is_plain = struck.len() == 1 && !is_unseen && !is_exact && fault.is_none();
        let judged = meeting.as_ref().filter(|it| is_plain && it.entry.closing() > 0.0);
        let miss = judged.map_or(Miss::default(), |it| it.miss(context, body, after.velocity, it.noise(context)));
        // Between two solids at once, a solver's answer is as good as the exact model's.
        let is_alone = || {
            let others = context.around(body, &Leg::free(before, before.time), 0.25 * body.radius());
            others.into_iter().all(|it| it == solid) && !context.crowd.presses_on(id)
        };
        let miss = if context.allowances.any_rub || judged.is_some() && is_alone() { miss } else { Miss::default() };
        let miss = if self.has_topped_out(context, ledger) { miss.but_for_speed() } else { miss };
        let fastest = before.velocity.length().max(after.velocity.length()).max(f64::MIN_POSITIVE);
        if is_jostled {
            ledger.forget_height();
        } else if fault.is_none() {
            fault = miss.fault.or(self.adds_up(context, ledger, miss.speed / fastest)).map(|kind| (kind, solid));
        }
        if let Some((kind, solid)) = fault {
            context.fault(kind, id, solid.object(), context.site(after.position));
            if kind != FaultKind::WrongSpeed {
                visits.blame(context, body, solid, context.stage.touch(solid, body, after));
            }
        }
        if let Some(meeting) = meeting.as_ref().filter(|_| context.allowances.any_rub) {
            let turn = self.record(context, meeting, miss, fault.map(|it| it.0));
            context.findings.turns.push(Turn { is_plain: turn.is_plain && !is_unseen, ..turn });
        }

        let own = meeting.as_ref().filter(|it| !is_unseen && it.entry.closing() > 0.0);
        let own = own.filter(|it| {
            it.entry.gap
                <= context.place_slack(after) + if context.allowances.any_rub { context.reach(body) } else { 0.0 }
        });
        let own = own.map(|it| BodyState { velocity: it.exact(context, body), ..it.entry.state });
        let exact = if self.is_exact { Some(after) } else { contacts.last().map(BodyState::after) };
        // A log's corner is known only to fit its solids, in one order or the other.
        let is_corner = context.allowances.any_rub && struck.len() > contacts.len().max(1);
        let Some(exact) = exact.or(own).filter(|_| !is_corner).or(is_corner.then_some(after)) else {
            return context.findings.unfounded += 1;
        };
        let angle = turn_between(exact.velocity, after.velocity).abs();
        let sure = match meeting.as_ref().filter(|_| context.allowances.any_rub && struck.len() == 1) {
            _ if is_exact => 0.0,
            Some(meeting) => {
                let noise = 2.0 * (context.velocity_slack(before) + context.allowances.unseen_pull / 2.0);
                meeting.at_entry().miss(context, body, after.velocity, noise).angle.min(angle)
            }
            None => angle,
        };
        let index_of = |it: &(Solid, DVec2)| if let Solid::Reflector(index) = it.0 { Some(index) } else { None };
        let nearest = match solid {
            Solid::Reflector(index) => context.world().nearest(index, after.position, after.time),
            Solid::Edge(_) => {
                let distance = there.gap + body.radius();
                Nearest { distance, normal: there.normal, aim: after.position - there.normal * distance }
            }
        };
        let bounce = Bounce {
            tick: context.tick.number,
            missile: id,
            radius: body.radius(),
            object: struck.iter().map(|it| it.0.object()).min().unwrap_or(Object::Arena),
            obstacle: Obstacle::Reflectors(struck.iter().filter_map(index_of).collect()),
            contacts: contacts.len().max(1),
            gravity: context.gravity(),
            dt: context.tick.dt,
            approach: last_row_before(context, approach, contacts.first().map_or(exact.time, |it| it.time)),
            incoming: before.velocity,
            actual: after,
            shortfall: DVec2::ZERO,
            nearest,
            exact,
            speed_error: miss.speed.abs() / fastest,
            angle_noise: angle - sure,
        };
        ledger.top_speed = ledger.top_speed.max(before.velocity.length()).max(exact.velocity.length());
        ledger.gained += if is_exact { 0.0 } else { bounce.speed_gained() };
        if ledger.top_speed > 0.0 {
            context.findings.speed_drift = context.findings.speed_drift.max(ledger.gained.abs() / ledger.top_speed);
        }
        context.findings.bounces.push(bounce);
    }

    /// The exact path's bounces off the same solids, up to a tick later, and no more than were made.
    fn exact_contacts(&self, context: &TickContext, approach: BodyState) -> Vec<Event> {
        let until = self.after.time + context.tick.dt;
        let flight = context.exact_flight(self.body, approach, until, self.struck.len());
        let is_ours = |event: &Event| self.struck.iter().any(|it| it.0.object() == event.object);
        flight.into_iter().flat_map(|(bounces, _)| bounces).take_while(is_ours).collect()
    }

    /// The first bounce that pushed the missile towards its solid. After another, it is a double.
    fn wrong_way(&self, context: &TickContext, visits: &Visits) -> Option<(FaultKind, Solid)> {
        let Self { body, before, .. } = *self;
        // In a wall's very middle it is on neither side, so the side that it came from decides.
        let position = before.position - before.velocity.normalize_or_zero() * context.place_slack(before);
        let mut velocity = before.velocity;
        self.struck.iter().enumerate().find_map(|(count, &(solid, after))| {
            let touch = context.stage.touch(solid, body, BodyState { position, velocity, ..before });
            let push = after - std::mem::replace(&mut velocity, after);
            let corner =
                body.half.map(|_| context.stage.corner_normals(solid, body, &touch, push.length() * context.tick.dt));
            let mut normals =
                corner.into_iter().flatten().filter(|it| push.dot(*it) > push.length() / 2.0).chain([touch.normal]);
            let slack = context.velocity_slack(before) + 2.0 * context.allowances.unseen_pull;
            let is_inwards = normals.all(|normal| -push.dot(normal) > slack);
            let is_again = count > 0 || visits.has_rebounded(0.02 * body.radius());
            is_inwards.then_some((if is_again { FaultKind::Double } else { FaultKind::WrongWay }, solid))
        })
    }

    /// Whether a logged ramp has come to a top speed that the rules do not state, as the log they came from never did.
    fn has_topped_out(&self, context: &TickContext, ledger: &mut Ledger) -> bool {
        let (world, gained) = (context.world(), self.after.velocity.length() - self.before.velocity.length());
        let gain = world.exit_rules(self.struck[0].0.object()).speed_gain.filter(|&gain| gain > 0.0);
        let Some(gain) = gain.filter(|_| context.allowances.any_rub && world.scene().max_speed.is_none()) else {
            return false;
        };
        let is_level = ledger.has_ramped && (-context.velocity_slack(self.after)..gain).contains(&gained);
        ledger.has_ramped |= gained > gain / 2.0;
        is_level
    }

    /// Whether this bounce, whose speed is out by the share `excess`, ends a run that is wrong as a whole.
    fn adds_up(&self, context: &TickContext, ledger: &mut Ledger, excess: f64) -> Option<FaultKind> {
        let (after, (solid, _)) = (self.after, self.struck[0]);
        let is_steady = context.stage.terms(solid).speed_tolerance.is_none_or(|it| it <= Allowances::STATED_SPEED);
        if excess.abs() > Allowances::OF_SPEED / 2.0 && is_steady {
            ledger.bias = excess + if excess * ledger.bias > 0.0 { ledger.bias } else { 0.0 };
        }
        let (is_passive, scene) = (is_steady && self.is_passive(context), context.world().scene());
        let speed = after.velocity.length();
        let energy = speed * speed / 2.0 - scene.gravity.dot(after.position);
        let noise = (speed + context.allowances.hop) * (context.allowances.hop + 2.0 * context.velocity_slack(after))
            + scene.gravity.length() * (self.body.radius() + context.place_slack(after));
        let has_climbed = is_passive && context.allowances.pull > 0.0 && ledger.ceiling.is_some_and(|it| energy > it);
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
        let touch = context.stage.touch(solid, self.body, before);
        let slide = |state: BodyState| state.velocity.dot(touch.normal.perp()).abs();
        self.struck.len() == 1
            && context.stage.material(solid).0 <= 1.0
            && touch.surface == DVec2::ZERO
            && !context.world().is_designed(solid.object())
            // Friction can turn spin into speed.
            && (context.stage.material(solid).1 == 0.0 || slide(after) <= slide(before) + context.velocity_slack(before))
    }

    /// The turn as `fit` and the causes read it.
    fn record(&self, context: &TickContext, meeting: &Meeting, miss: Miss, fault: Option<FaultKind>) -> Turn {
        let Self { body, before, after, .. } = *self;
        let (solid, world) = (meeting.solid, context.world());
        let there = context.stage.touch(solid, body, before);
        let is_placed = context.stage.terms(solid).is_placed;
        let along = |index: u32| {
            let reflector = &world.scene().reflectors[index as usize];
            let pose = world.pose(index, after.time);
            let half = pose.axis.rotate(reflector.primitive().half_length()?);
            let offset = after.position - pose.to_world(reflector.shape.pivot() - reflector.pivot());
            (half.dot(there.normal).abs() < 1e-3 * half.length())
                .then(|| (half.normalize(), offset.dot(half) / half.length_squared()))
        };
        Turn {
            tick: context.tick.number,
            missile: body.missile.id,
            object: solid.object(),
            radius: body.radius(),
            incoming: before.velocity,
            after,
            entry: (meeting.entry.state.position, context.tick.end - meeting.entry.state.time),
            is_at_row: context.tick.end - after.time < 0.02 * context.tick.dt,
            depth: -there.gap,
            normal: if there.closing() > 0.0 { there.normal } else { meeting.entry.normal },
            surface: if is_placed { DVec2::ZERO } else { there.surface },
            restitution: context.stage.material(solid).0,
            friction: context.stage.material(solid).1,
            states_restitution: context.stage.terms(solid).states_restitution,
            face: if let Solid::Reflector(index) = solid { along(index) } else { None },
            noise: meeting.noise(context),
            is_plain: self.struck.len() == 1
                && !(is_placed && there.surface.dot(there.normal).abs() > context.velocity_slack(before)),
            is_passive: self.is_passive(context),
            miss: (miss.angle, miss.speed),
            fault,
        }
    }
}

/// The flight from `approach` at the start of the tick in which it makes `contact`, or at `approach` if that is later.
fn last_row_before(context: &TickContext, approach: BodyState, contact: f64) -> BodyState {
    let (end, dt) = (context.tick.end, context.tick.dt);
    let ticks_ago = ((end - contact) / dt + INSTANT).floor() + 1.0;
    approach.flown(context.world(), (end - ticks_ago * dt).max(approach.time)).with_some_spin()
}
