//! Levels, and one try at one.

mod attempt;
mod guide;
mod level;
mod moves;
mod reach;
mod referee;
mod trajectory;

pub use attempt::{Attempt, Ending, Stars, Win};
pub use guide::Guide;
pub use level::{Level, ZoneMask};
pub use moves::{Aim, Moves, PlacedPiece, quantize_angle};
pub use trajectory::{Extent, Tracer, Trajectory};

#[cfg(test)]
pub mod tests;
