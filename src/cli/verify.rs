//! `carom verify`.

mod find;
mod report;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::destination::{Destination, FileKind};
use super::{BAD_INPUT, CHECK_FAILED, CliResult, input, output};
use crate::export::picture::{diff, svg};
use crate::files::write_atomically;
use crate::model::ModelSpec;
use crate::replay::{Difference, MAX_BYTES, Play, Replay, Tolerance};
use crate::scene::Scene;

const EXAMPLES: &str = "\
Examples:
  carom verify replays/ --format junit > results.xml
  carom verify my.replay --scene edited.toml --diff diff.svg
  carom verify replays/ --model swept --tolerance 0.01
  carom verify replays/ --bless

Exit status: 0 all match or were blessed, 1 one differs, 2 one cannot be checked or none was found.";

/// Simulate replays again and name the first difference in each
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
    #[arg(long)]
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
    #[arg(long, value_enum, default_value_t = report::ReportFormat::Text, ignore_case = true)]
    format: report::ReportFormat,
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

/// What came of one file.
struct FileResult {
    file: PathBuf,
    failure: CliResult<Option<Failure>>,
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
    let inputs = args.paths.iter().chain(&args.scene).map(PathBuf::as_path);
    let diff = args.diff.as_ref().map(|path| Destination::new(path, FileKind::Svg, inputs)).transpose()?;
    let verifier = Verifier {
        scene: args.scene.as_deref().map(input::scene).transpose()?,
        model: args.model.as_deref().map(input::model).transpose()?,
        tolerance: args.tolerance.map_or(Tolerance::Exact, Tolerance::Within),
        bless: args.bless,
        draw: args.diff.is_some(),
    };
    let check = |(file, found): (PathBuf, CliResult<()>)| FileResult {
        failure: found.and_then(|()| verifier.check(&file)),
        file,
    };
    let results: Vec<_> = find::replays(&args.paths).into_par_iter().map(check).collect();
    report::print(&results, args.format)?;
    if let Some(file) = &diff {
        write_diff(file, &results)?;
    }
    let status = results.iter().map(|result| match &result.failure {
        Err(_) => BAD_INPUT,
        Ok(Some(failure)) if !failure.blessed => CHECK_FAILED,
        Ok(_) => 0,
    });
    Ok(status.max().unwrap_or(BAD_INPUT).into())
}

fn write_diff(file: &Destination, results: &[FileResult]) -> CliResult<()> {
    let first = results.iter().find_map(|result| match &result.failure {
        Ok(Some(failure)) => Some((&result.file, failure.picture.as_ref()?)),
        _ => None,
    });
    match first {
        Some((replay, picture)) => {
            file.write(picture)?;
            output::note(format_args!("drew {} in {}", replay.display(), file.path().display()));
        }
        None => {
            output::note(format_args!("there is no difference to draw, so {} was not written", file.path().display()))
        }
    }
    Ok(())
}

struct Verifier {
    scene: Option<Scene>,
    model: Option<ModelSpec>,
    tolerance: Tolerance,
    bless: bool,
    draw: bool,
}

impl Verifier {
    fn check(&self, file: &Path) -> CliResult<Option<Failure>> {
        let origin = file.display().to_string();
        let cannot_run = |error: &dyn std::error::Error| format!("{origin}: it cannot be simulated: {error}");
        let replay = Replay::from_text(&input::file_text(file, MAX_BYTES)?, &origin)?;
        let play = self.variation_of(&replay.play);
        let Some(difference) = replay.verify(&play, self.tolerance).map_err(|error| cannot_run(&error))? else {
            return Ok(None);
        };
        let mut notes = if self.model.is_none() { replay.engine_notes(&play, &difference) } else { Vec::new() };
        let canvas = self.draw.then(|| diff(&replay, &play, &difference)).transpose();
        let picture = canvas.map_err(|error| cannot_run(&error))?.as_ref().map(svg);
        if self.bless {
            let blessed = play.record().map_err(|error| cannot_run(&error))?;
            if file == Path::new("-") {
                return Err("standard input cannot be blessed; name the file".into());
            }
            write_atomically(file, blessed.to_string())?;
            notes.push(changes(&replay, &blessed));
        }
        Ok(Some(Failure { difference, notes, blessed: self.bless, picture }))
    }

    fn variation_of(&self, recorded: &Play) -> Play {
        let scene = self.scene.as_ref().unwrap_or(&recorded.scene).clone();
        let model = self.model.as_ref().unwrap_or(&recorded.model).clone();
        Play { scene, model, actions: recorded.actions.clone(), ticks: recorded.ticks }
    }
}

fn changes(old: &Replay, new: &Replay) -> String {
    let mut changes = Vec::new();
    if old.play.scene != new.play.scene {
        changes.push("the new scene".into());
    }
    if old.play.model != new.play.model {
        changes.push(format!("the model {} (was {})", new.play.model, old.play.model));
    }
    changes.push(format!("{} events (was {})", new.events.len(), old.events.len()));
    changes.push(format!("{} alive at the end (was {})", new.summary.alive, old.summary.alive));
    format!("rewritten with {}", changes.join(", "))
}
