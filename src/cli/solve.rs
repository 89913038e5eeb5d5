//! `carom solve`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::{Value, json};

use super::destination::{Destination, FileKind};
use super::output::Format;
use super::output::{self, Out};
use super::progress::ProgressMeter;
use super::{CHECK_FAILED, CliResult, input};
use crate::game::puzzle::{Attempt, Level, Stars};
use crate::game::solver::{SearchResult, Slack, Solution, solve};
use crate::replay::Timeline;

const EXAMPLES: &str = "\
Examples:
  carom solve first-bank
  carom solve my-level.toml --format json
  carom solve my-level.toml -o my-level.replay

It exits 1 if it finds no solution, if the level is won by doing nothing, or if every win needs a pixel-perfect move.";

/// Search a level for a solution, and report its room for error
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scene file with a goal table, a bundled level's name, or - for standard input
    level: PathBuf,

    /// Write the best solution as a replay
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Solvability {
    Fair,
    TooTight,
    WinsByItself,
    Unsolved,
}

pub(super) fn run(args: Args) -> CliResult {
    let file = args.output.map(|path| Destination::new(&path, FileKind::Replay, [args.level.as_path()])).transpose()?;
    let level = Level::new(input::scene(&args.level)?);
    let level = Arc::new(level.map_err(|why| format!("{} is not a level: {why}", args.level.display()))?);
    let (verdict, solutions) = match ProgressMeter::during(|| solve(&level))? {
        SearchResult::WinsByItself => (Solvability::WinsByItself, Vec::new()),
        SearchResult::Unsolved => (Solvability::Unsolved, Vec::new()),
        SearchResult::Solved { easiest, best } => {
            if let Some(file) = file {
                file.write(Attempt::<Timeline>::played(&level, &best.plan)?.runner().replay()?.to_string())?;
            }
            let verdict = if easiest.ease() >= 1.0 { Solvability::Fair } else { Solvability::TooTight };
            (verdict, vec![("easiest", easiest), ("best", best)])
        }
    };
    match args.format {
        Format::Text => output::print(|out| print_text(out, &level, verdict, &solutions))?,
        Format::Json => {
            let mut report = json!({"level": level.scene().name, "verdict": verdict, "easiest": null, "best": null});
            solutions.iter().for_each(|(key, solution)| report[key] = to_json(solution));
            output::print_json(&report)?;
        }
    }
    Ok(if verdict == Solvability::Fair { ExitCode::SUCCESS } else { CHECK_FAILED.into() })
}

fn print_text(out: &mut Out, level: &Level, verdict: Solvability, solutions: &[(&str, Solution)]) -> CliResult<()> {
    let verdict = match verdict {
        Solvability::Fair => "solved".into(),
        Solvability::TooTight => format!("every win found is too tight; a fair window is at least {}", Slack::FAIR),
        Solvability::WinsByItself => "it is won by doing nothing".into(),
        Solvability::Unsolved => "no solution found".into(),
    };
    writeln!(out, "{}: {verdict}", level.scene().name)?;
    for (title, Solution { plan, stars, slack }) in solutions {
        writeln!(out, "\n{title} win, {} of {} stars:", stars.count(), Stars::MAX)?;
        let pieces = plan
            .placements
            .iter()
            .map(|placed| format!("place piece {} at {} turned {} degrees", placed.piece, placed.center, placed.angle));
        let shots = plan
            .shots
            .iter()
            .map(|(tick, aim)| format!("fire emitter {} at {} degrees after tick {tick}", aim.cannon, aim.angle));
        for (step, slack) in pieces.chain(shots).zip(slack) {
            writeln!(out, "  {step}; window {slack}")?;
        }
    }
    Ok(())
}

fn to_json(solution: &Solution) -> Value {
    let Solution { plan, stars, slack } = solution;
    let pieces = plan.placements.iter().map(|at| json!({"piece": at.piece, "center": at.center, "angle": at.angle}));
    let shots = plan.shots.iter().map(|(tick, aim)| json!({"emitter": aim.cannon, "tick": tick, "angle": aim.angle}));
    let mut moves: Vec<Value> = pieces.chain(shots).collect();
    moves.iter_mut().zip(slack).for_each(|(step, slack)| step["window"] = json!(slack));
    json!({"stars": stars.count(), "ease": solution.ease(), "moves": moves})
}
