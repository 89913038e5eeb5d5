//! Judges a model tick by tick, each bounce from the model's own state before it.
//!
//! The judge sees only what a log can show too: a tick's events, and where it left the missiles. It keeps a
//! [`Track`] for each missile, made of three state machines:
//!
//! | module | follows | finds |
//! |---|---|---|
//! | [`track`] | how the missile stands to the exact path | each bounce's errors; wrong-way and double bounces |
//! | [`overlaps`] | each reflector that its own path enters | tunnelling, and sticking |
//! | [`zones`] | each zone that its path or the model puts it in | missed and phantom zones |
//!
//! [`pairs`] then judges the missiles against one another.

mod context;
mod overlaps;
mod pairs;
mod track;
mod zones;

use rayon::prelude::*;

pub(crate) use self::context::Findings;
use self::context::TickContext;
use self::track::Track;
use crate::Simulation;
use crate::world::{Event, Missile, World};

/// Missiles to a parallel job. It is fixed, so that findings come in one order for any number of threads.
const CHUNK: usize = 256;

/// Follows the missiles of one run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Judge {
    /// By id.
    tracks: Vec<Track>,
    /// The most missiles to follow at once; `None` is all.
    limit: Option<usize>,
    /// How far a position may be off through rounding in a log.
    noise: f64,
}

impl Judge {
    /// A judge that follows at most `limit` missiles at once.
    pub fn following(limit: usize) -> Self {
        Self { limit: Some(limit), ..Self::default() }
    }

    /// A judge of positions that are known only to within `noise`.
    pub(super) fn with_noise(noise: f64) -> Self {
        Self { noise, ..Self::default() }
    }

    /// Drops what it knows of every missile.
    pub fn forget(&mut self) {
        self.tracks.clear();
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
        self.judge_tick(world, events, living)
    }

    /// Judges the world's last tick, from its `events` and the missiles that are `living` after it, by id.
    pub(super) fn judge_tick(&mut self, world: &World, events: &[Event], living: &[Missile]) -> Findings {
        let mut events = events.to_vec();
        events.sort_by_key(|event| event.missile);
        let noise = self.noise;
        let judge_chunk = |tracks: &mut [Track]| {
            let mut context = TickContext::new(world, noise);
            for track in tracks {
                let rest = &events[events.partition_point(|event| event.missile < track.id())..];
                let own = &rest[..rest.partition_point(|event| event.missile == track.id())];
                track.follow(&mut context, own, find(living, track.id()));
            }
            context.findings
        };
        let mut context = TickContext::new(world, noise);
        for findings in self.tracks.par_chunks_mut(CHUNK).map(judge_chunk).collect::<Vec<_>>() {
            context.findings.append(findings);
        }
        self.tracks.retain(|track| find(living, track.id()).is_some());
        if world.scene().missiles_collide {
            pairs::judge_collisions(&mut context);
            pairs::find_tunnelling(&mut context, self.tracks.iter().filter_map(Track::undisturbed).collect());
        }
        context.findings
    }

    /// Reports what was still open when the run ended, and could no longer turn out well.
    pub(super) fn close(&self, world: &World) -> Findings {
        let mut context = TickContext::new(world, self.noise);
        self.tracks.iter().cloned().for_each(|mut track| track.close(&mut context));
        context.findings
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
