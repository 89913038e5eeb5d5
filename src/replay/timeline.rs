//! A play in progress, which can be wound back and taken another way.

use super::play::Playhead;
use super::{Play, RecordError, Replay};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::{Event, EventKind};

/// About how many bytes of keyframes one timeline keeps.
const KEYFRAME_BUDGET: u64 = 64 << 20;
/// Ticks between keyframes, until the budget forces them apart.
const FIRST_STRIDE: u64 = 32;

/// A simulation that remembers every action, and so can go back to any tick.
///
/// It keeps copies of the simulation at even intervals, and seeks by running on from the nearest. When they outgrow
/// their budget it drops every other one. Beyond that it grows only by its actions and by a byte a tick.
#[derive(Clone)]
pub(crate) struct Timeline {
    play: Play,
    head: Playhead,
    /// In order of tick; the first is the very start.
    keyframes: Vec<Playhead>,
    stride: u64,
    /// By tick.
    marks: Vec<Marks>,
}

/// The kinds of thing that happened in a stretch of ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    const ACTION: u8 = 1 << EventKind::ALL.len();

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
        let head = Playhead::start(&play)?;
        let mut timeline = Self { play, keyframes: vec![head.clone()], head, stride: FIRST_STRIDE, marks: Vec::new() };
        for (tick, _) in &timeline.play.actions {
            marks_at(&mut timeline.marks, *tick).0 |= Marks::ACTION;
        }
        timeline.head.catch_up(&timeline.play)?;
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

    /// The same play under another model, run up to the same tick.
    pub fn under(&self, model: &ModelSpec) -> Result<Self, SimulationError> {
        let mut other = Self::of(Play { model: model.clone(), ..self.play.clone() })?;
        other.seek(self.tick())?;
        Ok(other)
    }

    pub fn simulation(&self) -> &Simulation {
        &self.head.simulation
    }

    /// What was done, up to the [`end`](Self::end).
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// The events of the last tick made. An edit clears them.
    pub fn events(&self) -> &[Event] {
        &self.head.events
    }

    pub fn tick(&self) -> u64 {
        self.head.tick()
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
        self.keep_keyframe();
        self.head.step(&self.play)?;
        let tick = self.tick();
        self.play.ticks = self.play.ticks.max(tick);
        let marks = marks_at(&mut self.marks, tick);
        marks.0 &= Marks::ACTION;
        self.head.events.iter().for_each(|event| marks.add(event.kind));
        Ok(&self.head.events)
    }

    /// Does something now, and forgets whatever came after. A refused action changes nothing.
    pub fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        let (now, done) = (self.tick(), self.head.done);
        self.head.act(&action)?;
        self.play.actions.truncate(done);
        self.play.actions.push((now, action));
        self.play.ticks = now;
        self.keyframes.retain(|keyframe| keyframe.tick() <= now && keyframe.done <= done);
        self.marks.truncate(now as usize + 1);
        marks_at(&mut self.marks, now).0 |= Marks::ACTION;
        Ok(())
    }

    /// Goes to a tick, or to the end if that is sooner, with that tick's actions done.
    pub fn seek(&mut self, tick: u64) -> Result<(), SimulationError> {
        let tick = tick.min(self.end());
        let keyframe = &self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.tick() <= tick) - 1];
        if !(keyframe.tick()..=tick).contains(&self.tick()) {
            self.head = keyframe.clone();
        }
        while self.tick() < tick {
            self.step()?;
        }
        self.head.catch_up(&self.play)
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

    fn keep_keyframe(&mut self) {
        let tick = self.tick();
        if !tick.is_multiple_of(self.stride) || self.keyframes.last().is_some_and(|last| last.tick() >= tick) {
            return;
        }
        self.keyframes.push(self.head.clone());
        while self.keyframes.len() > 1 && self.keyframes.iter().map(bytes_in).sum::<u64>() > KEYFRAME_BUDGET {
            self.stride *= 2;
            self.keyframes.retain(|keyframe| keyframe.tick().is_multiple_of(self.stride));
        }
    }
}

fn marks_at(marks: &mut Vec<Marks>, tick: u64) -> &mut Marks {
    let tick = tick as usize;
    marks.resize(marks.len().max(tick + 1), Marks::default());
    &mut marks[tick]
}

/// A generous guess at a keyframe's size.
fn bytes_in(keyframe: &Playhead) -> u64 {
    const FIXED: u64 = 16 << 10;
    let simulation = &keyframe.simulation;
    let per_body = simulation.model().describe().bytes_per_body;
    FIXED + per_body * (simulation.summary().alive + simulation.world().scene().reflectors.len() as u64)
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::scene::Emitter;

    #[test]
    fn keyframes_thin_out_evenly_to_stay_in_budget() {
        let mut scene = Scene::default();
        scene.emitters.push(Emitter { count: 10_000, spread: 360.0, ..Emitter::new(DVec2::ZERO, 0.1) });
        let mut timeline = Timeline::new(scene, &ModelSpec::SWEPT).unwrap();
        while timeline.tick() < 2000 {
            timeline.step().unwrap();
        }
        assert!(timeline.keyframes.iter().map(bytes_in).sum::<u64>() <= KEYFRAME_BUDGET);
        assert!(timeline.keyframes.iter().map(Playhead::tick).eq((0..2000).step_by(128)));
    }
}
