//! A single shape cast: what one shot hits first.

use glam::DVec2;

use crate::model::exact_flight;
use crate::scene::{Invalid, Shot};
use crate::sim::Simulation;
use crate::world::{EventKind, Events, Missile, Object};

/// A cast looks no further ahead, since a ball at rest could otherwise keep it going for ever.
const MAX_SECONDS: f64 = 3600.0;

/// A shot's first bounce, worked out exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The time of impact, in seconds from the shot.
    pub time: f64,
    /// A reflector, or the arena's edge.
    pub object: Object,
    /// The shot's centre as it touches.
    pub position: DVec2,
    /// The surface's outward normal there.
    pub normal: DVec2,
    /// The shot's velocity just after the bounce.
    pub velocity: DVec2,
}

impl Simulation {
    /// What `shot` would bounce off first, were it fired now. `None` if it meets nothing within `seconds`, up to an
    /// hour, or is absorbed or leaves the arena first.
    ///
    /// The answer is the exact model's, with gravity and moving reflectors. It ignores other missiles, and changes nothing.
    ///
    /// ```
    /// use carom::{DVec2, Scene, Simulation, model::ModelSpec, scene::Shot};
    ///
    /// let scene = Scene::from_toml("reflector = [{center = [0, 0], radius = 0.9}]", "disc.toml")?;
    /// let simulation = Simulation::new(scene, &ModelSpec::SWEPT)?;
    /// let shot = Shot::new(DVec2::new(-5.0, 0.6), DVec2::new(2.0, 0.0));
    ///
    /// let hit = simulation.cast(&shot, 10.0)?.expect("it is on course");
    /// assert!((hit.time - 2.1).abs() < 1e-12 && hit.normal.abs_diff_eq(DVec2::new(-0.8, 0.6), 1e-12));
    /// assert_eq!(simulation.cast(&shot, 2.0)?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cast(&self, shot: &Shot, seconds: f64) -> Result<Option<Hit>, Invalid> {
        let world = self.world();
        world.scene().validate_shot(shot)?;
        let Shot { position, velocity, radius, mass, spin, .. } = *shot;
        let layer = world.find_layer(&shot.layer);
        let missile = world.allowed_spin(Missile { id: 0, position, velocity, radius, mass, spin, layer });
        let (now, mut events) = (world.time(), Events::default());
        exact_flight(world, missile, now, now + seconds.clamp(0.0, MAX_SECONDS), 1, &mut events);
        Ok(events.list.iter().find(|event| event.kind == EventKind::Bounce).map(|bounce| Hit {
            time: bounce.time - now,
            object: bounce.object,
            position: bounce.position,
            normal: world.normal(bounce),
            velocity: bounce.velocity,
        }))
    }
}
