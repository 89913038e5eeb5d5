//! The seam at which a user's rule takes the place of the doubling rule in `trigger`.

use glam::DVec2;

use super::ModelError;
use crate::world::{Budget, Collider, Missile, Nearest, World};

/// Decides what a missile does once the trigger has fired.
pub(crate) trait Rule: Send + Sync {
    /// `None` lets the missile pass. A rule that may be slow says what it has spent.
    fn respond(&self, contact: &Contact<'_>, budget: &mut Budget) -> Result<Option<Response>, ModelError>;

    /// Whether it is the doubling rule with no remedy.
    fn is_bare(&self) -> bool {
        false
    }
}

/// A missile that has just come to overlap a reflector.
pub struct Contact<'a> {
    /// As it is now, at the end of its move.
    pub missile: &'a Missile,
    /// The scene and the clock.
    pub world: &'a World,
    /// The reflector's index in the scene.
    pub index: u32,
    /// How the missile's centre stands to the reflector: its distance and the normal.
    pub nearest: Nearest,
    /// The reflector's velocity where the missile is.
    pub surface_velocity: DVec2,
    /// Seconds since the start.
    pub time: f64,
    /// The length of the move, in seconds.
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Response {
    /// Its centre.
    pub position: DVec2,
    /// Units a second.
    pub velocity: DVec2,
}
