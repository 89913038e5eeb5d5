//! The bars around the arena: menus on top, the palette on the left, time along the bottom.

use egui::{
    Align, Align2, Button, Context, Frame, Label, Layout, RichText, ScrollArea, SidePanel, TopBottomPanel, Ui, vec2,
};

use super::Sandbox;
use super::command::{Command, EditCommand, FileCommand, Panel, RunCommand, Sheet, Toggle, panel, sheet};
use super::form::muted;
use super::icon::{self, Icon};
use super::tool::Tool;
use crate::app::style::color32;
use crate::app::timeline;
use crate::draw::palette;
use crate::editor::PaletteItem;
use crate::scene::Item;
use crate::workbench::{MAX_SPEED, MIN_SPEED};

const MENU_WIDTH: f32 = 210.0;
const MARGIN: f32 = 6.0;
/// Narrower than this, the top bar leaves to its menus what it has no room for.
const ROOMY: f32 = 900.0;
/// With this much of the top bar left, the lab's button asks its question.
const WORDY: f32 = 800.0;

fn bar_frame(egui: &Context) -> Frame {
    Frame::side_top_panel(&egui.style()).inner_margin(vec2(MARGIN, 4.0))
}

/// egui's own selected button has square corners and a frame, unlike the palette's.
fn lit<'a>(ui: &Ui, button: Button<'a>, on: bool) -> Button<'a> {
    if on { button.fill(ui.visuals().selection.bg_fill) } else { button }
}

impl Sandbox {
    pub(super) fn top_bar(&mut self, egui: &Context) {
        let roomy = egui.screen_rect().width() >= ROOMY;
        TopBottomPanel::top("menus").frame(bar_frame(egui)).show(egui, |ui| {
            ui.spacing_mut().interact_size.y = icon::BUTTON;
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
                self.menus(ui);
                if roomy {
                    self.text_button(ui, sheet(Sheet::Gallery));
                    ui.separator();
                    self.icon_button(ui, Icon::Undo, Command::Edit(EditCommand::Undo));
                    self.icon_button(ui, Icon::Redo, Command::Edit(EditCommand::Redo));
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.play_buttons(ui);
                    self.lab_button(ui);
                    if roomy {
                        self.text_button(ui, sheet(Sheet::Help));
                        ui.separator();
                        self.text_button(ui, panel(Panel::Comparison));
                        self.text_button(ui, Command::Toggle(Toggle::Ghosts));
                    }
                    self.model_picker(ui, roomy);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.title(ui));
                });
            });
        });
    }

    fn menus(&mut self, ui: &mut Ui) {
        use EditCommand::{Copy, Cut, Delete, Duplicate, Paste, Redo, SelectAll, TurnLeft, TurnRight, Undo};
        ui.menu_button("File", |ui| self.file_menu(ui));
        ui.menu_button("Edit", |ui| {
            self.menu_items(ui, [Undo, Redo].map(Command::Edit));
            ui.separator();
            self.menu_items(ui, [Cut, Copy, Paste, Duplicate, Delete, SelectAll].map(Command::Edit));
            ui.separator();
            self.menu_items(ui, [Command::Edit(TurnLeft), Command::Edit(TurnRight), Command::Toggle(Toggle::Snap)]);
        });
        ui.menu_button("View", |ui| {
            self.menu_items(ui, [Toggle::Ghosts, Toggle::Exposure, Toggle::Heat].map(Command::Toggle));
            ui.separator();
            self.menu_items(ui, [Panel::Settings, Panel::Comparison, Panel::Meshes].map(panel));
            ui.separator();
            self.menu_items(ui, [Command::Fit, sheet(Sheet::Help)]);
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        use FileCommand::{New, Open, Restore, Save, SaveAs, SaveReplay, Share};
        self.menu_items(ui, [Command::File(New), Command::File(Open), sheet(Sheet::Gallery)]);
        let recent = self.bench.recent_files().iter().map(|path| {
            (path.file_name().unwrap_or_default().display().to_string(), path.display().to_string(), path.clone())
        });
        if let Some(path) = submenu(ui, "Recent", recent.collect()) {
            self.bench.open_path(&path);
        }
        self.menu_items(ui, [Command::File(Restore), sheet(Sheet::Drafts)]);
        ui.separator();
        self.menu_items(ui, [Save, SaveAs, SaveReplay, Share].map(Command::File));
    }

    fn menu_items(&mut self, ui: &mut Ui, commands: impl IntoIterator<Item = Command>) {
        ui.set_min_width(MENU_WIDTH);
        for command in commands {
            let item = Button::new(command.name()).shortcut_text(muted(command.keys()));
            let item = lit(ui, item, self.is_on(command));
            if self.control(command, ui.add_enabled(self.can(command), item)) {
                ui.close_menu();
            }
        }
    }

    /// The scene's name, which opens its settings.
    fn title(&mut self, ui: &mut Ui) {
        let mark = if self.bench.has_changes() { " •" } else { "" };
        let name = Button::new(RichText::new(format!("{}{mark}", self.bench.built_scene().name)).strong());
        let command = panel(Panel::Settings);
        if ui.available_width() > 2.0 * icon::BUTTON {
            ui.separator();
            self.control(command, ui.add(lit(ui, name.truncate(), self.is_on(command))));
        }
    }

    fn play_buttons(&mut self, ui: &mut Ui) {
        let command = if self.bench.built_scene().goal.is_some() { Command::TestPlay } else { Command::Games };
        let text = RichText::new(command.name()).color(color32(palette::BACKDROP));
        let button = Button::new(text).fill(color32(palette::ACCENT)).min_size(vec2(64.0, 0.0));
        self.control(command, ui.add(button));
        ui.add_space(MARGIN);
    }

    fn lab_button(&mut self, ui: &mut Ui) {
        let words = if ui.available_width() > WORDY { "Is my bounce good enough?" } else { Command::Lab.name() };
        let button = Button::new(RichText::new(words).color(color32(palette::SKY)));
        self.control(Command::Lab, ui.add(button.fill(color32(palette::PANEL.mixed(palette::SKY, 0.16)))));
        ui.add_space(MARGIN);
    }

    pub(super) fn palette(&mut self, egui: &Context) {
        let groups: [&[Tool]; 3] = [
            &[Tool::Shoot, Tool::Select],
            &PaletteItem::ALL.map(Tool::Place),
            &[Tool::Pen, Tool::Probe, Tool::Ruler, Tool::Protractor],
        ];
        let rail = SidePanel::left("palette").resizable(false).exact_width(icon::BUTTON + 2.0 * MARGIN);
        rail.frame(bar_frame(egui)).show(egui, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for tools in groups {
                    tools.iter().for_each(|&tool| self.icon_button(ui, Icon::Tool(tool), Command::Use(tool)));
                    ui.separator();
                }
                self.icon_button(ui, Icon::Snap, Command::Toggle(Toggle::Snap));
            });
        });
    }

    pub(super) fn bottom_bar(&mut self, egui: &Context) {
        TopBottomPanel::bottom("time").frame(bar_frame(egui)).show(egui, |ui| {
            ui.horizontal(|ui| {
                let icon = if self.bench.is_paused() { Icon::Play } else { Icon::Pause };
                self.icon_button(ui, icon, Command::Run(RunCommand::Pause));
                self.icon_button(ui, Icon::Restart, Command::Run(RunCommand::Restart));
                self.speed_picker(ui);
                let flagged = self.bench.mismatch().map(|mismatch| mismatch.difference.tick);
                if let Some(tick) = timeline::bar(ui, self.bench.timeline(), flagged) {
                    self.asked.push(Command::Run(RunCommand::Seek(tick)));
                }
            });
        });
    }

    fn speed_picker(&mut self, ui: &mut Ui) {
        let name = |speed: f64| if speed < 1.0 { format!("1/{:.0}×", speed.recip()) } else { format!("{speed:.0}×") };
        let picker = egui::ComboBox::from_id_salt("speed").width(64.0).height(f32::INFINITY);
        let picker = picker.selected_text(name(self.bench.speed())).show_ui(ui, |ui| {
            for speed in std::iter::successors(Some(MAX_SPEED), |speed| (*speed > MIN_SPEED).then_some(speed / 2.0)) {
                if ui.selectable_label(self.bench.speed() == speed, name(speed)).clicked() {
                    self.bench.set_speed(speed);
                }
            }
        });
        picker.response.on_hover_text("Slow motion and fast forward. The keys are - and =.");
    }

    fn advice(&self) -> &'static str {
        match self.tool {
            Tool::Shoot | Tool::Select if matches!(self.bench.sole(), Some((_, Item::Reflector(one))) if !one.points().is_empty()) => {
                "Drag a point to move it, or a dot on an edge to add one  ·  Delete removes the point under the pointer"
            }
            Tool::Shoot | Tool::Select if self.bench.has_selection() => {
                "Square handles resize, round ones turn  ·  Q and E turn  ·  Ctrl+D duplicates  ·  Delete removes"
            }
            Tool::Shoot if self.bench.items().next().is_none() => {
                "Pick a piece from the palette on the left  ·  drag on the floor to shoot  ·  F1 for help"
            }
            tool => tool.hint(),
        }
    }

    /// One line under the arena on what can be done next.
    pub(super) fn hint(&self, egui: &Context) {
        let free = egui.available_rect();
        let place = free.center_bottom() - vec2(0.0, MARGIN);
        let area = egui::Area::new("hint".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(place).interactable(false);
        area.order(egui::Order::Background).show(egui, |ui| {
            ui.set_max_width(free.width() - 2.0 * MARGIN);
            ui.add(Label::new(muted(self.advice()).size(13.0)).truncate());
        });
    }

    pub(super) fn text_button(&mut self, ui: &mut Ui, command: Command) {
        let button = lit(ui, Button::new(command.name()), self.is_on(command));
        self.control(command, ui.add_enabled(self.can(command), button));
    }

    fn icon_button(&mut self, ui: &mut Ui, icon: Icon, command: Command) {
        let button =
            ui.add_enabled_ui(self.can(command), |ui| icon::button(ui, icon, command.name(), self.is_on(command)));
        self.control(command, button.inner);
    }

    /// Makes a control explain `command` and ask for it. Returns whether it was clicked.
    pub(super) fn control(&mut self, command: Command, control: egui::Response) -> bool {
        let clicked = command.explain(control).clicked();
        self.asked.extend(clicked.then_some(command));
        clicked
    }
}

/// A submenu of labels with tooltips, left out if it would be empty. Returns the value of the one that is picked.
fn submenu<T>(ui: &mut Ui, name: &str, items: Vec<(String, String, T)>) -> Option<T> {
    if items.is_empty() {
        return None;
    }
    let list = |ui: &mut Ui| {
        ui.set_min_width(MENU_WIDTH);
        let picked = items.into_iter().filter(|(label, tip, _)| ui.button(label).on_hover_text(tip).clicked()).last();
        picked.map(|(.., value)| value).inspect(|_| ui.close_menu())
    };
    ui.menu_button(name, list).inner.flatten()
}
