//! Levels, and one try at one.

mod attempt;
mod level;
mod moves;
mod referee;
mod trajectory;

pub use attempt::{Attempt, Ending, Stars};
pub use level::{Level, ZoneMask};
pub use moves::{Aim, Moves, Placement, quantize_angle};
pub use trajectory::Trajectory;

#[cfg(test)]
pub mod tests;
