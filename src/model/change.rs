//! What an edit means for missiles in flight.

use glam::DVec2;

use super::flight::Flight;
use super::foresight::What;
use crate::geometry::Aabb;
use crate::scene::{Edges, Edit, Item, Kind};
use crate::world::{BoundingCircle, Indices, Missile, World};

/// An edit that a model has to act on.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// One reflector is different, and now lies within an envelope.
    Reflector(u32, BoundingCircle),
    /// One zone is different, likewise.
    Zone(u32, BoundingCircle),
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
                (old.solids[at] != new.solids[at]).then(|| Self::Reflector(at as u32, new.solids[at].bounding_circle()))
            }
            Edit::Replace(at, Item::Zone(_)) => {
                (old.regions[at] != new.regions[at]).then(|| Self::Zone(at as u32, new.regions[at].bounding_circle()))
            }
            Edit::Insert(at, Item::Reflector(_)) => Some(Self::Inserted(Kind::Reflector, at as u32)),
            Edit::Insert(at, Item::Zone(_)) => Some(Self::Inserted(Kind::Zone, at as u32)),
            Edit::Remove(kind @ (Kind::Reflector | Kind::Zone), at) => Some(Self::Removed(kind, at as u32)),
            Edit::Settings(_) => (laws(before) != laws(world)).then_some(Self::Laws),
            _ => None,
        }
    }

    /// Where the one thing that changed was `before`, and where it is, if that is all that matters.
    pub fn places(&self, before: &World) -> Option<[Aabb; 2]> {
        let (old, new) = match *self {
            Self::Reflector(index, new) => (before.solid(index).bounding_circle(), new),
            Self::Zone(index, new) => (before.layout().regions[index as usize].bounding_circle(), new),
            _ => return None,
        };
        Some([old.bounds()?, new.bounds()?])
    }

    /// Whether it may alter `flight` between its departure and its next event.
    #[inline(always)]
    pub fn bears_on(&self, flight: &Flight, world: &World) -> bool {
        let next = flight.next;
        let (circle, is_involved) = match *self {
            Self::Reflector(moved, circle) => {
                (circle, matches!(next.what, What::Reflector(it) if it.reflector() == moved))
            }
            Self::Zone(moved, circle) => (circle, next.what == What::Zone(moved) || flight.zones.contains(&moved)),
            _ => return true,
        };
        is_involved
            || next.after == f64::INFINITY
            || circle.first_near(&flight.sweep(world), flight.departure).is_some_and(|after| after <= next.after)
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
