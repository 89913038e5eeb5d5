//! What happens to missiles.

use glam::DVec2;

use super::{Budget, Mishaps, Missile};
pub use crate::scene::EventKind;
use crate::scene::Scene;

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

impl Object {
    /// The inverse of [`World::object_name`](super::World::object_name).
    pub(crate) fn named(name: &str, scene: &Scene) -> Option<Self> {
        let reflector =
            scene.reflectors.iter().position(|it| it.name == name).map(|index| Self::Reflector(index as u32));
        let zone = || scene.zones.iter().position(|it| it.name == name).map(|index| Self::Zone(index as u32));
        let missile = || name.strip_prefix("missile-")?.parse().ok().map(Self::Missile);
        reflector.or_else(zone).or_else(missile).or((name == "arena").then_some(Self::Arena))
    }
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
    pub(crate) mishaps: Mishaps,
    pub(crate) budget: Budget,
}

impl Events {
    /// Reports that `missile`, given as it is just after, met `object` at `time`.
    #[inline]
    pub fn report(&mut self, time: f64, kind: EventKind, missile: &Missile, object: Object) {
        self.bounces += u64::from(kind == EventKind::Bounce);
        self.collides += u64::from(kind == EventKind::Collide);
        self.removals += u64::from(kind.removes());
        self.mishaps.watch(kind, missile, object);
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
        self.mishaps.take_from(&mut other.mishaps);
    }
}
