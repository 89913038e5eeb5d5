//! Where one missile has lately been.

use std::collections::VecDeque;

use glam::DVec2;

use crate::world::Layer;

/// The most waypoints kept: a missile that rattles in a crack would otherwise fill the memory.
const MAX_WAYPOINTS: usize = 512;

#[derive(Clone, Copy, Debug)]
struct Waypoint {
    time: f64,
    position: DVec2,
    /// The length of the path up to here.
    travelled: f64,
}

/// A path in time, as straight legs.
#[derive(Clone, Debug)]
pub(super) struct Trail {
    waypoints: VecDeque<Waypoint>,
    pub radius: f64,
    pub layer: Layer,
    /// The degrees that the missile has turned by the end of the trail, and how fast it turns there.
    angle: f64,
    spin: f64,
}

impl Trail {
    pub fn new(time: f64, position: DVec2, radius: f64, layer: Layer) -> Self {
        Self { waypoints: [Waypoint { time, position, travelled: 0.0 }].into(), radius, layer, angle: 0.0, spin: 0.0 }
    }

    fn last(&self) -> Waypoint {
        self.waypoints[self.waypoints.len() - 1]
    }

    /// When it was last heard of.
    pub fn end(&self) -> f64 {
        self.last().time
    }

    /// Goes on to `position`, and returns where from. Steady flight lengthens the last leg in place of adding one.
    pub fn extend(&mut self, time: f64, position: DVec2) -> DVec2 {
        let last = self.last();
        let step = position.distance(last.position);
        if time <= last.time && step == 0.0 {
            return position;
        }
        if let Some(before) = self.waypoints.iter().nth_back(1) {
            let foreseen = before.position.lerp(last.position, (time - before.time) / (last.time - before.time));
            if foreseen.distance(position) <= 1e-6 * step {
                self.waypoints.pop_back();
            }
        }
        if self.waypoints.len() == MAX_WAYPOINTS {
            self.waypoints.pop_front();
        }
        self.waypoints.push_back(Waypoint { time, position, travelled: last.travelled + step });
        last.position
    }

    /// Starts again at `position`, with no leg to there, and returns the trail so far.
    pub fn jump(&mut self, time: f64, position: DVec2) -> Self {
        let waypoints = std::mem::replace(&mut self.waypoints, [Waypoint { time, position, travelled: 0.0 }].into());
        Self { waypoints, ..*self }
    }

    /// Takes note that the missile has spun at this rate for the last `seconds`.
    pub fn turn(&mut self, spin: f64, seconds: f64) {
        (self.angle, self.spin) = (self.angle + spin * seconds, spin);
    }

    /// How far the missile had turned by `time`, in the last tick. `None` if it has never spun.
    pub fn angle(&self, time: f64) -> Option<f64> {
        (self.angle != 0.0 || self.spin != 0.0).then(|| self.angle - self.spin * (self.end() - time))
    }

    /// Drops the legs that ended before `time`.
    pub fn forget_before(&mut self, time: f64) {
        while self.waypoints.get(1).is_some_and(|next| next.time < time) {
            self.waypoints.pop_front();
        }
    }

    pub fn legs(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.waypoints.iter().zip(self.waypoints.iter().skip(1)).map(|(from, to)| [from.position, to.position])
    }

    /// Where it was at `time`, or at its nearer end.
    pub fn position(&self, time: f64) -> DVec2 {
        self.at(time).position
    }

    /// When the leg began that lies `distance` back along its path from where it was at `time`.
    pub fn time_back(&self, time: f64, distance: f64) -> f64 {
        let least = self.at(time).travelled - distance;
        self.waypoints[self.waypoints.partition_point(|point| point.travelled < least).saturating_sub(1)].time
    }

    /// The path between two times: how long it was before them, and its points with their times.
    pub fn between(&self, from: f64, until: f64) -> (f64, impl Iterator<Item = (DVec2, f64)> + Clone) {
        let (first, last) = (self.at(from), self.at(until));
        let inner =
            self.waypoints.iter().copied().filter(move |point| first.time < point.time && point.time < last.time);
        (first.travelled, std::iter::once(first).chain(inner).chain([last]).map(|point| (point.position, point.time)))
    }

    fn at(&self, time: f64) -> Waypoint {
        let next = self.waypoints.partition_point(|point| point.time <= time);
        let from = self.waypoints[next.saturating_sub(1)];
        let Some(to) = self.waypoints.get(next).filter(|_| next > 0) else { return from };
        let share = (time - from.time) / (to.time - from.time);
        let travelled = from.travelled + (to.travelled - from.travelled) * share;
        Waypoint { time, position: from.position.lerp(to.position, share), travelled }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_goes_round_a_bounce_and_keeps_only_the_corners() {
        let mut trail = Trail::new(0.0, DVec2::ZERO, 0.1, Layer::default());
        for second in 1..=10 {
            trail.extend(f64::from(second), DVec2::new(f64::from(second), f64::from(second.min(10 - second))));
        }
        assert_eq!(trail.waypoints.len(), 3);
        assert_eq!(trail.position(7.5), DVec2::new(7.5, 2.5));
        assert_eq!([1.0, 5.0, 99.0].map(|distance| trail.time_back(7.5, distance)), [5.0, 0.0, 0.0]);
        let points: Vec<DVec2> = trail.between(2.5, 99.0).1.map(|(position, _)| position).collect();
        assert_eq!(points, [DVec2::splat(2.5), DVec2::splat(5.0), DVec2::new(10.0, 0.0)]);
    }
}
