//! `carom solve`.

use crate::Folder;

/// A gun, and a target whose near side is 9 away and subtends 2 atan(1/9) = 12.68 degrees.
const RANGE: &str = "\
emitter = [{ position = [0, 0], speed = 20 }]
zone = [{ role = 'target', center = [10, 0], size = [2, 2], effect = 'absorb' }]

[goal]
bounces = 0
";

#[test]
fn it_reports_the_window_of_aim_and_writes_a_replay_that_verifies() {
    let folder = Folder::with("range.toml", RANGE);
    let report = folder.carom("solve range.toml --format json -o range.replay").json();
    let shot = &report["best"]["moves"][0];
    assert_eq!((&report["verdict"], &shot["angle"]), (&"fair".into(), &0.0.into()));
    assert!((shot["window"]["degrees"].as_f64().unwrap() - 12.68).abs() < 0.1, "{shot}");
    folder.carom("verify range.replay").ok();
    assert_eq!(report, folder.carom("solve range.toml --format json --threads 1").json());
}

#[test]
fn a_level_that_is_unfit_exits_1_and_says_why() {
    for (level, why) in [
        (RANGE.replace("[2, 2]", "[2, 0.05]"), "too tight"),
        (format!("{RANGE}[[goal.piece]]"), "doing nothing"),
        (format!("{RANGE}lifetime = 0.1"), "no solution"),
    ] {
        let said = Folder::with("level.toml", &level).carom("solve level.toml").exits(1).stdout;
        assert!(said.contains(why), "{said}");
    }
}

#[test]
fn a_scene_that_is_no_level_exits_2_with_the_remedy() {
    let message = Folder::with("plain.toml", "").carom("solve plain.toml").failed(2);
    assert!(message.contains("plain.toml") && message.contains("[goal]"), "{message}");
}
