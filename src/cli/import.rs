//! `carom import`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::destination::{Destination, FileKind};
use super::{CliResult, input, output};
use crate::files::read_text;
use crate::import::{self, Imported, MAX_BYTES, Options};
use crate::scene::Scene;
use crate::scene::limits::{self, Interval};

const EXAMPLES: &str = "\
Examples:
  carom import table.svg -o table.toml
  carom import level.tmx -o level.toml --only collision --zones 'goal*'
  carom import arena.tscn -o arena.toml --scale 0.01

A GLOB has * and ?, ignores letter case, and matches a shape's name or class, or that of a layer, group or node
that holds it.";

/// Turn an SVG drawing, a Tiled map or a Godot scene into a scene
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A .svg, .tmx, .tmj or .tscn file, or - for standard input
    file: PathBuf,

    /// The scene to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Multiplies lengths: 0.01 for 100 pixels to a unit
    #[arg(long, default_value_t = 1.0, value_name = "S", allow_negative_numbers = true)]
    #[arg(value_parser = input::within(Interval::new(1e-6, 1e6)))]
    scale: f64,

    /// Import only the shapes that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,

    /// Make zones of the shapes that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    zones: Vec<String>,
}

pub(super) fn run(Args { file, output, scale, only, zones }: Args) -> CliResult {
    let mut inputs = vec![file.clone()];
    let mut read = |path: &Path| {
        // A level must not be able to make the program wait on a pipe or a device.
        if !path.is_file() {
            return Err(format!("there is no file {}", path.display()));
        }
        inputs.push(path.into());
        read_text(path, MAX_BYTES).map_err(|error| format!("{error:#}"))
    };
    let Imported { scene, notes } =
        import::import(&file, &read_text(&file, MAX_BYTES)?, &Options { scale, only, zones }, &mut read)?;
    let text = scene.to_toml();
    if text.len() > limits::MAX_BYTES {
        let problem = format!("its scene would pass the limit of {} MB", limits::MAX_BYTES >> 20);
        return Err(format!("{}: {problem}; import part of it with --only", file.display()).into());
    }
    let inputs = inputs.iter().map(PathBuf::as_path);
    let destination =
        (output != Path::new("-")).then(|| Destination::new(&output, FileKind::Scene, inputs)).transpose()?;
    notes.iter().for_each(|note| output::note(format_args!("note: {note}")));
    if let Some(destination) = destination {
        destination.write(text)?;
        output::note(format_args!("wrote {} ({})", output.display(), contents(&scene)));
    } else {
        output::print(|out| Ok(out.write_all(text.as_bytes())?))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn contents(scene: &Scene) -> String {
    let counts = [
        ("reflectors", scene.reflectors.len()),
        ("zones", scene.zones.len()),
        ("missiles", scene.missiles.len()),
        ("emitters", scene.emitters.len()),
    ];
    let present = counts.iter().filter(|(_, count)| *count > 0).map(|(kind, count)| format!("{kind}: {count}"));
    present.collect::<Vec<_>>().join(", ")
}
