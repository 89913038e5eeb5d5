//! The frames that the sandbox's panels and sheets share.

use egui::{Align, Context, Frame, Key, Layout, Modal, RichText, ScrollArea, Ui, vec2};

use super::icon::{self, Icon};

/// What a sheet leaves clear of the window, its own frame and title included.
const SURROUND: egui::Vec2 = vec2(80.0, 140.0);

/// Shows `content` in the middle of a dimmed window, `width` wide if there is room. Returns whether it was closed,
/// which `key` also does.
pub(super) fn modal(egui: &Context, name: &str, key: Key, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let room = egui.screen_rect().size() - SURROUND;
    let frame = Frame::window(&egui.style()).inner_margin(18.0);
    let sheet = Modal::new(name.to_owned().into()).frame(frame).show(egui, |ui| {
        ui.set_width(width.min(room.x));
        let closed = title(ui, name);
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, content);
        closed
    });
    sheet.inner || sheet.should_close() || egui.input(|input| input.key_pressed(key))
}

/// A title with a button to close what it heads. Returns whether that was clicked.
pub(super) fn title(ui: &mut Ui, text: &str) -> bool {
    let row = |ui: &mut Ui| {
        ui.label(RichText::new(text).size(16.0).strong());
        let close = |ui: &mut Ui| icon::button(ui, Icon::Close, "Close", false).on_hover_text("Close").clicked();
        ui.with_layout(Layout::right_to_left(Align::Center), close).inner
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), icon::BUTTON), Layout::left_to_right(Align::Center), row)
        .inner
}
