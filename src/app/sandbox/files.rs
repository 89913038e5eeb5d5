//! Opening, saving and reloading: scenes, replays, scripts and traces.

use std::error::Error;
use std::path::{Path, PathBuf};

use super::command::FileCommand;
use super::document::Document;
use super::shelf::Draft;
use super::watch::Watch;
use super::{Sandbox, Source};
use crate::app::Frame;
use crate::app::platform::{self, HAS_FILES, OpenedFile};
use crate::diagnostic::Diagnostic;
use crate::gallery::Bundled;
use crate::link;
use crate::model::ModelSpec;
use crate::replay::{self, Replay};
use crate::scene::{Edit, Scene};
use crate::sim::Action;
use crate::study::{Trace, TraceOptions};

const SCENE_EXTENSION: &str = "toml";
/// How often files are polled for changes and unsaved work is stored, in seconds.
const TENDING_INTERVAL: f64 = 0.3;

type Outcome = Result<(), Box<dyn Error>>;

impl Source {
    pub fn parse(text: &str, origin: &str, path: Option<PathBuf>) -> Result<Self, Diagnostic> {
        Ok(if Replay::is_replay(text) {
            Self::Replay(Box::new(Replay::from_text(text, origin)?))
        } else {
            Self::Scene { scene: Box::new(Scene::from_toml(text, origin)?), text: text.into(), path }
        })
    }
}

impl Sandbox {
    pub(super) fn perform_file(&mut self, command: FileCommand, frame: &mut Frame<'_>) {
        let scene = self.editor.newest();
        match (command, self.document.path()) {
            (FileCommand::New, _) => {
                self.open(Source::Scene { scene: Box::default(), text: String::new(), path: None })
            }
            (FileCommand::Open, _) => frame.ask_to_open(&[SCENE_EXTENSION, replay::EXTENSION, "rhai", "csv", "tsv"]),
            (FileCommand::Save, Some(path)) => self.save_to(&PathBuf::from(path)),
            (FileCommand::Save | FileCommand::SaveAs, _) => {
                frame.ask_to_save(&self.document.suggestion(scene, SCENE_EXTENSION))
            }
            (FileCommand::SaveReplay, _) => {
                let path = unused(self.document.suggestion(scene, replay::EXTENSION));
                self.attempt(|sandbox| sandbox.save_replay(&path));
            }
            (FileCommand::Restore, _) => {
                let newest = self.other_drafts().next().map(|draft| draft.id);
                match newest {
                    Some(id) => self.restore(id),
                    None => self.notices.refuse("There is no unsaved work to restore."),
                }
            }
            (FileCommand::Share, _) => {
                let page = platform::page_address();
                frame.egui.copy_text(link::share(&scene.to_toml_keeping(&self.document.text, link::ORIGIN), &page));
                self.notices.tell(match page.is_empty() {
                    true => "Copied a link. Paste it into any carom window, or after the address of a hosted one.",
                    false => "Copied a link to this scene.",
                });
            }
        }
    }

    /// Shows why `work` failed, if it does.
    pub(super) fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Outcome) {
        if let Err(error) = work(self) {
            self.notices.report(error);
        }
    }

    pub(super) fn open(&mut self, source: Source) {
        self.notices.mend();
        self.attempt(|sandbox| match source {
            Source::Scene { scene, text, path } => {
                sandbox.open_scene(Document::new((*scene).clone(), text, path), *scene)
            }
            Source::Bundled(bundled) => sandbox.open_bundled(bundled),
            Source::Replay(replay) => sandbox.open_replay(&replay),
        });
    }

    fn open_bundled(&mut self, bundled: &Bundled) -> Outcome {
        let scene = bundled.scene();
        self.run.open_staged(scene.clone(), &bundled.staging)?;
        self.script = None;
        self.take_up(Document::new(scene.clone(), bundled.source.into(), None), scene);
        Ok(())
    }

    fn open_scene(&mut self, document: Document, scene: Scene) -> Outcome {
        self.run.open(scene.clone())?;
        self.take_up(document, scene);
        self.note_recent();
        Ok(())
    }

    fn open_replay(&mut self, replay: &Replay) -> Outcome {
        let mut scene = replay.play.scene.clone();
        for (_, action) in &replay.play.actions {
            if let Action::Edit(edit) = action {
                scene.apply(edit.clone())?;
            }
        }
        let mismatch = self.run.open_replay(replay)?;
        self.script = None;
        self.take_up(Document::new(scene.clone(), String::new(), None), scene);
        mismatch.map_or(Ok(()), |mismatch| Err(mismatch.into()))
    }

    /// Opens a file as whatever its name or its first words say that it is.
    pub(super) fn open_file(&mut self, file: &OpenedFile) {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let path = HAS_FILES.then(|| file.path.clone());
        self.attempt(|sandbox| {
            let text = file.text.as_deref().map_err(String::as_str)?;
            let mended = sandbox.notices.mend();
            match extension.as_str() {
                "rhai" => {
                    // Watched even if it is broken, so that mending it is enough.
                    sandbox.script = path.map(Watch::new);
                    sandbox.try_rule(&ModelSpec::script(&name, text)?, mended);
                }
                "csv" | "tsv" => {
                    sandbox.run.trace = Some(Trace::parse(text, &name, TraceOptions::default())?);
                    sandbox.restart();
                    sandbox.notices.tell(format!("{name} flies as a white ghost."));
                }
                _ => sandbox.open(Source::parse(text, &name, path)?),
            }
            Ok(())
        });
    }

    /// Plays under a script, and sees to it that there is something to watch.
    fn try_rule(&mut self, model: &ModelSpec, after_error: bool) {
        self.switch_model(model);
        if self.run.simulation().model() == model {
            let paused = self.run.paused && !after_error;
            if self.run.simulation().summary().alive == 0 {
                self.seek(0);
            }
            self.run.paused = paused;
            self.notices.tell(format!("Playing under {model}."));
        }
    }

    pub(super) fn save_to(&mut self, path: &Path) {
        self.attempt(|sandbox| sandbox.save_scene(path));
    }

    fn save_scene(&mut self, path: &Path) -> Outcome {
        if self.editor.newest().name == Scene::default().name && self.run.timeline().at_end() {
            let mut settings = self.editor.newest().settings();
            settings.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            self.editor.apply([Edit::Settings(settings)])?;
        }
        let scene = self.editor.newest().clone();
        let text = scene.to_toml_keeping(&self.document.text, &path.to_string_lossy());
        platform::save(path, &text)?;
        let draft = self.document.draft.take();
        self.document = Document { draft, ..Document::new(scene, text, HAS_FILES.then(|| path.into())) };
        self.notices.mend();
        self.notices.tell(format!("Saved {}", path.display()));
        self.shelve();
        self.note_recent();
        Ok(())
    }

    fn save_replay(&mut self, path: &Path) -> Outcome {
        platform::save(path, &self.run.timeline().replay()?.to_string())?;
        self.notices.tell(format!(
            "Saved the play so far as {}",
            std::path::absolute(path).as_deref().unwrap_or(path).display()
        ));
        Ok(())
    }

    /// Reloads what has changed on disk, and stores unsaved work.
    pub(super) fn tend_files(&mut self, now: f64) {
        if now - self.tended_at < TENDING_INTERVAL || self.press.is_some() {
            return;
        }
        self.tended_at = now;
        let changed = |watch: &mut Option<Watch>| {
            watch.as_mut().and_then(|watch| watch.poll().then(|| platform::read(watch.path())))
        };
        if let Some(file) = changed(&mut self.document.file) {
            self.attempt(|sandbox| sandbox.reload(file));
        }
        if let Some(file) = changed(&mut self.script) {
            self.open_file(&file);
        }
        self.shelve();
    }

    fn reload(&mut self, file: OpenedFile) -> Outcome {
        let (text, name) = (file.text?, file.path.file_name().unwrap_or_default().to_string_lossy());
        let scene = Scene::from_toml(&text, &name)?;
        self.notices.mend();
        self.document.text = text;
        if scene != self.document.saved {
            let undo = if self.has_changes() { " Undo brings back your unsaved changes." } else { "" };
            self.notices.tell(format!("Reloaded {name}.{undo}"));
            // The draft stays on the shelf, as the only lasting copy of those changes.
            self.shelve();
            (self.document.saved, self.document.draft) = (scene.clone(), None);
            self.editor.replace_scene(scene);
            self.send_edits();
        }
        Ok(())
    }

    pub(super) fn has_changes(&self) -> bool {
        *self.editor.newest() != self.document.saved
    }

    /// Brings this scene's draft up to date, or drops it if there is nothing left unsaved.
    pub(super) fn shelve(&mut self) {
        let (changed, scene, document) = (self.has_changes(), self.editor.newest(), &mut self.document);
        if changed && document.draft.as_ref().is_none_or(|(_, kept)| kept != scene) {
            let (id, text) = (document.draft.take().and_then(|(id, _)| id), scene.to_toml_keeping(&document.text, ""));
            let kept = self.shelf.keep(id, &scene.name, document.path(), &text);
            let kept =
                kept.inspect_err(|error| self.notices.refuse(format!("Unsaved work cannot be kept safe: {error}")));
            document.draft = Some((kept.ok().or(id), scene.clone()));
        } else if let Some((Some(id), _)) = document.draft.take_if(|_| !changed) {
            // A draft that cannot be dropped does no harm.
            self.shelf.discard(id).ok();
        }
    }

    fn note_recent(&mut self) {
        if let Some(path) = self.document.path() {
            // The list is a convenience, and no reason to trouble someone whose file is fine.
            self.shelf.note_recent(path).ok();
        }
    }

    pub(super) fn offer_unsaved_work(&mut self) {
        if let Ok(Some(draft)) = self.shelf.take_news() {
            self.notices.offer(format!("Your unsaved changes to “{}” were kept.", draft.name), draft.id);
        }
    }

    /// The drafts of scenes other than this one, newest first.
    pub(super) fn other_drafts(&self) -> impl Iterator<Item = &Draft> {
        let own = self.document.draft.as_ref().and_then(|(id, _)| *id);
        self.shelf.drafts.iter().filter(move |draft| Some(draft.id) != own)
    }

    pub(super) fn restore(&mut self, id: u32) {
        let Some(draft) = self.shelf.drafts.iter().find(|draft| draft.id == id).cloned() else { return };
        self.attempt(|sandbox| {
            let text =
                draft.text().map_err(|error| format!("The draft of “{}” cannot be read: {error}", draft.name))?;
            let scene = Scene::from_toml(&text, &draft.name)?;
            let on_disk =
                |path: &PathBuf| Scene::from_toml(&platform::read(path).text.ok()?, &path.to_string_lossy()).ok();
            let saved = draft.path.as_ref().and_then(on_disk).unwrap_or_default();
            let document =
                Document { draft: Some((Some(id), scene.clone())), ..Document::new(saved, text, draft.path) };
            sandbox.open_scene(document, scene)
        });
    }
}

/// `path`, or if that is taken the first of `name-2`, `name-3` and so on that is not.
fn unused(path: PathBuf) -> PathBuf {
    let (stem, extension) =
        (path.file_stem().unwrap_or_default().display(), path.extension().unwrap_or_default().display());
    let numbered = (2_u64..).map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    std::iter::once(path.clone()).chain(numbered).find(|path| !path.exists()).expect("the numbers never run out")
}
