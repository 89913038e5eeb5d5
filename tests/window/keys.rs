//! Keyboards, fields and the system's dialogs.
