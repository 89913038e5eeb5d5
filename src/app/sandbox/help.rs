//! The sheet that lists every key and gesture.

use egui::{Align2, Context, Key, Sense, TextStyle, Ui, vec2};

use super::command::{Entry, GROUPS};
use super::form::muted;
use super::sheet::modal;

const COLUMN_WIDTH: f32 = 232.0;
const KEY_WIDTH: f32 = 108.0;
const KEY_GAP: f32 = 10.0;

const GESTURES: [(&str, &str); 7] = [
    ("Drag the floor", "Aim and shoot"),
    ("Drag a shape", "Move it"),
    ("Click a shape", "Inspect it"),
    ("Shift+drag", "Select several"),
    ("Wheel, pinch", "Zoom"),
    ("Right-drag", "Pan"),
    ("Drop a file", "Open it"),
];

/// Returns whether it was closed.
pub(super) fn sheet(egui: &Context) -> bool {
    let [run, tools, edit, view, scenes] = GROUPS.map(|(heading, entries)| (heading, rows(entries)));
    let pointer = ("Pointer", GESTURES.map(|(gesture, does)| (gesture.to_owned(), does)).to_vec());
    let columns = [vec![pointer, tools], vec![run], vec![edit], vec![view, scenes]];
    modal(egui, "Help", Key::F1, 4.0 * COLUMN_WIDTH, |ui| {
        let across = ((ui.available_width() / COLUMN_WIDTH).round() as usize).clamp(1, columns.len());
        ui.columns(across, |uis| {
            for (index, column) in columns.iter().enumerate() {
                column.iter().for_each(|(heading, rows)| group(&mut uis[index % across], heading, rows));
            }
        });
    })
}

/// Keys and what they do. A second key for the same thing gets a row of its own.
fn rows(entries: &[Entry]) -> Vec<(String, &'static str)> {
    let mut rows: Vec<_> = entries.iter().map(|entry| (entry.keys(), entry.name)).collect();
    rows.dedup();
    rows
}

fn group(ui: &mut Ui, heading: &str, rows: &[(String, &str)]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.add_space(KEY_WIDTH + KEY_GAP);
        ui.label(muted(heading.to_uppercase()).small());
    });
    for (keys, does) in rows {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = KEY_GAP;
            let (cell, _) = ui.allocate_exact_size(vec2(KEY_WIDTH, 0.0), Sense::hover());
            let (font, color) = (TextStyle::Monospace.resolve(ui.style()), ui.visuals().warn_fg_color);
            ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, keys, font, color);
            ui.label(*does);
        });
    }
}
