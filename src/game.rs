//! The rules of the games, with no window: Cascade, bank-shot puzzles and the reflect shield.

mod campaign;
pub mod cascade;
mod cue;
pub mod puzzle;
pub mod solver;

#[cfg(feature = "window")]
pub mod progress;
#[cfg(feature = "window")]
pub mod shield;

pub use cue::{Cue, CueKind};
