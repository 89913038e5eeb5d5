//! The ratios that the project holds itself to.

use std::time::Duration;

use serde::Serialize;

use super::{Task, Timing, Trial, Workload};

/// A goal, and how the run did.
#[derive(Serialize)]
pub(crate) struct GoalResult {
    pub goal: &'static str,
    pub measured: f64,
    #[serde(flatten)]
    pub bound: Option<Bound>,
    /// `None` for a figure that is given for comparison.
    pub met: Option<bool>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

impl GoalResult {
    pub(super) fn new(goal: &'static str, measured: f64, bound: Option<Bound>) -> Self {
        let met = bound.map(|bound| match bound {
            Bound::AtLeast(least) => measured >= least,
            Bound::AtMost(most) => measured <= most,
        });
        Self { goal, measured, bound, met }
    }
}

/// Every goal whose trials were run.
pub(super) fn results(timings: &[Timing]) -> Vec<GoalResult> {
    use Bound::{AtLeast, AtMost};
    use Task::{Bare, Frame, Rapier, Swept, Trigger};
    let find = |trial: Trial| timings.iter().find(|timing| timing.trial == trial);
    let tick = |trial: Trial| find(trial).map(|timing| timing.ns_per_missile_tick * trial.workload.missiles as f64);
    let ratio = |one: Trial, other: Trial| Some(tick(one)? / tick(other)?);
    let [thousand, field, swarm, million] = [1_000, 10_000, 100_000, 1_000_000].map(Workload::field);
    let [gas, more_gas] = [10_000, 100_000].map(Workload::gas);
    let tenfold = [(field, thousand), (swarm, field), (million, swarm)]
        .map(|(more, fewer)| ratio(Swept.on(more), Swept.on(fewer)));
    let goals = [
        ("10,000 missiles: rapier / swept", ratio(Rapier.on(field), Swept.on(field)), Some(AtLeast(500.0))),
        ("10,000 missiles: swept / bare", ratio(Swept.on(field), Bare.on(field)), Some(AtMost(10.0))),
        ("10,000 missiles: rapier / trigger", ratio(Rapier.on(field), Trigger.on(field)), Some(AtLeast(200.0))),
        ("1,000,000 missiles: swept / bare", ratio(Swept.on(million), Bare.on(million)), Some(AtMost(30.0))),
        (
            "1,000,000 missiles: bytes each",
            find(Swept.on(million)).and_then(|timing| timing.bytes_per_missile),
            Some(AtMost(200.0)),
        ),
        ("10 x the missiles: time, worst step", tenfold.into_iter().flatten().reduce(f64::max), Some(AtMost(12.0))),
        ("10 x the reflectors: time", ratio(Swept.on(field.widened()), Swept.on(field)), Some(AtMost(1.5))),
        ("gas of 10,000: rapier / swept", ratio(Rapier.on(gas), Swept.on(gas)), Some(AtLeast(35.0))),
        ("10 x the gas, as dense: time", ratio(Swept.on(more_gas.widened()), Swept.on(gas)), Some(AtMost(15.0))),
        ("100,000 missiles: frame / bare", ratio(Frame.on(swarm), Bare.on(swarm)), Some(AtMost(100.0))),
    ];
    goals.into_iter().filter_map(|(goal, measured, bound)| Some(GoalResult::new(goal, measured?, bound))).collect()
}

pub(super) fn seek_result(slowest: Duration) -> GoalResult {
    GoalResult::new("slowest seek in ten minutes: ms", slowest.as_secs_f64() * 1e3, Some(Bound::AtMost(100.0)))
}

pub(super) fn group_drag_result(growth: f64) -> GoalResult {
    GoalResult::new("dragging 1,000 reflectors / 100", growth, Some(Bound::AtMost(15.0)))
}
