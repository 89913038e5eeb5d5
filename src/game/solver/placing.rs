//! Solves a level of pieces, one piece at a time. A piece only matters in a missile's way, so only those places are
//! tried; and a candidate is built on only if it takes a missile somewhere new (novelty pruning).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use crate::game::puzzle::{Attempt, Ending, Extent, Level, Moves, PlacedPiece, Stars, Trajectory, ZoneMask};
use crate::scene::PieceShape;
use crate::sim::SimulationError;

/// Pieces are tried about this far apart along a path, as a share of the arena's width.
const SPACING: f64 = 1.0 / 24.0;
/// The side of the squares in which "somewhere new" is reckoned, likewise.
const CELL: f64 = 1.0 / 12.0;
/// The turns of a wall that are tried, in degrees.
const TURNS: std::ops::Range<u32> = 0..180;
const TURN_STEP: usize = 5;
/// The most candidates of one size that are built on, and the most wins of each grade that are handed on.
const MAX_CANDIDATES: usize = 48;
const MAX_WINS: usize = 24;

/// A missile's id, the zones reached with it, and a square that it passes.
type NoveltyKey = (u32, ZoneMask, [i64; 2]);

/// What came of some placements.
struct Candidate {
    placements: Vec<PlacedPiece>,
    ending: Option<Ending>,
    reached: ZoneMask,
    /// Where its missiles pass, [`SPACING`] apart, each with the missile's id.
    waypoints: BTreeSet<(u32, [i64; 2])>,
}

/// Plans that win.
pub fn search(level: &Arc<Level>) -> Result<Vec<Moves>, SimulationError> {
    let mut wins: BTreeMap<(usize, u8), Vec<Moves>> = BTreeMap::new();
    let mut candidates = vec![Candidate::run(level, Vec::new())?];
    let mut seen: BTreeSet<NoveltyKey> = candidates[0].novelty_keys(level).collect();
    for size in 1..=level.goal().pieces.len() {
        let mut novel = Vec::new();
        for candidate in &candidates {
            if wins.get(&(size, Stars::MAX)).is_some_and(|plans| plans.len() >= MAX_WINS) {
                break;
            }
            let tried = candidate.extensions(level).into_par_iter().map(|placements| Candidate::run(level, placements));
            for candidate in tried.collect::<Result<Vec<_>, _>>()? {
                let known = seen.len();
                if let Some(Ending::Won(stars)) = candidate.ending {
                    let plan = Moves { placements: candidate.placements, shots: Vec::new() };
                    wins.entry((size, stars.count())).or_default().push(plan);
                } else {
                    seen.extend(candidate.novelty_keys(level));
                    novel.extend((seen.len() > known).then_some(candidate));
                }
            }
        }
        if size >= level.goal().par as usize && !wins.is_empty() {
            break;
        }
        novel.sort_by_key(|candidate| std::cmp::Reverse(candidate.reached.count_ones()));
        novel.truncate(MAX_CANDIDATES);
        candidates = novel;
    }
    let sample = |plans: Vec<Moves>| {
        let stride = plans.len().div_ceil(MAX_WINS);
        plans.into_iter().step_by(stride)
    };
    Ok(wins.into_values().flat_map(sample).collect())
}

impl Candidate {
    fn run(level: &Arc<Level>, placements: Vec<PlacedPiece>) -> Result<Self, SimulationError> {
        let mut attempt = Attempt::new(level, &placements)?;
        let trajectories = attempt.trajectories(0, Extent::WHOLE)?;
        let spacing = level.scene().arena.size.x * SPACING;
        let waypoints = trajectories.iter().flat_map(|trajectory| waypoints(trajectory, spacing)).collect();
        Ok(Self { placements, ending: attempt.ending(), reached: attempt.reached(), waypoints })
    }

    fn novelty_keys(&self, level: &Level) -> impl Iterator<Item = NoveltyKey> {
        let cell = level.scene().arena.size.x * CELL;
        self.waypoints.iter().map(move |&(missile, point)| (missile, self.reached, square(place(point), cell)))
    }

    /// This candidate with each further placement that is worth trying.
    fn extensions(&self, level: &Level) -> Vec<Vec<PlacedPiece>> {
        let pieces = &level.goal().pieces;
        let unused = |piece: &usize| self.placements.iter().all(|placed| placed.piece != *piece);
        // Of several like pieces, only the first need be tried.
        let first_of_kind = |&piece: &usize| (0..piece).filter(unused).all(|other| pieces[other] != pieces[piece]);
        let points: BTreeSet<_> = self.waypoints.iter().map(|&(_, point)| point).collect();
        let mut placements = Vec::new();
        for piece in (0..pieces.len()).filter(unused).filter(first_of_kind) {
            for point in points.iter().copied().map(place) {
                placements.extend(TURNS.step_by(TURN_STEP).map(f64::from).map(|turn| match pieces[piece].shape {
                    PieceShape::Wall => PlacedPiece::snapped(piece, point, turn),
                    PieceShape::Circle => {
                        let offset = crate::geometry::direction(2.0 * turn) * (pieces[piece].size / 2.0);
                        PlacedPiece::snapped(piece, point + offset, 0.0)
                    }
                }));
            }
        }
        placements.dedup();
        let allowed = placements.into_iter().filter(|placement| placement.is_legal(level));
        allowed.map(|placement| [self.placements.as_slice(), &[placement]].concat()).collect()
    }
}

fn waypoints(trajectory: &Trajectory, spacing: f64) -> impl Iterator<Item = (u32, [i64; 2])> {
    let mut points = trajectory.points.clone();
    points.dedup_by(|next, last| next.distance(*last) < spacing);
    points.into_iter().skip(1).map(|point| (trajectory.missile, square(point, PlacedPiece::GRID)))
}

/// The square of the given side that holds a point.
fn square(point: DVec2, side: f64) -> [i64; 2] {
    (point / side).round().as_i64vec2().to_array()
}

/// The grid point that [`square`] numbers so.
fn place([x, y]: [i64; 2]) -> DVec2 {
    DVec2::new(x as f64, y as f64) * PlacedPiece::GRID
}
