//! The game's name, drawn with the arena's own arcs and walls.

use egui::{Rect, Ui};
use glam::DVec2;

use crate::app::{painter, screen};
use crate::draw::{Aabb, Camera, Canvas, Pen, palette};
use crate::geometry::direction;

/// The letters are two units high, and the word is centred on the origin.
pub(super) const WIDTH: f64 = 12.7;
/// The middle of the `o`.
pub(super) const RING: DVec2 = DVec2::new(1.7, 0.0);
/// The width of a stroke.
pub(super) const WEIGHT: f64 = 0.3;

/// The strokes of the letters other than the `o`.
fn strokes() -> Vec<Vec<DVec2>> {
    let arc = |x: f64, y: f64, radius: f64, from: f64, to: f64| {
        (0..=32).map(move |step| DVec2::new(x, y) + direction(from + (to - from) * f64::from(step) / 32.0) * radius)
    };
    let stem = |x: f64| vec![DVec2::new(x, 1.0), DVec2::new(x, -1.0)];
    let arch = |x: f64| arc(x, 0.25, 0.75, 180.0, 0.0).chain([DVec2::new(x + 0.75, -1.0)]).collect();
    vec![
        arc(-5.35, 0.0, 1.0, 45.0, 315.0).collect(),
        arc(-3.0, 0.0, 1.0, 0.0, 360.0).collect(),
        stem(-2.0),
        stem(-1.27),
        arc(-0.27, 0.0, 1.0, 180.0, 68.0).collect(),
        stem(3.35),
        arch(4.1),
        arch(5.6),
    ]
}

/// `glow` is how brightly the letters shine, up to 1.
pub(super) fn draw(canvas: &mut Canvas, glow: f64) {
    let width = WEIGHT * canvas.camera().zoom;
    for pen in [Pen::glow(palette::GLOW.faded(0.35 * glow), 5.0 * width), Pen::new(palette::TEXT, width)] {
        strokes().into_iter().for_each(|stroke| canvas.polyline(stroke, pen));
    }
    canvas.circle(RING, 1.0, Pen::glow(palette::AMBER.faded(0.35 * glow), 5.0 * width));
    canvas.circle(RING, 1.0, Pen::new(palette::AMBER, width));
}

/// As large as fits in `rect`, for a bar.
pub(super) fn small(ui: &Ui, rect: Rect) {
    let mut canvas =
        Canvas::new(Camera::fitting(Aabb::centered(DVec2::ZERO, DVec2::new(WIDTH, 2.0)), screen::bounds(rect)));
    draw(&mut canvas, 0.0);
    painter::embed(ui, &canvas);
}
