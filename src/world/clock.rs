//! Ticks and seconds.

/// The tick count, and what time each tick ends at. The rate may change in mid-run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub tick: u64,
    /// The time at the end of `tick`.
    pub time: f64,
    rate: f64,
    /// The tick and the time at which `rate` took over.
    since: (u64, f64),
}

impl Clock {
    pub fn new(rate: f64) -> Self {
        Self { tick: 0, time: 0.0, rate, since: (0, 0.0) }
    }

    pub fn advance(&mut self) {
        self.tick += 1;
        self.time = self.time_at(self.tick);
    }

    pub fn set_rate(&mut self, rate: f64) {
        if rate != self.rate {
            (self.rate, self.since) = (rate, (self.tick, self.time));
        }
    }

    pub fn time_at(&self, tick: u64) -> f64 {
        self.since.1 + (tick as f64 - self.since.0 as f64) / self.rate
    }

    /// How many ticks would have passed had the present rate always held.
    pub fn ticks_at_this_rate(&self) -> u64 {
        (self.since.1 * self.rate).round() as u64 + (self.tick - self.since.0)
    }
}
