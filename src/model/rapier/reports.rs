//! What Rapier tells during a step.

use std::sync::Mutex;

use glam::DVec2;
use rapier2d_f64::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, PhysicsWorld, RigidBody, RigidBodyBuilder,
    RigidBodyHandle, RigidBodySet, SoftBodySet, SoftBodyTearEvent,
};
use serde::{Deserialize, Serialize};

use super::contacts::Tag;
use crate::world::Object;

/// What a missile met, and its state in the substep in which it did.
pub(super) struct Report {
    pub missile: u32,
    pub object: Object,
    /// Seconds from the start of the tick to that of the substep.
    pub elapsed: f64,
    /// As the substep starts.
    pub position: DVec2,
    /// As it ends.
    pub velocity: DVec2,
    /// As it ends, in degrees a second, if it is free to turn.
    pub spin: Option<f64>,
    pub kind: ReportKind,
}

pub(super) enum ReportKind {
    /// Rapier has no bounce event, so a contact force stands for one.
    Push { impulse: f64 },
    /// A sensor noticed the missile's centre, which was on its way by `travel`.
    Sensed { travel: DVec2 },
}

/// In degrees a second, if the body is free to turn.
pub(super) fn spin_of(body: &RigidBody) -> Option<f64> {
    (!body.is_rotation_locked()).then(|| body.angvel().to_degrees())
}

/// Rapier does not say which substep an event is from. This body moves one unit a second, so its place tells.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stopwatch(RigidBodyHandle);

impl Stopwatch {
    pub fn new(engine: &mut PhysicsWorld) -> Self {
        Self(engine.insert_body(RigidBodyBuilder::kinematic_velocity_based().linvel(DVec2::X).can_sleep(false)))
    }

    fn read(self, bodies: &RigidBodySet) -> f64 {
        bodies[self.0].translation().x
    }
}

/// One step's reports.
pub(super) struct Reports {
    list: Mutex<Vec<Report>>,
    /// With its reading as the step starts.
    stopwatch: Option<(Stopwatch, f64)>,
}

impl Reports {
    pub fn new(engine: &PhysicsWorld, stopwatch: Option<Stopwatch>) -> Self {
        Self { list: Mutex::default(), stopwatch: stopwatch.map(|watch| (watch, watch.read(&engine.bodies))) }
    }

    /// By missile, then by substep, then in scene order.
    pub fn sorted(self) -> Vec<Report> {
        let mut list = self.list.into_inner().unwrap_or_default();
        list.sort_by(|a, b| {
            a.missile.cmp(&b.missile).then(a.elapsed.total_cmp(&b.elapsed)).then(a.object.cmp(&b.object))
        });
        list
    }

    /// Adds a report for each of the `pair` that is a missile. With no `impulse`, the other is a sensor.
    fn add(&self, bodies: &RigidBodySet, colliders: &ColliderSet, pair: [ColliderHandle; 2], impulse: Option<f64>) {
        let [Some(one), Some(other)] = pair.map(|handle| colliders.get(handle)) else { return };
        let elapsed = self.stopwatch.map_or(0.0, |(watch, start)| watch.read(bodies) - start);
        for (own, met) in [(one, other), (other, one)] {
            if let (Tag::Missile(missile, _), Some(body), Ok(mut list)) = (Tag::of(own), own.parent(), self.list.lock())
            {
                let body = &bodies[body];
                let (position, velocity, spin) = (body.translation(), body.linvel(), spin_of(body));
                let kind = match impulse {
                    Some(impulse) => ReportKind::Push { impulse },
                    None => ReportKind::Sensed { travel: body.next_position().translation - position },
                };
                list.push(Report { missile, object: Tag::of(met).object(), elapsed, position, velocity, spin, kind });
            }
        }
    }
}

impl EventHandler for Reports {
    fn handle_contact_force_event(
        &self,
        dt: f64,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        pair: &ContactPair,
        force: f64,
    ) {
        self.add(bodies, colliders, [pair.collider1, pair.collider2], Some(force * dt));
    }

    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        if let CollisionEvent::Started(one, other, _) = event {
            self.add(bodies, colliders, [one, other], None);
        }
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
