//! Levels from other tools: SVG drawings, Tiled maps and Godot scenes.
//!
//! A reader for each format finds the [parts](level::Part) of a [`Level`](level::Level), in the file's own pixels, and
//! [`assemble`] makes the scene. Whatever cannot be imported is noted, so that nothing goes missing in silence.

mod again;
mod assemble;
mod figure;
mod godot;
mod item;
mod level;
mod mapping;
mod notes;
mod options;
mod properties;
mod scope;
mod source;
mod svg;
#[cfg(test)]
mod tests;
mod tiled;
mod xml;

use std::path::Path;

pub(crate) use again::{merged, stamped};
pub(crate) use assemble::Imported;
pub(crate) use options::Options;
use source::{ReadFile, Source};

use crate::diagnostic::{Complaint, Diagnostic};

/// Bytes in a level, or in any file that it refers to.
pub(crate) const MAX_BYTES: usize = 64 << 20;

/// A kind of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Svg,
    Tiled,
    Godot,
}

impl Format {
    /// What a file is, by its extension or else by how it starts. No scene or replay starts in these ways.
    pub fn of(path: &Path, text: &str) -> Option<Self> {
        let start = text.trim_start();
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "tmx" | "tmj" => Some(Self::Tiled),
            "tscn" => Some(Self::Godot),
            _ if start.starts_with("[gd_scene") => Some(Self::Godot),
            _ if start.starts_with('<') && start.contains("<map ") && start.contains("tilewidth") => Some(Self::Tiled),
            _ if start.starts_with('<') && start.contains("<svg") && !start.contains("<html") => Some(Self::Svg),
            _ if start.starts_with('{') && start.contains("\"layers\"") && start.contains("\"tilewidth\"") => {
                Some(Self::Tiled)
            }
            _ => None,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Svg => "an SVG drawing",
            Self::Tiled => "a Tiled map",
            Self::Godot => "a Godot scene",
        }
    }
}

/// Makes a scene of the level at `path`, whose text is `text`. `read` is asked for the files that it refers to.
pub(crate) fn import(
    path: &Path,
    text: impl Into<String>,
    options: &Options,
    read: ReadFile<'_>,
) -> Result<Imported, Diagnostic> {
    let (source, origin) = (Source { path: path.into(), text: text.into() }, path.to_string_lossy());
    if source.text.trim().is_empty() {
        return Err(source.error(Complaint::new("it is empty", "check that it is the right file")));
    }
    let level = match Format::of(path, &source.text).ok_or_else(|| unknown_format(path).about(&origin))? {
        Format::Godot => godot::read(source, options, read)?,
        _ if options.ball.is_some() => {
            let remedy = "give the ball's shape the class `missile`, and the level a `gravity` property";
            return Err(source.error(Complaint::new("--ball is for Godot scenes, and this is not one", remedy)));
        }
        Format::Svg => svg::read(source, options)?,
        Format::Tiled => tiled::read(source, options, read)?,
    };
    let title = path.file_stem().filter(|&stem| stem != "-").map_or("untitled".into(), |stem| stem.to_string_lossy());
    assemble::assemble(level, &title, options.scale).map_err(|complaint| complaint.about(&origin))
}

fn unknown_format(path: &Path) -> Complaint {
    let remedy = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "tsx" | "tsj" | "tx" | "tj" => "import the map that uses it",
        "tres" | "godot" => "import a .tscn scene of the project",
        "toml" => "a carom scene needs no importing",
        _ => "give a .svg, .tmx, .tmj or .tscn file",
    };
    Complaint::new("this is not an SVG drawing, a Tiled map or a Godot scene", remedy)
}
