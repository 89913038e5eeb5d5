//! The arguments that many commands share: a scene, a model and a number of ticks.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};

use super::{CliResult, find, output};
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::files::read_text;
use crate::game::cascade::daily;
use crate::model::ModelSpec;
use crate::replay::{self, Play, Replay};
use crate::scene::Scene;
use crate::scene::limits::{Interval, MAX_BYTES, MAX_TICKS};
use crate::study::{DEFAULT_TOLERANCE, Engine};
use crate::{gallery, import};

/// Bytes in a `.rhai` file.
const MAX_SCRIPT_BYTES: usize = 1 << 20;

pub(super) const MODEL_HELP: &str = "trigger, swept, rapier, flip, move-and-collide or ray, with any +switches, or a .rhai file \
    [default: the scene's best_model, or trigger]";

pub(super) const ENGINE_HELP: &str = "Your engine, which sets the default tick rate and the trigger's timing: \
    unity, godot, godot-area, box2d, box2d-queued, rapier, chipmunk or matter; or other, or other-late";

/// A scene, `--model` and `--ticks`, to flatten into a command's arguments.
#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// A scene file, a bundled scene's name, or - for standard input
    pub scene: PathBuf,

    #[arg(long, help = MODEL_HELP)]
    model: Option<String>,

    #[command(flatten)]
    length: TicksArg,
}

impl RunArgs {
    pub fn play(&self) -> CliResult<Play> {
        play(scene(&self.scene)?, self.model.as_deref(), self.length.ticks)
    }
}

/// `scene` under the [model] of that name, or else under its own.
pub(super) fn play(scene: Scene, name: Option<&str>, ticks: u64) -> CliResult<Play> {
    let model = name.map_or_else(|| Ok(ModelSpec::of(&scene)), model)?;
    Ok(Play::new(scene, model, ticks))
}

/// `--ticks`, to flatten into a command's arguments.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct TicksArg {
    /// How many ticks to simulate
    #[arg(long, default_value_t = 600, value_name = "N", value_parser = ticks, allow_negative_numbers = true)]
    pub ticks: u64,
}

/// Parses a number of ticks.
pub(super) fn ticks(text: &str) -> Result<u64, String> {
    let ticks = text.parse().ok().filter(|&ticks| ticks <= MAX_TICKS);
    ticks.ok_or_else(|| format!("use a whole number from 0 to {MAX_TICKS}"))
}

/// The text of a file, of standard input for `-`, or of what is [bundled] under that name.
pub(super) fn text(source: &Path, max_bytes: usize) -> CliResult<String> {
    let could_be_a_name = |name: &&str| *name != "-" && !name.contains(['/', '\\', '.']) && !source.is_file();
    match source.to_str().filter(could_be_a_name).map(bundled) {
        Some(Ok(text)) => Ok(text),
        Some(Err(remedy)) if !source.exists() => {
            Err(format!("{}: there is no such file, bundled scene or level; {remedy}", source.display()).into())
        }
        _ => file_text(source, max_bytes),
    }
}

/// The text of a file, or of standard input for `-`, unless it is a level that must be imported first.
pub(super) fn file_text(file: &Path, max_bytes: usize) -> CliResult<String> {
    let text = read_text(file, max_bytes)?;
    let Some(format) = import::Format::of(file, &text) else { return Ok(text) };
    let (name, kind) = (file.display(), format.description());
    Err(format!("{name}: this is {kind}; make a carom scene of it first, with `carom import {name} -o level.toml`")
        .into())
}

/// The text of a bundled scene, level or board, or of a daily board; or else what to try.
pub(super) fn bundled(name: &str) -> Result<String, String> {
    if let Some(date) = daily::date_in(name) {
        return Ok(daily::scene(date?).to_toml());
    }
    gallery::find(name).map(|found| found.source.into()).ok_or_else(|| {
        let names: Vec<_> = gallery::all().map(|bundled| bundled.name).collect();
        did_you_mean(name, &names).unwrap_or_else(|| "`carom scenes` lists the bundled ones".into())
    })
}

/// The scene in a file, on standard input for `-`, or bundled under that name.
pub(super) fn scene(source: &Path) -> CliResult<Scene> {
    scene_in(None, source)
}

/// The same, at the engine's tick rate unless it states its own.
pub(super) fn scene_in(engine: Option<Engine>, source: &Path) -> CliResult<Scene> {
    let (text, origin) = (text(source, MAX_BYTES)?, source.display().to_string());
    if Replay::is_replay(&text) {
        return Err(
            format!("{origin}: this is a replay, not a scene; give it to `verify`, `replay` or `render`").into()
        );
    }
    if text.trim().is_empty() {
        output::note(format_args!("note: {origin} is empty, so the scene is a bare arena"));
    }
    let mut scene = Scene::from_toml(&text, &origin).map_err(|error| not_a_scene(source, &text, error))?;
    let states_rate = || toml_edit::Document::parse(text.as_str()).is_ok_and(|it| it.contains_key("tick_rate"));
    if let Some(engine) = engine.filter(|_| !states_rate()) {
        scene.tick_rate = engine.tick_rate;
    }
    // On a board, such a reflector is the backdrop.
    if let Some((reflector, layer)) = unused_layer(&scene).filter(|_| scene.board.is_none()) {
        let (reflector, layer) = (quoted(reflector), quoted(layer));
        output::note(format_args!("note: {origin}: {reflector} reflects the layer {layer}, which no missile is on"));
    }
    Ok(scene)
}

/// The `error` in reading a file as a scene or, if it is not even meant as one, what it is and where it goes.
pub(super) fn not_a_scene(file: &Path, text: &str, error: Diagnostic) -> Box<dyn Error + Send + Sync> {
    let first_line = text.lines().position(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let is_foreign = error.line() == first_line.map(|index| index + 1) && error.problem().contains("not valid TOML");
    let (name, extension) = (file.display(), file.extension().unwrap_or_default().to_string_lossy().to_lowercase());
    let what = match extension.as_str() {
        "" | "toml" | replay::EXTENSION => return error.into(),
        "rhai" => format!("this is a script, not a scene; give it after a scene, as `--model {name}`"),
        _ if !is_foreign => return error.into(),
        log if find::LOG_EXTENSIONS.contains(&log) => {
            format!(
                "this looks like a log, not a scene; give it after its scene, as `carom compare SCENE --trace {name}`"
            )
        }
        _ => "this is no kind of file that carom reads here; give a scene (.toml), or `carom import` a level".into(),
    };
    format!("{name}: {what}").into()
}

/// The name of a reflector that waits for a layer on which nothing is fired, and that layer: most likely a typing slip.
fn unused_layer(scene: &Scene) -> Option<(&str, &str)> {
    let fired =
        scene.missiles.iter().map(|shot| &shot.layer).chain(scene.emitters.iter().map(|emitter| &emitter.layer));
    let fired: BTreeSet<_> = fired.map(|layer| layer.to_lowercase()).collect();
    scene.reflectors.iter().filter(|_| !fired.is_empty()).find_map(|reflector| {
        let unused = reflector.layers.iter().flatten().find(|layer| !fired.contains(&layer.to_lowercase()))?;
        Some((reflector.name.as_str(), unused.as_str()))
    })
}

/// A model by its name, or the rule in a `.rhai` file.
pub(super) fn model(name: &str) -> CliResult<ModelSpec> {
    let (script, switches) = split_script(name);
    let Some(path) = script else { return Ok(name.parse()?) };
    // Only the file's own name: a replay must not depend on the folder that it was recorded from.
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let plain = ModelSpec::script(&file_name, &read_text(path, MAX_SCRIPT_BYTES)?)?;
    Ok(switches.split('+').skip(1).try_fold(plain, |model, switch| model.with(&switch.trim().to_lowercase()))?)
}

/// The script in a model's name, if it has one, and the switches after it. A path may have a `+` of its own.
pub(super) fn split_script(name: &str) -> (Option<&Path>, &str) {
    let ends = std::iter::once(name.len()).chain(name.rmatch_indices('+').map(|(plus, _)| plus));
    let mut splits = ends.map(|end| (Path::new(&name[..end]), &name[end..]));
    splits.find(|(path, _)| is_script(path)).map_or((None, ""), |(path, switches)| (Some(path), switches))
}

fn is_script(model: &Path) -> bool {
    model.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rhai"))
}

/// Several [models](model), each once, in the order given.
pub(super) fn models(names: &[impl AsRef<str>]) -> CliResult<Vec<ModelSpec>> {
    let mut models = Vec::new();
    for name in names {
        let model = model(name.as_ref().trim())?;
        if !models.contains(&model) {
            models.push(model);
        }
    }
    Ok(models)
}

/// `model`, with the engine's timing if it is a trigger.
pub(super) fn timed(engine: Option<Engine>, model: ModelSpec) -> ModelSpec {
    if let Some(engine) = engine { engine.timing.applied_to(model) } else { model }
}

/// The engine's plain rule, and then the other `models` with its timing.
pub(super) fn models_in(engine: Option<Engine>, models: &[ModelSpec]) -> Vec<ModelSpec> {
    let mut all = Vec::from_iter(engine.map(Engine::plain_rule));
    for model in models.iter().map(|model| timed(engine, model.clone())) {
        if !all.contains(&model) {
            all.push(model);
        }
    }
    all
}

/// A parser of numbers within `bounds`.
pub(super) fn within(bounds: Interval) -> impl Fn(&str) -> Result<f64, String> + Clone {
    let Interval { least, most } = bounds;
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("use a number from {least} to {most}"))
    }
}

/// `--tolerance-deg`, to flatten into a command's arguments.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct ToleranceArg {
    /// The angle error that 95% of bounces must stay within
    #[arg(long = "tolerance-deg", default_value_t = DEFAULT_TOLERANCE, value_name = "DEGREES")]
    #[arg(value_parser = within(Interval::new(0.0, 180.0)), allow_negative_numbers = true)]
    pub degrees: f64,
}
