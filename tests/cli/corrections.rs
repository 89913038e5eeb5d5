//! Replays that carom 0.1.0 wrote under rules 1, in `rules-1/`. They are never recorded again.

use std::fs;
use std::path::Path;

use crate::Folder;

fn old(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/rules-1/{name}.replay"))).unwrap()
}

#[test]
fn a_replay_that_relied_on_a_corrected_rule_is_told_of_it_and_can_be_blessed() {
    for (name, correction) in [
        ("zone", "watching zone"),
        ("tick-rate", "drops a volley"),
        ("spin", "carries on"),
        ("rapier-zone", "crosses a zone"),
        ("rapier-slowed", "become slow"),
        ("heap", "as a heap"),
        ("jam", "wedged"),
    ] {
        let folder = Folder::with("old.replay", old(name));
        let report = folder.carom("verify old.replay").exits(1).stdout;
        assert!(report.contains(correction) && report.contains("--bless"), "{report}");
        folder.carom("verify old.replay --bless").ok();
        assert_eq!(folder.carom("verify old.replay").ok(), "ok      old.replay\n1 ok\n");
    }
}

#[test]
fn one_that_still_matches_passes_quietly() {
    let ran = Folder::with("old.replay", old("untouched")).carom("verify old.replay").exits(0);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("ok      old.replay\n1 ok\n", ""));
}

#[test]
fn only_the_rules_corrected_since_are_listed_and_none_is_blamed() {
    let report = |rules: &str, flags: &str| {
        let replay = old("untouched").replacen("radius = 1\n", "radius = 1.5\n", 1).replace("carom rules 1", rules);
        Folder::with("old.replay", replay).carom(&format!("verify old.replay {flags}")).exits(1).stdout
    };
    let newer = report("carom rules 2", "");
    assert!(
        newer.contains("since rules 3") && !newer.contains("since rules 2") && !newer.contains("relied"),
        "{newer}"
    );
    // Another model is a reason of its own.
    assert!(!report("carom rules 1", "--model rapier").contains("since rules"));
}
