//! Keyboards, fields and the clipboard.
