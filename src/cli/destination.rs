//! The one way for a command to write a file: never over one of its inputs, or over what carom did not write.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::CliResult;
use crate::export::authorship;
use crate::files::{first_bytes, text_start, write_atomically, write_atomically_with};
use crate::replay::Replay;

/// What a command writes.
#[derive(Clone, Copy)]
pub(super) enum FileKind {
    /// People edit these, so the command must read the old one itself and keep what is theirs.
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
            Self::Html => "a report",
            Self::Svg => "an SVG picture",
            Self::Png => "a PNG picture",
            Self::Gif => "a GIF",
        }
    }

    /// Whether `file` is one that carom wrote. It goes by the contents, since a name can say anything.
    fn describes(self, file: &Path) -> bool {
        match self {
            Self::Scene => true,
            Self::Replay => Replay::is_replay(&text_start(file)),
            Self::Html => authorship::wrote_report(&text_start(file)),
            Self::Svg => authorship::wrote_svg(&text_start(file)),
            Self::Png => authorship::wrote_png(&first_bytes(file)),
            Self::Gif => authorship::wrote_gif(&first_bytes(file)),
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
                let problem = format!("it exists and is not {wanted} that carom wrote, so it will not be written over");
                return Err(format!("{name}: {problem}; {remedy}").into());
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

    /// The same for what is too large to hold at once.
    pub fn write_with(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> CliResult<()> {
        Ok(write_atomically_with(&self.0, write)?)
    }
}
