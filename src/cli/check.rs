//! `carom check`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::compare::TraceArgs;
use super::progress::ProgressMeter;
use super::report::{self, ReportFormat};
use super::{CliResult, find, input, output};
use crate::expect::{self, Check, CheckRun, CheckStatus};
use crate::export::junit::{Status, TestCase};
use crate::model::ModelSpec;
use crate::world::Budget;

const EXAMPLES: &str = "\
Examples:
  carom check level.toml --model swept
  carom check rules.toml --trace game.jsonl
  carom check levels/*.toml --trace logs/ --format junit > results.xml

Exit status: 0 all are met, 1 one fails, 2 one cannot be tested or there are none.";

/// Test a scene's [[expect]] entries, under a model or against your game's log
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Scene files, bundled scenes' names, or - for standard input
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,

    #[arg(long, help = input::MODEL_HELP, conflicts_with = "trace")]
    model: Option<String>,

    /// How many ticks to test [default: 600, or until the latest `by`; with --trace, all of the log]
    #[arg(long, value_name = "N", value_parser = input::ticks, allow_negative_numbers = true)]
    ticks: Option<u64>,

    /// How to print the results
    #[arg(long, value_enum, default_value_t = ReportFormat::Text, ignore_case = true)]
    format: ReportFormat,

    #[command(flatten)]
    log: TraceArgs,
}

pub(super) fn run(args: Args) -> CliResult {
    let model = args.model.as_deref().map(input::model).transpose()?;
    let logs = find::Logs::new(args.log.trace.as_deref(), args.scenes.len())?;
    let checked: Vec<_> =
        ProgressMeter::during(|| args.scenes.par_iter().map(|scene| args.check(scene, model.as_ref(), logs)).collect());
    let mut results = Vec::new();
    for (scene, checks) in args.scenes.iter().zip(checked) {
        let file = scene.display().to_string();
        match checks {
            Ok((_, checks)) if checks.is_empty() => output::note(format_args!("note: {file} has no [[expect]] entry")),
            Ok((subject, checks)) => {
                results.extend(checks.iter().enumerate().map(|(index, check)| result(&file, &subject, index, check)))
            }
            Err(error) => results.push(report::error(file, &*error)),
        }
    }
    if results.is_empty() {
        return Err(
            "there is nothing to check; add an entry such as\n\n[[expect]]\nfigure = \"faults\"\nat_most = 0".into()
        );
    }
    report::print("carom check", results, args.format)
}

impl Args {
    /// The name of what was tested, and how it did. With no `model`, a scene runs under its own.
    fn check(
        &self,
        file: &Path,
        model: Option<&ModelSpec>,
        logs: Option<find::Logs<'_>>,
    ) -> CliResult<(String, Vec<Check>)> {
        if super::compare::is_capture(file) {
            let remedy = "write its rules with `carom fit`, and give those here and the capture to --trace";
            return Err(format!("{}: this is a capture, not a scene; {remedy}", file.display()).into());
        }
        let scene = input::scene(file)?;
        if scene.expectations.is_empty() {
            return Ok(Default::default());
        }
        let Some(logs) = logs else {
            let model = model.cloned().unwrap_or_else(|| ModelSpec::of(&scene));
            let failed = |error| format!("{}: {error}", file.display());
            let ticks = self.ticks.unwrap_or_else(|| expect::default_ticks(&scene));
            let mut run = CheckRun::start(&scene, &model, ticks).map_err(failed)?;
            while run.step(Budget::UNLIMITED).map_err(failed)? {}
            run.mishaps().for_each(|it| output::note(format_args!("warning: {}: under {model}, {it}", file.display())));
            return Ok((model.to_string(), run.finish()));
        };
        let trace = self.log.read_from(&logs.required(Path::new(file.file_name().unwrap_or_default()))?, &scene)?;
        Ok(("trace".into(), expect::check_trace(&scene, &trace, self.ticks.unwrap_or(trace.last_tick()))?))
    }
}

fn result(file: &str, model: &str, index: usize, check: &Check) -> (TestCase, Value) {
    let Check { wanted, happened, value, tick, missile, .. } = check;
    let mut object = json!({
        "file": file, "expect": index, "model": model, "ok": check.passed(), "wanted": wanted, "happened": happened,
        "value": value, "tick": tick, "missile": missile,
    });
    let name = format!("{file}, expect {index}");
    let (status, message, details) = match check.status {
        CheckStatus::Passed => (Status::Passed, check.to_string(), String::new()),
        CheckStatus::Failed => (Status::Failed, check.to_string(), String::new()),
        CheckStatus::Untestable => {
            object["error"] = json!(happened);
            (Status::Error, happened.clone(), format!("{name}: {happened}"))
        }
    };
    (TestCase { name, status, message, details }, object)
}
