//! Plane geometry that knows nothing of scenes. Every function gives the same bits on every platform.

mod aabb;
mod angle;
mod drag;
mod grid_spec;
mod itinerary;
mod motion;
mod nearest;
mod outline;
mod path;
mod perpendicular;
mod polyline;
mod rectangle;
mod reflect;
mod roots;
mod shape_cast;
mod spinning_cast;
mod surface;
pub(crate) mod tolerance;

pub(crate) use aabb::Aabb;
pub(crate) use angle::{direction, heading, turn_between};
pub(crate) use drag::{Coordinate, Decay};
pub(crate) use grid_spec::GridSpec;
pub(crate) use itinerary::Itinerary;
pub use itinerary::Waypoint;
pub(crate) use motion::{BoundingCircle, Course, Leg, LegTag, Motion, Pose, Steady};
pub use nearest::Nearest;
pub(crate) use outline::Outline;
pub(crate) use path::Path;
pub(crate) use perpendicular::nearest_on_segment;
pub use perpendicular::{distance_to_line, perpendicular_foot};
pub use rectangle::Rectangle;
pub use reflect::reflect_by_doubling;
pub(crate) use roots::first_descent;
pub(crate) use shape_cast::{Cast, ShapeCast};
pub(crate) use spinning_cast::SpinningCast;
pub(crate) use surface::Surface;
