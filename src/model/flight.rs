//! A missile between two contacts.

use glam::DVec2;

use super::foresight::{EDGE_NORMALS, Next, What};
use super::jam::{Squeeze, Strain};
use super::rebound::{Impact, mirrored};
use crate::geometry::tolerance::SAME_INSTANT;
use crate::geometry::{Path, ShapeCast};
use crate::scene::Edges;
use crate::world::{EventKind, Events, Forecast, Indices, Missile, Object, World};

/// Where a missile set out from, and what it will meet.
///
/// Everything is worked out from the departure and never from a tick, so a quiet tick costs a flight nothing and the
/// tick rate has no effect on it.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Flight {
    /// The missile at its departure.
    pub start: Missile,
    pub departure: f64,
    pub next: Next,
    /// The zones that hold it, in scene order.
    pub zones: Indices,
    strain: Strain,
}

/// What a flight meets exactly.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Everything,
    /// Only a closed arena's edges.
    Edges,
}

impl Flight {
    /// A flight that has yet to [`foresee`](Self::foresee).
    pub fn new(start: Missile, departure: f64) -> Self {
        Self { start, departure, next: Next::NOTHING, zones: Indices::new(), strain: Strain::default() }
    }

    #[inline]
    pub fn path(&self, world: &World) -> Path {
        Path { origin: self.start.position, velocity: self.start.velocity, acceleration: world.scene().gravity }
    }

    /// The flight as far as its next event.
    #[inline]
    pub fn sweep(&self, world: &World) -> ShapeCast {
        ShapeCast {
            horizon: self.next.after,
            ..ShapeCast::new(self.path(world), self.start.radius, world.layout().rounding)
        }
    }

    #[inline]
    pub fn at(&self, world: &World, time: f64) -> Missile {
        self.after(world, time - self.departure)
    }

    /// The time of its next event.
    #[inline]
    pub fn due(&self) -> f64 {
        self.departure + self.next.after
    }

    /// Reads both of its cache lines.
    #[inline]
    pub fn touch(&self) -> f64 {
        self.start.radius + self.next.after
    }

    #[inline]
    pub fn is_gone(&self) -> bool {
        matches!(self.next.what, What::Gone)
    }

    pub fn end(&mut self) {
        self.next = Next { what: What::Gone, ..Next::NOTHING };
    }

    /// Works out its first event.
    #[inline]
    pub fn foresee(&mut self, world: &World, scope: Scope) {
        self.foresee_from(0.0, world, scope);
    }

    /// Sets out afresh as `start`.
    #[inline]
    pub fn depart(&mut self, start: Missile, time: f64, world: &World, scope: Scope) {
        (self.start, self.departure) = (start, time);
        self.foresee(world, scope);
    }

    /// Carries out every event up to `until`.
    #[inline(always)]
    pub fn fly(&mut self, until: f64, world: &World, scope: Scope, events: &mut Events) {
        while self.due() <= deadline(until) {
            self.take_next(until, world, scope, events);
        }
    }

    /// Carries out its next event, which is due by `until`.
    #[inline(always)]
    pub fn take_next(&mut self, until: f64, world: &World, scope: Scope, events: &mut Events) {
        let index = match self.next.what {
            What::Reflector(sighting) if sighting.forecast() == Forecast::PlainDisc => sighting.reflector(),
            _ => return self.take_other(until, world, scope, events),
        };
        let (mut missile, time) = (self.after(world, self.next.after), self.due());
        if self.jams(self.next.after, false, world) {
            return self.end_with(EventKind::Jammed, &missile, Object::Reflector(index), time.min(until), events);
        }
        missile.velocity = mirrored(missile.velocity, missile.position - world.layout().pivots[index as usize]);
        events.report(time.min(until), EventKind::Bounce, &missile, Object::Reflector(index));
        (self.start.position, self.start.velocity, self.departure) = (missile.position, missile.velocity, time);
        self.next = self.first_event(Path { acceleration: DVec2::ZERO, ..self.path(world) }, 0.0, world, scope);
    }

    #[inline(never)]
    fn take_other(&mut self, until: f64, world: &World, scope: Scope, events: &mut Events) {
        let (after, time) = (self.next.after, self.due());
        let (mut missile, reported) = (self.after(world, after), time.min(until));
        let (impact, object) = match self.next.what {
            What::Reflector(sighting) => {
                let Forecast::Contact { surface, homeward } = sighting.forecast() else {
                    return self.depart(missile, time, world, scope);
                };
                let index = sighting.reflector();
                (
                    Impact::on_solid(world.solid(index), surface, homeward, &missile, time, world),
                    Object::Reflector(index),
                )
            }
            What::Edge(edge) => (Impact::on_edge(EDGE_NORMALS[edge], world), Object::Arena),
            What::Zone(zone) => return self.cross(zone, &missile, reported, world, events),
            What::Exit => return self.end_with(EventKind::Exit, &missile, Object::Arena, reported, events),
            What::Nothing | What::Gone => return,
        };
        let rebound = impact.rebound(&missile, after);
        if self.jams(after, !rebound.is_soft && impact.is_push(&missile), world) {
            return self.end_with(EventKind::Jammed, &missile, object, reported, events);
        }
        missile.velocity = rebound.velocity;
        if !rebound.is_soft {
            events.report(reported, EventKind::Bounce, &missile, object);
        }
        self.depart(missile, time, world, scope);
    }

    /// Reports the event that removes it.
    #[cold]
    pub fn end_with(&mut self, kind: EventKind, missile: &Missile, object: Object, time: f64, events: &mut Events) {
        events.report(time, kind, missile, object);
        self.end();
    }

    /// Counts a contact that it makes after `flown` seconds, and says whether it is one too many.
    #[inline]
    pub fn jams(&mut self, flown: f64, is_pushed: bool, world: &World) -> bool {
        let distance_squared = self.start.velocity.length_squared() * (flown * flown);
        let (time, rounding) = (self.departure + flown, world.layout().rounding);
        self.strain.jams(&Squeeze { time, distance_squared, radius: self.start.radius, rounding, is_pushed })
    }

    #[inline]
    fn after(&self, world: &World, flown: f64) -> Missile {
        let Path { origin, velocity, .. } = self.path(world).after(flown);
        Missile { position: origin, velocity, ..self.start }
    }

    #[inline(never)]
    fn foresee_from(&mut self, since: f64, world: &World, scope: Scope) {
        self.next = self.first_event(self.path(world), since, world, scope);
    }

    /// It is always inlined so that a caller who knows the path to be straight gets code for lines alone.
    #[inline(always)]
    fn first_event(&self, path: Path, since: f64, world: &World, scope: Scope) -> Next {
        let (layout, arena) = (world.layout(), world.scene().arena);
        let sweep = ShapeCast::new(path, self.start.radius, layout.rounding);
        let edge = Next::edge(&sweep, arena);
        if scope == Scope::Edges {
            return if arena.edges == Edges::Open { Next::NOTHING } else { edge };
        }
        let next = edge.or_reflector(sweep, self.departure, self.start.layer, layout);
        if layout.regions.is_empty() {
            return next;
        }
        next.or_zone(sweep, since, &self.zones, layout)
    }

    /// Enters or leaves a zone. The flight goes on from the same departure, so watching changes no bit of it.
    #[inline(never)]
    fn cross(&mut self, zone: u32, missile: &Missile, time: f64, world: &World, events: &mut Events) {
        let kind = match self.zones.binary_search(&zone) {
            Ok(place) => {
                self.zones.remove(place);
                EventKind::Leave
            }
            Err(_) if world.layout().regions[zone as usize].absorbs => EventKind::Absorb,
            Err(place) => {
                self.zones.insert(place, zone);
                EventKind::Enter
            }
        };
        events.report(time, kind, missile, Object::Zone(zone));
        if kind.removes() { self.end() } else { self.foresee_from(self.next.after, world, Scope::Everything) }
    }
}

/// The last time that counts as `time`: an event at a tick's end belongs to that tick, whichever way it was rounded.
#[inline]
pub(super) fn deadline(time: f64) -> f64 {
    time * (1.0 + SAME_INSTANT)
}
