//! Helps a player to make a solution that has been shown.

use std::sync::Arc;

use super::{Aim, Attempt, Extent, Level, Moves, Tracer, Trajectory, ZoneMask};
use crate::sim::SimulationError;

/// Moments are tried this many seconds apart, from this soon to this late.
const STEP: f64 = 0.05;
const NOTICE: f64 = 1.0;
const PATIENCE: f64 = 16.0;

pub struct Guide {
    pub plan: Moves,
    /// Where the solution's missiles go.
    pub paths: Vec<Trajectory>,
    /// For each shot, the zones that it reaches and those before it do not.
    gains: Vec<ZoneMask>,
}

impl Guide {
    pub fn new(level: &Arc<Level>, plan: Moves) -> Result<Self, SimulationError> {
        let (mut attempt, mut tracer) = (Attempt::new(level, &plan.placements)?, Tracer::new(0, Extent::WHOLE));
        let (mut shots, mut gains) = (plan.shots.iter().peekable(), Vec::new());
        while shots.peek().is_some() || !attempt.is_settled() {
            while let Some(&(_, aim)) = shots.next_if(|&&(tick, _)| tick <= attempt.tick()) {
                let before = reach(attempt.clone())?;
                attempt.fire(aim)?;
                gains.push(reach(attempt.clone())? & !before);
            }
            tracer.begin(&attempt);
            attempt.step()?;
            tracer.observe(&attempt);
        }
        let paths = tracer.trajectories().filter(|path| path.matters).cloned().collect();
        Ok(Self { plan, paths, gains })
    }

    /// The shot to make next, in a level of guns.
    pub fn next_aim(&self, attempt: &Attempt) -> Option<Aim> {
        self.next(attempt).map(|shot| self.plan.shots[shot].1)
    }

    /// The middle of the next run of ticks at which that shot would work, if it matters when it is fired.
    pub fn next_moment(&self, attempt: &Attempt) -> Result<Option<u64>, SimulationError> {
        let Some(shot) = self.next(attempt).filter(|_| attempt.level().timing_matters()) else { return Ok(None) };
        let (level, mut waiting, mut good) = (attempt.level(), attempt.clone(), Vec::new());
        for step in 0..(PATIENCE / STEP) as u32 {
            waiting.wait_until(attempt.tick() + level.ticks(NOTICE + STEP * f64::from(step)))?;
            let mut trial = waiting.clone();
            trial.fire(self.plan.shots[shot].1)?;
            if reach(trial)? & self.gains[shot] == self.gains[shot] {
                good.push(waiting.tick());
            } else if good.len() >= 3 {
                break;
            } else {
                // Too brief to hit.
                good.clear();
            }
        }
        Ok(good.get(good.len() / 2).copied())
    }

    /// A lone shot can be tried again, for as long as the gun has any.
    fn next(&self, attempt: &Attempt) -> Option<usize> {
        Some(attempt.moves().shots.len().min(self.plan.shots.len().checked_sub(1)?))
    }
}

fn reach(mut attempt: Attempt) -> Result<ZoneMask, SimulationError> {
    attempt.settle()?;
    Ok(attempt.reached())
}
