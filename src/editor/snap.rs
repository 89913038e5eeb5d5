//! Rounding what the pointer says.

pub(crate) use crate::shape::snap::{Snap, figure};
