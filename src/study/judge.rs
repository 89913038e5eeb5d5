//! Judges a model or a log tick by tick, each step from the missile's own state before it.
//!
//! A step is explained, faulty or unresolved. A model reports its bounces; for a log, [`account`] works out what could
//! have happened. From there on both are judged alike, by a [`Track`] for each missile:
//!
//! | module | looks at | finds |
//! |---|---|---|
//! | [`track`] | each leg between turns, and each whole flight | missiles off course, or pinned |
//! | [`turn`] | each turn, against the [`response`] that its solid allows | wrong ways, angles and speeds; the figures |
//! | [`visits`] | each solid of the [`stage`] that a path enters | tunnelling, and sticking |
//! | [`zones`] | each zone that a path or the model puts a missile in | missed and phantom zones |
//! | [`ledger`] | all the turns of one missile, or at one kind of solid | climbs, drifts and biases |
//! | [`pairs`] | the missiles against one another | the same, for collisions |

mod account;
mod context;
mod crowd;
mod ledger;
mod pairs;
mod response;
mod stage;
mod track;
mod turn;
mod visits;
mod zones;

use std::collections::BTreeSet;

use glam::DVec2;
use rayon::prelude::*;

use self::context::Context;
pub(crate) use self::context::Findings;
pub(super) use self::context::TickSpan;
use self::crowd::Crowd;
pub(super) use self::ledger::biases;
pub(super) use self::stage::{Body, Leg, Solid, Stage, Terms};
use self::track::Track;
use super::allowance::{Allowances, Subject, Uncertainty};
use crate::Simulation;
use crate::world::{Event, EventKind, Missile, Object, World};

/// Missiles to a parallel job. It is fixed, so that findings come in one order for any number of threads.
const CHUNK: usize = 256;

/// A missile at the end of a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    /// Its spin is NaN if that is not known.
    pub body: Body,
    pub uncertainty: Uncertainty,
    /// Its velocity in a log's next row.
    pub next: Option<DVec2>,
    /// It did not fly here: it is new, or the game says that it put it here.
    pub is_first: bool,
    /// The most speed that it has had in the tick, as far as is known.
    pub top_speed: f64,
}

impl Sighting {
    fn of(&missile: &Missile) -> Self {
        let (body, top_speed) = (Body { missile, half: None }, missile.velocity.length());
        Self { body, uncertainty: Uncertainty::default(), next: None, is_first: false, top_speed }
    }

    pub fn id(&self) -> u32 {
        self.body.missile.id
    }

    /// How far from here it may have touched something in a tick of `dt`.
    fn extent(&self, dt: f64) -> f64 {
        let reach = Allowances::reach(self.body.missile.radius) / 2.0 + 3.0 * self.uncertainty.position;
        self.body.extent() + reach + self.top_speed * dt
    }

    pub fn find(by_id: &[Self], id: u32) -> Option<&Self> {
        by_id.binary_search_by_key(&id, Self::id).ok().map(|index| &by_id[index])
    }
}

/// Follows the missiles of one run.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    /// By id.
    tracks: Vec<Track>,
    /// The most missiles to follow at once.
    limit: usize,
    /// A model's world as the coming tick begins, if anything in it can break.
    unbroken: Option<World>,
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
        self.meet_at(world, world.time(), &Vec::from_iter(living.iter().map(Sighting::of)));
        self.remember(world);
    }

    /// The same for a log, which has a clock of its own.
    pub(super) fn meet_at(&mut self, world: &World, time: f64, living: &[Sighting]) {
        self.tracks.retain(|track| Sighting::find(living, track.id()).is_some());
        let known = self.tracks.len();
        if known < living.len() {
            let is_new = |it: &&Sighting| self.tracks.binary_search_by_key(&it.id(), Track::id).is_err();
            let newcomers = living.iter().filter(is_new).take(self.room()).map(|it| Track::new(world, it, time));
            self.tracks.extend(newcomers.collect::<Vec<_>>());
            self.tracks.sort_by_key(Track::id);
        }
    }

    /// Judges the tick that `simulation` has just made, after which `living` remain.
    pub fn observe(&mut self, simulation: &Simulation, events: &[Event], living: &[Missile]) -> Findings {
        let (now, room) = (simulation.world(), self.room());
        let world = self.unbroken.take().map_or_else(|| now.clone(), |earlier| now.with_counts_of(&earlier));
        let new = |missile| Track::new(now, &Sighting::of(&missile), now.time_at(now.tick() - 1));
        self.tracks.extend(simulation.just_emitted().take(room).map(new));
        // No model is to blame for where a reaction puts a missile, or for what it drops on one.
        let launched = BTreeSet::from_iter(simulation.launches().iter().map(|it| it.1.id));
        self.tracks.retain(|track| !simulation.is_rearranged() && !launched.contains(&track.id()));

        let mut events = events.to_vec();
        events.sort_by_key(|event| event.missile);
        let (living, (stage, tick)) = (Vec::from_iter(living.iter().map(Sighting::of)), Self::stage_of(world));
        let mut findings = self.judge_tick(&stage, tick, &living, |track, context| {
            let rest = &events[events.partition_point(|event| event.missile < track.id())..];
            let own = &rest[..rest.partition_point(|event| event.missile == track.id())];
            track.follow_events(context, own, Sighting::find(&living, track.id()));
        });
        findings.excuse_broken(now, tick.number);
        self.remember(now);
        findings
    }

    /// Judges a log's steps to the `rows` of a tick, and counts their bounces into the stage.
    pub(super) fn judge_rows(&mut self, stage: &mut Stage, tick: TickSpan, rows: &[Sighting]) -> Findings {
        let mut findings =
            self.judge_tick(stage, tick, rows, |track, context| match Sighting::find(rows, track.id()) {
                Some(row) => track.follow_row(context, row),
                None => track.close(context, false),
            });
        let raised = findings.turns.iter().filter(|it| it.after.velocity.length() > it.incoming.length() + it.noise);
        stage.ramped_to = raised.map(|it| it.after.velocity.length()).chain(stage.ramped_to).reduce(f64::max);
        if stage.world.space().has_breakables() {
            findings.brushed.retain(|&solid| stage.can_break(solid));
            stage.doubtful.extend(&findings.brushed);
            findings.events.sort_by(|one, other| one.time.total_cmp(&other.time));
            for event in std::mem::take(&mut findings.events) {
                let is_sure =
                    !matches!(event.object, Object::Reflector(it) if stage.doubtful.contains(&Solid::Reflector(it)));
                let broke =
                    (is_sure && stage.world.record(&event)).then_some(Event { kind: EventKind::Break, ..event });
                findings.events.extend([event].into_iter().chain(broke));
            }
            findings.excuse_broken(&stage.world, tick.number);
        }
        findings
    }

    /// Has each track `follow` its missile through a tick, and then follows those that are `living`.
    fn judge_tick(
        &mut self,
        stage: &Stage,
        tick: TickSpan,
        living: &[Sighting],
        follow: impl Fn(&mut Track, &mut Context) + Sync,
    ) -> Findings {
        // A missile may push another in the tick that removes it.
        let gone = self.tracks.iter().filter(|track| Sighting::find(living, track.id()).is_none());
        let gone = Vec::from_iter(gone.map(|track| Sighting::of(&track.missile())));
        let crowd = Crowd::new(living, &gone, tick.dt);
        let judge_chunk = |tracks: &mut [Track]| {
            let mut context = Context::new(stage, tick, &crowd);
            tracks.iter_mut().for_each(|track| follow(track, &mut context));
            context
        };
        let is_few = self.tracks.len() <= CHUNK;
        let mut context = judge_chunk(if is_few { &mut self.tracks } else { &mut [] });
        if !is_few {
            let chunks: Vec<_> = self.tracks.par_chunks_mut(CHUNK).map(|tracks| judge_chunk(tracks).findings).collect();
            chunks.into_iter().for_each(|findings| context.findings.append(findings));
        }
        self.meet_at(&stage.world, tick.end, living);
        if stage.world.scene().missiles_collide {
            let known = living.iter().map(|it| it.uncertainty).filter(|it| it.velocity.is_finite());
            let undisturbed = Vec::from_iter(self.tracks.iter().filter_map(Track::undisturbed));
            pairs::judge(&mut context, &undisturbed, known.fold(Uncertainty::default(), Uncertainty::or));
        }
        context.findings
    }

    /// Reports what is still open, and could no longer turn out well, if a model's run ends here.
    pub(super) fn close(&self, world: &World) -> Findings {
        let (stage, tick) = Self::stage_of(world.clone());
        self.close_on(&stage, tick)
    }

    /// The same for any run.
    pub(super) fn close_on(&self, stage: &Stage, tick: TickSpan) -> Findings {
        let crowd = Crowd::new(&[], &[], 0.0);
        let mut context = Context::new(stage, tick, &crowd);
        self.tracks.iter().cloned().for_each(|mut track| track.close(&mut context, true));
        context.findings
    }

    /// A model's world as a stage, and its last tick.
    fn stage_of(world: World) -> (Stage, TickSpan) {
        let (scene, tick) = (world.scene(), TickSpan { number: world.tick(), end: world.time(), dt: world.dt() });
        let allowances = Allowances::new(Subject::Model, scene, scene.drag + scene.rolling_resistance > 0.0);
        (Stage::new(world, allowances, vec![Terms::default()]), tick)
    }

    fn remember(&mut self, world: &World) {
        self.unbroken = world.space().has_breakables().then(|| world.clone());
    }

    fn room(&self) -> usize {
        self.limit.saturating_sub(self.tracks.len())
    }
}

#[cfg(test)]
mod tests;
