//! What a player does in a level, and the actions that it comes to.

use glam::DVec2;

use super::Level;
use crate::geometry::{direction, heading};
use crate::replay::Play;
use crate::scene::{Edit, Item, PieceShape, Reflector, Shape, Shot};
use crate::sim::Action;

/// The thickness of a placed wall.
const MIRROR_THICKNESS: f64 = 0.2;
/// The points along a wall at which its clearance is tested.
const PROBES: u32 = 8;

/// Every move of one attempt.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moves {
    pub placements: Vec<PlacedPiece>,
    /// Each shot, with the tick after which it is fired, in that order.
    pub shots: Vec<(u64, Aim)>,
}

impl Moves {
    /// What par is set against.
    pub fn count(&self) -> usize {
        self.placements.len() + self.shots.len()
    }

    /// A line for each move: `piece x y angle`, or `cannon tick angle`.
    pub fn to_text(&self) -> String {
        let pieces =
            self.placements.iter().map(|it| format!("{} {} {} {}", it.piece, it.center.x, it.center.y, it.angle));
        let shots = self.shots.iter().map(|(tick, aim)| format!("{} {tick} {}", aim.cannon, aim.angle));
        pieces.chain(shots).collect::<Vec<_>>().join("\n")
    }

    /// `None` unless a player could make these moves in `level`.
    pub fn from_text(text: &str, level: &Level) -> Option<Self> {
        let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
        let angle = |word| number(word).filter(|angle| (0.0..360.0).contains(angle));
        let mut moves = Self::default();
        for line in text.lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                [piece, x, y, turn] => {
                    let is_spare = |&piece: &usize| moves.placements.iter().all(|placed| placed.piece != piece);
                    let piece =
                        piece.parse().ok().filter(|&piece| piece < level.goal().pieces.len()).filter(is_spare)?;
                    let placement = PlacedPiece::snapped(piece, DVec2::new(number(x)?, number(y)?), angle(turn)?);
                    moves.placements.push(placement.is_legal(level).then_some(placement)?);
                }
                [cannon, tick, turn] => {
                    let (cannon, tick): (usize, u32) = (cannon.parse().ok()?, tick.parse().ok()?);
                    let fired = moves.shots.iter().filter(|(_, aim)| aim.cannon == cannon).count();
                    let is_loaded = fired < level.cannons().get(cannon)?.volleys as usize;
                    let is_in_order = moves.shots.last().is_none_or(|&(last, _)| last <= tick.into());
                    moves.shots.push(
                        (is_loaded && is_in_order).then_some((tick.into(), Aim { cannon, angle: angle(turn)? }))?,
                    );
                }
                _ => return None,
            }
        }
        Some(moves)
    }

    /// The moves in a recording of `level`. Actions that no move of the player's comes to are left out.
    pub fn recover(level: &Level, play: &Play) -> Self {
        let mut plan = Self::default();
        for (tick, action) in &play.actions {
            match action {
                Action::Fire(shot) => plan.shots.extend(Aim::recover(level, shot).map(|aim| (*tick, aim))),
                Action::Edit(Edit::Insert(_, Item::Reflector(reflector))) => {
                    plan.placements.extend(PlacedPiece::recover(level, reflector));
                }
                _ => {}
            }
        }
        plan
    }
}

/// An angle as a player can set it: from 0 up to 360, in hundredths of a degree.
pub fn quantize_angle(degrees: f64) -> f64 {
    (degrees * 100.0).round().rem_euclid(36_000.0) / 100.0 + 0.0
}

/// A cannon and where it points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub cannon: usize,
    pub angle: f64,
}

impl Aim {
    /// The missiles that it fires.
    pub fn volley(self, level: &Level) -> Vec<Shot> {
        let mut cannon = level.cannons()[self.cannon].clone();
        cannon.angle = self.angle;
        (0..cannon.count).map(|index| cannon.shot(index)).collect()
    }

    /// The aim whose volley starts with `shot`.
    fn recover(level: &Level, shot: &Shot) -> Option<Self> {
        let mut aims = level.cannons().iter().enumerate().map(|(cannon, emitter)| {
            let off_middle = heading(emitter.launch(0).1) - emitter.angle;
            Self { cannon, angle: quantize_angle(heading(shot.velocity) - off_middle) }
        });
        aims.find(|aim| aim.volley(level).first() == Some(shot))
    }
}

/// A piece of the stock and where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedPiece {
    pub piece: usize,
    pub center: DVec2,
    pub angle: f64,
}

impl PlacedPiece {
    /// The pitch of the grid that pieces snap to.
    pub const GRID: f64 = 0.25;

    /// A piece at the grid point nearest to `center`.
    pub fn snapped(piece: usize, center: DVec2, angle: f64) -> Self {
        // Adding zero turns -0.0 into 0.0.
        Self { piece, center: (center / Self::GRID).round() * Self::GRID + DVec2::ZERO, angle }
    }

    /// Whether the level [has room](Level::has_room) for the piece there.
    pub fn is_legal(&self, level: &Level) -> bool {
        let piece = &level.goal().pieces[self.piece];
        match piece.shape {
            PieceShape::Circle => level.has_room(self.center, piece.size / 2.0),
            PieceShape::Wall => (0..=PROBES).all(|probe| {
                let along = piece.size * (f64::from(probe) / f64::from(PROBES) - 0.5);
                level.has_room(self.center + direction(self.angle) * along, 0.0)
            }),
        }
    }

    pub fn reflector(self, level: &Level) -> Reflector {
        let piece = &level.goal().pieces[self.piece];
        let reach = direction(self.angle) * (piece.size / 2.0);
        let (shape, thickness) = match piece.shape {
            PieceShape::Wall => (Shape::Wall { from: self.center - reach, to: self.center + reach }, MIRROR_THICKNESS),
            PieceShape::Circle => (Shape::Circle { center: self.center, radius: piece.size / 2.0 }, 0.0),
        };
        let name = format!("goal-piece-{}", self.piece);
        Reflector { thickness, layers: piece.layers.clone(), ..Reflector::new(name, shape) }
    }

    /// The placement that makes `reflector`.
    fn recover(level: &Level, reflector: &Reflector) -> Option<Self> {
        let angle = match reflector.shape {
            Shape::Wall { from, to } => quantize_angle(heading(to - from)),
            _ => 0.0,
        };
        let mut placements =
            (0..level.goal().pieces.len()).map(|piece| Self::snapped(piece, reflector.shape.pivot(), angle));
        placements.find(|placement| placement.reflector(level) == *reflector)
    }
}
