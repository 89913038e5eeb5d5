//! What standard error shows while work goes on: a bar if it turns out to be long, and a run's mishaps.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output;
use crate::sim::Simulation;

/// Work that is done sooner shows no bar.
const DELAY: Duration = Duration::from_millis(300);

/// It shows only on a terminal, and clears itself when dropped.
pub(super) struct ProgressMeter {
    bar: ProgressBar,
    on_terminal: bool,
}

impl ProgressMeter {
    pub fn new(steps: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed}");
        let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::hidden());
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, on_terminal: std::io::stderr().is_terminal() }
    }

    /// For work that prints as it goes. On a terminal that shows progress enough, and a bar would garble it.
    pub fn beside_output(steps: u64) -> Self {
        let meter = Self::new(steps);
        Self { on_terminal: meter.on_terminal && !std::io::stdout().is_terminal(), ..meter }
    }

    /// Shows the time gone by, for `work` whose size is not known.
    pub fn during<T>(work: impl FnOnce() -> T) -> T {
        let bar = ProgressBar::new_spinner();
        bar.set_style(
            ProgressStyle::with_template("{spinner} {elapsed}").unwrap_or_else(|_| ProgressStyle::default_spinner()),
        );
        bar.enable_steady_tick(DELAY);
        let done = work();
        bar.finish_and_clear();
        done
    }

    pub fn advance(&self) {
        if self.on_terminal {
            self.bar.inc(1);
            if self.bar.is_hidden() && self.bar.elapsed() > DELAY {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
        }
    }
}

/// Tells of one run's mishaps, each once.
#[derive(Default)]
pub(super) struct Herald {
    has_told_of_speed: bool,
}

impl Herald {
    /// After each tick. A run at the limit on speed may never end, so that is said at once.
    pub fn watch(&mut self, simulation: &Simulation) {
        if !self.has_told_of_speed
            && let Some(sentence) = simulation.mishaps().of_speed_limit()
        {
            self.has_told_of_speed = true;
            output::note(format_args!("warning: under {}, {sentence}", simulation.model()));
        }
    }

    /// After the last tick.
    pub fn finish(&mut self, simulation: &Simulation) {
        self.watch(simulation);
        if let Some(sentence) = simulation.mishaps().of_jammed() {
            output::note(format_args!("warning: under {}, {sentence}", simulation.model()));
        }
    }
}
