//! The shield game's part of the menu.

use egui::Ui;

use crate::app::hud::{self, text};
use crate::app::profile::{BEST_RUN, Profile};
use crate::app::{Route, ShieldRoute, platform};
use crate::draw::palette;
use crate::replay::Replay;
use crate::workbench::Source;

pub fn shelf(ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
    let mut route = None;
    let wide = |ui: &mut Ui, button| ui.add_sized([ui.available_width(), 34.0], button).clicked();
    ui.label(text("Shield", 21.0, palette::TEXT));
    ui.label("Parry the turrets' shots back at them, wave after wave.");
    let play =
        egui::Button::new(text("Play Shield", 16.0, palette::TEXT)).shortcut_text(text("S", 12.0, palette::TEXT));
    if wide(ui, play.fill(ui.visuals().selection.bg_fill)) {
        route = Some(Route::Shield(ShieldRoute::Play));
    }
    ui.add_space(6.0);
    hud::high_scores(ui, profile.progress().high_scores(), None);
    if !profile.progress().high_scores().is_empty() && wide(ui, egui::Button::new("Watch the best run")) {
        route = Some(best_run().unwrap_or_else(|why| Route::Notice(format!("The best run cannot be shown: {why}"))));
    }
    route
}

fn best_run() -> Result<Route, Box<dyn std::error::Error>> {
    let replay = Replay::from_text(&platform::load(BEST_RUN)?.ok_or("its file has gone")?, BEST_RUN)?;
    Ok(Route::Sandbox(Box::new(Source::Replay(Box::new(replay)).into())))
}
