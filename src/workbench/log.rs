//! Another engine's log, flown beside the play and judged as a run of the scene as built.

use super::comparison::Scorecard;
use super::{Message, Workbench};
use crate::study::{Trace, TraceOptions};

pub(crate) struct OpenLog {
    pub trace: Trace,
    /// Why it cannot be judged, or cannot take the options that were last asked for.
    pub problem: Option<String>,
    /// Options that suit the scene far better than those that it was opened with.
    pub better_fit: Option<TraceOptions>,
    /// Whether it has been lined up anew, or the scene edited, since its scorecard was started.
    is_stale: bool,
}

impl Workbench {
    pub fn log(&self) -> Option<&OpenLog> {
        self.log.as_ref()
    }

    /// Lines the log up with the scene in another way.
    pub fn set_log_options(&mut self, options: TraceOptions) {
        let Some(log) = self.log.as_mut().filter(|log| log.trace.options() != options) else { return };
        match log.trace.with_options(options) {
            Ok(trace) => (log.trace, log.is_stale) = (trace, true),
            Err(error) => log.problem = Some(error.problem().into()),
        }
    }

    pub fn close_log(&mut self) {
        self.log = None;
        self.transport.set_log_scorecard(None);
    }

    pub(super) fn open_log(&mut self, trace: Trace) {
        let better_fit = trace.better_fit(self.built_scene());
        self.log = Some(OpenLog { trace, better_fit, problem: None, is_stale: true });
        self.messages.push(Message::LogOpened);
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
