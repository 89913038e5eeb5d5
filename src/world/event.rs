//! What happens to missiles.

use glam::DVec2;

use super::Missile;

/// Something that happened to a missile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Seconds since the start.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// The missile's id.
    pub missile: u32,
    /// What it met.
    pub object: Object,
    /// The missile's centre just after.
    pub position: DVec2,
    /// The missile's velocity just after.
    pub velocity: DVec2,
    /// The missile's spin just after, in degrees a second.
    pub spin: f64,
}

/// The kinds of [`Event`].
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
        match self {
            Self::Bounce => "bounce",
            Self::Collide => "collide",
            Self::Enter => "enter",
            Self::Leave => "leave",
            Self::Absorb => "absorb",
            Self::Exit => "exit",
            Self::Jammed => "jammed",
            Self::Break => "break",
        }
    }

    /// Whether the missile is gone afterwards.
    pub fn removes(self) -> bool {
        matches!(self, Self::Absorb | Self::Exit | Self::Jammed)
    }
}

/// What a missile met. Indices are into the scene as it stood at the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Object {
    /// A reflector, by index.
    Reflector(u32),
    /// The arena's edge.
    Arena,
    /// A zone, by index.
    Zone(u32),
    /// Another missile, by id.
    Missile(u32),
}

/// Where a model reports one tick's events, in time order for any one missile.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub(crate) list: Vec<Event>,
    /// Only the counts are wanted.
    pub(crate) muted: bool,
    pub(crate) bounces: u64,
    /// Two for each collision.
    pub(crate) collides: u64,
    pub(crate) breaks: u64,
    pub(crate) removals: u64,
}

impl Events {
    /// Reports that `missile`, given as it is just after, met `object` at `time`.
    #[inline]
    pub fn report(&mut self, time: f64, kind: EventKind, missile: &Missile, object: Object) {
        self.bounces += u64::from(kind == EventKind::Bounce);
        self.collides += u64::from(kind == EventKind::Collide);
        self.removals += u64::from(kind.removes());
        if !self.muted {
            let Missile { id, position, velocity, spin, .. } = *missile;
            self.list.push(Event { time, kind, missile: id, object, position, velocity, spin });
        }
    }

    /// Moves all of `other` to the end of these.
    pub(crate) fn take_from(&mut self, other: &mut Self) {
        self.list.append(&mut other.list);
        self.bounces += std::mem::take(&mut other.bounces);
        self.collides += std::mem::take(&mut other.collides);
        self.removals += std::mem::take(&mut other.removals);
    }
}
