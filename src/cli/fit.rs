//! `carom fit`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::compare::FormatArgs;
use super::destination::{Destination, FileKind};
use super::{CHECK_FAILED, CliResult, input, output};
use crate::files::read_text;
use crate::replay::LogFormat;
use crate::scene::Scene;
use crate::scene::limits::MAX_BYTES;
use crate::study::{compare_trace, figure};

const EXAMPLES: &str = "\
Examples:
  carom fit healthy.jsonl -o rules.toml
  carom fit healthy.csv --scene level.toml -o rules.toml
  carom check rules.toml --trace today.jsonl

Exit status: 0 the rules explain the log, 1 faults remain that no rule explains, 2 bad input.";

/// The faults that are listed, if any remain.
const LISTED: usize = 8;

/// Read a game's rules off a healthy log, to hold later logs against
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A capture, or any other log with --scene; - for standard input
    #[arg(id = "trace", value_name = "LOG")]
    log: PathBuf,

    /// The scene that the log is of, which the rules are added to
    #[arg(long, value_name = "SCENE")]
    scene: Option<PathBuf>,

    /// The scene of rules to write, or - for standard output
    #[arg(short, long, value_name = "RULES.toml")]
    output: PathBuf,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn run(args: Args) -> CliResult {
    let inputs = args.scene.as_deref().into_iter().chain([args.log.as_path()]);
    let file = (args.output != Path::new("-")).then(|| Destination::new(&args.output, FileKind::Scene, inputs));
    let (file, name) = (file.transpose()?, args.output.display());
    let old = file.as_ref().filter(|it| it.path().is_file()).map(|it| read_text(it.path(), MAX_BYTES)).transpose()?;
    if old.is_some_and(|old| !old.is_empty() && !is_unedited(&old)) {
        let remedy = "use another name, or delete it first";
        return Err(format!("{name}: it is not as `fit` left it, so it will not be written over; {remedy}").into());
    }
    let text = args.scene.as_deref().map(|path| input::text(path, MAX_BYTES)).transpose()?.unwrap_or_default();
    let scene = Scene::from_toml(&text, &args.scene.as_deref().unwrap_or(&args.output).display().to_string())?;
    let trace = args.format.read_like(&args.log, &LogFormat::of(&scene))?;
    if args.scene.is_none() && !trace.is_capture() {
        let problem = "it is no capture, so it does not say what its missiles met";
        return Err(format!("{}: {problem}; name its scene with --scene", args.log.display()).into());
    }
    let (rules, lessons) = trace.fit(&scene, &text)?;
    let comparison = compare_trace(&Scene::from_toml(&rules, &name.to_string())?, &trace)?;
    let verdict = &comparison.verdicts()[0];
    match file {
        Some(file) => file.write(sealed(&rules))?,
        None => output::print(|out| Ok(write!(out, "{}", sealed(&rules))?))?,
    }
    let notes =
        verdict.caution().into_iter().chain(lessons).chain(verdict.causes_in_words(comparison.engine_of(verdict)));
    notes.chain(verdict.doubts_in_words()).for_each(|note| output::note(format_args!("{note}")));
    output::note(format_args!("wrote {name}. Under it: {}", verdict.summary(&comparison.setup.reference)));
    if verdict.faults.total() == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    let rows = figure::aligned(&comparison.fault_rows(verdict, LISTED));
    let remedy = "Mend the game, or if this is meant, capture more of it or add a [[rule]].";
    output::note(format_args!(
        "failed: no rule explains {}\n{rows}{remedy}",
        figure::count(verdict.faults.total(), "fault")
    ));
    Ok(CHECK_FAILED.into())
}

/// `rules` under a line by which a later run knows that nobody has edited them.
fn sealed(rules: &str) -> String {
    format!(
        "# Written by `carom fit` ({:08x}). Edit it freely: `fit` writes only over a file that is unedited.\n{rules}",
        crc32fast::hash(rules.as_bytes())
    )
}

fn is_unedited(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(_, rules)| sealed(rules) == text)
}
