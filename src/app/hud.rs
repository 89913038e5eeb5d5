//! The widgets that the game's screens share.

use egui::text::LayoutJob;
use egui::{Align2, Button, Context, FontId, Id, Margin, Painter, Pos2, Response, RichText, Sense, Shape, Stroke, Ui};

use super::device::Device;
use super::screen::position;
use super::shell::lettering::grouped;
use super::style::color32;
use super::{Frame, Key, Screen, Transition};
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

/// A [`button`] of a given width, with its words in the middle.
pub fn sized_button(ui: &mut Ui, label: &str, key: &str, width: f32) -> Response {
    let button = centered(ui, (label, 14.0, palette::TEXT), (key, palette::MUTED));
    ui.add_sized([width, button_height(ui)], button)
}

/// The one [`sized_button`] that the player most likely wants.
pub fn main_button(ui: &mut Ui, label: &str, key: &str, width: f32) -> Response {
    let button = centered(ui, (label, 17.0, palette::BACKDROP), (key, palette::BACKDROP.faded(0.7)));
    ui.add_sized([width, button_height(ui)], button.fill(color32(palette::ACCENT)))
}

fn centered(ui: &Ui, (label, size, ink): (&str, f32, Color), (key, key_ink): (&str, Color)) -> Button<'static> {
    let mut words = LayoutJob::default();
    let format = |size, color| egui::TextFormat {
        valign: egui::Align::Center,
        ..egui::TextFormat::simple(FontId::proportional(size), color32(color))
    };
    words.append(label, 0.0, format(size, ink));
    if !key.is_empty() && !Device::of(ui.ctx()).has_large_targets() {
        words.append(key, 8.0, format(12.0, key_ink));
    }
    Button::new(words).sense(Sense::CLICK).wrap_mode(egui::TextWrapMode::Extend)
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

/// A card in the middle of the window, which scrolls if it is too tall. `shown` runs from 0 to 1 as it comes in.
pub fn card(context: &Context, id: &str, width: f32, shown: f64, contents: impl FnOnce(&mut Ui)) {
    const CLEARANCE: f32 = 8.0;
    let margin: i8 = if Device::of(context).is_compact { 12 } else { 20 };
    let room = context.screen_rect().size() - egui::Vec2::splat(2.0 * (CLEARANCE + f32::from(margin)));
    egui::Area::new(Id::new(id)).anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
        ui.set_opacity(super::feel::ease_out(shown) as f32);
        egui::Frame::window(ui.style()).inner_margin(margin).show(ui, |ui| {
            ui.set_width(width.min(room.x));
            ui.set_max_height(room.y);
            egui::ScrollArea::vertical().show(ui, |ui| ui.vertical_centered(contents));
        });
    });
}

/// Buttons of one width, side by side. Returns which was clicked.
pub fn choices(ui: &mut Ui, labels: &[(&str, &str)]) -> Option<usize> {
    ui.columns(labels.len(), |columns| {
        let mut clicked = None;
        for (index, (ui, (label, key))) in columns.iter_mut().zip(labels).enumerate() {
            clicked = clicked.or(sized_button(ui, label, key, ui.available_width()).clicked().then_some(index));
        }
        clicked
    })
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
        let mut done = [Key::Escape, Key::Enter, Key::Space].into_iter().any(|key| frame.input.pressed(key));
        card(frame.egui, "notice", 380.0, 1.0, |ui| {
            ui.label(text(&self.0, 16.0, palette::TEXT));
            ui.add_space(8.0);
            done |= choices(ui, &[("Back", "Esc")]).is_some();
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
