//! Rapier's fairest set-up: every default that would distort a comparison, turned off. `docs/models.md` says why.

use glam::DVec2;
use rapier2d_f64::prelude::{
    ActiveEvents, CoefficientCombineRule, ColliderBuilder, Group, IntegrationParameters, InteractionGroups,
    InteractionTestMode, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

use super::contacts::Tag;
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
/// The same for the collider that stands for its centre.
const POINT: f64 = 1e-9;

const MISSILES: Group = Group::GROUP_1;
const SCENERY: Group = Group::GROUP_2;
const CENTRES: Group = Group::GROUP_3;
const ZONES: Group = Group::GROUP_4;

/// Departures from the fairest set-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::model) struct Tuning {
    pub stock: bool,
    pub no_ccd: bool,
    /// `max_ccd_substeps`.
    pub substeps: u32,
}

impl Tuning {
    pub const FAIREST: Self = Self { stock: false, no_ccd: false, substeps: 1 };

    pub(super) fn has_substeps(self) -> bool {
        self.substeps > 1 && !self.no_ccd
    }
}

pub(super) fn parameters(tuning: Tuning, dt: f64, least_radius: f64) -> IntegrationParameters {
    let stock = IntegrationParameters {
        dt,
        length_unit: UNITS_A_RADIUS * least_radius,
        normalized_max_linear_velocity: TOP_SPEED,
        max_ccd_substeps: if tuning.no_ccd { 0 } else { tuning.substeps as usize },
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
pub(super) fn ccd_trigger(radius: f64) -> ColliderBuilder {
    ColliderBuilder::ball(CORE * radius).density(0.0).collision_groups(InteractionGroups::none())
}

/// A zone holds a missile by its centre, so this is all that a [`sensor`] notices of it.
pub(super) fn attach_centre(engine: &mut PhysicsWorld, body: RigidBodyHandle, radius: f64, tag: Tag) {
    let whole = ColliderBuilder::ball(radius).density(0.0).collision_groups(groups(CENTRES, ZONES));
    let centre = engine.insert_collider(whole.user_data(tag.pack()), Some(body));
    // Rapier measures a body's thinnest part as it is attached. Shrunk afterwards, it changes no flight.
    engine.colliders[centre].set_shape(SharedShape::ball(POINT * radius));
}

pub(super) fn sensor(size: DVec2) -> ColliderBuilder {
    ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0)
        .sensor(true)
        .collision_groups(groups(ZONES, CENTRES))
        .active_events(ActiveEvents::COLLISION_EVENTS)
}

pub(super) fn missile_groups(missiles_collide: bool) -> InteractionGroups {
    groups(MISSILES, if missiles_collide { SCENERY | MISSILES } else { SCENERY })
}

pub(super) fn scenery_collider(shape: SharedShape, restitution: f64) -> ColliderBuilder {
    frictionless(shape, restitution).collision_groups(groups(SCENERY, MISSILES))
}

fn groups(own: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::new(own, meets, InteractionTestMode::And)
}

fn frictionless(shape: SharedShape, restitution: f64) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .friction(0.0)
        .restitution(restitution)
        .restitution_combine_rule(CoefficientCombineRule::Multiply)
}
