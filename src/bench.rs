//! Times the models side by side, on the same work, and holds the figures against the project's goals.

mod goal;
mod trial;
mod workload;

use std::time::Duration;

use serde::Serialize;

pub(crate) use goal::{Bound, Verdict};
use trial::Task;
pub(crate) use trial::{Failure, Trial};
use workload::Workload;

/// How much to measure.
pub(crate) struct Plan {
    /// Trials of more missiles than this are left out.
    pub most_missiles: usize,
    /// How long each trial is timed for.
    pub time_a_trial: Duration,
    /// Reads how much memory the process holds, where that can be known.
    pub resident_bytes: fn() -> Option<u64>,
}

/// One trial's figures.
#[derive(Serialize)]
pub(crate) struct Timing {
    #[serde(flatten)]
    pub trial: Trial,
    pub ns_per_missile_tick: f64,
    /// Against the bare loop over as many missiles.
    pub times_bare: Option<f64>,
    /// Given only where there are enough missiles for the process's size to show it.
    pub bytes_per_missile: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Report {
    pub cores: usize,
    pub timings: Vec<Timing>,
    pub goals: Vec<Verdict>,
}

impl Plan {
    pub fn trials(&self) -> Vec<Trial> {
        /// Past this, Rapier takes minutes to warm up.
        const MOST_FOR_RAPIER: usize = 10_000;
        let mut trials = Vec::new();
        for missiles in [1_000, 10_000, 100_000, 1_000_000] {
            let tasks = [Task::Bare, Task::Swept, Task::Trigger]
                .into_iter()
                .chain((missiles <= MOST_FOR_RAPIER).then_some(Task::Rapier));
            trials.extend(tasks.map(|task| task.on(Workload::field(missiles))));
        }
        trials.extend([
            Trial { all_threads: true, ..Task::Swept.on(Workload::field(1_000_000)) },
            Task::Swept.on(Workload::field(10_000).widened()),
            Task::Swept.on(Workload::gas(10_000)),
            Task::Rapier.on(Workload::gas(10_000)),
            Task::Swept.on(Workload::gas(100_000).widened()),
            Task::Swept.on(Workload::gas(100_000)),
            Task::Drag.on(Workload::field(100_000)),
            Task::Frame.on(Workload::field(100_000)),
        ]);
        trials.retain(|trial| trial.workload.missiles <= self.most_missiles);
        trials
    }

    /// Runs every trial, one after another, and tells `finished` of each.
    pub fn run(&self, finished: impl Fn()) -> Result<Report, Failure> {
        let mut timings: Vec<Timing> = Vec::new();
        for trial in self.trials() {
            let mut timing = trial.measure(self)?;
            let bare = Task::Bare.on(Workload::field(trial.workload.missiles));
            let bare = timings.iter().chain([&timing]).find(|other| other.trial == bare);
            timing.times_bare = bare.map(|bare| timing.ns_per_missile_tick / bare.ns_per_missile_tick);
            timings.push(timing);
            finished();
        }
        let mut goals = goal::verdicts(&timings);
        if self.most_missiles >= trial::SEEK_FROM {
            goals.push(goal::seek_verdict(trial::slowest_seek()?));
        }
        Ok(Report { cores: rayon::current_num_threads(), timings, goals })
    }
}
