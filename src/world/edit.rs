//! Edits, made in place: each costs by what it touches and not by the size of the scene.

use std::sync::Arc;

use super::{Change, ChangeKind, Object, Sensor, Space, World};
use crate::scene::{Edit, Invalid, Item, Kind, Reflector, Scene, Settings};

impl World {
    /// Makes an edit in place, and returns what a missile could tell of it. A refused edit changes nothing.
    pub(crate) fn apply(&mut self, edit: Edit) -> Result<Option<Change>, Invalid> {
        let (time, old_forces) = (self.time(), self.forces());
        let change = |kind| Some(Change { kind, time, old_forces, only_watches: false });
        // The inverse says both what was touched and what it was.
        let inverse = Arc::make_mut(&mut self.scene).apply(edit)?;
        self.follow_counts(&inverse);
        Ok(match inverse {
            Edit::Replace(index, Item::Reflector(old)) => self.replace_reflector(index, &old).and_then(change),
            Edit::Remove(Kind::Reflector, index) => {
                Arc::make_mut(&mut self.standings).insert(index);
                let collider = self.collider_for(index as u32);
                Arc::make_mut(&mut self.space).insert_collider(index, collider);
                change(ChangeKind::Inserted(Kind::Reflector, index as u32))
            }
            Edit::Insert(index, Item::Reflector(_)) => {
                Arc::make_mut(&mut self.standings).remove(index);
                Arc::make_mut(&mut self.space).remove_collider(index);
                change(ChangeKind::Removed(Kind::Reflector, index as u32))
            }
            Edit::Replace(index, Item::Zone(_)) => self.renew_sensor(index),
            Edit::Remove(Kind::Zone, index) => {
                let (sensor, space) = (self.sensor_for(index), Arc::make_mut(&mut self.space));
                let only_watches = !sensor.absorbs;
                space.sensor_grid.insert(&mut space.sensors, index, sensor, space.rounding);
                Some(Change { only_watches, ..self.change(ChangeKind::Inserted(Kind::Zone, index as u32)) })
            }
            Edit::Insert(index, Item::Zone(_)) => {
                let space = Arc::make_mut(&mut self.space);
                let only_watches = !space.sensor_grid.remove(&mut space.sensors, index).absorbs;
                Some(Change { only_watches, ..self.change(ChangeKind::Removed(Kind::Zone, index as u32)) })
            }
            Edit::Remove(kind, index) => {
                let Scene { missiles, emitters, .. } = &*self.scene;
                let radius = if kind == Kind::Missile { missiles[index].radius } else { emitters[index].radius };
                Arc::make_mut(&mut self.space).expect_radius(radius, &self.scene);
                self.renew_sensors();
                None
            }
            Edit::Settings(old) => self.update_settings(&old).then_some(ChangeKind::Laws).and_then(change),
            Edit::Insert(..) | Edit::Replace(..) => None,
        })
    }

    fn follow_counts(&mut self, inverse: &Edit) {
        let (kind, index) = match inverse {
            Edit::Insert(index, item) | Edit::Replace(index, item) => (item.kind(), *index),
            Edit::Remove(kind, index) => (*kind, *index),
            Edit::Settings(_) => return,
        };
        match kind {
            Kind::Reflector => Arc::make_mut(&mut self.counts).reflectors.follow(index, &self.scene.reflectors),
            Kind::Zone => Arc::make_mut(&mut self.counts).zones.follow(index, &self.scene.zones),
            Kind::Missile | Kind::Emitter => {}
        }
    }

    fn replace_reflector(&mut self, index: usize, old: &Reflector) -> Option<ChangeKind> {
        Arc::make_mut(&mut self.standings).replace(index, old, &self.scene.reflectors[index], self.clock.time);
        let collider = self.collider_for(index as u32);
        (collider != self.space.colliders[index]).then(|| {
            let old = Arc::make_mut(&mut self.space).replace_collider(index, collider);
            ChangeKind::Reflector(index as u32, old.into())
        })
    }

    /// The sensor that a zone should now have.
    fn sensor_for(&self, index: usize) -> Sensor {
        Sensor::new(&self.scene.zones[index], self.is_off(Object::Zone(index as u32)))
    }

    /// Gives a zone that sensor, if it has another.
    pub(super) fn renew_sensor(&mut self, index: usize) -> Option<Change> {
        let sensor = Some(self.sensor_for(index)).filter(|sensor| *sensor != self.space.sensors[index])?;
        let (absorbs, space) = (sensor.absorbs, Arc::make_mut(&mut self.space));
        let old = space.sensor_grid.replace(&mut space.sensors, index, sensor, space.rounding);
        Some(Change { only_watches: !absorbs && !old.absorbs, ..self.change(ChangeKind::Zone(index as u32, old)) })
    }

    /// Switches the zones of a space that has been built afresh from the scene as the run has them.
    pub(super) fn renew_sensors(&mut self) {
        (0..self.scene.zones.len()).for_each(|index| drop(self.renew_sensor(index)));
    }

    /// Follows a change from the `old` settings, and says whether missiles fly by other laws now.
    fn update_settings(&mut self, old: &Settings) -> bool {
        let scene = &*self.shared_scene();
        self.clock.set_rate(scene.tick_rate);
        if old.arena != scene.arena {
            let space = Arc::make_mut(&mut self.space);
            *space = Space::new(std::mem::take(&mut space.colliders), scene);
            self.renew_sensors();
        }
        let laws = |of: &Settings| {
            let materials = [of.edge_restitution, of.edge_friction, of.missile_restitution, of.missile_friction];
            (of.gravity, of.drag, of.rolling_resistance, of.arena, of.missiles_collide, of.missiles_spin, materials)
        };
        laws(old) != laws(&scene.settings())
    }
}
