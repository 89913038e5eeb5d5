//! A play, the scene that it ends with, and which item is which all along it.

use super::ids::{IdSource, ItemId, ItemIds};
use super::lookout::is_a_jump;
use super::replay_check::ReplayCheck;
use super::rewind::built_first;
use crate::model::ModelSpec;
use crate::replay::{Play, Replay, Timeline};
use crate::scene::{Edit, Scene};
use crate::sim::{Action, SimulationError};

pub(super) struct Recording {
    timeline: Timeline,
    /// The scene after every edit in the play, and its ids.
    scene: Scene,
    ids: ItemIds,
    lineage: Lineage,
    shown: Shown,
    /// While the play is still the replay that was opened.
    pub check: Option<ReplayCheck>,
}

/// Where a play's items and actions came from.
#[derive(Clone)]
struct Lineage {
    first_ids: ItemIds,
    /// The id that each of the play's insertions gives.
    inserted: Vec<ItemId>,
    source: IdSource,
    /// If the play was opened as a replay, how many of its actions came with that.
    inherited: Option<usize>,
}

/// The ids of the scene that the timeline shows, after so many actions, of which so many were insertions.
#[derive(Clone)]
struct Shown {
    ids: ItemIds,
    actions: usize,
    insertions: usize,
}

/// A recording that undo or redo can bring back, and the tick that was on show.
pub(super) struct SetAside {
    pub recording: Recording,
    pub tick: u64,
}

/// The last actions of a play, taken out by undo, and the ids that their insertions gave.
pub(super) struct Tail {
    actions: Vec<(u64, Action)>,
    inserted: Vec<ItemId>,
}

/// An edit, with the id that it gives back to an item that was removed.
#[derive(Clone)]
pub(super) struct Change {
    pub edit: Edit,
    revives: Option<ItemId>,
}

impl From<Edit> for Change {
    fn from(edit: Edit) -> Self {
        Self { edit, revives: None }
    }
}

impl Lineage {
    fn new(scene: &Scene) -> Self {
        let mut source = IdSource::default();
        Self { first_ids: ItemIds::new(scene, &mut source), inserted: Vec::new(), source, inherited: None }
    }

    fn at_start(&self) -> Shown {
        Shown { ids: self.first_ids.clone(), actions: 0, insertions: 0 }
    }

    /// The scene that `play` ends with, and its ids. Insertions that have no id yet get one.
    fn fold(&mut self, play: &Play) -> Result<(Scene, ItemIds), SimulationError> {
        let (mut scene, mut ids) = (play.scene.clone(), self.first_ids.clone());
        let mut known = std::mem::take(&mut self.inserted).into_iter();
        for edit in edits(&play.actions) {
            scene.apply(edit.clone())?;
            ids.apply(edit, || {
                let id = known.next().unwrap_or_else(|| self.source.fresh());
                self.inserted.push(id);
                id
            });
        }
        Ok((scene, ids))
    }
}

impl Recording {
    /// The user's own play, at its start.
    pub fn of(play: Play) -> Result<Self, SimulationError> {
        let lineage = Lineage::new(&play.scene);
        Self::new(Timeline::of(play)?, lineage)
    }

    /// A replay at its start, yet to be checked.
    pub fn of_replay(replay: Replay) -> Result<Self, SimulationError> {
        let mut recording = Self::new(Timeline::of_replay(&replay)?, Lineage::new(&replay.play.scene))?;
        recording.set_inherited(Some(replay.play.actions.len()));
        // A pinned log has nothing to be checked against but another log.
        recording.check = (!replay.is_pinned_log()).then(|| ReplayCheck::start(replay)).transpose()?;
        Ok(recording)
    }

    fn new(timeline: Timeline, mut lineage: Lineage) -> Result<Self, SimulationError> {
        let (scene, ids) = lineage.fold(timeline.play())?;
        let mut recording = Self { timeline, scene, ids, shown: lineage.at_start(), lineage, check: None };
        recording.follow_timeline();
        Ok(recording)
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn play(&self) -> &Play {
        self.timeline.play()
    }

    /// The scene as built.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Those of the scene as built.
    pub fn ids(&self) -> &ItemIds {
        &self.ids
    }

    /// Those of the scene that the timeline shows.
    pub fn shown_ids(&self) -> &ItemIds {
        &self.shown.ids
    }

    /// If the play was opened as a replay, how many of its actions came with that.
    pub fn inherited(&self) -> Option<usize> {
        self.lineage.inherited
    }

    pub fn set_inherited(&mut self, actions: Option<usize>) {
        self.lineage.inherited = actions.map(|actions| actions.min(self.play().actions.len()));
    }

    /// Whether starting again would lose anything: a replay, a shot, or what edits did to missiles in flight.
    pub fn is_worth_keeping(&self) -> bool {
        let has_sources = |scene: &Scene| !scene.missiles.is_empty() || !scene.emitters.is_empty();
        let fires = has_sources(&self.play().scene) || has_sources(&self.scene);
        let matters = |(_, action): &(u64, Action)| fires || !matches!(action, Action::Edit(_));
        self.lineage.inherited.is_some() || self.play().actions.iter().any(matters)
    }

    /// Lets `drive` move the timeline along the play.
    pub fn drive<T>(&mut self, drive: impl FnOnce(&mut Timeline) -> T) -> T {
        let outcome = drive(&mut self.timeline);
        self.follow_timeline();
        outcome
    }

    /// Adds an action that is no edit, at `tick`, which is the end of the play.
    pub fn append(&mut self, tick: u64, action: Action) -> Result<(), SimulationError> {
        self.check = None;
        self.drive(|timeline| timeline.append(tick, action))
    }

    /// Makes all of the changes at `tick`, which is the end of the play, and returns their inverses. If one is refused,
    /// it makes none.
    pub fn edit(&mut self, tick: u64, changes: Vec<Change>) -> Result<Vec<Change>, SimulationError> {
        let inverses = self.scene.apply_all(changes.iter().map(|change| change.edit.clone()))?;
        let mut inverses: Vec<_> = inverses.into_iter().map(Change::from).collect();
        for (Change { edit, revives }, inverse) in changes.into_iter().zip(&mut inverses) {
            let Lineage { inserted, source, .. } = &mut self.lineage;
            inverse.revives = self.ids.apply(&edit, || {
                let id = revives.unwrap_or_else(|| source.fresh());
                inserted.push(id);
                id
            });
            self.append(tick, Action::Edit(edit))?;
        }
        Ok(inverses)
    }

    /// Whether [`cut`](Self::cut) is sure to leave the scene as built. Only a replay that the user has not edited goes
    /// on from the scene on show instead: its later edits are someone's moves, and nothing that the user built.
    pub fn cut_keeps_scene(&self) -> bool {
        self.lineage.inherited.is_none() || edits(self.own_actions()).next().is_some()
    }

    /// Ends the play at `tick`. Later shots and drives go. Later edits are made at once, and pieces are put down as they
    /// were. Returns how many actions were later.
    pub fn cut(&mut self, tick: u64) -> Result<usize, SimulationError> {
        let keeps_scene = self.cut_keeps_scene();
        let later = self.drive(|timeline| timeline.cut(tick));
        self.check = None;
        self.set_inherited(self.lineage.inherited);
        if keeps_scene {
            let places = |action: &&Action| is_a_jump(action) || matches!(action, Action::Release(_));
            later.iter().map(|(_, action)| action).filter(places).try_for_each(|it| self.append(tick, it.clone()))?;
        } else {
            (self.scene, self.ids) = self.lineage.fold(self.timeline.play())?;
        }
        Ok(later.len())
    }

    /// Has the play last at least until `tick`.
    pub fn lengthen(&mut self, tick: u64) {
        if tick > self.timeline.end() {
            // There is nothing after it to lose.
            self.timeline.cut(tick);
        }
    }

    /// Takes all but the first `kept` actions out of the play.
    pub fn take_back(&mut self, kept: usize) -> Result<Tail, SimulationError> {
        let actions = self.drive(|timeline| timeline.take_back(kept));
        let insertions = edits(&actions).filter(|edit| matches!(edit, Edit::Insert(..))).count();
        let inserted = self.lineage.inserted.split_off(self.lineage.inserted.len() - insertions);
        if edits(&actions).next().is_some() {
            (self.scene, self.ids) = self.lineage.fold(self.timeline.play())?;
        }
        Ok(Tail { actions, inserted })
    }

    /// Puts actions back at their own ticks or, if the play has later ones by now, just after those. Returns the tick
    /// of the first.
    pub fn put_back(&mut self, Tail { actions, inserted }: Tail) -> Result<u64, SimulationError> {
        let first = actions.first().map_or(self.timeline.end(), |&(tick, _)| tick);
        let start = self.play().actions.last().map_or(first, |&(last, _)| last.max(first));
        self.drive(|timeline| timeline.cut(start));
        self.lineage.inserted.extend(inserted);
        actions.into_iter().try_for_each(|(tick, action)| self.append(tick - first + start, action))?;
        (self.scene, self.ids) = self.lineage.fold(self.timeline.play())?;
        Ok(start)
    }

    /// Goes back to the start, under another model.
    pub fn switch_model(&mut self, model: &ModelSpec) -> Result<(), SimulationError> {
        let other = self.timeline.under(model)?;
        self.drive(|timeline| *timeline = other);
        self.check = None;
        Ok(())
    }

    /// A copy for the history, which leaves out the keyframes.
    pub fn set_aside(&self, tick: u64) -> SetAside {
        let recording = Self {
            timeline: self.timeline.without_keyframes(),
            scene: self.scene.clone(),
            ids: self.ids.clone(),
            lineage: self.lineage.clone(),
            shown: self.shown.clone(),
            check: self.check.clone(),
        };
        SetAside { recording, tick }
    }

    /// An empty play of the scene as built.
    pub fn restarted(&self) -> Result<Self, SimulationError> {
        self.with_present_items(Play::new(self.scene.clone(), self.play().model.clone(), 0))
    }

    /// If the user has built anything on the way, the same play with that [done before it starts](built_first).
    pub fn built_from_the_start(&self) -> Result<Option<Self>, SimulationError> {
        if edits(self.own_actions()).next().is_none() {
            return Ok(None);
        }
        let play = built_first(self.play())?;
        (play != *self.play()).then(|| self.with_present_items(play)).transpose()
    }

    /// The same play at another tick rate.
    pub fn at_tick_rate(&self, rate: f64, model: &ModelSpec) -> Result<Self, SimulationError> {
        let play = Play { model: model.clone(), ..self.play().at_rate(rate) };
        Self::new(Timeline::of(play)?, self.lineage.clone())
    }

    /// A recording of `play`, which starts with the items that this one ends with.
    fn with_present_items(&self, play: Play) -> Result<Self, SimulationError> {
        let (first_ids, source) = (self.ids.clone(), self.lineage.source.clone());
        Self::new(Timeline::of(play)?, Lineage { first_ids, inserted: Vec::new(), source, inherited: None })
    }

    fn own_actions(&self) -> &[(u64, Action)] {
        &self.play().actions[self.lineage.inherited.unwrap_or(0)..]
    }

    /// Brings the shown ids up to the actions that the timeline has done.
    fn follow_timeline(&mut self) {
        let done = self.timeline.actions_done();
        if done < self.shown.actions {
            self.shown = self.lineage.at_start();
        }
        let Shown { ids, actions, insertions } = &mut self.shown;
        for edit in edits(&self.timeline.play().actions[*actions..done]) {
            ids.apply(edit, || {
                *insertions += 1;
                self.lineage.inserted[*insertions - 1]
            });
        }
        *actions = done;
    }
}

fn edits(actions: &[(u64, Action)]) -> impl Iterator<Item = &Edit> {
    actions.iter().filter_map(|(_, action)| if let Action::Edit(edit) = action { Some(edit) } else { None })
}
