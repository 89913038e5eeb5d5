//! Velocities for a log that gives only positions.

use glam::DVec2;

use super::Sample;
use crate::study::State;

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
    let mut stretches: Vec<&[usize]> = corners.windows(2).collect();
    // A later stretch overwrites an earlier one at the sample that they share, and any longer one overwrites a lone
    // step. The log's first and last steps are taken for free flight, as nothing says otherwise.
    stretches.sort_by_key(|ends| (ends[1] - ends[0] > 1 || ends[0] == 0, ends[0]));

    let mut velocities = vec![DVec2::ZERO; points.len()];
    for ends in stretches {
        let (first, last) = (ends[0], ends[1]);
        let start = State { time: first as f64 * dt, position: points[first], velocity: DVec2::ZERO };
        let flight = start.aimed_at(points[last], last as f64 * dt, gravity);
        (first..=last).for_each(|index| velocities[index] = flight.at(index as f64 * dt, gravity).velocity);
    }
    for (sample, velocity) in path.iter_mut().zip(velocities) {
        sample.velocity.get_or_insert(velocity);
    }
}
