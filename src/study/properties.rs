//! What must hold in any scene, tried on seeded random ones.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::{ComparisonSetup, DEFAULT_TOLERANCE, Observer, Trace, TraceOptions, Verdict};
use crate::Simulation;
use crate::geometry::direction;
use crate::model::ModelSpec;
use crate::scene::{Edges, Emitter, Reflector, Scene, Shape, Zone};

/// Runs `test` on a generator for each of the first `count` seeds. For a longer search, `CAROM_SEEDS` gives a range of
/// them, such as `1000..3000`.
fn for_seeds(count: u64, test: impl Fn(&mut Pcg32) -> Result<(), String> + Sync) {
    let range = |text: String| text.split_once("..").map(|(from, to)| from.parse().unwrap()..to.parse().unwrap());
    let seeds = std::env::var("CAROM_SEEDS").ok().and_then(range).unwrap_or(0..count);
    let failure = |seed| test(&mut Pcg32::seed_from_u64(seed)).err().map(|error| format!("seed {seed}: {error}"));
    let failures: Vec<String> = seeds.into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} failed\n{}", failures.len(), failures.join("\n"));
}

fn pick<T: Copy>(random: &mut Pcg32, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

/// The corners of a star-shaped polygon, which is seldom convex.
fn star(random: &mut Pcg32, center: DVec2, radius: f64) -> Vec<DVec2> {
    (0..6).map(|index| center + direction(60.0 * f64::from(index)) * radius * random.random_range(0.4..1.0)).collect()
}

fn any_reflector(random: &mut Pcg32, index: usize) -> Reflector {
    let center = DVec2::new(random.random_range(-6.0..6.0), random.random_range(-4.0..4.0));
    let (radius, angle, name) = (random.random_range(0.3..2.5), random.random_range(0.0..360.0), format!("r{index}"));
    let plain = |shape| Reflector::new(name.clone(), shape);
    let wall = Shape::Wall { from: center, to: center + direction(angle) * 3.0 * radius };
    let thickness = pick(random, &[0.0, 0.0, 0.3]);
    let shaped = match random.random_range(0..8) {
        0 => Reflector { thickness, ..plain(Shape::Circle { center, radius }) },
        1 => Reflector { thickness, ..plain(Shape::Polygon { center, radius, sides: 3, angle }) },
        2 => Reflector { thickness, ..plain(Shape::Box { center, size: DVec2::new(2.0 * radius, 1.0), angle }) },
        3 => Reflector { thickness, ..plain(wall) },
        4 => Reflector { one_way: true, ..plain(wall) },
        5 => Reflector::polygon(name.clone(), star(random, center, radius)),
        6 => Reflector::chain(name.clone(), star(random, center, radius), random.random()),
        _ => Reflector { thickness, ..plain(Shape::Arc { center, radius, angle, span: 200.0 }) },
    };
    let still = Reflector {
        restitution: pick(random, &[1.0, 1.0, 1.0, 0.6, 0.0, 1.2]),
        friction: pick(random, &[0.0, 0.0, 0.0, 0.4]),
        hits: pick(random, &[None, None, None, Some(2)]),
        ..shaped
    };
    match random.random_range(0..6) {
        0 => Reflector { spin: angle - 180.0, ..still },
        1 => Reflector { velocity: center.perp() / 3.0, period: Some(0.7), ..still },
        _ => still,
    }
}

fn any_scene(random: &mut Pcg32) -> Scene {
    let speed = pick(random, &[0.5, 8.0, 8.0, 40.0, 300.0]);
    Scene {
        reflectors: (0..random.random_range(2..8)).map(|index| any_reflector(random, index)).collect(),
        zones: vec![Zone { angle: 30.0, ..Zone::new("gate", DVec2::new(2.0, 1.0), DVec2::new(0.2, 5.0)) }],
        emitters: vec![Emitter { count: 6, spread: 360.0, width: 6.0, ..Emitter::new(DVec2::ZERO, speed) }],
        gravity: pick(random, &[DVec2::ZERO, DVec2::new(0.0, -9.81)]),
        missiles_collide: random.random_bool(0.25),
        missile_restitution: pick(random, &[1.0, 0.5]),
        missile_friction: pick(random, &[0.0, 0.3]),
        edge_restitution: pick(random, &[1.0, 1.0, 0.5]),
        // Between bumpers a missile would otherwise gain speed until it bounced millions of times.
        max_speed: Some(600.0),
        ..Scene::default()
    }
}

/// Judges a run, and shows `watch` the simulation after each tick.
fn observed(scene: &Scene, model: &str, ticks: u64, mut watch: impl FnMut(&Simulation)) -> Verdict {
    let mut simulation = Simulation::new(scene.clone(), &model.parse().unwrap()).unwrap();
    let mut observer = Observer::new(&simulation, usize::MAX);
    for _ in 0..ticks {
        let events = simulation.step().unwrap().to_vec();
        observer.observe(&simulation, &events);
        watch(&simulation);
    }
    observer.verdict(simulation.world())
}

/// The ways in which a log is printed: its name, whether it has velocities, and its decimals if it is rounded.
const FORMS: [(&str, bool, Option<usize>); 4] = [
    ("in full", true, None),
    ("rounded", true, Some(3)),
    ("positions", false, None),
    ("rounded positions", false, Some(3)),
];

/// Every mistake that is found in `swept`'s run of a scene, or in its log in any of the `forms`.
fn judge_the_exact_model(scene: &Scene, ticks: u64, forms: &[(&str, bool, Option<usize>)]) -> Result<(), String> {
    let mut rows = Vec::new();
    let own = observed(scene, "swept", ticks, |simulation| {
        let now = simulation.world().tick();
        rows.extend(simulation.just_emitted().map(|missile| (now - 1, missile)));
        simulation.each_missile(|&missile| rows.push((now, missile)));
    });
    let mut found = Vec::from_iter(own.faults().first().map(|fault| format!("swept has {fault:?}")));
    found.extend(own.angle_error().filter(|error| error.max > 1.0).map(|error| format!("swept is off by {error:?}")));
    for &(form, has_velocities, decimals) in forms {
        let mut log = format!("tick,missile,radius,x,y{}\n", if has_velocities { ",vx,vy" } else { "" });
        for (tick, it) in &rows {
            let numbers = [it.position.x, it.position.y, it.velocity.x, it.velocity.y];
            let cells = numbers.map(|it| decimals.map_or(it.to_string(), |decimals| format!("{it:.decimals$}")));
            log +=
                &format!("{tick},{},{},{}\n", it.id, it.radius, cells[..if has_velocities { 4 } else { 2 }].join(","));
        }
        let trace = Trace::parse(&log, "log", TraceOptions::of(scene)).unwrap();
        let mut run = trace.start(scene).map_err(|error| error.to_string())?;
        run.run_to(ticks, || ());
        found.extend(run.verdict().faults().first().map(|fault| format!("its log {form} has {fault:?}")));
    }
    if found.is_empty() { Ok(()) } else { Err(format!("{}, in\n{}", found.join("; "), scene.to_toml())) }
}

#[test]
fn the_exact_model_has_no_fault_and_nor_has_its_log_in_any_form() {
    for_seeds(200, |random| judge_the_exact_model(&any_scene(random), 90, &FORMS));
}

/// Wedges, rattles, breakables and slides that a long search has found hard.
#[test]
fn nor_has_it_in_the_hardest_scenes() {
    let seeds = [
        159, 395, 621, 653, 892, 1292, 1307, 1420, 1576, 1657, 1863, 2100, 2114, 3270, 4258, 5557, 6785, 7083, 10376,
        14401, 16275, 30404, 31190, 32534,
    ];
    for seed in seeds {
        assert_eq!(judge_the_exact_model(&any_scene(&mut Pcg32::seed_from_u64(seed)), 90, &FORMS), Ok(()), "{seed}");
    }
}

#[test]
fn heaps_of_balls_have_no_fault_and_nor_have_their_logs() {
    let crowded =
        [include_str!("../../tests/logs/heaps/brick.toml"), include_str!("../../tests/logs/heaps/rough-bowl.toml")];
    let scenes = crowded.map(|text| (Scene::from_toml(text, "heap").unwrap(), 70));
    for (scene, ticks) in scenes.into_iter().chain([(crate::gallery::find("hourglass").unwrap().scene(), 150)]) {
        assert_eq!(judge_the_exact_model(&scene, ticks, &FORMS[..1]), Ok(()));
    }
}

/// Reflectors that close round the origin, and the radius of a circle that holds them.
fn any_cage(random: &mut Pcg32) -> (Vec<Reflector>, f64) {
    let (center, thickness, angle) = (DVec2::ZERO, pick(random, &[0.05, 0.2, 0.6]), pick(random, &[0.0, 17.0, 45.0]));
    let one = |shape| vec![Reflector { thickness, ..Reflector::new("cage", shape) }];
    let side = |index: u32| direction(angle + 90.0 * f64::from(index)) * 2.0;
    let sides = |shape: &dyn Fn(DVec2, u32) -> Shape| {
        (0..4).map(|it| Reflector::new(format!("side {it}"), shape(side(it), it))).collect()
    };
    let mut reflectors: Vec<Reflector> = match random.random_range(0..6) {
        0 => one(Shape::Circle { center, radius: 2.0 }),
        1 => one(Shape::Box { center, size: DVec2::splat(4.0), angle }),
        2 => one(Shape::Polygon { center, radius: 2.5, sides: pick(random, &[3, 5, 8]), angle }),
        3 => vec![Reflector { thickness, ..Reflector::chain("cage", star(random, center, 3.0), true) }],
        4 => sides(&|at, _| Shape::Wall { from: at - at.perp(), to: at + at.perp() }),
        _ => sides(&|center, it| Shape::Box {
            center,
            size: DVec2::new(thickness, 4.0),
            angle: angle + 90.0 * f64::from(it),
        }),
    };
    let (restitution, spin) =
        (pick(random, &[1.0, 1.0, 0.5]), if reflectors.len() == 1 { pick(random, &[0.0, 0.0, 200.0]) } else { 0.0 });
    reflectors.iter_mut().for_each(|reflector| (reflector.restitution, reflector.spin) = (restitution, spin));
    (reflectors, 3.6)
}

#[test]
fn every_missile_that_gets_out_of_a_closed_shape_has_a_fault() {
    let escapes = AtomicUsize::new(0);
    for_seeds(100, |random| {
        let (reflectors, radius) = any_cage(random);
        let rules = [
            "",
            "+late",
            "+approach",
            "+rewind",
            "+normal",
            "+relative",
            "+late+normal",
            "+late+rewind",
            "+substeps=2",
        ];
        let model = if random.random_bool(0.15) {
            pick(random, &["rapier", "rapier+no-ccd"]).into()
        } else {
            format!("trigger{}", pick(random, &rules))
        };
        let emitter = Emitter::new(DVec2::ZERO, pick(random, &[4.0, 11.3, 25.0, 70.0]));
        let mut scene = Scene {
            reflectors,
            emitters: vec![Emitter { count: 16, spread: 360.0, angle: pick(random, &[11.25, 3.0]), ..emitter }],
            gravity: pick(random, &[DVec2::ZERO, DVec2::ZERO, DVec2::new(0.0, -9.81)]),
            ..Scene::default()
        };
        (scene.arena.edges, scene.arena.size) = (Edges::Open, DVec2::splat(1000.0));
        let mut out = Vec::new();
        let verdict = observed(&scene, &model, 90, |simulation| {
            // A late rule may still answer in the next tick, so the last few do not count.
            let is_out =
                |missile: &crate::Missile| simulation.world().tick() < 87 && missile.position.length() > radius;
            out.extend(simulation.missiles().into_iter().filter(is_out).map(|missile| missile.id));
        });
        escapes.fetch_add(out.len(), Ordering::Relaxed);
        let unnoticed = out.into_iter().find(|&id| verdict.faults().iter().all(|fault| fault.missile != id));
        unnoticed.map_or(Ok(()), |id| Err(format!("under {model}, missile {id} gets out of\n{}", scene.to_toml())))
    });
    assert!(escapes.into_inner() > 0);
}

#[test]
fn a_log_of_a_rule_is_found_to_follow_it() {
    for name in ["trigger", "trigger+late", "trigger+rewind", "trigger+late+normal", "swept"] {
        let text = "arena = { edges = 'open' }\nreflector = [{ center = [0, 0], radius = 1 }]
            emitter = [{ position = [-3.1, 0], speed = 14, count = 8, width = 1.9 }]";
        let (scene, mut log) = (Scene::from_toml(text, "beam").unwrap(), String::from("tick,missile,x,y\n"));
        observed(&scene, name, 25, |simulation| {
            let tick = simulation.world().tick();
            simulation
                .each_missile(|it| log += &format!("{tick},{},{:.4},{:.4}\n", it.id, it.position.x, it.position.y));
        });
        let setup = ComparisonSetup { scene, ticks: 25, reference: ModelSpec::SWEPT, tolerance: DEFAULT_TOLERANCE };
        let verdict = Trace::parse(&log, "log", TraceOptions::default()).unwrap().judge(&setup, || ()).unwrap();
        assert_eq!(verdict.follows.map(|it| (it.model, it.share)), Some((name.into(), 1.0)));
    }
}
