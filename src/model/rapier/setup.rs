//! Rapier's fairest set-up: every default that would distort a comparison, turned off. `docs/models.md` says why.

use rapier2d_f64::prelude::{
    ActiveEvents, CoefficientCombineRule, ColliderBuilder, Group, IntegrationParameters, InteractionGroups,
    InteractionTestMode, RigidBodyBuilder, SharedShape,
};

use crate::world::Missile;

/// Rapier's tolerances suit things about a metre across, which a missile of radius 0.1 is taken to stand for.
const UNITS_A_RADIUS: f64 = 10.0;
/// As shipped, 0.02 and 0.005 make near misses bounce. Zero breaks the solver.
const PREDICTION_DISTANCE: f64 = 1e-7;
const ALLOWED_ERROR: f64 = 1e-9;
/// Far above any speed that a scene may hold. As shipped, it is 400.
const TOP_SPEED: f64 = 1e30;
/// The size of the collider that triggers CCD, as a share of the missile's radius.
const CORE: f64 = 1e-3;

const MISSILES: Group = Group::GROUP_1;
const SCENERY: Group = Group::GROUP_2;

/// Departures from the fairest set-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::model) struct Tuning {
    pub stock: bool,
    pub no_ccd: bool,
}

impl Tuning {
    pub const FAIREST: Self = Self { stock: false, no_ccd: false };
}

pub(super) fn parameters(tuning: Tuning, dt: f64, least_radius: f64) -> IntegrationParameters {
    let stock = IntegrationParameters {
        dt,
        length_unit: UNITS_A_RADIUS * least_radius,
        normalized_max_linear_velocity: TOP_SPEED,
        max_ccd_substeps: usize::from(!tuning.no_ccd),
        ..IntegrationParameters::default()
    };
    if tuning.stock {
        return stock;
    }
    IntegrationParameters {
        normalized_prediction_distance: PREDICTION_DISTANCE,
        normalized_allowed_linear_error: ALLOWED_ERROR,
        contact_recycling: false,
        num_solver_iterations: 1,
        ..stock
    }
}

pub(super) fn missile_body(missile: &Missile) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(missile.position).linvel(missile.velocity).lock_rotations().can_sleep(false)
}

pub(super) fn missile_collider(missile: &Missile, missiles_collide: bool) -> ColliderBuilder {
    frictionless(SharedShape::ball(missile.radius), 1.0)
        .mass(missile.mass)
        .collision_groups(missile_groups(missiles_collide))
        .active_events(ActiveEvents::CONTACT_FORCE_EVENTS)
}

/// A tiny collider that touches nothing and makes Rapier use CCD. It sweeps only a body that moves half its thinnest
/// part in a tick, so without this a slow missile would sink in before it bounced, as under the trigger rule.
pub(super) fn ccd_trigger(missile: &Missile) -> ColliderBuilder {
    ColliderBuilder::ball(CORE * missile.radius).density(0.0).collision_groups(InteractionGroups::none())
}

pub(super) fn missile_groups(missiles_collide: bool) -> InteractionGroups {
    InteractionGroups::new(
        MISSILES,
        if missiles_collide { SCENERY | MISSILES } else { SCENERY },
        InteractionTestMode::And,
    )
}

pub(super) fn scenery_collider(shape: SharedShape, restitution: f64) -> ColliderBuilder {
    frictionless(shape, restitution).collision_groups(InteractionGroups::new(
        SCENERY,
        MISSILES,
        InteractionTestMode::And,
    ))
}

fn frictionless(shape: SharedShape, restitution: f64) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .friction(0.0)
        .restitution(restitution)
        .restitution_combine_rule(CoefficientCombineRule::Multiply)
}
