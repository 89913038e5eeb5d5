//! Opening, saving and reloading: scenes, replays, scripts, traces and drafts.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::document::{Document, Watch};
use super::drafts::DraftStore;
use super::recording::Recording;
use super::replay_check::{ReplayCheck, ReplayStatus};
use super::transport::{Transport, suits};
use super::{Cause, Draft, Host, Message, Presentation, Progress, Refusal, ViewSettings, Work, Workbench};
use crate::diagnostic::Diagnostic;
use crate::gallery::Bundled;
use crate::import::{self, Imported};
use crate::link::Link;
use crate::model::ModelSpec;
use crate::replay::{self, Play, Recorder, Replay};
use crate::scene::{Edit, Physics, Scene, Settings};
use crate::study::{Trace, TraceOptions};

const SCENE_EXTENSION: &str = "toml";
const LOG_EXTENSIONS: [&str; 3] = ["csv", "tsv", "jsonl"];
/// Of every kind of file that opens.
pub(crate) const EXTENSIONS: &[&str] =
    &[SCENE_EXTENSION, replay::EXTENSION, "rhai", "csv", "tsv", "jsonl", "svg", "tmx", "tmj", "tscn"];

pub(super) type FileResult<T = ()> = Result<T, Box<dyn Error>>;

/// What a workbench opens on.
pub(crate) struct Start {
    pub source: Source,
    /// In place of the source's own, or of `trigger`.
    pub model: Option<ModelSpec>,
    /// The file of the model's script, which is reloaded when it changes.
    pub script: Option<PathBuf>,
    /// Another engine's log, to fly as a ghost.
    pub trace: Option<Trace>,
}

pub(crate) enum Source {
    Bundled(&'static Bundled),
    /// `text` is what it was read from, and `path` is where it is saved.
    Scene {
        scene: Box<Scene>,
        text: String,
        path: Option<PathBuf>,
    },
    Replay(Box<Replay>),
    Presented(Box<Source>, Box<Presentation>),
    /// Wherever the user last was, or failing that another source.
    Resume(Box<Source>),
}

/// A file that the user picked or dropped on the window.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OpenedFile {
    /// In a browser, only its name.
    pub path: PathBuf,
    /// Its text, or a message that names it and says why it has none.
    pub text: Result<String, String>,
}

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

impl From<Source> for Start {
    fn from(source: Source) -> Self {
        Self { source, model: None, script: None, trace: None }
    }
}

impl Source {
    pub fn parse(text: &str, origin: &str, path: Option<PathBuf>) -> Result<Self, Diagnostic> {
        Ok(if Replay::is_replay(text) {
            Self::Replay(Box::new(Replay::from_text(text, origin)?))
        } else {
            Self::Scene { scene: Box::new(Scene::from_toml(text, origin)?), text: text.into(), path }
        })
    }

    /// A scene that has no file.
    pub fn unsaved(scene: Scene) -> Self {
        Self::Scene { scene: Box::new(scene), text: String::new(), path: None }
    }
}

/// Opening. A failure leaves the present work as it is, and becomes its [`error`](Workbench::error).
impl Workbench {
    pub fn new(Start { source, model, script, trace }: Start, host: Box<dyn Host>) -> Self {
        let blank = Recording::of(Play::new(Scene::default(), ModelSpec::TRIGGER, 0)).expect("an empty scene is valid");
        let mut bench = Self {
            work: Work::new(blank, Document::new(Some(Scene::default()), String::new(), None, &*host)),
            previous: None,
            transport: Transport::default(),
            log: None,
            script: None,
            drafts: DraftStore::load(&*host),
            host,
            exports: Vec::new(),
            discarded: Vec::new(),
            place_is_stale: false,
            messages: Vec::new(),
            errors: BTreeMap::new(),
        };
        let log_check = match (&source, &trace) {
            (Source::Replay(replay), Some(log)) if replay.is_pinned_log() => {
                Some(ReplayCheck::against_log(replay, log))
            }
            _ => None,
        };
        bench.open(source);
        if let Some(check) = log_check {
            bench.attempt(|bench| {
                if let ReplayStatus::Differs(mismatch) = bench.work.recording.check.insert(check?).status() {
                    let tick = mismatch.difference.tick;
                    bench.seek(tick);
                }
                Ok(())
            });
        }
        if let Some(model) = model {
            bench.attempt(|bench| Ok(bench.switch_model(&model)?));
            bench.script = script.map(|path| Watch::new(path, &*bench.host));
        }
        trace.into_iter().for_each(|trace| bench.open_log(trace));
        bench
    }

    pub fn open(&mut self, source: Source) {
        self.attempt(|bench| match source {
            Source::Scene { scene, text, path } => {
                bench.open_scene(Document::new(Some((*scene).clone()), text, path, &*bench.host), *scene)?;
                let is_of_this_file = |draft: &&Draft| draft.path.is_some() && draft.path.as_deref() == bench.path();
                let found = bench.other_drafts().find(is_of_this_file).map(|draft| Message::DraftFound(draft.id));
                bench.messages.extend(found);
                Ok(())
            }
            Source::Bundled(bundled) => bench.open_bundled(bundled),
            Source::Replay(replay) => bench.open_replay(*replay),
            Source::Presented(source, presentation) => {
                bench.open(*source);
                bench.present(*presentation)
            }
            Source::Resume(otherwise) => {
                if bench.resume().is_none() {
                    bench.open(*otherwise);
                }
                Ok(())
            }
        });
    }

    /// Opens the scene that a link carries or names, and says whether it does either.
    pub fn open_link(&mut self, link: &Link) -> bool {
        let Some(source) = Source::from_link(link) else { return false };
        match source {
            Ok(source) => self.open(source),
            Err(error) => self.report(Cause::Command, error),
        }
        true
    }

    pub fn open_path(&mut self, path: &Path) {
        self.open_file(&OpenedFile { path: path.into(), text: self.host.read(path) });
    }

    /// Opens a file as whatever its name or its first words say that it is.
    pub fn open_file(&mut self, file: &OpenedFile) {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let path = self.host.has_files().then(|| file.path.clone());
        self.attempt_for(if extension == "rhai" { Cause::Script } else { Cause::Command }, |bench| {
            let text = file.text.as_deref().map_err(String::as_str)?;
            match extension.as_str() {
                "rhai" => {
                    // Watched even if it is broken, so that fixing it is enough.
                    bench.script = path.map(|path| Watch::new(path, &*bench.host));
                    bench.try_rule(&ModelSpec::script(&name, text)?)?;
                }
                _ if LOG_EXTENSIONS.contains(&&*extension) => {
                    let trace = Trace::parse(text, &name, TraceOptions::of(bench.built_scene()))?;
                    bench.restart()?;
                    bench.open_log(trace);
                }
                _ if import::Format::of(&file.path, text).is_some() => bench.open_level(&file.path, text)?,
                _ => bench.open(Source::parse(text, &name, path)?),
            }
            Ok(())
        });
    }

    /// Imports another tool's level as a scene with no file, so that saving cannot write over the level.
    fn open_level(&mut self, path: &Path, text: &str) -> FileResult {
        let mut read = |other: &Path| match self.host.has_files() {
            true => self.host.read(other),
            false => Err(format!("a browser cannot read {}, so use `carom import`", other.display())),
        };
        let Imported { scene, notes } = import::import(path, text, &import::Options::default(), &mut read)?;
        self.open_scene(Document::new(Some(scene.clone()), String::new(), None, &*self.host), scene)?;
        let name = path.file_name().unwrap_or_default().display();
        if notes.is_empty() {
            self.tell(format!("Imported {name}."));
        } else {
            // They stay until they are dismissed, since news would fade before they were read.
            self.report(Cause::Command, format!("Imported {name}, with these notes:\n- {}", notes.join("\n- ")));
        }
        Ok(())
    }

    pub(super) fn open_bundled(&mut self, bundled: &'static Bundled) -> FileResult {
        let (scene, staging) = (bundled.scene(), &bundled.staging);
        let recording = Recording::of(Play::new(scene.clone(), staging.model.clone(), 0))?;
        let mut document = Document::new(Some(scene), bundled.source.into(), None, &*self.host);
        document.bundled = Some(bundled);
        self.drop_script();
        self.begin(Work::new(recording, document), 0);
        self.set_speed(staging.pace);
        Ok(self.set_ghosts(staging.ghosts)?)
    }

    /// Sets a scene going, under the model that it names as its best, unless a script is being followed.
    pub(super) fn open_scene(&mut self, document: Document, scene: Scene) -> FileResult {
        let best = scene.best_model.filter(|_| self.script.is_none());
        let model = match best {
            None => self.model().clone(),
            Some(Physics::Trigger | Physics::All) => ModelSpec::TRIGGER,
            Some(Physics::Swept) => ModelSpec::SWEPT,
            Some(Physics::Rapier) => ModelSpec::RAPIER,
        };
        self.begin(Work::new(recording_of(scene, model)?, document), 0);
        self.note_recent();
        Ok(self.set_ghosts(best == Some(Physics::All))?)
    }

    fn open_replay(&mut self, replay: Replay) -> FileResult {
        let recording = Recording::of_replay(replay)?;
        let document = Document::new(Some(recording.scene().clone()), String::new(), None, &*self.host);
        self.drop_script();
        self.begin(Work::new(recording, document), 0);
        Ok(())
    }

    fn present(&mut self, Presentation { model, ghosts, speed, view }: Presentation) -> FileResult {
        self.messages.extend(view.map(Message::Opened));
        self.set_speed(speed.unwrap_or(self.speed()));
        model.map_or(Ok(()), |model| self.choose_model(&model))?;
        Ok(self.set_ghosts(ghosts.unwrap_or(self.has_ghosts()))?)
    }

    /// Turns to other work, at `tick`. The present work is kept for [`restore_previous`](Self::restore_previous).
    fn begin(&mut self, work: Work, tick: u64) {
        self.finish_step();
        self.update_draft();
        let left = std::mem::replace(&mut self.work, work);
        if left.document.has_changes() || left.recording.is_worth_keeping() {
            self.previous = Some(Box::new((left, self.tick())));
        }
        (self.transport, self.log) = (Transport::default(), None);
        self.follow_recording(tick);
        let staging = self.work.document.bundled.map(|bundled| &bundled.staging);
        let (exposure, heat) = staging.map_or((false, false), |staging| (staging.exposure, staging.heat));
        self.messages.push(Message::Opened(ViewSettings { exposure, heat, ..ViewSettings::default() }));
        self.errors.remove(&Cause::File);
    }

    /// Plays under a script, and sees to it that there is something to watch.
    fn try_rule(&mut self, model: &ModelSpec) -> FileResult {
        let has_missiles = self.simulation().summary().alive > 0;
        self.switch_model(model)?;
        if !has_missiles {
            self.go_to(0);
        }
        self.tell(format!("Playing under {model}."));
        Ok(())
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> FileResult) {
        self.attempt_for(Cause::Command, work);
    }

    /// The outcome of `work` takes the place of any earlier error with this cause.
    fn attempt_for(&mut self, cause: Cause, work: impl FnOnce(&mut Self) -> FileResult) {
        self.errors.remove(&cause);
        if let Err(error) = work(self) {
            self.report(cause, error);
        }
    }
}

/// Saving.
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
            bench.name_after(path)?;
            let scene = bench.built_scene().clone();
            let text = scene.to_toml_keeping(&bench.work.document.text, &path.to_string_lossy());
            bench.host.save(path, &text)?;
            let document = Document::new(Some(scene), text, bench.host.has_files().then(|| path.into()), &*bench.host);
            bench.work.document.draft = std::mem::replace(&mut bench.work.document, document).draft;
            bench.work.document.mark_edited();
            bench.place_is_stale = true;
            bench.errors.remove(&Cause::File);
            bench.tell(format!("Saved {}", path.display()));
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
        if settings.name == Scene::default().name && settings.name != name {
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
            let recording = recording_of(scene.clone(), self.model().clone())?;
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
        if std::mem::take(&mut self.place_is_stale) {
            // The draft has the scene, and has said so if storage is failing.
            self.store_place().ok();
        }
    }

    fn note_recent(&mut self) {
        if let Some(path) = self.work.document.path() {
            // The list is a convenience, and no reason to trouble someone whose file is fine.
            self.drafts.note_recent(&*self.host, path).ok();
        }
    }
}

/// Drafts.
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
                self.drop_script();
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
            bench.drafts.keep(&*bench.host, None, &draft.name, draft.path.as_deref(), text.clone())?;
            bench.discarded.pop();
            Ok(())
        });
    }

    pub(super) fn open_draft(&mut self, id: u32) -> FileResult {
        let host = &*self.host;
        let Draft { name, path, .. } = self.drafts.find(id).cloned().ok_or("That draft is no longer stored.")?;
        let claim =
            DraftStore::claim(host, id).map_err(|why| format!("The draft of “{name}” cannot be read: {why}"))?;
        let scene = Scene::from_toml(&claim.text, &name)?;
        let saved =
            path.as_ref().and_then(|path| Scene::from_toml(&host.read(path).ok()?, &path.to_string_lossy()).ok());
        let mut document = Document::new(saved, claim.text.clone(), path, host);
        document.draft = Some(claim);
        document.mark_edited();
        self.open_scene(document, scene)
    }

    fn update_draft(&mut self) {
        if self.work.document.is_edited() {
            self.attempt_for(Cause::Storage, |Self { work, drafts, host, .. }| {
                let kept = work.document.update_draft(work.recording.scene(), drafts, &**host);
                Ok(kept.map_err(|why| format!("Unsaved work cannot be kept safe, so save it yourself: {why}"))?)
            });
        }
    }
}

/// An empty play of `scene` under `model` or, if that cannot fly it in a window, under the exact one.
fn recording_of(scene: Scene, model: ModelSpec) -> FileResult<Recording> {
    let model = if suits(&model, &scene) { model } else { ModelSpec::SWEPT };
    Ok(Recording::of(Play::new(scene, model, 0))?)
}

/// `path`, or if that is taken the first of `name-2`, `name-3` and so on that is not.
fn unused(path: PathBuf, host: &dyn Host) -> PathBuf {
    let (stem, extension) =
        (path.file_stem().unwrap_or_default().display(), path.extension().unwrap_or_default().display());
    let numbered = (2_u64..).map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    let mut candidates = std::iter::once(path.clone()).chain(numbered);
    candidates.find(|path| host.stamp(path).is_none()).expect("the numbers never run out")
}
