//! The engine, the four numbers, and the remedies' switches.

use std::ops::RangeInclusive;

use egui::{Align, ComboBox, Layout, Ui};

use crate::app::device::Device;
use crate::app::gui::field::Number;
use crate::app::gui::rail::Rail;
use crate::app::hud::text;
use crate::app::style::color32;
use crate::draw::palette;
use crate::lab::{LabSetup, Remedies};
use crate::study::{Engine, Timing, figure};

const APPROACH: &str = "Only when approaching";
const NORMAL: &str = "Normal from the surface";
const REWIND: &str = "Rewind to the surface";
const SUBSTEPS: &str = "More tests a tick";
const SWEPT: &str = "Swept test";
/// Until the user sets another number.
const USUAL_SUBSTEPS: u32 = 4;
/// In a row that holds a name, a slider and a field.
const NAME_WIDTH: f32 = 108.0;
const FIELD_WIDTH: f32 = 108.0;

/// The controls that a phone shows at one time.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Group {
    Game,
    Remedies,
}

impl Group {
    pub const ALL: [Self; 2] = [Self::Game, Self::Remedies];

    pub fn title(self) -> &'static str {
        match self {
            Self::Game => "Your game",
            Self::Remedies => "Remedies",
        }
    }

    pub fn show(self, ui: &mut Ui, setup: &mut LabSetup) {
        ui.spacing_mut().item_spacing.y = 3.0;
        match self {
            Self::Game => game(ui, setup),
            Self::Remedies => remedies(ui, setup),
        }
    }
}

/// Every group, under its title.
pub(super) fn show(ui: &mut Ui, setup: &mut LabSetup) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for group in Group::ALL {
        ui.label(text(group.title(), 17.0, palette::TEXT));
        group.show(ui, setup);
        ui.add_space(8.0);
    }
}

fn game(ui: &mut Ui, setup: &mut LabSetup) {
    engine(ui, setup);
    ui.add_space(4.0);
    number(ui, "Bullet radius", "", &mut setup.bullet_radius, 0.05..=50.0, LabSetup::RADII);
    number(ui, "Bullet speed", " a second", &mut setup.speed, 1.0..=10_000.0, LabSetup::SPEEDS);
    number(ui, "Shield radius", "", &mut setup.shield_radius, 0.2..=300.0, LabSetup::RADII);
    number(ui, "Physics tick rate", " Hz", &mut setup.tick_rate, 15.0..=240.0, LabSetup::TICK_RATES);
    ui.horizontal(|ui| {
        ui.label("Error that you accept");
        field(ui, "°", &mut setup.tolerance, LabSetup::TOLERANCES);
    });
    note(ui, "Pixels or metres: any unit, if all are in it.");
}

/// The remedies that are on, in words.
pub(super) fn names(Remedies { approach, normal, rewind, substeps, swept }: Remedies) -> String {
    let all = [(APPROACH, approach), (NORMAL, normal), (REWIND, rewind), (SUBSTEPS, substeps > 1), (SWEPT, swept)];
    let names: Vec<_> = all.into_iter().filter_map(|(name, on)| on.then_some(name)).collect();
    if names.is_empty() { "The plain rule".into() } else { names.join(" + ") }
}

fn engine(ui: &mut Ui, setup: &mut LabSetup) {
    let old = setup.engine;
    let picker = ComboBox::from_id_salt("engine").width(ui.available_width()).height(f32::INFINITY);
    picker.selected_text(old.title).show_ui(ui, |ui| {
        Engine::ALL.into_iter().for_each(|engine| _ = ui.selectable_value(&mut setup.engine, engine, engine.title));
    });
    let when = if setup.engine.timing == Timing::Late { "a tick after" } else { "in the tick when" };
    note(ui, &format!("Your rule runs in {}, {when} the overlap begins.", setup.engine.callback));
}

fn remedies(ui: &mut Ui, setup: &mut LabSetup) {
    let (remedies, forbidden) = (&mut setup.remedies, setup.engine.forbids_moving);
    ui.add_enabled_ui(!remedies.swept, |ui| {
        switch(ui, &mut remedies.approach, APPROACH, "Leaves a bullet that is on its way out.");
        switch(ui, &mut remedies.normal, NORMAL, "Aims from where the path first touched.");
        match forbidden {
            None => switch(ui, &mut remedies.rewind, REWIND, "Also moves the bullet back there."),
            Some(why) => _ = ui.add_enabled_ui(false, |ui| switch(ui, &mut false, REWIND, &format!("{why}."))),
        }
        let mut more = remedies.substeps > 1;
        ui.horizontal(|ui| {
            check_box(ui, &mut more, SUBSTEPS);
            if more != (remedies.substeps > 1) {
                remedies.substeps = if more { USUAL_SUBSTEPS } else { 1 };
            }
            if more {
                ui.add(Number::new(&mut remedies.substeps).range(2..=Remedies::MAX_SUBSTEPS).speed(0.05).prefix("× "));
            }
        });
        indented_note(ui, "Shorter steps, at as many times the cost.");
    });
    switch(ui, &mut remedies.swept, SWEPT, "Finds the exact contact, with no trigger.");
}

fn switch(ui: &mut Ui, on: &mut bool, name: &str, about: &str) {
    check_box(ui, on, name);
    indented_note(ui, about);
}

fn check_box(ui: &mut Ui, on: &mut bool, name: &str) {
    ui.scope(|ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke = (1.0, color32(palette::EDGE)).into();
        ui.checkbox(on, name);
    });
}

/// A field to type in, and a slider for the `usual` values: under it, or beside it where rows are tall.
fn number(ui: &mut Ui, name: &str, unit: &str, value: &mut f64, usual: RangeInclusive<f64>, all: RangeInclusive<f64>) {
    let is_one_row = Device::of(ui.ctx()).is_compact;
    let slider = |ui: &mut Ui, value: &mut f64, width| {
        ui.spacing_mut().slider_width = width;
        ui.add(Rail::new(value, usual.clone()));
    };
    ui.horizontal(|ui| {
        let label = ui.label(name);
        if is_one_row {
            ui.add_space(NAME_WIDTH - label.rect.width());
            slider(ui, value, ui.available_width() - FIELD_WIDTH);
        }
        field(ui, unit, value, all);
    });
    if !is_one_row {
        slider(ui, value, ui.available_width());
    }
}

fn field(ui: &mut Ui, unit: &str, value: &mut f64, range: RangeInclusive<f64>) {
    let field = Number::new(value).speed(0.0).range(range).suffix(unit).format(|value| figure::significant(value, 5));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(field).on_hover_cursor(egui::CursorIcon::Text));
}

fn note(ui: &mut Ui, words: &str) {
    ui.label(text(words, 12.5, palette::MUTED));
}

fn indented_note(ui: &mut Ui, words: &str) {
    let (left, top) = if Device::of(ui.ctx()).has_large_targets() { (26, -14) } else { (18, -4) };
    let margin = egui::Margin { left, top, ..egui::Margin::ZERO };
    egui::Frame::new().inner_margin(margin).show(ui, |ui| note(ui, words));
}
