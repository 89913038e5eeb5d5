//! The slow-motion close-up on a winning shot.

use glam::DVec2;

use crate::app::feel::decay;
use crate::draw::Camera;

/// The share of full speed at its slowest, and how much larger the picture grows.
const SLOWEST: f64 = 0.12;
const MAGNIFICATION: f64 = 2.1;
/// As rates of decay a second: how quickly time slows, and how quickly all else eases.
const BRAKING: f64 = 14.0;
const EASING: f64 = 5.0;

#[derive(Default)]
pub struct CloseUp {
    place: DVec2,
    /// From 0, for the whole arena at full speed, to 1. Time slows sooner than the picture grows.
    slowness: f64,
    depth: f64,
}

impl CloseUp {
    /// Lets real `seconds` pass, closing in on a place, or else letting go.
    pub fn advance(&mut self, seconds: f64, place: Option<DVec2>) {
        let (goal, rate) = if place.is_some() { (1.0, BRAKING) } else { (0.0, EASING) };
        self.place = place.unwrap_or(self.place);
        self.slowness = goal + (self.slowness - goal) * decay(rate, seconds);
        self.depth = goal + (self.depth - goal) * decay(EASING, seconds);
    }

    /// How far it has taken over the window, from 0 to 1.
    pub fn depth(&self) -> f64 {
        self.depth
    }

    /// The share of full speed at which the game should run.
    pub fn pace(&self) -> f64 {
        1.0 + (SLOWEST - 1.0) * self.slowness
    }

    pub fn frame(&self, whole: Camera) -> Camera {
        let zoom = whole.zoom * (1.0 + (MAGNIFICATION - 1.0) * self.depth);
        Camera { center: whole.center.lerp(self.place, 0.8 * self.depth), zoom, ..whole }
    }
}
