//! A play in progress, which can be wound back and taken another way.

use super::keyframes::Keyframed;
use super::play::Playhead;
use super::{Play, RecordError, Replay};
use crate::model::ModelSpec;
use crate::scene::{Scene, Shot};
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::{Event, EventKind};

/// A simulation that remembers every action, and so can go back to any tick.
/// Beyond its keyframes, it grows only by its actions and by two bytes a tick.
#[derive(Clone)]
pub(crate) struct Timeline {
    play: Play,
    run: Keyframed<Playhead>,
    /// By tick.
    marks: Vec<Marks>,
}

/// The kinds of thing that happened in a stretch of ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u16);

impl Marks {
    const ACTION: u16 = 1 << EventKind::ALL.len();

    pub fn has(self, kind: EventKind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }

    pub fn has_action(self) -> bool {
        self.0 & Self::ACTION != 0
    }

    fn add(&mut self, kind: EventKind) {
        self.0 |= 1 << kind as u8;
    }
}

impl Timeline {
    /// A scene at its start, with nothing done yet.
    pub fn new(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError> {
        Self::of(Play::new(scene, model.clone(), 0))
    }

    /// A play at its start, with all of it ahead.
    pub fn of(play: Play) -> Result<Self, SimulationError> {
        let mut timeline = Self { run: Keyframed::new(Playhead::start(&play)?), play, marks: Vec::new() };
        // What moves in a capture is not the user's doing.
        for (tick, _) in timeline.play.actions.iter().filter(|_| timeline.play.model.playback().is_none()) {
            marks_at(&mut timeline.marks, *tick).0 |= Marks::ACTION;
        }
        timeline.do_actions()?;
        Ok(timeline)
    }

    /// A replay at its start, with its recorded events already marked.
    pub fn of_replay(replay: &Replay) -> Result<Self, SimulationError> {
        let mut timeline = Self::of(replay.play.clone())?;
        for event in &replay.events {
            marks_at(&mut timeline.marks, event.tick).add(event.kind);
        }
        Ok(timeline)
    }

    /// The same play under another model, at its start.
    pub fn under(&self, model: &ModelSpec) -> Result<Self, SimulationError> {
        Self::of(Play { model: model.clone(), ..self.play.clone() })
    }

    /// A copy that takes little memory, and has to run from the start to go back.
    pub fn without_keyframes(&self) -> Self {
        Self { play: self.play.clone(), run: self.run.without_keyframes(), marks: self.marks.clone() }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.run.head.simulation
    }

    /// What was done, up to the [`end`](Self::end).
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// The events of the last tick made. An edit clears them.
    pub fn events(&self) -> &[Event] {
        &self.run.head.events
    }

    pub fn tick(&self) -> u64 {
        self.run.head.tick()
    }

    pub fn has_made(&self, tick: u64) -> bool {
        self.run.head.has_made(tick)
    }

    /// The last tick that has been played.
    pub fn end(&self) -> u64 {
        self.play.ticks
    }

    pub fn at_end(&self) -> bool {
        self.tick() == self.end()
    }

    /// Makes one tick. Before the end, it first repeats whatever was done here the first time.
    pub fn step(&mut self) -> Result<&[Event], SimulationError> {
        self.step_part()?;
        while self.simulation().is_mid_tick() {
            self.step_part()?;
        }
        Ok(&self.run.head.events)
    }

    /// The same, but of a heavy tick it makes only a part.
    pub fn step_part(&mut self) -> Result<(), SimulationError> {
        self.run.step_part(&self.play)?;
        let tick = self.tick();
        self.play.ticks = self.play.ticks.max(tick);
        if !self.simulation().is_mid_tick() {
            let marks = marks_at(&mut self.marks, tick);
            marks.0 &= Marks::ACTION;
            self.run.head.events.iter().for_each(|event| marks.add(event.kind));
        }
        Ok(())
    }

    /// Does something now, and forgets whatever came after. A refused action changes nothing.
    pub fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.run.head.act(&action).map(|()| self.record(action))
    }

    /// Fires a missile now, as an action, and returns its id.
    pub fn fire(&mut self, shot: Shot) -> Result<u32, SimulationError> {
        self.run.head.fire(&shot).inspect(|_| self.record(Action::Fire(shot)))
    }

    /// Ends the play with the action that has just been done.
    fn record(&mut self, action: Action) {
        let (now, done) = (self.tick(), self.run.head.done - 1);
        self.play.actions.truncate(done);
        self.play.actions.push((now, action));
        self.play.ticks = now;
        self.run.forget_keyframes_after(now, done);
        self.marks.truncate(now as usize + 1);
        marks_at(&mut self.marks, now).0 |= Marks::ACTION;
    }

    /// Adds an action that is known to be valid at `tick`, which becomes the end. It is done when that tick comes.
    pub fn append(&mut self, tick: u64, action: Action) -> Result<(), SimulationError> {
        debug_assert!(tick >= self.end());
        self.play.actions.push((tick, action));
        self.play.ticks = tick;
        marks_at(&mut self.marks, tick).0 |= Marks::ACTION;
        self.do_actions()
    }

    /// Ends the play at `tick`, and returns the actions that came after it.
    pub fn cut(&mut self, tick: u64) -> Vec<(u64, Action)> {
        let kept = self.play.actions_by(tick);
        self.play.ticks = tick;
        self.run.forget_after(tick, kept);
        self.marks.truncate(tick as usize + 1);
        self.play.actions.split_off(kept)
    }

    /// Takes out every action but the first `kept`, and returns them. The play lasts as long as it did.
    pub fn take_back(&mut self, kept: usize) -> Vec<(u64, Action)> {
        if let Some(&(tick, _)) = self.play.actions.get(kept) {
            self.run.forget_after(tick, kept);
            self.marks.truncate(tick as usize + 1);
            if self.play.actions[..kept].last().is_none_or(|&(last, _)| last < tick) {
                marks_at(&mut self.marks, tick).0 &= !Marks::ACTION;
            }
        }
        self.play.actions.split_off(kept)
    }

    /// Does the actions of this tick that are not yet done.
    pub fn do_actions(&mut self) -> Result<(), SimulationError> {
        self.run.head.do_actions(&self.play)
    }

    pub fn actions_done(&self) -> usize {
        self.run.head.done
    }

    /// Goes to a tick, or to the end if that is sooner, with that tick's actions done.
    pub fn seek(&mut self, tick: u64) -> Result<(), SimulationError> {
        let tick = tick.min(self.end());
        self.jump_towards(tick);
        while !self.has_made(tick) {
            self.step()?;
        }
        self.do_actions()
    }

    /// Goes as near to `tick` as it can without making a tick or passing it.
    pub fn jump_towards(&mut self, tick: u64) {
        self.run.jump_towards(tick);
    }

    /// What happened in a stretch of ticks.
    pub fn marks(&self, ticks: std::ops::Range<u64>) -> Marks {
        let stretch = self.marks.iter().take(ticks.end as usize).skip(ticks.start as usize);
        Marks(stretch.fold(0, |all, marks| all | marks.0))
    }

    /// The next tick, up to the end, that has an event or an action.
    pub fn next_mark(&self) -> Option<u64> {
        (self.tick() + 1..=self.end()).find(|&tick| self.is_marked(tick))
    }

    /// The latest tick before this one that has an event or an action.
    pub fn previous_mark(&self) -> Option<u64> {
        (0..self.tick()).rfind(|&tick| self.is_marked(tick))
    }

    /// The whole play and its outcome. No events are kept as it goes, so this runs it again from the start.
    pub fn replay(&self) -> Result<Replay, RecordError> {
        self.play.clone().record()
    }

    fn is_marked(&self, tick: u64) -> bool {
        self.marks(tick..tick + 1) != Marks::default()
    }
}

fn marks_at(marks: &mut Vec<Marks>, tick: u64) -> &mut Marks {
    let tick = tick as usize;
    marks.resize(marks.len().max(tick + 1), Marks::default());
    &mut marks[tick]
}
