//! What a run of a scene must show.

use super::keys::{Keys, Visitor};
use super::limits::{Interval, NAME};
use super::{EventKind, Invalid};

const MISSILE_ID: Interval = Interval::new(0.0, u32::MAX as f64);
const SECONDS: Interval = Interval::new(0.0, 1e9);
const BOUND: Interval = Interval::new(-1e18, 1e18);

/// An `[[expect]]` entry: bounds on a count of events, or on a figure of `compare`. [`crate::expect`] tests it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Expectation {
    /// Counts only events of this kind.
    pub event: Option<EventKind>,
    /// Counts only what happens at the reflectors or zones that fit this pattern, at `arena`, or at `missile-ID`.
    pub object: Option<String>,
    /// Counts only this missile's events.
    pub missile: Option<u32>,
    /// Counts only events up to this time, in seconds.
    pub by: Option<f64>,
    /// Reads this figure, by its path in `compare`'s JSON, in place of counting events.
    pub figure: Option<String>,
    /// The least that passes. With neither bound, a count must be at least 1.
    pub at_least: Option<f64>,
    /// The most that passes.
    pub at_most: Option<f64>,
}

impl Expectation {
    /// Checks the rules that tie one of its keys to another.
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let counts = self.event.is_some() || self.missile.is_some() || self.by.is_some();
        match (&self.figure, self.at_least, self.at_most) {
            (Some(_), ..) if counts => {
                let problem = "is for the whole run, so it cannot go with `event`, `missile` or `by`";
                Err(Invalid::of_key("figure", problem, "write two [[expect]] entries"))
            }
            (Some(_), None, None) => Err(Invalid::of_key("figure", "has no bound", "add `at_least` or `at_most`")),
            (_, Some(min), Some(max)) if min > max => Err(Invalid::of_key(
                "at_least",
                format!("is {min}, above `at_most`, so nothing could pass"),
                "swap them",
            )),
            _ => Ok(()),
        }
    }
}

impl Keys for Expectation {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        visit.needs_version(2, true);
        let about = "The kind to count; by default, any. A watching zone has `enter`, and an absorbing one `absorb`.";
        visit.optional("event", &mut self.event, None, (), about);
        let about =
            "The reflector or zone that counts, `arena`, or `missile-ID`, with `*` for any text; by default, any.";
        visit.optional("object", &mut self.object, None, NAME, about);
        visit.optional("missile", &mut self.missile, None, MISSILE_ID, "The id whose events count; by default, any.");
        visit.optional("by", &mut self.by, None, SECONDS, "Later events do not count. In seconds.");
        let about = "In place of events: a figure of `compare`, such as `angle_error_deg.p95` or `faults.tunnelled`.";
        visit.optional("figure", &mut self.figure, None, NAME, about);
        let about = "The least that passes. With neither bound, the event must happen at least once.";
        visit.optional("at_least", &mut self.at_least, None, BOUND, about);
        visit.optional("at_most", &mut self.at_most, None, BOUND, "The most that passes.");
    }
}
