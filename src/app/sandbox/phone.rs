//! The bars for a finger or a small screen. Nothing hovers there, so each icon has its word.

use egui::{Align, Align2, Area, Context, Frame, Id, Layout, ScrollArea, SidePanel, TopBottomPanel, Ui, Vec2, vec2};

use super::Sandbox;
use super::command::{Command, EditCommand, Panel, RunCommand, Sheet, Toggle, panel, sheet};
use super::controls::{MARGIN, bar_frame, quiet_row};
use super::icon::Icon;
use super::sheet::{grid, heading, modal};
use super::tool::Tool;
use crate::app::device::FINGER;
use crate::editor::Ending;

type Tile = (Icon, &'static str, Command);

const TILE: Vec2 = vec2(60.0, 50.0);
/// Narrower than this, the models have a row of their own.
const ONE_ROW: f32 = 720.0;
const PIECES_WIDTH: f32 = 760.0;

pub(super) const TOOLBAR: [Tile; 7] = [
    (Icon::Tool(Tool::Shoot), "Shoot", Command::Use(Tool::Shoot)),
    (Icon::Tool(Tool::Select), "Select", Command::Use(Tool::Select)),
    (Icon::Add, "Add", sheet(Sheet::Pieces)),
    (Icon::Tool(Tool::Wire), "Wire", Command::Use(Tool::Wire)),
    (Icon::Tool(Tool::Pen), "Pen", Command::Use(Tool::Pen)),
    (Icon::Snap, "Snap", Command::Toggle(Toggle::Snap)),
    (Icon::Fit, "Fit", Command::Fit),
];

pub(super) const PAUSED: [Tile; 4] = [
    (Icon::Skip(-1), "Event", Command::Run(RunCommand::PreviousEvent)),
    (Icon::Step(-1), "Tick", Command::Run(RunCommand::Step(-1))),
    (Icon::Step(1), "Tick", Command::Run(RunCommand::Step(1))),
    (Icon::Skip(1), "Event", Command::Run(RunCommand::NextEvent)),
];

pub(super) const WITH_A_LINE: [Tile; 3] = [
    (Icon::Undo, "Back", Command::Edit(EditCommand::Undo)),
    (Icon::Loop, "Close", Command::FinishLine(Ending::Closed)),
    (Icon::Done, "Done", Command::FinishLine(Ending::Open)),
];

const WITH_A_SELECTION: [Tile; 5] = [
    (Icon::Sliders, "Details", panel(Panel::Selection)),
    (Icon::Turn(1), "Left", Command::Edit(EditCommand::TurnLeft)),
    (Icon::Turn(-1), "Right", Command::Edit(EditCommand::TurnRight)),
    (Icon::Duplicate, "Duplicate", Command::Edit(EditCommand::Duplicate)),
    (Icon::Bin, "Delete", Command::Edit(EditCommand::Delete)),
];

const WITH_A_WIRE: [Tile; 3] = [WITH_A_SELECTION[0], WITH_A_SELECTION[3], WITH_A_SELECTION[4]];

impl Sandbox {
    pub(super) fn phone_bars(&mut self, egui: &Context) {
        // On its side, a phone has height for only one bar.
        let is_low = self.device.is_compact && !self.device.is_upright;
        let has_two_rows = !is_low && egui.screen_rect().width() < ONE_ROW;
        TopBottomPanel::top("phone menus").frame(bar_frame(egui)).show(egui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            quiet_row(ui, |ui| {
                self.icon_button(ui, Icon::Menu, sheet(Sheet::Menu));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.games_button(ui);
                    self.undo_buttons(ui);
                    if is_low {
                        self.model_list(ui);
                    } else if !has_two_rows {
                        self.model_row(ui, None);
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        if is_low { self.time_controls(ui) } else { self.title(ui) }
                    });
                });
            });
            if has_two_rows {
                quiet_row(ui, |ui| self.model_row(ui, Some(ui.available_width())));
            }
        });
        if !is_low {
            self.bottom_bar(egui);
        }
        if !self.device.is_upright {
            let frame = bar_frame(egui).inner_margin(2.0);
            SidePanel::left("tools").resizable(false).exact_width(TILE.x).frame(frame).show(egui, |ui| {
                let height = (ui.available_height() / TOOLBAR.len() as f32).floor().clamp(FINGER, TILE.y);
                ScrollArea::vertical().show(ui, |ui| self.toolbar(ui, vec2(TILE.x - 4.0, height)));
            });
        } else if self.panel.is_none() {
            TopBottomPanel::bottom("tools").frame(bar_frame(egui)).show(egui, |ui| {
                let width = ui.available_width() / TOOLBAR.len() as f32;
                ui.horizontal(|ui| self.toolbar(ui, vec2(width, TILE.y)));
            });
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, size: Vec2) {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        for (icon, word, command) in TOOLBAR {
            // What was picked from the sheet shows in its place.
            let holds = command == sheet(Sheet::Pieces) && self.tool.is_from_the_sheet();
            self.tile(ui, size, (if holds { Icon::Tool(self.tool) } else { icon }, word, command));
        }
    }

    /// What keys would do to the thing in hand. It floats, since the arena must not shift under a finger.
    pub(super) fn actions(&mut self, egui: &Context) {
        let tiles: &[Tile] = match () {
            () if self.press.as_ref().is_some_and(|press| press.dragged) => return,
            () if self.tool == Tool::Pen && !self.sketch.is_empty() => &WITH_A_LINE,
            () if self.panel.is_some() => return,
            () if self.bench.has_selection() => &WITH_A_SELECTION,
            () if self.has_selection() => &WITH_A_WIRE,
            () if self.bench.is_paused() && self.device.is_compact => &PAUSED,
            () => return,
        };
        let free = egui.available_rect().shrink(MARGIN);
        let (pivot, place) = match self.device.is_upright {
            true => (Align2::CENTER_BOTTOM, free.center_bottom() - vec2(0.0, self.hint_height())),
            false => (Align2::RIGHT_CENTER, free.right_center()),
        };
        Area::new(Id::new(("actions", tiles.len()))).pivot(pivot).fixed_pos(place).fade_in(false).show(egui, |ui| {
            Frame::popup(ui.style()).inner_margin(3.0).corner_radius(10.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing = Vec2::ZERO;
                let is_upright = self.device.is_upright;
                let all = |ui: &mut Ui| tiles.iter().for_each(|&tile| _ = self.tile(ui, TILE + vec2(4.0, 0.0), tile));
                if is_upright {
                    ui.horizontal(all)
                } else {
                    ui.vertical(all)
                };
            });
        });
    }

    /// The palette. Returns whether it is done with.
    pub(super) fn pieces_sheet(&mut self, egui: &Context) -> bool {
        let (groups, mut picked) = (Tool::groups(self.bench.built_scene()), false);
        let closed = modal(egui, "Add", None, PIECES_WIDTH, |ui| {
            let across = if ui.available_width() > PIECES_WIDTH * 0.75 { 2 } else { 1 };
            for row in groups.chunks(across) {
                ui.columns(across, |columns| {
                    for (ui, (name, tools)) in columns.iter_mut().zip(row) {
                        heading(ui, name);
                        grid(ui, Vec2::splat(TILE.y), tools, |ui, size, &tool| {
                            picked |= self.tile(ui, size, (Icon::Tool(tool), tool.word(), Command::Use(tool)));
                        });
                    }
                });
            }
        });
        closed || picked
    }
}
