//! Solves a level of cannons: scans every aim for what one shot reaches, then combines shots to reach it all.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::game::puzzle::{Aim, Attempt, Level, Moves, ZoneMask};
use crate::scene::Role;
use crate::sim::SimulationError;

/// The aims tried in a full turn: one each quarter of a degree.
const AIMS: usize = 1440;
/// Where something moves, shots are tried this many seconds apart, for this many moments.
const MOMENT: f64 = 0.2;
const MOMENTS: u32 = 24;
/// The seconds before a shot, so that a solution is one that a person could play.
pub const PAUSE: f64 = 0.5;
/// How many of a cannon's best shots at each set of zones are kept.
const KEPT: usize = 3;
/// Bounds the combining of shots, which a level with very many targets would make endless.
pub const MAX_SHOTS: usize = 8;
const MAX_PARTIAL_PLANS: usize = 2000;

/// The middle of a run of aims that all reach `zones`.
#[derive(Clone, Copy)]
struct AimRange {
    tick: u64,
    aim: Aim,
    zones: ZoneMask,
    /// How many aims it spans that work a moment later too, and how many in all.
    width: (usize, usize),
}

/// Moves that are likely to win. Shots are tried one at a time, since they seldom disturb one another.
pub fn search(level: &Arc<Level>) -> Result<Vec<Moves>, SimulationError> {
    let mut ranges = Vec::new();
    for cannon in 0..level.cannons().len() {
        ranges.extend(best_ranges(level, cannon)?);
    }
    Ok(combine(level, &ranges).iter().map(|shots| schedule(level, shots)).collect())
}

fn aim(cannon: usize, index: usize) -> Aim {
    Aim { cannon, angle: (index % AIMS) as f64 * 360.0 / AIMS as f64 }
}

/// What each aim reaches, if it is fired now.
fn scan(attempt: &Attempt, cannon: usize) -> Result<Vec<ZoneMask>, SimulationError> {
    let reach = |index| {
        let mut trial = attempt.clone();
        trial.fire(aim(cannon, index))?;
        trial.settle()?;
        Ok(trial.reached())
    };
    (0..AIMS).into_par_iter().map(reach).collect()
}

fn best_ranges(level: &Arc<Level>, cannon: usize) -> Result<Vec<AimRange>, SimulationError> {
    let mut attempt = Attempt::new(level, &[])?;
    let mut scans = Vec::new();
    for moment in 0..if level.timing_matters() { MOMENTS } else { 1 } {
        attempt.wait_until(level.ticks(PAUSE + MOMENT * f64::from(moment)))?;
        scans.push((attempt.tick(), scan(&attempt, cannon)?));
    }
    let mut by_zones: BTreeMap<ZoneMask, Vec<AimRange>> = BTreeMap::new();
    for (moment, (tick, reached)) in scans.iter().enumerate() {
        let later = scans.get(moment + 1).or(scans.first()).map_or(reached, |(_, later)| later);
        let mut sets = reached.clone();
        sets.extend(reached.iter().map(|zones| zones & level.zones_with(Role::Target)));
        sets.sort_unstable();
        sets.dedup();
        for zones in sets.into_iter().filter(|&zones| zones != 0) {
            let works = |reached: &[ZoneMask], index: usize| reached[index % AIMS] & zones == zones;
            for run in runs(|index| works(reached, index)) {
                let lasting: Vec<usize> = run.clone().filter(|&index| works(later, index)).collect();
                let middle = lasting.get(lasting.len() / 2).copied().unwrap_or(run.start.midpoint(run.end - 1));
                let range =
                    AimRange { tick: *tick, aim: aim(cannon, middle), zones, width: (lasting.len(), run.len()) };
                by_zones.entry(zones).or_default().push(range);
            }
        }
    }
    let best = |mut ranges: Vec<AimRange>| {
        ranges.sort_by_key(|range| std::cmp::Reverse(range.width));
        ranges.into_iter().take(KEPT)
    };
    Ok(by_zones.into_values().flat_map(best).collect())
}

/// The unbroken runs of aims that work. One that passes through 0 degrees runs on past [`AIMS`].
fn runs(works: impl Fn(usize) -> bool) -> Vec<std::ops::Range<usize>> {
    let start = (0..AIMS).find(|&index| !works(index)).unwrap_or(0);
    let indices: Vec<usize> = (start..start + AIMS).collect();
    let chunks = indices.chunk_by(|&a, &b| works(a) == works(b));
    chunks.filter(|chunk| works(chunk[0])).map(|chunk| chunk[0]..chunk[0] + chunk.len()).collect()
}

/// The widest sets of shots that reach every target, for each count of shots and each set of gems.
fn combine(level: &Level, ranges: &[AimRange]) -> Vec<Vec<AimRange>> {
    let targets = level.zones_with(Role::Target);
    let reach = |shots: &[AimRange]| shots.iter().fold(0, |zones, shot| zones | shot.zones);
    let narrowest = |shots: &Vec<AimRange>| std::cmp::Reverse(shots.iter().map(|shot| shot.width).min());
    let (mut complete, mut partial) = (Vec::new(), vec![Vec::new()]);
    for _ in 0..MAX_SHOTS {
        let mut longer: BTreeMap<(ZoneMask, Vec<usize>), Vec<Vec<AimRange>>> = BTreeMap::new();
        for (shots, &next) in partial.iter().flat_map(|shots| ranges.iter().map(move |next| (shots, next))) {
            let shots: Vec<AimRange> = shots.iter().copied().chain([next]).collect();
            let mut cannons: Vec<usize> = shots.iter().map(|shot| shot.aim.cannon).collect();
            cannons.sort_unstable();
            let fired = cannons.iter().filter(|&&cannon| cannon == next.aim.cannon).count();
            let gains = reach(&shots) != reach(&shots[..shots.len() - 1]);
            if gains && fired <= level.cannons()[next.aim.cannon].volleys as usize {
                longer.entry((reach(&shots), cannons)).or_default().push(shots);
            }
        }
        partial.clear();
        for ((zones, _), mut choices) in longer.into_iter().rev().take(MAX_PARTIAL_PLANS) {
            choices.sort_by_key(narrowest);
            choices.truncate(KEPT);
            if zones & targets == targets { &mut complete } else { &mut partial }.extend(choices);
        }
    }
    complete
}

/// Puts shots in order. Where timing does not matter, each waits a little for the one before.
fn schedule(level: &Level, ranges: &[AimRange]) -> Moves {
    let pause = if level.timing_matters() { 0 } else { level.ticks(2.0 * PAUSE) };
    let mut shots: Vec<_> = (0..).zip(ranges).map(|(turn, shot)| (shot.tick + turn * pause, shot.aim)).collect();
    shots.sort_by_key(|&(tick, _)| tick);
    Moves { placements: Vec::new(), shots }
}
