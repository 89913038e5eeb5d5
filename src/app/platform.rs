//! What differs between a desktop and a browser: storage, files and the clipboard.
//!
//! Storage holds named texts that outlive the program: files in the user's data folder, or the page's local storage.

#[cfg_attr(not(target_arch = "wasm32"), path = "platform/desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "platform/browser.rs")]
mod system;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use system::*;

pub(crate) use crate::workbench::OpenedFile;
use crate::workbench::{Host, Stamp};

/// Larger than any scene, replay or trace may be: each format then applies its own limit.
const MAX_FILE_BYTES: usize = 512 << 20;

/// The real machine, as the workbench sees it.
pub(crate) struct Machine;

impl Host for Machine {
    fn now(&self) -> f64 {
        now()
    }

    fn load(&self, name: &str) -> io::Result<Option<String>> {
        load(name)
    }

    fn store(&self, name: &str, text: &str) -> io::Result<()> {
        store(name, text)
    }

    fn forget(&self, name: &str) -> io::Result<()> {
        forget(name)
    }

    #[cfg(target_arch = "wasm32")]
    fn load_place(&self) -> Option<String> {
        load_place()
    }

    #[cfg(target_arch = "wasm32")]
    fn store_place(&self, text: &str) -> io::Result<()> {
        store_place(text)
    }

    fn has_files(&self) -> bool {
        HAS_FILES
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        read(path).text
    }

    fn save(&self, path: &Path, text: &str) -> io::Result<()> {
        save(path, text)
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let metadata = std::fs::metadata(path).ok()?;
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        Some((modified.unwrap_or_default().as_nanos(), metadata.len()))
    }
}

/// Seconds since 1970.
pub(crate) fn now() -> f64 {
    macroquad::miniquad::date::now()
}

fn decode(path: PathBuf, bytes: Vec<u8>) -> OpenedFile {
    let text = crate::files::decode(bytes, &path.to_string_lossy(), MAX_FILE_BYTES);
    OpenedFile { path, text: text.map_err(|error| error.to_string()) }
}

/// The text on the clipboard. To put some there, call egui's `copy_text`.
pub(crate) fn clipboard() -> Option<String> {
    macroquad::miniquad::window::clipboard_get()
}
