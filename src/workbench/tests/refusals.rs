//! What a refused edit says.

use super::*;
use crate::scene::Item;

fn refusal(change: impl FnOnce(&mut Reflector)) -> String {
    let mut bench = bench_with(three_circles());
    let (id, mut circle) = (bench.click(at(0.0, 0.0)), three_circles().reflectors.remove(1));
    change(&mut circle);
    bench.replace([(id, Item::Reflector(circle))]).unwrap_err().to_string()
}

#[test]
fn it_names_the_piece_in_a_plain_sentence() {
    assert_eq!(
        refusal(|circle| circle.thickness = 9.0),
        "The thickness of “b” would be 9, so the inner face would pass the centre. Make it at most 2."
    );
    assert_eq!(
        refusal(|circle| circle.shape = Shape::Circle { center: DVec2::ZERO, radius: 0.0 }),
        "The radius of “b” would be 0, but must be more than 0."
    );
    assert!(refusal(|circle| circle.name = "a".into()).starts_with("There is a piece called “a” already."));
}

#[test]
fn it_says_what_a_change_to_the_scene_would_upset() {
    let mut bench = bench_with(Scene::default());
    bench.place(PaletteItem::Emitter, at(10.0, 0.0), at(8.0, 0.0));
    let mut settings = bench.scene().settings();
    settings.arena.size.x = 4.0;
    let refusal = bench.set_settings(settings).unwrap_err().to_string();
    assert!(refusal.starts_with("The position of the emitter would put a missile at [10, 0], outside"), "{refusal}");
}

#[test]
fn rapier_is_not_given_a_colliding_crowd_from_one_point() {
    let takes = |collide: bool, width: f64| {
        let emitter = format!("{{ position = [0, 0], speed = 5, count = 1000, radius = 0.01, width = {width} }}");
        let scene = Scene::from_toml(&format!("missiles_collide = {collide}\nemitter = [{emitter}]"), "crowd").unwrap();
        bench_with(scene).choose_model(&ModelSpec::RAPIER).is_ok()
    };
    assert_eq!([takes(true, 0.0), takes(true, 15.0), takes(false, 0.0)], [false, true, true]);
}
