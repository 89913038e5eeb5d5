//! The sandbox: a running scene to shoot in, edit, measure and save.
//!
//! The [`Editor`] holds the scene and its history, and the [`Run`] plays it. Every edit goes first to the one and
//! then, as a recorded action, to the other.

mod bars;
mod command;
mod document;
mod files;
mod form;
mod gallery;
mod help;
mod icon;
mod inspector;
mod instruments;
mod meshes;
mod models;
mod notices;
mod overlay;
mod perform;
mod pointer;
mod run;
mod shelf;
mod tool;
mod view;
mod watch;

use std::path::PathBuf;

use glam::DVec2;

use self::command::{Command, Panel, Sheet};
use self::document::Document;
use self::gallery::Gallery;
use self::instruments::Instruments;
use self::meshes::Meshes;
use self::notices::Notices;
use self::pointer::Press;
use self::run::Run;
use self::shelf::Shelf;
use self::tool::Tool;
use self::view::View;
use self::watch::Watch;
use super::{Button, Event, Frame, Route, Screen, Transition};
use crate::draw::Canvas;
use crate::editor::{Change, Editor, PaletteItem};
use crate::gallery::Bundled;
use crate::model::ModelSpec;
use crate::replay::Replay;
use crate::scene::{Edit, Item, Scene, Shot};
use crate::sim::Action;
use crate::study::Trace;

/// Room under the arena for the hint, in points.
const HINT_HEIGHT: f64 = 14.0;

/// What the sandbox opens on.
pub(crate) struct Start {
    pub source: Source,
    /// In place of the source's own, or of `trigger`.
    pub model: Option<ModelSpec>,
    /// The file of the model's script, which is reloaded when it changes.
    pub script: Option<PathBuf>,
    /// Another engine's log, to fly as a ghost.
    pub trace: Option<Trace>,
}

pub(crate) enum Source {
    Bundled(&'static Bundled),
    /// `text` is what it was read from, and `path` is where it is saved.
    Scene {
        scene: Box<Scene>,
        text: String,
        path: Option<PathBuf>,
    },
    Replay(Box<Replay>),
}

pub(super) struct Sandbox {
    editor: Editor,
    run: Run,
    document: Document,
    shelf: Shelf,
    script: Option<Watch>,
    /// When files were last polled and unsaved work stored.
    tended_at: f64,

    view: View,
    tool: Tool,
    snapping: bool,
    /// The radius, mass and layer of the player's shots.
    ammunition: Shot,
    instruments: Instruments,
    meshes: Meshes,

    /// On the screen: where the pointer was last seen over the arena.
    pointer: DVec2,
    hovering: bool,
    press: Option<Press>,

    panel: Option<Panel>,
    sheet: Option<Sheet>,
    gallery: Gallery,
    notices: Notices,
    /// What menus and buttons have asked for in this frame.
    asked: Vec<Command>,
    leaving: Option<Route>,
}

impl Sandbox {
    pub fn new(Start { source, model, script, trace }: Start) -> Self {
        let blank = Scene::default();
        let mut sandbox = Self {
            run: Run::blank(),
            document: Document::new(blank.clone(), String::new(), None),
            shelf: Shelf::load(),
            script: None,
            tended_at: 0.0,
            view: View::new(&blank.arena),
            tool: Tool::Shoot,
            snapping: false,
            ammunition: Shot::new(DVec2::ZERO, DVec2::ZERO),
            instruments: Instruments::new(&blank),
            meshes: Meshes::new(blank.arena.size),
            pointer: DVec2::ZERO,
            hovering: false,
            press: None,
            panel: None,
            sheet: None,
            gallery: Gallery::default(),
            notices: Notices::default(),
            asked: Vec::new(),
            leaving: None,
            editor: Editor::new(blank),
        };
        sandbox.open(source);
        model.inspect(|model| sandbox.switch_model(model));
        (sandbox.script, sandbox.run.trace) = (script.map(Watch::new), trace);
        sandbox.offer_unsaved_work();
        sandbox
    }

    /// Starts work on another scene. The run must already be playing it.
    fn take_up(&mut self, document: Document, scene: Scene) {
        self.shelve();
        self.ammunition.radius = PaletteItem::missile_radius(scene.arena.size);
        self.instruments = Instruments::new(&scene);
        self.meshes = Meshes::new(scene.arena.size);
        self.view.fit();
        self.notices.introduce(&scene.description);
        (self.document, self.editor, self.press, self.tool) = (document, Editor::new(scene), None, Tool::Shoot);
    }

    fn take_input(&mut self, frame: &mut Frame<'_>) {
        let input = frame.input;
        self.view.navigate(input);
        for (index, event) in input.events.iter().enumerate() {
            match *event {
                // Each move of a drag is an edit in the replay, so only the last of a burst is taken.
                Event::Moved { .. } if matches!(input.events.get(index + 1), Some(Event::Moved { .. })) => {}
                Event::Moved { at, .. } => self.pointer_moved(at),
                Event::Pressed { button: Button::Left, modifiers, .. } => self.pointer_pressed(modifiers.shift),
                Event::Released { button: Button::Left, .. } => self.pointer_released(),
                Event::Cancelled => self.cancel_press(),
                Event::KeyDown { key, modifiers, repeat } => {
                    let command = Command::for_key(key, modifiers).filter(|command| !repeat || command.repeats());
                    command.into_iter().for_each(|command| self.perform(command, frame));
                }
                Event::Opened(ref file) => self.open_file(file),
                Event::SaveTo(ref path) => self.save_to(path),
                _ => {}
            }
            self.send_edits();
        }
        self.hovering = input.pointer.is_some();
    }

    /// Tells the run what the editor has changed.
    fn send_edits(&mut self) {
        for change in self.editor.take_changes() {
            match change {
                Change::Edit(edit) if !changes_a_drift(&edit, self.run.world().scene()) => self.act(Action::Edit(edit)),
                _ => return self.restart(),
            }
        }
    }

    fn fire(&mut self, shot: Shot) {
        if self.run.world().scene().validate_shot(&shot).is_ok() {
            self.editor.keep_shown();
            self.act(Action::Fire(shot));
        } else {
            self.notices.refuse("A shot must start inside the arena.");
        }
    }

    fn act(&mut self, action: Action) {
        if let Err(refusal) = self.run.act(action) {
            self.notices.refuse(refusal);
        }
    }

    fn restart(&mut self) {
        self.editor.show_newest();
        if let Err(error) = self.run.restart(self.editor.scene().clone()) {
            self.notices.report(error);
        }
    }

    fn lay_out(&mut self, egui: &egui::Context) {
        self.top_bar(egui);
        self.bottom_bar(egui);
        self.palette(egui);
        self.side_panel(egui);
        self.hint(egui);
        self.selection_card(egui);
        self.run.comparison.diagram(egui);
        if let Some(draft) = self.notices.show(egui) {
            self.restore(draft);
        }
        match self.sheet {
            Some(Sheet::Gallery) => match self.gallery.sheet(egui) {
                gallery::Outcome::Browsing => {}
                gallery::Outcome::Closed => self.sheet = None,
                gallery::Outcome::Picked(bundled) => {
                    self.sheet = None;
                    self.open(Source::Bundled(bundled));
                }
            },
            Some(Sheet::Help) if help::sheet(egui) => self.sheet = None,
            _ => {}
        }
        // A slider's drag or a field's typing is one step, like any other gesture.
        if self.press.is_none() && !egui.is_using_pointer() && !egui.wants_keyboard_input() {
            self.editor.finish_step();
        }
        self.send_edits();
    }
}

/// A reflector's place is its drift times the time, so a new drift in mid-run would fling it out of sight.
fn changes_a_drift(edit: &Edit, scene: &Scene) -> bool {
    let Edit::Replace(index, Item::Reflector(new)) = edit else { return false };
    scene.reflectors.get(*index).is_some_and(|old| (old.velocity, old.period) != (new.velocity, new.period))
}

impl Screen for Sandbox {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        // Panels come first, so that a field is done with its item before a click selects another.
        self.lay_out(frame.egui);
        let mut viewport = frame.viewport();
        viewport.max.y -= HINT_HEIGHT;
        self.view.frame(&self.editor.scene().arena, viewport);
        for command in std::mem::take(&mut self.asked) {
            self.perform(command, frame);
        }
        self.take_input(frame);
        self.tend_files(frame.now);

        self.run.dress(self.tool, (self.panel == Some(Panel::Meshes)).then_some(&self.meshes));
        self.run.judging = self.panel == Some(Panel::Comparison);
        if let Err(error) = self.run.advance(frame.dt) {
            self.notices.report(error);
        }
        self.editor.show(self.run.world().scene());
        if self.hovering {
            frame.egui.set_cursor_icon(self.cursor());
        }
        self.leaving.take().map_or(Transition::Stay, Transition::Push)
    }

    fn draw(&mut self) -> Canvas {
        let mut canvas = Canvas::new(self.view.camera);
        self.run.draw_floor(&mut canvas);
        if self.snapping {
            overlay::grid(&mut canvas, self.editor.scene().arena.size, self.snap().step);
        }
        self.run.draw(&mut canvas);
        if self.panel == Some(Panel::Meshes) {
            self.meshes.draw(&mut canvas);
        }
        self.draw_overlay(&mut canvas);
        canvas
    }

    fn close(&mut self) {
        self.shelve();
    }
}
