//! One thing to time, and how it is timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use glam::DVec2;
use serde::Serialize;

use super::{Plan, Timing, Workload};
use crate::draw::{Camera, Canvas, Stage};
use crate::geometry::{Bounds, direction};
use crate::model::ModelSpec;
use crate::replay::Timeline;
use crate::scene::{Edit, Item, Scene, Shape};
use crate::sim::{Action, Simulation};

/// Ticks before the clock starts. A missile has bounced twice by then, and Rapier has found its pairs.
const WARM_UP_TICKS: u32 = 60;
/// Even the slowest trial gives the median of this many samples.
const LEAST_SAMPLES: usize = 5;
/// Missile-ticks in a sample, so that reading the clock is no part of it.
const SAMPLE: usize = 100_000;
/// With fewer missiles, memory that the allocator already holds would hide theirs.
const LEAST_TO_WEIGH: usize = 1_000_000;
/// Seeking takes seconds to set up, so a plan for fewer missiles than this leaves it out.
pub(super) const SEEK_FROM: usize = 10_000;

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;
/// Does one tick's work, and says how long the part that counts took.
type Tick = Box<dyn FnMut() -> Result<Duration, Failure>>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Task {
    /// `position += velocity * dt`, and nothing else.
    Bare,
    Swept,
    Trigger,
    Rapier,
    /// `swept`, with a reflector moved before every tick.
    Drag,
    /// All that the processor does to draw a frame of `swept`.
    Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Trial {
    pub task: Task,
    #[serde(flatten)]
    pub workload: Workload,
    /// Otherwise it has one.
    pub all_threads: bool,
}

impl Task {
    pub const fn on(self, workload: Workload) -> Trial {
        Trial { task: self, workload, all_threads: false }
    }
}

impl Trial {
    pub(super) fn measure(self, plan: &Plan) -> Result<Timing, Failure> {
        if self.all_threads {
            return self.time(plan);
        }
        rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| self.time(plan))
    }

    fn time(self, plan: &Plan) -> Result<Timing, Failure> {
        let (missiles, empty) = (self.workload.missiles, (plan.resident_bytes)());
        let mut tick = self.prepare()?;
        (0..WARM_UP_TICKS).try_for_each(|_| tick().map(drop))?;
        let (ticks, started, mut samples) = (SAMPLE.div_ceil(missiles), Instant::now(), Vec::new());
        while samples.len() < LEAST_SAMPLES || started.elapsed() < plan.time_a_trial {
            samples.push((0..ticks).map(|_| tick()).sum::<Result<Duration, _>>()?);
        }
        samples.sort_unstable();
        let grown = (plan.resident_bytes)().zip(empty).map(|(full, empty)| full.saturating_sub(empty));
        Ok(Timing {
            trial: self,
            ns_per_missile_tick: samples[samples.len() / 2].as_secs_f64() * 1e9 / (ticks * missiles) as f64,
            times_bare: None,
            bytes_per_missile: grown.filter(|_| missiles >= LEAST_TO_WEIGH).map(|bytes| bytes as f64 / missiles as f64),
        })
    }

    fn prepare(self) -> Result<Tick, Failure> {
        let model = match self.task {
            Task::Bare => return Ok(bare_loop(self.workload)),
            Task::Trigger => ModelSpec::TRIGGER,
            Task::Rapier => ModelSpec::RAPIER,
            Task::Swept | Task::Drag | Task::Frame => ModelSpec::SWEPT,
        };
        let (mut simulation, mut stage) = (self.workload.simulation(&model)?, Stage::default());
        Ok(match self.task {
            Task::Drag => Box::new(move || timed(|| drag(&mut simulation).and_then(|()| step(&mut simulation)))),
            Task::Frame => Box::new(move || frame(&mut simulation, &mut stage)),
            _ => Box::new(move || timed(|| step(&mut simulation))),
        })
    }
}

/// The longest of many seeks within ten minutes of 1,000 missiles, under `swept` and `trigger`.
pub(super) fn slowest_seek() -> Result<Duration, Failure> {
    const TICKS: u64 = 36_000;
    /// It shares no factor with `TICKS`, so the seeks land at every distance from a keyframe.
    const STRIDE: u64 = 13_999;
    let (workload, mut slowest) = (Workload::field(1000), Duration::ZERO);
    for model in [ModelSpec::SWEPT, ModelSpec::TRIGGER] {
        let mut timeline = Timeline::new(Scene { missiles: workload.shots().collect(), ..workload.scene() }, &model)?;
        (0..TICKS).try_for_each(|_| timeline.step().map(drop))?;
        for seek in 1..=100 {
            slowest = slowest.max(timed(|| Ok(timeline.seek(seek * STRIDE % TICKS)?))?);
        }
    }
    Ok(slowest)
}

fn timed(work: impl FnOnce() -> Result<(), Failure>) -> Result<Duration, Failure> {
    let started = Instant::now();
    work().map(|()| started.elapsed())
}

fn bare_loop(workload: Workload) -> Tick {
    let dt = 1.0 / Scene::default().tick_rate;
    let (mut positions, velocities): (Vec<_>, Vec<_>) =
        workload.shots().map(|shot| (shot.position, shot.velocity)).unzip();
    Box::new(move || {
        timed(|| {
            positions.iter_mut().zip(&velocities).for_each(|(position, velocity)| *position += *velocity * dt);
            black_box(&mut positions);
            Ok(())
        })
    })
}

/// A tick with its events, as the window takes it.
fn step(simulation: &mut Simulation) -> Result<(), Failure> {
    black_box(simulation.step()?);
    Ok(())
}

/// Takes the first circle a degree further round the middle of the field.
fn drag(simulation: &mut Simulation) -> Result<(), Failure> {
    const ORBIT: f64 = 20.0;
    let mut circle = simulation.world().scene().reflectors[0].clone();
    if let Shape::Circle { center, .. } = &mut circle.shape {
        *center = direction(simulation.world().tick() as f64) * ORBIT;
    }
    Ok(simulation.act(Action::Edit(Edit::Replace(0, Item::Reflector(circle))))?)
}

fn frame(simulation: &mut Simulation, stage: &mut Stage) -> Result<Duration, Failure> {
    const WINDOW: DVec2 = DVec2::new(1920.0, 1080.0);
    let events = simulation.step()?.to_vec();
    timed(|| {
        stage.observe(simulation, &events);
        let mut canvas = Canvas::new(Camera::fitting_arena(&simulation.world().scene().arena, Bounds::of_size(WINDOW)));
        stage.draw(&mut canvas, simulation, 0.5);
        black_box(canvas.batches(1.0));
        Ok(())
    })
}
