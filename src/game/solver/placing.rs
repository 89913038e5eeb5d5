//! Solves a level of pieces, one piece at a time. A piece only matters in a missile's way, so only those places are
//! tried; and a layout is built on only if it takes a missile somewhere new (a width-first search).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use crate::game::puzzle::{Attempt, Level, Marks, Outcome, Placement, Plan, Stars, Trace};
use crate::scene::PieceShape;
use crate::sim::SimulationError;

/// Pieces are tried about this far apart along a path, as a share of the arena's width.
const SPACING: f64 = 1.0 / 24.0;
/// The side of the squares in which "somewhere new" is reckoned, likewise.
const CELL: f64 = 1.0 / 12.0;
/// The turns of a wall that are tried, in degrees.
const TURNS: std::ops::Range<u32> = 0..180;
const TURN_STEP: usize = 5;
/// The most layouts of one size that are built on, and the most wins of each grade that are handed on.
const MAX_LAYOUTS: usize = 48;
const MAX_WINS: usize = 24;

/// A missile's id, the marks reached with it, and a square that it passes.
type Visit = (u32, Marks, [i64; 2]);

/// What came of some placements.
struct Layout {
    placements: Vec<Placement>,
    outcome: Option<Outcome>,
    reached: Marks,
    /// Where its missiles pass, [`SPACING`] apart, each with the missile's id.
    waypoints: BTreeSet<(u32, [i64; 2])>,
}

/// Plans that win.
pub fn search(level: &Arc<Level>) -> Result<Vec<Plan>, SimulationError> {
    let mut wins: BTreeMap<(usize, u8), Vec<Plan>> = BTreeMap::new();
    let mut layouts = vec![Layout::run(level, Vec::new())?];
    let mut seen: BTreeSet<Visit> = layouts[0].visits(level).collect();
    for size in 1..=level.goal().pieces.len() {
        let mut novel = Vec::new();
        for layout in &layouts {
            if wins.get(&(size, Stars::MOST)).is_some_and(|plans| plans.len() >= MAX_WINS) {
                break;
            }
            let tried = layout.extensions(level).into_par_iter().map(|placements| Layout::run(level, placements));
            for layout in tried.collect::<Result<Vec<_>, _>>()? {
                let known = seen.len();
                if let Some(Outcome::Won(stars)) = layout.outcome {
                    let plan = Plan { placements: layout.placements, shots: Vec::new() };
                    wins.entry((size, stars.count())).or_default().push(plan);
                } else {
                    seen.extend(layout.visits(level));
                    novel.extend((seen.len() > known).then_some(layout));
                }
            }
        }
        if size >= level.goal().par as usize && !wins.is_empty() {
            break;
        }
        novel.sort_by_key(|layout| std::cmp::Reverse(layout.reached.count_ones()));
        novel.truncate(MAX_LAYOUTS);
        layouts = novel;
    }
    let sample = |plans: Vec<Plan>| {
        let stride = plans.len().div_ceil(MAX_WINS);
        plans.into_iter().step_by(stride)
    };
    Ok(wins.into_values().flat_map(sample).collect())
}

impl Layout {
    fn run(level: &Arc<Level>, placements: Vec<Placement>) -> Result<Self, SimulationError> {
        let mut attempt = Attempt::new(level, &placements)?;
        let traces = attempt.trace(0, f64::INFINITY)?;
        let spacing = level.scene().arena.size.x * SPACING;
        let waypoints = traces.iter().flat_map(|trace| waypoints(trace, spacing)).collect();
        Ok(Self { placements, outcome: attempt.outcome(), reached: attempt.reached(), waypoints })
    }

    fn visits(&self, level: &Level) -> impl Iterator<Item = Visit> {
        let cell = level.scene().arena.size.x * CELL;
        self.waypoints.iter().map(move |&(missile, point)| (missile, self.reached, square(place(point), cell)))
    }

    /// This layout with each further placement that is worth trying.
    fn extensions(&self, level: &Level) -> Vec<Vec<Placement>> {
        let pieces = &level.goal().pieces;
        let unused = |piece: &usize| self.placements.iter().all(|placed| placed.piece != *piece);
        // Of several like pieces, only the first need be tried.
        let first_of_kind = |&piece: &usize| (0..piece).filter(unused).all(|other| pieces[other] != pieces[piece]);
        let points: BTreeSet<_> = self.waypoints.iter().map(|&(_, point)| point).collect();
        let mut placements = Vec::new();
        for piece in (0..pieces.len()).filter(unused).filter(first_of_kind) {
            for point in points.iter().copied().map(place) {
                placements.extend(TURNS.step_by(TURN_STEP).map(f64::from).map(|turn| match pieces[piece].shape {
                    PieceShape::Wall => Placement::snapped(piece, point, turn),
                    PieceShape::Circle => {
                        let offset = crate::geometry::direction(2.0 * turn) * (pieces[piece].size / 2.0);
                        Placement::snapped(piece, point + offset, 0.0)
                    }
                }));
            }
        }
        placements.dedup();
        let allowed = placements.into_iter().filter(|placement| level.allows(placement));
        allowed.map(|placement| [self.placements.as_slice(), &[placement]].concat()).collect()
    }
}

fn waypoints(trace: &Trace, spacing: f64) -> impl Iterator<Item = (u32, [i64; 2])> {
    let mut points = trace.points.clone();
    points.dedup_by(|next, last| next.distance(*last) < spacing);
    points.into_iter().skip(1).map(|point| (trace.missile, square(point, Placement::GRID)))
}

/// The square of the given side that holds a point.
fn square(point: DVec2, side: f64) -> [i64; 2] {
    (point / side).round().as_i64vec2().to_array()
}

/// The grid point that [`square`] numbers so.
fn place([x, y]: [i64; 2]) -> DVec2 {
    DVec2::new(x as f64, y as f64) * Placement::GRID
}
