//! Marks as triangles. Edges are smoothed by a fringe one pixel wide that fades out, so nothing needs multisampling.

use std::f64::consts::PI;
use std::ops::Range;

use glam::{DVec2, Vec2};

use super::{Aabb, Canvas, Color, Dot, Image, Mark, Pen, stroke};
use crate::geometry::Pose;
use crate::mesh::Mesh;

/// How many sides an N-gon needs to pass for a circle of `radius` points.
pub(crate) fn sides_for(radius: f64) -> u32 {
    /// How far a side's middle may fall short of the circle, in points.
    const SAG: f64 = 0.08;
    (PI * (radius / (2.0 * SAG)).sqrt()).ceil().clamp(6.0, 2048.0) as u32
}

/// A vertex on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub at: Vec2,
    pub color: Color,
}

impl Corner {
    pub fn new(at: DVec2, color: Color) -> Self {
        Self { at: at.as_vec2(), color }
    }
}

/// A mesh on the screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Triangles {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
}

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
                Mark::Fill { corners, color } => open.add_convex(corners, *color, pixel),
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

/// The opacity across a line: offsets from its middle, rising, each with the share of the pen's colour there.
pub(super) fn profile(pen: Pen, pixel: f64) -> smallvec::SmallVec<[(f64, f64); 7]> {
    let half = pen.width / 2.0;
    if pen.glows {
        let falling = [(-1.0, 0.0), (-0.6, 0.14), (-0.25, 0.56), (0.0, 1.0), (0.25, 0.56), (0.6, 0.14), (1.0, 0.0)];
        falling.map(|(place, share)| (place * half, share)).into()
    } else if pen.width <= pixel {
        smallvec::smallvec![(-pixel, 0.0), (0.0, pen.width / pixel), (pixel, 0.0)]
    } else {
        let (core, fringe) = (half - pixel / 2.0, half + pixel / 2.0);
        smallvec::smallvec![(-fringe, 0.0), (-core, 1.0), (core, 1.0), (fringe, 0.0)]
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

    /// Adds a mesh whose indices count from its own first corner.
    pub(super) fn add(&mut self, corners: impl IntoIterator<Item = Corner>, indices: impl IntoIterator<Item = u32>) {
        let first = self.corners.len() as u32;
        self.corners.extend(corners);
        self.indices.extend(indices.into_iter().map(|index| first + index));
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

    fn add_convex(&mut self, corners: &[DVec2], color: Color, pixel: f64) {
        let count = corners.len();
        let edge = |index: usize| corners[(index + 1) % count] - corners[index % count];
        let winding = (0..count).map(|index| edge(index).perp_dot(edge(index + 1))).sum::<f64>().signum();
        let inner_and_outer = (0..count).flat_map(|index| {
            let [before, after] = [index + count - 1, index].map(|index| edge(index).normalize_or_zero());
            let out = stroke::mitre(before, after) * (-winding * pixel / 2.0);
            [Corner::new(corners[index] - out, color), Corner::new(corners[index] + out, color.faded(0.0))]
        });
        let count = count as u32;
        let fan = (2..count).flat_map(|corner| [0, 2 * corner - 2, 2 * corner]);
        let fringe = (0..count).flat_map(|corner| {
            let (this, next) = (2 * corner, 2 * ((corner + 1) % count));
            [this, this + 1, next + 1, this, next + 1, next]
        });
        self.add(inner_and_outer, fan.chain(fringe));
    }

    /// Cuts it into runs that a graphics library with 16-bit indices can take: each has at most `most_indices`
    /// indices, which count from the first of its corners.
    pub fn pieces(&self, most_indices: usize) -> impl Iterator<Item = (&[Corner], Vec<u16>)> {
        let mut rest: &[[u32; 3]] = self.indices.as_chunks().0;
        std::iter::from_fn(move || {
            let mut used = span(rest.first()?);
            let fits = |triangle: &&[u32; 3]| {
                let own = span(triangle);
                let wider = used.start.min(own.start)..used.end.max(own.end);
                (wider.len() <= usize::from(u16::MAX)).then(|| used = wider).is_some()
            };
            let count = 1 + rest[1..].iter().take(most_indices / 3 - 1).take_while(fits).count();
            let taken = rest.split_off(..count)?.as_flattened();
            Some((
                &self.corners[used.clone()],
                taken.iter().map(|&index| (index as usize - used.start) as u16).collect(),
            ))
        })
    }
}

/// The corners between a triangle's first and last.
fn span(&[a, b, c]: &[u32; 3]) -> Range<usize> {
    a.min(b).min(c) as usize..a.max(b).max(c) as usize + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_500_by_500_floor_survives_being_cut_to_16_bit_indices() {
        let floor = crate::mesh::plane(500, 500, 1.0, DVec2::ZERO, Color::WHITE);
        let corners = floor.vertices.iter().map(|vertex| Corner::new(vertex.position, vertex.color)).collect();
        let whole = Triangles { corners, indices: floor.indices };
        for most_indices in [30_000, usize::MAX] {
            let rejoined = whole.pieces(most_indices).flat_map(|(corners, indices)| {
                assert!(indices.len() <= most_indices);
                indices.into_iter().map(|index| corners[usize::from(index)])
            });
            assert!(rejoined.eq(whole.indices.iter().map(|&index| whole.corners[index as usize])));
        }
    }

    #[test]
    fn a_circle_never_sags_by_a_tenth_of_a_point() {
        for radius in [0.5, 3.0, 40.0, 900.0, 20_000.0] {
            assert!(radius * (1.0 - libm::cos(PI / f64::from(sides_for(radius)))) < 0.1);
        }
    }
}
