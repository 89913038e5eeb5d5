use glam::DVec2;

use crate::model::ModelSpec;
use crate::{Missile, Scene, Simulation};

const HEAD_ON: &str = "
    reflector = [{ name = 'disc', center = [0, 0], radius = 1 }]
    missile = [{ position = [-2, 0], velocity = [60, 0] }]";

fn run(scene: &str, model: &ModelSpec, ticks: u64) -> Result<(u64, Vec<Missile>), String> {
    let mut simulation = Simulation::new(Scene::from_toml(scene, "scene").unwrap(), model).unwrap();
    (0..ticks).try_for_each(|_| simulation.step_quietly()).map_err(|error| error.to_string())?;
    Ok((simulation.summary().bounces, simulation.missiles()))
}

/// The bounces and the missile after the first tick of a head-on shot, under a rule whose body starts on line 2.
fn head_on(body: &str) -> Result<(u64, Missile), String> {
    let model = ModelSpec::script("rule.rhai", &format!("fn bounce(c) {{\n{body}\n}}")).map_err(|it| it.to_string())?;
    run(HEAD_ON, &model, 1).map(|(bounces, missiles)| (bounces, missiles[0]))
}

#[test]
fn the_doubling_rule_as_a_script_is_the_trigger() {
    let script = ModelSpec::script("doubling.rhai", include_str!("../../../examples/doubling.rhai")).unwrap();
    let scene = |restitution: f64| {
        format!(
            "reflector = [
                {{ center = [3, 1], radius = 2, restitution = {restitution} }},
                {{ shape = 'polygon', center = [-6, -3], radius = 2, sides = 5, spin = 30 }},
                {{ shape = 'arc', center = [-6, 3], radius = 3, angle = 120, span = 140, thickness = 0.5 }}]
            emitter = [{{ position = [0, 0], speed = 14, count = 40, spread = 360 }}]"
        )
    };
    let elastic = run(&scene(1.0), &script, 600).unwrap();
    assert!(elastic.0 > 200);
    assert_eq!(elastic, run(&scene(1.0), &ModelSpec::TRIGGER, 600).unwrap());

    let [ours, theirs] = [&script, &ModelSpec::TRIGGER].map(|model| run(&scene(0.5), model, 60).unwrap().1);
    assert!(ours.iter().zip(&theirs).all(|(one, other)| one.position.abs_diff_eq(other.position, 1e-12)));
}

#[test]
fn a_rule_may_turn_move_or_ignore_the_missile() {
    let (bounces, missile) = head_on("#{ velocity: vec(0, 3), position: c.position + c.normal * c.depth }").unwrap();
    assert_eq!((bounces, missile.velocity), (1, DVec2::new(0.0, 3.0)));
    assert!(missile.position.abs_diff_eq(DVec2::new(-1.1, 0.0), 1e-12));

    let (bounces, missile) = head_on("if c.reflector.name == \"disc\" { return; } -c.velocity").unwrap();
    assert_eq!((bounces, missile.velocity), (0, DVec2::new(60.0, 0.0)));
}

#[test]
fn a_rule_sees_both_shapes_and_the_tick() {
    let (_, missile) = head_on("vec(c.missile.radius + c.reflector.radius, c.dt)").unwrap();
    assert_eq!(missile.velocity, DVec2::new(1.1, 1.0 / 60.0));
}

#[test]
fn every_failure_names_its_line() {
    for (second_line, expected) in [
        ("loop { zero += 1.0; }", "budget"),
        ("let x = zero / zero;", "NaN"),
        ("zero /= 0;", "NaN"),
        ("let x = sqrt(zero - 1);", "NaN"),
        ("let x = parse_float(\"nan\") * 2;", "NaN"),
        ("let x = normalize(vec(0, 0));", "NaN"),
        ("let x = c.velocity / zero;", "inf"),
        ("let x = c.speed;", "speed"),
        ("let x = c.velocity * c.normal;", "dot(a, b)"),
        ("throw \"no\";", "no"),
        ("let x = ;", "Unexpected"),
        ("bounce(c);", "overflow"),
        ("sleep(100);", "sleep"),
        ("import \"secrets\" as s;", "import"),
        ("let s = \"ab\"; loop { s += s; }", "too large"),
    ] {
        let error = head_on(&format!("let zero = 0.0;\n{second_line}\nc.velocity")).unwrap_err();
        assert!(error.starts_with("rule.rhai:3:") && error.contains(expected), "{second_line}: {error}");
    }
}

#[test]
fn a_wrong_return_value_or_a_missing_rule_is_explained() {
    assert!(head_on("42").unwrap_err().contains("return a vector"));
    assert!(head_on("#{ speed: 1 }").unwrap_err().contains("`speed`"));
    assert!(head_on("c.velocity * 1e200").unwrap_err().contains("keep it within"));
    assert!(ModelSpec::script("rule.rhai", "let x = 1;").unwrap_err().to_string().contains("fn bounce(contact)"));
}

#[test]
fn a_rule_may_use_the_scripts_own_constants_and_functions() {
    let source = "const KEPT = 0.5;\nfn back(v) { -v }\nfn bounce(c) { back(c.velocity) * KEPT }";
    let (_, missiles) = run(HEAD_ON, &ModelSpec::script("rule.rhai", source).unwrap(), 1).unwrap();
    assert_eq!(missiles[0].velocity, DVec2::new(-30.0, 0.0));
}

#[test]
fn a_script_that_hoards_or_nests_is_stopped() {
    let table = "let a = []; a.pad(9000, 0);";
    for (body, expected) in [
        ("let f = Fn(\"bounce\"); loop { f = f.curry(f, f); }".into(), "use a closure"),
        ("let f = Fn(\"bounce\"); loop { f = curry(f, f, f); }".into(), "use a closure"),
        ("let a = []; loop { a = [take(a)]; }".into(), "nested"),
        ("let a = #{}; loop { try { a = #{ a: a }; } catch {} }".into(), "nested"),
        ("let f = || 0; loop { let g = f; f = || g; }".into(), "nested"),
        ("let a = 0; let f = || a; a = f; return;".into(), "holds itself"),
        ("let a = []; a.call(|| { loop { this = [take(this)]; } });".into(), "too large"),
        (format!("{table} let all = []; loop {{ let b = a; all.push(|| b); }}"), "budget"),
        (format!("{table} let all = #{{}}; for i in 0..9000 {{ all[`${{i}}`] = a; }}"), "budget"),
        ("let s = \"\"; s.pad(9000, 'a'); s.replace(\"a\", s + \"\");".into(), "too large"),
        ("loop { blob(9000).to_array(); }".into(), "blobs"),
        ("[3, 1, 2].sort(|a, b| { loop {} });".into(), "budget"),
        ("let a = []; a.pad(200, 0); a.map(|| { for i in 0..900 {} });".into(), "budget"),
    ] {
        let error = head_on(&body).unwrap_err();
        assert!(error.starts_with("rule.rhai:") && error.contains(expected), "{body}: {error}");
    }
}

#[test]
fn tables_closures_methods_and_sorting_work() {
    for body in [
        "let a = []; for i in 0..720 { a.push(i) } vec(a[3], a.len - 716)",
        "let k = 2; let a = [1, 2].map(|x| x + k); vec(a[0], a[1])",
        "let v = vec(1, 4); v.call(|| this.x = 3); v",
        "let a = [[2, 9], [1, 3], [2, 8], [1, 4]]; a.sort(|p, q| p[0] - q[0]); vec(a[0][1], a[1][1])",
        "let a = [4, 9, 3].order(|p, q| p < q); vec(a[0], a[1])",
        // An order that contradicts itself.
        "let a = []; a.pad(40, 3); let k = 0; a.sort(|p, q| { k += 1; k % 3 - 1 }); vec(a[39], 4)",
    ] {
        assert_eq!(head_on(body).unwrap().1.velocity, DVec2::new(3.0, 4.0), "{body}");
    }
}

#[test]
fn a_rule_can_read_an_outlines_points() {
    let scene =
        HEAD_ON.replace("center = [0, 0], radius = 1", "shape = 'polygon', points = [[-1.05, -1], [2, 0], [-1.05, 1]]");
    let body =
        "let p = c.reflector.points; let sum = 0.0; for it in p { sum += it.y * it.y } vec(p.len + sum, p[-2].x)";
    let model = ModelSpec::script("rule.rhai", &format!("fn bounce(c) {{ {body} }}")).unwrap();
    assert!(run(&scene, &model, 1).unwrap().1[0].velocity.abs_diff_eq(DVec2::new(5.0, 2.0), 1e-12));
}
