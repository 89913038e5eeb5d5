//! The steps that undo and redo walk through.

use std::collections::HashSet;

use super::Selection;
use super::recording::{Change, SetAside, Tail};
use crate::editor::ItemIndex;
use crate::scene::{Edit, Scene};

/// What takes one gesture back.
pub(super) struct Step {
    pub reversal: Reversal,
    pub selection: Selection,
}

pub(super) enum Reversal {
    /// To be made last first, to the scene as built.
    Edits(Vec<Change>),
    /// Takes all but so many actions out of the play, for a gesture that no edit can undo, such as a shot.
    TakeBack(usize),
    /// Puts such actions into the play again.
    PutBack(Tail),
    /// The whole recording, for a gesture that cut it short or replaced it.
    Recording(Box<SetAside>),
}

#[derive(Default)]
pub(super) struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    open: Option<OpenStep>,
}

/// The gesture in progress.
struct OpenStep {
    step: Step,
    /// Whether the recording that it began with was of the same scene as the one that took its place.
    same_scene: bool,
    has_edits: bool,
    /// How many actions the play had before it.
    first_action: usize,
    /// What the step already restores, so that a long drag costs one entry an item. `None` is the settings.
    restored: HashSet<Option<ItemIndex>>,
}

impl OpenStep {
    fn new(reversal: Reversal, selection: &Selection, same_scene: bool, first_action: usize) -> Self {
        let step = Step { reversal, selection: selection.clone() };
        Self { step, same_scene, has_edits: false, first_action, restored: HashSet::new() }
    }
}

impl History {
    /// Opens a step that goes back to a whole recording. No step may be open.
    pub fn open_with(&mut self, recording: SetAside, selection: &Selection, same_scene: bool) {
        self.open = Some(OpenStep::new(Reversal::Recording(Box::new(recording)), selection, same_scene, 0));
    }

    /// The recording that the open step has replaced, if that is all that it has done.
    pub fn open_replacement(&self) -> Option<&SetAside> {
        match self.open.as_ref().filter(|open| !open.has_edits).map(|open| &open.step.reversal) {
            Some(Reversal::Recording(replaced)) => Some(replaced),
            _ => None,
        }
    }

    /// The open step, or a new one that goes back to `selection` and to a play of so many `actions`.
    fn open(&mut self, selection: &Selection, actions: usize) -> &mut OpenStep {
        self.open.get_or_insert_with(|| OpenStep::new(Reversal::Edits(Vec::new()), selection, true, actions))
    }

    /// Notes an action that is no edit, which followed so many `actions`.
    pub fn record_action(&mut self, selection: &Selection, actions: usize) {
        let open = self.open(selection, actions);
        if matches!(open.step.reversal, Reversal::Edits(_)) {
            open.step.reversal = Reversal::TakeBack(open.first_action);
        }
    }

    /// Notes the inverse of an edit, which followed so many `actions`.
    pub fn record_edit(&mut self, inverse: Change, selection: &Selection, actions: usize) {
        let open = self.open(selection, actions);
        open.has_edits = true;
        let Reversal::Edits(inverses) = &mut open.step.reversal else { return };
        let needed = match &inverse.edit {
            Edit::Replace(index, item) => open.restored.insert(Some(ItemIndex::of(item, *index))),
            Edit::Settings(_) => open.restored.insert(None),
            Edit::Insert(..) | Edit::Remove(..) => {
                // Indices have shifted.
                open.restored.clear();
                true
            }
        };
        inverses.extend(needed.then_some(inverse));
    }

    /// Closes the open step. A gesture that ended where it began leaves none, and one that left the scene as it was
    /// leaves what can be redone.
    pub fn finish_step(&mut self, scene: &Scene) {
        let Some(OpenStep { step, same_scene, has_edits, .. }) = self.open.take() else { return };
        if matches!(&step.reversal, Reversal::Edits(inverses) if !inverses.iter().any(|it| alters(&it.edit, scene))) {
            return;
        }
        self.done.push(step);
        if has_edits || !same_scene {
            self.undone.clear();
        }
    }

    pub fn take_open(&mut self) -> Option<Step> {
        self.open.take().map(|open| open.step)
    }

    pub fn can_undo(&self) -> bool {
        self.open.is_some() || !self.done.is_empty()
    }
}

/// Whether `edit` would make any difference to `scene`.
fn alters(edit: &Edit, scene: &Scene) -> bool {
    match edit {
        Edit::Replace(index, item) => ItemIndex::of(item, *index).get(scene).as_ref() != Some(item),
        Edit::Settings(settings) => *settings != scene.settings(),
        Edit::Insert(..) | Edit::Remove(..) => true,
    }
}
