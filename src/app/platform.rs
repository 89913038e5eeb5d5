//! All that differs between systems: storage, files and their dialogs, the clipboard, keys, fonts, sound and history.
//!
//! Storage holds named texts that outlive the program: files in the user's data folder, or the page's local storage.

#[cfg(not(target_arch = "wasm32"))]
mod file_dialog;
#[cfg(not(target_arch = "wasm32"))]
mod fonts;
mod question;
#[cfg_attr(target_os = "linux", path = "platform/speaker/alsa.rs")]
#[cfg_attr(target_arch = "wasm32", path = "platform/speaker/web.rs")]
#[cfg_attr(not(any(target_os = "linux", target_arch = "wasm32")), path = "platform/speaker/desktop.rs")]
pub(super) mod speaker;
#[cfg_attr(not(target_arch = "wasm32"), path = "platform/desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "platform/browser.rs")]
mod system;
pub(super) mod typewriter;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use std::io;
use std::path::{Path, PathBuf};

pub(super) use question::{Question, Reply};
pub(crate) use system::*;

pub(crate) use crate::workbench::OpenedFile;
use crate::workbench::{Host, PlacePart, Stamp};

/// Samples of sound a second, in one channel.
pub(super) const SAMPLE_RATE: u32 = 44_100;
/// Whether miniquad reports the key for commands as the logo key, and not as Ctrl. The page turns Cmd into Ctrl itself.
pub(super) const COMMAND_IS_LOGO: bool = cfg!(target_os = "macos");
/// Larger than any scene, replay or trace may be: each format then applies its own limit.
const MAX_FILE_BYTES: usize = 512 << 20;

/// What follows the page's address for each screen on the stack, from the bottom up. A screen may have no link.
pub(in crate::app) type Trail = Vec<Option<String>>;

/// Where a browser has gone.
#[derive(serde::Deserialize)]
pub(in crate::app) enum Visit {
    /// To an address that ends like this.
    New(String),
    /// Back, forward or by a reload, to where [`record_trail`] had this.
    Again(Trail),
}

/// One notch of a mouse's wheel.
pub(in crate::app) struct Wheel {
    /// As miniquad reports it.
    pub notch: f32,
    /// How far it scrolls a panel.
    pub points: f32,
}

/// The field that is being typed in, for a phone's keyboard and an input method.
#[derive(serde::Serialize)]
pub(in crate::app) struct Typing {
    pub id: String,
    /// Left, top, width and height, in points.
    pub bounds: [f32; 4],
    /// It needs only digits and a decimal mark.
    pub is_decimal: bool,
}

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

    fn load_place(&self, part: PlacePart) -> Option<String> {
        load_place(part)
    }

    fn store_place(&self, part: PlacePart, text: &str) -> io::Result<()> {
        store_place(part, text)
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
