//! The frames that the sandbox's panels and sheets share.

use egui::{Align, Align2, Context, Frame, Id, Key, Layout, Modal, RichText, ScrollArea, Ui, Vec2, vec2};

use super::form::muted;
use super::icon::{self, Icon};
use crate::app::device::Device;

/// What a sheet's title takes of its height.
const TITLE: f32 = 52.0;
const GRID_GAP: f32 = 5.0;

/// Shows `content` over a dimmed window, `width` wide if there is room: in the middle, or on a phone from the bottom
/// up. Returns whether it was closed, which `key` also does.
pub(super) fn modal(egui: &Context, name: &str, key: Option<Key>, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let (id, device) = (Id::new(name), Device::of(egui));
    let (anchor, padding, surround) = match device.is_compact {
        true => (Align2::CENTER_BOTTOM, 10.0, vec2(2.0, if device.is_upright { 48.0 } else { 8.0 })),
        false => (Align2::CENTER_CENTER, 18.0, vec2(44.0, 56.0)),
    };
    let room = egui.screen_rect().size() - surround - vec2(2.0 * padding, 2.0 * padding + TITLE);
    let frame = Frame::window(&egui.style()).inner_margin(padding);
    let sheet = Modal::new(id).area(Modal::default_area(id).anchor(anchor, [0.0, 0.0])).frame(frame).show(egui, |ui| {
        ui.set_width(if device.is_compact { room.x } else { width.min(room.x) });
        show_scroll_bars(ui);
        let closed = title(ui, name);
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, content);
        closed
    });
    sheet.inner || sheet.should_close() || key.is_some_and(|key| egui.input(|input| input.key_pressed(key)))
}

/// egui shows them only under a mouse, which leaves no sign that there is more below.
pub(super) fn show_scroll_bars(ui: &mut Ui) {
    ui.spacing_mut().scroll.dormant_handle_opacity = 0.5;
}

/// A title with a button to close what it heads. Returns whether that was clicked.
pub(super) fn title(ui: &mut Ui, text: &str) -> bool {
    let size = vec2(ui.available_width(), icon::side(ui));
    let row = |ui: &mut Ui| {
        let closed = icon::button(ui, Icon::Close, "Close", false).clicked();
        let words = egui::Label::new(RichText::new(text).size(16.0).strong()).truncate();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(words));
        closed
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), row).inner
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(muted(text.to_uppercase()).size(12.0));
}

/// Lays `items` out in as many equal columns, of cells at least `least` in size, as there is room for.
pub(super) fn grid<T>(ui: &mut Ui, least: Vec2, items: &[T], mut cell: impl FnMut(&mut Ui, Vec2, &T)) {
    let room = ui.available_width() + GRID_GAP;
    let across = (room / (least.x + GRID_GAP)).floor().max(1.0);
    let size = vec2((room / across - GRID_GAP).floor(), least.y);
    ui.spacing_mut().item_spacing = vec2(GRID_GAP, GRID_GAP);
    for row in items.chunks(across as usize) {
        ui.horizontal(|ui| {
            let centred = Layout::centered_and_justified(egui::Direction::LeftToRight);
            for item in row {
                ui.allocate_ui_with_layout(size, centred, |ui| cell(ui, size, item));
            }
        });
    }
}
