//! Cascade: drop balls through a board of pegs, and clear the marked ones.

mod ball;
mod board;
pub mod bot;
pub mod daily;
mod orbit;
mod peg;
mod round;
mod score;
mod table;
#[cfg(test)]
mod tests;

pub use ball::{Ball, Style};
pub use board::{Aim, Board};
pub use peg::{Peg, Power};
pub use round::{Guide, Moment, MomentKind, Round};
pub use score::{SPARE_BALL, Stars, Trick};
