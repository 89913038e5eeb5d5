//! Missiles against one another. Gravity pulls both alike, so each sees the other fly straight.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::context::Context;
use super::stage::{Body, Leg, Solid};
use crate::study::allowance::{Allowances, Uncertainty};
use crate::study::{BodyState, Bounce, FaultKind, Obstacle};
use crate::world::{EventKind, Missile, Nearest, Object};

/// A turn that other missiles may have given one, with no solid's help.
#[derive(Clone, Copy)]
pub(super) struct Jolt {
    pub body: Missile,
    /// The start of the free flight that led to it.
    pub from: BodyState,
    /// Just after it if its `partner` is known, and otherwise as the tick ends.
    pub after: BodyState,
    pub partner: Option<u32>,
    /// As in [`Bounce`].
    pub shortfall: DVec2,
}

impl Jolt {
    pub fn new(body: Missile, from: BodyState, after: BodyState) -> Self {
        Self { body, from, after, partner: None, shortfall: DVec2::ZERO }
    }

    /// The missile at the time of `after`, had it not been turned.
    fn before(&self, context: &Context) -> BodyState {
        self.from.flown(context.world, self.after.time)
    }

    /// Its change of velocity.
    fn push(&self, context: &Context) -> DVec2 {
        self.after.velocity - self.before(context).velocity
    }
}

/// Judges the tick's jolts, and the `undisturbed` missiles, by id, which flew freely all through it.
pub(super) fn judge(context: &mut Context, undisturbed: &[Missile], uncertainty: Uncertainty) {
    let (mut sides, unknown): (Vec<_>, Vec<_>) = context.findings.jolts.drain(..).partition(|it| it.partner.is_some());
    let (mut left, mut explained) =
        (BTreeMap::from_iter(unknown.into_iter().map(|it| (it.body.id, it))), BTreeSet::new());
    while let Some((_, first)) = left.pop_first() {
        let (mut knot, mut searched) = (vec![first], 0);
        while let Some(id) = knot.get(searched).map(|it| it.body.id) {
            knot.extend(context.crowd.neighbours(id).filter_map(|id| left.remove(&id)));
            searched += 1;
        }
        context.focus(Body { missile: first.body, half: None }, uncertainty, first.from, first.after.velocity.length());
        let pair = if let [one, other] = knot[..] { collision(context, one, other) } else { None };
        if pair.is_some() || is_sound(context, &knot) {
            explained.extend(knot.iter().map(|it| it.body.id));
        }
        let event = |it: &Jolt| Some(it.after.event(EventKind::Collide, it.body.id, Object::Missile(it.partner?)));
        context.findings.events.extend(pair.iter().flatten().filter_map(event));
        sides.extend(pair.into_iter().flatten());
    }
    context.findings.unresolved.retain(|(id, ..)| !explained.contains(id));
    let pair =
        |it: &Jolt| (Some(it.body.id).min(it.partner), Some(it.body.id).max(it.partner), it.after.time.to_bits());
    sides.sort_by_key(|side| (pair(side), side.body.id));
    for two in sides.chunk_by(|one, other| pair(one) == pair(other)).filter(|sides| sides.len() == 2) {
        context.focus(
            Body { missile: two[0].body, half: None },
            uncertainty,
            two[0].from,
            two[1].from.velocity.length(),
        );
        judge_collision(context, &two[0], &two[1]);
    }
    find_tunnelling(context, undisturbed, uncertainty);
}

/// Takes two jolts for one collision, if their pushes are opposite and came as they touched.
fn collision(context: &Context, one: Jolt, other: Jolt) -> Option<[Jolt; 2]> {
    let (scene, pushes) = (context.world.scene(), [one, other].map(|it| it.push(context)));
    let shifts = [one, other].map(|it| it.after.position - it.before(context).position);
    // When they turned, if each flew freely on both sides of that.
    let parting = pushes[0] - pushes[1];
    let time =
        one.after.time - ((shifts[0] - shifts[1]).dot(parting) / parting.length_squared()).clamp(0.0, context.tick.dt);
    let sides = [(one, other), (other, one)].map(|(it, partner)| {
        let after =
            BodyState { position: it.from.flown(context.world, time).position, ..it.after.at(time, scene.gravity) };
        Jolt { after, partner: Some(partner.body.id), ..it }
    });
    let (apart, reach) = (sides[0].after.position - sides[1].after.position, one.body.radius + other.body.radius);
    let is_opposite = pushes[0].normalize_or_zero().dot(pushes[1].normalize_or_zero()) < -0.999;
    let is_along =
        parting.normalize_or_zero().dot(apart.normalize_or_zero()).abs() > 0.99 / (1.0 + scene.missile_friction);
    (is_opposite && is_along && apart.length() < (1.0 + Allowances::SHIFT) * reach + context.margins.place)
        .then_some(sides)
}

/// Whether a knot of jolts keeps its momentum and gains no energy, as at a pool table's break.
fn is_sound(context: &Context, knot: &[Jolt]) -> bool {
    let sum = |figure: &dyn Fn(&Jolt) -> f64| knot.iter().map(|it| figure(it) * it.body.mass).sum::<f64>();
    let momentum: DVec2 = knot.iter().map(|it| it.push(context) * it.body.mass).sum();
    let [before, after] =
        [sum(&|it| it.before(context).velocity.length_squared()), sum(&|it| it.after.velocity.length_squared())];
    momentum.length() <= Allowances::STATED_SPEED * sum(&|it| it.push(context).length())
        && after <= (1.0 + Allowances::STATED_SPEED) * before
}

/// Judges a collision between just two missiles, as a bounce of `one` off the `other`.
fn judge_collision(context: &mut Context, one: &Jolt, other: &Jolt) {
    let (&Context { world, allowances, margins, tick, .. }, scene) = (&*context, context.world.scene());
    let (time, centre, reach) = (one.after.time, other.after.position, one.body.radius + other.body.radius);
    let seen_by_other = |own: BodyState, other: BodyState| BodyState {
        time,
        position: centre + (own.position - other.position),
        velocity: own.velocity - other.velocity,
        spin: 0.0,
    };
    let (before, actual) =
        (seen_by_other(one.before(context), other.before(context)), seen_by_other(one.after, other.after));
    let (offset, velocity, normal) =
        (before.position - centre, before.velocity, (actual.position - centre).normalize_or_zero());
    // A solid or a third missile may have had a part in it, with no event to show for that.
    let is_alone = |side: &Jolt| {
        let travel = side.after.velocity.length().max(side.from.velocity.length()) * tick.dt;
        context
            .around(&Leg::free(side.after, time), margins.reach + travel + side.body.radius - one.body.radius)
            .is_empty()
            && (!allowances.is_log || context.crowd.neighbours(side.body.id).count() <= 1)
    };
    let momenta = [one, other].map(|side| side.push(context) * side.body.mass);
    let is_pure = (momenta[0] + momenta[1]).length() <= Allowances::OF_SPEED * momenta[0].length()
        && is_alone(one)
        && is_alone(other);
    let (noise, object) = (2.0 * (margins.velocity + allowances.unseen_pull), Object::Missile(other.body.id));
    if is_pure && (actual.velocity - velocity).dot(normal) < -noise {
        context.fault(FaultKind::WrongWay, object, (tick.number, one.after.position));
    }

    let miss = offset.perp_dot(velocity);
    let half_chord = (reach * reach * velocity.length_squared() - miss * miss).sqrt();
    // Negative, since the contact is in the past; NaN if the two paths never touch.
    let wait = -(offset.dot(velocity) + half_chord) / velocity.length_squared();
    // The limit on speed acts on each missile alone, which the other sees as a turn.
    if !wait.is_finite() || [one, other].iter().any(|side| side.after.velocity.length() > 0.999 * world.max_speed()) {
        return;
    }
    let contact = before.position + velocity * wait;
    let (exact_normal, push) =
        ((contact - centre) / reach, |normal| -(1.0 + scene.missile_restitution) * velocity.dot(normal));
    let rims = [one, other].map(|side| side.from.rim_speed(side.body.radius));
    let grip = scene.missile_friction * push(exact_normal).abs();
    let rub = ((velocity.dot(exact_normal.perp()) - rims.iter().flatten().sum::<f64>()) / 3.0).max(-grip).min(grip);
    let rebound = velocity + exact_normal * push(exact_normal) - exact_normal.perp() * rub;
    let unseen = noise + if rims.contains(&None) { grip } else { 0.0 };
    let mut bounce = Bounce {
        tick: tick.number,
        missile: one.body.id,
        radius: one.body.radius,
        object,
        obstacle: Obstacle::Missile(Missile { position: centre, velocity: DVec2::ZERO, ..other.body }),
        contacts: 1,
        gravity: DVec2::ZERO,
        dt: tick.dt,
        approach: before.at(((time + wait) / tick.dt).ceil() * tick.dt - tick.dt, DVec2::ZERO),
        incoming: velocity,
        actual,
        shortfall: one.shortfall - other.shortfall,
        nearest: Nearest { distance: actual.position.distance(centre) - other.body.radius, normal, aim: centre },
        exact: BodyState { time: time + wait, position: contact, velocity: rebound, spin: 0.0 },
        speed_error: 0.0,
        angle_noise: (2.0 * margins.place / half_chord * velocity.length() + unseen / rebound.length())
            .to_degrees()
            .min(180.0),
    };
    let fastest = velocity.length().max(one.from.velocity.length());
    context.findings.speed_drift = context.findings.speed_drift.max(bounce.speed_gained().abs() / fastest);
    // As for a reflector, a wrong normal is an error in the angle, and a slow landing may settle.
    let error =
        ((velocity + normal * push(normal)).length() - actual.velocity.length()).abs().min(bounce.speed_gained().abs());
    let allowed = grip + context.threshold(Solid::Edge(0)) + noise + 2.0 * allowances.facet(one.body.radius) * fastest;
    bounce.speed_error = if is_pure { (error - allowed).max(0.0) / fastest } else { 0.0 };
    if bounce.speed_error > Allowances::SPEED {
        context.fault(FaultKind::WrongSpeed, object, (tick.number, one.after.position));
    }
    context.findings.bounces.push(bounce);
}

/// Finds the pairs that passed through each other within the tick, among `missiles` that flew freely all through it.
fn find_tunnelling(context: &mut Context, missiles: &[Missile], uncertainty: Uncertainty) {
    let &mut Context { tick, crowd, allowances, .. } = context;
    // Rolling resistance bends the one's path as the other sees it.
    let blur = 6.0 * uncertainty.position + (3.0 * uncertainty.velocity + allowances.slowing.1) * tick.dt;
    let find = |id| missiles.binary_search_by_key(&id, |it| it.id).ok().map(|index| &missiles[index]);
    for one in missiles {
        for other in crowd.neighbours(one.id).filter(|&id| id > one.id).filter_map(find) {
            let (offset, velocity) = (one.position - other.position, one.velocity - other.velocity);
            let (ago, reach) = (offset.dot(velocity) / velocity.length_squared(), one.radius + other.radius);
            let gap = |ago: f64| (offset - velocity * ago).length() - reach;
            let is_deep = gap(ago) < -allowances.clip / 2.0 * reach - blur;
            if (0.0..tick.dt).contains(&ago) && is_deep && gap(0.0) > 0.0 && gap(tick.dt) > 0.0 {
                context.body.missile = *one;
                context.fault(
                    FaultKind::Tunnelled,
                    Object::Missile(other.id),
                    (tick.number, one.position - one.velocity * ago),
                );
            }
        }
    }
}
