//! The one way for a command to write a file: never over one of its inputs, or over a file of another kind.

use std::path::{Path, PathBuf};

use super::CliResult;
use crate::files::{ascii_start, read_text, write_atomically};
use crate::replay::Replay;
use crate::scene::Scene;
use crate::scene::limits::MAX_BYTES;

/// What a command writes.
#[derive(Clone, Copy)]
pub(super) enum FileKind {
    Scene,
    Replay,
    Html,
    Svg,
    Png,
    Gif,
}

impl FileKind {
    fn name(self) -> &'static str {
        match self {
            Self::Scene => "a scene",
            Self::Replay => "a replay",
            Self::Html => "a web page",
            Self::Svg => "an SVG picture",
            Self::Png => "a PNG picture",
            Self::Gif => "a GIF",
        }
    }

    /// By its contents, since a name can say anything.
    fn describes(self, file: &Path) -> bool {
        let start = ascii_start(file).trim_start().to_ascii_lowercase();
        let is_html = start.starts_with("<!doctype html") || start.starts_with("<html");
        match self {
            Self::Scene => read_text(file, MAX_BYTES).is_ok_and(|text| Scene::from_toml(&text, "").is_ok()),
            Self::Replay => Replay::is_replay(&start),
            Self::Html => is_html,
            Self::Svg => !is_html && start.starts_with('<') && start.contains("<svg"),
            Self::Png => start.starts_with("png\r\n"),
            Self::Gif => start.starts_with("gif8"),
        }
    }
}

/// A file that may be written. Make it before the work, so that a refusal comes at once.
pub(super) struct Destination(PathBuf);

impl Destination {
    /// `inputs` are the arguments that the command reads from. Those that name no file do no harm.
    pub fn new<'a>(path: &Path, kind: FileKind, inputs: impl IntoIterator<Item = &'a Path>) -> CliResult<Self> {
        // A device or a pipe has nothing to lose.
        if let Ok(file) = path.canonicalize()
            && let Ok(old) = file.metadata()
            && old.is_file()
        {
            let (name, wanted) = (path.display(), kind.name());
            if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == file)) {
                return Err(
                    format!("{name}: this command reads it, so it will not write over it; use another name").into()
                );
            }
            if old.len() > 0 && !kind.describes(&file) {
                let remedy = "use another name, or delete it first";
                return Err(
                    format!("{name}: it exists and is not {wanted}, so it will not be written over; {remedy}").into()
                );
            }
        }
        Ok(Self(path.into()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// In one step: a failure leaves the old file whole.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> CliResult<()> {
        Ok(write_atomically(&self.0, contents)?)
    }
}
