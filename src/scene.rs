//! What stands in the arena before anything moves, and its TOML form.

mod check;
mod edit;
mod emitter;
pub(crate) mod format;
mod goal;
pub(crate) mod limits;
mod reflector;
mod zone;

use glam::DVec2;

pub use check::Invalid;
pub use edit::{Edit, Item, Kind, Settings};
pub use emitter::{Emitter, Shot};
pub use goal::{Goal, Physics, Piece, PieceShape, Role};
pub use reflector::{Reflector, Shape};
pub use zone::{Effect, Zone};

use crate::geometry::Aabb;

/// An arena with its reflectors, zones and missiles. Angles are degrees counter-clockwise from +x; y is up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Its title.
    pub name: String,
    /// A sentence on what to watch.
    pub description: String,
    /// Ticks a second.
    pub tick_rate: f64,
    /// The acceleration of missiles.
    pub gravity: DVec2,
    /// Whether missiles bounce off one another.
    pub missiles_collide: bool,
    /// The bounds of the world.
    pub arena: Arena,
    /// What missiles bounce off.
    pub reflectors: Vec<Reflector>,
    /// What notices or absorbs missiles.
    pub zones: Vec<Zone>,
    /// Missiles fired at time 0.
    pub missiles: Vec<Shot>,
    /// Sources of volleys.
    pub emitters: Vec<Emitter>,
    /// What makes it a level.
    pub goal: Option<Goal>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            name: "untitled".into(),
            description: String::new(),
            tick_rate: 60.0,
            gravity: DVec2::ZERO,
            missiles_collide: false,
            arena: Arena { size: DVec2::new(32.0, 18.0), edges: Edges::Bounce },
            reflectors: Vec::new(),
            zones: Vec::new(),
            missiles: Vec::new(),
            emitters: Vec::new(),
            goal: None,
        }
    }
}

/// The bounds of the world, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arena {
    /// Full width and height.
    pub size: DVec2,
    /// What its edges do.
    pub edges: Edges,
}

impl Arena {
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::centered(DVec2::ZERO, self.size)
    }
}

/// What the arena's edges do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// A missile bounces when its rim meets one.
    Bounce,
    /// A missile is removed once its centre is outside.
    Open,
}
