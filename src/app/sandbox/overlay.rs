//! What the sandbox draws over the running scene: the selection, its handles, forecasts and figures.

use glam::DVec2;

use super::annotation::{KNOB_RADIUS, caption_toward};
use super::pointer::{Gesture, Press};
use super::tool::Tool;
use super::{Sandbox, wiring};
use crate::draw::{Aabb, Canvas, Dash, Pen, moment, palette, scenery};
use crate::editor::{Grip, ItemIndex, forecast, item, sample_shots};
use crate::geometry::Pose;
use crate::scene::{Item, Kind, Shot};
use crate::workbench::ItemId;
use crate::world::World;

const SELECTED: Pen = Pen::new(palette::ACCENT, 2.0);
const HOVERED: Pen = Pen::new(palette::TEXT, 2.0);
/// Sizes in points.
const SOURCE_RING_RADIUS: f64 = 13.0;
const MIN_GRID_GAP: f64 = 12.0;

impl Sandbox {
    pub(super) fn draw_overlay(&self, canvas: &mut Canvas) {
        let (scene, time) = (self.bench.scene(), moment(self.bench.world(), self.bench.between()));
        let shows_starts = self.shows_starts();
        for shot in scene.missiles.iter().filter(|_| shows_starts) {
            start_mark(canvas, shot, Pen::new(palette::MUTED.faded(0.8), 1.0));
        }
        let is_hovering = self.hovering && self.press.is_none();
        let wire = is_hovering.then(|| self.wire_under_pointer()).flatten();
        if is_hovering && wire.is_none() {
            self.draw_hover(canvas, time);
        }
        self.draw_forecasts(canvas, &self.shots_to_forecast());
        self.bench.selection().for_each(|id| self.outline_item(canvas, id, time, SELECTED));
        self.draw_wires(canvas, wire);
        self.draw_handles(canvas);
        if self.tool == Tool::Pen {
            self.draw_sketch(canvas);
        }
        self.instruments.draw(canvas, self.tool, scene);
        if let Some(press) = self.press.as_ref().filter(|press| press.dragged) {
            self.draw_gesture(canvas, press);
        }
    }

    fn draw_hover(&self, canvas: &mut Canvas, time: f64) {
        let pen = HOVERED.faded(0.7);
        match self.tool {
            Tool::Place(piece) => {
                let preview = piece.at(self.target(), self.bench.scene().arena.size, self.snap());
                outline(canvas, &preview, item::rest_pose(&preview), pen);
            }
            Tool::Shoot | Tool::Select | Tool::Wire => {
                self.item_under_pointer().into_iter().for_each(|id| self.outline_item(canvas, id, time, pen));
            }
            Tool::Pen | Tool::Probe | Tool::Ruler | Tool::Protractor => {}
        }
    }

    fn outline_item(&self, canvas: &mut Canvas, id: ItemId, time: f64, pen: Pen) {
        self.bench.index_of(id).into_iter().for_each(|at| outline_at(canvas, at, self.bench.world(), time, pen));
    }

    /// The shot being aimed; or those of the selected sources; or, while something else is in hand, of every source.
    fn shots_to_forecast(&self) -> Vec<Shot> {
        let (scene, mut selection) =
            (self.bench.scene(), self.bench.selection().filter_map(|id| self.bench.index_of(id)));
        let is_source = |at: &ItemIndex| matches!(at.kind, Kind::Emitter | Kind::Missile);
        match self.press.as_ref().filter(|press| press.dragged).map(|press| &press.gesture) {
            Some(Gesture::Aim(start)) => vec![self.aimed_shot(*start).0],
            _ if selection.any(|at| is_source(&at)) => sample_shots(self.bench.selected().map(|(_, item)| item)),
            Some(Gesture::Edit(drag)) if drag.box_corner().is_none() => {
                let missiles = scene.missiles.iter().cloned().map(Item::Missile);
                sample_shots(missiles.chain(scene.emitters.iter().cloned().map(Item::Emitter)))
            }
            _ => Vec::new(),
        }
    }

    fn draw_forecasts(&self, canvas: &mut Canvas, shots: &[Shot]) {
        // One shot is shown under every model that is flying. Several would be a tangle.
        let models = if shots.len() == 1 { usize::MAX } else { shots.len().min(1) };
        for simulation in std::iter::once(self.bench.simulation()).chain(self.bench.ghosts()).take(models) {
            let pen = palette::model(simulation.model());
            let pen =
                pen.with_width(1.5).faded(0.85).dashed(if pen.dash == Dash::Solid { Dash::Long } else { pen.dash });
            // A shot that cannot be fired has no path. Letting go of it says why.
            for path in forecast(simulation, shots).unwrap_or_default() {
                let fading = |(index, &point): (usize, &DVec2)| (point, 1.0 - 0.7 * index as f64 / path.len() as f64);
                canvas.fading_line(path.iter().enumerate().map(fading), 0.0, pen);
            }
        }
    }

    fn draw_handles(&self, canvas: &mut Canvas) {
        let (size, hovered) = (KNOB_RADIUS * self.handle_pixel(), self.grip_under_pointer());
        let hovered = self.chosen_point.map(Grip::Point).or(hovered.filter(|_| self.hovering || self.press.is_some()));
        for handle in self.handles() {
            let color = if hovered == Some(handle.grip) { palette::ACCENT } else { palette::TEXT };
            if let Some(start) = handle.stalk {
                canvas.line(start, handle.position, Pen::new(color, 1.0));
            }
            if matches!(handle.grip, Grip::Turn { .. } | Grip::Aim | Grip::Pivot) {
                canvas.disc(handle.position, 1.3 * size, palette::BACKDROP);
                canvas.disc(handle.position, size, color);
            } else if matches!(handle.grip, Grip::Edge(_)) {
                canvas.disc(handle.position, 0.6 * size, color);
            } else {
                canvas.fill(Aabb::centered(handle.position, DVec2::splat(2.0 * size)).corners(), palette::BACKDROP);
                canvas.fill(Aabb::centered(handle.position, DVec2::splat(1.5 * size)).corners(), color);
            }
        }
    }

    fn draw_gesture(&self, canvas: &mut Canvas, press: &Press) {
        let target = self.target();
        // A finger hides more than an arrow does.
        let (mut at, mut offset) = (target, if self.device.is_touch { DVec2::Y * 52.0 } else { DVec2::splat(11.0) });
        match &press.gesture {
            Gesture::Aim(start) => {
                let (shot, _) = self.aimed_shot(*start);
                let reach = shot.velocity.normalize_or_zero() * shot.position.distance(target);
                canvas.arrow(shot.position, shot.position + reach, Pen::new(palette::TEXT, 2.0));
                canvas.disc(shot.position, shot.radius.max(canvas.camera().units(4.0)), palette::TEXT);
                // Behind the shot, where it hides nothing that is aimed at.
                (at, offset) = (shot.position, -16.0 * shot.velocity.normalize_or_zero());
            }
            Gesture::Edit(drag) => {
                if let Some(corner) = drag.box_corner() {
                    let corners = Aabb { min: corner.min(target), max: corner.max(target) }.corners();
                    canvas.fill(corners, palette::ACCENT.faded(0.08));
                    canvas.outline(corners, SELECTED.with_width(1.0));
                }
            }
            &Gesture::Wire(start, from) => {
                let (time, bow) = (moment(self.bench.world(), self.bench.between()), 0.1 * (target - start).perp());
                from.into_iter()
                    .chain(self.wire_target(from))
                    .for_each(|id| self.outline_item(canvas, id, time, SELECTED));
                canvas.disc(start, canvas.camera().units(3.0), SELECTED.color);
                wiring::lead(canvas, wiring::curve(start, start.midpoint(target) + bow, target), SELECTED);
            }
            Gesture::Measure(_) | Gesture::Draw => return,
        }
        if !press.figures.is_empty() {
            caption_toward(canvas, at, offset, std::slice::from_ref(&press.figures), palette::TEXT);
        }
    }
}

/// Outlines an item of `world`'s scene, as it stands at `time`.
pub(super) fn outline_at(canvas: &mut Canvas, at: ItemIndex, world: &World, time: f64, pen: Pen) {
    let Some(item) = at.get(world.scene()) else { return };
    let pose = if at.kind == Kind::Reflector { world.pose(at.index as u32, time) } else { item::rest_pose(&item) };
    outline(canvas, &item, pose, pen);
}

fn outline(canvas: &mut Canvas, item: &Item, pose: Pose, pen: Pen) {
    let ring = canvas.camera().units(SOURCE_RING_RADIUS);
    match item {
        Item::Reflector(reflector) => scenery::trace(canvas, &reflector.contour_at(pose), pen),
        Item::Zone(zone) => scenery::trace(canvas, &zone.contour(), pen),
        Item::Missile(shot) => canvas.circle(shot.position, ring.max(shot.radius), pen),
        Item::Emitter(emitter) => canvas.circle(emitter.position, ring, pen),
    }
}

/// Where a `[[missile]]` entry starts, which is how it is picked up.
fn start_mark(canvas: &mut Canvas, shot: &Shot, pen: Pen) {
    let radius = shot.radius.max(canvas.camera().units(KNOB_RADIUS));
    let ahead = shot.velocity.normalize_or_zero();
    canvas.circle(shot.position, radius, pen);
    canvas.line(shot.position + ahead * radius, shot.position + ahead * (radius + canvas.camera().units(6.0)), pen);
}

/// The lines of the snapping grid, or every other one until there is room for them.
pub(super) fn grid(canvas: &mut Canvas, arena: DVec2, mut step: f64) {
    while step < canvas.camera().units(MIN_GRID_GAP) {
        step *= 2.0;
    }
    let (half, pen) = (arena / 2.0, Pen::new(palette::GRID.faded(0.55), 1.0));
    for axis in [DVec2::X, DVec2::Y] {
        let (lines, reach) = ((half.dot(axis) / step) as i32, half * axis.perp());
        for line in -lines..=lines {
            let middle = axis * f64::from(line) * step;
            canvas.line(middle - reach, middle + reach, pen);
        }
    }
}
