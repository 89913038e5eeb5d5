//! The selection, edits and undo. Edits gather into one undo step until [`Workbench::finish_step`].

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::hand::{Grasp, Hand};
use super::history::{Reversal, Step};
use super::recording::{Change, SetAside};
use super::wiring::{joined, rewired};
use super::{Cause, ItemId, Refusal, Selection, Work, Workbench};
use crate::editor::{ItemIndex, Material, Snap, Wire, item, pick, rewiring};
use crate::geometry::Pose;
use crate::scene::{Edit, Item, Kind, Scene, Settings};
use crate::sim::Action;

/// A run of turns. Each works from the items as they were before the first, so that rounding never builds up.
pub(super) struct Turning {
    originals: Vec<Grasp>,
    degrees: f64,
}

impl Turning {
    fn goals(&self) -> Vec<Grasp> {
        let middle = item::middle(self.originals.iter().map(|grasp| grasp.item.clone()));
        self.originals.iter().map(|grasp| grasp.with(|item| item::turned(item, middle, self.degrees))).collect()
    }
}

/// The selection. It may hold items that the tick on show does not have; those count for nothing until it does.
impl Workbench {
    /// An item of the scene on show.
    pub fn item(&self, id: ItemId) -> Option<Item> {
        self.index_of(id)?.get(self.scene())
    }

    /// The scene that an edit starts from. Even at an earlier tick that is the one as built, so that changing one value
    /// never takes another back to what it was then. Only a replay that the user has not edited is edited as on show.
    pub fn scene_to_edit(&self) -> &Scene {
        if self.work.recording.cut_keeps_scene() { self.built_scene() } else { self.scene() }
    }

    /// An item as an edit finds it. One in hand is as it is to be, and one that is deleted later in the play is as on show.
    pub fn item_to_edit(&self, id: ItemId) -> Option<Item> {
        if let Some(goal) = self.hand.goal(id) {
            return Some(goal.item.clone());
        }
        let recording = &self.work.recording;
        let at = recording.ids().index_of(id).filter(|_| recording.cut_keeps_scene());
        at.map_or_else(|| self.item(id), |at| at.get(recording.scene()))
    }

    /// An item's place in the [scene to edit](Self::scene_to_edit).
    pub fn index_to_edit(&self, id: ItemId) -> Option<ItemIndex> {
        let recording = &self.work.recording;
        if recording.cut_keeps_scene() { recording.ids() } else { recording.shown_ids() }.index_of(id)
    }

    /// Whether the tick on show has an item as it was before a later change.
    pub fn is_outdated(&self, id: ItemId) -> bool {
        self.tick() < self.end() && self.item(id) != self.item_to_edit(id)
    }

    /// Where drift and spin have taken an item of the scene on show by `time`.
    pub fn pose(&self, id: ItemId, time: f64) -> Option<Pose> {
        match self.index_of(id)? {
            ItemIndex { kind: Kind::Reflector, index } => Some(self.world().pose(index as u32, time)),
            at => Some(item::rest_pose(&at.get(self.scene())?)),
        }
    }

    /// An item's place in the lists of the scene on show.
    pub fn index_of(&self, id: ItemId) -> Option<ItemIndex> {
        self.work.recording.shown_ids().index_of(id)
    }

    /// Every item of the scene on show.
    pub fn items(&self) -> impl Iterator<Item = (ItemId, ItemIndex)> {
        self.work.recording.shown_ids().iter()
    }

    /// The item at `point`, or within `reach` of it. A missile's start is one only `with_starts`.
    pub fn pick(&self, point: DVec2, reach: f64, with_starts: bool) -> Option<ItemId> {
        self.work.recording.shown_ids().id_at(pick(self.world(), point, reach, with_starts)?)
    }

    pub fn selection(&self) -> impl Iterator<Item = ItemId> {
        self.work.selection.iter().copied().filter(|&id| self.index_of(id).is_some())
    }

    pub fn has_selection(&self) -> bool {
        self.selection().next().is_some()
    }

    /// The selected items, [as an edit finds them](Self::item_to_edit).
    pub fn selected(&self) -> impl Iterator<Item = (ItemId, Item)> {
        self.selection().filter_map(|id| Some((id, self.item_to_edit(id)?)))
    }

    /// The selected item, if there is just one.
    pub fn sole(&self) -> Option<(ItemId, Item)> {
        self.selected().next().filter(|_| self.selection().nth(1).is_none())
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = ItemId>) {
        self.work.selection = ids.into_iter().collect();
    }

    pub fn select_all(&mut self) {
        self.work.selection = self.items().map(|(id, _)| id).collect();
    }

    pub fn deselect(&mut self) {
        self.work.selection.clear();
    }

    pub fn toggle_selected(&mut self, id: ItemId) {
        if !self.work.selection.remove(&id) {
            self.work.selection.insert(id);
        }
    }
}

/// Edits. Each makes all of its changes or, if one is refused, none.
impl Workbench {
    /// Adds items under names that are still free, and selects them.
    pub fn add(&mut self, items: Vec<Item>) -> Result<(), Refusal> {
        self.add_wired(items, &Scene::default())
    }

    /// The same for copies of all the items of `clip`, in order, with its wires.
    fn add_wired(&mut self, items: Vec<Item>, clip: &Scene) -> Result<(), Refusal> {
        if items.is_empty() {
            return Ok(());
        }
        self.act_now(|bench| {
            let (scene, mut ends) = (bench.built_scene(), BTreeMap::new());
            let renamed = item::named_uniquely(scene, items.clone());
            let names = items.iter().zip(&renamed).map(|(old, new)| [old, new].map(|it| item::name_of(it).into()));
            let wires = rewiring::copied(clip, &ItemIndex::all(clip).zip(names).collect());
            let place = |item: Item| {
                let end = ends.entry(item.kind()).or_insert_with(|| scene.count(item.kind()));
                *end += 1;
                (ItemIndex::of(&item, *end - 1), Edit::Insert(*end - 1, item))
            };
            let (places, mut edits): (Vec<_>, Vec<_>) = renamed.into_iter().map(place).unzip();
            edits.extend(rewired(scene, joined(Wire::all(scene), wires)));
            bench.apply(edits)?;
            bench.work.selection = places.into_iter().filter_map(|at| bench.work.recording.ids().id_at(at)).collect();
            Ok(())
        })
    }

    /// Puts other items in the places of these. One that is unchanged is no edit.
    pub fn replace(&mut self, items: impl IntoIterator<Item = (ItemId, Item)>) -> Result<(), Refusal> {
        let changed: Vec<_> =
            items.into_iter().filter(|(id, item)| self.item_to_edit(*id).as_ref() != Some(item)).collect();
        if changed.is_empty() {
            return Ok(());
        }
        if changed.iter().any(|(id, _)| self.hand.goal(*id).is_some()) {
            self.let_go()?;
        }
        self.act_now(|bench| {
            let ids = bench.work.recording.ids();
            let edits = changed.into_iter().filter_map(|(id, item)| Some(Edit::Replace(ids.index_of(id)?.index, item)));
            let mut edits: Vec<_> = edits.collect();
            let (following, left) = following_new_names(bench.built_scene(), &edits);
            edits.extend(following);
            bench.apply(edits)?;
            for [pattern, name] in left {
                bench
                    .tell(format!("“{name}” no longer answers to “{pattern}”, so it has left the wires of that name."));
            }
            Ok(())
        })
    }

    /// Changes what belongs to no item. A new tick rate is [for the whole play](Self::set_tick_rate).
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Refusal> {
        let old = self.scene_to_edit().settings();
        if settings != (Settings { tick_rate: settings.tick_rate, ..old }) {
            let tick_rate = self.built_scene().tick_rate;
            self.act_now(|bench| bench.apply(vec![Edit::Settings(Settings { tick_rate, ..settings.clone() })]))?;
        }
        if settings.tick_rate == old.tick_rate { Ok(()) } else { self.set_tick_rate(settings.tick_rate) }
    }

    /// Makes the missiles, the edges and every plain piece of one material. A piece that was given its own keeps it.
    pub fn set_material(&mut self, material: Material) -> Result<(), Refusal> {
        self.let_go()?;
        self.act_now(|bench| {
            let (scene, old) = (bench.built_scene(), Material::for_new_pieces(bench.built_scene()));
            let remade = scene.reflectors.iter().enumerate().filter_map(|(index, reflector)| {
                let new = material.in_place_of(old, reflector.clone());
                (new != *reflector).then_some(Edit::Replace(index, Item::Reflector(new)))
            });
            bench.apply(remade.chain([Edit::Settings(material.throughout(scene.settings()))]).collect())
        })
    }

    /// Takes out the selection, and the wires that are tied to nothing else.
    pub fn delete(&mut self) -> Result<(), Refusal> {
        let doomed: Vec<_> = self.selection().collect();
        if doomed.is_empty() {
            return Ok(());
        }
        self.let_go()?;
        self.act_now(|bench| {
            let places = doomed.iter().filter_map(|&id| bench.work.recording.ids().index_of(id)).collect();
            let unwiring = rewired(bench.built_scene(), rewiring::without(bench.built_scene(), &places));
            // From the back, so that no removal shifts the index of a later one.
            bench.apply(places.iter().rev().map(|at| Edit::Remove(at.kind, at.index)).chain(unwiring).collect())?;
            bench.deselect();
            Ok(())
        })
    }

    /// Copies the selection, with its wires, `offset` away, and selects the copies.
    pub fn duplicate(&mut self, offset: DVec2) -> Result<(), Refusal> {
        self.add_clip(&self.clip(), offset)
    }

    pub fn nudge(&mut self, offset: DVec2) -> Result<(), Refusal> {
        self.carry(self.grasp_selection().iter().map(|grasp| grasp.with(|item| item::moved(item, offset))))
    }

    /// Turns the selection as one piece, counter-clockwise about its middle.
    pub fn turn(&mut self, degrees: f64) -> Result<(), Refusal> {
        let grasps = self.grasp_selection();
        let is_unbroken = |turning: &Turning| {
            turning.goals().iter().map(|it| (it.id, &it.item)).eq(grasps.iter().map(|it| (it.id, &it.item)))
        };
        let unbroken = self.work.turning.take().filter(is_unbroken);
        let mut turning = unbroken.unwrap_or_else(|| Turning { originals: grasps.clone(), degrees: 0.0 });
        turning.degrees += degrees;
        // The holds are the present ones: a piece may have moved on by itself since the first turn.
        self.carry(grasps.iter().zip(turning.goals()).map(|(grasp, goal)| grasp.with(|_| goal.item)))?;
        self.work.turning = Some(turning);
        Ok(())
    }

    pub(super) fn grasp_selection(&self) -> Vec<Grasp> {
        self.selection().filter_map(|id| self.grasp(id)).collect()
    }

    /// The selection as the text of a scene, so that it can be pasted into another window or a text editor.
    pub fn copy(&self) -> Option<String> {
        self.has_selection().then(|| self.clip().to_toml())
    }

    /// A scene of the selected items and their wires.
    fn clip(&self) -> Scene {
        let scene = self.scene_to_edit();
        let wires = rewiring::of(scene, &self.selection().filter_map(|id| self.index_to_edit(id)).collect());
        let Settings { controls, reactions, .. } = Wire::store(wires, scene.settings());
        let mut clip =
            Scene { name: "clipboard".into(), arena: self.scene().arena, controls, reactions, ..Scene::default() };
        for (_, item) in self.selected() {
            match item {
                Item::Reflector(reflector) => clip.reflectors.push(reflector),
                Item::Zone(zone) => clip.zones.push(zone),
                Item::Missile(shot) => clip.missiles.push(shot),
                Item::Emitter(emitter) => clip.emitters.push(emitter),
            }
        }
        clip
    }

    /// Adds the items of `clip` around `point`, and selects them.
    pub fn paste(&mut self, clip: &Scene, point: DVec2, snap: Snap) -> Result<(), Refusal> {
        let middle = item::middle(ItemIndex::all(clip).filter_map(|at| at.get(clip)));
        self.add_clip(clip, snap.point(point - middle))
    }

    fn add_clip(&mut self, clip: &Scene, offset: DVec2) -> Result<(), Refusal> {
        let items = ItemIndex::all(clip).filter_map(|at| at.get(clip));
        self.add_wired(items.map(|item| item::moved(item, offset)).collect(), clip)
    }

    /// Edits the scene as built, at the end of the play. No edits means that their items are no longer there.
    pub(super) fn apply(&mut self, edits: Vec<Edit>) -> Result<(), Refusal> {
        if edits.is_empty() {
            return Err(Refusal::Deleted);
        }
        let actions = self.play().actions.len();
        let inverses = self.change(edits.into_iter().map(Change::from).collect())?;
        let Work { history, selection, .. } = &mut self.work;
        inverses.into_iter().for_each(|inverse| history.record_edit(inverse, selection, actions));
        Ok(())
    }

    /// Adds an action that is no edit at the end of the play.
    pub(super) fn perform(&mut self, action: Action) -> Result<(), Refusal> {
        let (tick, Work { recording, history, selection, .. }) = (self.end(), &mut self.work);
        history.record_action(selection, recording.play().actions.len());
        self.place_is_stale = true;
        Ok(recording.append(tick, action)?)
    }

    /// Edits the scene as built, outside any undo step.
    pub(super) fn change(&mut self, changes: Vec<Change>) -> Result<Vec<Change>, Refusal> {
        let inverses = self.work.recording.edit(self.end(), changes);
        let inverses = inverses.map_err(|error| Refusal::of_edit(error, self.built_scene()))?;
        self.note_edit();
        Ok(inverses)
    }

    fn note_edit(&mut self) {
        self.work.document.mark_edited();
        self.errors.remove(&Cause::Run);
        self.mark_log_stale();
        self.place_is_stale = true;
    }
}

/// The edit that keeps the wires and expectations of `scene` with their items, if `edits` rename any of those; and each
/// pattern that an item has left, with its new name.
fn following_new_names(scene: &Scene, edits: &[Edit]) -> (Option<Edit>, BTreeSet<[String; 2]>) {
    let renaming = |edit: &Edit| {
        let Edit::Replace(index, new) = edit else { return None };
        let at = ItemIndex::of(new, *index);
        Some((at, [&at.get(scene)?, new].map(|it| item::name_of(it).to_owned()))).filter(|(_, [old, new])| old != new)
    };
    let names: rewiring::Renamings = edits.iter().filter_map(renaming).collect();
    if names.is_empty() {
        return Default::default();
    }
    let (wires, left) = rewiring::renamed(scene, &names);
    let mut settings = Wire::store(wires, scene.settings());
    let of_pieces = || names.iter().filter(|(at, _)| matches!(at.kind, Kind::Reflector | Kind::Zone));
    for object in settings.expectations.iter_mut().filter_map(|expectation| expectation.object.as_mut()) {
        if let Some((_, [_, new])) = of_pieces().find(|(_, [old, _])| old == object) {
            object.clone_from(new);
        }
    }
    ((settings != scene.settings()).then_some(Edit::Settings(settings)), left)
}

/// Undo.
impl Workbench {
    /// Ends a gesture: what follows is another undo step.
    pub fn finish_step(&mut self) {
        if let Err(refusal) = self.let_go() {
            self.tell(refusal);
        }
        self.work.history.finish_step(self.work.recording.scene());
    }

    /// Takes back the gesture in progress, leaving no step behind.
    pub fn cancel_step(&mut self) -> Result<(), Refusal> {
        self.hand = Hand::default();
        self.work.history.take_open().map_or(Ok(()), |step| self.revert(step).map(drop))
    }

    pub fn can_undo(&self) -> bool {
        self.work.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        !self.work.history.undone.is_empty()
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        self.finish_step();
        if let Some(step) = self.work.history.done.pop() {
            let redo = self.revert(step)?;
            self.work.history.undone.push(redo);
        }
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), Refusal> {
        self.finish_step();
        if let Some(step) = self.work.history.undone.pop() {
            let undo = self.revert(step)?;
            self.work.history.done.push(undo);
        }
        Ok(())
    }

    /// Carries out a step, and returns the step that takes it back.
    fn revert(&mut self, step: Step) -> Result<Step, Refusal> {
        let reversal = match step.reversal {
            Reversal::Edits(mut changes) => {
                // Made in the past, they would cut the play short.
                self.go_to(self.end());
                changes.reverse();
                Reversal::Edits(self.change(changes)?)
            }
            Reversal::TakeBack(kept) => {
                let since = self.play().actions.get(kept).map_or(self.end(), |&(tick, _)| tick);
                let tail = self.work.recording.take_back(kept)?;
                self.rerun_from(since, kept, self.tick());
                Reversal::PutBack(tail)
            }
            Reversal::PutBack(tail) => {
                let (kept, end) = (self.play().actions.len(), self.end());
                let since = self.work.recording.put_back(tail)?;
                self.rerun_from(since, kept, end.max(self.end()));
                Reversal::TakeBack(kept)
            }
            Reversal::Recording(old) => {
                let SetAside { mut recording, tick } = *old;
                let model = self.model_for(recording.scene(), self.model().clone());
                if recording.play().model != model {
                    recording.switch_model(&model)?;
                }
                let present = self.work.recording.set_aside(self.tick());
                self.install(recording, tick);
                Reversal::Recording(Box::new(present))
            }
        };
        let selection: Selection = std::mem::replace(&mut self.work.selection, step.selection);
        Ok(Step { reversal, selection })
    }

    /// Has every run reach `tick` again, since the play has changed from tick `since` and after its first `kept` actions.
    fn rerun_from(&mut self, since: u64, kept: usize, tick: u64) {
        self.transport.forget_after(since, kept);
        self.note_edit();
        self.go_to(tick);
    }
}
