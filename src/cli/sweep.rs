//! `carom sweep`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::destination::{Destination, FileKind};
use super::output::{self, Out};
use super::progress::ProgressMeter;
use super::{CliResult, input};
use crate::export::report;
use crate::export::table::{Column, Table, TableCell, TableFormat};
use crate::scene::{Choice, limits};
use crate::study::{Engine, SafeSpeed, Sweep, SweepResult, SweepRow, Target};

const EXAMPLES: &str = "\
Examples:
  carom sweep
  carom sweep --engine godot --reflector-radius 36 --missile-radius 4 --speed 800
  carom sweep --off seam --models flip,flip+approach,flip+once,swept
  carom sweep --models trigger,my_rule.rhai --tolerance-deg 2 --report sweep.html";

/// Map each model's error over speed and tick rate, and advise
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// In your units a second [default: 5,20,60,200, scaled to the radii]
    #[arg(long, alias = "speeds", value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = input::within(Sweep::SPEED))]
    speed: Vec<f64>,

    /// Ticks a second [default: the engine's, or 30,50,60,120]
    #[arg(long, alias = "tick-rates", value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = input::within(limits::TICK_RATE))]
    tick_rate: Vec<f64>,

    #[arg(long, value_name = "E", help = input::ENGINE_HELP)]
    engine: Option<Engine>,

    /// The bullet's radius
    #[arg(long, default_value_t = 0.1, value_name = "r", value_parser = input::within(limits::SIZE))]
    missile_radius: f64,

    /// What is shot at: shield, wall, or seam for the seam of two bricks
    #[arg(long, default_value = "shield", value_name = "WHAT")]
    off: Target,

    /// The shield's radius, or half the thickness of the wall or the bricks
    #[arg(long, default_value_t = 1.0, value_name = "R", value_parser = input::within(limits::SIZE))]
    reflector_radius: f64,

    /// Models with any +switches, or .rhai files [default: both timings, their remedies, swept and Rapier]
    #[arg(long, alias = "model", value_delimiter = ',', value_name = "A,B")]
    models: Vec<String>,

    /// Shots for each row
    #[arg(long, default_value_t = Sweep::DEFAULT_SHOTS, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Sweep::MAX_SHOTS)))]
    shots: u32,

    #[command(flatten)]
    tolerance: input::ToleranceArg,

    /// How to print it
    #[arg(long, value_enum, default_value_t = TableFormat::Text, ignore_case = true)]
    format: TableFormat,

    /// Also write a self-contained web page
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> CliResult {
    let inputs = args.models.iter().map(Path::new);
    let page = args.report.as_ref().map(|path| Destination::new(path, FileKind::Html, inputs)).transpose()?;
    let sweep = args.sweep()?;
    let progress = ProgressMeter::new(sweep.steps());
    let result = sweep.run(&|| progress.advance())?;
    drop(progress);
    match args.format {
        TableFormat::Text => output::print(|out| Ok(write!(out, "{result}")?))?,
        TableFormat::Json => output::print_json(&as_json(&result))?,
        TableFormat::Csv => output::print(|out| write_csv(out, &result))?,
    }
    if let Some(page) = page {
        page.write(report::of_sweep(&result, &result.sweep.volley()?))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn sweep(&self) -> CliResult<Sweep> {
        let mut sweep = Sweep::usual(self.missile_radius, self.reflector_radius, self.engine);
        (sweep.shots, sweep.tolerance, sweep.target) = (self.shots, self.tolerance.degrees, self.off);
        if !self.speed.is_empty() {
            sweep.speeds.clone_from(&self.speed);
        }
        if !self.tick_rate.is_empty() {
            sweep.tick_rates.clone_from(&self.tick_rate);
        }
        if !self.models.is_empty() {
            sweep.models = input::models(&self.models)?;
        }
        sweep.models = input::models_in(self.engine, &sweep.models);
        Ok(sweep.validated()?)
    }
}

fn as_json(result: &SweepResult) -> Value {
    let sweep = &result.sweep;
    let row = |row: &SweepRow| {
        json!({
            "model": row.model.to_string(),
            "speed": row.speed,
            "tick_rate": row.tick_rate,
            "travel": sweep.travel(row.speed, row.tick_rate),
            "shots": sweep.shots,
            "missed": row.missed,
            "wrong_way": row.wrong_way,
            "angle_error_deg": row.angle_error,
            "lag_ticks": row.lag,
            "safe": row.is_safe(sweep.tolerance),
        })
    };
    let limit = |(line, safe): (&[SweepRow], &SafeSpeed)| {
        let (speed, or_more) = match *safe {
            SafeSpeed::Never => (None, false),
            SafeSpeed::UpTo(speed) => (Some(speed), false),
            SafeSpeed::AtLeast(speed) => (Some(speed), true),
        };
        json!({ "model": line[0].model.to_string(), "tick_rate": line[0].tick_rate, "speed": speed, "or_more": or_more })
    };
    let cheapest = |rule: usize, (rate, speed): (usize, usize)| {
        let model = result.cheapest_safe_model(rule, speed, rate).map(ToString::to_string);
        json!({ "speed": sweep.speeds[speed], "tick_rate": sweep.tick_rates[rate], "model": model, "from": sweep.models[rule].to_string() })
    };
    let cells = (0..sweep.tick_rates.len()).flat_map(|rate| (0..sweep.speeds.len()).map(move |speed| (rate, speed)));
    let rules = result.plain_rules();
    let cheapest_from = |&rule: &usize| Value::from_iter(cells.clone().map(|cell| cheapest(rule, cell)));
    let lines = result.rows.chunks(sweep.speeds.len()).zip(&result.safe_speeds);
    json!({
        "engine": sweep.engine.map(|engine| engine.name),
        "missile_radius": sweep.missile_radius,
        "reflector_radius": sweep.reflector_radius,
        "off": sweep.target.word(),
        "rows": Value::from_iter(result.rows.iter().map(row)),
        "advice": {
            "tolerance_deg": sweep.tolerance,
            "highest_safe_speed": Value::from_iter(lines.map(limit)),
            "cheapest": cheapest_from(&rules[0]),
            "cheapest_for_other_timing": rules.get(1).map(cheapest_from),
            "cheapest_for_each_rule": Value::from_iter(rules.iter().map(cheapest_from)),
            "notes": result.notes(),
        },
    })
}

fn write_csv(out: &mut Out, result: &SweepResult) -> CliResult<()> {
    let keys = [
        "model",
        "speed",
        "tick_rate",
        "travel",
        "shots",
        "missed",
        "wrong_way",
        "median_deg",
        "p95_deg",
        "max_deg",
        "lag_ticks",
    ];
    let columns = keys.map(|key| Column::new(key, 0));
    let mut table = Table::start(out, TableFormat::Csv, &columns)?;
    for row in &result.rows {
        let angles = row.angle_error.map(|error| [error.median, error.p95, error.max].map(TableCell::Real));
        let [median, p95, max] = angles.unwrap_or([TableCell::Text(""); 3]);
        table.row(&[
            TableCell::Text(&row.model.to_string()),
            TableCell::Real(row.speed),
            TableCell::Real(row.tick_rate),
            TableCell::Real(result.sweep.travel(row.speed, row.tick_rate)),
            TableCell::Whole(result.sweep.shots.into()),
            TableCell::Real(row.missed),
            TableCell::Real(row.wrong_way),
            median,
            p95,
            max,
            row.lag.map_or(TableCell::Text(""), TableCell::Real),
        ])?;
    }
    Ok(table.finish()?)
}
