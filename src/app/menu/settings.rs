//! The card of settings.

use egui::Context;

use crate::app::hud::{self, text};
use crate::app::profile::Profile;
use crate::draw::palette;
use crate::game::{Cue, CueKind};

/// Returns whether it stays open.
pub fn show(context: &Context, profile: &mut Profile) -> bool {
    let before = profile.progress().settings;
    let mut settings = before;
    let is_done = hud::modal(context, "settings", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 70.0;
        ui.label(text("Settings", 21.0, palette::TEXT));
        ui.add_space(6.0);
        ui.add(egui::Slider::new(&mut settings.volume, 0..=100).step_by(10.0).show_value(false).text("Volume"));
        ui.checkbox(&mut settings.reduced_motion, "Reduced motion");
        ui.label(text("No shake, hit-stop, zoom, ripples or sparks.", 13.0, palette::MUTED));
        ui.add_space(8.0);
        hud::main_button(ui, "Done", "Esc").clicked()
    });
    if settings != before {
        profile.update(|progress| progress.settings = settings);
        profile.play(&[Cue::at(glam::DVec2::ZERO, CueKind::Bounced { chain: 1 })]);
    }
    !is_done
}
