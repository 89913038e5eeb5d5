//! The desktop's side of [`platform`](super).

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::{MAX_FILE_BYTES, OpenedFile, decode};
use crate::files;

/// Whether a path can be read again, watched and saved over.
pub(crate) const HAS_FILES: bool = true;

/// `CAROM_DATA_DIR`, or else carom's folder among the user's application data.
fn stored(name: &str) -> io::Result<PathBuf> {
    let folder = env::var_os("CAROM_DATA_DIR").map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("carom")));
    Ok(folder.ok_or_else(|| io::Error::other("there is no home folder: set CAROM_DATA_DIR"))?.join(name))
}

/// What is stored under `name`, if anything.
pub(crate) fn load(name: &str) -> io::Result<Option<String>> {
    match fs::read_to_string(stored(name)?) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// Stores `text` under `name`, whole or not at all.
pub(crate) fn store(name: &str, text: &str) -> io::Result<()> {
    let path = stored(name)?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    save(&path, text)
}

pub(crate) fn rename(from: &str, to: &str) -> io::Result<()> {
    fs::rename(stored(from)?, stored(to)?)
}

/// Makes sure that nothing is stored under `name`.
pub(crate) fn forget(name: &str) -> io::Result<()> {
    match fs::remove_file(stored(name)?) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        done => done,
    }
}

/// Writes one of the user's files, whole or not at all.
pub(crate) fn save(path: &Path, text: &str) -> io::Result<()> {
    files::write_atomically(path, text.as_bytes()).map_err(io::Error::other)
}

/// Reads one of the user's files.
pub(crate) fn read(path: &Path) -> OpenedFile {
    let text = files::read_text(path, MAX_FILE_BYTES);
    OpenedFile { path: path.into(), text: text.map_err(|error| error.to_string()) }
}

/// The page that a shared link leads to: `CAROM_WEB_URL`, or none.
pub(crate) fn page_address() -> String {
    env::var("CAROM_WEB_URL").unwrap_or_default()
}

/// A desktop has none.
pub(in crate::app) fn show_in_address_bar(_fragment: &str) {}

/// The files that have been dropped on the window since the last frame.
pub(in crate::app) fn arrivals() -> Vec<OpenedFile> {
    let dropped = macroquad::input::get_dropped_files().into_iter();
    dropped.filter_map(|file| Some(decode(file.path?, file.bytes?))).collect()
}
