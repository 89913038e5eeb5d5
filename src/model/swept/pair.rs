//! Two flights: when they meet, and what comes of it.

use glam::DVec2;

use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Path, ShapeCast};
use crate::model::flight::{Flight, Scope};
use crate::model::rebound::{collide, is_soft};
use crate::world::{EventKind, Events, Object, World};

/// When two flights touch. They fall alike, so each sees the other fly straight. A flight never meets itself.
#[inline(always)]
pub(super) fn meeting_time(one: &Flight, other: &Flight, world: &World) -> Option<f64> {
    let start = one.departure.max(other.departure);
    let (one, other) = (one.at(world, start), other.at(world, start));
    let path = Path { origin: one.position, velocity: one.velocity, acceleration: DVec2::ZERO };
    // The clock's own rounding moves them too.
    let rounding = world.layout().rounding + ROUNDING * start * (one.velocity - other.velocity).abs().element_sum();
    let sweep = ShapeCast::new(path, one.radius + other.radius, rounding).relative_to(other.position, other.velocity);
    sweep.line_meets_disc(DVec2::ZERO, 0.0).map(|after| start + after)
}

pub(super) fn meet(flights: [&mut Flight; 2], time: f64, world: &World, events: &mut Events) {
    let [mut one, mut other] = [flights[0].at(world, time), flights[1].at(world, time)];
    let flown = time - flights[0].departure.max(flights[1].departure);
    let approach = collide(&mut one, &mut other);
    let gravity = world.scene().gravity;
    let is_resting = gravity != DVec2::ZERO && is_soft(approach, flown, gravity, 0.0);
    let reported = time.min(world.time());
    for (flight, (missile, partner)) in flights.into_iter().zip([(one, other.id), (other, one.id)]) {
        if !is_resting {
            events.report(reported, EventKind::Collide, &missile, Object::Missile(partner));
        }
        if flight.jams(time - flight.departure, false, world) {
            flight.end_with(EventKind::Jammed, &missile, Object::Missile(partner), reported, events);
        } else {
            flight.depart(missile, time, world, Scope::Everything);
        }
    }
}
