//! `carom completions`.

use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;

use super::{Cli, CliResult, output};

const EXAMPLES: &str = "\
Examples:
  carom completions bash > ~/.local/share/bash-completion/completions/carom
  carom completions fish > ~/.config/fish/completions/carom.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell that will read it
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> CliResult {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "carom", &mut script);
    output::print(|out| Ok(out.write_all(&script)?))?;
    Ok(ExitCode::SUCCESS)
}
