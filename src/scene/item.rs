//! The things that stand in a scene.

use super::keys::Choice;
use super::{Emitter, Reflector, Shot, Zone};

/// Something that stands in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Item {
    /// A `[[reflector]]`.
    Reflector(Reflector),
    /// A `[[zone]]`.
    Zone(Zone),
    /// A `[[missile]]`.
    Missile(Shot),
    /// An `[[emitter]]`.
    Emitter(Emitter),
}

/// Which of a scene's lists an item is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they mirror `Item`")]
pub enum Kind {
    Reflector,
    Zone,
    Missile,
    Emitter,
}

impl Choice for Kind {
    const CHOICES: &[(&str, Self)] =
        &[("reflector", Self::Reflector), ("zone", Self::Zone), ("missile", Self::Missile), ("emitter", Self::Emitter)];
}

impl Item {
    /// Which list it belongs in.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Reflector(_) => Kind::Reflector,
            Self::Zone(_) => Kind::Zone,
            Self::Missile(_) => Kind::Missile,
            Self::Emitter(_) => Kind::Emitter,
        }
    }

    /// What events call it, if they can.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Reflector(reflector) => Some(&reflector.name),
            Self::Zone(zone) => Some(&zone.name),
            Self::Missile(_) | Self::Emitter(_) => None,
        }
    }

    /// What it adds to the scene's limited total of its kind: a reflector's sides, or an emitter's missiles.
    pub(super) fn share_of_total(&self) -> u64 {
        match self {
            Self::Reflector(reflector) => reflector.primitive().sides(),
            Self::Emitter(emitter) => emitter.total(),
            Self::Zone(_) | Self::Missile(_) => 0,
        }
    }
}
