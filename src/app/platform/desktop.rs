//! The desktop's side of [`platform`](super).

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};

pub(in crate::app) use super::file_dialog::FileDialog;
pub(in crate::app) use super::fonts::find_fonts;
use super::{MAX_FILE_BYTES, OpenedFile, PlacePart, Trail, Typing, Visit, Wheel, decode};
use crate::app::{InputEvent, Key};
use crate::files;

/// Whether a path can be read again, watched and saved over.
pub(crate) const HAS_FILES: bool = true;

/// What is to be among the next [`arrivals`].
static ARRIVALS: Mutex<Vec<InputEvent>> = Mutex::new(Vec::new());

/// `CAROM_DATA_DIR`, or else carom's folder among the user's application data.
#[cfg(not(test))]
fn stored(name: &str) -> io::Result<PathBuf> {
    let folder = env::var_os("CAROM_DATA_DIR").map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("carom")));
    Ok(folder.ok_or_else(|| io::Error::other("there is no home folder: set CAROM_DATA_DIR"))?.join(name))
}

/// Each test has an empty folder of its own.
#[cfg(test)]
fn stored(name: &str) -> io::Result<PathBuf> {
    thread_local!(static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap());
    Ok(FOLDER.with(|folder| folder.path().join(name)))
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

/// The same without waiting for the disk, which several times a second would make the window stutter.
pub(crate) fn jot(name: &str, text: &str) -> io::Result<()> {
    let path = stored(name)?;
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Where the window that was used last was.
pub(crate) fn load_place(part: PlacePart) -> Option<String> {
    load(part.name()).ok().flatten()
}

pub(crate) fn store_place(part: PlacePart, text: &str) -> io::Result<()> {
    match part {
        PlacePart::Work => store(part.name(), text),
        PlacePart::Moment => jot(part.name(), text),
    }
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

/// Makes up for what miniquad leaves out. Call it once the window is open.
pub(in crate::app) fn attach() {
    #[cfg(windows)]
    super::windows::attach(|path| arrive(InputEvent::Opened(read(&path))));
    #[cfg(target_os = "linux")]
    if is_x11() {
        std::thread::spawn(|| super::x11::receive_drops(|path| arrive(InputEvent::Opened(read(&path)))).is_ok());
    }
}

fn arrive(event: InputEvent) {
    ARRIVALS.lock().unwrap_or_else(PoisonError::into_inner).push(event);
}

/// The files that have been dropped, and the text that has been pasted, since the last frame.
pub(in crate::app) fn arrivals() -> Vec<InputEvent> {
    let dropped = macroquad::input::get_dropped_files().into_iter();
    let dropped = dropped.filter_map(|file| Some(InputEvent::Opened(decode(file.path?, file.bytes?))));
    dropped.chain(std::mem::take(&mut *ARRIVALS.lock().unwrap_or_else(PoisonError::into_inner))).collect()
}

/// Has the clipboard's text arrive as [`InputEvent::Pasted`]. To put some there, call egui's `copy_text`.
pub(crate) fn ask_to_paste() {
    arrive(InputEvent::Pasted(macroquad::miniquad::window::clipboard_get().unwrap_or_default()));
}

pub(in crate::app) fn is_x11() -> bool {
    cfg!(target_os = "linux") && is_set("DISPLAY")
}

pub(in crate::app) fn lacks_a_display() -> bool {
    cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub(in crate::app) fn is_apple() -> bool {
    cfg!(target_os = "macos")
}

pub(in crate::app) fn wheel() -> Wheel {
    match env::consts::OS {
        "windows" => Wheel { notch: 120.0, points: 60.0 },
        // A wheel sends 10 for each line, a few to a turn of the finger, and a trackpad sends points.
        "macos" => Wheel { notch: 20.0, points: 20.0 },
        _ if is_x11() => Wheel { notch: 1.0, points: 60.0 },
        // Wayland sends degrees.
        _ => Wheel { notch: 15.0, points: 60.0 },
    }
}

/// The key that a US keyboard has where the one that miniquad reports is. Only on Linux do the two differ.
pub(in crate::app) fn place_of(reported: Key, _typed: Option<char>) -> Key {
    #[cfg(target_os = "linux")]
    if let Some(place) = super::x11::place_of(reported, _typed) {
        return place;
    }
    reported
}

/// Whether the system knows that the key at a place is down.
pub(in crate::app) fn is_down(_place: Key) -> bool {
    #[cfg(target_os = "linux")]
    if let Some(is_down) = super::x11::is_down(_place) {
        return is_down;
    }
    false
}

// The rest is for browsers.

pub(in crate::app) fn is_touch_screen() -> bool {
    false
}

pub(in crate::app) fn gets_chord(_key: Key) -> bool {
    true
}

pub(in crate::app) fn copy(_text: &str) {}

pub(in crate::app) fn offer_keyboard(_typing: Option<Typing>) {}

pub(in crate::app) fn record_trail(_trail: &Trail, _is_leap: bool) {}

pub(in crate::app) fn take_visit() -> Option<Visit> {
    None
}
