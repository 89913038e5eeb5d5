//! What was done, and the running of it.

use super::{MAX_RECORDS, Record, RecordError, Replay, Survivor};
use crate::model::ModelSpec;
use crate::scene::{Edit, Scene, Shot};
use crate::sim::{Action, Simulation, SimulationError, Summary};
use crate::world::{Budget, Drive, Event, Missile};

/// Everything that decides how a run goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Play {
    /// As it was at the start.
    pub scene: Scene,
    /// What moves the missiles.
    pub model: ModelSpec,
    /// In order, each with the tick after which it was done.
    pub(crate) actions: Vec<(u64, Action)>,
    pub(crate) ticks: u64,
}

impl Play {
    /// A scene left to itself.
    pub fn new(scene: Scene, model: ModelSpec, ticks: u64) -> Self {
        Self { scene, model, actions: Vec::new(), ticks }
    }

    /// Adds an action after `tick`, and after any others there. The play is lengthened to that tick if need be.
    #[must_use]
    pub fn with_action(mut self, tick: u64, action: Action) -> Self {
        self.actions.insert(self.actions_by(tick), (tick, action));
        Self { ticks: self.ticks.max(tick), ..self }
    }

    /// How many ticks it lasts.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Runs it from the start and notes what happens.
    pub fn record(self) -> Result<Replay, RecordError> {
        let mut recorder = Recorder::new(self)?;
        while recorder.step()? {}
        recorder.finish()
    }

    /// How many of its actions are done by the end of `tick`.
    pub(crate) fn actions_by(&self, tick: u64) -> usize {
        self.actions.partition_point(|&(at, _)| at <= tick)
    }

    /// The time at the end of a tick, through any changes of tick rate.
    pub(crate) fn time_at(&self, tick: u64) -> f64 {
        let mut tempo = Tempo::new(self.scene.tick_rate);
        self.actions.iter().take_while(|(at, _)| *at < tick).for_each(|(at, action)| tempo.follow(*at, action));
        tempo.time_at(tick)
    }

    /// The tick of [`at_rate`](Self::at_rate) that is nearest in time to `tick` of this play.
    pub(crate) fn tick_at_rate(&self, tick: u64, rate: f64) -> u64 {
        (self.time_at(tick) * rate).round() as u64
    }

    /// The same play at one tick rate throughout, with each action at the tick that is nearest to its time.
    pub(crate) fn at_rate(&self, rate: f64) -> Self {
        let (mut play, mut tempo) = (self.clone(), Tempo::new(self.scene.tick_rate));
        (play.scene.tick_rate, play.ticks) = (rate, self.tick_at_rate(self.ticks, rate));
        for (tick, action) in &mut play.actions {
            tempo.follow(*tick, action);
            let (old, nearest) = (*tick, |tick| (tempo.time_at(tick) * rate).round() as u64);
            *tick = nearest(old);
            match action {
                Action::Edit(Edit::Settings(settings)) => settings.tick_rate = rate,
                Action::Drive(Drive { ticks: ticks @ 1.., .. }) => {
                    *ticks = (nearest(old + u64::from(*ticks)) - *tick).clamp(1, u32::MAX.into()) as u32;
                }
                _ => {}
            }
        }
        play
    }
}

/// A tick rate, and the tick and time since which it has held.
struct Tempo {
    rate: f64,
    tick: u64,
    time: f64,
}

impl Tempo {
    fn new(rate: f64) -> Self {
        Self { rate, tick: 0, time: 0.0 }
    }

    fn time_at(&self, tick: u64) -> f64 {
        self.time + (tick - self.tick) as f64 / self.rate
    }

    fn follow(&mut self, tick: u64, action: &Action) {
        if let Action::Edit(Edit::Settings(settings)) = action {
            *self = Self { rate: settings.tick_rate, tick, time: self.time_at(tick) };
        }
    }
}

/// Turns a play into a replay, a tick at a time.
pub(crate) struct Recorder {
    play: Play,
    head: Playhead,
    events: Vec<Record>,
    /// How many events have been handed over, and are no longer in `events`.
    handed_over: usize,
}

impl Recorder {
    pub fn new(play: Play) -> Result<Self, SimulationError> {
        Ok(Self { head: Playhead::start(&play)?, play, events: Vec::new(), handed_over: 0 })
    }

    /// Makes the next tick, or a part of a heavy one, and says whether there was any.
    pub fn step(&mut self) -> Result<bool, RecordError> {
        if self.head.has_made(self.play.ticks) {
            return Ok(false);
        }
        self.head.step_part(&self.play)?;
        let survivors = if self.head.is_mid_tick() { 0 } else { self.head.simulation.summary().alive as usize };
        if self.handed_over + self.events.len() + self.head.events.len() + survivors > MAX_RECORDS {
            return Err(RecordError::TooLong(self.head.tick()));
        }
        if !self.head.is_mid_tick() {
            self.events.extend(self.head.records());
        }
        Ok(true)
    }

    pub fn is_mid_tick(&self) -> bool {
        self.head.is_mid_tick()
    }

    pub fn simulation(&self) -> &Simulation {
        &self.head.simulation
    }

    /// Those so far.
    pub fn events(&self) -> &[Record] {
        &self.events
    }

    /// Gives up those so far, for the caller to write [around](Replay::write_around).
    pub fn hand_over_events(&mut self) -> impl Iterator<Item = Record> {
        self.handed_over += self.events.len();
        self.events.drain(..)
    }

    pub fn share_done(&self) -> f64 {
        self.head.tick() as f64 / self.play.ticks.max(1) as f64
    }

    /// The replay, once there are no more steps.
    pub fn finish(self) -> Result<Replay, RecordError> {
        let Self { play, mut head, events, .. } = self;
        head.do_actions(&play)?;
        let (survivors, summary) = (head.survivors(), head.simulation.summary());
        // The events already tell of these, so the file does not keep them.
        let summary = Summary { collisions: 0, broken: 0, ..summary };
        Ok(Replay { events, survivors, summary, round: head.round(), ..Replay::without_outcome(play) })
    }
}

/// A place in a play.
#[derive(Clone)]
pub(crate) struct Playhead {
    pub simulation: Simulation,
    /// How many of the play's actions have been done.
    pub done: usize,
    /// Those of the last tick, until an action is done: an edit may renumber their objects. It stops taking them
    /// once they are more than a replay can hold.
    pub events: Vec<Event>,
}

impl Playhead {
    pub fn start(play: &Play) -> Result<Self, SimulationError> {
        Self::start_under(play, &play.model)
    }

    pub fn start_under(play: &Play, model: &ModelSpec) -> Result<Self, SimulationError> {
        Ok(Self { simulation: Simulation::new(play.scene.clone(), model)?, done: 0, events: Vec::new() })
    }

    pub fn tick(&self) -> u64 {
        self.simulation.world().tick()
    }

    pub fn is_mid_tick(&self) -> bool {
        self.simulation.is_mid_tick()
    }

    /// Whether it has begun `tick`, and has no tick unfinished.
    pub fn has_made(&self, tick: u64) -> bool {
        self.tick() >= tick && !self.is_mid_tick()
    }

    /// Does the actions that are due before the next tick. In mid-tick they wait.
    pub fn do_actions(&mut self, play: &Play) -> Result<(), SimulationError> {
        while let Some((_, action)) = play.actions.get(self.done).filter(|(tick, _)| self.has_made(*tick)) {
            self.act(action)?;
        }
        Ok(())
    }

    pub fn act(&mut self, action: &Action) -> Result<(), SimulationError> {
        self.simulation.act(action.clone())?;
        self.done += 1;
        if matches!(action, Action::Edit(_)) {
            self.events.clear();
        }
        Ok(())
    }

    pub fn fire(&mut self, shot: &Shot) -> Result<u32, SimulationError> {
        self.simulation.fire(shot).inspect(|_| self.done += 1)
    }

    pub fn step(&mut self, play: &Play) -> Result<(), SimulationError> {
        self.step_part(play)?;
        while self.is_mid_tick() {
            self.step_part(play)?;
        }
        Ok(())
    }

    /// Makes the next tick, or a part of a heavy one.
    pub fn step_part(&mut self, play: &Play) -> Result<(), SimulationError> {
        self.do_actions(play)?;
        if !self.is_mid_tick() {
            self.events.clear();
        }
        let events = self.simulation.step_within(Budget::PART)?;
        if self.events.len() <= MAX_RECORDS {
            self.events.extend_from_slice(events);
        }
        Ok(())
    }

    /// The last tick's events by missile, so that a file does not depend on how a model interleaves them.
    pub fn records(&self) -> Vec<Record> {
        let world = self.simulation.world();
        let record = |&Event { time, kind, missile, object, position, velocity, spin, .. }: &Event| {
            let object = world.object_name(object).into();
            Record { tick: world.tick(), missile, kind, object, time, position, velocity, spin: Some(spin + 0.0) }
        };
        let mut records: Vec<_> = self.events.iter().map(record).collect();
        records.sort_by_key(|record| record.missile);
        records
    }

    /// How the round stands, if the scene has reactions.
    pub fn round(&self) -> Option<String> {
        self.simulation.reacts().then(|| self.simulation.world().scoreboard().to_string())
    }

    pub fn survivors(&self) -> Vec<Survivor> {
        let survivor = |Missile { id, position, velocity, spin, .. }| Survivor {
            missile: id,
            position,
            velocity,
            spin: Some(spin + 0.0),
        };
        self.simulation.missiles().into_iter().map(survivor).collect()
    }
}
