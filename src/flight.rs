//! The event-driven engine that `swept` and `trigger` share. A [`Flight`] is a missile between two contacts.

mod bounce;
mod cell_list;
mod heap;
mod impulses;
mod jam;
mod meeting;
mod pairs;
mod predict;
mod prefetch;
mod queue;
mod respond;
mod store;
mod swept_boxes;

use glam::DVec2;
use serde::{Deserialize, Serialize};

pub(crate) use cell_list::CellList;
pub(crate) use heap::Heap;
use jam::{ContactRecord, JamCounter, Pressure};
pub(crate) use pairs::{MAX_IN_ONE_PLACE, PairScheduler};
use predict::EventTarget;
pub(crate) use predict::{EDGE_NORMALS, NextEvent};
pub(crate) use prefetch::prefetch;
use respond::{Impact, mirrored};
pub(crate) use respond::{collide, within_speed_limit};
pub(crate) use store::{Member, MissileStore};

use crate::geometry::tolerance::SAME_INSTANT;
use crate::geometry::{LegTag, Path, ShapeCast};
use crate::scene::Edges;
use crate::world::{
    BoundingCircle, Budget, CastResult, Change, ChangeKind, EventKind, Events, Forces, Indices, Missile, Object, World,
};

/// Where a missile set out from, and what it will meet.
///
/// Everything is worked out from the departure and never from a tick, so a quiet tick costs a flight nothing and the
/// tick rate has no effect on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct Flight {
    pub departure: f64,
    /// The missile at its departure.
    pub start: Missile,
    pub next: NextEvent,
    /// The zones that hold it, in scene order.
    pub zones: Indices,
    jam_counter: JamCounter,
    /// Rises with each collision across hardly any gap, and falls with each other contact. Or it is [`HELD`].
    crowding: u8,
}

/// The flight is held up, in a [`Heap`] or a wedge: it keeps to a line.
const HELD: u8 = u8::MAX;

const _: () = assert!(size_of::<Flight>() <= 128, "a flight is two cache lines");

/// What a flight meets exactly.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Everything,
    /// Only a closed arena's edges.
    Edges,
    /// Only zones and an open arena's edges.
    Zones,
    /// It only flies.
    Nothing,
}

impl Flight {
    /// A flight that has yet to [`predict`](Self::predict).
    pub fn new(start: Missile, departure: f64) -> Self {
        Self {
            start,
            departure,
            next: NextEvent::NOTHING,
            zones: Indices::new(),
            jam_counter: JamCounter::default(),
            crowding: 0,
        }
    }

    #[inline]
    pub fn path(&self, world: &World) -> Path {
        if self.is_held() {
            Path::line(self.start.position, self.start.velocity)
        } else {
            world.forces().path(&self.start)
        }
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.crowding == HELD
    }

    /// Sets out as `start`, held up.
    pub fn hold(&mut self, start: Missile, time: f64, world: &World) {
        self.crowding = HELD;
        self.depart(start, time, world, Scope::Everything);
    }

    /// Sets out as `start`, in free flight.
    pub fn release(&mut self, start: Missile, time: f64, world: &World) {
        self.crowding = 0;
        self.depart(start, time, world, Scope::Everything);
    }

    /// Returns how long its run of close collisions is. One counts double, so that a wall between two does not end it.
    #[inline]
    fn count_collision(&mut self, is_close: bool) -> u8 {
        self.crowding = if is_close { self.crowding.saturating_add(2).min(HELD - 1) } else { 0 };
        self.crowding / 2
    }

    /// The flight as far as its next event.
    #[inline]
    pub fn cast(&self, world: &World) -> ShapeCast {
        ShapeCast {
            horizon: self.next.after,
            ..ShapeCast::new(self.path(world), self.start.radius, world.space().rounding)
        }
    }

    #[inline]
    pub fn at(&self, world: &World, time: f64) -> Missile {
        self.after(world, time - self.departure)
    }

    /// The missile at `time`, if it has flown freely under `forces` since its departure.
    #[inline]
    pub fn under(&self, forces: Forces, time: f64) -> Missile {
        forces.flown(&self.start, time - self.departure)
    }

    /// Whether a change may alter it between its departure and its next event, given the change's circles.
    #[inline(always)]
    pub fn is_affected_by(&self, change: &Change, circles: Option<[BoundingCircle; 2]>, world: &World) -> bool {
        let Some([_, now]) = circles else { return true };
        // How far ahead the broad phase happens to see must not decide which flights set out afresh.
        let next = if self.next.target == EventTarget::Review { self.past_reviews(world) } else { self.next };
        let is_involved = match (&change.kind, next.target) {
            (ChangeKind::Reflector(moved, _) | ChangeKind::Motion(moved, _), EventTarget::Reflector(hit)) => {
                hit.reflector() == *moved
            }
            (ChangeKind::Zone(moved, _), target) => {
                target == EventTarget::Zone(*moved as usize) || self.zones.contains(moved)
            }
            _ => false,
        };
        is_involved
            || (self.is_held() || next.after == f64::INFINITY) && !matches!(change.kind, ChangeKind::Motion(..))
            || now
                .first_near(&ShapeCast { horizon: next.after, ..self.cast(world) }, self.departure)
                .is_some_and(|after| after <= next.after)
    }

    /// What it would find on looking again now.
    #[cold]
    fn past_reviews(&self, world: &World) -> NextEvent {
        let mut later = self.clone();
        later.predict_from(self.next.after, world, Scope::Everything);
        later.next
    }

    /// The time of its next event.
    #[inline]
    pub fn due(&self) -> f64 {
        self.departure + self.next.after
    }

    /// Asks for both of its cache lines.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.departure);
        prefetch(&self.next);
    }

    #[inline]
    pub fn is_gone(&self) -> bool {
        matches!(self.next.target, EventTarget::Gone)
    }

    pub fn end(&mut self) {
        self.next = NextEvent { target: EventTarget::Gone, ..NextEvent::NOTHING };
    }

    /// Works out its first event.
    #[inline]
    pub fn predict(&mut self, world: &World, scope: Scope) {
        self.predict_from(0.0, world, scope);
    }

    /// Sets out afresh as `start`.
    #[inline]
    pub fn depart(&mut self, start: Missile, time: f64, world: &World, scope: Scope) {
        (self.start, self.departure) = (start, time);
        self.predict(world, scope);
    }

    /// Carries out its next event, which is due by `until`.
    #[inline(always)]
    pub fn take_next(&mut self, until: f64, world: &World, scope: Scope, events: &mut Events) {
        let index = match self.next.target {
            EventTarget::Reflector(hit) if hit.result() == CastResult::PlainDisc && world.bounces_are_ordinary() => {
                hit.reflector()
            }
            _ => return self.take_other(until, world, scope, events),
        };
        // Only a free flight in a straight line meets a plain disc.
        let path = Path::line(self.start.position, self.start.velocity);
        let (mut missile, time) = (
            Missile { position: path.at(self.next.after), velocity: path.velocity_at(self.next.after), ..self.start },
            self.due(),
        );
        events.budget.spend(Budget::PLAIN_STEP);
        if self.jams(self.next.after, self.start.velocity, Pressure::None, world) {
            return self.end_with(EventKind::Jammed, &missile, Object::Reflector(index), time.min(until), events);
        }
        missile.velocity = mirrored(missile.velocity, missile.position - world.space().pivots[index as usize]);
        events.report_turn(time.min(until), &missile, Object::Reflector(index), path.velocity, DVec2::ZERO);
        (self.start.position, self.start.velocity, self.departure) = (missile.position, missile.velocity, time);
        self.next = self.first_event(Path::line(missile.position, missile.velocity), f64::INFINITY, 0.0, world, scope);
    }

    #[inline(never)]
    fn take_other(&mut self, until: f64, world: &World, scope: Scope, events: &mut Events) {
        events.budget.spend(Budget::CONTACT);
        let (after, time) = (self.next.after, self.due());
        let (missile, reported) = (self.after(world, after), time.min(until));
        let impact = match self.next.target {
            // It broke after this was predicted.
            EventTarget::Reflector(hit) if world.is_broken(hit.reflector()) => {
                return self.predict_from(after, world, scope);
            }
            EventTarget::Reflector(hit) => {
                let (surface, leg) = match hit.result() {
                    CastResult::Contact { surface, leg } => (surface, leg),
                    CastResult::PlainDisc => (0, LegTag::default()),
                    CastResult::LookAgain | CastResult::Review => return self.depart(missile, time, world, scope),
                };
                Impact::on_reflector(hit.reflector(), surface, leg, &missile, time, world)
            }
            EventTarget::Edge(edge) => Impact::on_edge(EDGE_NORMALS[edge], world),
            EventTarget::Review => return self.predict_from(after, world, scope),
            EventTarget::Settle => return self.depart(missile, time, world, scope),
            EventTarget::Zone(zone) => return self.cross(zone as u32, &missile, reported, world, events),
            EventTarget::Exit => return self.end_with(EventKind::Exit, &missile, Object::Arena, reported, events),
            EventTarget::Nothing | EventTarget::Gone => return,
        };
        self.bounce(missile, &impact, reported, world, scope, events);
    }

    /// Reports the event that removes it.
    #[cold]
    pub fn end_with(&mut self, kind: EventKind, missile: &Missile, object: Object, time: f64, events: &mut Events) {
        events.report(time, kind, missile, object);
        self.end();
    }

    /// Counts a contact that it makes after `flown` seconds at `velocity`, and says whether it is one too many.
    #[inline]
    fn jams(&mut self, flown: f64, velocity: DVec2, pressure: Pressure, world: &World) -> bool {
        let distance_squared = velocity.length_squared() * (flown * flown);
        let rounding = world.space().rounding;
        self.jam_counter.jams(&ContactRecord { flown, distance_squared, radius: self.start.radius, rounding, pressure })
    }

    #[inline(always)]
    fn after(&self, world: &World, flown: f64) -> Missile {
        if !self.is_held() {
            return world.flown(&self.start, flown);
        }
        let Path { origin, velocity, .. } = self.path(world).after(flown);
        Missile { position: origin, velocity, ..self.start }
    }

    /// Works out its first event from `since` seconds after its departure, which changes no bit of its path.
    #[inline]
    pub fn predict_from(&mut self, since: f64, world: &World, scope: Scope) {
        if self.is_held() || world.forces().resist() {
            self.predict_any_path(since, world, scope);
        } else if world.scene().gravity == DVec2::ZERO {
            self.predict_line(since, world, scope);
        } else {
            self.predict_parabola(since, world, scope);
        }
    }

    #[inline(never)]
    fn predict_any_path(&mut self, since: f64, world: &World, scope: Scope) {
        // A heap deals with reflectors itself. A missile alone in a wedge waits for one that moves.
        let scope = if self.is_held() && world.scene().missiles_collide { Scope::Zones } else { scope };
        let path = self.path(world);
        let settles = if path.is_straight() { f64::INFINITY } else { world.forces().settles_after(path.velocity) };
        self.next = self.first_event(path, settles, since, world, scope);
    }

    #[inline(never)]
    fn predict_line(&mut self, since: f64, world: &World, scope: Scope) {
        let path = Path::line(self.start.position, self.start.velocity);
        self.next = self.first_event(path, f64::INFINITY, since, world, scope);
    }

    #[inline(never)]
    fn predict_parabola(&mut self, since: f64, world: &World, scope: Scope) {
        let path = Path::parabola(self.start.position, self.start.velocity, world.scene().gravity);
        self.next = self.first_event(path, f64::INFINITY, since, world, scope);
    }

    /// For a path that `settles` after so many seconds. It is always inlined, so that a caller who knows the kind of path
    /// gets code for that kind alone.
    #[inline(always)]
    fn first_event(&self, path: Path, settles: f64, since: f64, world: &World, scope: Scope) -> NextEvent {
        let (space, arena) = (world.space(), world.scene().arena);
        let cast = ShapeCast::new(path, self.start.radius, space.rounding);
        let edge = NextEvent::edge(&cast, arena).or_settling(settles);
        let next = match (scope, arena.edges) {
            (Scope::Everything, _) if settles.is_finite() && world.forces().only_slow() && !space.has_motion() => {
                NextEvent::along_slowing_line(&cast, settles, self.start.layer, world)
            }
            (Scope::Everything, _) => edge.or_reflector(cast, [self.departure, since], self.start.layer, world),
            (Scope::Edges, Edges::Bounce) => return edge,
            (Scope::Edges, Edges::Open) | (Scope::Nothing, _) => return NextEvent::NOTHING.or_settling(settles),
            (Scope::Zones, Edges::Bounce) => NextEvent::NOTHING,
            (Scope::Zones, Edges::Open) => edge,
        };
        let center = ShapeCast { radius: 0.0, horizon: next.after, ..cast };
        if self.zones.is_empty() && !space.sensor_grid.is_near(&center) {
            return next;
        }
        next.or_zone(cast, since, &self.zones, space)
    }

    /// Enters or leaves a zone. The flight goes on from the same departure, so watching changes no bit of it.
    #[inline(never)]
    fn cross(&mut self, zone: u32, missile: &Missile, time: f64, world: &World, events: &mut Events) {
        let kind = match self.zones.binary_search(&zone) {
            Ok(place) => {
                self.zones.remove(place);
                EventKind::Leave
            }
            Err(_) if world.space().sensors[zone as usize].absorbs => EventKind::Absorb,
            Err(place) => {
                self.zones.insert(place, zone);
                EventKind::Enter
            }
        };
        events.report(time, kind, missile, Object::Zone(zone));
        if kind.removes() { self.end() } else { self.predict_from(self.next.after, world, Scope::Everything) }
    }
}

/// The last time that counts as `time`: an event at a tick's end belongs to that tick, whichever way it was rounded.
#[inline]
pub(crate) fn deadline(time: f64) -> f64 {
    time * (1.0 + SAME_INSTANT)
}
