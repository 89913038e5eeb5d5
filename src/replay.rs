//! Play that can be saved, checked and gone back over.
//!
//! A [`Play`] is what was done, and fixes everything that follows. A [`Replay`] adds what came of it, for
//! [`verify`](Replay::verify) to hold a later run against. A [`Timeline`] is a play in progress.

mod corrections;
mod difference;
mod keyframes;
mod paths;
mod play;
mod read;
#[cfg(test)]
mod tests;
mod timeline;
mod write;

use std::sync::Arc;

use glam::DVec2;

pub(crate) use difference::{Difference, Tolerance, Verifier};
pub(crate) use keyframes::{Follower, Keyframed};
pub(crate) use play::{Play, Playhead, Recorder};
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
/// The version of the file's format. The version of the physics is the model's engine.
const VERSION: u64 = 1;

/// A play and its outcome. It prints as its file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Replay {
    pub play: Play,
    /// What computed the outcome.
    pub engine: String,
    /// By tick, then by missile, then in order of time.
    pub events: Vec<Record>,
    /// The missiles alive at the end, by id.
    pub survivors: Vec<Survivor>,
    pub summary: Summary,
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
}

/// A missile at the end of a play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Survivor {
    pub missile: u32,
    pub position: DVec2,
    pub velocity: DVec2,
}

/// Why a play cannot be recorded.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordError {
    #[error(transparent)]
    Simulation(#[from] crate::sim::SimulationError),
    #[error("by tick {0} the replay passes the limit of {MAX_RECORDS} events and missiles; record less")]
    TooLong(u64),
}

impl Replay {
    /// A play alone, in a form that can be written and read back. It does not verify.
    pub fn without_outcome(play: Play) -> Self {
        Self {
            engine: play.model.engine(),
            play,
            events: Vec::new(),
            survivors: Vec::new(),
            summary: Summary::default(),
        }
    }

    /// Whether `text` is meant as a replay, and not as a scene.
    pub fn is_replay(text: &str) -> bool {
        let first = text.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.and_then(|line| line.get(..SIGNATURE.len())).is_some_and(|start| start.eq_ignore_ascii_case(SIGNATURE))
    }
}
