//! Opening scenes, replays, scripts, logs and other tools' levels.

use std::collections::BTreeMap;
use std::path::Path;

use super::document::{Document, SCENE_EXTENSION, Watch};
use super::drafts::DraftStore;
use super::recording::Recording;
use super::replay_check::{ReplayCheck, ReplayStatus};
use super::share::{Presentation, ViewSettings};
use super::transport::{Transport, suits};
use super::{Cause, Draft, FileResult, Host, Message, OpenedFile, Source, Start, Work, Workbench};
use crate::gallery::Bundled;
use crate::import::{self, Imported};
use crate::link::Link;
use crate::model::ModelSpec;
use crate::replay::{self, Play, Replay};
use crate::scene::{Physics, Scene};
use crate::study::{Trace, TraceOptions};

const LOG_EXTENSIONS: [&str; 3] = ["csv", "tsv", "jsonl"];
/// Of every kind of file that opens.
pub(crate) const EXTENSIONS: &[&str] =
    &[SCENE_EXTENSION, replay::EXTENSION, "rhai", "csv", "tsv", "jsonl", "svg", "tmx", "tmj", "tscn"];

/// A failure leaves the present work as it is, and becomes its [`error`](Workbench::error).
impl Workbench {
    pub fn new(start: Start, host: Box<dyn Host>) -> Self {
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
        if matches!(start.source, Source::Over(_)) {
            bench.resume();
        }
        bench.start(start);
        bench
    }

    pub fn start(&mut self, Start { source, model, script, trace }: Start) {
        let log_check = match (&source, &trace) {
            (Source::Replay(replay), Some(log)) if replay.is_pinned_log() => {
                Some(ReplayCheck::against_log(replay, log))
            }
            _ => None,
        };
        self.open(source);
        if let Some(check) = log_check {
            self.attempt(|bench| {
                if let ReplayStatus::Differs(mismatch) = bench.work.recording.check.insert(check?).status() {
                    let tick = mismatch.difference.tick;
                    bench.seek(tick);
                }
                Ok(())
            });
        }
        if let Some(model) = model {
            self.attempt(|bench| Ok(bench.switch_model(&model)?));
            self.script = script.map(|path| Watch::new(path, &*self.host));
        }
        trace.into_iter().for_each(|trace| self.open_log(trace));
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
            Source::Over(source) => bench.open_over(*source),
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
            self.messages.push(Message::ImportNotes(name.to_string(), notes));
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
        let model = best.map_or_else(|| self.model().clone(), ModelSpec::from);
        self.begin(Work::new(recording_of(scene, model)?, document), 0);
        self.note_recent();
        Ok(self.set_ghosts(best == Some(Physics::All))?)
    }

    fn open_over(&mut self, source: Source) -> FileResult {
        self.update_draft();
        let left = self.has_changes().then(|| self.built_scene().name.clone());
        self.open(source);
        self.choose_model(&ModelSpec::SWEPT)?;
        self.seek(0);
        self.messages.extend(left.map(Message::SetAside));
        Ok(())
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
    pub(super) fn begin(&mut self, work: Work, tick: u64) {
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
}

/// An empty play of `scene` under `model` or, if that cannot fly it in a window, under the exact one.
pub(super) fn recording_of(scene: Scene, model: ModelSpec) -> FileResult<Recording> {
    let model = if suits(&model, &scene) { model } else { ModelSpec::SWEPT };
    Ok(Recording::of(Play::new(scene, model, 0))?)
}
