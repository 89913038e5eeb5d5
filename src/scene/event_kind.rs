//! The things that can happen to a missile, which a scene's expectations name.

use super::Choice;

/// The kinds of [`Event`](crate::Event).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Off a reflector or the arena's edge.
    Bounce,
    /// Off another missile; each of the two has its own event.
    Collide,
    /// Into a watching zone.
    Enter,
    /// Out of a watching zone.
    Leave,
    /// Into an absorbing zone, which removes it.
    Absorb,
    /// Out of an open arena, which removes it.
    Exit,
    /// Removed, having no room to move.
    Jammed,
    /// The bounce just before this was the last of a reflector's `hits`, and it is gone.
    Break,
}

impl EventKind {
    pub(crate) const ALL: [Self; 8] =
        [Self::Bounce, Self::Collide, Self::Enter, Self::Leave, Self::Absorb, Self::Exit, Self::Jammed, Self::Break];

    /// Its name in every output format.
    pub fn name(self) -> &'static str {
        Self::CHOICES[self as usize].0
    }

    /// Whether the missile is gone afterwards.
    pub fn removes(self) -> bool {
        matches!(self, Self::Absorb | Self::Exit | Self::Jammed)
    }
}

impl Choice for EventKind {
    const CHOICES: &[(&str, Self)] = &[
        ("bounce", Self::Bounce),
        ("collide", Self::Collide),
        ("enter", Self::Enter),
        ("leave", Self::Leave),
        ("absorb", Self::Absorb),
        ("exit", Self::Exit),
        ("jammed", Self::Jammed),
        ("break", Self::Break),
    ];
}
