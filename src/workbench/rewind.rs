//! A play with its building done before it starts, which is what going back to the start shows.

use std::collections::{BTreeMap, BTreeSet};

use crate::replay::Play;
use crate::scene::{Edit, Item, Reflector};
use crate::sim::{Action, SimulationError};

type Actions = Vec<(u64, Action)>;

/// The moves of one reflector by hand, which keep their times.
struct Moves {
    /// The index of the first of those actions, and the reflector as it was before that.
    first: usize,
    before: Reflector,
    /// The indices of the edits that put it down.
    ends: BTreeSet<usize>,
    is_in_hand: bool,
}

/// `play`, with every piece and value there from the start. Shots keep their times. So do drags, once every piece is
/// there and something can fly, unless the piece was afterwards given another shape or place.
pub(super) fn built_first(play: &Play) -> Result<Play, SimulationError> {
    let (actions, mut scene) = (without_placed_shots(&play.actions), play.scene.clone());
    let last_piece =
        actions.iter().rposition(|(_, it)| matches!(it, Action::Edit(Edit::Insert(..) | Edit::Remove(..))));
    let (mut moved, mut has_shot) = (BTreeMap::<usize, Moves>::new(), false);
    for (index, (_, action)) in actions.iter().enumerate() {
        let is_play =
            Some(index) > last_piece && (has_shot || !scene.missiles.is_empty() || !scene.emitters.is_empty());
        match action {
            Action::Fire(_) => has_shot = true,
            Action::Drive(drive) if is_play && let Some(before) = scene.reflectors.get(drive.reflector as usize) => {
                let new = || Moves { first: index, before: before.clone(), ends: BTreeSet::new(), is_in_hand: true };
                moved.entry(drive.reflector as usize).or_insert_with(new).is_in_hand = true;
            }
            &Action::Release(at) if let Some(moves) = moved.get_mut(&(at as usize)) => moves.is_in_hand = false,
            Action::Edit(edit) => {
                if let Edit::Replace(at, Item::Reflector(old)) = scene.apply(edit.clone())?
                    && let Some(moves) = moved.get_mut(&at).filter(|_| placed_as(&old, &scene.reflectors[at]) != old)
                {
                    moves.ends.insert(index);
                    if !std::mem::take(&mut moves.is_in_hand) {
                        moved.remove(&at);
                    }
                }
            }
            _ => {}
        }
    }
    let keep = |(index, (tick, action)): (usize, (u64, Action))| {
        let moves_of = |at: usize| moved.get(&at).filter(|moves| moves.first <= index);
        match &action {
            Action::Fire(shot) => scene.validate_shot(shot).is_ok().then_some((tick, action)),
            Action::Drive(drive) => moves_of(drive.reflector as usize).map(|_| (tick, action)),
            Action::Release(at) => moves_of(*at as usize).map(|_| (tick, action)),
            Action::Edit(Edit::Replace(at, Item::Reflector(left))) => {
                let end = || Edit::Replace(*at, Item::Reflector(placed_as(&scene.reflectors[*at], left)));
                moves_of(*at).filter(|moves| moves.ends.contains(&index)).map(|_| (tick, Action::Edit(end())))
            }
            Action::Edit(_) => None,
            _ => Some((tick, action)),
        }
    };
    let actions: Actions = actions.into_iter().enumerate().filter_map(keep).collect();
    moved.iter().for_each(|(&at, moves)| scene.reflectors[at] = placed_as(&scene.reflectors[at], &moves.before));
    let ticks = if actions.is_empty() { 0 } else { play.ticks };
    Ok(Play { scene, model: play.model.clone(), actions, ticks })
}

/// A `[[missile]]` entry, or a table's ball, is fired as it is placed. From now on the scene fires it.
fn without_placed_shots(actions: &Actions) -> Actions {
    let mut actions = actions.clone();
    actions.dedup_by(|(_, action), (_, before)| match (action, before) {
        (Action::Fire(shot), Action::Edit(Edit::Insert(_, item) | Edit::Replace(_, item))) => {
            matches!(item, Item::Missile(placed) if placed == shot)
                || matches!(item, Item::Emitter(placed) if !placed.name.is_empty() && placed.shot(0) == *shot)
        }
        _ => false,
    });
    actions
}

/// `reflector`, with the keys that a hand can change as `other` has them.
fn placed_as(reflector: &Reflector, other: &Reflector) -> Reflector {
    let Reflector { shape, pivot, velocity, path, .. } = other.clone();
    Reflector { shape, pivot, velocity, path, ..reflector.clone() }
}
