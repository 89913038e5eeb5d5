//! The reflect skill's rule.

use glam::DVec2;

use super::angle::radians_of;

/// Rotates the reversed `velocity` by twice the angle from it to `aim - position`.
///
/// This equals the mirror formula `v - 2(v·n)n`, with `n` along `aim - position`, to rounding. It does not ask
/// whether the missile is approaching. When `aim` is `position`, `n` is +x; a zero velocity stays zero.
///
/// ```
/// use carom::{DVec2, geometry::reflect_by_doubling};
///
/// let off_a_floor = reflect_by_doubling(DVec2::new(3.0, -4.0), DVec2::Y, DVec2::ZERO);
/// assert!(off_a_floor.abs_diff_eq(DVec2::new(3.0, 4.0), 1e-12));
/// ```
pub fn reflect_by_doubling(velocity: DVec2, position: DVec2, aim: DVec2) -> DVec2 {
    let (sin, cos) = libm::sincos(2.0 * (radians_of(aim - position) - radians_of(velocity)));
    DVec2::new(cos, sin).rotate(-velocity)
}
