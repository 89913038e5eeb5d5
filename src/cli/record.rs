//! `carom record`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::destination::{Destination, FileKind};
use super::{CliResult, input, output};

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
    let file =
        (args.output != Path::new("-")).then(|| Destination::new(&args.output, FileKind::Replay, args.run.inputs()));
    let file = file.transpose()?;
    let replay = args.run.play()?.record()?;
    if let Some(file) = file {
        file.write(replay.to_string())?;
        let (ticks, events) = (replay.play.ticks, replay.events.len());
        output::note(format_args!("wrote {} (ticks: {ticks}, events: {events})", file.path().display()));
    } else {
        output::print(|out| Ok(write!(out, "{replay}")?))?;
    }
    Ok(ExitCode::SUCCESS)
}
