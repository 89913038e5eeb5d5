//! Choosing the model. The picker doubles as the legend of the ghosts' colours and line styles.

use egui::{Button, Direction, Layout, Response, RichText, Shape, Ui, pos2, vec2};

use super::Sandbox;
use super::command::{Command, FileCommand, Panel, RunCommand, Toggle, panel};
use super::form::{check_box, muted};
use crate::app::gui::field::Number;
use crate::app::style::color32;
use crate::draw::{Pen, palette};
use crate::model::{ModelSpec, SwitchValue};
use crate::scene::Choice;
use crate::study::Habit;

/// The commands that choose each of [`ModelSpec::BUILT_IN`].
const COMMANDS: [RunCommand; 3] = [RunCommand::Trigger, RunCommand::Swept, RunCommand::Rapier];
const BESIDE: [Command; 2] = [Command::Toggle(Toggle::Ghosts), panel(Panel::Comparison)];

impl Sandbox {
    /// Lays itself out from right to left. Unless it is `roomy`, it is only a menu.
    pub(super) fn model_picker(&mut self, ui: &mut Ui, roomy: bool) {
        let model = self.bench.model().clone();
        let is_variant = !ModelSpec::BUILT_IN.contains(&model);
        let color = color32(palette::model(&model).color);
        let label =
            if is_variant || !roomy { RichText::new(format!("{model} ▾")).color(color) } else { "▾".into() };
        let menu = ui.menu_button(label, |ui| self.model_menu(ui, roomy));
        menu.response.on_hover_text("Cheap fixes to the trigger rule, Rapier's settings, and a rule of your own.");
        if roomy {
            for (choice, command) in ModelSpec::BUILT_IN.iter().zip(COMMANDS).rev() {
                self.model_button(ui, choice, command);
            }
        }
    }

    /// The models, ghosts and comparison as a row of buttons, which share `width` if that is given.
    pub(super) fn model_row(&mut self, ui: &mut Ui, width: Option<f32>) {
        let each = width.map_or(0.0, |width| (width / 5.0 - ui.spacing().item_spacing.x).floor());
        let order = if ui.layout().prefer_right_to_left() { [4, 3, 2, 1, 0] } else { [0, 1, 2, 3, 4] };
        ui.spacing_mut().button_padding.x = if width.is_some() { 2.0 } else { 9.0 };
        for index in order {
            let button = |ui: &mut Ui| match index {
                0..3 => self.model_button(ui, &ModelSpec::BUILT_IN[index], COMMANDS[index]),
                _ => _ = self.text_button(ui, BESIDE[index - 3]),
            };
            if width.is_some() {
                let centred = Layout::centered_and_justified(Direction::LeftToRight);
                ui.allocate_ui_with_layout(vec2(each, ui.spacing().interact_size.y), centred, button);
            } else {
                ui.scope(button);
            }
        }
    }

    /// The same, as a menu.
    pub(super) fn model_list(&mut self, ui: &mut Ui) {
        let model = self.bench.model();
        let label = RichText::new(format!("{} ▾", model.base_name())).color(color32(palette::model(model).color));
        ui.menu_button(label, |ui| {
            self.menu_items(ui, &COMMANDS.map(Command::Run));
            self.rival_menu(ui);
            ui.separator();
            self.menu_items(ui, &BESIDE);
        });
    }

    fn model_button(&mut self, ui: &mut Ui, model: &ModelSpec, command: RunCommand) {
        let (pen, leads) = (palette::model(model), model == self.bench.model());
        // A finger has no menu beside the buttons to name a variant.
        let leads = leads || (self.device.has_large_targets() && model.base_name() == self.bench.model().base_name());
        let flies = leads || self.bench.ghosts().any(|ghost| ghost.model() == model);
        let text = RichText::new(model.to_string()).color(color32(if flies { pen.color } else { palette::MUTED }));
        let button = Button::new(text);
        let response = ui.add(if leads { button.fill(color32(palette::PANEL.mixed(pen.color, 0.2))) } else { button });
        if flies {
            underline(ui, &response, pen);
        }
        self.control(Command::Run(command), response);
    }

    /// The switches of the open script or rival rule, and of each built-in model.
    pub(super) fn model_switches(&mut self, ui: &mut Ui) {
        let model = self.bench.model().clone();
        let own_or = |plain: ModelSpec| if plain.base_name() == model.base_name() { model.clone() } else { plain };
        let is_apart = ModelSpec::BUILT_IN.iter().all(|plain| plain.base_name() != model.base_name());
        for shown in is_apart.then(|| model.clone()).into_iter().chain(ModelSpec::BUILT_IN.map(own_or)) {
            if let Some(changed) = ui.push_id(shown.base_name(), |ui| switches(ui, &shown)).inner {
                self.send(|bench| bench.adjust_model(&changed));
            }
        }
    }

    /// The other rules that game code uses.
    fn rival_menu(&mut self, ui: &mut Ui) {
        for rival in ModelSpec::RIVALS {
            let (leads, about) =
                (rival.base_name() == self.bench.model().base_name(), Habit::of(&rival).map(Habit::label));
            let name = RichText::new(rival.to_string()).color(color32(palette::model(&rival).color));
            if ui.add(Button::new(name).selected(leads)).on_hover_text(about.unwrap_or_default()).clicked() {
                self.send(|bench| bench.adjust_model(&rival));
                ui.close_menu();
            }
        }
        ui.separator();
    }

    fn model_menu(&mut self, ui: &mut Ui, roomy: bool) {
        ui.set_min_width(200.0);
        if !roomy {
            ModelSpec::BUILT_IN
                .iter()
                .zip(COMMANDS)
                .for_each(|(choice, command)| self.model_button(ui, choice, command));
            ui.separator();
        }
        self.rival_menu(ui);
        if self.panel == Some(Panel::Comparison) {
            // A longer menu would cover the figures that its switches change.
            ui.label(muted("The switches are in the panel."));
        } else {
            self.model_switches(ui);
        }
        let tip = "Open a .rhai script. It reloads whenever you save it.";
        if ui.button("Your own rule…").on_hover_text(tip).clicked() {
            self.asked.push(Command::File(FileCommand::Open));
            ui.close_menu();
        }
    }
}

/// Shows a model's switches, if it has any, and returns the model if one was changed.
fn switches(ui: &mut Ui, old: &ModelSpec) -> Option<ModelSpec> {
    let mut new = old.clone();
    let switches = Some(new.switches()).filter(|switches| !switches.is_empty())?;
    ui.label(muted(format!("{}, with", old.base_name())));
    for switch in switches {
        let response = match switch.value {
            SwitchValue::Flag(flag) => check_box(ui, flag, switch.name),
            SwitchValue::Count { count, max } => {
                let field = Number::new(count).range(1..=max).speed(0.05);
                ui.visuals_mut().widgets.inactive.weak_bg_fill = ui.visuals().widgets.inactive.bg_fill;
                ui.add(field.prefix(&format!("{} ", switch.name)))
            }
        };
        response.on_hover_text(switch.about);
    }
    ui.separator();
    (new != *old).then_some(new)
}

/// A sample of a model's line along the foot of its button.
fn underline(ui: &Ui, button: &Response, pen: Pen) {
    let rect = egui::Rect::from_center_size(
        button.rect.center(),
        (button.rect.size() - vec2(16.0, 0.0)).min(vec2(48.0, 22.0)),
    );
    let (line, stroke) = ([pos2(rect.left(), rect.bottom()), rect.right_bottom()], (1.5, color32(pen.color)));
    let lengths = |first| pen.dash.pattern().iter().skip(first).step_by(2).map(|&length| length as f32 / 1.5);
    let (dashes, gaps): (Vec<_>, Vec<_>) = (lengths(0).collect(), lengths(1).collect());
    if dashes.is_empty() {
        ui.painter().line_segment(line, stroke);
    } else {
        ui.painter().extend(Shape::dashed_line_with_offset(&line, stroke, &dashes, &gaps, 0.0));
    }
}
