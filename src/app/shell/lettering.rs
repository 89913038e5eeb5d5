//! Text and figures that read on any picture.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};

use crate::app::style::color32;
use crate::draw::{Color, palette};

/// Returns the space that it takes.
pub fn heavy(painter: &Painter, at: Pos2, anchor: Align2, words: &str, size: f32, color: Color) -> Rect {
    // Each size takes room in egui's atlas, and the font has only a light weight, so copies thicken it.
    let galley = painter.layout_no_wrap(words.into(), FontId::proportional(size.round()), Color32::PLACEHOLDER);
    let (rect, weight) = (anchor.anchor_size(at, galley.size()), (size / 22.0).clamp(0.5, 2.0));
    let shadow = palette::BACKDROP.faded(0.6 * color.opacity() * color.opacity());
    for (color, drop) in [(shadow, 1.0 + weight), (color, 0.0)] {
        for [x, y] in [[-0.5, 0.0], [0.5, 0.0], [0.0, -0.5], [0.0, 0.5]] {
            painter.galley(rect.min + vec2(x * weight, y * weight + drop), galley.clone(), color32(color));
        }
    }
    rect
}

/// Plain text from `at` downward, wrapped to `width`. Returns the space that it takes.
pub fn prose(painter: &Painter, at: Pos2, width: f32, words: &str, color: Color) -> Rect {
    const MAX_LINES: usize = 4;
    let mut job = egui::text::LayoutJob::simple(words.into(), FontId::proportional(14.0), color32(color), width);
    job.wrap.max_rows = MAX_LINES;
    let galley = painter.layout_job(job);
    let rect = Rect::from_min_size(at, galley.size());
    painter.galley(at, galley, Color32::PLACEHOLDER);
    rect
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// A caption over a large figure. Returns the space that the figure takes.
pub fn figure(painter: &Painter, place: Rect, caption: &str, value: &str, color: Color) -> Rect {
    painter.text(place.min, Align2::LEFT_TOP, caption, egui::FontId::proportional(12.0), color32(palette::MUTED));
    heavy(painter, place.min + vec2(0.0, 14.0), Align2::LEFT_TOP, value, figure_size(place), color)
}

pub fn figure_size(place: Rect) -> f32 {
    (0.42 * place.height()).max(28.0)
}

/// The line under a [`figure`].
fn underline(place: Rect) -> Rect {
    Rect::from_min_size(place.min + vec2(0.0, 20.0 + 1.15 * figure_size(place)), vec2(place.width(), 6.0))
}

pub fn meter(painter: &Painter, place: Rect, share: f64, color: Color) {
    let line = underline(place);
    painter.rect_filled(line, 3.0, color32(Color::WHITE.faded(0.1)));
    painter.rect_filled(line.with_max_x(line.left() + line.width() * share as f32), 3.0, color32(color));
}

/// A row of beads under a [`figure`]. One with no colour is hollow.
pub fn beads(painter: &Painter, place: Rect, count: u32, color: impl Fn(u32) -> Option<Color>) {
    let line = underline(place);
    let pitch = (line.width() / count as f32).min(20.0);
    for nth in 0..count {
        let center = line.left_center() + vec2(pitch * (nth as f32 + 0.4), 2.0);
        match color(nth) {
            Some(color) => painter.circle_filled(center, 0.38 * pitch, color32(color)),
            None => painter.circle_stroke(center, 0.33 * pitch, Stroke::new(1.0, color32(Color::WHITE.faded(0.2)))),
        };
    }
}
