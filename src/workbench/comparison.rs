//! How one model, or a log, has fared over the whole play so far.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::lookout::is_a_jump;
use crate::diagnostic::Diagnostic;
use crate::model::{ModelError, ModelSpec};
use crate::replay::{Follower, Play, Playhead};
use crate::scene::Scene;
use crate::sim::SimulationError;
use crate::study::{Closeup, Fault, Findings, Observer, Trace, TraceRun, Verdict};
use crate::world::World;

/// Missiles that are judged at once. More would slow the play to a crawl, and tell nothing new.
pub(crate) const MAX_JUDGED: usize = 10_000;
/// A tick is judged all at once, and more events than this would stall the window.
const MAX_JUDGED_EVENTS: usize = 100_000;
/// A log of up to this many rows is judged whole, within one frame.
const MAX_WHOLE_ROWS: usize = 100_000;
const MAX_SAMPLED_BOUNCES: usize = 500;
const MAX_RECENT_BOUNCES: usize = 12;
const MAX_RECENT_FAULTS: usize = 100;

/// A run of its own from the start of the play, judged as `carom compare` would judge it.
#[derive(Clone)]
pub(crate) struct Scorecard {
    subject: Subject,
    pub exhibits: Exhibits,
}

#[derive(Clone)]
enum Subject {
    Model(Box<(Playhead, Observer)>),
    /// `tick` goes on past `last_tick`, where the run stops.
    Log {
        run: Box<TraceRun>,
        tick: u64,
        last_tick: u64,
        /// The model that plays it back, if it is the play's own.
        pin: Option<ModelSpec>,
        /// The run at its start, and the verdict on all of it once that has been asked for. A long log has neither.
        whole: Option<Arc<(TraceRun, OnceLock<Verdict>)>>,
    },
}

/// The bounces and faults that a user can pick.
#[derive(Clone, Default)]
pub(crate) struct Exhibits {
    /// An even sample of all the bounces: one in two to the power of `halvings`.
    pub sample: Vec<Arc<Closeup>>,
    halvings: u32,
    bounces: u64,
    /// The newest are last.
    pub recent_bounces: VecDeque<Arc<Closeup>>,
    pub recent_faults: VecDeque<Arc<FaultReport>>,
    /// By angle.
    pub worst: Option<Arc<Closeup>>,
}

/// A fault, with what explaining it needs of a world that may be edited afterwards.
pub(crate) struct FaultReport {
    pub fault: Fault,
    pub found_at: f64,
    /// The name of what is to blame, if anything is.
    pub object: Option<String>,
    /// If it was a bounce.
    pub closeup: Option<Closeup>,
}

impl Scorecard {
    pub fn of_model(play: &Play, model: &ModelSpec) -> Result<Self, SimulationError> {
        if let Some(playback) = model.playback() {
            let trace = Trace::of_pin(playback, &play.scene, &play.actions);
            let card = trace.and_then(|trace| Self::of_trace(&trace, &play.scene, Some(model.clone())));
            return Ok(card.map_err(|error| ModelError(error.problem().into()))?);
        }
        let playhead = Playhead::start_under(play, model)?;
        let observer = Observer::new(&playhead.simulation, MAX_JUDGED);
        Ok(Self { subject: Subject::Model(Box::new((playhead, observer))), exhibits: Exhibits::default() })
    }

    pub(super) fn of_log(trace: &Trace, scene: &Scene) -> Result<Self, Diagnostic> {
        Self::of_trace(trace, scene, None)
    }

    fn of_trace(trace: &Trace, scene: &Scene, pin: Option<ModelSpec>) -> Result<Self, Diagnostic> {
        let run = Box::new(trace.start(scene)?);
        let whole = (trace.samples().len() <= MAX_WHOLE_ROWS).then(|| Arc::new((*run.clone(), OnceLock::new())));
        let subject = Subject::Log { run, tick: 0, last_tick: trace.last_tick(), pin, whole };
        Ok(Self { subject, exhibits: Exhibits::default() })
    }

    /// `None` for a log.
    pub fn model(&self) -> Option<&ModelSpec> {
        self.playhead().map(|playhead| playhead.simulation.model())
    }

    /// The model of the run that it is for. `None` for a log that is open beside the play.
    pub(super) fn run(&self) -> Option<&ModelSpec> {
        if let Subject::Log { pin, .. } = &self.subject { pin.as_ref() } else { self.model() }
    }

    /// For a log, the verdict that `carom compare` gives. That takes a while, so unless it `may_wait` there is none
    /// until there has been one.
    pub fn whole_verdict(&self, may_wait: bool) -> Option<&Verdict> {
        let Subject::Log { whole: Some(whole), last_tick, .. } = &self.subject else { return None };
        let judge = || {
            let mut run = whole.0.clone();
            run.run_to(*last_tick, || ());
            run.finish()
        };
        if may_wait { Some(whole.1.get_or_init(judge)) } else { whole.1.get() }
    }

    /// It takes time in proportion to the bounces so far.
    pub fn verdict(&self) -> Verdict {
        match &self.subject {
            Subject::Model(model) => model.1.verdict(model.0.simulation.world()),
            Subject::Log { run, .. } => run.verdict(),
        }
    }

    pub(super) fn playhead(&self) -> Option<&Playhead> {
        if let Subject::Model(model) = &self.subject { Some(&model.0) } else { None }
    }
}

impl Follower for Scorecard {
    fn tick(&self) -> u64 {
        match &self.subject {
            Subject::Model(model) => model.0.tick(),
            Subject::Log { tick, .. } => *tick,
        }
    }

    fn is_mid_tick(&self) -> bool {
        self.playhead().is_some_and(Playhead::is_mid_tick)
    }

    fn actions_done(&self) -> usize {
        self.playhead().map_or(0, |playhead| playhead.done)
    }

    fn bytes(&self) -> u64 {
        const FIXED: u64 = 256 << 10;
        const FOR_A_MISSILE: u64 = 1000;
        const FOR_A_BOUNCE: u64 = 32;
        let judged = |playhead: &Playhead| playhead.simulation.summary().alive.min(MAX_JUDGED as u64);
        let run = self.playhead().map_or(0, |playhead| playhead.bytes() + FOR_A_MISSILE * judged(playhead));
        FIXED + run + FOR_A_BOUNCE * self.exhibits.bounces
    }

    fn do_actions(&mut self, play: &Play) -> Result<(), SimulationError> {
        let Subject::Model(model) = &mut self.subject else { return Ok(()) };
        let (before, (playhead, observer)) = (model.0.done, &mut **model);
        playhead.do_actions(play)?;
        let actions = &play.actions[before..playhead.done];
        if !actions.is_empty() {
            observer.resync(&playhead.simulation, actions.iter().any(|(_, action)| is_a_jump(action)));
        }
        Ok(())
    }

    fn step_part(&mut self, play: &Play) -> Result<(), SimulationError> {
        self.do_actions(play)?;
        match &mut self.subject {
            Subject::Model(model) => {
                let (playhead, observer) = &mut **model;
                playhead.step_part(play)?;
                refuse_to_judge_over(playhead.events.len(), "close Compare to play on, or run `carom compare`")?;
                if playhead.is_mid_tick() {
                    return Ok(());
                }
                let findings = observer.observe(&playhead.simulation, &playhead.events);
                let world = playhead.simulation.world();
                self.exhibits.add(world, world.time(), &findings);
            }
            Subject::Log { run, tick, last_tick, .. } => {
                *tick += 1;
                if tick <= last_tick {
                    let findings = run.step();
                    self.exhibits.add(run.world(), run.time(), &findings);
                }
            }
        }
        Ok(())
    }
}

/// Fails, with `remedy`, if one tick's `events` are too many to judge in a window.
pub(super) fn refuse_to_judge_over(events: usize, remedy: &str) -> Result<(), ModelError> {
    if events > MAX_JUDGED_EVENTS {
        return Err(ModelError(format!(
            "A tick has over {MAX_JUDGED_EVENTS} events, too many to judge here: {remedy}"
        )));
    }
    Ok(())
}

impl Exhibits {
    fn add(&mut self, world: &World, time: f64, Findings { bounces, faults, .. }: &Findings) {
        for (index, bounce) in bounces.iter().enumerate() {
            let closeup = || Arc::new(Closeup::new(world, bounce.clone()));
            if self.bounces.is_multiple_of(1 << self.halvings) {
                self.sample.push(closeup());
            }
            if self.sample.len() == MAX_SAMPLED_BOUNCES {
                (self.sample, self.halvings) = (self.sample.drain(..).step_by(2).collect(), self.halvings + 1);
            }
            self.bounces += 1;
            if self.worst.as_ref().is_none_or(|worst| worst.bounce.error().angle < bounce.error().angle) {
                self.worst = Some(closeup());
            }
            if index + MAX_RECENT_BOUNCES >= bounces.len() {
                self.recent_bounces.push_back(closeup());
            }
        }
        for &fault in faults.iter().take(MAX_RECENT_FAULTS) {
            let bounce = bounces.iter().rfind(|it| (it.tick, it.missile) == (fault.tick, fault.missile));
            let closeup = bounce.filter(|it| it.object == fault.object).map(|it| Closeup::new(world, it.clone()));
            let object = fault.blamed().map(|object| world.object_name(object).into());
            self.recent_faults.push_back(Arc::new(FaultReport { fault, found_at: time, object, closeup }));
        }
        self.recent_bounces.drain(..self.recent_bounces.len().saturating_sub(MAX_RECENT_BOUNCES));
        self.recent_faults.drain(..self.recent_faults.len().saturating_sub(MAX_RECENT_FAULTS));
    }
}
