//! The question that is asked of each step of a log: could any state within its uncertainty, under the stated rules and
//! the engine's allowances, have flown from this row to the next?
//!
//! The answers are tried from the simplest on, and the first that fits is taken.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::context::TickContext;
use super::response::Meeting;
use super::stage::{Body, Leg, Solid};
use crate::geometry::Outline;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Doubt};
use crate::world::Event;

/// The most bounces that one step is tested for.
const MAX_BOUNCES: usize = 64;

/// One missile's way from a row to the next.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub body: &'a Body,
    pub from: BodyState,
    pub to: BodyState,
    /// Its velocity in the row after.
    pub next: Option<DVec2>,
    /// Where it first appeared.
    pub muzzle: DVec2,
    /// The solids that it is in or has just left, each with the start of its flight there. An engine may answer late.
    pub unanswered: &'a [(Solid, BodyState)],
}

/// What became of a missile in a step.
pub(super) enum Account {
    /// It flew, or a solid bore it.
    Unturned,
    /// The exact model's bounces take it there.
    Exact(Vec<Event>),
    /// These solids turned it, each to the velocity that is given, at this time and place. It may be a fault.
    Turned(BodyState, SmallVec<[(Solid, DVec2); 2]>),
    /// A solver braked it so that it just reaches a surface, and turns it in the next step.
    Braked,
    /// It turned where no solid had a right to turn it. One may be to blame all the same.
    Strayed(Option<Solid>),
    /// The game put it there, by a jump or not.
    Placed {
        has_jumped: bool,
    },
    Unresolved(Doubt),
}

impl Step<'_> {
    pub fn account(&self, context: &mut TickContext) -> Account {
        let Self { body, from, to, .. } = *self;
        if context.uncertainty.velocity.is_infinite() {
            return Account::Unresolved(Doubt::NoVelocity);
        }
        let free = from.flown(context.world(), to.time);
        let impulse = context.allowances.impulse(from, free, to);
        let has_turned = impulse.length() > context.velocity_slack(from) + 1e-4 * from.velocity.length();
        let drift = context.place_slack(to) + context.allowances.drift(from, free, to);
        let shift = free.position.distance(to.position);
        if !has_turned && shift <= drift {
            return Account::Unturned;
        }
        let leg = Leg::free(from, to.time);
        let mut solids = context.around(body, &leg, context.reach(body) + from.velocity.length() * leg.span());
        let exact = if solids.is_empty() { None } else { self.exact(context, from) };
        if let Some((bounces, _)) = exact.as_ref().filter(|(bounces, end)| self.ends_at(context, *end, bounces.len())) {
            return Account::Exact(bounces.clone());
        }
        context.findings.diverged.get_or_insert(body.missile.id);
        solids.extend(self.unanswered.iter().map(|it| it.0).filter(|it| !solids.contains(it)).collect::<Vec<_>>());
        let is_at_solid =
            |state: BodyState| solids.iter().any(|&it| context.stage.touch(it, body, state).gap < context.reach(body));
        if let Some(placed) = self.placed(context, is_at_solid(to)) {
            return placed;
        }
        let travel = from.velocity.length().max(to.velocity.length()) * context.tick.dt;
        if travel < Allowances::CREEP * body.radius() && is_at_solid(to) {
            return Account::Unturned;
        }
        // The exact path shows whether the step may hide several bounces, from any start that the log allows.
        let may_exceed = |count: usize| {
            let aside = from.velocity.normalize_or_zero().perp() * context.place_slack(from);
            let moved = [aside, -aside].map(|shift| BodyState { position: from.position + shift, ..from });
            let may_spin = from.spin.is_nan() && solids.iter().any(|&it| context.stage.material(it).1 > 0.0);
            let rolling = (from.velocity.length() / body.radius()).to_degrees();
            let spun = [-1.0, -0.5, 0.5, 1.0].map(|share| BodyState { spin: share * rolling, ..from });
            let starts = moved.into_iter().chain(spun.into_iter().filter(|_| may_spin));
            let others = starts.filter_map(|start| self.exact(context, start));
            exact.clone().into_iter().chain(others).any(|(bounces, _)| bounces.len() > count)
        };
        let is_in_doubt =
            |solid: &Solid| matches!(solid, Solid::Reflector(index) if context.stage.doubtful.contains(index));
        let is_blurred = || solids.iter().any(is_in_doubt) || may_exceed(1);
        let is_crowded = context.crowd.presses_on(body.missile.id);
        if !has_turned {
            let is_hidden = shift > drift + Allowances::SHIFT * body.radius() && (is_crowded || is_blurred());
            return if is_hidden { Account::Unresolved(Doubt::Several) } else { Account::Unturned };
        }

        let is_at_row = shift <= drift;
        let mut meetings: SmallVec<[(Meeting, BodyState); 2]> =
            solids.iter().filter_map(|&solid| self.meeting(context, solid, impulse, is_at_row)).collect();
        // A drag or a gravity that is not the scene's shows over a whole flight, and is no turn.
        let is_slight =
            impulse.length() <= Allowances::OF_SPEED * from.velocity.length() + 1.5 * context.allowances.pull;
        let is_graze = |Meeting { entry, .. }: &Meeting| {
            entry.gap <= drift
                && entry.state.time <= to.time
                && (0.0..2.0 * impulse.length()).contains(&entry.closing())
        };
        if is_slight && !meetings.iter().any(|(it, _)| is_graze(it)) {
            return Account::Unturned;
        }
        let misalignment = |meeting: &Meeting| -impulse.normalize_or_zero().dot(meeting.entry.normal).abs();
        let order = |meeting: &Meeting| misalignment(meeting) + meeting.entry.gap.max(0.0) / body.radius();
        meetings.sort_by(|one, other| order(&one.0).total_cmp(&order(&other.0)));
        if self.is_supported(context, &solids, &meetings) {
            return Account::Unturned;
        }
        let allows =
            |meeting: &Meeting, velocity| meeting.miss(context, body, velocity, meeting.noise(context)).fault.is_none();
        let is_struck = |meeting: &Meeting| meeting.entry.closing() > 0.0;
        let fitting = Vec::from_iter(meetings.iter().filter(|(it, at)| is_struck(it) && allows(it, at.velocity)));
        if let Some((meeting, at)) = fitting.first().filter(|_| !is_blurred() || meetings.len() == 1 && is_at_row) {
            let rivals = fitting.iter().map(|it| it.0.solid).filter(|_| fitting.len() > 1);
            let account = Account::Turned(*at, smallvec![(meeting.solid, at.velocity)]);
            context.findings.brushed.extend(rivals);
            return account;
        }
        for (index, (first, _)) in meetings.iter().enumerate().filter(|(_, it)| is_struck(&it.0) && !may_exceed(3)) {
            let between = first.exact(context, body);
            for (_, (second, at)) in meetings.iter().enumerate().filter(|(other, _)| *other != index) {
                let second = second.with_velocity(between);
                if second.entry.closing() > context.skim(&second.entry) && allows(&second, at.velocity) {
                    return Account::Turned(*at, smallvec![(first.solid, between), (second.solid, at.velocity)]);
                }
            }
        }
        let is_braked = |(meeting, _): &(Meeting, BodyState)| {
            let now = context.stage.touch(meeting.solid, body, to);
            let is_bounce = |next: DVec2| allows(meeting, next - context.gravity() * context.tick.dt);
            now.gap < context.reach(body)
                && (-context.skim(&now)..meeting.entry.closing()).contains(&now.closing())
                && self.next.is_some_and(is_bounce)
        };
        if meetings.iter().any(is_braked) {
            return Account::Braked;
        }
        if is_crowded {
            return Account::Unresolved(Doubt::Crowded);
        }
        let still = context.allowances.hop + context.velocity_slack(from) + Allowances::SKIM * to.velocity.length();
        let is_slow = from.velocity.length() <= still;
        // A flipper that meets its stop within the tick has struck faster than its rows show.
        let is_flung = |&solid: &Solid| {
            let touch = context.stage.touch(solid, body, from);
            context.stage.moves(solid) && touch.gap < context.reach(body) && touch.normal.dot(impulse) > 0.0
        };
        match meetings.iter().find(|(it, _)| it.entry.closing().abs() > context.skim(&it.entry) || is_at_row) {
            // A solver jostles what lies on a solid.
            _ if impulse.length() <= 3.0 * context.allowances.hop
                && is_at_solid(to)
                && meetings.iter().all(|(it, _)| it.entry.closing() <= context.skim(&it.entry)) =>
            {
                Account::Unturned
            }
            _ if is_blurred() => Account::Unresolved(Doubt::Several),
            Some((meeting, _)) if context.stage.is_guess(meeting.solid, body, &meeting.entry) => {
                Account::Unresolved(Doubt::Shape)
            }
            Some((meeting, _)) if self.meets_another(context, meeting, &solids) => Account::Unresolved(Doubt::Several),
            _ if is_slow && meetings.iter().all(|(it, _)| it.entry.surface == DVec2::ZERO) => {
                Account::Unresolved(Doubt::Struck)
            }
            Some((meeting, at)) if self.ghost(context, impulse).is_none() || meeting.entry.gap <= 0.0 => {
                Account::Turned(*at, smallvec![(meeting.solid, at.velocity)])
            }
            None if meetings.len() > 1 || solids.iter().any(is_flung) => Account::Unresolved(Doubt::Several),
            _ if self.is_capped(context, free) => Account::Braked,
            _ => Account::Strayed(self.ghost(context, impulse).or_else(|| self.too_large(context, &solids, impulse))),
        }
    }

    /// The exact model's bounces `from` a start that the log allows, and where they leave the missile.
    fn exact(&self, context: &TickContext, from: BodyState) -> Option<(Vec<Event>, BodyState)> {
        let (bounces, end) = context.exact_flight(self.body, from, self.to.time, MAX_BOUNCES)?;
        Some((bounces, end?))
    }

    /// Whether the exact model, after so many `bounces`, has left the missile as the log has.
    fn ends_at(&self, context: &TickContext, exact: BodyState, bounces: usize) -> bool {
        let (to, radius) = (self.to, self.body.radius());
        // A bounce off a curve magnifies the rounding in where it began.
        let magnified = if bounces == 0 { 0.0 } else { (32.0 * context.uncertainty.position / radius).min(0.02) };
        let (slack, speed) = (2.0 * context.velocity_slack(to), to.velocity.length());
        exact.position.distance(to.position) <= context.place_slack(to) + magnified * (radius + speed * context.tick.dt)
            && exact.velocity.distance(to.velocity) <= slack + (1e-4 + magnified) * speed
            && (exact.velocity.length() - speed).abs() <= slack + (1e-4 + magnified / 8.0) * speed
    }

    /// Games keep missiles in a pool, carry them on a paddle, park them and pause.
    fn placed(&self, context: &TickContext, is_at_solid: bool) -> Option<Account> {
        let Self { from, to, .. } = *self;
        let scene = context.world().scene();
        let speed = from.velocity.length().max(to.velocity.length());
        let (jump, travel) = (from.position.distance(to.position), (speed + context.allowances.pull) * context.tick.dt);
        let radius = self.body.radius() + context.place_slack(to);
        let shots = scene.missiles.iter().map(|shot| (shot.position, 0.0));
        let emitters = scene.emitters.iter().map(|emitter| (emitter.position, emitter.width / 2.0));
        let is_at_muzzle = || {
            let mut muzzles = [(self.muzzle, 0.0)].into_iter().chain(emitters).chain(shots);
            muzzles.any(|(place, spread)| place.distance(to.position) <= spread + travel + radius)
        };
        // A shove keeps the velocity.
        let is_new_shot = from.velocity.distance(to.velocity) > speed / 4.0;
        let is_free = !is_at_solid && !context.crowd.presses_on(self.body.missile.id);
        let has_jumped = jump > 2.0 * travel + Allowances::RESPAWN * radius
            || jump > 1.5 * travel + 2.0 * radius && (is_free && is_new_shot || is_at_muzzle());
        let is_waiting = from.velocity == DVec2::ZERO
            && (is_free || !scene.missiles_collide && scene.gravity == DVec2::ZERO && to.velocity == DVec2::ZERO);
        let is_frozen = jump == 0.0 && is_free && (to.velocity == from.velocity || to.velocity == DVec2::ZERO);
        // An engine puts a body to sleep once it has all but stopped.
        let creep = self.body.radius() * Allowances::SHIFT * if is_at_solid { 0.5 } else { 1.0 };
        let is_asleep = scene.drag + scene.rolling_resistance > 0.0
            && to.velocity == DVec2::ZERO
            && speed * context.tick.dt < creep;
        (has_jumped || is_waiting || is_frozen || is_asleep).then_some(Account::Placed { has_jumped })
    }

    /// The missile's meeting with a solid, and its state just after the turn if that solid made it.
    fn meeting(
        &self,
        context: &TickContext,
        solid: Solid,
        impulse: DVec2,
        is_at_row: bool,
    ) -> Option<(Meeting, BodyState)> {
        let (Self { body, from, to, .. }, world) = (*self, context.world());
        let gap = |state: BodyState| context.stage.touch(solid, body, state).gap;
        let is_at_surface = |state| gap(state).abs() < Allowances::SHIFT * body.radius() + context.place_slack(state);
        let timed = self.timed(context, impulse);
        let is_rough = context.place_slack(to) > Allowances::SHIFT * body.radius();
        let is_at_end = is_at_row && !(is_rough && is_at_surface(timed)) || is_at_surface(to) && !is_at_surface(timed);
        let at = if is_at_end { to } else { timed };
        let start = self.unanswered.iter().find(|it| it.0 == solid).map_or(from, |it| it.1);
        // Some games turn a ball whose next move would take it in.
        let until = to.time + if is_at_row { context.tick.dt } else { 0.0 };
        let meeting = Meeting::find(context, body, solid, &Leg::free(start, until), at)?;
        let entry = meeting.entry;
        // No engine pads a circle, so one that acts from afar is too large.
        let is_padded = |index| match world.collider(index).outline {
            Outline::Ring { outer, .. } => entry.gap > 0.08 * (outer + body.radius()) + context.place_slack(to),
            _ => false,
        };
        if matches!(solid, Solid::Reflector(index) if is_padded(index))
            || entry.state.time > to.time && entry.gap > 0.0 && gap(to) > context.reach(body)
        {
            return None;
        }
        // Between its rows, it is taken to have turned no deeper than it need have.
        let is_buried = !is_at_end
            && at.time > from.time + 0.01 * context.tick.dt
            && (gap(at) < -1.1 * body.radius()
                || context.stage.touch(solid, body, at).normal.dot(entry.normal) < 0.0
                    && gap(at) > -0.99 * body.radius());
        let surfaced =
            BodyState { position: entry.state.position, ..to.flown(world, entry.state.time.clamp(from.time, to.time)) };
        Some((meeting, if is_buried && entry.state.time >= from.time { surfaced } else { at }))
    }

    /// The missile just after its turn, if it flew freely on both sides of that.
    fn timed(&self, context: &TickContext, impulse: DVec2) -> BodyState {
        let shift = self.to.position - self.from.flown(context.world(), self.to.time).position;
        let ago = (shift.dot(impulse) / impulse.length_squared()).clamp(0.0, self.to.time - self.from.time);
        self.to.at(self.to.time - ago, context.gravity())
    }

    /// Whether it only rested or slid: nothing was struck, and its speed changed by no more than a slope and friction do.
    fn is_supported(&self, context: &TickContext, solids: &[Solid], meetings: &[(Meeting, BodyState)]) -> bool {
        let Self { body, from, to, .. } = *self;
        let bears = |&solid: &Solid| {
            let [before, after] = [from, to].map(|state| context.stage.touch(solid, body, state));
            let is_gentle = |touch: &super::stage::Touch| touch.closing().abs() <= context.skim(touch);
            // With no gravity to press it there, a missile that comes from afar has bounced, however lightly.
            let is_pressed = context.allowances.hop > 0.0
                || before.gap < Allowances::SHIFT * body.radius() && after.gap < Allowances::SHIFT * body.radius();
            let turn = (to.velocity - after.surface) - (from.velocity - before.surface);
            let push = turn.dot(before.normal.midpoint(after.normal)).abs() + 2.0 * context.allowances.hop;
            let slowing = (to.velocity.distance(after.surface) - from.velocity.distance(before.surface)).abs();
            let allowed = context.stage.material(solid).1 * push
                + 2.0 * context.skim(&before)
                + before.surface.distance(after.surface);
            before.gap.min(after.gap) < context.reach(body)
                && is_gentle(&before)
                && is_gentle(&after)
                && is_pressed
                && slowing <= allowed
        };
        let is_struck = |(meeting, at): &(Meeting, BodyState)| {
            let change = (at.velocity - meeting.entry.state.velocity).dot(meeting.entry.normal);
            meeting.entry.closing() > context.skim(&meeting.entry) && change > meeting.entry.closing() / 2.0
        };
        solids.iter().any(bears) && !meetings.iter().any(|it| is_struck(it) && !bears(&it.0.solid))
    }

    /// Whether a second surface may have had a part: one that it lies on, or that it heads for after `meeting`.
    fn meets_another(&self, context: &TickContext, meeting: &Meeting, solids: &[Solid]) -> bool {
        let (body, entry) = (self.body, meeting.entry);
        let margin = Allowances::SHIFT * body.radius() + context.place_slack(self.to);
        let state = BodyState { velocity: meeting.exact(context, body), ..entry.state };
        let onward = Leg::free(state, self.to.time.max(state.time) + (self.to.time - self.from.time) / 4.0);
        let mut around = context.around(body, &onward, margin);
        around.extend(solids.iter().copied());
        let is_pressed = context.allowances.hop > 0.0;
        around.into_iter().any(|solid| {
            let mut meets = false;
            for leg in [onward, Leg::free(self.from, entry.state.time.max(self.from.time))] {
                context.stage.walk(solid, body, &leg, |touch| {
                    let is_other = touch.normal.dot(entry.normal) < 0.999;
                    let is_met = touch.closing()
                        > if is_pressed { -context.skim(&touch) } else { context.velocity_slack(touch.state) };
                    meets |= is_other
                        && touch.gap < margin
                        && is_met
                        && (solid != meeting.solid || touch.closing() > 0.0 || self.from.time == touch.state.time);
                });
            }
            meets
        })
    }

    /// Whether it is held to the scene's `max_speed`.
    fn is_capped(&self, context: &TickContext, free: BodyState) -> bool {
        let (scene, velocity) = (context.world().scene(), self.to.velocity);
        let slack = context.velocity_slack(free) + Allowances::OF_SPEED * velocity.length();
        scene.max_speed.is_some_and(|most| free.velocity.clamp_length_max(most).distance(velocity) <= slack)
    }

    /// A solid that is gone, and would have turned it just so.
    fn ghost(&self, context: &TickContext, impulse: DVec2) -> Option<Solid> {
        let (body, at) = (self.body, self.timed(context, impulse));
        let around = context.stage.around(body, &Leg::free(self.from, self.to.time), context.reach(body));
        let gone = around.into_iter().filter(|&solid| !context.stage.stands(solid, context.tick.number));
        let gap = |solid| {
            let touch = context.stage.touch(solid, body, at);
            (touch.normal.dot(impulse) > 0.0 && touch.gap.abs() < body.radius()).then_some((solid, touch.gap.abs()))
        };
        gone.filter_map(gap).min_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0)
    }

    /// A solid that would have turned it just so, were it a little larger.
    fn too_large(&self, context: &TickContext, solids: &[Solid], impulse: DVec2) -> Option<Solid> {
        let at = self.timed(context, impulse);
        solids.iter().copied().find(|&solid| {
            let touch = context.stage.touch(solid, self.body, at);
            touch.gap < 2.5 * self.body.radius() && touch.normal.dot(impulse) > 0.99 * impulse.length()
        })
    }
}

impl TickContext<'_> {
    /// The exact model's bounces, up to `most`, and its last state. `None` if it cannot stand for this missile.
    pub(super) fn exact_flight(
        &self,
        body: &Body,
        from: BodyState,
        until: f64,
        most: usize,
    ) -> Option<(Vec<Event>, Option<BodyState>)> {
        if body.half.is_some() {
            return None;
        }
        let (bounces, end) = from.predict(self.world(), &body.missile, until, most);
        let stands = |event: &Event| {
            Solid::struck(event.object, event.position, DVec2::X)
                .is_some_and(|it| self.stage.stands(it, self.tick.number))
        };
        bounces.iter().all(stands).then(|| (bounces, end.map(|missile| BodyState::of(&missile, until))))
    }
}
