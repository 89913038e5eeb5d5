//! Keeping, listing and going back to unsaved work.

use super::document::Document;
use super::drafts::DraftStore;
use super::{Cause, Draft, FileResult, Refusal, Workbench};
use crate::scene::Scene;

impl Workbench {
    /// The drafts of scenes other than this one, newest first.
    pub fn other_drafts(&self) -> impl Iterator<Item = &Draft> {
        let own = self.work.document.draft.as_ref().map(|claim| claim.id);
        self.drafts.drafts.iter().filter(move |draft| Some(draft.id) != own)
    }

    /// Takes in the drafts that other windows have stored.
    pub fn refresh_drafts(&mut self) {
        self.drafts = DraftStore::load(&*self.host);
    }

    pub fn draft_scene(&self, id: u32) -> Option<Scene> {
        Scene::from_toml(&DraftStore::claim(&*self.host, id).ok()?.text, "").ok()
    }

    /// Goes back to the work that was last left, with its play and its undo; or else to the newest draft.
    pub fn restore_previous(&mut self) -> Result<(), Refusal> {
        match self.previous.take() {
            Some(previous) => {
                let (mut work, tick) = *previous;
                work.document.mark_edited();
                if work.recording.play().model != *self.model() {
                    self.drop_script();
                }
                self.begin(work, tick);
            }
            None => {
                self.refresh_drafts();
                let newest = self.other_drafts().next().ok_or(Refusal::NothingToRestore)?.id;
                self.restore(newest);
            }
        }
        Ok(())
    }

    pub fn restore(&mut self, id: u32) {
        let claim = self.previous.as_ref().and_then(|previous| previous.0.document.draft.as_ref());
        if claim.is_some_and(|claim| claim.id == id) {
            self.attempt(|bench| Ok(bench.restore_previous()?));
        } else {
            self.attempt(|bench| bench.open_draft(id));
        }
    }

    /// Deletes a draft. Until the program ends, [`undo_discard`](Self::undo_discard) brings it back.
    pub fn discard(&mut self, id: u32) {
        self.attempt(|bench| {
            let Some(draft) = bench.drafts.find(id).cloned() else { return Ok(()) };
            let claim = DraftStore::claim(&*bench.host, id)?;
            bench.drafts.release(&*bench.host, &claim)?;
            bench.discarded.push((draft, claim.text));
            Ok(())
        });
    }

    pub fn last_discarded(&self) -> Option<&Draft> {
        self.discarded.last().map(|(draft, _)| draft)
    }

    pub fn undo_discard(&mut self) {
        self.attempt(|bench| {
            let Some((draft, text)) = bench.discarded.last() else { return Ok(()) };
            bench.drafts.keep(
                &*bench.host,
                None,
                &draft.name,
                draft.path.as_deref(),
                draft.model.clone(),
                text.clone(),
            )?;
            bench.discarded.pop();
            Ok(())
        });
    }

    pub(super) fn open_draft(&mut self, id: u32) -> FileResult {
        let host = &*self.host;
        let Draft { name, path, model, .. } = self.drafts.find(id).cloned().ok_or("That draft is no longer stored.")?;
        let claim =
            DraftStore::claim(host, id).map_err(|why| format!("The draft of “{name}” cannot be read: {why}"))?;
        let scene = Scene::from_toml(&claim.text, &name)?;
        let saved =
            path.as_ref().and_then(|path| Scene::from_toml(&host.read(path).ok()?, &path.to_string_lossy()).ok());
        let mut document = Document::new(saved, claim.text.clone(), path, host);
        document.draft = Some(claim);
        document.mark_edited();
        self.open_scene(document, scene, model.and_then(|name| name.parse().ok()))
    }

    pub(super) fn update_draft(&mut self) {
        if self.work.document.is_edited() {
            let model = self.model_name();
            self.attempt_for(Cause::Storage, |Self { work, drafts, host, .. }| {
                let kept = work.document.update_draft(work.recording.scene(), model, drafts, &**host);
                Ok(kept.map_err(|why| format!("Unsaved work cannot be kept safe, so save it yourself: {why}"))?)
            });
        }
    }
}
