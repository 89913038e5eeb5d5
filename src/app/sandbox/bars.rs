//! The bars around the arena, for a mouse: menus on top, the palette on the left, time along the bottom.

use egui::{Align, Button, Context, Layout, RichText, ScrollArea, Sense, SidePanel, TopBottomPanel, Ui, vec2};

use super::command::{Command, EditCommand, Panel, RunCommand, Sheet, Toggle, panel, sheet};
use super::controls::{MARGIN, bar_frame, quiet_row};
use super::icon::{self, Icon};
use super::tool::Tool;
use super::{Sandbox, wordmark};
use crate::app::style::color32;
use crate::app::timeline;
use crate::draw::palette;
use crate::workbench::{MAX_SPEED, MIN_SPEED};

/// Narrower than this, the top bar leaves to its menus what it has no room for.
const ROOMY: f32 = 1000.0;
/// With this much of the top bar left, the lab's button asks its question.
const WORDY: f32 = 780.0;
const PALETTE_COLUMNS: usize = 2;

impl Sandbox {
    pub(super) fn top_bar(&mut self, egui: &Context) {
        let roomy = egui.screen_rect().width() >= ROOMY;
        TopBottomPanel::top("menus").frame(bar_frame(egui)).show(egui, |ui| {
            quiet_row(ui, |ui| {
                self.name_button(ui);
                self.menus(ui);
                if roomy {
                    self.text_button(ui, sheet(Sheet::Gallery));
                }
                ui.separator();
                self.undo_buttons(ui);
                ui.separator();
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.games_button(ui);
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

    /// The game's name, which leads back to the front door.
    fn name_button(&mut self, ui: &mut Ui) {
        let (rect, button) = ui.allocate_exact_size(vec2(72.0, icon::side(ui)), Sense::click());
        if button.hovered() || button.has_focus() {
            ui.painter().rect_filled(rect, 5.0, ui.visuals().widgets.hovered.weak_bg_fill);
        }
        wordmark::small(ui, rect.shrink2(vec2(4.0, 0.0)));
        self.control(sheet(Sheet::Door), button);
    }

    pub(super) fn undo_buttons(&mut self, ui: &mut Ui) {
        let mut buttons = [(Icon::Undo, EditCommand::Undo), (Icon::Redo, EditCommand::Redo)];
        if ui.layout().prefer_right_to_left() {
            buttons.reverse();
        }
        buttons.into_iter().for_each(|(icon, command)| self.icon_button(ui, icon, Command::Edit(command)));
    }

    fn lab_button(&mut self, ui: &mut Ui) {
        let words = if ui.available_width() > WORDY { "Is my bounce good enough?" } else { Command::Lab.name() };
        let button = Button::new(RichText::new(words).color(color32(palette::SKY)));
        self.button(ui, Command::Lab, button.fill(color32(palette::PANEL.mixed(palette::SKY, 0.16))));
        ui.add_space(MARGIN);
    }

    pub(super) fn palette(&mut self, egui: &Context) {
        let hands = [Tool::Shoot, Tool::Select].map(Command::Use).to_vec();
        let groups = Tool::groups(self.bench.built_scene()).into_iter();
        let groups = groups.map(|(_, tools)| tools.into_iter().map(Command::Use).collect());
        let groups: Vec<Vec<_>> = std::iter::once(hands).chain(groups).collect();
        let width = PALETTE_COLUMNS as f32 * (icon::BUTTON + 1.0) + 2.0 * MARGIN;
        SidePanel::left("palette").resizable(false).exact_width(width).frame(bar_frame(egui)).show(egui, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
                for group in groups {
                    group.chunks(PALETTE_COLUMNS).for_each(|row| self.palette_row(ui, row));
                    ui.add(egui::Separator::default().spacing(9.0));
                }
                self.palette_row(ui, &[Command::Toggle(Toggle::Snap), Command::Fit]);
            });
        });
    }

    fn palette_row(&mut self, ui: &mut Ui, commands: &[Command]) {
        ui.horizontal(|ui| {
            for &command in commands {
                let icon = match command {
                    Command::Use(tool) => Icon::Tool(tool),
                    Command::Fit => Icon::Fit,
                    _ => Icon::Snap,
                };
                self.icon_button(ui, icon, command);
            }
        });
    }

    pub(super) fn bottom_bar(&mut self, egui: &Context) {
        TopBottomPanel::bottom("time").frame(bar_frame(egui)).show(egui, |ui| {
            ui.horizontal(|ui| self.time_controls(ui));
        });
    }

    pub(super) fn time_controls(&mut self, ui: &mut Ui) {
        let icon = if self.bench.is_paused() { Icon::Play } else { Icon::Pause };
        self.icon_button(ui, icon, Command::Run(RunCommand::Pause));
        self.icon_button(ui, Icon::Restart, Command::Run(RunCommand::Restart));
        self.speed_picker(ui);
        let flagged = self.bench.mismatch().map(|mismatch| mismatch.tick);
        if let Some(tick) = timeline::bar(ui, self.bench.timeline(), flagged) {
            self.asked.push(Command::Run(RunCommand::Seek(tick)));
        }
    }

    fn speed_picker(&mut self, ui: &mut Ui) {
        let name = |speed: f64| if speed < 1.0 { format!("1/{:.0}×", speed.recip()) } else { format!("{speed:.0}×") };
        let room = ui.ctx().screen_rect().height() - 80.0;
        let picker = egui::ComboBox::from_id_salt("speed").width(64.0).height(room);
        let picker = picker.selected_text(name(self.bench.speed())).show_ui(ui, |ui| {
            for speed in std::iter::successors(Some(MAX_SPEED), |speed| (*speed > MIN_SPEED).then_some(speed / 2.0)) {
                if ui.selectable_label(self.bench.speed() == speed, name(speed)).clicked() {
                    self.bench.set_speed(speed);
                }
            }
        });
        if !self.device.is_touch {
            picker.response.on_hover_text("Slow motion and fast forward. The keys are - and =.");
        }
    }
}
