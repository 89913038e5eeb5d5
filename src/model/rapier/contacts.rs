//! What Rapier asks during a step, and what it tells.

use std::collections::BTreeSet;
use std::sync::Mutex;

use rapier2d_f64::prelude::{
    ColliderSet, CollisionEvent, ContactPair, EventHandler, PairFilterContext, PhysicsHooks, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent, SolverFlags,
};

use crate::world::{Layer, Object, World};

/// What a collider stands for. It travels in the collider's user data.
#[derive(Clone, Copy)]
pub(super) enum Tag {
    Arena,
    Reflector(u32),
    Missile(u32, Layer),
}

impl Tag {
    pub fn pack(self) -> u128 {
        let (kind, index, layer) = match self {
            Self::Arena => (0_u32, 0, 0),
            Self::Reflector(index) => (1, index, 0),
            Self::Missile(id, layer) => (2, id, layer.0),
        };
        u128::from(kind) << 64 | u128::from(layer) << 32 | u128::from(index)
    }

    fn unpack(data: u128) -> Self {
        match data >> 64 {
            0 => Self::Arena,
            1 => Self::Reflector(data as u32),
            _ => Self::Missile(data as u32, Layer((data >> 32) as u32)),
        }
    }

    fn object(self) -> Object {
        match self {
            Self::Arena => Object::Arena,
            Self::Reflector(index) => Object::Reflector(index),
            Self::Missile(id, _) => Object::Missile(id),
        }
    }
}

/// Lets missiles through the reflectors of other layers, and through those that they were fired overlapping.
pub(super) struct Filter<'a> {
    pub world: &'a World,
    /// Pairs of ids, the lower first.
    pub overlapping: &'a BTreeSet<[u32; 2]>,
}

impl PhysicsHooks for Filter<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let meets = match [context.collider1, context.collider2]
            .map(|handle| Tag::unpack(context.colliders[handle].user_data))
        {
            [Tag::Reflector(index), Tag::Missile(_, layer)] | [Tag::Missile(_, layer), Tag::Reflector(index)] => {
                self.world.reflects(index, layer)
            }
            [Tag::Missile(one, _), Tag::Missile(other, _)] => {
                !self.overlapping.contains(&[one.min(other), one.max(other)])
            }
            _ => true,
        };
        meets.then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}

/// A contact that pushed a missile.
pub(super) struct ContactForce {
    pub missile: u32,
    pub object: Object,
    pub impulse: f64,
}

/// Rapier has no bounce event, so a contact force stands for one.
#[derive(Default)]
pub(super) struct ContactForces(Mutex<Vec<ContactForce>>);

impl ContactForces {
    /// By missile, then in scene order.
    pub fn sorted(self) -> Vec<ContactForce> {
        let mut pushes = self.0.into_inner().unwrap_or_default();
        pushes.sort_by_key(|push| (push.missile, push.object));
        pushes
    }
}

impl EventHandler for ContactForces {
    fn handle_contact_force_event(
        &self,
        dt: f64,
        _: &RigidBodySet,
        colliders: &ColliderSet,
        pair: &ContactPair,
        force: f64,
    ) {
        let [one, other] = [pair.collider1, pair.collider2].map(|handle| Tag::unpack(colliders[handle].user_data));
        for (tag, by) in [(one, other), (other, one)] {
            if let (Tag::Missile(missile, _), Ok(mut pushes)) = (tag, self.0.lock()) {
                pushes.push(ContactForce { missile, object: by.object(), impulse: force * dt });
            }
        }
    }

    fn handle_collision_event(&self, _: &RigidBodySet, _: &ColliderSet, _: CollisionEvent, _: Option<&ContactPair>) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
