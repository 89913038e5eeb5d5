//! A run of even legs from one waypoint to the next: a scene's `path`, or where a reflector has been driven.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Aabb;

/// Where a reflector is at one time, measured from where its other keys put it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    /// Seconds since the start, or since the `period` last began.
    pub time: f64,
    /// How far its pivot has moved.
    pub offset: DVec2,
    /// Degrees turned counter-clockwise about its pivot.
    pub angle: f64,
}

/// Waypoints at rising times. It stays at the first until then, and at the last from then on or until it repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Itinerary {
    waypoints: Vec<Waypoint>,
    /// Seconds after which it starts again, with a jump if it has not come home.
    period: Option<f64>,
    /// The box around its offsets.
    pub(super) bounds: Aabb,
    pub(super) top_speed: f64,
    /// Degrees a second.
    pub(super) top_spin: f64,
}

/// One leg, with the times of its own lap.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// How many came before it, in all laps.
    pub number: i64,
    pub from: Waypoint,
    pub velocity: DVec2,
    /// Degrees a second.
    pub spin: f64,
    pub end: f64,
}

impl Stage {
    pub fn at(&self, time: f64) -> Waypoint {
        let (from, seconds) = (self.from, time - self.from.time);
        Waypoint { time, offset: from.offset + self.velocity * seconds, angle: from.angle + self.spin * seconds }
    }
}

impl Itinerary {
    /// There is at least one waypoint, and if there is a `period` the first is at time 0 and the last within it.
    pub fn new(waypoints: impl IntoIterator<Item = Waypoint>, period: Option<f64>) -> Self {
        let mut waypoints: Vec<_> = waypoints.into_iter().collect();
        waypoints.dedup_by_key(|waypoint| waypoint.time);
        let legs = || waypoints.windows(2).map(|ends| rates(&ends[0], &ends[1]));
        Self {
            bounds: waypoints.iter().fold(Aabb::EMPTY, |all, waypoint| all.including(waypoint.offset)),
            top_speed: legs().map(|(velocity, _)| velocity.length()).fold(0.0, f64::max),
            top_spin: legs().map(|(_, spin)| spin.abs()).fold(0.0, f64::max),
            waypoints,
            period,
        }
    }

    pub fn waypoints(&self) -> &[Waypoint] {
        &self.waypoints
    }

    pub fn at(&self, time: f64) -> Waypoint {
        self.stage_at(time).at(time)
    }

    /// When it next starts again from somewhere other than where it then is.
    pub(super) fn next_jump(&self, time: f64) -> f64 {
        let last = self.waypoints[self.waypoints.len() - 1];
        let jumps = last.offset != DVec2::ZERO || last.angle % 360.0 != 0.0;
        self.period.filter(|_| jumps).map_or(f64::INFINITY, |period| (self.lap_at(time) + 1) as f64 * period)
    }

    /// The leg that is under way at `time`, or starts then.
    pub(super) fn stage_at(&self, time: f64) -> Stage {
        let lap = self.lap_at(time);
        let passed = self.waypoints.partition_point(|waypoint| self.start_of(lap) + waypoint.time <= time);
        self.stage(lap * self.waypoints.len() as i64 + passed as i64 - 1)
    }

    /// The leg that leaves the waypoint of this number, counting through every lap.
    pub(super) fn stage(&self, number: i64) -> Stage {
        let count = self.waypoints.len() as i64;
        let still = |from, end| Stage { number, from, velocity: DVec2::ZERO, spin: 0.0, end };
        if number < 0 {
            return still(Waypoint { time: 0.0, ..self.waypoints[0] }, self.waypoints[0].time);
        }
        let (lap, index) =
            if self.period.is_some() { (number / count, number % count) } else { (0, number.min(count - 1)) };
        let (start, own) = (self.start_of(lap), self.waypoints[index as usize]);
        let from = Waypoint { time: start + own.time, ..own };
        let lap_end = if self.period.is_some() { self.start_of(lap + 1) } else { f64::INFINITY };
        let Some(to) = self.waypoints.get(index as usize + 1) else { return still(from, lap_end) };
        let (velocity, spin) = rates(&own, to);
        Stage { number, from, velocity, spin, end: lap_end.min(start + to.time) }
    }

    fn lap_at(&self, time: f64) -> i64 {
        let lap = self.period.map_or(0, |period| (time / period).max(0.0) as i64);
        // The quotient may have been rounded across a lap's start.
        let is_next = self.period.is_some() && self.start_of(lap + 1) <= time;
        lap + i64::from(is_next) - i64::from(lap > 0 && self.start_of(lap) > time)
    }

    fn start_of(&self, lap: i64) -> f64 {
        lap as f64 * self.period.unwrap_or(0.0)
    }
}

/// The velocity and the spin that go evenly from one waypoint to another.
fn rates(from: &Waypoint, to: &Waypoint) -> (DVec2, f64) {
    let seconds = to.time - from.time;
    ((to.offset - from.offset) / seconds, (to.angle - from.angle) / seconds)
}
