//! The code for the remedies that are on.

use egui::text::LayoutJob;
use egui::{Button, Color32, Label, ScrollArea, TextFormat, TextStyle, Ui, Vec2};

use crate::app::device::Device;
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
        if Device::of(ui.ctx()).is_compact && Device::of(ui.ctx()).is_upright {
            ui.end_row();
        }
        for other in Language::ALL {
            let button = Button::new(other.name()).min_size(Vec2::splat(ui.spacing().interact_size.y));
            if ui
                .add(if other == language { button.selected(true) } else { button.fill(Color32::TRANSPARENT) })
                .clicked()
            {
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
        area.show(ui, |ui| ui.add(Label::new(listing).extend().selectable(!Device::of(ui.ctx()).is_touch)));
    });
    heading.inner
}
