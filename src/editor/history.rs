//! The steps that undo and redo walk through.

use std::collections::BTreeSet;

use super::{ItemId, Selection};
use crate::scene::{Edit, Scene};

/// A change to the scene under edit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    /// One that a running simulation can take.
    Edit(Edit),
    /// Another scene altogether.
    Scene(Box<Scene>),
}

/// What takes one gesture back.
#[derive(Debug)]
pub(super) struct Step {
    /// To be carried out last first.
    pub inverses: Vec<Change>,
    pub selection: Selection,
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// The gesture in progress.
    open: Option<Step>,
    /// What the open step already restores, so that a long drag costs one entry an item. `None` is the settings.
    restored: BTreeSet<Option<ItemId>>,
}

impl History {
    /// Adds to the open step, or opens one that goes back to `selection`.
    pub fn record(&mut self, inverse: Change, selection: &Selection) {
        let needed = match &inverse {
            Change::Edit(Edit::Replace(index, item)) => self.restored.insert(Some(ItemId::of(item, *index))),
            Change::Edit(Edit::Settings(_)) => self.restored.insert(None),
            _ => {
                // Indices have shifted.
                self.restored.clear();
                true
            }
        };
        if needed {
            let step = self.open.get_or_insert_with(|| Step { inverses: Vec::new(), selection: selection.clone() });
            step.inverses.push(inverse);
        }
    }

    /// Closes the open step. A gesture that ended where it began leaves none.
    pub fn finish_step(&mut self, scene: &Scene) {
        let matters = |inverse: &Change| match inverse {
            Change::Edit(edit) => alters(edit, scene),
            Change::Scene(other) => **other != *scene,
        };
        if let Some(step) = self.take_open().filter(|step| step.inverses.iter().any(matters)) {
            self.done.push(step);
            self.undone.clear();
        }
    }

    pub fn take_open(&mut self) -> Option<Step> {
        self.restored.clear();
        self.open.take()
    }

    pub fn can_undo(&self) -> bool {
        self.open.is_some() || !self.done.is_empty()
    }
}

/// Whether `edit` would make any difference to `scene`.
pub(super) fn alters(edit: &Edit, scene: &Scene) -> bool {
    match edit {
        Edit::Replace(index, item) => ItemId::of(item, *index).get(scene).as_ref() != Some(item),
        Edit::Settings(settings) => *settings != scene.settings(),
        Edit::Insert(..) | Edit::Remove(..) => true,
    }
}
