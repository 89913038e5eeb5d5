//! The sandbox: a running scene to shoot in, edit, measure and save.
//!
//! The work itself is the [`Workbench`]'s. This screen draws it, turns input into its commands, and keeps only what
//! belongs to the view.

mod annotation;
mod bars;
mod command;
mod controls;
mod door;
mod drafts;
mod form;
mod gallery;
mod games;
mod help;
mod hint;
mod icon;
mod inspector;
mod instruments;
mod menus;
mod meshes;
mod models;
mod notices;
mod overlay;
mod pace;
mod pen;
mod perform;
mod phone;
mod picture;
mod pointer;
mod replay_bar;
mod sheet;
mod strip;
#[cfg(test)]
mod tests;
mod tool;
mod view;
mod wiring;
mod wordmark;

use glam::DVec2;

use self::command::{Command, Panel, RunCommand, Sheet};
use self::door::Way;
use self::drafts::{DraftChoice, DraftSheet};
use self::gallery::{Gallery, GalleryChoice};
use self::instruments::Instruments;
use self::meshes::Meshes;
use self::notices::{Notices, Offer};
use self::pace::PaceMeter;
use self::picture::Picture;
use self::pointer::Press;
use self::tool::Tool;
use self::view::View;
use self::wiring::Wiring;
use super::comparison::ComparisonView;
use super::device::Device;
use super::{Button, Frame, InputEvent, Route, Screen, Transition, platform};
use crate::draw::{Aabb, Canvas, Look};
use crate::editor::{Ending, PaletteItem, Sketch};
use crate::scene::Shot;
use crate::workbench::{LiveChecks, Message, Progress, Refusal, Source, Start, ViewSettings, Workbench};

/// Seconds of a frame that the workbench may take.
const FRAME_BUDGET: f64 = 0.03;
/// How often files are polled for changes and unsaved work is stored, in seconds.
const HOUSEKEEPING_INTERVAL: f64 = 0.3;

pub(super) struct Sandbox {
    bench: Workbench,
    /// When the workbench next does its housekeeping.
    housekeeping_at: f64,
    pace: PaceMeter,

    device: Device,
    view: View,
    picture: Picture,
    tool: Tool,
    snapping: bool,
    /// Whether the scene's description shows.
    describing: bool,
    /// The radius, mass and layer of the player's shots.
    ammunition: Shot,
    instruments: Instruments,
    meshes: Meshes,

    /// On the screen: where the pointer was last seen over the arena.
    pointer: DVec2,
    hovering: bool,
    press: Option<Press>,
    /// The point of the selected outline that was last clicked.
    chosen_point: Option<usize>,
    /// What the pen has drawn so far.
    sketch: Sketch,
    wiring: Wiring,
    checks: LiveChecks,

    panel: Option<Panel>,
    sheet: Option<Sheet>,
    comparison: ComparisonView,
    gallery: Gallery,
    drafts: DraftSheet,
    notices: Notices,
    /// What menus and buttons have asked for in this frame.
    asked: Vec<Command>,
    leaving: Option<Route>,
    /// Whether a scene has been opened since the one that the window was asked for.
    has_moved_on: bool,
}

impl Sandbox {
    pub fn new(start: Start) -> Self {
        let welcomes = start.is_plain() && door::is_first_run();
        let bench = Workbench::new(start, Box::new(platform::Machine));
        let scene = bench.scene();
        let mut sandbox = Self {
            housekeeping_at: HOUSEKEEPING_INTERVAL,
            pace: PaceMeter::default(),
            device: Device::of(&egui::Context::default()),
            view: View::new(&scene.arena),
            picture: Picture::default(),
            tool: Tool::Shoot,
            snapping: false,
            describing: true,
            ammunition: Shot::new(DVec2::ZERO, DVec2::ZERO),
            instruments: Instruments::new(scene),
            meshes: Meshes::new(scene.arena.size),
            pointer: DVec2::ZERO,
            hovering: false,
            press: None,
            chosen_point: None,
            sketch: Sketch::default(),
            wiring: Wiring::default(),
            checks: LiveChecks::default(),
            panel: None,
            sheet: None,
            comparison: ComparisonView::default(),
            gallery: Gallery::default(),
            drafts: DraftSheet::default(),
            notices: Notices::default(),
            asked: Vec::new(),
            leaving: None,
            has_moved_on: false,
            bench,
        };
        sandbox.take_messages();
        (sandbox.sheet, sandbox.has_moved_on) = (welcomes.then_some(Sheet::Door), false);
        sandbox
    }

    /// Gives the workbench a command, and shows why if it is refused.
    fn send(&mut self, command: impl FnOnce(&mut Workbench) -> Result<(), Refusal>) {
        if let Err(refusal) = command(&mut self.bench) {
            self.notices.refuse(refusal);
        }
    }

    fn take_messages(&mut self) {
        let mut news = Vec::new();
        for message in self.bench.take_messages() {
            match message {
                Message::News(words) => news.push(words),
                Message::Incident(incident) => self.notices.report(incident, &self.bench),
                Message::ImportNotes(file, notes) => self.notices.note_import(file, notes),
                Message::DraftFound(id) => {
                    self.notices.offer("Your unsaved changes to this file were kept.", Offer::Draft(id));
                }
                Message::SetAside(name) => {
                    self.notices.offer(&format!("Your work on “{name}” is kept."), Offer::Previous)
                }
                Message::LogOpened => {
                    (self.panel, self.picture.log_paths) = (Some(Panel::Comparison), None);
                    self.bring_log_into_view();
                }
                Message::Opened(view) => self.reset_view(view),
            }
        }
        if !news.is_empty() {
            self.notices.tell(news.join(" "));
        }
    }

    fn view_settings(&self) -> ViewSettings {
        let (look, compare) = (self.picture.stage.look, self.panel == Some(Panel::Comparison));
        ViewSettings { exposure: look.exposure, heat: look.heat, compare, frame: self.view.shown() }
    }

    /// Has the workbench store its work, less often if that is slow.
    fn keep_house(&mut self, now: f64) {
        if now >= self.housekeeping_at && self.press.is_none() {
            let started = platform::now();
            self.bench.note_view(self.view_settings());
            self.bench.housekeeping();
            self.housekeeping_at = now + HOUSEKEEPING_INTERVAL.max(10.0 * (platform::now() - started));
        }
    }

    /// Suits the view to a scene that has just opened.
    fn reset_view(&mut self, ViewSettings { exposure, heat, compare, frame }: ViewSettings) {
        let scene = self.bench.built_scene();
        self.ammunition = PaletteItem::ammunition(scene);
        self.instruments = Instruments::new(scene);
        self.meshes = Meshes::new(scene.arena.size);
        self.view.show(frame);
        if compare {
            self.panel = Some(Panel::Comparison);
        }
        (self.chosen_point, self.wiring) = (None, Wiring::of(scene));
        self.notices.dismiss_notes();
        self.notices.forget_warning();
        (self.describing, self.sheet, self.has_moved_on) = (true, None, true);
        (self.picture.stage.look, self.comparison) =
            (Look { exposure, heat, ..Look::default() }, ComparisonView::default());
        (self.press, self.tool, self.sketch) = (None, Tool::Shoot, Sketch::default());
    }

    /// Shows the arena and, if the log starts outside it, that too.
    fn bring_log_into_view(&mut self) {
        let (arena, Some(log)) = (self.bench.scene().arena.bounds(), self.bench.log()) else { return };
        let starts = log.trace.at(log.trace.samples()[0].tick).iter().map(|sample| sample.position);
        let both = starts.fold(arena, |all, start| Aabb { min: all.min.min(start), max: all.max.max(start) });
        self.view.show((both != arena).then(|| both.grown(0.15 * both.size().max_element())));
    }

    fn take_input(&mut self, frame: &mut Frame<'_>) {
        let input = frame.input;
        self.view.navigate(input);
        for (index, event) in input.events.iter().enumerate() {
            match *event {
                // Each move of a drag is an edit in the replay, so only the last of a burst is taken.
                InputEvent::Moved { .. } if matches!(input.events.get(index + 1), Some(InputEvent::Moved { .. })) => {}
                InputEvent::Moved { at, .. } => self.pointer_moved(at),
                InputEvent::Pressed { button: Button::Left, modifiers, .. } => self.pointer_pressed(modifiers.shift),
                InputEvent::Released { button: Button::Left, .. } => self.pointer_released(),
                InputEvent::Cancelled => self.cancel_press(),
                InputEvent::KeyDown { key, modifiers, repeat } => {
                    let command = Command::for_key(key, modifiers).filter(|command| !repeat || command.repeats());
                    command.into_iter().for_each(|command| self.perform(command, frame));
                }
                InputEvent::Pasted(ref text) if self.press.is_none() => self.paste(text),
                InputEvent::Opened(ref file) => {
                    self.finish_sketch(Ending::Open);
                    self.bench.open_file(file);
                }
                InputEvent::SaveTo(ref path) => self.bench.save_to(path),
                _ => {}
            }
            self.take_messages();
        }
        self.hovering = input.pointer.is_some() && !self.device.is_touch;
    }

    /// Gives the workbench its share of the frame.
    fn advance(&mut self, frame: &Frame<'_>) {
        let bench = &mut self.bench;
        let time = |bench: &Workbench| (bench.tick() as f64 + bench.between()) * bench.world().dt();
        let (before, deadline) = (time(bench), platform::now() + FRAME_BUDGET);
        let is_running = !bench.is_paused() && !matches!(bench.progress(), Some(Progress::CatchingUp(_)));
        bench.advance(frame.dt, &mut || platform::now() < deadline, &mut self.picture);
        self.pace.note(frame.now, is_running.then(|| (time(bench) - before).max(0.0) / bench.speed()));
    }

    fn lay_out(&mut self, egui: &egui::Context) {
        if self.sheet != Some(Sheet::Door) {
            self.surround_the_arena(egui);
        }
        self.show_sheet(egui);
        // A slider's drag or a field's typing is one step, like any other gesture.
        if self.press.is_none() && !egui.is_using_pointer() && !egui.wants_keyboard_input() {
            self.bench.finish_gently();
        }
    }

    fn surround_the_arena(&mut self, egui: &egui::Context) {
        let by_finger = self.device.has_large_targets();
        // Not in mid-gesture, when the arena must not shift.
        let has_nothing_to_show = !by_finger || (!self.has_selection() && self.press.is_none());
        self.panel.take_if(|panel| *panel == Panel::Selection && has_nothing_to_show);
        if by_finger {
            self.phone_bars(egui);
        } else {
            self.top_bar(egui);
            self.bottom_bar(egui);
            self.palette(egui);
        }
        self.docked_panel(egui);
        self.asked.extend(replay_bar::show(egui, &self.bench).map(|tick| Command::Run(RunCommand::Seek(tick))));
        self.strip(egui);
        self.hint(egui);
        if by_finger {
            self.actions(egui)
        } else {
            self.selection_card(egui)
        }
        self.comparison.diagram(egui, &self.bench);
        match self.notices.show(egui, &mut self.bench, self.pace.slowed_to()) {
            Some(Offer::Draft(id)) => self.bench.restore(id),
            Some(Offer::Previous) => self.send(Workbench::restore_previous),
            Some(Offer::ExactModel) => self.send(|bench| bench.adjust_model(&bench.exact_model())),
            None => {}
        }
    }

    fn show_sheet(&mut self, egui: &egui::Context) {
        match self.sheet {
            Some(Sheet::Gallery) => match self.gallery.sheet(egui) {
                GalleryChoice::Browsing => {}
                GalleryChoice::Closed => self.sheet = None,
                GalleryChoice::Picked(bundled) => {
                    self.sheet = None;
                    self.bench.open(Source::Bundled(bundled));
                }
            },
            Some(Sheet::Drafts) => match self.drafts.show(egui, &self.bench) {
                None => {}
                Some(DraftChoice::Close) => self.sheet = None,
                Some(DraftChoice::Restore(id)) => {
                    self.sheet = None;
                    self.bench.restore(id);
                }
                Some(DraftChoice::Discard(id)) => self.bench.discard(id),
                Some(DraftChoice::UndoDiscard) => self.bench.undo_discard(),
            },
            Some(Sheet::Door) => {
                let Some(way) = door::show(egui) else { return };
                door::remember();
                self.sheet = None;
                match way {
                    Way::Games => self.asked.push(Command::Games),
                    Way::Build => {}
                    Way::Lab => self.asked.push(Command::Lab),
                }
            }
            Some(Sheet::Help) => self.sheet = self.sheet.filter(|_| !help::sheet(egui)),
            Some(Sheet::Menu) => self.sheet = self.sheet.filter(|_| !self.menu_sheet(egui)),
            Some(Sheet::Pieces) => self.sheet = self.sheet.filter(|_| !self.pieces_sheet(egui)),
            None => {}
        }
    }
}

impl Screen for Sandbox {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        self.device = frame.device();
        // Panels come first, so that a field is done with its item before a click selects another.
        self.lay_out(frame.egui);
        for command in std::mem::take(&mut self.asked) {
            self.perform(command, frame);
        }
        self.take_input(frame);
        self.keep_holding(frame.dt);
        self.give_a_new_table_its_model();
        self.keep_house(frame.now);
        let judging = self.panel == Some(Panel::Comparison);
        self.send(|bench| bench.set_judging(judging));
        self.take_messages();

        self.picture.update_look(&self.bench, self.tool, (self.panel == Some(Panel::Meshes)).then_some(&self.meshes));
        self.advance(frame);
        self.advance_checks();

        let mut viewport = frame.viewport();
        viewport.max.y = (viewport.max.y - f64::from(self.hint_height())).max(viewport.min.y + 1.0);
        self.view.frame(&self.bench.scene().arena, viewport);
        self.lay_wires();
        if self.hovering {
            frame.egui.set_cursor_icon(self.cursor());
        }
        let Some(route) = self.leaving.take() else { return Transition::Stay };
        // A covered screen gets no frames, and a browser gives no notice of closing.
        self.close();
        self.pace = PaceMeter::default();
        Transition::Push(route)
    }

    fn draw(&mut self) -> Canvas {
        let is_backdrop = self.sheet == Some(Sheet::Door);
        let camera = if is_backdrop { self.view.covering(&self.bench.scene().arena) } else { self.view.camera };
        let mut canvas = Canvas::new(camera);
        self.picture.draw_floor(&mut canvas, &self.bench);
        if self.snapping {
            overlay::grid(&mut canvas, self.bench.scene().arena.size, self.snap().step);
        }
        self.picture.draw(&mut canvas, &self.bench);
        self.comparison.mark(&mut canvas, &self.bench);
        if self.panel == Some(Panel::Meshes) {
            self.meshes.draw(&mut canvas, &self.bench);
        }
        if !is_backdrop {
            self.draw_overlay(&mut canvas);
        }
        canvas
    }

    fn load(&mut self, start: Start) {
        if !matches!(start.source, Source::Resume(_)) {
            self.finish_sketch(Ending::Open);
            self.bench.start(start);
            self.take_messages();
            self.has_moved_on = false;
        }
    }

    fn has_moved_on(&self) -> bool {
        self.has_moved_on
    }

    fn close(&mut self) {
        self.finish_sketch(Ending::Open);
        self.bench.note_view(self.view_settings());
        self.bench.close();
    }
}
