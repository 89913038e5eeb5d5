//! Keyboards, the system's dialogs and dropped files.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, EventMask, PropMode, WindowClass};
use x11rb::wrapper::ConnectionExt as _;

use crate::Desktop;

const WALL: &str = "[[reflector]]\nshape = 'wall'\nfrom = [0, -1]\nto = [0, 1]\n";

fn await_walls(desktop: &Desktop, name: &str, count: usize) {
    let what = format!("{count} walls in {name}");
    desktop.wait_for(&what, || (desktop.read(name).matches("[[reflector]]").count() == count).then_some(()));
}

#[test]
fn commands_go_by_letter_and_by_place_where_the_letters_are_not_latin() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("wall.toml", WALL);
    desktop.launch("play wall.toml");
    // Keycodes: 37 is Ctrl, and 39 and 40 are S and D in all three.
    for (layout, a, z, walls) in [("de", 38, 29, 2), ("fr", 24, 25, 4), ("ru", 38, 52, 8)] {
        desktop.set_layout(layout);
        desktop.keys(&format!("37+{a} 37+40 37+40 37+{z} 37+39"));
        await_walls(&desktop, "wall.toml", walls);
    }
}

#[test]
fn the_systems_dialog_opens_and_saves_and_a_cancelled_one_leaves_the_window_free() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("wall.toml", WALL);
    desktop.launch("");
    for (answer, keys) in [(Some("wall.toml"), "ctrl+o"), (None, "ctrl+o"), (Some("two"), "ctrl+a ctrl+d ctrl+shift+s")]
    {
        desktop.answer_dialogs(answer);
        desktop.keys(keys);
    }
    await_walls(&desktop, "two.toml", 2);
    assert_eq!(desktop.read("wall.toml"), WALL);
}

/// Does what a file manager does when a file is dropped on the window that has the focus.
fn drop_on_window(desktop: &Desktop, uri: &str) {
    let (x, _) = x11rb::connect(Some(&desktop.display)).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (window, source) = (x.get_input_focus().unwrap().reply().unwrap().focus, x.generate_id().unwrap());
    let proxy = desktop.wait_for("a proxy", || {
        x.get_property(false, window, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1).ok()?.reply().ok()?.value32()?.next()
    });
    x.create_window(0, source, window, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
    let send = |kind, data: [u32; 5]| {
        x.send_event(false, proxy, EventMask::NO_EVENT, xproto::ClientMessageEvent::new(32, window, atom(kind), data))
    };
    send("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]).unwrap();
    send("XdndPosition", [source, 0, 0, 0, atom("XdndActionCopy")]).unwrap();
    desktop.wait_for("the end of the drop", || {
        x.flush().unwrap();
        match x.poll_for_event().unwrap()? {
            Event::ClientMessage(message) if message.type_ == atom("XdndFinished") => return Some(()),
            Event::ClientMessage(status) if status.data.as_data32()[1] & 1 == 1 => {
                send("XdndDrop", [source, 0, 0, 0, 0]).unwrap();
            }
            Event::SelectionRequest(xproto::SelectionRequestEvent {
                requestor, selection, target, property, ..
            }) => {
                assert_eq!(target, atom("text/uri-list"));
                x.change_property8(PropMode::REPLACE, requestor, property, target, uri.as_bytes()).unwrap();
                let response_type = xproto::SELECTION_NOTIFY_EVENT;
                let done = xproto::SelectionNotifyEvent {
                    response_type,
                    requestor,
                    selection,
                    target,
                    property,
                    ..Default::default()
                };
                x.send_event(false, requestor, EventMask::NO_EVENT, done).unwrap();
            }
            _ => {}
        }
        None
    });
}

#[test]
fn a_file_that_is_dropped_as_a_uri_opens() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("un mur é.toml", WALL);
    desktop.launch("");
    drop_on_window(&desktop, &format!("file://{}\r\n", desktop.path("un%20mur%20%C3%A9.toml").display()));
    desktop.keys("shift ctrl+a ctrl+d ctrl+s");
    await_walls(&desktop, "un mur é.toml", 2);
}
