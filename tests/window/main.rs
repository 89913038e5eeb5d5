//! The real window, under Xvfb, worked with a real pointer and keyboard.
//!
//! Where the tools are missing each test passes and says that it was left out, unless `CI` is set.
#![cfg(all(feature = "window", target_os = "linux"))]

mod cascade;
mod comparison;
mod desktop;
mod frame;
mod game;
mod hand;
mod keys;
mod lab;
mod phone;
mod sandbox;
mod shield;
mod table;

use desktop::Desktop;
