//! The slow-motion close-up on a winning shot.

use glam::DVec2;

use crate::app::feel::decay;
use crate::draw::Camera;
use crate::game::puzzle::Attempt;

/// It starts this many seconds of play before the win, and lets go this many real seconds after.
const LEAD: f64 = 0.3;
const LINGER: f64 = 0.5;
const SLOWEST: f64 = 0.16;
const MAGNIFICATION: f64 = 1.9;
/// How quickly it eases in and out, as a rate of decay a second.
const EASING: f64 = 6.0;

#[derive(Default)]
pub struct CloseUp {
    /// The tick at which the level is going to be won.
    win: Option<u64>,
    place: DVec2,
    /// From 0, for the whole arena at full speed, to 1.
    depth: f64,
}

impl CloseUp {
    /// Says when and where the level is going to be won, if it is.
    pub fn expect(&mut self, win: Option<(u64, DVec2)>) {
        self.win = win.map(|(tick, _)| tick);
        self.place = win.map_or(self.place, |(_, place)| place);
    }

    /// Lets `seconds` pass, and returns the share of full speed at which the game should run.
    pub fn advance(&mut self, seconds: f64, attempt: &Attempt, ended_for: f64) -> f64 {
        let lead = (LEAD * attempt.level().scene().tick_rate) as u64;
        let wanted = self.win.is_some_and(|win| attempt.tick() + lead >= win) && ended_for < LINGER;
        let goal = f64::from(u8::from(wanted));
        self.depth = goal + (self.depth - goal) * decay(EASING, seconds);
        1.0 + (SLOWEST - 1.0) * self.depth
    }

    pub fn frame(&self, whole: Camera) -> Camera {
        let zoom = whole.zoom * (1.0 + (MAGNIFICATION - 1.0) * self.depth);
        Camera { center: whole.center.lerp(self.place, 0.7 * self.depth), zoom, ..whole }
    }
}
