//! Carrying out commands.

use glam::DVec2;

use super::command::{Command, EditCommand, Panel, RunCommand, Toggle};
use super::run::suits;
use super::tool::Tool;
use super::{Sandbox, Source};
use crate::app::{Frame, Route, platform};
use crate::editor::Snap;
use crate::link;
use crate::model::ModelSpec;
use crate::scene::{Invalid, Scene};

pub(super) const SLOWEST: f64 = 1.0 / 64.0;
pub(super) const FASTEST: f64 = 8.0;
const RESTARTED: &str = "That play was too long to run again at once, so the scene has restarted.";

impl Sandbox {
    pub(super) fn perform(&mut self, command: Command, frame: &mut Frame<'_>) {
        // What a drag has hold of must not be deleted, undone or swapped from under it.
        if self.press.is_some() && matches!(command, Command::File(_) | Command::Edit(_) | Command::Use(_)) {
            return;
        }
        match command {
            Command::File(command) => self.perform_file(command, frame),
            Command::Edit(command) => {
                self.editor.finish_step();
                if let Err(refusal) = self.perform_edit(command, frame.egui) {
                    self.notices.refuse(refusal);
                }
                self.editor.finish_step();
            }
            Command::Run(command) => self.perform_run(command),
            Command::Toggle(toggle) => self.toggle(toggle),
            Command::Use(tool) => {
                self.notices.hush();
                self.tool = if self.tool == tool { Tool::Shoot } else { tool };
                if !matches!(self.tool, Tool::Shoot | Tool::Select) {
                    self.editor.selection.clear();
                }
            }
            Command::Fit => self.view.fit(),
            Command::Escape => self.escape(),
            Command::Games => self.leaving = Some(Route::Menu),
            Command::TestPlay if self.editor.newest().goal.is_some() => {
                self.leaving = Some(Route::TestPlay(Box::new(self.editor.newest().clone())));
            }
            Command::TestPlay => {
                self.panel = Some(Panel::Settings);
                self.notices.refuse("This scene has no goal yet: switch on “Puzzle level”.");
            }
        }
        self.send_edits();
    }

    /// Whether a command has anything to work on.
    pub(super) fn can(&self, command: Command) -> bool {
        match command {
            Command::Edit(EditCommand::Undo) => self.editor.can_undo(),
            Command::Edit(EditCommand::Redo) => self.editor.can_redo(),
            Command::Edit(EditCommand::Paste | EditCommand::SelectAll) => true,
            Command::Edit(_) => !self.editor.selection.is_empty(),
            _ => true,
        }
    }

    /// Whether a command's control is lit.
    pub(super) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Use(tool) => self.tool == tool,
            Command::Toggle(Toggle::Snap) => self.snapping,
            Command::Toggle(Toggle::Ghosts) => self.run.has_ghosts(),
            Command::Toggle(Toggle::Exposure) => self.run.stage.look.exposure,
            Command::Toggle(Toggle::Heat) => self.run.stage.look.heat,
            Command::Toggle(Toggle::Panel(panel)) => self.panel == Some(panel),
            Command::Toggle(Toggle::Sheet(sheet)) => self.sheet == Some(sheet),
            _ => false,
        }
    }

    fn perform_edit(&mut self, command: EditCommand, egui: &egui::Context) -> Result<(), Invalid> {
        let grid = Snap::to_grid(self.editor.scene().arena.size);
        match command {
            EditCommand::Undo => self.editor.undo(),
            EditCommand::Redo => self.editor.redo(),
            EditCommand::Copy | EditCommand::Cut => {
                self.editor.copy().into_iter().for_each(|text| egui.copy_text(text));
                if command == EditCommand::Cut { self.editor.delete() } else { Ok(()) }
            }
            EditCommand::Paste => self.paste(&platform::clipboard().unwrap_or_default()),
            EditCommand::Duplicate => self.editor.duplicate(DVec2::new(2.0, -2.0) * grid.step),
            EditCommand::Delete => self.editor.delete(),
            EditCommand::SelectAll => {
                self.editor.select_all();
                Ok(())
            }
            EditCommand::TurnLeft => self.editor.turn(grid.degrees),
            EditCommand::TurnRight => self.editor.turn(-grid.degrees),
            EditCommand::Nudge(right, up) => {
                let step = if self.snapping { grid.step } else { grid.step / 5.0 };
                self.editor.nudge(DVec2::new(right.into(), up.into()) * step)
            }
        }
    }

    /// Adds the items that `text` describes at the pointer or, if it is a link, opens its scene.
    fn paste(&mut self, text: &str) -> Result<(), Invalid> {
        if let Some(linked) = link::unpack(text) {
            match linked.and_then(|text| Source::parse(&text, link::ORIGIN, None)) {
                Ok(source) => self.open(source),
                Err(error) => self.notices.report(error),
            }
            return Ok(());
        }
        let point = if self.hovering { self.target() } else { self.view.camera.center };
        match Scene::from_toml(text, "clipboard") {
            Ok(clip) => return self.editor.paste(&clip, point, self.snap()),
            Err(error) => self.notices.refuse(format!("The clipboard holds no part of a scene: {}", error.problem())),
        }
        Ok(())
    }

    fn perform_run(&mut self, command: RunCommand) {
        let timeline = self.run.timeline();
        match command {
            RunCommand::Pause => self.run.toggle_pause(),
            RunCommand::Restart => self.restart(),
            RunCommand::Rewind => self.seek(0),
            RunCommand::Step(ticks) => self.seek(timeline.tick().saturating_add_signed(ticks.into())),
            RunCommand::PreviousEvent => self.seek(timeline.previous_mark().unwrap_or(0)),
            RunCommand::NextEvent => self.seek(timeline.next_mark().unwrap_or(timeline.end())),
            RunCommand::Slower => self.run.speed = (self.run.speed / 2.0).max(SLOWEST),
            RunCommand::Faster => self.run.speed = (self.run.speed * 2.0).min(FASTEST),
            RunCommand::Trigger => self.choose_model(&ModelSpec::TRIGGER),
            RunCommand::Swept => self.choose_model(&ModelSpec::SWEPT),
            RunCommand::Rapier => self.choose_model(&ModelSpec::RAPIER),
        }
    }

    pub(super) fn seek(&mut self, tick: u64) {
        self.attempt(|sandbox| Ok(sandbox.run.seek(tick)?));
        self.editor.show(self.run.world().scene());
    }

    /// Switches to a built-in model, and stops following any script.
    pub(super) fn choose_model(&mut self, model: &ModelSpec) {
        if self.script.take().is_some() {
            self.notices.mend();
        }
        if model != self.run.simulation().model() {
            self.switch_model(model);
        }
    }

    pub(super) fn switch_model(&mut self, model: &ModelSpec) {
        if !suits(model, self.editor.newest()) {
            return self.notices.refuse("Rapier cannot fly this many missiles in a window: try `carom run`.");
        }
        let outcome = self.run.switch_model(model, self.editor.newest());
        self.after_rerun(outcome);
    }

    fn after_rerun(&mut self, caught_up: Result<bool, crate::SimulationError>) {
        match caught_up {
            Ok(true) => {}
            Ok(false) => self.notices.tell(RESTARTED),
            Err(error) => self.notices.report(error),
        }
        self.editor.show(self.run.world().scene());
    }

    fn toggle(&mut self, toggle: Toggle) {
        match toggle {
            Toggle::Snap => self.snapping ^= true,
            Toggle::Ghosts => {
                let outcome = self.run.toggle_ghosts(self.editor.newest());
                self.after_rerun(outcome);
            }
            Toggle::Exposure => self.run.stage.look.exposure ^= true,
            Toggle::Heat => self.run.stage.look.heat ^= true,
            Toggle::Panel(panel) => {
                self.panel = (self.panel != Some(panel)).then_some(panel);
                // With its card open too, little of the arena would show.
                self.editor.selection.clear();
            }
            Toggle::Sheet(sheet) => self.sheet = (self.sheet != Some(sheet)).then_some(sheet),
        }
    }

    /// Backs out of one thing, the most recent first.
    fn escape(&mut self) {
        if self.press.is_some() {
            self.cancel_press();
        } else if self.tool != Tool::Shoot {
            self.tool = Tool::Shoot;
        } else if !self.editor.selection.is_empty() {
            self.editor.selection.clear();
        } else if !self.notices.mend() {
            self.panel = None;
        }
    }
}
