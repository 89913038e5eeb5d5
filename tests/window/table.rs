//! The manual's first table, built from nothing, played and sent.

use carom::Scene;
use carom::scene::{ControlKey, Then, When};

use crate::Desktop;
use crate::sandbox::saved;

/// In the palette.
const WALL: [i32; 2] = [20, 151];
const BUMPER: [i32; 2] = [20, 190];
const LEFT_FLIPPER: [i32; 2] = [20, 365];
const RIGHT_FLIPPER: [i32; 2] = [49, 365];
const BALL: [i32; 2] = [20, 394];
const DRAIN: [i32; 2] = [49, 394];
/// In a reaction's card, and in the strip above the arena.
const EVERY: [i32; 2] = [1173, 185];
const PLAY: [i32; 2] = [1242, 52];
const COPY_A_LINK: [i32; 2] = [1130, 52];

fn build(desktop: &Desktop) -> Scene {
    let place = |tool, at| [tool, at].into_iter().for_each(|place| desktop.click(place));
    let draw = |tool, from, to| {
        desktop.click(tool);
        desktop.drag(from, to);
    };
    let (bumper, ball) = ([675, 300], [660, 130]);
    desktop.keys("ctrl+n");
    // The strip comes with the first flipper, and makes the arena a little smaller.
    place(LEFT_FLIPPER, [541, 524]);
    place(RIGHT_FLIPPER, [803, 530]);
    draw(WALL, [165, 330], [547, 529]);
    draw(WALL, [1185, 330], [803, 529]);
    draw(DRAIN, [165, 625], [1185, 655]);
    place(BUMPER, bumper);
    place(BALL, ball);
    desktop.keys("s");
    desktop.click(bumper);
    desktop.drag(bumper, ball);
    desktop.click(EVERY);
    desktop.keys("5 Return r");
    saved(desktop, "data/draft-1.toml", |scene| scene.reactions.last().is_some_and(|last| last.count == 5))
}

/// The height on the screen of the middle of each flipper, once both show.
fn flippers(desktop: &Desktop) -> Option<[i32; 2]> {
    let is_amber = |[red, green, blue]: [u8; 3]| red > 170 && (120..190).contains(&green) && blue < 80;
    let mut amber = desktop.screenshot().find(is_amber);
    amber.retain(|&[x, y]| (450..830).contains(&x) && (420..640).contains(&y));
    let (left, right): (Vec<_>, Vec<_>) = amber.into_iter().partition(|&[x, _]| x < 640);
    let height =
        |side: Vec<[i32; 2]>| (side.len() > 300).then(|| side.iter().map(|&[_, y]| y).sum::<i32>() / side.len() as i32);
    Some([height(left)?, height(right)?])
}

#[test]
fn a_two_flipper_table_is_built_from_nothing_played_and_opened_by_its_link() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.launch("");
    let table = build(&desktop);
    let keys: Vec<_> = table.controls.iter().map(|control| (control.key, &*control.piece)).collect();
    assert_eq!(keys, [(ControlKey::Left, "left-flipper"), (ControlKey::Right, "right-flipper")]);
    let wires: Vec<_> = table.reactions.iter().map(|it| (it.when, &*it.of, it.then, &*it.to)).collect();
    let wanted = [
        (When::Entered, "drain*", Then::Lose, ""),
        (When::Emptied, "*", Then::Fire, "ball"),
        (When::Hit, "bumper", Then::Score, ""),
        (When::Hit, "bumper", Then::Fire, "ball"),
    ];
    assert_eq!(wires, wanted);

    // In the editor these keys would do nothing. Each lifts its own flipper, and only while it is held.
    desktop.click(PLAY);
    for (key, side) in [("Left", 0), ("Right", 1)] {
        desktop.wait_for(key, || {
            // A round that has ended would heed no key.
            desktop.keys("r");
            flippers(&desktop).filter(|[left, right]| (left - right).abs() < 8)?;
            desktop.xdotool(&format!("keydown {key}"));
            let heights = flippers(&desktop);
            desktop.xdotool(&format!("keyup {key}"));
            heights.filter(|heights| heights[1 - side] - heights[side] > 25)
        });
    }

    // A test-play keeps no result, so one that is kept comes of the link. Left alone, the table loses its three balls.
    desktop.keys("e");
    desktop.click(COPY_A_LINK);
    desktop.keys("ctrl+v");
    let best = desktop.wait_for("the round's result", || {
        let progress: serde_json::Value = serde_json::from_str(&desktop.read("data/progress.json")).ok()?;
        progress["tables"].as_object()?.iter().find(|(name, _)| name.starts_with("shared-"))?.1.as_f64()
    });
    assert!(best >= 30.0 && best % 10.0 == 0.0, "each ball is served on to the bumper, but the score is {best}");
}
