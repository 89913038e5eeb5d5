//! The puzzles, reached from the sandbox as a player reaches them.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use crate::desktop::{Desktop, left_out};

/// The middle of the top cushion of the first level, and a spot on its left rail.
const CUSHION: [i32; 2] = [640, 94];
const RAIL: [i32; 2] = [153, 300];

/// The saved progress, once `done` holds of it.
fn progress(desktop: &Desktop, done: impl Fn(&Value) -> bool) -> Value {
    desktop.wait_for("the progress", || serde_json::from_str(&desktop.read("data/progress.json")).ok().filter(&done))
}

fn stars(desktop: &Desktop, level: &str) -> Value {
    progress(desktop, |progress| progress["stars"][level].is_number())["stars"][level].take()
}

/// The amber pixels in a part of the window. A button under the pointer is a little paler.
fn amber(desktop: &Desktop, is_wanted: impl Fn([i32; 2]) -> bool) -> Vec<[i32; 2]> {
    let is_amber = |color: [u8; 3]| matches!(color, [0xff, 0xb0..=0xb8, 0x3a..=0x4c]);
    desktop.screenshot().find(is_amber).into_iter().filter(|&place| is_wanted(place)).collect()
}

/// Waits for a card, and returns a place on its main button: the only amber at its left edge.
fn card_button(desktop: &Desktop) -> [i32; 2] {
    desktop.wait_for("a card", || amber(desktop, |[x, y]| x == 984 && y > 200).get(10).copied())
}

fn packed(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 6))
}

fn open_the_menu(desktop: &mut Desktop) {
    desktop.write("empty.toml", "");
    desktop.launch("play empty.toml");
    desktop.keys("y 2");
}

#[test]
fn clicks_too_many_cost_no_star_and_a_damaged_save_is_set_aside() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("data/progress.json", "{\"version\": 1, \"stars\": {\"zig");
    open_the_menu(&mut desktop);
    desktop.double_click([110, 170], [110, 170]);
    let rail = desktop
        .wait_for("the table", || Some(desktop.screenshot().at(RAIL)).filter(|&wood| wood == [0x5a, 0x34, 0x19]));
    desktop.click(CUSHION);
    let is_won = || std::fs::read_to_string(desktop.path("data/progress.json")).is_ok();
    desktop.wait_for("the close-up", || (desktop.screenshot().at(RAIL) != rail || is_won()).then_some(()));
    desktop.xdotool("click 1");
    assert_eq!(progress(&desktop, |_| true)["stars"], json!({"first-bank": 3}));
    assert_eq!(desktop.read("data/progress-unreadable-1.json"), "{\"version\": 1, \"stars\": {\"zig");
}

#[test]
fn the_first_level_is_won_by_keys_alone_and_is_heard() {
    let Some(mut desktop) = Desktop::start() else { return };
    let sound = desktop.path("sound.raw");
    desktop.write("alsa.conf", &format!("pcm.default {{ type file; slave.pcm {{ type null }} file {sound:?} }}"));
    open_the_menu(&mut desktop);
    desktop.keys("Return");
    // From 20 degrees to 52, where the bank is.
    desktop.xdotool("key --repeat 32 --delay 2 Left");
    desktop.keys("space");
    assert_eq!(progress(&desktop, |_| true)["stars"]["first-bank"], 3);

    if !desktop.has_loaded("libasound") {
        return left_out("the sound: no libasound.so.2");
    }
    let loud = |bytes: Vec<u8>| bytes.as_chunks().0.iter().any(|&sample| i16::from_ne_bytes(sample) > 1000);
    desktop.wait_for("a sound", || std::fs::read(&sound).is_ok_and(loud).then_some(()));
}

#[test]
fn a_mirror_is_placed_and_turned_by_keys_alone_and_outlasts_the_program() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.launch("play mirror");
    desktop.keys("Tab");
    // From the middle and 45 degrees to (10.5, -5) and 65.
    for (key, taps) in [("Right", 42), ("Down", 20), ("q", 20)] {
        desktop.xdotool(&format!("key --repeat {taps} --delay 2 {key}"));
    }
    // The program is killed, and the mirror is still there when the level is resumed.
    let kept = || std::fs::read_to_string(desktop.path("data/rounds")).ok();
    let placed = packed("0\n0 10.5 -5 65");
    desktop.wait_for("the kept round", || kept().filter(|kept| kept.starts_with(&placed)));
    desktop.launch("play mirror");
    card_button(&desktop);
    desktop.keys("p space");
    assert_eq!(progress(&desktop, |_| true)["stars"]["mirror"], 3);
}

#[test]
fn the_aim_survives_the_way_to_the_fire_button_and_unsaved_stars_stay_hollow() {
    let Some(mut desktop) = Desktop::start() else { return };
    // Nothing can be stored under a file.
    std::fs::remove_dir_all(desktop.path("data")).unwrap();
    desktop.write("data", "");
    desktop.launch("play #first-bank");
    let [x, y] = desktop
        .wait_for("the fire button", || amber(&desktop, |[_, y]| y > 645).first().map(|&[x, y]| [x + 20, y + 5]));
    (0..3).for_each(|_| desktop.point(CUSHION));
    desktop.xdotool(&format!("mousemove 620 300 mousemove 600 600 mousemove {x} {y}"));
    desktop.xdotool("click 1");
    let [_, button] = card_button(&desktop);
    (0..5).for_each(|_| desktop.point(CUSHION));
    assert!(amber(&desktop, |[_, y]| y < button - 20).is_empty(), "a star is lit");
    let warning = desktop.screenshot().find(|[red, green, _]| red > 200 && green < 110);
    assert!(warning.iter().any(|&[x, _]| x > 984));
}

#[test]
fn a_shared_shot_is_watched_for_no_stars_and_then_tried_under_a_key_of_its_own() {
    let Some(mut desktop) = Desktop::start() else { return };
    let level = "name = 'first-bank'\ngoal = {}\nemitter = [{ position = [0, 0], speed = 20 }]\n\
        zone = [{ role = 'target', center = [4, 0], size = [2, 2], effect = 'absorb' }]";
    desktop.launch(&format!("play #scene={}&win={}", packed(level), packed("0 0 0")));
    let [_, button] = card_button(&desktop);
    let stars = || amber(&desktop, |[_, y]| (200..button - 20).contains(&y));
    desktop.wait_for("three stars", || stars().iter().any(|&[x, _]| x > 1200).then_some(()));
    assert!(!desktop.path("data/progress.json").exists());
    desktop.keys("x space x space");
    let saved = progress(&desktop, |_| true)["stars"].take();
    let (key, stars) = saved.as_object().unwrap().iter().next().unwrap();
    assert!(key.starts_with("shared:") && stars == 3, "{saved}");
}

#[test]
fn on_an_upright_phone_the_table_stands_on_end() {
    let Some(mut desktop) = Desktop::sized([390, 844]) else { return };
    desktop.launch("play first-bank");
    desktop.keys("x");
    // The middle of the left cushion.
    desktop.click([22, 421]);
    assert_eq!(stars(&desktop, "first-bank"), 3);
}
