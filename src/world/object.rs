//! The things that a missile can meet.

use crate::scene::Scene;

/// What a missile met. Indices are into the scene as it stood at the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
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
