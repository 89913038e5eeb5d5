//! The widgets that the game's screens share.

use egui::text::LayoutJob;
use egui::{Button, Context, FontId, Id, Margin, Modal, Painter, Pos2, Response, RichText, Sense, Shape, Stroke, Ui};

use super::device::Device;
use super::screen::position;
use super::shell::lettering::grouped;
use super::style::color32;
use super::{Frame, Screen, Transition};
use crate::draw::{Aabb, Camera, Canvas, Color, palette};
use crate::game::progress::HighScore;
use crate::geometry::direction;

const BUTTON_HEIGHT: f32 = 32.0;
/// Of a [`table`].
pub const ROW_HEIGHT: f32 = 21.0;

fn button_height(ui: &Ui) -> f32 {
    BUTTON_HEIGHT.max(ui.spacing().interact_size.y)
}

/// A button that names its key. It never takes the focus, so Tab, Space and the arrows stay with the game.
pub fn button(ui: &mut Ui, label: &str, key: &str) -> Response {
    let button = Button::new(label).sense(Sense::CLICK).min_size(egui::Vec2::splat(button_height(ui)));
    ui.add(if key.is_empty() || Device::of(ui.ctx()).has_large_targets() {
        button
    } else {
        button.shortcut_text(text(key, 12.0, palette::MUTED))
    })
}

/// The one [`button`] that the player most likely wants, as wide as there is room for.
pub fn main_button(ui: &mut Ui, label: &str, key: &str) -> Response {
    let words = label_and_key(label, if Device::of(ui.ctx()).has_large_targets() { "" } else { key }, true);
    let button = Button::new(words).sense(Sense::CLICK).fill(color32(palette::ACCENT));
    ui.add_sized([ui.available_width(), button_height(ui)], button)
}

/// A button's words: its label, and then its key, which may be empty.
pub fn label_and_key(label: &str, key: &str, is_main: bool) -> LayoutJob {
    let (size, ink, key_ink) = match is_main {
        true => (17.0, palette::BACKDROP, palette::BACKDROP.faded(0.7)),
        false => (14.0, palette::TEXT, palette::MUTED),
    };
    let format = |size, ink| egui::TextFormat {
        valign: egui::Align::Center,
        ..egui::TextFormat::simple(FontId::proportional(size), color32(ink))
    };
    let mut words = LayoutJob::single_section(label.into(), format(size, ink));
    if !key.is_empty() {
        words.append(key, 8.0, format(12.0, key_ink));
    }
    words
}

pub fn text(words: impl Into<String>, size: f32, color: Color) -> RichText {
    RichText::new(words).size(size).color(color32(color))
}

/// A bar along the top or the bottom of the window.
pub fn bar(panel: egui::TopBottomPanel, context: &Context, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().fill(color32(palette::PANEL)).inner_margin(Margin::symmetric(12, 7));
    panel.frame(frame).show(context, |ui| {
        ui.spacing_mut().interact_size.y = button_height(ui);
        contents(ui);
    });
}

/// A card in the middle of the window, which takes every key and click. `contents` says whether it is done with, and
/// Esc or a click outside it says so too.
pub fn modal(context: &Context, id: &str, contents: impl FnOnce(&mut Ui) -> bool) -> bool {
    const WIDTH: f32 = 340.0;
    const MARGIN: i8 = 16;
    let room = context.screen_rect().size() - egui::Vec2::splat(3.0 * f32::from(MARGIN));
    let card = Modal::new(Id::new(id)).frame(egui::Frame::window(&context.style()).inner_margin(MARGIN));
    let card = card.show(context, |ui| {
        ui.set_width(WIDTH.min(room.x));
        ui.set_max_height(room.y);
        egui::ScrollArea::vertical().show(ui, contents).inner
    });
    card.inner || card.should_close()
}

/// Filled if it is earned, and hollow if not.
pub fn star(painter: &Painter, center: Pos2, radius: f32, earned: bool) {
    const WAIST: f32 = 0.45;
    let corner = |index: u8| {
        let reach = if index.is_multiple_of(2) { radius } else { WAIST * radius };
        center + position(direction(36.0 * f64::from(index) - 90.0)).to_vec2() * reach
    };
    let (corners, color) =
        ((0..10).map(corner).collect(), color32(if earned { palette::AMBER } else { palette::EDGE }));
    if earned {
        let mut fan = egui::Mesh::default();
        (0..10).map(corner).chain([center]).for_each(|corner| fan.colored_vertex(corner, color));
        (0..10).for_each(|index| fan.add_triangle(10, index, (index + 1) % 10));
        painter.add(fan);
    }
    painter.add(Shape::closed_line(corners, Stroke::new(1.0, color)));
}

/// Rows of cells, in columns of one width.
pub fn table(ui: &mut Ui, rows: &[(Vec<String>, Color)]) {
    for (cells, color) in rows {
        let (_, row) = ui.allocate_space(egui::vec2(ui.available_width(), ROW_HEIGHT));
        let pitch = row.width() / cells.len() as f32;
        for (cell, nth) in cells.iter().zip(0u8..) {
            let mut job = LayoutJob::simple_singleline(cell.clone(), FontId::proportional(14.0), color32(*color));
            job.wrap = egui::text::TextWrapping::truncate_at_width(pitch);
            let words = ui.painter().layout_job(job);
            let center = row.left_center() + egui::vec2(pitch * (f32::from(nth) + 0.5), 0.0);
            ui.painter().galley(center - words.size() / 2.0, words, color32(*color));
        }
    }
}

/// Shield's high scores as a [`table`], with one row picked out.
pub fn high_scores(runs: &[HighScore], picked: Option<usize>) -> Vec<(Vec<String>, Color)> {
    let heading = (!runs.is_empty()).then(|| (["", "Points", "Wave", "Seed"].map(String::from).into(), palette::MUTED));
    let rows = runs.iter().enumerate().map(|(place, run)| {
        let (pointer, color) = if picked == Some(place) { ("▶ ", palette::AMBER) } else { ("", palette::TEXT) };
        (
            vec![format!("{pointer}{}", place + 1), grouped(run.points), run.wave.to_string(), run.seed.to_string()],
            color,
        )
    });
    heading.into_iter().chain(rows).collect()
}

/// A screen that says why a game cannot start or go on.
pub struct Notice(pub String);

impl Screen for Notice {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        let done = modal(frame.egui, "notice", |ui| {
            ui.label(text(&self.0, 16.0, palette::TEXT));
            ui.add_space(8.0);
            let by_key = ui.input(|input| input.key_pressed(egui::Key::Enter) || input.key_pressed(egui::Key::Space));
            main_button(ui, "Back", "Esc").clicked() || by_key
        });
        if done { Transition::Pop } else { Transition::Stay }
    }

    fn draw(&mut self) -> Canvas {
        blank()
    }
}

/// For a screen that is all panels.
pub fn blank() -> Canvas {
    let unit = Aabb::of_size(glam::DVec2::ONE);
    Canvas::new(Camera::fitting(unit, unit))
}
