//! A scene that is fit to play as a board.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::peg::Peg;
use super::rules::Rules;
use crate::geometry::{direction, turn_between};
use crate::model::ModelSpec;
use crate::scene::{BoardRole, BoardTable, Emitter, Reflector, Scene, Shot};
use crate::sim::{Simulation, SimulationError};

/// A scene with a `[board]` table, a gun and a marked peg.
#[derive(Clone)]
pub struct Board {
    /// At time 0, without the gun and the backdrop.
    start: Simulation,
    table: BoardTable,
    rules: Rules,
    gun: Emitter,
    /// The reflectors that balls fly through.
    backdrop: Vec<Reflector>,
    /// For each reflector of the simulation.
    pegs: Vec<Option<Peg>>,
    /// Each catcher's index and outline, about its pivot.
    catchers: Vec<(usize, Vec<DVec2>)>,
}

/// Why a scene cannot be played as a board.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BoardError {
    #[error("it has no [board] table: add one")]
    NoTable,
    #[error("it has {0} emitters: give it one, as its gun")]
    NotOneGun(usize),
    #[error("it has no marked peg: give a reflector `hits = 1` and `role = \"marked\"`")]
    NoMarkedPeg,
    #[error("{0} is {1}: keep it from {least} to {most}", least = .2.start(), most = .2.end())]
    OutOfRange(&'static str, f64, RangeInclusive<f64>),
    #[error(transparent)]
    Simulation(#[from] SimulationError),
}

/// Where the gun points, in tenths of a degree to the right of straight down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim(i16);

impl Aim {
    /// Degrees to either side.
    pub const WIDEST: f64 = 88.0;

    pub fn new(degrees: f64) -> Self {
        Self((degrees.clamp(-Self::WIDEST, Self::WIDEST) * 10.0).round() as i16)
    }

    pub fn along(direction: DVec2) -> Self {
        Self::new(turn_between(DVec2::NEG_Y, direction))
    }

    pub fn degrees(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub fn direction(self) -> DVec2 {
        direction(self.degrees() - 90.0)
    }
}

impl Board {
    pub fn new(scene: Scene) -> Result<Self, BoardError> {
        Self::under(scene, Rules::default())
    }

    pub(super) fn under(mut scene: Scene, rules: Rules) -> Result<Self, BoardError> {
        let table = scene.board.ok_or(BoardError::NoTable)?;
        let [gun] = <[Emitter; 1]>::try_from(scene.emitters.clone()).map_err(|all| BoardError::NotOneGun(all.len()))?;
        scene.validate().map_err(SimulationError::from)?;
        check_limits(&scene, &gun)?;
        let is_backdrop = |reflector: &mut Reflector| {
            let is_the_balls = |layer: &String| layer.to_lowercase() == gun.layer.to_lowercase();
            reflector.layers.as_ref().is_some_and(|layers| !layers.iter().any(is_the_balls))
        };
        let backdrop = scene.reflectors.extract_if(.., is_backdrop).collect();
        let pegs: Vec<_> = scene.reflectors.iter().map(Peg::of).collect();
        if !pegs.contains(&Some(Peg::Marked)) {
            return Err(BoardError::NoMarkedPeg);
        }
        let outline = |cup: &Reflector| cup.contour().flattened().into_iter().map(|at| at - cup.pivot()).collect();
        let catchers =
            scene.reflectors.iter().enumerate().filter(|(_, reflector)| reflector.role == Some(BoardRole::Cup));
        let catchers = catchers.map(|(index, cup)| (index, outline(cup))).collect();
        let scene = Scene { emitters: Vec::new(), missiles: Vec::new(), expectations: Vec::new(), ..scene };
        Ok(Self { start: Simulation::new(scene, &ModelSpec::SWEPT)?, table, rules, gun, backdrop, pegs, catchers })
    }

    /// What the balls meet.
    pub fn scene(&self) -> &Scene {
        self.start.world().scene()
    }

    pub fn table(&self) -> BoardTable {
        self.table
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many balls a round starts with.
    pub fn balls(&self) -> u32 {
        self.gun.volleys + self.rules.first_powers().count() as u32
    }

    pub fn gun(&self) -> &Emitter {
        &self.gun
    }

    pub fn backdrop(&self) -> &[Reflector] {
        &self.backdrop
    }

    pub fn peg(&self, reflector: u32) -> Option<Peg> {
        self.pegs[reflector as usize]
    }

    /// How many of its pegs are marked.
    pub fn marked(&self) -> u32 {
        self.pegs.iter().filter(|&&peg| peg == Some(Peg::Marked)).count() as u32
    }

    /// A ball, as the simulation takes it.
    pub(super) fn shot(&self, position: DVec2, velocity: DVec2) -> Shot {
        Shot { position, velocity, ..self.gun.shot(0) }
    }

    pub(super) fn start(&self) -> Simulation {
        self.start.clone()
    }

    /// Whether `point` is in a catcher's cup, which is taken to be convex.
    pub(super) fn catches(&self, point: DVec2, time: f64) -> bool {
        self.catchers.iter().any(|(index, outline)| {
            let point = self.scene().reflectors[*index].pose(time).to_local(point);
            let edges = outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(from, to)| from != to);
            let mut sides = edges.map(|(&from, &to)| (to - from).perp_dot(point - from) > 0.0);
            sides.next().is_some_and(|first| sides.all(|side| side == first))
        })
    }
}

/// Within these, every ball comes down soon and a tick is quick.
fn check_limits(scene: &Scene, gun: &Emitter) -> Result<(), BoardError> {
    let most = |of: fn(&Reflector) -> f64| scene.reflectors.iter().map(of).fold(0.0, f64::max);
    let half = scene.arena.size / 2.0;
    let limits = [
        ("the arena's width", scene.arena.size.x, 5.0..=100.0),
        ("the arena's height", scene.arena.size.y, 5.0..=100.0),
        ("the y of `gravity`", scene.gravity.y, -100.0..=-1.0),
        ("the x of `gravity`", scene.gravity.x, -100.0..=100.0),
        ("`tick_rate`", scene.tick_rate, 30.0..=240.0),
        ("the gun's x", gun.position.x, -half.x..=half.x),
        ("the gun's y", gun.position.y, -half.y..=half.y),
        ("the gun's `speed`", gun.speed, 1.0..=100.0),
        ("the gun's `radius`", gun.radius, 0.1..=1.0),
        ("the gun's `volleys`", gun.volleys.into(), 1.0..=99.0),
        ("the number of reflectors", scene.reflectors.len() as f64, 0.0..=2000.0),
        ("a peg's `hits`", most(|reflector| reflector.hits.unwrap_or(0).into()), 0.0..=99.0),
    ];
    let broken = limits.into_iter().find(|(_, value, range)| !range.contains(value));
    broken.map_or(Ok(()), |(what, value, range)| Err(BoardError::OutOfRange(what, value, range)))
}
