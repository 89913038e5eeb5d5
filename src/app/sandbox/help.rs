//! The sheet that lists every key and gesture.

use egui::{Align2, Context, Key, Sense, TextStyle, Ui, vec2};

use super::command::{Entry, GROUPS};
use super::form::muted;
use super::sheet::modal;
use crate::app::device::Device;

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

const TOUCHES: [(&str, &str); 5] = [
    ("Drag the floor", "Aim and shoot"),
    ("Drag a shape", "Move it"),
    ("Tap a shape", "Select it, to turn or delete it"),
    ("Drag a handle", "Resize, turn or aim"),
    ("Two fingers", "Zoom and pan, or cancel a drag"),
];

const BUTTONS: [(&str, &str); 6] = [
    ("Add", "Pieces and measuring tools"),
    ("Select", "Pick several pieces at once"),
    ("Pen", "Draw a shape of your own"),
    ("Snap", "Keep to the grid"),
    ("Pause", "Then step through each bounce"),
    ("Compare", "Judge the bounces so far"),
];

/// Returns whether it was closed.
pub(super) fn sheet(egui: &Context) -> bool {
    let device = Device::of(egui);
    let listed = |rows: &[(&str, &'static str)]| rows.iter().map(|&(gesture, does)| (gesture.into(), does)).collect();
    let [run, tools, edit, view, scenes] = GROUPS.map(|(heading, entries)| (heading, rows(entries)));
    let (columns, column_width) = match device.is_touch {
        true => (vec![vec![("Fingers", listed(&TOUCHES))], vec![("Buttons", listed(&BUTTONS))]], 1.5 * COLUMN_WIDTH),
        false => {
            let pointer = ("Pointer", listed(&GESTURES));
            (vec![vec![pointer, tools], vec![run], vec![edit, view], vec![scenes]], COLUMN_WIDTH)
        }
    };
    modal(egui, "Help", Some(Key::F1), columns.len() as f32 * column_width, |ui| {
        let across = ((ui.available_width() / column_width + 0.05) as usize).clamp(1, columns.len());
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
    rows.retain(|(keys, _)| !keys.is_empty());
    rows.dedup();
    rows
}

fn group(ui: &mut Ui, heading: &str, rows: &[(String, &str)]) {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 22.0);
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.add_space(KEY_WIDTH + KEY_GAP);
        ui.label(muted(heading.to_uppercase()).size(12.0));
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
