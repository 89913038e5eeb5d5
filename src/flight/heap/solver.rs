//! One step of a heap: impulses that stop every contact from closing, and then what overlap is left.

use glam::DVec2;

use super::body::Body;
use super::contacts::{Contact, Other};
use crate::geometry::Surface;
use crate::geometry::tolerance::heap::{ITERATIONS, SLOP, VELOCITY_ERROR, WORK};

/// A contact as the inner loop reads it. A surface is one more body, of infinite mass.
struct Row {
    bodies: [u32; 2],
    normal: DVec2,
    inverse_masses: [f64; 2],
    mass: f64,
    /// The least normal velocity, and the tangential one at which nothing slips.
    wanted: DVec2,
    friction: f64,
    impulse: DVec2,
    /// What the last sweep added to the impulse, and the conjugate direction.
    change: DVec2,
    direction: DVec2,
}

/// A body's velocity, and the speed of its rim.
#[derive(Clone, Copy)]
struct Velocity(DVec2, f64);

impl Row {
    #[inline(always)]
    fn apply(&self, impulse: DVec2, velocities: &mut [Velocity]) {
        let push = self.normal.rotate(impulse);
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let Velocity(linear, rim) = &mut velocities[self.bodies[side] as usize];
            *linear += push * (sign * self.inverse_masses[side]);
            *rim -= 2.0 * impulse.y * self.inverse_masses[side];
        }
    }

    /// One projected Gauss-Seidel update.
    #[inline(always)]
    fn relax(&mut self, velocities: &mut [Velocity]) {
        let [Velocity(one, one_rim), Velocity(other, other_rim)] = self.bodies.map(|body| velocities[body as usize]);
        let relative = one - other;
        let push = (self.impulse.x + (self.wanted.x - relative.dot(self.normal)) * self.mass).max(0.0);
        let (slip, limit) =
            (self.normal.perp_dot(relative) - one_rim - other_rim - self.wanted.y, self.friction * push);
        let impulse = DVec2::new(push, (self.impulse.y - slip * self.mass * (1.0 / 3.0)).max(-limit).min(limit));
        (self.change, self.impulse) = (impulse - self.impulse, impulse);
        self.apply(self.change, velocities);
    }
}

/// Makes every contact inelastic, with Coulomb friction, by the nonsmooth nonlinear conjugate gradient method
/// (Silcowitz-Hansen, Niebe and Erleben, 2010). Plain Gauss-Seidel would take the square of its iterations to carry a
/// deep heap or a heavy ball.
pub(super) fn solve_velocities(bodies: &mut [Body], contacts: &mut [Contact], dt: f64, gravity: DVec2) {
    let ground = Velocity(DVec2::ZERO, 0.0);
    let mut velocities: Vec<_> =
        bodies.iter().map(|body| Velocity(body.velocity, body.spin * body.radius)).chain([ground]).collect();
    let energy = |velocities: &[Velocity]| -> f64 {
        let each = |(body, Velocity(linear, rim)): (&Body, &Velocity)| {
            (linear.length_squared() + rim * rim / 2.0) / body.inverse_mass
        };
        bodies.iter().zip(velocities).map(each).sum()
    };
    let energy_before = energy(&velocities);
    let mut rows: Vec<_> = contacts.iter().map(|contact| row(contact, bodies, dt)).collect();
    rows.iter().for_each(|row| row.apply(row.impulse, &mut velocities));

    let (tolerance, mut last_residual) = (VELOCITY_ERROR * gravity.length() * dt, f64::INFINITY);
    for left in (0..iterations_for(rows.len())).rev() {
        let (mut residual, mut worst) = (0.0, 0.0_f64);
        for row in &mut rows {
            row.relax(&mut velocities);
            let inverse_mass = row.inverse_masses[0] + row.inverse_masses[1];
            let change = row.change.length_squared() * inverse_mass;
            (residual, worst) = (residual + change, worst.max(change * inverse_mass));
        }
        if left == 0 || worst <= tolerance * tolerance {
            break;
        }
        let momentum = Some(residual / last_residual).filter(|&ratio| ratio <= 1.0);
        for row in &mut rows {
            let extra = row.direction * momentum.unwrap_or(0.0);
            row.direction = if momentum.is_some() { extra + row.change } else { DVec2::ZERO };
            if extra != DVec2::ZERO {
                row.impulse += extra;
                row.apply(extra, &mut velocities);
            }
        }
        last_residual = residual;
    }

    // An unfinished solve may overshoot, and only a moving surface may add energy.
    let is_driven = rows
        .iter()
        .zip(&*contacts)
        .any(|(row, it)| row.impulse.x > 0.0 && matches!(it.other, Other::Surface(_, own) if own != DVec2::ZERO));
    let scale = if is_driven { 1.0 } else { (energy_before / energy(&velocities)).min(1.0).sqrt() };
    for (body, Velocity(linear, rim)) in bodies.iter_mut().zip(velocities) {
        (body.velocity, body.spin) = (linear * scale, rim * scale / body.radius);
    }
    contacts.iter_mut().zip(rows).for_each(|(contact, row)| contact.impulse = row.impulse);
}

/// A small heap can afford more iterations than a large one.
fn iterations_for(contacts: usize) -> usize {
    (WORK / contacts.max(1)).clamp(ITERATIONS.0, ITERATIONS.1)
}

fn row(contact: &Contact, bodies: &[Body], dt: f64) -> Row {
    let (other, other_inverse_mass, own_velocity) = match contact.other {
        Other::Body(other) => (other, bodies[other].inverse_mass, DVec2::ZERO),
        Other::Surface(_, velocity) => (bodies.len(), 0.0, velocity),
    };
    let inverse_masses = [bodies[contact.body].inverse_mass, other_inverse_mass];
    Row {
        bodies: [contact.body as u32, other as u32],
        normal: contact.normal,
        inverse_masses,
        mass: 1.0 / (inverse_masses[0] + inverse_masses[1]),
        // A gap may close within the step. An overlap is left to the positions, so that it gives no speed.
        wanted: own_velocity - DVec2::X * (contact.gap.max(0.0) / dt),
        friction: contact.friction,
        impulse: contact.impulse,
        change: DVec2::ZERO,
        direction: DVec2::ZERO,
    }
}

/// Takes out the overlaps that a step starts with, which are those of missiles that came in during the last.
/// Returns the farthest that it moved one.
pub(super) fn part_newcomers(
    bodies: &mut [Body],
    contacts: &mut [Contact],
    gravity: DVec2,
    surfaces: &[Surface],
) -> f64 {
    if !contacts.iter().any(|contact| is_too_deep(contact, -0.5 * contact.gap, bodies)) {
        return 0.0;
    }
    solve_positions(bodies, contacts, gravity, surfaces);
    let shift = |body: &Body| body.end - body.position;
    for contact in contacts {
        let other = if let Other::Body(other) = contact.other { shift(&bodies[other]) } else { DVec2::ZERO };
        contact.gap += (shift(&bodies[contact.body]) - other).dot(contact.normal);
    }
    let farthest = bodies.iter().map(Body::travel).fold(0.0, f64::max);
    bodies.iter_mut().for_each(|body| (body.position, body.end_depth) = (body.end, 0.0));
    farthest
}

/// Parts the bodies' ends. It works from the bottom up and moves mostly the upper of two, whatever their masses, so
/// that one pass clears a heap of any depth: shock propagation (Guendelman, Bridson and Fedkiw, 2003).
pub(super) fn solve_positions(bodies: &mut [Body], contacts: &[Contact], gravity: DVec2, surfaces: &[Surface]) {
    let up = -gravity.normalize_or_zero();
    if contacts.iter().any(|contact| is_too_deep(contact, overlap(contact, bodies, surfaces).0, bodies)) {
        let order = from_the_bottom(contacts, bodies, up);
        for _ in 0..iterations_for(contacts.len()) {
            if order.iter().filter(|contact| part(contact, bodies, up, surfaces)).count() == 0 {
                break;
            }
        }
    }
    // Surfaces have the last word, and no slop: the exact engine takes over a missile only if it is clear of them.
    for contact in contacts.iter().filter(|contact| matches!(contact.other, Other::Surface(..))) {
        part(contact, bodies, up, surfaces);
    }
    if bodies.iter().any(|body| body.pusher.is_some()) {
        for contact in contacts {
            let (depth, other) = (
                overlap(contact, bodies, surfaces).0,
                if let Other::Body(other) = contact.other { other } else { contact.body },
            );
            for index in [contact.body, other] {
                bodies[index].end_depth = bodies[index].end_depth.max(depth);
            }
        }
    }
}

/// The contacts by the height of their upper body. At one height surfaces come last, and the rest keep their order.
fn from_the_bottom<'a>(contacts: &'a [Contact], bodies: &[Body], up: DVec2) -> Vec<&'a Contact> {
    // One integer for each, since sorting them is a large share of a deep heap's step.
    let key = |(contact, index): (&Contact, u32)| {
        let (height, is_surface) = match contact.other {
            Other::Body(other) => (bodies[contact.body].end.dot(up).max(bodies[other].end.dot(up)), false),
            Other::Surface(..) => (bodies[contact.body].end.dot(up), true),
        };
        let rank = if height.is_sign_negative() { !height.to_bits() } else { height.to_bits() | 1 << 63 };
        u128::from(rank) << 64 | u128::from(is_surface) << 32 | u128::from(index)
    };
    let mut keys: Vec<_> = contacts.iter().zip(0..).map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| &contacts[key as u32 as usize]).collect()
}

/// How deep a contact is at the bodies' ends, and its normal there.
#[inline(always)]
fn overlap(contact: &Contact, bodies: &[Body], surfaces: &[Surface]) -> (f64, DVec2) {
    let body = &bodies[contact.body];
    match contact.other {
        Other::Body(other) => {
            let (offset, touching) = (body.end - bodies[other].end, body.radius + bodies[other].radius);
            if offset.length_squared() >= touching * touching {
                return (0.0, contact.normal);
            }
            (touching - offset.length(), offset.normalize_or(contact.normal))
        }
        Other::Surface(index, _) => {
            let surface = &surfaces[index];
            let depth = if surface.spans(body.end, 0.0) { body.radius - surface.height_of(body.end) } else { 0.0 };
            (depth, surface.normal_at(body.end))
        }
    }
}

#[inline]
fn is_too_deep(contact: &Contact, depth: f64, bodies: &[Body]) -> bool {
    let other = if let Other::Body(other) = contact.other { other } else { contact.body };
    depth > SLOP * bodies[contact.body].radius.min(bodies[other].radius)
}

/// Takes a contact's overlap out, and says whether it was too deep.
#[inline(always)]
fn part(contact: &Contact, bodies: &mut [Body], up: DVec2, surfaces: &[Surface]) -> bool {
    let (depth, normal) = overlap(contact, bodies, surfaces);
    let was_too_deep = is_too_deep(contact, depth, bodies);
    match contact.other {
        Other::Surface(..) if depth > 0.0 => bodies[contact.body].end += normal * depth,
        Other::Body(other) if was_too_deep => {
            // Not quite all of it, so that the two go on touching.
            let depth = depth - 0.9 * SLOP * bodies[contact.body].radius.min(bodies[other].radius);
            let share = (0.5 + normal.dot(up)).clamp(0.0, 1.0);
            bodies[contact.body].end += normal * (depth * share);
            bodies[other].end -= normal * (depth * (1.0 - share));
        }
        _ => {}
    }
    was_too_deep
}
