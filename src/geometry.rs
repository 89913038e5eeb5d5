//! Plane geometry that knows nothing of scenes. Every function gives the same bits on every platform.

mod angle;
mod bounds;
mod lattice;
mod motion;
mod outline;
mod path;
mod perpendicular;
mod pose;
mod rectangle;
mod reflect;
mod roots;
mod spin;
mod surface;
mod sweep;
pub(crate) mod tolerance;

pub(crate) use angle::{direction, heading, turn_between};
pub(crate) use bounds::Bounds;
pub(crate) use lattice::Lattice;
pub(crate) use motion::Motion;
pub use outline::Nearest;
pub(crate) use outline::Outline;
pub(crate) use path::Path;
pub(crate) use perpendicular::nearest_on_segment;
pub use perpendicular::{distance_to_line, perpendicular_foot};
pub(crate) use pose::Pose;
pub use rectangle::Rectangle;
pub use reflect::reflect_by_doubling;
pub(crate) use roots::first_descent;
pub(crate) use spin::SpinningSweep;
pub(crate) use surface::Surface;
pub(crate) use sweep::Sweep;
