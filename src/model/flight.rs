//! A missile between two contacts.

use glam::DVec2;

use super::foresight::{EDGE_NORMALS, Next, What};
use super::jam::{Squeeze, Strain};
use super::rebound::Impact;
use crate::geometry::tolerance::SAME_INSTANT;
use crate::geometry::{Path, Sweep};
use crate::scene::Edges;
use crate::world::{EventKind, Events, Indices, Missile, Object, World};

/// A contact is a push when more than this share of the speed is along the normal; less is a skim.
const SQUARE_ON: f64 = 0.1;

/// Where a missile set out from, and what it will meet.
///
/// Everything is worked out from the departure and never from a tick, so a quiet tick costs a flight nothing and the
/// tick rate has no effect on it.
#[derive(Clone, Debug)]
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
    pub fn sweep(&self, world: &World) -> Sweep {
        Sweep { horizon: self.next.after, ..Sweep::new(self.path(world), self.start.radius, world.layout().rounding) }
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
    #[inline]
    pub fn fly(&mut self, until: f64, world: &World, scope: Scope, events: &mut Events) {
        while self.due() <= deadline(until) {
            self.take_next(until, world, scope, events);
        }
    }

    /// Carries out its next event, which is due by `until`.
    #[inline]
    pub fn take_next(&mut self, until: f64, world: &World, scope: Scope, events: &mut Events) {
        let (after, time) = (self.next.after, self.due());
        let (mut missile, reported) = (self.after(world, after), time.min(until));
        let (impact, object) = match self.next.what {
            What::Reflector { index, surface, homeward } => {
                (impact_on_reflector(world, index, surface, homeward, &missile, time), Object::Reflector(index))
            }
            What::Edge(edge) => {
                let (normal, pull) = (EDGE_NORMALS[usize::from(edge)], world.scene().gravity);
                (
                    Impact { normal, surface_velocity: DVec2::ZERO, restitution: 1.0, pull, is_bowl: false },
                    Object::Arena,
                )
            }
            What::LookAgain(_) => return self.depart(missile, time, world, scope),
            What::Zone(zone) => return self.cross(zone, &missile, reported, world, events),
            What::Exit => {
                events.report(reported, EventKind::Exit, &missile, Object::Arena);
                return self.end();
            }
            What::Nothing | What::Gone => return,
        };
        let (relative, rebound) = (missile.velocity - impact.surface_velocity, impact.rebound(&missile, after));
        let is_pushed = impact.surface_velocity != DVec2::ZERO
            && !rebound.is_soft
            && -relative.dot(impact.normal) > SQUARE_ON * relative.length();
        if self.jams(&missile, time, is_pushed, world) {
            events.report(reported, EventKind::Jammed, &missile, object);
            return self.end();
        }
        missile.velocity = rebound.velocity;
        if !rebound.is_soft {
            events.report(reported, EventKind::Bounce, &missile, object);
        }
        self.depart(missile, time, world, scope);
    }

    /// Counts a contact that it makes as `missile`, and says whether it is one too many.
    #[inline]
    pub fn jams(&mut self, missile: &Missile, time: f64, is_pushed: bool, world: &World) -> bool {
        let distance_squared = missile.position.distance_squared(self.start.position);
        let rounding = world.layout().rounding;
        self.strain.jams(&Squeeze { time, distance_squared, radius: missile.radius, rounding, is_pushed })
    }

    #[inline]
    fn after(&self, world: &World, flown: f64) -> Missile {
        let Path { origin, velocity, .. } = self.path(world).after(flown);
        Missile { position: origin, velocity, ..self.start }
    }

    #[inline]
    fn foresee_from(&mut self, since: f64, world: &World, scope: Scope) {
        let (layout, arena) = (world.layout(), world.scene().arena);
        let mut sweep = self.sweep(world);
        let mut next = Next::edge(&sweep, arena);
        sweep.horizon = next.after;
        if scope == Scope::Everything {
            next = next.or_reflector(&sweep, self.departure, self.start.layer, layout);
            if !layout.regions.is_empty() {
                next = next.or_zone(&Sweep { horizon: next.after, ..sweep }, since, &self.zones, layout);
            }
        } else if arena.edges == Edges::Open {
            next = Next::NOTHING;
        }
        self.next = next;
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

#[inline]
fn impact_on_reflector(
    world: &World,
    index: u32,
    surface: u32,
    homeward: bool,
    missile: &Missile,
    time: f64,
) -> Impact {
    let solid = world.solid(index);
    let (surface, motion) = (&solid.surfaces[surface as usize], &solid.motion);
    let mut impact = Impact {
        normal: DVec2::ZERO,
        surface_velocity: DVec2::ZERO,
        restitution: solid.restitution,
        pull: world.scene().gravity,
        is_bowl: surface.is_bowl(),
    };
    if motion.is_still() {
        impact.normal = surface.normal_at(missile.position - motion.pivot);
    } else {
        let pose = motion.pose(time);
        let (arm, rate) = (missile.position - pose.origin, motion.spin.to_radians());
        impact.normal = pose.axis.rotate(surface.normal_at(pose.unturn(arm)));
        impact.surface_velocity = motion.velocity_of(arm, homeward);
        impact.pull += arm * (rate * rate) - (missile.velocity - impact.surface_velocity).perp() * (2.0 * rate);
    }
    impact
}
