//! What a file dialog asks, and what it replies.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub enum Question {
    /// A file with one of these extensions.
    Open(&'static [&'static str]),
    /// Starting from this path, whose extension is kept.
    Save(PathBuf),
}

pub enum Reply {
    Chosen(PathBuf),
    Cancelled,
    /// There is no dialog to show.
    Absent,
}

impl Question {
    /// `path`, with the extension that a saved file must have.
    pub fn completed(&self, mut path: PathBuf) -> PathBuf {
        if let Some(wanted) = self.suggestion().and_then(Path::extension)
            && !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
        {
            path.add_extension(wanted);
        }
        path
    }

    /// `None` unless it is about saving.
    pub fn suggestion(&self) -> Option<&Path> {
        match self {
            Self::Open(_) => None,
            Self::Save(suggestion) => Some(suggestion),
        }
    }
}
