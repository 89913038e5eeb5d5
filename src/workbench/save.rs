//! Saving scenes and replays, and keeping in step with files that change on disk.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::document::{Document, SCENE_EXTENSION, Watch};
use super::recording::Recording;
use super::{Cause, FileResult, Host, Progress, Refusal, Workbench};
use crate::model::ModelSpec;
use crate::replay::{self, Play, Recorder};
use crate::scene::{Edit, Scene, Settings};

/// A replay on its way to a file. No events are kept during play, so the play is run again.
pub(super) struct ReplayExport {
    recorder: Recorder,
    /// The text of the recorder's events.
    event_lines: String,
    path: PathBuf,
}

impl ReplayExport {
    /// Makes the next tick, and says whether there was one.
    fn step(&mut self) -> FileResult<bool> {
        let written = self.recorder.events().len();
        let stepped = self.recorder.step()?;
        self.recorder.events()[written..].iter().try_for_each(|event| writeln!(self.event_lines, "{event}"))?;
        Ok(stepped)
    }

    pub fn progress(&self) -> Progress {
        Progress::Saving(self.path.clone(), self.recorder.share_done())
    }
}

impl Workbench {
    pub fn path(&self) -> Option<&Path> {
        self.work.document.path()
    }

    /// Where to offer to save the scene.
    pub fn suggested_path(&self) -> PathBuf {
        self.work.document.suggestion(self.built_scene(), SCENE_EXTENSION)
    }

    /// Whether the scene differed from its file when the workbench last did its [`housekeeping`](Self::housekeeping).
    pub fn has_changes(&self) -> bool {
        self.work.document.has_changes()
    }

    /// Newest first.
    pub fn recent_files(&self) -> &[PathBuf] {
        &self.drafts.recent
    }

    pub fn save_to(&mut self, path: &Path) {
        self.attempt(|bench| {
            bench.let_go()?;
            bench.name_after(path)?;
            bench.keep_model()?;
            let scene = bench.built_scene().clone();
            let text = scene.to_toml_keeping(&bench.work.document.text, &path.to_string_lossy());
            bench.host.save(path, &text)?;
            let document = Document::new(Some(scene), text, bench.host.has_files().then(|| path.into()), &*bench.host);
            bench.work.document.draft = std::mem::replace(&mut bench.work.document, document).draft;
            bench.work.document.mark_edited();
            bench.place_is_stale = true;
            bench.errors.remove(&Cause::File);
            let rule = bench.model().script_source().map(|_| ". Its script stays a file of its own.");
            bench.tell(format!("Saved {}{}", path.display(), rule.unwrap_or_default()));
            bench.store_work();
            bench.note_recent();
            Ok(())
        });
    }

    /// Starts saving the play so far beside the scene's file. [`advance`](Self::advance) does the work.
    pub fn save_replay(&mut self) {
        let play = Play { ticks: self.end(), ..self.play().clone() };
        let path = self.work.document.suggestion(self.built_scene(), replay::EXTENSION);
        match Recorder::new(play) {
            Ok(recorder) => self.exports.push(ReplayExport { recorder, event_lines: String::new(), path }),
            Err(error) => self.report(Cause::Command, error),
        }
    }

    /// Reloads what has changed on disk, and stores unsaved work. It is meant for a few times a second.
    pub fn housekeeping(&mut self) {
        let host = &*self.host;
        let changed = |watch: &mut Option<Watch>| {
            watch.as_mut().and_then(|watch| watch.poll(host).then(|| watch.path().to_owned()))
        };
        let (scene, script) = (changed(&mut self.work.document.file), changed(&mut self.script));
        if let Some(path) = scene {
            self.attempt_for(Cause::File, |bench| bench.reload(&path));
        }
        if let Some(path) = script {
            self.open_path(&path);
        }
        self.store_work();
    }

    /// Finishes what is being saved, and stores unsaved work.
    pub fn close(&mut self) {
        self.finish_step();
        self.export_replays(&mut || true);
        // Another window may have taken over the draft.
        self.work.document.mark_edited();
        self.place_is_stale = true;
        self.store_work();
    }

    pub(super) fn export_replays(&mut self, has_time: &mut dyn FnMut() -> bool) {
        while let Some(export) = self.exports.first_mut() {
            let stepped = export.step();
            if !matches!(stepped, Ok(true)) {
                let ReplayExport { recorder, event_lines, path } = self.exports.remove(0);
                self.attempt(|bench| {
                    stepped?;
                    let path = unused(path, &*bench.host);
                    let mut text = String::new();
                    recorder.finish()?.write_around(&mut text, event_lines)?;
                    bench.host.save(&path, &text)?;
                    let whole_path = std::path::absolute(&path).unwrap_or(path);
                    bench.tell(format!("Saved the play so far as {}", whole_path.display()));
                    Ok(())
                });
            }
            if !has_time() {
                return;
            }
        }
    }

    /// Gives a scene that has no name that of its file.
    fn name_after(&mut self, path: &Path) -> Result<(), Refusal> {
        let (settings, name) = (self.built_scene().settings(), path.file_stem().unwrap_or_default().to_string_lossy());
        if settings.name == Scene::default().name && settings.name != name && self.played().is_none() {
            self.finish_step();
            self.apply(vec![Edit::Settings(Settings { name: name.into(), ..settings })])?;
            self.finish_step();
        }
        Ok(())
    }

    fn reload(&mut self, path: &Path) -> FileResult {
        let (text, name) = (self.host.read(path)?, path.file_name().unwrap_or_default().to_string_lossy());
        let scene = Scene::from_toml(&text, &name)?;
        self.update_draft();
        self.work.document.text = text;
        if self.work.document.saved.as_ref() != Some(&scene) {
            let (own, saved) = (ModelSpec::of(&scene), self.work.document.saved.as_ref());
            let names_another = saved.is_some_and(|saved| ModelSpec::of(saved) != own);
            let model = self.model_to_open(&scene, if names_another { own } else { self.model().clone() });
            let recording = Recording::of(Play::new(scene.clone(), model, 0))?;
            let undo = if self.has_changes() { " Undo brings back your unsaved changes." } else { "" };
            self.tell(format!("Reloaded {name}.{undo}"));
            // The draft stays in the store, as the only lasting copy of those changes.
            (self.work.document.saved, self.work.document.draft) = (Some(scene), None);
            self.finish_step();
            self.set_recording_aside(false);
            self.install(recording, 0);
            self.deselect();
            self.finish_step();
        }
        Ok(())
    }

    fn store_work(&mut self) {
        self.update_draft();
        self.store_place();
    }

    pub(super) fn note_recent(&mut self) {
        if let Some(path) = self.work.document.path() {
            // The list is a convenience, and no reason to trouble someone whose file is fine.
            self.drafts.note_recent(&*self.host, path).ok();
        }
    }
}

/// `path`, or if that is taken the first of `name-2`, `name-3` and so on that is not.
fn unused(path: PathBuf, host: &dyn Host) -> PathBuf {
    let (stem, extension) =
        (path.file_stem().unwrap_or_default().display(), path.extension().unwrap_or_default().display());
    let numbered = (2_u64..).map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    let mut candidates = std::iter::once(path.clone()).chain(numbered);
    candidates.find(|path| host.stamp(path).is_none()).expect("the numbers never run out")
}
