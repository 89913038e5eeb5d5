//! The player and the shield. Durations are in ticks, at 60 a second.

use glam::DVec2;

const START_LIVES: u32 = 3;
const MAX_LIVES: u32 = 5;
/// How long the player cannot be hurt again.
const GRACE: u32 = 100;
/// Places are kept to this many to the unit, which keeps a replay's numbers short.
const PRECISION: f64 = 100.0;

/// What the player is asking for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// Which way to move, as a share of full speed.
    pub heading: DVec2,
    pub raise: bool,
}

/// The state of the shield.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    Ready,
    Raised { ticks: u32 },
    Cooling { ticks_left: u32 },
}

impl Guard {
    pub const RADIUS: f64 = 1.4;
    const DURATION: u32 = 24;
    /// A parry is perfect if the shield went up fewer than this many ticks ago.
    const PERFECT: u32 = 8;
    /// The wait after a shield that met nothing, and after one that did.
    const COOLDOWN: u32 = 45;
    const SHORT_COOLDOWN: u32 = 12;

    /// Whether a parry now would be perfect.
    pub fn is_fresh(self) -> bool {
        matches!(self, Self::Raised { ticks } if ticks < Self::PERFECT)
    }

    /// How much of its time a raised shield has left, or how far a lowered one has recovered, from 0 to 1.
    pub fn charge(self) -> f64 {
        match self {
            Self::Ready => 1.0,
            Self::Raised { ticks } => 1.0 - f64::from(ticks) / f64::from(Self::DURATION),
            Self::Cooling { ticks_left } => 1.0 - f64::from(ticks_left) / f64::from(Self::COOLDOWN),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Player {
    pub position: DVec2,
    /// Where it was a tick ago.
    pub previous: DVec2,
    pub guard: Guard,
    pub lives: u32,
    /// Ticks until it can be hurt again.
    pub grace: u32,
    /// Whether the shield has met a missile since it went up.
    parried: bool,
}

impl Player {
    pub const RADIUS: f64 = 0.35;
    /// How far it goes in a tick at full speed.
    pub const STRIDE: f64 = 0.18;

    pub(super) fn new() -> Self {
        let position = DVec2::ZERO;
        Self { position, previous: position, guard: Guard::Ready, lives: START_LIVES, grace: 0, parried: false }
    }

    /// Makes one tick. `nearest_free` keeps it out of solids.
    pub(super) fn steer(&mut self, controls: Controls, nearest_free: impl Fn(DVec2) -> DVec2) {
        let wanted = self.position + controls.heading.clamp_length_max(1.0) * Self::STRIDE;
        self.previous = self.position;
        self.position = (nearest_free(wanted) * PRECISION).round() / PRECISION;
        self.grace = self.grace.saturating_sub(1);
        self.guard = match self.guard {
            Guard::Ready if controls.raise => Guard::Raised { ticks: 0 },
            Guard::Raised { ticks } if ticks + 1 < Guard::DURATION => Guard::Raised { ticks: ticks + 1 },
            Guard::Raised { .. } => {
                let parried = std::mem::take(&mut self.parried);
                Guard::Cooling { ticks_left: if parried { Guard::SHORT_COOLDOWN } else { Guard::COOLDOWN } }
            }
            Guard::Ready | Guard::Cooling { ticks_left: 1 } => Guard::Ready,
            Guard::Cooling { ticks_left } => Guard::Cooling { ticks_left: ticks_left - 1 },
        };
    }

    /// Notes a parry, and returns whether it was perfect.
    pub(super) fn parry(&mut self) -> bool {
        self.parried = true;
        self.guard.is_fresh()
    }

    /// Takes a life, unless one was just taken. Returns whether it did.
    pub(super) fn hurt(&mut self) -> bool {
        let exposed = self.grace == 0 && self.lives > 0;
        if exposed {
            (self.lives, self.grace) = (self.lives - 1, GRACE);
        }
        exposed
    }

    pub(super) fn gain_life(&mut self) {
        if (1..MAX_LIVES).contains(&self.lives) {
            self.lives += 1;
        }
    }
}
