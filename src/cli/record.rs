//! `carom record`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{CliResult, input, output};
use crate::files::write_atomically;

const EXAMPLES: &str = "\
Examples:
  carom record my.toml -o replays/my.replay
  carom record my.toml --model rapier --ticks 3600 -o replays/my-rapier.replay";

/// Simulate a scene and save what happened as a replay
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    run: input::RunArgs,

    /// The replay to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub(super) fn run(args: Args) -> CliResult {
    let file = args.output;
    if is_same_file(&args.run.scene, &file) {
        return Err(format!("{} is the scene itself; give -o another name", file.display()).into());
    }
    let replay = args.run.play()?.record()?;
    if file == Path::new("-") {
        output::print(|out| Ok(write!(out, "{replay}")?))?;
    } else {
        write_atomically(&file, replay.to_string())?;
        let (ticks, events) = (replay.play.ticks, replay.events.len());
        output::note(format_args!("wrote {} (ticks: {ticks}, events: {events})", file.display()));
    }
    Ok(ExitCode::SUCCESS)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other && one.is_file())
}
