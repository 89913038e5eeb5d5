//! One row of a log, as a missile in the scene.

use crate::study::allowance::{Precision, contact_reach};
use crate::study::{BodyState, Spread};
use crate::world::{Missile, World};

/// A missile at the end of a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub tick: u64,
    pub time: f64,
    pub missile: Missile,
    pub has_velocity: bool,
    /// It did not fly here from its last row: it is new, respawned or parked.
    pub is_first: bool,
    pub precision: Precision,
}

impl Point {
    pub fn state(&self) -> BodyState {
        BodyState::of(&self.missile, self.time)
    }

    /// The speed of its straight step to `next`.
    pub fn pace(&self, next: &Self) -> f64 {
        self.missile.position.distance(next.missile.position) / (next.time - self.time)
    }

    pub fn is_followed_by(&self, next: &Self) -> bool {
        self.missile.id == next.missile.id && self.tick + 1 == next.tick && !next.is_first
    }

    pub fn is_near_solid(&self, world: &World) -> bool {
        let margin = contact_reach(self.missile.radius) + 2.0 * self.precision.position;
        world.is_near_solid(&self.missile, margin, self.time)
    }
}

/// The middle of some values.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Spread::of(values).map(|spread| spread.median)
}
