//! `carom record`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::compare::TraceArgs;
use super::destination::{Destination, FileKind};
use super::progress::{Herald, ProgressMeter};
use super::{CliResult, input, output};
use crate::replay::{Play, Recorder, Replay};

const EXAMPLES: &str = "\
Examples:
  carom record my.toml -o replays/my.replay
  carom record my.toml --model rapier --ticks 3600 -o replays/my-rapier.replay
  carom record my.toml --trace game.csv -o replays/game.replay";

const DEFAULT_TICKS: u64 = 600;

/// Simulate a scene, or take your game's log of it, and save what happened as a replay
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scene file, a bundled scene's name, or - for standard input
    scene: PathBuf,

    #[arg(long, help = input::MODEL_HELP, conflicts_with = "trace")]
    model: Option<String>,

    /// How many ticks to record [default: 600; with --trace, all of the log]
    #[arg(long, value_name = "N", value_parser = input::ticks, allow_negative_numbers = true)]
    ticks: Option<u64>,

    /// The replay to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    log: TraceArgs,
}

pub(super) fn run(args: Args) -> CliResult {
    let inputs = args.model.iter().map(Path::new).chain([args.scene.as_path()]).chain(args.log.trace.as_deref());
    let file = (args.output != Path::new("-")).then(|| Destination::new(&args.output, FileKind::Replay, inputs));
    let (file, scene) = (file.transpose()?, input::scene(&args.scene)?);
    let replay = match args.log.read(&scene)? {
        Some(trace) => Replay::pin(scene, &trace, args.ticks.unwrap_or(u64::MAX))?,
        None => record(input::play(scene, args.model.as_deref(), args.ticks.unwrap_or(DEFAULT_TICKS))?)?,
    };
    if let Some(file) = file {
        file.write(replay.to_string())?;
        let (ticks, events) = (replay.play.ticks, replay.events.len());
        output::note(format_args!("wrote {} (ticks: {ticks}, events: {events})", file.path().display()));
    } else {
        output::print(|out| Ok(write!(out, "{replay}")?))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn record(play: Play) -> CliResult<Replay> {
    let (progress, mut herald) = (ProgressMeter::new(play.ticks), Herald::default());
    let mut recorder = Recorder::new(play)?;
    while recorder.step()? {
        if !recorder.is_mid_tick() {
            progress.advance();
            herald.watch(recorder.simulation());
        }
    }
    herald.finish(recorder.simulation());
    Ok(recorder.finish()?)
}
