//! The line under the arena on what can be done next.

use egui::{Align, Align2, Area, Color32, Context, FontId, Label, Layout, Order, Ui, vec2};

use super::Sandbox;
use super::controls::MARGIN;
use super::form::muted;
use super::tool::Tool;
use crate::app::device::Device;
use crate::editor::{Fitting, PaletteItem};
use crate::scene::Item;

const LINE: f32 = 16.0;
const SIZE: f32 = 13.0;

impl Sandbox {
    /// What the arena leaves free for it.
    pub(super) fn hint_height(&self) -> f32 {
        if self.device.is_compact && self.device.is_upright && self.panel.is_none() {
            2.0 * LINE + 4.0
        } else {
            LINE - 2.0
        }
    }

    pub(super) fn hint(&self, egui: &Context) {
        let (free, lines) = (egui.available_rect(), (self.hint_height() / LINE).max(1.0) as usize);
        let place = free.center_bottom() - vec2(0.0, if self.device.is_compact { 3.0 } else { MARGIN });
        let area = Area::new("hint".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(place).interactable(false);
        area.order(Order::Background).show(egui, |ui| {
            ui.set_width(free.width() - 2.0 * MARGIN);
            let text = fitted(ui, &self.advice(), lines);
            ui.with_layout(Layout::top_down(Align::Center), |ui| ui.add(Label::new(muted(text).size(SIZE)).wrap()));
        });
    }

    /// Clauses, the most useful first.
    fn advice(&self) -> Vec<String> {
        let has_points = matches!(self.bench.sole(), Some((_, Item::Reflector(one))) if !one.points().is_empty());
        let duplicates = format!("{}+D duplicates", Device::command_key());
        let (with_a_mouse, by_touch): (&[&str], &[&str]) = match self.tool {
            Tool::Shoot | Tool::Select if self.chosen_point.is_some() => both(&["Delete removes this point"]),
            _ if self.wiring.picked.is_some() => (
                &["Its card says when, and what it does", "Delete removes it"],
                &["Details says when, and what it does"],
            ),
            Tool::Wire => (
                &["Drag from one piece to another", "click a piece to score there", "click a wire to change it"],
                &["Drag from one piece to another", "tap a piece to score there", "tap a wire to change it"],
            ),
            Tool::Shoot | Tool::Select if has_points => (
                &[
                    "Drag a point to move it, or a dot on an edge to add one",
                    "Delete removes the point under the pointer",
                ],
                &["Drag a point to move it, or a dot on an edge to add one", "tap a point to delete it"],
            ),
            Tool::Shoot | Tool::Select if self.bench.sole().is_some() => (
                &["Square handles resize, round ones turn", "Q and E turn", &duplicates, "Delete removes"],
                &["Square handles resize, round ones turn"],
            ),
            Tool::Shoot | Tool::Select if self.bench.has_selection() => (
                &["Drag one to move them all", "Q and E turn", &duplicates, "Delete removes"],
                &["Drag one to move them all"],
            ),
            Tool::Shoot if self.bench.items().next().is_none() => (
                &["Pick a piece from the palette on the left", "drag on the floor to shoot", "F1 for help"],
                &["Tap Add for a piece", "drag on the floor to shoot"],
            ),
            Tool::Shoot if self.bench.built_scene().is_playable() => (
                &["This is the editor: T plays the table", "drag a piece to move it", "S draws wires", "F1 for help"],
                &["This is the editor: tap Play to play", "drag a piece to move it", "tap a wire to change it"],
            ),
            Tool::Shoot => (
                &["Drag on the floor to shoot", "drag a shape to move it", "scroll to zoom", "F1 for help"],
                &["Drag on the floor to shoot", "drag a shape to move it", "pinch to zoom"],
            ),
            Tool::Select if !self.bench.scene().missiles.is_empty() => (
                &["Drag a box to select", "Shift adds to the selection", "rings show where missiles start"],
                &["Tap pieces, or drag a box, to select", "rings show where missiles start"],
            ),
            Tool::Select => {
                (&["Drag a box to select", "Shift adds to the selection"], &["Tap pieces, or drag a box, to select"])
            }
            Tool::Place(
                piece @ (PaletteItem::Emitter | PaletteItem::Missile | PaletteItem::Fitting(Fitting::Ball)),
            ) => {
                (&["Drag to place and aim", "hold Shift to place several"], &["Drag to place and aim", piece.summary()])
            }
            Tool::Place(piece) if piece.is_peg() => (
                &[
                    "Click for one peg, or drag to draw a line of them",
                    "start on a peg to change its kind",
                    "Esc when done",
                ],
                &["Tap for one peg, or drag a line of them", "start on a peg to change its kind"],
            ),
            Tool::Place(piece) => (
                &["Click to place, or drag to size", "hold Shift to place several"],
                &["Tap to place, or drag to size", piece.summary()],
            ),
            Tool::Pen => (
                &[
                    "Click for corners, or drag to draw",
                    "end on the first point for a polygon, or press Enter for a chain",
                ],
                &["Tap for corners, or drag to draw", "end on the first point for a polygon"],
            ),
            Tool::Probe => both(&["Drag the point around a zone", "inside, the four triangles add up to its area"]),
            Tool::Ruler => (
                &["Drag a line, or click a wall or a missile's path", "then drag the point"],
                &["Drag a line, or tap a wall or a missile's path", "then drag the point"],
            ),
            Tool::Protractor => both(&["Drag from the vertex along one arm", "then drag any of the three points"]),
        };
        if self.device.has_large_targets() { by_touch } else { with_a_mouse }.iter().map(|&it| it.into()).collect()
    }
}

fn both<T: Copy>(words: T) -> (T, T) {
    (words, words)
}

/// As many whole clauses as fit on so many lines.
fn fitted(ui: &Ui, clauses: &[String], lines: usize) -> String {
    let width =
        |text: &str| ui.painter().layout_no_wrap(text.into(), FontId::proportional(SIZE), Color32::WHITE).size().x;
    let mut rows: Vec<String> = Vec::new();
    for clause in clauses {
        let longer =
            rows.last().map(|row| format!("{row}  ·  {clause}")).filter(|row| width(row) <= ui.available_width());
        match longer {
            Some(row) => _ = rows.splice(rows.len() - 1.., [row]),
            None if rows.len() < lines => rows.push(clause.clone()),
            None => break,
        }
    }
    rows.join("\n")
}
