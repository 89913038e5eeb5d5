//! The two questions, the engine, the four numbers, and the remedies' switches.

use std::ops::RangeInclusive;

use egui::{Align, ComboBox, Layout, Ui};

use crate::app::device::Device;
use crate::app::gui::field::Number;
use crate::app::gui::rail::Rail;
use crate::app::hud::text;
use crate::app::style::color32;
use crate::draw::palette;
use crate::lab::{LabSetup, Remedies};
use crate::scene::Choice;
use crate::study::{Engine, Habit, Target, Timing, figure};

/// In a row that holds a name, a slider and a field.
const NAME_WIDTH: f32 = 108.0;
const FIELD_WIDTH: f32 = 108.0;

/// The controls that a phone shows at one time.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Group {
    Game,
    Code,
    Remedies,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::Game, Self::Code, Self::Remedies];

    pub fn title(self) -> &'static str {
        match self {
            Self::Game => "Your game",
            Self::Code => "Your code",
            Self::Remedies => "Remedies",
        }
    }

    pub fn show(self, ui: &mut Ui, setup: &mut LabSetup) {
        ui.spacing_mut().item_spacing.y = 3.0;
        match self {
            Self::Game => game(ui, setup),
            Self::Code => questions(ui, setup),
            Self::Remedies => remedies(ui, setup),
        }
    }
}

/// Every group, with the questions first.
pub(super) fn show(ui: &mut Ui, setup: &mut LabSetup) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.label(text(Group::Game.title(), 17.0, palette::TEXT));
    questions(ui, setup);
    ui.label("In which engine?");
    game(ui, setup);
    ui.add_space(8.0);
    ui.label(text(Group::Remedies.title(), 17.0, palette::TEXT));
    remedies(ui, setup);
}

fn questions(ui: &mut Ui, setup: &mut LabSetup) {
    choice(ui, "How does your code bounce?", &mut setup.habit);
    choice(ui, "Off what?", &mut setup.target);
}

fn game(ui: &mut Ui, setup: &mut LabSetup) {
    engine(ui, setup);
    ui.add_space(4.0);
    number(ui, "Bullet radius", "", &mut setup.bullet_radius, 0.05..=50.0, LabSetup::RADII);
    number(ui, "Bullet speed", " a second", &mut setup.speed, 1.0..=10_000.0, LabSetup::SPEEDS);
    let size = match setup.target {
        Target::Shield => "Shield radius",
        Target::Wall => "Wall thickness",
        Target::Seam => "Brick thickness",
    };
    number(ui, size, "", &mut setup.sizes[setup.target as usize], 0.2..=300.0, LabSetup::RADII);
    number(ui, "Physics tick rate", " Hz", &mut setup.tick_rate, 15.0..=240.0, LabSetup::TICK_RATES);
    ui.horizontal(|ui| {
        ui.label("Error that you accept");
        field(ui, "°", &mut setup.tolerance, LabSetup::TOLERANCES);
    });
    note(ui, "Pixels or metres: any unit, if all are in it.");
}

/// What a remedy's switch is called for code of this habit, and what it does.
fn wording(switch: &str, habit: Habit) -> (&'static str, &'static str) {
    match (switch, habit) {
        ("approach", _) => ("Only when approaching", "Leaves a bullet that is on its way out."),
        ("normal", _) => ("Normal from the surface", "Aims from where the path first touched."),
        ("rewind", _) => ("Rewind to the surface", "Also moves the bullet back there."),
        ("once", _) => ("Only the deepest brick", "One flip a tick, so that two cannot cancel."),
        ("swept", Habit::MoveAndCollide) => ("Use the rest of the tick", "Mirrors what is left, and casts again."),
        ("swept", Habit::Ray) => ("Cast a circle", "Gives the ray the bullet's radius."),
        ("swept", _) => ("Swept test", "Finds the exact contact, with no overlap."),
        _ => ("More tests a tick", "Shorter steps, at as many times the cost."),
    }
}

/// The remedies that are on, in words.
pub(super) fn names(remedies: Remedies, habit: Habit) -> String {
    let remedies = if remedies.swept { Remedies { swept: true, ..Remedies::NONE } } else { remedies };
    let names: Vec<_> = remedies.words().iter().map(|switch| wording(switch, habit).0).collect();
    if names.is_empty() { "The plain rule".into() } else { names.join(" + ") }
}

fn choice<C: Choice + PartialEq>(ui: &mut Ui, question: &str, chosen: &mut C) {
    ui.label(question);
    let picker = ComboBox::from_id_salt(question).width(ui.available_width()).height(f32::INFINITY);
    picker.selected_text(chosen.label()).show_ui(ui, |ui| {
        C::CHOICES.iter().for_each(|&(_, other)| _ = ui.selectable_value(chosen, other, other.label()));
    });
}

fn engine(ui: &mut Ui, setup: &mut LabSetup) {
    let picker = ComboBox::from_id_salt("engine").width(ui.available_width()).height(f32::INFINITY).truncate();
    picker.selected_text(setup.engine.title).show_ui(ui, |ui| {
        for engine in Engine::ALL.into_iter().chain(Engine::OTHERS) {
            ui.selectable_value(&mut setup.engine, engine, engine.title);
        }
    });
    if Engine::OTHERS.contains(&setup.engine) {
        note(
            ui,
            "Not sure how it bounces? Log the ball's position on each tick, and open the log over its scene in \
                  the sandbox: Compare names the rule that it follows, and whether that is a tick late.",
        );
    } else if setup.habit == Habit::Trigger {
        let when = if setup.engine.timing == Timing::Late { "a tick after" } else { "in the tick when" };
        note(ui, &format!("Your rule runs in {}, {when} the overlap begins.", setup.engine.callback));
    }
}

fn remedies(ui: &mut Ui, setup: &mut LabSetup) {
    let (old, remedies) = (*setup, &mut setup.remedies);
    ui.add_enabled_ui(!remedies.swept, |ui| {
        for &word in old.habit.switches(old.target) {
            let (name, about) = wording(word, old.habit);
            let forbidden = old.engine.forbids_moving.filter(|_| !old.offers(word));
            let flag = remedies.flags().into_iter().find_map(|(flag, on)| (flag == word).then_some(on));
            match (flag, forbidden) {
                (_, Some(why)) => _ = ui.add_enabled_ui(false, |ui| switch(ui, &mut false, name, &format!("{why}."))),
                (Some(on), _) => switch(ui, on, name, about),
                (None, _) => substeps(ui, &mut remedies.substeps, name, about),
            }
        }
    });
    let (name, about) = wording("swept", old.habit);
    switch(ui, &mut remedies.swept, name, about);
}

fn substeps(ui: &mut Ui, count: &mut u32, name: &str, about: &str) {
    let mut more = *count > 1;
    ui.horizontal(|ui| {
        check_box(ui, &mut more, name);
        if more != (*count > 1) {
            *count = if more { Remedies::USUAL_SUBSTEPS } else { 1 };
        }
        if more {
            ui.add(Number::new(count).range(2..=Remedies::MAX_SUBSTEPS).speed(0.05).prefix("× "));
        }
    });
    indented_note(ui, about);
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
