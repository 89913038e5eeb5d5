//! The geometry of editing: handles, snapping, picking, measuring and forecasts. It keeps no state.

mod forecast;
mod handle;
mod index;
pub(crate) mod item;
mod measure;
mod pick;
mod piece;

pub(crate) use forecast::{forecast, sample_shots};
pub(crate) use handle::{Grip, Handle, handles};
pub(crate) use index::ItemIndex;
pub(crate) use measure::{Protractor, Ruler};
pub(crate) use pick::pick;
pub(crate) use piece::PaletteItem;

pub(crate) use crate::shape::snap::{Snap, figure};
