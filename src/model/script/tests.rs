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
