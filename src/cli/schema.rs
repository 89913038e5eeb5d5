//! `carom schema`.

use std::io::Write;
use std::process::ExitCode;

use super::{CliResult, output};
use crate::scene::format::{reference, schema};

const EXAMPLES: &str = "\
Examples:
  carom schema > scene.schema.json
Then start a scene with the line `#:schema ./scene.schema.json`.";

/// Print the JSON Schema of scene files, for completion in an editor
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Json, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    /// A table of every key, to read
    Markdown,
}

pub(super) fn run(Args { format }: Args) -> CliResult {
    match format {
        Format::Json => output::print_json(&schema())?,
        Format::Markdown => output::print(|out| Ok(out.write_all(reference().as_bytes())?))?,
    }
    Ok(ExitCode::SUCCESS)
}
