//! From text to a replay.

mod lines;
mod log;

use std::ops::Range;

use super::corrections::rules_of;
use super::{Play, Record, Replay, SIGNATURE, Survivor, VERSION};
use crate::diagnostic::{Complaint, Diagnostic};
use crate::model::{LogPlayback, ModelSpec};
use crate::scene::format::{SpannedError, read_inline};
use crate::scene::limits::MAX_TICKS;
use crate::scene::{Choice, ControlKey, Edit, Item, Keys, Kind, Scene};
use crate::sim::{Action, PlayerInput, Summary};
use crate::world::{Drive, EventKind, Placement};
use lines::{Line, Lines, is_heading};

const RESTORE: &str = "restore the file from version control, or record it again";

impl Replay {
    /// Reads a replay's file. `origin` is its name, for errors.
    pub fn from_text(text: &str, origin: &str) -> Result<Self, Diagnostic> {
        Self::from_text_with(text, origin, &[])
    }

    /// The same, for a replay that may have been recorded under one of your `custom` models, which it knows by name.
    pub fn from_text_with(text: &str, origin: &str, custom: &[ModelSpec]) -> Result<Self, Diagnostic> {
        let locate = |(complaint, span): SpannedError| complaint.at(origin, text, span);
        let mut lines = Lines { text, read: 0 };
        let (model, engine, ticks) = header(&mut lines, custom).map_err(locate)?;
        let scene = Scene::from_toml_within(text, lines.scene().map_err(locate)?, origin)?;
        outcome(&mut lines, Play::new(scene, model, ticks), engine).map_err(locate)
    }
}

fn header(lines: &mut Lines<'_>, custom: &[ModelSpec]) -> Result<(ModelSpec, String, u64), SpannedError> {
    check_version(lines)?;
    if !lines.text.lines().rev().any(|line| is_heading(line, "end")) {
        let end = lines.text.trim_end().len();
        return Err((Complaint::new("the replay is truncated: it stops before `== end ==`", RESTORE), end..end));
    }
    let mut model = lines.labelled("model")?;
    let name = model.name("a model")?;
    let engine = lines.labelled("engine")?.rest().into();
    let ticks = lines.labelled("ticks")?.only(|line| line.whole_up_to("a number of ticks", MAX_TICKS))?;
    let built = match lines.script()? {
        // The rows come last, and are filled in then.
        None if name == "trace" => Ok(ModelSpec::playing(LogPlayback::new(Default::default(), None))),
        script => ModelSpec::stored(&name, script.as_deref(), custom),
    };
    Ok((built.map_err(|error| (Complaint::new(error.0, RESTORE), model.span()))?, engine, ticks))
}

fn check_version(lines: &mut Lines<'_>) -> Result<(), SpannedError> {
    if !Replay::is_replay(lines.text) {
        let problem = format!("this is not a replay: it does not start with `{SIGNATURE}`");
        return Err((Complaint::new(problem, "make one with `carom record SCENE -o FILE`"), 0..lines.text.len()));
    }
    let mut line = lines.labelled("carom")?;
    line.word();
    match line.number::<u64>("the format's version")? {
        0 => Err(line.fault("the format's version")),
        version if version <= VERSION.into() => Ok(()),
        version => {
            let problem =
                format!("the replay is version {version}, newer than this carom, which reads up to {VERSION}");
            Err((Complaint::new(problem, "upgrade carom"), line.span()))
        }
    }
}

fn outcome(lines: &mut Lines<'_>, mut play: Play, engine: String) -> Result<Replay, SpannedError> {
    let ticks = play.ticks;
    // A spin of 0 is left out, and under older rules so was any other.
    let unwritten = rules_of(&engine).is_some_and(|rules| rules >= 3).then_some(0.0);
    let spin = |line: &mut Line<'_>| if line.is_done() { Ok(unwritten) } else { line.real().map(Some) };
    play.actions = lines.section("actions", |line, last: Option<&(u64, _)>| {
        Ok((line.tick(last.map_or(0, |last| last.0), ticks)?, line.action()?))
    })?;
    let events = lines.section("events", |line, last: Option<&Record>| {
        Ok(Record {
            tick: line.tick(last.map_or(1, |last| last.tick), ticks)?,
            missile: line.number("a missile's id")?,
            kind: line.choice("a kind of event", EventKind::CHOICES)?,
            object: line.name("an object's name")?.into(),
            time: line.real()?,
            position: line.pair()?,
            velocity: line.pair()?,
            spin: spin(line)?,
        })
    })?;
    let survivors = lines.section("missiles", |line, last: Option<&Survivor>| {
        let missile = line.number("a missile's id")?;
        if last.is_some_and(|last| last.missile >= missile) {
            return Err(line.fault("a higher id than the one above"));
        }
        Ok(Survivor { missile, position: line.pair()?, velocity: line.pair()?, spin: spin(line)? })
    })?;
    lines.heading("summary")?;
    let mut count = |label| lines.labelled(label)?.only(|line| line.number("a count"));
    let summary =
        Summary { fired: count("fired")?, alive: count("alive")?, bounces: count("bounces")?, ..Summary::default() };
    let has_round = { *lines }.labelled("round").is_ok();
    let round = if has_round { Some(lines.labelled("round")?.rest().into()) } else { None };
    let mut log_format = None;
    if play.model.playback().is_some() {
        log_format = Some(lines.log_format()?);
        play.model = ModelSpec::playing(lines.playback(&play, &events)?);
    }
    lines.heading("end")?;
    match lines.next() {
        Some(extra) => Err((Complaint::new("there is more after `== end ==`", RESTORE), extra.whole)),
        None => Ok(Replay { play, engine, events, survivors, summary, round, log_format }),
    }
}

impl Lines<'_> {
    fn script(&mut self) -> Result<Option<String>, SpannedError> {
        if !{ *self }.next().is_some_and(|line| is_heading(line.all(), "script")) {
            return Ok(None);
        }
        let lines = self.section("script", |line, _| {
            line.rest();
            line.all().trim_start().strip_prefix('|').ok_or_else(|| line.fault("`|` before each line of the script"))
        })?;
        Ok(Some(lines.join("\n")))
    }

    /// The bytes that the scene fills.
    fn scene(&mut self) -> Result<Range<usize>, SpannedError> {
        self.heading("scene")?;
        let start = self.read;
        while self.next_in_section().is_some() {}
        Ok(start..self.read)
    }
}

impl Line<'_> {
    fn table<T: Keys>(&mut self) -> Result<T, SpannedError> {
        read_inline(self.rest()).map_err(|complaint| (complaint, self.span()))
    }

    fn place(&mut self) -> Result<(Kind, usize), SpannedError> {
        Ok((self.choice("reflector, zone, missile or emitter", Kind::CHOICES)?, self.number("an index")?))
    }

    fn item(&mut self, edit: fn(usize, Item) -> Edit) -> Result<Edit, SpannedError> {
        let (kind, index) = self.place()?;
        let item = match kind {
            Kind::Reflector => Item::Reflector(self.table()?),
            Kind::Zone => Item::Zone(self.table()?),
            Kind::Missile => Item::Missile(self.table()?),
            Kind::Emitter => Item::Emitter(self.table()?),
        };
        Ok(edit(index, item))
    }

    fn action(&mut self) -> Result<Action, SpannedError> {
        Ok(match self.word().to_ascii_lowercase().as_str() {
            "fire" => Action::Fire(self.table()?),
            "destroy" => Action::Remove(self.number("a missile's id")?),
            "set" => Action::Set(self.number("a missile's id")?, self.table()?),
            verb @ ("move" | "force") => Action::Drive(Drive {
                reflector: self.number("a reflector's index")?,
                ticks: self.number("a number of ticks")?,
                to: Placement { position: self.pair()?, angle: self.real()? },
                yields: verb == "move",
            }),
            "hit" => {
                Action::Hit { reflector: self.number("a reflector's index")?, missile: self.number("a missile's id")? }
            }
            "release" => Action::Release(self.number("a reflector's index")?),
            "press" => Action::Play(PlayerInput::Press(self.choice("a key", ControlKey::CHOICES)?)),
            "lift" => Action::Play(PlayerInput::Lift(self.choice("a key", ControlKey::CHOICES)?)),
            "point" => Action::Play(PlayerInput::Point(self.pair()?)),
            "strike" => Action::Play(PlayerInput::Strike(self.pair()?)),
            "insert" => Action::Edit(self.item(Edit::Insert)?),
            "replace" => Action::Edit(self.item(Edit::Replace)?),
            "remove" => Action::Edit(self.place().map(|(kind, index)| Edit::Remove(kind, index))?),
            "settings" => Action::Edit(Edit::Settings(self.table()?)),
            _ => {
                return Err(self.fault("an action, such as fire, destroy, move, press, insert or settings"));
            }
        })
    }
}
