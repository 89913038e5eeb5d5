//! One thing to time, and how it is timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use glam::DVec2;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

use super::Workload;
use crate::draw::{Camera, Canvas, Stage};
use crate::editor::Snap;
use crate::geometry::{Aabb, direction};
use crate::model::ModelSpec;
use crate::replay::Timeline;
use crate::scene::Scene;
use crate::sim::Simulation;
use crate::workbench::{Drag, MemoryHost, Source, Workbench};

/// Ticks before the clock starts. A missile has bounced twice by then, and Rapier has found its pairs.
const WARM_UP_TICKS: u32 = 60;
/// With fewer missiles, memory that the allocator already holds would hide theirs.
const MIN_TO_WEIGH: usize = 1_000_000;
/// Seeking takes seconds to set up, so a plan for fewer missiles than this leaves it out.
pub(super) const SEEK_FROM: usize = 10_000;

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;
/// Does one tick's work, and says how long the part that counts took.
type Tick = Box<dyn FnMut() -> Result<Duration, Failure> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Task {
    /// `position += velocity * dt`, and nothing else.
    Bare,
    Swept,
    Trigger,
    Rapier,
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

/// A trial that is ready to be timed.
pub(super) struct Runner {
    pub trial: Trial,
    pub bytes_per_missile: Option<f64>,
    tick: Tick,
    threads: ThreadPool,
    /// Each round's mean, in nanoseconds a missile-tick, rising.
    rounds: Vec<f64>,
}

impl Runner {
    pub fn run_for(&mut self, least: Duration) -> Result<(), Failure> {
        let tick = &mut self.tick;
        let (spent, ticks) = self.threads.install(|| {
            // The other trials have emptied the cache.
            tick()?;
            let (started, mut spent, mut ticks) = (Instant::now(), Duration::ZERO, 0);
            while ticks == 0 || started.elapsed() < least {
                (spent, ticks) = (spent + tick()?, ticks + 1);
            }
            Ok::<_, Failure>((spent, ticks))
        })?;
        self.rounds.push(spent.as_secs_f64() * 1e9 / (ticks * self.trial.workload.missiles) as f64);
        self.rounds.sort_by(f64::total_cmp);
        Ok(())
    }

    pub fn median(&self) -> f64 {
        self.rounds[self.rounds.len() / 2]
    }
}

impl Trial {
    /// Sets it up, warms it up, and weighs it.
    pub(super) fn prepare(self, resident_bytes: fn() -> Option<u64>) -> Result<Runner, Failure> {
        let count = if self.all_threads { rayon::current_num_threads() } else { 1 };
        let (threads, empty) = (ThreadPoolBuilder::new().num_threads(count).build()?, resident_bytes());
        let mut tick = self.tick()?;
        threads.install(|| (0..WARM_UP_TICKS).try_for_each(|_| tick().map(drop)))?;
        let missiles = self.workload.missiles;
        let grown = resident_bytes().zip(empty).filter(|_| missiles >= MIN_TO_WEIGH);
        let bytes_per_missile = grown.map(|(full, empty)| full.saturating_sub(empty) as f64 / missiles as f64);
        Ok(Runner { trial: self, bytes_per_missile, tick, threads, rounds: Vec::new() })
    }

    fn tick(self) -> Result<Tick, Failure> {
        let model = match self.task {
            Task::Bare => return Ok(bare_loop(self.workload)),
            Task::Trigger => ModelSpec::TRIGGER,
            Task::Rapier => ModelSpec::RAPIER,
            Task::Swept | Task::Frame => ModelSpec::SWEPT,
        };
        let (mut simulation, mut stage) = (self.workload.simulation(&model)?, Stage::default());
        Ok(match self.task {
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

/// What one move of the mouse costs with 1,000 reflectors selected, over what it costs with 100.
pub(super) fn group_drag_growth(rounds: usize) -> Result<f64, Failure> {
    const MOVES: u32 = 64;
    let start = |count| {
        let mut scene = Workload::field(0).scene();
        scene.reflectors.truncate(count);
        let mut bench = Workbench::new(Source::unsaved(scene).into(), Box::new(MemoryHost::default()));
        bench.select_all();
        let first = bench.selection().next();
        let drag = first.and_then(|first| Drag::moving(&mut bench, first, DVec2::ZERO));
        drag.map(|drag| (bench, drag, Vec::new())).ok_or("there is nothing to drag")
    };
    let mut drags = [start(100)?, start(1000)?];
    for round in 0..rounds as u32 {
        for (bench, drag, times) in &mut drags {
            // Each move is followed by a frame, so a round has its share of keyframes.
            let one_move = |degrees| {
                drag.follow(bench, direction(f64::from(degrees)), Snap::unseen(0.001))?;
                bench.advance(bench.world().dt(), &mut || true, &mut ());
                Ok(())
            };
            times.push(timed(|| (round * MOVES..(round + 1) * MOVES).try_for_each(one_move))?);
        }
    }
    let [fewer, more] = drags.map(|(.., mut times)| *times.select_nth_unstable(rounds / 2).1);
    Ok(more.div_duration_f64(fewer))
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

fn frame(simulation: &mut Simulation, stage: &mut Stage) -> Result<Duration, Failure> {
    const WINDOW: DVec2 = DVec2::new(1920.0, 1080.0);
    let events = simulation.step()?.to_vec();
    timed(|| {
        stage.observe(simulation, &events);
        let mut canvas = Canvas::new(Camera::fitting_arena(&simulation.world().scene().arena, Aabb::of_size(WINDOW)));
        stage.draw(&mut canvas, simulation, 0.5);
        canvas.each_batch(1.0, |batch| _ = black_box(batch));
        Ok(())
    })
}
