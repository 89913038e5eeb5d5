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
