//! The known mistakes that may explain a log. Each is a hypothesis in a file of its own, tried against the evidence.

mod bounce_threshold;
mod damping;
mod double_flip;
mod dropped_remainder;
mod energy_gain;
mod flips_while_inside;
mod ray_without_radius;
mod solved_velocity;
mod whole_pixels;
mod wrong_mirror;

use glam::DVec2;

pub(super) use self::bounce_threshold::threshold;
pub(super) use self::whole_pixels::Pace;
use super::verdict::LogFacts;
use super::{Fault, FaultKind, Turn};
use crate::world::{Object, World};

/// Where two explain as much, the earlier is named first.
const MISTAKES: [Mistake; 10] = [
    wrong_mirror::MISTAKE,
    flips_while_inside::MISTAKE,
    double_flip::MISTAKE,
    ray_without_radius::MISTAKE,
    whole_pixels::MISTAKE,
    bounce_threshold::MISTAKE,
    solved_velocity::MISTAKE,
    energy_gain::MISTAKE,
    damping::MISTAKE,
    dropped_remainder::MISTAKE,
];

/// What a log has shown.
pub(super) struct Evidence<'a> {
    pub turns: &'a [Turn],
    pub faults: &'a [Fault],
    pub facts: &'a LogFacts,
    pub world: &'a World,
}

/// A mistake that games are known to make.
#[derive(Clone, Copy, Debug)]
struct Mistake {
    name: &'static str,
    test: fn(&Evidence<'_>) -> Option<Finding>,
    /// How to mend it in any engine.
    fix: &'static str,
    /// The same in an engine's own words, by the words that its name may hold.
    fixes: &'static [(&'static [&'static str], &'static str)],
}

/// A log's support for a mistake.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    /// A sentence.
    pub evidence: String,
    /// The share of the chances to show it that do.
    share: f64,
    /// The fault that it amounts to, if it is one.
    kind: Option<FaultKind>,
    /// Where it first shows.
    pub tick: u64,
    pub missile: u32,
    pub object: Option<Object>,
    pub position: DVec2,
}

impl Finding {
    fn at(turn: &Turn, kind: Option<FaultKind>, share: f64, evidence: String) -> Self {
        let Turn { tick, missile, object, after, .. } = *turn;
        Self { evidence, share, kind, tick, missile, object: Some(object), position: after.position }
    }
}

/// A mistake that a log supports.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    mistake: Mistake,
    pub finding: Finding,
}

impl Cause {
    /// Its name in JSON.
    pub fn name(&self) -> &'static str {
        self.mistake.name
    }

    /// How to mend it, in the words of the `engine` if that is known.
    pub fn fix(&self, engine: Option<&str>) -> &'static str {
        let engine = engine.unwrap_or_default().to_lowercase();
        let own = self.mistake.fixes.iter().find(|(names, _)| names.iter().any(|name| engine.contains(name)));
        own.map_or(self.mistake.fix, |own| own.1)
    }

    /// The fault that it amounts to, if it is one.
    pub fn fault(&self) -> Option<Fault> {
        let Finding { kind, tick, missile, object, position, .. } = self.finding;
        Some(Fault::new(kind?, tick, missile, object, position))
    }
}

/// The mistakes that the evidence supports: those that are faults first, and then the likeliest.
pub(super) fn find(evidence: &Evidence<'_>) -> Vec<Cause> {
    let tried = |mistake: Mistake| Some(Cause { mistake, finding: (mistake.test)(evidence)? });
    let mut causes = Vec::from_iter(MISTAKES.into_iter().filter_map(tried));
    causes.sort_by_key(|Cause { finding, .. }| (finding.kind.is_none(), (-4.0 * finding.share).round() as i64));
    causes
}

/// The first of the turns that have a `chance` to show a mistake and do `show` it, with how many do and of how many.
/// `None` unless that is four in five.
fn mostly(
    turns: &[Turn],
    chance: impl Fn(&Turn) -> bool,
    show: impl Fn(&Turn) -> bool,
) -> Option<(&Turn, usize, usize)> {
    let chances = Vec::from_iter(turns.iter().filter(|turn| chance(turn)));
    let shown = Vec::from_iter(chances.iter().filter(|turn| show(turn)));
    (5 * shown.len() >= 4 * chances.len()).then_some((**shown.first()?, shown.len(), chances.len()))
}

const BOX2D: &[&str] = &["box2d", "planck", "love"];
const CHIPMUNK: &[&str] = &["pymunk", "chipmunk"];
