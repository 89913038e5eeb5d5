//! What people build from the palette and the inspector works as they would expect.

use super::*;
use crate::editor::item::{convert, reshape_with_pivot};
use crate::editor::{Grip, Material};
use crate::scene::{Emitter, Item, Settings, Waypoint};
use crate::shape::{Field, ShapeKind};

fn fastest(simulation: &Simulation) -> f64 {
    simulation.missiles().iter().map(|missile| missile.velocity.length()).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_machine_of_ready_pieces_runs_away(
        pieces in prop::collection::vec((0..7_usize, -15.0..15.0, -8.0..8.0), 1..14),
        falls in any::<bool>(),
    ) {
        use PaletteItem::{Brick, Bumper, Bat, Gate, Wall};
        let mut bench = bench_with(Scene { gravity: at(0.0, if falls { -10.0 } else { 0.0 }), ..blank_scene() });
        for (kind, x, y) in pieces {
            let piece = [Bumper, Bumper, Bumper, Bat, Wall, Gate, Brick][kind];
            Drag::placing(&mut bench, piece, at(x, y), GRID).unwrap().finish(&mut bench).unwrap();
        }
        let emitters = vec![Emitter { count: 8, spread: 315.0, ..Emitter::new(at(-15.5, 8.5), 12.0) }];
        let mut simulation = Simulation::new(Scene { emitters, ..bench.built_scene().clone() }, bench.model()).unwrap();
        for _ in 0..300 {
            (0..60).for_each(|_| simulation.step_quietly().unwrap());
            prop_assert!(fastest(&simulation) < 150.0, "{} at {}", fastest(&simulation), simulation.world().time());
        }
        prop_assert_eq!(simulation.mishaps().at_speed_limit.count, 0);
    }
}

#[test]
fn one_choice_of_material_turns_a_gas_into_a_heap() {
    let text = "best_model = 'swept'\ngravity = [0, -10]\nmissiles_collide = true\narena.size = [8, 10]
        reflector = [{ center = [0, -5], radius = 1 }, { center = [3, 4], radius = 0.5, restitution = 0.5 }]
        emitter = [{ position = [0.1, 3], speed = 3, angle = -80, radius = 0.3, volleys = 30, interval = 0.2 }]";
    for (name, material) in Material::NAMED {
        let mut bench = bench_with(Scene::from_toml(text, "box").unwrap());
        bench.set_material(material).unwrap();
        bench.place(PaletteItem::Wall, at(-3.5, 4.0), at(-2.5, 4.5));
        let materials: Vec<_> = bench.scene().reflectors.iter().map(Material::of).collect();
        assert_eq!((materials[0], materials[1].restitution, materials[2]), (material, 0.5, material));
        bench.run_for(1200);
        let top = bench.simulation().missiles().iter().map(|ball| ball.position.y).fold(f64::MIN, f64::max);
        assert_eq!(top < -2.0, material != Material::ELASTIC, "{name} reaches {top}");
    }
}

#[test]
fn a_path_is_moved_and_copied_with_its_piece_and_turns_with_it_but_not_with_its_handle() {
    let path = |x, y| vec![Waypoint { time: 1.0, offset: at(x, y), angle: 30.0 }];
    let wall = Reflector::new("lift", Shape::Wall { from: at(-1.0, 0.0), to: at(1.0, 0.0) });
    let mut lift = Reflector { path: path(4.0, 0.0), steer: Some(60.0), kick: 2.0, ..wall };
    let mut bench = bench_with(Scene { reflectors: vec![lift.clone()], ..blank_scene() });
    bench.scrub_to(0);
    bench.select_all();
    bench.nudge(DVec2::Y).unwrap();
    bench.duplicate(DVec2::Y).unwrap();
    bench.turn(90.0).unwrap();
    let drag = Drag::pulling(&bench, Grip::Turn { lead: 90.0 }, at(-1.0, 2.0), PIXEL).unwrap();
    bench.drag_along(drag, &[at(-1.0, 3.0)], GRID);
    let paths: Vec<_> = bench.scene().reflectors.iter().map(|piece| piece.path.clone()).collect();
    assert_eq!(paths, [path(4.0, 0.0), path(0.0, 4.0)]);

    convert(&mut lift, ShapeKind::Box);
    assert_eq!(lift.steer, Some(60.0));
    convert(&mut lift, ShapeKind::Circle);
    assert_eq!((lift.steer, lift.kick, lift.path), (None, 2.0, path(4.0, 0.0)));
}

#[test]
fn typing_a_flippers_first_end_takes_its_pivot_along() {
    let Item::Reflector(mut flipper) = PaletteItem::Bat.at(DVec2::ZERO, at(32.0, 18.0), GRID) else { panic!() };
    reshape_with_pivot(&mut flipper, |shape| {
        if let Field::Point(from) = &mut shape.keys()[0].field {
            from.x = -2.0;
        }
    });
    assert_eq!(flipper.pivot, Some(at(-2.0, 0.0)));
}

#[test]
fn a_renamed_piece_keeps_its_expectations() {
    let expectations =
        Scene::from_toml("reflector = [{ name = 'b', center = [0, 0], radius = 1 }]\nexpect = [{ object = 'b' }]", "")
            .unwrap()
            .expectations;
    let mut bench = bench_with(three_circles());
    bench.set_settings(Settings { expectations, ..bench.scene().settings() }).unwrap();
    let id = bench.click(DVec2::ZERO);
    bench
        .replace([(id, Item::Reflector(Reflector { name: "hub".into(), ..three_circles().reflectors.remove(1) }))])
        .unwrap();
    assert_eq!(bench.scene().expectations[0].object.as_deref(), Some("hub"));
}

#[test]
fn shots_are_like_the_commonest_of_the_scenes_own_balls() {
    assert_eq!(PaletteItem::ammunition(&gallery::find("pool").unwrap().scene()).radius, 0.4);
    assert_eq!(PaletteItem::ammunition(&blank_scene()).radius, 0.1);
}

#[test]
fn a_forecast_ends_where_cloth_stops_the_ball() {
    let bench = bench_with(Scene { rolling_resistance: 2.0, ..blank_scene() });
    let paths = crate::editor::forecast(bench.simulation(), &[Shot::new(DVec2::ZERO, at(6.0, 0.0))]).unwrap();
    assert!(paths[0].last().unwrap().abs_diff_eq(at(9.0, 0.0), 1e-9) && paths[0].len() <= 182, "{paths:?}");
}
