//! Motion under an acceleration that decays as `exp(-drag t)`. Linear drag gives just that, with or without gravity.

use super::roots::{falling_root_from, first_descent};
use super::tolerance::DRAG_LASTS;

/// What has come of a unit acceleration after some time.
#[derive(Clone, Copy)]
pub(crate) struct Decay {
    /// The share of it that is left.
    pub left: f64,
    /// The velocity that it has added; with no drag, `t`.
    pub velocity: f64,
    /// The distance that it has added; with no drag, `t² / 2`.
    pub distance: f64,
}

impl Decay {
    pub fn after(time: f64, drag: f64) -> Self {
        /// Under this many time constants the closed forms cancel, and the series below is good to the last bit.
        const SHORT: f64 = 0.25;
        const SERIES: [f64; 12] = {
            let (mut terms, mut power) = ([0.5; 12], 1);
            while power < terms.len() {
                terms[power] = -terms[power - 1] / (power + 2) as f64;
                power += 1;
            }
            terms
        };
        let constants = drag * time;
        if constants.abs() < SHORT {
            let distance = SERIES.iter().rev().fold(0.0, |sum, term| sum * constants + term) * time * time;
            let velocity = time - drag * distance;
            return Self { left: 1.0 - drag * velocity, velocity, distance };
        }
        let left = libm::exp(-constants);
        let velocity = (1.0 - left) / drag;
        Self { left, velocity, distance: (time - velocity) / drag }
    }

    /// When a unit acceleration has added `velocity`, if it ever does.
    #[inline]
    pub fn time_to_add(velocity: f64, drag: f64) -> Option<f64> {
        if drag == 0.0 {
            Some(velocity)
        } else {
            (drag * velocity < 1.0).then(|| -libm::log1p(-drag * velocity) / drag)
        }
    }
}

/// One coordinate of a path, such as its gap to a line. It turns at most once.
#[derive(Clone, Copy)]
pub(crate) struct Coordinate {
    pub value: f64,
    pub rate: f64,
    pub acceleration: f64,
    pub drag: f64,
}

impl Coordinate {
    /// As [`first_descent`]. Under drag it looks no further than a flight lasts.
    #[inline(always)]
    pub fn first_descent(self, depth: f64) -> Option<f64> {
        let without_drag = first_descent(self.value, self.rate, self.acceleration, depth);
        if self.drag == 0.0 || self.acceleration == 0.0 { without_drag } else { self.descent(depth, without_drag) }
    }

    #[inline(never)]
    fn descent(self, depth: f64, guess: Option<f64>) -> Option<f64> {
        let (early, late) = match (self.rate >= 0.0, self.acceleration < 0.0) {
            (true, false) => return None,
            (true, true) => (self.turn()?, self.end()),
            (false, true) => (0.0, self.end()),
            (false, false) => (0.0, self.turn().unwrap_or(self.end())),
        };
        match self.at(early).0 {
            top if top <= 0.0 => (top >= -depth).then_some(early),
            _ => (self.at(late).0 < 0.0).then(|| falling_root_from(guess, early, late, |time| self.at(time))),
        }
    }

    /// Under drag, the stretch of a flight in which it is under zero, given an acceleration that is positive.
    pub(super) fn dip(self) -> Option<[f64; 2]> {
        let lowest = if self.rate < 0.0 { self.turn().unwrap_or(self.end()) } else { 0.0 };
        (self.at(lowest).0 < 0.0).then(|| {
            let arrives = (self.value > 0.0).then(|| falling_root_from(None, 0.0, lowest, |time| self.at(time)));
            let mirrored = |time| (-self.at(time).0, -self.at(time).1);
            let departs = (self.at(self.end()).0 > 0.0).then(|| falling_root_from(None, lowest, self.end(), mirrored));
            [arrives.unwrap_or(f64::NEG_INFINITY), departs.unwrap_or(f64::INFINITY)]
        })
    }

    /// The value and the rate.
    fn at(self, time: f64) -> (f64, f64) {
        let Decay { velocity, distance, .. } = Decay::after(time, self.drag);
        (self.value + self.rate * time + self.acceleration * distance, self.rate + self.acceleration * velocity)
    }

    fn turn(self) -> Option<f64> {
        Decay::time_to_add(-self.rate / self.acceleration, self.drag).filter(|&turn| turn < self.end())
    }

    fn end(self) -> f64 {
        DRAG_LASTS / self.drag
    }
}
