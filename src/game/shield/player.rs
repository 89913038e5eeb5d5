//! The player, the shield and the score. Durations are in ticks, at 60 a second.

use glam::DVec2;

use super::Rules;

const MAX_LIVES: u32 = 5;
/// How long the player cannot be hurt again.
const INVULNERABLE_TICKS: u32 = 100;
/// Places are kept to this many to the unit, which keeps a replay's numbers short.
pub(super) const PRECISION: f64 = 100.0;
/// Points for a plain hit.
const HIT: u64 = 100;

/// What the player is asking for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// Which way to move, as a share of full speed.
    pub heading: DVec2,
    pub raise: bool,
}

/// What the player does in a tick: all that a replay must hold for the game to follow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub to: DVec2,
    pub raise: bool,
}

/// How well a raise suits the shot that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Perfect,
    Good,
    /// The shield blocks the shot, and does not send it back.
    Early,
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
    /// The wait after a shield that met nothing.
    const COOLDOWN: u32 = 45;

    pub fn has_just_risen(self) -> bool {
        self == Self::Raised { ticks: 0 }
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
    has_met_shot: bool,
    /// Ticks until it has rested from meeting nothing. They do not pass while it is up.
    fatigue: u32,
    rules: &'static Rules,
}

impl Player {
    pub const START_LIVES: u32 = 3;
    pub const RADIUS: f64 = 0.35;
    /// How far it goes in a tick at full speed.
    pub const STRIDE: f64 = 0.18;

    pub(super) fn new(rules: &'static Rules) -> Self {
        let position = DVec2::ZERO;
        Self {
            position,
            previous: position,
            shield: ShieldState::Ready,
            lives: Self::START_LIVES,
            invulnerable: 0,
            has_met_shot: false,
            fatigue: 0,
            rules,
        }
    }

    /// What would come of a shot that met the shield now, if it is up.
    pub fn timing(&self) -> Option<Timing> {
        let ShieldState::Raised { ticks } = self.shield else { return None };
        Some(self.timing_after(ticks))
    }

    /// What would come of a shot that met the shield so many ticks after it went up.
    pub(super) fn timing_after(&self, ticks: u32) -> Timing {
        match ticks {
            _ if self.is_tired() || ticks >= self.rules.parry_window => Timing::Early,
            _ if ticks >= self.rules.perfect_window => Timing::Good,
            _ => Timing::Perfect,
        }
    }

    pub fn is_tired(&self) -> bool {
        self.fatigue > 0
    }

    pub fn can_raise(&self) -> bool {
        self.shield == ShieldState::Ready || (self.has_met_shot && self.rules.recovery == 0)
    }

    /// What it does when it is asked for `controls`. `nearest_free` keeps it out of bodies.
    pub(super) fn plan(&self, controls: Controls, nearest_free: impl Fn(DVec2) -> DVec2) -> Move {
        let wanted = self.position + controls.heading.clamp_length_max(1.0) * Self::STRIDE;
        // Adding zero turns -0.0 into 0.0, as the text of a run does.
        Move { to: (nearest_free(wanted) * PRECISION).round() / PRECISION + DVec2::ZERO, raise: controls.raise }
    }

    /// Makes one tick.
    pub(super) fn make(&mut self, next: Move) {
        (self.previous, self.position) = (self.position, next.to);
        self.invulnerable = self.invulnerable.saturating_sub(1);
        let cooling = |ticks_left| match ticks_left {
            0 => ShieldState::Ready,
            _ => ShieldState::Cooling { ticks_left },
        };
        self.shield = match self.shield {
            _ if next.raise && self.can_raise() => ShieldState::Raised { ticks: 0 },
            ShieldState::Ready => ShieldState::Ready,
            ShieldState::Raised { ticks } if ticks + 1 < ShieldState::DURATION => {
                ShieldState::Raised { ticks: ticks + 1 }
            }
            ShieldState::Raised { .. } if self.has_met_shot => cooling(self.rules.recovery),
            ShieldState::Raised { .. } => cooling(ShieldState::COOLDOWN),
            ShieldState::Cooling { ticks_left } => cooling(ticks_left - 1),
        };
        self.fatigue = match self.shield {
            ShieldState::Ready => self.fatigue.saturating_sub(1),
            ShieldState::Cooling { .. } => self.rules.rest,
            ShieldState::Raised { .. } => self.fatigue,
        };
        self.has_met_shot &= matches!(self.shield, ShieldState::Raised { ticks: 1.. });
    }

    /// Notes that a shot has met the shield.
    pub(super) fn meet_shot(&mut self) -> Timing {
        let timing = self.timing().unwrap_or(Timing::Early);
        (self.has_met_shot, self.fatigue) = (true, 0);
        timing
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
    pub const MAX_MULTIPLIER: u64 = 8;

    /// What every hit is multiplied by.
    pub fn multiplier(self) -> u64 {
        (1 + self.streak).min(Self::MAX_MULTIPLIER)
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
