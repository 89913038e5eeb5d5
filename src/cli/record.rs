//! `carom record`.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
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
  carom record game.jsonl -o replays/game.replay
  carom record my.toml --trace game.csv -o replays/game.replay";

const DEFAULT_TICKS: u64 = 600;

/// Simulate a scene, or take your game's log of it, and save what happened as a replay
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scene file, a bundled scene's name, a game's capture, or - for standard input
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
    let (file, (scene, trace)) = (file.transpose()?, args.log.read_with(&args.scene, None)?);
    let mut spool = Spool::default();
    let replay = match trace {
        Some(trace) => Replay::pin(scene, &trace, args.ticks.unwrap_or(u64::MAX))?,
        None => record(input::play(scene, args.model.as_deref(), args.ticks.unwrap_or(DEFAULT_TICKS))?, &mut spool)?,
    };
    if let Some(file) = file {
        file.write_with(|out| spool.write(&replay, out))?;
        let (ticks, events) = (replay.play.ticks, spool.events + replay.events.len());
        output::note(format_args!("wrote {} (ticks: {ticks}, events: {events})", file.path().display()));
    } else {
        output::print(|out| Ok(spool.write(&replay, out)?))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The replay of `play`, less those of its first events that have gone to the `spool`.
fn record(play: Play, spool: &mut Spool) -> CliResult<Replay> {
    let (progress, mut herald) = (ProgressMeter::new(play.ticks), Herald::default());
    let mut recorder = Recorder::new(play)?;
    while recorder.step()? {
        if !recorder.is_mid_tick() {
            progress.advance();
            herald.watch(recorder.simulation());
        }
        if recorder.events().len() > Spool::MOST_IN_MEMORY {
            let failed = |error| format!("the events cannot be kept in a temporary file ({error}); record less");
            spool.add(recorder.hand_over_events()).map_err(failed)?;
        }
    }
    herald.finish(recorder.simulation());
    Ok(recorder.finish()?)
}

/// The lines of a long replay's events, in a temporary file until the replay is written.
#[derive(Default)]
struct Spool {
    file: Option<File>,
    events: usize,
}

impl Spool {
    const MOST_IN_MEMORY: usize = 100_000;

    fn add(&mut self, events: impl Iterator<Item = impl fmt::Display>) -> io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let mut out = BufWriter::new(self.file.insert(file));
        for event in events {
            self.events += 1;
            writeln!(out, "{event}")?;
        }
        out.flush()
    }

    /// Writes `replay`, with these events before its own.
    fn write(&self, replay: &Replay, out: &mut dyn Write) -> io::Result<()> {
        let (mut around, mark) = (String::new(), '\0');
        replay.write_around(&mut around, mark).map_err(io::Error::other)?;
        // What follows the events has its text escaped, so the last mark is the right one.
        let (before, after) = around.rsplit_once(mark).unwrap_or_default();
        out.write_all(before.as_bytes())?;
        if let Some(mut file) = self.file.as_ref() {
            file.rewind()?;
            io::copy(&mut file, out)?;
        }
        replay.events.iter().try_for_each(|event| writeln!(out, "{event}"))?;
        out.write_all(after.as_bytes())
    }
}
