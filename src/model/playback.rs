//! A model that has no opinion: it plays back another engine's log.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;

use super::recipe::{Description, Recipe};
use super::{Model, ModelError};
use crate::scene::Shot;
use crate::world::{Event, EventKind, Events, Layer, Missile, Object, World};

/// One row of a log, in the scene's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub tick: u64,
    pub missile: u32,
    pub position: DVec2,
    pub velocity: Option<DVec2>,
    pub radius: f64,
    /// The log gave that radius itself.
    pub is_sized: bool,
    /// For a ball that is an upright box, its width over its height, and otherwise 0. `radius` is half its shorter side.
    pub aspect: f32,
    /// 0 if the log gives none.
    pub mass: f32,
    /// Degrees a second.
    pub spin: Option<f32>,
    /// The game put it here or struck it.
    pub jumps: bool,
}

impl Sample {
    /// A round ball's row.
    pub fn new(tick: u64, missile: u32, position: DVec2, velocity: Option<DVec2>, radius: f64) -> Self {
        Self {
            tick,
            missile,
            position,
            velocity,
            radius,
            is_sized: true,
            aspect: 0.0,
            mass: 0.0,
            spin: None,
            jumps: false,
        }
    }
}

/// A log's rows, and the events that were found in them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LogPlayback {
    /// By tick, and then by id.
    samples: Arc<Vec<Sample>>,
    /// For a capture, the name of its engine, which may be empty.
    engine: Option<String>,
    /// Each with its tick, in that order, and the name of its object: a capture's indices change as things come and go.
    events: Arc<[(u64, Event, Arc<str>)]>,
    /// The tick of each missile's first row, in order.
    first_ticks: Arc<[u64]>,
}

impl LogPlayback {
    /// With no events.
    pub fn new(samples: Arc<Vec<Sample>>, engine: Option<String>) -> Self {
        let mut seen = BTreeSet::new();
        let first_ticks =
            samples.iter().filter(|sample| seen.insert(sample.missile)).map(|sample| sample.tick).collect();
        Self { samples, engine, events: Arc::default(), first_ticks }
    }

    pub fn with_events(self, mut events: Vec<(u64, Event, Arc<str>)>) -> Self {
        // The simulation adds these itself.
        events.retain(|(_, event, _)| event.kind != EventKind::Break);
        events.iter_mut().for_each(|(_, event, _)| event.object = Object::Arena);
        Self { events: events.into(), ..self }
    }

    /// For a capture, the name of its engine.
    pub fn engine(&self) -> Option<&str> {
        self.engine.as_deref()
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// How many missiles have had a row by the end of `tick`, and how many have one then.
    pub fn fired_and_alive(&self, tick: u64) -> (u64, u64) {
        (self.first_ticks.partition_point(|&first| first <= tick) as u64, self.at(tick).len() as u64)
    }

    fn at(&self, tick: u64) -> &[Sample] {
        during(&self.samples, tick, |sample| sample.tick)
    }

    /// The logged velocity, or else the movement since the row before.
    fn velocity(&self, sample: &Sample, dt: f64) -> DVec2 {
        let from_positions = || {
            let before = self.at(sample.tick.checked_sub(1)?);
            let index = before.binary_search_by_key(&sample.missile, |before| before.missile).ok()?;
            Some((sample.position - before[index].position) / dt)
        };
        sample.velocity.or_else(from_positions).unwrap_or_default()
    }
}

/// Those of `items`, which are in order of tick, that have `tick`.
fn during<T>(items: &[T], tick: u64, tick_of: impl Fn(&T) -> u64) -> &[T] {
    let rest = &items[items.partition_point(|item| tick_of(item) < tick)..];
    &rest[..rest.partition_point(|item| tick_of(item) == tick)]
}

impl Recipe for LogPlayback {
    fn name(&self) -> &str {
        "trace"
    }

    fn describe(&self) -> Description {
        Description::DEFAULT
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

impl Model for LogPlayback {
    fn fire(&mut self, _world: &World, _missile: Missile) {}

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        for (_, event, name) in during(&self.events, world.tick(), |it| it.0) {
            // An edit may have taken it away.
            let Some(object) = Object::named(name, world.scene()) else { continue };
            events.report(
                event.time,
                event.kind,
                &plain_missile(event.missile, event.position, event.velocity),
                object,
            );
        }
        Ok(())
    }

    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        for sample in self.at(world.tick()) {
            let missile = plain_missile(sample.missile, sample.position, self.velocity(sample, world.dt()));
            visit(&Missile { radius: sample.radius, ..missile });
        }
    }

    fn remove(&mut self, _world: &World, _id: u32) -> Option<Missile> {
        None
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

fn plain_missile(id: u32, position: DVec2, velocity: DVec2) -> Missile {
    let Shot { radius, mass, spin, .. } = Shot::new(position, velocity);
    Missile { id, position, velocity, radius, mass, spin, layer: Layer::default() }
}
