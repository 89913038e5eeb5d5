//! What is the same for every format: the mapping, the globs, names and properties.

use super::*;
use crate::scene::{Edges, Effect, TraceMapping};

const TABLE: Files<'_> = &[(
    "levels/table.svg",
    "<svg width='400' height='200' data-gravity='0, -500' data-tick-rate='120'>
      <g id='Bricks' data-hits='2' data-restitution='0.5'>
        <rect id='a' x='300' y='20' width='40' height='20' data-hits='3' data-flavour='red' data-size='9,9'/>
        <rect id='a' x='380' y='20' width='120' height='20' data-friction='lots'/>
      </g>
      <line id='arena' x1='100' y1='150' x2='150' y2='150' data-thickness='10' data-pivot='100,150'/>
      <polygon id='goal' points='50,10 80,50 40,80 10,40'/>
      <circle id='pit' cx='200' cy='180' r='10' data-effect='absorb'/>
      <circle class='missile' cx='250' cy='50' r='5' data-velocity='{x = 100, y = 50}'/>
    </svg>",
)];

fn globs(globs: &[&str]) -> Vec<String> {
    globs.iter().map(ToString::to_string).collect()
}

#[test]
fn the_arena_is_the_page_grown_to_hold_everything_and_y_is_up() {
    let scene = imported_with(TABLE, &Options { scale: 0.01, ..Options::default() }).scene;
    assert_eq!(
        (scene.name.as_str(), scene.arena.size, scene.arena.edges),
        ("table", DVec2::new(5.0, 2.0), Edges::Open)
    );
    assert_eq!(scene.trace, Some(TraceMapping { origin: DVec2::new(250.0, 100.0), scale: 0.01, flip_y: true }));
    assert_eq!(
        scene.reflectors[0].shape,
        Shape::Box { center: DVec2::new(0.7, 0.7), size: DVec2::new(0.4, 0.2), angle: 0.0 }
    );
    assert_eq!((scene.gravity, scene.tick_rate), (DVec2::new(0.0, -5.0), 120.0));
    assert_eq!((scene.reflectors[2].thickness, scene.reflectors[2].pivot), (0.1, Some(DVec2::new(-1.5, -0.5))));
    let shot = &scene.missiles[0];
    assert_eq!((shot.position, shot.velocity, shot.radius), (DVec2::new(0.0, 0.5), DVec2::new(1.0, 0.5), 0.05));
}

#[test]
fn properties_are_handed_down_and_names_are_made_unique() {
    let level = imported(TABLE);
    let keys: Vec<_> = level.scene.reflectors.iter().map(|it| (it.name.as_str(), it.hits, it.restitution)).collect();
    assert_eq!(keys, [("a", Some(3), 0.5), ("a-2", Some(2), 0.5), ("arena-2", None, 1.0), ("goal", None, 1.0)]);
    assert_eq!((level.scene.zones[0].name.as_str(), level.scene.zones[0].effect), ("pit", Effect::Absorb));
    level.assert_notes(&["`friction` must be a number", "properties `flavour`, `size`"]);
    let pit = &level.scene.zones[0];
    assert_eq!((level.pixels(pit.center), pit.radius), (DVec2::new(200.0, 180.0), Some(10.0)));
}

#[test]
fn globs_choose_by_name_class_or_group() {
    let level = imported_with(
        TABLE,
        &Options { only: globs(&["brick?", "miss*", "x"]), zones: globs(&["goal"]), ..Options::default() },
    );
    let (scene, zone) = (&level.scene, &level.scene.zones[0]);
    assert_eq!((scene.reflectors.len(), scene.missiles.len(), scene.zones.len()), (2, 1, 1));
    // A square of 3-4-5 sides, which needs no approximating.
    assert_eq!((level.pixels(zone.center), zone.size), (DVec2::new(45.0, 45.0), DVec2::splat(50.0)));
    assert!((zone.angle.rem_euclid(90.0) - libm::atan(0.75).to_degrees()).abs() < 1e-6);
    level.assert_notes(&["`arena`, `pit`: not matched by --only", "--only `x` matches no", "`friction`", "`flavour`"]);
}
