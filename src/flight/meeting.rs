//! Flights that meet: when they do, and what comes of it.

use glam::DVec2;

use super::impulses::{Bodies, Effort, Row, Velocity};
use super::jam::Pressure;
use super::respond::{collide, is_soft};
use super::{Flight, Heap, Scope};
use crate::geometry::tolerance::heap::{CROWDED_GAP, CROWDED_RUN, PASSING_DEPTH, SLOP};
use crate::geometry::tolerance::{JOINT_ERROR, JOINT_SWEEPS, ROUNDING};
use crate::geometry::{Cast, Decay, Path, ShapeCast, Surface};
use crate::scene::Scene;
use crate::world::{Events, Missile, Object, World};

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

/// Whether `missile`, as it is `now`, is on course for a free flight's disc, with no force but `gravity`. It has no
/// branch, and spares [`meeting_time`] most pairs.
#[inline(always)]
pub(super) fn is_on_course(missile: &Missile, other: &Flight, now: f64, gravity: DVec2) -> bool {
    let path = Path::parabola(other.start.position, other.start.velocity, gravity).after(now - other.departure);
    let (offset, velocity) = (missile.position - path.origin, missile.velocity - path.velocity);
    let (reach, miss) = (missile.radius + other.start.radius, offset.perp_dot(velocity));
    (offset.dot(velocity) < 0.0) & (velocity.length_squared() * reach * reach > miss * miss)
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

/// When the flights at two indices meet, either of which may be held. The answer does not depend on when it is asked
/// for, or the tick rate would show in it.
#[inline(always)]
pub(super) fn meeting_time_among_held(pair: [u32; 2], flights: &[Flight], heap: &Heap, world: &World) -> Option<f64> {
    let (one, other) = (&flights[pair[0] as usize], &flights[pair[1] as usize]);
    match (one.is_held(), other.is_held()) {
        (false, false) => meeting_time(one, other, world),
        (false, true) => meeting_time_with_held(one, other, heap.glide_end(pair[1]), world),
        (true, false) => meeting_time_with_held(other, one, heap.glide_end(pair[0]), world),
        (true, true) => heap.meeting_time(pair, flights),
    }
}

/// When a free flight touches a held one, which keeps to its line `until` a time that may never come.
#[inline(never)]
fn meeting_time_with_held(free: &Flight, held: &Flight, until: f64, world: &World) -> Option<f64> {
    let (start, touching) = (free.departure.max(held.departure), free.start.radius + held.start.radius);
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
    let horizon = (until - start).min(if settles.is_finite() { settles } else { fallen_clear }).max(0.0);
    if distance - touching > (speed + pull * horizon / 2.0) * horizon {
        return None;
    }
    let cast = ShapeCast { horizon, ..ShapeCast::new(path, touching.min(distance), world.space().rounding) };
    cast.time_of_impact(&Surface::POINT, horizon).filter(|&after| after <= horizon).map(|after| start + after)
}

/// One of the missiles that collide at an instant.
struct Party {
    index: u32,
    missile: Missile,
    arriving: DVec2,
    was_held: bool,
    /// Seconds since it set out.
    flown: f64,
    /// The greatest speed at which it closes on another, and its velocity as that one sees it.
    approach: f64,
    relative: DVec2,
}

/// The flights and the heap, at the instant of a collision.
pub(super) struct Collision<'a> {
    pub flights: &'a mut [Flight],
    pub heap: &'a mut Heap,
    pub time: f64,
    pub world: &'a World,
    pub events: &'a mut Events,
}

impl Collision<'_> {
    /// Collides the flights at two rising indices.
    #[inline]
    pub fn of_two(mut self, pair: [u32; 2]) {
        let mut parties = [self.party(pair[0]), self.party(pair[1])];
        let approach = approach(&mut parties, [0, 1]);
        let [one, other] = &mut parties;
        // The glide of a held missile may bring it to one that its velocity takes it from.
        if approach > 0.0 || !(one.was_held || other.was_held) {
            collide(&mut one.missile, &mut other.missile, self.world.scene());
        }
        self.conclude(&parties, &[([0, 1], approach)]);
    }

    /// Collides the flights at rising `indices` all at once, where `pairs` of them close on each other.
    pub fn of_many(mut self, indices: &[u32], pairs: &[[u32; 2]]) {
        let mut parties: Vec<_> = indices.iter().map(|&index| self.party(index)).collect();
        let places = pairs.iter().map(|pair| pair.map(|index| indices.partition_point(|&other| other < index)));
        let contacts: Vec<_> = places.map(|places| (places, approach(&mut parties, places))).collect();
        collide_together(&mut parties, &contacts, self.world.scene());
        self.conclude(&parties, &contacts);
    }

    #[inline(always)]
    fn party(&self, index: u32) -> Party {
        let flight = &self.flights[index as usize];
        let missile = self.heap.striking(index, flight, self.time, self.world);
        Party {
            index,
            missile,
            arriving: missile.velocity,
            was_held: flight.is_held(),
            flown: self.time - flight.departure,
            approach: f64::NEG_INFINITY,
            relative: DVec2::ZERO,
        }
    }

    /// Reports the `contacts`, each with the speed at which it closed, and sets the parties on their ways. If they
    /// have run out of room, or one stays against a held one, all are held.
    #[inline(always)]
    fn conclude(&mut self, parties: &[Party], contacts: &[([usize; 2], f64)]) {
        let (world, time, scene) = (self.world, self.time, self.world.scene());
        let (mut meets_held, mut holds) = (false, false);
        for &([one, other], approach) in contacts {
            let (one, other) = (&parties[one], &parties[other]);
            let mut is_silent =
                scene.gravity != DVec2::ZERO && is_soft(approach, one.flown.min(other.flown), scene.gravity, 0.0);
            if one.was_held || other.was_held {
                let radius = one.missile.radius.min(other.missile.radius);
                meets_held = true;
                holds |= approach * scene.missile_restitution < self.heap.hard_speed(radius);
                is_silent |= approach <= 0.0 || one.was_held && other.was_held;
            }
            if !is_silent {
                for (party, partner) in [(one, other), (other, one)] {
                    let partner = Object::Missile(partner.missile.id);
                    self.events.report_turn(
                        time.min(world.time()),
                        &party.missile,
                        partner,
                        party.arriving,
                        DVec2::ZERO,
                    );
                }
            }
        }
        for party in parties.iter().filter(|party| !party.was_held) {
            let flight = &mut self.flights[party.index as usize];
            holds |= is_out_of_room(flight, party, meets_held, world);
            holds |= flight.jams(party.flown, party.relative, Pressure::None, world);
        }
        for party in parties {
            let flight = &mut self.flights[party.index as usize];
            if holds || party.was_held {
                self.heap.hold(party.index, flight, party.missile, time, world);
            } else {
                flight.depart(party.missile, time, world, Scope::Everything);
            }
        }
    }
}

/// The speed at which two of the parties close, of which each takes note.
#[inline(always)]
fn approach(parties: &mut [Party], places: [usize; 2]) -> f64 {
    let (one, other) = (&parties[places[0]].missile, &parties[places[1]].missile);
    let relative = one.velocity - other.velocity;
    let approach = relative.dot((other.position - one.position).normalize_or(DVec2::X));
    for place in places {
        let party = &mut parties[place];
        if approach > party.approach {
            (party.approach, party.relative) = (approach, relative);
        }
    }
    approach
}

/// Exchanges momentum across all the contacts at once: the pushes that would just stop them closing, and restitution's
/// share of those again. A contact that this sets closing is met next, at the same instant, so a blow still runs down a
/// row. These are generalized reflections (Smith, Kaufman, Vouga, Tamstorf and Grinspun, 2012).
fn collide_together(parties: &mut [Party], contacts: &[([usize; 2], f64)], scene: &Scene) {
    let velocity_of = |Party { missile, .. }: &Party| Velocity {
        linear: missile.velocity,
        rim: missile.spin.to_radians() * missile.radius,
    };
    let row_of = |&(places, _): &([usize; 2], f64)| {
        let [one, other] = places.map(|place| &parties[place].missile);
        let normal = (one.position - other.position).normalize_or(DVec2::NEG_X);
        Row::new(places.map(|place| place as u32), [1.0 / one.mass, 1.0 / other.mass], normal)
    };
    let before: Vec<_> = parties.iter().map(velocity_of).collect();
    let mut rows: Vec<_> = contacts.iter().map(row_of).collect();
    rows.iter_mut().rev().skip(1).for_each(|row| row.ties_with_next = true);
    let fine = JOINT_ERROR * contacts.iter().map(|contact| contact.1).fold(0.0, f64::max);
    let effort = Effort { fine, coarse: fine, sweeps: JOINT_SWEEPS, most_sweeps: JOINT_SWEEPS };
    let mut bodies = Bodies::new(before.clone(), scene);
    bodies.solve(&mut rows, effort);

    // Scaled to take out the most energy, the pushes give an elastic blow all of it back, however well they were solved.
    let work = |velocities: &[Velocity]| rows.iter().map(|row| row.impulse.x * row.speeds(velocities).x).sum::<f64>();
    let (closing, left) = (work(&before), work(&bodies.velocities));
    let scale =
        if closing < left.min(0.0) { (1.0 + scene.missile_restitution) * closing / (closing - left) } else { 0.0 };
    rows.iter_mut().for_each(|row| row.impulse *= scale);
    bodies.velocities = before;
    if scene.missile_friction > 0.0 {
        for row in &mut rows {
            (row.least, row.wanted.x, row.friction) = (row.impulse.x, f64::NEG_INFINITY, scene.missile_friction);
        }
        bodies.solve(&mut rows, effort);
    } else {
        rows.iter().for_each(|row| bodies.apply(row, row.impulse));
    }
    for (Party { missile, .. }, velocity) in parties.iter_mut().zip(bodies.velocities) {
        missile.velocity = scene.max_speed.map_or(velocity.linear, |most| velocity.linear.clamp_length_max(most));
        if scene.missile_friction > 0.0 {
            missile.spin = (velocity.rim / missile.radius).to_degrees();
        }
    }
}

/// Counts a collision, and says whether the flight has now had a long run of them across hardly any gap. Only gravity or
/// lost speed can keep missiles together, and it takes both for a loose crowd to settle.
#[inline]
fn is_out_of_room(flight: &mut Flight, party: &Party, meets_held: bool, world: &World) -> bool {
    let scene = world.scene();
    let falls = scene.gravity != DVec2::ZERO;
    if !falls && !meets_held && scene.missile_restitution >= 1.0 && !world.forces().resist() {
        return false;
    }
    let strictness = usize::from(!(falls && world.loses_energy()));
    let is_close = party.approach * party.flown < CROWDED_GAP[strictness] * flight.start.radius;
    flight.count_collision(is_close) >= CROWDED_RUN[strictness]
}
