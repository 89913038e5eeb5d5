//! All that one run showed about one model.

use std::collections::BTreeMap;

use glam::DVec2;
use rayon::prelude::*;
use wildmatch::WildMatch;

use super::cause::{Cause, Pace};
use super::fit::{Design, Flights};
use super::follows::Follows;
use super::tally::EvenSample;
use super::travel::TravelGauge;
use super::{BodyState, Bounce, Closeup, Deviations, Doubt, Fault, FaultKind, Faults, Findings, Spread, figure};
use crate::model::{Family, ModelSpec};
use crate::world::{Event, EventKind, Mishaps, Missile, Object, World};

/// Bounces that are tried again under Rapier, at most: to say how far it is, and when it is the reference.
const RETRIED: usize = 512;
const RETRIED_FOR_REFERENCE: usize = 16_384;
/// The share by which 95% of a good model's bounces may be too fast or too slow.
const SPEED_TOLERANCE: f64 = 0.03;
/// The bounces of a log that are tried under each built-in model, at most.
const TRIED_FOR_FOLLOWS: usize = 128;
/// A verdict on fewer of a log's bounces says so first.
const FEW: u64 = 10;
const CLOSEUPS: usize = 3;
/// An error of so few degrees would not show in a close-up.
const UNSEEN_ANGLE: f64 = 0.05;
/// Errors within so many degrees are one bounce repeated or mirrored, and get one close-up.
const SAME_ANGLE: f64 = 1e-6;
/// A drawing shows so many missiles, through so many turns or points; more would be a tangle.
const DRAWN_MISSILES: u64 = 9;
const DRAWN_TURNS: usize = 4;
const DRAWN_POINTS: usize = 600;

/// How one model fared.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub(crate) name: String,
    /// `None` for a trace.
    pub(crate) model: Option<ModelSpec>,
    /// Off reflectors and the arena's edges, as `run` counts them.
    pub(crate) bounces: u64,
    pub(crate) unfounded: u64,
    /// The contacts and turns that could not be judged: how many for each reason, and the tick of the first.
    pub(crate) doubts: BTreeMap<Doubt, (u64, u64)>,
    pub(crate) mishaps: Mishaps,
    /// What its faults' objects are indices into.
    pub(crate) world: World,
    /// From the reference.
    pub(crate) deviations: Deviations,
    /// Those less a log's exact bounces off the arena's edges, whose number would hide the errors of the rest.
    pub(super) telling: Deviations,
    pub(crate) from_rapier: Deviations,
    pub(crate) faults: Faults,
    pub(crate) speed_drift: f64,
    /// Nanoseconds a missile-tick.
    pub(crate) cost: Option<f64>,
    pub(crate) first_divergence: Option<Divergence>,
    /// The most travel per tick over the sum of the radii.
    pub(crate) travel: Option<f64>,
    /// For a log: the model whose bounces it has, and what else was found out about it.
    pub(crate) follows: Option<Follows>,
    pub(crate) log: LogFacts,
    /// The worst bounces, each with Rapier's for the same shot.
    pub(crate) worst: Vec<(Closeup, Option<BodyState>)>,
    /// How a few missiles began.
    pub(crate) paths: Vec<Vec<DVec2>>,
}

/// What was found out about a log as a whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogFacts {
    /// The name of its file, and of its engine if it gives that.
    pub file: String,
    pub engine: Option<String>,
    /// It is a capture, and is judged in its own world alone.
    pub is_bare: bool,
    /// That of its first missile.
    pub radius: f64,
    /// The scene's drag, if the scene or the capture says what slows a missile.
    pub stated_drag: Option<f64>,
    pub pace: Option<Pace>,
    /// What its game does to a speed in flight. A gain and a cap are looked for only if no rules say.
    pub flights: Flights,
    /// The known mistakes that it supports, the likeliest first.
    pub causes: Vec<Cause>,
    /// What it regularly does that no rule states.
    pub designs: Vec<Design>,
    /// Jumps that were read as an id's being used again.
    pub respawns: u64,
    /// Its steps are uneven, and their lengths were worked out from its velocities.
    pub has_inferred_steps: bool,
    /// How to line it up with the scene, if another way fits far better.
    pub misfit: Option<String>,
}

/// The first place at which a run leaves the reference's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Divergence {
    pub tick: u64,
    pub missile: u32,
}

/// A verdict in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Nothing happened that could be judged.
    Untested,
    Good,
    /// No fault, but angles or speeds beyond the tolerance, a missile lost as jammed, or a design that no rule states.
    Rough,
    Faulty,
}

impl Standing {
    pub fn word(self) -> &'static str {
        ["untested", "good", "rough", "faulty"][self as usize]
    }
}

impl Verdict {
    /// The model's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Degrees between its outgoing headings and the reference's, if any bounce was judged.
    pub fn angle_error(&self) -> Option<Spread> {
        [&self.telling, &self.deviations].into_iter().find_map(|all| all.spread(|deviation| deviation.angle))
    }

    /// The distances between its places of bouncing and the reference's.
    pub fn contact_error(&self) -> Option<Spread> {
        self.deviations.spread(|deviation| deviation.contact)
    }

    /// Ticks of travel by which its bounces leave a missile behind the reference's.
    pub fn lag(&self) -> Option<Spread> {
        self.deviations.spread(|deviation| deviation.lag)
    }

    /// How many faults of a kind it made.
    pub fn fault_count(&self, kind: FaultKind) -> u64 {
        self.faults.count(kind)
    }

    /// Its faults by tick, up to 2,500 of each kind.
    pub fn faults(&self) -> &[Fault] {
        &self.faults.listed
    }

    /// How many contacts and turns of a log were too coarse to judge.
    pub fn unresolved(&self) -> u64 {
        self.doubts.values().map(|&(count, _)| count).sum()
    }

    /// The name of what is to blame for one of its faults, if anything is.
    pub fn blamed(&self, fault: &Fault) -> Option<String> {
        fault.blamed().map(|object| self.world.object_name(object).into())
    }

    /// The shares by which its bounces are too fast or too slow.
    pub(crate) fn speed_error(&self) -> Option<Spread> {
        self.deviations.spread(|deviation| deviation.speed)
    }

    fn rough_speed(&self) -> Option<f64> {
        self.speed_error().map(|error| error.p95).filter(|&error| error > SPEED_TOLERANCE)
    }

    pub(crate) fn angle_from_rapier(&self) -> Option<Spread> {
        self.from_rapier.spread(|deviation| deviation.angle)
    }

    /// Whether it is game code on trial, and not one of the two solvers.
    pub(crate) fn is_rule(&self) -> bool {
        self.model.as_ref().is_none_or(|model| model.describe().family == Family::Rule)
    }

    /// What stands above a list of at most `limit` of its faults.
    pub(crate) fn fault_heading(&self, limit: usize) -> String {
        match self.faults.total() {
            total if total > limit as u64 => format!("Faults of {}, the first {limit} of {total}", self.name),
            _ => format!("Faults of {}", self.name),
        }
    }

    pub(crate) fn standing(&self, tolerance: f64) -> Standing {
        match self.angle_error() {
            _ if self.faults.total() > 0 => Standing::Faulty,
            _ if self.mishaps.jammed.count > 0 || !self.log.designs.is_empty() => Standing::Rough,
            Some(error) if error.p95 > tolerance || self.rough_speed().is_some() => Standing::Rough,
            Some(_) => Standing::Good,
            None => Standing::Untested,
        }
    }

    /// What to say before all else of a log's verdict that rests on little.
    pub(crate) fn caution(&self) -> Option<String> {
        let (judged, unresolved) = (self.deviations.count(), self.unresolved());
        let is_thin = judged > 0 && judged < FEW || unresolved > judged / 2;
        let rest = if unresolved > 0 { format!(", and {unresolved} more could not be") } else { String::new() };
        let were = if judged == 1 { "was" } else { "were" };
        (self.model.is_none() && is_thin)
            .then(|| format!("This rests on little: {} {were} judged{rest}.", figure::count(judged, "bounce")))
    }

    /// The verdict in a sentence.
    pub(crate) fn summary(&self, reference: &ModelSpec) -> String {
        let kinds: Vec<_> = self.faults.kinds().map(|(kind, count)| format!("{count} {kind}")).collect();
        let (judged, lost) = (self.deviations.count(), self.mishaps.jammed.count);
        let kinds = Vec::from_iter(kinds.into_iter().chain((lost > 0).then(|| format!("{lost} lost as jammed"))));
        let mut faults = if kinds.is_empty() { "No faults".into() } else { kinds.join(", ") };
        match self.log.designs.len() as u64 {
            0 => {}
            count => faults += &format!(", with {}", figure::count(count, "likely design")),
        }
        if self.unresolved() > 0 {
            faults += &format!(", and {} unresolved", self.unresolved());
        }
        let speed = self.rough_speed().map(|error| format!(" and {} in speed", figure::percent(error)));
        match self.angle_error().map(|error| figure::degrees(error.p95) + speed.as_deref().unwrap_or_default()) {
            Some(error) if judged == 1 => format!("{faults}; its one bounce is {error} from {reference}."),
            Some(error) => format!("{faults}; 95% of {judged} bounces are within {error} of {reference}."),
            None if kinds.is_empty() && self.unresolved() == 0 => {
                "Nothing was judged: there was no bounce to measure, and no fault.".into()
            }
            None => format!("{faults}; no bounce to measure."),
        }
    }
}

/// Gathers a [`Verdict`], tick by tick.
#[derive(Clone)]
pub(super) struct VerdictBuilder {
    verdict: Verdict,
    reference: ModelSpec,
    retried: EvenSample<Bounce>,
    worst: Vec<Bounce>,
    travel: TravelGauge,
    drawn_paths: Vec<DrawnPath>,
    /// Only what happens at the objects that fit this counts.
    only: Option<WildMatch>,
}

/// The start of one missile's path.
#[derive(Clone)]
struct DrawnPath {
    missile: u32,
    points: Vec<DVec2>,
    turns: usize,
}

impl VerdictBuilder {
    /// For a run whose missiles have these `ids`.
    pub fn new(name: String, model: Option<ModelSpec>, reference: &ModelSpec, world: &World, ids: &[u32]) -> Self {
        let verdict = Verdict {
            name,
            model,
            bounces: 0,
            unfounded: 0,
            doubts: BTreeMap::new(),
            mishaps: Mishaps::default(),
            world: World::new(crate::Scene::default()),
            deviations: Deviations::default(),
            telling: Deviations::default(),
            from_rapier: Deviations::default(),
            faults: Faults::default(),
            speed_drift: 0.0,
            cost: None,
            first_divergence: None,
            travel: None,
            follows: None,
            log: LogFacts::default(),
            worst: Vec::new(),
            paths: Vec::new(),
        };
        let drawn = DRAWN_MISSILES.min(ids.len() as u64) as usize;
        let path =
            |index| DrawnPath { missile: ids[(2 * index + 1) * ids.len() / (2 * drawn)], points: vec![], turns: 0 };
        Self {
            verdict,
            reference: reference.clone(),
            retried: EvenSample::new(if *reference == ModelSpec::SWEPT { RETRIED } else { RETRIED_FOR_REFERENCE }),
            worst: Vec::new(),
            travel: TravelGauge::new(world.scene()),
            drawn_paths: (0..drawn).map(path).collect(),
            only: None,
        }
    }

    pub fn limit_to(&mut self, pattern: Option<&str>) {
        self.only = pattern.map(WildMatch::new);
    }

    fn counts(&self, world: &World, object: Option<Object>) -> bool {
        self.only.as_ref().is_none_or(|only| object.is_some_and(|object| only.matches(&world.object_name(object))))
    }

    pub fn faults(&self) -> &[Fault] {
        self.verdict.faults()
    }

    pub fn note_mishaps(&mut self, mishaps: &Mishaps) {
        self.verdict.mishaps.clone_from(mishaps);
    }

    pub fn note_log(&mut self, facts: LogFacts) {
        self.verdict.log = facts;
    }

    /// Takes in an edit.
    pub fn measure_scene(&mut self, world: &World) {
        self.travel = TravelGauge::new(world.scene());
    }

    /// Notes a divergence, if it is the first.
    pub fn diverged(&mut self, divergence: Divergence) {
        self.verdict.first_divergence.get_or_insert(divergence);
    }

    /// The verdict if the run were to end with `last`, without what takes another model's run.
    pub fn so_far(&self, world: &World, last: &Findings) -> Verdict {
        let mut verdict = Verdict { world: world.clone(), ..self.verdict.clone() };
        last.faults.iter().for_each(|&fault| verdict.faults.push(fault));
        verdict.faults.listed.sort_by_key(|fault| (fault.tick, fault.missile));
        verdict
    }

    /// Ends the drawing of a missile that has been put somewhere, or starts it there if it has yet to turn.
    pub fn break_path(&mut self, missile: u32) {
        for path in self.drawn_paths.iter_mut().filter(|path| path.missile == missile) {
            if path.turns == 0 { path.points.clear() } else { path.turns = DRAWN_TURNS }
        }
    }

    /// Notes `events`, and where they left the `living` missiles, which are in order of id.
    pub fn observe(&mut self, world: &World, events: &[Event], living: &[Missile]) {
        let is_counted = |event: &&Event| event.kind == EventKind::Bounce && self.counts(world, Some(event.object));
        self.verdict.bounces += events.iter().filter(is_counted).count() as u64;
        self.verdict.travel =
            self.travel.highest(living, world.dt()).into_iter().chain(self.verdict.travel).reduce(f64::max);
        let open = |path: &DrawnPath| path.turns < DRAWN_TURNS && path.points.len() < DRAWN_POINTS;
        for path in self.drawn_paths.iter_mut().filter(|path| open(path)) {
            for event in events.iter().filter(|event| event.missile == path.missile).take(DRAWN_TURNS) {
                path.points.push(event.position);
                path.turns += usize::from(matches!(event.kind, EventKind::Bounce | EventKind::Collide));
            }
            if let (Ok(index), true) = (living.binary_search_by_key(&path.missile, |it| it.id), open(path)) {
                path.points.push(living[index].position);
            }
        }
    }

    pub fn record(&mut self, world: &World, findings: &Findings) {
        let faults = Vec::from_iter(findings.faults.iter().filter(|fault| self.counts(world, fault.blamed())));
        // A model's edges are carom's own, and their exact bounces would only flatter its figures.
        let is_own = |bounce: &Bounce| bounce.object != Object::Arena || self.verdict.model.is_none();
        let bounces =
            Vec::from_iter(findings.bounces.iter().filter(|it| is_own(it) && self.counts(world, Some(it.object))));
        let verdict = &mut self.verdict;
        findings
            .unresolved
            .iter()
            .for_each(|&(_, tick, doubt)| verdict.doubts.entry(doubt).or_insert((0, tick)).0 += 1);
        verdict.unfounded += findings.unfounded;
        verdict.speed_drift = verdict.speed_drift.max(findings.speed_drift);
        faults.into_iter().for_each(|&fault| verdict.faults.push(fault));
        for bounce in bounces {
            let deviation = bounce.error();
            verdict.deviations.push(deviation);
            if bounce.object != Object::Arena || deviation.angle > UNSEEN_ANGLE {
                verdict.telling.push(deviation);
            }
            let rank = self.worst.partition_point(|worse| worse.error().angle >= deviation.angle);
            let is_repeat = |worse: &Bounce| (worse.error().angle - deviation.angle).abs() < SAME_ANGLE;
            if rank < CLOSEUPS && deviation.angle > UNSEEN_ANGLE && !self.worst.iter().any(is_repeat) {
                self.worst.insert(rank, bounce.clone());
                self.worst.truncate(CLOSEUPS);
            }
            self.retried.push(bounce.clone());
        }
    }

    pub fn finish(self, world: &World) -> Verdict {
        let mut verdict = Verdict { world: world.clone(), ..self.verdict };
        let against_exact = self.reference == ModelSpec::SWEPT;
        let rapier = if against_exact { &ModelSpec::RAPIER } else { &self.reference };
        let retry = |bounce| {
            let closeup = Closeup::new(world, bounce);
            let theirs = closeup.under(rapier);
            (closeup, theirs)
        };
        let gap = |(closeup, theirs): &(Closeup, Option<BodyState>)| theirs.map(|it| closeup.bounce.deviation_from(it));
        let mut retried: Vec<_> = self.retried.kept.into_par_iter().map(retry).collect();
        retried.iter().filter_map(gap).for_each(|deviation| verdict.from_rapier.push(deviation));
        if verdict.model.is_none() {
            let sample = retried.iter().map(|(closeup, _)| closeup).step_by(retried.len() / TRIED_FOR_FOLLOWS + 1);
            let judged = verdict.deviations.count() as f64;
            verdict.follows = Follows::of(&Vec::from_iter(sample), judged / (judged + verdict.unfounded as f64));
        }
        if against_exact {
            verdict.worst = self.worst.into_iter().map(retry).collect();
        } else {
            let angle = |pair: &(Closeup, Option<BodyState>)| gap(pair).map_or(0.0, |deviation| deviation.angle);
            retried.sort_by(|one, other| angle(other).total_cmp(&angle(one)));
            retried.truncate(retried.partition_point(|pair| angle(pair) > UNSEEN_ANGLE).min(CLOSEUPS));
            (verdict.worst, verdict.deviations) = (retried, verdict.from_rapier.clone());
            verdict.telling = Deviations::default();
        }
        verdict.faults.listed.sort_by_key(|fault| (fault.tick, fault.missile));
        verdict.paths = self.drawn_paths.into_iter().map(|path| path.points).collect();
        verdict
    }
}
