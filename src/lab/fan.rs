//! A few shots across the whole target, under the rule and under the exact model.

use glam::DVec2;

use super::LabSetup;
use crate::geometry::turn_between;
use crate::model::ModelSpec;
use crate::scene::{Arena, Edges, Scene, Shot};
use crate::sim::{Simulation, SimulationError};
use crate::study::Target;
use crate::world::{Event, EventKind};

const SHOTS: u32 = 12;
/// Shot `i` arrives `i * PHASE_STEP % SHOTS` twelfths into a tick, so that neighbours are far apart in time.
const PHASE_STEP: u32 = 5;
/// The same for where it straddles a seam.
const TURN_STEP: u32 = 7;
/// Before the bounce. A slower fan starts nearer to the target.
const MAX_TICKS: f64 = 400.0;

pub(crate) struct Fan {
    /// The target is at the origin, and this far around it is worth showing.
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
    /// Its velocity after its last bounce.
    leaving: DVec2,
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
        let (reach, step) = (setup.bullet_radius + setup.target_radius(), setup.speed / setup.tick_rate);
        let extent = (2.6 * reach).max(reach + step);
        let run_up = (extent / step).ceil().min(MAX_TICKS);
        let shot = |index: u32| {
            let middle_of = |twelfth: u32| (f64::from(twelfth) + 0.5) / f64::from(SHOTS);
            let (offset, phase) = (2.0 * middle_of(index) - 1.0, middle_of(index * PHASE_STEP % SHOTS));
            // A shield is shot at from one side. Off a flat target, neighbours straddle the seam in other ways.
            let turn = if setup.target == Target::Shield { 0.0 } else { middle_of(index * TURN_STEP % SHOTS) };
            let aim = setup.target.aim(setup.target_radius(), setup.bullet_radius, offset, turn);
            let start = aim.contact - aim.heading * (run_up + phase) * step;
            Shot { radius: setup.bullet_radius, ..Shot::new(start, aim.heading * setup.speed) }
        };
        let ticks = (2.5 * run_up) as usize + 2;
        let side = 4.0 * (reach + ticks as f64 * step);
        let scene = Scene {
            tick_rate: setup.tick_rate,
            arena: Arena { size: DVec2::splat(side), edges: Edges::Open },
            reflectors: setup.target.reflectors(setup.target_radius(), side),
            missiles: (0..SHOTS).map(shot).collect(),
            ..Scene::default()
        };
        let (mut rule, exact) = (fly(&scene, &setup.model(), ticks)?, fly(&scene, &ModelSpec::SWEPT, ticks)?);
        for ((shot, exact), fired) in rule.iter_mut().zip(&exact).zip(&scene.missiles) {
            let goes_in = |first: Event| match setup.target {
                Target::Shield => (first.velocity - fired.velocity).dot(first.position) < 0.0,
                Target::Wall | Target::Seam => shot.leaving.x >= 0.0,
            };
            shot.result = if shot.bounce.is_none_or(|(_, first)| goes_in(first)) {
                ShotResult::Fault
            } else if turn_between(exact.leaving, shot.leaving).abs() > setup.tolerance {
                ShotResult::Off
            } else {
                ShotResult::WithinTolerance
            };
        }
        Ok(Self { extent, ticks, rule, exact })
    }
}

fn fly(scene: &Scene, model: &ModelSpec, ticks: usize) -> Result<Vec<FanShot>, SimulationError> {
    let start = |shot: &Shot| FanShot {
        positions: vec![shot.position],
        bounce: None,
        leaving: shot.velocity,
        result: ShotResult::WithinTolerance,
    };
    let mut shots: Vec<_> = scene.missiles.iter().map(start).collect();
    let mut simulation = Simulation::new(scene.clone(), model)?;
    for tick in 1..=ticks {
        for event in simulation.step()?.iter().filter(|event| event.kind == EventKind::Bounce) {
            shots[event.missile as usize].bounce.get_or_insert((tick, *event));
            shots[event.missile as usize].leaving = event.velocity;
        }
        simulation.each_missile(|missile| shots[missile.id as usize].positions.push(missile.position));
    }
    Ok(shots)
}
