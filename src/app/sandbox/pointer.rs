//! What the pointer does in the arena.

use egui::CursorIcon;
use glam::DVec2;

use super::Sandbox;
use super::instruments::{Guides, Hold};
use super::tool::Tool;
use crate::draw::moment;
use crate::editor::{Grip, Handle, PaletteItem, Snap, Wire, handles, item};
use crate::scene::{Item, Kind, Shot};
use crate::workbench::{Drag, ItemId, Refusal, Workbench};

/// Distances in points that depend on what is pointing.
struct Precision {
    /// A press that strays less than this is a click.
    slack: f64,
    /// How near it must come to an item, and to a handle, to take hold of it.
    reach: f64,
    handle_reach: f64,
    /// How many times their usual size handles are.
    handle_scale: f64,
}

const MOUSE: Precision = Precision { slack: 4.0, reach: 9.0, handle_reach: 9.0, handle_scale: 1.0 };
const FINGER: Precision = Precision { slack: 9.0, reach: 12.0, handle_reach: 22.0, handle_scale: 1.5 };

/// Seconds after which a press that has not moved holds what is under it. A click is over sooner, and stops nothing.
const HOLD_DELAY: f64 = 0.2;

/// The left button, or a finger, held down in the arena.
pub(super) struct Press {
    /// On the screen.
    start: DVec2,
    shift: bool,
    /// The wire that it picks, if it is only a click.
    wire: Option<usize>,
    /// From the pointer to the handle that it has hold of, which must not jump to it.
    grip_offset: DVec2,
    /// For how many seconds it has lasted.
    age: f64,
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
    /// Draws a wire that starts here, on an item or on the floor.
    Wire(DVec2, Option<ItemId>),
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

    fn precision(&self) -> Precision {
        if self.device.has_large_targets() { FINGER } else { MOUSE }
    }

    fn reach(&self) -> f64 {
        self.precision().reach * self.view.pixel()
    }

    fn handle_reach(&self) -> f64 {
        self.precision().handle_reach * self.view.pixel()
    }

    /// The pixel that handles are sized by.
    pub(super) fn handle_pixel(&self) -> f64 {
        self.precision().handle_scale * self.view.pixel()
    }

    /// Whether the places where the scene's missiles start are drawn, and can be picked.
    pub(super) fn shows_starts(&self) -> bool {
        let is_missile = |id| self.bench.index_of(id).is_some_and(|at| at.kind == Kind::Missile);
        matches!(self.tool, Tool::Select | Tool::Wire | Tool::Place(PaletteItem::Missile))
            || self.bench.scene().is_playable()
            || (self.bench.is_paused() && self.bench.tick() == 0)
            || self.bench.selection().any(is_missile)
    }

    /// Whether a press adds to the selection. A finger has no Shift, so its Select tool always does.
    fn adds(&self, shift: bool) -> bool {
        shift || (self.tool == Tool::Select && self.device.has_large_targets())
    }

    pub(super) fn handles(&self) -> Vec<Handle> {
        let sole = self.bench.sole().filter(|_| matches!(self.tool, Tool::Shoot | Tool::Select));
        let sole =
            sole.filter(|&(id, _)| !self.bench.is_outdated(id)).and_then(|(id, _)| Some((id, self.bench.item(id)?)));
        let (time, pixel) = (moment(self.bench.world(), self.bench.between()), self.handle_pixel());
        sole.and_then(|(id, item)| Some(handles(&item, self.bench.pose(id, time)?, pixel))).unwrap_or_default()
    }

    fn handle_under_pointer(&self) -> Option<Handle> {
        let gap = |handle: &Handle| handle.position.distance(self.target());
        let nearest = self.handles().into_iter().min_by(|one, other| gap(one).total_cmp(&gap(other)))?;
        // Something small is all within reach of its handles, and must still be movable by its middle.
        let middle = self.bench.pose(self.bench.selection().next()?, self.bench.world().time())?.origin;
        let reach = self.handle_reach().min(middle.distance(self.target()) + self.view.pixel());
        (gap(&nearest) <= reach).then_some(nearest)
    }

    pub(super) fn grip_under_pointer(&self) -> Option<Grip> {
        self.handle_under_pointer().map(|handle| handle.grip)
    }

    pub(super) fn item_under_pointer(&self) -> Option<ItemId> {
        self.bench.pick(self.target(), self.reach(), self.shows_starts())
    }

    /// The wire that a click would pick. Its tag lies over any item, and its line under them.
    pub(super) fn wire_under_pointer(&self) -> Option<usize> {
        if !matches!(self.tool, Tool::Shoot | Tool::Select | Tool::Wire) || self.grip_under_pointer().is_some() {
            return None;
        }
        let (point, reach) = (self.target(), self.reach());
        match self.item_under_pointer() {
            Some(_) => self.wiring.tag_at(point, reach / 2.0),
            None => self.wiring.tag_at(point, reach).or_else(|| self.wiring.line_at(point, reach, self.bench.world())),
        }
    }

    /// The shot that would be fired from `start` on letting go, and its figures.
    pub(super) fn aimed_shot(&self, start: DVec2) -> (Shot, String) {
        let (Shot { position, velocity, .. }, figures) =
            PaletteItem::shot(start, self.target(), self.bench.scene().arena.size, self.snap());
        (Shot { position, velocity, ..self.ammunition.clone() }, figures)
    }

    fn guides(&self) -> Guides {
        Guides::new(self.bench.world(), self.picture.stage.legs(), self.snap(), self.handle_reach())
    }

    pub(super) fn cursor(&self) -> CursorIcon {
        match (&self.press, self.tool) {
            (Some(_), _) => CursorIcon::Crosshair,
            (None, Tool::Shoot | Tool::Select) if self.grip_under_pointer().is_some() => CursorIcon::PointingHand,
            (None, _) if self.wire_under_pointer().is_some() => CursorIcon::PointingHand,
            (None, Tool::Shoot | Tool::Select) if self.item_under_pointer().is_some() => CursorIcon::Move,
            (None, Tool::Select) => CursorIcon::Default,
            (None, _) => CursorIcon::Crosshair,
        }
    }

    pub(super) fn pointer_pressed(&mut self, shift: bool) {
        self.bench.finish_step();
        self.notices.fade();
        self.chosen_point = None;
        let grip_offset = self.handle_under_pointer().map_or(DVec2::ZERO, |handle| handle.position - self.target());
        let wire = self.wire_under_pointer();
        match self.gesture_here(shift) {
            Ok(gesture) => {
                let (start, figures) = (self.pointer, String::new());
                self.press = gesture.map(|gesture| Press {
                    start,
                    shift,
                    wire,
                    grip_offset,
                    age: 0.0,
                    dragged: false,
                    gesture,
                    figures,
                });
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
            (Tool::Wire, _, item) => return Ok(Some(Gesture::Wire(point, item))),
            (Tool::Pen, ..) => {
                self.sketch.extend_stroke(point);
                return Ok(Some(Gesture::Draw));
            }
            (Tool::Place(piece), ..) => Some(Drag::placing(&mut self.bench, piece, point, snap)?),
            (_, Some(grip), _) => Drag::pulling(&self.bench, grip, point, self.handle_pixel()),
            (_, _, Some(item)) if !shift && self.bench.selection().any(|id| id == item) => {
                Drag::moving(&mut self.bench, item, point)
            }
            _ if self.adds(shift) => Some(Drag::enclosing(&self.bench, point)),
            (_, _, Some(item)) => Drag::moving(&mut self.bench, item, point),
            (Tool::Select, ..) => {
                self.bench.deselect();
                Some(Drag::enclosing(&self.bench, point))
            }
            (Tool::Shoot, ..) => {
                self.deselect();
                return Ok(Some(Gesture::Aim(point)));
            }
        };
        Ok(drag.map(Gesture::Edit))
    }

    pub(super) fn pointer_moved(&mut self, to: DVec2) {
        (self.pointer, self.hovering) = (to, true);
        let Some(mut press) = self.press.take() else { return };
        press.dragged |= to.distance(press.start) >= self.precision().slack;
        match &press.gesture {
            _ if !press.dragged => {}
            Gesture::Draw => self.sketch.extend_stroke(self.view.camera.to_world(to)),
            Gesture::Aim(start) => press.figures = self.aimed_shot(*start).1,
            Gesture::Wire(_, from) => press.figures = self.wire_to_be(*from),
            Gesture::Edit(drag) => {
                let (point, snap) = (self.target() + press.grip_offset, self.snap());
                press.figures = drag.follow(&mut self.bench, point, snap).unwrap_or_else(|why| why.to_string());
            }
            Gesture::Measure(hold) => {
                let (point, guides) = (self.target(), self.guides());
                self.instruments.drag(self.tool, *hold, point, &guides);
            }
        }
        self.press = Some(press);
    }

    /// Lets `seconds` pass for a press that is not moving.
    pub(super) fn keep_holding(&mut self, seconds: f64) {
        let Some(press) = &mut self.press else { return };
        press.age += seconds;
        match &press.gesture {
            Gesture::Edit(_) if self.bench.is_paused() || self.bench.is_holding() || press.age < HOLD_DELAY => {}
            // Time has been paused and started again, or the play cut short, since the pointer last moved.
            Gesture::Edit(drag) if press.dragged && drag.carries() => self.pointer_moved(self.pointer),
            Gesture::Edit(_) if press.dragged => {}
            // A drag would say why it is refused. This may yet be only a slow click.
            Gesture::Edit(drag) => _ = drag.hold(&mut self.bench),
            _ => {}
        }
    }

    pub(super) fn pointer_released(&mut self) {
        let Some(press) = self.press.take() else { return };
        match (press.gesture, self.tool) {
            (_, _) if let Some(index) = press.wire.filter(|_| !press.dragged) => {
                self.bench.finish_step();
                self.pick_wire(index);
            }
            (Gesture::Wire(_, from), _) => match (from, self.wire_target(from).filter(|_| press.dragged)) {
                (None, None) => self.deselect(),
                (from, to) => self.make_wire(|bench| bench.connect(from, to).map(Some)),
            },
            (Gesture::Aim(start), _) if press.dragged => {
                let (shot, _) = self.aimed_shot(start);
                self.send(|bench| bench.fire(shot));
            }
            (Gesture::Aim(_), _) => self.click(press.shift),
            (Gesture::Draw, _) => self.pen_released(press.dragged, press.shift),
            (Gesture::Edit(drag), tool) => {
                self.send(|bench| drag.finish(bench));
                match tool {
                    Tool::Place(piece) if !press.shift && !piece.is_peg() => self.tool = Tool::Shoot,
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

    /// What a wire `from` an item would end on. Back on that item, it has no other end.
    pub(super) fn wire_target(&self, from: Option<ItemId>) -> Option<ItemId> {
        self.item_under_pointer().filter(|&to| Some(to) != from)
    }

    /// What a wire `from` an item would do if it ended here.
    fn wire_to_be(&self, from: Option<ItemId>) -> String {
        let scene = self.bench.scene_to_edit();
        match [from, self.wire_target(from)].map(|id| Some(item::named(self.bench.item_to_edit(id?)?, scene))) {
            [None, None] => String::new(),
            [from, to] => Wire::between(from.as_ref(), to.as_ref()).sentence(),
        }
    }

    fn click(&mut self, shift: bool) {
        if self.comparison.select_near(&self.bench, self.target(), self.reach()) {
            return self.bench.deselect();
        }
        let has_points = matches!(self.bench.sole(), Some((_, Item::Reflector(one))) if !one.points().is_empty());
        match (self.grip_under_pointer(), self.item_under_pointer()) {
            (Some(Grip::Point(index)), _) if has_points => self.chosen_point = Some(index),
            (Some(_), _) => {}
            (None, Some(item)) if self.adds(shift) => self.bench.toggle_selected(item),
            (None, Some(item)) => self.bench.select([item]),
            (None, None) if !shift => self.deselect(),
            (None, None) => {}
        }
    }

    /// Drops the gesture in progress, and whatever it has changed.
    pub(super) fn cancel_press(&mut self) {
        self.press = None;
        self.sketch.cancel_stroke();
        self.send(Workbench::cancel_step);
    }
}
