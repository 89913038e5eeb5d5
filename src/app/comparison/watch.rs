//! One running model, under the judge's eye.

use std::collections::VecDeque;

use crate::Simulation;
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::study::{Closeup, Deviation, Fault, Faults, Judge};
use crate::world::Event;

/// Missiles that are judged at once. More would cost the window its frame rate and tell nothing new.
pub(super) const FOLLOWED: usize = 1000;
const MAX_BOUNCES: usize = 300;
const MAX_MARKERS: usize = 100;

pub(super) struct Watch {
    pub model: ModelSpec,
    pub tick: u64,
    pub time: f64,
    /// The newest are last.
    pub bounces: VecDeque<Closeup>,
    /// With the time at which each was found.
    pub recent_faults: VecDeque<(f64, Fault)>,
    /// Since the tick rate last changed.
    pub faults: Faults,
    pub speed_drift: f64,
    judge: Judge,
    /// As the judge knows it.
    scene: Scene,
}

impl Watch {
    pub fn new(simulation: &Simulation) -> Self {
        let world = simulation.world();
        let mut watch = Self {
            model: simulation.model().clone(),
            tick: world.tick(),
            time: world.time(),
            bounces: VecDeque::new(),
            recent_faults: VecDeque::new(),
            faults: Faults::default(),
            speed_drift: 0.0,
            judge: Judge::following(FOLLOWED),
            scene: world.scene().clone(),
        };
        watch.catch_up(simulation);
        watch
    }

    /// Takes in what the player has done since the last tick.
    pub fn catch_up(&mut self, simulation: &Simulation) {
        let (world, scene) = (simulation.world(), simulation.world().scene());
        if *scene != self.scene {
            if scene.tick_rate != self.scene.tick_rate {
                (self.faults, self.speed_drift) = (Faults::default(), 0.0);
            }
            // No model is to blame for what an edit drops on its missiles, so the judge starts afresh.
            (self.scene, self.judge) = (scene.clone(), Judge::following(FOLLOWED));
        }
        self.judge.meet(world, &simulation.missiles());
    }

    pub fn observe(&mut self, simulation: &Simulation, events: &[Event]) {
        let world = simulation.world();
        // A replay makes its edits as part of the step, too late for this tick to be judged.
        if *world.scene() == self.scene && world.tick() == self.tick + 1 {
            let findings = self.judge.observe(simulation, events, &simulation.missiles());
            self.speed_drift = self.speed_drift.max(findings.speed_drift);
            for fault in findings.faults {
                self.faults.push(fault);
                self.recent_faults.push_back((world.time(), fault));
            }
            self.bounces
                .extend(findings.bounces.into_iter().take(MAX_BOUNCES).map(|bounce| Closeup::new(world, bounce)));
            self.bounces.drain(..self.bounces.len().saturating_sub(MAX_BOUNCES));
            self.recent_faults.drain(..self.recent_faults.len().saturating_sub(MAX_MARKERS));
        } else {
            self.judge = Judge::following(FOLLOWED);
        }
        (self.tick, self.time) = (world.tick(), world.time());
    }

    /// How far the bounces made at the present tick rate were from exact.
    pub fn deviations(&self) -> impl Iterator<Item = Deviation> {
        let dt = self.scene.tick_rate.recip();
        self.bounces.iter().filter(move |closeup| closeup.bounce.dt == dt).map(|closeup| closeup.bounce.error())
    }

    pub fn is_faulty(&self, closeup: &Closeup) -> bool {
        let key = (closeup.bounce.tick, closeup.bounce.missile);
        self.recent_faults.iter().any(|(_, fault)| (fault.tick, fault.missile) == key)
    }
}
