//! Marks as triangles. Edges are smoothed by a fringe one pixel wide that fades out, so nothing needs multisampling.

use std::f64::consts::PI;

use glam::DVec2;

use super::stroke::{self, profile};
use super::{Aabb, Canvas, Color, Corner, Dot, Image, Mark, Pen, Triangles, sides_for};
use crate::geometry::Pose;
use crate::mesh::Mesh;

/// What is painted in one go.
pub(crate) enum Batch<'a> {
    Triangles(Triangles),
    Dots(&'a [Dot]),
    Image(&'a Image, Aabb),
}

impl Canvas {
    /// The marks in order, for a screen with `density` pixels to a point.
    pub fn batches(&self, density: f64) -> Vec<Batch<'_>> {
        let pixel = 1.0 / density;
        let (mut batches, mut open, mut band) =
            (Vec::new(), Triangles::with_room_for(self.marks().len()), Mesh::default());
        let mut interrupt =
            |open: &mut Triangles, batch| batches.extend([Batch::Triangles(std::mem::take(open)), batch]);
        for mark in self.marks() {
            match mark {
                &Mark::Ngon { center, radius, sides, first_corner, pen } => {
                    open.add_ngon(Pose { origin: center, axis: first_corner }, radius, sides, pen, pixel, &mut band);
                }
                Mark::Fill { corners, color } => open.add_polygon(corners, *color, pixel),
                Mark::Stroke { knots, closed, pen, phase } => {
                    stroke::add(&mut open, knots, *closed, *pen, *phase, self.camera().viewport, pixel);
                }
                Mark::Mesh(mesh) => open.add(mesh.corners.iter().copied(), mesh.indices.iter().copied()),
                Mark::Dots(dots) => interrupt(&mut open, Batch::Dots(dots)),
                Mark::Image { image, bounds } => interrupt(&mut open, Batch::Image(image, *bounds)),
            }
        }
        batches.push(Batch::Triangles(open));
        batches
    }
}

impl Triangles {
    /// Growing by doubling would copy megabytes in every frame.
    fn with_room_for(marks: usize) -> Self {
        const USUAL_CORNERS: usize = 128;
        Self {
            corners: Vec::with_capacity(USUAL_CORNERS * marks),
            indices: Vec::with_capacity(3 * USUAL_CORNERS * marks),
        }
    }

    /// One N-gon mesh for each band of the pen's profile, each built in `band`.
    fn add_ngon(&mut self, pose: Pose, radius: f64, sides: Option<u32>, pen: Pen, pixel: f64, band: &mut Mesh) {
        let filled = pen.width == 0.0;
        let (middle, pen) = if filled { (0.0, pen.with_width(2.0 * radius)) } else { (radius, pen) };
        let count =
            sides.unwrap_or_else(|| sides_for((radius + pen.width / 2.0) / if pen.glows { 4.0 } else { pixel }));
        // A corner sticks out further than a side does; in a glow that would look like a spike, so there it is held back.
        let mitre = if filled { 1.0 } else { 1.0 / libm::cos(PI / f64::from(count)) };
        let mitre = if pen.glows { mitre.sqrt() } else { mitre };
        let stops = profile(pen, pixel);
        for (&(from, inner), &(to, outer)) in stops.iter().zip(&stops[1..]) {
            let (from, to) = (middle + from * mitre, middle + to * mitre);
            let (inner, outer) = (pen.color.faded(inner), pen.color.faded(outer));
            match (from > 0.0, to > 0.0) {
                (true, _) => band.rebuild_as_ngon(count, from.midpoint(to), to - from, inner, outer),
                (false, true) => band.rebuild_as_ngon(count, to, 0.0, inner, outer),
                (false, false) => continue,
            }
            let placed = band.vertices.iter().map(|vertex| Corner::new(pose.to_world(vertex.position), vertex.color));
            self.add(placed, band.indices.iter().copied());
        }
    }

    fn add_polygon(&mut self, corners: &[DVec2], color: Color, pixel: f64) {
        let count = corners.len();
        let edge = |index: usize| corners[(index + 1) % count] - corners[index % count];
        let winding = (0..count).map(|index| (corners[index] - corners[0]).perp_dot(edge(index))).sum::<f64>().signum();
        let mut inside: Vec<u32> = Vec::new();
        if count <= 4 && (0..count).all(|index| edge(index).perp_dot(edge(index + 1)) * winding >= 0.0) {
            inside.extend((2..count as u32).flat_map(|corner| [0, corner - 1, corner]));
        } else {
            earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &[], &mut inside);
        }
        let inner_and_outer = (0..count).flat_map(|index| {
            let [before, after] = [index + count - 1, index].map(|index| edge(index).normalize_or_zero());
            let out = stroke::mitre(before, after) * (-winding * pixel / 2.0);
            [Corner::new(corners[index] - out, color), Corner::new(corners[index] + out, color.faded(0.0))]
        });
        let count = count as u32;
        let fringe = (0..count).flat_map(|corner| {
            let (this, next) = (2 * corner, 2 * ((corner + 1) % count));
            [this, this + 1, next + 1, this, next + 1, next]
        });
        self.add(inner_and_outer, inside.into_iter().map(|corner| 2 * corner).chain(fringe));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_fill_covers_its_area_once_in_either_winding() {
        let mut corners = [(0, 0), (80, 0), (80, 60), (60, 60), (60, 20), (20, 20), (20, 60), (0, 60)]
            .map(|(x, y)| DVec2::new(x.into(), y.into()));
        for _ in 0..2 {
            corners.reverse();
            let mut mesh = Triangles::default();
            mesh.add_polygon(&corners, Color::WHITE, 0.0);
            let triangles =
                mesh.indices.as_chunks().0.iter().map(|three: &[u32; 3]| three.map(|at| mesh.corners[at as usize].at));
            let area: f32 = triangles.map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
            assert_eq!(area, 80.0 * 60.0 - 40.0 * 40.0);
        }
    }
}
