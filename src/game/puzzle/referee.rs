//! Keeps the score of a level under one model.

use std::collections::BTreeMap;

use super::{Level, ZoneMask};
use crate::game::{Cue, CueKind};
use crate::model::ModelSpec;
use crate::replay::Timeline;
use crate::scene::{Role, Scene, Shot};
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::{Event, EventKind, Object, World};

/// One model's run of a level: it notes what is reached, and takes spent missiles away.
#[derive(Clone)]
pub struct Referee<S> {
    pub runner: S,
    pub reached: ZoneMask,
    /// The last tick's events, less what spent missiles went on to do.
    pub events: Vec<Event>,
    /// The missiles in play. One that stands at rest joins them when it is first struck.
    live: BTreeMap<u32, LiveMissile>,
}

#[derive(Clone, Copy)]
struct LiveMissile {
    since: f64,
    bounces: u32,
}

impl<S: Runner> Referee<S> {
    pub fn new(runner: S) -> Self {
        let simulation = runner.simulation();
        let moving = simulation.missiles().into_iter().filter(|missile| missile.velocity.length_squared() > 0.0);
        let live = moving.map(|missile| (missile.id, LiveMissile { since: 0.0, bounces: 0 })).collect();
        Self { runner, reached: 0, events: Vec::new(), live }
    }

    /// Returns the missile's id.
    pub fn fire(&mut self, shot: Shot) -> Result<u32, SimulationError> {
        let id = self.runner.fire(shot)?;
        self.live.insert(id, LiveMissile { since: self.world().time(), bounces: 0 });
        Ok(id)
    }

    /// Whether nothing is in flight, and no emitter has more to fire.
    pub fn is_idle(&self) -> bool {
        let world = self.world();
        let scene = world.scene();
        self.live.is_empty()
            && scene.emitters.iter().all(|emitter| emitter.volleys_by(world.tick(), scene.tick_rate) == emitter.volleys)
    }

    pub fn step(&mut self, level: &Level, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        let mut events = std::mem::take(&mut self.events);
        events.clear();
        events.extend_from_slice(self.runner.step()?);
        for shot in self.runner.simulation().just_emitted() {
            self.live.insert(shot.id, LiveMissile { since: self.runner.simulation().world().time(), bounces: 0 });
            cues.push(Cue::at(shot.position, CueKind::Fired).along(shot.velocity.normalize_or_zero()));
        }

        let mut spent = Vec::new();
        events.retain(|event| {
            let counts = !spent.contains(&event.missile) || event.kind == EventKind::Break;
            if counts && let Some(cue) = self.judge(level, event) {
                spent.extend((cue.kind == CueKind::Spent).then_some(event.missile));
                cues.push(cue);
            }
            counts
        });
        self.events = events;
        spent.extend(self.expired(level, cues));
        for missile in spent {
            self.live.remove(&missile);
            self.runner.act(Action::Remove(missile))?;
        }
        Ok(())
    }

    fn world(&self) -> &World {
        self.runner.simulation().world()
    }

    fn judge(&mut self, level: &Level, event: &Event) -> Option<Cue> {
        let missile = self.live.entry(event.missile).or_insert(LiveMissile { since: event.time, bounces: 0 });
        missile.bounces += u32::from(event.kind == EventKind::Bounce);
        let chain = missile.bounces;
        if event.kind.removes() {
            self.live.remove(&event.missile);
        }
        let kind = match (event.kind, event.object) {
            (EventKind::Bounce, _) if chain > level.goal().bounces => CueKind::Spent,
            (EventKind::Bounce | EventKind::Collide, _) => CueKind::Bounced { chain: chain.max(1) },
            (EventKind::Break, _) => CueKind::Broke,
            (EventKind::Enter | EventKind::Absorb, Object::Zone(zone)) => self.reach(level, zone as usize, event)?,
            _ => return None,
        };
        Some(Cue::at(event.position, kind).along(self.world().normal(event)))
    }

    fn reach(&mut self, level: &Level, zone: usize, event: &Event) -> Option<CueKind> {
        let first = self.reached & level.zone_bit(zone) == 0;
        self.reached |= level.zone_bit(zone);
        match level.scene().zones[zone].role {
            Some(Role::Target) => first.then_some(CueKind::Target),
            Some(Role::Gem) => first.then_some(CueKind::Gem),
            None => event.kind.removes().then_some(CueKind::Burnt),
        }
    }

    /// The missiles whose time is up.
    fn expired(&self, level: &Level, cues: &mut Vec<Cue>) -> Vec<u32> {
        let cutoff = self.world().time() - level.goal().lifetime;
        let old = self.live.iter().filter(|(_, missile)| missile.since <= cutoff);
        let expired: Vec<u32> = old.map(|(&id, _)| id).collect();
        let dying = expired.iter().filter_map(|&id| self.runner.simulation().missile(id));
        cues.extend(dying.map(|missile| Cue::at(missile.position, CueKind::Spent)));
        expired
    }
}

/// What an attempt runs on: a timeline when it is played, and a bare simulation when it is only tried out.
pub trait Runner: Sized {
    fn start(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError>;
    fn act(&mut self, action: Action) -> Result<(), SimulationError>;
    fn fire(&mut self, shot: Shot) -> Result<u32, SimulationError>;
    fn step(&mut self) -> Result<&[Event], SimulationError>;
    fn simulation(&self) -> &Simulation;
}

impl Runner for Simulation {
    fn start(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError> {
        Self::new(scene, model)
    }

    fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.act(action)
    }

    fn fire(&mut self, shot: Shot) -> Result<u32, SimulationError> {
        self.fire(&shot)
    }

    fn step(&mut self) -> Result<&[Event], SimulationError> {
        self.step()
    }

    fn simulation(&self) -> &Simulation {
        self
    }
}

impl Runner for Timeline {
    fn start(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError> {
        Self::new(scene, model)
    }

    fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.act(action)
    }

    fn fire(&mut self, shot: Shot) -> Result<u32, SimulationError> {
        self.fire(shot)
    }

    fn step(&mut self) -> Result<&[Event], SimulationError> {
        self.step()
    }

    fn simulation(&self) -> &Simulation {
        self.simulation()
    }
}
