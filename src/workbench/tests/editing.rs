//! Gestures, undo and the clipboard.

use super::*;
use crate::editor::{Grip, forecast, handles, item};
use crate::scene::{Item, Kind};

fn bench_with_piece(piece: PaletteItem, from: DVec2, to: DVec2) -> Workbench {
    let mut bench = bench_with(Scene::default());
    bench.place(piece, from, to);
    bench
}

fn pull(bench: &mut Workbench, grip: Grip, to: DVec2) -> String {
    let drag = Drag::pulling(bench, grip, to, PIXEL).unwrap();
    bench.drag_along(drag, &[to], GRID)
}

#[derive(Clone, Debug)]
enum Gesture {
    Place(PaletteItem, DVec2, DVec2),
    Move(prop::sample::Index, Vec<DVec2>),
    Pull(prop::sample::Index, Vec<DVec2>),
    Enclose(DVec2, DVec2),
    Delete,
    Duplicate(DVec2),
    Turn(f64),
    CopyAndPaste(DVec2),
    ResizeArena(DVec2),
    Undo,
    Redo,
}

fn gestures() -> impl Strategy<Value = Vec<(Gesture, bool)>> {
    // Some points are outside the arena, so that some edits are refused.
    let point = || (-18.0..18.0, -10.0..10.0).prop_map(DVec2::from);
    let path = || prop::collection::vec(point(), 1..4);
    let gesture = prop_oneof![
        4 => (prop::sample::select(PaletteItem::all()), point(), point()).prop_map(|(p, a, b)| Gesture::Place(p, a, b)),
        2 => (any::<prop::sample::Index>(), path()).prop_map(|(item, path)| Gesture::Move(item, path)),
        3 => (any::<prop::sample::Index>(), path()).prop_map(|(handle, path)| Gesture::Pull(handle, path)),
        1 => (point(), point()).prop_map(|(from, to)| Gesture::Enclose(from, to)),
        1 => point().prop_map(Gesture::Duplicate),
        1 => (-180.0..180.0).prop_map(Gesture::Turn),
        1 => point().prop_map(Gesture::CopyAndPaste),
        1 => point().prop_map(|corner| Gesture::ResizeArena(corner.abs() * 2.0)),
        2 => prop::sample::select(vec![Gesture::Delete, Gesture::Undo, Gesture::Redo]),
    ];
    prop::collection::vec((gesture, any::<bool>()), 0..30)
}

fn perform(bench: &mut Workbench, gesture: &Gesture, snapped: bool) -> Result<(), Refusal> {
    let snap = if snapped { GRID } else { Snap::unseen(PIXEL) };
    let (drag, path) = match gesture {
        Gesture::Place(piece, from, to) => (Some(Drag::placing(bench, *piece, *from, snap)?), vec![*to]),
        Gesture::Move(item, path) => {
            let ids: Vec<_> = bench.items().map(|(id, _)| id).collect();
            let grabbed = (!ids.is_empty()).then(|| *item.get(&ids));
            (grabbed.and_then(|id| Drag::moving(bench, id, DVec2::ZERO)), path.clone())
        }
        Gesture::Pull(handle, path) => {
            let handle = bench.sole().map(|(_, item)| *handle.get(&handles(&item, item::rest_pose(&item), PIXEL)));
            (handle.and_then(|handle| Drag::pulling(bench, handle.grip, handle.position, PIXEL)), path.clone())
        }
        Gesture::Enclose(from, to) => (Some(Drag::enclosing(bench, *from)), vec![*to]),
        Gesture::Delete => return bench.delete(),
        Gesture::Duplicate(offset) => return bench.duplicate(*offset),
        Gesture::Turn(degrees) => return bench.turn(*degrees),
        Gesture::CopyAndPaste(point) => {
            let clip = Scene::from_toml(&bench.copy().unwrap_or_default(), "clipboard").unwrap();
            return bench.paste(&clip, *point, snap);
        }
        Gesture::ResizeArena(size) => {
            let mut settings = bench.scene().settings();
            settings.arena.size = *size;
            return bench.set_settings(settings);
        }
        Gesture::Undo => return bench.undo().inspect_err(|why| panic!("undo is never refused: {why}")),
        Gesture::Redo => return bench.redo().inspect_err(|why| panic!("redo is never refused: {why}")),
    };
    if let Some(drag) = drag {
        bench.drag_along(drag, &path, snap);
    }
    Ok(())
}

fn edited_by(gestures: &[(Gesture, bool)]) -> Workbench {
    let mut bench = bench_with(Scene::default());
    for (gesture, snapped) in gestures {
        let before = bench.scene().clone();
        if perform(&mut bench, gesture, *snapped).is_err() {
            assert_eq!(*bench.scene(), before, "a refused gesture changes nothing");
        }
        bench.finish_step();
        bench.catch_up();
        assert_eq!(bench.selected().count(), bench.work.selection.len(), "the selection names only what exists");
    }
    bench
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn as_many_undos_as_gestures_restore_the_scene_and_redos_bring_the_work_back(gestures in gestures()) {
        let mut bench = edited_by(&gestures);
        let built = bench.scene().clone();
        let mut undos = 0;
        while bench.can_undo() {
            bench.undo().unwrap();
            undos += 1;
        }
        prop_assert!(undos <= gestures.len());
        bench.catch_up();
        prop_assert_eq!(bench.scene(), &Scene::default());
        (0..undos).for_each(|_| bench.redo().unwrap());
        bench.catch_up();
        prop_assert_eq!(bench.scene(), &built);
    }

    #[test]
    fn saving_then_loading_is_the_identity(gestures in gestures()) {
        let bench = edited_by(&gestures);
        prop_assert_eq!(&Scene::from_toml(&bench.scene().to_toml(), "saved.toml").unwrap(), bench.scene());
    }

    #[test]
    fn the_simulation_has_the_scene_as_built(gestures in gestures()) {
        let bench = edited_by(&gestures);
        prop_assert_eq!(bench.scene(), bench.built_scene());
    }
}

#[test]
fn grabbing_any_handle_where_it_stands_changes_nothing() {
    for piece in PaletteItem::all() {
        // A drag would lay a whole line of pegs.
        let mut bench = bench_with_piece(piece, at(1.0, 1.0), at(if piece.is_peg() { 1.0 } else { 5.0 }, 1.0));
        bench.select_all();
        let (before, (_, item)) = (bench.scene().clone(), bench.sole().unwrap());
        // A peg's radius is off the grid.
        let snap = if piece.is_peg() { Snap::unseen(0.001) } else { GRID };
        for handle in handles(&item, item::rest_pose(&item), PIXEL) {
            let drag = Drag::pulling(&bench, handle.grip, handle.position, PIXEL).unwrap();
            assert_ne!(bench.drag_along(drag, &[handle.position], snap), "", "{piece:?} {handle:?}");
            assert_eq!(*bench.scene(), before, "{piece:?} {handle:?}");
        }
    }
}

#[test]
fn a_corner_of_a_turned_zone_moves_and_the_opposite_one_stays() {
    let mut bench = bench_with_piece(PaletteItem::Zone, at(-2.0, -1.0), at(2.0, 1.0));
    bench.turn(90.0).unwrap();
    assert_eq!(pull(&mut bench, Grip::Corner(DVec2::ONE), at(-2.1, 3.9)), "6 × 3");
    let corners = bench.scene().zones[0].rectangle().corners();
    assert_eq!((corners[0], corners[2]), (at(1.0, -2.0), at(-2.0, 4.0)));
}

#[test]
fn handles_ride_on_a_moving_reflector() {
    let mut bench = bench_with_piece(PaletteItem::Circle, DVec2::ZERO, DVec2::X);
    let mut circle = bench.scene().reflectors[0].clone();
    (circle.velocity, circle.spin) = (at(2.0, 0.0), 45.0);
    bench.replace([(bench.sole().unwrap().0, Item::Reflector(circle.clone()))]).unwrap();
    bench.run_for(120);
    assert_eq!(handles(&Item::Reflector(circle.clone()), circle.pose(2.0), PIXEL)[0].position, at(4.0, 1.0));
    pull(&mut bench, Grip::Radius, at(4.0, 3.0));
    assert_eq!(bench.scene().reflectors[0].shape, Shape::Circle { center: DVec2::ZERO, radius: 3.0 });
}

#[test]
fn a_drag_that_is_cancelled_or_returns_leaves_no_step() {
    let mut bench = bench_with(bench_with_piece(PaletteItem::Circle, DVec2::ZERO, DVec2::X).scene().clone());
    let before = bench.scene().clone();
    let circle = bench.click(DVec2::ZERO);
    let drag = Drag::moving(&mut bench, circle, DVec2::ZERO).unwrap();
    bench.drag_along(drag.clone(), &[at(3.0, 3.0), DVec2::ZERO], GRID);
    drag.follow(&mut bench, at(5.0, 5.0), GRID).unwrap();
    bench.cancel_step().unwrap();
    assert_eq!((bench.scene(), bench.can_undo()), (&before, false));
}

#[test]
fn copies_get_names_of_their_own() {
    let mut bench = bench_with_piece(PaletteItem::Wall, DVec2::ZERO, DVec2::X);
    bench.duplicate(DVec2::Y).unwrap();
    bench.select_all();
    bench.duplicate(DVec2::X).unwrap();
    let names: Vec<_> = bench.scene().reflectors.iter().map(|wall| wall.name.as_str()).collect();
    assert_eq!(names, ["wall", "wall-2", "wall-3", "wall-4"]);
}

#[test]
fn picking_prefers_small_things_and_sees_through_a_ring() {
    let mut bench = bench_with_piece(PaletteItem::Zone, at(-8.0, -8.0), at(8.0, 8.0));
    bench.place(PaletteItem::Ring, DVec2::ZERO, at(5.0, 0.0));
    bench.place(PaletteItem::Emitter, at(0.0, 5.0), at(3.0, 5.0));
    let kind_at = |x, y| Some(bench.index_of(bench.pick(at(x, y), 0.1, true)?)?.kind);
    assert_eq!(kind_at(0.0, 5.0), Some(Kind::Emitter));
    assert_eq!(kind_at(5.15, 0.0), Some(Kind::Reflector));
    assert_eq!(kind_at(1.0, 1.0), Some(Kind::Zone));
    assert_eq!(kind_at(12.0, 0.0), None);
}

#[test]
fn a_forecast_turns_where_the_shot_meets_a_circle() {
    let bench = bench_with_piece(PaletteItem::Circle, DVec2::ZERO, DVec2::X);
    let simulation = Simulation::new(bench.scene().clone(), &ModelSpec::SWEPT).unwrap();
    let (shot, _) = PaletteItem::shot(at(-5.0, 0.0), at(-2.0, 0.0), bench.scene().arena.size, GRID);
    let paths = forecast(&simulation, &[shot]).unwrap();
    let furthest = paths[0].iter().map(|point| point.x).fold(f64::MIN, f64::max);
    assert!((furthest + 1.1).abs() < 1e-12, "{furthest}");
}

#[test]
fn a_drag_lays_a_line_of_pegs_as_one_step_and_one_that_starts_on_a_peg_changes_its_kind() {
    let mut bench = bench_with(Scene::default());
    bench.place(PaletteItem::Peg, at(0.0, 0.0), at(3.4, 0.0));
    let centres: Vec<_> = bench.scene().reflectors.iter().map(Reflector::pivot).collect();
    assert_eq!(centres, [0.0, 1.0, 2.0, 3.0].map(|x| at(x, 0.0)));
    bench.place(PaletteItem::Marked, at(1.0, 0.1), at(2.0, 0.0));
    assert_eq!(names(bench.scene()), ["peg", "peg-2", "peg-3", "peg-4"]);
    let roles: Vec<_> = bench.scene().reflectors.iter().map(|peg| peg.role).collect();
    assert_eq!(roles, [None, PaletteItem::Marked.role(), PaletteItem::Marked.role(), None]);
    assert_eq!(bench.scene().to_toml().matches("role = \"marked\"").count(), 2);
    (0..2).for_each(|_| bench.undo().unwrap());
    assert!(bench.built_scene().reflectors.is_empty());
}
