//! What miniquad leaves out on X11, over connections of carom's own: where keys are, and files dropped as URIs.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use macroquad::input::KeyCode as Key;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, PropMode, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::typewriter;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

static KEYBOARD: LazyLock<Option<RustConnection>> = LazyLock::new(|| Some(x11rb::connect(None).ok()?.0));

/// Each typewriter key with its keycode.
fn keycodes() -> impl Iterator<Item = (u8, Key)> {
    (10..=21).chain(24..=35).chain(38..=49).chain(51..=61).zip(typewriter::KEYS)
}

/// Where the key is that miniquad names by the first sign on it, or calls unknown if that is not on a US keyboard.
pub fn place_of(reported: Key, typed: Option<char>) -> Option<Key> {
    if reported != Key::Unknown && !typewriter::KEYS.contains(&reported) {
        return None;
    }
    let (first, count) = (10, 52);
    let mapping = KEYBOARD.as_ref()?.get_keyboard_mapping(first, count).ok()?.reply().ok()?;
    let keysyms: Vec<_> = mapping.keysyms.chunks(mapping.keysyms_per_keycode.into()).collect();
    let fits = |&(keycode, _): &(u8, Key)| {
        let mut signs = keysyms[usize::from(keycode - first)].iter().map(|&sym| xkeysym::Keysym::new(sym).key_char());
        let name = signs.clone().next().flatten().and_then(typewriter::key_of).unwrap_or(Key::Unknown);
        name == reported && (name != Key::Unknown || (typed.is_some() && signs.any(|sign| sign == typed)))
    };
    keycodes().find(fits).map(|(_, place)| place)
}

pub fn is_down(place: Key) -> Option<bool> {
    let (keycode, _) = keycodes().find(|&(_, key)| key == place)?;
    let bits = KEYBOARD.as_ref()?.query_keymap().ok()?.reply().ok()?.keys;
    Some(bits[usize::from(keycode / 8)] >> (keycode % 8) & 1 == 1)
}

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndActionCopy, XdndAware, XdndDrop, XdndFinished, XdndPosition, XdndProxy, XdndSelection, XdndStatus,
        uri_list: b"text/uri-list",
    }
}

/// Answers XDND for the window, through a proxy, for as long as the program runs. miniquad takes only bare paths, and
/// file managers send `file:` URIs.
pub fn receive_drops(mut receive: impl FnMut(PathBuf)) -> Result<()> {
    const VERSION: u32 = 5;
    let (x, screen) = x11rb::connect(None)?;
    let (root, atoms, proxy) = (x.setup().roots[screen].root, Atoms::new(&x)?.reply()?, x.generate_id()?);
    // A window manager may be moving the window into its frame just now.
    let search = |_| {
        own_window(&x, root, atoms.XdndAware).or_else(|| {
            std::thread::sleep(std::time::Duration::from_millis(500));
            None
        })
    };
    let window = (0..10).find_map(search).ok_or("the window is not this process's")?;
    x.create_window(0, proxy, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
    x.change_property32(PropMode::REPLACE, proxy, atoms.XdndAware, AtomEnum::ATOM, &[VERSION])?;
    for target in [proxy, window] {
        x.change_property32(PropMode::REPLACE, target, atoms.XdndProxy, AtomEnum::WINDOW, &[proxy])?;
    }
    let tell = |source, kind, data: [u32; 5]| {
        x.send_event(false, source, EventMask::NO_EVENT, ClientMessageEvent::new(32, source, kind, data))
    };
    let mut source = x11rb::NONE;
    loop {
        x.flush()?;
        match x.wait_for_event()? {
            Event::ClientMessage(message) if message.type_ == atoms.XdndPosition => {
                tell(message.data.as_data32()[0], atoms.XdndStatus, [window, 1, 0, 0, atoms.XdndActionCopy])?;
            }
            Event::ClientMessage(message) if message.type_ == atoms.XdndDrop => {
                let [sender, _, time, ..] = message.data.as_data32();
                source = sender;
                x.convert_selection(proxy, atoms.XdndSelection, atoms.uri_list, atoms.XdndSelection, time)?;
            }
            Event::SelectionNotify(_) => {
                let list = x.get_property(true, proxy, atoms.XdndSelection, AtomEnum::ANY, 0, 1 << 20)?.reply()?.value;
                String::from_utf8_lossy(&list).lines().filter_map(path_in).for_each(&mut receive);
                tell(source, atoms.XdndFinished, [window, 1, atoms.XdndActionCopy, 0, 0])?;
            }
            _ => {}
        }
    }
}

/// The window, at or under `window`, that belongs to this process and takes drops.
fn own_window(x: &RustConnection, window: Window, aware: Atom) -> Option<Window> {
    if x.get_property(false, window, aware, AtomEnum::ANY, 0, 0).ok()?.reply().ok()?.type_ == x11rb::NONE {
        let children = x.query_tree(window).ok()?.reply().ok()?.children;
        return children.into_iter().rev().find_map(|child| own_window(x, child, aware));
    }
    let owner = [ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID }];
    let ids = x.res_query_client_ids(&owner).ok()?.reply().ok()?.ids;
    ids.iter().any(|id| id.value == [std::process::id()]).then_some(window)
}

/// The path in `file:///path`, `file://host/path` or `file:/path`.
fn path_in(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//").map_or(Some(rest), |hosted| hosted.find('/').map(|start| &hosted[start..]))?;
    Some(OsString::from_vec(percent_encoding::percent_decode_str(path).collect()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_a_file_uri_gives_its_path() {
        for uri in ["file:///a%20b/tir%C3%A9.toml", "file://desk/a%20b/tiré.toml", "file:/a b/tiré.toml"] {
            assert_eq!(path_in(uri), Some("/a b/tiré.toml".into()));
        }
        assert_eq!([path_in("# a comment"), path_in("https://example.org/a.toml")], [None, None]);
    }
}
