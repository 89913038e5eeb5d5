//! Where missiles are about to go: for the aim preview, and for the solver to put pieces in their way.

use std::collections::BTreeMap;

use glam::DVec2;

use super::Attempt;
use crate::sim::SimulationError;
use crate::world::Missile;

/// One missile's path under one model.
#[derive(Clone, Debug)]
pub struct Trace {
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

impl Trace {
    fn extend(&mut self, point: DVec2) {
        let Some(&last) = self.points.last().filter(|_| self.length_left > 0.0) else { return };
        self.points.push(last.move_towards(point, self.length_left));
        self.length_left -= last.distance(point);
    }
}

impl Attempt {
    /// Runs on, and returns the first `length` units of the path of each missile from id `first` on.
    pub fn trace(&mut self, first: u64, length: f64) -> Result<Vec<Trace>, SimulationError> {
        let mut traces = BTreeMap::new();
        loop {
            self.extend_traces(&mut traces, first, length);
            let cut_short = !traces.is_empty() && traces.values().all(|trace| trace.length_left <= 0.0);
            if cut_short || self.is_settled() {
                return Ok(traces.into_values().collect());
            }
            self.step()?;
        }
    }

    fn extend_traces(&self, traces: &mut BTreeMap<(usize, u32), Trace>, first: u64, length: f64) {
        for (model, (simulation, events)) in self.runs().enumerate() {
            let begin = |missile: &Missile| Trace {
                model,
                missile: missile.id,
                layer: simulation.world().layer_name(missile.layer).into(),
                radius: missile.radius,
                points: vec![missile.position],
                steps: Vec::new(),
                length_left: length,
            };
            for missile in simulation.just_emitted() {
                traces.insert((model, missile.id), begin(&missile));
            }
            for event in events {
                if let Some(trace) = traces.get_mut(&(model, event.missile)) {
                    trace.extend(event.position);
                }
            }
            simulation.each_missile(|missile| {
                if u64::from(missile.id) >= first {
                    let trace = traces.entry((model, missile.id)).or_insert_with(|| begin(missile));
                    trace.extend(missile.position);
                    trace.steps.extend((trace.length_left > 0.0).then_some(missile.position));
                }
            });
        }
    }
}
