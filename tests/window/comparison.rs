//! The comparison panel and the diagram of a bounce.

use crate::Desktop;
use crate::frame::green_patch;

/// Missiles bounce again and again at the origin, where a still green one, which the disc ignores, marks the place.
const SCENE: &str = "
    arena = { edges = 'open' }
    reflector = [{ center = [2, -1], radius = 2.15, layers = ['default'] }]
    missile = [{ position = [0, 0], velocity = [0, 0], radius = 0.5, layer = 'green' }]
    emitter = [{ position = [-1, 0], speed = 6, volleys = 1000, interval = 0.25 }]";

#[test]
fn clicking_a_judged_bounce_opens_its_diagram_with_rapiers_ray() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("a.toml", SCENE);
    desktop.launch("play a.toml");
    desktop.keys("c");
    let rapiers_pink =
        |[red, green, blue]: [u8; 3]| red > 225 && (125..155).contains(&green) && (185..215).contains(&blue);
    assert!(desktop.screenshot().find(rapiers_pink).is_empty());

    desktop.wait_for("the diagram", || {
        desktop.click(green_patch(&desktop).0.map(|place| place.round() as i32));
        (desktop.screenshot().find(rapiers_pink).len() > 20).then_some(())
    });
}
