//! `carom compare`.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use glam::DVec2;

use super::destination::{Destination, FileKind};
use super::output::Format;
use super::progress::ProgressMeter;
use super::{CHECK_FAILED, CliResult, input, output};
use crate::export::report;
use crate::files::{stream, text_start};
use crate::model::{Family, ModelSpec};
use crate::replay::LogFormat;
use crate::scene::{Scene, limits};
use crate::study::{Comparison, ComparisonSetup, Engine, FaultKind, RowTemplate, Trace, TraceOptions};

const EXAMPLES: &str = "\
Examples:
  carom compare my.toml --report my.html
  carom compare game.jsonl
  carom compare rules.toml --trace game.jsonl --fail-on any
  carom compare my.toml --models trigger,trigger+rewind,my_rule.rhai --fail-on tunnelled,stuck
  carom compare my.toml --trace godot.csv --origin 640,360 --scale 0.025 --flip-y
  carom compare my.toml --trace unity.log --engine unity --row 'Ball position: ({x}, {y}, {_})'";

const DEFAULT_TICKS: u64 = 600;

/// Judge models, or a game's log, bounce by bounce against the exact one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scene file, a bundled scene's name, a game's capture, or - for standard input
    scene: PathBuf,

    /// Models with any +switches, or .rhai files [default: trigger,swept,rapier; with --trace, none]
    #[arg(long, alias = "model", value_delimiter = ',', value_name = "A,B")]
    models: Vec<String>,

    #[arg(long, value_name = "E", help = input::ENGINE_HELP)]
    engine: Option<Engine>,

    /// The yardstick: swept or rapier
    #[arg(long, default_value = "swept", value_name = "MODEL", value_parser = reference)]
    reference: ModelSpec,

    /// How many ticks to simulate [default: 600; with --trace, all of the log]
    #[arg(long, value_name = "N", value_parser = input::ticks, allow_negative_numbers = true)]
    ticks: Option<u64>,

    #[command(flatten)]
    tolerance: input::ToleranceArg,

    /// Exit with 1 if any model has one of these: tunnelled, wrong_way, stuck, double, wrong_speed,
    /// wrong_angle, off_course, zone_missed, zone_phantom, any
    #[arg(long, value_delimiter = ',', value_name = "FAULTS", value_parser = fault_kinds)]
    fail_on: Vec<&'static [FaultKind]>,

    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Also write a self-contained web page
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    log: TraceArgs,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "A log from another engine")]
pub(super) struct TraceArgs {
    /// A capture, or a table or JSON lines with tick or time, missile, x, y and optionally vx, vy, radius
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArgs,
}

/// How to read a log. The command must have an argument with the id `trace`.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "A log from another engine")]
pub(super) struct FormatArgs {
    /// Read the lines that fit this and skip the rest, as in 'Ball position: ({x}, {y}, {_})'
    #[arg(long, value_name = "TEMPLATE", requires = "trace", allow_hyphen_values = true)]
    row: Option<RowTemplate>,

    /// In the scene's units, where the log gives none [default: that of the scene's missiles, or 0.1]
    #[arg(long, value_name = "R", requires = "trace", value_parser = input::within(limits::SIZE))]
    missile_radius: Option<f64>,

    /// Multiply the log's lengths by this: 0.01 for 100 pixels to a unit [default: the scene's [trace], or 1]
    #[arg(long, value_name = "FACTOR", requires = "trace", value_parser = input::within(limits::SIZE))]
    scale: Option<f64>,

    /// The log's y points down; --flip-y=false overrides the scene's [trace]
    #[arg(long, value_name = "BOOL", requires = "trace")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    flip_y: Option<bool>,

    /// Where the arena's centre is in the log's coordinates [default: the scene's [trace], or 0,0]
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "trace", allow_hyphen_values = true)]
    origin: Option<DVec2>,
}

pub(super) fn run(args: Args) -> CliResult {
    let inputs = args.models.iter().map(Path::new).chain([args.scene.as_path()]).chain(args.log.trace.as_deref());
    let page = args.report.as_ref().map(|path| Destination::new(path, FileKind::Html, inputs)).transpose()?;
    let (scene, trace) = args.log.read_with(&args.scene, args.engine)?;
    let mut asked = input::models(&args.models)?;
    let is_bare = trace.as_ref().is_some_and(Trace::is_capture) && scene.missiles.len() + scene.emitters.len() == 0;
    if is_bare && !asked.is_empty() {
        return Err(
            "a capture has no shots for a model to fly; leave out --models, or name a scene that has some".into()
        );
    }
    if asked.is_empty() && trace.is_none() {
        asked = ModelSpec::BUILT_IN.into();
        asked.extend(Some(ModelSpec::of(&scene)).filter(|own| !asked.contains(own)));
    }
    let models = input::models_in(args.engine.filter(|_| !is_bare), &asked);
    let ticks = args.ticks.or(trace.as_ref().map(Trace::last_tick)).unwrap_or(DEFAULT_TICKS);
    let setup = ComparisonSetup { scene, ticks, reference: args.reference, tolerance: args.tolerance.degrees };
    let mut comparison = judge_all(setup, trace.as_ref(), &models)?;
    comparison.engine = args.engine;

    match args.format {
        Format::Text => output::print(|out| Ok(write!(out, "{comparison}")?))?,
        Format::Json => output::print_json(&comparison.to_json())?,
    }
    if let Some(page) = page {
        comparison.picture = trace.and_then(|trace| trace.picture(&comparison.setup.scene));
        page.write(report::of_comparison(&comparison, comparison.sweep_around().as_ref()))?;
    }
    for verdict in comparison.verdicts() {
        verdict
            .mishaps
            .sentences()
            .for_each(|it| output::note(format_args!("warning: under {}, {it}", verdict.name())));
    }
    let failing = args.fail_on.concat();
    if !failing.is_empty() && comparison.is_untested() {
        output::note(format_args!("note: {}", comparison.nothing_judged()));
    }
    let mut status = ExitCode::SUCCESS;
    // An engine's plain rule is always shown, but fails the run only if it was asked for.
    let asked: Vec<_> = asked.into_iter().map(|model| input::timed(args.engine, model)).collect();
    for verdict in comparison.verdicts().iter().filter(|it| it.model.as_ref().is_none_or(|it| asked.contains(it))) {
        for (kind, count) in verdict.faults.kinds().filter(|(kind, _)| failing.contains(kind)) {
            output::note(format_args!("failed: {} has {count} {kind}", verdict.name()));
            status = CHECK_FAILED.into();
        }
    }
    Ok(status)
}

fn judge_all(setup: ComparisonSetup, trace: Option<&Trace>, models: &[ModelSpec]) -> CliResult<Comparison> {
    let progress = ProgressMeter::new(setup.ticks * (models.len() + usize::from(trace.is_some())) as u64);
    let mut verdicts = Vec::from_iter(trace.map(|trace| trace.judge(&setup, || progress.advance())).transpose()?);
    // One after another, so that none is timed while another runs.
    for model in models {
        verdicts.push(setup.judge(model, || progress.advance())?);
    }
    Ok(Comparison::new(setup, verdicts))
}

/// Whether a file, or what standard input has ready, starts as a capture does.
pub(super) fn is_capture(source: &Path) -> bool {
    let ready = || String::from_utf8_lossy(std::io::stdin().lock().fill_buf().unwrap_or_default()).into_owned();
    if source == Path::new("-") {
        Trace::starts_capture(&ready())
    } else {
        source.is_file() && Trace::starts_capture(&text_start(source))
    }
}

impl TraceArgs {
    /// The scene that `source` names and the log that `--trace` does, or an empty scene and the capture in `source`.
    pub fn read_with(&self, source: &Path, engine: Option<Engine>) -> CliResult<(Scene, Option<Trace>)> {
        if !is_capture(source) {
            // A game that fails to start leaves an empty file, which would pass as a scene.
            if source.is_file() && source.extension().is_some_and(|it| it == "jsonl" || it == "ndjson") {
                let remedy = "start it with {\"carom\": 1, \"tick_rate\": 60}, or give a scene and `--trace`";
                return Err(format!("{}: this is not a capture; {remedy}", source.display()).into());
            }
            let scene = input::scene_in(engine, source)?;
            return self.read(&scene).map(|trace| (scene, trace));
        }
        if self.trace.is_some() {
            let remedy = "make rules of it with `carom fit`, and hold the other log against those";
            return Err(format!("{}: this is a capture, not a scene; {remedy}", source.display()).into());
        }
        let scene = Scene::from_toml("", &source.display().to_string())?;
        self.read_from(source, &scene).map(|trace| (scene, Some(trace)))
    }

    /// The log that `--trace` names, lined up with `scene`.
    pub fn read(&self, scene: &Scene) -> CliResult<Option<Trace>> {
        self.trace.as_ref().map(|path| self.read_from(path, scene)).transpose()
    }

    /// Another log, read in the same way.
    pub fn read_from(&self, path: &Path, scene: &Scene) -> CliResult<Trace> {
        self.read_like(path, &LogFormat::of(scene))
    }

    /// A log, read in the `usual` way but for the flags that are given.
    pub fn read_like(&self, path: &Path, usual: &LogFormat) -> CliResult<Trace> {
        self.format.read_like(path, usual)
    }
}

impl FormatArgs {
    /// A log, read in the `usual` way but for the flags that are given.
    pub fn read_like(&self, path: &Path, usual: &LogFormat) -> CliResult<Trace> {
        let (row, usual) = (self.row.as_ref().or(usual.row.as_ref()), usual.options);
        let options = TraceOptions {
            missile_radius: self.missile_radius.unwrap_or(usual.missile_radius),
            scale: self.scale.unwrap_or(usual.scale),
            flip_y: self.flip_y.unwrap_or(usual.flip_y),
            origin: self.origin.unwrap_or(usual.origin),
        };
        Ok(Trace::read(stream(path)?, &path.display().to_string(), row, options)?)
    }
}

fn reference(name: &str) -> Result<ModelSpec, &'static str> {
    let model = name.parse().ok().filter(|model: &ModelSpec| model.describe().family != Family::Rule);
    model.ok_or("use swept or rapier")
}

/// The faults that one word of `--fail-on` stands for.
fn fault_kinds(word: &str) -> Result<&'static [FaultKind], String> {
    if ["any", "all"].iter().any(|all| word.eq_ignore_ascii_case(all)) {
        return Ok(&FaultKind::ALL);
    }
    let index = word.parse::<FaultKind>()? as usize;
    Ok(&FaultKind::ALL[index..=index])
}

fn point(text: &str) -> Result<DVec2, String> {
    let (x, y) = text.split_once(',').ok_or("give two numbers, as in 640,360")?;
    let coordinate = input::within(limits::COORDINATE);
    Ok(DVec2::new(coordinate(x)?, coordinate(y)?))
}
