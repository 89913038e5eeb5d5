//! What a dialog asks.

use std::path::{Path, PathBuf};

use crate::app::{InputEvent, platform};

#[derive(Clone, Debug)]
pub enum Question {
    /// A file with one of these extensions.
    #[cfg(not(target_arch = "wasm32"))]
    Open(&'static [&'static str]),
    /// Starting from this path, whose extension is kept.
    Save(PathBuf),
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
            #[cfg(not(target_arch = "wasm32"))]
            Self::Open(_) => None,
            Self::Save(suggestion) => Some(suggestion),
        }
    }

    pub fn answer(&self, path: PathBuf) -> InputEvent {
        if self.suggestion().is_some() { InputEvent::SaveTo(path) } else { InputEvent::Opened(platform::read(&path)) }
    }
}
