//! A replay as text: one thing to a line, and nothing that changes from one recording to the next.

use std::fmt::{self, Display, Formatter};

use glam::DVec2;

use super::{Record, Replay, SIGNATURE, Survivor, VERSION};
use crate::scene::format::{Choice, write_inline};
use crate::scene::{Edit, Item};
use crate::sim::{Action, Summary};

impl Display for Replay {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_around(out, fmt::from_fn(|out| self.events.iter().try_for_each(|event| writeln!(out, "{event}"))))
    }
}

impl Display for Record {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { tick, missile, kind, object, time, position, velocity } = self;
        write!(out, "{tick} {missile} {} {} {time:?} {}", kind.name(), Word(object), StateText(*position, *velocity))
    }
}

impl Replay {
    /// Writes the file, with `event_lines` for its events. They are most of the work, which can so be done beforehand.
    pub fn write_around(&self, out: &mut impl fmt::Write, event_lines: impl Display) -> fmt::Result {
        let play = &self.play;
        writeln!(out, "{SIGNATURE} {VERSION}")?;
        writeln!(out, "model {}\nengine {}\nticks {}", Word(&play.model.to_string()), self.engine, play.ticks)?;
        if let Some(source) = play.model.script_source() {
            writeln!(out, "\n== script ==")?;
            source.split('\n').try_for_each(|line| writeln!(out, "|{line}"))?;
        }
        write!(out, "\n== scene ==\n{}", play.scene.to_toml_in_full())?;
        writeln!(out, "\n== actions ==")?;
        play.actions.iter().try_for_each(|(tick, action)| writeln!(out, "{tick} {}", action_text(action)))?;
        writeln!(out, "\n== events ==\n# tick missile kind object time x y vx vy")?;
        write!(out, "{event_lines}")?;
        writeln!(out, "\n== missiles ==\n# missile x y vx vy")?;
        for &Survivor { missile, position, velocity } in &self.survivors {
            writeln!(out, "{missile} {}", StateText(position, velocity))?;
        }
        let Summary { fired, alive, bounces, .. } = self.summary;
        writeln!(out, "\n== summary ==\nfired {fired}\nalive {alive}\nbounces {bounces}\n\n== end ==")
    }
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

/// A position and a velocity, in the fewest digits that give back the same bits.
struct StateText(DVec2, DVec2);

impl Display for StateText {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} {:?} {:?} {:?}", self.0.x, self.0.y, self.1.x, self.1.y)
    }
}
