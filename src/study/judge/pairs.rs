//! Missiles against one another. Gravity pulls both alike, so each sees the other fly straight.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::context::TickContext;
use super::stage::{Body, Leg};
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Bounce, Doubt, FaultKind, Obstacle};
use crate::world::{Event, EventKind, Missile, Nearest, Object};

/// Two paths must overlap by this share of the sum of the radii to have met.
const GRAZE: f64 = 1e-6;

/// One missile's side of a collision in which nothing else touched it.
#[derive(Clone)]
pub(super) struct CollisionSide {
    pub body: Missile,
    /// The start of the free flight that led to it.
    before: BodyState,
    pub event: Event,
    /// As in [`Bounce`].
    pub shortfall: DVec2,
}

impl CollisionSide {
    pub fn new(body: Missile, before: BodyState, event: Event) -> Self {
        Self { body, before, event, shortfall: DVec2::ZERO }
    }
}

/// A step of a log in which a missile turned near others, and no solid explains it.
#[derive(Clone)]
pub(super) struct Encounter {
    pub body: Missile,
    pub from: BodyState,
    pub to: BodyState,
}

/// Judges the tick's collisions, and the `undisturbed` missiles, which flew freely all through it.
pub(super) fn judge(context: &mut TickContext, undisturbed: Vec<Missile>) {
    pair_up(context);
    judge_collisions(context);
    find_tunnelling(context, undisturbed);
}

/// Takes two encounters for one collision if each is the other's only partner, and their pushes are opposite.
fn pair_up(context: &mut TickContext) {
    let (encounters, world) = (std::mem::take(&mut context.findings.encounters), context.world());
    let free = |it: &Encounter| it.from.flown(world, it.to.time);
    let push = |it: &Encounter| it.to.velocity - free(it).velocity;
    let partner = |one: &Encounter| {
        let find = |id| encounters.binary_search_by_key(&id, |it| it.body.id).ok().map(|index| &encounters[index]);
        let mut near = context.crowd.neighbours(one.body.id).filter_map(find);
        near.next().filter(|_| near.next().is_none())
    };
    let mut sides = Vec::new();
    for one in &encounters {
        let Some(other) = partner(one).filter(|other| partner(other).is_some_and(|it| it.body.id == one.body.id))
        else {
            continue;
        };
        // When they turned, if each flew freely on both sides of that.
        let (parting, shift) = (
            push(one) - push(other),
            one.to.position - free(one).position - (other.to.position - free(other).position),
        );
        let time = one.to.time - (shift.dot(parting) / parting.length_squared()).clamp(0.0, context.tick.dt);
        let [own, theirs] = [one, other]
            .map(|it| BodyState { position: it.from.flown(world, time).position, ..it.to.at(time, context.gravity()) });
        let (apart, reach) = (own.position - theirs.position, one.body.radius + other.body.radius);
        let is_opposite = push(one).normalize_or_zero().dot(push(other).normalize_or_zero()) < -0.999;
        let is_along = parting.normalize_or_zero().dot(apart.normalize_or_zero()).abs()
            > 0.99 / (1.0 + world.scene().missile_friction);
        if is_opposite && is_along && apart.length() < (1.0 + Allowances::SHIFT) * reach + context.place_slack(own) {
            let event = own.event(EventKind::Collide, one.body.id, Object::Missile(other.body.id));
            sides.push(CollisionSide::new(one.body, one.from, event));
        }
    }
    let is_paired = |id: u32| sides.binary_search_by_key(&id, |side| side.body.id).is_ok();
    let sound = sound_pile_ups(context, &encounters);
    let is_explained = |id: u32| is_paired(id) || sound.contains(&id);
    context.findings.unresolved.retain(|&(id, _, doubt)| doubt != Doubt::Crowded || !is_explained(id));
    context.findings.events.extend(sides.iter().map(|side| side.event));
    context.findings.collisions.append(&mut sides);
}

/// The missiles of each knot of encounters that keeps its momentum and gains no energy, as at a pool table's break.
fn sound_pile_ups(context: &TickContext, encounters: &[Encounter]) -> BTreeSet<u32> {
    let mut left = BTreeMap::from_iter(encounters.iter().map(|it| (it.body.id, it)));
    let mut sound = BTreeSet::new();
    while let Some((_, first)) = left.pop_first() {
        let (mut knot, mut searched) = (vec![first], 0);
        while let Some(id) = knot.get(searched).map(|it| it.body.id) {
            knot.extend(context.crowd.neighbours(id).filter_map(|id| left.remove(&id)));
            searched += 1;
        }
        let (mut momentum, mut exchanged, mut before, mut after) = (DVec2::ZERO, 0.0, 0.0, 0.0);
        for Encounter { body, from, to } in &knot {
            let free = from.flown(context.world(), to.time).velocity;
            momentum += (to.velocity - free) * body.mass;
            exchanged += to.velocity.distance(free) * body.mass;
            before += free.length_squared() * body.mass;
            after += to.velocity.length_squared() * body.mass;
        }
        let share = Allowances::STATED_SPEED;
        if momentum.length() <= share * exchanged && after <= (1.0 + share) * before {
            sound.extend(knot.iter().map(|it| it.body.id));
        }
    }
    sound
}

/// Judges each collision between just two missiles, as a bounce of one off the other.
fn judge_collisions(context: &mut TickContext) {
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
        let (body, state) = (Body { missile: side.body, half: None }, BodyState::after(&side.event));
        let margin = context.reach(&body) + side.event.velocity.length().max(side.before.velocity.length()) * dt;
        context.around(&body, &Leg::free(state, time), margin).is_empty()
    };
    let momentum =
        |side: &CollisionSide| (side.event.velocity - side.before.flown(world, time).velocity) * side.body.mass;
    let is_pure =
        (momentum(one) + momentum(other)).length() <= 0.01 * momentum(one).length() && is_alone(one) && is_alone(other);
    let noise = 2.0 * (context.velocity_slack(before) + context.allowances.unseen_pull);
    if is_pure && (actual.velocity - before.velocity).dot(normal) < -noise {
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
    let (scene, exact_normal) = (world.scene(), (contact - centre) / reach);
    let push = -(1.0 + scene.missile_restitution) * velocity.dot(exact_normal);
    let rims =
        [one, other].map(|side| side.before.with_some_spin().spin.to_radians() * side.body.radius).iter().sum::<f64>();
    let grip = scene.missile_friction * push.abs();
    let rub = -((velocity.dot(exact_normal.perp()) - rims) / 3.0).max(-grip).min(grip);
    let rebound = velocity + exact_normal * push + exact_normal.perp() * rub;
    let exact = BodyState { time: time + wait, position: contact, velocity: rebound, spin: 0.0 };
    let unseen_rub = if context.allowances.any_rub { grip } else { 0.0 };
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
    let allowed = grip + context.allowances.settling + noise;
    let error = (own_error.min(bounce.speed_gained().abs()) - allowed).max(0.0) / fastest;
    bounce.speed_error = if is_pure && world.scene().max_speed.is_none() { error } else { 0.0 };
    if bounce.speed_error > Allowances::SPEED {
        context.fault(FaultKind::WrongSpeed, one.body.id, one.event.object, context.site(one.event.position));
    }
    context.findings.bounces.push(bounce);
}

/// Finds the pairs that passed through each other within the tick, among `missiles` that flew freely all through it.
fn find_tunnelling(context: &mut TickContext, mut missiles: Vec<Missile>) {
    let (dt, scene) = (context.tick.dt, context.world().scene());
    // Rolling resistance bends the one's path as the other sees it.
    let slowing = scene.rolling_resistance * dt * dt;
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
                && gap(ago)
                    < -context.allowances.clip.max(GRAZE) * reach
                        - 6.0 * context.uncertainty.position
                        - 3.0 * context.uncertainty.velocity * dt
                        - slowing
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
