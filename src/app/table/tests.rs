//! The Play view as a player meets it, with no window.

use glam::DVec2;

use crate::app::input::TouchPhase;
use crate::app::screen::point;
use crate::app::window::rig::{DESKTOP, Rig, assert_tours_fit};
use crate::app::{InputEvent, Key, PuzzleRoute};
use crate::scene::Scene;

const PHONE: [f32; 2] = [390.0, 664.0];

/// Each key scores its own digit, and Space wins.
fn tally() -> String {
    let toml = "best_model = 'swept'
        reaction = [{when = 'pressed', key = 'left', do = 'score'}, {when = 'pressed', key = 'right', do = 'score', amount = 10},
                    {when = 'pressed', do = 'win'}]";
    PuzzleRoute::link_to(&Scene::from_toml(toml, "tally").unwrap()).address("")
}

fn touch(id: u64, phase: TouchPhase, at: DVec2) -> InputEvent {
    InputEvent::Touch { id, phase, at }
}

#[test]
fn every_button_of_a_table_lies_on_the_screen() {
    assert_tours_fit(&[
        ("#pinball", &[(Key::C, "swept is"), (Key::C, "LIVES"), (Key::P, "Remix")]),
        ("#pool", &[(Key::P, "Remix")]),
        ("#marble-race", &[(Key::Enter, "Ada")]),
        (&tally(), &[(Key::Space, "Play again")]),
    ]);
}

#[test]
fn two_fingers_work_two_buttons_at_once() {
    let mut rig = Rig::open(&tally(), PHONE);
    rig.wait(0.5);
    let [left, right] = ["Left", "Right"].map(|label| point(rig.place_of(label).center()));
    rig.send(vec![touch(1, TouchPhase::Started, left)]);
    for _ in 0..2 {
        rig.send(vec![touch(2, TouchPhase::Started, right)]);
        rig.send(vec![touch(2, TouchPhase::Ended, right)]);
        rig.wait(0.3);
    }
    assert_eq!(rig.figure("SCORE"), "21");
}

#[test]
fn a_best_is_kept_but_not_under_another_model_and_a_round_outlasts_a_reload() {
    let mut rig = Rig::open(&tally(), DESKTOP);
    rig.key(Key::Right);
    rig.wait(0.3);
    let mut rig = rig.reloaded();
    assert!(rig.shows("Paused"));
    for (key, words) in [(Key::P, "SCORE"), (Key::Space, "Won: 10"), (Key::M, "Model: trigger")] {
        rig.wait(0.5);
        rig.key(key);
        rig.wait_for(words);
    }
    for key in [Key::Right, Key::Left, Key::Space] {
        rig.wait(0.5);
        rig.key(key);
    }
    rig.wait_for("sets no best");
    assert_eq!(Rig::open(&tally(), DESKTOP).figure("BEST"), "10");
}

#[test]
fn a_pull_strikes_once_and_a_tap_or_a_cancelled_pull_not_at_all() {
    let mut rig = Rig::open("#pool", DESKTOP);
    let (from, to) = (DVec2::new(500.0, 360.0), DVec2::new(300.0, 360.0));
    for (end, phase, strokes) in [
        (from, TouchPhase::Ended, "0"),
        (to, TouchPhase::Cancelled, "0"),
        (to, TouchPhase::Ended, "1"),
        (to, TouchPhase::Ended, "1"),
    ] {
        for (phase, at) in [(TouchPhase::Started, from), (TouchPhase::Moved, end), (phase, end)] {
            rig.send(vec![touch(1, phase, at)]);
        }
        rig.wait(0.2);
        assert_eq!(rig.figure("STROKES"), strokes);
    }
}

#[test]
fn a_race_waits_for_its_names_and_ranks_them() {
    let link =
        crate::app::TableRoute::bundled(crate::gallery::find("marble-race").unwrap()).with_names("Zoë, Li").link();
    let mut rig = Rig::open(&link.address(""), DESKTOP);
    rig.wait(3.0);
    assert_eq!(rig.figure("TIME"), "0.00 s");
    rig.key(Key::Space);
    rig.wait_for(" wins");
    assert!(rig.shows("Zoë") && rig.shows("Li") && !rig.shows("Ada") && !rig.shows("did not finish"));
}

#[test]
fn compare_finds_no_fault_under_swept_and_some_under_trigger_and_leads_to_the_timeline() {
    let mut rig = Rig::open("#pinball", DESKTOP);
    rig.key(Key::C);
    for key in [Key::Space, Key::Left, Key::Right] {
        rig.wait(1.0);
        rig.key(key);
    }
    rig.wait_for("swept is good");
    rig.key(Key::M);
    rig.wait_for("trigger is faulty");
    rig.key(Key::P);
    rig.wait(0.5);
    rig.click("Timeline");
    rig.wait_for("Angle errors");
}

#[test]
fn remix_opens_the_editor_whose_play_key_leads_back() {
    let mut rig = Rig::open("#pool", DESKTOP);
    for (key, words) in [(Key::E, "File"), (Key::T, "STROKES"), (Key::Escape, "File")] {
        rig.wait(0.5);
        rig.key(key);
        rig.wait_for(words);
    }
}
