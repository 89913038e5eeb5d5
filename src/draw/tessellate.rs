//! Marks as triangles. Edges are smoothed by a fringe one pixel wide that fades out, so nothing needs multisampling.

use glam::DVec2;

use super::stamp::{Ngon, Stamps};
use super::{Aabb, Canvas, Color, Corner, Dot, Image, Mark, Triangles, stroke};
use crate::mesh::Vertex;

/// What is painted in one go.
pub(crate) enum Batch<'a> {
    Triangles(&'a Triangles),
    Dots(&'a [Dot]),
    Image(&'a Image, Aabb),
}

impl Canvas {
    /// Hands `paint` the marks in order, for a screen with `density` pixels to a point.
    pub fn each_batch(&self, density: f64, mut paint: impl FnMut(Batch<'_>)) {
        /// One buffer of about this size stays in the cache, where a whole frame's would be megabytes of new pages.
        const CORNERS: usize = 16_384;
        let (pixel, mut open, mut stamps) = (1.0 / density, Triangles::default(), Stamps::default());
        for mark in self.marks() {
            if open.corners.len() >= CORNERS || matches!(mark, Mark::Dots(_) | Mark::Image { .. }) {
                paint(Batch::Triangles(&open));
                open.corners.clear();
                open.indices.clear();
            }
            match mark {
                &Mark::Ngon { center, radius, sides, first_corner, pen } => {
                    let stamp = stamps.of(Ngon { first_corner, radius, sides, pen }, pixel);
                    let place = |vertex: &Vertex| Corner::new(center + vertex.position, vertex.color);
                    open.add(stamp.vertices.iter().map(place), stamp.indices.iter().copied());
                }
                Mark::Fill { corners, color } => open.add_polygon(corners, *color, pixel),
                Mark::Stroke { knots, closed, pen, phase } => {
                    stroke::add(&mut open, knots, *closed, *pen, *phase, self.camera().viewport, pixel);
                }
                Mark::Mesh(mesh) => open.add(mesh.corners.iter().copied(), mesh.indices.iter().copied()),
                Mark::Dots(dots) => paint(Batch::Dots(dots)),
                Mark::Image { image, bounds } => paint(Batch::Image(image, *bounds)),
            }
        }
        paint(Batch::Triangles(&open));
    }
}

impl Triangles {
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
