//! One missile, followed from turn to turn.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::{CollisionSide, TickContext};
use super::overlaps::{BounceQuality, CONTACT_SLOP, Overlaps, resized};
use super::zones::ZoneVisits;
use crate::scene::Edges;
use crate::study::{BodyState, Bounce, FaultKind, Obstacle};
use crate::world::{Event, EventKind, Missile, Object, World};

/// Events within this share of a tick are at one instant, and their order is only rounding.
const INSTANT: f64 = 1e-9;
/// A solver may hold a missile this far from a surface, in radii, before it bounces.
const CONTACT_MARGIN: f64 = 0.25;
/// Ticks for which it may hold it there.
const MAX_HELD_TICKS: u32 = 3;

/// How a missile stands to the exact path from its track's `origin`.
///
/// | from | when | to |
/// |---|---|---|
/// | `Flying` | it falls off that path beside a solid, with its velocity unchanged | `Held` |
/// | `Flying`, `Held` | it bounces | `Rebounding` |
/// | `Held` | it is in the open, is pushed, or has waited [`MAX_HELD_TICKS`] | `Flying`, from a new origin |
/// | `Rebounding` | it is clear of every reflector | `Flying`, from a new origin |
/// | any | it collides, tunnels or misses a zone | `Flying`, from a new origin |
/// | any | it has left a closed arena | `Escaped` |
#[derive(Clone, Debug)]
enum Phase {
    Flying,
    /// A solver has stopped it at a surface, and has yet to turn it.
    Held {
        ticks: u32,
    },
    /// Further bounces belong to the same contact, and are set beside the exact path's from the same origin.
    Rebounding {
        struck: SmallVec<[Object; 4]>,
    },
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
    /// Resting or sliding, as the exact model has it, with nothing to report.
    Sliding,
    /// Any other way: held at a surface, pushed out of one, or on an integrator's error.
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
        let instant = INSTANT * context.world.dt();
        for together in turns.chunk_by(|one, next| next.time - one.time <= instant) {
            self.turn(context, together);
        }
        self.undisturbed = turns.is_empty();
        if let Some(end) = end {
            self.end_tick(context, BodyState::of(end, context.world.time()));
        } else {
            if let Some(removal) = events.iter().find(|event| event.kind.removes()).map(BodyState::after) {
                self.travel(context, removal);
                self.overlaps.leave(context, &self.body, removal, &[]);
            }
            self.zones.review(context, self.body.id, None);
        }
    }

    pub fn close(&mut self, context: &mut TickContext) {
        self.zones.close(context, self.body.id);
    }

    /// Takes it along its own path to the time and place of `end`, noting what that path meets.
    fn travel(&mut self, context: &mut TickContext, end: BodyState) -> Segment {
        let (gravity, tolerance) = (context.gravity(), context.position_tolerance(end));
        let arrives = |position: DVec2| position.distance(end.position) <= tolerance;
        let slides = || {
            let exact = self.now.predict(context.world, &self.body, end.time, 1);
            exact.bounces.is_empty() && exact.end.is_some_and(|missile| arrives(missile.position))
        };
        let segment = if arrives(self.now.at(end.time, gravity).position) {
            Segment::Free
        } else if slides() {
            Segment::Sliding
        } else {
            Segment::Other
        };
        if end.time - self.now.time > INSTANT * context.world.dt() {
            let path =
                if segment == Segment::Free { self.now } else { self.now.aimed_at(end.position, end.time, gravity) };
            self.zones.follow(context, path, end.time);
            if segment != Segment::Sliding
                && self.overlaps.follow(context, &self.body, path, end.time, segment == Segment::Other)
            {
                self.restart_from(self.overlaps.pending_approach().unwrap_or(path));
            }
        }
        segment
    }

    /// Judges the bounces and collisions of one instant.
    fn turn(&mut self, context: &mut TickContext, events: &[Event]) {
        let (first, after) = (events[0], BodyState::after(&events[events.len() - 1]));
        let segment = self.travel(context, BodyState::after(&first));
        let before = BodyState { position: first.position, ..self.now.at(first.time, context.gravity()) };
        let objects: SmallVec<[Object; 4]> = events.iter().map(|event| event.object).collect();
        if self.overlaps.leave(context, &self.body, before, &objects) {
            self.restart_from(self.overlaps.pending_approach().unwrap_or(before));
        }

        let collides = events.iter().any(|event| event.kind == EventKind::Collide);
        // In a heap, its neighbours push it with no event, so a lone flight does not predict it.
        let in_heap =
            segment != Segment::Free && context.world.scene().missiles_collide && context.gravity() != DVec2::ZERO;
        if collides || in_heap {
            if let ([event], true) = (events, collides && segment == Segment::Free) {
                context.findings.collisions.push(CollisionSide {
                    body: self.body,
                    before: self.now,
                    event: *event,
                    shortfall: DVec2::ZERO,
                });
            }
            reflectors(&objects)
                .for_each(|index| self.overlaps.bounced(context, &self.body, index, before, BounceQuality::Exact));
            self.restart_from(after);
        } else {
            match &mut self.phase {
                Phase::Rebounding { struck } => struck.extend(objects),
                phase => *phase = Phase::Rebounding { struck: objects },
            }
            self.judge_bounces(context, before, events);
            if self.touching(context, after, -CONTACT_SLOP).next().is_none() {
                self.restart_from(after);
            }
        }
        self.overlaps.turned_back(context.world, after);
        self.now = after;
    }

    fn end_tick(&mut self, context: &mut TickContext, end: BodyState) {
        let segment = self.travel(context, end);
        let free = self.now.at(end.time, context.gravity());
        if segment == Segment::Other {
            context.findings.note_shortfall(self.body.id, self.now, free.position - end.position);
        }
        let tunnelled = self.overlaps.leave(context, &self.body, end, &[]);
        self.overlaps.review(context, &self.body, end, segment != Segment::Free);
        let missed_zone = self.zones.review(context, self.body.id, Some(end));
        self.undisturbed &= segment == Segment::Free;
        let start = std::mem::replace(&mut self.now, end);

        let on_course = self.origin.at(end.time, context.gravity()).position.distance(end.position)
            <= context.position_tolerance(end);
        if tunnelled || missed_zone {
            self.restart_from(self.overlaps.pending_approach().unwrap_or(end));
        } else if matches!(self.phase, Phase::Rebounding { .. }) {
            if self.touching(context, end, -CONTACT_SLOP).next().is_none() {
                self.restart_from(end);
            }
        } else if !(on_course || segment == Segment::Sliding || self.overlaps.pending_approach().is_some()) {
            let ticks = if let Phase::Held { ticks } = self.phase { ticks + 1 } else { 1 };
            self.phase = Phase::Held { ticks };
            let in_the_open = self.touching(context, end, CONTACT_MARGIN).next().is_none();
            let pushed = free.velocity.distance(end.velocity) > context.velocity_tolerance(end.velocity);
            if in_the_open || pushed || ticks > MAX_HELD_TICKS {
                self.restart_from(end);
            }
            // Drag, or a cap on speed.
            if in_the_open
                && pushed
                && self.touching(context, start, CONTACT_MARGIN).next().is_none()
                && !context.world.scene().missiles_collide
            {
                self.speed.gain(context, free.velocity.length(), end.velocity.length() - free.velocity.length());
            }
        }
        self.check_arena(context);
    }

    /// A missile that has left a closed arena for good has tunnelled, and is followed no further.
    fn check_arena(&mut self, context: &mut TickContext) {
        let arena = context.world.scene().arena;
        let beyond = self.now.position.abs().cmpgt(arena.size / 2.0);
        let leaving = (self.now.position * self.now.velocity).cmpgt(DVec2::ZERO);
        let escaping = arena.edges == Edges::Bounce && (beyond & leaving).any();
        self.outside_for = if escaping { self.outside_for + 1 } else { 0 };
        if self.outside_for > MAX_HELD_TICKS {
            let mut site = context.site(self.now.position.clamp(-arena.size / 2.0, arena.size / 2.0));
            site.tick -= u64::from(MAX_HELD_TICKS);
            context.fault(FaultKind::Tunnelled, self.body.id, Object::Arena, site);
            self.phase = Phase::Escaped;
        }
    }

    fn restart_from(&mut self, origin: BodyState) {
        self.origin = origin;
        self.phase = Phase::Flying;
    }

    /// What it has bounced off in the present contact.
    fn struck(&self) -> &[Object] {
        if let Phase::Rebounding { struck } = &self.phase { struck } else { &[] }
    }

    /// The reflectors that it is within `margin` radii of in `state`. A negative margin is a depth.
    fn touching(&self, context: &TickContext, state: BodyState, margin: f64) -> impl Iterator<Item = u32> + use<> {
        let margin = margin * self.body.radius + context.position_tolerance(state).copysign(margin);
        context.world.overlapping(&resized(&state.applied_to(&self.body), margin), state.time)
    }
}

/// Sets the bounces of one instant beside the exact path from the same approach.
impl Track {
    /// Judges `events`, which the missile met in the state `before`, and which `struck` already lists.
    fn judge_bounces(&mut self, context: &mut TickContext, before: BodyState, events: &[Event]) {
        let Some(index) = events.iter().find_map(|event| reflectors(&[event.object]).next()) else { return };
        let (world, actual) = (context.world, BodyState::after(&events[events.len() - 1]));
        let mut involved: SmallVec<[u32; 4]> =
            reflectors(self.struck()).chain(self.touching(context, before, CONTACT_MARGIN)).collect();
        involved.sort_unstable();
        involved.dedup();
        let contacts = self.exact_contacts(world, &involved, actual.time);
        let due = contacts.iter().filter(|event| event.object != Object::Arena).count();
        let exact = contacts.last().map(BodyState::after);

        let alike = |exact: BodyState| {
            exact.velocity.distance(actual.velocity) <= context.velocity_tolerance(before.velocity)
                && exact.position.distance(actual.position)
                    <= CONTACT_SLOP * self.body.radius + context.position_tolerance(actual)
        };
        let agrees = contacts.len() == self.struck().len() && exact.is_some_and(alike);
        self.find_faults(
            context,
            before,
            events,
            due,
            if agrees { BounceQuality::Exact } else { BounceQuality::Inexact },
        );

        let Some(exact) = exact.filter(|_| due > 0) else {
            context.findings.unfounded += 1;
            return;
        };
        let bounce = Bounce {
            tick: world.tick(),
            missile: self.body.id,
            radius: self.body.radius,
            object: Object::Reflector(index),
            obstacle: Obstacle::Reflectors(involved),
            contacts: due,
            gravity: context.gravity(),
            dt: world.dt(),
            approach: self.approach(world, contacts[0].time),
            incoming: before.velocity,
            actual,
            shortfall: DVec2::ZERO,
            nearest: world.nearest(index, actual.position, actual.time),
            exact,
        };
        self.speed.gain(context, before.velocity.length().max(exact.velocity.length()), bounce.speed_gained());
        context.findings.bounces.push(bounce);
    }

    /// Finds double and wrong-way bounces, where the exact path makes `due` bounces in the present contact.
    fn find_faults(
        &mut self,
        context: &mut TickContext,
        before: BodyState,
        events: &[Event],
        due: usize,
        outcome: BounceQuality,
    ) {
        let mut made = reflectors(&self.struck()[..self.struck().len() - events.len()]).count();
        let mut velocity = before.velocity;
        for event in events {
            let push = event.velocity - std::mem::replace(&mut velocity, event.velocity);
            let Object::Reflector(index) = event.object else { continue };
            made += 1;
            // In a wall's very middle it is on neither side, so the side that it came from decides.
            let just_before = event.position - before.velocity.normalize_or_zero() * context.position_tolerance(before);
            let inwards = -push.dot(context.world.nearest(index, just_before, event.time).normal);
            // In a corner the nearest face may not be the one struck, so an exact outcome is never the wrong way.
            let wrong_way = outcome != BounceQuality::Exact && inwards > context.velocity_tolerance(velocity);
            let fault = (made > due.max(1)).then_some(FaultKind::Double).or(wrong_way.then_some(FaultKind::WrongWay));
            if let Some(kind) = fault {
                context.fault(kind, self.body.id, event.object, context.site(event.position));
            }
            self.overlaps.bounced(context, &self.body, index, before, fault.map_or(outcome, |_| BounceQuality::Faulty));
        }
    }

    /// The exact path's bounces in the present contact, up to a tick after `time` and no more than the model has made.
    fn exact_contacts(&self, world: &World, involved: &[u32], time: f64) -> Vec<Event> {
        // The exact path may meet both edges of the arena's corner first.
        let most = self.struck().len() + 2;
        let mut bounces = self.origin.predict(world, &self.body, time + world.dt(), most).bounces;
        bounces.retain(|event| event.object != Object::Arena || self.struck().contains(&Object::Arena));
        let elsewhere = |event: &Event| matches!(event.object, Object::Reflector(index) if !involved.contains(&index));
        bounces.truncate(bounces.iter().position(elsewhere).unwrap_or(most).min(self.struck().len()));
        bounces
    }

    /// The exact missile at the start of the tick in which it makes contact, or at `origin` if that is later.
    fn approach(&self, world: &World, contact: f64) -> BodyState {
        let ticks_ago = ((world.time() - contact) / world.dt() + INSTANT).floor() + 1.0;
        let time = (world.time() - ticks_ago * world.dt()).max(self.origin.time);
        let missile = self.origin.predict(world, &self.body, time, 1).end;
        missile.map_or(self.origin, |missile| BodyState::of(&missile, time))
    }
}

fn reflectors(objects: &[Object]) -> impl Iterator<Item = u32> {
    objects.iter().filter_map(|object| if let Object::Reflector(index) = object { Some(*index) } else { None })
}
