//! Shield, from a typed seed to its best run.

use serde_json::{Value, json};

use crate::desktop::Desktop;

/// The top of the player's ring, in the middle of the arena.
const RING: [i32; 2] = [640, 301];
/// In the menu.
const SEED_FIELD: [i32; 2] = [150, 224];
const OWN_SCENE: &str = "missile = [{ position = [0, 0], velocity = [0, 0], radius = 2, layer = 'green' }]";

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 180 && red < 100 && blue < green
}

fn is_orange([red, green, blue]: [u8; 3]) -> bool {
    red > 230 && (150..200).contains(&green) && blue < 100
}

fn await_color(desktop: &Desktop, what: &str, place: [i32; 2], is_wanted: impl Fn([u8; 3]) -> bool) {
    desktop.wait_for(what, || is_wanted(desktop.screenshot().at(place)).then_some(()));
}

/// Its Play button lies over the seed's field.
fn await_menu(desktop: &Desktop) {
    await_color(desktop, "the menu", [SEED_FIELD[0], SEED_FIELD[1] - 50], is_orange);
}

/// Its main button is the only large orange thing on the right.
fn await_card(desktop: &Desktop) {
    let orange = || desktop.screenshot().find(is_orange).iter().filter(|&&[x, _]| x > 960).count();
    desktop.wait_for("a card", || (orange() > 8000).then_some(()));
}

#[test]
fn a_typed_seed_is_played_paused_kept_and_watched_and_the_users_scene_is_left_alone() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("own.toml", OWN_SCENE);
    desktop.launch("play own.toml");
    desktop.keys("y 3");
    await_menu(&desktop);
    desktop.click(SEED_FIELD);
    desktop.type_text("42");
    desktop.keys("Return");

    // The game waits for a newcomer's first parry.
    await_color(&desktop, "the cue to parry", RING, is_green);
    desktop.xdotool("getwindowfocus windowunmap --sync windowmap --sync windowfocus");
    await_card(&desktop);
    desktop.keys("p");
    await_color(&desktop, "the cue again", RING, is_green);
    desktop.keys("space");

    // One perfect parry destroys a turret. Back keeps the run, and the menu's key takes it up, paused.
    desktop.wait_for("the parry", || (!is_green(desktop.screenshot().at(RING))).then_some(()));
    await_color(&desktop, "the second cue", RING, is_green);
    desktop.keys("Escape");
    await_menu(&desktop);
    desktop.keys("s");
    await_card(&desktop);
    desktop.keys("q x q");
    let run = desktop.wait_for("the high score", || {
        let progress: Value = serde_json::from_str(&desktop.read("data/progress.json")).ok()?;
        progress["high_scores"].get(0).cloned()
    });
    assert_eq!(run, json!({"points": 200, "wave": 1, "seed": 42}));
    desktop.read("data/best-shield-run.replay");
    desktop.carom("verify data/best-shield-run.replay");
    desktop.keys("Escape");
    await_menu(&desktop);

    // The card comes once the best run has been watched to its end.
    desktop.keys("w");
    await_card(&desktop);
    desktop.keys("Escape");
    await_menu(&desktop);
    desktop.keys("Escape");
    desktop.wait_for("the user's scene", || (desktop.screenshot().find(is_green).len() > 3000).then_some(()));
}
