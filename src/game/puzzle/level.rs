//! A scene that is fit to play.

use glam::DVec2;

use crate::model::ModelSpec;
use crate::scene::{Emitter, Goal, Physics, Reflector, Role, Scene, Shape};
use crate::sim::{Simulation, SimulationError};
use crate::world::World;

/// A set of a level's targets and gems, one bit each, in scene order.
pub type ZoneMask = u32;

/// How far a piece must stay from an emitter, a target or a gem. Any nearer and every level would be trivial.
const CLEARANCE: f64 = 1.0;

/// A scene with a goal, a target and something to fire.
#[derive(Clone, Debug)]
pub struct Level {
    /// The scene at time 0.
    world: World,
    goal: Goal,
    /// Each zone's bit; 0 for a zone with no role.
    zone_bits: Vec<ZoneMask>,
}

/// Why a scene cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LevelError {
    #[error("it has no goal: add a [goal] table")]
    NoGoal,
    #[error("it has no target: give a zone `role = \"target\"`")]
    NoTarget,
    #[error("it has nothing to fire: add an [[emitter]]")]
    NoEmitter,
    #[error("it has {0} targets and gems: keep at most {most}", most = ZoneMask::BITS)]
    TooManyZones(usize),
    #[error(transparent)]
    Simulation(#[from] SimulationError),
}

impl Level {
    pub fn new(scene: Scene) -> Result<Self, LevelError> {
        let goal = scene.goal.clone().ok_or(LevelError::NoGoal)?;
        let roles = || scene.zones.iter().filter_map(|zone| zone.role);
        if !roles().any(|role| role == Role::Target) {
            return Err(LevelError::NoTarget);
        }
        if roles().count() > ZoneMask::BITS as usize {
            return Err(LevelError::TooManyZones(roles().count()));
        }
        if scene.emitters.is_empty() {
            return Err(LevelError::NoEmitter);
        }
        let mut bits = (0..ZoneMask::BITS).map(|bit| 1 << bit);
        let zone_bits = scene.zones.iter().map(|zone| zone.role.and_then(|_| bits.next()).unwrap_or(0)).collect();
        let world = Simulation::new(scene, &ModelSpec::SWEPT)?.world().clone();
        Ok(Self { world, goal, zone_bits })
    }

    pub fn scene(&self) -> &Scene {
        self.world.scene()
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// A name that follows from all that is in it, and that no bundled level has.
    pub fn content_key(&self) -> String {
        format!("shared:{:08x}", crc32fast::hash(self.scene().to_toml().as_bytes()))
    }

    /// Whether the player aims shots, as opposed to placing pieces.
    pub fn is_aimed(&self) -> bool {
        self.goal.pieces.is_empty()
    }

    /// The emitters that the player fires.
    pub fn cannons(&self) -> &[Emitter] {
        if self.is_aimed() { &self.scene().emitters } else { &[] }
    }

    /// The models that a solution must win under. The first is the one that is recorded.
    pub fn models(&self) -> Vec<ModelSpec> {
        match self.goal.model {
            Physics::All => vec![ModelSpec::SWEPT, ModelSpec::TRIGGER, ModelSpec::RAPIER],
            one => vec![one.into()],
        }
    }

    /// Whether it makes a difference when a shot is fired.
    pub fn timing_matters(&self) -> bool {
        let scene = self.scene();
        scene.reflectors.iter().any(shifts) || scene.missiles.iter().any(|missile| missile.velocity != DVec2::ZERO)
    }

    /// The ticks that it takes for `seconds` to pass.
    pub fn ticks(&self, seconds: f64) -> u64 {
        (seconds * self.scene().tick_rate).ceil() as u64
    }

    /// A zone's bit; 0 if it has no role.
    pub fn zone_bit(&self, zone: usize) -> ZoneMask {
        self.zone_bits[zone]
    }

    /// The zones that have `role`.
    pub fn zones_with(&self, role: Role) -> ZoneMask {
        let zones = self.scene().zones.iter().zip(&self.zone_bits);
        zones.filter(|(zone, _)| zone.role == Some(role)).fold(0, |mask, (_, bit)| mask | bit)
    }

    /// Whether a disc is inside the arena, outside every solid, and clear of emitters and zones.
    pub(super) fn has_room(&self, point: DVec2, radius: f64) -> bool {
        let scene = self.scene();
        let clear_of_zones = scene
            .zones
            .iter()
            .all(|zone| zone.region().distance(point) > radius + if zone.role.is_some() { CLEARANCE } else { 0.0 });
        clear_of_zones
            && (point.abs() + radius).cmple(scene.arena.size / 2.0).all()
            && scene.emitters.iter().all(|emitter| emitter.position.distance(point) > radius + CLEARANCE)
            && (0..scene.reflectors.len() as u32).all(|solid| self.distance_to(solid, point) > radius)
    }

    /// From a point to a reflector, where that starts.
    pub(super) fn distance_to(&self, reflector: u32, point: DVec2) -> f64 {
        self.world.nearest(reflector, point, 0.0).distance
    }
}

/// Whether its outline ever changes place. That of a wheel on its own axle does not.
pub(super) fn shifts(reflector: &Reflector) -> bool {
    let is_wheel = matches!(reflector.shape, Shape::Circle { center, .. } if center == reflector.pivot());
    reflector.velocity != DVec2::ZERO || (reflector.spin != 0.0 && !is_wheel)
}
