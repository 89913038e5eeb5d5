//! Names each key by what it types, whatever the layout, and remembers where it is.

use macroquad::miniquad::KeyMods;

use crate::app::platform::{self, typewriter};
use crate::app::{Key, Modifiers};

/// A key that is down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// What miniquad calls it, which differs from one system to the next.
    pub reported: Key,
    /// The key at its place on a US keyboard.
    pub place: Key,
    /// The key that types the same on a US keyboard.
    pub key: Key,
}

#[derive(Default)]
pub struct Keyboard {
    pub modifiers: Modifiers,
    pub down: Vec<Stroke>,
}

impl Keyboard {
    /// Also returns the modifiers, less any that the layout needs just to reach the sign.
    pub fn press(&mut self, reported: Key, typed: Option<char>, held: KeyMods) -> (Stroke, Modifiers) {
        self.modifiers = modifiers(reported, held, true);
        let place = platform::place_of(reported, typed);
        let (key, modifiers) = meaning(place, typed, self.modifiers);
        let stroke = Stroke { reported, place, key };
        if !self.down.contains(&stroke) {
            self.down.push(stroke);
        }
        (stroke, modifiers)
    }

    pub fn release(&mut self, reported: Key, held: KeyMods) -> Vec<Stroke> {
        self.modifiers = modifiers(reported, held, false);
        // X11 reports every key of another alphabet as unknown, so it must be asked which are still down.
        let is_up = |stroke: &mut Stroke| {
            stroke.reported == reported && !(reported == Key::Unknown && platform::is_down(stroke.place))
        };
        self.down.extract_if(.., is_up).collect()
    }
}

/// Whether a key is a command's, and not one that edits or moves in a text field.
pub fn is_command(key: Key, modifiers: Modifiers) -> bool {
    let edits = matches!(key, Key::A | Key::C | Key::V | Key::X | Key::Y | Key::Z);
    modifiers.command && typewriter::KEYS.contains(&key) && !edits
}

/// X11 reports the modifiers as they were before the event, which is wrong for a modifier's own key.
pub fn modifiers(key: Key, mut held: KeyMods, is_down: bool) -> Modifiers {
    match key {
        Key::LeftShift | Key::RightShift => held.shift = is_down,
        Key::LeftControl | Key::RightControl => held.ctrl = is_down,
        Key::LeftAlt | Key::RightAlt => held.alt = is_down,
        Key::LeftSuper | Key::RightSuper => held.logo = is_down,
        _ => {}
    }
    // Windows reports AltGr as Ctrl and Alt.
    let command = if platform::COMMAND_IS_LOGO { held.logo } else { held.ctrl && !held.alt };
    Modifiers { shift: held.shift, command, alt: held.alt }
}

/// The US key and modifiers that type the same. A sign that has none, such as a Cyrillic letter, goes by its place.
pub fn meaning(place: Key, typed: Option<char>, held: Modifiers) -> (Key, Modifiers) {
    let Some(typed) = typed.filter(|_| place == Key::Unknown || typewriter::KEYS.contains(&place)) else {
        return (place, held);
    };
    let (sign, shift) = match typed {
        // With Ctrl, Windows sends a letter's control code.
        '\u{1}'..='\u{1a}' => ((b'a' - 1 + typed as u8).into(), held.shift),
        'a'..='z' | 'A'..='Z' => (typed.to_ascii_lowercase(), held.shift),
        '?' => ('/', true),
        '<' => (',', true),
        '>' => ('.', true),
        '+' => ('=', false),
        _ => (typed, false),
    };
    match typewriter::key_of(sign) {
        // Shift with the comma's key types a semicolon in German, and is still Shift and comma.
        Some(Key::Semicolon) if held.shift => (place, held),
        Some(key) => (key, Modifiers { shift, alt: held.alt && sign.is_ascii_alphabetic(), ..held }),
        None => (place, held),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Modifiers = Modifiers { shift: false, command: false, alt: false };
    const SHIFT: Modifiers = Modifiers { shift: true, ..PLAIN };
    const COMMAND: Modifiers = Modifiers { command: true, ..PLAIN };

    #[test]
    fn a_key_means_what_it_types_or_else_its_place() {
        let alt_gr = modifiers(Key::Key8, KeyMods { ctrl: true, alt: true, ..KeyMods::default() }, true);
        let cases = [
            ("German Ctrl+Z", Key::Y, 'z', COMMAND, (Key::Z, COMMAND)),
            ("German Ctrl+Z on Windows", Key::Y, '\u{1a}', COMMAND, (Key::Z, COMMAND)),
            ("German ?", Key::Minus, '?', SHIFT, (Key::Slash, SHIFT)),
            ("German =", Key::Key0, '=', SHIFT, (Key::Equal, PLAIN)),
            ("German [", Key::Key8, '[', alt_gr, (Key::LeftBracket, PLAIN)),
            ("German Shift+,", Key::Comma, ';', SHIFT, (Key::Comma, SHIFT)),
            ("French Shift+A", Key::Q, 'A', SHIFT, (Key::A, SHIFT)),
            ("French 2", Key::Key2, '2', SHIFT, (Key::Key2, PLAIN)),
            ("French 2 without Shift", Key::Key2, 'é', PLAIN, (Key::Key2, PLAIN)),
            ("French comma", Key::M, ',', PLAIN, (Key::Comma, PLAIN)),
            ("Russian Ctrl+Z", Key::Z, 'я', COMMAND, (Key::Z, COMMAND)),
            ("Dvorak >", Key::E, '>', SHIFT, (Key::Period, SHIFT)),
            ("Enter", Key::Enter, '\r', PLAIN, (Key::Enter, PLAIN)),
        ];
        for (name, place, typed, held, expected) in cases {
            assert_eq!(meaning(place, Some(typed), held), expected, "{name}");
        }
    }
}
