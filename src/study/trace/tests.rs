use glam::DVec2;
use proptest::prelude::*;

use super::{Trace, TraceOptions};
use crate::model::ModelSpec;
use crate::study::{ComparisonSetup, DEFAULT_TOLERANCE, FaultKind, Verdict};
use crate::{Missile, Scene, Simulation};

const CLEAN: &str = "tick,missile,x,y,vx,vy\n0,7,-1.5,2,30,0\n1,7,-1,2,30,0\n1,9,1234.5,0.25,0,-0.5\n";

const SCENE: &str = "
    reflector = [
        { center = [4, 1], radius = 1.5 },
        { shape = 'wall', from = [-5, -4], to = [-3, 5] },
        { shape = 'box', center = [0, -5], size = [4, 1], angle = 20, layers = ['red'] }]
    emitter = [{ position = [0, 0], speed = 21, count = 24, spread = 360, angle = 3 }]";

fn read(text: &str) -> Result<Trace, String> {
    Trace::parse(text, "log.csv", TraceOptions::default()).map_err(|error| format!("{error:#}"))
}

fn setup(scene: &str) -> ComparisonSetup {
    let scene = Scene::from_toml(scene, "scene").unwrap();
    ComparisonSetup { scene, ticks: 90, reference: ModelSpec::SWEPT, tolerance: DEFAULT_TOLERANCE }
}

/// A log of the setup under `model`: `columns` after the tick and the id, which `cells` fills.
fn log(setup: &ComparisonSetup, model: &ModelSpec, columns: &str, cells: impl Fn(Missile) -> String) -> String {
    let mut simulation = Simulation::new(setup.scene.clone(), model).unwrap();
    let mut text = format!("tick,missile,{columns}\n");
    for tick in 1..=setup.ticks {
        simulation.step_quietly().unwrap();
        text.extend(
            simulation.missiles().into_iter().map(|missile| format!("{tick},{},{}\n", missile.id, cells(missile))),
        );
    }
    text
}

/// The verdicts on a run logged in full, in `f32`, and as positions to three decimals.
fn from_logs(setup: &ComparisonSetup, model: &ModelSpec) -> [Verdict; 3] {
    let numbers = |it: Missile| [it.position.x, it.position.y, it.velocity.x, it.velocity.y];
    [
        log(setup, model, "x,y,vx,vy", |it| numbers(it).map(|number| number.to_string()).join(",")),
        log(setup, model, "x,y,vx,vy", |it| numbers(it).map(|number| (number as f32).to_string()).join(",")),
        log(setup, model, "x,y", |it| format!("{:.3},{:.3}", it.position.x, it.position.y)),
    ]
    .map(|text| read(&text).unwrap().judge(setup, || ()).unwrap())
}

#[test]
fn a_log_gets_the_verdict_of_the_model_that_made_it() {
    // Only a log's bounces off the arena are judged.
    for gravity in [0.0, -9.81] {
        let scene = format!("gravity = [0, {gravity}]\narena = {{ edges = 'open' }}\n{SCENE}");
        for model in [ModelSpec::TRIGGER, ModelSpec::SWEPT, ModelSpec::RAPIER] {
            let setup = setup(&scene);
            let direct = setup.judge(&model, || ()).unwrap();
            assert_eq!(direct.fault_count(FaultKind::Tunnelled) > 0, model == ModelSpec::TRIGGER);
            let [full, single, rounded] = from_logs(&setup, &model);
            let p95 = |verdict: &Verdict| verdict.angle_error().unwrap().p95;
            let faults =
                |verdict: &Verdict| Vec::from_iter(verdict.faults().iter().map(|it| (it.kind, it.tick, it.missile)));
            for logged in [full, single] {
                assert_eq!(faults(&logged), faults(&direct), "{model} in {scene}");
                assert!((p95(&logged) - p95(&direct)).abs() < 0.1, "{model} in {scene}");
                assert_eq!(logged.first_divergence.is_none(), model == ModelSpec::SWEPT);
            }
            // Rounding may hide the faintest of faults, and must make none up.
            assert!(faults(&rounded).iter().all(|fault| faults(&direct).contains(fault)), "{model} in {scene}");
            assert!((p95(&rounded) - p95(&direct)).abs() < 1.0, "{model} in {scene}");
        }
    }
}

#[test]
fn exact_bounces_off_the_edges_do_not_flatter_a_log() {
    let setup = setup(SCENE);
    let (direct, [logged, ..]) =
        (setup.judge(&ModelSpec::TRIGGER, || ()).unwrap(), from_logs(&setup, &ModelSpec::TRIGGER));
    assert!(logged.deviations.count() > 2 * direct.deviations.count());
    assert!((logged.angle_error().unwrap().p95 - direct.angle_error().unwrap().p95).abs() < 0.1);
}

#[test]
fn a_log_as_people_write_it_reads_as_the_clean_one() {
    for text in [
        "Y,X,VY,VX,Missile,Tick\n2,-1.5,0,30,7,0\n2,-1,0,30,7,1\n0.25,1234.5,-0.5,0,9,1",
        "sep=;\ntick;missile;x;y;vx;vy\n0;7;-1,5;2;30;0\n1;7;-1;2;30;0\n1;9;1.234,5;0,25;0;-0,5\n",
        "Bullet log, x and y in metres\n\nFrame\tID\tPos X (m)\tpos.y\tvel_x\tvel_y\tnote\n\n1\t9\t1,234.5\t.25\t0\t\u{2212}0.5\n\t\t\n0\t7\t-1.5f\t2\t3e1\t0\tfired\n1.0\t7\t-1\t2\t30\t0\n",
        "tick  missile  x  y  vx  vy\n  0  7  -1.5  2  30  0\n# reloaded\ntick missile x y vx vy\n1 7 -1 2 30 0\n1 7 -1 2 30 0\n1 9 1234.5 0.25 0 -0.5\n",
        "tick pos vel id\n0 (-1.5, 2) (30, 0) 7\n1 Vector3(-1, 2, 0) (30,0) 7\n1 (1234.5, 0.25) (0, -0.5) 9\n",
        "tick,id,x,y,vx,vy\n0,7,(-1.5, 2),(30, 0)\n1,7,\"(-1, 2)\",(30, 0)\n1,9,(1234.5, 0.25),(0, -0.5)\n",
        "time,id,x,y,vx,vy\n0,7,-1.5,2,30,0\n0.017,7,-1,2,30,0\n0.017,9,1234.5,0.25,0,-0.5\n",
        "ready\n{\"tick\":0,\"id\":7,\"pos\":[-1.5,2],\"vel\":{\"x\":30,\"y\":0}}\n{\"score\":1}\n{\"tick\":1,\"id\":7,\"x\":-1,\"y\":2,\"vx\":30,\"vy\":0}\n{\"frame\":1,\"id\":9,\"x\":1234.5,\"y\":0.25,\"vx\":0,\"vy\":-0.5}",
        "\"tick\",\"missile\",\"x\",\"y\",\"vx\",\"vy\",\n0, 7, \"-1.5\", 2, 30, 0,\n1, 7, -1, 2, 30, 0,\n1, 9, 1234.5, 0.25, 0, -0.5,\n",
    ] {
        assert_eq!(read(text).map(|trace| trace.samples), read(CLEAN).map(|trace| trace.samples), "{text}");
    }
}

#[test]
fn console_output_is_refused_with_a_template_that_reads_it() {
    for (text, template) in [
        (
            "Ball position: (-1.50, 2.00, 0.00)\nDebug:Log (at Ball.cs:17)\nBall position: (-1.00, 2.00, 0.00)",
            "Ball position: ({x}, {y}, {_})",
        ),
        ("[12:00:01] frame=0 x=-1.5 y=2\n[12:00:01] frame=1 x=-1 y=2", "[{_}:{_}:{_}] frame={tick} x={x} y={y}"),
        ("(-1.5, 2)\n(-1, 2)", "({x}, {y})"),
    ] {
        let refusal = Trace::parse(text, "log", TraceOptions::default()).unwrap_err();
        assert!(refusal.remedy().ends_with(&format!("--row '{template}'")), "{refusal:#}");
        let trace = Trace::parse_rows(text, "log", &template.parse().unwrap(), TraceOptions::default()).unwrap();
        let rows = Vec::from_iter(trace.samples.iter().map(|sample| (sample.tick, sample.position.to_array())));
        assert_eq!(rows, [(0, [-1.5, 2.0]), (1, [-1.0, 2.0])]);
    }
}

/// The verdict on one missile whose position at a time is `path`, past a disc at the origin.
fn flight(times: impl Iterator<Item = f64>, path: impl Fn(f64) -> [f64; 4]) -> Verdict {
    let row = |(tick, time): (usize, f64)| format!("{tick},{}\n", path(time).map(|it| format!("{it:.5}")).join(","));
    let text: String = std::iter::once("tick,x,y,vx,vy\n".into()).chain(times.enumerate().map(row)).collect();
    read(&text).unwrap().judge(&setup("reflector = [{ center = [0, 0], radius = 1 }]"), || ()).unwrap()
}

#[test]
fn a_shove_is_off_course_but_drag_a_respawn_and_uneven_steps_are_not() {
    let even = || (0..60).map(|tick| f64::from(tick) / 60.0);
    let off_course = |verdict: &Verdict| (verdict.fault_count(FaultKind::OffCourse), verdict.faults.total());
    let shoved = flight(even(), |time| [6.0 * time - 3.0, if time < 0.5 { 3.0 } else { 3.4 }, 6.0, 0.0]);
    assert_eq!(off_course(&shoved), (1, 1));
    for (rate, faults) in [(0.6, 0), (3.0, 0)] {
        let kept = |time: f64| libm::exp(-rate * time);
        let dragged = flight(even(), |time| [6.0 * (1.0 - kept(time)) / rate - 3.0, 3.0, 6.0 * kept(time), 0.0]);
        assert_eq!(off_course(&dragged), (faults, faults));
        assert!((dragged.log.flights.drag.unwrap().value - rate).abs() < 0.01);
    }
    let pooled = flight(even(), |time| [6.0 * (time % 0.125) - 3.0, 3.0, 6.0, 0.0]);
    assert_eq!((off_course(&pooled), pooled.log.respawns), ((0, 0), 7));
    let uneven = (0..60).map(|tick| (f64::from(tick) + 0.3 * libm::sin(2.0 * f64::from(tick))) / 60.0);
    let jittery = flight(uneven, |time| [6.0 * time - 3.0, 3.0, 6.0, 0.0]);
    assert_eq!((off_course(&jittery), jittery.log.has_inferred_steps), ((0, 0), true));
}

#[test]
fn a_log_that_is_upside_down_or_in_pixels_is_told_so() {
    let setup = setup(SCENE);
    for (scale, flip_y) in [(1.0, true), (0.01, false), (1.0, false)] {
        let axes = DVec2::new(1.0, if flip_y { -1.0 } else { 1.0 }) / scale;
        let text = log(&setup, &ModelSpec::SWEPT, "x,y", |it| {
            format!("{},{}", it.position.x * axes.x, it.position.y * axes.y)
        });
        let better = read(&text).unwrap().better_fit(&setup.scene).map(|options| (options.scale, options.flip_y));
        assert_eq!(better, Some((scale, flip_y)).filter(|&way| way != (1.0, false)));
    }
}

#[test]
fn a_log_has_the_events_of_the_run_that_made_it() {
    let setup = setup(
        "reflector = [{ center = [4, 1], radius = 1.5, hits = 2 }]
        zone = [{ center = [-3, 0], size = [0.1, 6] }, { center = [0, 4], size = [5, 1], effect = 'absorb' }]
        emitter = [{ position = [0, 0], speed = 21, count = 24, spread = 360, angle = 3 }]",
    );
    let mut simulation = Simulation::new(setup.scene.clone(), &ModelSpec::SWEPT).unwrap();
    let mut own = Vec::new();
    for tick in 1..=setup.ticks {
        own.extend(simulation.step().unwrap().iter().map(|it| (tick, it.missile, it.kind.name(), it.object)));
    }
    let cells = |it: Missile| format!("{},{},{},{}", it.position.x, it.position.y, it.velocity.x, it.velocity.y);
    let (trace, mut logged) = (read(&log(&setup, &ModelSpec::SWEPT, "x,y,vx,vy", cells)).unwrap(), Vec::new());
    let note = |tick, it: crate::Event| logged.push((tick, it.missile, it.kind.name(), it.object));
    trace.each_event(&setup.scene, setup.ticks, note).unwrap();
    own.sort();
    logged.sort();
    assert_eq!(logged, own);
}

#[test]
fn pixels_and_names_become_units_and_ids() {
    let options = TraceOptions { scale: 0.5, flip_y: true, origin: DVec2::new(320.0, 180.0), missile_radius: 3.0 };
    let text = "frame,name,x,y,vx,vy,r\n0,Bullet (1),330,100,8,6,4\n0,Arrow,320,180,0,0,\n1,Arrow,320,180,0,0,";
    let trace = Trace::parse(text, "log.csv", options).unwrap();
    let [bullet, arrow] = trace.at(0) else { panic!("{trace:?}") };
    assert_eq!(
        (bullet.position, bullet.velocity, bullet.radius),
        (DVec2::new(5.0, 40.0), Some(DVec2::new(4.0, -3.0)), 2.0)
    );
    assert_eq!((arrow.missile, arrow.position, arrow.radius), (1, DVec2::ZERO, 3.0));
}

#[test]
fn a_bad_log_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        ("", "log.csv:1: no line names the columns"),
        ("title\nwhen,x,y\n0.1,2,3", "log.csv:2: there is no `tick` or `time` column"),
        ("tick,x,y,vx\n0,1,2,3", "log.csv:1: there is no `vy` column"),
        ("tick,x,x,y\n0,1,2,3", "log.csv:1: two columns are called `x`"),
        ("tick,x,y\n0,1,2\n\n1,NaN,2", "log.csv:4: `x` is `NaN`"),
        ("tick,x,y\n0,1,2\n1,1", "log.csv:3: `y` is empty"),
        ("tick,x,y\n0,1,5,2,5", "log.csv:2: this row has 5 cells"),
        ("tick;x;y\n0;1,5;2\n1;1.75;2", "log.csv:3: `x` is `1.75`"),
        ("tick,x,y\n0.5,1,2", "log.csv:2: the tick is 0.5"),
        ("tick,x,y\n0,1e300,2", "log.csv:2: the position comes to 1e300"),
        ("tick,x,y\n0,1,2\n0,3,4", "log.csv:3: this missile has two different rows"),
        ("tick,x,y\n0,1,2\n5,3,4", "log.csv: it has no rows for two ticks in succession"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_log_in_other_units_than_the_scene_is_refused() {
    let setup = setup(SCENE);
    let refusal = |cells: fn(Missile) -> [DVec2; 2]| {
        let text = log(&setup, &ModelSpec::SWEPT, "x,y,vx,vy", |it| {
            cells(it).map(|pair| format!("{},{}", pair.x, pair.y)).join(",")
        });
        read(&text).unwrap().judge(&setup, || ()).unwrap_err().remedy().to_owned()
    };
    assert!(refusal(|it| [it.position * 20.0 + 320.0, it.velocity * 20.0]).contains("--scale"));
    assert!(refusal(|it| [it.position, it.velocity * 50.0 / 60.0]).contains("tick_rate"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mangled_log_gives_a_verdict_or_an_error(edits in prop::collection::vec((0..130_usize, "[-0-9,;.e\"\t\n é]{0,2}"), 1..4)) {
        let mut text = String::from("tick,missile,x,y,vx,vy\n");
        text += "0,0,2,1,21,0\n1,0,2.35,1,21,0\n2,0,2.7,1,-21,0\n3,0,2.35,1,-21,0\n2,1,0,8.8,0,21\n3,1,0,8.65,0,-21\n4,1,0,8.3,,\n";
        for (place, new) in edits {
            let start = text.floor_char_boundary(place);
            text.replace_range(start..text.ceil_char_boundary(start + 1), &new);
        }
        if let Some(Ok(verdict)) = read(&text).ok().map(|trace| trace.judge(&setup(SCENE), || ())) {
            prop_assert!(verdict.speed_drift.is_finite() && verdict.lag().is_none_or(|lag| lag.max.is_finite()));
        }
    }
}
