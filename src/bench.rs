//! Times the models side by side, on the same work, and holds the figures against the project's goals.

mod goal;
mod levels;
mod runs;
mod trial;
mod workload;

use std::time::Duration;

use serde::Serialize;

pub(crate) use goal::{Bound, GoalResult};
pub(crate) use trial::{Failure, Trial};
use trial::{Runner, Task};
use workload::Workload;

/// Trials take turns this many times, so that a busy spell on the machine falls on all of them alike.
const ROUNDS: usize = 9;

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
    pub goals: Vec<GoalResult>,
}

impl Plan {
    fn trials(&self) -> Vec<Trial> {
        /// Past this, Rapier takes minutes to warm up.
        const MAX_FOR_RAPIER: usize = 10_000;
        let mut trials = Vec::new();
        for missiles in [1_000, 10_000, 100_000, 1_000_000] {
            let tasks = [Task::Bare, Task::Swept, Task::Trigger]
                .into_iter()
                .chain((missiles <= MAX_FOR_RAPIER).then_some(Task::Rapier));
            trials.extend(tasks.map(|task| task.on(Workload::field(missiles))));
        }
        trials.extend([
            Trial { all_threads: true, ..Task::Swept.on(Workload::field(1_000_000)) },
            Task::Swept.on(Workload::field(10_000).widened()),
            Task::Swept.on(Workload::gas(10_000)),
            Task::Rapier.on(Workload::gas(10_000)),
            Task::Swept.on(Workload::gas(100_000).widened()),
            Task::Frame.on(Workload::field(100_000)),
        ]);
        trials.retain(|trial| trial.workload.missiles <= self.most_missiles);
        trials
    }

    /// How many times [`run`](Self::run) says that it has got further.
    pub fn steps(&self) -> usize {
        self.trials().len() * (1 + ROUNDS)
    }

    /// Sets every trial up, times each in turn, round after round, and takes its median round.
    pub fn run(&self, got_further: impl Fn()) -> Result<Report, Failure> {
        let prepare = |trial: Trial| trial.prepare(self.resident_bytes).inspect(|_| got_further());
        let mut runners = self.trials().into_iter().map(prepare).collect::<Result<Vec<_>, _>>()?;
        for _ in 0..ROUNDS {
            for runner in &mut runners {
                runner.run_for(self.time_a_trial / ROUNDS as u32)?;
                got_further();
            }
        }
        let timing = |runner: &Runner| {
            let bare = Task::Bare.on(Workload::field(runner.trial.workload.missiles));
            let bare = runners.iter().find(|other| other.trial == bare);
            Timing {
                trial: runner.trial,
                ns_per_missile_tick: runner.median(),
                times_bare: bare.map(|bare| runner.median() / bare.median()),
                bytes_per_missile: runner.bytes_per_missile,
            }
        };
        let timings: Vec<_> = runners.iter().map(timing).collect();
        let mut goals = goal::results(&timings);
        if self.most_missiles >= levels::MISSILES {
            goals.splice(..0, levels::results()?);
        }
        if self.most_missiles >= trial::SEEK_FROM {
            goals.push(goal::seek_result(trial::slowest_seek()?));
            goals.push(goal::group_drag_result(trial::group_drag_growth(ROUNDS)?));
            goals.extend(runs::results()?);
        }
        Ok(Report { cores: rayon::current_num_threads(), timings, goals })
    }
}
