//! The comparison panel, what it explains, and the bar of a replay.

use crate::Desktop;

/// Missiles bounce again and again at the origin, where a still green one, which the disc ignores, marks the place.
const SCENE: &str = "
    arena = { edges = 'open' }
    reflector = [{ center = [2, -1], radius = 2.15, layers = ['default'] }]
    missile = [{ position = [0, 0], velocity = [0, 0], radius = 0.5, layer = 'green' }]
    emitter = [{ position = [-1, 0], speed = 6, volleys = 1000, interval = 0.25 }]";

/// Whether there is anything in Rapier's pink, which with no ghosts only a diagram has.
pub fn shows_a_diagram(desktop: &Desktop) -> bool {
    let pink = |[red, green, blue]: [u8; 3]| red > 225 && (125..155).contains(&green) && (185..215).contains(&blue);
    desktop.screenshot().find(pink).len() > 20
}

/// The middle of what is green in the arena.
fn green_ball(desktop: &Desktop) -> [i32; 2] {
    const PANEL_EDGE: i32 = 900;
    const BARS_EDGE: i32 = 100;
    let mut pixels = desktop.screenshot().find(|[red, green, blue]| green > 150 && green - 5 > red.max(blue));
    pixels.retain(|&[x, y]| x < PANEL_EDGE && y > BARS_EDGE);
    [0, 1].map(|axis| pixels.iter().map(|pixel| pixel[axis]).sum::<i32>() / pixels.len().max(1) as i32)
}

#[test]
fn clicking_a_judged_bounce_opens_its_diagram_with_rapiers_ray() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("a.toml", SCENE);
    desktop.launch("play a.toml");
    desktop.keys("c");
    assert!(!shows_a_diagram(&desktop));

    desktop.wait_for("the diagram", || {
        desktop.click(green_ball(&desktop));
        shows_a_diagram(&desktop).then_some(())
    });
}

#[test]
fn a_fault_from_before_the_panel_was_opened_is_marked_and_a_click_explains_it() {
    /// Beyond the arena, where the explanation's window opens.
    const CORNER: [i32; 2] = [120, 110];
    const BULLET_AND_WALL: &str = "
        arena = { edges = 'open' }
        reflector = [{ shape = 'wall', from = [0, -4], to = [0, 4], layers = ['default'] }]
        missile = [
            { position = [-2.5, 0], velocity = [60, 0] },
            { position = [0, 0], velocity = [0, 0], radius = 0.8, layer = 'green' },
        ]";
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("a.toml", BULLET_AND_WALL);
    desktop.carom("record a.toml --model trigger --ticks 30 -o played.replay");
    desktop.launch("replay played.replay");
    desktop.keys("c");
    let backdrop = desktop.screenshot().at(CORNER);
    let is_explained = || desktop.screenshot().at(CORNER) != backdrop;
    desktop.wait_for("the explanation", || {
        desktop.click(green_ball(&desktop));
        is_explained().then_some(())
    });

    // The wall under the marker was not selected, and the replay has waited at its end.
    desktop.keys("Delete k");
    assert_eq!(desktop.read("a.replay"), desktop.read("played.replay"));
}
