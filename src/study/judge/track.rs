//! One missile, followed from turn to turn.

use glam::DVec2;
use smallvec::SmallVec;

use super::contact::{Contact, INSTANT, reflectors};
use super::context::{CollisionSide, Site, TickContext};
use super::course::Course;
use super::overlaps::{BounceQuality, CONTACT_MARGIN, CONTACT_SLOP, Overlaps, Restraint, touching};
use super::zones::ZoneVisits;
use crate::scene::Edges;
use crate::study::allowance::{contact_reach, drift, hop_speed, unexplained_impulse};
use crate::study::{BodyState, FaultKind};
use crate::world::{Event, EventKind, Missile, Object, World};

/// Ticks for which a solver may hold a missile at a surface before it bounces.
const MAX_HELD_TICKS: u32 = 3;
/// Support changes a velocity in a tick by no more than this share, beyond what gravity accounts for.
const MAX_SUPPORT: f64 = 0.25;
/// A skim round a curve is known to within this share of how far it bends the path.
const SKIM_ERROR: f64 = 0.02;
/// A missile that goes off course within this many radii of a reflector has that named as the place.
const BESIDE: f64 = 5.0;

/// How a missile stands to the exact path from its track's `origin`.
///
/// | from | when | to |
/// |---|---|---|
/// | `Flying` | it falls off that path beside a solid, with its velocity unchanged | `Held` |
/// | any | it bounces | `Rebounding` |
/// | any | a solid changes its velocity with no bounce | `Supported` |
/// | `Held` | it is in the open, or has waited [`MAX_HELD_TICKS`]; it is off course if it was shoved | `Flying` |
/// | `Rebounding` | it is clear of every reflector, or what it struck breaks | `Flying` |
/// | `Supported` | a tick passes with no push | `Flying` |
/// | any | it collides, tunnels or misses a zone | `Flying` |
/// | any | it has left a closed arena | `Escaped` |
///
/// Each move to `Flying` or `Supported` takes a new origin.
#[derive(Clone, Debug)]
enum Phase {
    Flying,
    /// A solver has stopped it at a surface, and has yet to turn it.
    Held {
        ticks: u32,
        since: Site,
    },
    /// Further bounces belong to the same contact, and are set beside the exact path's from the same origin.
    Rebounding {
        struck: SmallVec<[Object; 4]>,
    },
    /// It rests or slides. Its origin is put on the surface, so that the exact path slides too.
    Supported,
    /// It is followed no further.
    Escaped,
}

/// What the judge knows of one missile.
#[derive(Clone, Debug)]
pub(super) struct Track {
    /// Its id, size and layer. Its motion is `now`.
    body: Missile,
    now: BodyState,
    /// The start of its present free flight. Predicting from here gives the exact model its own bits.
    origin: BodyState,
    phase: Phase,
    course: Course,
    overlaps: Overlaps,
    zones: ZoneVisits,
    speed: SpeedDrift,
    /// The last tick was one free flight.
    undisturbed: bool,
    /// Ticks in a row that it has ended outside a closed arena.
    outside_for: u32,
}

/// How a missile got from one state to the next.
#[derive(Clone, Copy, PartialEq)]
enum Segment {
    Free,
    /// Free, but for an integrator's error and mild drag.
    Drifting,
    /// Resting or sliding, as the exact model has it, with nothing to report.
    Sliding,
    /// Any other way: held at a surface, pushed out of one, or off course.
    Other,
}

/// The speed that a missile has gained without cause, and the most that it has had.
#[derive(Clone, Debug)]
struct SpeedDrift {
    highest: f64,
    gained: f64,
}

impl SpeedDrift {
    fn gain(&mut self, context: &mut TickContext, speed: f64, gained: f64) {
        self.highest = self.highest.max(speed);
        self.gained += gained;
        if self.highest > 0.0 {
            context.findings.speed_drift = context.findings.speed_drift.max(self.gained.abs() / self.highest);
        }
    }
}

impl Track {
    pub fn new(world: &World, missile: &Missile, time: f64) -> Self {
        let now = BodyState::of(missile, time);
        Self {
            body: *missile,
            now,
            origin: now,
            phase: Phase::Flying,
            course: Course::new(now),
            overlaps: Overlaps::new(world, missile, time),
            zones: ZoneVisits::new(world, now),
            speed: SpeedDrift { highest: missile.velocity.length(), gained: 0.0 },
            undisturbed: false,
            outside_for: 0,
        }
    }

    pub fn id(&self) -> u32 {
        self.body.id
    }

    /// The missile as the last tick left it, if nothing turned it in that tick.
    pub fn undisturbed(&self) -> Option<Missile> {
        self.undisturbed.then(|| self.now.applied_to(&self.body))
    }

    /// Follows it through one tick's `events` to `end`, which is `None` if it was removed.
    pub fn follow(&mut self, context: &mut TickContext, events: &[Event], end: Option<&Missile>) {
        if matches!(self.phase, Phase::Escaped) {
            return;
        }
        events.iter().for_each(|event| self.zones.report(context, event));
        let turns: SmallVec<[Event; 2]> = events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Bounce | EventKind::Collide))
            .copied()
            .collect();
        let instant = INSTANT * context.tick.dt;
        for together in turns.chunk_by(|one, next| next.time - one.time <= instant) {
            self.turn(context, together, end);
        }
        if let Some(end) = end {
            self.end_tick(context, BodyState::of(end, context.tick.end), !turns.is_empty());
        } else {
            if let Some(removal) = events.iter().find(|event| event.kind.removes()).map(BodyState::after) {
                self.travel(context, removal);
                self.overlaps.leave(context, &self.body, removal, &[]);
            }
            self.overlaps.close(context, self.body.id);
            self.zones.review(context, self.body.id, None);
        }
    }

    pub fn close(&mut self, context: &mut TickContext) {
        self.overlaps.close(context, self.body.id);
        self.zones.close(context, self.body.id);
        let beyond = self.now.position.abs() - context.world.scene().arena.size / 2.0;
        let travel = self.now.velocity.length() * context.tick.dt;
        if self.outside_for > 0 && !matches!(self.phase, Phase::Escaped) && beyond.max_element() > travel {
            self.escape(context);
        }
    }

    /// Takes it along its own path to the time and place of `end`, noting what that path meets.
    fn travel(&mut self, context: &mut TickContext, end: BodyState) -> Segment {
        let (gravity, tolerance) = (context.gravity(), context.position_tolerance(end));
        let free = self.now.at(end.time, gravity);
        let slides = |miss: f64| {
            // Skims that start elsewhere fall elsewhere, which shows over a long curve.
            let allowed = tolerance + if miss > self.body.radius { SKIM_ERROR * miss } else { 0.0 };
            let exact = context.predict(self.now, &self.body, end.time, 1);
            exact.bounces.is_empty() && exact.end.is_some_and(|it| it.position.distance(end.position) <= allowed)
        };
        let segment = match free.position.distance(end.position) {
            miss if miss <= tolerance => Segment::Free,
            miss if slides(miss) => Segment::Sliding,
            miss if miss <= tolerance + drift(self.now, end, gravity, context.tick.dt) => Segment::Drifting,
            _ => Segment::Other,
        };
        if end.time - self.now.time > INSTANT * context.tick.dt {
            let is_free = segment == Segment::Free;
            let path = if is_free { self.now } else { self.now.aimed_at(end.position, end.time, gravity) };
            self.zones.follow(context, path, end.time);
            let is_known = segment != Segment::Sliding && !context.precision.guessed;
            if is_known && self.overlaps.follow(context, &self.body, path, end.time, !is_free) {
                self.restart_from(self.overlaps.pending_approach().unwrap_or(path));
            }
        }
        segment
    }

    /// Judges the bounces and collisions of one instant. `end` is where the tick leaves it.
    fn turn(&mut self, context: &mut TickContext, events: &[Event], end: Option<&Missile>) {
        let (first, after) = (events[0], BodyState::after(&events[events.len() - 1]));
        let free = self.now.at(first.time, context.gravity());
        let segment = self.travel(context, BodyState { position: first.position, ..free });
        let before = BodyState { position: first.position, ..free };
        let objects: SmallVec<[Object; 4]> = events.iter().map(|event| event.object).collect();
        if self.overlaps.leave(context, &self.body, before, &objects) {
            self.restart_from(self.overlaps.pending_approach().unwrap_or(before));
        }
        if let Some(approach) = self.overlaps.take_late(&objects) {
            self.restart_from(approach);
        }

        let collides = events.iter().any(|event| event.kind == EventKind::Collide);
        // In a heap, its neighbours push it with no event, so a lone flight does not predict it.
        let may_be_pushed = context.precision.inferred || segment != Segment::Free && context.gravity() != DVec2::ZERO;
        let in_heap = || may_be_pushed && end.is_some_and(|end| context.crowd.presses_on(end));
        if collides || context.precision.guessed || in_heap() {
            if let ([event], true) = (events, collides && segment == Segment::Free) {
                let side = CollisionSide { body: self.body, before: self.now, event: *event, shortfall: DVec2::ZERO };
                context.findings.collisions.push(side);
            }
            for index in reflectors(&objects) {
                self.overlaps.bounced(context, &self.body, index, before, BounceQuality::Exact);
            }
            self.restart_from(after);
        } else {
            // What breaks is missing from later ticks' worlds, so no exact path could be flown through this bounce again.
            let breaks = reflectors(&objects).any(|index| context.breaks_now(index));
            self.bounce(context, before, events, objects);
            if breaks || touching(context, &self.body, after, -CONTACT_SLOP * self.body.radius).next().is_none() {
                self.restart_from(after);
            }
        }
        self.overlaps.turned_back(context.world, after);
        self.course = Course::new(after);
        self.now = after;
    }

    fn bounce(&mut self, context: &mut TickContext, before: BodyState, events: &[Event], new: SmallVec<[Object; 4]>) {
        let struck = match std::mem::replace(&mut self.phase, Phase::Flying) {
            Phase::Rebounding { struck } => struck.into_iter().chain(new).collect(),
            _ => new,
        };
        let contact = Contact { body: &self.body, origin: self.origin, struck: &struck, before, events };
        let (qualities, bounce) = contact.judge(context);
        for (event, quality) in events.iter().zip(qualities) {
            if let Object::Reflector(index) = event.object {
                self.overlaps.bounced(context, &self.body, index, before, quality);
            }
        }
        if let Some(bounce) = bounce {
            let fastest = before.velocity.length().max(bounce.exact.velocity.length());
            self.speed.gain(context, fastest, bounce.speed_gained());
            context.findings.bounces.push(bounce);
        }
        self.phase = Phase::Rebounding { struck };
    }

    fn end_tick(&mut self, context: &mut TickContext, end: BodyState, has_turned: bool) {
        let (segment, gravity) = (self.travel(context, end), context.gravity());
        let start = std::mem::replace(&mut self.now, end);
        let free = start.at(end.time, gravity);
        if matches!(segment, Segment::Other | Segment::Drifting) {
            context.findings.note_shortfall(self.body.id, start, free.position - end.position);
        }
        let impulse = unexplained_impulse(start, end, gravity);
        let is_pushed = impulse.length() > context.velocity_tolerance(end.velocity);
        // A solver may move a missile as it turns it, and may push out one that was fired inside a solid.
        let may_be_moved = has_turned || context.precision.guessed || self.overlaps.is_excused();
        let restraint = match segment {
            _ if is_pushed => Restraint::Supported,
            // A log's bounce is only roughly placed, so the rest of its tick may seem to dip in again.
            _ if has_turned && context.precision.inferred => Restraint::Held,
            Segment::Free | Segment::Drifting => Restraint::None,
            Segment::Sliding | Segment::Other => Restraint::Held,
        };
        if is_pushed {
            self.overlaps.pushed_clear(context.world, &self.body, end, impulse);
        }
        let tunnelled = self.overlaps.leave(context, &self.body, end, &[]);
        self.overlaps.review(context, &self.body, end, restraint);
        let missed_zone = self.zones.review(context, self.body.id, Some(end));
        self.undisturbed = !has_turned && restraint == Restraint::None;

        // The commonest tick by far: exactly as predicted.
        let is_plain = segment == Segment::Free
            && !context.precision.inferred
            && free.velocity.distance(end.velocity) <= context.velocity_tolerance(end.velocity);
        if !is_plain && segment != Segment::Sliding {
            self.check_course(context, start, end, has_turned);
        } else {
            self.course.resume(context, end);
        }

        let is_on_path =
            self.origin.at(end.time, gravity).position.distance(end.position) <= context.position_tolerance(end);
        let is_near = |margin: f64| touching(context, &self.body, end, margin).next().is_some();
        match self.phase {
            _ if tunnelled || missed_zone => self.restart_from(self.overlaps.pending_approach().unwrap_or(end)),
            _ if is_pushed && segment != Segment::Sliding && self.overlaps.pending_approach().is_none() => {
                (self.origin, self.phase) = (self.settled(context, end), Phase::Supported);
            }
            Phase::Rebounding { .. } if is_near(-CONTACT_SLOP * self.body.radius) => {}
            Phase::Rebounding { .. } => self.restart_from(end),
            _ if segment == Segment::Sliding || self.overlaps.pending_approach().is_some() => {}
            Phase::Supported => self.restart_from(end),
            Phase::Flying if is_on_path && !context.precision.inferred => {}
            Phase::Flying if !is_near(CONTACT_MARGIN * self.body.radius) || may_be_moved => self.restart_from(end),
            Phase::Flying if is_on_path => {}
            Phase::Flying if segment != Segment::Other => self.restart_from(end),
            Phase::Flying => self.phase = Phase::Held { ticks: 1, since: context.site(end.position) },
            Phase::Held { ticks, since } if ticks < MAX_HELD_TICKS && is_near(CONTACT_MARGIN * self.body.radius) => {
                self.phase = Phase::Held { ticks: ticks + 1, since };
            }
            Phase::Held { ticks, since } => self.release(context, since, ticks >= MAX_HELD_TICKS),
            Phase::Escaped => {}
        }
        self.check_arena(context);
    }

    /// Holds a tick with no event, or its last part, to the flight that the scene gives it.
    fn check_course(&mut self, context: &mut TickContext, start: BodyState, end: BodyState, has_turned: bool) {
        let (body, gravity) = (end.applied_to(&self.body), context.gravity());
        let reach = contact_reach(body.radius) + 2.0 * context.precision.position;
        let is_near = |state: BodyState| context.world.is_near_solid(&state.applied_to(&body), reach, state.time);
        let is_off = if has_turned || context.precision.guessed || is_near(start) || is_near(end) {
            self.course.resume(context, end);
            // A turn that a log's reader could put down to no solid, though one is near.
            let support = 3.0 * hop_speed(gravity, context.tick.dt) + MAX_SUPPORT * start.velocity.length();
            let sharp =
                unexplained_impulse(start, end, gravity).length() > support + context.velocity_tolerance(end.velocity);
            sharp && context.precision.inferred && !context.precision.guessed
        } else {
            let free = start.at(end.time, gravity).velocity;
            let is_changed = free.distance(end.velocity) > context.velocity_tolerance(end.velocity);
            if is_changed && !context.world.scene().missiles_collide {
                self.speed.gain(context, free.length(), end.velocity.length() - free.length());
            }
            !self.course.holds(context, body.radius, start, end)
        };
        if is_off {
            self.course.resume(context, end);
            self.off_course(context, context.site(end.position));
        }
    }

    /// Ends a hold that no bounce has ended. Unless it `timed_out`, a missile that was only delayed is still on course.
    fn release(&mut self, context: &mut TickContext, since: Site, timed_out: bool) {
        let (end, gravity) = (self.now, context.gravity());
        let shift = end.position - self.origin.at(end.time, gravity).position;
        let heading = end.velocity.try_normalize().filter(|_| !timed_out);
        let shove = heading.map_or(shift.length(), |heading| shift.perp_dot(heading).abs());
        let noise = context.position_tolerance(end) + 2.0 * context.precision.velocity * (end.time - self.origin.time);
        if shove > CONTACT_MARGIN * self.body.radius + drift(self.origin, end, gravity, context.tick.dt) + noise {
            self.off_course(context, since);
        }
        self.restart_from(end);
    }

    fn off_course(&mut self, context: &mut TickContext, site: Site) {
        let (world, now) = (context.world, self.now);
        if context.crowd.presses_on(&now.applied_to(&self.body))
            || std::mem::replace(&mut self.course.is_reported, true)
        {
            return;
        }
        let distance = |&index: &u32| world.nearest(index, site.position, now.time).distance;
        let beside =
            touching(context, &self.body, BodyState { position: site.position, ..now }, BESIDE * self.body.radius);
        let nearest = beside.min_by(|one, other| distance(one).total_cmp(&distance(other)));
        context.fault(FaultKind::OffCourse, self.body.id, nearest.map_or(Object::Arena, Object::Reflector), site);
    }

    /// `state`, put exactly on the reflectors that it rests on.
    fn settled(&self, context: &TickContext, mut state: BodyState) -> BodyState {
        let (world, hop) = (context.world, hop_speed(context.gravity(), context.tick.dt));
        for index in touching(context, &self.body, state, CONTACT_MARGIN * self.body.radius) {
            let nearest = world.nearest(index, state.position, state.time);
            let leaving =
                (state.velocity - world.surface_velocity(index, state.position, state.time)).dot(nearest.normal);
            if leaving.abs() <= hop + context.velocity_tolerance(state.velocity) {
                state.position += nearest.normal * (self.body.radius - nearest.distance);
                state.velocity -= nearest.normal * leaving;
            }
        }
        state
    }

    /// A missile that has left a closed arena for good has tunnelled, and is followed no further.
    fn check_arena(&mut self, context: &mut TickContext) {
        let arena = context.world.scene().arena;
        let beyond = self.now.position.abs().cmpgt(arena.size / 2.0);
        let leaving = (self.now.position * self.now.velocity).cmpgt(DVec2::ZERO);
        let escaping = arena.edges == Edges::Bounce && (beyond & leaving).any();
        self.outside_for = if escaping { self.outside_for + 1 } else { 0 };
        if self.outside_for > MAX_HELD_TICKS {
            self.escape(context);
        }
    }

    fn escape(&mut self, context: &mut TickContext) {
        let half = context.world.scene().arena.size / 2.0;
        let mut site = context.site(self.now.position.clamp(-half, half));
        site.tick -= u64::from(self.outside_for - 1);
        context.fault(FaultKind::Tunnelled, self.body.id, Object::Arena, site);
        self.phase = Phase::Escaped;
    }

    fn restart_from(&mut self, origin: BodyState) {
        self.origin = origin;
        self.phase = Phase::Flying;
    }
}
