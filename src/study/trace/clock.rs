//! What time each of a log's ticks ended at.
//!
//! A `time` column may be the physics clock or the wall's, so beside ticks it is used only if it explains the paths better.

use std::collections::BTreeMap;

use glam::DVec2;

use super::point::{Point, median};
use super::read::Log;
use crate::diagnostic::Complaint;
use crate::study::Spread;
use crate::world::World;

/// Logged velocities may differ from the movement between rows by this ratio before the log is refused.
const PACE_MISMATCH: f64 = 1.15;
/// Steps that differ from the usual one by more than this share are uneven.
const UNEVEN: f64 = 0.02;
/// A step of this many of the scene's ticks is in some other unit than seconds.
const MAX_STEP: f64 = 100.0;

/// Seconds, by tick.
type Times = BTreeMap<u64, f64>;

/// Sets the times of `points`, which are by id and then tick, and have the scene's. True if they were inferred.
pub(super) fn set_times(points: &mut [Point], log: &Log, world: &World) -> Result<bool, Complaint> {
    let gravity = world.scene().gravity;
    let nominal: Times = points.iter().map(|point| (point.tick, point.time)).collect();
    let apply = |points: &mut [Point], times: &Times| points.iter_mut().for_each(|it| it.time = times[&it.tick]);
    let mut is_logged = false;
    if let Some((times, noise)) = logged_times(log, &nominal, world.dt())? {
        let before = misfit(points, gravity);
        apply(points, &times);
        is_logged = log.has_only_times || misfit(points, gravity) < before / 2.0;
        if is_logged {
            let top_speed = Spread::of(steps(points).map(|it| it[0].pace(&it[1]))).map_or(0.0, |speeds| speeds.p95);
            for Point { precision, .. } in points.iter_mut() {
                precision.position += noise * top_speed;
                precision.velocity += noise * gravity.length();
            }
        } else {
            apply(points, &nominal);
        }
    }
    check_pace(points, world)?;
    let inferred = if is_logged { None } else { inferred_times(points, &nominal, world) };
    inferred.iter().for_each(|times| apply(points, times));
    Ok(inferred.is_some())
}

/// The log's own times, if it has rising ones for all its ticks, and how far rounding may have moved them.
fn logged_times(log: &Log, nominal: &Times, dt: f64) -> Result<Option<(Times, f64)>, Complaint> {
    let mut times: Times = log.rows.iter().rev().filter_map(|row| Some((row.tick, row.time?))).collect();
    let (Some((&first, &start)), Some((&last, &end))) = (times.first_key_value(), times.last_key_value()) else {
        return Ok(None);
    };
    let step = (end - start) / (last - first) as f64;
    let is_usable = times.len() == nominal.len() && times.values().is_sorted_by(|one, next| one < next);
    if !is_usable || !(dt / MAX_STEP..dt * MAX_STEP).contains(&step) {
        let remedy =
            "log the time in seconds, or call the column `time_ms`, and set the scene's tick_rate to the engine's";
        return if log.has_only_times {
            Err(Complaint::new(format!("its rows are {step:.3e} s apart"), remedy))
        } else {
            Ok(None)
        };
    }
    // Even steps lose nothing to rounding.
    let noise = log.time_noise.max(f64::from(f32::EPSILON) * end.abs().min(1e4));
    let is_even_by =
        |step: f64| times.iter().all(|(tick, time)| (time - start - (tick - first) as f64 * step).abs() <= 2.5 * noise);
    let even = [dt, step].into_iter().find(|&step| is_even_by(step));
    let is_scene_time = (start - first as f64 * step).abs() < step * (1.0 + 0.25 * first as f64) && even != Some(dt);
    let origin = if is_scene_time { start } else { nominal[&first] };
    for (tick, time) in &mut times {
        *time = origin + even.map_or(*time - start, |step| (tick - first) as f64 * step);
    }
    Ok(Some((times, if even.is_some() { 0.0 } else { noise })))
}

/// Times for a log of uneven steps that gives none, from how far its velocities took its missiles.
fn inferred_times(points: &[Point], nominal: &Times, world: &World) -> Option<Times> {
    let (gravity, dt) = (world.scene().gravity, world.dt());
    let mut lengths = BTreeMap::<u64, Vec<f64>>::new();
    for it in
        steps(points).filter(|it| it[0].has_velocity && !it[0].is_near_solid(world) && !it[1].is_near_solid(world))
    {
        let (from, to) = (it[0].state(), it[1].state());
        let (mean, change) = (from.velocity.midpoint(to.velocity), to.velocity - from.velocity);
        let (length, noise) = if mean.length() > 50.0 * gravity.length() * dt {
            ((to.position - from.position).dot(mean) / mean.length_squared(), it[0].precision.position / mean.length())
        } else {
            (change.dot(gravity) / gravity.length_squared(), it[0].precision.velocity / gravity.length())
        };
        let is_free = change.distance(gravity * length) < 0.02 * mean.length()
            && (to.position - from.position).distance(mean * length)
                < (0.02 * mean.length() + gravity.length() * dt) * dt;
        if is_free && noise < UNEVEN / 8.0 * dt && (0.1 * dt..4.0 * dt).contains(&length) {
            lengths.entry(it[1].tick).or_default().push(length);
        }
    }
    let lengths: Times = lengths.into_iter().filter_map(|(tick, lengths)| Some((tick, median(lengths)?))).collect();
    // Other gravity or drag makes the lengths drift. Only an uneven clock makes them jump about.
    let jumps =
        lengths.values().zip(lengths.values().skip(1)).filter(|(one, next)| (*one - *next).abs() > 2.0 * UNEVEN * dt);
    let mut lateness = 0.0;
    let time = |(&tick, &time): (&u64, &f64)| {
        lateness += lengths.get(&tick).map_or(0.0, |length| length - dt);
        (tick, time + lateness)
    };
    (jumps.count() > 4 + lengths.len() / 5).then(|| nominal.iter().map(time).collect())
}

/// Refuses a log whose velocities are plainly in other units than its positions and times.
fn check_pace(points: &[Point], world: &World) -> Result<(), Complaint> {
    let scene = world.scene();
    let pace = |it: &[Point]| {
        let (velocity, dt) = (it[0].missile.velocity, it[1].time - it[0].time);
        let steady = it[1].missile.velocity.distance(velocity + scene.gravity * dt) < 0.01 * velocity.length();
        let is_clear = velocity.length() * dt > 4.0 * it[0].precision.position
            || it[0].pace(&it[1]) * dt > 8.0 * it[0].precision.position;
        (steady && is_clear).then(|| it[0].pace(&it[1]) / (velocity + scene.gravity * (dt / 2.0)).length())
    };
    match Spread::of(steps(points).filter_map(pace)).filter(|_| points.len() > 10) {
        Some(Spread { median, p95, .. }) if median > PACE_MISMATCH || p95 < PACE_MISMATCH.recip() => {
            Err(Complaint::new(
                format!(
                    "at {} ticks a second its missiles move {median:.3} times as fast as vx and vy say",
                    scene.tick_rate
                ),
                "set the scene's tick_rate to the engine's, and log velocities in units a second or leave them out",
            ))
        }
        _ => Ok(()),
    }
}

fn steps(points: &[Point]) -> impl Iterator<Item = &[Point]> {
    points.windows(2).filter(|it| it[0].is_followed_by(&it[1]))
}

/// How far the present times leave the usual row from a free flight.
fn misfit(points: &[Point], gravity: DVec2) -> f64 {
    let triples = points.windows(3).filter(|it| it[0].is_followed_by(&it[1]) && it[1].is_followed_by(&it[2]));
    let miss = |it: &[Point]| {
        let flown = it[0].state().at(it[1].time, gravity).position.distance(it[1].missile.position);
        if it[0].has_velocity { flown } else { bend([&it[0], &it[1], &it[2]], gravity) }
    };
    // The mean of the better part: a few long frames count, and bounces do not.
    let mut misses: Vec<f64> = triples.map(miss).collect();
    misses.sort_by(f64::total_cmp);
    misses.iter().take(misses.len() * 9 / 10 + 1).sum()
}

/// Twice the distance of the middle point from the free flight through the other two.
pub(super) fn bend([first, middle, last]: [&Point; 3], gravity: DVec2) -> f64 {
    let flight = first.state().aimed_at(last.missile.position, last.time, gravity);
    2.0 * flight.at(middle.time, gravity).position.distance(middle.missile.position)
}
