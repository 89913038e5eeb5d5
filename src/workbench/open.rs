//! Opening scenes, replays, scripts, logs and other tools' levels.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::document::{Document, SCENE_EXTENSION, Watch};
use super::drafts::DraftStore;
use super::hand::Hand;
use super::log::{LogSource, Played};
use super::place::Moment;
use super::recording::Recording;
use super::replay_check::{ReplayCheck, ReplayStatus};
use super::share::{Presentation, ViewSettings};
use super::transport::Transport;
use super::{Cause, Draft, FileResult, Host, Message, OpenedFile, Source, Start, Work, Workbench};
use crate::gallery::Bundled;
use crate::import::{self, Imported};
use crate::link::Link;
use crate::model::ModelSpec;
use crate::replay::{self, LogFormat, Play, Replay};
use crate::scene::{Physics, Scene};
use crate::study::Trace;

const LOG_EXTENSIONS: [&str; 4] = ["csv", "tsv", "jsonl", "log"];
/// Of every kind of file that opens.
pub(crate) const EXTENSIONS: &[&str] =
    &[SCENE_EXTENSION, replay::EXTENSION, "rhai", "csv", "tsv", "jsonl", "log", "svg", "tmx", "tmj", "tscn"];

/// A failure leaves the present work as it is, and becomes its [`error`](Workbench::error).
impl Workbench {
    pub fn new(start: Start, host: Box<dyn Host>) -> Self {
        let blank = Recording::of(Play::new(Scene::default(), ModelSpec::TRIGGER, 0)).expect("an empty scene is valid");
        let mut bench = Self {
            work: Work::new(blank, Document::new(Some(Scene::default()), String::new(), None, &*host)),
            previous: None,
            transport: Transport::default(),
            hand: Hand::default(),
            log: None,
            script: None,
            left_model: None,
            drafts: DraftStore::load(&*host),
            host,
            exports: Vec::new(),
            discarded: Vec::new(),
            place_is_stale: false,
            place_warning: None,
            moment: Moment::default(),
            view: ViewSettings::default(),
            messages: Vec::new(),
            errors: BTreeMap::new(),
        };
        if matches!(start.source, Source::Over(_)) {
            bench.resume();
        }
        bench.start(start);
        bench
    }

    pub fn start(&mut self, Start { source, model, script, trace, trace_file }: Start) {
        self.open(source);
        if let Some(capture) = trace.as_ref().filter(|trace| trace.is_capture() && self.pin().is_none()) {
            self.attempt(|bench| bench.open_capture(capture, bench.work.recording.scene().clone()));
        } else if let Some(trace) = trace {
            if let Err(error) = self.hold_against_pin(&trace) {
                self.report(Cause::Command, error);
            }
            self.open_log(trace, trace_file.map(|path| LogSource::on_disk(&path)));
        }
        if let Some(model) = model {
            self.attempt(|bench| Ok(bench.switch_model(&model)?));
            self.script = script.map(|path| Watch::new(path, &*self.host));
        }
    }

    pub fn open(&mut self, source: Source) {
        self.attempt(|bench| match source {
            Source::Scene { scene, text, path } => {
                bench.open_scene(Document::new(Some((*scene).clone()), text, path, &*bench.host), *scene, None)?;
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
                    // The same script, changed, keeps its switches.
                    let is_same = bench.model().base_name() == name;
                    let name = if is_same { bench.model().to_string().into() } else { name.clone() };
                    bench.try_rule(&ModelSpec::script(&name, text)?)?;
                }
                _ if Trace::starts_capture(text) && bench.pin().is_none() => {
                    // A scene of rules stays, to hold the capture against.
                    let rules = Some(bench.work.recording.scene().clone()).filter(|scene| !scene.rules.is_empty());
                    let scene = rules.map_or_else(|| Scene::from_toml("", &name), Ok)?;
                    bench.open_capture(&super::log::parse(text, &name, &LogFormat::of(&scene))?, scene)?;
                }
                _ if LOG_EXTENSIONS.contains(&&*extension) => {
                    let format = bench.pin().map_or_else(|| LogFormat::of(bench.built_scene()), |pin| pin.log_format());
                    let trace = super::log::parse(text, &name, &format)?;
                    if bench.pin().is_none() {
                        bench.restart()?;
                    }
                    bench.hold_against_pin(&trace)?;
                    bench.open_log(trace, Some(LogSource::new(&file.path, text, &*bench.host)));
                }
                _ if import::Format::of(&file.path, text).is_some() => bench.open_level(&file.path, text)?,
                _ => match Source::parse(text, &name, path) {
                    Ok(source) => bench.open(source),
                    Err(error) if EXTENSIONS.contains(&&*extension) || Replay::is_replay(text) => return Err(error.into()),
                    Err(_) => return Err(format!("{name} is of no kind that carom opens: .{}", EXTENSIONS.join(", .")).into()),
                },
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
        self.open_scene(Document::new(Some(scene.clone()), String::new(), None, &*self.host), scene, None)?;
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
        let model = self.model_to_open(&scene, staging.model.clone());
        let recording = Recording::of(Play::new(scene.clone(), model, 0))?;
        let mut document = Document::new(Some(scene), bundled.source.into(), None, &*self.host);
        document.bundled = Some(bundled);
        self.begin(Work::new(recording, document), 0);
        self.set_speed(staging.pace);
        Ok(self.set_ghosts(staging.ghosts)?)
    }

    /// Sets a scene going: under the open script, or else under `model`, or else under the one that it names.
    pub(super) fn open_scene(&mut self, document: Document, scene: Scene, model: Option<ModelSpec>) -> FileResult {
        let (own, ghosts) = (ModelSpec::of(&scene), scene.best_model == Some(Physics::All));
        let model = self.model_to_open(&scene, model.unwrap_or(own));
        self.begin(Work::new(Recording::of(Play::new(scene, model, 0))?, document), 0);
        self.note_recent();
        Ok(self.set_ghosts(ghosts)?)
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
        let played = Played::of(&replay, true)?;
        let recording = Recording::of_replay(replay)?;
        let document = Document::new(Some(recording.scene().clone()), String::new(), None, &*self.host);
        self.drop_script();
        self.begin(Work { played, ..Work::new(recording, document) }, 0);
        Ok(())
    }

    /// Plays a capture on the timeline, with its verdict.
    fn open_capture(&mut self, capture: &Trace, scene: Scene) -> FileResult {
        self.open_replay(Replay::pin(scene, capture, u64::MAX)?)?;
        // Nobody has pinned it, so the next capture is not held against it.
        self.work.played.iter_mut().for_each(|played| played.is_pinned = false);
        self.messages.push(Message::LogOpened);
        Ok(())
    }

    /// The pinned log that is playing, if one is.
    pub(super) fn pin(&self) -> Option<Arc<Replay>> {
        self.played().filter(|played| played.is_pinned).map(|played| played.replay.clone())
    }

    /// If a pinned log is playing, goes to where `log` first parts from it.
    fn hold_against_pin(&mut self, log: &Trace) -> FileResult {
        let Some(pin) = self.pin() else { return Ok(()) };
        let check = self.work.recording.check.insert(ReplayCheck::against_log(&pin, log)?);
        if let ReplayStatus::Differs(mismatch) = check.status() {
            let tick = mismatch.tick;
            self.seek(tick);
        }
        Ok(())
    }

    fn present(&mut self, Presentation { model, ghosts, speed, view }: Presentation) -> FileResult {
        view.into_iter().for_each(|view| self.show(view));
        self.set_speed(speed.unwrap_or(self.speed()));
        model.map_or(Ok(()), |model| self.choose_model(&model))?;
        Ok(self.set_ghosts(ghosts.unwrap_or(self.has_ghosts()))?)
    }

    /// Turns to other work, at `tick`. The present work is kept for [`restore_previous`](Self::restore_previous).
    pub(super) fn begin(&mut self, work: Work, tick: u64) {
        self.finish_step();
        self.update_draft();
        if *self.model() != self.work.opened_under || self.model().script_source().is_some() {
            self.left_model = Some(self.model().clone());
        }
        let left = std::mem::replace(&mut self.work, work);
        if left.document.has_changes() || left.recording.is_worth_keeping() {
            self.previous = Some(Box::new((left, self.tick())));
        }
        (self.transport, self.log) = (Transport::default(), None);
        self.follow_recording(tick);
        let staging = self.work.document.bundled.map(|bundled| &bundled.staging);
        let (exposure, heat) = staging.map_or((false, false), |staging| (staging.exposure, staging.heat));
        self.show(ViewSettings { exposure, heat, ..ViewSettings::default() });
        self.errors.remove(&Cause::File);
    }

    /// Asks the window to show the work so.
    pub(super) fn show(&mut self, view: ViewSettings) {
        self.view = view;
        self.messages.push(Message::Opened(view));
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
