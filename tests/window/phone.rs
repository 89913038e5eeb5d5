//! The sandbox at a phone's size, worked with no key, wheel or right button.

use carom::Scene;
use carom::scene::Shape;

use crate::Desktop;

const MENU: [i32; 2] = [28, 24];

/// The draft of the scene under edit, once it is as wanted.
fn draft(desktop: &Desktop, what: &str, is_ready: impl Fn(&Scene) -> bool) -> Scene {
    desktop.wait_for(what, || Scene::from_toml(&desktop.read("data/draft-1.toml"), "draft").ok().filter(&is_ready))
}

fn tap_all(desktop: &Desktop, places: &[[i32; 2]]) {
    places.iter().for_each(|&place| desktop.click(place));
}

#[test]
fn held_upright_it_builds_selects_deletes_and_undoes() {
    const UNDO: [i32; 2] = [244, 24];
    const SELECT: [i32; 2] = [87, 768];
    const ADD: [i32; 2] = [141, 768];
    const PEN: [i32; 2] = [249, 768];
    const CIRCLE: [i32; 2] = [38, 350];
    /// In the row of actions that floats over the toolbar.
    const CLOSE_THE_LINE: [i32; 2] = [195, 675];
    const DELETE: [i32; 2] = [323, 675];
    let Some(mut desktop) = Desktop::sized([390, 844]) else { return };
    desktop.write("empty.toml", "");
    desktop.launch("play empty.toml");

    tap_all(&desktop, &[ADD, CIRCLE, [100, 400]]);
    // The circle's handle is 17 pixels from its centre. A finger that misses it by 15 still has it.
    desktop.drag([132, 400], [152, 400]);
    let radius =
        |scene: &Scene| if let Shape::Circle { radius, .. } = scene.reflectors[0].shape { radius } else { 0.0 };
    draft(&desktop, "a larger circle", |scene| (3.0..3.5).contains(&radius(scene)));

    tap_all(&desktop, &[PEN, [240, 350], [340, 350], [290, 450], CLOSE_THE_LINE]);
    let built = draft(&desktop, "a triangle", |scene| scene.reflectors.len() == 2);
    assert!(matches!(built.reflectors[1].shape, Shape::FreePolygon { .. }) && built.reflectors[1].points().len() == 3);

    // The triangle is still selected, and the circle joins it.
    tap_all(&desktop, &[SELECT, [100, 400], DELETE]);
    desktop.wait_for("nothing to be left", || (!desktop.path("data/draft-1.toml").exists()).then_some(()));
    desktop.click(UNDO);
    assert_eq!(Scene::from_toml(&desktop.read("data/draft-2.toml"), "draft").unwrap(), built);
}

#[test]
fn on_its_side_it_duplicates_and_saves_from_the_menu() {
    const DUPLICATE: [i32; 2] = [803, 269];
    const SAVE: [i32; 2] = [660, 185];
    let Some(mut desktop) = Desktop::sized([844, 390]) else { return };
    desktop.write("a.toml", "reflector = [{ center = [0, 0], radius = 2 }]");
    desktop.launch("play a.toml");
    tap_all(&desktop, &[[452, 212], DUPLICATE, MENU, SAVE]);
    desktop.wait_for("two circles", || {
        Scene::from_toml(&desktop.read("a.toml"), "a").ok().filter(|it| it.reflectors.len() == 2)
    });
}
