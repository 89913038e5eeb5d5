//! `carom boards`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::destination::{Destination, FileKind};
use super::output::{self, Format, Out};
use super::progress::ProgressMeter;
use super::{CHECK_FAILED, CliResult, input};
use crate::gallery;
use crate::game::cascade::bot::{Bot, find_win};
use crate::game::cascade::run::Balance;
use crate::game::cascade::run::bot::Chooser;
use crate::game::cascade::{Board, Round};
use crate::sim::SimulationError;

const MAX_ROUNDS: i64 = 1_000_000;
const MAX_RUNS: i64 = 10_000;

const EXAMPLES: &str = "\
Examples:
  carom boards
  carom boards heart daily-2030-01-31 --rounds 50 --format json
  carom boards my-board.toml -o my-board.replay
  carom boards --runs 4

It exits 1 if the searching bot cannot win a board.";

/// Play boards or runs of Cascade with bots, to see how hard they are
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Scene files with a board table, bundled boards' names, or daily-YYYY-MM-DD [default: every bundled board]
    boards: Vec<PathBuf>,

    /// How many rounds of each board the random and the guided bot play
    #[arg(long, default_value_t = 200, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_ROUNDS))]
    rounds: u32,

    /// In place of boards: play N runs with a bot that chooses its offers well, and N with one that chooses at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_RUNS))]
    #[arg(conflicts_with_all = ["boards", "rounds", "output"])]
    runs: Option<u32>,

    /// Write the searching bot's win of one board as a replay
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    rounds: u32,
    boards: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    balls: u32,
    marked: u32,
    random: Wins,
    guided: Wins,
    searching: Option<Win>,
}

#[derive(Serialize)]
struct Wins {
    wins: usize,
    /// Of those wins.
    median_score: Option<u64>,
}

#[derive(Serialize)]
struct Win {
    score: u64,
    stars: u8,
    spare_balls: u32,
}

pub(super) fn run(Args { boards: mut sources, rounds, runs, output: path, format }: Args) -> CliResult {
    if let Some(runs) = runs {
        return measure_runs(runs, format);
    }
    if path.is_some() && sources.len() != 1 {
        return Err("--output holds the win of one board: name just one".into());
    }
    let file = path.map(|path| Destination::new(&path, FileKind::Replay, [sources[0].as_path()])).transpose()?;
    if sources.is_empty() {
        sources.extend(gallery::boards().iter().map(|bundled| bundled.name.into()));
    }
    let boards = sources.iter().map(|source| read(source)).collect::<CliResult<Vec<_>>>()?;
    let meter = ProgressMeter::new(boards.len() as u64);
    let measured = boards.par_iter().map(|board| measure(board, rounds).inspect(|_| meter.advance()));
    let (boards, wins): (Vec<Row>, Vec<Option<Round>>) = measured.collect::<Result<_, _>>()?;
    drop(meter);
    if let (Some(file), [Some(win)]) = (file, wins.as_slice()) {
        file.write(win.play().record()?.to_string())?;
    }
    let report = Report { rounds, boards };
    match format {
        Format::Text => output::print(|out| print_table(out, &report))?,
        Format::Json => output::print_json(&report)?,
    }
    Ok(if wins.iter().all(Option::is_some) { ExitCode::SUCCESS } else { CHECK_FAILED.into() })
}

fn measure_runs(runs: u32, format: Format) -> CliResult {
    let meter = ProgressMeter::new(runs.into());
    let both = |seed| Chooser::Careful.play(seed).and_then(|careful| Ok((careful, Chooser::Random.play(seed)?)));
    let played = (0..runs).into_par_iter().map(|seed| both(seed).inspect(|_| meter.advance()));
    let (careful, random): (Vec<_>, Vec<_>) = played.collect::<Result<_, _>>()?;
    drop(meter);
    let balance = Balance::of(&careful, &random);
    match format {
        Format::Text => output::print(|out| Ok(write!(out, "{balance}")?))?,
        Format::Json => output::print_json(&balance)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn read(source: &Path) -> CliResult<Arc<Board>> {
    let board = Board::new(input::scene(source)?);
    Ok(Arc::new(board.map_err(|why| format!("{} is not a board: {why}", source.display()))?))
}

fn measure(board: &Arc<Board>, rounds: u32) -> Result<(Row, Option<Round>), SimulationError> {
    let wins_of = |bot: Bot| {
        let winning_score = |round: Round| round.stars().map(|_| round.score().points);
        let played = (0..rounds).into_par_iter().map(|seed| bot.play(board, seed.into()).map(winning_score));
        let mut scores = played.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?;
        scores.sort_unstable();
        Ok::<_, SimulationError>(Wins { wins: scores.len(), median_score: scores.get(scores.len() / 2).copied() })
    };
    let win = find_win(board)?;
    let row = Row {
        name: board.scene().name.clone(),
        balls: board.gun().volleys,
        marked: board.marked(),
        random: wins_of(Bot::Random)?,
        guided: wins_of(Bot::Guided)?,
        searching: win.as_ref().and_then(|round| {
            Some(Win { score: round.score().points, stars: round.stars()?.count(), spare_balls: round.balls_left() })
        }),
    };
    Ok((row, win))
}

fn print_table(out: &mut Out, Report { rounds, boards }: &Report) -> CliResult<()> {
    let width = boards.iter().map(|row| row.name.chars().count()).fold("board".len(), usize::max);
    writeln!(out, "{:width$}  balls  marked  random  guided  median score  searching", "board")?;
    for Row { name, balls, marked, random, guided, searching } in boards {
        let [by_luck, by_guide] = [random, guided].map(|bot| 100.0 * bot.wins as f64 / f64::from(*rounds));
        let median = guided.median_score.map_or("-".into(), |score| score.to_string());
        let best = searching.as_ref().map_or("no win found".into(), |win| {
            format!("wins with {} points and {} to spare", win.score, win.spare_balls)
        });
        writeln!(out, "{name:width$}  {balls:5}  {marked:6}  {by_luck:5.1}%  {by_guide:5.1}%  {median:>12}  {best}")?;
    }
    Ok(writeln!(out, "\nWins in {rounds} rounds each. The median is of the guided bot's wins.")?)
}
