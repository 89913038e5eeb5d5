//! Circle missiles, reflectors, and three opinions on how one bounces off the other.

pub mod geometry;
pub mod mesh;
pub mod model;
pub mod scene;
pub mod study;

#[cfg(feature = "window")]
mod app;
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
mod replay;
mod sim;
mod world;

#[doc(hidden)]
pub use cli::main;
pub use diagnostic::Diagnostic;
pub use glam::DVec2;
pub use scene::Scene;
pub use sim::{Action, Simulation, SimulationError, Summary};
pub use world::{Event, EventKind, Events, Layer, Missile, Nearest, Object, World};
