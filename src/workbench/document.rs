//! The file and the draft behind the scene under edit.

use std::io;
use std::path::{Path, PathBuf};

use super::drafts::{Claim, DraftStore};
use super::{Host, Stamp};
use crate::gallery::Bundled;
use crate::scene::Scene;

pub(super) const SCENE_EXTENSION: &str = "toml";

#[derive(Default)]
pub(super) struct Document {
    /// The scene as it was last read or saved. A restored draft that has no file has none.
    pub saved: Option<Scene>,
    /// The text that a save starts from, to keep its comments and order.
    pub text: String,
    pub file: Option<Watch>,
    pub bundled: Option<&'static Bundled>,
    pub draft: Option<Claim>,
    /// Whether the scene differed from `saved` when the draft was last brought up to date.
    has_changes: bool,
    /// Whether it may have been edited since.
    edited: bool,
}

impl Document {
    pub fn new(saved: Option<Scene>, text: String, path: Option<PathBuf>, host: &dyn Host) -> Self {
        // Made absolute, since the list of recent files outlives the working folder.
        let file = path.map(|path| Watch::new(std::path::absolute(&path).unwrap_or(path), host));
        Self { saved, text, file, ..Self::default() }
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(Watch::path)
    }

    pub fn has_changes(&self) -> bool {
        self.has_changes
    }

    pub fn is_edited(&self) -> bool {
        self.edited
    }

    pub fn mark_edited(&mut self) {
        self.edited = true;
    }

    /// Brings the draft up to date with `scene`, or drops it if there is nothing left unsaved.
    pub fn update_draft(
        &mut self,
        scene: &Scene,
        model: Option<String>,
        drafts: &mut DraftStore,
        host: &dyn Host,
    ) -> io::Result<()> {
        self.edited = false;
        self.has_changes = self.saved.as_ref() != Some(scene);
        if self.has_changes {
            let text = scene.to_toml_keeping(&self.text, "");
            self.draft = Some(drafts.keep(host, self.draft.as_ref(), &scene.name, self.path(), model, text)?);
        } else if let Some(claim) = self.draft.take() {
            // A draft that cannot be dropped does no harm.
            drafts.release(host, &claim).ok();
        }
        Ok(())
    }

    /// Where to offer to save `scene`, as a file that ends in `extension`.
    pub fn suggestion(&self, scene: &Scene, extension: &str) -> PathBuf {
        let words = scene.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = words.collect::<Vec<_>>().join("-").to_lowercase();
        let unsaved = Path::new(if stem.is_empty() { "untitled" } else { &stem });
        self.path().unwrap_or(unsaved).with_extension(extension)
    }
}

/// A file, and how it looked when it was last read.
pub(super) struct Watch {
    path: PathBuf,
    read: Option<Stamp>,
    /// How it looked at the last poll.
    seen: Option<Stamp>,
}

impl Watch {
    pub fn new(path: PathBuf, host: &dyn Host) -> Self {
        let stamp = host.stamp(&path);
        Self { path, read: stamp, seen: stamp }
    }

    /// A watch whose first poll reports a change.
    pub fn unread(path: PathBuf, host: &dyn Host) -> Self {
        Self { read: None, ..Self::new(path, host) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it has changed and then held still since the last poll, so that a half-written file is not read.
    /// One that has gone is waited for: editors save by deleting and renaming.
    pub fn poll(&mut self, host: &dyn Host) -> bool {
        let now = host.stamp(&self.path);
        let changed = std::mem::replace(&mut self.seen, now) == now && now.is_some() && now != self.read;
        if changed {
            self.read = now;
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workbench::MemoryHost;

    #[test]
    fn a_change_is_reported_once_and_only_when_the_file_is_whole() {
        let (host, emptied, path) = (MemoryHost::default(), MemoryHost::default(), Path::new("scene.toml"));
        host.save(path, "one").unwrap();
        let mut watch = Watch::new(path.into(), &host);
        assert_eq!([watch.poll(&emptied), watch.poll(&emptied)], [false, false]);
        host.save(path, "another").unwrap();
        assert_eq!([watch.poll(&host), watch.poll(&host), watch.poll(&host)], [false, true, false]);
    }
}
