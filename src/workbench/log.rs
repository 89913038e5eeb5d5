//! Another engine's log, flown beside the play and judged as a run of the scene as built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::comparison::Scorecard;
use super::place::StoredText;
use super::{FileResult, Host, Message, Workbench};
use crate::diagnostic::Diagnostic;
use crate::replay::{LogFormat, Replay};
use crate::study::{Trace, TraceOptions};

pub(crate) struct OpenLog {
    pub trace: Trace,
    /// Why it cannot be judged, or cannot take the options that were last asked for.
    pub problem: Option<String>,
    /// Options that suit the scene far better than those that it was opened with.
    pub better_fit: Option<TraceOptions>,
    /// Whether it has been lined up anew, or the scene edited, since its scorecard was started.
    is_stale: bool,
    source: Option<LogSource>,
}

/// A log that is the play itself: a pinned replay, or a capture.
pub(super) struct Played {
    pub replay: Arc<Replay>,
    /// Whether it came from a replay's file, so that another log is held against it.
    pub is_pinned: bool,
    /// Its rows, if its scene has expectations to test on them.
    trace: Option<Trace>,
}

impl Played {
    /// `None` for a replay of a model's run.
    pub fn of(replay: &Replay, is_pinned: bool) -> Result<Option<Self>, Diagnostic> {
        let (play, Some(rows)) = (&replay.play, replay.play.model.playback()) else { return Ok(None) };
        let trace = (!play.scene.expectations.is_empty()).then(|| Trace::of_pin(rows, &play.scene, &play.actions));
        Ok(Some(Self { replay: Arc::new(replay.clone()), is_pinned, trace: trace.transpose()? }))
    }
}

/// Where a log can be read again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LogSource {
    path: PathBuf,
    /// In a browser, which cannot read a file twice.
    text: Option<StoredText>,
}

/// What opens a log again, lined up as it was.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredLog {
    source: LogSource,
    row: Option<String>,
    origin: DVec2,
    scale: f64,
    flip_y: bool,
    missile_radius: f64,
}

impl LogSource {
    pub fn new(path: &Path, text: &str, host: &dyn Host) -> Self {
        if host.has_files() { Self::on_disk(path) } else { Self { path: path.into(), text: Some(text.into()) } }
    }

    pub fn on_disk(path: &Path) -> Self {
        Self { path: std::path::absolute(path).unwrap_or_else(|_| path.into()), text: None }
    }
}

impl OpenLog {
    pub(super) fn stored(&self) -> Option<StoredLog> {
        let TraceOptions { origin, scale, flip_y, missile_radius } = self.trace.options();
        let row = self.trace.row().map(|row| row.as_str().into());
        Some(StoredLog { source: self.source.clone()?, row, origin, scale, flip_y, missile_radius })
    }
}

pub(super) fn parse(text: &str, origin: &str, format: &LogFormat) -> Result<Trace, Diagnostic> {
    match &format.row {
        Some(row) => Trace::parse_rows(text, origin, row, format.options),
        None => Trace::parse(text, origin, format.options),
    }
}

impl Workbench {
    pub fn log(&self) -> Option<&OpenLog> {
        self.log.as_ref()
    }

    /// The log that the scene's expectations are held against: the open one, or else the one that is playing.
    pub fn checked_log(&self) -> Option<&Trace> {
        let played = self.played().and_then(|played| played.trace.as_ref());
        self.log().map(|log| &log.trace).or(played)
    }

    /// Lines the log up with the scene in another way.
    pub fn set_log_options(&mut self, options: TraceOptions) {
        let Some(log) = self.log.as_mut().filter(|log| log.trace.options() != options) else { return };
        match log.trace.with_options(options) {
            Ok(trace) => (log.trace, log.is_stale) = (trace, true),
            Err(error) => log.problem = Some(error.problem().into()),
        }
        self.place_is_stale = true;
    }

    pub fn close_log(&mut self) {
        (self.log, self.place_is_stale) = (None, true);
        self.transport.set_log_scorecard(None);
    }

    pub(super) fn open_log(&mut self, trace: Trace, source: Option<LogSource>) {
        let better_fit = trace.better_fit(self.built_scene());
        self.log = Some(OpenLog { trace, better_fit, problem: None, is_stale: true, source });
        self.place_is_stale = true;
        self.messages.push(Message::LogOpened);
    }

    /// The log that is playing in place of a model, if one is.
    pub(super) fn played(&self) -> Option<&Played> {
        self.work.played.as_ref().filter(|_| self.model().playback().is_some())
    }

    pub(super) fn reopen_log(&mut self, stored: StoredLog) -> FileResult {
        let StoredLog { source, row, origin, scale, flip_y, missile_radius } = stored;
        let text = source.text.as_ref().and_then(StoredText::read).map_or_else(|| self.host.read(&source.path), Ok)?;
        let options = TraceOptions { origin, scale, flip_y, missile_radius };
        let format = LogFormat { options, row: row.map(|row| row.parse()).transpose()? };
        let trace = parse(&text, &source.path.file_name().unwrap_or_default().to_string_lossy(), &format)?;
        self.open_log(trace, Some(source));
        Ok(())
    }

    pub(super) fn mark_log_stale(&mut self) {
        self.log.iter_mut().for_each(|log| log.is_stale = true);
    }

    /// Starts the log's scorecard afresh if it is wanted and out of date.
    pub(super) fn rejudge_log(&mut self) {
        let Some(log) = self.log.as_mut().filter(|log| log.is_stale && self.transport.is_judging()) else { return };
        let scorecard = Scorecard::of_log(&log.trace, self.work.recording.scene());
        (log.is_stale, log.problem) = (false, scorecard.as_ref().err().map(|error| error.problem().into()));
        self.transport.set_log_scorecard(scorecard.ok());
    }
}
