//! What time each of a log's ticks ended at.
//!
//! A `time` column may be the physics clock or the wall's, so beside ticks it is used only if it explains the paths better.

use std::collections::BTreeMap;

use glam::DVec2;

use super::motion::Lives;
use super::read::Log;
use super::{Sample, Trace};
use crate::diagnostic::Complaint;
use crate::scene::Scene;
use crate::study::allowance::Uncertainty;
use crate::study::{BodyState, Spread};

/// Steps that differ from the usual one by more than this share are uneven.
const UNEVEN: f64 = 0.02;
/// A step of this many of the scene's ticks is in some other unit than seconds.
const MAX_STEP: f64 = 100.0;
/// The tick rates that engines run at. At 1, velocities are in units a tick.
const USUAL_RATES: [f64; 15] =
    [1.0, 20.0, 24.0, 25.0, 30.0, 50.0, 60.0, 64.0, 90.0, 100.0, 120.0, 128.0, 144.0, 240.0, 1e3];

/// Seconds, by tick.
type Times = BTreeMap<u64, f64>;

/// A log's ticks in seconds.
pub(super) struct Clock {
    rate: f64,
    /// Each holds until the next, with even steps after it. Empty if the scene's tick rate tells all.
    times: Times,
    /// Its steps are uneven, and their lengths were worked out from its velocities.
    pub is_inferred: bool,
}

impl Clock {
    /// The clock that best explains the first `lives`. One that is rounded adds to the `uncertainty`.
    pub fn of(
        trace: &Trace,
        scene: &Scene,
        lives: &Lives<'_>,
        uncertainty: &mut Uncertainty,
    ) -> Result<Self, Complaint> {
        let (log, gravity) = (&trace.log, scene.gravity);
        let clock = Self { rate: scene.tick_rate, times: Times::new(), is_inferred: false };
        if let Some((times, noise)) = logged_times(log, scene.tick_rate)? {
            let logged = Self { times, ..clock };
            if log.has_only_times || logged.misfit(lives, gravity) < clock.misfit(lives, gravity) / 2.0 {
                let speeds = Spread::of(lives.runs(1).map(|step| logged.pace(step)));
                uncertainty.position += noise * speeds.map_or(0.0, |speeds| speeds.p95);
                uncertainty.velocity += noise * gravity.length();
                return Ok(logged);
            }
        }
        if !trace.is_capture() {
            clock.check_pace(lives, gravity, uncertainty.position)?;
        }
        let lengths = clock.lengths(lives, gravity, *uncertainty);
        // Other gravity or drag makes the lengths drift. Only an uneven clock makes them jump about.
        let is_jump = |(one, next): &(&f64, &f64)| (*one - *next).abs() * clock.rate > 2.0 * UNEVEN;
        if lengths.values().zip(lengths.values().skip(1)).filter(is_jump).count() > 4 + lengths.len() / 5 {
            let mut inferred = Self { times: Times::new(), is_inferred: true, ..clock };
            for (tick, length) in clock.lengths(&Lives::of(trace.samples()), gravity, *uncertainty) {
                inferred.times.insert(tick, inferred.time(tick - 1) + length);
            }
            if inferred.misfit(lives, gravity) < clock.misfit(lives, gravity) / 2.0 {
                return Ok(inferred);
            }
        }
        Ok(clock)
    }

    pub fn time(&self, tick: u64) -> f64 {
        let known = self.times.range(..=tick).next_back();
        known.map_or(tick as f64 / self.rate, |(&since, time)| time + (tick - since) as f64 / self.rate)
    }

    /// A row as a state. It stands still if it has no velocity.
    pub fn state(&self, row: &Sample) -> BodyState {
        BodyState {
            time: self.time(row.tick),
            position: row.position,
            velocity: row.velocity.unwrap_or_default(),
            spin: 0.0,
        }
    }

    /// The speed of a straight step between two rows.
    fn pace(&self, [from, to]: [&Sample; 2]) -> f64 {
        from.position.distance(to.position) / (self.time(to.tick) - self.time(from.tick))
    }

    /// Twice the distance of the middle row from the free flight through the other two.
    pub fn bend(&self, rows: [&Sample; 3], gravity: DVec2) -> f64 {
        let [first, middle, last] = rows.map(|row| self.state(row));
        2.0 * first
            .aimed_at(last.position, last.time, gravity)
            .at(middle.time, gravity)
            .position
            .distance(middle.position)
    }

    /// How far it leaves the usual row from a free flight.
    fn misfit(&self, lives: &Lives<'_>, gravity: DVec2) -> f64 {
        let miss = |rows: [&Sample; 3]| match rows[0].velocity {
            Some(_) => self.state(rows[0]).at(self.time(rows[1].tick), gravity).position.distance(rows[1].position),
            None => self.bend(rows, gravity),
        };
        // The mean of the better part: a few long frames count, and bounces do not.
        let mut misses: Vec<f64> = lives.runs(1).map(miss).collect();
        misses.sort_by(f64::total_cmp);
        misses.iter().take(misses.len() * 9 / 10 + 1).sum()
    }

    /// The length of each tick, from how far its velocities took its missiles.
    fn lengths(&self, lives: &Lives<'_>, gravity: DVec2, uncertainty: Uncertainty) -> Times {
        let (dt, mut lengths) = (self.rate.recip(), Times::new());
        for [from, to] in lives.runs(1) {
            let Some((before, after)) = from.velocity.zip(to.velocity) else { continue };
            let (mean, change, moved) = (before.midpoint(after), after - before, to.position - from.position);
            let (length, noise) = if mean.length() > 50.0 * gravity.length() * dt {
                (moved.dot(mean) / mean.length_squared(), uncertainty.position / mean.length())
            } else {
                (change.dot(gravity) / gravity.length_squared(), uncertainty.velocity / gravity.length())
            };
            let is_free = change.distance(gravity * length) < UNEVEN * mean.length()
                && moved.distance(mean * length) < (UNEVEN * mean.length() + gravity.length() * dt) * dt;
            if is_free && noise < UNEVEN / 8.0 * dt && (0.1 * dt..4.0 * dt).contains(&length) {
                lengths.entry(to.tick).or_insert(length);
            }
        }
        lengths
    }

    /// Refuses a log whose velocities are plainly those of another tick rate. Any other mismatch is the game's, to judge.
    fn check_pace(&self, lives: &Lives<'_>, gravity: DVec2, rounding: f64) -> Result<(), Complaint> {
        let dt = self.rate.recip();
        let ratio = |step @ [from, to]: [&Sample; 2]| {
            let (velocity, next) = from.velocity.zip(to.velocity)?;
            let is_steady = next.distance(velocity + gravity * dt) < 0.01 * velocity.length();
            (is_steady && self.pace(step) * dt > 50.0 * rounding)
                .then(|| self.pace(step) / velocity.midpoint(next).length())
        };
        let ratios = Vec::from_iter(lives.runs(1).filter_map(ratio));
        let Some(Spread { median, .. }) = Spread::of(ratios.iter().copied()).filter(|_| ratios.len() >= 10) else {
            return Ok(());
        };
        let is_usual = |rate: &&f64| **rate != self.rate && (**rate * median / self.rate - 1.0).abs() < 0.01;
        let remedy = match USUAL_RATES.iter().find(is_usual) {
            None => return Ok(()),
            Some(1.0 | 1e3) => {
                "log velocities in units a second or leave them out, and set the scene's tick_rate".into()
            }
            Some(rate) => format!("set the scene's tick_rate to the engine's, which seems to be {rate}"),
        };
        let problem =
            format!("at {} ticks a second its missiles move {median:.3} times as fast as vx and vy say", self.rate);
        Err(Complaint::new(problem, remedy))
    }
}

/// The log's own times, if it has rising ones, and how far rounding may have moved them.
fn logged_times(log: &Log, rate: f64) -> Result<Option<(Times, f64)>, Complaint> {
    let (dt, times) = (rate.recip(), &log.times);
    let (Some((&first, &start)), Some((&last, &end))) = (times.first_key_value(), times.last_key_value()) else {
        return Ok(None);
    };
    let step = (end - start) / (last - first) as f64;
    if !times.values().is_sorted_by(|one, next| one < next) || !(dt / MAX_STEP..dt * MAX_STEP).contains(&step) {
        let remedy =
            "log the time in seconds, or call the column `time_ms`, and set the scene's tick_rate to the engine's";
        let complaint = Complaint::new(format!("its rows are {step:.3e} s apart"), remedy);
        return if log.has_only_times { Err(complaint) } else { Ok(None) };
    }
    // Even steps lose nothing to rounding.
    let noise = log.time_noise.max(f64::from(f32::EPSILON) * end.abs().min(1e4));
    let is_even_by =
        |step: f64| times.iter().all(|(tick, time)| (time - start - (tick - first) as f64 * step).abs() <= 2.5 * noise);
    let even = [dt, step].into_iter().find(|&step| is_even_by(step));
    let is_scene_time = (start - first as f64 * step).abs() < step * (1.0 + 0.25 * first as f64) && even != Some(dt);
    let origin = if is_scene_time { start } else { first as f64 * dt };
    let time =
        |(&tick, time): (&u64, &f64)| (tick, origin + even.map_or(time - start, |step| (tick - first) as f64 * step));
    Ok(Some((times.iter().map(time).collect(), if even.is_some() { 0.0 } else { noise })))
}
