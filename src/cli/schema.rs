//! `carom schema`.

use std::process::ExitCode;

use super::{CliResult, output};
use crate::scene::format::schema;

const EXAMPLES: &str = "\
Examples:
  carom schema > scene.schema.json
Then start a scene with the line `#:schema ./scene.schema.json`.";

/// Print the JSON Schema of scene files, for completion in an editor
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {}

pub(super) fn run(Args {}: Args) -> CliResult {
    output::print_json(&schema())?;
    Ok(ExitCode::SUCCESS)
}
