//! A missile in flight.

use glam::DVec2;

/// A missile at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Missile {
    /// Its number, from 0 in firing order.
    pub id: u32,
    /// Its centre.
    pub position: DVec2,
    /// Units a second.
    pub velocity: DVec2,
    /// Its size.
    pub radius: f64,
    /// Matters when missiles collide.
    pub mass: f64,
    /// Decides which reflectors it meets.
    pub layer: Layer,
}

/// Stands for a layer's name; [`World::layer_name`](super::World::layer_name) spells it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layer(pub(crate) u32);
