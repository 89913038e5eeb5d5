//! What is remembered from one sitting to the next: recent files, and drafts of unsaved work.
//!
//! Leaving a scene never asks "save changes?". The changes stay in a draft until they are saved or discarded.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Host;

const INDEX: &str = "sandbox.json";
const VERSION: u32 = 1;
const MAX_RECENT: usize = 8;

/// The index. Each draft's text is stored beside it, as an ordinary scene file.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct DraftStore {
    version: u32,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// Newest first.
    pub drafts: Vec<Draft>,
    next_id: u32,
}

/// A scene that had changes when it was last seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub id: u32,
    pub name: String,
    /// The file that it is a change to.
    pub path: Option<PathBuf>,
    /// The built-in model that it was playing under.
    pub model: Option<String>,
    /// When it last changed, in seconds since 1970. Version 0.1 did not say.
    pub changed_at: Option<f64>,
    /// Version 0.1 leaves this false in the draft that it was working on, and stores no other sign of where it was.
    pub(super) offered: bool,
}

/// A window's hold on a draft. It lasts only while the stored text is the one that this window last read or wrote, so
/// two windows that restore one draft never write over, or drop, each other's work.
pub(super) struct Claim {
    pub id: u32,
    pub text: String,
}

impl Claim {
    fn holds(&self, host: &dyn Host) -> io::Result<bool> {
        Ok(host.load(&file_name(self.id))?.is_some_and(|stored| stored == self.text))
    }
}

impl DraftStore {
    /// The stored index, or an empty one if there is none that this version can read.
    pub fn load(host: &dyn Host) -> Self {
        Self::read(host).unwrap_or_default()
    }

    fn read(host: &dyn Host) -> io::Result<Self> {
        let Some(text) = host.load(INDEX)? else { return Ok(Self::default()) };
        let index = serde_json::from_str(&text).ok().filter(|index: &Self| index.version == VERSION);
        if index.is_none() {
            host.store(&format!("{INDEX}.unreadable"), &text)?;
        }
        Ok(index.unwrap_or_default())
    }

    /// Reads the index afresh before changing it, since another window may share it.
    fn update<T>(&mut self, host: &dyn Host, change: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        *self = Self { version: VERSION, ..Self::read(host)? };
        let outcome = change(self)?;
        host.store(INDEX, &serde_json::to_string_pretty(self)?)?;
        Ok(outcome)
    }

    pub fn note_recent(&mut self, host: &dyn Host, path: &Path) -> io::Result<()> {
        self.update(host, |index| {
            index.recent.retain(|other| other != path);
            index.recent.insert(0, path.into());
            index.recent.truncate(MAX_RECENT);
            Ok(())
        })
    }

    pub fn find(&self, id: u32) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.id == id)
    }

    /// Reads a draft.
    pub fn claim(host: &dyn Host, id: u32) -> io::Result<Claim> {
        let text = host.load(&file_name(id))?.ok_or_else(|| io::Error::other("it is no longer stored"))?;
        Ok(Claim { id, text })
    }

    /// Stores `text` in the claimed draft or, if the claim no longer holds, in a new one.
    pub fn keep(
        &mut self,
        host: &dyn Host,
        claim: Option<&Claim>,
        name: &str,
        path: Option<&Path>,
        model: Option<String>,
        text: String,
    ) -> io::Result<Claim> {
        let held = match claim {
            Some(claim) if claim.holds(host)? => Some(claim),
            _ => None,
        };
        let has_model = |id| self.find(id).is_some_and(|draft| draft.model == model);
        if let Some(&Claim { id, .. }) = held.filter(|claim| claim.text == text && has_model(claim.id)) {
            return Ok(Claim { id, text });
        }
        self.update(host, |index| {
            let id = held.map_or_else(|| index.unused_id(host), |claim| Ok(claim.id))?;
            host.store(&file_name(id), &text)?;
            let (name, path, changed_at) = (name.into(), path.map(Into::into), Some(host.now().floor()));
            index.drafts.retain(|draft| draft.id != id);
            index.drafts.insert(0, Draft { id, name, path, model, changed_at, offered: true });
            Ok(Claim { id, text })
        })
    }

    /// Drops the claimed draft, unless another window has changed it since.
    pub fn release(&mut self, host: &dyn Host, claim: &Claim) -> io::Result<()> {
        if !claim.holds(host)? {
            return Ok(());
        }
        self.update(host, |index| {
            index.drafts.retain(|draft| draft.id != claim.id);
            host.forget(&file_name(claim.id))
        })
    }

    /// Drafts may have outlived a lost index, and none of them is written over.
    fn unused_id(&mut self, host: &dyn Host) -> io::Result<u32> {
        loop {
            self.next_id = self.next_id.wrapping_add(1);
            if host.load(&file_name(self.next_id))?.is_none() {
                return Ok(self.next_id);
            }
        }
    }
}

fn file_name(id: u32) -> String {
    format!("draft-{id}.toml")
}
