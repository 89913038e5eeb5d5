//! What an edit means for missiles in flight.

use glam::DVec2;

use super::flight::Flight;
use super::foresight::What;
use crate::scene::{Edges, Edit, Item, Kind};
use crate::world::{Indices, Missile, World};

/// An edit that a model has to act on.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// One reflector is different.
    Reflector(u32),
    /// One zone is different.
    Zone(u32),
    /// Those of a kind from an index on have moved up.
    Inserted(Kind, u32),
    /// Those of a kind past an index have moved down.
    Removed(Kind, u32),
    /// Gravity, the arena or whether missiles collide.
    Laws,
}

impl Change {
    /// `None` if no missile can tell the two worlds apart.
    pub fn of(before: &World, world: &World, edit: &Edit) -> Option<Self> {
        let laws = |world: &World| (world.scene().gravity, world.scene().arena, world.scene().missiles_collide);
        let (old, new) = (before.layout(), world.layout());
        match *edit {
            Edit::Replace(at, Item::Reflector(_)) => {
                (old.solids[at] != new.solids[at]).then_some(Self::Reflector(at as u32))
            }
            Edit::Replace(at, Item::Zone(_)) => (old.regions[at] != new.regions[at]).then_some(Self::Zone(at as u32)),
            Edit::Insert(at, Item::Reflector(_)) => Some(Self::Inserted(Kind::Reflector, at as u32)),
            Edit::Insert(at, Item::Zone(_)) => Some(Self::Inserted(Kind::Zone, at as u32)),
            Edit::Remove(kind @ (Kind::Reflector | Kind::Zone), at) => Some(Self::Removed(kind, at as u32)),
            Edit::Settings(_) => (laws(before) != laws(world)).then_some(Self::Laws),
            _ => None,
        }
    }

    /// Whether it may alter `flight` between its departure and its next event.
    #[inline]
    pub fn bears_on(self, flight: &Flight, world: &World) -> bool {
        let sweep = flight.sweep(world);
        if !sweep.horizon.is_finite() {
            return true;
        }
        let first_near = match (self, flight.next.what) {
            (Self::Reflector(moved), next) if next.reflector() == Some(moved) => {
                return true;
            }
            (Self::Zone(moved), next) if next == What::Zone(moved) || flight.zones.contains(&moved) => return true,
            (Self::Reflector(moved), _) => world.solid(moved).first_near(&sweep, flight.departure),
            (Self::Zone(moved), _) => {
                let region = &world.layout().regions[moved as usize];
                sweep.enters(region.rectangle.center, region.reach())
            }
            _ => return true,
        };
        first_near.is_some_and(|after| after <= sweep.horizon)
    }

    /// Brings a list of reflectors or zones up to date with their new indices.
    pub fn renumber(self, listed: Kind, indices: &mut Indices) {
        match self {
            Self::Inserted(kind, at) if kind == listed => {
                indices.iter_mut().for_each(|index| *index += u32::from(*index >= at))
            }
            Self::Removed(kind, at) if kind == listed => {
                indices.retain(|index| *index != at);
                indices.iter_mut().for_each(|index| *index -= u32::from(*index > at));
            }
            _ => {}
        }
    }

    /// Brings the zones that hold a missile up to date. One that now absorbs has yet to notice it.
    pub fn revise_zones(self, zones: &mut Indices, world: &World) {
        self.renumber(Kind::Zone, zones);
        zones.retain(|zone| !world.layout().regions[*zone as usize].absorbs);
    }
}

/// `missile`, moved just inside the arena if that is closed and it is not.
pub(super) fn within_arena(missile: Missile, world: &World) -> Missile {
    let arena = world.scene().arena;
    let room = (arena.size / 2.0 - missile.radius).max(DVec2::ZERO);
    match arena.edges {
        Edges::Bounce => Missile { position: missile.position.clamp(-room, room), ..missile },
        Edges::Open => missile,
    }
}
