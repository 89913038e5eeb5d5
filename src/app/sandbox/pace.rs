//! Noticing that simulated time runs slower than it was asked to.

/// Real seconds over which the pace is measured.
const SPAN: f64 = 1.0;
/// A pace above this share of the one asked for is not worth a word.
const KEEPING_UP: f64 = 0.8;

#[derive(Default)]
pub(super) struct PaceMeter {
    /// When the last frame ended, if time was running then.
    last_frame: Option<f64>,
    /// Real seconds in this span, and how many of them were simulated.
    elapsed: f64,
    simulated: f64,
    slowed_to: Option<f64>,
}

impl PaceMeter {
    /// Notes a frame that ended `now` and simulated so many real seconds' worth; `None` if time was not running.
    pub fn note(&mut self, now: f64, simulated: Option<f64>) {
        let Some(simulated) = simulated else { return *self = Self::default() };
        let Some(last) = self.last_frame.replace(now) else { return };
        (self.elapsed, self.simulated) = (self.elapsed + now - last, self.simulated + simulated);
        if self.elapsed >= SPAN {
            self.slowed_to = Some(self.simulated / self.elapsed).filter(|&share| share < KEEPING_UP);
            (self.elapsed, self.simulated) = (0.0, 0.0);
        }
    }

    /// The share of the speed asked for at which time is running, if that is noticeably less than all.
    pub fn slowed_to(&self) -> Option<f64> {
        self.slowed_to
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reports_a_slow_second_and_forgets_it_at_a_pause() {
        let mut meter = PaceMeter::default();
        (0..=8).for_each(|frame| meter.note(f64::from(frame) / 8.0, Some(0.125)));
        assert_eq!(meter.slowed_to(), None);
        (9..=16).for_each(|frame| meter.note(f64::from(frame) / 8.0, Some(0.03125)));
        assert_eq!(meter.slowed_to(), Some(0.25));
        meter.note(3.0, None);
        assert_eq!(meter.slowed_to(), None);
    }
}
