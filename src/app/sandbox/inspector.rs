//! The card that edits the selection, and the panel that is docked beside the arena.

mod bounce;
mod expectations;
mod item;
mod motion;
mod settings;
mod wire;

use egui::{Align2, Area, Context, Frame, Id, ScrollArea, SidePanel, TopBottomPanel, Ui, vec2};

pub(super) use self::expectations::summary as checks_summary;
use super::Sandbox;
use super::command::{self, Command, EditCommand, Panel, RunCommand};
use super::form::{self, Form};
use super::sheet::{show_scroll_bars, title};
use crate::app::platform;
use crate::editor::{Wire, capitalised};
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
const CARD_TRIM: f32 = 140.0;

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
            Panel::Wires => self.wires_panel(&mut Form { ui }),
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
                self.selection_fields(ui);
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
        form.within("shots", |form| form.keys(&mut shot, &item::BODY));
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
        if !self.has_selection() || is_dragging || self.panel == Some(Panel::Meshes) {
            return;
        }
        let free = egui.available_rect().shrink(MARGIN);
        let edge = f64::from(free.right() - form::WIDTH - 4.0 * MARGIN);
        let mut in_hand = self.handles().into_iter().map(|handle| handle.position).chain(self.wiring.picked_place());
        let covered = in_hand.any(|place| self.view.camera.to_screen(place).x > edge);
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
        show_scroll_bars(ui);
        let fields = ScrollArea::vertical().id_salt((self.bench.selection().next(), self.wiring.picked));
        fields.max_height(height).min_scrolled_height(height).show(ui, |ui| self.selection_fields(ui));
        self.selection_buttons(ui);
        if closed {
            self.deselect();
        }
    }

    fn selection_name(&self) -> String {
        let kind = match self.bench.sole() {
            None if let Some((_, Wire::Control(_))) = self.picked_wire() => "control",
            None if self.wiring.picked.is_some() => "reaction",
            None => return format!("{} selected", self.bench.selection().count()),
            Some((_, Item::Zone(zone))) => zone.role.map_or("zone", Role::word),
            Some((_, item)) => item.kind().word(),
        };
        capitalised(kind)
    }

    fn selection_buttons(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        if let Some((id, item)) = self.bench.sole().filter(|_| self.bench.built_scene().board.is_none()) {
            self.wiring_buttons(ui, id, &item);
        }
        ui.horizontal(|ui| {
            self.text_button(ui, Command::Edit(EditCommand::Duplicate));
            self.text_button(ui, Command::Edit(EditCommand::Delete));
            if matches!(self.bench.sole(), Some((_, Item::Missile(_) | Item::Emitter(_)))) {
                self.text_button(ui, Command::Run(RunCommand::Restart));
            }
        });
    }

    fn selection_fields(&mut self, ui: &mut Ui) {
        if let Some((id, item)) = self.bench.sole() {
            self.item_fields(ui, id, item);
        } else if let Some((index, wire)) = self.picked_wire() {
            self.wire_fields(ui, index, &wire);
        }
    }

    fn item_fields(&mut self, ui: &mut Ui, id: ItemId, mut item: Item) {
        ui.push_id(id, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            if self.bench.is_outdated(id) {
                ui.label(form::muted("It changes later in the play. These are its last values.").small());
            }
            // In a scope of its own, so that a wire that comes or goes takes the focus from no field.
            ui.push_id("wires", |ui| self.wires_of_item(ui, id));
            item::fields(&mut Form { ui }, &mut item, self.bench.scene_to_edit());
        });
        self.send(|bench| bench.replace([(id, item)]));
    }
}
