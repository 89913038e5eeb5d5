//! A replay as text: one thing to a line, and nothing that changes from one recording to the next.

use std::fmt::{self, Display, Formatter};

use glam::DVec2;

use super::{LogFormat, Play, Record, Replay, SIGNATURE, Spin, Survivor};
use crate::model::{ModelSpec, Sample};
use crate::scene::format::write_inline;
use crate::scene::{Choice, Edit, Item, Keys};
use crate::sim::{Action, PlayerInput, Summary};
use crate::study::{RowTemplate, TraceOptions};
use crate::world::{Drive, Placement};

impl Display for Replay {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_around(out, fmt::from_fn(|out| self.events.iter().try_for_each(|event| writeln!(out, "{event}"))))
    }
}

impl Display for Record {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { tick, missile, kind, object, time, position, velocity, spin } = self;
        write!(
            out,
            "{tick} {missile} {} {} {time:?} {}",
            kind.name(),
            Word(object),
            StateText(*position, *velocity, *spin)
        )
    }
}

impl Replay {
    /// Writes the file, with `event_lines` for its events. They are most of the work, which can so be done beforehand.
    pub(crate) fn write_around(&self, out: &mut impl fmt::Write, event_lines: impl Display) -> fmt::Result {
        let play = &self.play;
        let mut spins = self.events.iter().map(|it| it.spin).chain(self.survivors.iter().map(|it| it.spin));
        let (version, spin) =
            if spins.any(|spin| spin.is_some_and(|spin| spin != 0.0)) { (3, " spin") } else { (1, "") };
        writeln!(out, "{SIGNATURE} {}", play.version().max(version))?;
        writeln!(out, "model {}\nengine {}\nticks {}", Word(&play.model.to_string()), self.engine, play.ticks)?;
        if let Some(source) = play.model.script_source() {
            writeln!(out, "\n== script ==")?;
            source.split('\n').try_for_each(|line| writeln!(out, "|{line}"))?;
        }
        write!(out, "\n== scene ==\n{}", play.scene.to_toml_in_full())?;
        writeln!(out, "\n== actions ==")?;
        play.actions.iter().try_for_each(|(tick, action)| writeln!(out, "{tick} {}", action_text(action)))?;
        writeln!(out, "\n== events ==\n# tick missile kind object time x y vx vy{spin}")?;
        write!(out, "{event_lines}")?;
        writeln!(out, "\n== missiles ==\n# missile x y vx vy{spin}")?;
        for &Survivor { missile, position, velocity, spin } in &self.survivors {
            writeln!(out, "{missile} {}", StateText(position, velocity, spin))?;
        }
        let Summary { fired, alive, bounces, .. } = self.summary;
        writeln!(out, "\n== summary ==\nfired {fired}\nalive {alive}\nbounces {bounces}")?;
        self.round.iter().try_for_each(|round| writeln!(out, "round {round}"))?;
        if let Some(playback) = play.model.playback() {
            write_log(out, &self.log_format(), playback.samples())?;
            playback.engine().map_or(Ok(()), |engine| write_capture(out, engine, playback.samples()))?;
        }
        writeln!(out, "\n== end ==")
    }
}

impl Play {
    /// The oldest version of the format that can hold it.
    fn version(&self) -> u32 {
        let of_action = |(_, action): &(u64, Action)| match action {
            Action::Fire(shot) => shot.version(),
            Action::Edit(Edit::Insert(_, item) | Edit::Replace(_, item)) => match item {
                Item::Reflector(reflector) => reflector.version(),
                Item::Zone(zone) => zone.version(),
                Item::Missile(shot) => shot.version(),
                Item::Emitter(emitter) => emitter.version(),
            },
            Action::Edit(Edit::Settings(settings)) => settings.version(),
            Action::Remove(_) | Action::Edit(Edit::Remove(..)) => 1,
            Action::Set(..) | Action::Drive(_) | Action::Release(_) | Action::Play(_) | Action::Hit { .. } => 3,
        };
        // Version 1 knows neither these models nor these switches.
        let name = self.model.to_string();
        let has_new_switch = name.contains("+late")
            || name.contains("+normal")
            || (name.starts_with("rapier") && name.contains("+substeps"));
        let of_model = if self.model.playback().is_some() || has_new_switch { 2 } else { 1 };
        let is_rival = ModelSpec::RIVALS.iter().any(|rival| rival.base_name() == self.model.base_name());
        let names_engine = self.model.playback().is_some_and(|it| it.engine().is_some());
        let of_model = if name.ends_with("+swept") || is_rival || names_engine { 3 } else { of_model };
        self.actions.iter().map(of_action).fold(self.scene.version().max(of_model), u32::max)
    }
}

fn write_log(out: &mut impl fmt::Write, format: &LogFormat, samples: &[Sample]) -> fmt::Result {
    let TraceOptions { origin, scale, flip_y, missile_radius } = format.options;
    writeln!(out, "\n== log ==\norigin {:?} {:?}\nscale {scale:?}\nflip_y {flip_y}", origin.x, origin.y)?;
    writeln!(
        out,
        "missile_radius {missile_radius:?}\nrow {}",
        Word(format.row.as_ref().map_or("", RowTemplate::as_str))
    )?;
    writeln!(out, "\n== rows ==\n# tick missile radius x y, and vx vy if they were logged")?;
    samples.iter().try_for_each(|&Sample { tick, missile, position, velocity, radius, .. }| match velocity {
        Some(velocity) => writeln!(out, "{tick} {missile} {radius:?} {}", StateText(position, velocity, None)),
        None => writeln!(out, "{tick} {missile} {radius:?} {:?} {:?}", position.x, position.y),
    })
}

/// What only a capture says of its rows, wherever that differs from the missile's row before.
fn write_capture(out: &mut impl fmt::Write, engine: &str, samples: &[Sample]) -> fmt::Result {
    writeln!(out, "\n== capture ==\nengine {}", Word(engine))?;
    writeln!(out, "\n== marks ==\n# tick missile jump, a box's width over its height or 0, mass or 0, and any spin")?;
    let mut latest = std::collections::BTreeMap::new();
    for &Sample { tick, missile, jumps, aspect, mass, spin, .. } in samples {
        if latest.insert(missile, (jumps, aspect, mass, spin)).unwrap_or_default() != (jumps, aspect, mass, spin) {
            let spin = spin.map(|spin| format!(" {spin:?}")).unwrap_or_default();
            writeln!(out, "{tick} {missile} {jumps} {aspect:?} {mass:?}{spin}")?;
        }
    }
    Ok(())
}

fn action_text(action: &Action) -> String {
    let item_text = |verb: &str, index: &usize, item: &Item| {
        let table = match item {
            Item::Reflector(reflector) => write_inline(reflector),
            Item::Zone(zone) => write_inline(zone),
            Item::Missile(shot) => write_inline(shot),
            Item::Emitter(emitter) => write_inline(emitter),
        };
        format!("{verb} {} {index} {table}", item.kind().word())
    };
    match action {
        Action::Fire(shot) => format!("fire {}", write_inline(shot)),
        Action::Remove(missile) => format!("destroy {missile}"),
        Action::Set(missile, shot) => format!("set {missile} {}", write_inline(shot)),
        Action::Drive(Drive { reflector, to: Placement { position, angle }, ticks, yields }) => {
            let verb = if *yields { "move" } else { "force" };
            format!("{verb} {reflector} {ticks} {} {} {angle}", position.x, position.y)
        }
        Action::Hit { reflector, missile } => format!("hit {reflector} {missile}"),
        Action::Release(reflector) => format!("release {reflector}"),
        Action::Play(PlayerInput::Press(key)) => format!("press {}", key.word()),
        Action::Play(PlayerInput::Lift(key)) => format!("lift {}", key.word()),
        Action::Play(PlayerInput::Point(at)) => format!("point {} {}", at.x, at.y),
        Action::Play(PlayerInput::Strike(velocity)) => format!("strike {} {}", velocity.x, velocity.y),
        Action::Edit(Edit::Insert(index, item)) => item_text("insert", index, item),
        Action::Edit(Edit::Replace(index, item)) => item_text("replace", index, item),
        Action::Edit(Edit::Remove(kind, index)) => format!("remove {} {index}", kind.word()),
        Action::Edit(Edit::Settings(settings)) => format!("settings {}", write_inline(settings)),
    }
}

/// A name: bare if it is one plain word, and otherwise a JSON string.
struct Word<'a>(&'a str);

impl Display for Word<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let is_plain = !self.0.is_empty() && self.0.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"');
        if is_plain { out.write_str(self.0) } else { serde_json::Value::from(self.0).fmt(out) }
    }
}

/// A position, a velocity and any spin, in the fewest digits that give back the same bits.
struct StateText(DVec2, DVec2, Spin);

impl Display for StateText {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} {:?} {:?} {:?}", self.0.x, self.0.y, self.1.x, self.1.y)?;
        self.2.filter(|&spin| spin != 0.0).map_or(Ok(()), |spin| write!(out, " {spin:?}"))
    }
}
