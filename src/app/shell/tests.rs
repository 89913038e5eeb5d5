//! The games as a player meets them, with no window.

use super::*;
use crate::app::input::TouchPhase;
use crate::app::screen::point;
use crate::app::window::rig::{DESKTOP, Rig, SIZES, assert_tours_fit};
use crate::app::{CascadeRoute, PuzzleRoute};
use crate::gallery;
use crate::scene::Scene;

/// The first ball, dropped straight down, wins it.
const BOARD: &str = "board = {}\ngravity = [0, -10]\narena = {size = [20, 24]}\n\
    emitter = [{position = [0, 10], speed = 10, volleys = 3}]\n\
    reflector = [{name = 'marked', center = [0, 5], radius = 0.5, hits = 1}]";

fn board() -> Scene {
    Scene::from_toml(BOARD, "board").unwrap()
}

fn easy_board() -> String {
    CascadeRoute::link_to(&board()).address("")
}

fn shared_win(level: &str) -> String {
    let bundled = gallery::levels().find(|it| it.file.name == level).unwrap();
    PuzzleRoute::link_to_win(&Link::to(level), &bundled.plan(&bundled.level())).address("")
}

/// From 20 degrees to 52, where the bank is.
fn win_the_first_level(rig: &mut Rig) {
    (20..52).for_each(|_| rig.key(Key::Left));
    rig.key(Key::Space);
    rig.wait_for("Perfect");
    rig.wait(0.5);
}

/// As a learner, for whom the game waits.
fn parry(rig: &mut Rig) {
    rig.wait_for("Now!");
    rig.key(Key::Space);
    rig.wait(2.0);
}

#[test]
fn every_button_of_the_games_lies_on_the_screen_with_its_whole_label() {
    let most = |count: fn(&Scene) -> usize| {
        format!("#{}", gallery::levels().max_by_key(|it| count(&it.file.scene())).unwrap().file.name)
    };
    let pieces = most(|scene| scene.goal.as_ref().unwrap().pieces.len());
    let (board, win) = (easy_board(), shared_win("first-bank"));
    assert_tours_fit(&[
        (&board, &[(Key::P, "Paused"), (Key::P, "SCORE"), (Key::Space, "Orange pegs")]),
        ("#two-guns", &[(Key::H, "Show me"), (Key::H, "My turn"), (Key::P, "Paused")]),
        (&pieces, &[(Key::H, "Show me")]),
        (&win, &[(Key::X, "Can you match it?")]),
        (
            "#shield-game&seed=42",
            &[(Key::X, "Now!"), (Key::Space, "+200"), (Key::P, "End run"), (Key::Q, "Really"), (Key::Q, "Same waves")],
        ),
        ("#shield-best", &[(Key::P, "Paused"), (Key::P, "Play these waves")]),
        ("#games", &[(Key::Key1, "Cascade"), (Key::Key2, "Bank shots"), (Key::Key3, "Seed"), (Key::Key4, "Tables")]),
        ("#daily-never", &[]),
    ]);
}

#[test]
fn so_does_every_button_of_the_sandbox() {
    assert_tours_fit(&[("#pi", &[(Key::F1, ""), (Key::Escape, ""), (Key::B, ""), (Key::Escape, ""), (Key::C, "")])]);
    for size in SIZES.into_iter().filter(|size| size[0].min(size[1]) < 480.0) {
        for sheet in ["Add", "Menu"] {
            let mut rig = Rig::open("#pi", size);
            rig.click_at(if sheet == "Menu" { egui::pos2(28.0, 24.0) } else { rig.place_of(sheet).center() });
            rig.wait(0.5);
            rig.assert_fits(sheet);
        }
    }
}

#[test]
fn so_does_every_button_of_the_lab() {
    for size in SIZES {
        let mut rig = Rig::open("#lab", size);
        rig.assert_fits("the lab");
        for sheet in ["Your game", "Your code", "Remedies"] {
            if rig.shows(sheet) {
                rig.click(sheet);
                rig.wait(0.5);
                rig.assert_fits(sheet);
            }
        }
    }
}

#[test]
fn so_does_every_button_of_the_welcome_and_the_settings() {
    for size in SIZES {
        Rig::first_run(size).assert_fits("the welcome");
        let mut rig = Rig::open("#games", size);
        rig.click("Settings");
        rig.wait(0.3);
        rig.assert_fits("the settings");
    }
}

#[test]
fn a_board_comes_back_paused_after_back_or_a_reload_and_ends_as_it_would_have() {
    let play = |leave: &dyn Fn(Rig) -> Rig| {
        platform::forget("rounds").unwrap();
        let mut rig = Rig::open("#heart", DESKTOP);
        (0..9).for_each(|_| rig.key(Key::Right));
        rig.key(Key::Space);
        rig.wait(1.5);
        let mut rig = leave(rig);
        rig.wait(25.0);
        ["SCORE", "ORANGE PEGS", "BALLS"].map(|caption| rig.figure(caption).to_owned())
    };
    let resumed = |mut rig: Rig| {
        assert!(rig.shows("Paused"));
        rig.click("Resume");
        rig
    };
    let unbroken = play(&|rig| rig);
    assert_ne!(unbroken[0], "0");
    assert_eq!(play(&|rig| resumed(rig.reloaded())), unbroken);
    let by_back = play(&|mut rig| {
        rig.key(Key::Escape);
        rig.go(Route::Cascade(CascadeRoute::Bundled(0)));
        resumed(rig)
    });
    assert_eq!(by_back, unbroken);
}

#[test]
fn a_placed_mirror_and_a_fired_shot_outlast_a_reload_and_a_won_level_starts_afresh() {
    let mut rig = Rig::open("#mirror", DESKTOP);
    rig.key(Key::Tab);
    // From the middle and 45 degrees to (10.5, -5) and 65.
    for (key, taps) in [(Key::Right, 42), (Key::Down, 20), (Key::Q, 20)] {
        (0..taps).for_each(|_| rig.key(key));
    }
    rig.wait(0.2);
    let mut rig = rig.reloaded();
    assert!(rig.shows("Paused"));
    rig.key(Key::P);
    rig.key(Key::Space);
    rig.wait_for("Perfect");
    rig.wait(1.0);
    assert!(!rig.reloaded().shows("Paused"));

    let mut rig = Rig::open("#first-bank", DESKTOP);
    (20..52).for_each(|_| rig.key(Key::Left));
    rig.key(Key::Space);
    rig.wait(0.2);
    let mut rig = rig.reloaded();
    rig.click("Resume");
    rig.wait_for("Perfect");
}

#[test]
fn a_run_of_shield_is_continued_from_the_menu_and_ends_only_when_asked_twice() {
    let mut rig = Rig::open("#shield-game&seed=42", DESKTOP);
    parry(&mut rig);
    rig.key(Key::Escape);
    rig.click("Continue");
    rig.wait(1.0);
    assert!(rig.shows("Paused") && rig.figure("SCORE") == "200", "{:?}", rig.words());
    let end = rig.place_of("End run").center();
    (0..2).for_each(|_| rig.click_at(end));
    assert!(rig.shows("Really end it?"));
    rig.wait(0.5);
    rig.click_at(end);
    rig.wait_for("A new best");
    rig.key(Key::Escape);
    assert!(!rig.shows("Continue"));
    assert!(platform::load("best-shield-run").unwrap().unwrap().len() < 100);
}

#[test]
fn no_life_is_lost_in_shields_lesson_by_waiting_or_by_pressing_wildly() {
    for is_wild in [false, true] {
        platform::forget("rounds").unwrap();
        let mut rig = Rig::open("#shield-game&seed=42", DESKTOP);
        parry(&mut rig);
        for _ in 0..20 {
            rig.key(if is_wild { Key::Space } else { Key::X });
            rig.wait(0.5);
        }
        assert_eq!((rig.figure("LIVES"), rig.shows("Now!")), ("3", !is_wild));
    }
}

#[test]
fn an_older_run_is_never_shown_as_the_best_and_a_released_one_still_is() {
    platform::store("progress.json", include_str!("../../../tests/replays/shield/progress.json")).unwrap();
    platform::store("best-shield-run.replay", include_str!("../../../tests/replays/shield/best-shield-run.replay"))
        .unwrap();
    assert!(Rig::open("#shield-best", DESKTOP).shows("Faster"));
    platform::store("progress.json", r#"{"version": 1, "high_scores": [{"points": 99999, "wave": 9, "seed": 1}]}"#)
        .unwrap();
    assert!(Rig::open("#shield-best", DESKTOP).shows("has not been kept"));
}

#[test]
fn a_double_press_drops_no_ball_in_the_next_board_and_shows_no_solution() {
    let mut rig = Rig::open("#heart", DESKTOP);
    // A ball at a time, each well apart from the last, until the first board is won.
    for turn in 0.. {
        if rig.shows("Next") && rig.shows("Orange pegs") {
            break;
        }
        rig.click_at(egui::pos2(380.0 + (turn * 97 % 520) as f32, 400.0));
        rig.key(if rig.shows("Try again") { Key::R } else { Key::X });
        rig.wait(2.0);
    }
    (0..2).for_each(|_| rig.key(Key::Space));
    rig.wait(1.0);
    assert!(rig.shows(&gallery::boards()[1].title()) && latest_kept("#").is_none());

    let mut rig = Rig::open("#first-bank", DESKTOP);
    (0..2).for_each(|_| rig.key(Key::H));
    assert!(rig.shows("Show me") && !rig.shows("My turn"));
    win_the_first_level(&mut rig);
    (0..2).for_each(|_| rig.key(Key::Space));
    rig.wait(1.0);
    assert_eq!((rig.trail().len(), latest_kept("#")), (3, None));
}

#[test]
fn a_shown_solution_earns_two_stars_and_takes_none_away() {
    platform::store("progress.json", r#"{"version": 1, "stars": {"sorter": 3}}"#).unwrap();
    for (level, shots, expected) in [("two-guns", 2, 2), ("sorter", 1, 3)] {
        let mut rig = Rig::open(&format!("#{level}"), DESKTOP);
        // The first Space cuts the ghost short, and any other key ends a double press.
        for key in [Key::H, Key::H, Key::Space].into_iter().chain(vec![Key::Space; shots]) {
            rig.key(key);
            rig.key(Key::X);
        }
        rig.wait_for("Unaided");
        let saved: serde_json::Value =
            serde_json::from_str(&platform::load("progress.json").unwrap().unwrap()).unwrap();
        assert_eq!(saved["stars"][level], expected);
    }
}

#[test]
fn a_saved_win_is_not_called_unsaved_after_a_damaged_file_was_set_aside() {
    platform::store("progress.json", "{\"version\": 1, \"stars\": {\"zig").unwrap();
    let mut rig = Rig::open(&easy_board(), DESKTOP);
    rig.key(Key::Space);
    rig.wait_for("Cleared");
    assert!(!rig.shows("Not saved") && platform::load("progress.json").unwrap().unwrap().contains("shared-"));
}

#[test]
fn l_copies_a_link_in_every_game_and_a_link_may_be_in_any_case() {
    for address in ["#Heart", "#First-Bank", "#Shield-Game&seed=7"] {
        let mut rig = Rig::open(address, DESKTOP);
        rig.key(Key::L);
        assert!(rig.clipboard.ends_with(&address.to_lowercase()) && rig.shows("Link copied"), "{address}");
    }
}

#[test]
fn a_reloaded_test_play_is_still_one_and_its_link_is_a_plain_one() {
    let level = gallery::levels().next().unwrap().file.scene();
    for is_level in [true, false] {
        let mut rig = Rig::open("#pi", DESKTOP);
        rig.go(match is_level {
            true => Route::Puzzle(PuzzleRoute::TestPlay(level.clone().into())),
            false => Route::Cascade(CascadeRoute::TestPlay(board().into())),
        });
        let mut rig = rig.reloaded();
        rig.key(Key::L);
        assert!(rig.clipboard.contains('=') && !rig.clipboard.contains("&test"));
        if is_level {
            win_the_first_level(&mut rig)
        } else {
            rig.key(Key::Space)
        }
        rig.wait_for("Done");
        let progress = platform::load("progress.json").unwrap().unwrap();
        assert!(!progress.contains("shared") && !progress.contains("first-bank"), "{progress}");
    }
}

#[test]
fn back_lands_on_the_tile_that_was_played_and_another_tab_shows_its_stars() {
    let last = &gallery::levels().last().unwrap().file;
    let mut menu = Rig::open(&format!("#{}", last.name), [390.0, 664.0]);
    menu.key(Key::Escape);
    menu.wait(0.2);
    assert!(menu.shows(&last.title()) && !menu.shows("Bank shots"), "{:?}", menu.words());

    let mut menu = Rig::open("#games", DESKTOP);
    assert!(!menu.shows("3 / "));
    win_the_first_level(&mut Rig::open("#first-bank", DESKTOP));
    menu.wait_for("3 / ");
}

#[test]
fn a_shared_shot_shows_the_stars_that_it_earned() {
    let mut rig = Rig::open(&shared_win("first-bank"), DESKTOP);
    rig.wait_for("Can you match it?");
    assert!(["Target", "Par 1"].into_iter().all(|star| rig.shows(star)));
}

#[test]
fn two_fingers_hold_two_buttons_at_once() {
    let mut rig = Rig::open("#first-bank", DESKTOP);
    let [left, right] = ["⟲", "⟳"].map(|label| point(rig.place_of(label).center()));
    let angle_after = |rig: &mut Rig, id, phase, at| {
        rig.send(vec![InputEvent::Touch { id, phase, at }]);
        rig.wait(0.6);
        rig.words().iter().find_map(|words| words.strip_suffix('°')?.parse::<f64>().ok()).unwrap()
    };
    let one = angle_after(&mut rig, 1, TouchPhase::Started, left);
    // The second finger turns it back a step as it lands, and then the two cancel out.
    assert!(one > 25.0 && angle_after(&mut rig, 2, TouchPhase::Started, right) == one - 1.0);
    assert!(angle_after(&mut rig, 1, TouchPhase::Ended, left) < one - 5.0);
}
