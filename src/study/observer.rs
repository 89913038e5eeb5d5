//! A judge and its verdict so far, beside a simulation that someone else drives.

use super::verdict::VerdictBuilder;
use super::{Findings, Judge, Verdict};
use crate::Simulation;
use crate::model::ModelSpec;
use crate::world::{Event, World};

/// Judges a simulation tick by tick.
#[derive(Clone)]
pub(crate) struct Observer {
    judge: Judge,
    verdict: VerdictBuilder,
}

impl Observer {
    /// Follows at most `limit` missiles at once.
    pub fn new(simulation: &Simulation, limit: usize) -> Self {
        Self::against(&ModelSpec::SWEPT, simulation, limit, &[])
    }

    /// The same with another `reference`, and with paths drawn for a few of `ids`.
    pub(super) fn against(reference: &ModelSpec, simulation: &Simulation, limit: usize, ids: &[u32]) -> Self {
        let (world, model) = (simulation.world(), simulation.model());
        let verdict = VerdictBuilder::new(model.to_string(), Some(model.clone()), reference, world, ids);
        let mut observer = Self { judge: Judge::following(limit), verdict };
        observer.resync(simulation, false);
        observer
    }

    /// Counts only what happens at the objects that fit `pattern`.
    pub(super) fn limit_to(&mut self, pattern: Option<&str>) {
        self.verdict.limit_to(pattern);
    }

    /// Takes in what was fired, removed or `edited` since the last tick.
    pub fn resync(&mut self, simulation: &Simulation, edited: bool) {
        let (world, living) = (simulation.world(), simulation.missiles());
        if edited {
            // No model is to blame for what an edit drops on its missiles.
            self.judge.forget();
            self.verdict.measure_scene(world);
        }
        self.judge.meet(world, &living);
        self.verdict.observe(world, &[], &living);
    }

    /// Judges the tick that `simulation` has just made.
    pub fn observe(&mut self, simulation: &Simulation, events: &[Event]) -> Findings {
        let (world, living) = (simulation.world(), simulation.missiles());
        self.verdict.observe(world, &[], &Vec::from_iter(simulation.just_emitted()));
        simulation.launches().iter().for_each(|(_, missile)| self.verdict.break_path(missile.id));
        self.verdict.observe(world, events, &living);
        let findings = self.judge.observe(simulation, events, &living);
        self.verdict.record(world, &findings);
        self.verdict.note_mishaps(simulation.mishaps());
        findings
    }

    /// The figures and faults so far. It has no close-ups, and nothing that takes another model's run.
    pub fn verdict(&self, world: &World) -> Verdict {
        self.verdict.so_far(world, &self.judge.close(world))
    }

    /// The whole verdict. The scene must not have been edited.
    pub(super) fn finish(mut self, world: &World) -> Verdict {
        self.verdict.record(world, &self.judge.close(world));
        self.verdict.finish(world)
    }
}
