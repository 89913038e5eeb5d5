//! Where the user was, so that a reload or the next start opens there.

use std::io;
use std::path::PathBuf;

use glam::DVec2;
use miniz_oxide::deflate::CompressionLevel;
use serde::{Deserialize, Serialize};

use super::document::{Document, Watch};
use super::log::{OpenLog, Played, StoredLog};
use super::recording::Recording;
use super::transport::CROWD;
use super::{Cause, PlacePart, ReplayCheck, ViewSettings, Workbench};
use crate::geometry::Aabb;
use crate::replay::{self, Play, Replay};
use crate::scene::Scene;
use crate::{gallery, link};

/// A text of more bytes than this is packed, since a browser has little room.
const MAX_PLAIN_BYTES: usize = 64 << 10;
/// A scene that has only been left running for longer than this many ticks starts again, in place of catching up.
const MAX_IDLE_TICKS: u64 = 20_000;

#[derive(Serialize, Deserialize)]
struct Place {
    /// The first of these four that still opens is the scene.
    draft: Option<u32>,
    path: Option<PathBuf>,
    bundled: Option<String>,
    text: Option<StoredText>,

    /// The shots and edits, as a replay, and the tick on show.
    play: Option<(StoredText, u64)>,
    /// If the play was opened as a replay, how many of its actions came with that.
    inherited: Option<usize>,
    /// Whether that replay verified.
    check: Option<ReplayCheck>,
    /// Whether it is a log that nobody has pinned.
    #[serde(default)]
    is_capture: bool,
    log: Option<StoredLog>,
    model: String,
    script: Option<PathBuf>,
    ghosts: bool,
    speed: f64,

    /// When it was stored, in seconds since 1970.
    stored_at: Option<f64>,
    /// What there was no room for.
    #[serde(default)]
    left_out: Vec<String>,
}

/// What changes from frame to frame, and so is stored apart from the place.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Moment {
    /// The `stored_at` of its place, which another window may have replaced.
    place: Option<f64>,
    tick: u64,
    end: u64,
    paused: bool,
    exposure: bool,
    heat: bool,
    compare: bool,
    /// The lower left and upper right corners of the view.
    frame: Option<[DVec2; 2]>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum StoredText {
    Plain(String),
    Packed { packed: String },
}

impl From<&str> for StoredText {
    fn from(text: &str) -> Self {
        match text.len() {
            ..=MAX_PLAIN_BYTES => Self::Plain(text.into()),
            _ => Self::Packed { packed: link::pack(text, CompressionLevel::BestSpeed) },
        }
    }
}

impl StoredText {
    pub fn read(&self) -> Option<String> {
        match self {
            Self::Plain(text) => Some(text.clone()),
            Self::Packed { packed } => link::unpack(packed, replay::MAX_BYTES),
        }
    }
}

impl Place {
    /// Drops the largest part that is not the scene, and says whether there was one.
    fn shrink(&mut self) -> bool {
        let log = self.log.take().map(|_| "the log");
        let dropped = log.or_else(|| self.play.take().map(|_| "the play"));
        self.left_out.extend(dropped.map(String::from));
        dropped.is_some()
    }
}

/// Storing.
impl Workbench {
    /// Takes note of how the window shows the work, to show it so again.
    pub fn note_view(&mut self, view: ViewSettings) {
        self.view = view;
    }

    pub(super) fn store_place(&mut self) {
        let mut moment = self.moment;
        if std::mem::take(&mut self.place_is_stale) {
            let mut place = self.present_place();
            let mut stored = self.write(PlacePart::Work, &place);
            let failure = stored.as_ref().err().map(ToString::to_string);
            while stored.is_err() && place.shrink() {
                stored = self.write(PlacePart::Work, &place);
            }
            self.warn_of_loss(&place, failure);
            moment.place = place.stored_at;
        }
        let ViewSettings { exposure, heat, compare, frame } = self.view;
        let frame = frame.map(|frame| [frame.min, frame.max]);
        let is_short = self.tick() <= MAX_IDLE_TICKS && self.simulation().summary().alive < CROWD;
        let comes_back = is_short || self.is_paused() || self.work.recording.is_worth_keeping();
        let (tick, end) = if comes_back { (self.tick(), self.end()) } else { (0, 0) };
        moment = Moment { tick, end, paused: self.is_paused(), exposure, heat, compare, frame, ..moment };
        if std::mem::replace(&mut self.moment, moment) != moment {
            // Without it the place still opens, at the tick of its last change.
            self.write(PlacePart::Moment, &moment).ok();
        }
    }

    fn write(&self, part: PlacePart, value: &impl Serialize) -> io::Result<()> {
        self.host.store_place(part, &serde_json::to_string(value)?)
    }

    fn present_place(&self) -> Place {
        let (document, recording) = (&self.work.document, &self.work.recording);
        let is_nowhere_else = document.draft.is_none() && document.file.is_none() && document.bundled.is_none();
        let text = || self.built_scene().to_toml_keeping(&document.text, "").as_str().into();
        let play = || match self.played() {
            Some(played) => played.replay.to_string(),
            None => Replay::without_outcome(Play { ticks: self.end(), ..self.play().clone() }).to_string(),
        };
        // With no action, the scene and the model's name are the whole play.
        let has_play =
            !self.play().actions.is_empty() || self.model_name().is_none() || recording.inherited().is_some();
        Place {
            draft: document.draft.as_ref().map(|claim| claim.id),
            path: document.path().map(Into::into),
            bundled: document.bundled.map(|bundled| bundled.name.into()),
            text: is_nowhere_else.then(text),
            play: has_play.then(|| (play().as_str().into(), self.tick())),
            inherited: recording.inherited(),
            check: recording.check.as_ref().filter(|check| check.has_answer()).cloned(),
            is_capture: self.played().is_some_and(|played| !played.is_pinned),
            log: self.log.as_ref().and_then(OpenLog::stored),
            model: self.model().to_string(),
            script: self.script.as_ref().and_then(|watch| std::path::absolute(watch.path()).ok()),
            ghosts: self.has_ghosts(),
            speed: self.speed(),
            stored_at: Some(self.host.now()),
            left_out: Vec::new(),
        }
    }

    /// Says, once and while it can still be saved, what a reload would lose.
    fn warn_of_loss(&mut self, place: &Place, failure: Option<String>) {
        let lost = if place.left_out.is_empty() { "this scene".into() } else { place.left_out.join(" or ") };
        let warning = failure.map(|why| format!("A reload will not bring back {lost}, so keep it in a file: {why}"));
        if std::mem::replace(&mut self.place_warning, warning.clone()) != warning {
            self.attempt_for(Cause::Place, |_| warning.map_or(Ok(()), |warning| Err(warning.into())));
        }
    }
}

/// Coming back.
impl Workbench {
    /// Reopens the stored place, if there is one that still opens.
    pub(super) fn resume(&mut self) -> Option<()> {
        let Some(place) = self.read::<Place>(PlacePart::Work) else {
            let unfinished = self.drafts.drafts.first().filter(|draft| !draft.offered)?.id;
            return self.open_draft(unfinished).ok();
        };
        let moment = self.read::<Moment>(PlacePart::Moment).filter(|moment| moment.place == place.stored_at);
        self.reopen_scene(&place)?;
        let has_play = self.reopen_play(&place).is_some();
        if !has_play {
            if let Ok(model) = place.model.parse() {
                let model = self.model_for(&self.built_scene().clone(), model);
                self.switch_model(&model).ok();
            }
            if place.play.is_some() {
                self.tell("The scene has changed since you were here, so its play starts again.");
            }
        }
        self.set_speed(place.speed);
        self.set_ghosts(place.ghosts).ok();
        self.script = place.script.map(|path| Watch::unread(path, &*self.host));
        if let Some(Err(why)) = place.log.map(|log| self.reopen_log(log)) {
            self.tell(format!("The log that was open cannot be read again: {why}"));
        }
        if !place.left_out.is_empty() {
            self.tell(format!("There was no room to keep {}.", place.left_out.join(" or ")));
        }
        if let Some(Moment { tick, end, paused, exposure, heat, compare, frame, .. }) = moment {
            if has_play || (place.play.is_none() && place.left_out.is_empty()) {
                self.work.recording.lengthen(end);
                self.transport.set_paused(paused);
                self.go_to(tick.min(end));
            }
            self.show(ViewSettings { exposure, heat, compare, frame: frame.map(|[min, max]| Aabb { min, max }) });
        }
        Some(())
    }

    fn read<T: serde::de::DeserializeOwned>(&self, part: PlacePart) -> Option<T> {
        serde_json::from_str(&self.host.load_place(part)?).ok()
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
            (None, Some(text)) => text.read()?,
            // The draft has gone, but the play has its scene too.
            (None, None) => place.play.as_ref().map(|_| String::new())?,
        };
        let origin = place.path.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default();
        let scene = Scene::from_toml(&text, &origin).ok()?;
        self.open_scene(Document::new(Some(scene.clone()), text, place.path.clone(), &*self.host), scene, None).ok()
    }

    fn reopen_play(&mut self, place: &Place) -> Option<()> {
        let (text, tick) = place.play.as_ref()?;
        let replay = Replay::from_text(&text.read()?, "").ok()?;
        let mut recording = Recording::of(replay.play.clone()).ok()?;
        recording.set_inherited(place.inherited);
        if recording.scene() != self.built_scene() {
            // A file that has changed since is what the user wants to see. A draft that has is another window's work.
            place.draft?;
            self.work.document.draft = None;
        }
        // Under other rules the answer may be another.
        recording.check = place.check.clone().filter(|_| replay.engine == replay.play.model.engine());
        self.work.played = Played::of(&replay, !place.is_capture).ok()?;
        let tick = recording.play().ticks.min(*tick);
        self.install(recording, tick);
        Some(())
    }
}
