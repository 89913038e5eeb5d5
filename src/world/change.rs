//! What an edit means for missiles in flight.

use glam::DVec2;

use super::{BoundingCircle, Collider, Indices, Sensor, World};
use crate::geometry::Aabb;
use crate::scene::Kind;

/// An edit that a model has to act on, with as much of the old world as that takes.
pub(crate) struct Change {
    pub kind: ChangeKind,
    pub old_gravity: DVec2,
    /// It concerns a zone that neither absorbs nor absorbed, so no flight may change by a bit.
    pub only_watches: bool,
}

pub(crate) enum ChangeKind {
    /// The reflector at an index is no longer this.
    Reflector(u32, Box<Collider>),
    /// The zone at an index is no longer this.
    Zone(u32, Sensor),
    /// Those of a kind from an index on have moved up.
    Inserted(Kind, u32),
    /// Those of a kind past an index have moved down.
    Removed(Kind, u32),
    /// Gravity, the arena, or how missiles collide.
    Laws,
}

impl Change {
    /// Circles around the one thing that changed, before and after, if that is all that matters.
    #[inline]
    pub fn circles(&self, world: &World) -> Option<[BoundingCircle; 2]> {
        match &self.kind {
            ChangeKind::Reflector(index, old) => Some([old, world.collider(*index)].map(Collider::bounding_circle)),
            ChangeKind::Zone(index, old) => {
                Some([old, &world.space().sensors[*index as usize]].map(Sensor::bounding_circle))
            }
            _ => None,
        }
    }

    /// Boxes around the same, if it does not drift away.
    pub fn boxes(&self, world: &World) -> Option<[Aabb; 2]> {
        let [old, new] = self.circles(world)?;
        Some([old.bounds()?, new.bounds()?])
    }

    /// Brings a list of reflectors or zones up to date with their new indices.
    pub fn renumber(&self, listed: Kind, indices: &mut Indices) {
        match self.kind {
            ChangeKind::Inserted(kind, at) if kind == listed => {
                indices.iter_mut().for_each(|index| *index += u32::from(*index >= at))
            }
            ChangeKind::Removed(kind, at) if kind == listed => {
                indices.retain(|index| *index != at);
                indices.iter_mut().for_each(|index| *index -= u32::from(*index > at));
            }
            _ => {}
        }
    }

    /// Brings the zones that hold a missile up to date. One that now absorbs has yet to notice it.
    pub fn update_zones(&self, zones: &mut Indices, world: &World) {
        self.renumber(Kind::Zone, zones);
        zones.retain(|zone| !world.space().sensors[*zone as usize].absorbs);
    }
}
