//! When a flight leaves its cell.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::flight::Flight;
use crate::geometry::{Aabb, Coordinate};
use crate::world::World;

/// A move to the next cell.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Crossing {
    pub time: f64,
    pub axis: u8,
    pub forward: bool,
}

impl Crossing {
    pub const NEVER: Self = Self { time: f64::INFINITY, axis: 0, forward: false };

    #[inline]
    pub fn destination(self, place: UVec2) -> UVec2 {
        let step = UVec2::AXES[usize::from(self.axis)];
        if self.forward { place + step } else { place - step }
    }
}

/// When a flight next leaves `extent`, from `now` on.
#[inline(always)]
pub(super) fn next_crossing(flight: &Flight, extent: Aabb, now: f64, world: &World) -> Crossing {
    let path = flight.path(world).after(now - flight.departure);
    if path.is_straight() {
        let forward = path.velocity.cmpgt(DVec2::ZERO);
        let gaps = DVec2::select(forward, extent.max - path.origin, path.origin - extent.min).max(DVec2::ZERO);
        // Along an axis on which it does not move, a gap of 0 gives NaN, and `min` makes that never.
        let times = (gaps / path.velocity.abs()).map(|time| time.min(f64::INFINITY));
        let axis = usize::from(times.y < times.x);
        return Crossing { time: now + times[axis], axis: axis as u8, forward: forward.test(axis) };
    }
    let mut soonest = Crossing::NEVER;
    for axis in 0..2 {
        let Coordinate { value: at, rate, acceleration: pull, drag } = path.coordinate(axis);
        for (forward, gap, sign) in [(false, at - extent.min[axis], 1.0), (true, extent.max[axis] - at, -1.0)] {
            let to_border = Coordinate { value: gap, rate: sign * rate, acceleration: sign * pull, drag };
            if gap.is_finite()
                && let Some(after) = to_border.first_descent(f64::INFINITY)
                && now + after < soonest.time
            {
                soonest = Crossing { time: now + after, axis: axis as u8, forward };
            }
        }
    }
    soonest
}
