//! Addressing an item by its place in a scene's lists.

use crate::scene::{Item, Kind, Scene};

/// An item's place in its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemIndex {
    pub kind: Kind,
    pub index: usize,
}

impl ItemIndex {
    pub fn of(item: &Item, index: usize) -> Self {
        Self { kind: item.kind(), index }
    }

    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        [Kind::Reflector, Kind::Zone, Kind::Missile, Kind::Emitter]
            .into_iter()
            .flat_map(|kind| (0..scene.count(kind)).map(move |index| Self { kind, index }))
    }

    pub fn get(self, scene: &Scene) -> Option<Item> {
        match self.kind {
            Kind::Reflector => scene.reflectors.get(self.index).cloned().map(Item::Reflector),
            Kind::Zone => scene.zones.get(self.index).cloned().map(Item::Zone),
            Kind::Missile => scene.missiles.get(self.index).cloned().map(Item::Missile),
            Kind::Emitter => scene.emitters.get(self.index).cloned().map(Item::Emitter),
        }
    }
}
