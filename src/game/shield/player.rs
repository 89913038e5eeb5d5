//! The player, the shield and the score. Durations are in ticks, at 60 a second.

use glam::DVec2;

const START_LIVES: u32 = 3;
const MAX_LIVES: u32 = 5;
/// How long the player cannot be hurt again.
const INVULNERABLE_TICKS: u32 = 100;
/// Places are kept to this many to the unit, which keeps a replay's numbers short.
const PRECISION: f64 = 100.0;
/// Points for a plain hit.
const HIT: u64 = 100;
const MAX_MULTIPLIER: u64 = 8;

/// What the player is asking for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// Which way to move, as a share of full speed.
    pub heading: DVec2,
    pub raise: bool,
}

/// The state of the shield.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShieldState {
    Ready,
    Raised { ticks: u32 },
    Cooling { ticks_left: u32 },
}

impl ShieldState {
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
    pub shield: ShieldState,
    pub lives: u32,
    /// Ticks until it can be hurt again.
    pub invulnerable: u32,
    /// Whether the shield has met a missile since it went up.
    parried: bool,
}

impl Player {
    pub const RADIUS: f64 = 0.35;
    /// How far it goes in a tick at full speed.
    pub const STRIDE: f64 = 0.18;

    pub(super) fn new() -> Self {
        let position = DVec2::ZERO;
        Self {
            position,
            previous: position,
            shield: ShieldState::Ready,
            lives: START_LIVES,
            invulnerable: 0,
            parried: false,
        }
    }

    /// Makes one tick. `nearest_free` keeps it out of bodies.
    pub(super) fn steer(&mut self, controls: Controls, nearest_free: impl Fn(DVec2) -> DVec2) {
        let wanted = self.position + controls.heading.clamp_length_max(1.0) * Self::STRIDE;
        self.previous = self.position;
        self.position = (nearest_free(wanted) * PRECISION).round() / PRECISION;
        self.invulnerable = self.invulnerable.saturating_sub(1);
        self.shield = match self.shield {
            ShieldState::Ready if controls.raise => ShieldState::Raised { ticks: 0 },
            ShieldState::Raised { ticks } if ticks + 1 < ShieldState::DURATION => {
                ShieldState::Raised { ticks: ticks + 1 }
            }
            ShieldState::Raised { .. } => {
                let parried = std::mem::take(&mut self.parried);
                ShieldState::Cooling {
                    ticks_left: if parried { ShieldState::SHORT_COOLDOWN } else { ShieldState::COOLDOWN },
                }
            }
            ShieldState::Ready | ShieldState::Cooling { ticks_left: 1 } => ShieldState::Ready,
            ShieldState::Cooling { ticks_left } => ShieldState::Cooling { ticks_left: ticks_left - 1 },
        };
    }

    /// Notes a parry, and returns whether it was perfect.
    pub(super) fn parry(&mut self) -> bool {
        self.parried = true;
        self.shield.is_fresh()
    }

    /// Takes a life, unless one was just taken. Returns whether it did.
    pub(super) fn hurt(&mut self) -> bool {
        let exposed = self.invulnerable == 0 && self.lives > 0;
        if exposed {
            (self.lives, self.invulnerable) = (self.lives - 1, INVULNERABLE_TICKS);
        }
        exposed
    }

    pub(super) fn gain_life(&mut self) {
        if (1..MAX_LIVES).contains(&self.lives) {
            self.lives += 1;
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub points: u64,
    /// Perfect or banked hits since the player was last hurt.
    streak: u64,
}

impl Score {
    /// What every hit is multiplied by.
    pub fn multiplier(self) -> u64 {
        (1 + self.streak).min(MAX_MULTIPLIER)
    }

    /// Scores a hit by a missile that has bounced `banks` times since it was parried, and returns its worth.
    pub(super) fn hit(&mut self, perfect: bool, banks: u32) -> u64 {
        let worth = HIT * (1 + u64::from(perfect)) * (1 + u64::from(banks)) * self.multiplier();
        self.points += worth;
        self.streak += u64::from(perfect || banks > 0);
        worth
    }

    pub(super) fn break_streak(&mut self) {
        self.streak = 0;
    }
}
