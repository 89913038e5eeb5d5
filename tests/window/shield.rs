//! The shield game, played through the window.
