//! A fixed-timestep accumulator: it turns frames of any length into whole ticks.

/// A frame makes at most this many ticks: a scene that cannot keep up runs slow, and the window stays alive.
const MAX_TICKS: f64 = 2000.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Pacer {
    /// The part of a tick that has passed and is not yet simulated.
    accumulator: f64,
}

impl Pacer {
    /// How many ticks are due once `seconds` more have passed.
    pub fn advance(&mut self, seconds: f64, tick_rate: f64) -> u32 {
        let due = (self.accumulator + seconds * tick_rate).min(MAX_TICKS);
        self.accumulator = due.fract();
        due as u32
    }

    /// How far through the last tick to draw, from 0 to 1.
    pub fn between(self) -> f64 {
        self.accumulator
    }
}
