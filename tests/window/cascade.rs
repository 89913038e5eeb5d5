//! Cascade, played through the window.
