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
  carom import arena.tscn -o arena.toml --ball ball.tscn --reflectors 'shield*' --scale 0.01

A GLOB has * and ?, ignores letter case, and matches a shape's name or class, or that of a layer, group or node
that holds it. Importing again keeps what you have added to the scene, or refuses.";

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

    /// Make reflectors of the shapes that match, such as Godot's areas; may be repeated
    #[arg(long, value_name = "GLOB")]
    reflectors: Vec<String>,

    /// The Godot scene of the ball that the game spawns: its size, material, mask, gravity and damping apply
    #[arg(long, value_name = "FILE")]
    ball: Option<PathBuf>,
}

pub(super) fn run(Args { file, output, scale, only, zones, reflectors, ball }: Args) -> CliResult {
    let mut inputs = vec![file.clone()];
    let mut read = |path: &Path| {
        // A level must not be able to make the program wait on a pipe or a device.
        if !path.is_file() {
            return Err(format!("there is no file {}", path.display()));
        }
        inputs.push(path.into());
        read_text(path, MAX_BYTES).map_err(|error| format!("{error:#}"))
    };
    let options = Options { scale, only, zones, reflectors, ball, ..Options::default() };
    let Imported { scene, notes } = import::import(&file, read_text(&file, MAX_BYTES)?, &options, &mut read)?;
    let (inputs, contents) = (inputs.iter().map(PathBuf::as_path), contents(&scene));
    let destination =
        (output != Path::new("-")).then(|| Destination::new(&output, FileKind::Scene, inputs)).transpose()?;
    let (text, kept) = match destination.as_ref().filter(|_| output.is_file()) {
        Some(_) => import::merged(scene, &read_text(&output, limits::MAX_BYTES)?, &output.to_string_lossy())?,
        None => (import::stamped(&scene), Vec::new()),
    };
    if text.len() > limits::MAX_BYTES {
        let problem = format!("its scene would pass the limit of {} MB", limits::MAX_BYTES >> 20);
        return Err(format!("{}: {problem}; import part of it with --only", file.display()).into());
    }
    notes.iter().for_each(|note| output::note(format_args!("note: {note}")));
    if let Some(destination) = destination {
        destination.write(text)?;
        let kept = if kept.is_empty() { String::new() } else { format!(", and kept your {}", kept.join(", ")) };
        output::note(format_args!("wrote {} ({contents}){kept}", output.display()));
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
