//! Searches a level for its best solution, and measures how much room for error that leaves.

mod aiming;
mod breaking;
mod placing;
mod slack;

use std::cmp::Reverse;
use std::sync::Arc;

pub use slack::Slack;
#[cfg(test)]
pub use slack::measure;

use super::puzzle::{Attempt, Level, Moves, Stars};
use crate::sim::SimulationError;

/// A plan that wins.
#[derive(Clone, Debug)]
pub struct Solution {
    pub plan: Moves,
    pub stars: Stars,
    /// The room for error in each move, the others being made as planned.
    pub slack: Vec<Slack>,
}

impl Solution {
    /// The room for error in its hardest move, as a multiple of the least that is fair.
    pub fn ease(&self) -> f64 {
        self.slack.iter().map(Slack::ease).fold(f64::INFINITY, f64::min)
    }
}

/// What the search found.
#[derive(Clone, Debug)]
pub enum SearchResult {
    /// The level is won with no move at all.
    WinsByItself,
    Unsolved,
    Solved {
        /// Of the fair wins with the fewest moves, the one with the most room for error.
        easiest: Solution,
        /// Likewise, among those with the most stars.
        best: Solution,
    },
}

/// Searches the level. The result does not depend on the number of threads.
pub fn solve(level: &Arc<Level>) -> Result<SearchResult, SimulationError> {
    if stars_for(level, &Moves::default())?.is_some() {
        return Ok(SearchResult::WinsByItself);
    }
    let mut plans = if level.is_aimed() { aiming::search(level)? } else { placing::search(level)? };
    if level.is_aimed() && level.scene().reflectors.iter().any(|reflector| reflector.hits.is_some()) {
        plans.extend(breaking::search(level)?);
    }
    let solutions = slack::measure_all(level, plans)?;
    // An unfair win never counts as better, and neither does a spare move.
    let top = |stars: fn(&Solution) -> u8| {
        let rank = |solution: &Solution| (solution.ease() >= 1.0, stars(solution), Reverse(solution.slack.len()));
        solutions.iter().max_by(|a, b| rank(a).cmp(&rank(b)).then(a.ease().total_cmp(&b.ease())))
    };
    let (easiest, best) = (top(|_| 0), top(|solution| solution.stars.count()));
    Ok(match easiest.zip(best) {
        Some((easiest, best)) => SearchResult::Solved { easiest: easiest.clone(), best: best.clone() },
        None => SearchResult::Unsolved,
    })
}

/// Plays a plan; `None` if it loses or breaks the rules.
fn stars_for(level: &Arc<Level>, plan: &Moves) -> Result<Option<Stars>, SimulationError> {
    if !plan.placements.iter().all(|placement| placement.is_legal(level)) {
        return Ok(None);
    }
    Ok(<Attempt>::played(level, plan)?.stars())
}

#[cfg(test)]
mod tests;
