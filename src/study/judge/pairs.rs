//! Missiles against one another. Gravity pulls both alike, so each sees the other fly straight.

use glam::DVec2;

use super::contact::WRONG_SPEED;
use super::context::{CollisionSide, TickContext};
use crate::study::allowance::{contact_reach, settling_speed};
use crate::study::{BodyState, Bounce, FaultKind, Obstacle};
use crate::world::{Missile, Nearest, Object};

/// Two paths must overlap by this share of the sum of the radii to have met.
const GRAZE: f64 = 1e-6;

/// Judges each collision between just two missiles, as a bounce of one off the other.
pub(super) fn judge_collisions(context: &mut TickContext) {
    let sides = std::mem::take(&mut context.findings.collisions);
    for one in &sides {
        let Object::Missile(partner) = one.event.object else { continue };
        let candidates = sides[sides.partition_point(|side| side.body.id < partner)..].iter();
        let other = candidates
            .take_while(|side| side.body.id == partner)
            .find(|side| side.event.time == one.event.time && side.event.object == Object::Missile(one.body.id));
        if let Some(other) = other.filter(|_| one.body.id < partner) {
            judge_collision(context, one, other);
        }
    }
}

fn judge_collision(context: &mut TickContext, one: &CollisionSide, other: &CollisionSide) {
    let (time, gravity, dt) = (one.event.time, context.gravity(), context.tick.dt);
    let centre = other.event.position;
    let seen_by_other = |own: BodyState, other: BodyState| BodyState {
        time,
        position: centre + (own.position - other.position),
        velocity: own.velocity - other.velocity,
        spin: 0.0,
    };
    let before = seen_by_other(one.before.at(time, gravity), other.before.at(time, gravity));
    let actual = seen_by_other(BodyState::after(&one.event), BodyState::after(&other.event));
    let (offset, reach) = (before.position - centre, one.body.radius + other.body.radius);
    let normal = (actual.position - centre).normalize_or_zero();
    if (actual.velocity - before.velocity).dot(normal) < -context.velocity_tolerance(before.velocity) {
        context.fault(FaultKind::WrongWay, one.body.id, one.event.object, context.site(one.event.position));
    }

    let velocity = before.velocity;
    let speed_squared = velocity.length_squared();
    let half_chord = (reach * reach * speed_squared - offset.perp_dot(velocity) * offset.perp_dot(velocity)).sqrt();
    // Negative, since the contact is in the past; NaN if the two paths never touch.
    let wait = -(offset.dot(velocity) + half_chord) / speed_squared;
    if !wait.is_finite() {
        return;
    }
    let contact = before.position + velocity * wait;
    let (scene, exact_normal) = (context.world.scene(), (contact - centre) / reach);
    let push = -(1.0 + scene.missile_restitution) * velocity.dot(exact_normal);
    let rims = one.before.spin.to_radians() * one.body.radius + other.before.spin.to_radians() * other.body.radius;
    let grip = scene.missile_friction * push.abs();
    let rub = -((velocity.dot(exact_normal.perp()) - rims) / 3.0).max(-grip).min(grip);
    let rebound = velocity + exact_normal * push + exact_normal.perp() * rub;
    let exact = BodyState { time: time + wait, position: contact, velocity: rebound, spin: 0.0 };
    let mut bounce = Bounce {
        tick: context.tick.number,
        missile: one.body.id,
        radius: one.body.radius,
        object: one.event.object,
        obstacle: Obstacle::Missile(Missile { position: centre, velocity: DVec2::ZERO, ..other.body }),
        contacts: 1,
        gravity: DVec2::ZERO,
        dt,
        approach: before.at((exact.time / dt).ceil() * dt - dt, DVec2::ZERO),
        incoming: velocity,
        actual,
        shortfall: one.shortfall - other.shortfall,
        nearest: Nearest { distance: actual.position.distance(centre) - other.body.radius, normal, aim: centre },
        exact,
        speed_error: 0.0,
        angle_noise: (4.0 * (context.precision.position / reach + context.precision.velocity / velocity.length()))
            .to_degrees(),
    };
    let fastest = velocity.length().max(one.before.velocity.length());
    context.findings.speed_drift = context.findings.speed_drift.max(bounce.speed_gained().abs() / fastest);
    // As for a reflector, a wrong normal is an error in the angle, and a slow landing may settle.
    let own_push = -(1.0 + scene.missile_restitution) * velocity.dot(normal);
    let own_error = ((velocity + normal * own_push).length() - actual.velocity.length()).abs();
    let allowed = grip + settling_speed(gravity) + context.velocity_tolerance(velocity);
    let is_alone = |side: &CollisionSide| {
        let margin = contact_reach(side.body.radius) + side.event.velocity.length() * dt;
        !context.world.is_near_solid(&BodyState::after(&side.event).applied_to(&side.body), margin, time)
    };
    // In a log, or under a solver, a third body may have had a part in it.
    let momentum =
        |side: &CollisionSide| (side.event.velocity - side.before.at(time, gravity).velocity) * side.body.mass;
    let is_balanced = (momentum(one) + momentum(other)).length() <= 0.01 * momentum(one).length();
    let error = (own_error.min(bounce.speed_gained().abs()) - allowed).max(0.0) / fastest;
    bounce.speed_error = if error > 0.0 && is_balanced && is_alone(one) && is_alone(other) { error } else { 0.0 };
    if bounce.speed_error > WRONG_SPEED {
        context.fault(FaultKind::WrongSpeed, one.body.id, one.event.object, context.site(one.event.position));
    }
    context.findings.bounces.push(bounce);
}

/// Finds the pairs that passed through each other within the tick, among `missiles` that flew freely all through it.
pub(super) fn find_tunnelling(context: &mut TickContext, mut missiles: Vec<Missile>) {
    let dt = context.tick.dt;
    // Sort and prune along x: only missiles whose stretches of it overlap can have met.
    let stretch = |missile: &Missile| {
        let (end, start) = (missile.position.x, missile.position.x - missile.velocity.x * dt);
        (start.min(end) - missile.radius, start.max(end) + missile.radius)
    };
    missiles.sort_by(|one, other| stretch(one).0.total_cmp(&stretch(other).0));
    for (index, one) in missiles.iter().enumerate() {
        let (_, right) = stretch(one);
        for other in missiles[index + 1..].iter().take_while(|other| stretch(other).0 <= right) {
            let (offset, velocity) = (one.position - other.position, one.velocity - other.velocity);
            let ago = offset.dot(velocity) / velocity.length_squared();
            let reach = one.radius + other.radius;
            let gap = |ago: f64| (offset - velocity * ago).length() - reach;
            if (0.0..dt).contains(&ago)
                && gap(ago) < -GRAZE * reach - 4.0 * context.precision.position
                && gap(0.0) > 0.0
                && gap(dt) > 0.0
            {
                let (first, second) = if one.id < other.id { (one, other) } else { (other, one) };
                let site = context.site(first.position - first.velocity * ago);
                context.fault(FaultKind::Tunnelled, first.id, Object::Missile(second.id), site);
            }
        }
    }
}
