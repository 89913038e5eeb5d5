//! Buttons that ask for commands.

use egui::{Button, Context, Frame, Response, RichText, Ui, Vec2, vec2};

use super::Sandbox;
use super::command::{Command, Panel, panel};
use super::form::muted;
use super::icon::{self, Icon};
use crate::app::device::Device;
use crate::app::style::color32;
use crate::draw::palette;

/// Between a bar's edge and its controls.
pub(super) const MARGIN: f32 = 6.0;
const MENU_WIDTH: f32 = 210.0;

pub(super) fn bar_frame(egui: &Context) -> Frame {
    let height = if Device::of(egui).has_large_targets() { 2.0 } else { 4.0 };
    Frame::side_top_panel(&egui.style()).inner_margin(vec2(MARGIN, height))
}

/// A row of controls that show their frames only when they are lit or pointed at.
pub(super) fn quiet_row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().interact_size.y = icon::side(ui);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        contents(ui);
    });
}

/// The button that asks to be pressed.
pub(super) fn main_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(color32(palette::BACKDROP))).fill(color32(palette::ACCENT))
}

impl Sandbox {
    /// Makes a control explain `command` and ask for it. Returns whether it was clicked.
    pub(super) fn control(&mut self, command: Command, control: Response) -> bool {
        let clicked = command.explain(control).clicked();
        self.asked.extend(clicked.then_some(command));
        clicked
    }

    /// Adds `button`, lit while its command is on, and dead while it has nothing to work on.
    pub(super) fn button(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) -> bool {
        // egui's own selected button has square corners and a frame, unlike the palette's.
        let button = if self.is_on(command) { button.fill(ui.visuals().selection.bg_fill) } else { button };
        self.control(command, ui.add_enabled(self.can(command), button))
    }

    pub(super) fn text_button(&mut self, ui: &mut Ui, command: Command) -> bool {
        self.button(ui, command, Button::new(command.name()))
    }

    pub(super) fn icon_button(&mut self, ui: &mut Ui, icon: Icon, command: Command) {
        let button =
            ui.add_enabled_ui(self.can(command), |ui| icon::button(ui, icon, command.name(), self.is_on(command)));
        self.control(command, button.inner);
    }

    /// An icon over a word, for where nothing hovers to explain it.
    pub(super) fn tile(&mut self, ui: &mut Ui, size: Vec2, (icon, word, command): (Icon, &str, Command)) -> bool {
        let tile = icon::tile(ui, size, icon, word, self.is_on(command));
        self.control(command, tile)
    }

    pub(super) fn menu_items(&mut self, ui: &mut Ui, commands: &[Command]) {
        ui.set_min_width(MENU_WIDTH);
        for &command in commands {
            let keys = if self.device.is_touch { String::new() } else { command.keys() };
            if self.button(ui, command, Button::new(command.name()).shortcut_text(muted(keys))) {
                ui.close_menu();
            }
        }
    }

    /// The scene's name, which opens its settings.
    pub(super) fn title(&mut self, ui: &mut Ui) {
        let mark = if self.bench.has_changes() { " •" } else { "" };
        let name = Button::new(RichText::new(format!("{}{mark}", self.bench.built_scene().name)).strong());
        if ui.available_width() > 56.0 {
            self.button(ui, panel(Panel::Settings), name.truncate());
        }
    }

    pub(super) fn games_button(&mut self, ui: &mut Ui) {
        self.button(ui, Command::Games, main_button(Command::Games.name()).min_size(vec2(64.0, 0.0)));
        ui.add_space(MARGIN);
    }
}
