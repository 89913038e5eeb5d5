//! Circle missiles, reflectors, and three opinions on how one bounces off the other.

pub mod geometry;
pub mod mesh;
pub mod model;
pub mod scene;
pub mod study;

#[cfg(feature = "window")]
mod app;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod diagnostic;
mod draw;
#[cfg(feature = "window")]
mod editor;
mod export;
mod files;
mod gallery;
mod game;
#[cfg(feature = "window")]
mod link;
#[cfg(test)]
mod mutation_tests;
mod replay;
mod sim;
#[cfg(all(target_arch = "wasm32", feature = "window"))]
mod web;
mod world;

#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main;
pub use diagnostic::Diagnostic;
pub use glam::DVec2;
pub use scene::Scene;
pub use sim::{Action, Simulation, SimulationError, Summary};
#[cfg(all(target_arch = "wasm32", feature = "window"))]
#[doc(hidden)]
pub use web::main;
pub use world::{Event, EventKind, Events, Layer, Missile, Nearest, Object, World};
