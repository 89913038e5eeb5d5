//! Solves a level of cannons in which things break, so that each shot changes the level for the next: a beam search,
//! one shot at a time, over what the shots leave behind.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::aiming::{MAX_SHOTS, PAUSE};
use crate::game::puzzle::{Aim, Attempt, Ending, Level, Moves, Stars, ZoneMask};
use crate::sim::SimulationError;
use crate::world::Object;

/// The aims tried in a full turn: one each half of a degree.
const AIMS: usize = 720;
/// The most sequences of one length that are built on, and the most wins of each grade that are handed on.
const MAX_SEQUENCES: usize = 24;
const MAX_WINS: usize = 4;

/// What a shot leaves behind: the zones reached, and the hits that each reflector has taken.
type Aftermath = (ZoneMask, Vec<u32>);

/// Some shots, each fired once the one before has ended.
struct Sequence {
    attempt: Attempt,
    /// Of the runs of aims that its shots are the middles of.
    narrowest: usize,
}

/// Plans that win.
pub fn search(level: &Arc<Level>) -> Result<Vec<Moves>, SimulationError> {
    let mut sequences = vec![Sequence { attempt: Attempt::new(level, &[])?, narrowest: AIMS }];
    let mut seen = BTreeSet::from([aftermath(&sequences[0].attempt)]);
    let mut wins: BTreeMap<(usize, u8), Vec<Moves>> = BTreeMap::new();
    for length in 1..=MAX_SHOTS {
        let mut longer = Vec::new();
        for sequence in sequences.drain(..) {
            longer.extend(sequence.extensions()?);
        }
        longer.sort_by_key(|sequence| Reverse(sequence.narrowest));
        let mut fresh = BTreeSet::new();
        for sequence in longer {
            let (attempt, left) = (&sequence.attempt, aftermath(&sequence.attempt));
            let shots_left: Vec<u32> = (0..level.cannons().len()).map(|cannon| attempt.shots_left(cannon)).collect();
            match attempt.ending() {
                Some(Ending::Won(stars)) => {
                    wins.entry((length, stars.count())).or_default().push(attempt.moves().clone())
                }
                None if !seen.contains(&left) && fresh.insert((left, shots_left)) => sequences.push(sequence),
                _ => {}
            }
        }
        seen.extend(fresh.into_iter().map(|(left, _)| left));
        let is_perfect = wins.contains_key(&(length, Stars::MAX));
        if is_perfect || (length >= level.goal().par as usize && !wins.is_empty()) {
            break;
        }
        // Of those that a person could aim, the ones that have done the most. The sort is stable, so the widest lead.
        sequences.sort_by_cached_key(|sequence| {
            let (zones, hits) = aftermath(&sequence.attempt);
            Reverse((sequence.narrowest > 1, zones.count_ones() + hits.iter().sum::<u32>()))
        });
        sequences.truncate(MAX_SEQUENCES);
    }
    Ok(wins.into_values().flat_map(|plans| plans.into_iter().take(MAX_WINS)).collect())
}

fn aftermath(attempt: &Attempt) -> Aftermath {
    let reflectors = (0..).zip(&attempt.level().scene().reflectors).filter(|(_, it)| it.hits.is_some());
    let hits = reflectors.map(|(index, _)| attempt.runner().world().count(Object::Reflector(index)));
    (attempt.reached(), hits.collect())
}

impl Sequence {
    /// This sequence with the middle of each run of aims that all leave the same behind.
    fn extensions(mut self) -> Result<Vec<Self>, SimulationError> {
        self.attempt.wait_until(self.attempt.tick() + self.attempt.level().ticks(PAUSE))?;
        let mut extensions = Vec::new();
        for cannon in (0..self.attempt.level().cannons().len()).filter(|&cannon| self.attempt.shots_left(cannon) > 0) {
            let shoot = |index: usize| {
                let mut trial = self.attempt.clone();
                trial.fire(Aim { cannon, angle: (index % AIMS) as f64 * 360.0 / AIMS as f64 })?;
                trial.settle().map(|()| trial)
            };
            let scan = (0..AIMS).into_par_iter().map(|index| Ok((index, aftermath(&shoot(index)?))));
            let mut scan: Vec<_> = scan.collect::<Result<_, SimulationError>>()?;
            // A run may pass through 0 degrees.
            let first_change = scan.iter().position(|(_, left)| *left != scan[AIMS - 1].1).unwrap_or(0);
            scan.rotate_left(first_change);
            for run in scan.chunk_by(|(_, one), (_, other)| one == other) {
                let attempt = shoot(run[run.len() / 2].0)?;
                extensions.push(Self { attempt, narrowest: self.narrowest.min(run.len()) });
            }
        }
        Ok(extensions)
    }
}
