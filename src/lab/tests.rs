use glam::DVec2;

use super::*;
use crate::link::Link;
use crate::scene::Choice;
use crate::study::{Engine, Habit, Target};

fn linked(fields: &str) -> LabSetup {
    LabSetup::from_link(&Link::parse(&format!("#lab{fields}")).unwrap()).unwrap().unwrap()
}

fn assessed(setup: LabSetup) -> Assessment {
    let mut assessment = Assessment::new(&setup, setup.model()).unwrap();
    assessment.advance(&mut || true).unwrap();
    assessment
}

#[test]
fn a_pixel_shield_at_50_hz_is_38_degrees_off_and_its_safe_speed_and_remedy_are_safe() {
    let setup = linked("");
    let assessment = assessed(setup);
    let error = assessment.row().angle_error.unwrap();
    assert!((error.p95 - 38.0).abs() < 1.0 && !assessment.is_safe(), "{error:?}");
    assert!((assessment.worst_bounce().unwrap().bounce.error().angle - error.max).abs() < 1e-6);

    let Some(SafeSpeed::UpTo(speed)) = assessment.safe_speed() else { panic!("it has a limit") };
    let is_safe = |setup: LabSetup| Assessment::new(&setup, setup.model()).unwrap().is_safe();
    assert!(is_safe(LabSetup { speed, ..setup }) && !is_safe(LabSetup { speed: 1.2 * speed, ..setup }));
    assert!(is_safe(LabSetup { remedies: Remedies::of(assessment.remedy().unwrap()), ..setup }));
}

#[test]
fn the_exact_fan_obeys_the_law_of_reflection_and_each_remedy_changes_the_other() {
    let setup = linked("&speed=2400");
    let fan = Fan::new(&setup).unwrap();
    for shot in &fan.exact {
        let (_, bounce) = shot.bounce.unwrap();
        assert!((bounce.position.length() - 40.0).abs() < 1e-9);
        assert!(bounce.velocity.abs_diff_eq((DVec2::X * 2400.0).reflect(bounce.position / 40.0), 1e-6));
    }
    let ends = |fan: Fan| Vec::from_iter(fan.rule.iter().map(|shot| shot.positions[fan.ticks]));
    let plain = ends(fan);
    for remedy in ["approach", "normal", "rewind", "substeps=4", "swept"] {
        assert_ne!(ends(Fan::new(&linked(&format!("&speed=2400&remedies={remedy}"))).unwrap()), plain, "{remedy}");
    }
}

#[test]
fn the_map_is_kept_while_only_the_place_on_it_moves() {
    let setup = linked("&remedies=swept");
    let mut lab = Lab::new(setup).unwrap();
    lab.advance(&mut || true).unwrap();
    assert!(lab.map.cells().all(|(_, row, _)| row.is_safe(1e-6)));
    assert!(lab.map.values_at(lab.map.place_of(800.0, 50.0)).abs_diff_eq(DVec2::new(800.0, 50.0), 1e-9));
    lab.change(LabSetup { speed: 3000.0, tick_rate: 120.0, ..setup }).unwrap();
    assert!(lab.map.is_done());
    lab.change(LabSetup { remedies: Remedies::NONE, ..setup }).unwrap();
    assert!(lab.map.cells().all(|(.., is_fresh)| !is_fresh));
}

#[test]
fn every_corner_of_the_ranges_can_be_simulated() {
    let ends = |range: std::ops::RangeInclusive<f64>| [*range.start(), *range.end()];
    for corner in 0..48_usize {
        let mut ranges = [LabSetup::RADII, LabSetup::SPEEDS, LabSetup::RADII, LabSetup::TICK_RATES].into_iter();
        let [bullet_radius, speed, size, tick_rate] =
            std::array::from_fn(|bit| ends(ranges.next().unwrap())[corner >> bit & 1]);
        let setup = LabSetup {
            bullet_radius,
            speed,
            sizes: [size; 3],
            target: Target::CHOICES[corner / 16].1,
            tick_rate,
            ..LabSetup::default()
        };
        assert!(Fan::new(&setup).is_ok_and(|fan| fan.exact.iter().all(|shot| shot.bounce.is_some())), "{setup:?}");
    }
}

#[test]
fn a_link_carries_the_whole_setup_and_a_bad_field_is_named() {
    for engine in Engine::ALL {
        let remedies = Remedies { approach: true, substeps: 4, ..Remedies::NONE };
        let setup = LabSetup {
            habit: Habit::Flip,
            target: Target::Seam,
            engine,
            bullet_radius: 0.15,
            tolerance: 2.5,
            remedies,
            ..LabSetup::default()
        };
        assert_eq!(LabSetup::from_link(&Link::parse(&setup.link().address("")).unwrap()).unwrap().unwrap(), setup);
    }
    assert_eq!(linked("&engine=godot&remedies=rewind").model().to_string(), "trigger+late");
    for field in ["engine=unreal", "rule=flop", "off=floor", "speed=0", "rate=fast", "remedies=substeps=999"] {
        let error = LabSetup::from_link(&Link::parse(&format!("#lab&{field}")).unwrap()).unwrap().unwrap_err();
        assert!(error.to_string().contains(field.split('=').next().unwrap()), "{error}");
    }
}

#[test]
fn the_code_has_just_the_remedies_that_are_on() {
    for language in Language::ALL {
        let added = |fields| {
            let lines = linked(fields).code(language).into_iter().filter(|line| line.is_remedy);
            lines.map(|line| line.text).collect::<String>()
        };
        assert_eq!(added(""), "");
        let code = added("&remedies=rewind,substeps=4");
        assert!(["+normal", "+rewind", "200"].iter().all(|part| code.contains(part)) && !code.contains("+approach"));
    }
}

#[test]
fn the_report_and_the_command_line_give_the_labs_answer() {
    for fields in [
        "",
        "&remedies=swept",
        "&remedies=rewind&speed=960",
        "&remedies=normal&engine=godot",
        "&rule=flip&off=seam",
        "&rule=ray&remedies=swept",
    ] {
        let (setup, lab) = (linked(fields), assessed(linked(fields)));
        assert_eq!(lab.sweep().shots, crate::study::Sweep::new(1.0, 1.0).shots);
        let result = setup.sweep_for_report().run(&|| ()).unwrap();
        let report = crate::export::report::of_sweep(&result, &result.sweep.volley().unwrap());
        let headline = format!("{}: {} is", if lab.is_safe() { "Yes" } else { "No" }, setup.model());
        assert!(report.contains(&headline), "{headline}");
    }
}

#[test]
fn a_scene_with_no_disc_gives_its_own_numbers_and_rapier_its_own_timing() {
    let text = "reflector = [{ shape = 'box', center = [0, 0], size = [0.5, 9] }]
        missile = [{ position = [-5, 0], velocity = [30, 0], radius = 0.2 }]";
    let scene = crate::Scene::from_toml(text, "wall").unwrap();
    let setup = LabSetup::around(&crate::replay::Play::new(scene.clone(), ModelSpec::RAPIER, 0), &scene).unwrap();
    assert_eq!(
        (setup.engine.name, setup.speed, setup.bullet_radius, setup.target_radius()),
        ("rapier", 30.0, 0.2, 0.25)
    );
    assert_eq!(setup.target, Target::Wall);

    let log = crate::study::Trace::parse("tick,x,y\n0,-5,0\n1,-4.25,0\n2,-3.5,0", "log", Default::default()).unwrap();
    assert_eq!(LabSetup::around_log(&log, &scene, setup.engine).unwrap().speed, 45.0);
}

#[test]
fn each_rule_has_its_own_faults_and_remedy() {
    // A wall is skipped when a tick's travel across it passes its 4 and the bullet's 8: by 16 cos(angle) > 12.
    let skipped = |degrees: f64| (1.0 - 12.0 / (16.0 * libm::cos(degrees.to_radians()))).max(0.0);
    let through_wall = (0..750).map(|tenth| skipped(f64::from(tenth) / 10.0 + 0.05)).sum::<f64>() / 750.0;
    for (fields, missed, remedy) in [
        ("&rule=flip&off=wall", through_wall, Some("flip+substeps=4")),
        ("&rule=trigger&off=wall", through_wall, Some("trigger+substeps=4")),
        ("&rule=flip&off=seam&speed=150", 0.0, Some("flip+approach")),
        ("&rule=flip&speed=50", 0.0, Some("swept")),
        // A ray passes beside a shield of 36 for 4 in 40 of the shots that touch it.
        ("&rule=ray", 0.1, Some("swept")),
        ("&rule=ray&off=seam", 0.0, None),
        ("&rule=move-and-collide&off=wall", 0.0, None),
    ] {
        let assessment = assessed(linked(fields));
        assert!((assessment.row().missed - missed).abs() < 0.005, "{fields}: {:?}", assessment.row());
        assert_eq!(assessment.remedy().map(ToString::to_string).as_deref(), remedy, "{fields}: {:?}", assessment.row());
    }
    let lag = assessed(linked("&rule=move-and-collide")).row().lag.unwrap();
    assert!((lag - 0.5).abs() < 0.01, "{lag}");
}

/// Each rule's JavaScript, with each of its remedies, flies the fan as its model does.
#[test]
fn the_code_does_what_the_model_does() {
    const LOOP: &str = "
        const round = half.y === undefined, zero = {x: 0, y: 0}, reach = radius + half.x;
        const overlaps = (p, {centre}) => round ? Math.hypot(p.x, p.y) < reach
            : Math.hypot(Math.max(0, Math.abs(p.x) - half.x), Math.max(0, Math.abs(p.y - centre.y) - half.y)) < radius;
        const cast = (p, v, r, dt) => { const time = (-half.x - r - p.x) / v.x; return v.x > 0 && time <= dt ? {time, normal: {x: -1, y: 0}} : null; };
        console.log(JSON.stringify(shots.map(([x, y, vx, vy]) => {
            const p = {x, y}, v = {x: vx, y: vy};
            for (let step = 0, was = []; step < steps; step++) {
                if (typeof move === 'function') { move(p, v, radius, dt, cast); continue; }
                p.x += v.x * dt, p.y += v.y * dt;
                if (typeof flip === 'function') flip(p, v, zero, reach);
                if (typeof flipOffBoxes === 'function') flipOffBoxes(p, v, radius, boxes);
                boxes.forEach((box, index) => {
                    const begins = overlaps(p, box) && !was[index];
                    was[index] = overlaps(p, box);
                    if (begins && typeof bounce === 'function') bounce(p, v, zero, reach), was[index] = Math.hypot(p.x, p.y) < reach - 1e-6;
                    if (begins && typeof bounceOffBox === 'function') bounceOffBox(p, v, box.centre, half);
                });
            }
            return [p.x, p.y];
        })));";
    for (&(_, habit), &(_, target)) in
        Habit::CHOICES.iter().flat_map(|it| Target::CHOICES.iter().map(move |on| (it, on)))
    {
        let casts = habit.way_to_exact().is_some();
        let switches = habit.switches(target).iter().chain(casts.then_some(&"swept")).chain(&["once"]);
        for switch in switches.filter(|_| !casts || target == Target::Wall) {
            let setup = LabSetup {
                habit,
                target,
                ..linked(&format!("&speed=530&remedies={}", switch.replace("steps", "steps=3")))
            };
            let (fan, substeps) = (Fan::new(&setup).unwrap(), setup.remedies.substeps);
            let start = |shot: &FanShot| [shot.positions[0], (shot.positions[1] - shot.positions[0]) * setup.tick_rate];
            let shots: Vec<_> = fan.exact.iter().flat_map(start).flat_map(|pair| pair.to_array()).collect();
            let (half, centres) = match target {
                Target::Shield => (format!("{{x: {}}}", setup.target_radius()), "[0]"),
                Target::Wall => (format!("{{x: {}, y: 512}}", setup.target_radius()), "[0]"),
                Target::Seam => (format!("{{x: {}, y: 512}}", setup.target_radius()), "[-512, 512]"),
            };
            let code: String = setup.code(Language::JavaScript).iter().map(|line| format!("{}\n", line.text)).collect();
            let script = format!(
                "{code}const shots = {:?}, half = {half}, boxes = {centres}.map(y => ({{centre: {{x: 0, y}}, half}})), radius = {}, dt = {}, steps = {};{LOOP}",
                shots.as_chunks::<4>().0,
                setup.bullet_radius,
                1.0 / setup.tick_rate / f64::from(substeps),
                fan.ticks as u32 * substeps
            );
            let Ok(ran) = std::process::Command::new("node").args(["-e", &script]).output() else {
                return assert!(std::env::var_os("CI").is_none(), "this test needs Node.js");
            };
            let ends: Vec<DVec2> = serde_json::from_slice(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
            for (end, shot) in ends.iter().zip(&fan.rule) {
                assert!(end.abs_diff_eq(shot.positions[fan.ticks], 1e-6), "{} off {target:?}: {end}", setup.model());
            }
        }
    }
}
