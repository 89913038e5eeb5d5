//! Where missiles are about to go: for the aim preview, and for the solver to put pieces in their way.

use std::collections::BTreeMap;

use glam::DVec2;

use super::Attempt;
use crate::sim::SimulationError;
use crate::world::Missile;

/// One missile's path under one model.
#[derive(Clone, Debug)]
pub struct Trajectory {
    /// An index into the level's models.
    pub model: usize,
    pub missile: u32,
    pub layer: String,
    pub radius: f64,
    /// Where it starts, meets things and ends each tick.
    pub points: Vec<DVec2>,
    /// Where it ends each tick: all that the trigger rule sees of it.
    pub steps: Vec<DVec2>,
    length_left: f64,
}

impl Trajectory {
    fn extend(&mut self, point: DVec2) {
        let Some(&last) = self.points.last().filter(|_| self.length_left > 0.0) else { return };
        self.points.push(last.move_towards(point, self.length_left));
        self.length_left -= last.distance(point);
    }
}

impl Attempt {
    /// Runs on, and returns the first `length` units of the path of each missile from id `first` on.
    pub fn trajectories(&mut self, first: u64, length: f64) -> Result<Vec<Trajectory>, SimulationError> {
        let mut trajectories = BTreeMap::new();
        loop {
            self.extend_trajectories(&mut trajectories, first, length);
            let cut_short =
                !trajectories.is_empty() && trajectories.values().all(|trajectory| trajectory.length_left <= 0.0);
            if cut_short || self.is_settled() {
                return Ok(trajectories.into_values().collect());
            }
            self.step()?;
        }
    }

    fn extend_trajectories(&self, trajectories: &mut BTreeMap<(usize, u32), Trajectory>, first: u64, length: f64) {
        for (model, (simulation, events)) in self.runs().enumerate() {
            let begin = |missile: &Missile| Trajectory {
                model,
                missile: missile.id,
                layer: simulation.world().layer_name(missile.layer).into(),
                radius: missile.radius,
                points: vec![missile.position],
                steps: Vec::new(),
                length_left: length,
            };
            for missile in simulation.just_emitted() {
                trajectories.insert((model, missile.id), begin(&missile));
            }
            for event in events {
                if let Some(trajectory) = trajectories.get_mut(&(model, event.missile)) {
                    trajectory.extend(event.position);
                }
            }
            simulation.each_missile(|missile| {
                if u64::from(missile.id) >= first {
                    let trajectory = trajectories.entry((model, missile.id)).or_insert_with(|| begin(missile));
                    trajectory.extend(missile.position);
                    trajectory.steps.extend((trajectory.length_left > 0.0).then_some(missile.position));
                }
            });
        }
    }
}
