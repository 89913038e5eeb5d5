//! Compares models: how far each one's bounces are from the true ones, and where it goes wrong.
//!
//! ```
//! use carom::{Scene, model::ModelSpec, study::{FaultKind, compare}};
//!
//! let bullet_and_wall = "
//!     reflector = [{ shape = 'wall', from = [0, -1], to = [0, 1] }]
//!     missile = [{ position = [-2.5, 0], velocity = [60, 0] }]";
//! let scene = Scene::from_toml(bullet_and_wall, "example")?;
//! let comparison = compare(&scene, &[ModelSpec::TRIGGER, ModelSpec::SWEPT], 10)?;
//!
//! assert_eq!(comparison.verdicts()[0].fault_count(FaultKind::Tunnelled), 1);
//! assert_eq!(comparison.verdicts()[1].fault_count(FaultKind::Tunnelled), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod allowance;
mod answer;
mod body_state;
mod bounce;
mod cause;
mod closeup;
mod companion;
mod compare;
mod engine;
mod fault;
pub(crate) mod figure;
mod fit;
mod follows;
mod habit;
mod judge;
mod observer;
mod sweep;
mod tally;
mod target;
mod trace;
mod travel;
mod turn;
mod verdict;

pub(crate) use advice::{SafeSpeed, SweepRun};
pub use advice::{SweepResult, sweep};
pub(crate) use body_state::BodyState;
pub(crate) use bounce::{Bounce, Deviation, Obstacle};
pub(crate) use closeup::Closeup;
pub use compare::{Comparison, compare};
pub(crate) use compare::{ComparisonSetup, JudgedRun};
pub(crate) use engine::{Engine, Timing, how_to_adopt};
pub use fault::{Fault, FaultKind};
pub(crate) use habit::Habit;
pub(crate) use judge::{Findings, Judge};
pub(crate) use observer::Observer;
pub use sweep::{Sweep, SweepError, SweepRow};
pub use tally::Spread;
pub(crate) use tally::{Deviations, Faults};
pub(crate) use target::Target;
pub(crate) use trace::TraceRun;
pub use trace::{RowTemplate, Trace, TraceOptions, compare_trace};
use turn::{Doubt, Turn};
pub use verdict::Verdict;
pub(crate) use verdict::{Divergence, Standing};

/// The angle error, in degrees, that passes unless the user sets another.
pub(crate) const DEFAULT_TOLERANCE: f64 = 5.0;

#[cfg(test)]
mod properties;
