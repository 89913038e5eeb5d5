//! The geometry of editing: handles, snapping, picking, the pen, materials, measuring and forecasts.

mod forecast;
mod handle;
mod index;
pub(crate) mod item;
mod material;
mod measure;
mod pick;
mod piece;
mod sketch;

pub(crate) use forecast::{forecast, sample_shots};
pub(crate) use handle::{Grip, Handle, handles};
pub(crate) use index::ItemIndex;
pub(crate) use material::Material;
pub(crate) use measure::{Protractor, Ruler};
pub(crate) use pick::pick;
pub(crate) use piece::{PaletteItem, unit};
pub(crate) use sketch::{Ending, Sketch};

pub(crate) use crate::shape::snap::{Snap, figure};
