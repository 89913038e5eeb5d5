//! The browser's side of [`platform`](super). The other half is `assets/web/carom.js`.

use std::io;
use std::path::Path;

use sapp_jsutils::JsObject;

use super::{OpenedFile, decode};

/// Whether a path can be read again, watched and saved over.
pub(crate) const HAS_FILES: bool = false;

#[expect(unsafe_code, reason = "the page's functions can only be declared so")]
unsafe extern "C" {
    safe fn carom_load(name: JsObject) -> JsObject;
    /// Returns why it failed, or nothing.
    safe fn carom_store(name: JsObject, text: JsObject) -> JsObject;
    safe fn carom_forget(name: JsObject);
    safe fn carom_load_place() -> JsObject;
    /// Returns why it failed, or nothing.
    safe fn carom_store_place(text: JsObject) -> JsObject;
    safe fn carom_download(name: JsObject, text: JsObject);
    safe fn carom_pick(accept: JsObject);
    safe fn carom_next_file() -> JsObject;
    safe fn carom_copy(text: JsObject);
    safe fn carom_alert(text: JsObject);
    safe fn carom_address() -> JsObject;
    safe fn carom_show_address(fragment: JsObject);
}

fn text_of(object: JsObject) -> Option<String> {
    (!object.is_undefined()).then(|| {
        let mut text = String::new();
        object.to_string(&mut text);
        text
    })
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

/// Where this tab was at this address; or, at the page's plain address, where the last tab was.
pub(crate) fn load_place() -> Option<String> {
    text_of(carom_load_place())
}

pub(crate) fn store_place(text: &str) -> io::Result<()> {
    text_of(carom_store_place(JsObject::string(text))).map_or(Ok(()), |why| Err(io::Error::other(why)))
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

/// Puts `fragment`, with its `#`, at the end of the page's address. An empty one puts back the sandbox's.
pub(in crate::app) fn show_in_address_bar(fragment: &str) {
    carom_show_address(JsObject::string(fragment));
}

/// Tells the user something before there is a window to say it in.
pub(crate) fn alert(text: &str) {
    carom_alert(JsObject::string(text));
}

/// Opens the browser's file picker. What is picked is among the next [`arrivals`].
pub(in crate::app) fn pick(extensions: &[&str]) {
    let accept: Vec<String> = extensions.iter().map(|extension| format!(".{extension}")).collect();
    carom_pick(JsObject::string(&accept.join(",")));
}

/// The files that have been picked or dropped on the page since the last frame.
pub(in crate::app) fn arrivals() -> Vec<OpenedFile> {
    let files = std::iter::repeat_with(|| carom_next_file()).take_while(|file| !file.is_undefined());
    let opened = files.map(|file| {
        let mut bytes = Vec::new();
        file.field("bytes").to_byte_buffer(&mut bytes);
        decode(text_of(file.field("name")).unwrap_or_default().into(), bytes)
    });
    opened.collect()
}

/// miniquad's clipboard reaches the browser's only during a Ctrl+C, which a button press is not.
pub(in crate::app) fn copy(text: &str) {
    carom_copy(JsObject::string(text));
}
