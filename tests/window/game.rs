//! The puzzles, reached from the sandbox as a player reaches them.

use serde_json::Value;

use crate::desktop::{Desktop, left_out};

/// The saved progress, once `done` holds of it.
fn progress(desktop: &Desktop, done: impl Fn(&Value) -> bool) -> Value {
    desktop.wait_for("the progress", || serde_json::from_str(&desktop.read("data/progress.json")).ok().filter(&done))
}

fn open_the_menu(desktop: &mut Desktop) {
    desktop.write("empty.toml", "");
    desktop.launch("play empty.toml");
    desktop.keys("y 2");
}

#[test]
fn the_first_level_is_won_with_the_mouse_and_a_damaged_save_is_set_aside() {
    let Some(mut desktop) = Desktop::start() else { return };
    std::fs::create_dir(desktop.path("data")).unwrap();
    desktop.write("data/progress.json", "{\"version\": 1, \"stars\": {\"zig");
    open_the_menu(&mut desktop);
    desktop.click([80, 170]);
    // The middle of the ceiling.
    desktop.click([640, 102]);
    let progress = progress(&desktop, |progress| progress["stars"]["first-bank"].is_number());
    assert_eq!(progress["stars"], serde_json::json!({"first-bank": 3}));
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
fn a_mirror_is_placed_and_turned_by_keys_alone() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.launch("play mirror");
    desktop.keys("Tab");
    // From the middle and 45 degrees to (10.5, -5) and 65.
    for (key, taps) in [("Right", 42), ("Down", 20), ("q", 20)] {
        desktop.xdotool(&format!("key --repeat {taps} --delay 2 {key}"));
    }
    desktop.keys("space");
    assert_eq!(progress(&desktop, |_| true)["stars"]["mirror"], 3);
}
