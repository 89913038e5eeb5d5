//! Judges the bounces of one instant, and sets them beside the exact path from the same approach.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::Context;
use super::ledger::Ledger;
use super::response::{Meeting, Miss};
use super::stage::{Leg, Solid, Touch};
use super::track::INSTANT;
use super::visits::Visits;
use crate::geometry::turn_between;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Bounce, FaultKind, Obstacle, Turn};
use crate::world::{Event, Nearest, Object};

/// The solids that turn a missile at one instant, each with the velocity that it leaves the missile with.
pub(super) type Strikes = SmallVec<[(Solid, DVec2); 2]>;

/// How a turn is known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// A model reports it.
    Reported,
    /// The exact model makes it on its way from one row of a log to the next.
    Exact,
    /// It is the only one that can lie between two rows.
    Inferred,
    /// It fits two rows, though other turns may lie between them, so it is no fault.
    Plausible,
}

/// A missile's bounces at one instant.
#[derive(Clone, Copy)]
pub(super) struct Turning<'a> {
    /// The start of the flight that led here.
    pub approach: BodyState,
    pub before: BodyState,
    pub after: BodyState,
    pub struck: &'a Strikes,
    pub source: Source,
    /// It slid here, so `before` has only roughly its velocity.
    pub is_borne: bool,
    /// As in [`Bounce`].
    pub shortfall: DVec2,
}

impl Turning<'_> {
    pub fn judge(&self, context: &mut Context, visits: &mut Visits, ledger: &mut Ledger) {
        let (&Self { before, after, struck, source, .. }, margins) = (self, context.margins);
        let (solid, is_several, is_reported) = (struck[0].0, struck.len() > 1, source == Source::Reported);
        let contacts = if source == Source::Exact { Vec::new() } else { self.exact_contacts(context) };
        let agrees = |exact: &Event| {
            exact.velocity.distance(after.velocity) <= margins.velocity
                && exact.position.distance(after.position) <= Allowances::TOUCH * context.radius() + margins.place
        };
        // A log's corner is inferred only if it fits both of its solids.
        let is_given = source == Source::Exact || source == Source::Plausible && struck.len() > contacts.len().max(1);
        let is_exact = is_given || contacts.len() == struck.len() && contacts.last().is_some_and(agrees);
        let meeting =
            (!is_exact || !is_reported).then(|| Meeting::find(context, solid, self.approach, after)).flatten();
        let own = meeting.as_ref().filter(|it| !visits.is_unseen(Some(solid)) && it.entry.closing() > 0.0);

        // A neighbour's push may hide in a bounce.
        let may_hide = is_several || !is_reported || context.allowances.hop > 0.0;
        let is_jostled = source == Source::Plausible || may_hide && context.is_crowded();
        let may_take_any_face = context.allowances.corner < 0.0 && !visits.has_rebounded(context);
        let is_plausible = |it: &Meeting| (may_take_any_face || it.is_at_entry(context)) && it.fits(context);
        let is_sound = is_exact || is_jostled || !is_reported && meeting.as_ref().is_some_and(is_plausible);
        let wrong_way = if is_sound { None } else { self.wrong_way(context, visits) };
        visits.turned(context, struck, after);
        if self.is_borne && !is_exact {
            return ledger.ceiling = None;
        }
        // Between two solids at once, or over two contacts in a tick, a solver's answer is as good as the exact model's.
        let is_alone = || {
            context.around(&Leg::free(before, before.time), margins.reach / 2.0).iter().all(|&it| it == solid)
                && context.exact_flight(self.approach, context.tick.end, 2).is_none_or(|it| it.0.len() < 2)
                && !context.is_crowded()
        };
        let is_judged = !is_several && !is_exact && wrong_way.is_none() && (!is_reported || is_alone());
        let miss = own.filter(|_| is_judged).map_or(Miss::default(), |it| it.miss(context, it.noise(context)));
        let excess = miss.speed / before.velocity.length().max(after.velocity.length()).max(f64::MIN_POSITIVE);
        ledger.ceiling = ledger.ceiling.filter(|_| !is_jostled);
        let is_overdrawn = ledger.is_overdrawn(context, solid, after, excess, self.is_passive(context));
        let astray = miss.fault.or(is_overdrawn.then_some(FaultKind::WrongSpeed)).filter(|_| !is_jostled);
        let fault = wrong_way.or(astray.map(|kind| (kind, solid)));
        if let Some((kind, solid)) = fault {
            context.fault(kind, solid.object(), (context.tick.number, after.position));
            if kind != FaultKind::WrongSpeed {
                visits.blame(context, solid, context.touch(solid, after));
            }
        }
        if let Some(meeting) = meeting.as_ref().filter(|_| !is_reported) {
            let turn = self.record(context, meeting, miss, fault.map(|it| it.0));
            context.findings.turns.push(Turn { is_plain: turn.is_plain && !visits.is_unseen(Some(solid)), ..turn });
        }

        let touched = own.filter(|it| it.entry.gap <= margins.place || !is_reported);
        let at_entry = || touched.map(|it| BodyState { velocity: it.exact(context), ..it.entry.state });
        let exact = if is_given { Some(after) } else { contacts.last().map(BodyState::after).or_else(at_entry) };
        let Some(exact) = exact else { return context.findings.unfounded += 1 };
        // A degree of doubt is left in, so that a sharp log has the figures of the model that made it.
        let angle = turn_between(exact.velocity, after.velocity).abs();
        let noise = 2.0 * margins.velocity + context.allowances.unseen_pull;
        let sure = meeting
            .filter(|_| !is_reported && !is_several)
            .map_or(angle, |it| it.at_entry().miss(context, noise).angle);
        let angle_noise = if is_exact { angle } else { (angle - sure - 1.0).max(0.0) };
        let bounce = Bounce { speed_error: excess.abs(), angle_noise, ..self.beside(context, exact, &contacts) };
        context.findings.speed_drift = context.findings.speed_drift.max(ledger.drift(&bounce));
        context.findings.bounces.push(bounce);
    }

    /// The exact path's bounces off the same solids, up to a tick later, and no more than were made.
    fn exact_contacts(&self, context: &Context) -> Vec<Event> {
        let flight = context.exact_flight(self.approach, self.after.time + context.tick.dt, self.struck.len());
        let is_ours = |event: &Event| self.struck.iter().any(|it| it.0.object() == event.object);
        flight.into_iter().flat_map(|(bounces, _)| bounces).take_while(is_ours).collect()
    }

    /// The first bounce that pushed the missile towards its solid. After another, it is a double.
    fn wrong_way(&self, context: &Context, visits: &Visits) -> Option<(FaultKind, Solid)> {
        let (before, margins) = (self.before, context.margins);
        // In a wall's very middle it is on neither side, so the side that it came from decides.
        let (position, mut velocity) =
            (before.position - before.velocity.normalize_or_zero() * margins.place, before.velocity);
        self.struck.iter().enumerate().find_map(|(count, &(solid, after))| {
            let normal = context.touch(solid, BodyState { position, ..before }).normal;
            let inwards = (std::mem::replace(&mut velocity, after) - after).dot(normal);
            let is_again = count > 0 || visits.has_rebounded(context);
            (inwards > margins.velocity + 2.0 * context.allowances.unseen_pull)
                .then_some((if is_again { FaultKind::Double } else { FaultKind::WrongWay }, solid))
        })
    }

    /// Whether nothing in the scene lets it add energy.
    fn is_passive(&self, context: &Context) -> bool {
        let (&Self { before, after, .. }, solid) = (self, self.struck[0].0);
        let (touch, (restitution, friction)) = (context.touch(solid, before), context.stage.material(solid));
        let slide = |state: BodyState| state.velocity.dot(touch.normal.perp()).abs();
        self.struck.len() == 1
            && restitution <= 1.0
            && !context.stage.moves(solid)
            && !context.world.is_designed(solid.object())
            // Friction can turn spin into speed.
            && (friction == 0.0 || slide(after) <= slide(before) + context.margins.velocity)
    }

    /// The bounce beside the `exact` one, which stands for these `contacts`.
    fn beside(&self, context: &Context, exact: BodyState, contacts: &[Event]) -> Bounce {
        let (&Self { approach, before, after, struck, shortfall, .. }, &Context { world, tick, .. }) = (self, context);
        let index_of = |it: &(Solid, DVec2)| context.stage.reflector(it.0).map(|it| it.0);
        let on_edge = || {
            let (there, radius) = (context.touch(struck[0].0, after), context.radius());
            Nearest { distance: there.gap + radius, normal: there.normal, aim: there.foot(radius) }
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
            gravity: world.scene().gravity,
            dt: tick.dt,
            approach: approach.flown(world, tick_start.max(approach.time)).with_some_spin(),
            incoming: before.velocity,
            actual: after,
            shortfall,
            nearest: index_of(&struck[0]).map_or_else(on_edge, |it| world.nearest(it, after.position, after.time)),
            exact,
            speed_error: 0.0,
            angle_noise: 0.0,
        }
    }

    /// The turn as `fit` and the causes read it.
    fn record(&self, context: &Context, meeting: &Meeting, miss: Miss, fault: Option<FaultKind>) -> Turn {
        let (&Self { before, after, .. }, &Meeting { solid, entry, there, .. }) = (self, meeting);
        let (terms, (restitution, friction), tick) =
            (context.stage.terms(solid), context.stage.material(solid), context.tick);
        let normal =
            if there.closing() > 0.0 && there.gap < context.margins.reach { there.normal } else { entry.normal };
        let midway = context.touch(solid, BodyState { time: tick.end - tick.dt / 2.0, ..before });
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
            slide: midway.surface.reject_from_normalized(normal),
            restitution,
            friction,
            states_restitution: terms.states_restitution,
            face: context.stage.face(solid, &Touch { normal, ..there }),
            noise: meeting.noise(context),
            scatter,
            bias: is_telling.then(|| (after.velocity - exact).dot(normal) / exact.distance(entry.state.velocity)),
            is_plain: self.struck.len() == 1
                && !(terms.is_placed && there.surface.dot(normal).abs() > context.margins.velocity),
            is_passive: self.is_passive(context),
            miss: (miss.angle, miss.speed),
            fault,
        }
    }
}
