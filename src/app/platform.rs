//! What differs between a desktop and a browser: storage, files and the clipboard.
//!
//! Storage holds named texts that outlive the program: files in the user's data folder, or the page's local storage.

#[cfg_attr(not(target_arch = "wasm32"), path = "platform/desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "platform/browser.rs")]
mod host;

use std::path::PathBuf;

pub(crate) use host::*;

/// A file that the user picked or dropped on the window.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OpenedFile {
    /// In a browser, only its name.
    pub path: PathBuf,
    /// Its text, or a message that names it and says why it has none.
    pub text: Result<String, String>,
}

impl OpenedFile {
    /// Larger than any scene, replay or trace may be: each format then applies its own limit.
    const MAX_BYTES: usize = 512 << 20;

    fn decode(path: PathBuf, bytes: Vec<u8>) -> Self {
        let text = crate::files::decode(bytes, &path.to_string_lossy(), Self::MAX_BYTES);
        Self { path, text: text.map_err(|error| error.to_string()) }
    }
}

/// The text on the clipboard. To put some there, call egui's `copy_text`.
pub(crate) fn clipboard() -> Option<String> {
    macroquad::miniquad::window::clipboard_get()
}
