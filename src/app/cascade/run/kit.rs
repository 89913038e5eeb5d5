//! How far a run has come, and what the player holds.

use egui::{Align, Align2, FontId, Id, Painter, Rect, Stroke, pos2, vec2};
use glam::DVec2;

use crate::app::screen::bounds;
use crate::app::style::color32;
use crate::app::{board_picture, painter as paint};
use crate::draw::{Aabb, Camera, Canvas, Color, palette};
use crate::game::cascade::run::{Offer, Run};

/// The least half-width of the square that an offer's picture is in, and its margin, in units.
const PICTURE: (f64, f64) = (2.0, 0.2);
/// In points: the height of the track, and the least and the most height of an offer in a list or a row.
const TRACK: f32 = 26.0;
const ICON: (f32, f32) = (24.0, 40.0);

/// Shows as much as there is room for: in a column, the track and a list; in a band, a row.
pub fn show(painter: &Painter, room: Rect, run: &Run, is_column: bool) {
    if !is_column || room.height() < TRACK + ICON.0 {
        return row(painter, room, run, Align::Min);
    }
    track(painter, room.with_max_y(room.top() + TRACK), run);
    let room = room.with_min_y(room.top() + TRACK + 4.0);
    let pitch = (room.height() / run.kit().len().max(1) as f32).min(ICON.1 - 6.0);
    if pitch < ICON.0 {
        return row(painter, room, run, Align::Min);
    }
    for (index, held) in run.kit().iter().enumerate() {
        let line = Rect::from_min_size(room.min + vec2(0.0, pitch * index as f32), vec2(room.width(), pitch));
        picture(painter, line.with_max_x(line.left() + pitch), held.offer);
        let (at, font) = (line.left_center() + vec2(pitch + 8.0, 0.0), FontId::proportional(14.0));
        painter.text(at, Align2::LEFT_CENTER, &held.offer.name, font, color32(palette::TEXT));
        explain(painter, line, held.offer);
    }
}

/// The kit's pictures, along the top of `room`.
pub fn row(painter: &Painter, room: Rect, run: &Run, align: Align) {
    let count = run.kit().len() as f32;
    let side = room.height().min(room.width() / count).min(ICON.1);
    let left = align.align_size_within_range(side * count, room.x_range()).min;
    for (index, held) in run.kit().iter().enumerate().filter(|_| side >= 16.0) {
        let square = Rect::from_min_size(pos2(left + side * index as f32, room.top()), vec2(side, side));
        picture(painter, square, held.offer);
        explain(painter, square, held.offer);
    }
}

pub fn picture(painter: &Painter, place: Rect, offer: &Offer) {
    if place.size().min_elem() > 8.0 {
        let side = 2.0 * (offer.reach.unwrap_or(0.0).max(PICTURE.0) + PICTURE.1);
        let camera = Camera::fitting(Aabb::centered(DVec2::ZERO, DVec2::splat(side)), bounds(place));
        // Glows reach beyond the picture.
        let mut canvas = Canvas::new(Camera { viewport: bounds(place.expand(place.height())), ..camera });
        board_picture::still_life(&mut canvas, offer.picture());
        paint::embed_in(painter, &canvas);
    }
}

/// Says what an offer does while the pointer is on it.
fn explain(painter: &Painter, place: Rect, offer: &Offer) {
    let is_pointed_at = painter.ctx().pointer_hover_pos().is_some_and(|at| place.contains(at));
    if is_pointed_at && painter.opacity() > 0.5 {
        egui::show_tooltip_for(painter.ctx(), painter.layer_id(), Id::new("kit"), &place, |ui| {
            ui.set_max_width(220.0);
            ui.label(format!("{}: {}", offer.name, offer.about));
        });
    }
}

/// A bead for each board, on a string.
fn track(painter: &Painter, place: Rect, run: &Run) {
    let count = Run::targets().len();
    let radius = (0.3 * place.width() / count as f32).min(7.0);
    let at = |stage: usize| place.shrink(radius + 2.0).lerp_inside(vec2(stage as f32 / (count - 1) as f32, 0.5));
    painter.line_segment([at(0), at(count - 1)], (2.0, color32(Color::WHITE.faded(0.15))));
    painter.line_segment([at(0), at(run.stage())], (2.0, color32(palette::AMBER)));
    for stage in 0..count {
        let fill = if stage < run.cleared() { palette::AMBER } else { palette::CONTROL };
        let edge = if stage == run.stage() { Color::WHITE } else { Color::WHITE.faded(0.2) };
        painter.circle(at(stage), radius, color32(fill), Stroke::new(1.5, color32(edge)));
    }
}
