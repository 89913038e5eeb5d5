//! Judges a model or a log tick by tick, each step from the missile's own state before it.
//!
//! A step is explained, faulty or unresolved. A model reports its bounces; for a log, [`account`] works out what could
//! have happened. From there on both are judged alike, by a [`Track`] for each missile:
//!
//! | module | looks at | finds |
//! |---|---|---|
//! | [`track`] | each leg between turns, and each whole flight | missiles off course, or pinned |
//! | [`turn`] | each turn, against the [`response`] that its solid allows, and what a missile's turns add up to | wrong ways, angles and speeds; the figures |
//! | [`visits`] | each solid of the [`stage`] that a path enters | tunnelling, and sticking |
//! | [`zones`] | each zone that a path or the model puts a missile in | missed and phantom zones |
//! | [`pairs`] | the missiles against one another | the same, for collisions |

mod account;
mod context;
mod crowd;
mod pairs;
mod response;
mod stage;
mod track;
mod turn;
mod visits;
mod zones;

use glam::DVec2;
use rayon::prelude::*;

pub(crate) use self::context::Findings;
use self::context::TickContext;
pub(super) use self::context::TickSpan;
use self::crowd::Crowd;
pub(super) use self::stage::{Body, Solid, Stage, Terms};
use self::track::Track;
use super::FaultKind;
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
        let reach = Allowances::reach(self.body.radius()) / 2.0 + 3.0 * self.uncertainty.position;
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
        let world = self.unbroken.take().unwrap_or_else(|| now.clone());
        let new = |missile| Track::new(now, &Sighting::of(&missile), now.time_at(now.tick() - 1));
        self.tracks.extend(simulation.just_emitted().take(room).map(new));
        self.remember(now);

        let mut events = events.to_vec();
        events.sort_by_key(|event| event.missile);
        let living = Vec::from_iter(living.iter().map(Sighting::of));
        let (stage, allowances) = Self::terms_of_model(world);
        let mut findings = self.judge_tick(&stage, &allowances, TickSpan::of(now), &living, |track, context| {
            let rest = &events[events.partition_point(|event| event.missile < track.id())..];
            let own = &rest[..rest.partition_point(|event| event.missile == track.id())];
            track.follow_events(context, own, Sighting::find(&living, track.id()));
        });
        // One missile may follow another through what that has just broken.
        let is_broken = |object| matches!(object, Object::Reflector(index) if now.is_broken(index));
        findings
            .faults
            .retain(|it| !(it.kind == FaultKind::Tunnelled && it.tick == now.tick() && is_broken(it.object)));
        findings
    }

    /// Judges a log's steps to the `rows` of a tick, and counts their bounces into the stage.
    pub(super) fn judge_rows(
        &mut self,
        stage: &mut Stage,
        allowances: &Allowances,
        tick: TickSpan,
        rows: &[Sighting],
    ) -> Findings {
        let mut findings =
            self.judge_tick(stage, allowances, tick, rows, |track, context| match Sighting::find(rows, track.id()) {
                Some(row) => track.follow_row(context, row),
                None => track.close(context),
            });
        if stage.world.space().has_breakables() {
            let can_break = |solid: &Solid| match *solid {
                Solid::Reflector(index) => stage.world.collider(index).hits.map(|_| index),
                Solid::Edge(_) => None,
            };
            stage.doubtful.extend(Vec::from_iter(findings.brushed.iter().filter_map(can_break)));
            findings.events.sort_by(|one, other| one.time.total_cmp(&other.time));
            for event in std::mem::take(&mut findings.events) {
                let is_sure = !matches!(event.object, Object::Reflector(index) if stage.doubtful.contains(&index));
                let breaks = is_sure && stage.world.record(&event);
                findings
                    .events
                    .extend([event].into_iter().chain(breaks.then_some(Event { kind: EventKind::Break, ..event })));
            }
        }
        // One missile may follow another through what that has just had removed.
        let Findings { faults, events, brushed, .. } = &mut findings;
        let was_struck = |solid: Solid| brushed.contains(&solid) || events.iter().any(|it| it.object == solid.object());
        let is_gone = |solid: Solid| !stage.stands(solid, tick.number + 1) && was_struck(solid);
        faults.retain(|it| !matches!((it.kind, it.object), (FaultKind::Tunnelled, Object::Reflector(index)) if is_gone(Solid::Reflector(index))));
        self.meet_at(&stage.world, tick.end, rows);
        findings
    }

    fn judge_tick(
        &mut self,
        stage: &Stage,
        allowances: &Allowances,
        tick: TickSpan,
        living: &[Sighting],
        follow: impl Fn(&mut Track, &mut TickContext) + Sync,
    ) -> Findings {
        let collide = stage.world.scene().missiles_collide;
        let crowd = Crowd::new(living, collide, tick.dt);
        let new_context = || {
            let (uncertainty, findings) = Default::default();
            TickContext { stage, allowances, tick, crowd: &crowd, uncertainty, findings }
        };
        let mut context = new_context();
        if self.tracks.len() <= CHUNK {
            self.tracks.iter_mut().for_each(|track| follow(track, &mut context));
        } else {
            let judge_chunk = |tracks: &mut [Track]| {
                let mut context = new_context();
                tracks.iter_mut().for_each(|track| follow(track, &mut context));
                context.findings
            };
            let chunks: Vec<_> = self.tracks.par_chunks_mut(CHUNK).map(judge_chunk).collect();
            chunks.into_iter().for_each(|findings| context.findings.append(findings));
        }
        self.tracks.retain(|track| Sighting::find(living, track.id()).is_some());
        if collide {
            let known = living.iter().map(|it| it.uncertainty).filter(|it| it.velocity.is_finite());
            context.uncertainty = known.fold(Uncertainty::default(), Uncertainty::or);
            pairs::judge(&mut context, self.tracks.iter().filter_map(Track::undisturbed).collect());
        }
        context.findings
    }

    /// Reports what is still open, and could no longer turn out well, if a model's run ends here.
    pub(super) fn close(&self, world: &World) -> Findings {
        let (stage, allowances) = Self::terms_of_model(world.clone());
        self.close_on(&stage, &allowances, TickSpan::of(world))
    }

    /// The same for any run.
    pub(super) fn close_on(&self, stage: &Stage, allowances: &Allowances, tick: TickSpan) -> Findings {
        let (crowd, (uncertainty, findings)) = (Crowd::new(&[], false, 0.0), Default::default());
        let mut context = TickContext { stage, allowances, tick, crowd: &crowd, uncertainty, findings };
        self.tracks.iter().cloned().for_each(|mut track| track.close_run(&mut context));
        context.findings
    }

    fn terms_of_model(world: World) -> (Stage, Allowances) {
        let scene = world.scene();
        let allowances = Allowances::new(Subject::Model, scene, scene.drag + scene.rolling_resistance > 0.0);
        (Stage::new(world, Vec::new()), allowances)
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
