//! The browser's side of [`platform`](super). The other half is `assets/web/carom.js`.

use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use egui::FontData;
use sapp_jsutils::JsObject;

use super::{OpenedFile, PlacePart, Question, Reply, Trail, Typing, Visit, Wheel, decode};
use crate::app::{InputEvent, Key};

/// Whether a path can be read again, watched and saved over.
pub(crate) const HAS_FILES: bool = false;

#[expect(unsafe_code, reason = "the page's functions can only be declared so")]
unsafe extern "C" {
    safe fn carom_load(name: JsObject) -> JsObject;
    /// Returns why it failed, or nothing.
    safe fn carom_store(name: JsObject, text: JsObject) -> JsObject;
    safe fn carom_forget(name: JsObject);
    safe fn carom_load_place(name: JsObject) -> JsObject;
    /// Returns why it failed, or nothing.
    safe fn carom_store_place(name: JsObject, text: JsObject) -> JsObject;
    safe fn carom_download(name: JsObject, text: JsObject);
    safe fn carom_pick(accept: JsObject);
    safe fn carom_next_arrival() -> JsObject;
    safe fn carom_copy(text: JsObject);
    safe fn carom_paste();
    safe fn carom_address() -> JsObject;
    safe fn carom_record_trail(json: JsObject, is_leap: bool);
    safe fn carom_take_visit() -> JsObject;
    safe fn carom_offer_keyboard(json: JsObject);
    safe fn carom_trace_font(characters: JsObject) -> JsObject;
    safe fn carom_is_touch_screen() -> bool;
    safe fn carom_is_apple() -> bool;
    safe fn carom_panicked(message: JsObject);
}

fn text_of(object: JsObject) -> Option<String> {
    (!object.is_undefined()).then(|| {
        let mut text = String::new();
        object.to_string(&mut text);
        text
    })
}

fn bytes_of(object: JsObject) -> Vec<u8> {
    let mut bytes = Vec::new();
    object.to_byte_buffer(&mut bytes);
    bytes
}

fn json(value: &impl serde::Serialize) -> JsObject {
    JsObject::string(&serde_json::to_string(value).expect("it is plain data"))
}

/// What is stored under `name`, if anything.
pub(crate) fn load(name: &str) -> io::Result<Option<String>> {
    Ok(text_of(carom_load(JsObject::string(name))))
}

/// Stores `text` under `name`, whole or not at all.
pub(crate) fn store(name: &str, text: &str) -> io::Result<()> {
    text_of(carom_store(JsObject::string(name), JsObject::string(text)))
        .map_or(Ok(()), |why| Err(io::Error::other(why)))
}

/// A browser never waits for the disk.
pub(crate) use store as jot;

/// Where this tab was at this address; or, at the page's plain address, where the last tab was.
pub(crate) fn load_place(part: PlacePart) -> Option<String> {
    text_of(carom_load_place(JsObject::string(part.name())))
}

pub(crate) fn store_place(part: PlacePart, text: &str) -> io::Result<()> {
    text_of(carom_store_place(JsObject::string(part.name()), JsObject::string(text)))
        .map_or(Ok(()), |why| Err(io::Error::other(why)))
}

pub(crate) fn rename(from: &str, to: &str) -> io::Result<()> {
    store(to, &load(from)?.ok_or(io::ErrorKind::NotFound)?)?;
    forget(from)
}

/// Makes sure that nothing is stored under `name`.
pub(crate) fn forget(name: &str) -> io::Result<()> {
    carom_forget(JsObject::string(name));
    Ok(())
}

/// Hands the user a download.
pub(crate) fn save(path: &Path, text: &str) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    carom_download(JsObject::string(&name), JsObject::string(text));
    Ok(())
}

/// A page cannot read a file by its name.
pub(crate) fn read(path: &Path) -> OpenedFile {
    OpenedFile { path: path.into(), text: Err(format!("{}: open it again, or drop it on the page", path.display())) }
}

/// This page's address, with whatever follows its `#`.
pub(crate) fn page_address() -> String {
    text_of(carom_address()).unwrap_or_default()
}

/// Has the address bar and the history follow the stack of screens. A leap is a new entry, whatever the stack.
pub(in crate::app) fn record_trail(trail: &Trail, is_leap: bool) {
    carom_record_trail(json(trail), is_leap);
}

/// Where the browser has gone since the last frame, or at first where the page was opened.
pub(in crate::app) fn take_visit() -> Option<Visit> {
    serde_json::from_str(&text_of(carom_take_visit())?).ok()
}

/// The browser's picker and its downloads, neither of which replies.
pub(in crate::app) struct FileDialog(Option<Reply>);

impl FileDialog {
    /// Why carom asks for a name itself.
    pub const ABSENT: &str = "It goes to your downloads.";

    /// What is picked is among the next [`arrivals`]. Unless the user `wants_to_name` a download, nothing is asked.
    pub fn open(question: &Question, wants_to_name: bool) -> Self {
        Self(Some(match question {
            Question::Open(extensions) => {
                let accept: Vec<String> = extensions.iter().map(|extension| format!(".{extension}")).collect();
                carom_pick(JsObject::string(&accept.join(",")));
                Reply::Cancelled
            }
            Question::Save(_) if wants_to_name => Reply::Absent,
            Question::Save(suggestion) => Reply::Chosen(suggestion.clone()),
        }))
    }

    pub fn show(&mut self, _egui: &egui::Context) -> Option<Reply> {
        self.0.take()
    }
}

/// The files that have been picked or dropped, and the text that has been pasted, since the last frame.
pub(in crate::app) fn arrivals() -> Vec<InputEvent> {
    let arrivals = std::iter::repeat_with(|| carom_next_arrival()).take_while(|arrival| !arrival.is_undefined());
    let events = arrivals.map(|arrival| {
        let [name, bytes, text] = ["name", "bytes", "text"].map(|field| arrival.field(field));
        match text_of(name) {
            None => InputEvent::Pasted(text_of(text).unwrap_or_default()),
            Some(name) if bytes.is_undefined() => {
                let text = Err(format!("{name}: it cannot be read. If it is a folder, open a file in it."));
                InputEvent::Opened(OpenedFile { path: name.into(), text })
            }
            Some(name) => InputEvent::Opened(decode(name.into(), bytes_of(bytes))),
        }
    });
    events.collect()
}

/// Has the clipboard's text arrive as [`InputEvent::Pasted`], if the user allows it.
pub(crate) fn ask_to_paste() {
    carom_paste();
}

/// miniquad's clipboard reaches the browser's only during a Ctrl+C, which a button press is not.
pub(in crate::app) fn copy(text: &str) {
    carom_copy(JsObject::string(text));
}

/// Raises a phone's keyboard for a field, or lowers it.
pub(in crate::app) fn offer_keyboard(typing: Option<Typing>) {
    carom_offer_keyboard(json(&typing));
}

/// A font with `missing` in it, traced from how the browser draws them: a page cannot read the system's fonts.
pub(in crate::app) fn find_fonts(missing: Vec<char>) -> Receiver<FontData> {
    let (sender, fonts) = mpsc::channel();
    let bytes = bytes_of(carom_trace_font(JsObject::string(&String::from_iter(missing))));
    if ab_glyph::FontRef::try_from_slice(&bytes).is_ok() {
        sender.send(FontData::from_static(bytes.leak())).ok();
    }
    fonts
}

/// Whether the device is worked mainly by fingers.
pub(in crate::app) fn is_touch_screen() -> bool {
    carom_is_touch_screen()
}

pub(in crate::app) fn is_apple() -> bool {
    carom_is_apple()
}

/// Whether Ctrl or Cmd with `key` reaches the page. Browsers keep these for their windows and tabs.
pub(in crate::app) fn gets_chord(key: Key) -> bool {
    !matches!(key, Key::N | Key::T | Key::W)
}

/// The page sends the pixels that it would itself have scrolled by.
pub(in crate::app) fn wheel() -> Wheel {
    Wheel { notch: 100.0, points: 100.0 }
}

/// Has a panic, which nothing here outlives, shown by the page. Call it once the window is open.
pub(in crate::app) fn attach() {
    std::panic::set_hook(Box::new(|panic| carom_panicked(JsObject::string(&panic.to_string()))));
}

// The rest is for desktops.

pub(in crate::app) fn lacks_a_display() -> bool {
    false
}

pub(in crate::app) fn is_x11() -> bool {
    false
}

pub(in crate::app) fn place_of(reported: Key, _typed: Option<char>) -> Key {
    reported
}

pub(in crate::app) fn is_down(_place: Key) -> bool {
    false
}
