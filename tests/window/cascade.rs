//! Cascade, played through the window.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;

use crate::desktop::Desktop;

const MARKED: [u8; 3] = [0xff, 0x8a, 0x1f];

/// The saved results, by board, if there are any.
fn records(desktop: &Desktop) -> Option<serde_json::Map<String, Value>> {
    let progress: Value =
        serde_json::from_str(&std::fs::read_to_string(desktop.path("data/progress.json")).ok()?).ok()?;
    progress["boards"].as_object().cloned()
}

#[test]
fn a_double_click_opens_a_board_with_all_its_balls_and_the_mouse_wins_the_first() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("data/progress.json", r#"{"version": 1, "stars": {"first-bank": 2}}"#);
    desktop.launch("play #games");
    // The second click lands on the board, where it would drop a ball.
    desktop.double_click([380, 320], [380, 320]);
    let (last_ball, is_white) = ([1156, 195], |pixel: [u8; 3]| pixel.iter().all(|&part| part > 200));
    desktop.wait_for("ten balls", || is_white(desktop.screenshot().at(last_ball)).then_some(()));
    desktop.keys("Escape");
    desktop.click([236, 320]);

    desktop.xdotool("keydown f");
    let mut turn = 0;
    let records = desktop.wait_for("a win", || {
        let mut pegs = desktop.screenshot().find(|pixel| pixel == MARKED);
        pegs.retain(|[x, _]| (350..930).contains(x));
        turn += 1;
        if !pegs.is_empty() {
            desktop.click(pegs[turn * 97 % pegs.len()]);
        }
        // After a loss, this tries again.
        desktop.keys("Return");
        records(&desktop)
    });
    assert!(records["heart"]["points"].as_u64().unwrap() >= 700, "{records:?}");
    assert!(desktop.read("data/progress.json").contains(r#""first-bank": 2"#));
}

#[test]
fn a_shared_board_opens_on_a_phone_and_is_won_by_keys() {
    let Some(mut desktop) = Desktop::sized([390, 844]) else { return };
    // At 30 degrees, the ball is here after half a second.
    let board = "board = {score = 1000}\ngravity = [0, -10]\narena = {size = [20, 24]}\n\
        emitter = [{position = [0, 10], speed = 10, volleys = 3}]\n\
        reflector = [{name = 'marked', center = [2.5, 4.42], radius = 0.2, hits = 1}]";
    let packed = BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(board.as_bytes(), 6));
    desktop.launch(&format!("play #board={packed}"));
    desktop.xdotool("key --repeat 30 --delay 2 Right");
    desktop.keys("space");
    let records = desktop.wait_for("a win", || records(&desktop));
    assert_eq!(Vec::from_iter(records.values()), [&serde_json::json!({"stars": 3, "points": 1100})]);
}

#[test]
fn a_run_takes_a_bumper_by_a_click_and_keeps_it_where_it_was_dragged_through_a_crash() {
    const BUMPER: [u8; 3] = [0xff, 0x5f, 0xb0];
    let Some(mut desktop) = Desktop::start() else { return };
    // Its first board has just been won, and the first card is the bumper.
    let kept = "1 false #run=27&score=3380&moves=BwBoAYMHAOMDAeMHAMEEAbsHAJIC";
    let packed = BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(kept.as_bytes(), 6));
    let stored = format!("{packed} free-run-27\n");
    desktop.write("data/rounds", &stored);
    let has_bumper_at = |desktop: &Desktop, [x, y]: [i32; 2]| {
        let pink = desktop.screenshot().find(|pixel| pixel == BUMPER);
        (pink.iter().filter(|at| (at[0] - x).abs() < 45 && (at[1] - y).abs() < 45).count() > 800).then_some(())
    };
    let (card, first_place, dragged_to) = ([392, 320], [552, 565], [860, 240]);
    desktop.launch("play #run=27");
    desktop.keys("p");
    desktop.wait_for("the bumper's card", || has_bumper_at(&desktop, [392, 288]));
    desktop.click(card);
    desktop.wait_for("the new bumper", || has_bumper_at(&desktop, first_place));
    desktop.drag(first_place, dragged_to);
    desktop.wait_for("the moved bumper", || has_bumper_at(&desktop, dragged_to));
    desktop.keys("Return");
    desktop.click([500, 300]);
    desktop.keys("p");

    let is_kept = || desktop.read("data/rounds") != stored;
    desktop.wait_for("the run to be kept", || is_kept().then_some(()));
    desktop.launch("play #run=27");
    desktop.wait_for("the same bumper", || has_bumper_at(&desktop, dragged_to));
}
