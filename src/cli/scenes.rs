//! `carom scenes`.

use std::io::Write;
use std::process::ExitCode;

use serde::Serialize;

use super::output::Format;
use super::{CliResult, input, output};
use crate::gallery::{self, Bundled};

const EXAMPLES: &str = "\
Examples:
  carom scenes
  carom scenes --format json
  carom scenes sinai > my.toml";

/// List the bundled scenes, levels and boards, which any command takes by name
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print this one's file, as a start for a scene of your own
    #[arg(conflicts_with = "format")]
    name: Option<String>,

    /// How to print the list
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
}

#[derive(Serialize)]
struct Listing {
    scenes: Vec<ListedScene>,
    levels: Vec<ListedScene>,
    boards: Vec<ListedScene>,
}

#[derive(Serialize)]
struct ListedScene {
    name: &'static str,
    description: String,
}

pub(super) fn run(args: Args) -> CliResult {
    match (args.name, args.format) {
        (Some(name), _) => {
            let text = input::bundled(&name).map_err(|remedy| format!("nothing bundled has that name; {remedy}"))?;
            output::print(|out| Ok(out.write_all(text.as_bytes())?))?;
        }
        (None, Format::Json) => output::print_json(&listing())?,
        (None, Format::Text) => output::print(|out| {
            let Listing { scenes, levels, boards } = listing();
            let width = scenes.iter().chain(&levels).chain(&boards).map(|entry| entry.name.len()).max().unwrap_or(0);
            for (heading, entries) in [("Scenes", scenes), ("\nLevels", levels), ("\nBoards", boards)] {
                writeln!(out, "{heading}")?;
                entries.iter().try_for_each(|entry| writeln!(out, "  {:width$}  {}", entry.name, entry.description))?;
            }
            Ok(())
        })?,
    }
    Ok(ExitCode::SUCCESS)
}

fn listing() -> Listing {
    let entry = |bundled: &Bundled| ListedScene { name: bundled.name, description: bundled.scene().description };
    Listing {
        scenes: gallery::scenes().iter().map(entry).collect(),
        levels: gallery::levels().map(|level| entry(&level.file)).collect(),
        boards: gallery::boards().iter().map(entry).collect(),
    }
}
