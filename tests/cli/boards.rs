//! `carom boards`.

use crate::Folder;

/// A marked floor, which every ball must hit, and so wins with two balls to spare.
const SURE: &str = "\
board = {}
gravity = [0, -10]
emitter = [{ position = [0, 8], speed = 2, volleys = 3 }]
reflector = [{ name = 'marked', shape = 'wall', from = [-16, 0], to = [16, 0], hits = 1 }]
";

#[test]
fn every_bot_wins_a_sure_board_and_the_win_verifies() {
    let folder = Folder::with("sure.toml", SURE);
    let report = folder.carom("boards sure.toml --rounds 7 --format json -o sure.replay").json();
    let every_time = serde_json::json!({"wins": 7, "median_score": 100 + 2 * 500});
    assert_eq!([&report["boards"][0]["random"], &report["boards"][0]["guided"]], [&every_time; 2]);
    assert_eq!(report["boards"][0]["searching"]["spare_balls"], 2);
    folder.carom("verify sure.replay").ok();
    assert!(folder.read("sure.replay").contains("break marked"));
}

#[test]
fn the_figures_do_not_depend_on_the_threads() {
    let table = |threads| Folder::new().carom(&format!("boards heart --rounds 6 --threads {threads}")).ok();
    assert_eq!(table(1), table(3));
}

#[test]
fn a_board_that_cannot_be_won_exits_1_and_writes_nothing() {
    let folder = Folder::with("high.toml", SURE.replace("[-16, 0], to = [16, 0]", "[-16, 8.9], to = [16, 8.9]"));
    assert!(folder.carom("boards high.toml --rounds 1 -o high.replay").exits(1).stdout.contains("no win found"));
    assert!(!folder.path("high.replay").exists());
}

#[test]
fn bad_input_exits_2_with_the_remedy() {
    for (arguments, remedy) in [
        ("galton", "[board]"),
        ("daily-2027-13-01", "daily-2030-01-31"),
        ("hart", "`heart`"),
        ("-o x.replay", "just one"),
    ] {
        let message = Folder::new().carom(&format!("boards {arguments}")).failed(2);
        assert!(message.contains(remedy), "{message}");
    }
}

#[test]
fn runs_are_played_by_both_choosers_and_every_offer_is_listed() {
    let report = Folder::new().carom("boards --runs 1").ok();
    let row = |name: &str| report.lines().find(|line| line.starts_with(name)).unwrap_or_else(|| panic!("{report}"));
    assert!(row("careful").contains("100.0%") && row("random").contains(" 0.0%") && row("Flipper").contains('%'));
}
