//! The two paths of a missile that went astray, for drawing.

use std::ops::Range;

use glam::DVec2;

use super::play::Playhead;
use super::{Difference, Play, RecordError, Replay};
use crate::sim::SimulationError;
use crate::world::Missile;

/// Seconds of path on each side of a difference.
const REACH: f64 = 1.5;
/// Straight segments in the drawing of one flight.
const SEGMENTS: u32 = 24;

/// Where a missile is known to have been, and how it went on from there.
#[derive(Clone, Copy)]
struct Waypoint {
    time: f64,
    position: DVec2,
    velocity: DVec2,
}

impl Replay {
    /// The recorded path around a difference, and the one that `play` gives. They are empty if it names no missile.
    pub(crate) fn paths(&self, play: &Play, difference: &Difference) -> Result<[Vec<DVec2>; 2], RecordError> {
        let Some(missile) = difference.missile else { return Ok(Default::default()) };
        if self.is_pinned_log() || play.model.playback().is_some() {
            return Ok([
                self.play.path_by_rows(missile, difference.tick)?,
                play.path_by_rows(missile, difference.tick)?,
            ]);
        }
        let time = self.play.time_at(difference.tick);
        let ticks = play.ticks.min(difference.tick + (REACH * play.scene.tick_rate).ceil() as u64);
        let actual = Play { ticks, ..play.clone() }.record()?;
        let times = time - REACH..time + REACH;
        Ok([self.path(missile, &times)?, actual.path(missile, &times)?])
    }

    fn path(&self, missile: u32, times: &Range<f64>) -> Result<Vec<DVec2>, SimulationError> {
        let mut waypoints = Vec::from_iter(self.play.launch(missile)?);
        let events = self.events.iter().filter(|event| event.missile == missile);
        waypoints.extend(events.map(|one| Waypoint { time: one.time, position: one.position, velocity: one.velocity }));
        let time = self.play.time_at(self.play.ticks);
        let survivor = self.survivors.iter().find(|survivor| survivor.missile == missile);
        waypoints.extend(survivor.map(|one| Waypoint { time, position: one.position, velocity: one.velocity }));
        Ok(waypoints.windows(2).flat_map(|pair| parabola(pair[0], pair[1], times)).collect())
    }
}

/// The part within `times` of the parabola that leaves `from` as the missile did and arrives at `to`.
fn parabola(from: Waypoint, to: Waypoint, times: &Range<f64>) -> Vec<DVec2> {
    let (start, end, duration) = (from.time.max(times.start), to.time.min(times.end), to.time - from.time);
    if start >= end {
        return Vec::new();
    }
    let bend = (to.position - from.position - from.velocity * duration) / (duration * duration);
    let point = |segment| {
        let flown = start - from.time + (end - start) * f64::from(segment) / f64::from(SEGMENTS);
        from.position + (from.velocity + bend * flown) * flown
    };
    (0..=SEGMENTS).map(point).collect()
}

impl Play {
    /// Where a missile ends each tick around `tick`.
    fn path_by_rows(&self, missile: u32, tick: u64) -> Result<Vec<DVec2>, SimulationError> {
        let reach = (REACH * self.scene.tick_rate).ceil() as u64;
        let rows = self.rows()?;
        let near = rows.iter().filter(|row| row.missile == missile && row.tick.abs_diff(tick) <= reach);
        Ok(near.map(|row| row.position).collect())
    }

    /// A missile as it is fired, if it ever is.
    fn launch(&self, id: u32) -> Result<Option<Waypoint>, SimulationError> {
        let mut head = Playhead::start(self)?;
        let is_fired = |head: &Playhead| head.simulation.summary().fired > id.into();
        loop {
            head.do_actions(self)?;
            let time = head.simulation.world().time();
            let waypoint = |Missile { position, velocity, .. }| Waypoint { time, position, velocity };
            if is_fired(&head) || head.tick() == self.ticks {
                return Ok(head.simulation.missiles().into_iter().find(|missile| missile.id == id).map(waypoint));
            }
            head.step(self)?;
            if is_fired(&head) {
                let mut launches = head.simulation.launches().iter();
                let launched =
                    launches.find(|(_, missile)| missile.id == id).map(|&(time, it)| Waypoint { time, ..waypoint(it) });
                return Ok(head.simulation.just_emitted().find(|missile| missile.id == id).map(waypoint).or(launched));
            }
        }
    }
}
