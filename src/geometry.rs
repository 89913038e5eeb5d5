//! Plane geometry that knows nothing of scenes. Every function gives the same bits on every platform.

mod angle;
mod perpendicular;
mod pose;
mod rectangle;
mod reflect;

pub(crate) use angle::{direction, heading, turn_between};
pub(crate) use perpendicular::nearest_on_segment;
pub use perpendicular::{distance_to_line, perpendicular_foot};
pub(crate) use pose::Pose;
pub use rectangle::Rectangle;
pub use reflect::reflect_by_doubling;
