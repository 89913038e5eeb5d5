//! A held missile during one step.

use glam::DVec2;

use crate::world::{Layer, Missile};

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub velocity: DVec2,
    /// Radians a second.
    pub spin: f64,
    pub radius: f64,
    pub inverse_mass: f64,
    /// As the step starts.
    pub position: DVec2,
    /// As it ends.
    pub end: DVec2,
    pub id: u32,
    pub layer: Layer,
    /// It starts the step overlapping nothing, so the exact engine could take it.
    pub is_clear: bool,
    /// The sum of the speeds that its contacts push it by.
    pub support: f64,
    /// How many other missiles push on it.
    pub pressed_by: u32,
    /// A moving reflector that is close to it.
    pub pusher: Option<u32>,
    /// The deepest overlap that it is left with.
    pub end_depth: f64,
}

impl Body {
    pub fn new(missile: &Missile) -> Self {
        let Missile { id, layer, position, velocity, radius, mass, spin } = *missile;
        Self {
            velocity,
            spin: spin.to_radians(),
            radius,
            inverse_mass: 1.0 / mass,
            position,
            end: position,
            id,
            layer,
            is_clear: true,
            support: 0.0,
            pressed_by: 0,
            pusher: None,
            end_depth: 0.0,
        }
    }

    /// How far it goes in the step.
    pub fn travel(&self) -> f64 {
        self.position.distance(self.end)
    }

    /// Whether it moves by less than `radii` in `seconds`.
    pub fn is_slow(&self, radii: f64, seconds: f64) -> bool {
        self.velocity.length() * seconds < radii * self.radius
    }
}
