//! What notices or absorbs missiles.

use glam::DVec2;

use super::Role;
use crate::geometry::Rectangle;

/// A rotated rectangle, tested against a missile's centre.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// What events call it.
    pub name: String,
    /// Its middle.
    pub center: DVec2,
    /// Full width and height.
    pub size: DVec2,
    /// Its turn.
    pub angle: f64,
    /// What it does to a missile.
    pub effect: Effect,
    /// The slack of the area-sum test, in area units; `None` is 1e-9 of its area.
    pub tolerance: Option<f64>,
    /// What it is to the player of a level.
    pub role: Option<Role>,
}

/// What a zone does to a missile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Reports it entering and leaving.
    Watch,
    /// Removes it.
    Absorb,
}

impl Zone {
    /// The default tolerance, as a share of the area.
    pub(crate) const RELATIVE_TOLERANCE: f64 = 1e-9;

    /// An upright zone that watches.
    pub fn new(name: impl Into<String>, center: DVec2, size: DVec2) -> Self {
        Self { name: name.into(), center, size, angle: 0.0, effect: Effect::Watch, tolerance: None, role: None }
    }

    /// Its outline.
    pub fn rectangle(&self) -> Rectangle {
        Rectangle::new(self.center, self.size, self.angle)
    }

    /// The tolerance in force.
    pub(crate) fn slack(&self) -> f64 {
        self.tolerance.unwrap_or(Self::RELATIVE_TOLERANCE * self.size.x * self.size.y)
    }
}
