//! Logs whose truth is known get the right verdict. Those in `tests/logs` were written by the engines that their folders
//! name, but for `forms`; `verdicts.json` gives each figure, or its range.

use std::path::Path;

use serde_json::Value;

use crate::Folder;

/// What is wrong with the verdict on one log.
fn mistakes(case: &Value) -> Vec<String> {
    let path = |key: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/logs").join(case[key].as_str().unwrap());
    let (folder, flags) = (Folder::new(), case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()));
    let mut command = folder.command("compare --fail-on any --format json");
    let output = command.arg(path("scene")).arg("--trace").arg(path("log")).args(flags).output().unwrap();
    let Ok(mut found) = serde_json::from_slice::<Value>(&output.stdout) else {
        return vec![String::from_utf8_lossy(&output.stderr).into()];
    };
    let verdict = &mut found["models"][0];
    verdict["exit"] = output.status.code().into();
    let mistake = |(key, wanted): (&String, &Value)| {
        let figure = key.split('.').fold(&*verdict, |value, part| &value[part]);
        let is_right = match wanted.as_array() {
            Some(range) => (range[0].as_f64()..=range[1].as_f64()).contains(&figure.as_f64()),
            None => figure == wanted,
        };
        (!is_right).then(|| format!("{}: {key} is {figure}, not {wanted}", case["log"]))
    };
    case["want"].as_object().unwrap().iter().filter_map(mistake).collect()
}

#[test]
fn healthy_games_pass_and_broken_ones_fail() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../logs/verdicts.json")).unwrap();
    assert_eq!(Vec::from_iter(cases.iter().flat_map(mistakes)), [""; 0]);
}
