//! The seam at which a user's rule takes the place of the doubling rule in `trigger`.

use glam::DVec2;

use super::ModelError;
use crate::scene::Reflector;
use crate::world::{Missile, Nearest, Solid, World};

/// Decides what a missile does once the trigger has fired.
pub(crate) trait Rule: Send + Sync {
    /// `None` lets the missile pass.
    fn respond(&self, contact: &Contact<'_>) -> Result<Option<Response>, ModelError>;
}

/// A missile that has just come to overlap a reflector.
pub(crate) struct Contact<'a> {
    pub missile: &'a Missile,
    pub layer: &'a str,
    /// As it was at time 0: `reflector.pose(time)` says where it is now.
    pub reflector: &'a Reflector,
    pub nearest: Nearest,
    pub surface_velocity: DVec2,
    pub time: f64,
    pub dt: f64,
    pub(super) solid: &'a Solid,
    pub(super) rounding: f64,
}

impl<'a> Contact<'a> {
    #[inline(always)]
    pub(super) fn new(missile: &'a Missile, reflector: u32, time: f64, dt: f64, world: &'a World) -> Self {
        Self {
            missile,
            layer: world.layer_name(missile.layer),
            reflector: &world.scene().reflectors[reflector as usize],
            nearest: world.nearest(reflector, missile.position, time),
            surface_velocity: world.surface_velocity(reflector, missile.position, time),
            time,
            dt,
            solid: world.solid(reflector),
            rounding: world.layout().rounding,
        }
    }
}

/// The missile just after a bounce.
pub(crate) struct Response {
    pub position: DVec2,
    pub velocity: DVec2,
}
