//! Degrees to directions and back, through `libm`, so that no platform's own trigonometry is involved.

use glam::DVec2;

/// The unit vector `degrees` counter-clockwise from +x. Multiples of 90 are exact.
pub(crate) fn direction(degrees: f64) -> DVec2 {
    let degrees = degrees % 360.0;
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = libm::sincos((degrees - 90.0 * quarters).to_radians());
    let turned = match (quarters as i32).rem_euclid(4) {
        0 => DVec2::new(cos, sin),
        1 => DVec2::new(-sin, cos),
        2 => DVec2::new(-cos, -sin),
        _ => DVec2::new(sin, -cos),
    };
    // Adding zero turns -0.0 into 0.0.
    turned + DVec2::ZERO
}

/// The angle of `vector` in radians. The zero vector has angle 0, whatever the signs of its zeros.
pub(super) fn radians_of(vector: DVec2) -> f64 {
    if vector == DVec2::ZERO { 0.0 } else { libm::atan2(vector.y, vector.x) }
}

/// The angle of `vector` in degrees, from -180 to 180.
pub(crate) fn heading(vector: DVec2) -> f64 {
    radians_of(vector).to_degrees()
}

/// The counter-clockwise turn from one vector to another, from -180 to 180 degrees; 0 if either is zero.
pub(crate) fn turn_between(from: DVec2, to: DVec2) -> f64 {
    heading(DVec2::new(from.dot(to), from.perp_dot(to)))
}
