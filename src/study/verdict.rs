//! All that one run showed about one model.

use glam::DVec2;
use rayon::prelude::*;

use super::follows::Follows;
use super::tally::EvenSample;
use super::travel::TravelGauge;
use super::{BodyState, Bounce, Closeup, Deviations, Fault, FaultKind, Faults, Findings, Spread, figure};
use crate::model::{Family, ModelSpec};
use crate::world::{Event, EventKind, Missile, World};

/// Bounces that are tried again under Rapier, at most: to say how far it is, and when it is the reference.
const RETRIED: usize = 512;
const RETRIED_FOR_REFERENCE: usize = 16_384;
/// The share by which 95% of a good model's bounces may be too fast or too slow.
const SPEED_TOLERANCE: f64 = 0.03;
/// The bounces of a log that are tried under each built-in model, at most.
const TRIED_FOR_FOLLOWS: usize = 128;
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
    /// From the reference.
    pub(crate) deviations: Deviations,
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
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LogFacts {
    /// The share of its speed that a missile loses in a second, as a rate.
    pub drag: Option<f64>,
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
    /// No fault, but angles or speeds beyond the tolerance.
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
        self.deviations.spread(|deviation| deviation.angle)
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
        match self.deviations.spread(|deviation| deviation.sure_angle) {
            _ if self.faults.total() > 0 => Standing::Faulty,
            Some(error) if error.p95 > tolerance || self.rough_speed().is_some() => Standing::Rough,
            Some(_) => Standing::Good,
            None => Standing::Untested,
        }
    }

    /// The verdict in a sentence.
    pub(crate) fn summary(&self, reference: &ModelSpec) -> String {
        let kinds: Vec<_> = self.faults.kinds().map(|(kind, count)| format!("{count} {kind}")).collect();
        let faults = if kinds.is_empty() { "No faults".into() } else { kinds.join(", ") };
        let judged = self.deviations.count();
        let speed = self.rough_speed().map(|error| format!(" and {} in speed", figure::percent(error)));
        match self.angle_error().map(|error| figure::degrees(error.p95) + speed.as_deref().unwrap_or_default()) {
            Some(error) if judged == 1 => format!("{faults}; its one bounce is {error} from {reference}."),
            Some(error) => format!("{faults}; 95% of {judged} bounces are within {error} of {reference}."),
            None if kinds.is_empty() => "Nothing was judged: there was no bounce to measure, and no fault.".into(),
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
            deviations: Deviations::default(),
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
        }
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
    pub fn so_far(&self, last: &Findings) -> Verdict {
        let mut verdict = self.verdict.clone();
        last.faults.iter().for_each(|&fault| verdict.faults.push(fault));
        verdict.faults.listed.sort_by_key(|fault| (fault.tick, fault.missile));
        verdict
    }

    /// Notes `events`, and where they left the `living` missiles, which are in order of id.
    pub fn observe(&mut self, world: &World, events: &[Event], living: &[Missile]) {
        self.verdict.bounces += events.iter().filter(|event| event.kind == EventKind::Bounce).count() as u64;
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

    pub fn record(&mut self, findings: &Findings) {
        let verdict = &mut self.verdict;
        verdict.unfounded += findings.unfounded;
        verdict.speed_drift = verdict.speed_drift.max(findings.speed_drift);
        findings.faults.iter().for_each(|&fault| verdict.faults.push(fault));
        for bounce in &findings.bounces {
            let deviation = bounce.error();
            verdict.deviations.push(deviation);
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
        let mut verdict = self.verdict;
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
        }
        verdict.faults.listed.sort_by_key(|fault| (fault.tick, fault.missile));
        verdict.paths = self.drawn_paths.into_iter().map(|path| path.points).collect();
        verdict
    }
}
