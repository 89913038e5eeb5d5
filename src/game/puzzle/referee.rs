//! Keeps the score of a level under one model.

use std::collections::BTreeMap;

use super::stage::Stage;
use super::{Level, Marks};
use crate::game::{Cue, CueKind};
use crate::scene::Role;
use crate::sim::{Action, SimulationError};
use crate::world::{Event, EventKind, Object, World};

/// One model's run of a level: it notes what is reached, and takes spent missiles away.
#[derive(Clone)]
pub struct Referee<S> {
    pub stage: S,
    pub reached: Marks,
    /// The last tick's events, less what spent missiles went on to do.
    pub events: Vec<Event>,
    /// The missiles in play. One that stands at rest joins them when it is first struck.
    flights: BTreeMap<u32, Flight>,
    /// How many missiles it has been told of.
    known: u64,
}

#[derive(Clone, Copy)]
struct Flight {
    since: f64,
    bounces: u32,
}

impl<S: Stage> Referee<S> {
    pub fn new(stage: S) -> Self {
        let simulation = stage.simulation();
        let moving = simulation.missiles().into_iter().filter(|missile| missile.velocity.length_squared() > 0.0);
        let flights = moving.map(|missile| (missile.id, Flight { since: 0.0, bounces: 0 })).collect();
        let known = simulation.summary().fired;
        Self { stage, reached: 0, events: Vec::new(), flights, known }
    }

    pub fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        self.stage.act(action)?;
        self.note_new_missiles();
        Ok(())
    }

    /// Whether nothing is in flight, and no emitter has more to fire.
    pub fn is_quiet(&self) -> bool {
        let world = self.world();
        let scene = world.scene();
        self.flights.is_empty()
            && scene.emitters.iter().all(|emitter| emitter.volleys_by(world.tick(), scene.tick_rate) == emitter.volleys)
    }

    pub fn step(&mut self, level: &Level, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        let mut events = std::mem::take(&mut self.events);
        events.clear();
        events.extend_from_slice(self.stage.step()?);
        self.note_new_missiles();
        let emitted = self.stage.simulation().just_emitted();
        cues.extend(
            emitted.map(|shot| Cue::at(shot.position, CueKind::Fired).along(shot.velocity.normalize_or_zero())),
        );

        let mut spent = Vec::new();
        events.retain(|event| {
            let counts = !spent.contains(&event.missile);
            if counts && let Some(cue) = self.judge(level, event) {
                spent.extend((cue.kind == CueKind::Spent).then_some(event.missile));
                cues.push(cue);
            }
            counts
        });
        self.events = events;
        spent.extend(self.expired(level, cues));
        for missile in spent {
            self.flights.remove(&missile);
            self.stage.act(Action::Remove(missile))?;
        }
        Ok(())
    }

    fn world(&self) -> &World {
        self.stage.simulation().world()
    }

    fn note_new_missiles(&mut self) {
        let (fired, since) = (self.stage.simulation().summary().fired, self.world().time());
        self.flights.extend((self.known..fired).map(|id| (id as u32, Flight { since, bounces: 0 })));
        self.known = fired;
    }

    fn judge(&mut self, level: &Level, event: &Event) -> Option<Cue> {
        let flight = self.flights.entry(event.missile).or_insert(Flight { since: event.time, bounces: 0 });
        flight.bounces += u32::from(event.kind == EventKind::Bounce);
        let chain = flight.bounces;
        if event.kind.removes() {
            self.flights.remove(&event.missile);
        }
        let kind = match (event.kind, event.object) {
            (EventKind::Bounce, _) if chain > level.goal().bounces => CueKind::Spent,
            (EventKind::Bounce | EventKind::Collide, _) => CueKind::Bounced { chain: chain.max(1) },
            (EventKind::Enter | EventKind::Absorb, Object::Zone(zone)) => self.reach(level, zone as usize, event)?,
            _ => return None,
        };
        Some(Cue::at(event.position, kind).along(self.world().normal(event)))
    }

    fn reach(&mut self, level: &Level, zone: usize, event: &Event) -> Option<CueKind> {
        let first = self.reached & level.mark(zone) == 0;
        self.reached |= level.mark(zone);
        match level.scene().zones[zone].role {
            Some(Role::Target) => first.then_some(CueKind::Target),
            Some(Role::Gem) => first.then_some(CueKind::Gem),
            None => event.kind.removes().then_some(CueKind::Burnt),
        }
    }

    /// The missiles whose time is up.
    fn expired(&self, level: &Level, cues: &mut Vec<Cue>) -> Vec<u32> {
        let cutoff = self.world().time() - level.goal().lifetime;
        let old = self.flights.iter().filter(|(_, flight)| flight.since <= cutoff);
        let expired: Vec<u32> = old.map(|(&id, _)| id).collect();
        if !expired.is_empty() {
            let missiles = self.stage.simulation().missiles().into_iter();
            let dying = missiles.filter(|missile| expired.binary_search(&missile.id).is_ok());
            cues.extend(dying.map(|missile| Cue::at(missile.position, CueKind::Spent)));
        }
        expired
    }
}
