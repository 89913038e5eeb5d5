//! The playable tables' part of the menu.

use egui::Ui;

use crate::app::Route;
use crate::app::hud::text;
use crate::app::profile::Profile;
use crate::draw::palette;

pub fn shelf(ui: &mut Ui, _profile: &mut Profile) -> Option<Route> {
    ui.label(text("Tables", 19.0, palette::TEXT));
    None
}
