//! What the workbench needs of the machine that it runs on.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Changes whenever a file does.
pub(crate) type Stamp = (u128, u64);

pub(crate) trait Host {
    /// Seconds since 1970.
    fn now(&self) -> f64;

    /// What is stored under `name`, if anything. Storage outlives the program, and every window shares it.
    fn load(&self, name: &str) -> io::Result<Option<String>>;

    /// Stores `text` under `name`, whole or not at all.
    fn store(&self, name: &str, text: &str) -> io::Result<()>;

    /// Makes sure that nothing is stored under `name`.
    fn forget(&self, name: &str) -> io::Result<()>;

    /// Where the user was: in this window if it has been reloaded, and otherwise in the one that was used last.
    fn load_place(&self, part: PlacePart) -> Option<String>;

    fn store_place(&self, part: PlacePart, text: &str) -> io::Result<()>;

    /// Whether one of the user's files can be read again, watched and saved over.
    fn has_files(&self) -> bool;

    /// The text of one of the user's files, or a message that names it and says why it has none.
    fn read(&self, path: &Path) -> Result<String, String>;

    /// Writes one of the user's files, whole or not at all.
    fn save(&self, path: &Path, text: &str) -> io::Result<()>;

    /// `None` if there is no such file.
    fn stamp(&self, path: &Path) -> Option<Stamp>;
}

/// Where the user was is stored in two parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlacePart {
    /// The scene and the play, which may be large.
    Work,
    /// The tick and the view: a few figures that change all the time, and whose loss does no harm.
    Moment,
}

impl PlacePart {
    /// What it is stored under.
    pub fn name(self) -> &'static str {
        match self {
            Self::Work => "place.json",
            Self::Moment => "moment.json",
        }
    }
}

/// A host that touches no disk, for tests and benchmarks. Its clones share everything, as two windows do.
#[derive(Clone, Default)]
pub(crate) struct MemoryHost {
    stored: Rc<RefCell<BTreeMap<String, String>>>,
    files: Rc<RefCell<BTreeMap<PathBuf, (String, Stamp)>>>,
    /// It goes up by one at each reading.
    clock: Rc<Cell<u32>>,
    /// If it stands for a browser, which cannot read a file again: the longest place that it has room for, in bytes.
    browser_room: Option<usize>,
}

#[cfg(test)]
impl MemoryHost {
    pub fn browser(room: usize) -> Self {
        Self { browser_room: Some(room), ..Self::default() }
    }
}

impl Host for MemoryHost {
    fn now(&self) -> f64 {
        self.clock.replace(self.clock.get() + 1).into()
    }

    fn load(&self, name: &str) -> io::Result<Option<String>> {
        Ok(self.stored.borrow().get(name).cloned())
    }

    fn store(&self, name: &str, text: &str) -> io::Result<()> {
        self.stored.borrow_mut().insert(name.into(), text.into());
        Ok(())
    }

    fn forget(&self, name: &str) -> io::Result<()> {
        self.stored.borrow_mut().remove(name);
        Ok(())
    }

    fn load_place(&self, part: PlacePart) -> Option<String> {
        self.stored.borrow().get(part.name()).cloned()
    }

    fn store_place(&self, part: PlacePart, text: &str) -> io::Result<()> {
        if self.browser_room.is_some_and(|room| text.len() > room) {
            return Err(io::Error::other("the storage is full"));
        }
        self.store(part.name(), text)
    }

    fn has_files(&self) -> bool {
        self.browser_room.is_none()
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        let text = self.files.borrow().get(path).map(|(text, _)| text.clone());
        text.ok_or_else(|| format!("{}: there is no such file", path.display()))
    }

    fn save(&self, path: &Path, text: &str) -> io::Result<()> {
        self.files.borrow_mut().insert(path.into(), (text.into(), (self.now() as u128, text.len() as u64)));
        Ok(())
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        self.files.borrow().get(path).map(|&(_, stamp)| stamp)
    }
}
