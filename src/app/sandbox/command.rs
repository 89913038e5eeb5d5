//! Everything that a key, a menu or a button can ask for. Menus, tooltips and the help overlay all read this table.

use super::form::muted;
use super::tool::Tool;
use crate::app::device::Device;
use crate::app::{Key, Modifiers, platform};
use crate::editor::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    File(FileCommand),
    Edit(EditCommand),
    Run(RunCommand),
    Toggle(Toggle),
    Use(Tool),
    Fit,
    Escape,
    FinishLine(Ending),
    Games,
    Lab,
    TestPlay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileCommand {
    New,
    Open,
    Save,
    SaveAs,
    SaveReplay,
    Restore,
    Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EditCommand {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    TurnLeft,
    TurnRight,
    /// Grid steps right and up.
    Nudge(i8, i8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunCommand {
    Pause,
    Restart,
    Rewind,
    Seek(u64),
    /// Ticks on or back.
    Step(i8),
    PreviousEvent,
    NextEvent,
    Slower,
    Faster,
    Trigger,
    Swept,
    Rapier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Toggle {
    Snap,
    Ghosts,
    Exposure,
    Heat,
    Description,
    Panel(Panel),
    Sheet(Sheet),
}

/// What is docked beside the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Panel {
    Settings,
    Wires,
    Expectations,
    Comparison,
    Meshes,
    /// The selection's fields, where there is no room for them to float.
    Selection,
}

/// What covers the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sheet {
    Gallery,
    Drafts,
    Help,
    Door,
    /// A phone's menus.
    Menu,
    /// A phone's palette.
    Pieces,
}

/// A command's key and words.
pub(super) struct Entry {
    pub command: Command,
    modifiers: Modifiers,
    key: Key,
    pub name: &'static str,
    tip: &'static str,
}

const fn plain(key: Key, command: Command, name: &'static str, tip: &'static str) -> Entry {
    Entry { command, modifiers: Modifiers { shift: false, command: false, alt: false }, key, name, tip }
}

const fn chord(key: Key, command: Command, name: &'static str, tip: &'static str) -> Entry {
    Entry { modifiers: Modifiers { shift: false, command: true, alt: false }, ..plain(key, command, name, tip) }
}

const fn shifted(entry: Entry) -> Entry {
    Entry { modifiers: Modifiers { shift: true, ..entry.modifiers }, ..entry }
}

pub(super) const fn panel(panel: Panel) -> Command {
    Command::Toggle(Toggle::Panel(panel))
}

pub(super) const fn sheet(sheet: Sheet) -> Command {
    Command::Toggle(Toggle::Sheet(sheet))
}

/// The table, by the headings of the help overlay.
pub(super) const GROUPS: [(&str, &[Entry]); 5] = {
    use self::Toggle as Show;
    use Command::*;
    use EditCommand::*;
    use FileCommand::*;
    use RunCommand::*;
    [
        (
            "Run",
            &[
                plain(Key::Space, Run(Pause), "Pause", "Stop time, or let it run."),
                plain(Key::R, Run(Restart), "Restart", "Start the scene again as it stands, without your shots."),
                plain(
                    Key::Home,
                    Run(Rewind),
                    "Rewind",
                    "Watch the play again from its start, with what you built in place.",
                ),
                plain(Key::Comma, Run(Step(-1)), "Back a tick", ""),
                plain(Key::Period, Run(Step(1)), "On a tick", ""),
                plain(Key::LeftBracket, Run(PreviousEvent), "Last event", ""),
                plain(Key::RightBracket, Run(NextEvent), "Next event", ""),
                plain(Key::Minus, Run(Slower), "Slower", ""),
                plain(Key::Equal, Run(Faster), "Faster", ""),
                plain(Key::Key1, Run(Trigger), "trigger", "The rule that game code uses, faults and all."),
                plain(Key::Key2, Run(Swept), "swept", "The exact bounce."),
                plain(Key::Key3, Run(Rapier), "rapier", "The Rapier physics engine, set up fairly."),
                plain(Key::H, Toggle(Show::Ghosts), "Ghosts", "Fly the same shots under the other models too."),
                plain(Key::C, panel(Panel::Comparison), "Compare", "Judge every bounce against the exact one."),
                plain(Key::X, Lab, "Lab", "Is your bounce good enough? Four numbers give the answer."),
                plain(Key::K, File(SaveReplay), "Keep a replay", "Save the play so far as a replay file."),
            ],
        ),
        (
            "Tools",
            &[
                plain(Key::A, Use(Tool::Shoot), "Shoot", "Drag on the floor to fire, or on a shape to move it."),
                plain(Key::V, Use(Tool::Select), "Select", "Drag a box to select several things."),
                plain(Key::N, Use(Tool::Pen), "Pen", "Draw a polygon or a chain, corner by corner or freehand."),
                plain(Key::Enter, FinishLine(Ending::Open), "End the line", "Keep what the pen has drawn, as a chain."),
                plain(Key::S, Use(Tool::Wire), "Wire", "Drag from one piece to another: when this, do that."),
                plain(Key::Z, Use(Tool::Probe), "Zone probe", "See the area-sum test decide what is inside."),
                plain(Key::M, Use(Tool::Ruler), "Ruler", "Measure from a point to a line, a wall or a path."),
                plain(Key::P, Use(Tool::Protractor), "Protractor", "Measure an angle."),
                plain(Key::G, Toggle(Show::Snap), "Snap", "Keep to the grid and to steps of 15°."),
                plain(Key::Escape, Escape, "Cancel", "Drop the drag, the tool or the selection."),
            ],
        ),
        (
            "Edit",
            &[
                chord(Key::Z, Edit(Undo), "Undo", "Take back the last change."),
                chord(Key::Y, Edit(Redo), "Redo", "Bring back what was undone."),
                shifted(chord(Key::Z, Edit(Redo), "Redo", "")),
                chord(Key::X, Edit(Cut), "Cut", "Move the selection to the clipboard."),
                chord(Key::C, Edit(Copy), "Copy", "Copy the selection, as the text of a scene."),
                chord(Key::V, Edit(Paste), "Paste", "Put what was copied at the pointer."),
                chord(Key::D, Edit(Duplicate), "Duplicate", "Make a copy beside the selection."),
                chord(Key::A, Edit(SelectAll), "Select all", "Select everything in the scene."),
                plain(Key::Delete, Edit(Delete), "Delete", "Remove the selection."),
                plain(Key::Backspace, Edit(Delete), "Delete", ""),
                plain(Key::Q, Edit(TurnLeft), "Turn left", "Turn the selection 15° counter-clockwise."),
                plain(Key::E, Edit(TurnRight), "Turn right", "Turn the selection 15° clockwise."),
                plain(Key::Left, Edit(Nudge(-1, 0)), "Nudge", ""),
                plain(Key::Right, Edit(Nudge(1, 0)), "Nudge", ""),
                plain(Key::Up, Edit(Nudge(0, 1)), "Nudge", ""),
                plain(Key::Down, Edit(Nudge(0, -1)), "Nudge", ""),
            ],
        ),
        (
            "View",
            &[
                plain(Key::F, Fit, "Fit the arena", "Undo panning and zooming."),
                plain(Key::L, Toggle(Show::Exposure), "Long exposure", "Trails stay, and draw the scene's pattern."),
                plain(Key::J, Toggle(Show::Heat), "Heat map", "Colour the floor by where missiles have been."),
                plain(Key::D, Toggle(Show::Description), "Description", "Show what the scene is about."),
                plain(Key::W, panel(Panel::Meshes), "Mesh view", "See and reshape the meshes behind the picture."),
                plain(Key::I, panel(Panel::Settings), "Scene settings", "Arena, tick rate, gravity and the goal."),
                shifted(plain(Key::I, panel(Panel::Expectations), "Expectations", "What a run must show to pass.")),
                shifted(plain(Key::S, panel(Panel::Wires), "Wires", "Every control and reaction of the scene.")),
                plain(Key::F1, sheet(Sheet::Help), "Help", "Every key and gesture."),
                shifted(plain(Key::Slash, sheet(Sheet::Help), "Help", "")),
            ],
        ),
        (
            "Scenes",
            &[
                plain(Key::B, sheet(Sheet::Gallery), "Gallery", "Browse the bundled scenes."),
                chord(Key::N, File(New), "New", "Start an empty scene."),
                chord(Key::O, File(Open), "Open…", "A scene, replay, rule, log, or an SVG, Tiled or Godot level."),
                chord(Key::S, File(Save), "Save", "Write the scene to its file."),
                shifted(chord(Key::S, File(SaveAs), "Save as…", "Write the scene to another file.")),
                plain(Key::U, File(Restore), "Restore work", "Go back to the work that you last left."),
                shifted(plain(Key::U, sheet(Sheet::Drafts), "Unsaved work…", "Every scene that you left unsaved.")),
                chord(Key::L, File(Share), "Copy a link", "Copy a web address that carries this scene."),
                plain(Key::T, TestPlay, "Play", "Play this scene as the table, level or board that it is."),
                plain(Key::Y, Games, "Games", "Bank-shot puzzles, Cascade and the shield."),
                plain(Key::O, sheet(Sheet::Door), "Start screen", "Games, building and the lab."),
            ],
        ),
    ]
};

fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|(_, entries)| *entries)
}

impl Command {
    pub fn for_key(key: Key, modifiers: Modifiers) -> Option<Self> {
        entries().find(|entry| entry.key == key && entry.modifiers == modifiers).map(|entry| entry.command)
    }

    /// Whether holding its key down repeats it.
    pub fn repeats(self) -> bool {
        use EditCommand::{Nudge, Redo, TurnLeft, TurnRight, Undo};
        use RunCommand::{NextEvent, PreviousEvent, Step};
        matches!(
            self,
            Self::Edit(Undo | Redo | TurnLeft | TurnRight | Nudge(..)) | Self::Run(Step(_) | PreviousEvent | NextEvent)
        )
    }

    fn entry(self) -> Option<&'static Entry> {
        entries().find(|entry| entry.command == self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Use(Tool::Place(piece)) => piece.name(),
            _ => self.entry().map_or("", |entry| entry.name),
        }
    }

    pub fn keys(self) -> String {
        self.entry().map(Entry::keys).unwrap_or_default()
    }

    /// Gives a control this command's name, key and explanation as its tooltip.
    pub fn explain(self, control: egui::Response) -> egui::Response {
        let device = Device::of(&control.ctx);
        if device.is_touch || self.name().is_empty() {
            return control;
        }
        let tip = match self {
            Self::Use(Tool::Place(piece)) => piece.summary(),
            _ => self.entry().map_or("", |entry| entry.tip),
        };
        let show = |ui: &mut egui::Ui| {
            ui.horizontal(|ui| (ui.strong(self.name()), ui.label(muted(self.keys()))));
            ui.label(tip);
        };
        control.on_hover_ui(show).on_disabled_hover_ui(show)
    }
}

impl Entry {
    pub fn keys(&self) -> String {
        if self.modifiers.command && !platform::gets_chord(self.key) {
            return String::new();
        }
        let spelt = format!("{:?}", self.key);
        let key = match self.key {
            Key::Left | Key::Right | Key::Up | Key::Down => "Arrows",
            Key::Slash => return "?".into(),
            Key::Escape => "Esc",
            Key::Comma => ",",
            Key::Period => ".",
            Key::LeftBracket => "[",
            Key::RightBracket => "]",
            Key::Minus => "-",
            Key::Equal => "=",
            _ => spelt.trim_start_matches("Key"),
        };
        let command = format!("{}+", Device::command_key());
        let held = |on: bool, name| if on { name } else { "" };
        [held(self.modifiers.command, &*command), held(self.modifiers.shift, "Shift+"), key].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_shadowed_by_another() {
        for entry in entries() {
            assert_eq!(Command::for_key(entry.key, entry.modifiers), Some(entry.command), "{}", entry.name);
        }
    }
}
