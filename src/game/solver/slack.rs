//! How far each move of a winning plan can be off, and still earn its stars.

use std::fmt;
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::{Solution, stars_for};
use crate::game::puzzle::{Level, Moves, PlacedPiece, Stars};
use crate::scene::PieceShape;
use crate::sim::SimulationError;

/// A window of aim any narrower is a pixel or two of mouse travel.
const FAIR_DEGREES: f64 = 0.6;
/// A moment any shorter is beyond most people's timing.
const FAIR_SECONDS: f64 = 0.15;
/// Two points of the grid that pieces snap to.
const FAIR_UNITS: f64 = 2.0 * PlacedPiece::GRID;

const STEP_DEGREES: f64 = 0.1;
/// A window is measured this many steps to each side, and no further.
const MAX_STEPS: i32 = 150;

/// The whole width of the window that a move has in each way that it can be off.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Slack {
    /// Of a shot's aim or a wall's turn.
    pub degrees: Option<f64>,
    /// Of a shot's timing, where something moves.
    pub seconds: Option<f64>,
    /// Of a disc's place, along the tighter axis.
    pub units: Option<f64>,
}

impl Slack {
    /// The least that a level may ask for.
    pub const FAIR: Self = Self { degrees: Some(FAIR_DEGREES), seconds: Some(FAIR_SECONDS), units: Some(FAIR_UNITS) };

    /// The tightest window, as a multiple of the least that is fair.
    pub fn ease(&self) -> f64 {
        let windows = [(self.degrees, FAIR_DEGREES), (self.seconds, FAIR_SECONDS), (self.units, FAIR_UNITS)];
        windows.iter().filter_map(|(window, fair)| Some((*window)? / fair)).fold(f64::INFINITY, f64::min)
    }
}

impl fmt::Display for Slack {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let windows = [
            self.degrees.map(|degrees| format!("{degrees:.1} degrees")),
            self.seconds.map(|seconds| format!("{seconds:.2} s")),
            self.units.map(|units| format!("{units:.2} units")),
        ];
        out.write_str(&windows.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// Plays each plan, and measures those that win.
pub fn measure_all(level: &Arc<Level>, plans: Vec<Moves>) -> Result<Vec<Solution>, SimulationError> {
    plans.into_par_iter().filter_map(|plan| measure(level, plan).transpose()).collect()
}

/// Plays a plan and, if it wins, measures it.
pub fn measure(level: &Arc<Level>, plan: Moves) -> Result<Option<Solution>, SimulationError> {
    let Some(stars) = stars_for(level, &plan)? else { return Ok(None) };
    let probe = SlackProbe { level, plan: &plan, stars };
    let pieces = (0..plan.placements.len()).map(|index| probe.placement(index));
    let slack = pieces.chain((0..plan.shots.len()).map(|index| probe.shot(index))).collect::<Result<_, _>>()?;
    Ok(Some(Solution { plan, stars, slack }))
}

struct SlackProbe<'a> {
    level: &'a Arc<Level>,
    plan: &'a Moves,
    stars: Stars,
}

impl SlackProbe<'_> {
    fn shot(&self, index: usize) -> Result<Slack, SimulationError> {
        let degrees = self.window(STEP_DEGREES, |plan, turn| plan.shots[index].1.angle += turn)?;
        let tick_rate = self.level.scene().tick_rate;
        let timing = || {
            let ticks = self.window(1.0, |plan, late| {
                plan.shots[index].0 = plan.shots[index].0.saturating_add_signed(late as i64);
                plan.shots.sort_by_key(|&(tick, _)| tick);
            });
            ticks.map(|ticks| ticks / tick_rate)
        };
        let seconds = self.level.timing_matters().then(timing).transpose()?;
        Ok(Slack { degrees: Some(degrees), seconds, units: None })
    }

    fn placement(&self, index: usize) -> Result<Slack, SimulationError> {
        let slide = |axis: DVec2| self.window(PlacedPiece::GRID, |plan, by| plan.placements[index].center += axis * by);
        Ok(match self.level.goal().pieces[self.plan.placements[index].piece].shape {
            PieceShape::Circle => Slack { units: Some(slide(DVec2::X)?.min(slide(DVec2::Y)?)), ..Slack::default() },
            PieceShape::Wall => {
                let degrees = self.window(STEP_DEGREES, |plan, turn| plan.placements[index].angle += turn)?;
                Slack { degrees: Some(degrees), ..Slack::default() }
            }
        })
    }

    /// The width of the unbroken run of errors, in steps of `step`, that `perturb` can make without costing a star.
    fn window(&self, step: f64, perturb: impl Fn(&mut Moves, f64)) -> Result<f64, SimulationError> {
        let mut steps = 1;
        for side in [-step, step] {
            for error in 1..=MAX_STEPS {
                let mut plan = self.plan.clone();
                perturb(&mut plan, side * f64::from(error));
                if stars_for(self.level, &plan)?.is_none_or(|stars| stars.count() < self.stars.count()) {
                    break;
                }
                steps += 1;
            }
        }
        Ok(f64::from(steps) / step.recip())
    }
}
