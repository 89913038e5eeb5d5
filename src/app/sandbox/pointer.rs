//! What the pointer does in the arena.

use egui::CursorIcon;
use glam::DVec2;

use super::Sandbox;
use super::instruments::{Guides, Hold};
use super::tool::Tool;
use crate::editor::{Drag, Grip, Handle, ItemId, PaletteItem, Selection, Snap, handles, pick};
use crate::scene::{Invalid, Item, Shot};

/// A press that strays less than this many points is a click.
const CLICK_SLACK: f64 = 4.0;

/// The left button, or a finger, held down in the arena.
pub(super) struct Press {
    /// On the screen.
    start: DVec2,
    shift: bool,
    pub dragged: bool,
    pub gesture: Gesture,
    /// What to show beside the pointer.
    pub figures: String,
}

pub(super) enum Gesture {
    /// Aims a shot that starts here.
    Aim(DVec2),
    Edit(Drag),
    Measure(Hold),
}

impl Sandbox {
    /// The pointer's place in the world.
    pub(super) fn target(&self) -> DVec2 {
        self.view.camera.to_world(self.pointer)
    }

    pub(super) fn snap(&self) -> Snap {
        if self.snapping { Snap::to_grid(self.editor.scene().arena.size) } else { Snap::unseen(self.view.pixel()) }
    }

    pub(super) fn handles(&self) -> Vec<Handle> {
        let sole = self.editor.sole().filter(|_| matches!(self.tool, Tool::Shoot | Tool::Select));
        sole.map(|(_, item)| {
            handles(&item, crate::editor::item::pose(&item, self.run.world().time()), self.view.pixel())
        })
        .unwrap_or_default()
    }

    pub(super) fn grip_under_pointer(&self) -> Option<Grip> {
        let gap = |handle: &Handle| handle.position.distance(self.target());
        let nearest = self.handles().into_iter().min_by(|one, other| gap(one).total_cmp(&gap(other)));
        nearest.filter(|handle| gap(handle) <= self.view.reach()).map(|handle| handle.grip)
    }

    pub(super) fn item_under_pointer(&self) -> Option<ItemId> {
        pick(self.run.world(), self.target(), self.view.reach())
    }

    /// The shot that would be fired from `start` on letting go, and its figures.
    pub(super) fn aimed_shot(&self, start: DVec2) -> (Shot, String) {
        let (Shot { position, velocity, .. }, figures) =
            PaletteItem::shot(start, self.target(), self.editor.scene().arena.size, self.snap());
        (Shot { position, velocity, ..self.ammunition.clone() }, figures)
    }

    fn guides(&self) -> Guides {
        Guides::new(self.run.world(), self.run.stage.legs(), self.snap(), self.view.reach())
    }

    pub(super) fn cursor(&self) -> CursorIcon {
        match (&self.press, self.tool) {
            (Some(_), _) => CursorIcon::Crosshair,
            (None, Tool::Shoot | Tool::Select) if self.grip_under_pointer().is_some() => CursorIcon::PointingHand,
            (None, Tool::Shoot | Tool::Select) if self.item_under_pointer().is_some() => CursorIcon::Move,
            (None, Tool::Select) => CursorIcon::Default,
            (None, _) => CursorIcon::Crosshair,
        }
    }

    pub(super) fn pointer_pressed(&mut self, shift: bool) {
        self.editor.finish_step();
        self.notices.hush();
        match self.gesture_here(shift) {
            Ok(gesture) => {
                let (start, figures) = (self.pointer, String::new());
                self.press = gesture.map(|gesture| Press { start, shift, dragged: false, gesture, figures });
            }
            Err(refusal) => self.notices.refuse(refusal),
        }
    }

    fn gesture_here(&mut self, shift: bool) -> Result<Option<Gesture>, Invalid> {
        let (point, snap) = (self.target(), self.snap());
        let drag = match (self.tool, self.grip_under_pointer(), self.item_under_pointer()) {
            (Tool::Probe | Tool::Ruler | Tool::Protractor, ..) => {
                let guides = self.guides();
                return Ok(Some(Gesture::Measure(self.instruments.grab(self.tool, point, &guides))));
            }
            (Tool::Place(piece), ..) => Some(Drag::placing(&mut self.editor, piece, point, snap)?),
            (_, Some(grip), _) => Drag::pulling(&self.editor, grip, point, self.view.pixel()),
            _ if shift => Some(Drag::enclosing(&self.editor, point)),
            (_, _, Some(item)) => Drag::moving(&mut self.editor, item, point),
            (Tool::Select, ..) => {
                self.editor.selection.clear();
                Some(Drag::enclosing(&self.editor, point))
            }
            (Tool::Shoot, ..) => {
                self.editor.selection.clear();
                return Ok(Some(Gesture::Aim(point)));
            }
        };
        Ok(drag.map(Gesture::Edit))
    }

    pub(super) fn pointer_moved(&mut self, to: DVec2) {
        (self.pointer, self.hovering) = (to, true);
        let Some(mut press) = self.press.take() else { return };
        press.dragged |= to.distance(press.start) >= CLICK_SLACK;
        match &press.gesture {
            _ if !press.dragged => {}
            Gesture::Aim(start) => press.figures = self.aimed_shot(*start).1,
            Gesture::Edit(drag) => {
                let (point, time, snap) = (self.target(), self.run.world().time(), self.snap());
                press.figures = drag.follow(&mut self.editor, point, time, snap).unwrap_or_else(|why| why.to_string());
            }
            Gesture::Measure(hold) => {
                let (point, guides) = (self.target(), self.guides());
                self.instruments.drag(self.tool, *hold, point, &guides);
            }
        }
        self.press = Some(press);
    }

    pub(super) fn pointer_released(&mut self) {
        let Some(press) = self.press.take() else { return };
        self.editor.finish_step();
        self.send_edits();
        match (press.gesture, self.tool) {
            (Gesture::Aim(start), _) if press.dragged => self.fire(self.aimed_shot(start).0),
            (Gesture::Edit(_), Tool::Place(_)) => {
                // The scene's own missiles fly only as a run starts, and nobody should have to wait for that.
                if let Some((_, Item::Missile(shot))) = self.editor.sole() {
                    self.fire(shot);
                }
                if !press.shift {
                    self.tool = Tool::Shoot;
                }
            }
            (Gesture::Aim(_) | Gesture::Edit(_), Tool::Shoot | Tool::Select) if !press.dragged => {
                self.click(press.shift)
            }
            (Gesture::Measure(Hold::Lay(_)), Tool::Ruler) if !press.dragged => {
                let (point, guides) = (self.target(), self.guides());
                self.instruments.click_ruler(point, &guides);
            }
            _ => {}
        }
    }

    fn click(&mut self, shift: bool) {
        if self.run.select_bounce(self.target(), self.view.reach()) {
            return self.editor.selection.clear();
        }
        let Some(item) = self.item_under_pointer().filter(|_| self.grip_under_pointer().is_none()) else { return };
        if !shift {
            self.editor.selection = Selection::from([item]);
        } else if !self.editor.selection.remove(&item) {
            self.editor.selection.insert(item);
        }
    }

    /// Drops the gesture in progress, and whatever it has changed.
    pub(super) fn cancel_press(&mut self) {
        self.press = None;
        if let Err(refusal) = self.editor.cancel_step() {
            self.notices.refuse(refusal);
        }
    }
}
