//! The scene under edit as a table, a puzzle level or a board of Cascade.

use crate::app::{CascadeRoute, PuzzleRoute, Route, TableRoute};
use crate::game::cascade::{Board, Peg};
use crate::game::puzzle::Level;
use crate::model::ModelSpec;
use crate::scene::{Role, Scene};
use crate::workbench::in_plain_words;

pub(super) fn is_game(scene: &Scene) -> bool {
    scene.goal.is_some() || scene.board.is_some() || scene.is_playable()
}

/// The way to play it, under `model` if it is a table, or else what it still needs.
pub(super) fn test_play(scene: &Scene, model: &ModelSpec) -> Result<Route, String> {
    let unplayable = |why: &dyn std::error::Error| in_plain_words(&format!("it cannot be played yet, since {why}"));
    let (has_target, has_marked_peg) = (
        scene.zones.iter().any(|zone| zone.role == Some(Role::Target)),
        scene.reflectors.iter().any(|reflector| Peg::of(reflector) == Some(Peg::Marked)),
    );
    let lacks = |piece| Err(format!("There is nothing to play yet: add {piece} from the palette."));
    match scene.board {
        Some(_) if !has_marked_peg => lacks("a marked peg"),
        None if scene.is_table() && scene.emitters.is_empty() && scene.missiles.is_empty() => lacks("a ball"),
        None if scene.is_table() => Ok(Route::Table(TableRoute::test_play(scene, model.clone()))),
        None if scene.goal.is_none() && !has_target => lacks("a flipper, a paddle, a cue ball or a target"),
        None if !has_target => lacks("a target"),
        _ if scene.emitters.is_empty() => lacks("an emitter, as the gun,"),
        Some(_) => match Board::new(scene.clone()) {
            Ok(_) => Ok(Route::Cascade(CascadeRoute::TestPlay(Box::new(scene.clone())))),
            Err(why) => Err(unplayable(&why)),
        },
        None => match Level::new(scene.clone()) {
            Ok(_) => Ok(Route::Puzzle(PuzzleRoute::TestPlay(Box::new(scene.clone())))),
            Err(why) => Err(unplayable(&why)),
        },
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::editor::{PaletteItem, Snap};
    use crate::game::cascade::Power;
    use crate::scene::Item;

    #[test]
    fn the_palettes_pegs_are_the_games() {
        let arena = DVec2::new(20.0, 24.0);
        let kind = |piece: PaletteItem| match piece.at(DVec2::ZERO, arena, Snap::to_grid(arena)) {
            Item::Reflector(peg) => Peg::of(&peg),
            _ => None,
        };
        let kinds = [Peg::Plain, Peg::Marked].into_iter().chain(Power::ALL.map(Peg::Power));
        assert!(PaletteItem::PEGS.into_iter().map(kind).eq(kinds.map(Some)));
    }
}
