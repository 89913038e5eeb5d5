//! Heavy text that reads on any picture.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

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
