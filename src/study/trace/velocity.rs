//! Velocities for a log that gives only positions.

use glam::DVec2;

use super::Sample;
use crate::study::BodyState;

/// Rounding bends three samples of a free flight by up to this many times the noise in one.
const BEND: f64 = 6.0;

/// `samples`, in the same order, with a velocity wherever one is missing.
pub(super) fn completed(samples: &[Sample], gravity: DVec2, dt: f64, noise: f64) -> Vec<Sample> {
    let mut samples = samples.to_vec();
    if samples.iter().any(|sample| sample.velocity.is_none()) {
        samples.sort_by_key(|sample| (sample.missile, sample.tick));
        for path in samples.chunk_by_mut(|one, next| one.missile == next.missile && one.tick + 1 == next.tick) {
            complete(path, gravity, dt, noise);
        }
        samples.sort_by_key(|sample| (sample.tick, sample.missile));
    }
    samples
}

/// The step of a tick that holds a bounce is neither velocity, so each is taken from a stretch of free flight.
fn complete(path: &mut [Sample], gravity: DVec2, dt: f64, noise: f64) {
    let points: Vec<DVec2> = path.iter().map(|sample| sample.position).collect();
    let last = points.len() - 1;
    let bent =
        |&at: &usize| (points[at + 1] - 2.0 * points[at] + points[at - 1] - gravity * dt * dt).length() > BEND * noise;
    let corners: Vec<usize> = [0].into_iter().chain((1..last).filter(bent)).chain((last > 0).then_some(last)).collect();
    // A lone step may hold a bounce. The log's first is taken for free flight, as nothing says otherwise.
    let (flights, lone_steps): (Vec<_>, Vec<_>) =
        corners.windows(2).partition(|ends| ends[1] - ends[0] > 1 || ends[0] == 0);
    let velocities_along = |stretches: Vec<&[usize]>| {
        let mut velocities = vec![None; points.len()];
        // At a sample that two share, the later one wins: a bounce there has already happened.
        for ends in stretches {
            let start = BodyState { time: ends[0] as f64 * dt, position: points[ends[0]], velocity: DVec2::ZERO };
            let flight = start.aimed_at(points[ends[1]], ends[1] as f64 * dt, gravity);
            (ends[0]..=ends[1])
                .for_each(|index| velocities[index] = Some(flight.at(index as f64 * dt, gravity).velocity));
        }
        velocities
    };
    let (flying, stepping) = (velocities_along(flights), velocities_along(lone_steps));
    // One odd sample between two flights is a missile that a solver has stopped at the surface, and not yet turned.
    let stopped = |index: usize| flying.get(index + 1)?.and(flying[index.checked_sub(1)?]).map(|it| it + gravity * dt);
    let velocities =
        (0..=last).map(|index| flying[index].or_else(|| stopped(index)).or(stepping[index]).unwrap_or_default());
    for (sample, velocity) in path.iter_mut().zip(velocities) {
        sample.velocity.get_or_insert(velocity);
    }
}
