//! The seam at which a user's rule takes the place of the doubling rule in `trigger`.

use glam::DVec2;

use super::ModelError;
use crate::scene::Reflector;
use crate::world::{Missile, Nearest};

/// Decides what a missile does once the trigger has fired.
pub(crate) trait Rule: Send + Sync {
    fn respond(&self, contact: &Contact<'_>) -> Result<Response, ModelError>;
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
}

/// The missile just after. If both are as they were, there was no bounce.
pub(crate) struct Response {
    pub position: DVec2,
    pub velocity: DVec2,
}
