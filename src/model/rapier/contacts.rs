//! What Rapier asks during a step.

use std::collections::BTreeSet;

use rapier2d_f64::prelude::{Collider, PairFilterContext, PhysicsHooks, SolverFlags};

use crate::world::{Layer, Object, World};

/// What a collider stands for. It travels in the collider's user data.
#[derive(Clone, Copy)]
pub(super) enum Tag {
    Arena,
    Reflector(u32),
    Missile(u32, Layer),
    Zone(u32),
}

impl Tag {
    pub fn pack(self) -> u128 {
        let (kind, index, layer) = match self {
            Self::Arena => (0_u32, 0, 0),
            Self::Reflector(index) => (1, index, 0),
            Self::Missile(id, layer) => (2, id, layer.0),
            Self::Zone(index) => (3, index, 0),
        };
        u128::from(kind) << 64 | u128::from(layer) << 32 | u128::from(index)
    }

    pub fn of(collider: &Collider) -> Self {
        let data = collider.user_data;
        match data >> 64 {
            0 => Self::Arena,
            1 => Self::Reflector(data as u32),
            2 => Self::Missile(data as u32, Layer((data >> 32) as u32)),
            _ => Self::Zone(data as u32),
        }
    }

    pub fn object(self) -> Object {
        match self {
            Self::Arena => Object::Arena,
            Self::Reflector(index) => Object::Reflector(index),
            Self::Missile(id, _) => Object::Missile(id),
            Self::Zone(index) => Object::Zone(index),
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
        let meets = match [context.collider1, context.collider2].map(|handle| Tag::of(&context.colliders[handle])) {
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
