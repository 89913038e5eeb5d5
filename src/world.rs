//! A scene made ready to simulate: its clock, its solids and the index over them.

mod clock;
mod event;
mod grid;
mod index;
mod layer;
mod layout;
mod missile;
mod solid;

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

use clock::Clock;
pub use event::{Event, EventKind, Events, Object};
pub(crate) use grid::Entry;
pub use layer::Layer;
use layer::Layers;
pub(crate) use layout::{Layout, Region};
pub use missile::Missile;
pub(crate) use solid::{BoundingCircle, Forecast, Solid};

pub use crate::geometry::Nearest;
use crate::scene::{Edit, Invalid, Item, Kind, Scene};

/// A few reflectors or zones, by index.
pub(crate) type Indices = SmallVec<[u32; 2]>;

/// Everything but the missiles. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct World {
    scene: Arc<Scene>,
    layout: Arc<Layout>,
    layers: Arc<Layers>,
    clock: Clock,
}

impl World {
    /// A valid scene at time 0.
    pub(crate) fn new(scene: Scene) -> Self {
        let mut layers = Layers::default();
        layers.add("default");
        let layout = Layout::new(&scene, |name| layers.add(name));
        Self { clock: Clock::new(scene.tick_rate), scene: scene.into(), layout: layout.into(), layers: layers.into() }
    }

    /// The scene, with every edit so far.
    #[inline]
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The last tick made or, during a step, the one being made.
    pub fn tick(&self) -> u64 {
        self.clock.tick
    }

    /// The time at the end of [`tick`](Self::tick).
    #[inline]
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// The time at the end of `tick`, at the present tick rate.
    pub(crate) fn time_at(&self, tick: u64) -> f64 {
        self.clock.time_at(tick)
    }

    /// The length of a tick in seconds.
    pub fn dt(&self) -> f64 {
        1.0 / self.scene.tick_rate
    }

    /// The name that a layer has in the scene.
    pub fn layer_name(&self, layer: Layer) -> &str {
        self.layers.name(layer)
    }

    /// The name that an object has in every output format.
    ///
    /// # Panics
    /// If the scene has no such reflector or zone.
    pub fn object_name(&self, object: Object) -> Cow<'_, str> {
        match object {
            Object::Reflector(index) => (&self.scene.reflectors[index as usize].name).into(),
            Object::Zone(index) => (&self.scene.zones[index as usize].name).into(),
            Object::Arena => "arena".into(),
            Object::Missile(id) => format!("missile-{id}").into(),
        }
    }

    /// The reflectors of its layer that `missile` overlaps at `time`, in scene order.
    pub fn overlapping(&self, missile: &Missile, time: f64) -> impl Iterator<Item = u32> + use<> {
        self.overlaps(missile, time).into_iter()
    }

    /// How `point` stands to a reflector at `time`.
    ///
    /// # Panics
    /// If the scene has no such reflector.
    #[inline]
    pub fn nearest(&self, reflector: u32, point: DVec2, time: f64) -> Nearest {
        self.solid(reflector).nearest(point, time)
    }

    /// The velocity at `time` of the part of a reflector that is at `point`.
    ///
    /// # Panics
    /// If the scene has no such reflector.
    pub fn surface_velocity(&self, reflector: u32, point: DVec2, time: f64) -> DVec2 {
        let motion = &self.solid(reflector).motion;
        motion.velocity_of(point - motion.pose(time).origin, motion.leg_at(time).homeward)
    }

    /// The outward normal of what a bounce was off; for other events, the missile's heading.
    pub(crate) fn normal(&self, event: &Event) -> DVec2 {
        match (event.kind, event.object) {
            (EventKind::Bounce, Object::Reflector(index)) if (index as usize) < self.layout.solids.len() => {
                self.nearest(index, event.position, event.time).normal
            }
            (EventKind::Bounce, Object::Arena) => {
                let room = self.scene.arena.size / 2.0 - event.position.abs();
                -event.position.signum() * if room.x <= room.y { DVec2::X } else { DVec2::Y }
            }
            _ => event.velocity.normalize_or(DVec2::X),
        }
    }

    /// Whether a reflector reflects a layer.
    pub(crate) fn reflects(&self, reflector: u32, layer: Layer) -> bool {
        self.solid(reflector).reflects(layer)
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub(crate) fn solid(&self, reflector: u32) -> &Solid {
        &self.layout.solids[reflector as usize]
    }

    #[inline]
    pub(crate) fn overlaps(&self, missile: &Missile, time: f64) -> Indices {
        let mut found = Indices::new();
        self.layout.solid_index.around(
            missile.position,
            missile.radius,
            #[inline(always)]
            |entry| {
                let solid = self.solid(entry.index);
                if solid.reflects(missile.layer) && solid.overlaps(missile, time) {
                    found.push(entry.index);
                }
            },
        );
        if found.len() > 1 {
            found.sort_unstable();
            found.dedup();
        }
        found
    }

    /// The layer of that name, which is made if it is new.
    pub(crate) fn layer_named(&mut self, name: &str) -> Layer {
        self.layers.find(name).unwrap_or_else(|| Arc::make_mut(&mut self.layers).add(name))
    }

    pub(crate) fn advance(&mut self) {
        self.clock.advance();
    }

    /// The volleys that an emitter fires as the next tick starts.
    pub(crate) fn volleys_due(&self, emitter: usize) -> u32 {
        let (emitter, rate, past) =
            (&self.scene.emitters[emitter], self.scene.tick_rate, self.clock.ticks_at_this_rate());
        emitter.volleys_by(past + 1, rate) - emitter.volleys_by(past, rate)
    }

    /// This world after `edit`.
    pub(crate) fn edited(&self, edit: &Edit) -> Result<Self, Invalid> {
        let mut scene = Scene::clone(&self.scene);
        scene.apply(edit.clone())?;
        let mut world = self.clone();
        world.clock.set_rate(scene.tick_rate);
        let moves_nothing = matches!(
            edit,
            Edit::Remove(Kind::Missile | Kind::Emitter, _) | Edit::Replace(_, Item::Missile(_) | Item::Emitter(_))
        );
        if !moves_nothing {
            world.layout = Layout::new(&scene, |name| world.layer_named(name)).into();
        }
        world.scene = scene.into();
        Ok(world)
    }
}
