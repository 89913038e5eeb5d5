//! Levels, and one try at one.

mod attempt;
mod level;
mod plan;
mod referee;
mod stage;
mod trace;

pub use attempt::{Attempt, Outcome, Stars};
pub use level::{Level, Marks};
pub use plan::{Aim, Placement, Plan, dialled};
pub use trace::Trace;

#[cfg(test)]
pub mod tests;
