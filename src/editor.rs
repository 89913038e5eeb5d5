//! Editing a scene: the selection, gestures and undo. It works in world units and needs no window.

mod clipboard;
mod drag;
mod forecast;
mod handle;
mod history;
mod index;
pub(crate) mod item;
mod measure;
mod pick;
mod piece;
mod snap;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use glam::DVec2;

pub(crate) use drag::Drag;
pub(crate) use forecast::{forecast, sample_shots};
pub(crate) use handle::{Grip, Handle, handles};
pub(crate) use history::Change;
use history::{History, Step};
pub(crate) use index::ItemId;
pub(crate) use measure::{Protractor, Ruler};
pub(crate) use pick::pick;
pub(crate) use piece::PaletteItem;
pub(crate) use snap::{Snap, figure};

use crate::scene::{Edit, Invalid, Item, Scene};

pub(crate) type Selection = BTreeSet<ItemId>;

/// A scene being worked on. Edits gather into one undo step until [`finish_step`](Self::finish_step).
#[derive(Debug)]
pub(crate) struct Editor {
    scene: Scene,
    /// The newest scene, set aside while the timeline shows an earlier one.
    newest: Option<Scene>,
    pub selection: Selection,
    history: History,
    /// What the running simulation has yet to hear of.
    unsent: Vec<Change>,
}

impl Editor {
    pub fn new(scene: Scene) -> Self {
        Self { scene, newest: None, selection: Selection::new(), history: History::default(), unsent: Vec::new() }
    }

    /// The scene on show.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene with all the work so far, even while an earlier one is on show.
    pub fn newest(&self) -> &Scene {
        self.newest.as_ref().unwrap_or(&self.scene)
    }

    /// The selected items.
    pub fn selected(&self) -> impl Iterator<Item = (ItemId, Item)> {
        self.selection.iter().filter_map(|&id| Some((id, id.get(&self.scene)?)))
    }

    /// The selected item, if there is just one.
    pub fn sole(&self) -> Option<(ItemId, Item)> {
        self.selected().next().filter(|_| self.selection.len() == 1)
    }

    pub fn select_all(&mut self) {
        self.selection = ItemId::all(&self.scene).collect();
    }

    /// The changes since the last call, in order.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.unsent)
    }

    /// Makes all of the edits or, if one is refused, none.
    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<(), Invalid> {
        let edits: Vec<Edit> = edits.into_iter().filter(|edit| history::alters(edit, &self.scene)).collect();
        if edits.is_empty() {
            return Ok(());
        }
        self.keep_shown();
        let mut inverses = Vec::new();
        for edit in &edits {
            match self.scene.apply(edit.clone()) {
                Ok(inverse) => inverses.push(inverse),
                Err(refusal) => {
                    inverses.into_iter().rev().try_for_each(|inverse| self.scene.apply(inverse).map(drop))?;
                    return Err(refusal);
                }
            }
        }
        for inverse in inverses {
            self.history.record(Change::Edit(inverse), &self.selection);
        }
        self.unsent.extend(edits.into_iter().map(Change::Edit));
        Ok(())
    }

    /// Adds items under names that are still free, and selects them.
    pub fn add(&mut self, items: impl IntoIterator<Item = Item>) -> Result<(), Invalid> {
        let mut ends = std::collections::BTreeMap::new();
        let place = |item: Item| {
            let end = ends.entry(item.kind()).or_insert_with(|| self.scene.count(item.kind()));
            *end += 1;
            (ItemId::of(&item, *end - 1), item)
        };
        let placed: Vec<_> = item::named_uniquely(&self.scene, items).into_iter().map(place).collect();
        let ids = placed.iter().map(|&(id, _)| id).collect();
        self.apply(placed.into_iter().map(|(id, item)| Edit::Insert(id.index, item)))?;
        self.selection = ids;
        Ok(())
    }

    pub fn delete(&mut self) -> Result<(), Invalid> {
        // From the back, so that no removal shifts the index of a later one.
        let removals: Vec<_> = self.selection.iter().rev().map(|id| Edit::Remove(id.kind, id.index)).collect();
        self.apply(removals)?;
        self.selection.clear();
        Ok(())
    }

    /// Copies the selection `offset` away, and selects the copies.
    pub fn duplicate(&mut self, offset: DVec2) -> Result<(), Invalid> {
        let copies: Vec<_> = self.selected().map(|(_, item)| item::moved(item, offset)).collect();
        self.add(copies)
    }

    pub fn nudge(&mut self, offset: DVec2) -> Result<(), Invalid> {
        self.reshape(|item| item::moved(item, offset))
    }

    /// Turns the selection as one piece, counter-clockwise about its middle.
    pub fn turn(&mut self, degrees: f64) -> Result<(), Invalid> {
        let middle = item::middle(self.selected().map(|(_, item)| item));
        self.reshape(|item| item::turned(item, middle, degrees))
    }

    fn reshape(&mut self, change: impl Fn(Item) -> Item) -> Result<(), Invalid> {
        let edits: Vec<_> = self.selected().map(|(id, item)| Edit::Replace(id.index, change(item))).collect();
        self.apply(edits)
    }

    /// Swaps the whole scene, as one step that can be undone.
    pub fn replace_scene(&mut self, scene: Scene) {
        self.finish_step();
        self.show_newest();
        let old = std::mem::replace(&mut self.scene, scene);
        self.history.record(Change::Scene(Box::new(old)), &self.selection);
        self.unsent.push(Change::Scene(Box::new(self.scene.clone())));
        self.selection.clear();
        self.finish_step();
    }

    /// Shows the scene as it stood at another tick. Looking back loses nothing, and is not an undo step.
    pub fn show(&mut self, scene: &Scene) {
        if *scene == self.scene {
            return;
        }
        self.finish_step();
        let shown = std::mem::replace(&mut self.scene, scene.clone());
        self.newest = Some(self.newest.take().unwrap_or(shown)).filter(|newest| newest != scene);
        self.selection.retain(|id| id.get(scene).is_some());
    }

    /// Stops looking back.
    pub fn show_newest(&mut self) {
        if let Some(newest) = self.newest.clone() {
            self.show(&newest);
        }
    }

    /// Carries on from the earlier scene that is on show. The newest one is then an undo away.
    pub fn keep_shown(&mut self) {
        if let Some(newest) = self.newest.take() {
            self.history.record(Change::Scene(Box::new(newest)), &Selection::new());
            self.history.finish_step(&self.scene);
        }
    }

    /// Ends a gesture: what follows is another undo step.
    pub fn finish_step(&mut self) {
        self.history.finish_step(&self.scene);
    }

    /// Takes back the gesture in progress, leaving no step behind.
    pub fn cancel_step(&mut self) -> Result<(), Invalid> {
        self.history.take_open().map_or(Ok(()), |step| self.revert(step).map(drop))
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    pub fn undo(&mut self) -> Result<(), Invalid> {
        self.finish_step();
        self.keep_shown();
        if let Some(step) = self.history.done.pop() {
            let redo = self.revert(step)?;
            self.history.undone.push(redo);
        }
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), Invalid> {
        self.finish_step();
        self.keep_shown();
        if let Some(step) = self.history.undone.pop() {
            let undo = self.revert(step)?;
            self.history.done.push(undo);
        }
        Ok(())
    }

    /// Carries out a step, and returns the step that takes it back.
    fn revert(&mut self, step: Step) -> Result<Step, Invalid> {
        let mut inverses = Vec::new();
        for change in step.inverses.into_iter().rev() {
            inverses.push(match change.clone() {
                Change::Edit(edit) => Change::Edit(self.scene.apply(edit)?),
                Change::Scene(scene) => Change::Scene(Box::new(std::mem::replace(&mut self.scene, *scene))),
            });
            self.unsent.push(change);
        }
        Ok(Step { inverses, selection: std::mem::replace(&mut self.selection, step.selection) })
    }
}
