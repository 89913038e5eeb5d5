//! The rules of the two games, with no window: bank-shot puzzles and the reflect shield.

mod campaign;
mod cue;
pub mod puzzle;
pub mod solver;

#[cfg(feature = "window")]
pub mod progress;
#[cfg(feature = "window")]
pub mod shield;

pub use cue::{Cue, CueKind};
