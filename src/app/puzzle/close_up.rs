//! The slow-motion close-up on a winning shot.

use glam::DVec2;

use super::round::Round;
use crate::app::feel::decay;
use crate::draw::Camera;

/// It lets go this many real seconds after the win.
const LINGER: f64 = 0.5;
const SLOWEST: f64 = 0.16;
const MAGNIFICATION: f64 = 1.9;
/// How quickly it eases in and out, as a rate of decay a second.
const EASING: f64 = 6.0;

#[derive(Default)]
pub struct CloseUp {
    place: DVec2,
    /// From 0, for the whole arena at full speed, to 1.
    depth: f64,
}

impl CloseUp {
    /// Lets `seconds` pass, and returns the share of full speed at which the game should run.
    pub fn advance(&mut self, seconds: f64, round: &Round) -> f64 {
        let win = round.win.filter(|_| round.is_winning() && round.ended_for < LINGER);
        self.place = win.map_or(self.place, |win| win.place);
        let goal = f64::from(u8::from(win.is_some()));
        self.depth = goal + (self.depth - goal) * decay(EASING, seconds);
        1.0 + (SLOWEST - 1.0) * self.depth
    }

    pub fn frame(&self, whole: Camera) -> Camera {
        let zoom = whole.zoom * (1.0 + (MAGNIFICATION - 1.0) * self.depth);
        Camera { center: whole.center.lerp(self.place, 0.7 * self.depth), zoom, ..whole }
    }
}
