//! Test vectors for a swept test in any language: one ball, one tick, and what the exact model makes of it.

use glam::{DVec2, dvec2};
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;

use crate::geometry::direction;
use crate::model::ModelSpec;
use crate::scene::{Edges, Reflector, Scene, Shape, Shot};
use crate::sim::{Simulation, SimulationError};

/// A result may be off by this share of 1 + its length, in double and in single precision.
pub const TOLERANCE_F64: f64 = 1e-9;
pub const TOLERANCE_F32: f64 = 1e-3;

/// Powers of two, so that a case that must be exact is so in single precision too.
const RADIUS: f64 = 0.25;
const DT: f64 = 1.0 / 64.0;
/// A random case is kept only if moving the ball this far leaves its result within [`TOLERANCE_F32`].
const JITTER: f64 = 3e-5;

/// A wall of half-width `radius`, or with `a == b` a circle.
#[derive(Clone, Copy, Serialize)]
pub struct Capsule {
    pub a: DVec2,
    pub b: DVec2,
    pub radius: f64,
}

#[derive(Serialize)]
pub struct TestVector {
    pub name: String,
    pub position: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
    pub dt: f64,
    pub obstacles: Vec<Capsule>,
    pub expected: EndOfTick,
}

#[derive(Serialize)]
pub struct EndOfTick {
    pub position: DVec2,
    pub velocity: DVec2,
    pub bounces: u64,
}

/// The hard cases, and then `random` ordinary ones, which are the same on every run.
pub fn vectors(random: usize) -> Result<Vec<TestVector>, SimulationError> {
    let hard = hard_cases().into_iter();
    let hard = hard.map(|(name, position, step, obstacles)| solve(name, position.into(), step.into(), &obstacles));
    let mut vectors = hard.collect::<Result<Vec<_>, _>>()?;
    let (first_random, mut dice) = (vectors.len(), Pcg32::seed_from_u64(1));
    while vectors.len() < first_random + random {
        vectors.extend(random_case(&format!("random-{}", vectors.len() - first_random), &mut dice)?);
    }
    Ok(vectors)
}

fn circle(x: f64, y: f64, radius: f64) -> Capsule {
    Capsule { a: dvec2(x, y), b: dvec2(x, y), radius }
}

fn wall(a: impl Into<DVec2>, b: impl Into<DVec2>) -> Capsule {
    Capsule { a: a.into(), b: b.into(), radius: 0.0 }
}

/// Two walls that meet at the origin and open towards -x.
fn wedge(degrees: f64) -> Vec<Capsule> {
    [-0.5, 0.5].map(|side| wall([0.0, 0.0], direction(180.0 + side * degrees) * 64.0)).into()
}

/// A name, the ball's position, its move in one tick, and the obstacles.
type Case = (&'static str, [f64; 2], [f64; 2], Vec<Capsule>);

fn hard_cases() -> Vec<Case> {
    let (disc, floor) = (circle(0.0, 0.0, 1.0), wall([-8.0, 0.0], [8.0, 0.0]));
    let seam = vec![wall([-8.0, 0.0], [0.0, 0.0]), wall([0.0, 0.0], [8.0, 0.0])];
    let corner = vec![floor, wall([0.0, 0.0], [0.0, 8.0])];
    let corridor = vec![floor, wall([-8.0, 1.0], [8.0, 1.0])];
    let slope = dvec2(0.6, 0.8);
    let on_slope = (slope.perp() * RADIUS).into();
    vec![
        ("circle-head-on", [-2.0, 0.0], [2.0, 0.0], vec![disc]),
        ("circle-off-centre", [-2.0, 0.75], [2.0, 0.0], vec![disc]),
        ("circle-out-of-reach", [-4.0, 0.0], [2.0, 0.0], vec![disc]),
        ("circle-behind", [2.0, 0.0], [2.0, 0.0], vec![disc]),
        ("circle-crossed-within-a-tick", [-20.0, 0.5], [60.0, 0.0], vec![disc]),
        ("circle-graze", [-2.0, 1.248046875], [4.0, 0.0], vec![disc]),
        ("circle-tangent", [-2.0, 1.25], [4.0, 0.0], vec![disc]),
        ("circle-near-miss", [-2.0, 1.251953125], [4.0, 0.0], vec![disc]),
        ("circle-touching-and-leaving", [-1.25, 0.0], [-1.0, 0.5], vec![disc]),
        ("circle-touching-and-approaching", [-1.25, 0.0], [1.0, 0.5], vec![disc]),
        ("circle-inside-and-leaving", [0.5, 0.0], [2.0, 0.0], vec![disc]),
        ("circle-far-and-small", [-1024.0, 0.125], [2048.0, 0.0], vec![circle(0.0, 0.0, 0.0625)]),
        ("nearer-obstacle-listed-last", [-4.0, 0.25], [12.0, 0.0], vec![circle(4.0, 0.0, 1.0), disc]),
        (
            "two-circles-at-once",
            [0.0, 4.0],
            [0.0, -6.0],
            [-1.0, 1.0].map(|x| circle(x, 0.0, 2f64.sqrt() - RADIUS)).into(),
        ),
        ("standing-still", [0.0, 0.25], [0.0, 0.0], vec![floor, circle(1.25, 0.25, 1.0)]),
        ("wall-from-the-left", [0.0, 1.0], [1.0, -2.0], vec![floor]),
        ("wall-from-the-right", [0.0, -1.0], [1.0, 2.0], vec![floor]),
        ("wall-crossed-within-a-tick", [0.0, 100.0], [1.0, -300.0], vec![floor]),
        ("wall-thick", [0.0, 2.0], [1.0, -2.0], vec![Capsule { radius: 0.5, ..floor }]),
        ("wall-met-as-the-tick-ends", [0.0, 1.25], [1.0, -1.0], vec![floor]),
        ("wall-just-left", [0.0, 0.25], [1.0, 1.0], vec![floor]),
        ("wall-a-hair-inside-and-approaching", [0.0, 0.25 - 1e-7], [1.0, -1.0], vec![floor]),
        ("wall-at-a-shallow-angle", [-6.0, 0.2578125], [12.0, -0.015625], vec![floor]),
        ("wall-slid-along", on_slope, (slope * 3.0).into(), vec![wall(slope * -8.0, slope * 8.0)]),
        ("wall-end-on", [10.0, 0.0], [-4.0, 0.0], vec![floor]),
        ("wall-end-clipped", [8.125, 1.0], [0.0, -2.0], vec![floor]),
        ("wall-end-missed", [8.5, 1.0], [0.0, -2.0], vec![floor]),
        ("seam-hit", [-0.75, 1.0], [2.0, -2.0], seam.clone()),
        ("seam-slid-over", [-2.0, 0.25], [4.0, 0.0], seam),
        ("corner-hit-exactly", [2.0, 2.0], [-4.0, -4.0], corner.clone()),
        ("corner-hit-nearly", [2.0, 2.0009765625], [-4.0, -4.0], corner.clone()),
        ("corner-started-in", [0.25, 0.25], [-1.0, -2.0], corner),
        ("corner-from-outside", [2.0, 0.0625], [-4.0, 0.0], wedge(90.0)),
        ("wedge-of-60-degrees-hit-exactly", [-4.0, 0.0], [8.0, 0.0], wedge(60.0)),
        ("wedge-of-10-degrees", [-16.0, 0.125], [32.0, 0.0], wedge(10.0)),
        ("wedge-of-2-degrees", [-32.0, 0.125], [40.0, 0.0], wedge(2.0)),
        ("corridor-of-200-bounces", [-4.0, 0.5], [8.0, 100.0], corridor),
    ]
}

/// `None` if the dice give a case that starts in an obstacle, has no bounce, or is too chaotic for single precision.
fn random_case(name: &str, dice: &mut Pcg32) -> Result<Option<TestVector>, SimulationError> {
    let mut point = |most: f64| dvec2(0.0, 0.0).map(|_| (f64::from(dice.next_u32() % 257) / 128.0 - 1.0) * most);
    let (position, step) = (point(4.0), point(16.0));
    let mut obstacle = |index| {
        let (a, b, radius) = (point(8.0), point(8.0), point(1.0).x.abs());
        if index % 2 == 0 { circle(a.x, a.y, 2.0 * radius + RADIUS) } else { Capsule { a, b, radius: radius / 4.0 } }
    };
    let obstacles: Vec<_> = (0..6).map(&mut obstacle).collect();
    let start = start(position, step, &obstacles)?;
    if start.world().overlapping(&start.missiles()[0], 0.0).next().is_some() {
        return Ok(None);
    }
    let vector = solve(name, position, step, &obstacles)?;
    for jitter in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        if !solve(name, position + jitter * JITTER, step, &obstacles)?.expected.is_near(&vector.expected) {
            return Ok(None);
        }
    }
    Ok((vector.expected.bounces > 0).then_some(vector))
}

impl EndOfTick {
    fn is_near(&self, other: &Self) -> bool {
        let near = |one: DVec2, other: DVec2| one.distance(other) <= TOLERANCE_F32 * (1.0 + other.length());
        self.bounces == other.bounces && near(self.position, other.position) && near(self.velocity, other.velocity)
    }
}

fn solve(name: &str, position: DVec2, step: DVec2, obstacles: &[Capsule]) -> Result<TestVector, SimulationError> {
    let mut simulation = start(position, step, obstacles)?;
    simulation.step_quietly()?;
    let (ball, bounces) = (simulation.missiles()[0], simulation.summary().bounces);
    let expected = EndOfTick { position: ball.position, velocity: ball.velocity, bounces };
    let (name, velocity, obstacles) = (name.into(), step / DT, obstacles.into());
    Ok(TestVector { name, position, velocity, radius: RADIUS, dt: DT, obstacles, expected })
}

fn start(position: DVec2, step: DVec2, obstacles: &[Capsule]) -> Result<Simulation, SimulationError> {
    let reflector = |(index, &Capsule { a, b, radius }): (usize, &Capsule)| {
        let name = format!("obstacle-{index}");
        if a == b {
            Reflector::new(name, Shape::Circle { center: a, radius })
        } else {
            Reflector { thickness: 2.0 * radius, ..Reflector::new(name, Shape::Wall { from: a, to: b }) }
        }
    };
    let mut scene = Scene { tick_rate: DT.recip(), ..Scene::default() };
    (scene.arena.edges, scene.arena.size) = (Edges::Open, DVec2::splat(8192.0));
    scene.reflectors = obstacles.iter().enumerate().map(reflector).collect();
    scene.missiles.push(Shot { radius: RADIUS, ..Shot::new(position, step / DT) });
    Simulation::new(scene, &ModelSpec::SWEPT)
}
