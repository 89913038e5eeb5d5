//! `carom play` and `carom replay`: the two commands that open the window.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::compare::TraceArgs;
use super::{CliResult, input};
use crate::app::{self, Route};
use crate::gallery;
use crate::link::Link;
use crate::replay::{self, Replay};
use crate::workbench::{Source, Start};

const PLAY_EXAMPLES: &str = "\
Examples:
  carom play wrong-way
  carom play '#lab'
  carom play my.toml --model my_rule.rhai
  carom play game.jsonl
  carom play my.toml --trace godot.csv";

const REPLAY_EXAMPLES: &str = "\
Examples:
  carom replay replays/shield.replay
  carom replay replays/game.replay --trace game.csv";

const HEADLESS: &str = "\
These commands need no display:
  carom run demo
  carom compare tunnelling
  carom render caustic --exposure -o caustic.png
`carom --help` lists the rest.";

/// Open the sandbox
#[derive(clap::Args, Default)]
#[command(after_help = PLAY_EXAMPLES)]
pub(super) struct Args {
    /// A scene file, a bundled scene's or level's name, a game's capture, a shared link, or - for standard input [default: where you were]
    scene: Option<PathBuf>,

    /// trigger, swept or rapier, with any +switches, or a .rhai file, which is reloaded as it changes
    #[arg(long)]
    model: Option<String>,

    #[command(flatten)]
    log: TraceArgs,
}

/// Open a replay on the timeline, at its first difference if it has one
#[derive(clap::Args)]
#[command(after_help = REPLAY_EXAMPLES)]
pub(super) struct ReplayArgs {
    /// A replay file, or - for standard input
    file: PathBuf,

    #[command(flatten)]
    log: TraceArgs,
}

pub(super) fn run(args: Args) -> CliResult {
    let link = args.scene.as_ref().filter(|path| !path.is_file()).and_then(|path| Link::parse(path.to_str()?));
    if let Some(route) = link.as_ref().and_then(Route::from_link) {
        return open(route?);
    }
    if let Some(path) = args.scene.as_deref().filter(|path| super::compare::is_capture(path)) {
        let (scene, trace) = args.log.read_with(path, None)?;
        return show(Start { trace, ..Source::Scene { scene: scene.into(), text: String::new(), path: None }.into() });
    }
    let source =
        args.scene.as_deref().map_or_else(|| Ok(Source::Resume(Box::new(Source::Bundled(gallery::DEMO)))), source)?;
    if let (Source::Bundled(file), None) = (&source, &args.model)
        && let Some(route) = Route::from_link(&Link::to(file.name))
    {
        return open(route?);
    }
    let model = args.model.as_deref().map(input::model).transpose()?;
    let script = args.model.as_deref().and_then(|name| input::split_script(name).0).map(PathBuf::from);
    let trace = match &source {
        Source::Scene { scene, .. } => args.log.read(scene),
        Source::Bundled(bundled) => args.log.read(&bundled.scene()),
        Source::Replay(replay) => {
            args.log.trace.as_ref().map(|path| args.log.read_like(path, &replay.log_format())).transpose()
        }
        _ => args.log.read(&Default::default()),
    }?;
    show(Start { source, model, script, trace, trace_file: args.log.trace })
}

pub(super) fn replay(ReplayArgs { file, log }: ReplayArgs) -> CliResult {
    let replay = Replay::from_text(&input::text(&file, replay::MAX_BYTES)?, &file.display().to_string())?;
    let trace = log.trace.as_ref().map(|path| log.read_like(path, &replay.log_format())).transpose()?;
    show(Start { trace, trace_file: log.trace, ..Source::Replay(Box::new(replay)).into() })
}

fn source(argument: &Path) -> CliResult<Source> {
    let name = argument.to_string_lossy();
    if let Some(source) = Link::parse(&name).filter(|_| !argument.is_file()).as_ref().and_then(Source::from_link) {
        return Ok(source?);
    }
    let path = argument.is_file().then(|| argument.to_path_buf());
    match gallery::find(&name) {
        Some(bundled) if path.is_none() => Ok(Source::Bundled(bundled)),
        _ => {
            let text = input::text(argument, replay::MAX_BYTES)?;
            Source::parse(&text, &name, path).map_err(|error| input::not_a_scene(argument, &text, error))
        }
    }
}

fn show(start: Start) -> CliResult {
    open(Route::Sandbox(Box::new(start)))
}

fn open(route: Route) -> CliResult {
    app::open(route).map_err(|no_window| format!("{no_window}\n{HEADLESS}"))?;
    Ok(ExitCode::SUCCESS)
}
