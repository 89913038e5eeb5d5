//! What the sandbox remembers from one sitting to the next: recent files, and drafts of unsaved work.
//!
//! Leaving a scene never asks "save changes?". The changes go on the shelf instead.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::app::platform;

const INDEX: &str = "sandbox.json";
const VERSION: u32 = 1;
const MAX_RECENT: usize = 8;
const MAX_DRAFTS: usize = 20;

/// The index. Each draft's text is stored beside it, as an ordinary scene file.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Shelf {
    version: u32,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// Newest first.
    pub drafts: Vec<Draft>,
    next_id: u32,
}

/// A scene that had changes when it was last seen.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Draft {
    pub id: u32,
    pub name: String,
    /// The file that it is a change to.
    pub path: Option<PathBuf>,
    /// Whether the player has been told of it since it last changed.
    offered: bool,
}

impl Shelf {
    /// The stored index, or an empty one if there is none that this version can read.
    pub fn load() -> Self {
        Self::read().ok().flatten().unwrap_or_default()
    }

    fn read() -> io::Result<Option<Self>> {
        let Some(text) = platform::load(INDEX)? else { return Ok(None) };
        let shelf = serde_json::from_str(&text).ok().filter(|shelf: &Self| shelf.version == VERSION);
        if shelf.is_none() {
            platform::rename(INDEX, &format!("{INDEX}.unreadable"))?;
        }
        Ok(shelf)
    }

    /// Reads the index afresh before changing it, since another window may share it.
    fn update<T>(&mut self, change: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        *self = Self { version: VERSION, ..Self::read()?.unwrap_or_default() };
        let outcome = change(self)?;
        platform::store(INDEX, &serde_json::to_string_pretty(self)?)?;
        Ok(outcome)
    }

    pub fn note_recent(&mut self, path: &Path) -> io::Result<()> {
        self.update(|shelf| {
            shelf.recent.retain(|other| other != path);
            shelf.recent.insert(0, path.into());
            shelf.recent.truncate(MAX_RECENT);
            Ok(())
        })
    }

    /// Stores a draft in place of the one with this `id`, or as a new one, and returns its id.
    pub fn keep(&mut self, id: Option<u32>, name: &str, path: Option<&Path>, text: &str) -> io::Result<u32> {
        self.update(|shelf| {
            let id = id.map_or_else(|| shelf.unused_id(), Ok)?;
            platform::store(&draft_name(id), text)?;
            shelf.drafts.retain(|draft| draft.id != id);
            shelf.drafts.insert(0, Draft { id, name: name.into(), path: path.map(Into::into), offered: false });
            let oldest = shelf.drafts.split_off(shelf.drafts.len().min(MAX_DRAFTS));
            oldest.iter().try_for_each(|draft| platform::forget(&draft_name(draft.id)))?;
            Ok(id)
        })
    }

    /// Drafts may have outlived a lost index, and none of them is written over.
    fn unused_id(&mut self) -> io::Result<u32> {
        loop {
            self.next_id = self.next_id.wrapping_add(1);
            if platform::load(&draft_name(self.next_id))?.is_none() {
                return Ok(self.next_id);
            }
        }
    }

    pub fn discard(&mut self, id: u32) -> io::Result<()> {
        self.update(|shelf| {
            shelf.drafts.retain(|draft| draft.id != id);
            platform::forget(&draft_name(id))
        })
    }

    /// The newest draft, the first time that it is asked for.
    pub fn take_news(&mut self) -> io::Result<Option<Draft>> {
        let Some(newest) = self.drafts.first().filter(|draft| !draft.offered).cloned() else { return Ok(None) };
        self.update(|shelf| {
            shelf.drafts.iter_mut().for_each(|draft| draft.offered = true);
            Ok(Some(newest))
        })
    }
}

impl Draft {
    pub fn text(&self) -> io::Result<String> {
        platform::load(&draft_name(self.id))?.ok_or_else(|| io::Error::other("it is no longer in the data folder"))
    }
}

fn draft_name(id: u32) -> String {
    format!("draft-{id}.toml")
}
