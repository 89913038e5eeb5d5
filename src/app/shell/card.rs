//! The card of a pause, or of a round's end. It keeps to one side, and the arena makes way for it.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Align2, Context, FontId, Galley, Id, Rect, ScrollArea, Ui, pos2, vec2};

use super::button::{self, Button, GAP, Placed};
use super::layout::{Layout, MARGIN};
use super::lettering::heavy;
use crate::app::feel::ease_out;
use crate::app::hud;
use crate::app::style::color32;
use crate::draw::{Color, palette};

/// In points: the least and the most width beside an arena, and the most below one.
const WIDTHS: (f32, f32, f32) = (264.0, 310.0, 400.0);
const PADDING: f32 = 12.0;
const TITLE_HEIGHT: f32 = 34.0;
const STARS_HEIGHT: f32 = 64.0;
/// Seconds from one star to the next.
const STAR_GAP: f64 = 0.3;

#[derive(Clone)]
pub struct Card {
    pub title: String,
    /// What each star is for, in a word or two, and whether it was earned.
    pub stars: Vec<(String, bool)>,
    /// Lines of facts.
    pub notes: Vec<(String, Color)>,
    /// A table, such as a ranked finish. The notes and the rows scroll if they must.
    pub rows: Vec<(Vec<String>, Color)>,
    /// The result should have been saved, and could not be. The card says so, and its stars stay hollow.
    pub is_unsaved: bool,
    /// On the button that copies the link.
    pub link_label: &'static str,
}

impl Card {
    pub fn new(title: impl Into<String>) -> Self {
        let (stars, notes, rows) = Default::default();
        Self { title: title.into(), stars, notes, rows, is_unsaved: false, link_label: "Copy link" }
    }

    pub fn note(mut self, words: impl Into<String>, color: Color) -> Self {
        self.notes.push((words.into(), color));
        self
    }

    pub(super) fn paused(is_unsaved: bool) -> Self {
        match is_unsaved {
            true => Self { is_unsaved, ..Self::new("Paused") },
            false => Self::new("Paused").note("If you leave, your place is kept.", palette::MUTED),
        }
    }
}

/// A card, laid out.
pub(super) struct Sheet {
    pub rect: Rect,
    card: Card,
    notes: Vec<Arc<Galley>>,
    /// Where the notes and the rows go.
    body: Rect,
}

impl Sheet {
    /// It takes the buttons that show from `buttons`, and adds them to `placed`.
    pub fn new<A>(
        egui: &Context,
        mut card: Card,
        buttons: &mut Vec<Button<A>>,
        layout: &Layout,
        placed: &mut Vec<Placed<A>>,
    ) -> Self {
        if card.is_unsaved {
            card.notes.insert(0, ("Not saved: storage is full or locked.".into(), palette::BAD));
        }
        let (column, anchor) = column(layout);
        let inside = column.shrink(PADDING);
        let buttons = button::place_on_card(egui, buttons, inside);
        let foot = inside.bottom() - buttons.first().map_or(inside.bottom(), |first| first.rect.top() - GAP);
        let note = |(words, color): &(String, Color)| {
            let job = LayoutJob::simple(words.clone(), FontId::proportional(14.0), color32(*color), inside.width());
            egui.fonts(|fonts| fonts.layout_job(LayoutJob { halign: Align::Center, ..job }))
        };
        let notes: Vec<_> = card.notes.iter().map(note).collect();
        let top = TITLE_HEIGHT + if card.stars.is_empty() { 0.0 } else { STARS_HEIGHT };
        let wanted =
            notes.iter().map(|note| note.size().y + GAP).sum::<f32>() + card.rows.len() as f32 * hud::ROW_HEIGHT;
        let body = wanted.min(inside.height() - top - foot).max(0.0);
        let rect = anchor.align_size_within_rect(vec2(column.width(), top + body + foot + 2.0 * PADDING), column);
        let lift = vec2(0.0, rect.bottom() - column.bottom());
        placed.extend(buttons.into_iter().map(|it| Placed { rect: it.rect.translate(lift), ..it }));
        let body = Rect::from_min_size(pos2(inside.left(), rect.top() + PADDING + top), vec2(inside.width(), body));
        Self { rect, card, notes, body }
    }

    /// How many stars have begun to light, so many seconds after it came up.
    pub fn stars_lit(&self, age: f64) -> usize {
        let earned = self.card.stars.iter().filter(|(_, is_earned)| *is_earned && !self.card.is_unsaved);
        earned.count().min((age / STAR_GAP) as usize)
    }

    pub fn paint(&self, ui: &Ui, age: f64) {
        let (painter, inside) = (ui.painter(), self.rect.shrink(PADDING));
        painter.add(egui::Frame::window(ui.style()).inner_margin(0).paint(self.rect));
        let size = (1.8 * inside.width() / self.card.title.chars().count().max(1) as f32).clamp(14.0, 25.0);
        heavy(painter, inside.center_top(), Align2::CENTER_TOP, &self.card.title, size, palette::TEXT);

        const RADIUS: f32 = 20.0;
        let (pitch, mut turn) = (inside.width() / self.card.stars.len() as f32, 0.0);
        for ((reason, is_earned), nth) in self.card.stars.iter().zip(0u8..) {
            let center = inside.min + vec2(pitch * (f32::from(nth) + 0.5), TITLE_HEIGHT + RADIUS);
            hud::star(painter, center, RADIUS, false);
            if *is_earned && !self.card.is_unsaved {
                turn += 1.0;
                hud::star(painter, center, RADIUS * ease_out(age / STAR_GAP - turn) as f32, true);
            }
            let ink = color32(if *is_earned { palette::TEXT } else { palette::MUTED });
            painter.text(center + vec2(0.0, RADIUS + 2.0), Align2::CENTER_TOP, reason, FontId::proportional(12.0), ink);
        }

        let area = egui::Area::new(Id::new("card")).fixed_pos(self.body.min).constrain(false).fade_in(false);
        area.show(ui.ctx(), |ui| {
            ui.set_min_size(self.body.size());
            ui.set_max_size(self.body.size());
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| {
                for note in &self.notes {
                    let (_, rect) = ui.allocate_space(vec2(self.body.width(), note.size().y + GAP));
                    ui.painter().galley(rect.center_top(), note.clone(), color32(palette::TEXT));
                }
                hud::table(ui, &self.card.rows);
            });
        });
    }
}

/// The most room that a card may have, and where in that it sits.
fn column(layout: &Layout) -> (Rect, Align2) {
    let inside = layout.window.shrink(MARGIN);
    if layout.device.is_upright {
        let room = inside.with_min_y(layout.head.bottom() + GAP);
        return (room.shrink2(vec2((room.width() - WIDTHS.2).max(0.0) / 2.0, 0.0)), Align2::CENTER_BOTTOM);
    }
    let left = layout.arena.right() + 2.0 * MARGIN;
    // Where it cannot stand clear of the arena, it takes up to half of the window.
    let room = Some(inside.right() - left).filter(|&room| room >= WIDTHS.0).unwrap_or(inside.width() / 2.0);
    let width = room.clamp(WIDTHS.0, WIDTHS.1);
    let left = left.min(inside.right() - width);
    (inside.with_min_x(left).with_max_x(left + width), Align2::CENTER_CENTER)
}
