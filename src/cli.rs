//! The command line. Each command has a file with its `Args` and its `run`.

mod bench;
mod boards;
mod check;
mod compare;
mod completions;
mod destination;
mod find;
mod fit;
mod import;
mod input;
mod output;
#[cfg(feature = "window")]
mod play;
mod progress;
mod record;
mod render;
mod report;
mod run;
mod scenes;
mod schema;
mod solve;
mod sweep;
mod vectors;
mod verify;

use std::process::ExitCode;

use clap::Parser;

/// How a command ends: with [`ExitCode::SUCCESS`], with [`CHECK_FAILED`], or with an error, which is [`BAD_INPUT`].
type CliResult<T = ExitCode> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const MAX_THREADS: i64 = 1024;

const EXAMPLES: &str = "\
Examples:
  carom                             open the sandbox
  carom scenes                      list the bundled scenes
  carom run my.toml --model swept   simulate a scene exactly
  carom help run                    more on one command

Exit status: 0 success, 1 a check failed, 2 bad input or usage.";

/// A 2D ricochet sandbox that shows where a game's reflection rule parts from the true bounce
#[derive(Parser)]
#[command(name = "carom", version, after_help = EXAMPLES, allow_negative_numbers = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Subcommand>,

    /// Threads to use; results never depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

#[derive(clap::Subcommand)]
enum Subcommand {
    #[cfg(feature = "window")]
    Play(play::Args),
    Run(run::Args),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Fit(fit::Args),
    Check(check::Args),
    Record(record::Args),
    Verify(verify::Args),
    #[cfg(feature = "window")]
    Replay(play::ReplayArgs),
    Render(render::Args),
    Import(import::Args),
    Solve(solve::Args),
    Boards(boards::Args),
    Vectors(vectors::Args),
    Scenes(scenes::Args),
    Bench(bench::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

/// Runs the program.
pub fn main() -> ExitCode {
    dispatch(Cli::parse()).unwrap_or_else(|error| {
        output::note(format_args!("error: {error}"));
        BAD_INPUT.into()
    })
}

fn dispatch(cli: Cli) -> CliResult {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match cli.command {
        #[cfg(not(feature = "window"))]
        None => Err("this build has no window: name a command, which `carom --help` lists".into()),
        #[cfg(feature = "window")]
        None => play::run(play::Args::default()),
        #[cfg(feature = "window")]
        Some(Subcommand::Play(args)) => play::run(args),
        #[cfg(feature = "window")]
        Some(Subcommand::Replay(args)) => play::replay(args),
        Some(Subcommand::Run(args)) => run::run(args),
        Some(Subcommand::Fit(args)) => fit::run(args),
        Some(Subcommand::Check(args)) => check::run(args),
        Some(Subcommand::Record(args)) => record::run(args),
        Some(Subcommand::Verify(args)) => verify::run(args),
        Some(Subcommand::Compare(args)) => compare::run(args),
        Some(Subcommand::Sweep(args)) => sweep::run(args),
        Some(Subcommand::Render(args)) => render::run(args),
        Some(Subcommand::Import(args)) => import::run(args),
        Some(Subcommand::Solve(args)) => solve::run(args),
        Some(Subcommand::Boards(args)) => boards::run(args),
        Some(Subcommand::Vectors(args)) => vectors::run(args),
        Some(Subcommand::Scenes(args)) => scenes::run(args),
        Some(Subcommand::Bench(args)) => bench::run(args),
        Some(Subcommand::Schema(args)) => schema::run(args),
        Some(Subcommand::Completions(args)) => completions::run(args),
    }
}
