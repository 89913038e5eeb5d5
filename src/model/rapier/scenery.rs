//! The arena and the reflectors, as Rapier's bodies.

use rapier2d_f64::prelude::{ActiveHooks, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, Rotation};

use super::contacts::Tag;
use super::setup::scenery_collider;
use super::shapes::{shape_of, walls_around};
use crate::scene::Edges;
use crate::world::{Collider, World};

#[derive(Clone)]
pub(super) struct Scenery {
    arena: RigidBodyHandle,
    reflectors: Vec<RigidBodyHandle>,
}

impl Scenery {
    pub fn new(engine: &mut PhysicsWorld, world: &World) -> Self {
        let arena = engine.insert_body(RigidBodyBuilder::fixed());
        if world.scene().arena.edges == Edges::Bounce {
            for (center, shape) in walls_around(world.scene().arena.size) {
                engine.insert_collider(
                    scenery_collider(shape, 1.0).translation(center).user_data(Tag::Arena.pack()),
                    Some(arena),
                );
            }
        }
        let reflectors =
            (0..world.space().colliders.len() as u32).map(|index| insert_reflector(engine, index, world)).collect();
        Self { arena, reflectors }
    }

    pub fn replace_all(&mut self, engine: &mut PhysicsWorld, world: &World) {
        for &body in self.reflectors.iter().chain([&self.arena]) {
            engine.remove_body(body);
        }
        *self = Self::new(engine, world);
    }

    pub fn replace(&mut self, engine: &mut PhysicsWorld, index: u32, world: &World) {
        engine.remove_body(self.reflectors[index as usize]);
        self.reflectors[index as usize] = insert_reflector(engine, index, world);
    }

    /// Tells each moving reflector where to be when the tick ends. Rapier works out its velocity.
    pub fn steer(&self, engine: &mut PhysicsWorld, world: &World) {
        for (collider, &body) in
            world.space().colliders.iter().zip(&self.reflectors).filter(|(collider, _)| !collider.motion.is_still())
        {
            engine.bodies[body].set_next_kinematic_position(pose_of(collider, world));
        }
    }
}

fn insert_reflector(engine: &mut PhysicsWorld, index: u32, world: &World) -> RigidBodyHandle {
    let collider = world.collider(index);
    let body = if collider.motion.is_still() {
        RigidBodyBuilder::fixed()
    } else {
        RigidBodyBuilder::kinematic_position_based()
    };
    let body = engine.insert_body(body.pose(pose_of(collider, world)).can_sleep(false));
    if let Some(shape) = shape_of(&collider.outline) {
        let is_choosy = world.scene().reflectors[index as usize].layers.is_some();
        let hooks = if is_choosy { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
        let collider =
            scenery_collider(shape, collider.restitution).active_hooks(hooks).user_data(Tag::Reflector(index).pack());
        engine.insert_collider(collider, Some(body));
    }
    body
}

fn pose_of(collider: &Collider, world: &World) -> Pose {
    let pose = collider.motion.pose(world.time());
    Pose::from_parts(pose.origin, Rotation::from_cos_sin_unchecked(pose.axis.x, pose.axis.y))
}
