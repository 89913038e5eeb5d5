//! The menus: lists that drop from the top bar for a mouse, and one sheet of them all for a finger.

use std::path::Path;

use egui::{Button, Context, Ui, vec2};

use super::Sandbox;
use super::command::{Command, EditCommand, FileCommand, Panel, RunCommand, Sheet, Toggle, panel, sheet};
use super::sheet::{grid, heading, modal};
use crate::app::device::FINGER;

/// A menu's name, and its commands between separators.
type Menu = (&'static str, &'static [&'static [Command]]);

const FILE: Menu = {
    use Command::File;
    use FileCommand::*;
    (
        "File",
        &[
            &[File(New), File(Open), sheet(Sheet::Gallery), File(Restore), sheet(Sheet::Drafts)],
            &[File(Save), File(SaveAs), File(SaveReplay), File(Share)],
        ],
    )
};

const EDIT: Menu = {
    use Command::Edit;
    use EditCommand::*;
    (
        "Edit",
        &[
            &[Edit(Undo), Edit(Redo)],
            &[Edit(Cut), Edit(Copy), Edit(Paste), Edit(Duplicate), Edit(Delete), Edit(SelectAll)],
            &[Edit(TurnLeft), Edit(TurnRight), Command::Toggle(Toggle::Snap)],
        ],
    )
};

const VIEW: Menu = {
    use Toggle::{Description, Exposure, Ghosts, Heat};
    (
        "View",
        &[
            &[Command::Toggle(Ghosts), Command::Toggle(Exposure), Command::Toggle(Heat), Command::Toggle(Description)],
            &[
                panel(Panel::Settings),
                panel(Panel::Wires),
                panel(Panel::Expectations),
                panel(Panel::Comparison),
                panel(Panel::Meshes),
            ],
            &[Command::Fit, sheet(Sheet::Help)],
        ],
    )
};

/// What a mouse has buttons or keys for, and a phone has no other room for.
const GO: Menu =
    ("Go", &[&[sheet(Sheet::Door), Command::Games, Command::Lab, Command::TestPlay, Command::Run(RunCommand::Rewind)]]);

const SHEET: [Menu; 4] = [GO, FILE, VIEW, EDIT];
const SHEET_WIDTH: f32 = 760.0;
const LEAST_BUTTON: egui::Vec2 = vec2(108.0, FINGER);

impl Sandbox {
    pub(super) fn menus(&mut self, ui: &mut Ui) {
        for (name, groups) in [FILE, EDIT, VIEW] {
            ui.menu_button(name, |ui| {
                for (index, commands) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    self.menu_items(ui, commands);
                }
                if name == FILE.0 && !self.bench.recent_files().is_empty() {
                    ui.separator();
                    ui.menu_button("Recent", |ui| {
                        let files = self.bench.recent_files().to_vec();
                        if files.iter().fold(false, |opened, path| self.recent_button(ui, path) | opened) {
                            ui.close_menu();
                        }
                    });
                }
            });
        }
    }

    /// Returns whether it is done with.
    pub(super) fn menu_sheet(&mut self, egui: &Context) -> bool {
        let mut picked = false;
        let closed = modal(egui, "Menu", None, SHEET_WIDTH, |ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for (name, groups) in SHEET {
                heading(ui, name);
                grid(ui, LEAST_BUTTON, &groups.concat(), |ui, _, &command| {
                    picked |= self.text_button(ui, command);
                });
            }
            heading(ui, "Remedies");
            self.model_switches(ui);
            let files = self.bench.recent_files().to_vec();
            if !files.is_empty() {
                heading(ui, "Recent");
                ui.spacing_mut().button_padding.x = 12.0;
                ui.horizontal_wrapped(|ui| files.iter().for_each(|path| picked |= self.recent_button(ui, path)));
            }
        });
        closed || picked
    }

    fn recent_button(&mut self, ui: &mut Ui, path: &Path) -> bool {
        let button = Button::new(path.file_name().unwrap_or_default().display().to_string());
        let clicked = ui.add(button).on_hover_text(path.display().to_string()).clicked();
        if clicked {
            self.bench.open_path(path);
        }
        clicked
    }
}

#[cfg(test)]
mod tests {
    use super::super::command::GROUPS;
    use super::super::phone::{PAUSED, TOOLBAR, WITH_A_LINE};
    use super::super::tool::Tool;
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn a_finger_can_reach_every_command() {
        use RunCommand::{Faster, Pause, Rapier, Restart, Slower, Swept, Trigger};
        let in_bars = [Pause, Restart, Slower, Faster, Trigger, Swept, Rapier].map(Command::Run);
        let tiles = [&TOOLBAR[..], &PAUSED, &WITH_A_LINE].concat().into_iter().map(|(.., command)| command);
        let tools = Tool::groups(&Scene::default()).into_iter().flat_map(|(_, tools)| tools).map(Command::Use);
        let reached: Vec<_> =
            SHEET.iter().flat_map(|(_, groups)| groups.concat()).chain(in_bars).chain(tiles).chain(tools).collect();
        for entry in GROUPS.iter().flat_map(|(_, entries)| *entries) {
            // A drag nudges, and a second finger or another tool cancels.
            let has_a_gesture = matches!(entry.command, Command::Edit(EditCommand::Nudge(..)) | Command::Escape);
            assert!(has_a_gesture || reached.contains(&entry.command), "{}", entry.name);
        }
    }
}
