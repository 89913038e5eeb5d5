//! `carom compare`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use glam::DVec2;
use serde_json::{Value, json};

use super::output::Format;
use super::progress::ProgressMeter;
use super::{CHECK_FAILED, CliResult, input, output};
use crate::export::report;
use crate::files::{read_text, write_atomically};
use crate::model::{Family, ModelSpec};
use crate::scene::limits;
use crate::study::{Comparison, ComparisonSetup, Fault, FaultKind, Trace, TraceOptions, Verdict};

const EXAMPLES: &str = "\
Examples:
  carom compare my.toml --report my.html
  carom compare my.toml --models trigger,trigger+rewind,my_rule.rhai --fail-on tunnelled,stuck
  carom compare my.toml --trace godot.csv --origin 640,360 --scale 0.025 --flip-y";

const DEFAULT_TICKS: u64 = 600;

/// Judge models bounce by bounce against the exact one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scene file, a bundled scene's name, or - for standard input
    scene: PathBuf,

    /// Models with any +switches, or .rhai files [default: trigger,swept,rapier; with --trace, none]
    #[arg(long, alias = "model", value_delimiter = ',', value_name = "A,B")]
    models: Vec<String>,

    /// The yardstick: swept or rapier
    #[arg(long, default_value = "swept", value_name = "MODEL", value_parser = reference)]
    reference: ModelSpec,

    /// How many ticks to simulate [default: 600; with --trace, all of the log]
    #[arg(long, value_name = "N", value_parser = input::ticks, allow_negative_numbers = true)]
    ticks: Option<u64>,

    #[command(flatten)]
    tolerance: input::ToleranceArg,

    /// Exit with 1 if any model has one of these: tunnelled, wrong_way, stuck, double, zone_missed, zone_phantom, any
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
    /// Judge a CSV with the columns tick, missile, x, y and optionally vx, vy, radius
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// The radius, in the scene's units, where the log gives none
    #[arg(long, default_value_t = TraceOptions::default().missile_radius, value_name = "R", requires = "trace")]
    #[arg(value_parser = input::within(limits::SIZE))]
    missile_radius: f64,

    /// Multiply the log's lengths by this: 0.01 for 100 pixels to a unit
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR", requires = "trace")]
    #[arg(value_parser = input::within(limits::SIZE))]
    scale: f64,

    /// The log's y points down
    #[arg(long, requires = "trace")]
    flip_y: bool,

    /// Where the arena's centre is in the log's coordinates [default: 0,0]
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "trace", allow_hyphen_values = true)]
    origin: Option<DVec2>,
}

pub(super) fn run(args: Args) -> CliResult {
    let scene = input::scene(&args.scene)?;
    let trace = args.log.read()?;
    let mut models = input::models(&args.models)?;
    if models.is_empty() && trace.is_none() {
        models = vec![ModelSpec::TRIGGER, ModelSpec::SWEPT, ModelSpec::RAPIER];
    }
    let ticks = args.ticks.or(trace.as_ref().map(Trace::last_tick)).unwrap_or(DEFAULT_TICKS);
    let setup = ComparisonSetup { scene, ticks, reference: args.reference, tolerance: args.tolerance.degrees };
    let comparison = judge_all(setup, trace.as_ref(), &models)?;

    match args.format {
        Format::Text => output::print(|out| Ok(write!(out, "{comparison}")?))?,
        Format::Json => output::print_json(&as_json(&comparison))?,
    }
    if let Some(path) = args.report {
        write_atomically(&path, report::of_comparison(&comparison, comparison.sweep_around().as_ref()))?;
    }
    let failing = args.fail_on.concat();
    let mut status = ExitCode::SUCCESS;
    for verdict in comparison.verdicts() {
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

impl TraceArgs {
    pub fn read(&self) -> CliResult<Option<Trace>> {
        let Self { trace: Some(ref path), missile_radius, scale, flip_y, origin } = *self else { return Ok(None) };
        let options = TraceOptions { missile_radius, scale, flip_y, origin: origin.unwrap_or_default() };
        Ok(Some(Trace::parse(&read_text(path, Trace::MAX_BYTES)?, &path.display().to_string(), options)?))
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

fn as_json(comparison: &Comparison) -> Value {
    let setup = &comparison.setup;
    let fault = |fault: &Fault| {
        json!({
            "kind": fault.kind.name(),
            "tick": fault.tick,
            "missile": fault.missile,
            "object": comparison.world.object_name(fault.object),
            "position": fault.position,
        })
    };
    let model = |verdict: &Verdict| {
        let [tunnelled, wrong_way, stuck, double, missed, phantom] =
            FaultKind::ALL.map(|kind| verdict.fault_count(kind));
        json!({
            "model": verdict.name(),
            "standing": verdict.standing(setup.tolerance).word(),
            "bounces": verdict.bounces,
            "judged": verdict.deviations.count(),
            "unfounded": verdict.unfounded,
            "faults": { "tunnelled": tunnelled, "wrong_way": wrong_way, "stuck": stuck, "double": double },
            "angle_error_deg": verdict.angle_error(),
            "angle_from_rapier_deg": verdict.angle_from_rapier(),
            "contact_error": verdict.contact_error(),
            "speed_drift": verdict.speed_drift,
            "lag_ticks": verdict.lag(),
            "zones": { "missed": missed, "phantom": phantom },
            "first_divergence": verdict.first_divergence,
            "ns_per_missile_tick": verdict.cost,
            "fault_list": Value::from_iter(verdict.faults().iter().map(fault)),
        })
    };
    json!({
        "scene": setup.scene.name,
        "ticks": setup.ticks,
        "tick_rate": setup.scene.tick_rate,
        "travel": comparison.travel(),
        "reference": setup.reference.to_string(),
        "models": Value::from_iter(comparison.verdicts().iter().map(model)),
        "caveats": Value::from_iter(comparison.caveats()),
    })
}
