//! Ticks and seconds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::scene::Emitter;

/// The tick count, and what time each tick ends at. The rate may change in mid-run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Clock {
    pub tick: u64,
    /// The time at the end of `tick` or, while reactions split that into spans, of the span.
    pub time: f64,
    #[serde(default)]
    pub span_start: f64,
    rate: f64,
    /// The tick and the time at which `rate` took over.
    since: (u64, f64),
    /// When the last tick started, which is when volleys were last fired.
    last_start: Option<Instant>,
}

/// A time as a count of ticks at some rate. While the rate has never changed, the count is whole and exact.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Instant {
    ticks: f64,
    rate: f64,
}

impl Clock {
    pub fn new(rate: f64) -> Self {
        Self { tick: 0, time: 0.0, span_start: 0.0, rate, since: (0, 0.0), last_start: None }
    }

    /// Goes on to the next tick, whose first span has yet to be opened.
    pub fn advance(&mut self) {
        self.last_start = Some(self.now());
        self.tick += 1;
    }

    pub fn set_rate(&mut self, rate: f64) {
        if rate != self.rate {
            (self.rate, self.since) = (rate, (self.tick, self.time));
        }
    }

    pub fn time_at(&self, tick: u64) -> f64 {
        self.since.1 + (tick as f64 - self.since.0 as f64) / self.rate
    }

    /// The volleys that have come due since the last tick started, by their numbers from 0.
    pub fn volleys_due(&self, emitter: &Emitter) -> Range<u32> {
        let due_by = |Instant { ticks, rate }| emitter.volleys_due_by(ticks, rate);
        self.last_start.map_or(0, due_by)..due_by(self.now())
    }

    fn now(&self) -> Instant {
        Instant { ticks: self.since.1 * self.rate + (self.tick - self.since.0) as f64, rate: self.rate }
    }
}
