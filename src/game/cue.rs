//! Game events for effects and sound. They flow one way, so neither can change the simulation.

use glam::DVec2;

/// A moment worth seeing or hearing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub kind: CueKind,
    pub position: DVec2,
    /// A bounce's normal or a shot's heading; zero where no direction stands out.
    pub direction: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CueKind {
    Fired,
    /// The `chain`th bounce of one missile, from 1.
    Bounced {
        chain: u32,
    },
    /// A missile ran out of bounces or time.
    Spent,
    /// A hazard took a missile.
    Burnt,
    Gem,
    Target,
    Won,
    Lost,
    ShieldRaised,
    Parried {
        perfect: bool,
    },
    /// A reflected missile struck a turret.
    Scored {
        points: u64,
        destroyed: bool,
    },
    Hurt,
    WaveStarted,
    /// The shield stopped a shot, too early to send it back.
    Blocked,
    /// A reflector broke.
    Broke,
    /// The `chain`th peg of one shot, from 1.
    Popped {
        chain: u32,
        marked: bool,
    },
    /// A ball met a wall or a bar.
    Knocked,
    Bumped,
    /// A power peg broke.
    Charged,
    BoltFired,
    Orbiting,
    /// A bank shot, a long shot or a catch.
    Trick,
    /// A ball is closing on the last marked peg.
    Suspense,
}

impl Cue {
    pub fn at(position: DVec2, kind: CueKind) -> Self {
        Self { kind, position, direction: DVec2::ZERO }
    }

    pub fn along(self, direction: DVec2) -> Self {
        Self { direction, ..self }
    }
}
