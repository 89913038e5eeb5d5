//! Where a rigid thing stands, and how it moves.

use glam::DVec2;

use super::direction;

/// A drift, which may go to and fro, and a spin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    /// What it spins about, at time 0.
    pub pivot: DVec2,
    pub velocity: DVec2,
    /// Seconds to go there and back.
    pub period: Option<f64>,
    /// Degrees a second.
    pub spin: f64,
}

/// A stretch of time in which the drift does not change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub homeward: bool,
    pub end: f64,
}

impl Motion {
    #[inline]
    pub fn is_still(&self) -> bool {
        self.velocity == DVec2::ZERO && self.spin == 0.0
    }

    #[inline]
    pub fn pose(&self, time: f64) -> Pose {
        let drifted = self.period.map_or(time, |period| (time % period).min(period - time % period));
        let axis = if self.spin == 0.0 { DVec2::X } else { direction(self.spin * time) };
        Pose { origin: self.pivot + self.velocity * drifted, axis }
    }

    /// The leg that is under way at `time`, or starts then.
    pub fn leg_at(&self, time: f64) -> Leg {
        let Some(period) = self.period else { return Leg { homeward: false, end: f64::INFINITY } };
        let half = period / 2.0;
        let mut number = (time / half).floor();
        if (number + 1.0) * half <= time {
            number += 1.0;
        }
        Leg { homeward: number % 2.0 == 1.0, end: (number + 1.0) * half }
    }

    #[inline]
    pub fn drift(&self, homeward: bool) -> DVec2 {
        if homeward { -self.velocity } else { self.velocity }
    }

    /// The velocity of the part that is at `arm` from the pivot.
    #[inline]
    pub fn velocity_of(&self, arm: DVec2, homeward: bool) -> DVec2 {
        self.drift(homeward) + arm.perp() * self.spin.to_radians()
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
