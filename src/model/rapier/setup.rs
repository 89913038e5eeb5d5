//! Rapier's fairest set-up: every default that would distort a comparison, turned off. `docs/models.md` says why.

use glam::DVec2;
use rapier2d_f64::prelude::{
    ActiveEvents, ActiveHooks, CoefficientCombineRule, Collider, ColliderBuilder, Group, IntegrationParameters,
    InteractionGroups, InteractionTestMode, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};
use serde::{Deserialize, Serialize};

use super::contacts::Tag;
use crate::scene::Zone;
use crate::world::{Missile, World};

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
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

pub(super) fn parameters(tuning: Tuning, world: &World, least_radius: f64) -> IntegrationParameters {
    let scene = world.scene();
    let may_heap = scene.missiles_collide && scene.missile_restitution < 1.0 && scene.gravity != DVec2::ZERO;
    let stock = IntegrationParameters {
        dt: world.dt(),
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
        num_solver_iterations: if may_heap { stock.num_solver_iterations } else { 1 },
        ..stock
    }
}

/// What a scene asks of every missile's body. Each costs time, so it is off in a scene that can do without.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Demands {
    /// Something moves, so missiles are swept against moving bodies too.
    pub has_motion: bool,
    /// Something is rough, and they are free to turn.
    pub spins: bool,
    collide: bool,
    /// They are soft or rough to one another.
    have_material: bool,
}

impl Demands {
    pub fn of(world: &World) -> Self {
        let (scene, colliders) = (world.scene(), &world.space().colliders);
        let is_rough = colliders.iter().any(|collider| collider.friction > 0.0);
        Self {
            has_motion: world.space().has_motion() || is_rough && colliders.iter().any(|it| it.rim.is_some()),
            spins: scene.missiles_spin && (is_rough || scene.edge_friction > 0.0 || scene.missile_friction > 0.0),
            collide: scene.missiles_collide,
            have_material: scene.missile_restitution != 1.0 || scene.missile_friction > 0.0,
        }
    }

    pub fn apply(self, body: &mut RigidBody, collider: &mut Collider, missile: &Missile) {
        body.enable_ccd(self.has_motion);
        body.lock_rotations(!self.spins, true);
        body.set_angvel(if self.spins { missile.spin.to_radians() } else { 0.0 }, true);
        collider.set_collision_groups(groups(MISSILES, if self.collide { SCENERY | MISSILES } else { SCENERY }));
        let mut hooks = collider.active_hooks();
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, self.collide && self.have_material);
        collider.set_active_hooks(hooks);
    }
}

/// As shipped, nothing may turn by more than 45 degrees in a step, which a rolling ball soon does.
pub(super) fn unhindered(body: RigidBodyBuilder) -> RigidBodyBuilder {
    body.can_sleep(false).allow_fast_rotation(true)
}

pub(super) fn missile_body(missile: &Missile) -> RigidBody {
    unhindered(RigidBodyBuilder::dynamic()).translation(missile.position).linvel(missile.velocity).build()
}

pub(super) fn missile_collider(missile: &Missile, radius: f64) -> Collider {
    solid(SharedShape::ball(radius), 1.0, 0.0)
        .mass(missile.mass)
        .active_events(ActiveEvents::CONTACT_FORCE_EVENTS)
        .user_data(Tag::Missile(missile.id, missile.layer).pack())
        .build()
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

pub(super) fn sensor(zone: &Zone) -> ColliderBuilder {
    zone.radius
        .map_or_else(|| ColliderBuilder::cuboid(zone.size.x / 2.0, zone.size.y / 2.0), ColliderBuilder::ball)
        .sensor(true)
        .collision_groups(groups(ZONES, CENTRES))
        .active_events(ActiveEvents::COLLISION_EVENTS)
}

pub(super) fn scenery_collider(shape: SharedShape, restitution: f64, friction: f64) -> ColliderBuilder {
    solid(shape, restitution, friction).collision_groups(groups(SCENERY, MISSILES))
}

fn groups(own: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::new(own, meets, InteractionTestMode::And)
}

/// With a missile's restitution of 1 and friction of 0, these rules leave a surface's own numbers as they are.
fn solid(shape: SharedShape, restitution: f64, friction: f64) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .friction(friction)
        .friction_combine_rule(CoefficientCombineRule::Max)
        .restitution(restitution)
        .restitution_combine_rule(CoefficientCombineRule::Multiply)
}
