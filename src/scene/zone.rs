//! What notices or absorbs missiles.

use glam::DVec2;

use super::hue::piece_keys;
use super::keys::{Choice, Keys, Visitor, numbered_name, shape_keys};
use super::limits::AREA;
use super::{Hue, Role};
use crate::geometry::Rectangle;
use crate::shape::{BoxShape, Primitive};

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
    /// Whether pictures show how many missiles have come into it.
    pub counter: bool,
    /// Its colour.
    pub color: Option<Hue>,
    /// Whether it starts switched off.
    pub off: bool,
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
        Self {
            name: name.into(),
            center,
            size,
            angle: 0.0,
            effect: Effect::Watch,
            tolerance: None,
            role: None,
            counter: false,
            color: None,
            off: false,
        }
    }

    /// Its outline.
    pub fn rectangle(&self) -> Rectangle {
        Rectangle::new(self.center, self.size, self.angle)
    }

    /// The box that has its keys and handles.
    pub(crate) fn primitive(&self) -> BoxShape {
        BoxShape { center: self.center, size: self.size, angle: self.angle }
    }

    /// Changes its place, size or angle through its [`primitive`](Self::primitive).
    pub(crate) fn reshape<R>(&mut self, change: impl FnOnce(&mut dyn Primitive) -> R) -> R {
        let mut primitive = self.primitive();
        let result = change(&mut primitive);
        BoxShape { center: self.center, size: self.size, angle: self.angle } = primitive;
        result
    }

    /// The tolerance in force.
    pub(crate) fn slack(&self) -> f64 {
        self.tolerance.unwrap_or(Self::RELATIVE_TOLERANCE * self.size.x * self.size.y)
    }
}

impl Keys for Zone {
    fn blank() -> Self {
        Self::new("", DVec2::ZERO, DVec2::ONE)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        numbered_name(visit, &mut self.name, "zone");
        self.reshape(|shape| shape_keys(shape, visit));
        visit.optional("effect", &mut self.effect, Effect::Watch, (), "Whether it reports missiles, or removes them.");
        let about =
            "The slack of `trigger`'s area-sum test, as an area. By default, 1e-9 of its own; classically, 0.1.";
        visit.optional("tolerance", &mut self.tolerance, None, AREA, about);
        let about =
            "In a level, a target must be reached and a gem earns a star. Any other absorbing zone is a hazard.";
        visit.optional("role", &mut self.role, None, (), about);
        visit.added("counter", &mut self.counter, false, (), "Whether it shows how many missiles have come into it.");
        piece_keys(visit, &mut self.color, &mut self.off);
    }
}

impl Choice for Effect {
    const CHOICES: &[(&str, Self)] = &[("watch", Self::Watch), ("absorb", Self::Absorb)];
}
