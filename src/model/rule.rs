//! The seam at which a user's rule takes the place of the doubling rule in `trigger`.

use glam::DVec2;

use super::ModelError;
use crate::world::{Collider, Missile, Nearest, World};

/// Decides what a missile does once the trigger has fired.
pub(crate) trait Rule: Send + Sync {
    /// `None` lets the missile pass.
    fn respond(&self, contact: &Contact<'_>) -> Result<Option<Response>, ModelError>;
}

/// A missile that has just come to overlap a reflector.
pub(crate) struct Contact<'a> {
    pub missile: &'a Missile,
    pub world: &'a World,
    /// The reflector's.
    pub index: u32,
    pub nearest: Nearest,
    pub surface_velocity: DVec2,
    pub time: f64,
    pub dt: f64,
    pub(super) collider: &'a Collider,
    pub(super) rounding: f64,
}

impl<'a> Contact<'a> {
    #[inline(always)]
    pub(super) fn new(missile: &'a Missile, reflector: u32, time: f64, dt: f64, world: &'a World) -> Self {
        Self {
            missile,

            index: reflector,
            world,
            nearest: world.nearest(reflector, missile.position, time),
            surface_velocity: world.surface_velocity(reflector, missile.position, time),
            time,
            dt,
            collider: world.collider(reflector),
            rounding: world.space().rounding,
        }
    }
}

/// The missile just after a bounce.
pub(crate) struct Response {
    pub position: DVec2,
    pub velocity: DVec2,
}
