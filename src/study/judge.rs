//! Judges a model tick by tick, each bounce from the model's own state before it.

mod pairs;
mod solids;
mod track;
mod zones;

use glam::DVec2;
use rayon::prelude::*;

use self::track::Track;
use super::{BodyState, Bounce, Fault, FaultKind};
use crate::Simulation;
use crate::world::{Event, Missile, Object, World};

/// Missiles to a parallel job. It is fixed, so that findings come in one order for any number of threads.
const CHUNK: usize = 256;

/// Follows the missiles of one run.
#[derive(Default)]
pub(crate) struct Judge {
    /// By id.
    tracks: Vec<Track>,
    /// The most missiles to follow at once; `None` is all.
    limit: Option<usize>,
    /// How far a position may be off through rounding in a log.
    noise: f64,
}

/// What one tick showed.
#[derive(Default)]
pub(crate) struct Findings {
    pub bounces: Vec<Bounce>,
    pub faults: Vec<Fault>,
    /// Bounces for which the exact path has no contact at all.
    pub unfounded: u64,
    /// The largest share of its speed that any missile has so far gained or lost without cause.
    pub speed_drift: f64,
    collisions: Vec<pairs::Collision>,
}

impl Findings {
    /// Charges a `shortfall` to the bounce or collision that left `missile` in the state `after`, if it is the newest.
    fn note_shortfall(&mut self, missile: u32, after: BodyState, shortfall: DVec2) {
        if let Some(bounce) = self.bounces.last_mut().filter(|it| it.missile == missile && it.actual == after) {
            bounce.shortfall = shortfall;
        }
        if let Some(side) =
            self.collisions.last_mut().filter(|it| it.body.id == missile && BodyState::after(&it.event) == after)
        {
            side.shortfall = shortfall;
        }
    }

    fn absorb(&mut self, mut other: Self) {
        self.bounces.append(&mut other.bounces);
        self.faults.append(&mut other.faults);
        self.collisions.append(&mut other.collisions);
        self.unfounded += other.unfounded;
        self.speed_drift = self.speed_drift.max(other.speed_drift);
    }
}

/// The tick being judged, and where its findings go.
struct Hearing<'a> {
    world: &'a World,
    noise: f64,
    findings: Findings,
}

impl<'a> Hearing<'a> {
    fn new(world: &'a World, noise: f64) -> Self {
        Self { world, noise, findings: Findings::default() }
    }

    fn gravity(&self) -> DVec2 {
        self.world.scene().gravity
    }

    /// The distance within which two positions are the same one, given how rounding grows with place, speed and time.
    fn blur(&self, state: BodyState) -> f64 {
        let travel = state.velocity.length() * (state.time + self.world.dt());
        1e-9 * state.position.length() + 1e-12 * travel + 4.0 * self.noise
    }

    /// The same, for velocities.
    fn velocity_blur(&self, velocity: DVec2) -> f64 {
        1e-7 * (velocity.length() + self.gravity().length() * self.world.dt()) + 4.0 * self.noise / self.world.dt()
    }

    fn mark(&self, position: DVec2) -> Mark {
        Mark { tick: self.world.tick(), position }
    }

    fn fault(&mut self, kind: FaultKind, missile: u32, object: Object, Mark { tick, position }: Mark) {
        self.findings.faults.push(Fault { kind, tick, missile, object, position });
    }
}

/// When and where something happened that may later prove to be a fault.
#[derive(Clone, Copy)]
struct Mark {
    tick: u64,
    position: DVec2,
}

impl Judge {
    /// A judge that follows at most `limit` missiles at once.
    #[cfg(feature = "window")]
    pub fn following(limit: usize) -> Self {
        Self { limit: Some(limit), ..Self::default() }
    }

    /// A judge of positions that are known only to within `noise`.
    pub(super) fn allowing(noise: f64) -> Self {
        Self { noise, ..Self::default() }
    }

    /// Catches up with missiles fired or removed between ticks: `living` are all of them, by id, at the world's time.
    pub fn meet(&mut self, world: &World, living: &[Missile]) {
        self.tracks.retain(|track| find(living, track.id()).is_some());
        let known = self.tracks.len();
        let newcomers: Vec<_> = living
            .iter()
            .filter(|missile| self.tracks.binary_search_by_key(&missile.id, Track::id).is_err())
            .take(self.room())
            .map(|missile| Track::new(world, missile, world.time()))
            .collect();
        self.tracks.extend(newcomers);
        if self.tracks.len() > known {
            self.tracks.sort_by_key(Track::id);
        }
    }

    /// Judges the tick that `simulation` has just made, after which `living` remain.
    pub fn observe(&mut self, simulation: &Simulation, events: &[Event], living: &[Missile]) -> Findings {
        let world = simulation.world();
        let start = world.time_at(world.tick() - 1);
        let room = self.room();
        self.tracks.extend(simulation.just_emitted().take(room).map(|missile| Track::new(world, &missile, start)));
        self.hear(world, events, living)
    }

    /// Judges the world's last tick, from its `events` and the missiles that are `living` after it, by id.
    pub(super) fn hear(&mut self, world: &World, events: &[Event], living: &[Missile]) -> Findings {
        let mut events = events.to_vec();
        events.sort_by_key(|event| event.missile);
        let noise = self.noise;
        let hear_chunk = |tracks: &mut [Track]| {
            let mut hearing = Hearing::new(world, noise);
            for track in tracks {
                let rest = &events[events.partition_point(|event| event.missile < track.id())..];
                let own = &rest[..rest.partition_point(|event| event.missile == track.id())];
                track.follow(&mut hearing, own, find(living, track.id()));
            }
            hearing.findings
        };
        let mut hearing = Hearing::new(world, noise);
        for findings in self.tracks.par_chunks_mut(CHUNK).map(hear_chunk).collect::<Vec<_>>() {
            hearing.findings.absorb(findings);
        }
        self.tracks.retain(|track| find(living, track.id()).is_some());
        if world.scene().missiles_collide {
            pairs::judge_collisions(&mut hearing);
            pairs::find_tunnelling(&mut hearing, self.tracks.iter().filter_map(Track::undisturbed).collect());
        }
        hearing.findings
    }

    /// Reports what was still open when the run ended, and could no longer turn out well.
    pub(super) fn close(self, world: &World) -> Findings {
        let mut hearing = Hearing::new(world, self.noise);
        self.tracks.into_iter().for_each(|mut track| track.close(&mut hearing));
        hearing.findings
    }

    fn room(&self) -> usize {
        self.limit.map_or(usize::MAX, |limit| limit.saturating_sub(self.tracks.len()))
    }
}

fn find(by_id: &[Missile], id: u32) -> Option<&Missile> {
    by_id.binary_search_by_key(&id, |missile| missile.id).ok().map(|index| &by_id[index])
}

#[cfg(test)]
mod tests;
