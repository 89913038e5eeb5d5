//! The world between two ticks, for a screen that draws more often than the simulation steps.

use std::collections::BTreeMap;

use super::Simulation;
use crate::world::{Missile, Placement, ReflectorId};

impl Simulation {
    /// The living missiles as they were `share` of the way through the last tick, from 0 to 1. They follow that tick's
    /// events, so a ball is seen to reach the wall and does not cut the corner.
    ///
    /// ```
    /// use carom::{DVec2, Scene, Simulation, model::ModelSpec, scene::Shot};
    ///
    /// let mut simulation = Simulation::new(Scene::default(), &ModelSpec::SWEPT)?;
    /// simulation.fire(&Shot::new(DVec2::new(14.9, 0.0), DVec2::new(120.0, 0.0)))?;
    /// simulation.step()?;
    /// let x = |share| simulation.missiles_between(share)[0].position.x;
    /// assert!((x(0.25) - 15.4).abs() < 1e-12 && (x(0.5) - 15.9).abs() < 1e-12 && (x(1.0) - 14.9).abs() < 1e-12);
    /// # Ok::<(), carom::SimulationError>(())
    /// ```
    pub fn missiles_between(&self, share: f64) -> Vec<Missile> {
        let (world, time) = (&self.world, self.time_between(share));
        // Each is flown back from its first event after that time, or else from where it is.
        let later = self.events.list.iter().rev().filter(|event| event.time > time);
        let next: BTreeMap<_, _> = later.map(|event| (event.missile, event)).collect();
        let flown_back = |missile: Missile| match next.get(&missile.id) {
            _ if missile.id >= self.stepped => missile,
            Some(event) => world
                .flown(&Missile { position: event.position, velocity: event.arriving, ..missile }, time - event.time),
            None => world.flown(&missile, time - world.time()),
        };
        self.missiles().into_iter().map(flown_back).collect()
    }

    /// Where a reflector stood `share` of the way through the last tick, unless it has been removed.
    pub fn placement_between(&self, id: ReflectorId, share: f64) -> Option<Placement> {
        Some(self.world.placement_at(self.world.reflector_index(id)?, self.time_between(share)))
    }

    fn time_between(&self, share: f64) -> f64 {
        let share = if share < 1.0 { share.max(0.0) } else { 1.0 };
        let start = self.world.time_at(self.world.tick().saturating_sub(1));
        self.world.time() - (1.0 - share) * (self.world.time() - start)
    }
}
