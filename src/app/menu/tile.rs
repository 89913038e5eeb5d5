//! A picture with a caption, which opens a level or a board.

use egui::style::ScrollAnimation;
use egui::{Align2, FontId, Id, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::app::device::Device;
use crate::app::screen::bounds;
use crate::app::style::color32;
use crate::app::{hud, painter};
use crate::draw::{Camera, Canvas, palette};
use crate::game::puzzle::Stars;
use crate::scene::Arena;

const CAPTION_HEIGHT: f32 = 42.0;
const GAP: f32 = 10.0;
const WANTED: &str = "wanted tile";

pub struct Tile<'a> {
    pub title: &'a str,
    /// Its tooltip.
    pub about: &'a str,
    /// The picture has its proportions, and the canvas shows all of it.
    pub arena: &'a Arena,
    /// Of three, if it earns any.
    pub stars: Option<u8>,
    /// Beside the stars, such as a best score. It may be empty.
    pub note: &'a str,
    /// It has the focus while nothing else does, so that Enter plays it.
    pub is_next: bool,
}

/// Has the tile with this title, if any, take the focus in this frame and come into view.
pub fn go_to(ui: &Ui, title: Option<String>) {
    ui.data_mut(|data| data.insert_temp(Id::new(WANTED), title));
}

/// Lays out `items` in rows of tiles that are at least `min_width` wide, and returns the first answer of `show`, which
/// is given each tile's width.
pub fn grid<T, R>(
    ui: &mut Ui,
    min_width: f32,
    items: impl IntoIterator<Item = T>,
    mut show: impl FnMut(&mut Ui, f32, T) -> Option<R>,
) -> Option<R> {
    let room = ui.available_width() + GAP;
    let columns = (room / (min_width + GAP)).floor().max(1.0);
    let rows = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        items.into_iter().fold(None, |answer, item| answer.or(show(ui, (room / columns - GAP).floor(), item)))
    });
    rows.inner
}

impl Tile<'_> {
    /// Returns whether it was chosen. `picture` is called only while it is in view.
    pub fn show(self, ui: &mut Ui, width: f32, picture: impl FnOnce(&mut Canvas)) -> bool {
        let size = vec2(width, (width * (self.arena.size.y / self.arena.size.x) as f32).round());
        let (rect, response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::click());
        let is_wanted = ui.data(|data| data.get_temp(Id::new(WANTED))).flatten() == Some(self.title.to_owned());
        let is_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        if is_wanted || (self.is_next && is_free) {
            response.request_focus();
        }
        if is_wanted || response.gained_focus() {
            response.scroll_to_me_animation(None, ScrollAnimation::none());
        }
        if ui.is_rect_visible(rect) {
            let edge = match (response.has_focus(), response.hovered()) {
                (true, _) => Stroke::new(2.0, color32(palette::ACCENT)),
                (_, true) => Stroke::new(2.0, color32(palette::EDGE)),
                _ => Stroke::new(1.0, color32(palette::CONTROL)),
            };
            ui.painter().rect(rect, 8.0, color32(palette::PANEL), edge, StrokeKind::Outside);
            let viewport = bounds(Rect::from_min_size(rect.min + vec2(0.0, 2.0), size));
            let mut canvas = Canvas::new(Camera::fitting_arena(self.arena, viewport));
            picture(&mut canvas);
            painter::embed(ui, &canvas);
            self.caption(ui, rect);
        }
        if response.clicked() {
            // The focus would take Space and the arrows from the game.
            response.surrender_focus();
        }
        let has_tooltip = !self.about.is_empty() && !Device::of(ui.ctx()).is_touch;
        if has_tooltip { response.on_hover_text(self.about) } else { response }.clicked()
    }

    fn caption(&self, ui: &Ui, rect: Rect) {
        const STAR_PITCH: f32 = 15.0;
        let (painter, top) = (ui.painter_at(rect), rect.center_bottom() - vec2(0.0, CAPTION_HEIGHT - 3.0));
        painter.text(top, Align2::CENTER_TOP, self.title, FontId::proportional(14.0), color32(palette::TEXT));
        let note = painter.layout_no_wrap(self.note.into(), FontId::proportional(12.0), color32(palette::MUTED));
        let stars_width = self.stars.map_or(0.0, |_| STAR_PITCH * f32::from(Stars::MAX));
        let note_width = if self.note.is_empty() { 0.0 } else { note.size().x + 4.0 };
        let left = top + vec2(-(stars_width + note_width) / 2.0, 27.0);
        for (star, earned) in self.stars.iter().flat_map(|&stars| (0..Stars::MAX).map(move |star| (star, star < stars)))
        {
            hud::star(&painter, left + vec2(STAR_PITCH * (f32::from(star) + 0.5), 0.0), 6.0, earned);
        }
        painter.galley(left + vec2(stars_width + 4.0, -note.size().y / 2.0), note, color32(palette::MUTED));
    }
}

/// A heading over some tiles, with the stars earned in them out of the most that there are.
pub fn heading(ui: &mut Ui, title: &str, about: &str, (earned, most): (usize, usize)) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 26.0),
        egui::Layout::right_to_left(egui::Align::Center),
        |ui| {
            ui.label(hud::text(format!("{earned} / {most}"), 14.0, palette::MUTED));
            let (rect, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
            hud::star(ui.painter(), rect.center(), 7.0, earned > 0);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.label(hud::text(title, 19.0, palette::TEXT));
                if ui.available_width() > 400.0 {
                    ui.add_space(6.0);
                    ui.add(egui::Label::new(hud::text(about, 14.0, palette::MUTED)).truncate());
                }
            });
        },
    );
}
