//! The keys whose meaning depends on the keyboard's layout. miniquad names each by what it types on a US keyboard.

use macroquad::input::KeyCode::{self as Key, *};

/// Row by row from the top left, as X11 numbers them.
#[rustfmt::skip]
pub const KEYS: [Key; 47] = [
    Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal,
    Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket,
    A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, GraveAccent,
    Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash,
];
const SIGNS: &str = r"1234567890-=qwertyuiop[]asdfghjkl;'`\zxcvbnm,./";

/// The key that types `sign` with no modifier.
pub fn key_of(sign: char) -> Option<Key> {
    SIGNS.find(sign).map(|index| KEYS[index])
}
