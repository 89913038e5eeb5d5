//! A few parallel shots across the whole shield, under the rule and under the exact model.

use glam::DVec2;

use super::LabSetup;
use crate::geometry::turn_between;
use crate::model::ModelSpec;
use crate::scene::{Arena, Edges, Reflector, Scene, Shape, Shot};
use crate::sim::{Simulation, SimulationError};
use crate::world::{Event, EventKind};

const SHOTS: u32 = 12;
/// Shot `i` arrives `i * PHASE_STEP % SHOTS` twelfths into a tick, so that neighbours are far apart in time.
const PHASE_STEP: u32 = 5;
/// Before the bounce. A slower fan starts nearer to the shield.
const MAX_TICKS: f64 = 400.0;

pub(crate) struct Fan {
    /// The shield is at the origin, and this far around it is worth showing.
    pub extent: f64,
    pub ticks: usize,
    pub rule: Vec<FanShot>,
    pub exact: Vec<FanShot>,
}

pub(crate) struct FanShot {
    /// At each tick, from 0.
    pub positions: Vec<DVec2>,
    /// Its first bounce, and the tick of that.
    pub bounce: Option<(usize, Event)>,
    pub result: ShotResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShotResult {
    WithinTolerance,
    Off,
    /// It missed, or was turned back in.
    Fault,
}

impl Fan {
    pub(super) fn new(setup: &LabSetup) -> Result<Self, SimulationError> {
        let (reach, step) = (setup.bullet_radius + setup.shield_radius, setup.speed / setup.tick_rate);
        let extent = (2.6 * reach).max(reach + step);
        let run_up = (extent / step).ceil().min(MAX_TICKS);
        let shot = |index: u32| {
            let middle_of = |twelfth: u32| (f64::from(twelfth) + 0.5) / f64::from(SHOTS);
            let (offset, phase) = (2.0 * middle_of(index) - 1.0, middle_of(index * PHASE_STEP % SHOTS));
            let contact = DVec2::new(-(1.0 - offset * offset).sqrt(), offset) * reach;
            let start = contact - DVec2::X * (run_up + phase) * step;
            Shot { radius: setup.bullet_radius, ..Shot::new(start, DVec2::X * setup.speed) }
        };
        let ticks = (2.5 * run_up) as usize + 2;
        let scene = Scene {
            tick_rate: setup.tick_rate,
            arena: Arena { size: DVec2::splat(4.0 * (reach + ticks as f64 * step)), edges: Edges::Open },
            reflectors: vec![Reflector::new(
                "shield",
                Shape::Circle { center: DVec2::ZERO, radius: setup.shield_radius },
            )],
            missiles: (0..SHOTS).map(shot).collect(),
            ..Scene::default()
        };
        let (mut rule, exact) = (fly(&scene, &setup.model(), ticks)?, fly(&scene, &ModelSpec::SWEPT, ticks)?);
        for (shot, exact) in rule.iter_mut().zip(&exact) {
            shot.result = match shot.bounce.zip(exact.bounce) {
                Some(((_, own), _)) if (own.velocity - DVec2::X * setup.speed).dot(own.position) < 0.0 => {
                    ShotResult::Fault
                }
                Some(((_, own), (_, exact))) if turn_between(exact.velocity, own.velocity).abs() > setup.tolerance => {
                    ShotResult::Off
                }
                Some(_) => ShotResult::WithinTolerance,
                None => ShotResult::Fault,
            };
        }
        Ok(Self { extent, ticks, rule, exact })
    }
}

fn fly(scene: &Scene, model: &ModelSpec, ticks: usize) -> Result<Vec<FanShot>, SimulationError> {
    let start =
        |shot: &Shot| FanShot { positions: vec![shot.position], bounce: None, result: ShotResult::WithinTolerance };
    let mut shots: Vec<_> = scene.missiles.iter().map(start).collect();
    let mut simulation = Simulation::new(scene.clone(), model)?;
    for tick in 1..=ticks {
        for event in simulation.step()?.iter().filter(|event| event.kind == EventKind::Bounce) {
            shots[event.missile as usize].bounce.get_or_insert((tick, *event));
        }
        simulation.each_missile(|missile| shots[missile.id as usize].positions.push(missile.position));
    }
    Ok(shots)
}
