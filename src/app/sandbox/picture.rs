//! The workbench's runs as they are seen: trails, ghosts, a log, and where a replay differs.

use std::collections::BTreeMap;

use glam::DVec2;

use super::meshes::Meshes;
use super::tool::Tool;
use crate::app::comparison::LOG_PEN;
use crate::draw::{Canvas, Dash, Look, Pen, Stage, Trails, palette};
use crate::model::ModelSpec;
use crate::sim::Simulation;
use crate::study::{Trace, TraceOptions};
use crate::workbench::{Mismatch, Viewer, Workbench};
use crate::world::{Event, World};

/// Trails last longer under an instrument, which measures them.
const MEASURED_TRAIL_SECONDS: f64 = 4.0;

#[derive(Default)]
pub(super) struct Picture {
    pub stage: Stage,
    ghost_trails: [Trails; ModelSpec::BUILT_IN.len()],
    /// Where each reaction was last set off, by its index.
    pub firings: BTreeMap<usize, DVec2>,
    /// The log's whole paths, which show how it lines up even while none of its missiles is flying.
    pub log_paths: Option<(TraceOptions, Vec<Vec<DVec2>>)>,
}

impl Viewer for Picture {
    fn forget(&mut self, run: usize) {
        match run.checked_sub(1) {
            None => self.stage.clear(),
            Some(ghost) => self.ghost_trails[ghost] = Trails::default(),
        }
    }

    fn observe(&mut self, run: usize, simulation: &Simulation, events: &[Event]) {
        match run.checked_sub(1) {
            None => {
                self.stage.observe(simulation, events);
                self.firings
                    .extend(simulation.firings().iter().filter_map(|it| Some((it.reaction as usize, it.position?))));
            }
            Some(ghost) => self.ghost_trails[ghost].observe(simulation, events),
        }
    }
}

impl Picture {
    /// Suits the look to the tool in hand and to the mesh view, if that is open.
    pub fn update_look(&mut self, bench: &Workbench, tool: Tool, meshes: Option<&Meshes>) {
        let (look, measuring) = (&mut self.stage.look, matches!(tool, Tool::Ruler | Tool::Protractor));
        look.trail_seconds = if measuring { MEASURED_TRAIL_SECONDS } else { Look::default().trail_seconds };
        look.workings = true;
        look.floor = meshes.map(|meshes| meshes.floor);
        look.wireframe = meshes.is_some_and(|meshes| meshes.wireframe);
        look.compared = bench.has_ghosts() || bench.log().is_some();
        let trace = bench.log().map(|log| &log.trace);
        self.log_paths.take_if(|(options, _)| trace.map(Trace::options) != Some(*options));
        if self.log_paths.is_none() {
            self.log_paths = trace.map(|trace| (trace.options(), paths(trace)));
        }
    }

    pub fn draw_floor(&mut self, canvas: &mut Canvas, bench: &Workbench) {
        self.stage.draw_floor(canvas, bench.simulation(), bench.between());
    }

    /// Everything that stands on the floor.
    pub fn draw(&self, canvas: &mut Canvas, bench: &Workbench) {
        let (lead, between) = (bench.simulation(), bench.between());
        self.stage.draw_zones(canvas, lead, between);
        self.stage.draw_solids(canvas, lead, between);
        for (ghost, trails) in bench.ghosts().zip(&self.ghost_trails) {
            if ghost.world().tick() == lead.world().tick() {
                trails.draw_ghost(canvas, ghost, between, palette::model(ghost.model()));
            }
        }
        for path in self.log_paths.iter().flat_map(|(_, paths)| paths) {
            canvas.polyline(path.iter().copied(), Pen::new(LOG_PEN.color.faded(0.3), 1.0));
        }
        if let Some(log) = bench.log() {
            draw_trace(canvas, &log.trace, lead.world(), between);
        }
        self.stage.draw_missiles(canvas, lead, between);
        if let Some(mismatch) = bench.mismatch() {
            draw_mismatch(canvas, mismatch);
        }
    }
}

/// Each missile's path through the first rows of a log.
fn paths(trace: &Trace) -> Vec<Vec<DVec2>> {
    const MAX_ROWS: usize = 10_000;
    let mut paths: BTreeMap<u32, Vec<DVec2>> = BTreeMap::new();
    for sample in trace.samples().iter().take(MAX_ROWS) {
        paths.entry(sample.missile).or_default().push(sample.position);
    }
    paths.into_values().collect()
}

/// Draws another engine's log as it is `between` (0 to 1) of the way through the last tick of `world`.
fn draw_trace(canvas: &mut Canvas, trace: &Trace, world: &World, between: f64) {
    const TRAIL_TICKS: u64 = 45;
    const MAX_SHOWN: usize = 2000;
    /// In points.
    const MIN_RADIUS: f64 = 3.0;
    let now = world.tick();
    for sample in trace.at(now).iter().take(MAX_SHOWN) {
        let earlier = |age: u64| {
            let samples = trace.at(now.checked_sub(age)?);
            let index = samples.binary_search_by_key(&sample.missile, |other| other.missile).ok()?;
            Some((samples[index].position, 1.0 - age as f64 / TRAIL_TICKS as f64))
        };
        let head: DVec2 = earlier(1).map_or(sample.position, |(last, _)| last.lerp(sample.position, between));
        canvas.fading_line([(head, 1.0)].into_iter().chain((1..TRAIL_TICKS).map_while(earlier)), 0.0, LOG_PEN);
        canvas.circle(head, sample.radius.max(canvas.camera().units(MIN_RADIUS)), LOG_PEN.dashed(Dash::Solid));
    }
}

fn draw_mismatch(canvas: &mut Canvas, mismatch: &Mismatch) {
    const RECORDED: Pen = Pen::new(palette::GOOD, 2.5).dashed(Dash::Dashed);
    const ACTUAL: Pen = Pen::new(palette::BAD, 1.5);
    let names = [("recorded", RECORDED, 14.0), ("now", ACTUAL, -14.0)];
    for (path, (name, pen, lift)) in mismatch.paths.iter().zip(names) {
        canvas.polyline(path.iter().copied(), pen);
        if let Some(&end) = path.last() {
            canvas.text(name, end + DVec2::Y * canvas.camera().units(lift), 13.0, pen.color);
        }
    }
    if let Some(place) = mismatch.place {
        let radius = canvas.camera().units(16.0);
        canvas.glow(place, 3.0 * radius, palette::BAD.faded(0.35));
        canvas.circle(place, radius, Pen::new(palette::BAD, 2.5));
        for side in [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y] {
            canvas.line(place + side * radius, place + side * 1.5 * radius, Pen::new(palette::BAD, 2.5));
        }
    }
}
