//! The arena, the reflectors and the zones, as Rapier's bodies and sensors.

use glam::DVec2;
use rapier2d_f64::prelude::{
    ActiveHooks, ColliderHandle, MassProperties, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
    Rotation,
};
use serde::{Deserialize, Serialize};

use super::contacts::{Tag, has_a_back};
use super::setup::{self, Tuning, scenery_collider, unhindered};
use super::shapes::{shape_of, walls_around};
use crate::geometry::{self, Motion, Outline, direction};
use crate::scene::Edges;
use crate::world::{Collider, World};

/// The user data of a body that follows an itinerary.
const HAS_ITINERARY: u128 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Scenery {
    tuning: Tuning,
    arena: RigidBodyHandle,
    reflectors: Vec<RigidBodyHandle>,
    sensors: Vec<ColliderHandle>,
}

impl Scenery {
    pub fn new(engine: &mut PhysicsWorld, tuning: Tuning, world: &World) -> Self {
        let arena = engine.insert_body(RigidBodyBuilder::fixed());
        if world.scene().arena.edges == Edges::Bounce {
            let (restitution, friction) = (world.scene().edge_restitution, world.scene().edge_friction);
            for (center, shape) in walls_around(world.scene().arena.size) {
                engine.insert_collider(
                    scenery_collider(shape, restitution, friction).translation(center).user_data(Tag::Arena.pack()),
                    Some(arena),
                );
            }
        }
        let indices = 0..world.space().colliders.len() as u32;
        let reflectors = indices.map(|index| insert_reflector(engine, tuning, index, world)).collect();
        Self { tuning, arena, reflectors, sensors: insert_sensors(engine, tuning, world) }
    }

    pub fn replace_all(&mut self, engine: &mut PhysicsWorld, world: &World) {
        for &body in self.reflectors.iter().chain([&self.arena]) {
            engine.remove_body(body);
        }
        self.remove_sensors(engine);
        *self = Self::new(engine, self.tuning, world);
    }

    pub fn replace(&mut self, engine: &mut PhysicsWorld, index: u32, world: &World) {
        engine.remove_body(self.reflectors[index as usize]);
        self.reflectors[index as usize] = insert_reflector(engine, self.tuning, index, world);
    }

    /// Whether a reflector's body was made for an itinerary, and so serves for any other.
    pub fn can_be_driven(&self, engine: &PhysicsWorld, index: u32) -> bool {
        engine.bodies[self.reflectors[index as usize]].user_data == HAS_ITINERARY
    }

    pub fn replace_sensors(&mut self, engine: &mut PhysicsWorld, world: &World) {
        self.remove_sensors(engine);
        self.sensors = insert_sensors(engine, self.tuning, world);
    }

    /// Sends each moving reflector to where it stands when the tick ends.
    pub fn steer(&self, engine: &mut PhysicsWorld, world: &World) {
        let (start, end) = (world.time_at(world.tick() - 1), world.time());
        for (collider, &body) in world.space().colliders.iter().zip(&self.reflectors) {
            let Some(motion) = motion_of(collider) else { continue };
            let body = &mut engine.bodies[body];
            if body.body_type() == RigidBodyType::KinematicPositionBased {
                body.set_next_kinematic_position(isometry(motion.pose(end)));
            } else if motion.next_jump(start) <= end {
                body.set_position(isometry(motion.pose(end)), true);
                body.set_vels(Default::default(), true);
            } else {
                // It is steered and never put in place, since the least jump would part it from what it has stopped.
                let axis = DVec2::new(body.rotation().cos(), body.rotation().sin());
                let error = motion.pose(start).unturn(axis);
                let ahead = if collider.rim.is_some() { 0.0 } else { libm::atan2(error.y, error.x).to_degrees() };
                body.set_linvel((motion.pose(end).origin - body.translation()) / world.dt(), true);
                body.set_angvel((motion.angle(end) - motion.angle(start) - ahead).to_radians() / world.dt(), true);
            }
        }
    }

    fn remove_sensors(&mut self, engine: &mut PhysicsWorld) {
        for sensor in self.sensors.drain(..) {
            engine.remove_collider(sensor);
        }
    }
}

fn insert_reflector(engine: &mut PhysicsWorld, tuning: Tuning, index: u32, world: &World) -> RigidBodyHandle {
    let collider = world.collider(index);
    // Told only where to go, a body gets there in the first substep, and takes the shorter way round.
    let has_itinerary = collider.motion.itinerary().is_some();
    let by_velocity = tuning.has_substeps() || collider.rim.is_some() || has_itinerary;
    let is_off_centre = collider.center != DVec2::ZERO || matches!(collider.outline, Outline::Polyline(_));
    let body = match (motion_of(collider), by_velocity) {
        (None, _) => RigidBodyBuilder::fixed(),
        (_, true) => unhindered(RigidBodyBuilder::kinematic_velocity_based()),
        (_, false) => RigidBodyBuilder::kinematic_position_based(),
    };
    let body = body.user_data(if has_itinerary { HAS_ITINERARY } else { 0 });
    let body = engine.insert_body(body.pose(isometry(collider.motion.pose(world.time()))).can_sleep(false));
    if let Some(shape) = shape_of(&collider.outline) {
        let is_choosy = collider.has_layers() || collider.hits.is_some() || has_a_back(collider);
        let solid = scenery_collider(shape, collider.restitution, collider.friction)
            .translation(collider.center)
            .active_hooks(if is_choosy { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() })
            .user_data(Tag::Reflector(index).pack());
        // A body spins about its centre of mass.
        let about_pivot = MassProperties::new(-collider.center, 1.0, 1.0);
        engine.insert_collider(
            if by_velocity || is_off_centre { solid.mass_properties(about_pivot) } else { solid },
            Some(body),
        );
    }
    body
}

/// How its body moves, if it does.
fn motion_of(collider: &Collider) -> Option<&Motion> {
    collider.rim.as_deref().or(Some(&collider.motion).filter(|motion| !motion.is_still()))
}

/// Without CCD, a sensor sees no more than a test at the tick's end does.
fn insert_sensors(engine: &mut PhysicsWorld, tuning: Tuning, world: &World) -> Vec<ColliderHandle> {
    let zones = (0..).zip(&world.scene().zones).filter(|_| !tuning.no_ccd);
    let sensors = zones.map(|(index, zone)| {
        let pose = isometry(geometry::Pose { origin: zone.center, axis: direction(zone.angle) });
        engine.insert_collider(setup::sensor(zone).position(pose).user_data(Tag::Zone(index).pack()), None)
    });
    sensors.collect()
}

fn isometry(pose: geometry::Pose) -> Pose {
    Pose::from_parts(pose.origin, Rotation::from_cos_sin_unchecked(pose.axis.x, pose.axis.y))
}
