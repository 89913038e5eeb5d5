//! `carom vectors`, and the swept tests in `examples/swept` against them.

#[path = "../../examples/swept/swept.rs"]
mod swept;

use glam::{DVec2, dvec2};
use serde_json::Value;
use swept::{Capsule, advance, fly};

use crate::Folder;
use crate::tools::has;

fn vectors() -> Vec<Value> {
    Folder::new().carom("vectors").exits(0).json()["vectors"].as_array().unwrap().clone()
}

fn pair(value: &Value) -> DVec2 {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
fn hard_vectors_have_their_closed_forms() {
    let vectors = vectors();
    // A wedge of 180 / n degrees unfolds into a straight line that crosses n walls.
    for (name, bounces, position) in [
        ("circle-head-on", 1, Some(dvec2(-2.5, 0.0))),
        ("circle-tangent", 0, Some(dvec2(2.0, 1.25))),
        ("seam-hit", 1, Some(dvec2(1.25, 1.5))),
        ("corner-hit-exactly", 2, Some(dvec2(2.5, 2.5))),
        ("corridor-of-200-bounces", 200, Some(dvec2(4.0, 0.5))),
        ("wedge-of-60-degrees-hit-exactly", 3, Some(dvec2(-5.0, 0.0))),
        ("wedge-of-10-degrees", 18, None),
        ("wedge-of-2-degrees", 90, None),
    ] {
        let expected = &vectors.iter().find(|vector| vector["name"] == name).unwrap()["expected"];
        assert_eq!(expected["bounces"], bounces, "{name}");
        assert!(position.is_none_or(|position| position.abs_diff_eq(pair(&expected["position"]), 1e-9)), "{name}");
    }
}

#[test]
fn rust_passes_every_vector() {
    for vector in vectors() {
        let number = |value: &Value| value.as_f64().unwrap();
        let capsule = |it: &Value| Capsule { a: pair(&it["a"]), b: pair(&it["b"]), radius: number(&it["radius"]) };
        let obstacles: Vec<_> = vector["obstacles"].as_array().unwrap().iter().map(capsule).collect();
        let (mut position, mut velocity) = (pair(&vector["position"]), pair(&vector["velocity"]));
        let bounces =
            advance(&mut position, &mut velocity, number(&vector["radius"]), number(&vector["dt"]), &obstacles);
        let near = |got: DVec2, wanted| got.distance(pair(wanted)) <= 1e-9 * (1.0 + pair(wanted).length());
        let expected = &vector["expected"];
        assert!(
            near(position, &expected["position"])
                && near(velocity, &expected["velocity"])
                && expected["bounces"] == bounces,
            "{vector}: got {position} {velocity} after {bounces} bounces"
        );
    }
}

#[test]
fn no_shot_at_a_corner_leaves_a_triangle_or_changes_speed() {
    let corners = [dvec2(-9.0, -1.0), dvec2(7.0, -2.0), dvec2(5.0, 3.0)];
    let walls = [0, 1, 2].map(|side| Capsule { a: corners[side], b: corners[(side + 1) % 3], radius: 0.0 });
    for (shot, corner) in (1..=150).zip(corners.iter().cycle()) {
        let (mut position, speed) = (DVec2::ZERO, 40.0 * f64::from(shot));
        let mut velocity = corner.normalize() * speed;
        for _ in 0..60 {
            advance(&mut position, &mut velocity, 0.1, 1.0 / 60.0, &walls);
            assert!(walls.iter().all(|wall| (wall.b - wall.a).normalize().perp_dot(position - wall.a) > 0.1 - 1e-9));
        }
        assert!((velocity.length() / speed - 1.0).abs() < 1e-9);
    }
}

#[test]
fn the_swept_test_says_what_it_hit() {
    let walls = [-2.0, 3.0].map(|x| Capsule { a: dvec2(x, -9.0), b: dvec2(x, 9.0), radius: 0.0 });
    let hits = fly(&mut dvec2(0.0, 0.0), &mut dvec2(8.0, 0.0), 0.5, 1.0, &walls);
    let said: Vec<_> = hits.iter().map(|hit| (hit.index, hit.position.x, hit.normal.x)).collect();
    assert_eq!(said, [(1, 2.5, -1.0), (0, -1.5, 1.0)]);
}

fn passes_every_vector(commands: &str) {
    let report = Folder::copy_of("examples/swept").shell(commands).ok();
    assert!(report.contains(&format!("{0} of {0} vectors pass", vectors().len())), "{report}");
}

#[test]
fn javascript_passes_every_vector() {
    if has("Node.js", "node --version") {
        passes_every_vector("carom vectors > vectors.json && node check/check.mjs vectors.json");
    }
}

#[test]
fn c_sharp_passes_every_vector() {
    if has("Mono's C# compiler", "mcs --version") {
        let build = "mcs -r:System.Numerics -out:check.exe check/Check.cs Swept.cs";
        passes_every_vector(&format!(
            "carom vectors --format csv > vectors.csv && {build} && mono check.exe vectors.csv"
        ));
    }
}

#[test]
fn gdscript_passes_every_vector() {
    if has("Godot 3", "command -v godot3-server") {
        passes_every_vector("carom vectors > vectors.json && HOME=$PWD timeout 60 godot3-server -s check/check.gd");
    }
}
