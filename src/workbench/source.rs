//! What a workbench can open.

use std::path::PathBuf;

use super::share::{Presentation, presentation};
use crate::diagnostic::Diagnostic;
use crate::gallery::{self, Bundled};
use crate::link::{self, Link};
use crate::model::ModelSpec;
use crate::replay::Replay;
use crate::scene::Scene;
use crate::study::Trace;

/// What a workbench opens on.
pub(crate) struct Start {
    pub source: Source,
    /// In place of the source's own.
    pub model: Option<ModelSpec>,
    /// The file of the model's script, which is reloaded when it changes.
    pub script: Option<PathBuf>,
    /// Another engine's log, to fly as a ghost.
    pub trace: Option<Trace>,
    /// Where that log can be read again.
    pub trace_file: Option<PathBuf>,
}

pub(crate) enum Source {
    Bundled(&'static Bundled),
    /// `text` is what it was read from, and `path` is where it is saved.
    Scene {
        scene: Box<Scene>,
        text: String,
        path: Option<PathBuf>,
    },
    Replay(Box<Replay>),
    Presented(Box<Source>, Box<Presentation>),
    /// Wherever the user last was, or failing that another source.
    Resume(Box<Source>),
    /// A level or board to work on. It opens paused, and what the user was doing is kept to go back to.
    Over(Box<Source>),
}

/// A file that the user picked or dropped on the window.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OpenedFile {
    /// In a browser, only its name.
    pub path: PathBuf,
    /// Its text, or a message that names it and says why it has none.
    pub text: Result<String, String>,
}

impl From<Source> for Start {
    fn from(source: Source) -> Self {
        Self { source, model: None, script: None, trace: None, trace_file: None }
    }
}

impl Start {
    /// Whether it asks for nothing in particular, as the plain program or page does.
    pub fn is_plain(&self) -> bool {
        let resumes = matches!(&self.source, Source::Resume(otherwise) if matches!(**otherwise, Source::Bundled(_)));
        resumes && self.model.is_none() && self.trace.is_none()
    }
}

impl Source {
    pub fn parse(text: &str, origin: &str, path: Option<PathBuf>) -> Result<Self, Diagnostic> {
        Ok(if Replay::is_replay(text) {
            Self::Replay(Box::new(Replay::from_text(text, origin)?))
        } else {
            Self::Scene { scene: Box::new(Scene::from_toml(text, origin)?), text: text.into(), path }
        })
    }

    /// The scene that a link carries or names; `None` if it does neither.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        let source = match link.packed("scene") {
            Some(toml) => toml.and_then(|toml| Self::parse(&toml, link::ORIGIN, None)),
            None => Ok(Self::Bundled(gallery::find(link.subject())?)),
        };
        Some(source.and_then(|source| Ok(Self::Presented(Box::new(source), Box::new(presentation(link)?)))))
    }

    /// A scene that has no file.
    pub fn unsaved(scene: Scene) -> Self {
        Self::Scene { scene: Box::new(scene), text: String::new(), path: None }
    }
}
