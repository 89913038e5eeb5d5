//! What an edit or a drive means for missiles in flight.

use super::{Collider, Forces, Indices, Object, Sensor, World};
use crate::geometry::{Aabb, BoundingCircle};
use crate::scene::Kind;

/// An edit or a drive that a model may have to act on. The world that comes with it already has it.
pub struct Change {
    pub(crate) kind: ChangeKind,
    /// When it was made: between two ticks, unless a hand has stalled.
    pub(crate) time: f64,
    pub(crate) old_forces: Forces,
    /// It concerns a zone that neither absorbs nor absorbed, so no flight may change by a bit.
    pub(crate) only_watches: bool,
}

pub(crate) enum ChangeKind {
    /// The reflector at an index is no longer this.
    Reflector(u32, Box<Collider>),
    /// The reflector at an index stands where it did, and is to move in another way than within this circle.
    Motion(u32, BoundingCircle),
    /// The zone at an index is no longer this.
    Zone(u32, Sensor),
    /// Those of a kind from an index on have moved up.
    Inserted(Kind, u32),
    /// Those of a kind past an index have moved down.
    Removed(Kind, u32),
    /// The forces, the arena, or how missiles collide.
    Laws,
}

impl Change {
    /// What an object from before the change now is, or `None` if it has been removed.
    pub fn renumbered(&self, object: Object) -> Option<Object> {
        match object {
            Object::Reflector(index) => self.new_index(Kind::Reflector, index).map(Object::Reflector),
            Object::Zone(index) => self.new_index(Kind::Zone, index).map(Object::Zone),
            other => Some(other),
        }
    }

    fn new_index(&self, listed: Kind, index: u32) -> Option<u32> {
        match self.kind {
            ChangeKind::Inserted(kind, at) if kind == listed => Some(index + u32::from(index >= at)),
            ChangeKind::Removed(kind, at) if kind == listed => (index != at).then(|| index - u32::from(index > at)),
            _ => Some(index),
        }
    }

    /// Circles around the one thing that changed, before and after, if that is all that matters.
    #[inline]
    pub(crate) fn circles(&self, world: &World) -> Option<[BoundingCircle; 2]> {
        match &self.kind {
            ChangeKind::Reflector(index, old) => Some([old, world.collider(*index)].map(Collider::bounding_circle)),
            ChangeKind::Motion(index, old) => Some([*old, world.collider(*index).bounding_circle()]),
            ChangeKind::Zone(index, old) => {
                Some([old, &world.space().sensors[*index as usize]].map(Sensor::bounding_circle))
            }
            _ => None,
        }
    }

    /// Boxes around the same, if it does not drift away.
    pub(crate) fn boxes(&self, world: &World) -> Option<[Aabb; 2]> {
        let [old, new] = self.circles(world)?;
        Some([old.bounds()?, new.bounds()?])
    }

    /// Brings a list of reflectors or zones up to date with their new indices.
    pub(crate) fn renumber(&self, listed: Kind, indices: &mut Indices) {
        indices.retain(|index| self.new_index(listed, *index).map(|new| *index = new).is_some());
    }

    /// Brings the zones that hold a missile up to date. One that now absorbs has yet to notice it.
    pub(crate) fn update_zones(&self, zones: &mut Indices, world: &World) {
        self.renumber(Kind::Zone, zones);
        zones.retain(|zone| !world.space().sensors[*zone as usize].absorbs);
    }
}

impl World {
    /// A change that is made now, and leaves the forces as they were.
    pub(super) fn change(&self, kind: ChangeKind) -> Change {
        Change { kind, time: self.time(), old_forces: self.forces(), only_watches: false }
    }
}
