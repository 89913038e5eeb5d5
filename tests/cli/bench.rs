//! `carom bench` reports what it ran. How fast that was is no business of a test.

use crate::Folder;

#[test]
fn it_times_every_model_against_the_bare_loop() {
    let report = Folder::new().carom("bench --most-missiles 1000 --seconds 0 --format json").json();
    let timings = report["timings"].as_array().unwrap();
    assert_eq!(
        timings.iter().map(|timing| &timing["task"]).collect::<Vec<_>>(),
        ["bare", "swept", "trigger", "rapier"]
    );
    let cost = |timing: &serde_json::Value| timing["ns_per_missile_tick"].as_f64().unwrap();
    for timing in timings {
        assert_eq!(timing["times_bare"], cost(timing) / cost(&timings[0]));
    }
}
