//! Circle missiles, reflectors, and three opinions on how one bounces off the other.
//!
//! Read a [`Scene`], pick a [`ModelSpec`](model::ModelSpec), and step a [`Simulation`]. Here the rule that game code
//! uses notices a disc a little after the missile has truly touched it:
//!
//! ```
//! use carom::{Scene, Simulation, model::ModelSpec};
//!
//! let text = "reflector = [{center = [0, 0], radius = 1}]\nmissile = [{position = [-5, 0], velocity = [5, 0]}]";
//! let scene = Scene::from_toml(text, "head-on.toml")?;
//!
//! for (model, time) in [(ModelSpec::SWEPT, 0.78), (ModelSpec::TRIGGER, 47.0 / 60.0)] {
//!     let mut simulation = Simulation::new(scene.clone(), &model)?;
//!     let bounce = loop {
//!         if let [event, ..] = simulation.step()? {
//!             break *event;
//!         }
//!     };
//!     assert!((bounce.time - time).abs() < 1e-12);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | start at |
//! |---|---|
//! | find what one shot hits first | [`Simulation::cast`] |
//! | try a bounce rule written in Rust, or a whole model | [`ModelSpec::rule`](model::ModelSpec::rule), [`Model`](model::Model) |
//! | judge models on a scene, or over a range of speeds | [`study::compare`], [`study::sweep()`] |
//! | judge a log from another engine | [`study::compare_trace`] |
//! | test a scene's `[[expect]]` entries | [`expect`] |
//! | record and verify | [`replay`] |
//!
//! [`geometry`] and [`mesh`] stand alone. To build without the window and its dependencies, turn off the default
//! features.
// Parts serve only the window or only the command line. It is the full build that shows what is truly unused.
#![cfg_attr(any(target_arch = "wasm32", not(feature = "window")), allow(dead_code, unused_imports))]

pub mod expect;
pub mod geometry;
pub mod mesh;
pub mod model;
pub mod replay;
pub mod scene;
pub mod study;

#[cfg(feature = "window")]
mod app;
#[cfg(not(target_arch = "wasm32"))]
mod bench;
mod cast;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod diagnostic;
mod draw;
mod editor;
mod export;
mod files;
mod flight;
mod gallery;
mod game;
mod import;
mod lab;
mod link;
#[cfg(test)]
mod mutation_tests;
mod shape;
mod sim;
#[cfg(not(target_arch = "wasm32"))]
mod vectors;
#[cfg(all(target_arch = "wasm32", feature = "window"))]
mod web;
mod workbench;
mod world;

pub use cast::Hit;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main;
pub use diagnostic::Diagnostic;
pub use glam::DVec2;
pub use scene::Scene;
pub use sim::{Action, Firing, PlayerInput, Simulation, SimulationError, Summary};
#[cfg(all(target_arch = "wasm32", feature = "window"))]
#[doc(hidden)]
pub use web::main;
pub use world::{
    Badge, Drive, Event, EventKind, Events, Finisher, Layer, Missile, Nearest, Object, Outcome, Placement, ReflectorId,
    Scoreboard, World,
};
