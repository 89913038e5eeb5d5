//! Replays that carom 0.1.0 wrote under rules 1, in `rules-1/`. They are never recorded again.

use std::fs;
use std::path::Path;

use crate::Folder;

fn old(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/rules-1/{name}.replay"))).unwrap()
}

#[test]
fn a_replay_that_relied_on_a_corrected_rule_is_told_which_and_can_be_blessed() {
    for (name, correction) in [
        ("zone", "watching zone"),
        ("tick-rate", "drops volleys"),
        ("spin", "carries on"),
        ("rapier-zone", "sensors"),
        ("rapier-slowed", "become slow"),
        ("heap", "as a heap"),
        ("jam", "used to be removed"),
    ] {
        let folder = Folder::with("old.replay", old(name));
        let report = folder.carom("verify old.replay").exits(1).stdout;
        assert!(report.contains(correction) && report.contains("--bless"), "{report}");
        assert_eq!(report.matches("corrected").count(), 1, "{report}");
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
fn a_difference_with_another_cause_is_not_excused() {
    let larger = |name| old(name).replacen("radius = 1\n", "radius = 1.5\n", 1);
    // In the second, the first bounce differs, and the zone is placed after that.
    for (replay, flags) in [(larger("untouched"), ""), (larger("zone"), ""), (old("zone"), "--model trigger")] {
        let report = Folder::with("old.replay", replay).carom(&format!("verify old.replay {flags}")).exits(1).stdout;
        assert!(!report.contains("corrected") && !report.contains("--bless"), "{report}");
    }
}
