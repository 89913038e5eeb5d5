//! A capture: a log in JSON lines that says what was there, what moved and what went.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;
use serde_json::{Map, Value};

use super::TraceOptions;
use super::read::{Rows, whole_tick};
use crate::diagnostic::{Complaint, quoted};
use crate::model::Sample;
use crate::scene::format::read_inline;
use crate::scene::limits::{self, Interval};
use crate::scene::{Item, Keys, Scene, Settings};
use crate::study::judge::Terms;

/// The newest version of the format.
const VERSION: u64 = 1;

/// All that a capture holds beside its missiles, in the game's own coordinates.
#[derive(Debug, PartialEq)]
pub(super) struct Capture {
    pub engine: Option<String>,
    pub y_down: bool,
    /// The scene's keys on its first line.
    header: Value,
    /// By tick.
    pub changes: Vec<Change>,
}

/// What one line does to the world.
#[derive(Debug, PartialEq)]
pub(super) struct Change {
    pub tick: u64,
    pub line: u32,
    pub name: Arc<str>,
    pub verb: Verb,
    pub at: Option<DVec2>,
    pub turn: Option<f64>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Verb {
    /// Many share one definition.
    Add(Arc<Definition>),
    Move {
        jumps: bool,
    },
    Remove,
}

/// A reflector or a zone that is added.
#[derive(Debug, PartialEq)]
pub(super) enum Definition {
    /// As a capture gives it, in its own frame.
    Keys { keys: Value, is_zone: bool },
    /// As a pin holds it, with its frame at this place.
    Placed(Box<Item>, DVec2),
}

/// Any line after the first.
#[derive(serde::Deserialize)]
struct Line<'a> {
    tick: Option<f64>,
    #[serde(borrow)]
    missile: Option<Name<'a>>,
    #[serde(borrow)]
    add: Option<Name<'a>>,
    #[serde(borrow, rename = "move")]
    moved: Option<Name<'a>>,
    #[serde(borrow)]
    remove: Option<Name<'a>>,
    pos: Option<DVec2>,
    vel: Option<DVec2>,
    spin: Option<f64>,
    radius: Option<f64>,
    size: Option<DVec2>,
    mass: Option<f64>,
    at: Option<DVec2>,
    turn: Option<f64>,
    #[serde(default)]
    jump: bool,
    reflector: Option<Box<Value>>,
    zone: Option<Box<Value>>,
}

/// A name as text, or as a number.
#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "a name is text or a whole number")]
enum Name<'a> {
    Text(#[serde(borrow)] Cow<'a, str>),
    Number(i64),
}

impl<'a> Name<'a> {
    fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string().into(),
        }
    }
}

/// Reads the lines of a capture into rows and changes.
pub(super) struct CaptureReader {
    pub capture: Capture,
    tick: u64,
    /// Each name that has been used, and whether it is there now. One that is the scene's is neither.
    names: HashMap<Arc<str>, Option<bool>>,
    definitions: HashMap<String, Arc<Definition>>,
    /// By rank: each missile's radius, aspect and mass, as a [`Sample`] has them.
    bodies: Vec<(f64, f32, f32)>,
}

impl CaptureReader {
    /// Starts a capture, if `line` is the first of one.
    pub fn open(line: &str) -> Result<Option<Self>, Complaint> {
        let Ok(mut keys) = serde_json::from_str::<Map<String, Value>>(line) else { return Ok(None) };
        let Some(version) = keys.remove("carom") else { return Ok(None) };
        match version.as_u64() {
            Some(1..=VERSION) => {}
            Some(newer @ 1..) => {
                let problem = format!("the capture is version {newer}, newer than this carom, which reads {VERSION}");
                return Err(Complaint::new(problem, "upgrade carom"));
            }
            _ => return Err(Complaint::new("`carom` is not a version", format!("write \"carom\": {VERSION}"))),
        }
        if !keys.contains_key("tick_rate") {
            return Err(Complaint::new("the first line has no `tick_rate`", "add the physics steps in a second"));
        }
        let engine = keys.remove("engine").map(|it| it.as_str().map_or_else(|| it.to_string(), String::from));
        let y_down = keys.remove("y_down").map_or(Some(false), |it| it.as_bool());
        let y_down = y_down.ok_or_else(|| Complaint::new("`y_down` is not true or false", "leave out the quotes"))?;
        let capture = Capture { engine, y_down, header: keys.into(), changes: Vec::new() };
        capture.settings(TraceOptions::default())?;
        Ok(Some(Self { capture, tick: 0, names: HashMap::new(), definitions: HashMap::new(), bodies: Vec::new() }))
    }

    /// Takes in the line of this `number`. One that is cut short by the end of the file is passed over.
    pub fn read(&mut self, text: &str, number: u32, rows: &mut Rows) -> Result<(), Complaint> {
        if !text.trim_start().starts_with('{') {
            return Ok(());
        }
        let is_ours = || ["\"missile\"", "\"add\"", "\"move\"", "\"remove\""].iter().any(|verb| text.contains(verb));
        let line: Line<'_> = match serde_json::from_str(text) {
            Ok(line) => line,
            Err(error) if !is_ours() || !text.contains("\"tick\"") || error.is_eof() && !text.ends_with('\n') => {
                return Ok(());
            }
            Err(error) => {
                let words = error.to_string();
                let problem = format!("at column {}: {}", error.column(), words.split(" at line").next().unwrap_or(""));
                return Err(Complaint::new(
                    problem,
                    "write one object to a line, with finite numbers and [x, y] pairs",
                ));
            }
        };
        let Line { at, turn, jump, .. } = line;
        let verbs = [&line.missile, &line.add, &line.moved, &line.remove].into_iter().flatten().count();
        let tick = match (verbs, line.tick) {
            (0, _) => return Ok(()),
            (1, Some(tick)) => whole_tick(tick)?,
            (1, None) if line.pos.or(at).is_none() => return Ok(()),
            (1, None) => return Err(Complaint::new("this line has no `tick`", "give every line its tick")),
            _ => return Err(Complaint::new("this line says two things", "give each a line of its own")),
        };
        if tick < std::mem::replace(&mut self.tick, tick) {
            return Err(Complaint::new(format!("the tick goes back to {tick}"), "write each run to a file of its own"));
        }
        let (name, verb) = match line {
            Line { missile: Some(name), pos, vel, spin, radius, size, mass, .. } => {
                let missile = rows.rank(&name.text())?;
                let position = pos.ok_or_else(|| Complaint::new("this missile has no `pos`", "add \"pos\": [x, y]"))?;
                let (radius, aspect, mass) = self.body_of(missile, radius, size, mass)?;
                let spin = spin.map(|spin| within(limits::ANGLE, spin, "spin").map(|()| spin as f32)).transpose()?;
                rows.note_numbers(position, vel);
                let sample =
                    Sample { spin, aspect, mass, jumps: jump, ..Sample::new(tick, missile, position, vel, radius) };
                return rows.push(sample, number);
            }
            Line { add: Some(name), reflector, zone, .. } => (name, Verb::Add(self.definition(reflector, zone)?)),
            Line { moved: Some(name), .. } => (name, Verb::Move { jumps: jump }),
            Line { remove: Some(name), .. } => (name, Verb::Remove),
            _ => return Ok(()),
        };
        within(limits::COORDINATE, at.unwrap_or_default().abs().max_element(), "place")?;
        within(limits::ANGLE, turn.unwrap_or_default(), "turn")?;
        let name = self.follow(&name.text(), &verb)?;
        self.capture.changes.push(Change { tick, line: number, name, verb, at, turn });
        Ok(())
    }

    /// A missile's radius, aspect and mass: those on this line, or else those that it last had.
    fn body_of(
        &mut self,
        missile: u32,
        radius: Option<f64>,
        size: Option<DVec2>,
        mass: Option<f64>,
    ) -> Result<(f64, f32, f32), Complaint> {
        size.map_or(Ok(()), |size| within(limits::SIZE, size.max_element(), "size"))?;
        mass.map_or(Ok(()), |mass| within(limits::MASS, mass, "mass"))?;
        let last = self.bodies.get(missile as usize).copied();
        let boxed = size.map(|size| (size.min_element() / 2.0, (size.x / size.y) as f32));
        let known = boxed.or(radius.map(|radius| (radius, 0.0))).or(last.map(|last| (last.0, last.1)));
        let remedy = "give its first line a \"radius\", or a \"size\": [w, h] if it is a box";
        let (radius, aspect) = known.ok_or_else(|| Complaint::new("this missile has no size", remedy))?;
        let body = (radius, aspect, mass.map(|mass| mass as f32).or(last.map(|last| last.2)).unwrap_or(0.0));
        self.bodies.resize(self.bodies.len().max(missile as usize + 1), body);
        self.bodies[missile as usize] = body;
        Ok(body)
    }

    fn definition(
        &mut self,
        reflector: Option<Box<Value>>,
        zone: Option<Box<Value>>,
    ) -> Result<Arc<Definition>, Complaint> {
        let is_zone = zone.is_some();
        let remedy = "give it either a \"reflector\" or a \"zone\", with a scene's keys in braces";
        let keys = reflector.xor(zone).filter(|keys| keys.is_object());
        let keys = *keys.ok_or_else(|| Complaint::new("this line does not say what it adds", remedy))?;
        let text = format!("{is_zone}{keys}");
        if !self.definitions.contains_key(&text) {
            let definition = Definition::Keys { keys, is_zone };
            definition.item(TraceOptions::default())?;
            self.definitions.insert(text.clone(), definition.into());
        }
        Ok(self.definitions[&text].clone())
    }

    /// Keeps count of what is there, and returns the one copy of `name`.
    fn follow(&mut self, name: &str, verb: &Verb) -> Result<Arc<str>, Complaint> {
        if name.is_empty() || name.chars().count() > limits::NAME {
            return Err(Complaint::new(
                "the name is empty or too long",
                format!("use 1 to {} characters", limits::NAME),
            ));
        }
        let (name, was) = self.names.get_key_value(name).map_or((name.into(), None), |(name, is)| (name.clone(), *is));
        let is = match (verb, was) {
            (Verb::Add(_), Some(true)) => {
                let problem = format!("{} is there already", quoted(&name));
                return Err(Complaint::new(problem, "give each object its own name, or remove it first"));
            }
            (Verb::Move { .. } | Verb::Remove, Some(false)) => {
                return Err(Complaint::new(format!("{} has been removed", quoted(&name)), "add it again first"));
            }
            (Verb::Add(_), _) => Some(true),
            (Verb::Remove, _) => Some(false),
            (Verb::Move { .. }, was) => was,
        };
        self.names.insert(name.clone(), is);
        Ok(name)
    }
}

impl Capture {
    /// One whose physics are all its scene's.
    pub fn of_changes(engine: &str, tick_rate: f64, changes: Vec<Change>) -> Self {
        let (engine, header) = (Some(engine.into()), serde_json::json!({ "tick_rate": tick_rate }));
        Self { engine, y_down: false, header, changes }
    }

    /// The physics that its first line states, in the scene's units.
    pub fn settings(&self, options: TraceOptions) -> Result<Settings, Complaint> {
        read_keys(&self.header, options)
    }
}

impl Definition {
    /// What it defines, in the scene's units, and where that has its frame.
    pub fn item(&self, options: TraceOptions) -> Result<(Item, DVec2), Complaint> {
        let (mut keys, is_zone, mut scene) = match self {
            Self::Keys { keys, is_zone } => (keys.clone(), *is_zone, Scene::default()),
            Self::Placed(item, at) => return Ok(((**item).clone(), *at)),
        };
        keys["name"] = "added".into();
        if let Some([least, most]) = keys["restitution"].as_array().map(Vec::as_slice) {
            within(
                Interval::new(0.0, most.as_f64().unwrap_or(0.0)),
                least.as_f64().unwrap_or(f64::NAN),
                "least restitution",
            )?;
            keys["restitution"] = most.clone();
        }
        // A mirror would turn a one-way wall round.
        if options.flip_y && keys.get("one_way").is_some() {
            let from = keys["from"].take();
            keys["from"] = std::mem::replace(&mut keys["to"], from);
        }
        let item =
            if is_zone { Item::Zone(read_keys(&keys, options)?) } else { Item::Reflector(read_keys(&keys, options)?) };
        if let Item::Reflector(reflector) = &item {
            scene.reflectors.push(reflector.clone());
        }
        scene.validate().map(|()| (item, DVec2::ZERO)).map_err(|invalid| invalid.complaint)
    }

    /// What it says of its restitution, which a game that bounces its own ball has none of.
    pub fn terms(&self) -> Terms {
        let (states_restitution, least_restitution) = match self {
            Self::Keys { keys, .. } => (keys.get("restitution").is_some(), keys["restitution"][0].as_f64()),
            Self::Placed(item, _) => (matches!(&**item, Item::Reflector(it) if it.restitution != 1.0), None),
        };
        Terms { states_restitution, least_restitution, ..Terms::default() }
    }
}

/// Reads a JSON object as a scene's table, with its lengths and angles taken from the log's axes to the scene's.
fn read_keys<T: Keys>(keys: &Value, options: TraceOptions) -> Result<T, Complaint> {
    fn toml(value: &Value, factors: [f64; 2], place: usize) -> Option<toml_edit::Value> {
        Some(match value {
            Value::Number(number) if factors == [1.0; 2] && number.is_i64() => number.as_i64()?.into(),
            Value::Number(number) => (number.as_f64()? * factors[place % 2]).into(),
            Value::Array(list) => {
                list.iter().zip(0..).filter_map(|(value, place)| toml(value, factors, place)).collect()
            }
            Value::String(text) => text.into(),
            Value::Bool(flag) => (*flag).into(),
            Value::Object(keys) => {
                keys.iter().filter_map(|(key, value)| Some((key, toml(value, [1.0; 2], 0)?))).collect()
            }
            Value::Null => return None,
        })
    }
    let factors = |key: &str| match key {
        "center" | "from" | "to" | "points" | "pivot" | "velocity" | "gravity" => options.axes().to_array(),
        "size" | "radius" | "thickness" | "kick" | "exit_speed" | "speed_gain" | "max_speed" | "rolling_resistance" => {
            [options.scale; 2]
        }
        "angle" | "spin" => [options.turning(); 2],
        _ => [1.0; 2],
    };
    let entries = keys.as_object().into_iter().flatten();
    let table: toml_edit::InlineTable =
        entries.filter_map(|(key, value)| Some((key, toml(value, factors(key), 0)?))).collect();
    read_inline(&table.to_string())
}

pub(super) fn within(bounds: Interval, value: f64, what: &str) -> Result<(), Complaint> {
    if (bounds.least..=bounds.most).contains(&value) {
        return Ok(());
    }
    let remedy = format!("keep it from {:e} to {:e} in the scene's units", bounds.least, bounds.most);
    Err(Complaint::new(format!("the {what} comes to {value:e}"), remedy))
}
