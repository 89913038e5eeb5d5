//! The seam at which a user's rule takes the place of the ordinary bounce.

use std::fmt;
use std::sync::Arc;

use glam::DVec2;

use super::{Budget, Missile, Nearest, Object, World};

/// Decides what a missile does at a contact.
pub(crate) trait Rule: Send + Sync {
    /// `None` lets the missile pass. A rule that may be slow says what it has spent.
    fn respond(&self, contact: &Contact<'_>, budget: &mut Budget) -> Result<Option<Response>, ModelError>;

    /// Whether it is asked at a closed arena's edges too.
    fn sees_edges(&self) -> bool {
        false
    }
}

impl fmt::Debug for dyn Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a rule")
    }
}

/// A missile that has just come to overlap a reflector or, under `+swept`, to touch one.
pub struct Contact<'a> {
    /// As it is now, at the end of its move.
    pub missile: &'a Missile,
    /// The scene and the clock.
    pub world: &'a World,
    /// The reflector's index in the scene, or [`Contact::EDGE`].
    pub index: u32,
    /// How the missile's centre stands to the reflector: its distance and the normal.
    pub nearest: Nearest,
    /// The reflector's velocity where the missile is.
    pub surface_velocity: DVec2,
    /// Seconds since the start.
    pub time: f64,
    /// The length of the move, in seconds.
    pub dt: f64,
}

impl<'a> Contact<'a> {
    /// The `index` of a closed arena's edge, which a Rust rule meets only under `+swept`.
    pub const EDGE: u32 = u32::MAX;

    #[inline(always)]
    pub(crate) fn new(missile: &'a Missile, reflector: u32, time: f64, dt: f64, world: &'a World) -> Self {
        Self {
            missile,
            index: reflector,
            world,
            nearest: world.nearest(reflector, missile.position, time),
            surface_velocity: world.surface_velocity(reflector, missile.position, time),
            time,
            dt,
        }
    }

    /// With the arena's edge that has this inward `normal`.
    pub(crate) fn at_edge(missile: &'a Missile, normal: DVec2, time: f64, world: &'a World) -> Self {
        let nearest = Nearest { distance: missile.radius, normal, aim: missile.position - normal * missile.radius };
        Self { missile, index: Self::EDGE, world, nearest, surface_velocity: DVec2::ZERO, time, dt: world.dt() }
    }

    /// The reflector, or the arena.
    pub fn object(&self) -> Object {
        if self.index == Self::EDGE { Object::Arena } else { Object::Reflector(self.index) }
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

/// Why a model cannot be named, built or stepped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub String);

impl World {
    /// A copy in which `rule` answers every exact contact.
    pub(crate) fn ruled_by(&self, rule: Arc<dyn Rule>) -> Self {
        Self { rule: Some(rule), ..self.clone() }
    }

    #[inline]
    pub(crate) fn rule(&self) -> Option<&dyn Rule> {
        self.rule.as_deref()
    }
}
