//! A play with its building done before it starts, which is what going back to the start shows.

use crate::replay::Play;
use crate::scene::{Edit, Item};
use crate::sim::{Action, SimulationError};

/// `play`, with every piece and value there from the start. Shots keep their times.
pub(super) fn built_first(play: &Play) -> Result<Play, SimulationError> {
    let mut actions = play.actions.clone();
    // A `[[missile]]` entry is fired as it is placed. From now on the scene fires it.
    actions.dedup_by(|(_, action), (_, before)| match (action, before) {
        (Action::Fire(shot), Action::Edit(Edit::Insert(_, item) | Edit::Replace(_, item))) => {
            matches!(item, Item::Missile(placed) if placed == shot)
        }
        _ => false,
    });
    let mut scene = play.scene.clone();
    for (_, action) in &actions {
        if let Action::Edit(edit) = action {
            scene.apply(edit.clone())?;
        }
    }
    actions.retain(|(_, action)| matches!(action, Action::Fire(shot) if scene.validate_shot(shot).is_ok()));
    let ticks = if actions.is_empty() { 0 } else { play.ticks };
    Ok(Play { scene, model: play.model.clone(), actions, ticks })
}
