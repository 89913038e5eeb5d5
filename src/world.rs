//! A scene made ready to simulate: its clock, its colliders and the broad phase over them.

mod broad_phase;
mod budget;
mod change;
mod clock;
mod collider;
mod counts;
mod edit;
mod event;
mod grid;
mod layer;
mod mishap;
mod missile;
mod space;
mod touch;

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

pub(crate) use budget::Budget;
pub(crate) use change::{Change, ChangeKind};
use clock::Clock;
pub(crate) use collider::{BoundingCircle, CastResult, Collider};
use counts::Counts;
use edit::Offset;
pub use event::{Event, EventKind, Events, Object};
pub(crate) use grid::Proxy;
pub use layer::Layer;
use layer::Layers;
pub(crate) use mishap::Mishaps;
pub use missile::Missile;
pub(crate) use space::{Sensor, Space};

pub use crate::geometry::Nearest;
use crate::geometry::{Pose, direction};
use crate::scene::{Edges, Emitter, Reflector, Scene};

/// A few reflectors or zones, by index.
pub(crate) type Indices = SmallVec<[u32; 2]>;

/// Everything but the missiles. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct World {
    scene: Arc<Scene>,
    space: Arc<Space>,
    layers: Arc<Layers>,
    /// For each reflector, by index.
    offsets: Arc<Vec<Offset>>,
    counts: Arc<Counts>,
    clock: Clock,
}

impl World {
    /// A valid scene at time 0.
    pub(crate) fn new(scene: Scene) -> Self {
        let mut layers = Layers::default();
        layers.add("default");
        let colliders = scene.reflectors.iter().map(|one| Collider::new(one, |name| layers.add(name))).collect();
        Self {
            space: Space::new(colliders, &scene).into(),
            layers: layers.into(),
            offsets: vec![Offset::default(); scene.reflectors.len()].into(),
            counts: Counts::new(&scene).into(),
            clock: Clock::new(scene.tick_rate),
            scene: scene.into(),
        }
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
        self.collider(reflector).nearest(point, time)
    }

    /// The velocity at `time` of the part of a reflector that is at `point`.
    ///
    /// # Panics
    /// If the scene has no such reflector.
    #[inline]
    pub fn surface_velocity(&self, reflector: u32, point: DVec2, time: f64) -> DVec2 {
        let motion = &self.collider(reflector).motion;
        if motion.is_still() {
            return DVec2::ZERO;
        }
        motion.velocity_of(point - motion.pose(time).origin, motion.leg_at(time).reversals)
    }

    /// The outward normal of what a bounce was off; for other events, the missile's heading.
    pub(crate) fn normal(&self, event: &Event) -> DVec2 {
        match (event.kind, event.object) {
            (EventKind::Bounce | EventKind::Break, Object::Reflector(index))
                if (index as usize) < self.space.colliders.len() =>
            {
                self.nearest(index, event.position, event.time).normal
            }
            (EventKind::Bounce, Object::Arena) => {
                let room = self.scene.arena.size / 2.0 - event.position.abs();
                -event.position.signum() * if room.x <= room.y { DVec2::X } else { DVec2::Y }
            }
            _ => event.velocity.normalize_or(DVec2::X),
        }
    }

    /// A reflector with the start that its present motion implies, so that its own poses are the true ones.
    pub(crate) fn reflector(&self, index: u32) -> Cow<'_, Reflector> {
        let (reflector, offset) = (&self.scene.reflectors[index as usize], self.offsets[index as usize]);
        if offset == Offset::default() {
            return Cow::Borrowed(reflector);
        }
        Cow::Owned(reflector.displaced(offset.shift, offset.degrees))
    }

    /// Takes a reflector's shape in the scene, about its pivot, to where it stands at `time`.
    pub(crate) fn pose(&self, index: u32, time: f64) -> Pose {
        let (pose, offset) = (self.scene.reflectors[index as usize].pose(time), self.offsets[index as usize]);
        Pose { origin: pose.origin + offset.shift, axis: pose.axis.rotate(direction(offset.degrees)) }
    }

    /// `missile`, moved just inside the arena if that is closed and it is not.
    pub(crate) fn within_arena(&self, missile: Missile) -> Missile {
        let room = (self.scene.arena.size / 2.0 - missile.radius).max(DVec2::ZERO);
        match self.scene.arena.edges {
            Edges::Bounce => Missile { position: missile.position.clamp(-room, room), ..missile },
            Edges::Open => missile,
        }
    }

    /// Whether any contact can take energy from a missile.
    pub(crate) fn loses_energy(&self) -> bool {
        let Scene { edge_restitution, edge_friction, missile_restitution, missile_friction, .. } = *self.scene;
        edge_restitution.min(missile_restitution) < 1.0
            || edge_friction.max(missile_friction) > 0.0
            || self.space.has_lossy()
    }

    /// Whether a reflector reflects a layer, and is not broken.
    #[inline]
    pub(crate) fn reflects(&self, reflector: u32, layer: Layer) -> bool {
        self.collider(reflector).reflects(layer) && !self.is_broken(reflector)
    }

    #[inline]
    pub(crate) fn space(&self) -> &Space {
        &self.space
    }

    #[inline]
    pub(crate) fn collider(&self, reflector: u32) -> &Collider {
        &self.space.colliders[reflector as usize]
    }

    #[inline(always)]
    pub(crate) fn overlaps(&self, missile: &Missile, time: f64) -> Indices {
        let mut found = Indices::new();
        self.space.collider_grid.around(
            missile.position,
            missile.radius,
            #[inline(always)]
            |proxy| {
                let overlaps = if proxy.is_plain_disc {
                    proxy.disc_overlaps(missile)
                } else {
                    self.reflects(proxy.index, missile.layer) && self.collider(proxy.index).overlaps(missile, time)
                };
                if overlaps {
                    found.push(proxy.index);
                }
            },
        );
        if found.len() > 1 {
            found.sort_unstable();
            found.dedup();
        }
        found
    }

    /// The one reflector that `missile` overlaps, if there is just one and only plain discs are near.
    #[inline(always)]
    pub(crate) fn sole_plain_overlap(&self, missile: &Missile) -> Option<Proxy> {
        let (mut found, mut is_sole) = (None, true);
        self.space.collider_grid.around(
            missile.position,
            missile.radius,
            #[inline(always)]
            |proxy| {
                is_sole &= proxy.is_plain_disc;
                if proxy.disc_overlaps(missile) {
                    is_sole &= found.replace(*proxy).is_none();
                }
            },
        );
        found.filter(|_| is_sole)
    }

    /// The layer of that name or, if it is new, one that no reflector lists.
    pub(crate) fn find_layer(&self, name: &str) -> Layer {
        self.layers.find(name).unwrap_or(Layer(u32::MAX))
    }

    /// The layer of that name, which is made if it is new.
    pub(crate) fn layer_named(&mut self, name: &str) -> Layer {
        self.layers.find(name).unwrap_or_else(|| Arc::make_mut(&mut self.layers).add(name))
    }

    pub(crate) fn advance(&mut self) {
        self.clock.advance();
    }

    /// How many volleys an emitter fires as the next tick starts.
    pub(crate) fn volleys_due(&self, emitter: &Emitter) -> usize {
        self.clock.volleys_due(emitter).len()
    }
}
