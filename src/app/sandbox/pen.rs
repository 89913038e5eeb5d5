//! The pen, which draws polygons and chains.

use super::Sandbox;
use super::tool::Tool;
use crate::draw::{Canvas, Dash, Pen, palette};
use crate::editor::{Ending, Grip, Material, figure};
use crate::scene::Item;
use crate::workbench::Refusal;

impl Sandbox {
    /// With `shift`, the pen stays in hand for another line.
    pub(super) fn pen_released(&mut self, dragged: bool, shift: bool) {
        let (point, pixel, snap) = (self.target(), self.handle_pixel(), self.snap());
        let ending = if dragged { self.sketch.end_stroke(pixel) } else { self.sketch.click(point, pixel, snap) };
        let Some(ending) = ending else { return };
        self.finish_sketch(ending);
        if !shift {
            self.tool = Tool::Shoot;
        }
    }

    /// Adds what has been drawn, if anything, to the scene.
    pub(super) fn finish_sketch(&mut self, ending: Ending) {
        let Some((reflector, crossing)) = self.sketch.finish(ending, self.bench.scene().arena.size) else { return };
        let reflector = Material::for_new_pieces(self.bench.scene_to_edit()).in_place_of(Material::ELASTIC, reflector);
        self.send(|bench| bench.add(vec![Item::Reflector(reflector)]));
        self.bench.finish_step();
        if let Some(crossing) = crossing {
            let [x, y] = crossing.at.to_array().map(figure);
            self.notices.tell(format!("It crosses itself at {x}, {y}, so it is a closed chain and not a polygon."));
        }
    }

    /// Deletes the point of a polygon or chain that was clicked or is under the pointer, or else the selection.
    pub(super) fn delete_point_or_selection(&mut self) -> Result<(), Refusal> {
        let hovered = self.grip_under_pointer().filter(|_| self.hovering);
        match (self.chosen_point.map(Grip::Point).or(hovered), self.bench.sole()) {
            (Some(Grip::Point(index)), Some((id, Item::Reflector(reflector)))) if index < reflector.points().len() => {
                let mut points = reflector.points().to_vec();
                points.remove(index);
                self.bench.replace([(id, Item::Reflector(reflector.with_points(points)))])
            }
            _ => self.bench.delete(),
        }
    }

    /// The line so far, and where the next click would take it.
    pub(super) fn draw_sketch(&self, canvas: &mut Canvas) {
        let (points, pen) = (self.sketch.points().collect::<Vec<_>>(), Pen::new(palette::ACCENT, 2.0));
        let pixel = self.handle_pixel();
        canvas.polyline(points.iter().copied(), pen);
        points.last().into_iter().for_each(|&last| canvas.disc(last, 3.0 * pixel, pen.color));
        if let Some(&first) = points.first() {
            canvas.circle(first, 7.0 * pixel, pen);
        }
        if self.hovering && self.press.is_none() {
            let next = match self.sketch.ending_at(self.target(), pixel) {
                Some(Ending::Closed) => {
                    canvas.fill(points.iter().copied(), palette::ACCENT.faded(0.15));
                    points[0]
                }
                Some(Ending::Open) => points[points.len() - 1],
                None => self.snap().point(self.target()),
            };
            canvas.polyline(points.last().copied().into_iter().chain([next]), pen.with_width(1.5).dashed(Dash::Dashed));
            canvas.disc(next, 4.0 * pixel, palette::ACCENT);
        }
    }
}
