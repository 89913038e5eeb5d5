//! A log, fed to the judge tick by tick.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::flights::stretches;
use super::motion::Motion;
use super::staging::Staging;
use super::{Sample, Trace};
use crate::diagnostic::{Complaint, Diagnostic};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::study::allowance::{Allowances, Subject};
use crate::study::cause::{self, Evidence, Pace};
use crate::study::fit::Flights;
use crate::study::judge::{Sighting, Stage, TickSpan, biases};
use crate::study::verdict::{LogFacts, VerdictBuilder};
use crate::study::{ComparisonSetup, Divergence, FaultKind, Findings, Judge, Turn, Verdict, fit};
use crate::world::{Event, World};

/// The first so many turns are kept, to learn rules and name causes from.
const MAX_TURNS: usize = 20_000;
/// Likely designs are looked for in the ticks of so many first rows.
const TRIAL_ROWS: usize = 40_000;

/// A log, judged as far as some tick.
#[derive(Clone)]
pub(crate) struct TraceRun {
    motion: Arc<Motion>,
    stage: Stage,
    tick: u64,
    /// The missiles at the end of `tick`, and of the next. `cursor` is the place of the first row after those.
    rows: [Vec<Sighting>; 2],
    cursor: usize,
    judge: Judge,
    verdict: VerdictBuilder,
    facts: LogFacts,
    turns: Arc<Vec<Turn>>,
}

impl TraceRun {
    /// Judges the next tick.
    pub fn step(&mut self) -> Findings {
        self.advance();
        let (end, start) = (self.motion.clock.time(self.tick), self.motion.clock.time(self.tick - 1));
        let tick = TickSpan { number: self.tick, end, dt: end - start };
        let findings = self.judge.judge_rows(&mut self.stage, tick, &self.rows[0]);
        findings
            .diverged
            .into_iter()
            .for_each(|missile| self.verdict.diverged(Divergence { tick: tick.number, missile }));
        self.facts.respawns += findings.placed.iter().filter(|(_, has_jumped)| *has_jumped).count() as u64;
        if !findings.turns.is_empty() && self.turns.len() < MAX_TURNS {
            Arc::make_mut(&mut self.turns).extend_from_slice(&findings.turns);
        }
        self.observe(&findings.events);
        self.verdict.record(&self.stage.world, &findings);
        findings
    }

    /// Moves on to the next tick's rows, and reads those of the one after.
    fn advance(&mut self) {
        self.tick = self.tick.wrapping_add(1);
        self.rows.swap(0, 1);
        let [now, next] = &mut self.rows;
        let count = self.motion.samples[self.cursor..].iter().take_while(|row| row.tick == self.tick + 1).count();
        next.clear();
        next.extend((self.cursor..self.cursor + count).map(|index| self.motion.sighting(index)));
        self.cursor += count;
        let dt = self.stage.world.dt();
        for later in next.iter_mut().filter(|later| !later.is_first) {
            if let Ok(index) = now.binary_search_by_key(&later.id(), Sighting::id) {
                let (earlier, missile) = (&mut now[index], later.body.missile);
                earlier.next = later.uncertainty.velocity.is_finite().then_some(missile.velocity);
                let pace = earlier.body.missile.position.distance(missile.position) / dt;
                later.top_speed = later.top_speed.max(earlier.body.missile.velocity.length()).max(pace);
                // A turn that positions alone show at a row may have come in the tick after it.
                earlier.top_speed = earlier.top_speed.max(pace);
            }
        }
    }

    fn observe(&mut self, events: &[Event]) {
        let living = Vec::from_iter(self.rows[0].iter().map(|row| row.body.missile));
        self.verdict.observe(&self.stage.world, events, &living);
    }

    /// Starts at the end of `tick`, before which the log has no rows.
    pub(super) fn start_at(&mut self, tick: u64) {
        self.cursor = self.motion.samples.partition_point(|row| row.tick <= tick);
        self.rows = [Vec::new(), (0..self.cursor).map(|index| self.motion.sighting(index)).collect()];
        // The tick before 0 wraps round, and back again.
        self.tick = tick.wrapping_sub(1);
        self.advance();
        self.judge.meet_at(&self.stage.world, self.motion.clock.time(tick), &self.rows[0]);
        self.observe(&[]);
    }

    /// The missiles now, by id.
    pub(super) fn rows(&self) -> &[Sighting] {
        &self.rows[0]
    }

    /// The time now.
    pub fn time(&self) -> f64 {
        self.motion.clock.time(self.tick)
    }

    /// Everything that the log ever has in it.
    pub fn world(&self) -> &World {
        &self.stage.world
    }

    /// Counts only what happens at the objects that fit `pattern`.
    pub fn limited_to(mut self, pattern: Option<&str>) -> Self {
        self.verdict.limit_to(pattern);
        self
    }

    pub(in crate::study) fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Judges on to the end of `tick`, calling `ticked` after each.
    pub fn run_to(&mut self, tick: u64, mut ticked: impl FnMut()) {
        while self.tick < tick {
            self.step();
            ticked();
        }
    }

    /// The figures, faults and causes so far. It has no close-ups, and nothing that takes a model's run.
    pub fn verdict(&self) -> Verdict {
        self.concluded().so_far(self.world(), &Findings::default())
    }

    /// The whole verdict on the ticks so far.
    pub fn finish(&self) -> Verdict {
        self.concluded().finish(self.world())
    }

    /// The verdict so far, with what is still open and what only the whole run shows.
    fn concluded(&self) -> VerdictBuilder {
        let (mut verdict, mut facts, world) = (self.verdict.clone(), self.facts.clone(), self.world());
        let tick = TickSpan { number: self.tick, end: self.time(), dt: world.dt() };
        let mut last = self.judge.close_on(&self.stage, tick);
        facts.designs.retain(|design| design.first.tick <= self.tick);
        last.faults.extend(facts.designs.iter().filter(|design| design.is_fault).map(|design| design.first));
        last.faults.extend(biases(&self.turns, world));
        verdict.record(world, &last);
        facts.causes = cause::find(&Evidence { turns: &self.turns, faults: verdict.faults(), facts: &facts, world });
        // A mistake that no one step gives away is a fault all the same.
        let faults =
            facts.causes.iter().filter_map(|cause| cause.fault()).take(usize::from(verdict.faults().is_empty()));
        last = Findings::default();
        last.faults.extend(faults);
        verdict.record(world, &last);
        verdict.note_log(facts);
        verdict
    }
}

impl Trace {
    /// The log at tick 0 of `scene`, to be judged a tick at a time.
    pub(crate) fn start(&self, scene: &Scene) -> Result<TraceRun, Diagnostic> {
        self.start_against(&ModelSpec::SWEPT, scene)
    }

    /// Judges the log as a run of the setup's scene, calling `ticked` after each tick.
    pub(crate) fn judge(&self, setup: &ComparisonSetup, ticked: impl FnMut()) -> Result<Verdict, Diagnostic> {
        let mut run = self.start_against(&setup.reference, &setup.scene)?;
        run.run_to(setup.ticks.min(self.last_tick()), ticked);
        run.facts.misfit = self.better_fit(&setup.scene).map(|better| self.options.advise(better));
        Ok(run.finish())
    }

    /// The same, with the designs that its start regularly shows taken as rules, if the scene states none.
    fn start_against(&self, reference: &ModelSpec, scene: &Scene) -> Result<TraceRun, Diagnostic> {
        self.check_place(scene).map_err(|complaint| complaint.about(&self.log.origin))?;
        let mut staging = self.staging(scene)?;
        let mut run = self.start_on(&mut staging, reference)?;
        if !scene.rules.is_empty() {
            return Ok(run);
        }
        let mut trial = run.clone();
        trial.run_to(self.samples.get(TRIAL_ROWS).map_or(self.last_tick(), |row| row.tick), || ());
        if trial.verdict().log.causes.iter().any(|cause| cause.fault().is_some()) {
            return Ok(run);
        }
        run.facts.is_bare = self.is_capture() && scene.reflectors.is_empty();
        run.facts.designs = fit::likely_designs(trial.turns(), trial.world(), &run.facts, &mut staging.scene);
        if !run.facts.designs.is_empty() {
            run.stage = staging.stage(run.stage.allowances, Allowances::SPEED);
        }
        Ok(run)
    }

    /// The log at its start, with nothing taken for a design.
    pub(in crate::study) fn start_plainly(&self, scene: &Scene) -> Result<TraceRun, Diagnostic> {
        self.start_on(&mut self.staging(scene)?, &ModelSpec::SWEPT)
    }

    /// Gives the `staging` whatever resistance the log shows, unless it states its own.
    fn start_on(&self, staging: &mut Staging, reference: &ModelSpec) -> Result<TraceRun, Diagnostic> {
        let (scene, capture) = (&mut staging.scene, self.log.capture.as_deref());
        let mut motion = Motion::new(self, scene).map_err(|complaint| complaint.about(&self.log.origin))?;
        let is_free = capture.is_some() && scene.rules.is_empty();
        let cap = is_free.then(|| Flights::cap(self, scene, motion.uncertainty.position)).flatten();
        scene.max_speed = scene.max_speed.or(cap.map(|cap| cap.value));
        let measured = Flights::of(|stride| stretches(&motion, scene, stride), scene.gravity).unwrap_or_default();
        let flights = Flights { cap, gain: measured.gain.filter(|_| is_free), ..measured };
        let is_stated = scene.drag + scene.rolling_resistance > 0.0 || !scene.rules.is_empty();
        let facts = LogFacts {
            flights,
            stated_drag: is_stated.then_some(scene.drag),
            pace: Pace::of_whole_numbers(self, scene),
            has_inferred_steps: motion.clock.is_inferred,
            engine: capture.and_then(|capture| capture.engine.clone()),
            radius: self.samples[0].radius,
            file: self.log.origin.clone(),
            ..LogFacts::default()
        };
        if let Some(drag) = flights.drag.filter(|_| !is_stated) {
            (scene.drag, scene.rolling_resistance) = (drag.value, flights.rolling.map_or(0.0, |it| it.value));
        }
        let subject = capture.map_or(Subject::Table, |it| Subject::Capture(it.engine.as_deref().unwrap_or_default()));
        let mut allowances = Allowances::new(subject, scene, is_stated || flights.drag.is_some());
        allowances.drag.0 -= flights.gain.map_or(0.0, |gain| gain.value);
        let stage = staging.stage(allowances, Allowances::STATED_SPEED);
        motion.complete(&staging.scene, &stage);
        let ids = Vec::from_iter(BTreeSet::from_iter(self.samples.iter().take(TRIAL_ROWS).map(|row| row.missile)));
        let mut run = TraceRun {
            verdict: VerdictBuilder::new("trace".into(), None, reference, &stage.world, &ids),
            motion: motion.into(),
            stage,
            tick: 0,
            rows: Default::default(),
            cursor: 0,
            judge: Judge::following(usize::MAX),
            facts,
            turns: Arc::default(),
        };
        run.start_at(0);
        Ok(run)
    }

    /// Refuses a table that lies outside the arena: every figure would be nonsense.
    fn check_place(&self, scene: &Scene) -> Result<(), Complaint> {
        let size = scene.arena.size;
        let outside = |sample: &&Sample| sample.position.abs().cmpgt(size / 2.0 + sample.radius).any();
        let starts_inside = self.is_capture() || self.at(self.samples[0].tick).iter().any(|sample| !outside(&sample));
        if starts_inside || 2 * self.samples.iter().filter(outside).count() <= self.samples.len() {
            return Ok(());
        }
        let usual = "say where the arena's centre is with --origin X,Y, and convert pixels with --scale and --flip-y";
        let remedy = self.better_fit(scene).map_or(usual.into(), |better| self.options.advise(better));
        Err(Complaint::new(format!("its missiles are outside the scene's {} x {} arena", size.x, size.y), remedy))
    }
}

impl Verdict {
    /// The turns that the scene does not explain and the solids that the log ignores.
    pub(super) fn mishaps_of_place(&self) -> u64 {
        let kinds = [FaultKind::OffCourse, FaultKind::Tunnelled, FaultKind::Stuck, FaultKind::WrongAngle];
        kinds.into_iter().map(|kind| self.fault_count(kind)).sum::<u64>() + self.unfounded
    }
}
