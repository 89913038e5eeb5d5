//! `carom verify`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::compare::TraceArgs;
use super::destination::{Destination, FileKind};
use super::find::Logs;
use super::progress::ProgressMeter;
use super::report::{self, ReportFormat};
use super::{CliResult, find, input, output};
use crate::export::junit::{Status, TestCase};
use crate::export::picture::{diff, svg};
use crate::files::write_atomically;
use crate::model::ModelSpec;
use crate::replay::{Difference, MAX_BYTES, Play, RecordError, Replay, Tolerance};
use crate::scene::Scene;

const EXAMPLES: &str = "\
Examples:
  carom verify replays/ --format junit > results.xml
  carom verify my.replay --scene edited.toml --diff diff.svg
  carom verify replays/ --model swept --tolerance 0.01
  carom verify replays/ --bless
  carom verify game.replay --trace game.csv --tolerance 1e-6
  carom verify replays/ --trace logs/

Exit status: 0 all match or were blessed, 1 one differs, 2 one cannot be checked or none was found.";

/// Simulate replays again, or hold your game's logs against them, and name the first difference in each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Replays, folders to search for them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Use this scene in place of the recorded one
    #[arg(long, value_name = "OTHER")]
    scene: Option<PathBuf>,

    /// Use this model in place of the recorded one
    #[arg(long, conflicts_with = "trace")]
    model: Option<String>,

    /// Let times, coordinates and velocities differ by this much [default: not by one bit]
    #[arg(long, value_name = "AMOUNT", value_parser = tolerance, allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// Rewrite the replays that differ, so that they match
    #[arg(long)]
    bless: bool,

    /// Draw expected against actual, for the first replay that differs
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file)]
    diff: Option<PathBuf>,

    /// How to print the results
    #[arg(long, value_enum, default_value_t = ReportFormat::Text, ignore_case = true)]
    format: ReportFormat,

    #[command(flatten)]
    log: TraceArgs,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|amount| (0.0..f64::INFINITY).contains(amount))
        .ok_or("use a number of 0 or more, as in 1e-6")
}

fn svg_file(text: &str) -> Result<PathBuf, &'static str> {
    text.to_ascii_lowercase().ends_with(".svg").then(|| text.into()).ok_or("end the name in .svg")
}

/// How a replay differs from a fresh run.
struct Failure {
    difference: Difference,
    /// What else a reader should know: another engine, or what blessing changed.
    notes: Vec<String>,
    blessed: bool,
    /// As SVG, if one was asked for.
    picture: Option<String>,
}

pub(super) fn run(args: Args) -> CliResult {
    let inputs = args.paths.iter().chain(&args.scene).chain(&args.log.trace).map(PathBuf::as_path);
    let diff = args.diff.as_ref().map(|path| Destination::new(path, FileKind::Svg, inputs)).transpose()?;
    let files = find::replays(&args.paths);
    let job = Job {
        args: &args,
        scene: args.scene.as_deref().map(input::scene).transpose()?,
        model: args.model.as_deref().map(input::model).transpose()?,
        logs: Logs::new(args.log.trace.as_deref(), files.len())?,
    };
    let verify =
        |(file, found): (PathBuf, CliResult<()>)| (found.and_then(|()| job.verify(&file)), file.display().to_string());
    let verified: Vec<_> = ProgressMeter::during(|| files.into_par_iter().map(verify).collect());
    let results = verified.iter().map(|(failure, file)| match failure {
        Ok(failure) => result(file.clone(), failure.as_ref()),
        Err(error) => report::error(file.clone(), &**error),
    });
    let status = report::print("carom verify", results.collect(), args.format)?;
    if let Some(diff) = diff {
        let name = diff.path().display();
        match verified
            .iter()
            .find_map(|(failure, file)| Some((failure.as_ref().ok()?.as_ref()?.picture.as_ref()?, file)))
        {
            Some((picture, file)) => {
                diff.write(picture)?;
                output::note(format_args!("drew {file} in {name}"));
            }
            None => output::note(format_args!("there is no difference to draw, so {name} was not written")),
        }
    }
    Ok(status)
}

/// The arguments, with the files that they name read.
struct Job<'a> {
    args: &'a Args,
    scene: Option<Scene>,
    model: Option<ModelSpec>,
    logs: Option<Logs<'a>>,
}

impl Job<'_> {
    fn verify(&self, file: &Path) -> CliResult<Option<Failure>> {
        let origin = file.display().to_string();
        let cannot_run = |error: RecordError| format!("{origin}: it cannot be simulated: {error}");
        let replay = Replay::from_text(&input::file_text(file, MAX_BYTES)?, &origin)?;
        let trace =
            self.log_of(file, &replay)?.map(|log| self.args.log.read_like(&log, &replay.log_format())).transpose()?;
        let play = self.variation_of(&replay.play);
        let play = trace.as_ref().map(|trace| play.with_rows_of(trace)).unwrap_or(play);
        let tolerance = self.args.tolerance.map_or(Tolerance::Exact, Tolerance::Within);
        let Some(difference) = replay.verify(&play, tolerance).map_err(|error| cannot_run(error.into()))? else {
            return Ok(None);
        };
        let is_as_recorded = self.model.is_none() && trace.is_none();
        let mut notes = if is_as_recorded { replay.engine_notes(&play) } else { Vec::new() };
        let canvas = self.args.diff.is_some().then(|| diff(&replay, &play, &difference)).transpose();
        let picture = canvas.map_err(cannot_run)?.as_ref().map(svg);
        if self.args.bless {
            if file == Path::new("-") {
                return Err("standard input cannot be blessed; name the file".into());
            }
            if replay.is_pinned_log() && trace.is_none() {
                return Err(format!("{origin}: blessing with --model would lose its log; use `carom record`").into());
            }
            let blessed = match &trace {
                Some(trace) => Replay::pin(play.scene, trace, replay.last_compared_tick())?,
                None => play.record().map_err(cannot_run)?,
            };
            write_atomically(file, blessed.to_string())?;
            notes.push(changes(&replay, &blessed));
        }
        Ok(Some(Failure { difference, notes, blessed: self.args.bless, picture }))
    }

    /// The log to hold against a replay. A model's replay that has none is simulated.
    fn log_of(&self, file: &Path, replay: &Replay) -> CliResult<Option<PathBuf>> {
        let in_folder =
            self.args.paths.iter().filter(|path| path.is_dir()).find_map(|path| file.strip_prefix(path).ok());
        let name = in_folder.unwrap_or(Path::new(file.file_name().unwrap_or_default()));
        match self.logs {
            Some(logs) if replay.is_pinned_log() => logs.required(name).map(Some),
            Some(logs) => logs.find(name),
            None if replay.is_pinned_log() && self.model.is_none() => {
                let problem = "it pins a game's log, which carom cannot simulate";
                Err(format!("{}: {problem}; run the game again, and name its new log with --trace", file.display())
                    .into())
            }
            None => Ok(None),
        }
    }

    fn variation_of(&self, recorded: &Play) -> Play {
        let scene = self.scene.as_ref().unwrap_or(&recorded.scene).clone();
        let model = self.model.as_ref().unwrap_or(&recorded.model).clone();
        Play { scene, model, actions: recorded.actions.clone(), ticks: recorded.ticks }
    }
}

fn result(file: String, failure: Option<&Failure>) -> (TestCase, Value) {
    let Some(Failure { difference, notes, blessed, .. }) = failure else {
        let object = json!({"file": file, "ok": true, "tick": null, "missile": null});
        return (
            TestCase { name: file, status: Status::Passed, message: String::new(), details: String::new() },
            object,
        );
    };
    let Difference { tick, missile, expected, actual, gap, .. } = difference;
    let object = json!({
        "file": file, "ok": false, "tick": tick, "missile": missile,
        "expected": expected, "actual": actual, "gap": gap, "notes": notes, "blessed": blessed,
    });
    let details = [&[format!("expected: {expected}"), format!("actual:   {actual}")], &notes[..]].concat().join("\n");
    let status = if *blessed { Status::Blessed } else { Status::Failed };
    (TestCase { name: file, status, message: difference.to_string(), details }, object)
}

fn changes(old: &Replay, new: &Replay) -> String {
    let mut changes = Vec::new();
    if old.play.scene != new.play.scene {
        changes.push("the new scene".into());
    }
    if old.is_pinned_log() && new.is_pinned_log() {
        changes.push("the new log".into());
    } else if old.play.model != new.play.model {
        changes.push(format!("the model {} (was {})", new.play.model, old.play.model));
    }
    changes.push(format!("{} events (was {})", new.events.len(), old.events.len()));
    changes.push(format!("{} alive at the end (was {})", new.summary.alive, old.summary.alive));
    format!("rewritten with {}", changes.join(", "))
}
