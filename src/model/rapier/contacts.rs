//! What Rapier asks during a step.

use std::collections::BTreeSet;
use std::sync::Mutex;

use rapier2d_f64::prelude::{Collider, ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags};

use crate::geometry::Outline;
use crate::world::{self, Layer, Object, World};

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

/// The pairs of a missile's id and a reflector's index in which the missile is on its way through from behind.
pub(super) type Passing = BTreeSet<(u32, u32)>;

/// Decides which pairs meet, and gives missiles a material of their own for meeting each other.
pub(super) struct Hooks<'a> {
    world: &'a World,
    /// The missiles that were fired overlapping, as pairs of ids with the lower first.
    overlapping: &'a BTreeSet<[u32; 2]>,
    was_passing: &'a Passing,
    passing: Mutex<Passing>,
}

impl<'a> Hooks<'a> {
    pub fn new(world: &'a World, overlapping: &'a BTreeSet<[u32; 2]>, was_passing: &'a Passing) -> Self {
        Self { world, overlapping, was_passing, passing: Mutex::default() }
    }

    /// For the next step.
    pub fn into_passing(self) -> Passing {
        self.passing.into_inner().unwrap_or_default()
    }

    /// Whether a missile is behind a one-way wall or inside a free polygon, or has been and is not yet clear of it.
    fn passes(&self, id: u32, ball: &Collider, reflector: u32) -> bool {
        let collider = self.world.collider(reflector);
        if !has_a_back(collider) {
            return false;
        }
        let (centre, time) = (ball.translation(), self.world.time_at(self.world.tick() - 1));
        let (distance, radius) = (collider.nearest(centre, time).distance, ball.shape().ccd_thickness());
        let Ok(mut passing) = self.passing.lock() else { return false };
        let was_passing = self.was_passing.contains(&(id, reflector)) || passing.contains(&(id, reflector));
        let is_behind = if collider.facing.is_some() { !collider.faces(centre, time) } else { distance < 0.0 };
        let passes = is_behind || was_passing && distance < radius;
        passing.extend(passes.then_some((id, reflector)));
        passes
    }
}

/// Whether it stops missiles from one side only. To Rapier a free polygon is just its outline.
pub(super) fn has_a_back(collider: &world::Collider) -> bool {
    collider.facing.is_some() || matches!(&collider.outline, Outline::Polyline(line) if line.filled)
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let pair = [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
        let meets = match pair.map(|collider| (Tag::of(collider), collider)) {
            [(Tag::Reflector(index), _), (Tag::Missile(id, layer), ball)]
            | [(Tag::Missile(id, layer), ball), (Tag::Reflector(index), _)] => {
                self.world.reflects(index, layer) && !self.passes(id, ball, index)
            }
            [(Tag::Missile(one, _), _), (Tag::Missile(other, _), _)] => {
                !self.overlapping.contains(&[one.min(other), one.max(other)])
            }
            _ => true,
        };
        meets.then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let pair = [context.collider1, context.collider2].map(|handle| Tag::of(&context.colliders[handle]));
        if let ([Tag::Missile(..), Tag::Missile(..)], Some(contact)) = (pair, context.rigid_mut()) {
            *contact.restitution = self.world.scene().missile_restitution;
            *contact.friction = self.world.scene().missile_friction;
        }
    }
}
