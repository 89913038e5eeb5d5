//! From a point to a line.

use glam::DVec2;

/// The foot of the perpendicular from `point` to the endless line through `from` and `to`.
///
/// A point on the line, or on an end, is its own foot. A line of no length gives `from`.
///
/// ```
/// use carom::{DVec2, geometry::perpendicular_foot};
///
/// assert_eq!(perpendicular_foot(DVec2::new(3.0, 4.0), DVec2::ZERO, DVec2::X), DVec2::new(3.0, 0.0));
/// ```
pub fn perpendicular_foot(point: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let line = to - from;
    let length_squared = line.length_squared();
    if length_squared == 0.0 {
        from
    } else if line.perp_dot(point - from) == 0.0 {
        point
    } else {
        from + line * ((point - from).dot(line) / length_squared)
    }
}

/// The distance from `point` to the endless line through `from` and `to`: a cross product over the line's length.
///
/// A line of no length gives the distance to `from`.
///
/// ```
/// use carom::{DVec2, geometry::distance_to_line};
///
/// assert_eq!(distance_to_line(DVec2::new(3.0, 4.0), DVec2::ZERO, DVec2::X), 4.0);
/// ```
pub fn distance_to_line(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let line = to - from;
    let length = line.length();
    if length == 0.0 { point.distance(from) } else { line.perp_dot(point - from).abs() / length }
}

/// The foot of the perpendicular, clamped to the segment, and the distance to it.
pub(crate) fn nearest_on_segment(point: DVec2, from: DVec2, to: DVec2) -> (DVec2, f64) {
    if (point - from).dot(to - from) <= 0.0 {
        (from, point.distance(from))
    } else if (point - to).dot(to - from) >= 0.0 {
        (to, point.distance(to))
    } else {
        (perpendicular_foot(point, from, to), distance_to_line(point, from, to))
    }
}
