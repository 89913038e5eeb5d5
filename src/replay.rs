//! Play that can be saved, checked and gone back over.
//!
//! A [`Play`] is what was done, and fixes everything that follows. A [`Replay`] adds what came of it, for
//! [`verify`](Replay::verify) to hold a later run against. [`Replay::pin`] does the same for another engine's log.
//!
//! ```
//! use carom::replay::{Play, Replay, Tolerance};
//! use carom::{Scene, model::ModelSpec};
//!
//! let text = "reflector = [{center = [0, 0], radius = 1}]\nmissile = [{position = [-5, 0], velocity = [5, 0]}]";
//! let file = Play::new(Scene::from_toml(text, "head-on.toml")?, ModelSpec::SWEPT, 120).record()?.to_string();
//!
//! let replay = Replay::from_text(&file, "head-on.replay")?;
//! assert_eq!(replay.verify(replay.play(), Tolerance::Exact)?, None);
//!
//! let mut softer = replay.play().clone();
//! softer.scene.reflectors[0].restitution = 0.9;
//! let difference = replay.verify(&softer, Tolerance::Within(1e-6))?.expect("the bounce is slower");
//! assert_eq!((difference.tick, difference.missile), (47, Some(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod corrections;
mod difference;
mod keyframes;
mod paths;
mod pin;
mod play;
mod read;
#[cfg(test)]
mod tests;
mod timeline;
mod write;

use std::sync::Arc;

use glam::DVec2;

pub(crate) use difference::Verifier;
pub use difference::{Difference, Tolerance};
pub(crate) use keyframes::{Follower, Keyframed};
pub(crate) use pin::LogFormat;
pub use play::Play;
pub(crate) use play::{Playhead, Recorder};
pub(crate) use timeline::{Marks, Timeline};

use crate::sim::Summary;
use crate::world::EventKind;

/// The usual ending of a replay's file name.
pub(crate) const EXTENSION: &str = "replay";
/// Bytes in a replay file.
pub(crate) const MAX_BYTES: usize = 512 << 20;
/// Events and living missiles in a replay, together: about as many as fit in [`MAX_BYTES`].
const MAX_RECORDS: usize = 3_000_000;

/// What a replay file starts with, before its version.
const SIGNATURE: &str = "carom replay";
/// The newest version of the file's format. The version of the physics is the model's engine.
const VERSION: u32 = 3;

/// A play and its outcome. It prints as its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub(crate) play: Play,
    /// What computed the outcome.
    pub(crate) engine: String,
    /// By tick, then by missile, then in order of time.
    pub(crate) events: Vec<Record>,
    /// The missiles alive at the end, by id.
    pub(crate) survivors: Vec<Survivor>,
    pub(crate) summary: Summary,
    /// How the round stands at the end, in words, if the scene has reactions.
    round: Option<String>,
    /// How its log was read, if it pins one.
    log_format: Option<LogFormat>,
}

/// An event, with its object by name, so that it means the same in any scene.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub tick: u64,
    pub missile: u32,
    pub kind: EventKind,
    pub object: Arc<str>,
    pub time: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    pub spin: Spin,
}

/// A missile at the end of a play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Survivor {
    pub missile: u32,
    pub position: DVec2,
    pub velocity: DVec2,
    pub spin: Spin,
}

/// Degrees a second. `None` in a replay from before spin was recorded, which any spin matches.
type Spin = Option<f64>;

/// Why a play cannot be recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// It cannot be simulated.
    #[error(transparent)]
    Simulation(#[from] crate::sim::SimulationError),
    /// The log does not fit the scene.
    #[error(transparent)]
    Log(#[from] crate::diagnostic::Diagnostic),
    /// By this tick it is too large for a replay.
    #[error("by tick {0} the replay passes the limit of {MAX_RECORDS} events, missiles or rows; record less")]
    TooLong(u64),
}

impl Replay {
    /// What was recorded.
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// A play alone, in a form that can be written and read back. It does not verify.
    pub(crate) fn without_outcome(play: Play) -> Self {
        Self {
            engine: play.model.engine(),
            play,
            events: Vec::new(),
            survivors: Vec::new(),
            summary: Summary::default(),
            round: None,
            log_format: None,
        }
    }

    /// Whether `text` is meant as a replay, and not as a scene.
    pub(crate) fn is_replay(text: &str) -> bool {
        let first = text.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.and_then(|line| line.get(..SIGNATURE.len())).is_some_and(|start| start.eq_ignore_ascii_case(SIGNATURE))
    }
}
