//! A drawing, made with no graphics library.

mod turn;

use std::f64::consts::PI;
use std::sync::Arc;

use glam::DVec2;

use super::mark::Knot;
use super::{Aabb, Align, Camera, Color, Corner, Dash, Dot, Image, Label, Mark, Pen, Triangles};
use crate::geometry::direction;
use crate::mesh::Mesh;

/// Points closer than this are one: the step between them has no direction worth trusting.
const MIN_STEP: f64 = 0.01;

/// Marks in the order drawn, on the backdrop. It takes places and radii in world units, and pens and text in points.
#[derive(Clone, Debug)]
pub(crate) struct Canvas {
    camera: Camera,
    marks: Vec<Mark>,
    labels: Vec<Label>,
}

impl Canvas {
    pub fn new(camera: Camera) -> Self {
        Self { camera, marks: Vec::new(), labels: Vec::new() }
    }

    pub fn camera(&self) -> Camera {
        self.camera
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Paints over all that has been drawn outside `view`.
    pub fn crop(&mut self, view: Aabb, color: Color) {
        let (all, camera) = (self.camera.visible().union(view), self.camera);
        let bands = [
            Aabb { max: all.max.with_y(view.min.y), ..all },
            Aabb { min: all.min.with_y(view.max.y), ..all },
            Aabb { max: all.max.with_x(view.min.x), ..all },
            Aabb { min: all.min.with_x(view.max.x), ..all },
        ];
        for Aabb { min, max } in bands {
            self.fill([min, min.with_x(max.x), max, min.with_y(max.y)], color);
        }
        self.labels.retain(|label| view.contains(camera.to_world(label.at)));
    }

    /// For a picture too small to read.
    pub fn drop_labels(&mut self) {
        self.labels.clear();
    }

    pub fn disc(&mut self, center: DVec2, radius: f64, color: Color) {
        self.ngon(center, radius, None, 0.0, Pen::new(color, 0.0));
    }

    /// A round light that is brightest in the middle and gone at `radius`.
    pub fn glow(&mut self, center: DVec2, radius: f64, color: Color) {
        self.ngon(center, radius, None, 0.0, Pen::glow(color, 0.0));
    }

    pub fn circle(&mut self, center: DVec2, radius: f64, pen: Pen) {
        self.ngon(center, radius, None, 0.0, pen);
    }

    /// A regular polygon with a corner along `angle`, or with no `sides` a circle. A pen of no width fills it.
    pub fn ngon(&mut self, center: DVec2, radius: f64, sides: Option<u32>, angle: f64, pen: Pen) {
        if !self.camera.visible().grown(radius + self.camera.units(pen.width + 1.0)).contains(center) {
            return;
        }
        let on_screen = radius * self.camera.zoom;
        let sides = sides.filter(|&sides| sides < 4 * sides_for(on_screen));
        if pen.dash == Dash::Solid {
            let (center, first_corner) = (self.camera.to_screen(center), direction(-angle));
            self.marks.push(Mark::Ngon { center, radius: on_screen, sides, first_corner, pen });
        } else {
            let sides = sides.unwrap_or_else(|| sides_for(on_screen));
            self.outline(along_arc(center, radius, angle, 360.0, sides).skip(1), pen);
        }
    }

    /// `span` degrees of a circle, counter-clockwise from the angle `start`.
    pub fn arc(&mut self, center: DVec2, radius: f64, start: f64, span: f64, pen: Pen) {
        let sides = sides_for(radius * self.camera.zoom + pen.width / 2.0);
        let pieces = (f64::from(sides) * span.abs().min(360.0) / 360.0).ceil().max(2.0);
        self.polyline(along_arc(center, radius, start, span, pieces as u32), pen);
    }

    /// A filled simple polygon.
    pub fn fill(&mut self, corners: impl IntoIterator<Item = DVec2>, color: Color) {
        let mut corners: Vec<_> = corners.into_iter().map(|corner| self.camera.to_screen(corner)).collect();
        corners.dedup_by(|next, last| next.abs_diff_eq(*last, MIN_STEP));
        if corners.len() > 2 {
            self.marks.push(Mark::Fill { corners, color });
        }
    }

    pub fn line(&mut self, from: DVec2, to: DVec2, pen: Pen) {
        self.polyline([from, to], pen);
    }

    pub fn polyline(&mut self, points: impl IntoIterator<Item = DVec2>, pen: Pen) {
        self.stroke(points.into_iter().map(|point| (point, 1.0)), false, pen, 0.0);
    }

    /// A line that returns to its start.
    pub fn outline(&mut self, corners: impl IntoIterator<Item = DVec2>, pen: Pen) {
        self.stroke(corners.into_iter().map(|corner| (corner, 1.0)), true, pen, 0.0);
    }

    /// A line that thins and fades as the strength of its points falls from 1 to 0. Its dashes lie as if it began
    /// `travelled` units earlier, so that they stand still while its start moves.
    pub fn fading_line(&mut self, points: impl IntoIterator<Item = (DVec2, f64)>, travelled: f64, pen: Pen) {
        self.stroke(points.into_iter(), false, pen, travelled * self.camera.zoom);
    }

    pub fn arrow(&mut self, from: DVec2, to: DVec2, pen: Pen) {
        let head = self.camera.units(5.0 + 2.0 * pen.width).min(from.distance(to));
        let back = (from - to).normalize_or_zero() * head;
        self.line(from, to + back, pen);
        self.fill([to, to + back + back.perp() * 0.45, to + back - back.perp() * 0.45], pen.color);
    }

    pub fn mesh(&mut self, mesh: &Mesh) {
        let corners =
            mesh.vertices.iter().map(|vertex| Corner::new(self.camera.to_screen(vertex.position), vertex.color));
        self.marks.push(Mark::Mesh(Triangles { corners: corners.collect(), indices: mesh.indices.clone() }));
    }

    /// Text whose middle is at `at`.
    pub fn text(&mut self, text: impl Into<String>, at: DVec2, size: f64, color: Color) {
        self.aligned_text(text, at, Align::Center, size, color);
    }

    pub fn aligned_text(&mut self, text: impl Into<String>, at: DVec2, align: Align, size: f64, color: Color) {
        if self.camera.visible().contains(at) {
            self.labels.push(Label { text: text.into(), at: self.camera.to_screen(at), align, size, color });
        }
    }

    /// Discs that are already in points, drawn in one call.
    pub(super) fn dots(&mut self, dots: Vec<Dot>) {
        self.marks.push(Mark::Dots(dots));
    }

    pub(super) fn image(&mut self, image: Arc<Image>, over: Aabb) {
        let [_, max, _, min] = over.corners().map(|corner| self.camera.to_screen(corner));
        self.marks.push(Mark::Image { image, bounds: Aabb { min, max } });
    }

    fn stroke(&mut self, points: impl Iterator<Item = (DVec2, f64)>, closed: bool, pen: Pen, phase: f64) {
        let mut knots: Vec<Knot> =
            points.map(|(point, strength)| Knot { at: self.camera.to_screen(point), strength }).collect();
        knots.dedup_by(|next, last| next.at.abs_diff_eq(last.at, MIN_STEP));
        if knots.len() > 1 {
            self.marks.push(Mark::Stroke { knots, closed, pen, phase });
        }
    }
}

/// How many sides an N-gon needs to pass for a circle of `radius` points.
pub(crate) fn sides_for(radius: f64) -> u32 {
    /// How far a side's middle may fall short of the circle, in points.
    const SAG: f64 = 0.08;
    (PI * (radius / (2.0 * SAG)).sqrt()).ceil().clamp(6.0, 2048.0) as u32
}

/// The ends of `pieces` equal chords.
fn along_arc(center: DVec2, radius: f64, start: f64, span: f64, pieces: u32) -> impl Iterator<Item = DVec2> {
    (0..=pieces).map(move |piece| center + direction(start + span * f64::from(piece) / f64::from(pieces)) * radius)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_never_sags_by_a_tenth_of_a_point() {
        for radius in [0.5, 3.0, 40.0, 900.0, 20_000.0] {
            assert!(radius * (1.0 - libm::cos(PI / f64::from(sides_for(radius)))) < 0.1);
        }
    }
}
