//! A user's rule, written in Rhai.

mod library;
mod meter;

use std::sync::Arc;

use glam::DVec2;
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Map, Position, Scope};

use super::recipe::{Description, Recipe, Switch};
use super::timing::Timing;
use super::{Contact, Model, ModelError, Response, Rule};
use crate::diagnostic::Complaint;
use crate::scene::{Choice, Reflector};
use crate::shape::{Field, Shape, ShapeKey};
use crate::world::{Budget, Missile, World};

/// The function that a script must define.
const ENTRY: &str = "bounce";
/// Bytes of source, wherever it comes from: a replay may be far larger.
const MAX_BYTES: usize = 1 << 20;
/// The largest speed or coordinate that a script may return: ten times what a scene may hold.
const LARGEST: f64 = 1e10;

const RETURNS: &str = "return a vector, `#{ velocity: v, position: p }`, or `()` for no bounce";

/// A script as the rule for a bounce.
#[derive(Clone, PartialEq)]
pub(super) struct Scripted {
    script: Arc<Script>,
    timing: Timing,
}

impl Scripted {
    pub fn new(script: Script) -> Self {
        Self { script: script.into(), timing: Timing::default() }
    }

    pub fn source(&self) -> &str {
        &self.script.source
    }
}

impl Recipe for Scripted {
    fn name(&self) -> &str {
        &self.script.name
    }

    fn switches(&mut self) -> Vec<Switch<'_>> {
        self.timing.switches()
    }

    fn describe(&self) -> Description {
        Description::DEFAULT
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        self.timing.build(self.script.clone())
    }
}

/// A compiled script.
pub(super) struct Script {
    name: String,
    source: String,
    engine: Engine,
    ast: AST,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.source) == (&other.name, &other.source)
    }
}

impl Script {
    pub fn compile(name: &str, source: &str) -> Result<Self, ModelError> {
        if source.len() > MAX_BYTES {
            return Err(ModelError(format!("{name}: the script is larger than the limit of 1 MB; make it shorter")));
        }
        let engine = library::engine(source);
        let mut script = Self { name: name.into(), source: source.into(), engine, ast: AST::empty() };
        script.ast = script.engine.compile(source).map_err(|error| {
            let line = source.lines().nth(error.1.line().unwrap_or(1).saturating_sub(1)).unwrap_or_default();
            let complaint = if line.contains("curry(") {
                Complaint::new("a rule may not use `curry`", "use a closure, as in `|x| f(a, x)`")
            } else {
                Complaint::new(error.0.to_string(), "a rule is written in Rhai: see rhai.rs/book")
            };
            script.error(error.1, complaint)
        })?;
        if !script.ast.iter_functions().any(|function| function.name == ENTRY && function.params.len() == 1) {
            let remedy = format!("define `fn {ENTRY}(contact) {{ ... }}`");
            return Err(script.error(script.entry_position(), Complaint::new("the script has no rule", remedy)));
        }
        Ok(script)
    }

    fn error(&self, position: Position, complaint: Complaint) -> ModelError {
        ModelError(complaint.on_line(&self.name, &self.source, position.line().unwrap_or(1)).to_string())
    }

    /// Where the entry's `fn` is in the source.
    fn entry_offset(&self) -> Option<usize> {
        let starts_line =
            |offset: usize| self.source[..offset].rsplit('\n').next().is_some_and(|it| it.trim().is_empty());
        let names_entry = |offset: usize| {
            let name = self.source[offset + "fn".len()..].split('(').next();
            name.is_some_and(|name| name.trim() == ENTRY)
        };
        self.source
            .match_indices("fn")
            .map(|(offset, _)| offset)
            .find(|&offset| starts_line(offset) && names_entry(offset))
    }

    /// The line on which the entry is defined, or else the first: where a fault with no place of its own belongs.
    fn entry_position(&self) -> Position {
        let line = 1 + self.source[..self.entry_offset().unwrap_or(0)].matches('\n').count();
        Position::new(u16::try_from(line).unwrap_or(u16::MAX), 0)
    }

    /// Where a call ran past a limit. Rhai forgets that as the error leaves a function, so this runs the entry's body
    /// again as a plain block, on the same lines.
    fn overrun_position(&self, contact: &Contact<'_>) -> Option<Position> {
        let (before, entry) = self.source.split_at(self.entry_offset()?);
        let (signature, body) = entry.split_once(')')?;
        let mut scope = Scope::new();
        scope.push(signature.split_once('(')?.1.trim(), describe(contact));
        let error =
            meter::metered(scope, |scope| self.engine.run_with_scope(scope, &format!("{before}{body}"))).err()?;
        Some(error.position()).filter(|position| !position.is_none())
    }

    /// Reports a failure at its innermost place.
    fn failure(&self, mut error: EvalAltResult, outer: Position, contact: &Contact<'_>) -> ModelError {
        let position = Some(error.take_position()).filter(|position| !position.is_none()).unwrap_or(outer);
        let cause = match error {
            EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => return self.failure(*inner, position, contact),
            EvalAltResult::ErrorRuntime(thrown, _) | EvalAltResult::ErrorTerminated(thrown, _) => thrown.to_string(),
            other => other.to_string(),
        };
        let Contact { missile: Missile { id, position: place, velocity, .. }, time, .. } = *contact;
        let object = contact.world.object_name(contact.object());
        let case = format!("missile {id} met {object} at {time:.3} s, at {place:.3} with velocity {velocity:.3}");
        self.error(position, Complaint::new(cause, case))
    }
}

impl Rule for Script {
    fn sees_edges(&self) -> bool {
        true
    }

    fn respond(&self, contact: &Contact<'_>, budget: &mut Budget) -> Result<Option<Response>, ModelError> {
        let options = CallFnOptions::new().eval_ast(true).rewind_scope(false);
        let call = |scope: &mut Scope<'_>| {
            self.engine.call_fn_with_options::<Dynamic>(options, scope, &self.ast, ENTRY, (describe(contact),))
        };
        let returned = meter::metered(Scope::new(), call);
        budget.spend(meter::last_work());
        returned.and_then(|returned| Ok(read_response(returned, contact)?)).map_err(|error| {
            let overrun = error.is_system_exception().then(|| self.overrun_position(contact)).flatten();
            self.failure(*error, overrun.unwrap_or_else(|| self.entry_position()), contact)
        })
    }
}

fn map<const N: usize>(entries: [(&str, Dynamic); N]) -> Map {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// The script's argument.
fn describe(contact: &Contact<'_>) -> Map {
    let Contact { missile, nearest, .. } = *contact;
    let about_missile = map([
        ("id", i64::from(missile.id).into()),
        ("radius", missile.radius.into()),
        ("mass", missile.mass.into()),
        ("layer", contact.world.layer_name(missile.layer).into()),
    ]);
    let about_reflector = match contact.index {
        Contact::EDGE => describe_edge(contact),
        index => describe_reflector(&contact.world.reflector(index), contact.time),
    };
    map([
        ("position", Dynamic::from(missile.position)),
        ("velocity", Dynamic::from(missile.velocity)),
        ("aim", Dynamic::from(nearest.aim)),
        ("normal", Dynamic::from(nearest.normal)),
        ("depth", (missile.radius - nearest.distance).into()),
        ("surface_velocity", Dynamic::from(contact.surface_velocity)),
        ("time", contact.time.into()),
        ("dt", contact.dt.into()),
        ("missile", about_missile.into()),
        ("reflector", about_reflector.into()),
    ])
}

/// An arena's edge, as the point of it that is touched, so that a rule which is written for circles mirrors there.
fn describe_edge(contact: &Contact<'_>) -> Map {
    let shape = Shape::Circle { center: contact.nearest.aim, radius: 0.0 };
    let restitution = contact.world.scene().edge_restitution;
    describe_reflector(&Reflector { restitution, ..Reflector::new("arena", shape) }, 0.0)
}

/// A reflector as it stands at `time`, under the scene format's keys.
fn describe_reflector(reflector: &Reflector, time: f64) -> Map {
    let mut shape = reflector.posed(reflector.pose(time), reflector.motion().angle(time) % 360.0);
    let entry = |ShapeKey { name, field, .. }| {
        let value = match field {
            Field::Point(pair) | Field::Size(pair) => Dynamic::from(*pair),
            Field::Length(number) | Field::Angle(number) | Field::Span(number) => (*number).into(),
            Field::Sides(sides) => i64::from(*sides).into(),
            Field::Flag(flag) => (*flag).into(),
            Field::Points(points) => Dynamic::from(library::Corners(points.0.clone())),
        };
        (name.into(), value)
    };
    let mut keys: Map = shape.keys().into_iter().map(entry).collect();
    keys.extend(map([
        ("name", reflector.name.as_str().into()),
        ("shape", shape.shape().kind().word().into()),
        ("center", Dynamic::from(shape.shape().pivot())),
        ("thickness", reflector.thickness.into()),
        ("restitution", reflector.restitution.into()),
    ]));
    keys
}

fn read_response(returned: Dynamic, contact: &Contact<'_>) -> Result<Option<Response>, String> {
    if returned.is_unit() {
        return Ok(None);
    }
    let mut response = Response { position: contact.missile.position, velocity: contact.missile.velocity };
    if returned.is_map() {
        for (key, value) in returned.cast::<Map>() {
            match key.as_str() {
                "velocity" => response.velocity = read_vector(value, &key)?,
                "position" => response.position = read_vector(value, &key)?,
                _ => return Err(format!("`{ENTRY}` returned the unknown key `{key}`: {RETURNS}")),
            }
        }
    } else {
        response.velocity = read_vector(returned, "velocity")?;
    }
    Ok(Some(response))
}

fn read_vector(value: Dynamic, role: &str) -> Result<DVec2, String> {
    match value.try_cast_result::<DVec2>() {
        Ok(vector) if vector.abs().cmple(DVec2::splat(LARGEST)).all() => Ok(vector),
        Ok(vector) => Err(format!("`{ENTRY}` returned the {role} {vector}: keep it within {LARGEST:e}")),
        Err(other) => Err(format!("`{ENTRY}` returned a {} as the {role}: {RETURNS}", other.type_name())),
    }
}

#[cfg(test)]
mod tests;
