//! What a scene's reactions have come to, and what its balls are called.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Layer, World};
use crate::scene::Hue;

/// How a round stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scoreboard {
    /// The points so far.
    pub score: f64,
    /// How it ended and at what time, if it has. No control or reaction works after that.
    pub outcome: Option<(Outcome, f64)>,
    /// The balls that have finished, in order.
    pub finishers: Vec<Finisher>,
    /// One for each of the scene's reactions.
    pub(crate) reactions: Vec<ReactionCount>,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Outcome {
    Won,
    Lost,
}

/// A ball that has finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finisher {
    /// Its id.
    pub missile: u32,
    /// Seconds since the start.
    pub time: f64,
}

/// What one reaction has seen and done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReactionCount {
    /// Its occasions so far or, if it waits for a score, the highest that there has been.
    pub occasions: u64,
    pub last_fired: Option<f64>,
    /// It has had its one go, or was found to feed itself.
    pub is_spent: bool,
}

impl Outcome {
    /// What files and reports call it.
    pub fn name(self) -> &'static str {
        if self == Self::Won { "won" } else { "lost" }
    }
}

/// As in `score 450, won, finishers 2 0 1`. It has no times, so that it can be compared within a tolerance.
impl fmt::Display for Scoreboard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "score {}, {}", self.score, self.outcome.map_or("not over", |(outcome, _)| outcome.name()))?;
        out.write_str(if self.finishers.is_empty() { "" } else { ", finishers" })?;
        self.finishers.iter().try_for_each(|finisher| write!(out, " {}", finisher.missile))
    }
}

impl Scoreboard {
    /// The time at which the reaction at this index last did its deed.
    pub fn last_fired(&self, reaction: usize) -> Option<f64> {
        self.reactions.get(reaction)?.last_fired
    }

    /// How many occasions it has had, towards its `count`.
    pub fn occasions(&self, reaction: usize) -> u64 {
        self.reactions.get(reaction).map_or(0, |count| count.occasions)
    }
}

/// What is known of a ball beside its flight. It outlasts the ball.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Badge {
    /// It may be empty.
    pub name: String,
    /// Its colour, if it has one of its own.
    pub color: Option<Hue>,
    /// Its radius, mass and layer, for a portal to bring it back with.
    pub(crate) body: (f64, f64, Layer),
}

/// Each badge by the first id that wears it. It holds until the next, so a volley costs one entry.
pub(super) type Badges = BTreeMap<u32, Badge>;

impl World {
    /// How the round stands.
    pub fn scoreboard(&self) -> &Scoreboard {
        &self.scoreboard
    }

    pub(crate) fn scoreboard_mut(&mut self) -> &mut Scoreboard {
        Arc::make_mut(&mut self.scoreboard)
    }

    /// A missile's name and colour. A run that has no name, colour or reaction keeps none.
    pub fn badge(&self, missile: u32) -> Option<&Badge> {
        self.badges.range(..=missile).next_back().map(|(_, badge)| badge)
    }

    /// A missile's name, which is empty if it has none.
    pub(crate) fn ball_name(&self, missile: u32) -> &str {
        self.badge(missile).map_or("", |badge| &badge.name)
    }

    /// Gives a badge to the newest missile, and to those after it until another is given.
    pub(crate) fn pin_badge(&mut self, missile: u32, badge: Badge) {
        let is_plain = badge.name.is_empty() && badge.color.is_none() && self.scene.reactions.is_empty();
        if self.badge(missile).map_or(!is_plain, |last| *last != badge) {
            Arc::make_mut(&mut self.badges).insert(missile, badge);
        }
    }

    /// Changes the badge of one missile alone.
    pub(crate) fn change_badge(&mut self, missile: u32, change: impl FnOnce(&mut Badge)) {
        let Some(old) = self.badge(missile).cloned() else { return };
        let mut new = old.clone();
        change(&mut new);
        if new != old {
            let badges = Arc::make_mut(&mut self.badges);
            badges.insert(missile, new);
            badges.entry(missile.saturating_add(1)).or_insert(old);
        }
    }

    /// The same world for missiles that are numbered from 0 again.
    pub(crate) fn without_badges(&self) -> Self {
        Self { badges: Arc::default(), ..self.clone() }
    }
}
