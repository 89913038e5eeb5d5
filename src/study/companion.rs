//! A report shows both studies: a comparison gets a sweep around its scene, and a sweep gets a volley to look at.

use glam::DVec2;

use super::{Comparison, ComparisonSetup, Sweep, SweepResult, Target};
use crate::SimulationError;
use crate::model::ModelSpec;
use crate::scene::{Arena, Edges, Emitter, Scene};
use crate::shape::Contour;

const SHOTS: u32 = 500;
const SPEED_FACTORS: [f64; 4] = [0.25, 0.5, 1.0, 2.0];
const RATE_FACTORS: [f64; 3] = [0.5, 1.0, 2.0];
/// The travel per tick, over the sum of the radii, that makes the clearest picture.
const CLEAREST_TRAVEL: f64 = 0.5;
/// Ticks that a volley lasts, at most.
const MAX_TICKS: f64 = 2000.0;

impl Comparison {
    /// A sweep of its models around the scene's fastest shot at its smallest circle, or at a circle of ten missile
    /// radii if it has none. `None` if the scene fires nothing, or if the sweep would break the format's limits.
    pub(crate) fn sweep_around(&self) -> Option<SweepResult> {
        let scene = &self.setup.scene;
        let shots = scene.missiles.iter().map(|shot| (shot.velocity.length(), shot.radius));
        let emitted = scene.emitters.iter().map(|emitter| (emitter.speed, emitter.radius));
        let (speed, missile_radius) = shots.chain(emitted).max_by(|one, other| one.0.total_cmp(&other.0))?;
        let circles = scene.reflectors.iter().filter_map(|reflector| match reflector.contour() {
            Contour::Circle { radius, .. } => Some(radius),
            _ => None,
        });
        let speed: f64 = super::figure::significant(speed, 3).parse().ok()?;
        let sweep = Sweep {
            speeds: SPEED_FACTORS.map(|factor| factor * speed).into(),
            tick_rates: RATE_FACTORS.map(|factor| factor * scene.tick_rate).into(),
            models: self.verdicts().iter().filter_map(|verdict| verdict.model.clone()).collect(),
            missile_radius,
            reflector_radius: circles.reduce(f64::min).unwrap_or(10.0 * missile_radius),
            target: Target::Shield,
            shots: SHOTS,
            tolerance: self.setup.tolerance,
            engine: self.engine,
        };
        (speed > 0.0 && !sweep.models.is_empty()).then(|| sweep.run(&|| ()).ok())?
    }
}

impl Sweep {
    /// A comparison of the models on one broad volley at the target, at the speed and tick rate that show most.
    pub(crate) fn volley(&self) -> Result<Comparison, SimulationError> {
        let cells = self.speeds.iter().flat_map(|&speed| self.tick_rates.iter().map(move |&rate| (speed, rate)));
        let unsuitability = |&(speed, rate): &(f64, f64)| libm::log(self.travel(speed, rate) / CLEAREST_TRAVEL).abs();
        let (speed, tick_rate) =
            cells.min_by(|one, other| unsuitability(one).total_cmp(&unsuitability(other))).unwrap_or_default();
        let (reach, step) = (self.reach(), speed / tick_rate);
        let run_up = 3.0 * reach + step;
        let emitter = Emitter::new(DVec2::new(-run_up, 0.0), speed);
        let scene = Scene {
            name: format!("A volley at a speed of {speed} and {tick_rate} Hz"),
            tick_rate,
            arena: Arena { size: DVec2::new(2.2, 1.2) * run_up, edges: Edges::Open },
            reflectors: self.target.reflectors(self.reflector_radius, 1.2 * run_up),
            emitters: vec![Emitter { radius: self.missile_radius, count: SHOTS, width: 2.0 * reach, ..emitter }],
            ..Scene::default()
        };
        let ticks = (2.5 * run_up / step).min(MAX_TICKS) as u64 + 3;
        let setup = ComparisonSetup { scene, ticks, reference: ModelSpec::SWEPT, tolerance: self.tolerance };
        let verdicts = self.models.iter().map(|model| setup.judge(model, || ())).collect::<Result<_, _>>()?;
        let mut comparison = Comparison::new(setup, verdicts);
        comparison.engine = self.engine;
        Ok(comparison)
    }
}
