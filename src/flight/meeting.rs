//! Two flights: when they meet, and what comes of it.

use std::ops::Range;

use glam::DVec2;

use super::jam::Pressure;
use super::respond::{collide, is_soft};
use super::{Flight, Heap, Scope};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::tolerance::heap::{CROWDED_GAP, CROWDED_RUN, PASSING_DEPTH, SLOP};
use crate::geometry::{Cast, Decay, Path, ShapeCast, Surface};
use crate::world::{EventKind, Events, Missile, Object, World};

/// When two free flights touch. They fall alike, so each sees the other fly straight. A flight never meets itself.
#[inline(always)]
pub(super) fn meeting_time(one: &Flight, other: &Flight, world: &World) -> Option<f64> {
    let (start, forces) = (one.departure.max(other.departure), world.forces());
    if forces.resist() {
        return meeting_time_with_resistance(one, other, world);
    }
    let cast = relative_cast(&one.under(forces, start), &other.under(forces, start), start, world);
    cast.line_meets_disc(DVec2::ZERO, 0.0).map(|after| start + after)
}

/// Under drag that line is only flown ever more slowly. Rolling, each sees a parabola until either stops.
#[inline(never)]
fn meeting_time_with_resistance(one: &Flight, other: &Flight, world: &World) -> Option<f64> {
    let (start, forces) = (one.departure.max(other.departure), world.forces());
    let [one, other] = [one, other].map(|flight| flight.under(forces, start));
    let mut cast = relative_cast(&one, &other, start, world);
    if forces.drag > 0.0 {
        return Some(start + Decay::time_to_add(cast.line_meets_disc(DVec2::ZERO, 0.0)?, forces.drag)?);
    }
    cast.path.acceleration = forces.acceleration(one.velocity) - forces.acceleration(other.velocity);
    cast.horizon = forces.settles_after(one.velocity).min(forces.settles_after(other.velocity));
    cast.time_of_impact(&Surface::POINT, cast.horizon).filter(|&after| after <= cast.horizon).map(|after| start + after)
}

/// The line on which `other` sees `one` set out at `time`, with both their radii.
#[inline(always)]
fn relative_cast(one: &Missile, other: &Missile, time: f64, world: &World) -> ShapeCast {
    // The clock's own rounding moves them too.
    let rounding = world.space().rounding + ROUNDING * time * (one.velocity - other.velocity).abs().element_sum();
    let cast = ShapeCast::new(Path::line(one.position, one.velocity), one.radius + other.radius, rounding);
    cast.relative_to(other.position, other.velocity)
}

/// When a free flight touches a held one, which keeps to its line `during` a time that may have no end.
pub(super) fn meeting_time_with_held(free: &Flight, held: &Flight, during: Range<f64>, world: &World) -> Option<f64> {
    let (start, touching) = (during.start, free.start.radius + held.start.radius);
    let other = held.at(world, start);
    let path = free.path(world).after(start - free.departure).relative_to(other.position, other.velocity);
    let (distance, speed, pull) = (path.origin.length(), path.velocity.length(), path.acceleration.length());
    // A heap leaves small overlaps. A deep one was fired so, and passes out freely.
    if distance < touching - PASSING_DEPTH * free.start.radius.min(held.start.radius) {
        return None;
    }
    if distance < touching - 2.0 * SLOP * free.start.radius.min(held.start.radius) {
        return Some(start);
    }
    let fallen_clear = (speed + (speed * speed + 2.0 * pull * (distance + touching)).sqrt()) / pull;
    let settles = world.forces().settles_after(free.start.velocity) - (start - free.departure);
    let horizon = (during.end - start).min(if settles.is_finite() { settles.max(0.0) } else { fallen_clear });
    if distance - touching > (speed + pull * horizon / 2.0) * horizon {
        return None;
    }
    let cast = ShapeCast { horizon, ..ShapeCast::new(path, touching.min(distance), world.space().rounding) };
    cast.time_of_impact(&Surface::POINT, horizon).filter(|&after| after <= horizon).map(|after| start + after)
}

/// Collides the flights at two indices. If they have run out of room, or one was held, both are held afterwards.
pub(super) fn meet(
    pair: [u32; 2],
    flights: &mut [Flight],
    heap: &mut Heap,
    time: f64,
    world: &World,
    events: &mut Events,
) {
    let Ok(mut flights) = flights.get_disjoint_mut(pair.map(|index| index as usize)) else { return };
    let was_held = flights[0].is_held() || flights[1].is_held();
    if was_held {
        heap.take_back_step(time);
    }
    let [mut one, mut other] = [0, 1].map(|side| heap.missile(flights[side], time, world));
    let flown = time - flights[0].departure.max(flights[1].departure);
    let (arriving, relative) = ([one.velocity, other.velocity], one.velocity - other.velocity);
    let is_parting = was_held && relative.dot(other.position - one.position) <= 0.0;
    let approach = if is_parting { 0.0 } else { collide(&mut one, &mut other, world.scene()) };
    let gravity = world.scene().gravity;
    let is_resting = is_parting || gravity != DVec2::ZERO && is_soft(approach, flown, gravity, 0.0);
    let (reported, sides) = (time.min(world.time()), [(one, other), (other, one)]);
    if was_held || is_out_of_room(&mut flights, approach, time, world) {
        let glides =
            [0, 1].map(|side| if flights[side].is_held() { flights[side].start.velocity } else { DVec2::ZERO });
        for (side, (missile, partner)) in sides.into_iter().enumerate() {
            if !is_resting {
                events.report_turn(reported, &missile, Object::Missile(partner.id), arriving[side], DVec2::ZERO);
            }
            // Until the next step, a newcomer only gives way to what it has touched.
            let away = (missile.position - partner.position).normalize_or_zero();
            let glide = if flights[side].is_held() { glides[side] } else { away * glides[1 - side].dot(away).max(0.0) };
            flights[side].hold(Missile { velocity: glide, ..missile }, time, world);
            heap.hold(&missile, pair[side], time);
        }
        return;
    }
    for ((flight, (missile, partner)), arriving) in flights.into_iter().zip(sides).zip(arriving) {
        if !is_resting {
            events.report_turn(reported, &missile, Object::Missile(partner.id), arriving, DVec2::ZERO);
        }
        if flight.jams(time - flight.departure, relative, Pressure::None, world) {
            flight.end_with(EventKind::Jammed, &missile, Object::Missile(partner.id), reported, events);
        } else {
            flight.depart(missile, time, world, Scope::Everything);
        }
    }
}

/// Counts a collision, and says whether either has now had a long run of them across hardly any gap. Only gravity or
/// lost speed can keep missiles together, and it takes both for a loose crowd to settle.
#[inline]
fn is_out_of_room(flights: &mut [&mut Flight; 2], approach: f64, time: f64, world: &World) -> bool {
    let falls = world.scene().gravity != DVec2::ZERO;
    if !falls && world.scene().missile_restitution >= 1.0 {
        return false;
    }
    let strictness = usize::from(!(falls && world.loses_energy()));
    let mut crowds = |side: usize| {
        let flight = &mut *flights[side];
        let is_close = approach * (time - flight.departure) < CROWDED_GAP[strictness] * flight.start.radius;
        flight.count_collision(is_close) >= CROWDED_RUN[strictness]
    };
    crowds(0) | crowds(1)
}
