//! The question that is asked of each step of a log: could any state within its uncertainty, under the stated rules and
//! the engine's allowances, have flown from this row to the next?
//!
//! The answers are tried from the simplest on. A step that none explains is a fault only if it leaves no [`Doubt`].

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::context::TickContext;
use super::response::Meeting;
use super::stage::{Leg, Solid, Stage, Touch};
use crate::geometry::Outline;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Doubt};
use crate::world::Event;

/// The most bounces that one step is tested for.
const MAX_BOUNCES: usize = 64;

/// One missile's way from a row to the next.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub context: &'a TickContext<'a>,
    pub from: BodyState,
    pub to: BodyState,
    /// Its velocity in the row after.
    pub next: Option<DVec2>,
    /// Where it first appeared.
    pub muzzle: DVec2,
    /// The solids that have yet to answer it, each with the start of its flight there. An engine may answer late.
    pub unanswered: &'a [(Solid, BodyState)],
    /// The last step [began](Account::Begun) a turn.
    pub is_begun: bool,
    /// The last step was a bounce off a solid that steers or kicks, which a game may do a tick late.
    pub follows_design: bool,
}

/// What became of a missile in a step.
pub(super) enum Account {
    /// The exact model takes it there, with these bounces if any.
    Exact(Vec<Event>),
    /// It flew with no turn but not exactly, or something bore it.
    Unturned,
    /// These solids turned it, each to the velocity that is given, at the meeting with the first. It may be a fault.
    Turned(Box<Meeting>, SmallVec<[(Solid, DVec2); 2]>),
    /// This solid began a turn that the next step ends: a solver may brake first, and a game may kick or steer last.
    Begun(Solid),
    /// It turned where no solid had a right to turn it. One may be to blame all the same.
    Strayed(Option<Solid>),
    /// The game put it there, by a jump if true.
    Placed(bool),
    Unresolved(Doubt),
}

impl Account {
    fn turned(meeting: &Meeting) -> Self {
        Self::Turned(meeting.clone().into(), smallvec![(meeting.solid, meeting.after.velocity)])
    }
}

/// How a step differs from free flight, and what lay in its way.
struct Departure {
    /// The change of velocity that the flight does not explain.
    impulse: DVec2,
    /// The missile just after its turn, if it flew freely on both sides of that.
    timed: BodyState,
    /// It is where free flight takes it, so any turn came as the tick ended.
    is_at_row: bool,
    solids: SmallVec<[Solid; 4]>,
    /// The exact model bounces more than once in it, or one of the solids may have broken.
    is_busy: bool,
}

impl Step<'_> {
    pub fn account(&self) -> Account {
        let Self { context, from, to, .. } = *self;
        if context.uncertainty.velocity.is_infinite() {
            return Account::Unresolved(Doubt::NoVelocity);
        }
        let free = from.flown(context.world(), to.time);
        let (impulse, shift) = (context.allowances.impulse(from, free, to), to.position - free.position);
        let has_turned = impulse.length() > context.velocity_slack(from) + 1e-4 * from.velocity.length();
        let drift = context.place_slack(to) + context.allowances.drift(from, free, to);
        if !has_turned && shift.length() <= drift {
            return Account::Exact(Vec::new());
        }
        let leg = Leg::free(from, to.time);
        let mut solids = context.around(&leg, context.reach() + from.velocity.length() * leg.span());
        let (bounces, end) = context.exact_flight(from, to.time, MAX_BOUNCES).unwrap_or_default();
        if end.is_some_and(|end| self.ends_at(end, !bounces.is_empty())) && !self.is_begun && !self.turns_in_the_open()
        {
            return Account::Exact(bounces);
        }
        solids.extend(self.unanswered.iter().map(|it| it.0).filter(|it| !solids.contains(it)).collect::<Vec<_>>());
        if let Some(placed) = self.placed(solids.iter().any(|&it| context.touch(it, to).gap < context.reach())) {
            return placed;
        }
        let ago = if has_turned { (shift.dot(impulse) / impulse.length_squared()).clamp(0.0, leg.span()) } else { 0.0 };
        let timed = to.at(to.time - ago, context.world().scene().gravity);
        let is_busy = bounces.len() > 1 || solids.iter().any(|&solid| context.stage.is_doubtful(solid));
        let departure = Departure { impulse, timed, is_at_row: shift.length() <= drift, solids, is_busy };
        let meetings = self.meetings(&departure);
        // Two bounces may cancel.
        let is_slight = !has_turned || context.allowances.is_slight(impulse, from);
        let may_hide = || !has_turned && context.is_crowded() || self.is_blurred(&departure, &meetings);
        if is_slight && shift.length() > drift + Allowances::SHIFT * context.radius() && may_hide() {
            return Account::Unresolved(Doubt::Several);
        }
        // A drag or a gravity that is not the scene's shows over a whole flight, and is no turn.
        let is_graze = |Meeting { entry, .. }: &Meeting| {
            entry.gap <= drift
                && entry.state.time <= to.time
                && (0.0..2.0 * impulse.length()).contains(&entry.closing())
        };
        if !has_turned || is_slight && !meetings.iter().any(is_graze) || self.is_borne(&departure, &meetings, |_| 0.0) {
            return Account::Unturned;
        }
        self.bounced(&departure, &meetings).unwrap_or_else(|| self.unexplained(&departure, &meetings))
    }

    /// Whether the exact model, which ends the step at `end`, has left the missile as the log has.
    fn ends_at(&self, end: BodyState, has_bounced: bool) -> bool {
        let Self { context, to, .. } = *self;
        // A bounce off a curve magnifies the rounding in where it began.
        let magnified = f64::from(has_bounced) * (32.0 * context.uncertainty.position / context.radius()).min(0.02);
        let (slack, speed) = (2.0 * context.velocity_slack(to), to.velocity.length());
        let shift = context.place_slack(to) + magnified * (context.radius() + speed * context.tick.dt);
        end.position.distance(to.position) <= shift
            && end.velocity.distance(to.velocity) <= slack + (1e-4 + magnified) * speed
            && (end.velocity.length() - speed).abs() <= slack + (1e-4 + magnified / 8.0) * speed
    }

    /// Games keep missiles in a pool, carry them on a paddle, park them and pause.
    fn placed(&self, is_at_solid: bool) -> Option<Account> {
        let (Self { context, from, to, .. }, scene) = (*self, self.context.world().scene());
        let speed = from.velocity.length().max(to.velocity.length());
        let (jump, travel) = (from.position.distance(to.position), (speed + context.allowances.pull) * context.tick.dt);
        let radius = context.radius() + context.place_slack(to);
        let shots = scene.missiles.iter().map(|shot| (shot.position, 0.0)).chain([(self.muzzle, 0.0)]);
        let mut muzzles = shots.chain(scene.emitters.iter().map(|emitter| (emitter.position, emitter.width / 2.0)));
        let is_at_muzzle = |(place, spread): (DVec2, f64)| place.distance(to.position) <= spread + travel + radius;
        // A shove keeps the velocity.
        let is_new_shot = from.velocity.distance(to.velocity) > speed / 4.0;
        let (is_free, is_stopped) = (!is_at_solid && !context.is_crowded(), to.velocity == DVec2::ZERO);
        let has_jumped = jump > 2.0 * travel + Allowances::RESPAWN * radius
            || jump > 1.5 * travel + 2.0 * radius && (is_free && is_new_shot || muzzles.any(is_at_muzzle));
        let is_waiting = from.velocity == DVec2::ZERO
            && (is_free || !scene.missiles_collide && scene.gravity == DVec2::ZERO && is_stopped);
        let is_frozen = jump == 0.0 && is_free && (to.velocity == from.velocity || is_stopped);
        // An engine puts a body to sleep once it has all but stopped.
        let creep = context.radius() * Allowances::SHIFT * if is_at_solid { 0.5 } else { 1.0 };
        let is_asleep = scene.drag + scene.rolling_resistance > 0.0 && is_stopped && speed * context.tick.dt < creep;
        (has_jumped || is_waiting || is_frozen || is_asleep).then_some(Account::Placed(has_jumped))
    }

    /// The missile's meetings with the solids in its way, the likeliest to have turned it first.
    fn meetings(&self, departure: &Departure) -> Vec<Meeting> {
        let mut meetings = Vec::from_iter(departure.solids.iter().filter_map(|&solid| self.meeting(departure, solid)));
        let unlikeliness = |Meeting { solid, entry, .. }: &Meeting| {
            // A game removes the brick that it has bounced a ball off.
            let stays = self.context.stage.stands(*solid, self.context.tick.number + 1);
            let alignment = departure.impulse.normalize_or_zero().dot(entry.normal).abs();
            f64::from(stays) - alignment + entry.gap.max(0.0) / self.context.radius()
        };
        meetings.sort_by(|one, other| unlikeliness(one).total_cmp(&unlikeliness(other)));
        meetings
    }

    fn meeting(&self, &Departure { timed, is_at_row, .. }: &Departure, solid: Solid) -> Option<Meeting> {
        let (Self { context, from, to, .. }, radius) = (*self, self.context.radius());
        let is_at_surface = |state| context.touch(solid, state).gap.abs() < context.nearness(state);
        let is_rough = context.place_slack(to) > Allowances::SHIFT * radius;
        let is_at_end = if is_at_surface(timed) { is_at_row && !is_rough } else { is_at_row || is_at_surface(to) };
        let start = self.unanswered.iter().find(|it| it.0 == solid).map_or(from, |it| it.1);
        // Some games turn a ball whose next move would take it in.
        let leg = Leg::free(start, to.time + if is_at_row { context.tick.dt } else { 0.0 });
        let mut meeting = Meeting::find(context, solid, &leg, if is_at_end { to } else { timed })?;
        let (entry, there) = (meeting.entry, context.touch(solid, meeting.after));
        // Between its rows, it is taken to have turned no deeper than it need have.
        let is_past = there.gap < -1.1 * radius || there.normal.dot(entry.normal) < 0.0 && there.gap > -0.99 * radius;
        if is_past && !is_at_end && timed.time > from.time + 0.01 * context.tick.dt && entry.state.time >= from.time {
            let surfaced = to.flown(context.world(), entry.state.time.min(to.time));
            meeting.after = BodyState { position: entry.state.position, ..surfaced };
        }
        // No engine pads a circle, so one that acts from afar is too large.
        let is_padded = matches!(solid, Solid::Reflector(index)
            if matches!(context.world().collider(index).outline, Outline::Ring { outer, .. }
                if entry.gap > 0.08 * (outer + radius) + context.place_slack(to)));
        let is_ahead = entry.state.time > to.time && entry.gap > 0.0 && context.touch(solid, to).gap > context.reach();
        (!is_padded && !is_ahead).then_some(meeting)
    }

    /// Whether it only rested or slid: it struck nothing faster than a skim, or than what a solid may `absorb`, and its
    /// speed changed by no more than a slope and friction do.
    fn is_borne(&self, departure: &Departure, meetings: &[Meeting], absorb: impl Fn(Solid) -> f64) -> bool {
        let (Self { context, from, to, .. }, allowances) = (*self, self.context.allowances);
        let creep = Allowances::CREEP * context.radius() / context.tick.dt;
        let gentle = |solid, touch: &Touch| context.skim(touch).max(absorb(solid)).max(creep);
        let bears = |&solid: &Solid| {
            let [before, after] = [from, to].map(|state| context.touch(solid, state));
            // With nothing to press it there, a missile that comes from afar has bounced, however lightly.
            let is_pressed = allowances.hop + absorb(solid) > 0.0 || before.gap.max(after.gap) < context.nearness(to);
            let gain = to.velocity.distance(after.surface) - from.velocity.distance(before.surface);
            let slack = 2.0 * gentle(solid, &before) + before.surface.distance(after.surface);
            // A solver's friction lags behind its push, so it may take any share of the slide.
            let friction = context.stage.material(solid).1;
            let rubbed = friction * (departure.impulse.length() + 2.0 * allowances.hop);
            before.gap.min(after.gap) < context.reach()
                && [before, after].iter().all(|touch| touch.closing().abs() <= gentle(solid, touch))
                && is_pressed
                && (gain.abs() <= slack + rubbed || gain < 0.0 && friction > 0.0 && absorb(solid) > 0.0)
        };
        let is_struck = |Meeting { solid, entry, after, .. }: &Meeting| {
            let change = (after.velocity - entry.state.velocity).dot(entry.normal);
            entry.closing() > gentle(*solid, entry) && change > entry.closing() / 2.0 && !bears(solid)
        };
        departure.solids.iter().any(bears) && !meetings.iter().any(is_struck)
    }

    /// The bounce off one solid or two that explains the step, or that the next step may complete.
    fn bounced(&self, departure: &Departure, meetings: &[Meeting]) -> Option<Account> {
        let Self { context, from, to, .. } = *self;
        // How far apart the flights into the turn and out of it are.
        let split = from.flown(context.world(), departure.timed.time).position.distance(departure.timed.position);
        let is_plain =
            split <= context.nearness(to) && (departure.is_at_row || meetings.len() == 1 && !departure.is_busy);
        let is_one_turn = is_plain || !self.is_blurred(departure, meetings);
        let fitting = Vec::from_iter(meetings.iter().filter(|it| is_one_turn && it.fits(context)));
        let is_begun = |Meeting { solid, entry, .. }: &&Meeting| {
            let now = context.touch(*solid, to);
            let is_sent_off = self.next_turn().is_some_and(|next| (next - now.surface).dot(now.normal) > 0.0);
            !self.is_begun && is_sent_off && entry.closing() > now.closing().max(context.skim(entry))
        };
        if let Some(first) = fitting.first() {
            let is_amended = is_begun(first) && self.turns_in_the_open();
            return Some(match fitting.len() > 1 && context.world().space().has_breakables() {
                true => Account::Unresolved(Doubt::Several),
                false if is_amended => Account::Begun(first.solid),
                false => Account::turned(first),
            });
        }
        for first in meetings.iter().filter(|it| it.entry.closing() > 0.0 && split <= 2.0 * context.radius()) {
            let between = first.exact(context);
            let mut seconds = meetings.iter().filter(|it| it.solid != first.solid).map(|it| it.with_velocity(between));
            if let Some(second) = seconds.find(|it| it.entry.closing() > context.skim(&it.entry) && it.fits(context)) {
                let struck = smallvec![(first.solid, between), (second.solid, second.after.velocity)];
                return Some(Account::Turned(Box::new(Meeting { after: second.after, ..first.clone() }), struck));
            }
        }
        meetings
            .iter()
            .find(is_begun)
            .filter(|_| is_one_turn && !context.is_crowded())
            .map(|it| Account::Begun(it.solid))
    }

    /// The velocity that the next step turns it to, if that step does turn it.
    fn next_turn(&self) -> Option<DVec2> {
        let (context, free) = (self.context, self.to.flown(self.context.world(), self.to.time + self.context.tick.dt));
        let impulse = context.allowances.impulse(self.to, free, BodyState { velocity: self.next?, ..free });
        let is_clear = impulse.length() > 2.0 * context.velocity_slack(free);
        self.next.filter(|_| is_clear && !context.allowances.is_slight(impulse, self.to))
    }

    /// Whether the next step turns it though it heads for nothing.
    fn turns_in_the_open(&self) -> bool {
        let (context, onward) = (self.context, Leg::free(self.to, self.to.time + 2.0 * self.context.tick.dt));
        let is_met = |touch: &Touch| touch.gap < context.reach() && touch.closing() > -context.skim(touch);
        let meets = |&solid: &Solid| context.stage.walk(solid, &context.body, &onward).iter().any(is_met);
        self.next_turn().is_some()
            && !context.is_crowded()
            && !context.around(&onward, context.reach()).iter().any(meets)
    }

    /// A turn that no bounce explains is a slow contact, or in doubt, or else the fault of one solid or of none.
    fn unexplained(&self, departure: &Departure, meetings: &[Meeting]) -> Account {
        let (Self { context, from, to, .. }, Departure { impulse, solids, .. }) = (*self, departure);
        let is_in_heap = context.is_crowded() && impulse.length() <= context.allowances.settling;
        if is_in_heap || self.is_borne(departure, meetings, |solid| context.threshold(solid)) {
            return Account::Unturned;
        }
        let struck =
            meetings.iter().find(|it| it.entry.closing().abs() > context.skim(&it.entry) || departure.is_at_row);
        let still = context.allowances.hop + context.velocity_slack(from) + Allowances::SKIM * to.velocity.length();
        let is_outrun = |meeting: &Meeting| 4.0 * meeting.entry.surface.length() <= to.velocity.length();
        let may_push = |solid: Solid, state: BodyState, gap: f64| {
            let touch = context.touch(solid, state);
            touch.gap < gap && touch.normal.dot(*impulse) > 0.0
        };
        // A flipper that meets its stop within the tick strikes faster than its rows show, and a bumper kicks at a graze.
        let is_active = |solid: Solid| context.stage.moves(solid) || context.world().launches(solid.object());
        let may_have_more = match struck {
            // The rest of a design may come in a row that the log lacks.
            Some(it) if it.entry.closing() > 0.0 => self.next.is_none() && context.stage.is_designed(it.solid),
            Some(it) => solids.iter().any(|&other| other != it.solid && may_push(other, it.after, 0.0)),
            None => meetings.len() > 1 || solids.iter().any(|&it| is_active(it) && may_push(it, from, context.reach())),
        };
        let is_several = may_have_more
            || (self.is_begun || self.follows_design) && solids.len() > 1
            || self.is_blurred(departure, meetings);
        let is_guess = struck.is_some_and(|it| Stage::is_guess(&context.body, &it.entry));
        let doubts = [
            (context.is_crowded(), Doubt::Crowded),
            (is_guess, Doubt::Shape),
            (is_several, Doubt::Several),
            (from.velocity.length() <= still && meetings.iter().all(is_outrun), Doubt::Struck),
        ];
        let stands = |solid| context.stage.stands(solid, context.tick.number);
        match (doubts.into_iter().find(|it| it.0), struck, self.ghost(departure)) {
            (Some((_, doubt)), ..) => Account::Unresolved(doubt),
            (_, Some(it), ghost) if ghost.is_none_or(stands) || it.entry.gap <= 0.0 => Account::turned(it),
            (.., ghost) => Account::Strayed(ghost),
        }
    }

    /// Whether the step may hold a second contact: with a surface that the missile lies on, or heads for as
    /// it leaves the first that it meets.
    fn is_blurred(&self, departure: &Departure, meetings: &[Meeting]) -> bool {
        let (Self { context, from, to, .. }, margin) = (*self, self.context.nearness(self.to));
        let struck = meetings.iter().filter(|it| it.entry.closing() > 0.0);
        let earliest = |it: &Meeting| it.entry.state.time + f64::from(it.entry.gap > margin);
        let first = struck.min_by(|one, other| earliest(one).total_cmp(&earliest(other)));
        let meets_another = |first: &Meeting| {
            let (entry, outcomes) = (first.entry, first.at_entry().outcomes(context));
            let until = to.time.max(entry.state.time) + (to.time - from.time) / 4.0;
            let onward = outcomes.into_iter().map(|it| it.0).chain([first.exact(context)]);
            let legs = onward.map(|velocity| Leg::free(BodyState { velocity, ..entry.state }, until));
            let is_another = |solid: Solid, touch: &Touch| {
                let is_new = solid != first.solid || touch.closing() > 0.0 || touch.state.time == from.time;
                is_new
                    && touch.gap < margin
                    && touch.closing() > -context.skim(touch)
                    && touch.normal.dot(entry.normal) < 0.999
            };
            legs.chain([Leg::free(from, entry.state.time.max(from.time))]).any(|leg| {
                let meets = |&solid: &Solid| {
                    context.stage.walk(solid, &context.body, &leg).iter().any(|it| is_another(solid, it))
                };
                context.around(&leg, margin).iter().any(meets)
            })
        };
        departure.is_busy || first.is_some_and(meets_another)
    }

    /// The nearest solid that would have turned it just so, were it not gone, or were it a little larger.
    fn ghost(&self, &Departure { impulse, timed, .. }: &Departure) -> Option<Solid> {
        let (context, radius) = (self.context, self.context.radius());
        let gap = |solid| {
            let (touch, stands) = (context.touch(solid, timed), context.stage.stands(solid, context.tick.number));
            let (gaps, alignment) = if stands { (0.0..2.5 * radius, 0.99) } else { (-radius..radius, 0.0) };
            let is_just_so = gaps.contains(&touch.gap) && touch.normal.dot(impulse) > alignment * impulse.length();
            is_just_so.then_some((solid, touch.gap.abs()))
        };
        let around = context.stage.around(&context.body, &Leg::free(timed, timed.time), 2.5 * radius);
        around.into_iter().filter_map(gap).min_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0)
    }
}

impl TickContext<'_> {
    /// The exact model's bounces, up to `most`, and its last state. `None` if it cannot stand for this missile.
    pub(super) fn exact_flight(
        &self,
        from: BodyState,
        until: f64,
        most: usize,
    ) -> Option<(Vec<Event>, Option<BodyState>)> {
        let (bounces, end) =
            self.body.half.is_none().then(|| from.predict(self.world(), &self.body.missile, until, most))?;
        let solid = |event: &Event| Solid::struck(event.object, event.position, DVec2::X);
        let is_real = bounces.iter().filter_map(solid).all(|solid| self.stage.stands(solid, self.tick.number));
        is_real.then(|| (bounces, end.map(|missile| BodyState::of(&missile, until))))
    }
}
