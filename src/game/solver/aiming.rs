//! Solves a level of cannons: sweeps every aim for what one shot reaches, then combines shots to reach it all.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use crate::game::puzzle::{Aim, Attempt, Level, Marks, Plan};
use crate::scene::Role;
use crate::sim::SimulationError;

/// The aims tried in a full turn: one each quarter of a degree.
const AIMS: usize = 1440;
/// Where something moves, shots are tried this many seconds apart, for this many moments.
const MOMENT: f64 = 0.2;
const MOMENTS: u32 = 24;
/// The seconds before a shot, so that a solution is one that a person could play.
const PAUSE: f64 = 0.5;
/// How many of a cannon's best shots at each set of marks are kept.
const KEPT: usize = 3;
/// Aabb the combining of shots, which a level with very many targets would make endless.
const MAX_SHOTS: usize = 8;
const MAX_PARTIAL_PLANS: usize = 2000;

/// The middle of a run of aims that all reach `marks`.
#[derive(Clone, Copy)]
struct Window {
    tick: u64,
    aim: Aim,
    marks: Marks,
    /// How many aims it spans that work a moment later too, and how many in all.
    width: (usize, usize),
}

/// Plans that are likely to win, for shots seldom disturb one another.
pub fn search(level: &Arc<Level>) -> Result<Vec<Plan>, SimulationError> {
    let mut windows = Vec::new();
    for cannon in 0..level.cannons().len() {
        windows.extend(best_windows(level, cannon)?);
    }
    Ok(combine(level, &windows).iter().map(|shots| schedule(level, shots)).collect())
}

/// Whether it makes a difference when a shot is fired.
pub fn timing_matters(level: &Level) -> bool {
    let scene = level.scene();
    scene.reflectors.iter().any(|reflector| reflector.velocity != DVec2::ZERO || reflector.spin != 0.0)
        || scene.missiles.iter().any(|missile| missile.velocity != DVec2::ZERO)
}

fn ticks(level: &Level, seconds: f64) -> u64 {
    (seconds * level.scene().tick_rate).ceil() as u64
}

fn aim(cannon: usize, index: usize) -> Aim {
    Aim { cannon, angle: (index % AIMS) as f64 * 360.0 / AIMS as f64 }
}

/// What each aim reaches, if it is fired now.
fn sweep(attempt: &Attempt, cannon: usize) -> Result<Vec<Marks>, SimulationError> {
    let reach = |index| {
        let mut trial = attempt.clone();
        trial.fire(aim(cannon, index))?;
        trial.settle()?;
        Ok(trial.reached())
    };
    (0..AIMS).into_par_iter().map(reach).collect()
}

fn best_windows(level: &Arc<Level>, cannon: usize) -> Result<Vec<Window>, SimulationError> {
    let mut attempt = Attempt::new(level, &[])?;
    let mut sweeps = Vec::new();
    for moment in 0..if timing_matters(level) { MOMENTS } else { 1 } {
        attempt.wait_until(ticks(level, PAUSE + MOMENT * f64::from(moment)))?;
        sweeps.push((attempt.tick(), sweep(&attempt, cannon)?));
    }
    let mut by_marks: BTreeMap<Marks, Vec<Window>> = BTreeMap::new();
    for (moment, (tick, reached)) in sweeps.iter().enumerate() {
        let later = sweeps.get(moment + 1).or(sweeps.first()).map_or(reached, |(_, later)| later);
        let mut sets = reached.clone();
        sets.extend(reached.iter().map(|marks| marks & level.marks(Role::Target)));
        sets.sort_unstable();
        sets.dedup();
        for marks in sets.into_iter().filter(|&marks| marks != 0) {
            let works = |reached: &[Marks], index: usize| reached[index % AIMS] & marks == marks;
            for run in runs(|index| works(reached, index)) {
                let lasting: Vec<usize> = run.clone().filter(|&index| works(later, index)).collect();
                let middle = lasting.get(lasting.len() / 2).copied().unwrap_or(run.start.midpoint(run.end - 1));
                let window = Window { tick: *tick, aim: aim(cannon, middle), marks, width: (lasting.len(), run.len()) };
                by_marks.entry(marks).or_default().push(window);
            }
        }
    }
    let best = |mut windows: Vec<Window>| {
        windows.sort_by_key(|window| std::cmp::Reverse(window.width));
        windows.into_iter().take(KEPT)
    };
    Ok(by_marks.into_values().flat_map(best).collect())
}

/// The unbroken runs of aims that work. One that passes through 0 degrees runs on past [`AIMS`].
fn runs(works: impl Fn(usize) -> bool) -> Vec<std::ops::Range<usize>> {
    let start = (0..AIMS).find(|&index| !works(index)).unwrap_or(0);
    let indices: Vec<usize> = (start..start + AIMS).collect();
    let chunks = indices.chunk_by(|&a, &b| works(a) == works(b));
    chunks.filter(|chunk| works(chunk[0])).map(|chunk| chunk[0]..chunk[0] + chunk.len()).collect()
}

/// The widest sets of shots that reach every target, for each count of shots and each set of gems.
fn combine(level: &Level, windows: &[Window]) -> Vec<Vec<Window>> {
    let targets = level.marks(Role::Target);
    let reach = |shots: &[Window]| shots.iter().fold(0, |marks, shot| marks | shot.marks);
    let narrowest = |shots: &Vec<Window>| std::cmp::Reverse(shots.iter().map(|shot| shot.width).min());
    let (mut complete, mut partial) = (Vec::new(), vec![Vec::new()]);
    for _ in 0..MAX_SHOTS {
        let mut longer: BTreeMap<(Marks, Vec<usize>), Vec<Vec<Window>>> = BTreeMap::new();
        for (shots, &next) in partial.iter().flat_map(|shots| windows.iter().map(move |next| (shots, next))) {
            let shots: Vec<Window> = shots.iter().copied().chain([next]).collect();
            let mut cannons: Vec<usize> = shots.iter().map(|shot| shot.aim.cannon).collect();
            cannons.sort_unstable();
            let fired = cannons.iter().filter(|&&cannon| cannon == next.aim.cannon).count();
            let gains = reach(&shots) != reach(&shots[..shots.len() - 1]);
            if gains && fired <= level.cannons()[next.aim.cannon].volleys as usize {
                longer.entry((reach(&shots), cannons)).or_default().push(shots);
            }
        }
        partial.clear();
        for ((marks, _), mut choices) in longer.into_iter().rev().take(MAX_PARTIAL_PLANS) {
            choices.sort_by_key(narrowest);
            choices.truncate(KEPT);
            if marks & targets == targets { &mut complete } else { &mut partial }.extend(choices);
        }
    }
    complete
}

/// Puts shots in order. Where timing does not matter, each waits a little for the one before.
fn schedule(level: &Level, windows: &[Window]) -> Plan {
    let pause = if timing_matters(level) { 0 } else { ticks(level, 2.0 * PAUSE) };
    let mut shots: Vec<_> = (0..).zip(windows).map(|(turn, shot)| (shot.tick + turn * pause, shot.aim)).collect();
    shots.sort_by_key(|&(tick, _)| tick);
    Plan { placements: Vec::new(), shots }
}
