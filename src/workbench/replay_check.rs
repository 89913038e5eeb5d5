//! Whether an open replay still comes out as it was recorded.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::geometry::turn_between;
use crate::replay::{Difference, Record, RecordError, Replay, Tolerance, Verifier};
use crate::sim::SimulationError;
use crate::study::{Trace, figure};
use crate::world::EventKind;

/// It is run over as many frames as it needs, and lasts until the play or the model is changed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ReplayCheck {
    ticks: u64,
    /// Until there is an answer.
    #[serde(skip)]
    running: Option<(Arc<Replay>, Verifier)>,
    status: ReplayStatus,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum ReplayStatus {
    /// With the share that is done.
    Checking(f64),
    Verified {
        events: usize,
    },
    Differs(Box<Mismatch>),
}

/// Where a replay no longer comes out as it was recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mismatch {
    pub tick: u64,
    pub place: Option<DVec2>,
    /// What differs, in a sentence.
    pub words: String,
    /// The figures as they were recorded, and as they are now.
    pub figures: [String; 2],
    /// The missile's recorded path around it, and its path now.
    pub paths: [Vec<DVec2>; 2],
    /// On rules that have been corrected since.
    pub notes: Vec<String>,
}

impl ReplayCheck {
    pub(super) fn start(replay: Replay) -> Result<Self, SimulationError> {
        let (ticks, verifier) = (replay.play.ticks, Verifier::new(&replay, &replay.play, Tolerance::Exact)?);
        Ok(Self { ticks, running: Some((Arc::new(replay), verifier)), status: ReplayStatus::Checking(0.0) })
    }

    /// A pinned log, held against a new one. Rows are quick to compare, so the answer comes at once.
    pub(super) fn against_log(replay: &Replay, log: &Trace) -> Result<Self, RecordError> {
        let play = replay.play.with_rows_of(log);
        let status = match replay.verify(&play, Tolerance::Exact)? {
            None => ReplayStatus::Verified { events: replay.events.len() },
            Some(difference) => {
                let paths = replay.paths(&play, &difference)?;
                ReplayStatus::Differs(Mismatch::new(difference, true, paths, Vec::new()).into())
            }
        };
        Ok(Self { ticks: replay.play.ticks, running: None, status })
    }

    /// The replay's last tick.
    pub fn end(&self) -> u64 {
        self.ticks
    }

    pub fn status(&self) -> &ReplayStatus {
        &self.status
    }

    pub(super) fn has_answer(&self) -> bool {
        !matches!(self.status, ReplayStatus::Checking(_))
    }

    /// Goes on checking while there is time. Returns the tick of a difference that it has just found.
    pub(super) fn advance(&mut self, has_time: &mut dyn FnMut() -> bool) -> Result<Option<u64>, RecordError> {
        let Some((replay, verifier)) = &mut self.running else { return Ok(None) };
        let difference = loop {
            match verifier.step(replay, &replay.play)? {
                ControlFlow::Break(difference) => break difference,
                ControlFlow::Continue(_) if has_time() => {}
                ControlFlow::Continue(tick) => {
                    self.status = ReplayStatus::Checking(tick as f64 / self.ticks as f64);
                    return Ok(None);
                }
            }
        };
        let tick = difference.as_ref().map(|difference| difference.tick);
        self.status = match difference {
            None => ReplayStatus::Verified { events: replay.events.len() },
            Some(difference) => {
                let paths = replay.paths(&replay.play, &difference)?;
                let notes = replay.engine_notes(&replay.play);
                ReplayStatus::Differs(Mismatch::new(difference, false, paths, notes).into())
            }
        };
        self.running = None;
        Ok(tick)
    }
}

impl Mismatch {
    /// One that `is_of_logs` is between two rows, and not between two events.
    fn new(difference: Difference, is_of_logs: bool, paths: [Vec<DVec2>; 2], notes: Vec<String>) -> Self {
        let words = Self::in_words(&difference, is_of_logs);
        let Difference { tick, place, expected, actual, .. } = difference;
        Self { tick, place, words, figures: [expected, actual], paths, notes }
    }

    fn in_words(Difference { missile, events, expected, actual, gap, .. }: &Difference, is_of_logs: bool) -> String {
        let Some(id) = missile else { return format!("It ends with {actual}, where it was recorded with {expected}.") };
        match events {
            _ if is_of_logs && gap.is_some() => format!("Missile {id} leaves its pinned path here."),
            _ if is_of_logs => format!("Missile {id} is in only one of the two logs here."),
            [Some(then), Some(now)] if gap.is_some() => {
                format!("Missile {id} still {}, but {}.", deed(now), how_far_apart(then, now))
            }
            [Some(then), Some(now)] => format!("In the recording missile {id} {}. Now it {}.", deed(then), deed(now)),
            [Some(then), None] => format!("In the recording missile {id} {} here. Now it does not.", deed(then)),
            [None, Some(now)] => format!("Missile {id} now {} here. In the recording it does not.", deed(now)),
            [None, None] if gap.is_some() => format!("Missile {id} ends the play off its recorded course."),
            [None, None] => format!("Missile {id} is there at the end of only one of the two runs."),
        }
    }
}

fn deed(event: &Record) -> String {
    let verb = match event.kind {
        EventKind::Bounce => "bounces off",
        EventKind::Collide => "collides with",
        EventKind::Enter => "enters",
        EventKind::Leave | EventKind::Exit => "leaves",
        EventKind::Absorb => "is absorbed by",
        EventKind::Break => "breaks",
        other => return format!("has a “{}” event at “{}”", other.name(), event.object),
    };
    format!("{verb} “{}”", event.object)
}

fn how_far_apart(then: &Record, now: &Record) -> String {
    let gaps = [
        (now.position.distance(then.position), " from the recorded place"),
        (turn_between(then.velocity, now.velocity).abs(), "° off the recorded heading"),
        ((now.velocity.length() - then.velocity.length()).abs(), " off the recorded speed"),
        ((now.time - then.time).abs(), " s from the recorded time"),
    ];
    let shown = gaps.into_iter().map(|(gap, what)| (figure::error(gap), what)).filter(|(gap, _)| gap != "0");
    let parts: Vec<_> = shown.take(2).map(|(gap, what)| gap + what).collect();
    if parts.is_empty() { "not the same to the last bit".into() } else { parts.join(" and ") }
}
