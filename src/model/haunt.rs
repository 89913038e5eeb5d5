//! Where a flight goes, in few enough bytes that a drag can test every one in each tick.

use glam::{DVec2, Vec2};

use super::flight::Flight;
use crate::geometry::Aabb;
use crate::world::World;

/// A box around a flight as far as its next event, noted under the alarm that it then had.
#[derive(Clone, Copy)]
pub(super) struct Haunt {
    min: Vec2,
    max: Vec2,
    alarm: f32,
}

impl Haunt {
    pub const UNKNOWN: Self = Self { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY, alarm: f32::NAN };

    pub fn of(flight: &Flight, alarm: f32, world: &World) -> Self {
        let sweep = flight.sweep(world);
        if !sweep.horizon.is_finite() {
            return Self { alarm, ..Self::UNKNOWN };
        }
        Self { alarm, ..Self::around(sweep.path.bounds(0.0, sweep.horizon).grown(sweep.radius)) }
    }

    /// Rounded outwards, with room for the rounding of a contact.
    pub fn around(bounds: Aabb) -> Self {
        const SPARE: f64 = 1e-4;
        let spare: DVec2 = SPARE * (bounds.min.abs() + bounds.max.abs());
        Self { min: (bounds.min - spare).as_vec2(), max: (bounds.max + spare).as_vec2(), alarm: f32::NAN }
    }

    /// Whether its flight is sure to be the same one: its alarm has neither changed nor rung.
    #[inline]
    pub fn is_current(&self, alarm: f32, now: f32) -> bool {
        self.alarm == alarm && alarm > now
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}
