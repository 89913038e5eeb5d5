//! The file behind the scene under edit.

use std::path::{Path, PathBuf};

use super::watch::Watch;
use crate::scene::Scene;

pub(super) struct Document {
    /// The scene as it was last read or saved.
    pub saved: Scene,
    /// The text that a save starts from, to keep its comments and order.
    pub text: String,
    pub file: Option<Watch>,
    /// The id of its draft, unless storing that failed, and the scene that was to be stored.
    pub draft: Option<(Option<u32>, Scene)>,
}

impl Document {
    pub fn new(saved: Scene, text: String, path: Option<PathBuf>) -> Self {
        // Made absolute, since the list of recent files outlives the working folder.
        let file = path.map(|path| Watch::new(std::path::absolute(&path).unwrap_or(path)));
        Self { saved, text, file, draft: None }
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(Watch::path)
    }

    /// Where to offer to save `scene`, as a file that ends in `extension`.
    pub fn suggestion(&self, scene: &Scene, extension: &str) -> PathBuf {
        let words = scene.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = words.collect::<Vec<_>>().join("-").to_lowercase();
        let unsaved = Path::new(if stem.is_empty() { "untitled" } else { &stem });
        self.path().unwrap_or(unsaved).with_extension(extension)
    }
}
