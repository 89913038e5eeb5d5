//! The work that every contender is given: a closed field of circles, and missiles at seeded free places.

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::geometry::direction;
use crate::model::ModelSpec;
use crate::scene::{Reflector, Scene, Shape, Shot};
use crate::sim::{Action, Simulation, SimulationError};

const PITCH: f64 = 6.0;
const CIRCLE_RADIUS: f64 = 1.5;
/// What the arena adds to the rows of circles: 32 of them make it 200 wide.
const BORDER: f64 = 8.0;
const SPEED: f64 = 20.0;
const SEED: u64 = 1;
/// Colliding missiles start in different squares of this side, so that none overlaps another.
const BERTH: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Workload {
    pub missiles: usize,
    /// Circles in a row, and rows.
    pub rows: u32,
    pub collide: bool,
}

impl Workload {
    pub const fn field(missiles: usize) -> Self {
        Self { missiles, rows: 32, collide: false }
    }

    pub const fn gas(missiles: usize) -> Self {
        Self { collide: true, ..Self::field(missiles) }
    }

    /// Ten times the circles, at the same density.
    pub const fn widened(self) -> Self {
        Self { rows: 102, ..self }
    }

    pub fn simulation(self, model: &ModelSpec) -> Result<Simulation, SimulationError> {
        let mut simulation = Simulation::new(self.scene(), model)?;
        self.shots().try_for_each(|shot| simulation.act(Action::Fire(shot)))?;
        Ok(simulation)
    }

    /// The arena and its circles.
    pub fn scene(self) -> Scene {
        let mut scene = Scene { missiles_collide: self.collide, ..Scene::default() };
        scene.arena.size = DVec2::splat(self.width());
        scene.reflectors.extend((0..self.rows * self.rows).map(|index| {
            let center =
                self.first_center() + DVec2::new(f64::from(index % self.rows), f64::from(index / self.rows)) * PITCH;
            Reflector::new(format!("circle-{index}"), Shape::Circle { center, radius: CIRCLE_RADIUS })
        }));
        scene
    }

    pub fn shots(self) -> impl Iterator<Item = Shot> {
        let (mut random, mut taken) = (Pcg64::seed_from_u64(SEED), std::collections::BTreeSet::new());
        let candidates = std::iter::repeat_with(move || {
            let place = (DVec2::new(random.random(), random.random()) - 0.5) * self.width();
            let place = if self.collide { (place / BERTH).round() * BERTH } else { place };
            Shot::new(place, direction(random.random_range(0.0..360.0)) * SPEED)
        });
        candidates
            .filter(move |shot| {
                self.is_free(shot) && (!self.collide || taken.insert((shot.position / BERTH).as_ivec2().to_array()))
            })
            .take(self.missiles)
    }

    fn is_free(self, shot: &Shot) -> bool {
        let place = ((shot.position - self.first_center()) / PITCH)
            .round()
            .clamp(DVec2::ZERO, DVec2::splat(f64::from(self.rows - 1)));
        shot.position.distance(self.first_center() + place * PITCH) > CIRCLE_RADIUS + shot.radius
            && shot.position.abs().max_element() < self.width() / 2.0 - shot.radius
    }

    fn width(self) -> f64 {
        f64::from(self.rows) * PITCH + BORDER
    }

    fn first_center(self) -> DVec2 {
        DVec2::splat(-f64::from(self.rows - 1) * PITCH / 2.0)
    }
}
