//! The geometry of editing: handles, snapping, picking, the pen, materials, wires, measuring and forecasts.

mod fitting;
mod forecast;
mod handle;
mod index;
pub(crate) mod item;
mod material;
mod measure;
mod pick;
mod piece;
pub(crate) mod rewiring;
mod sketch;
mod wire;

pub(crate) use fitting::Fitting;
pub(crate) use forecast::{forecast, sample_shots};
pub(crate) use handle::{Grip, Handle, handles};
pub(crate) use index::ItemIndex;
pub(crate) use material::Material;
pub(crate) use measure::{Protractor, Ruler};
pub(crate) use pick::pick;
pub(crate) use piece::{PaletteItem, unit};
pub(crate) use sketch::{Ending, Sketch};
pub(crate) use wire::{ANY_NAME, End, Sort, Wire, answers_to};

pub(crate) use crate::shape::snap::{Snap, figure};

/// A word of the scene format, as it starts a label.
pub(crate) fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
