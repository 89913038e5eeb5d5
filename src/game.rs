//! The rules of the games, with no window: Cascade, bank-shot puzzles, the reflect shield and the tables.

mod campaign;
pub mod cascade;
mod cue;
pub mod puzzle;
pub mod solver;

#[cfg(feature = "window")]
pub mod progress;
#[cfg(feature = "window")]
pub mod shield;
#[cfg(feature = "window")]
pub mod table;

pub use cue::{Cue, CueKind};
