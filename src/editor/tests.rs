use proptest::prelude::*;

use super::*;
use crate::model::ModelSpec;
use crate::scene::{Kind, Shape};
use crate::sim::Simulation;

const PIXEL: f64 = 0.025;
const GRID: Snap = Snap { step: 0.5, degrees: 15.0 };

fn at(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

/// Carries a drag through `path`, and lets go. Returns the last figures shown.
fn drag_along(editor: &mut Editor, drag: &Drag, path: &[DVec2], time: f64, snap: Snap) -> String {
    let figures = path.iter().filter_map(|&to| drag.follow(editor, to, time, snap).ok()).last();
    editor.finish_step();
    figures.unwrap_or_default()
}

fn place(editor: &mut Editor, piece: PaletteItem, from: DVec2, to: DVec2) {
    let drag = Drag::placing(editor, piece, from, GRID).unwrap();
    drag_along(editor, &drag, &[from.midpoint(to), to], 0.0, GRID);
}

fn editor_with(piece: PaletteItem, from: DVec2, to: DVec2) -> Editor {
    let mut editor = Editor::new(Scene::default());
    place(&mut editor, piece, from, to);
    editor
}

fn pull(editor: &mut Editor, grip: Grip, to: DVec2, time: f64) -> String {
    let drag = Drag::pulling(editor, grip, to, PIXEL).unwrap();
    drag_along(editor, &drag, &[to], time, GRID)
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
        4 => (prop::sample::select(&PaletteItem::ALL[..]), point(), point()).prop_map(|(p, a, b)| Gesture::Place(p, a, b)),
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

fn perform(editor: &mut Editor, gesture: &Gesture, snapped: bool) -> Result<(), Invalid> {
    let snap = if snapped { GRID } else { Snap::unseen(PIXEL) };
    let (drag, path) = match gesture {
        Gesture::Place(piece, from, to) => (Some(Drag::placing(editor, *piece, *from, snap)?), vec![*to]),
        Gesture::Move(item, path) => {
            let ids: Vec<_> = ItemId::all(editor.scene()).collect();
            let grabbed = (!ids.is_empty()).then(|| *item.get(&ids));
            (grabbed.and_then(|id| Drag::moving(editor, id, DVec2::ZERO)), path.clone())
        }
        Gesture::Pull(handle, path) => {
            let handle = editor.sole().map(|(_, item)| *handle.get(&handles(&item, item::pose(&item, 0.0), PIXEL)));
            (handle.and_then(|handle| Drag::pulling(editor, handle.grip, handle.position, PIXEL)), path.clone())
        }
        Gesture::Enclose(from, to) => (Some(Drag::enclosing(editor, *from)), vec![*to]),
        Gesture::Delete => return editor.delete(),
        Gesture::Duplicate(offset) => return editor.duplicate(*offset),
        Gesture::Turn(degrees) => return editor.turn(*degrees),
        Gesture::CopyAndPaste(point) => {
            let clip = Scene::from_toml(&editor.copy().unwrap_or_default(), "clipboard").unwrap();
            return editor.paste(&clip, *point, snap);
        }
        Gesture::ResizeArena(size) => {
            let mut settings = editor.scene().settings();
            settings.arena.size = *size;
            return editor.apply([Edit::Settings(settings)]);
        }
        Gesture::Undo => return editor.undo().inspect_err(|why| panic!("undo is never refused: {why}")),
        Gesture::Redo => return editor.redo().inspect_err(|why| panic!("redo is never refused: {why}")),
    };
    if let Some(drag) = drag {
        drag_along(editor, &drag, &path, 0.0, snap);
    }
    Ok(())
}

fn edited_by(gestures: &[(Gesture, bool)]) -> Editor {
    let mut editor = Editor::new(Scene::default());
    for (gesture, snapped) in gestures {
        let before = editor.scene().clone();
        if perform(&mut editor, gesture, *snapped).is_err() {
            assert_eq!(*editor.scene(), before, "a refused gesture changes nothing");
        }
        editor.finish_step();
        assert_eq!(editor.selected().count(), editor.selection.len(), "the selection names only what exists");
    }
    editor
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn as_many_undos_as_gestures_restore_the_scene_and_redos_bring_the_work_back(gestures in gestures()) {
        let mut editor = edited_by(&gestures);
        let built = editor.scene().clone();
        let mut undos = 0;
        while editor.can_undo() {
            editor.undo().unwrap();
            undos += 1;
        }
        prop_assert!(undos <= gestures.len());
        prop_assert_eq!(editor.scene(), &Scene::default());
        (0..undos).for_each(|_| editor.redo().unwrap());
        prop_assert_eq!(editor.scene(), &built);
    }

    #[test]
    fn saving_then_loading_is_the_identity(gestures in gestures()) {
        let editor = edited_by(&gestures);
        prop_assert_eq!(&Scene::from_toml(&editor.scene().to_toml(), "saved.toml").unwrap(), editor.scene());
    }

    #[test]
    fn the_changes_sent_on_rebuild_the_same_scene(gestures in gestures()) {
        let mut editor = edited_by(&gestures);
        let mut mirror = Scene::default();
        for change in editor.take_changes() {
            match change {
                Change::Edit(edit) => drop(mirror.apply(edit).unwrap()),
                Change::Scene(scene) => mirror = *scene,
            }
        }
        prop_assert_eq!(&mirror, editor.scene());
    }
}

#[test]
fn grabbing_any_handle_where_it_stands_changes_nothing() {
    for piece in PaletteItem::ALL {
        let mut editor = editor_with(piece, at(1.0, 1.0), at(5.0, 1.0));
        let (before, (_, item)) = (editor.scene().clone(), editor.sole().unwrap());
        for handle in handles(&item, item::pose(&item, 0.0), PIXEL) {
            assert_ne!(pull(&mut editor, handle.grip, handle.position, 0.0), "", "{piece:?} {handle:?}");
            assert_eq!(*editor.scene(), before, "{piece:?} {handle:?}");
        }
    }
}

#[test]
fn a_corner_of_a_turned_zone_moves_and_the_opposite_one_stays() {
    let mut editor = editor_with(PaletteItem::Zone, at(-2.0, -1.0), at(2.0, 1.0));
    editor.turn(90.0).unwrap();
    assert_eq!(pull(&mut editor, Grip::Corner(DVec2::ONE), at(-2.1, 3.9), 0.0), "6 × 3");
    let corners = editor.scene().zones[0].rectangle().corners();
    assert_eq!((corners[0], corners[2]), (at(1.0, -2.0), at(-2.0, 4.0)));
}

#[test]
fn handles_ride_on_a_moving_reflector() {
    let mut editor = editor_with(PaletteItem::Circle, DVec2::ZERO, DVec2::X);
    let mut circle = editor.scene().reflectors[0].clone();
    (circle.velocity, circle.spin) = (at(2.0, 0.0), 45.0);
    editor.apply([Edit::Replace(0, Item::Reflector(circle.clone()))]).unwrap();
    assert_eq!(handles(&Item::Reflector(circle.clone()), circle.pose(2.0), PIXEL)[0].position, at(4.0, 1.0));
    pull(&mut editor, Grip::Radius, at(4.0, 3.0), 2.0);
    assert_eq!(editor.scene().reflectors[0].shape, Shape::Circle { center: DVec2::ZERO, radius: 3.0 });
}

#[test]
fn a_drag_that_is_cancelled_or_returns_leaves_no_step() {
    let mut editor = Editor::new(editor_with(PaletteItem::Circle, DVec2::ZERO, DVec2::X).scene().clone());
    let before = editor.scene().clone();
    let drag = Drag::moving(&mut editor, ItemId { kind: Kind::Reflector, index: 0 }, DVec2::ZERO).unwrap();
    drag_along(&mut editor, &drag, &[at(3.0, 3.0), DVec2::ZERO], 0.0, GRID);
    drag.follow(&mut editor, at(5.0, 5.0), 0.0, GRID).unwrap();
    editor.cancel_step().unwrap();
    assert_eq!((editor.scene(), editor.can_undo()), (&before, false));
}

#[test]
fn copies_get_names_of_their_own() {
    let mut editor = editor_with(PaletteItem::Wall, DVec2::ZERO, DVec2::X);
    editor.duplicate(DVec2::Y).unwrap();
    editor.select_all();
    editor.duplicate(DVec2::X).unwrap();
    let names: Vec<_> = editor.scene().reflectors.iter().map(|wall| wall.name.as_str()).collect();
    assert_eq!(names, ["wall", "wall-2", "wall-3", "wall-4"]);
}

#[test]
fn looking_back_loses_no_work() {
    let mut editor = editor_with(PaletteItem::Circle, DVec2::ZERO, DVec2::X);
    let built = editor.scene().clone();
    editor.show(&Scene::default());
    assert_eq!((editor.scene(), editor.newest()), (&Scene::default(), &built));

    place(&mut editor, PaletteItem::Zone, DVec2::ZERO, DVec2::ONE);
    assert!(editor.newest().reflectors.is_empty());
    editor.undo().unwrap();
    editor.undo().unwrap();
    assert_eq!(*editor.scene(), built);
}

#[test]
fn picking_prefers_small_things_and_sees_through_a_ring() {
    let mut editor = editor_with(PaletteItem::Zone, at(-8.0, -8.0), at(8.0, 8.0));
    place(&mut editor, PaletteItem::Ring, DVec2::ZERO, at(5.0, 0.0));
    place(&mut editor, PaletteItem::Emitter, at(0.0, 5.0), at(3.0, 5.0));
    let simulation = Simulation::new(editor.scene().clone(), &ModelSpec::SWEPT).unwrap();
    let kind_at = |x, y| pick(simulation.world(), at(x, y), 0.1).map(|id| id.kind);
    assert_eq!(kind_at(0.0, 5.0), Some(Kind::Emitter));
    assert_eq!(kind_at(5.15, 0.0), Some(Kind::Reflector));
    assert_eq!(kind_at(1.0, 1.0), Some(Kind::Zone));
    assert_eq!(kind_at(12.0, 0.0), None);
}

#[test]
fn the_instruments_read_a_three_four_five_triangle() {
    let ruler = Ruler { line: [at(0.0, 3.0), at(4.0, 0.0)], point: DVec2::ZERO };
    assert_eq!(ruler.distance(), 2.4);
    assert!(ruler.foot().abs_diff_eq(at(1.44, 1.92), 1e-12));
    assert_eq!(Protractor { vertex: DVec2::ZERO, arms: ruler.line }.degrees(), -90.0);
}

#[test]
fn a_forecast_turns_where_the_shot_meets_a_circle() {
    let editor = editor_with(PaletteItem::Circle, DVec2::ZERO, DVec2::X);
    let simulation = Simulation::new(editor.scene().clone(), &ModelSpec::SWEPT).unwrap();
    let (shot, _) = PaletteItem::shot(at(-5.0, 0.0), at(-2.0, 0.0), editor.scene().arena.size, GRID);
    let paths = forecast(&simulation, &[shot]).unwrap();
    let furthest = paths[0].iter().map(|point| point.x).fold(f64::MIN, f64::max);
    assert!((furthest + 1.1).abs() < 1e-12, "{furthest}");
}
