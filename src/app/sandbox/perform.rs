//! Carrying out commands.

use glam::DVec2;

use super::command::{Command, EditCommand, FileCommand, Panel, RunCommand, Sheet, Toggle};
use super::drafts::DraftSheet;
use super::meshes::Meshes;
use super::pointer::Gesture;
use super::tool::Tool;
use super::{Sandbox, games};
use crate::app::comparison::Request;
use crate::app::{CascadeRoute, Frame, Route, lab, platform};
use crate::editor::{Ending, ItemIndex, Snap};
use crate::lab::LabSetup;
use crate::link::Link;
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::workbench::{EXTENSIONS, Refusal, Source, Workbench, blank_scene, in_plain_words};

impl Sandbox {
    pub(super) fn perform(&mut self, command: Command, frame: &mut Frame<'_>) {
        if self.would_upset_the_drag(command) {
            return;
        }
        if command != Command::Edit(EditCommand::Delete) {
            self.chosen_point = None;
        }
        if matches!(command, Command::File(_) | Command::Toggle(Toggle::Sheet(Sheet::Gallery | Sheet::Drafts))) {
            // What the pen has drawn is part of the work that is about to be saved or left.
            self.finish_sketch(Ending::Open);
        }
        match command {
            Command::File(command) => self.perform_file(command, frame),
            Command::Edit(EditCommand::Undo | EditCommand::Delete) if self.sketch.take_back() => {}
            Command::Edit(command) => {
                // A key that repeats takes the pieces on from where they are going, with no jump.
                if !matches!(command, EditCommand::TurnLeft | EditCommand::TurnRight | EditCommand::Nudge(..)) {
                    self.bench.finish_step();
                }
                if let Err(refusal) = self.perform_edit(command, frame.egui) {
                    self.notices.refuse(refusal);
                }
                self.bench.finish_gently();
                self.chosen_point = None;
            }
            Command::Run(command) => self.send(|bench| perform_run(bench, command)),
            Command::Toggle(toggle) => self.toggle(toggle),
            Command::FinishLine(ending) if self.tool == Tool::Pen => {
                self.finish_sketch(ending);
                self.tool = Tool::Shoot;
            }
            Command::FinishLine(_) => {}
            Command::Use(tool) => {
                self.finish_sketch(Ending::Open);
                self.notices.fade();
                self.tool = if self.tool == tool { Tool::Shoot } else { tool };
                if !matches!(self.tool, Tool::Shoot | Tool::Select) {
                    self.deselect();
                }
            }
            Command::Fit => self.view.show(None),
            Command::Escape => self.escape(),
            Command::Lab => self.open_lab(lab::last_setup()),
            Command::Games => self.leaving = Some(Route::Menu),
            Command::TestPlay => match games::test_play(self.bench.built_scene(), &self.bench.live_model()) {
                Ok(route) => self.leaving = Some(route),
                Err(why) => self.notices.refuse(why),
            },
        }
    }

    /// Carries out what is asked for in the comparison's panel.
    pub(super) fn grant(&mut self, request: Request) {
        match request {
            Request::TickRate(rate) => self.send(|bench| bench.set_tick_rate(rate)),
            Request::Model(model) => self.send(|bench| bench.adjust_model(&model)),
            Request::LogOptions(options) => {
                let was_astray = self.bench.log().is_some_and(|log| log.problem.is_some());
                self.bench.set_log_options(options);
                if was_astray {
                    self.bring_log_into_view();
                }
            }
            Request::Seek(tick) => self.bench.seek(tick),
            Request::CloseLog => self.bench.close_log(),
            Request::Lab => {
                let (play, scene, last) = (self.bench.timeline().play(), self.bench.built_scene(), lab::last_setup());
                let setup = match self.bench.log() {
                    // A log does not say which engine wrote it, so the user's last word on that stands.
                    Some(log) => LabSetup::around_log(&log.trace, scene, last.engine),
                    None => LabSetup::around(play, scene),
                };
                match setup {
                    Some(setup) => self.open_lab(setup),
                    None => self
                        .notices
                        .refuse("The lab needs a shot and something for it to hit. X opens it on its own numbers."),
                }
            }
        }
    }

    fn open_lab(&mut self, setup: LabSetup) {
        self.leaving = Some(Route::Lab(Box::new(setup)));
    }

    /// What a drag has hold of must not be deleted, undone, wound back or swapped from under it.
    fn would_upset_the_drag(&self, command: Command) -> bool {
        let Some(press) = &self.press else { return false };
        match command {
            Command::File(_) | Command::Edit(_) | Command::Use(_) => true,
            Command::Run(RunCommand::Pause | RunCommand::Slower | RunCommand::Faster) => false,
            Command::Run(_) => matches!(press.gesture, Gesture::Edit(_)),
            _ => false,
        }
    }

    /// Whether a command has anything to work on.
    pub(super) fn can(&self, command: Command) -> bool {
        match command {
            Command::Edit(EditCommand::Undo) => self.bench.can_undo() || !self.sketch.is_empty(),
            Command::Edit(EditCommand::Redo) => self.bench.can_redo(),
            Command::Edit(EditCommand::Paste | EditCommand::SelectAll) => true,
            Command::Edit(EditCommand::Delete | EditCommand::Duplicate) => self.has_selection(),
            Command::Edit(_) => self.bench.has_selection(),
            _ => true,
        }
    }

    /// Whether a command's control is lit.
    pub(super) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Use(tool) => self.tool == tool,
            Command::Toggle(Toggle::Snap) => self.snapping,
            Command::Toggle(Toggle::Ghosts) => self.bench.has_ghosts(),
            Command::Toggle(Toggle::Exposure) => self.picture.stage.look.exposure,
            Command::Toggle(Toggle::Heat) => self.picture.stage.look.heat,
            Command::Toggle(Toggle::Description) => self.describing,
            Command::Toggle(Toggle::Sheet(Sheet::Pieces)) => self.tool.is_from_the_sheet(),
            Command::Toggle(Toggle::Panel(panel)) => self.panel == Some(panel),
            Command::Toggle(Toggle::Sheet(sheet)) => self.sheet == Some(sheet),
            _ => false,
        }
    }

    fn perform_file(&mut self, command: FileCommand, frame: &mut Frame<'_>) {
        match (command, self.bench.path().map(ToOwned::to_owned)) {
            (FileCommand::New, _) => {
                let mut scene = blank_scene();
                if self.device.is_compact && self.device.is_upright {
                    scene.arena.size = glam::Vec2Swizzles::yx(scene.arena.size);
                }
                self.bench.open(Source::unsaved(scene));
            }
            (FileCommand::Open, _) => frame.ask_to_open(EXTENSIONS),
            (FileCommand::Save, Some(path)) => self.bench.save_to(&path),
            (FileCommand::Save, None) => frame.ask_to_save(&self.bench.suggested_path()),
            (FileCommand::SaveAs, _) => frame.ask_to_save_as(&self.bench.suggested_path()),
            (FileCommand::SaveReplay, _) => self.bench.save_replay(),
            (FileCommand::Restore, _) => self.send(Workbench::restore_previous),
            (FileCommand::Share, _) => self.share(frame.egui),
        }
    }

    fn share(&mut self, egui: &egui::Context) {
        let (scene, page) = (self.bench.built_scene(), platform::page_address());
        let view = self.view_settings();
        let (link, news) = match games::is_game(scene).then(|| games::test_play(scene, self.bench.model())) {
            None => (self.bench.link(view), "Copied a link to this scene, with its model and view.".into()),
            Some(Err(why)) if scene.is_table() => (self.bench.link(view), format!("Copied a link. {why}")),
            Some(Err(why)) => (self.bench.link(view), format!("Copied a link that opens it in the editor. {why}")),
            Some(Ok(_)) => {
                let link = if scene.board.is_some() { CascadeRoute::link_to(scene) } else { self.bench.link(view) };
                (link, String::from("Copied a link. Whoever opens it plays what you have made."))
            }
        };
        egui.copy_text(link.address(&page));
        let how =
            if page.is_empty() { " Paste it into any carom window, or after the address of a hosted one." } else { "" };
        self.notices.tell(news + how);
    }

    fn perform_edit(&mut self, command: EditCommand, egui: &egui::Context) -> Result<(), Refusal> {
        let grid = Snap::to_grid(self.bench.scene().arena.size);
        match command {
            EditCommand::Undo | EditCommand::Redo => {
                let wires = self.bench.wires().len();
                let outcome = if command == EditCommand::Undo { self.bench.undo() } else { self.bench.redo() };
                // Another wire may have come to have its index.
                self.wiring.picked.take_if(|_| self.bench.wires().len() != wires);
                outcome
            }
            EditCommand::Delete if let Some(index) = self.wiring.picked.take() => self.bench.replace_wire(index, None),
            EditCommand::Duplicate if let Some((_, wire)) = self.picked_wire() => {
                self.bench.add_wire(wire).map(|index| self.pick_wire(index))
            }
            EditCommand::Copy | EditCommand::Cut => {
                self.bench.copy().into_iter().for_each(|text| egui.copy_text(text));
                if command == EditCommand::Cut { self.bench.delete() } else { Ok(()) }
            }
            EditCommand::Paste => {
                platform::ask_to_paste();
                Ok(())
            }
            EditCommand::Duplicate => self.bench.duplicate(DVec2::new(2.0, -2.0) * grid.step),
            EditCommand::Delete => self.delete_point_or_selection(),
            EditCommand::SelectAll => {
                self.bench.select_all();
                Ok(())
            }
            EditCommand::TurnLeft => self.bench.turn(grid.degrees),
            EditCommand::TurnRight => self.bench.turn(-grid.degrees),
            EditCommand::Nudge(right, up) => {
                let step = if self.snapping { grid.step } else { grid.step / 5.0 };
                self.bench.nudge(DVec2::new(right.into(), up.into()) * step)
            }
        }
    }

    /// Adds the items that `text` describes at the pointer or, if it is a link, opens its scene.
    pub(super) fn paste(&mut self, text: &str) {
        let clip = Scene::from_toml(text, "clipboard");
        // To TOML, a link with no page before its `#` is a comment.
        let clip = clip.ok().filter(|clip| ItemIndex::all(clip).next().is_some());
        let (point, snap) = (if self.hovering { self.target() } else { self.view.camera.center }, self.snap());
        if let Some(clip) = clip {
            self.bench.finish_step();
            self.send(|bench| bench.paste(&clip, point, snap));
            self.bench.finish_step();
        } else if !Link::parse(text).is_some_and(|link| self.follow(&link)) {
            let looks_like_a_scene = text.contains('=');
            let why = Scene::from_toml(text, "clipboard").err().filter(|_| looks_like_a_scene);
            let why = why.map(|error| in_plain_words(error.problem())).unwrap_or_default();
            self.notices.refuse(format!("The clipboard holds no pieces and no link. {why}").trim_end());
        }
    }

    /// Opens what a link leads to, and says whether it leads to anything.
    fn follow(&mut self, link: &Link) -> bool {
        self.finish_sketch(Ending::Open);
        match Route::from_link(link) {
            Some(Ok(route)) => self.leaving = Some(route),
            Some(Err(error)) => self.notices.refuse(format!("That link is broken: {}.", error.problem())),
            None => return self.bench.open_link(link),
        }
        true
    }

    fn toggle(&mut self, toggle: Toggle) {
        match toggle {
            Toggle::Snap => self.snapping ^= true,
            Toggle::Ghosts => self.send(|bench| bench.set_ghosts(!bench.has_ghosts())),
            Toggle::Exposure => self.picture.stage.look.exposure ^= true,
            Toggle::Heat => self.picture.stage.look.heat ^= true,
            Toggle::Description if self.bench.built_scene().description.is_empty() => {
                self.notices.tell("This scene has no description. Write one under Scene settings.");
            }
            Toggle::Description => self.describing ^= true,
            Toggle::Panel(panel) => {
                self.panel = (self.panel != Some(panel)).then_some(panel);
                match self.panel {
                    Some(Panel::Meshes) => Meshes::select_a_polygon(&mut self.bench),
                    Some(Panel::Selection) => {}
                    // With its card open too, little of the arena would show.
                    _ => self.deselect(),
                }
            }
            Toggle::Sheet(sheet) => {
                self.sheet = (self.sheet != Some(sheet)).then_some(sheet);
                if sheet == Sheet::Drafts {
                    self.bench.refresh_drafts();
                    self.drafts = DraftSheet::default();
                }
            }
        }
    }

    /// Backs out of one thing, the most recent first.
    fn escape(&mut self) {
        if self.press.is_some() {
            self.cancel_press();
        } else if self.wiring.picked.is_some() {
            self.deselect();
        } else if self.tool != Tool::Shoot {
            self.finish_sketch(Ending::Open);
            self.tool = Tool::Shoot;
        } else if self.bench.has_selection() {
            self.bench.deselect();
        } else if !self.comparison.close_diagram() && !self.bench.dismiss_error() && !self.notices.dismiss_notes() {
            self.panel = None;
        }
    }
}

fn perform_run(bench: &mut Workbench, command: RunCommand) -> Result<(), Refusal> {
    let timeline = bench.timeline();
    match command {
        RunCommand::Pause => bench.toggle_pause(),
        RunCommand::Restart => bench.restart()?,
        RunCommand::Rewind => bench.rewind()?,
        RunCommand::Seek(tick) => bench.seek(tick),
        RunCommand::Step(ticks) => bench.seek(bench.tick().saturating_add_signed(ticks.into())),
        RunCommand::PreviousEvent => bench.seek(timeline.previous_mark().unwrap_or(0)),
        RunCommand::NextEvent => bench.seek(timeline.next_mark().unwrap_or(timeline.end())),
        RunCommand::Slower => bench.set_speed(bench.speed() / 2.0),
        RunCommand::Faster => bench.set_speed(bench.speed() * 2.0),
        RunCommand::Trigger => bench.choose_model(&ModelSpec::TRIGGER)?,
        RunCommand::Swept => bench.choose_model(&ModelSpec::SWEPT)?,
        RunCommand::Rapier => bench.choose_model(&ModelSpec::RAPIER)?,
    }
    Ok(())
}
