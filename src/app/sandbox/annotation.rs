//! Knobs and captions, which handles and instruments share.

use glam::DVec2;

use crate::draw::{Aabb, Align, Canvas, Color, palette};

/// Sizes in points.
pub(super) const KNOB_RADIUS: f64 = 5.5;
const TEXT_SIZE: f64 = 14.0;

/// A point that can be dragged.
pub(super) fn knob(canvas: &mut Canvas, at: DVec2, color: Color) {
    let camera = canvas.camera();
    canvas.disc(at, camera.units(KNOB_RADIUS + 1.5), palette::BACKDROP);
    canvas.disc(at, camera.units(KNOB_RADIUS), color);
}

/// Lines of text on a plate above and right of `at`, kept in view. The first has `color`; the rest are muted.
pub(super) fn caption(canvas: &mut Canvas, at: DVec2, lines: &[String], color: Color) {
    caption_toward(canvas, at, DVec2::splat(11.0), lines, color);
}

/// The same, with the plate's nearest part `offset` points right of and above `at`.
pub(super) fn caption_toward(canvas: &mut Canvas, at: DVec2, offset: DVec2, lines: &[String], color: Color) {
    const PADDING: f64 = 7.0;
    const LINE: f64 = TEXT_SIZE + 4.0;
    const MEAN_LETTER: f64 = 0.48 * TEXT_SIZE;
    let camera = canvas.camera();
    let letters = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let size = DVec2::new(letters as f64 * MEAN_LETTER + 2.0 * PADDING, lines.len() as f64 * LINE + PADDING);
    let offset = offset * DVec2::new(1.0, -1.0);
    let outward = offset / offset.abs().max_element().max(1.0);
    let wanted = camera.to_screen(at) + offset + (outward - 1.0) * size / 2.0;
    let corner = wanted.min(camera.viewport.max - size).max(camera.viewport.min);
    let plate = Aabb { min: corner, max: corner + size }.corners().map(|corner| camera.to_world(corner));
    canvas.fill(plate, palette::BACKDROP.faded(0.85));
    for (row, line) in lines.iter().enumerate() {
        let start = camera.to_world(corner + DVec2::new(PADDING, PADDING / 2.0 + (row as f64 + 0.5) * LINE));
        canvas.aligned_text(line, start, Align::Left, TEXT_SIZE, if row == 0 { color } else { palette::MUTED });
    }
}
