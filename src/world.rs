//! A scene made ready to simulate: its clock, its colliders and the broad phase over them.

mod broad_phase;
mod budget;
mod change;
mod clock;
mod collider;
mod counts;
mod design;
mod edit;
mod event;
mod forces;
mod grid;
mod layer;
mod mishap;
mod missile;
mod object;
mod roaming;
mod rule;
mod saved;
mod scoreboard;
mod space;
mod standing;
mod touch;

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

pub(crate) use budget::Budget;
pub use change::Change;
pub(crate) use change::ChangeKind;
use clock::Clock;
pub(crate) use collider::{CastResult, Collider};
use counts::Counts;
pub use event::{Event, EventKind, Events};
pub(crate) use event::{Halt, Pauses};
pub(crate) use forces::Forces;
pub(crate) use grid::Proxy;
pub use layer::Layer;
use layer::Layers;
pub(crate) use mishap::Mishaps;
pub use missile::Missile;
pub use object::Object;
pub(crate) use rule::Rule;
pub use rule::{Contact, ModelError, Response};
pub(crate) use saved::SavedWorld;
use scoreboard::Badges;
pub(crate) use scoreboard::ReactionCount;
pub use scoreboard::{Badge, Finisher, Outcome, Scoreboard};
pub(crate) use space::{Sensor, Space};
use standing::Standings;
pub use standing::{Drive, Placement, ReflectorId};
pub(crate) use touch::{Squeeze, Touch};

pub(crate) use crate::geometry::BoundingCircle;
pub use crate::geometry::Nearest;
use crate::scene::{Edges, Emitter, Reflector, Scene};

/// A few reflectors or zones, by index.
pub(crate) type Indices = SmallVec<[u32; 2]>;

/// Everything but the missiles. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct World {
    scene: Arc<Scene>,
    space: Arc<Space>,
    layers: Arc<Layers>,
    standings: Arc<Standings>,
    counts: Arc<Counts>,
    scoreboard: Arc<Scoreboard>,
    badges: Arc<Badges>,
    clock: Clock,
    /// In a model's own copy, what takes the place of the ordinary bounce at the exact time of a contact.
    rule: Option<Arc<dyn Rule>>,
}

impl World {
    /// A valid scene at time 0.
    pub(crate) fn new(scene: Scene) -> Self {
        let mut layers = Layers::default();
        layers.add("default");
        let collider = |one: &Reflector| Collider::new(one, one.motion(), |name| layers.add(name)).switched(one.off);
        let colliders = scene.reflectors.iter().map(collider);
        let reactions = vec![ReactionCount::default(); scene.reactions.len()];
        let colliders = colliders.collect();
        let mut space = Space::new(colliders, &scene).into();
        Space::look_ahead(&mut space, 0.0..1.0 / scene.tick_rate);
        Self {
            space,
            layers: layers.into(),
            standings: Standings::new(scene.reflectors.len()).into(),
            rule: None,
            counts: Counts::new(&scene).into(),
            scoreboard: Scoreboard { reactions, ..Scoreboard::default() }.into(),
            badges: Arc::default(),
            clock: Clock::new(scene.tick_rate),
            scene: scene.into(),
        }
    }

    /// The same world, but with the counts of an `earlier` one of its scene: what has broken since is whole.
    pub(crate) fn with_counts_of(&self, earlier: &Self) -> Self {
        Self { counts: earlier.counts.clone(), ..self.clone() }
    }

    /// The scene, with every edit so far.
    #[inline]
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene, for one who changes the world while reading it.
    pub(crate) fn shared_scene(&self) -> Arc<Scene> {
        self.scene.clone()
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

    /// When the span began that ends at [`time`](Self::time). It is the whole tick, unless reactions have split that.
    #[inline]
    pub(crate) fn span_start(&self) -> f64 {
        self.clock.span_start
    }

    pub(crate) fn tick_end(&self) -> f64 {
        self.time_at(self.tick())
    }

    /// Has the span that is under way end at `time`, within its tick.
    pub(crate) fn end_span_at(&mut self, time: f64) {
        self.clock.time = time.clamp(self.clock.span_start, self.tick_end());
    }

    /// Starts a span for the rest of the tick.
    pub(crate) fn next_span(&mut self) {
        (self.clock.span_start, self.clock.time) = (self.time(), self.tick_end());
        Space::look_ahead(&mut self.space, self.clock.span_start..self.clock.time);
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
        // What has just arrived, as a tick ends, moved throughout that tick.
        let leg = motion.leg_at(if motion.itinerary().is_some() { time.next_down() } else { time });
        leg.velocity_of(point - motion.pose(time).origin)
    }

    /// Gives a model's event its reflector's handle and, if it is a bounce that lacks one, its normal.
    pub(crate) fn complete(&self, event: &mut Event) {
        if let Object::Reflector(index) = event.object {
            event.reflector = self.reflector_id(index);
        }
        if event.kind == EventKind::Bounce {
            event.normal = self.normal(event);
        }
    }

    /// The outward normal of what a bounce was off; for other events, the missile's heading.
    pub(crate) fn normal(&self, event: &Event) -> DVec2 {
        match (event.kind, event.object) {
            _ if event.normal != DVec2::ZERO => event.normal,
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

    #[inline]
    pub(crate) fn forces(&self) -> Forces {
        Forces::of(&self.scene)
    }

    /// A missile after `seconds` of free flight under the scene's gravity, drag and rolling resistance.
    #[inline]
    pub fn flown(&self, missile: &Missile, seconds: f64) -> Missile {
        self.forces().flown(missile, seconds)
    }

    /// `missile`, without its spin if the scene allows none.
    pub(crate) fn allowed_spin(&self, missile: Missile) -> Missile {
        Missile { spin: if self.scene.missiles_spin { missile.spin } else { 0.0 }, ..missile }
    }

    /// `missile` as the scene allows it: moved just inside a closed arena if it is not, and with an allowed spin.
    pub(crate) fn admitted(&self, missile: Missile) -> Missile {
        let missile = self.allowed_spin(missile);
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
        self.space.colliders_around(
            missile.position,
            missile.radius,
            time..time,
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
        self.next_span();
    }

    /// How many volleys an emitter fires as the next tick starts.
    pub(crate) fn volleys_due(&self, emitter: &Emitter) -> usize {
        self.clock.volleys_due(emitter).len()
    }
}
