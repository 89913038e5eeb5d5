//! Where missiles go: for the aim preview and the winning path, and for the solver to put pieces in their way.

use std::collections::BTreeMap;

use glam::DVec2;

use super::attempt::MAX_FORESIGHT;
use super::{Attempt, Level};
use crate::sim::{Simulation, SimulationError};
use crate::world::{Event, EventKind, Missile, Object};

/// More paths than this would be a blur.
const MAX_TRAJECTORIES: usize = 512;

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
    /// The way that it flies on, if it was cut short at a bounce.
    pub rebound: Option<DVec2>,
    /// Whether it has reached a target or a gem, or has struck a missile or something that breaks.
    pub matters: bool,
    length_left: f64,
}

/// How much of each path is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub length: f64,
    pub stops_at_bounce: bool,
}

impl Extent {
    pub const WHOLE: Self = Self { length: f64::INFINITY, stops_at_bounce: false };
}

impl Trajectory {
    fn is_cut_short(&self) -> bool {
        self.length_left <= 0.0
    }

    fn extend(&mut self, point: DVec2) {
        let Some(&last) = self.points.last().filter(|&&last| !self.is_cut_short() && last != point) else { return };
        self.points.push(last.move_towards(point, self.length_left));
        self.length_left -= last.distance(point);
    }

    fn meet(&mut self, event: &Event, level: &Level, extent: Extent) {
        self.extend(event.position);
        self.matters |= match event.object {
            Object::Zone(zone) => level.zone_bit(zone as usize) != 0,
            Object::Reflector(index) => {
                level.scene().reflectors.get(index as usize).is_some_and(|it| it.hits.is_some())
            }
            Object::Missile(_) => true,
            Object::Arena => false,
        };
        let bounces = matches!(event.kind, EventKind::Bounce | EventKind::Collide);
        if bounces && extent.stops_at_bounce && !self.is_cut_short() {
            (self.rebound, self.length_left) = (Some(event.velocity.normalize_or_zero()), 0.0);
        }
    }
}

/// Follows an attempt's missiles from tick to tick.
#[derive(Clone, Debug)]
pub struct Tracer {
    /// Missiles with lower ids are left out.
    first: u32,
    extent: Extent,
    trajectories: BTreeMap<(usize, u32), Trajectory>,
}

impl Tracer {
    pub fn new(first: u32, extent: Extent) -> Self {
        Self { first, extent, trajectories: BTreeMap::new() }
    }

    pub fn trajectories(&self) -> impl Iterator<Item = &Trajectory> {
        self.trajectories.values()
    }

    /// Takes up the missiles that are there before a tick.
    pub fn begin(&mut self, attempt: &Attempt) {
        for (model, (simulation, _)) in attempt.runs().enumerate() {
            simulation.each_missile(|missile| self.take_up(model, simulation, missile));
        }
    }

    /// Takes note of the tick that has just been made.
    pub fn observe(&mut self, attempt: &Attempt) {
        for (model, (simulation, events)) in attempt.runs().enumerate() {
            simulation.just_emitted().for_each(|missile| self.take_up(model, simulation, &missile));
            for event in events {
                if let Some(trajectory) = self.trajectories.get_mut(&(model, event.missile)) {
                    trajectory.meet(event, attempt.level(), self.extent);
                }
            }
            simulation.each_missile(|missile| {
                if let Some(trajectory) = self.trajectories.get_mut(&(model, missile.id)) {
                    trajectory.extend(missile.position);
                    if !trajectory.is_cut_short() && trajectory.steps.last() != Some(&missile.position) {
                        trajectory.steps.push(missile.position);
                    }
                }
            });
        }
    }

    fn take_up(&mut self, model: usize, simulation: &Simulation, missile: &Missile) {
        if missile.id >= self.first && self.trajectories.len() < MAX_TRAJECTORIES {
            self.trajectories.entry((model, missile.id)).or_insert_with(|| Trajectory {
                model,
                missile: missile.id,
                layer: simulation.world().layer_name(missile.layer).into(),
                radius: missile.radius,
                points: vec![missile.position],
                steps: Vec::new(),
                rebound: None,
                matters: false,
                length_left: self.extent.length,
            });
        }
    }
}

impl Attempt {
    /// Runs on, and returns the path of each missile from id `first` on.
    pub fn trajectories(&mut self, first: u32, extent: Extent) -> Result<Vec<Trajectory>, SimulationError> {
        let mut tracer = Tracer::new(first, extent);
        tracer.begin(self);
        for _ in 0..MAX_FORESIGHT {
            let is_done = !tracer.trajectories.is_empty() && tracer.trajectories().all(Trajectory::is_cut_short);
            if is_done || self.is_settled() {
                break;
            }
            self.step()?;
            tracer.observe(self);
        }
        Ok(tracer.trajectories.into_values().collect())
    }
}
