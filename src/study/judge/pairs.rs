//! Missiles against one another. Gravity pulls both alike, so each sees the other fly straight.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::context::TickContext;
use super::stage::{Body, Leg, Solid};
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Bounce, FaultKind, Obstacle};
use crate::world::{Event, EventKind, Missile, Nearest, Object};

/// One missile's side of a collision in which nothing else touched it.
#[derive(Clone)]
pub(super) struct CollisionSide {
    pub body: Missile,
    /// The start of the free flight that led to it.
    pub before: BodyState,
    pub event: Event,
    /// As in [`Bounce`].
    pub shortfall: DVec2,
}

/// A step of a log in which a missile turned near others, and no solid explains it.
#[derive(Clone)]
pub(super) struct Encounter {
    pub body: Missile,
    pub from: BodyState,
    pub to: BodyState,
}

/// Judges the tick's collisions, and the `undisturbed` missiles, by id, which flew freely all through it.
pub(super) fn judge(context: &mut TickContext, undisturbed: &[Missile]) {
    let mut left = BTreeMap::from_iter(context.findings.encounters.drain(..).map(|it| (it.body.id, it)));
    let mut explained = BTreeSet::new();
    while let Some((_, first)) = left.pop_first() {
        let (mut knot, mut searched) = (vec![first], 0);
        while let Some(id) = knot.get(searched).map(|it| it.body.id) {
            knot.extend(context.crowd.neighbours(id).filter_map(|id| left.remove(&id)));
            searched += 1;
        }
        let sides = if let [one, other] = &knot[..] { collision(context, one, other) } else { None };
        if sides.is_some() || is_sound(context, &knot) {
            explained.extend(knot.iter().map(|it| it.body.id));
        }
        context.findings.events.extend(sides.iter().flatten().map(|side| side.event));
        context.findings.collisions.extend(sides.into_iter().flatten());
    }
    context.findings.unresolved.retain(|(id, ..)| !explained.contains(id));
    judge_collisions(context);
    find_tunnelling(context, undisturbed);
}

/// Takes two encounters for one collision, if their pushes are opposite and came as they touched.
fn collision(context: &TickContext, one: &Encounter, other: &Encounter) -> Option<[CollisionSide; 2]> {
    let (world, scene) = (context.world(), context.world().scene());
    let [(push, shift), (their_push, their_shift)] = [one, other].map(|it| {
        let free = it.from.flown(world, it.to.time);
        (it.to.velocity - free.velocity, it.to.position - free.position)
    });
    // When they turned, if each flew freely on both sides of that.
    let parting = push - their_push;
    let time =
        one.to.time - ((shift - their_shift).dot(parting) / parting.length_squared()).clamp(0.0, context.tick.dt);
    let sides = [(one, other), (other, one)].map(|(it, partner)| {
        let state = BodyState { position: it.from.flown(world, time).position, ..it.to.at(time, scene.gravity) };
        let event = state.event(EventKind::Collide, it.body.id, Object::Missile(partner.body.id));
        CollisionSide { body: it.body, before: it.from, event, shortfall: DVec2::ZERO }
    });
    let (apart, reach) = (sides[0].event.position - sides[1].event.position, one.body.radius + other.body.radius);
    let is_opposite = push.normalize_or_zero().dot(their_push.normalize_or_zero()) < -0.999;
    let is_along =
        parting.normalize_or_zero().dot(apart.normalize_or_zero()).abs() > 0.99 / (1.0 + scene.missile_friction);
    let is_touching = apart.length() < (1.0 + Allowances::SHIFT) * reach + context.place_slack(one.to);
    (is_opposite && is_along && is_touching).then_some(sides)
}

/// Whether a knot of encounters keeps its momentum and gains no energy, as at a pool table's break.
fn is_sound(context: &TickContext, knot: &[Encounter]) -> bool {
    let (mut momentum, mut exchanged, mut before, mut after) = (DVec2::ZERO, 0.0, 0.0, 0.0);
    for Encounter { body, from, to } in knot {
        let free = from.flown(context.world(), to.time).velocity;
        momentum += (to.velocity - free) * body.mass;
        exchanged += to.velocity.distance(free) * body.mass;
        before += free.length_squared() * body.mass;
        after += to.velocity.length_squared() * body.mass;
    }
    momentum.length() <= Allowances::STATED_SPEED * exchanged && after <= (1.0 + Allowances::STATED_SPEED) * before
}

/// Judges each collision between just two missiles, as a bounce of one off the other.
fn judge_collisions(context: &mut TickContext) {
    let mut sides = std::mem::take(&mut context.findings.collisions);
    let pair = |side: &CollisionSide| {
        let own = Object::Missile(side.body.id);
        (own.min(side.event.object), own.max(side.event.object), side.event.time.to_bits())
    };
    sides.sort_by_key(|side| (pair(side), side.body.id));
    for two in sides.chunk_by(|one, other| pair(one) == pair(other)).filter(|sides| sides.len() == 2) {
        context.body = Body { missile: two[0].body, half: None };
        judge_collision(context, &two[0], &two[1]);
    }
}

fn judge_collision(context: &mut TickContext, one: &CollisionSide, other: &CollisionSide) {
    let (time, dt) = (one.event.time, context.tick.dt);
    let (centre, world) = (other.event.position, context.world());
    let seen_by_other = |own: BodyState, other: BodyState| BodyState {
        time,
        position: centre + (own.position - other.position),
        velocity: own.velocity - other.velocity,
        spin: 0.0,
    };
    let before = seen_by_other(one.before.flown(world, time), other.before.flown(world, time));
    let actual = seen_by_other(BodyState::after(&one.event), BodyState::after(&other.event));
    let (offset, reach) = (before.position - centre, one.body.radius + other.body.radius);
    let normal = (actual.position - centre).normalize_or_zero();
    // A solid or a third missile may have had a part in it, with no event to show for that.
    let is_alone = |side: &CollisionSide| {
        let margin = context.reach() + side.event.velocity.length().max(side.before.velocity.length()) * dt;
        context
            .around(&Leg::free(BodyState::after(&side.event), time), margin + side.body.radius - one.body.radius)
            .is_empty()
            && !(context.allowances.is_log && context.crowd.neighbours(side.body.id).count() > 1)
    };
    let momentum =
        |side: &CollisionSide| (side.event.velocity - side.before.flown(world, time).velocity) * side.body.mass;
    let is_pure =
        (momentum(one) + momentum(other)).length() <= 0.01 * momentum(one).length() && is_alone(one) && is_alone(other);
    let noise = 2.0 * (context.velocity_slack(before) + context.allowances.unseen_pull);
    if is_pure && (actual.velocity - before.velocity).dot(normal) < -noise {
        context.fault(FaultKind::WrongWay, one.event.object, context.site(one.event.position));
    }

    let velocity = before.velocity;
    let speed_squared = velocity.length_squared();
    let half_chord = (reach * reach * speed_squared - offset.perp_dot(velocity) * offset.perp_dot(velocity)).sqrt();
    // Negative, since the contact is in the past; NaN if the two paths never touch.
    let wait = -(offset.dot(velocity) + half_chord) / speed_squared;
    // The limit on speed acts on each missile alone, which the other sees as a turn.
    let is_capped = [one, other].iter().any(|side| side.event.velocity.length() > 0.999 * world.max_speed());
    if !wait.is_finite() || is_capped {
        return;
    }
    let contact = before.position + velocity * wait;
    let (scene, exact_normal) = (world.scene(), (contact - centre) / reach);
    let push = -(1.0 + scene.missile_restitution) * velocity.dot(exact_normal);
    let rims: f64 = [one, other].iter().filter_map(|side| side.before.rim_speed(side.body.radius)).sum();
    let grip = scene.missile_friction * push.abs();
    let rub = -((velocity.dot(exact_normal.perp()) - rims) / 3.0).max(-grip).min(grip);
    let rebound = velocity + exact_normal * push + exact_normal.perp() * rub;
    let exact = BodyState { time: time + wait, position: contact, velocity: rebound, spin: 0.0 };
    let unseen_rub = if context.allowances.is_log { grip } else { 0.0 };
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
        angle_noise: (2.0 * context.place_slack(before) / half_chord * velocity.length()
            + (noise + unseen_rub) / rebound.length())
        .to_degrees()
        .min(180.0),
    };
    let fastest = velocity.length().max(one.before.velocity.length());
    context.findings.speed_drift = context.findings.speed_drift.max(bounce.speed_gained().abs() / fastest);
    // As for a reflector, a wrong normal is an error in the angle, and a slow landing may settle.
    let own_push = -(1.0 + scene.missile_restitution) * velocity.dot(normal);
    let own_error = ((velocity + normal * own_push).length() - actual.velocity.length()).abs();
    let facets = 2.0 * context.allowances.facet(one.body.radius) * fastest;
    let allowed = grip + context.threshold(Solid::Edge(0)) + noise + facets;
    let error = (own_error.min(bounce.speed_gained().abs()) - allowed).max(0.0) / fastest;
    bounce.speed_error = if is_pure { error } else { 0.0 };
    if bounce.speed_error > Allowances::SPEED {
        context.fault(FaultKind::WrongSpeed, one.event.object, context.site(one.event.position));
    }
    context.findings.bounces.push(bounce);
}

/// Finds the pairs that passed through each other within the tick, among `missiles` that flew freely all through it.
fn find_tunnelling(context: &mut TickContext, missiles: &[Missile]) {
    let (dt, crowd, uncertainty) = (context.tick.dt, context.crowd, context.uncertainty);
    // Rolling resistance bends the one's path as the other sees it.
    let blur = 6.0 * uncertainty.position + (3.0 * uncertainty.velocity + context.allowances.slowing.1) * dt;
    let find = |id| missiles.binary_search_by_key(&id, |it| it.id).ok().map(|index| &missiles[index]);
    for one in missiles {
        for other in crowd.neighbours(one.id).filter(|&id| id > one.id).filter_map(find) {
            let (offset, velocity) = (one.position - other.position, one.velocity - other.velocity);
            let (ago, reach) = (offset.dot(velocity) / velocity.length_squared(), one.radius + other.radius);
            let gap = |ago: f64| (offset - velocity * ago).length() - reach;
            let is_deep = gap(ago) < -context.allowances.clip / 2.0 * reach - blur;
            if (0.0..dt).contains(&ago) && is_deep && gap(0.0) > 0.0 && gap(dt) > 0.0 {
                context.body.missile = *one;
                context.fault(
                    FaultKind::Tunnelled,
                    Object::Missile(other.id),
                    context.site(one.position - one.velocity * ago),
                );
            }
        }
    }
}
