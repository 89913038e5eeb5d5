//! One bounce taken out of its scene, to be drawn or tried again under another model.

use glam::DVec2;

use super::{BodyState, Bounce, Obstacle, figure};
use crate::Simulation;
use crate::model::ModelSpec;
use crate::scene::{Arena, Edges, Reflector, Scene, Shape, Shot};
use crate::world::{EventKind, World};

/// Ticks that another model gets, after the exact contact, to make its own bounce.
const GRACE_TICKS: f64 = 4.0;

/// A bounce with all that it needs of the world.
#[derive(Clone, Debug)]
pub(crate) struct Closeup {
    pub bounce: Bounce,
    /// The name of what it hit.
    pub object: String,
    /// The shot and the solids that it meets, with time 0 at the bounce's approach.
    pub scene: Scene,
}

impl Closeup {
    /// `world` must not have been edited since `bounce`.
    pub fn new(world: &World, bounce: Bounce) -> Self {
        let Bounce { approach, radius, gravity, dt, .. } = bounce;
        let as_then = |&index: &u32| {
            let (original, time) = (world.reflector(index), approach.time);
            let (pivot, degrees) = (original.pose(time).origin, original.motion().angle(time) % 360.0);
            let velocity = world.surface_velocity(index, pivot, time);
            let is_returning =
                (world.surface_velocity(index, pivot + DVec2::X, time) - velocity).y * original.spin < 0.0;
            let spin = if is_returning { -original.spin } else { original.spin };
            let placed = original.displaced(pivot - original.pivot(), degrees);
            Reflector { velocity, spin, period: None, swing: None, layers: None, hits: None, ..placed }
        };
        let reflectors = match &bounce.obstacle {
            Obstacle::Reflectors(indices) => indices.iter().map(as_then).collect(),
            Obstacle::Missile(other) => {
                vec![Reflector::new("missile", Shape::Circle { center: other.position, radius: other.radius })]
            }
        };
        let reach = approach.position.abs() + approach.velocity.length() * dt * 2.0 * GRACE_TICKS;
        let scene = Scene {
            tick_rate: 1.0 / dt,
            gravity,
            arena: Arena { size: world.scene().arena.size.max(2.0 * reach), edges: Edges::Open },
            reflectors,
            missiles: vec![Shot { radius, spin: approach.spin, ..Shot::new(approach.position, approach.velocity) }],
            ..Scene::default()
        };
        Self { object: world.object_name(bounce.object).into(), bounce, scene }
    }

    /// Where the missile was.
    #[cfg(feature = "window")]
    pub fn position(&self) -> DVec2 {
        self.bounce.actual.position
    }

    /// Which bounce it is, in a few words.
    pub fn place(&self) -> String {
        format!("tick {}, missile {} on {}", self.bounce.tick, self.bounce.missile, self.object)
    }

    /// How far it is from the exact bounce and from `rapier`'s, in a sentence.
    pub fn distances(&self, rapier: Option<BodyState>) -> String {
        let angle = |reference| figure::degrees(self.bounce.deviation_from(reference).angle);
        match rapier {
            Some(rapier) => format!("{} from exact, {} from Rapier.", angle(self.bounce.exact), angle(rapier)),
            None => format!("{} from exact; Rapier does not bounce it.", angle(self.bounce.exact)),
        }
    }

    /// The missile just after its bounce when `model` takes the same shot; `None` if that model never bounces it.
    pub fn under(&self, model: &ModelSpec) -> Option<BodyState> {
        let Bounce { approach, exact, contacts, gravity, dt, .. } = self.bounce;
        let mut simulation = Simulation::new(self.scene.clone(), model).ok()?;
        let mut bounces = Vec::new();
        while bounces.len() < contacts && simulation.world().time() < exact.time - approach.time + GRACE_TICKS * dt {
            let events = simulation.step().ok()?;
            bounces.extend(events.iter().filter(|event| event.kind == EventKind::Bounce).map(BodyState::after));
        }
        let due = *bounces.get(contacts - 1).or(bounces.last())?;
        let last = bounces.into_iter().rfind(|state| state.time == due.time)?;
        // A solver may turn a missile and hold it still, so its time is that at which it really set off.
        let free = last.at(simulation.world().time(), gravity);
        let shortfall = simulation.missiles().first().map_or(DVec2::ZERO, |missile| free.position - missile.position);
        let delay = shortfall.dot(last.velocity) / last.velocity.length_squared().max(f64::MIN_POSITIVE);
        Some(BodyState { time: approach.time + last.time + delay.clamp(0.0, dt), ..last })
    }
}
