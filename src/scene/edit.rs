//! One change to a scene. It serves the editor, undo, the player's moves and replays alike.

use std::collections::BTreeSet;
use std::mem::replace;

use super::{Invalid, Item, Kind, Scene, Settings};

/// A change to a scene. Items are addressed by their kind and their index among that kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Puts an item in at an index.
    Insert(usize, Item),
    /// Takes an item out.
    Remove(Kind, usize),
    /// Puts an item in place of the one at an index.
    Replace(usize, Item),
    /// Changes what belongs to no item.
    Settings(Settings),
}

impl Scene {
    /// Makes the change and returns the edit that undoes it. A refused edit changes nothing.
    ///
    /// Replacing an item takes constant time, unless it changes the name or adds sides or missiles.
    pub fn apply(&mut self, edit: Edit) -> Result<Edit, Invalid> {
        Ok(self.apply_all([edit])?.remove(0))
    }

    /// Makes all of the edits or, if one is refused, none. Returns the edit that undoes each, in the same order.
    ///
    /// It accepts what [`apply`](Self::apply) would one by one, but a run of insertions costs one pass over the scene.
    pub(crate) fn apply_all(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<Vec<Edit>, Invalid> {
        let mut undos = Vec::new();
        if let Err(invalid) = self.apply_until_refused(edits, &mut undos) {
            for undo in undos.into_iter().rev() {
                self.change(undo);
            }
            return Err(invalid);
        }
        Ok(undos)
    }

    fn apply_until_refused(
        &mut self,
        edits: impl IntoIterator<Item = Edit>,
        undos: &mut Vec<Edit>,
    ) -> Result<(), Invalid> {
        // The names that have come in since the whole scene was last checked, if it needs checking.
        let mut unchecked: Option<BTreeSet<String>> = None;
        for edit in edits {
            // Only an insertion is sure not to hide an earlier one's fault.
            if let Some(names) = unchecked.take_if(|_| !matches!(edit, Edit::Insert(..))) {
                self.check_additions(&names)?;
            }
            self.check_index(&edit)?;
            let (Edit::Insert(index, item) | Edit::Replace(index, item)) = &edit else {
                let is_settings = matches!(edit, Edit::Settings(_));
                undos.push(self.change(edit));
                if is_settings {
                    self.validate()?;
                }
                continue;
            };
            let (kind, index, name, share) =
                (item.kind(), *index, item.name().map(String::from), item.share_of_total());
            let undo = self.change(edit);
            if !matches!(&undo, Edit::Replace(_, old) if old.name() == name.as_deref() && old.share_of_total() >= share)
            {
                unchecked.get_or_insert_default().extend(name);
            }
            undos.push(undo);
            self.check_item(kind, index)?;
        }
        unchecked.map_or(Ok(()), |names| self.check_additions(&names))
    }

    fn check_index(&self, edit: &Edit) -> Result<(), Invalid> {
        let (kind, index, spare) = match edit {
            Edit::Insert(index, item) => (item.kind(), *index, 1),
            Edit::Replace(index, item) => (item.kind(), *index, 0),
            Edit::Remove(kind, index) => (*kind, *index, 0),
            Edit::Settings(_) => return Ok(()),
        };
        if index < self.count(kind) + spare { Ok(()) } else { Err(Invalid::no_such_item(kind, index)) }
    }

    fn change(&mut self, edit: Edit) -> Edit {
        match edit {
            Edit::Insert(index, Item::Reflector(item)) => {
                self.reflectors.insert(index, item);
                Edit::Remove(Kind::Reflector, index)
            }
            Edit::Insert(index, Item::Zone(item)) => {
                self.zones.insert(index, item);
                Edit::Remove(Kind::Zone, index)
            }
            Edit::Insert(index, Item::Missile(item)) => {
                self.missiles.insert(index, item);
                Edit::Remove(Kind::Missile, index)
            }
            Edit::Insert(index, Item::Emitter(item)) => {
                self.emitters.insert(index, item);
                Edit::Remove(Kind::Emitter, index)
            }
            Edit::Remove(kind, index) => Edit::Insert(
                index,
                match kind {
                    Kind::Reflector => Item::Reflector(self.reflectors.remove(index)),
                    Kind::Zone => Item::Zone(self.zones.remove(index)),
                    Kind::Missile => Item::Missile(self.missiles.remove(index)),
                    Kind::Emitter => Item::Emitter(self.emitters.remove(index)),
                },
            ),
            Edit::Replace(index, item) => Edit::Replace(
                index,
                match item {
                    Item::Reflector(item) => Item::Reflector(replace(&mut self.reflectors[index], item)),
                    Item::Zone(item) => Item::Zone(replace(&mut self.zones[index], item)),
                    Item::Missile(item) => Item::Missile(replace(&mut self.missiles[index], item)),
                    Item::Emitter(item) => Item::Emitter(replace(&mut self.emitters[index], item)),
                },
            ),
            Edit::Settings(new) => {
                let old = self.settings();
                self.replace_settings(new);
                Edit::Settings(old)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use proptest::prelude::*;

    use super::*;
    use crate::scene::{Emitter, Zone};

    fn any_edit() -> impl Strategy<Value = Edit> {
        let zone = "[a-e]".prop_map(|name| Item::Zone(Zone::new(name, DVec2::ZERO, DVec2::ONE)));
        let gun =
            (1..6_000_000_u32).prop_map(|count| Item::Emitter(Emitter { count, ..Emitter::new(DVec2::ZERO, 1.0) }));
        (0..5, 0..2_usize, prop_oneof![zone, gun]).prop_map(|(choice, index, item)| match choice {
            0 => Edit::Remove(item.kind(), index),
            1 => Edit::Replace(index, item),
            _ => Edit::Insert(0, item),
        })
    }

    proptest! {
        #[test]
        fn a_batch_is_accepted_just_if_every_step_leaves_a_valid_scene(edits in prop::collection::vec(any_edit(), 1..7)) {
            let mut stepped = Scene::default();
            let is_sound = edits.iter().all(|edit| {
                stepped.check_index(edit).is_ok() && {
                    stepped.change(edit.clone());
                    stepped.validate().is_ok()
                }
            });
            let mut batched = Scene::default();
            prop_assert_eq!(batched.apply_all(edits).is_ok(), is_sound);
            prop_assert_eq!(batched, if is_sound { stepped } else { Scene::default() });
        }
    }
}
