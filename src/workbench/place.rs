//! Where the user was, so that a reload or the next start opens there.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Workbench;
use super::document::{Document, Watch};
use super::recording::Recording;
use crate::editor::ItemIndex;
use crate::gallery;
use crate::replay::{Play, Replay};
use crate::scene::Scene;

/// A play of more items and actions than this would crowd the drafts out of a browser's storage.
const MAX_ENTRIES: usize = 5000;

#[derive(Serialize, Deserialize)]
struct Place {
    /// The first of these four that still opens is the scene.
    draft: Option<u32>,
    path: Option<PathBuf>,
    bundled: Option<String>,
    text: Option<String>,

    /// The shots and edits, as a replay with no outcome, and the tick on show.
    play: Option<(String, u64)>,
    /// If the play was opened as a replay, how many of its actions came with that.
    inherited: Option<usize>,
    model: String,
    script: Option<PathBuf>,
    ghosts: bool,
    speed: f64,
}

impl Workbench {
    pub(super) fn store_place(&self) -> io::Result<()> {
        let (document, recording) = (&self.work.document, &self.work.recording);
        let is_small = ItemIndex::all(self.built_scene()).count() + self.play().actions.len() <= MAX_ENTRIES;
        let is_nowhere_else = document.draft.is_none() && document.file.is_none() && document.bundled.is_none();
        let play = || Replay::without_outcome(Play { ticks: self.end(), ..self.play().clone() }).to_string();
        let place = Place {
            draft: document.draft.as_ref().map(|claim| claim.id),
            path: document.path().map(Into::into),
            bundled: document.bundled.map(|bundled| bundled.name.into()),
            text: (is_nowhere_else && is_small).then(|| self.built_scene().to_toml_keeping(&document.text, "")),
            play: is_small.then(|| (play(), if self.play().actions.is_empty() { 0 } else { self.tick() })),
            inherited: recording.inherited(),
            model: self.model().to_string(),
            script: self.script.as_ref().and_then(|watch| std::path::absolute(watch.path()).ok()),
            ghosts: self.has_ghosts(),
            speed: self.speed(),
        };
        self.host.store_place(&serde_json::to_string(&place)?)
    }

    /// Reopens the stored place, if there is one that still opens.
    pub(super) fn resume(&mut self) -> Option<()> {
        let Some(place) = self.host.load_place().and_then(|text| serde_json::from_str::<Place>(&text).ok()) else {
            let unfinished = self.drafts.drafts.first().filter(|draft| !draft.offered)?.id;
            return self.open_draft(unfinished).ok();
        };
        self.reopen_scene(&place)?;
        if self.reopen_play(&place).is_none() {
            place.model.parse().ok().and_then(|model| self.switch_model(&model).ok());
        }
        self.set_speed(place.speed);
        self.set_ghosts(place.ghosts).ok();
        self.script = place.script.map(|path| Watch::unread(path, &*self.host));
        Some(())
    }

    fn reopen_scene(&mut self, place: &Place) -> Option<()> {
        if place.draft.is_some_and(|id| self.open_draft(id).is_ok()) {
            return Some(());
        }
        if let Some(bundled) = place.bundled.as_deref().and_then(gallery::find) {
            return self.open_bundled(bundled).ok();
        }
        let text = match (&place.path, &place.text) {
            (Some(path), _) => self.host.read(path).ok()?,
            (None, Some(text)) => text.clone(),
            // The draft has gone, but the play has its scene too.
            (None, None) => place.play.as_ref().map(|_| String::new())?,
        };
        let origin = place.path.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default();
        let scene = Scene::from_toml(&text, &origin).ok()?;
        self.open_scene(Document::new(Some(scene.clone()), text, place.path.clone(), &*self.host), scene).ok()
    }

    fn reopen_play(&mut self, place: &Place) -> Option<()> {
        let (text, tick) = place.play.as_ref()?;
        let mut recording = Recording::of(Replay::from_text(text, "").ok()?.play).ok()?;
        recording.set_inherited(place.inherited);
        if recording.scene() != self.built_scene() {
            // A file that has changed since is what the user wants to see. A draft that has is another window's work.
            place.draft?;
            self.work.document.draft = None;
        }
        let tick = recording.play().ticks.min(*tick);
        self.install(recording, tick);
        Some(())
    }
}
