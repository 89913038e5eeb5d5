//! Where a rigid thing stands, and how it moves.

use glam::DVec2;

use super::direction;

/// A drift and a spin, either of which may go to and fro.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    /// What it spins about, at time 0.
    pub pivot: DVec2,
    pub velocity: DVec2,
    /// Seconds to go there and back.
    pub period: Option<f64>,
    /// Degrees a second.
    pub spin: f64,
    /// The degrees after which the spin reverses.
    pub swing: Option<f64>,
}

/// A stretch of time in which neither the drift nor the spin changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub reversals: Reversals,
    pub end: f64,
}

/// Which parts of a motion are on their way back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reversals {
    pub drift: bool,
    pub spin: bool,
}

/// How long something that goes there and back in `period` has net gone forward by `time`.
#[inline]
fn to_and_fro(period: Option<f64>, time: f64) -> f64 {
    period.map_or(time, |period| (time % period).min(period - time % period))
}

/// Whether it is then on its way back, and when it next turns round.
fn half_period_at(period: Option<f64>, time: f64) -> (bool, f64) {
    let Some(period) = period else { return (false, f64::INFINITY) };
    let half = period / 2.0;
    let mut number = (time / half).floor();
    if (number + 1.0) * half <= time {
        number += 1.0;
    }
    (number % 2.0 == 1.0, (number + 1.0) * half)
}

impl Motion {
    #[inline]
    pub fn is_still(&self) -> bool {
        self.velocity == DVec2::ZERO && self.spin == 0.0
    }

    #[inline]
    pub fn pose(&self, time: f64) -> Pose {
        let axis = if self.spin == 0.0 { DVec2::X } else { direction(self.angle(time)) };
        Pose { origin: self.pivot + self.velocity * to_and_fro(self.period, time), axis }
    }

    /// The degrees that it has turned by `time`.
    #[inline]
    pub fn angle(&self, time: f64) -> f64 {
        self.spin * to_and_fro(self.swing_period(), time)
    }

    #[inline]
    fn swing_period(&self) -> Option<f64> {
        self.swing.filter(|_| self.spin != 0.0).map(|swing| 2.0 * swing / self.spin.abs())
    }

    /// The leg that is under way at `time`, or starts then.
    pub fn leg_at(&self, time: f64) -> Leg {
        let [drift, spin] = [self.period, self.swing_period()].map(|period| half_period_at(period, time));
        Leg { reversals: Reversals { drift: drift.0, spin: spin.0 }, end: drift.1.min(spin.1) }
    }

    #[inline]
    pub fn drift(&self, reversals: Reversals) -> DVec2 {
        if reversals.drift { -self.velocity } else { self.velocity }
    }

    /// Degrees a second.
    #[inline]
    pub fn turn_rate(&self, reversals: Reversals) -> f64 {
        if reversals.spin { -self.spin } else { self.spin }
    }

    /// The velocity of the part that is at `arm` from the pivot.
    #[inline]
    pub fn velocity_of(&self, arm: DVec2, reversals: Reversals) -> DVec2 {
        self.drift(reversals) + arm.perp() * self.turn_rate(reversals).to_radians()
    }

    /// The greatest speed of any part within `reach` of the pivot.
    pub fn top_speed(&self, reach: f64) -> f64 {
        self.velocity.length() + self.spin.to_radians().abs() * reach
    }
}

/// A place and a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub origin: DVec2,
    /// Where the turn takes +x.
    pub axis: DVec2,
}

impl Pose {
    #[inline]
    pub fn to_world(self, local: DVec2) -> DVec2 {
        self.origin + self.axis.rotate(local)
    }

    pub fn to_local(self, world: DVec2) -> DVec2 {
        self.unturn(world - self.origin)
    }

    /// A world direction as the thing itself sees it.
    pub fn unturn(self, vector: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }
}
