//! The ways in which game code bounces a ball, and what can be done about each.

use super::Target;
use crate::model::{Family, ModelSpec};
use crate::scene::Choice;

/// How a game's code bounces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Habit {
    /// A mirror, as an overlap begins. A script is taken to be of this kind.
    #[default]
    Trigger,
    Flip,
    MoveAndCollide,
    Ray,
}

impl Choice for Habit {
    const CHOICES: &[(&str, Self)] = &[
        ("trigger", Self::Trigger),
        ("flip", Self::Flip),
        ("move-and-collide", Self::MoveAndCollide),
        ("ray", Self::Ray),
    ];

    fn label(self) -> &'static str {
        match self {
            Self::Trigger => "Mirrors as an overlap begins",
            Self::Flip => "Negates vx or vy on overlap",
            Self::MoveAndCollide => "Moves to the contact and mirrors",
            Self::Ray => "Casts a ray from its centre",
        }
    }
}

impl Habit {
    /// How someone whose engine carom does not know finds their rule.
    pub const TEST: &str = "\
        find your rule in the code that runs when the ball meets something: a mirror in an overlap callback is trigger, \
        negating vx or vy is flip, stopping at the contact is move-and-collide, and a line test is ray. Or log the \
        ball's position on each tick, and open the log over its scene, or give it to `carom compare --trace`, which \
        names the model that it follows";

    /// `None` for a model that is not game code.
    pub fn of(model: &ModelSpec) -> Option<Self> {
        let named = Self::CHOICES.iter().find(|(name, _)| *name == model.base_name()).map(|&(_, habit)| habit);
        (model.describe().family == Family::Rule).then(|| named.unwrap_or_default())
    }

    /// With no remedy.
    pub fn model(self) -> ModelSpec {
        self.word().parse().expect("each is a built-in model")
    }

    /// The switches that are worth trying against a target. Off a flat one, a normal that is found better is no other.
    pub fn switches(self, target: Target) -> &'static [&'static str] {
        match (self, target) {
            (Self::Trigger, Target::Shield) => &["approach", "normal", "rewind", "substeps"],
            (Self::Flip, Target::Seam) => &["approach", "once", "substeps"],
            (Self::Trigger | Self::Flip, _) => &["approach", "substeps"],
            (Self::MoveAndCollide | Self::Ray, _) => &[],
        }
    }

    /// What it gets wrong that no angle and no miss shows.
    pub fn flaw(self) -> Option<&'static str> {
        match self {
            Self::Trigger | Self::Flip => None,
            Self::MoveAndCollide => {
                Some("Each bounce drops the rest of its tick, so the ball stutters and falls behind.")
            }
            Self::Ray => Some("The ball sinks in to its centre before it turns."),
        }
    }

    /// What it takes for such code to bounce exactly, where that is less than a new test.
    pub fn way_to_exact(self) -> Option<&'static str> {
        match self {
            Self::Trigger | Self::Flip => None,
            Self::MoveAndCollide => Some("mirror what is left of the move too, and cast again"),
            Self::Ray => Some("cast a circle of the ball's radius in place of the ray"),
        }
    }
}
