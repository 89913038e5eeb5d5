//! Edits leave figures that a person would type.

use super::*;
use crate::editor::{handles, item};

/// The most decimal places of any number in the scene's file.
fn places(bench: &Workbench) -> usize {
    let text = bench.scene().to_toml();
    text.split('.').skip(1).map(|rest| rest.bytes().take_while(u8::is_ascii_digit).count()).max().unwrap_or(0)
}

fn clicked_in(piece: PaletteItem, point: DVec2) -> Workbench {
    let mut bench = bench_with(Scene::default());
    Drag::placing(&mut bench, piece, point, Snap::unseen(PIXEL)).unwrap().finish(&mut bench).unwrap();
    bench.select_all();
    bench.seek(0);
    bench
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_clicked_piece_is_upright_and_turning_it_there_and_back_changes_nothing(
        piece in prop::sample::select(PaletteItem::all()),
        point in (-8.0..8.0, -4.0..4.0).prop_map(DVec2::from),
        steps in 1..24,
    ) {
        let mut bench = clicked_in(piece, point);
        let placed = bench.scene().clone();
        prop_assert!(places(&bench) <= 2, "{}", placed.to_toml());
        let at_origin = clicked_in(piece, DVec2::ZERO).scene().clone();
        let angles = |scene: &Scene| scene.to_toml().lines().filter(|line| line.starts_with("angle")).collect::<String>();
        prop_assert_eq!(angles(&placed), angles(&at_origin));
        for degrees in [15.0, -15.0] {
            (0..steps).for_each(|_| bench.turn(degrees).unwrap());
            prop_assert!(places(&bench) <= 4, "{}", bench.scene().to_toml());
        }
        prop_assert_eq!(bench.scene(), &placed);
    }

    #[test]
    fn turns_nudges_drags_and_pulls_leave_few_places(
        piece in prop::sample::select(PaletteItem::all()),
        handle in any::<prop::sample::Index>(),
        to in (4.0..8.0, 4.0..8.0).prop_map(DVec2::from),
    ) {
        let (mut bench, snap) = (clicked_in(piece, at(0.123_456, 0.654_321)), Snap::unseen(PIXEL));
        bench.turn(15.0).unwrap();
        bench.nudge(at(0.1, 0.0)).unwrap();
        let (id, item) = bench.sole().unwrap();
        let handle = *handle.get(&handles(&item, item::rest_pose(&item), PIXEL));
        let pull = Drag::pulling(&bench, handle.grip, handle.position, PIXEL).unwrap();
        bench.drag_along(pull, &[to], snap);
        let drag = Drag::moving(&mut bench, id, DVec2::ZERO).unwrap();
        bench.drag_along(drag, &[-to / 3.0], snap);
        prop_assert!(places(&bench) <= 7, "{}", bench.scene().to_toml());
    }
}
