//! Going back in a play: copies of a run at even intervals, and running on from the nearest.

use super::play::{Play, Playhead};
use crate::sim::SimulationError;

/// About how many bytes of keyframes one run keeps.
const BUDGET: u64 = 64 << 20;
/// Ticks between keyframes, until the budget forces them apart.
const FIRST_STRIDE: u64 = 32;

/// Something that goes through a play tick by tick.
pub(crate) trait Follower: Clone {
    /// The last that it has begun.
    fn tick(&self) -> u64;

    fn is_mid_tick(&self) -> bool;

    /// How many of the play's actions it has done.
    fn actions_done(&self) -> usize;

    /// A generous guess at the size of a clone.
    fn bytes(&self) -> u64;

    /// Does the actions that are due before the next tick.
    fn do_actions(&mut self, play: &Play) -> Result<(), SimulationError>;

    /// Does those actions, and makes the tick, or a part of a heavy one.
    fn step_part(&mut self, play: &Play) -> Result<(), SimulationError>;
}

impl Follower for Playhead {
    fn tick(&self) -> u64 {
        Playhead::tick(self)
    }

    fn is_mid_tick(&self) -> bool {
        Playhead::is_mid_tick(self)
    }

    fn actions_done(&self) -> usize {
        self.done
    }

    fn bytes(&self) -> u64 {
        const FIXED: u64 = 16 << 10;
        let bodies = self.simulation.summary().alive + self.simulation.world().scene().reflectors.len() as u64;
        FIXED + bodies * self.simulation.model().describe().bytes_per_body + size_of_val(&self.events[..]) as u64
    }

    fn do_actions(&mut self, play: &Play) -> Result<(), SimulationError> {
        Playhead::do_actions(self, play)
    }

    fn step_part(&mut self, play: &Play) -> Result<(), SimulationError> {
        Playhead::step_part(self, play)
    }
}

/// A follower that can be wound back. When its keyframes outgrow their budget, it drops every other one.
#[derive(Clone)]
pub(crate) struct Keyframed<F> {
    pub head: F,
    /// In order of tick; the first is the very start.
    keyframes: Vec<F>,
    stride: u64,
}

impl<F: Follower> Keyframed<F> {
    pub fn new(start: F) -> Self {
        Self { keyframes: vec![start.clone()], head: start, stride: FIRST_STRIDE }
    }

    /// A copy that has to run from the start to go back.
    pub fn without_keyframes(&self) -> Self {
        Self { head: self.head.clone(), ..Self::new(self.keyframes[0].clone()) }
    }

    pub fn step_part(&mut self, play: &Play) -> Result<(), SimulationError> {
        self.keep_keyframe();
        self.head.step_part(play)
    }

    /// Moves to the latest known state at or before `tick`.
    pub fn jump_towards(&mut self, tick: u64) {
        let keyframe = &self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.tick() <= tick) - 1];
        if !(keyframe.tick()..=tick).contains(&self.head.tick()) {
            self.head = keyframe.clone();
        }
    }

    /// Drops every state that depends on more of the play than its first `tick` ticks and `actions` actions.
    pub fn forget_after(&mut self, tick: u64, actions: usize) {
        self.forget_keyframes_after(tick, actions);
        if !is_within(&self.head, tick, actions) {
            self.head = self.keyframes[self.keyframes.len() - 1].clone();
        }
    }

    /// The same, for a head that is known to be right.
    pub fn forget_keyframes_after(&mut self, tick: u64, actions: usize) {
        self.keyframes.truncate(self.keyframes.partition_point(|keyframe| is_within(keyframe, tick, actions)));
    }

    fn keep_keyframe(&mut self) {
        let tick = self.head.tick();
        if !tick.is_multiple_of(self.stride) || self.head.is_mid_tick() {
            return;
        }
        let Err(place) = self.keyframes.binary_search_by_key(&tick, F::tick) else { return };
        self.keyframes.insert(place, self.head.clone());
        while self.keyframes.len() > 1 && self.keyframes.iter().map(F::bytes).sum::<u64>() > BUDGET {
            self.stride *= 2;
            self.keyframes.retain(|keyframe| keyframe.tick().is_multiple_of(self.stride));
        }
    }
}

fn is_within(state: &impl Follower, tick: u64, actions: usize) -> bool {
    state.tick() <= tick && state.actions_done() <= actions
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::model::ModelSpec;
    use crate::scene::{Emitter, Scene};

    #[test]
    fn keyframes_thin_out_evenly_to_stay_in_budget() {
        let mut scene = Scene::default();
        scene.emitters.push(Emitter { count: 10_000, spread: 360.0, ..Emitter::new(DVec2::ZERO, 0.1) });
        let play = Play::new(scene, ModelSpec::SWEPT, 2000);
        let mut run = Keyframed::new(Playhead::start(&play).unwrap());
        (0..play.ticks).for_each(|_| run.step_part(&play).unwrap());
        assert!(run.keyframes.iter().map(Playhead::bytes).sum::<u64>() <= BUDGET);
        assert!(run.keyframes.iter().map(Playhead::tick).eq((0..2000).step_by(128)));
    }
}
