//! Cascade: drop balls through a board of pegs, and clear the marked ones.

mod ball;
mod board;
pub mod bot;
pub mod daily;
mod moment;
mod orbit;
mod peg;
mod round;
mod rules;
pub mod run;
mod score;
mod table;
#[cfg(test)]
mod tests;

pub use ball::{Ball, Style};
pub use board::{Aim, Board};
pub use moment::{Moment, MomentKind};
pub use peg::{Peg, Power};
pub use round::{Guide, Round};
pub use rules::Rules;
pub use score::{Stars, Trick};
