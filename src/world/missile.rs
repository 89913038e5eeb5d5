//! A missile in flight.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Layer;
use crate::geometry::tolerance::TOUCHING_DEPTH;

/// A missile at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
// What a test for a collision reads comes first, and fits one cache line of a flight. Each vector is one
// 16-byte piece of a copy: reading one that straddles two stalls the processor at every contact.
#[repr(C)]
pub struct Missile {
    /// Its centre.
    pub position: DVec2,
    /// Units a second.
    pub velocity: DVec2,
    /// From its centre to its rim.
    pub radius: f64,
    /// Matters when missiles collide.
    pub mass: f64,
    /// Degrees a second, counter-clockwise. Only friction and drag change it.
    pub spin: f64,
    /// Its number, from 0 in firing order.
    pub id: u32,
    /// Decides which reflectors it meets.
    pub layer: Layer,
}

impl Missile {
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.position.distance(other.position) < self.radius + other.radius
    }

    /// A shade smaller, so that what it only touches it does not overlap.
    pub(crate) fn less_touching_depth(self) -> Self {
        Self { radius: self.radius * (1.0 - TOUCHING_DEPTH), ..self }
    }
}
