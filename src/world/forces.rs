//! What acts on a missile between two contacts.

use glam::DVec2;

use super::Missile;
use crate::geometry::tolerance::DRAG_LASTS;
use crate::geometry::{Decay, Path};
use crate::scene::Scene;

/// A scene's gravity, drag and rolling resistance. The last never comes with either of the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Forces {
    pub gravity: DVec2,
    /// A second.
    pub drag: f64,
    /// The speed lost each second.
    pub rolling_resistance: f64,
}

impl Forces {
    #[inline]
    pub fn of(&Scene { gravity, drag, rolling_resistance, .. }: &Scene) -> Self {
        Self { gravity, drag, rolling_resistance }
    }

    /// Whether there is anything but gravity.
    #[inline]
    pub fn resist(&self) -> bool {
        self.drag + self.rolling_resistance > 0.0
    }

    /// The acceleration of a missile that has this velocity.
    #[inline]
    pub fn acceleration(&self, velocity: DVec2) -> DVec2 {
        if !self.resist() {
            return self.gravity;
        }
        self.gravity - velocity * self.drag - velocity.normalize_or_zero() * self.rolling_resistance
    }

    /// A missile's free flight, which holds until it [settles](Self::settles_after).
    #[inline]
    pub fn path(&self, &Missile { position: origin, velocity, .. }: &Missile) -> Path {
        let drag = if self.drag > 0.0 && !self.leave_at_rest(velocity) { self.drag } else { 0.0 };
        Path { origin, velocity, acceleration: self.acceleration(velocity), drag }
    }

    /// The seconds until a missile that sets out at `velocity` stops, or falls at its terminal velocity.
    #[inline]
    pub fn settles_after(&self, velocity: DVec2) -> f64 {
        if !self.resist() || self.leave_at_rest(velocity) {
            f64::INFINITY
        } else if self.drag > 0.0 {
            DRAG_LASTS / self.drag
        } else {
            velocity.length() / self.rolling_resistance
        }
    }

    /// Whether they only slow a missile down along its line.
    #[inline]
    pub fn only_slow(&self) -> bool {
        self.resist() && self.gravity == DVec2::ZERO
    }

    /// If they only slow it: how long a missile that `settles` after some seconds takes to go as far as it would in
    /// `unslowed` seconds, or `None` if it never does.
    pub fn slowed(&self, unslowed: f64, settles: f64) -> Option<f64> {
        let seconds = if self.drag > 0.0 {
            Decay::time_to_add(unslowed, self.drag)?
        } else {
            2.0 * unslowed / (1.0 + (1.0 - 2.0 * unslowed / settles).sqrt())
        };
        (seconds < settles).then_some(seconds)
    }

    /// A missile after `seconds` of free flight.
    #[inline(always)]
    pub fn flown(&self, missile: &Missile, seconds: f64) -> Missile {
        if self.resist() {
            return self.resisted(missile, seconds);
        }
        let Path { origin, velocity, .. } =
            Path::parabola(missile.position, missile.velocity, self.gravity).after(seconds);
        Missile { position: origin, velocity, ..*missile }
    }

    #[inline(never)]
    fn resisted(&self, missile: &Missile, seconds: f64) -> Missile {
        let stop = if self.gravity == DVec2::ZERO { self.settles_after(missile.velocity) } else { f64::INFINITY };
        let Path { origin, velocity, .. } = self.path(missile).after(seconds.min(stop));
        let velocity = if seconds >= stop { DVec2::ZERO } else { velocity };
        let kept = if missile.spin == 0.0 { 1.0 } else { Decay::after(seconds, self.drag).left };
        Missile { position: origin, velocity, spin: missile.spin * kept, ..*missile }
    }

    #[inline]
    fn leave_at_rest(&self, velocity: DVec2) -> bool {
        velocity == DVec2::ZERO && self.gravity == DVec2::ZERO
    }
}
