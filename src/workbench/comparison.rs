//! How one model has fared over the whole play so far.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::model::ModelSpec;
use crate::replay::{Follower, Play, Playhead};
use crate::sim::{Action, SimulationError};
use crate::study::{Closeup, Deviation, Deviations, Fault, Faults, Judge};

/// Missiles that are judged at once. More would cost the window its frame rate and tell nothing new.
pub(crate) const MAX_JUDGED: usize = 1000;
const MAX_RECENT_BOUNCES: usize = 300;
const MAX_RECENT_FAULTS: usize = 100;

/// A run of its own from the start of the play, with a judge beside it.
#[derive(Clone)]
pub(crate) struct Scorecard {
    playhead: Playhead,
    judge: Judge,
    pub deviations: Deviations,
    pub faults: Faults,
    pub speed_drift: f64,
    /// The newest are last.
    pub recent_bounces: VecDeque<Arc<Closeup>>,
    /// With the time at which each was found.
    pub recent_faults: VecDeque<(f64, Fault)>,
}

impl Scorecard {
    pub(super) fn start(play: &Play, model: &ModelSpec) -> Result<Self, SimulationError> {
        let (playhead, mut judge) = (Playhead::start_under(play, model)?, Judge::following(MAX_JUDGED));
        judge.meet(playhead.simulation.world(), &playhead.simulation.missiles());
        Ok(Self {
            playhead,
            judge,
            deviations: Deviations::default(),
            faults: Faults::default(),
            speed_drift: 0.0,
            recent_bounces: VecDeque::new(),
            recent_faults: VecDeque::new(),
        })
    }

    pub fn model(&self) -> &ModelSpec {
        self.playhead.simulation.model()
    }

    pub fn time(&self) -> f64 {
        self.playhead.simulation.world().time()
    }

    pub fn is_faulty(&self, closeup: &Closeup) -> bool {
        let key = (closeup.bounce.tick, closeup.bounce.missile);
        self.recent_faults.iter().any(|(_, fault)| (fault.tick, fault.missile) == key)
    }
}

impl Follower for Scorecard {
    fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    fn bytes(&self) -> u64 {
        const FOR_A_JUDGED_MISSILE: usize = 1000;
        let judged = MAX_JUDGED.min(self.playhead.simulation.summary().alive as usize);
        let figures = size_of_val::<[Deviation]>(self.deviations.sample()) + size_of_val(&self.faults.listed[..]);
        self.playhead.bytes() + (FOR_A_JUDGED_MISSILE * judged + figures) as u64
    }

    fn do_actions(&mut self, play: &Play) -> Result<(), SimulationError> {
        let before = self.playhead.done;
        self.playhead.do_actions(play)?;
        let (actions, simulation) = (&play.actions[before..self.playhead.done], &self.playhead.simulation);
        if actions.iter().any(|(_, action)| matches!(action, Action::Edit(_))) {
            // No model is to blame for what an edit drops on its missiles.
            self.judge = Judge::following(MAX_JUDGED);
        }
        if !actions.is_empty() {
            self.judge.meet(simulation.world(), &simulation.missiles());
        }
        Ok(())
    }

    fn step(&mut self, play: &Play) -> Result<(), SimulationError> {
        self.do_actions(play)?;
        self.playhead.step(play)?;
        let Playhead { simulation, events, .. } = &self.playhead;
        let (world, findings) = (simulation.world(), self.judge.observe(simulation, events, &simulation.missiles()));
        self.speed_drift = self.speed_drift.max(findings.speed_drift);
        for fault in findings.faults {
            self.faults.push(fault);
            self.recent_faults.push_back((world.time(), fault));
        }
        findings.bounces.iter().for_each(|bounce| self.deviations.push(bounce.error()));
        let bounces = findings.bounces.into_iter().take(MAX_RECENT_BOUNCES);
        self.recent_bounces.extend(bounces.map(|bounce| Arc::new(Closeup::new(world, bounce))));
        self.recent_bounces.drain(..self.recent_bounces.len().saturating_sub(MAX_RECENT_BOUNCES));
        self.recent_faults.drain(..self.recent_faults.len().saturating_sub(MAX_RECENT_FAULTS));
        Ok(())
    }
}
