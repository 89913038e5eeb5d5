//! The tables that make a scene a level.

use super::{Choice, Keys, Visitor};
use crate::scene::limits::{Interval, NAME, PROSE, SIZE, THICKNESS};
use crate::scene::{Goal, Physics, Piece, PieceShape, Role};

const PAR: Interval = Interval::new(1.0, 1000.0);
const BOUNCES: Interval = Interval::new(0.0, 1e6);
const LIFETIME: Interval = Interval::new(0.01, 600.0);

impl Keys for Goal {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.optional("model", &mut self.model, usual.model, (), "The physics that the level is played under.");
        visit.optional("par", &mut self.par, usual.par, PAR, "The shots or pieces that a good solution needs.");
        visit.optional("bounces", &mut self.bounces, usual.bounces, BOUNCES, "The bounces that a missile survives.");
        visit.optional("lifetime", &mut self.lifetime, usual.lifetime, LIFETIME, "Seconds until a missile is spent.");
        let about = "The length of a shot's path that shows before it is fired.";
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

impl Choice for Physics {
    const CHOICES: &[(&str, Self)] = &Self::NAMES;
}

impl Choice for PieceShape {
    const CHOICES: &[(&str, Self)] = &Self::NAMES;
}

impl Choice for Role {
    const CHOICES: &[(&str, Self)] = &Self::NAMES;
}
