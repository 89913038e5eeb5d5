//! Rounding what the pointer says to figures that a person would type.

use glam::DVec2;

use crate::geometry::direction;

/// The steps that lengths and angles are rounded to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Snap {
    pub step: f64,
    pub degrees: f64,
}

impl Snap {
    /// A grid of some 64 steps across the arena (half a unit in the default one), and angles of 15 degrees.
    pub fn to_grid(arena: DVec2) -> Self {
        Self { step: round_step(arena.max_element() / 64.0), degrees: 15.0 }
    }

    /// Rounding too fine to see when a pixel is `pixel` units wide. It keeps saved files readable.
    pub fn unseen(pixel: f64) -> Self {
        Self { step: power_of_ten_below(pixel), degrees: 0.1 }
    }

    pub fn length(self, length: f64) -> f64 {
        tidy((length / self.step).round() * self.step)
    }

    /// A length of at least one step.
    pub fn size(self, length: f64) -> f64 {
        self.length(length).max(self.step)
    }

    pub fn point(self, point: DVec2) -> DVec2 {
        point.map(|coordinate| self.length(coordinate))
    }

    pub fn angle(self, degrees: f64) -> f64 {
        tidy((degrees / self.degrees).round() * self.degrees)
    }
}

fn power_of_ten_below(value: f64) -> f64 {
    tidy(libm::exp10(libm::log10(value).floor()))
}

/// The largest of 1, 2 or 5 times a power of ten that is at most `value`.
fn round_step(value: f64) -> f64 {
    let power = power_of_ten_below(value);
    [5.0, 2.0].into_iter().map(|digit| tidy(digit * power)).find(|&step| step <= value).unwrap_or(power)
}

/// Rounds to 12 decimal places, or to 14 digits if that is coarser: 0.30000000000000004 becomes 0.3, and -0 becomes 0.
pub(crate) fn tidy(value: f64) -> f64 {
    const SCALES: [f64; 13] = [1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1.0];
    let scale = SCALES.into_iter().find(|scale| (value * scale).abs() < 1e14);
    scale.map_or(value, |scale| (value * scale).round() / scale + 0.0)
}

/// Rounds a point that was worked out as `arm` from `origin`, by at most a ten-thousandth of the arm.
pub(crate) fn reached(origin: DVec2, arm: DVec2) -> DVec2 {
    let step = power_of_ten_below(arm.length() / 1e4);
    if step > 0.0 { Snap { step, degrees: 0.0 }.point(origin + arm) } else { origin + arm }
}

/// `point` turned counter-clockwise about `pivot`, and rounded as [`reached`] does.
pub(crate) fn turned_about(point: DVec2, pivot: DVec2, degrees: f64) -> DVec2 {
    if degrees == 0.0 { point } else { reached(pivot, direction(degrees).rotate(point - pivot)) }
}

/// A value to show beside the pointer: about four digits, with no trailing zeros.
pub(crate) fn figure(value: f64) -> String {
    let value = tidy(value);
    let magnitude = if value == 0.0 { 0.0 } else { libm::log10(value.abs()).floor() };
    let places = (3.0 - magnitude).clamp(0.0, 12.0) as usize;
    let text = format!("{value:.places$}");
    if places == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_suits_units_and_pixels_alike() {
        assert_eq!(Snap::to_grid(DVec2::new(32.0, 18.0)).step, 0.5);
        assert_eq!(Snap::to_grid(DVec2::new(1280.0, 720.0)).step, 20.0);
        assert_eq!(Snap::to_grid(DVec2::new(0.7, 0.2)).step, 0.01);
    }

    #[test]
    fn snapped_values_print_as_a_person_would_type_them() {
        assert_eq!(Snap::unseen(0.25).length(0.2987).to_string(), "0.3");
        assert_eq!(Snap::unseen(0.025).length(-0.004).to_string(), "0");
        assert_eq!(Snap::unseen(0.025).angle(33.333).to_string(), "33.3");
        assert_eq!(tidy(20_000.1 + 0.1).to_string(), "20000.2");
        // 3 cos 30° is 2.598076…
        assert_eq!(turned_about(DVec2::new(4.0, 1.0), DVec2::ONE, 30.0).to_string(), "[3.5981, 2.5]");
    }

    #[test]
    fn figures_keep_four_digits() {
        let shown = [0.0, -1e-15, 1.5, 12.3456, 1200.0, 0.000_123_44, -99.999].map(figure);
        assert_eq!(shown, ["0", "0", "1.5", "12.35", "1200", "0.0001234", "-100"]);
    }
}
