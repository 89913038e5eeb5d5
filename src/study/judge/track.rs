//! One missile, followed from turn to turn.

mod bounces;

use glam::DVec2;
use smallvec::SmallVec;

use super::Hearing;
use super::pairs::Collision;
use super::solids::{Answer, SKIN, Solids, resized};
use super::zones::Zones;
use crate::scene::Edges;
use crate::study::{BodyState, FaultKind};
use crate::world::{Event, EventKind, Missile, Object, World};

/// Events within this share of a tick are at one instant, and their order is only rounding.
const INSTANT: f64 = 1e-9;
/// A solver may hold a missile this far from a surface, in radii, before it bounces.
const NEAR: f64 = 0.25;
/// Ticks for which it may hold it there.
const PATIENCE: u32 = 3;

pub(super) struct Track {
    /// Its id, size and layer. Its motion is `now`.
    body: Missile,
    now: BodyState,
    /// The oldest state from which nothing has happened to it. Predicting from here gives the exact model its own bits.
    origin: BodyState,
    /// Ticks since it left the free flight from `origin`.
    held_for: u32,
    /// What it has bounced off since it was last clear of every reflector.
    struck: SmallVec<[Object; 4]>,
    solids: Solids,
    zones: Zones,
    speed: SpeedRecord,
    /// The last tick was one free flight.
    undisturbed: bool,
    /// Ticks in a row that it has ended outside a closed arena.
    outside_for: u32,
}

/// How a missile got from one state to the next.
#[derive(Clone, Copy, PartialEq)]
enum Leg {
    Free,
    /// Resting or sliding, as the exact model has it, with nothing to report.
    Sliding,
    /// Any other way: held at a surface, pushed out of one, or on an integrator's error.
    Other,
}

struct SpeedRecord {
    highest: f64,
    gained: f64,
}

impl SpeedRecord {
    fn gain(&mut self, hearing: &mut Hearing, speed: f64, gained: f64) {
        self.highest = self.highest.max(speed);
        self.gained += gained;
        if self.highest > 0.0 {
            hearing.findings.speed_drift = hearing.findings.speed_drift.max(self.gained.abs() / self.highest);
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
            held_for: 0,
            struck: SmallVec::new(),
            solids: Solids::new(world, missile, time),
            zones: Zones::new(world, now),
            speed: SpeedRecord { highest: missile.velocity.length(), gained: 0.0 },
            undisturbed: false,
            outside_for: 0,
        }
    }

    pub fn id(&self) -> u32 {
        self.body.id
    }

    /// The missile as the last tick left it, if nothing turned it in that tick.
    pub fn undisturbed(&self) -> Option<Missile> {
        self.undisturbed.then(|| self.now.carrying(&self.body))
    }

    /// Follows it through one tick's `events` to `end`, which is `None` if it was removed.
    pub fn follow(&mut self, hearing: &mut Hearing, events: &[Event], end: Option<&Missile>) {
        if self.outside_for > PATIENCE {
            return;
        }
        events.iter().for_each(|event| self.zones.report(hearing, event));
        let turns: SmallVec<[Event; 2]> = events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Bounce | EventKind::Collide))
            .copied()
            .collect();
        let instant = INSTANT * hearing.world.dt();
        for together in turns.chunk_by(|one, next| next.time - one.time <= instant) {
            self.turn(hearing, together);
        }
        self.undisturbed = turns.is_empty();
        if let Some(end) = end {
            self.end_tick(hearing, BodyState::of(end, hearing.world.time()));
        } else {
            if let Some(removal) = events.iter().find(|event| event.kind.removes()).map(BodyState::after) {
                self.travel(hearing, removal);
                self.solids.leave(hearing, &self.body, removal, &[]);
            }
            self.zones.review(hearing, self.body.id, None);
        }
    }

    pub fn close(&mut self, hearing: &mut Hearing) {
        self.zones.close(hearing, self.body.id);
    }

    /// Takes it along its own path to the time and place of `end`, noting what that path meets.
    fn travel(&mut self, hearing: &mut Hearing, end: BodyState) -> Leg {
        let (gravity, blur) = (hearing.gravity(), hearing.blur(end));
        let arrives = |position: DVec2| position.distance(end.position) <= blur;
        let slides = || {
            let exact = self.now.predict(hearing.world, &self.body, end.time, 1);
            exact.bounces.is_empty() && exact.end.is_some_and(|missile| arrives(missile.position))
        };
        let leg = if arrives(self.now.at(end.time, gravity).position) {
            Leg::Free
        } else if slides() {
            Leg::Sliding
        } else {
            Leg::Other
        };
        if end.time - self.now.time > INSTANT * hearing.world.dt() {
            let path = if leg == Leg::Free { self.now } else { self.now.aimed_at(end.position, end.time, gravity) };
            self.zones.follow(hearing, path, end.time);
            if leg != Leg::Sliding && self.solids.follow(hearing, &self.body, path, end.time, leg == Leg::Other) {
                self.restart_from(self.solids.unanswered().unwrap_or(path));
            }
        }
        leg
    }

    /// Judges the bounces and collisions of one instant.
    fn turn(&mut self, hearing: &mut Hearing, events: &[Event]) {
        let (first, after) = (events[0], BodyState::after(&events[events.len() - 1]));
        let leg = self.travel(hearing, BodyState::after(&first));
        let before = BodyState { position: first.position, ..self.now.at(first.time, hearing.gravity()) };
        let objects: SmallVec<[Object; 4]> = events.iter().map(|event| event.object).collect();
        if self.solids.leave(hearing, &self.body, before, &objects) {
            self.restart_from(self.solids.unanswered().unwrap_or(before));
        }

        let collides = events.iter().any(|event| event.kind == EventKind::Collide);
        // In a heap, its neighbours lean on it with nothing reported, and a lone flight no longer predicts it.
        let in_heap = leg != Leg::Free && hearing.world.scene().missiles_collide && hearing.gravity() != DVec2::ZERO;
        if collides || in_heap {
            if let ([event], true) = (events, collides && leg == Leg::Free) {
                hearing.findings.collisions.push(Collision {
                    body: self.body,
                    before: self.now,
                    event: *event,
                    shortfall: DVec2::ZERO,
                });
            }
            reflectors(&objects)
                .for_each(|index| self.solids.bounced(hearing, &self.body, index, before, Answer::Exact));
            self.restart_from(after);
        } else {
            self.struck.extend(objects);
            self.judge_bounces(hearing, before, events);
            if self.touching(hearing, after, -SKIN).next().is_none() {
                self.restart_from(after);
            }
        }
        self.solids.turned_back(hearing.world, after);
        self.now = after;
    }

    fn end_tick(&mut self, hearing: &mut Hearing, end: BodyState) {
        let leg = self.travel(hearing, end);
        let free = self.now.at(end.time, hearing.gravity());
        if leg == Leg::Other {
            hearing.findings.note_shortfall(self.body.id, self.now, free.position - end.position);
        }
        let tunnelled = self.solids.leave(hearing, &self.body, end, &[]);
        self.solids.review(hearing, &self.body, end, leg != Leg::Free);
        let missed_zone = self.zones.review(hearing, self.body.id, Some(end));
        self.undisturbed &= leg == Leg::Free;
        let start = std::mem::replace(&mut self.now, end);
        self.watch_arena(hearing);

        let on_course =
            self.origin.at(end.time, hearing.gravity()).position.distance(end.position) <= hearing.blur(end);
        if tunnelled || missed_zone {
            self.restart_from(self.solids.unanswered().unwrap_or(end));
        } else if !self.struck.is_empty() {
            if self.touching(hearing, end, -SKIN).next().is_none() {
                self.restart_from(end);
            }
        } else if !(on_course || leg == Leg::Sliding || self.solids.unanswered().is_some()) {
            self.held_for += 1;
            let in_the_open = self.touching(hearing, end, NEAR).next().is_none();
            let pushed = free.velocity.distance(end.velocity) > hearing.velocity_blur(end.velocity);
            if in_the_open || pushed || self.held_for > PATIENCE {
                self.restart_from(end);
            }
            // Drag, or a cap on speed.
            if in_the_open
                && pushed
                && self.touching(hearing, start, NEAR).next().is_none()
                && !hearing.world.scene().missiles_collide
            {
                self.speed.gain(hearing, free.velocity.length(), end.velocity.length() - free.velocity.length());
            }
        }
    }

    /// A missile that has left a closed arena for good has tunnelled, and is followed no further.
    fn watch_arena(&mut self, hearing: &mut Hearing) {
        let arena = hearing.world.scene().arena;
        let beyond = self.now.position.abs().cmpgt(arena.size / 2.0);
        let leaving = (self.now.position * self.now.velocity).cmpgt(DVec2::ZERO);
        let escaping = arena.edges == Edges::Bounce && (beyond & leaving).any();
        self.outside_for = if escaping { self.outside_for + 1 } else { 0 };
        if self.outside_for > PATIENCE {
            let mut mark = hearing.mark(self.now.position.clamp(-arena.size / 2.0, arena.size / 2.0));
            mark.tick -= u64::from(PATIENCE);
            hearing.fault(FaultKind::Tunnelled, self.body.id, Object::Arena, mark);
        }
    }

    fn restart_from(&mut self, origin: BodyState) {
        self.origin = origin;
        self.held_for = 0;
        self.struck.clear();
    }

    /// The reflectors that it is within `margin` radii of in `state`. A negative margin is a depth.
    fn touching(&self, hearing: &Hearing, state: BodyState, margin: f64) -> impl Iterator<Item = u32> + use<> {
        let margin = margin * self.body.radius + hearing.blur(state).copysign(margin);
        hearing.world.overlapping(&resized(&state.carrying(&self.body), margin), state.time)
    }
}

fn reflectors(objects: &[Object]) -> impl Iterator<Item = u32> {
    objects.iter().filter_map(|object| if let Object::Reflector(index) = object { Some(*index) } else { None })
}
