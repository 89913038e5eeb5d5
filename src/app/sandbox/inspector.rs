//! The card that edits the selection, and the panel that is docked beside the arena.

mod bounce;
mod expectations;
mod item;
mod motion;
mod settings;

use egui::{Align2, Area, Context, Frame, Id, ScrollArea, SidePanel, TopBottomPanel, Ui, vec2};

pub(super) use self::expectations::summary as checks_summary;
use super::Sandbox;
use super::command::{self, Command, EditCommand, Panel, RunCommand};
use super::form::{self, Form};
use super::sheet::{show_scroll_bars, title};
use crate::app::platform;
use crate::scene::{Choice, Item, Role};
use crate::workbench::{ItemId, Refusal};

const MARGIN: f32 = 12.0;
/// The seconds of each frame that go to testing expectations.
const CHECK_BUDGET: f64 = 0.003;
const COMPARISON_WIDTH: f32 = 350.0;
/// What a form takes beyond its usual width, for a finger.
const FINGER_ROOM: f32 = 50.0;
/// The share of an upright screen's height that a panel takes.
const SHEET_SHARE: f32 = 0.48;
/// What a card's frame, title and buttons take of the height.
const CARD_TRIM: f32 = 130.0;

impl Sandbox {
    /// Beside the arena or, on an upright screen, under it.
    pub(super) fn docked_panel(&mut self, egui: &Context) {
        let Some(panel) = self.panel else { return };
        let (by_finger, screen) = (self.device.has_large_targets(), egui.screen_rect().size());
        let frame =
            Frame::side_top_panel(&egui.style()).inner_margin(vec2(MARGIN, if by_finger { 2.0 } else { MARGIN }));
        let width = match panel {
            Panel::Comparison => COMPARISON_WIDTH,
            _ => form::WIDTH + if by_finger { FINGER_ROOM } else { 0.0 },
        };
        if self.device.is_upright {
            let sheet = TopBottomPanel::bottom("panel below").resizable(false).exact_height(SHEET_SHARE * screen.y);
            sheet.frame(frame).show(egui, |ui| self.panel_contents(ui, panel));
        } else {
            let side = SidePanel::right("panel").resizable(false).exact_width(width + 2.0 * MARGIN);
            side.frame(frame).show(egui, |ui| self.panel_contents(ui, panel));
        }
    }

    fn panel_contents(&mut self, ui: &mut Ui, panel: Panel) {
        let name = if panel == Panel::Selection { self.selection_name() } else { command::panel(panel).name().into() };
        if title(ui, &name) {
            self.panel = None;
        }
        show_scroll_bars(ui);
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| match panel {
            Panel::Settings => self.settings_fields(&mut Form { ui }),
            Panel::Expectations => {
                let scene = self.bench.scene_to_edit();
                let mut settings = scene.settings();
                expectations::fields(&mut Form { ui }, &mut settings.expectations, scene, &self.checks);
                self.send(|bench| bench.set_settings(settings));
            }
            Panel::Meshes => {
                if let Err(refusal) = self.meshes.fields(&mut Form { ui }, &mut self.bench) {
                    self.notices.refuse(refusal);
                }
            }
            Panel::Comparison => {
                if let Some(request) = self.comparison.panel(ui, &self.bench) {
                    self.grant(request);
                }
            }
            Panel::Selection => {
                self.bench.sole().into_iter().for_each(|(id, item)| self.item_fields(ui, id, item));
                self.selection_buttons(ui);
            }
        });
    }

    fn settings_fields(&mut self, form: &mut Form<'_>) {
        let mut settings = self.bench.scene_to_edit().settings();
        match settings::fields(form, &mut settings) {
            Some(material) => self.send(|bench| bench.set_material(material)),
            None => self.send(|bench| bench.set_settings(settings)),
        }
        form.heading("Your shots");
        let mut shot = self.ammunition.clone();
        form.ui.push_id("shots", |ui| {
            item::body_fields(&mut Form { ui }, &mut shot.radius, &mut shot.mass, &mut shot.spin, &mut shot.layer)
        });
        match self.bench.scene().validate_shot(&shot) {
            Ok(()) => self.ammunition = shot,
            Err(invalid) => self.notices.refuse(Refusal::of(&invalid, "your shots")),
        }
    }

    pub(super) fn advance_checks(&mut self) {
        let deadline = platform::now() + CHECK_BUDGET;
        let log = self.bench.checked_log();
        self.checks.advance(self.bench.built_scene(), self.bench.model(), log, &mut || platform::now() < deadline);
    }

    /// It floats over the arena, which would otherwise shift under the pointer, and keeps out of a drag's way.
    pub(super) fn selection_card(&mut self, egui: &Context) {
        let is_dragging = self.press.as_ref().is_some_and(|press| press.dragged);
        if !self.bench.has_selection() || is_dragging || self.panel == Some(Panel::Meshes) {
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
        let closed = title(ui, &self.selection_name());
        if let Some((id, item)) = self.bench.sole() {
            show_scroll_bars(ui);
            let fields = ScrollArea::vertical().id_salt(id).max_height(height).min_scrolled_height(height);
            fields.show(ui, |ui| self.item_fields(ui, id, item));
        }
        self.selection_buttons(ui);
        if closed {
            self.bench.deselect();
        }
    }

    fn selection_name(&self) -> String {
        let kind = match self.bench.sole() {
            None => return format!("{} selected", self.bench.selection().count()),
            Some((_, Item::Zone(zone))) => zone.role.map_or("zone", Role::word),
            Some((_, item)) => item.kind().word(),
        };
        kind[..1].to_uppercase() + &kind[1..]
    }

    fn selection_buttons(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            self.text_button(ui, Command::Edit(EditCommand::Duplicate));
            self.text_button(ui, Command::Edit(EditCommand::Delete));
            if matches!(self.bench.sole(), Some((_, Item::Missile(_) | Item::Emitter(_)))) {
                self.text_button(ui, Command::Run(RunCommand::Restart));
            }
        });
    }

    fn item_fields(&mut self, ui: &mut Ui, id: ItemId, mut item: Item) {
        ui.push_id(id, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            if self.bench.is_outdated(id) {
                ui.label(form::muted("It changes later in the play. These are its last values.").small());
            }
            item::fields(&mut Form { ui }, &mut item, self.bench.scene_to_edit());
        });
        self.send(|bench| bench.replace([(id, item)]));
    }
}
