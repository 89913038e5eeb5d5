//! The row of tabs that picks a game.

use egui::{Color32, CornerRadius, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};

use crate::app::profile::Tab;
use crate::app::style::color32;
use crate::draw::{Color, palette};

const EMBLEM_WIDTH: f32 = 26.0;
const GAP: f32 = 8.0;

/// Fills `place`, and returns the game whose tab was clicked.
pub fn show(ui: &mut Ui, place: Rect, shown: Tab) -> Option<Tab> {
    let size = vec2(place.width() / Tab::ALL.len() as f32, place.height());
    ui.painter().rect_filled(place, 10.0, color32(palette::BACKDROP));
    let mut clicked = None;
    for (game, index) in Tab::ALL.into_iter().zip(0u8..) {
        let rect = Rect::from_min_size(place.min + vec2(size.x * f32::from(index), 0.0), size);
        let response = ui.interact(rect, ui.id().with(game), Sense::CLICK);
        let (painter, tint) = (ui.painter(), tint(game));
        if game == shown {
            painter.rect_filled(rect, 10.0, color32(palette::PANEL.mixed(tint, 0.16)));
            let underline = Rect::from_min_max(rect.left_bottom() + vec2(14.0, -3.0), rect.max - vec2(14.0, 0.0));
            painter.rect_filled(underline, CornerRadius::same(2), color32(tint));
        }
        let is_lit = game == shown || response.hovered();
        let font = FontId::proportional(if size.x < 150.0 { 16.0 } else { 19.0 });
        let ink = color32(if is_lit { palette::TEXT } else { palette::MUTED });
        let title = painter.layout_no_wrap(game.title().into(), font, ink);
        // A narrow tab has room only for its title.
        let lead = if size.x < 110.0 { 0.0 } else { EMBLEM_WIDTH + GAP };
        let left = rect.center() - vec2((lead + title.size().x) / 2.0, 0.0);
        if lead > 0.0 {
            let color = color32(tint.faded(if is_lit { 1.0 } else { 0.6 }));
            emblem(painter, game, left + vec2(EMBLEM_WIDTH / 2.0, 0.0), color);
        }
        painter.galley(left + vec2(lead, -title.size().y / 2.0), title, ink);
        clicked = clicked.or(response.clicked().then_some(game));
    }
    clicked
}

fn tint(game: Tab) -> Color {
    match game {
        Tab::Cascade => palette::AMBER,
        Tab::Puzzles => palette::GREEN,
        Tab::Shield => palette::SKY,
        Tab::Tables => palette::PINK,
    }
}

/// A ball over pegs, a bank shot, a ring with a shot coming at it, or a ball over two flippers.
fn emblem(painter: &Painter, game: Tab, center: Pos2, color: Color32) {
    let (at, line) = (|x, y| center + vec2(x, y), Stroke::new(1.8, color));
    match game {
        Tab::Cascade => {
            painter.circle_stroke(at(0.0, -8.0), 2.8, line);
            for (x, y) in [(-5.0, 0.5), (5.0, 0.5), (-10.0, 8.5), (0.0, 8.5), (10.0, 8.5)] {
                painter.circle_filled(at(x, y), 2.8, color);
            }
        }
        Tab::Puzzles => {
            painter.line_segment([at(-10.0, -10.0), at(6.0, -10.0)], line);
            painter.add(Shape::line(vec![at(-12.0, 9.0), at(-2.0, -8.0), at(4.5, 2.0)], line));
            painter.circle_stroke(at(7.0, 6.0), 4.8, line);
            painter.circle_filled(at(7.0, 6.0), 1.8, color);
        }
        Tab::Shield => {
            painter.circle_stroke(at(-2.0, 2.0), 9.0, line);
            painter.circle_filled(at(-2.0, 2.0), 3.2, color);
            painter.circle_filled(at(9.5, -8.5), 2.6, color);
        }
        Tab::Tables => {
            painter.circle_filled(at(2.0, -6.0), 3.6, color);
            for side in [-1.0, 1.0] {
                painter.line_segment([at(11.0 * side, 3.0), at(2.5 * side, 8.5)], Stroke::new(3.0, color));
                painter.circle_filled(at(11.0 * side, 3.0), 2.4, color);
            }
        }
    }
}
