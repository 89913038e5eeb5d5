//! The card that edits the selection, and the panel that is docked beside the arena.

mod expectations;
mod item;
mod settings;

use egui::{Align2, Area, Context, Frame, Id, RichText, ScrollArea, SidePanel, Ui};

use super::Sandbox;
use super::command::{self, Command, EditCommand, Panel, RunCommand};
use super::form::{self, Form};
use super::sheet::title;
use crate::app::platform;
use crate::scene::{Choice, Item};
use crate::workbench::ItemId;

const MARGIN: f32 = 12.0;
/// The seconds of each frame that go to testing expectations.
const CHECK_BUDGET: f64 = 0.003;
const COMPARISON_WIDTH: f32 = 350.0;
/// What a card's frame, title and buttons take of the height.
const CARD_TRIM: f32 = 130.0;

impl Sandbox {
    pub(super) fn side_panel(&mut self, egui: &Context) {
        let Some(panel) = self.panel else { return };
        let width = if panel == Panel::Comparison { COMPARISON_WIDTH } else { form::WIDTH };
        let frame = Frame::side_top_panel(&egui.style()).inner_margin(MARGIN);
        SidePanel::right("panel").resizable(false).exact_width(width + 2.0 * MARGIN).frame(frame).show(egui, |ui| {
            if title(ui, command::panel(panel).name()) {
                self.panel = None;
            }
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match panel {
                Panel::Settings => self.settings_fields(&mut Form { ui }),
                Panel::Meshes => self.meshes.fields(&mut Form { ui }),
                Panel::Comparison => {
                    if let Some(request) = self.comparison.panel(ui, &self.bench) {
                        self.grant(request);
                    }
                }
            });
        });
    }

    fn settings_fields(&mut self, form: &mut Form<'_>) {
        let mut settings = self.bench.scene().settings();
        // Where there are any, they come first: they are what the badge opens the panel for.
        let expects = !settings.expectations.is_empty();
        if expects {
            expectations::fields(form, &mut settings.expectations, &self.checks);
            form.heading("Scene");
        }
        settings::fields(form, &mut settings);
        if !expects {
            expectations::fields(form, &mut settings.expectations, &self.checks);
        }
        self.send(|bench| bench.set_settings(settings));
        form.heading("Your shots");
        let mut shot = self.ammunition.clone();
        form.ui.push_id("shots", |ui| {
            item::body_fields(&mut Form { ui }, &mut shot.radius, &mut shot.mass, &mut shot.spin, &mut shot.layer)
        });
        match self.bench.scene().validate_shot(&shot) {
            Ok(()) => self.ammunition = shot,
            Err(refusal) => self.notices.refuse(refusal),
        }
    }

    pub(super) fn advance_checks(&mut self) {
        let deadline = platform::now() + CHECK_BUDGET;
        self.checks.advance(self.bench.built_scene(), self.bench.model(), &mut || platform::now() < deadline);
    }

    /// Says whether the scene's expectations are met, and opens them.
    pub(super) fn expectations_badge(&mut self, egui: &Context) {
        if self.bench.built_scene().expectations.is_empty() || self.panel == Some(Panel::Settings) {
            return;
        }
        let (text, color) = expectations::summary(&self.checks);
        let corner = egui.available_rect().left_bottom() + egui::vec2(MARGIN, -3.0 * MARGIN);
        Area::new(Id::new("expectations")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner).show(egui, |ui| {
            let badge = egui::Button::new(RichText::new(text).color(color)).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(badge).on_hover_text("As carom check finds under this model. Click to see each.").clicked() {
                self.asked.push(command::panel(Panel::Settings));
            }
        });
    }

    /// It floats over the arena, which would otherwise shift under the pointer, and keeps out of a drag's way.
    pub(super) fn selection_card(&mut self, egui: &Context) {
        if !self.bench.has_selection() || self.press.as_ref().is_some_and(|press| press.dragged) {
            return;
        }
        let free = egui.available_rect().shrink(MARGIN);
        let edge = f64::from(free.right() - form::WIDTH - 4.0 * MARGIN);
        let covered = self.handles().iter().any(|handle| self.view.camera.to_screen(handle.position).x > edge);
        let side = Id::new("card is on the left");
        // It must not jump away from a field that is being dragged.
        if !egui.is_using_pointer() {
            egui.data_mut(|data| data.insert_temp(side, covered));
        }
        let on_left = egui.data(|data| data.get_temp(side)).unwrap_or(false);
        let (pivot, corner) =
            if on_left { (Align2::LEFT_TOP, free.left_top()) } else { (Align2::RIGHT_TOP, free.right_top()) };
        Area::new(Id::new("selection")).pivot(pivot).fixed_pos(corner).show(egui, |ui| {
            Frame::window(ui.style()).show(ui, |ui| {
                ui.set_width(form::WIDTH);
                self.card(ui, free.height() - CARD_TRIM);
            });
        });
    }

    fn card(&mut self, ui: &mut Ui, height: f32) {
        let sole = self.bench.sole();
        let name = match &sole {
            Some((_, item)) => item.kind().word()[..1].to_uppercase() + &item.kind().word()[1..],
            None => format!("{} selected", self.bench.selection().count()),
        };
        let closed = title(ui, &name);
        let is_source = matches!(sole, Some((_, Item::Missile(_) | Item::Emitter(_))));
        if let Some((id, item)) = sole {
            let fields = ScrollArea::vertical().id_salt(id).max_height(height).min_scrolled_height(height);
            fields.show(ui, |ui| ui.push_id(id, |ui| self.item_fields(ui, id, item)));
            ui.add_space(4.0);
        }
        ui.horizontal(|ui| {
            self.text_button(ui, Command::Edit(EditCommand::Duplicate));
            self.text_button(ui, Command::Edit(EditCommand::Delete));
            if is_source {
                self.text_button(ui, Command::Run(RunCommand::Restart));
            }
        });
        if closed {
            self.bench.deselect();
        }
    }

    fn item_fields(&mut self, ui: &mut Ui, id: ItemId, mut item: Item) {
        ui.spacing_mut().item_spacing.y = 4.0;
        item::fields(&mut Form { ui }, &mut item, self.bench.scene().goal.is_some());
        self.send(|bench| bench.replace([(id, item)]));
    }
}
