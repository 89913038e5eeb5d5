//! The tick on show, and the runs that keep up with it: the lead, its ghosts and their scorecards.
//!
//! They all follow the one play. Time passes only while none of them is behind.

use super::comparison::Scorecard;
use super::lookout::Lookout;
use super::recording::Recording;
use crate::model::ModelSpec;
use crate::replay::{Follower, Keyframed, Play, Playhead, Timeline};
use crate::scene::{Emitter, Scene};
use crate::sim::{Simulation, SimulationError};
use crate::world::Event;

pub(crate) const MIN_SPEED: f64 = 1.0 / 64.0;
pub(crate) const MAX_SPEED: f64 = 8.0;
/// More missiles than this are too many for a seek to give them trails.
pub(super) const CROWD: u64 = 5000;
/// Of a tick's events, a viewer is shown the last so many. More would stall a frame, and draw nothing new.
const MAX_SHOWN_EVENTS: usize = 200_000;
/// A seek plays this many ticks before its own, so that missiles arrive with trails.
const RUN_UP_TICKS: u64 = 30;

/// Whatever keeps trails. Run 0 is the lead, and the ghosts follow.
pub(crate) trait Viewer {
    /// A run has jumped: what it did before is no longer its past.
    fn forget(&mut self, run: usize);

    /// A run has made a tick.
    fn observe(&mut self, run: usize, simulation: &Simulation, events: &[Event]);
}

impl Viewer for () {
    fn forget(&mut self, _: usize) {}

    fn observe(&mut self, _: usize, _: &Simulation, _: &[Event]) {}
}

pub(super) struct Transport {
    tick: u64,
    /// How much of `tick` has been shown, up to 1.
    between: f64,
    pause: Option<Pause>,
    /// Simulated seconds in a real one.
    pub speed: f64,

    ghosts: Option<Vec<Keyframed<Playhead>>>,
    /// The last of the trigger's rivals to have led, which stays on among the ghosts.
    rival: Option<ModelSpec>,
    /// The log's comes first, and then one for each run.
    scorecards: Option<Vec<Keyframed<Scorecard>>>,
    pub lookout: Lookout,
    /// Counts the changes of model, play or log.
    pub revision: u64,
    /// The runs that have jumped since the viewer last heard.
    jumped: Vec<usize>,
    /// The most ticks that the runs have been behind since they were last level.
    worst_backlog: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Pause {
    Asked,
    /// Lifted as soon as there is another model or play to try.
    AfterError,
}

impl Default for Transport {
    fn default() -> Self {
        let (ghosts, scorecards, lookout, jumped) = (None, None, Lookout::default(), Vec::new());
        Self {
            tick: 0,
            between: 1.0,
            pause: None,
            speed: 1.0,
            ghosts,
            rival: None,
            scorecards,
            lookout,
            revision: 0,
            jumped,
            worst_backlog: 0,
        }
    }
}

impl Transport {
    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn between(&self) -> f64 {
        self.between
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn set_paused(&mut self, paused: bool) {
        (self.pause, self.between) = (paused.then_some(Pause::Asked), 1.0);
    }

    pub fn ghosts(&self) -> impl Iterator<Item = &Simulation> {
        self.ghosts.iter().flatten().map(|ghost| &ghost.head.simulation)
    }

    pub fn has_ghosts(&self) -> bool {
        self.ghosts.is_some()
    }

    pub fn scorecards(&self) -> impl Iterator<Item = &Scorecard> + Clone {
        self.scorecards.iter().flatten().map(|scorecard| &scorecard.head)
    }

    /// Ghosts that are already flying stay where they are.
    pub fn set_ghosts(&mut self, on: bool, recording: &Recording) -> Result<(), SimulationError> {
        let play = recording.play();
        if ModelSpec::RIVALS.iter().any(|rival| rival.base_name() == play.model.base_name()) {
            self.rival = Some(play.model.clone());
        }
        let models: Vec<_> = ModelSpec::BUILT_IN.into_iter().chain(self.rival.clone()).collect();
        let flies = |model: &&ModelSpec| **model != play.model && suits(model, recording.scene());
        let mut old = self.ghosts.take().unwrap_or_default();
        let start = |model| match old.iter().position(|ghost| ghost.head.simulation.model() == model) {
            Some(index) => Ok(old.swap_remove(index)),
            None => Playhead::start_under(play, model).map(Keyframed::new),
        };
        self.ghosts = on.then(|| models.iter().filter(flies).map(start).collect()).transpose()?;
        self.jumped.extend(1..=models.len());
        self.deal_scorecards(play)
    }

    pub fn is_judging(&self) -> bool {
        self.scorecards.is_some()
    }

    pub fn set_log_scorecard(&mut self, scorecard: Option<Scorecard>) {
        self.revision += 1;
        if let Some(scorecards) = &mut self.scorecards {
            scorecards.retain(|scorecard| scorecard.head.run().is_some());
            scorecards.splice(..0, scorecard.map(Keyframed::new));
        }
    }

    pub fn set_judging(&mut self, on: bool, recording: &Recording) -> Result<(), SimulationError> {
        if on == self.is_judging() {
            return Ok(());
        }
        self.scorecards = on.then(Vec::new);
        self.deal_scorecards(recording.play())
    }

    /// Gives each run a scorecard, if they are being judged. Those that have one keep it.
    fn deal_scorecards(&mut self, play: &Play) -> Result<(), SimulationError> {
        let Some(mut old) = self.scorecards.take() else { return Ok(()) };
        let models = std::iter::once(&play.model).chain(self.ghosts().map(Simulation::model));
        let log = old.iter().position(|scorecard| scorecard.head.run().is_none()).map(|index| Ok(old.remove(index)));
        let deal = |model| match old.iter().position(|scorecard| scorecard.head.run() == Some(model)) {
            Some(index) => Ok(old.swap_remove(index)),
            None => Scorecard::of_model(play, model).map(Keyframed::new),
        };
        self.scorecards = Some(log.into_iter().chain(models.map(deal)).collect::<Result<_, _>>()?);
        Ok(())
    }

    /// Drops the ghosts' and the scorecards' runs, which are of a play that has been replaced.
    pub fn clear_runs(&mut self) {
        self.ghosts.iter_mut().for_each(Vec::clear);
        self.scorecards.iter_mut().for_each(Vec::clear);
    }

    /// Starts whichever ghosts and scorecards a new lead needs.
    pub fn follow(&mut self, recording: &Recording) -> Result<(), SimulationError> {
        self.pause.take_if(|pause| *pause == Pause::AfterError);
        self.jumped.push(0);
        self.revision += 1;
        self.lookout.forget_after(0);
        self.set_ghosts(self.has_ghosts(), recording)
    }

    /// The play has been cut to this many ticks and actions.
    pub fn forget_after(&mut self, tick: u64, actions: usize) {
        self.revision += 1;
        self.lookout.forget_after(tick);
        self.ghosts.iter_mut().flatten().for_each(|ghost| ghost.forget_after(tick, actions));
        self.scorecards.iter_mut().flatten().for_each(|scorecard| scorecard.forget_after(tick, actions));
    }

    /// Moves each run to where it can reach `tick` soonest. [`advance`](Self::advance) takes them the rest of the way.
    pub fn go_to(&mut self, tick: u64, lead: &mut Timeline) {
        (self.tick, self.between) = (tick, 1.0);
        let run_up = self.run_up(lead)..=tick;
        if !run_up.contains(&lead.tick()) {
            lead.jump_towards(*run_up.start());
            self.jumped.push(0);
        }
        for (index, ghost) in self.ghosts.iter_mut().flatten().enumerate() {
            if !run_up.contains(&ghost.head.tick()) || self.jumped.contains(&(1 + index)) {
                ghost.jump_towards(*run_up.start());
                self.jumped.push(1 + index);
            }
        }
        self.scorecards.iter_mut().flatten().for_each(|scorecard| scorecard.jump_towards(tick));
    }

    /// How far catching up has got, from 0 to 1, if any run is behind.
    pub fn caught_up_share(&self, lead: &Timeline) -> Option<f64> {
        let backlog = self.backlog(lead);
        (backlog > 0).then(|| 1.0 - backlog as f64 / self.worst_backlog.max(backlog) as f64)
    }

    /// Whether letting `seconds` of real time pass would begin another tick straight away.
    pub fn begins_a_tick(&self, lead: &Timeline, seconds: f64) -> bool {
        self.is_level(lead) && self.pause.is_none() && self.between + self.ticks_in(seconds, lead) > 1.0
    }

    fn ticks_in(&self, seconds: f64, lead: &Timeline) -> f64 {
        seconds * self.speed / lead.simulation().world().dt()
    }

    /// Catches up, and then lets `seconds` of real time pass. Time that `has_time` leaves no room for is dropped, so a
    /// heavy scene runs slow. It pauses on reaching `stop`, and at the tick before an error.
    pub fn advance(
        &mut self,
        lead: &mut Timeline,
        seconds: f64,
        stop: Option<u64>,
        has_time: &mut dyn FnMut() -> bool,
        viewer: &mut dyn Viewer,
    ) -> Result<(), SimulationError> {
        self.jumped.drain(..).for_each(|run| viewer.forget(run));
        let backlog = self.backlog(lead);
        self.worst_backlog = if backlog == 0 { 0 } else { self.worst_backlog.max(backlog) };
        if self.is_level(lead) && self.pause.is_none() {
            self.between += self.ticks_in(seconds, lead);
        }
        loop {
            if self.between > 1.0 && self.is_level(lead) {
                (self.tick, self.between) = (self.tick + 1, self.between - 1.0);
                if stop == Some(self.tick) {
                    self.set_paused(true);
                }
            }
            if let Err((tick, error)) = self.step_runs(lead, viewer) {
                self.pause = Some(Pause::AfterError);
                self.go_to(tick.saturating_sub(1), lead);
                return Err(error);
            }
            if (self.between <= 1.0 && self.is_level(lead)) || !has_time() {
                self.between = self.between.min(1.0);
                return Ok(());
            }
        }
    }

    /// Takes each run that is behind a tick on, or a part of a heavy one, and has every run do its due actions. An error
    /// comes with its tick.
    fn step_runs(&mut self, lead: &mut Timeline, viewer: &mut dyn Viewer) -> Result<(), (u64, SimulationError)> {
        let (tick, run_up) = (self.tick, self.run_up(lead));
        let mut show = |run, simulation: &Simulation, events: &[Event]| {
            if simulation.world().tick() > run_up && !simulation.is_mid_tick() {
                viewer.observe(run, simulation, &events[events.len().saturating_sub(MAX_SHOWN_EVENTS)..]);
            }
        };
        if !lead.has_made(tick) {
            lead.do_actions().map_err(|error| (lead.tick(), error))?;
            if lead.tick() >= run_up && !lead.simulation().is_mid_tick() {
                self.lookout.before_tick(lead);
            }
            lead.step_part().map_err(|error| (lead.tick(), error))?;
            if !lead.simulation().is_mid_tick() {
                self.lookout.after_tick(lead);
            }
            show(0, lead.simulation(), lead.events());
        }
        lead.do_actions().map_err(|error| (lead.tick(), error))?;
        for (index, ghost) in self.ghosts.iter_mut().flatten().enumerate() {
            step_run(ghost, lead.play(), tick, |ghost| show(1 + index, &ghost.simulation, &ghost.events))?;
        }
        self.scorecards.iter_mut().flatten().try_for_each(|scorecard| step_run(scorecard, lead.play(), tick, |_| ()))
    }

    /// Whether any run has a tick unfinished.
    pub fn is_mid_tick(&self, lead: &Timeline) -> bool {
        self.ghosts().chain([lead.simulation()]).any(Simulation::is_mid_tick)
            || self.scorecards().any(Scorecard::is_mid_tick)
    }

    fn is_level(&self, lead: &Timeline) -> bool {
        self.backlog(lead) == 0 && !self.is_mid_tick(lead)
    }

    /// The ticks that the runs have yet to begin, between them.
    fn backlog(&self, lead: &Timeline) -> u64 {
        let ghosts = self.ghosts().map(|ghost| ghost.world().tick());
        let ticks = ghosts.chain(self.scorecards().map(Scorecard::tick)).chain([lead.tick()]);
        ticks.map(|tick| self.tick.saturating_sub(tick)).sum()
    }

    /// The tick from which trails are kept.
    fn run_up(&self, lead: &Timeline) -> u64 {
        self.tick.saturating_sub(if lead.simulation().summary().alive < CROWD { RUN_UP_TICKS } else { 1 })
    }
}

fn step_run<F: Follower>(
    run: &mut Keyframed<F>,
    play: &Play,
    until: u64,
    stepped: impl FnOnce(&F),
) -> Result<(), (u64, SimulationError)> {
    if run.head.tick() < until || run.head.is_mid_tick() {
        run.step_part(play).map_err(|error| (run.head.tick(), error))?;
        stepped(&run.head);
    }
    run.head.do_actions(play).map_err(|error| (run.head.tick(), error))
}

/// Whether `model` can play `scene` in a window at all.
pub(super) fn suits(model: &ModelSpec, scene: &Scene) -> bool {
    let first_volleys: u64 = scene.emitters.iter().map(|emitter| u64::from(emitter.count)).sum();
    let overlaps: f64 = scene.emitters.iter().filter(|_| scene.missiles_collide).map(Emitter::overlaps_as_fired).sum();
    let description = model.describe();
    first_volleys <= description.max_live_missiles && overlaps <= description.max_live_overlaps
}
