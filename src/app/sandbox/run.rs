//! The scene in motion: its timeline, its ghosts and its clock.

mod effort;
mod mismatch;
mod trace_ghost;

use glam::DVec2;
use macroquad::miniquad::date::now;

pub(super) use self::effort::suits;
use self::effort::{CROWD, can_catch_up};
use self::mismatch::Mismatch;
use super::meshes::Meshes;
use super::tool::Tool;
use crate::app::comparison::Comparison;
use crate::draw::{Canvas, Look, Pen, Stage, Trails, moment, palette};
use crate::gallery::Staging;
use crate::model::ModelSpec;
use crate::replay::{RecordError, Replay, Timeline};
use crate::scene::{Edit, Scene};
use crate::sim::{Action, Simulation, SimulationError};
use crate::study::Trace;
use crate::world::World;

pub(super) const MODELS: [ModelSpec; 3] = [ModelSpec::TRIGGER, ModelSpec::SWEPT, ModelSpec::RAPIER];
/// Seconds of a frame that simulating may take. Past them, time runs slow and the window stays responsive.
const FRAME_BUDGET: f64 = 0.03;
/// Trails last longer under an instrument, which measures them.
const MEASURED_TRAIL_SECONDS: f64 = 4.0;
const RUN_UP_TICKS: u64 = 30;

pub(super) struct Run {
    timeline: Timeline,
    pub stage: Stage,
    /// The same play under the other models, while ghosts are on.
    ghosts: Option<Vec<Ghost>>,
    pub trace: Option<Trace>,
    mismatch: Option<Mismatch>,
    pub comparison: Comparison,
    pub judging: bool,

    pub paused: bool,
    /// Simulated seconds in a real one.
    pub speed: f64,
    /// How much of the last tick has been shown, up to 1.
    between: f64,
}

struct Ghost {
    timeline: Timeline,
    trails: Trails,
}

impl Run {
    pub fn blank() -> Self {
        Self {
            timeline: Timeline::new(Scene::default(), &ModelSpec::TRIGGER).expect("an empty scene is valid"),
            stage: Stage::default(),
            ghosts: None,
            trace: None,
            mismatch: None,
            comparison: Comparison::default(),
            judging: false,
            paused: false,
            speed: 1.0,
            between: 1.0,
        }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn simulation(&self) -> &Simulation {
        self.timeline.simulation()
    }

    pub fn world(&self) -> &World {
        self.simulation().world()
    }

    /// The time that is on the screen, which is usually between two ticks.
    pub fn moment(&self) -> f64 {
        moment(self.world(), self.between)
    }

    /// The tick at which the open replay parts from what it recorded.
    pub fn flagged(&self) -> Option<u64> {
        self.mismatch.as_ref().map(|mismatch| mismatch.difference.tick)
    }

    /// The lead simulation and then the ghosts', each with its pen.
    pub fn simulations(&self) -> impl Iterator<Item = (&Simulation, Pen)> {
        let ghosts = self.ghosts.iter().flatten().map(|ghost| ghost.timeline.simulation());
        std::iter::once(self.simulation())
            .chain(ghosts)
            .map(|simulation| (simulation, palette::model(simulation.model())))
    }

    /// Sets another scene going, plainly, and under the same model if that can play it.
    pub fn open(&mut self, scene: Scene) -> Result<(), SimulationError> {
        let model = Some(self.simulation().model().clone()).filter(|model| suits(model, &scene));
        self.start(Timeline::new(scene, &model.unwrap_or(ModelSpec::SWEPT))?);
        Ok(())
    }

    /// Sets a bundled scene going as it is best seen.
    pub fn open_staged(&mut self, scene: Scene, staging: &Staging) -> Result<(), SimulationError> {
        self.start(Timeline::new(scene, &staging.model)?);
        (self.speed, self.ghosts) = (staging.pace, staging.ghosts.then(Vec::new));
        (self.stage.look.exposure, self.stage.look.heat) = (staging.exposure, staging.heat);
        self.raise_ghosts()
    }

    fn start(&mut self, timeline: Timeline) {
        *self = Self { timeline, ..Self::blank() };
    }

    pub fn restart(&mut self, scene: Scene) -> Result<(), SimulationError> {
        self.lead(Timeline::new(scene, self.simulation().model())?)
    }

    /// Opens a replay at its start or, if it no longer verifies, at its first difference, which is then described.
    pub fn open_replay(&mut self, replay: &Replay) -> Result<Option<String>, RecordError> {
        let mismatch = Mismatch::find(replay)?;
        self.start(Timeline::of_replay(replay)?);
        if let Some(mismatch) = &mismatch {
            self.seek(mismatch.difference.tick)?;
        }
        self.mismatch = mismatch;
        Ok(self.mismatch.as_ref().map(Mismatch::to_string))
    }

    /// Goes on under another model, with the same shots and edits. Returns false if the run had to start afresh.
    pub fn switch_model(&mut self, model: &ModelSpec, newest: &Scene) -> Result<bool, SimulationError> {
        let quick = can_catch_up(self.simulation(), model)
            && (self.ghosts.is_none() || can_catch_up(self.simulation(), &ModelSpec::RAPIER));
        self.lead(if quick { self.timeline.under(model)? } else { Timeline::new(newest.clone(), model)? })?;
        Ok(quick)
    }

    pub fn has_ghosts(&self) -> bool {
        self.ghosts.is_some()
    }

    /// Switches ghosts on or off. Returns false if the run had to start afresh.
    pub fn toggle_ghosts(&mut self, newest: &Scene) -> Result<bool, SimulationError> {
        if self.ghosts.take().is_some() {
            return Ok(true);
        }
        self.ghosts = Some(Vec::new());
        // A ghost starts with this tick's actions done, and the lead must be no different.
        self.timeline.seek(self.timeline.tick())?;
        let quick = can_catch_up(self.simulation(), &ModelSpec::RAPIER) || !suits(&ModelSpec::RAPIER, newest);
        if quick && can_catch_up(self.simulation(), &ModelSpec::SWEPT) {
            self.raise_ghosts().map(|()| true)
        } else {
            self.restart(newest.clone()).map(|()| false)
        }
    }

    fn lead(&mut self, timeline: Timeline) -> Result<(), SimulationError> {
        (self.timeline, self.mismatch, self.between) = (timeline, None, 1.0);
        self.comparison = Comparison::default();
        self.raise_ghosts()?;
        self.arrive_at(self.timeline.tick())
    }

    fn raise_ghosts(&mut self) -> Result<(), SimulationError> {
        let (Some(ghosts), lead) = (&mut self.ghosts, &self.timeline) else { return Ok(()) };
        ghosts.clear();
        for model in MODELS.iter().filter(|model| *model != lead.simulation().model()) {
            if suits(model, lead.simulation().world().scene()) {
                ghosts.push(Ghost { timeline: lead.under(model)?, trails: Trails::default() });
            }
        }
        Ok(())
    }

    pub fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.timeline.act(action.clone())?;
        self.mismatch = None;
        self.ghosts.iter_mut().flatten().try_for_each(|ghost| ghost.timeline.act(action.clone()))
    }

    /// Shows the comparison's figures, and returns the change of tick rate that is asked for there.
    pub fn comparison_panel(&mut self, ui: &mut egui::Ui) -> Option<Edit> {
        self.comparison.panel(ui, self.timeline.simulation())
    }

    /// Opens the diagram of the judged bounce that is within `reach` of `point`, and says whether there is one.
    pub fn select_bounce(&mut self, point: DVec2, reach: f64) -> bool {
        self.judging && self.comparison.select_near(point, reach)
    }

    pub fn toggle_pause(&mut self) {
        (self.paused, self.between) = (!self.paused, 1.0);
    }

    /// Lets `seconds` of real time pass. An error pauses the run.
    pub fn advance(&mut self, seconds: f64) -> Result<(), SimulationError> {
        let deadline = now() + FRAME_BUDGET;
        if !self.paused {
            self.between += seconds * self.speed / self.world().dt();
        }
        while self.between > 1.0 {
            self.between = if now() < deadline { self.between - 1.0 } else { 1.0 };
            self.step().inspect_err(|_| (self.paused, self.between) = (true, 1.0))?;
        }
        Ok(())
    }

    /// Pauses at a tick, which may be the one just past the end.
    pub fn seek(&mut self, tick: u64) -> Result<(), SimulationError> {
        (self.paused, self.between) = (true, 1.0);
        let tick = tick.min(self.timeline.end() + 1);
        if (self.run_up_to(tick)..=tick).contains(&self.timeline.tick()) {
            self.play_to(tick)
        } else {
            self.arrive_at(tick)
        }
    }

    /// Where to start playing from, for missiles to reach `tick` with their trails.
    fn run_up_to(&self, tick: u64) -> u64 {
        tick.saturating_sub(if self.simulation().summary().alive < CROWD { RUN_UP_TICKS } else { 1 })
    }

    fn arrive_at(&mut self, tick: u64) -> Result<(), SimulationError> {
        let start = self.run_up_to(tick);
        self.stage.clear();
        self.timelines().try_for_each(|timeline| timeline.seek(start))?;
        self.play_to(tick)
    }

    fn play_to(&mut self, tick: u64) -> Result<(), SimulationError> {
        while self.timeline.tick() < tick {
            self.step()?;
        }
        self.timelines().try_for_each(|timeline| timeline.seek(tick))
    }

    fn timelines(&mut self) -> impl Iterator<Item = &mut Timeline> {
        std::iter::once(&mut self.timeline).chain(self.ghosts.iter_mut().flatten().map(|ghost| &mut ghost.timeline))
    }

    fn step(&mut self) -> Result<(), SimulationError> {
        let mut judge = self.judging.then_some(&mut self.comparison);
        judged_step(&mut self.timeline, judge.as_deref_mut())?;
        self.stage.observe(self.timeline.simulation(), self.timeline.events());
        for Ghost { timeline, trails } in self.ghosts.iter_mut().flatten() {
            judged_step(timeline, judge.as_deref_mut())?;
            trails.observe(timeline.simulation(), timeline.events());
        }
        Ok(())
    }

    /// Suits the look to the tool in hand and to the mesh view, if that is open.
    pub fn dress(&mut self, tool: Tool, meshes: Option<&Meshes>) {
        let (look, measuring) = (&mut self.stage.look, matches!(tool, Tool::Ruler | Tool::Protractor));
        look.trail_seconds = if measuring { MEASURED_TRAIL_SECONDS } else { Look::default().trail_seconds };
        look.floor = meshes.map(|meshes| meshes.floor);
        look.wireframe = meshes.is_some_and(|meshes| meshes.wireframe);
        look.compared = self.ghosts.is_some() || self.trace.is_some();
    }

    pub fn draw_floor(&mut self, canvas: &mut Canvas) {
        self.stage.draw_floor(canvas, self.timeline.simulation(), self.between);
    }

    /// Everything that stands on the floor.
    pub fn draw(&self, canvas: &mut Canvas) {
        self.stage.draw_zones(canvas, self.simulation(), self.between);
        self.stage.draw_solids(canvas, self.simulation(), self.between);
        for Ghost { timeline, trails } in self.ghosts.iter().flatten() {
            let simulation = timeline.simulation();
            trails.draw_ghost(canvas, simulation, self.between, palette::model(simulation.model()));
        }
        if let Some(trace) = &self.trace {
            trace_ghost::draw(canvas, trace, self.world(), self.between);
        }
        self.stage.draw_missiles(canvas, self.simulation(), self.between);
        if let Some(mismatch) = &self.mismatch {
            mismatch.draw(canvas);
        }
        if self.judging {
            self.comparison.mark(canvas);
        }
    }
}

fn judged_step(timeline: &mut Timeline, judge: Option<&mut Comparison>) -> Result<(), SimulationError> {
    let Some(judge) = judge else { return timeline.step().map(drop) };
    // A tick that is being played again first repeats its actions, and the judge must see what they did.
    timeline.seek(timeline.tick())?;
    judge.before_tick(timeline.simulation());
    timeline.step()?;
    judge.after_tick(timeline.simulation(), timeline.events());
    Ok(())
}
