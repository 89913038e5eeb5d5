//! The one owner of what a user works on: the scene, undo, the timeline, ghosts, the comparison, the file and drafts.
//!
//! It needs no window. One reads it, calls its commands, and once a frame lets it [`advance`](Workbench::advance).
//!
//! Its rule: nothing that a user built or recorded goes unless they ask, and whatever goes can be undone. So the scene
//! *as built* changes only by edits, undo and redo. The scene *on show* is the simulation's, which may be at an earlier
//! tick. No command runs a simulation: it changes the play or the tick to show, and `advance` catches up.

mod checks;
mod comparison;
mod document;
mod drafts;
mod drag;
mod editing;
mod hand;
mod history;
mod host;
mod ids;
mod log;
mod lookout;
mod models;
mod open;
mod place;
mod recording;
mod refusal;
mod replay_check;
mod restore;
mod rewind;
mod save;
mod share;
mod source;
#[cfg(test)]
mod tests;
mod transport;
mod wiring;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

pub(crate) use self::checks::LiveChecks;
pub(crate) use self::comparison::{FaultReport, MAX_JUDGED, Scorecard};
use self::document::{Document, Watch};
pub(crate) use self::drafts::Draft;
use self::drafts::DraftStore;
pub(crate) use self::drag::Drag;
use self::editing::Turning;
use self::hand::Hand;
use self::history::History;
pub(crate) use self::host::{Host, MemoryHost, PlacePart, Stamp};
pub(crate) use self::ids::{ItemId, Selection};
use self::log::{OpenLog, Played};
pub(crate) use self::lookout::Incident;
pub(crate) use self::models::blank_scene;
pub(crate) use self::open::EXTENSIONS;
use self::place::Moment;
use self::recording::Recording;
pub(crate) use self::refusal::{Refusal, in_plain_words};
pub(crate) use self::replay_check::{Mismatch, ReplayCheck, ReplayStatus};
use self::save::ReplayExport;
pub(crate) use self::share::{Presentation, ViewSettings};
pub(crate) use self::source::{OpenedFile, Source, Start};
use self::transport::Transport;
pub(crate) use self::transport::{MAX_SPEED, MIN_SPEED, Viewer};
use crate::model::ModelSpec;
use crate::replay::{Play, Timeline};
use crate::scene::{Scene, Shot};
use crate::sim::{Action, Simulation};
use crate::world::World;

type FileResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub(crate) struct Workbench {
    work: Work,
    /// The work that opening something else last displaced, and the tick that it was at.
    previous: Option<Box<(Work, u64)>>,
    transport: Transport,
    hand: Hand,
    log: Option<OpenLog>,
    /// The file of the model's script.
    script: Option<Watch>,
    /// A model that has just been left without the user asking, as on opening other work.
    left_model: Option<ModelSpec>,

    host: Box<dyn Host>,
    drafts: DraftStore,
    /// Drafts that the user has deleted, with their texts.
    discarded: Vec<(Draft, String)>,
    exports: Vec<ReplayExport>,
    /// Whether anything has changed since the place to reopen was stored.
    place_is_stale: bool,
    /// What the user was last told of a place that could not be stored whole.
    place_warning: Option<String>,
    /// The moment that was last stored.
    moment: Moment,
    /// How the window shows the work, which is stored with the moment.
    view: ViewSettings,
    messages: Vec<Message>,
    errors: BTreeMap<Cause, String>,
}

/// All that belongs to one open scene.
struct Work {
    recording: Recording,
    history: History,
    selection: Selection,
    turning: Option<Turning>,
    document: Document,
    opened_under: ModelSpec,
    played: Option<Played>,
}

/// What the workbench has to say to whoever shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Message {
    News(String),
    /// What an import of this file left out or changed.
    ImportNotes(String, Vec<String>),
    /// The open file has unsaved changes in this draft.
    DraftFound(u32),
    /// A template has taken the place of the user's own work, which had this name.
    SetAside(String),
    /// Another scene is open, and is to be seen so.
    Opened(ViewSettings),
    LogOpened,
    Incident(Incident),
}

/// What an error is about. Each stays until its own cause has gone, or until it is dismissed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// The last attempt to open or save something.
    Command,
    /// The scene's file, as it now is on disk.
    File,
    Script,
    /// A model failed on this play.
    Run,
    /// The draft cannot be stored.
    Storage,
    /// The play or the log cannot be stored.
    Place,
}

/// Work that takes more than a frame, and the share of it that is done.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Progress {
    CatchingUp(f64),
    /// It is paused in a tick that takes many frames. How many cannot be known.
    HeavyTick,
    Saving(PathBuf, f64),
}

impl Work {
    fn new(recording: Recording, document: Document) -> Self {
        let (history, selection, opened_under) = (History::default(), Selection::new(), recording.play().model.clone());
        Self { recording, history, selection, turning: None, document, opened_under, played: None }
    }
}

/// Reading.
impl Workbench {
    /// The scene with all the work so far, whatever tick is on show.
    pub fn built_scene(&self) -> &Scene {
        self.work.recording.scene()
    }

    /// The scene on show.
    pub fn scene(&self) -> &Scene {
        self.world().scene()
    }

    pub fn world(&self) -> &World {
        self.simulation().world()
    }

    /// The run under the chosen model.
    pub fn simulation(&self) -> &Simulation {
        self.timeline().simulation()
    }

    pub fn model(&self) -> &ModelSpec {
        self.simulation().model()
    }

    pub fn timeline(&self) -> &Timeline {
        self.work.recording.timeline()
    }

    /// The same play under the other models.
    pub fn ghosts(&self) -> impl Iterator<Item = &Simulation> {
        self.transport.ghosts()
    }

    pub fn has_ghosts(&self) -> bool {
        self.transport.has_ghosts()
    }

    /// How the log, the model and then each ghost has fared up to the tick on show, while they are being judged.
    pub fn scorecards(&self) -> impl Iterator<Item = &Scorecard> + Clone {
        self.transport.scorecards()
    }

    /// It changes whenever what has been played may have come out otherwise.
    pub fn revision(&self) -> u64 {
        self.transport.revision
    }

    /// Where the open replay parts from what it recorded.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        if let ReplayStatus::Differs(mismatch) = self.replay_check()?.status() { Some(mismatch) } else { None }
    }

    /// While the play is still a replay that was opened.
    pub fn replay_check(&self) -> Option<&ReplayCheck> {
        self.work.recording.check.as_ref()
    }

    /// The most pressing thing that is wrong.
    pub fn error(&self) -> Option<&str> {
        self.errors.values().next().map(String::as_str)
    }

    /// Takes that error down, and says whether there was one.
    pub fn dismiss_error(&mut self) -> bool {
        self.errors.pop_first().is_some()
    }

    /// The tick that is on show, or will be once the runs have caught up.
    pub fn tick(&self) -> u64 {
        self.transport.tick()
    }

    /// How much of that tick has been shown, up to 1.
    pub fn between(&self) -> f64 {
        if self.simulation().is_mid_tick() { 0.0 } else { self.transport.between() }
    }

    pub fn is_paused(&self) -> bool {
        self.transport.is_paused()
    }

    /// Simulated seconds in a real one.
    pub fn speed(&self) -> f64 {
        self.transport.speed
    }

    pub fn progress(&self) -> Option<Progress> {
        let catching_up = self.transport.caught_up_share(self.timeline()).map(Progress::CatchingUp);
        let is_heavy = self.is_paused() && self.transport.is_mid_tick(self.timeline());
        catching_up
            .or(is_heavy.then_some(Progress::HeavyTick))
            .or_else(|| self.exports.first().map(ReplayExport::progress))
    }

    /// What it has had to say since the last call.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.account_for_model();
        std::mem::take(&mut self.messages)
    }
}

/// Time and shots.
impl Workbench {
    /// Lets `seconds` of real time pass. It works for as long as `has_time` says so, and then leaves the rest of any
    /// catching up or saving for the next call.
    pub fn advance(&mut self, seconds: f64, has_time: &mut dyn FnMut() -> bool, viewer: &mut dyn Viewer) {
        self.rejudge_log();
        if let Err(refusal) = self.steer(seconds) {
            self.hand = Hand::default();
            self.tell(refusal);
        }
        let stop = self.replay_check().map(ReplayCheck::end);
        let advance = |lead: &mut Timeline| self.transport.advance(lead, seconds, stop, has_time, viewer);
        if let Err(error) = self.work.recording.drive(advance) {
            self.report(Cause::Run, error);
        }
        self.messages.extend(self.transport.lookout.take_incidents().map(Message::Incident));
        let unanswered = self.work.recording.check.as_mut().filter(|check| !check.has_answer());
        let checked = unanswered.map(|check| check.advance(has_time));
        self.place_is_stale |= checked.is_some() && self.replay_check().is_some_and(ReplayCheck::has_answer);
        match checked {
            Some(Ok(Some(difference))) if !self.is_paused() || self.tick() == self.end() => self.seek(difference),
            Some(Err(error)) => {
                self.work.recording.check = None;
                self.report(Cause::Run, format!("This replay cannot be checked: {error}"));
            }
            _ => {}
        }
        self.export_replays(has_time);
    }

    pub fn toggle_pause(&mut self) {
        self.transport.set_paused(!self.is_paused());
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.transport.speed = speed.clamp(MIN_SPEED, MAX_SPEED);
        self.place_is_stale = true;
    }

    /// Pauses at a tick, which may be the one just past the end.
    pub fn seek(&mut self, tick: u64) {
        if !self.hand.is_empty() {
            self.finish_step();
        }
        self.transport.set_paused(true);
        self.go_to(tick.min(self.end() + 1));
    }

    /// Goes back to the start. Whatever was built or typed on the way is then so from the start.
    pub fn rewind(&mut self) -> Result<(), Refusal> {
        self.finish_step();
        if let Some(recording) = self.work.recording.built_from_the_start()? {
            self.play_again(recording, "Rewound with your changes in place.");
        }
        self.seek(0);
        Ok(())
    }

    /// Starts a new play of the scene as built. A log has only the one play, which starts again.
    pub fn restart(&mut self) -> Result<(), Refusal> {
        if self.model().playback().is_some() {
            self.go_to(0);
            return Ok(());
        }
        self.finish_step();
        let recording = self.work.recording.restarted()?;
        self.play_again(recording, "Restarted.");
        Ok(())
    }

    pub fn fire(&mut self, shot: Shot) -> Result<(), Refusal> {
        self.finish_step();
        let fired = self.fire_in_step(shot);
        self.finish_step();
        fired
    }

    /// Runs the whole play again at another tick rate, with each action at the tick nearest to its time. Calls gather
    /// into one undo step, and each works from the play as it was before the first, so that rounding never builds up.
    pub fn set_tick_rate(&mut self, rate: f64) -> Result<(), Refusal> {
        self.refuse_to_change_a_pin()?;
        self.let_go()?;
        let unedited = self.work.history.open_replacement();
        let (original, tick) = unedited.map_or((&self.work.recording, self.tick()), |old| (&old.recording, old.tick));
        let recording = original.at_tick_rate(rate, self.model())?;
        let tick = original.play().tick_at_rate(tick, rate);
        if unedited.is_none() {
            self.finish_step();
            self.set_recording_aside(false);
        }
        self.install(recording, tick);
        Ok(())
    }

    pub fn set_ghosts(&mut self, on: bool) -> Result<(), Refusal> {
        self.place_is_stale = true;
        Ok(self.transport.set_ghosts(on, &self.work.recording)?)
    }

    /// Starts or stops keeping [`scorecards`](Self::scorecards).
    pub fn set_judging(&mut self, on: bool) -> Result<(), Refusal> {
        if !on {
            self.mark_log_stale();
        }
        Ok(self.transport.set_judging(on, &self.work.recording)?)
    }

    fn fire_in_step(&mut self, shot: Shot) -> Result<(), Refusal> {
        self.act_now(|bench| {
            bench.built_scene().validate_shot(&shot).map_err(|_| Refusal::OutsideArena)?;
            bench.perform(Action::Fire(shot))
        })
    }

    /// Lets `act` add to the play at the tick on show. Whatever was played after that tick is first cut off, as part of
    /// the open undo step.
    fn act_now(&mut self, act: impl FnOnce(&mut Self) -> Result<(), Refusal>) -> Result<(), Refusal> {
        self.refuse_to_change_a_pin()?;
        let (tick, cuts) = (self.tick(), self.tick() < self.end());
        let mut lost = 0;
        if cuts {
            self.finish_step();
            self.set_recording_aside(self.work.recording.cut_keeps_scene());
            let kept = self.play().actions_by(tick);
            lost = self.work.recording.cut(tick)?;
            self.transport.forget_after(tick, kept);
        }
        let outcome = act(self);
        match outcome {
            Err(_) if cuts => self.cancel_step()?,
            Ok(()) if lost > 0 => self.tell("The play goes on from here. Undo brings back the rest of it."),
            _ => {}
        }
        self.place_is_stale = true;
        outcome
    }

    /// A pinned log is another engine's run of just this scene. It can follow no shot or edit.
    fn refuse_to_change_a_pin(&self) -> Result<(), Refusal> {
        if self.model().playback().is_some() { Err(Refusal::PinnedLog) } else { Ok(()) }
    }

    /// Starts `recording`, which is of the same scene, in place of the present one.
    fn play_again(&mut self, recording: Recording, news: &str) {
        if self.work.recording.is_worth_keeping() {
            self.set_recording_aside(true);
            self.finish_step();
            self.tell(format!("{news} Undo brings back the play as it was."));
        }
        self.install(recording, 0);
    }

    /// Opens an undo step that brings back the recording as it is now.
    fn set_recording_aside(&mut self, same_scene: bool) {
        let Work { recording, history, selection, .. } = &mut self.work;
        history.open_with(recording.set_aside(self.transport.tick()), selection, same_scene);
    }

    fn install(&mut self, recording: Recording, tick: u64) {
        self.work.recording = recording;
        self.transport.clear_runs();
        self.mark_log_stale();
        self.work.document.mark_edited();
        self.follow_recording(tick);
    }

    /// Sets every run to reach `tick` after a change of lead.
    fn follow_recording(&mut self, tick: u64) {
        self.errors.remove(&Cause::Run);
        if let Err(error) = self.transport.follow(&self.work.recording) {
            self.report(Cause::Run, error);
        }
        self.place_is_stale = true;
        self.go_to(tick);
    }

    fn go_to(&mut self, tick: u64) {
        self.work.recording.drive(|lead| self.transport.go_to(tick, lead));
    }

    fn play(&self) -> &Play {
        self.timeline().play()
    }

    /// The last tick that has been played or asked for.
    fn end(&self) -> u64 {
        self.timeline().end().max(self.tick())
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

    fn tell(&mut self, news: impl Display) {
        self.messages.push(Message::News(news.to_string()));
    }

    fn report(&mut self, cause: Cause, error: impl Display) {
        self.errors.insert(cause, error.to_string());
    }
}
