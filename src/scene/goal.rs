//! What makes a scene a level.

use super::Physics;
use super::keys::{Choice, Keys, Visitor};
use super::limits::{Interval, NAME, PROSE, SIZE, THICKNESS};

const PAR: Interval = Interval::new(1.0, 1000.0);
const BOUNCES: Interval = Interval::new(0.0, 1e6);
const LIFETIME: Interval = Interval::new(0.01, 600.0);

/// The `[goal]` table. The player must bring a missile to every zone whose [`Role`] is `Target`.
///
/// With no `pieces`, the scene's emitters are cannons that the player aims, each holding `volleys` shots.
/// Otherwise they fire by themselves, and the player places the pieces in their way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// The physics that it is played under.
    pub model: Physics,
    /// The shots or pieces that a good solution needs.
    pub par: u32,
    /// The bounces that a missile survives; it is spent at the next.
    pub bounces: u32,
    /// Seconds until a missile is spent.
    pub lifetime: f64,
    /// How much of a shot's path shows before it is fired, in world units.
    pub preview: f64,
    /// What a player who is stuck is told.
    pub hint: String,
    /// The reflectors that the player may place.
    pub pieces: Vec<Piece>,
}

impl Default for Goal {
    fn default() -> Self {
        Self {
            model: Physics::Swept,
            par: 1,
            bounces: 3,
            lifetime: 8.0,
            preview: 12.0,
            hint: String::new(),
            pieces: Vec::new(),
        }
    }
}

/// A `[[goal.piece]]`: one reflector that the player may place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Its outline.
    pub shape: PieceShape,
    /// A wall's length or a circle's diameter.
    pub size: f64,
    /// The missile layers that it reflects; `None` is all.
    pub layers: Option<Vec<String>>,
}

impl Default for Piece {
    fn default() -> Self {
        Self { shape: PieceShape::Wall, size: 3.0, layers: None }
    }
}

/// The outline of a [`Piece`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceShape {
    /// A flat mirror, which the player can turn.
    Wall,
    /// A disc.
    Circle,
}

impl PieceShape {
    /// Each one, with its name in a scene file.
    pub(crate) const NAMES: [(&str, Self); 2] = [("wall", Self::Wall), ("circle", Self::Circle)];
}

/// What a zone is to the player of a level. An absorbing zone with no role is a hazard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Must be reached.
    Target,
    /// May be reached on the way, for a star.
    Gem,
}

impl Role {
    /// Each one, with its name in a scene file.
    pub(crate) const NAMES: [(&str, Self); 2] = [("target", Self::Target), ("gem", Self::Gem)];
}

impl Keys for Goal {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.optional("model", &mut self.model, usual.model, (), "The physics that it is played under.");
        visit.optional("par", &mut self.par, usual.par, PAR, "The shots or pieces that a good solution needs.");
        visit.optional("bounces", &mut self.bounces, usual.bounces, BOUNCES, "The bounces that a missile survives.");
        visit.optional("lifetime", &mut self.lifetime, usual.lifetime, LIFETIME, "Seconds until a missile is spent.");
        let about = "The most of a shot's path that shows before it is fired.";
        visit.optional("preview", &mut self.preview, usual.preview, THICKNESS, about);
        visit.optional("hint", &mut self.hint, usual.hint, PROSE, "What a player who is stuck is told.");
        visit.list("piece", &mut self.pieces, "A reflector that the player may place.");
    }
}

impl Keys for Piece {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.optional("shape", &mut self.shape, usual.shape, (), "Its outline.");
        visit.optional("size", &mut self.size, usual.size, SIZE, "A wall's length or a circle's diameter.");
        visit.optional("layers", &mut self.layers, None, NAME, "The missile layers that it reflects; by default, all.");
    }
}

impl Choice for PieceShape {
    const CHOICES: &[(&str, Self)] = &Self::NAMES;
}

impl Choice for Role {
    const CHOICES: &[(&str, Self)] = &Self::NAMES;
}
