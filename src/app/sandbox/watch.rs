//! Noticing that a file has changed on disk.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file, and how it looked when it was last read.
pub(super) struct Watch {
    path: PathBuf,
    read: Option<Stamp>,
    /// How it looked at the last poll.
    seen: Option<Stamp>,
}

type Stamp = (SystemTime, u64);

impl Watch {
    pub fn new(path: PathBuf) -> Self {
        let stamp = stamp(&path);
        Self { path, read: stamp, seen: stamp }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it has changed and then held still since the last poll, so that a half-written file is not read.
    /// One that has gone is waited for: editors save by deleting and renaming.
    pub fn poll(&mut self) -> bool {
        let now = stamp(&self.path);
        let changed = std::mem::replace(&mut self.seen, now) == now && now.is_some() && now != self.read;
        if changed {
            self.read = now;
        }
        changed
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_reported_once_and_only_when_the_file_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        std::fs::write(&path, "one").unwrap();
        let mut watch = Watch::new(path.clone());
        std::fs::remove_file(&path).unwrap();
        assert_eq!([watch.poll(), watch.poll()], [false, false]);
        std::fs::write(&path, "another").unwrap();
        assert_eq!([watch.poll(), watch.poll(), watch.poll()], [false, true, false]);
    }
}
