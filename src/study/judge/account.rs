//! The question that is asked of each step of a log: could any state within its uncertainty, under the stated rules and
//! the engine's allowances, have flown from this row to the next?
//!
//! The answers are tried from the simplest on. A step that none explains is a fault only if it leaves no [`Doubt`]: its
//! way in and its way out must meet one surface at most, with no other missile in reach.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::context::Context;
use super::response::Meeting;
use super::stage::{Leg, Solid, Touch};
use super::turn::{Source, Strikes};
use crate::geometry::Outline;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Doubt};
use crate::world::Event;

/// The most bounces that one step is tested for.
const MAX_BOUNCES: usize = 64;

/// One missile's way from a row to the next.
pub(super) struct Step<'a> {
    pub context: &'a Context<'a>,
    pub from: BodyState,
    pub to: BodyState,
    /// Its velocity in the row after.
    pub next: Option<DVec2>,
    /// Where it first appeared.
    pub muzzle: DVec2,
    /// The solids that have yet to answer it, each with the start of its flight there. An engine may answer late.
    pub unanswered: &'a [(Solid, BodyState)],
    pub last: LastStep,
}

/// What a missile's last step leaves for the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum LastStep {
    #[default]
    Closed,
    /// This solid [began](Account::Begun) a turn.
    Begun(Solid),
    /// This solid steers or kicks, which a game may do a tick after the bounce.
    Designed(Solid),
    /// A run of unresolved steps is one contact.
    Unresolved,
}

/// What became of a missile in a step.
pub(super) enum Account {
    /// The exact model takes it there, with these bounces if any.
    Exact(Vec<Event>),
    /// It flew with no turn but not exactly, or something bore it.
    Unturned,
    /// These solids turned it into this state. That may be a fault.
    Turned(BodyState, Strikes, Source),
    /// This solid began a turn that the next step ends: a solver may brake first, and a game may kick or steer last.
    Begun(Solid),
    /// It turned where no solid had a right to turn it. One may be to blame all the same.
    Strayed(Option<Solid>),
    /// The game put it there, by a jump if true.
    Placed(bool),
    Unresolved(Doubt),
}

impl Account {
    fn turned(meeting: &Meeting, source: Source) -> Self {
        Self::Turned(meeting.after(), smallvec![(meeting.solid, meeting.exit)], source)
    }
}

/// How a step differs from free flight, and what lay in its way.
struct Departure {
    /// The change of velocity that the flight does not explain.
    impulse: DVec2,
    /// It is where free flight takes it, so any turn came as the tick ended.
    is_at_row: bool,
    /// The missile just after its turn, if it made just one.
    kink: BodyState,
    /// Its way in meets its way out there, so that its whole path is known.
    is_sharp: bool,
    solids: SmallVec<[Solid; 4]>,
}

impl Step<'_> {
    pub fn account(&self) -> Account {
        let (&Self { context, from, to, .. }, &Context { world, allowances, margins, .. }) = (self, self.context);
        let (free, leg) = (from.flown(world, to.time), Leg::free(from, to.time));
        let (impulse, shift) = (allowances.impulse(from, free, to), to.position - free.position);
        let has_turned = impulse.length() > margins.velocity + 1e-4 * from.velocity.length();
        let drift = margins.place + allowances.drift(from, free, to);
        if !has_turned && shift.length() <= drift {
            return Account::Exact(Vec::new());
        }
        let (bounces, end) = context.exact_flight(from, to.time, MAX_BOUNCES).unwrap_or_default();
        let is_whole = || !matches!(self.last, LastStep::Begun(_)) && !self.turns_next_in_the_open();
        if end.is_some_and(|end| self.ends_at(end, !bounces.is_empty())) && is_whole() {
            return Account::Exact(bounces);
        }
        let mut solids = context.around(&leg, margins.reach + from.velocity.length() * leg.span());
        solids.extend(Vec::from_iter(self.unanswered.iter().map(|it| it.0).filter(|it| !solids.contains(it))));
        if let Some(has_jumped) = self.placed(solids.iter().any(|&it| context.touch(it, to).gap < margins.reach)) {
            return Account::Placed(has_jumped);
        }
        let departure = self.departure(if has_turned { impulse } else { DVec2::ZERO }, shift, drift, solids);
        let meetings = self.meetings(&departure);
        let is_long = context.since < context.tick.number;
        let is_several = || bounces.len() > 1 || self.meets_two_surfaces(&departure);

        // A drag or a gravity that is not the scene's shows over a whole flight, and is no turn.
        let is_graze = |Meeting { entry, .. }: &Meeting| {
            entry.gap <= drift && (0.0..2.0 * impulse.length()).contains(&entry.closing())
        };
        if !has_turned || self.is_slight(impulse) && !meetings.iter().any(is_graze) {
            // Two bounces may cancel.
            let may_hide = !departure.is_sharp && !is_long && (context.is_crowded() || is_several());
            return if may_hide { Account::Unresolved(Doubt::Several) } else { Account::Unturned };
        }
        if self.is_borne(&departure, &meetings, |_| 0.0) {
            return Account::Unturned;
        }
        // What may break must have each of its hits counted.
        let (is_several, stage) = (is_several(), context.stage);
        let is_uncounted =
            |solid: &Solid| stage.doubtful.contains(solid) || (is_several || is_long) && stage.can_break(*solid);
        let is_uncounted = departure.solids.iter().any(is_uncounted);
        let is_traced = !is_uncounted && (departure.is_sharp || !is_several && !context.is_crowded());
        let source = if is_several { Source::Plausible } else { Source::Inferred };
        let bounced = is_traced.then(|| self.bounced(&meetings, bounces.len() > 1 || is_long && is_several, source));
        bounced.flatten().unwrap_or_else(|| self.unexplained(&departure, &meetings, is_several || is_uncounted))
    }

    /// Whether the exact model, which ends the step at `end`, has left the missile as the log has.
    fn ends_at(&self, end: BodyState, has_bounced: bool) -> bool {
        let (&Self { context, to, .. }, margins, speed) = (self, self.context.margins, self.to.velocity.length());
        // A bounce off a curve magnifies the rounding in where it began.
        let magnified = f64::from(has_bounced) * (10.0 * margins.place / context.radius()).min(0.02);
        end.position.distance(to.position) <= margins.place + magnified * (context.radius() + speed * context.tick.dt)
            && end.velocity.distance(to.velocity) <= 2.0 * margins.velocity + (1e-4 + magnified) * speed
            && (end.velocity.length() - speed).abs() <= 2.0 * margins.velocity + (1e-4 + magnified / 8.0) * speed
    }

    /// Whether a change of velocity is no more than another drag or gravity would make.
    fn is_slight(&self, impulse: DVec2) -> bool {
        impulse.length() <= Allowances::OF_SPEED * self.from.velocity.length() + 1.5 * self.context.allowances.pull
    }

    /// Games keep missiles in a pool, carry them on a paddle, park them and pause. `Some(true)` is a jump.
    fn placed(&self, is_at_solid: bool) -> Option<bool> {
        let (&Self { context, from, to, .. }, scene) = (self, self.context.world.scene());
        let (speed, radius) =
            (from.velocity.length().max(to.velocity.length()), context.radius() + context.margins.place);
        let (jump, travel) =
            (from.position.distance(to.position), (speed + context.allowances.pull) * (to.time - from.time));
        let shots = scene.missiles.iter().map(|shot| (shot.position, 0.0)).chain([(self.muzzle, 0.0)]);
        let mut muzzles = shots.chain(scene.emitters.iter().map(|emitter| (emitter.position, emitter.width / 2.0)));
        let is_at_muzzle = |(place, spread): (DVec2, f64)| place.distance(to.position) <= spread + travel + radius;
        let (is_free, is_stopped) = (!is_at_solid && !context.is_crowded(), to.velocity == DVec2::ZERO);
        // A shove keeps the velocity.
        let is_new_shot = is_free && from.velocity.distance(to.velocity) > speed / 4.0;
        let has_jumped = jump > 2.0 * travel + Allowances::RESPAWN * radius
            || jump > 1.5 * travel + 2.0 * radius && (is_new_shot || muzzles.any(is_at_muzzle));
        let is_waiting = from.velocity == DVec2::ZERO
            && (is_free || !scene.missiles_collide && scene.gravity == DVec2::ZERO && is_stopped);
        // An engine puts a body to sleep once it has all but stopped, and may leave it its last velocity.
        let is_slow = travel < Allowances::SHIFT * radius * if is_at_solid { 0.5 } else { 1.0 };
        let is_frozen = jump == 0.0 && (is_free || is_slow) && (to.velocity == from.velocity || is_free && is_stopped);
        let is_asleep = scene.drag + scene.rolling_resistance > 0.0 && is_stopped && is_slow;
        (has_jumped || is_waiting || is_frozen || is_asleep).then_some(has_jumped)
    }

    /// Where it turned by this `impulse`, given the `shift` of its row from free flight and the `drift` that is none.
    fn departure(&self, impulse: DVec2, shift: DVec2, drift: f64, solids: SmallVec<[Solid; 4]>) -> Departure {
        let (&Self { context, from, to, .. }, &Context { world, margins, .. }) = (self, self.context);
        let (span, is_at_row) = (to.time - from.time, shift.length() <= drift);
        let share = |part: DVec2, whole: DVec2| (part.dot(whole) / whole.length_squared()).max(0.0).min(span);
        let timed = to.at(to.time - share(shift, impulse), world.scene().gravity);
        let is_at_surface = |state| solids.iter().any(|&solid| context.touch(solid, state).gap.abs() < margins.near);
        // A solver moves a missile out of an overlap by its place alone.
        let overlap = solids.iter().map(|&solid| -context.touch(solid, from).gap).fold(0.0, f64::max);
        let is_sharp =
            from.flown(world, timed.time).position.distance(timed.position) <= drift + margins.near + overlap;
        // Many games stop a missile where it touches, or put it back there, and send it off only later.
        let waited = || {
            let touches = context.touches(Leg::free(from, to.time), margins.near).filter(|it| it.closing() > 0.0);
            let entry = touches.min_by_key(|it| (it.gap > 0.0, it.state.time.to_bits()))?.state.position;
            let left = to.at(to.time - share(to.position - entry, to.velocity), world.scene().gravity);
            (left.position.distance(entry) <= drift + margins.near).then_some((left, true))
        };
        let (kink, is_sharp) = match is_at_surface(timed) {
            _ if is_at_row => (to, true),
            true if is_sharp => (timed, true),
            _ if context.since < context.tick.number => waited().unwrap_or((timed, is_sharp)),
            _ if is_at_surface(to) => (to, is_sharp || waited().is_some()),
            _ => (timed, is_sharp),
        };
        Departure { impulse, is_at_row, kink, is_sharp, solids }
    }

    /// Its meetings with the solids in its way, the likeliest to have turned it first.
    fn meetings(&self, &Departure { impulse, kink, ref solids, .. }: &Departure) -> Vec<Meeting> {
        let (&Self { context, from, to, .. }, margins, radius) = (self, self.context.margins, self.context.radius());
        let meeting = |&solid: &Solid| {
            let start = self.unanswered.iter().find(|it| it.0 == solid).map_or(from, |it| it.1);
            let mut meeting = Meeting::find(context, solid, start, kink)?;
            let Meeting { entry, there, .. } = meeting;
            // Between its rows, it is taken to have turned no deeper than it need have.
            let is_past =
                there.gap < -1.1 * radius || there.normal.dot(entry.normal) < 0.0 && there.gap > -0.99 * radius;
            if is_past
                && (from.time + 0.01 * context.tick.dt..to.time).contains(&kink.time)
                && entry.state.time >= from.time
            {
                let after = BodyState { position: entry.state.position, ..to.flown(context.world, entry.state.time) };
                meeting = Meeting::find(context, solid, start, after)?;
            }
            // No engine pads a circle, so one that acts from afar is too large.
            let is_padded = matches!(solid, Solid::Reflector(index)
                if matches!(context.world.collider(index).outline, Outline::Ring { outer, .. }
                    if entry.gap > 0.08 * (outer + radius) + margins.place));
            (!is_padded).then_some(meeting)
        };
        let unlikeliness = |Meeting { solid, entry, .. }: &Meeting| {
            // A game removes the brick that it has bounced a ball off.
            let is_removed = context.stands(*solid) && !context.stage.stands(*solid, context.tick.number + 1);
            entry.gap.max(0.0) / radius - impulse.normalize_or_zero().dot(entry.normal).abs() - f64::from(is_removed)
        };
        let may_turn = |&&solid: &&Solid| !matches!(self.last, LastStep::Begun(first) if first != solid);
        let mut meetings = Vec::from_iter(solids.iter().filter(may_turn).filter_map(meeting));
        meetings.sort_by(|one, other| unlikeliness(one).total_cmp(&unlikeliness(other)));
        meetings
    }

    /// Whether its ways in and out touch two surfaces that face each other, as those of two bounces in a row do.
    fn meets_two_surfaces(&self, &Departure { kink, is_sharp, .. }: &Departure) -> bool {
        let Self { context, from, to, .. } = *self;
        let way_in = Leg::free(from, to.time);
        let way_out = Leg::free(if is_sharp { kink } else { to.at(from.time, context.world.scene().gravity) }, to.time);
        // In a wedge of one solid, only a place to either side shows the face that is not the nearest.
        let aside = (to.velocity - from.velocity).normalize_or_zero().perp() * context.margins.near;
        let beside = [aside, -aside].map(|it| Leg::free(BodyState { position: kink.position + it, ..kink }, kink.time));
        let touches =
            [way_in, way_out].into_iter().chain(beside).flat_map(|leg| context.touches(leg, context.margins.near));
        let mut feet = Vec::from_iter(touches.map(|it| (it.foot(context.radius()), it.normal)));
        feet.dedup_by(|one, other| one.1.dot(other.1) > 0.9999);
        let face = |one: &(DVec2, DVec2), other: &(DVec2, DVec2)| {
            one.1.dot(other.1) < 0.999
                && (other.1 - one.1).dot(other.0 - one.0) < -context.radius() / 4.0 * one.1.distance_squared(other.1)
        };
        feet.iter().any(|one| feet.iter().any(|other| face(one, other)))
    }

    /// Whether it only rested or slid: it struck nothing faster than a skim, or than what a solid may `absorb`, and its
    /// speed changed by no more than a slope and friction do.
    fn is_borne(&self, departure: &Departure, meetings: &[Meeting], absorb: impl Fn(Solid) -> f64) -> bool {
        let (&Self { context, from, to, .. }, &Context { allowances, margins, .. }) = (self, self.context);
        let gentle = |solid, touch: &Touch| {
            context.skim(touch).max(absorb(solid)).max(Allowances::CREEP * context.radius() / context.tick.dt)
        };
        let bears = |&solid: &Solid| {
            let [before, after] = [from, to].map(|state| context.touch(solid, state));
            // With nothing to press it there, a missile that comes from afar has bounced, however lightly.
            let is_pressed = allowances.hop + absorb(solid) > 0.0 || before.gap.max(after.gap) < margins.near;
            let gain = to.velocity.distance(after.surface) - from.velocity.distance(before.surface);
            let slack = 2.0 * gentle(solid, &before) + before.surface.distance(after.surface);
            // A solver's friction lags behind its push, so it may take any share of the slide.
            let friction = context.stage.material(solid).1;
            let rubbed = friction * (departure.impulse.length() + 2.0 * allowances.hop);
            before.gap.min(after.gap) < margins.reach
                && [before, after].iter().all(|touch| touch.closing().abs() <= gentle(solid, touch))
                && is_pressed
                && (gain.abs() <= slack + rubbed || gain < 0.0 && friction > 0.0 && absorb(solid) > 0.0)
        };
        let is_struck = |Meeting { solid, entry, exit, .. }: &Meeting| {
            let change = (*exit - entry.state.velocity).dot(entry.normal);
            entry.closing() > gentle(*solid, entry) && change > entry.closing() / 2.0 && !bears(solid)
        };
        departure.solids.iter().any(bears) && !meetings.iter().any(is_struck)
    }

    /// The bounce off one solid, or two in a corner, that explains the step or that the next step may complete. In a
    /// step that `is_busy`, one bounce may come near by chance, so it must be just the exact one.
    fn bounced(&self, meetings: &[Meeting], is_busy: bool, source: Source) -> Option<Account> {
        let context = self.context;
        let is_begun = |Meeting { solid, entry, .. }: &Meeting| {
            let now = context.touch(*solid, self.to);
            let is_sent_off = self.next_turn().is_some_and(|next| (next - now.surface).dot(now.normal) > 0.0);
            is_sent_off && entry.closing() > now.closing().max(context.skim(entry))
        };
        let is_exact =
            |it: &Meeting| it.is_at_entry(context) && it.exact(context).distance(it.exit) <= it.noise(context) / 2.0;
        let mut fitting = meetings.iter().filter(|it| it.fits(context) && (!is_busy || is_exact(it)));
        if let Some(first) = fitting.next() {
            return Some(match context.world.space().has_breakables() && fitting.next().is_some() {
                true => Account::Unresolved(Doubt::Several),
                false if is_begun(first) && self.turns_next_in_the_open() => Account::Begun(first.solid),
                false => Account::turned(first, source),
            });
        }
        for first in meetings.iter().filter(|it| it.entry.closing() > 0.0) {
            let between = first.exact(context);
            let follows =
                |second: &Meeting| second.entry.closing() > context.skim(&second.entry) && second.fits(context);
            let mut others = meetings.iter().filter(|it| it.solid != first.solid);
            if let Some(second) = others.find(|it| follows(&it.with_velocity(between))) {
                return Some(Account::Turned(
                    second.after(),
                    smallvec![(first.solid, between), (second.solid, second.exit)],
                    Source::Plausible,
                ));
            }
        }
        meetings.iter().find(|it| is_begun(it) && !is_busy && !context.is_crowded()).map(|it| Account::Begun(it.solid))
    }

    /// The velocity that the next step turns it to, if it does. No turn takes three steps.
    fn next_turn(&self) -> Option<DVec2> {
        let (context, free) = (self.context, self.to.flown(self.context.world, self.to.time + self.context.tick.dt));
        let impulse = context.allowances.impulse(self.to, free, BodyState { velocity: self.next?, ..free });
        let is_turn = impulse.length() > 2.0 * context.margins.velocity && !self.is_slight(impulse);
        self.next.filter(|_| is_turn && matches!(self.last, LastStep::Closed | LastStep::Unresolved))
    }

    /// Whether the next step turns it though it heads for nothing.
    fn turns_next_in_the_open(&self) -> bool {
        let (context, onward) = (self.context, Leg::free(self.to, self.to.time + 2.0 * self.context.tick.dt));
        self.next_turn().is_some()
            && !context.is_crowded()
            && !context.touches(onward, context.margins.reach).any(|touch| touch.closing() > -context.skim(&touch))
    }

    /// A turn that no bounce explains is a slow contact, or in doubt, or else the fault of one solid or of none.
    fn unexplained(&self, departure: &Departure, meetings: &[Meeting], is_several: bool) -> Account {
        let (&Self { context, from, to, .. }, &Context { stage, allowances, margins, .. }) = (self, self.context);
        let is_in_heap = context.is_crowded() && departure.impulse.length() <= allowances.settling;
        if is_in_heap || self.is_borne(departure, meetings, |solid| context.threshold(solid)) {
            return Account::Unturned;
        }
        let struck =
            meetings.iter().find(|it| it.entry.closing().abs() > context.skim(&it.entry) || departure.is_at_row);
        // A flipper that meets its stop within the tick strikes faster than its rows show, and a bumper kicks at a graze.
        let may_throw = |&solid: &Solid| {
            let touch = context.touch(solid, from);
            let is_active = stage.moves(solid) || context.world.launches(solid.object());
            is_active && touch.gap < margins.reach && touch.normal.dot(departure.impulse) > 0.0
        };
        // The rest of a design may come in a row that the log lacks.
        let is_cut = |it: &Meeting| self.next.is_none() && stage.is_designed(it.solid);
        let may_have_more = struck.map_or_else(|| departure.solids.iter().any(may_throw), is_cut)
            || matches!(self.last, LastStep::Begun(_) if departure.solids.len() > 1)
            || matches!(self.last, LastStep::Designed(last) if struck.is_none_or(|it| it.solid != last));
        // No solid sends a missile off many times faster than they met.
        let met = meetings.iter().map(|it| it.entry.surface.length()).fold(from.velocity.length(), f64::max);
        let most = struck.map_or(2.0, |it| if context.world.launches(it.solid.object()) { f64::INFINITY } else { 4.0 });
        let is_thrown = most * (met - allowances.hop - margins.velocity).max(margins.velocity) <= to.velocity.length();
        let doubts = [
            (context.is_crowded(), Doubt::Crowded),
            (context.tick.number - context.since > departure.is_sharp.into(), Doubt::NoVelocity),
            (struck.is_some_and(|it| context.body.is_guess(&it.entry)), Doubt::Shape),
            (is_thrown, Doubt::Struck),
            (is_several || may_have_more, Doubt::Several),
        ];
        match (doubts.into_iter().find(|it| it.0), struck, self.ghost(departure)) {
            (Some((_, doubt)), ..) => Account::Unresolved(doubt),
            (_, Some(it), ghost) if ghost.is_none_or(|it| context.stands(it)) || it.entry.gap <= 0.0 => {
                Account::turned(it, Source::Inferred)
            }
            (.., ghost) => Account::Strayed(ghost),
        }
    }

    /// The nearest solid that would have turned it just so, were it not gone, or were it a little larger.
    fn ghost(&self, &Departure { impulse, kink, .. }: &Departure) -> Option<Solid> {
        let (context, radius) = (self.context, self.context.radius());
        let gap = |solid| {
            let touch = context.touch(solid, kink);
            let (gaps, alignment) =
                if context.stands(solid) { (0.0..2.5 * radius, 0.99) } else { (-radius..radius, 0.0) };
            let is_just_so = gaps.contains(&touch.gap) && touch.normal.dot(impulse) > alignment * impulse.length();
            is_just_so.then_some((solid, touch.gap.abs()))
        };
        let around = context.stage.around(&context.body, &Leg::free(kink, kink.time), 2.5 * radius);
        around.into_iter().filter_map(gap).min_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0)
    }
}

impl Context<'_> {
    /// The exact model's bounces, up to `most`, and its last state. `None` if it cannot stand for this missile.
    pub(super) fn exact_flight(
        &self,
        from: BodyState,
        until: f64,
        most: usize,
    ) -> Option<(Vec<Event>, Option<BodyState>)> {
        let (bounces, end) =
            self.body.half.is_none().then(|| from.predict(self.world, &self.body.missile, until, most))?;
        let is_real =
            |event: &Event| Solid::struck(event.object, event.position, DVec2::X).is_some_and(|it| self.stands(it));
        bounces.iter().all(is_real).then(|| (bounces, end.map(|missile| BodyState::of(&missile, until))))
    }
}
