//! Results in forms that other programs read.

pub(crate) mod authorship;
pub(crate) mod junit;
pub(crate) mod markup;
pub(crate) mod picture;
pub(crate) mod report;
pub(crate) mod table;
