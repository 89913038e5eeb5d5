//! Scenes with exact answers. Beside each `tests/cases/GROUP/SCENE.toml`, `SCENE.MODEL.json` holds what `run` must
//! print. `tests/cases/solve.py` works the answers to 60 digits, and each run ends before chaos can reach 1e-9.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::Folder;
use crate::tools::has;

const TOLERANCE: f64 = 1e-7;

#[test]
fn core_scenes_match_their_exact_answers() {
    check_group("core");
}

#[test]
fn physics_scenes_match_their_exact_answers() {
    check_group("physics");
}

#[test]
fn the_late_trigger_matches_its_exact_answers() {
    check_group("late");
}

#[test]
fn levels_match_their_exact_answers() {
    check_group("levels");
}

#[test]
fn drag_rolling_paths_and_designed_bounces_match_their_exact_answers() {
    check_group("live");
}

/// Working every answer out again takes a minute, so this takes a few of different kinds.
#[test]
fn the_solver_writes_the_kept_answers() {
    if !has("Python 3.11 with mpmath", "python3 -c 'import mpmath, tomllib'") {
        return;
    }
    let folder = Folder::copy_of("tests/cases");
    let read = |name: &str| serde_json::from_str::<Value>(&folder.read(name)).unwrap();
    for (scene, model) in [
        ("core/drift", "trigger"),
        ("physics/bowl", "swept"),
        ("levels/soft-missiles", "swept"),
        ("live/balls-in-air", "swept"),
    ] {
        let answer = format!("{scene}.{model}.json");
        let kept = read(&answer);
        fs::remove_file(folder.path(&answer)).unwrap();
        folder.shell(&format!("python3 solve.py {scene}.toml {model} {}", kept["ticks"])).ok();
        let mut runs = [kept, read(&answer)];
        runs.iter_mut()
            .for_each(|run| run["events"].as_array_mut().unwrap().sort_by_key(|event| event["missile"].as_u64()));
        assert_matches(&runs[0], &runs[1], &answer);
    }
}

fn check_group(group: &str) {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(group)).unwrap();
    let answers: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "json")).collect();
    assert!(!answers.is_empty());
    for answer in answers {
        let mut wanted: Value = serde_json::from_slice(&fs::read(&answer).unwrap()).unwrap();
        let scene = fs::read(answer.with_extension("").with_extension("toml")).unwrap();
        let (model, ticks) = (wanted["model"].as_str().unwrap(), &wanted["ticks"]);
        let arguments = format!("run case.toml --format json --model {model} --ticks {ticks}");
        let mut found = Folder::with("case.toml", scene).carom(&arguments).exits(0).json();
        let tick_rate = found["tick_rate"].as_f64().unwrap();
        for event in found["events"].as_array().unwrap() {
            let into_tick = event["time"].as_f64().unwrap() * tick_rate + 1.0 - event["tick"].as_f64().unwrap();
            assert!((-TOLERANCE..=1.0 + TOLERANCE).contains(&into_tick), "{}: {event}", answer.display());
        }
        for run in [&mut wanted, &mut found] {
            // Order is promised only within one missile's events.
            run["events"].as_array_mut().unwrap().sort_by_key(|event| event["missile"].as_u64());
        }
        assert_matches(&wanted, &found, &answer.display().to_string());
    }
}

/// Everything in `wanted` is in `found`, with numbers to within the tolerance.
fn assert_matches(wanted: &Value, found: &Value, place: &str) {
    match (wanted, found) {
        (Value::Object(wanted), _) => {
            wanted.iter().for_each(|(key, value)| assert_matches(value, &found[key], &format!("{place} {key}")));
        }
        (Value::Array(wanted), Value::Array(found)) => {
            for (index, (wanted, found)) in wanted.iter().zip(found).enumerate() {
                assert_matches(wanted, found, &format!("{place} {index}"));
            }
            assert_eq!(wanted.len(), found.len(), "{place}");
        }
        (Value::Number(wanted), Value::Number(found)) => {
            let (wanted, found) = (wanted.as_f64().unwrap(), found.as_f64().unwrap());
            assert!((wanted - found).abs() <= TOLERANCE * wanted.abs().max(1.0), "{place}: {found}, not {wanted}");
        }
        _ => assert_eq!(wanted, found, "{place}"),
    }
}
