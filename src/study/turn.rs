//! What a log shows of one turn, and why another could not be judged.

use glam::DVec2;

use super::{BodyState, FaultKind};
use crate::world::Object;

/// A turn that a log shows at a solid: the evidence from which rules are learnt and causes are named.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub tick: u64,
    pub missile: u32,
    pub object: Object,
    pub radius: f64,
    pub incoming: DVec2,
    /// The missile just after.
    pub after: BodyState,
    /// Where its path first touched the solid, and the seconds that were then left of the tick.
    pub entry: (DVec2, f64),
    /// It turned as the tick ended.
    pub is_at_row: bool,
    /// How deep it was in the solid.
    pub depth: f64,
    pub normal: DVec2,
    /// The solid's velocity there.
    pub surface: DVec2,
    /// That velocity along the surface, even for a paddle that is only put in place.
    pub slide: DVec2,
    pub restitution: f64,
    pub friction: f64,
    /// The restitution was given, and is no mere default.
    pub states_restitution: bool,
    /// On a long face of a box or wall: the way along it, and how far that way the missile was, in half lengths.
    pub face: Option<(DVec2, f64)>,
    /// The speed that the engine's arithmetic and the log's rounding can account for.
    pub noise: f64,
    /// The speed by which the facets of the engine's ball may have changed its rebound.
    pub scatter: f64,
    /// If it scatters and is held to a speed, the share by which its push is stronger than the rules give.
    pub bias: Option<f64>,
    /// One solid made it, whose own motion is beyond doubt.
    pub is_plain: bool,
    /// Nothing in the scene lets it add energy.
    pub is_passive: bool,
    /// The degrees, and the speed, by which it is outside all that the rules allow.
    pub miss: (f64, f64),
    pub fault: Option<FaultKind>,
}

impl Turn {
    /// The speed at which it came at the solid.
    pub fn approach(&self) -> f64 {
        (self.surface - self.incoming).dot(self.normal)
    }

    /// The speed at which it left the solid.
    pub fn exit(&self) -> f64 {
        (self.after.velocity - self.surface).dot(self.normal)
    }

    /// Its speeds along the surface, before and after.
    pub fn slides(&self) -> [f64; 2] {
        [self.incoming, self.after.velocity].map(|velocity| (velocity - self.surface).dot(self.normal.perp()))
    }

    /// Whether it should clearly have rebounded.
    pub fn is_firm(&self) -> bool {
        self.is_plain && self.restitution * self.approach() > 2.0 * self.noise
    }

    /// Whether it kept its slide and lost its bounce.
    pub fn is_dead(&self) -> bool {
        let [before, after] = self.slides();
        let slack = self.noise + 0.05 * self.approach();
        self.exit() <= slack && (after - before).abs() <= slack + 2.0 * self.friction * self.approach()
    }
}

/// Why a contact or a turn cannot be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    NoVelocity,
    Several,
    Crowded,
    Struck,
    Shape,
}

impl Doubt {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["no_velocity", "several_contacts", "crowded", "struck", "shape"][self as usize]
    }

    /// What happened, and what to log so that it can be judged.
    pub fn explained(self) -> (&'static str, &'static str) {
        match self {
            Self::NoVelocity => ("the positions do not show the velocity", "log velocities"),
            Self::Several => ("one tick may hold several contacts", "log every substep, or more digits"),
            Self::Crowded => ("other missiles were in reach", "log every substep, with each missile's mass"),
            Self::Struck => {
                ("a missile left far faster than anything that it met", "mark that line with \"jump\": true")
            }
            Self::Shape => ("a square ball met a curve or a slope", "log it with a radius, if it bounces as a disc"),
        }
    }
}
