//! Judges a model tick by tick, each bounce from the model's own state before it.
//!
//! The judge sees only what a log can show too: a tick's events, and where it left the missiles. It keeps a
//! [`Track`] for each missile, made of three state machines:
//!
//! | module | follows | finds |
//! |---|---|---|
//! | [`track`] | how the missile stands to the exact path | through [`contact`], each bounce's errors and faults; through [`course`], turns with no cause |
//! | [`overlaps`] | each reflector that its own path enters | tunnelling, and sticking |
//! | [`zones`] | each zone that its path or the model puts it in | missed and phantom zones |
//!
//! [`pairs`] then judges the missiles against one another.

mod contact;
mod context;
mod course;
mod crowd;
mod overlaps;
mod pairs;
mod track;
mod zones;

use rayon::prelude::*;

pub(crate) use self::context::Findings;
use self::context::TickContext;
use self::track::Track;
pub(super) use self::{context::TickSpan, crowd::Crowd};
use super::allowance::Precision;
use crate::Simulation;
use crate::world::{Event, EventKind, Missile, Object, World};

/// Missiles to a parallel job. It is fixed, so that findings come in one order for any number of threads.
const CHUNK: usize = 256;

/// Follows the missiles of one run.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    /// By id.
    tracks: Vec<Track>,
    /// The most missiles to follow at once.
    limit: usize,
    /// The world as the coming tick begins, if anything in it can break.
    unbroken: Option<World>,
}

/// What there is to see of one tick.
pub(super) struct TickRecord<'a> {
    /// As the tick began.
    pub world: &'a World,
    pub tick: TickSpan,
    pub events: &'a [Event],
    /// The missiles that have flown through it, by id.
    pub living: &'a [Missile],
    /// That of each of `living`; empty for a model.
    pub precisions: &'a [Precision],
}

impl Judge {
    /// A judge that follows at most `limit` missiles at once.
    pub fn following(limit: usize) -> Self {
        Self { tracks: Vec::new(), limit, unbroken: None }
    }

    /// Drops what it knows of every missile.
    pub fn forget(&mut self) {
        self.tracks.clear();
    }

    /// Catches up with missiles fired or removed between ticks: `living` are all of them, by id, at the world's time.
    pub fn meet(&mut self, world: &World, living: &[Missile]) {
        self.meet_at(world, world.time(), living);
        self.remember(world);
    }

    /// The same for a log, which has a clock of its own.
    pub(super) fn meet_at(&mut self, world: &World, time: f64, living: &[Missile]) {
        self.tracks.retain(|track| find(living, track.id()).is_some());
        let known = self.tracks.len();
        let newcomers: Vec<_> = living
            .iter()
            .filter(|missile| self.tracks.binary_search_by_key(&missile.id, Track::id).is_err())
            .take(self.room())
            .map(|missile| Track::new(world, missile, time))
            .collect();
        self.tracks.extend(newcomers);
        if self.tracks.len() > known {
            self.tracks.sort_by_key(Track::id);
        }
    }

    /// Judges the tick that `simulation` has just made, after which `living` remain.
    pub fn observe(&mut self, simulation: &Simulation, events: &[Event], living: &[Missile]) -> Findings {
        let (now, unbroken) = (simulation.world(), self.unbroken.take());
        let (world, start) = (unbroken.as_ref().unwrap_or(now), now.time_at(now.tick() - 1));
        let room = self.room();
        self.tracks.extend(simulation.just_emitted().take(room).map(|missile| Track::new(world, &missile, start)));
        self.remember(now);
        self.judge_tick(&TickRecord { world, tick: TickSpan::of(now), events, living, precisions: &[] })
    }

    pub(super) fn judge_tick(&mut self, record: &TickRecord<'_>) -> Findings {
        let TickRecord { world, tick, living, precisions, .. } = *record;
        let mut events = record.events.to_vec();
        events.sort_by_key(|event| event.missile);
        let (breaks, crowd) = (breaks(&events), Crowd::new(living, world.scene().missiles_collide, tick.dt));
        let context = |precision| TickContext {
            world,
            tick,
            breaks: &breaks,
            crowd: &crowd,
            precision,
            findings: Findings::default(),
        };
        let judge_chunk = |tracks: &mut [Track]| {
            let mut context = context(Precision::default());
            for track in tracks {
                let rest = &events[events.partition_point(|event| event.missile < track.id())..];
                let own = &rest[..rest.partition_point(|event| event.missile == track.id())];
                let index = find(living, track.id());
                context.precision = index.and_then(|index| precisions.get(index).copied()).unwrap_or_default();
                track.follow(&mut context, own, index.map(|index| &living[index]));
            }
            context.findings
        };
        let mut context = context(precisions.iter().copied().reduce(Precision::until).unwrap_or_default());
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

    /// Reports what is still open, and could no longer turn out well, if the run ends here.
    pub(super) fn close(&self, world: &World) -> Findings {
        let (tick, crowd, precision) = (TickSpan::of(world), Crowd::new(&[], false, 0.0), Precision::default());
        let mut context =
            TickContext { world, tick, breaks: &[], crowd: &crowd, precision, findings: Findings::default() };
        self.tracks.iter().cloned().for_each(|mut track| track.close(&mut context));
        context.findings
    }

    fn remember(&mut self, world: &World) {
        self.unbroken = world.space().has_breakables().then(|| world.clone());
    }

    fn room(&self) -> usize {
        self.limit.saturating_sub(self.tracks.len())
    }
}

/// The reflectors that broke among `events`, and when.
pub(super) fn breaks(events: &[Event]) -> Vec<(u32, f64)> {
    let broken = |event: &Event| match (event.kind, event.object) {
        (EventKind::Break, Object::Reflector(index)) => Some((index, event.time)),
        _ => None,
    };
    events.iter().filter_map(broken).collect()
}

fn find(by_id: &[Missile], id: u32) -> Option<usize> {
    by_id.binary_search_by_key(&id, |missile| missile.id).ok()
}

#[cfg(test)]
mod tests;
