//! The code for the remedies that are on.

use egui::text::LayoutJob;
use egui::{Label, ScrollArea, TextFormat, TextStyle, Ui};

use crate::app::hud::text;
use crate::app::style::color32;
use crate::draw::palette;
use crate::lab::{LabSetup, Language};

/// Returns whether it was copied. `picked` is the language, once the user has picked one.
pub(super) fn show(ui: &mut Ui, setup: &LabSetup, picked: &mut Option<Language>) -> bool {
    let language = picked.unwrap_or(Language::of(setup.engine));
    let lines = setup.code(language);
    let heading = ui.horizontal_wrapped(|ui| {
        ui.label(text("The code", 17.0, palette::TEXT));
        for other in Language::ALL {
            if ui.selectable_label(other == language, other.name()).clicked() {
                *picked = Some(other);
            }
        }
        ui.button("Copy").clicked()
    });
    if heading.inner {
        ui.ctx().copy_text(lines.iter().flat_map(|line| [&line.text, "\n"]).collect());
    }
    let mut listing = LayoutJob::default();
    for (index, line) in lines.iter().enumerate() {
        let color = color32(if line.is_remedy { palette::ACCENT } else { palette::RIM });
        let format = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), color);
        listing.append(&[if index == 0 { "" } else { "\n" }, &line.text].concat(), 0.0, format);
    }
    egui::Frame::new().fill(color32(palette::PANEL)).corner_radius(8.0).inner_margin(10).show(ui, |ui| {
        let area = ScrollArea::horizontal().auto_shrink([false, true]);
        area.show(ui, |ui| ui.add(Label::new(listing).extend().selectable(true)));
    });
    heading.inner
}
