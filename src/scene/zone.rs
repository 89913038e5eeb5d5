//! What notices or absorbs missiles.

use glam::DVec2;

use super::hue::piece_keys;
use super::keys::{Choice, Keys, Visitor, numbered_name};
use super::limits::{ANGLE, AREA, COORDINATE, SIZE};
use super::{Hue, Role};
use crate::geometry::{Rectangle, Region};
use crate::shape::{BoxShape, Contour, Primitive};

/// A rotated rectangle or a disc, tested against a missile's centre.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// What events call it.
    pub name: String,
    /// Its middle.
    pub center: DVec2,
    /// Full width and height. A round zone ignores it.
    pub size: DVec2,
    /// Makes it round.
    pub radius: Option<f64>,
    /// Its turn, in degrees counter-clockwise.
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
            radius: None,
            angle: 0.0,
            effect: Effect::Watch,
            tolerance: None,
            role: None,
            counter: false,
            color: None,
            off: false,
        }
    }

    /// A round zone that watches.
    pub fn round(name: impl Into<String>, center: DVec2, radius: f64) -> Self {
        Self { radius: Some(radius), ..Self::new(name, center, DVec2::ONE) }
    }

    /// Its outline, or the square around a round one.
    pub fn rectangle(&self) -> Rectangle {
        Rectangle::new(self.center, self.extent(), self.angle)
    }

    /// Its full width and height, whatever its shape.
    pub(crate) fn extent(&self) -> DVec2 {
        self.radius.map_or(self.size, |radius| DVec2::splat(2.0 * radius))
    }

    /// The area that it covers.
    pub(crate) fn region(&self) -> Region {
        match self.radius {
            Some(radius) => Region::Disc { center: self.center, radius },
            None => Region::Rectangle(self.rectangle()),
        }
    }

    /// What is drawn.
    pub(crate) fn contour(&self) -> Contour {
        match self.radius {
            Some(radius) => Contour::Circle { center: self.center, radius },
            None => self.primitive().contour(),
        }
    }

    /// The box that has a rectangular zone's handles, and any zone's place and turn.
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
        self.tolerance.unwrap_or(match self.radius {
            Some(_) => Self::RELATIVE_TOLERANCE * self.region().area(),
            None => Self::RELATIVE_TOLERANCE * self.size.x * self.size.y,
        })
    }
}

impl Keys for Zone {
    fn blank() -> Self {
        Self::new("", DVec2::ZERO, DVec2::ONE)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        numbered_name(visit, &mut self.name, "zone");
        visit.required("center", &mut self.center, COORDINATE, "Its middle.");
        visit.since(3, "radius", &mut self.radius, None, SIZE, "In place of `size`, makes it round.");
        if self.radius.is_none() {
            // To the schema it is optional, since a round zone has none.
            let (mut size, about) = (Some(self.size), "Full width and height, unless it has a `radius`.");
            visit.optional("size", &mut size, None, SIZE, about);
            match size {
                Some(size) => self.size = size,
                None => visit.required("size", &mut self.size, SIZE, about),
            }
        }
        visit.optional("angle", &mut self.angle, 0.0, ANGLE, "Its turn, in degrees counter-clockwise.");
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
