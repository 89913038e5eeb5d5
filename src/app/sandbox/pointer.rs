//! What the pointer does in the arena.

use egui::CursorIcon;
use glam::DVec2;

use super::Sandbox;
use super::instruments::{Guides, Hold};
use super::tool::Tool;
use crate::editor::{Grip, Handle, PaletteItem, Snap, handles};
use crate::scene::Shot;
use crate::workbench::{Drag, ItemId, Refusal, Workbench};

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
    Draw,
}

impl Sandbox {
    /// The pointer's place in the world.
    pub(super) fn target(&self) -> DVec2 {
        self.view.camera.to_world(self.pointer)
    }

    pub(super) fn snap(&self) -> Snap {
        if self.snapping { Snap::to_grid(self.bench.scene().arena.size) } else { Snap::unseen(self.view.pixel()) }
    }

    pub(super) fn handles(&self) -> Vec<Handle> {
        let sole = self.bench.sole().filter(|_| matches!(self.tool, Tool::Shoot | Tool::Select));
        let (time, pixel) = (self.bench.world().time(), self.view.pixel());
        sole.and_then(|(id, item)| Some(handles(&item, self.bench.pose(id, time)?, pixel))).unwrap_or_default()
    }

    pub(super) fn grip_under_pointer(&self) -> Option<Grip> {
        let gap = |handle: &Handle| handle.position.distance(self.target());
        let nearest = self.handles().into_iter().min_by(|one, other| gap(one).total_cmp(&gap(other)));
        nearest.filter(|handle| gap(handle) <= self.view.reach()).map(|handle| handle.grip)
    }

    pub(super) fn item_under_pointer(&self) -> Option<ItemId> {
        self.bench.pick(self.target(), self.view.reach())
    }

    /// The shot that would be fired from `start` on letting go, and its figures.
    pub(super) fn aimed_shot(&self, start: DVec2) -> (Shot, String) {
        let (Shot { position, velocity, .. }, figures) =
            PaletteItem::shot(start, self.target(), self.bench.scene().arena.size, self.snap());
        (Shot { position, velocity, ..self.ammunition.clone() }, figures)
    }

    fn guides(&self) -> Guides {
        Guides::new(self.bench.world(), self.picture.stage.legs(), self.snap(), self.view.reach())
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
        self.bench.finish_step();
        self.notices.fade();
        match self.gesture_here(shift) {
            Ok(gesture) => {
                let (start, figures) = (self.pointer, String::new());
                self.press = gesture.map(|gesture| Press { start, shift, dragged: false, gesture, figures });
            }
            Err(refusal) => self.notices.refuse(refusal),
        }
    }

    fn gesture_here(&mut self, shift: bool) -> Result<Option<Gesture>, Refusal> {
        let (point, snap) = (self.target(), self.snap());
        let drag = match (self.tool, self.grip_under_pointer(), self.item_under_pointer()) {
            (Tool::Probe | Tool::Ruler | Tool::Protractor, ..) => {
                let guides = self.guides();
                return Ok(Some(Gesture::Measure(self.instruments.grab(self.tool, point, &guides))));
            }
            (Tool::Pen, ..) => {
                self.sketch.extend_stroke(point);
                return Ok(Some(Gesture::Draw));
            }
            (Tool::Place(piece), ..) => Some(Drag::placing(&mut self.bench, piece, point, snap)?),
            (_, Some(grip), _) => Drag::pulling(&self.bench, grip, point, self.view.pixel()),
            _ if shift => Some(Drag::enclosing(&self.bench, point)),
            (_, _, Some(item)) => Drag::moving(&mut self.bench, item, point),
            (Tool::Select, ..) => {
                self.bench.deselect();
                Some(Drag::enclosing(&self.bench, point))
            }
            (Tool::Shoot, ..) => {
                self.bench.deselect();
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
            Gesture::Draw => self.sketch.extend_stroke(self.view.camera.to_world(to)),
            Gesture::Aim(start) => press.figures = self.aimed_shot(*start).1,
            Gesture::Edit(drag) => {
                let (point, snap) = (self.target(), self.snap());
                press.figures = drag.follow(&mut self.bench, point, snap).unwrap_or_else(|why| why.to_string());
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
        match (press.gesture, self.tool) {
            (Gesture::Aim(start), _) if press.dragged => {
                let (shot, _) = self.aimed_shot(start);
                self.send(|bench| bench.fire(shot));
            }
            (Gesture::Aim(_), _) => self.click(press.shift),
            (Gesture::Draw, _) => self.pen_released(press.dragged, press.shift),
            (Gesture::Edit(drag), tool) => {
                self.send(|bench| drag.finish(bench));
                match tool {
                    Tool::Place(_) if !press.shift => self.tool = Tool::Shoot,
                    Tool::Shoot | Tool::Select if !press.dragged => self.click(press.shift),
                    _ => {}
                }
            }
            (Gesture::Measure(Hold::Lay(_)), Tool::Ruler) if !press.dragged => {
                let (point, guides) = (self.target(), self.guides());
                self.instruments.click_ruler(point, &guides);
            }
            _ => {}
        }
    }

    fn click(&mut self, shift: bool) {
        if self.comparison.select_near(&self.bench, self.target(), self.view.reach()) {
            return self.bench.deselect();
        }
        let Some(item) = self.item_under_pointer().filter(|_| self.grip_under_pointer().is_none()) else { return };
        if shift { self.bench.toggle_selected(item) } else { self.bench.select([item]) }
    }

    /// Drops the gesture in progress, and whatever it has changed.
    pub(super) fn cancel_press(&mut self) {
        self.press = None;
        self.sketch.cancel_stroke();
        self.send(Workbench::cancel_step);
    }
}
