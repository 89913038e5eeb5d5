//! Circles and N-gons as meshes. A field of pegs repeats a few, so each is built once and then only moved.

use std::f64::consts::PI;

use glam::DVec2;

use super::stroke::profile;
use super::{Pen, sides_for};
use crate::mesh::{Mesh, Vertex};

/// A [`Mark::Ngon`](super::Mark::Ngon), less its place.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ngon {
    pub radius: f64,
    pub sides: Option<u32>,
    pub first_corner: DVec2,
    pub pen: Pen,
}

/// The last few that were built.
#[derive(Default)]
pub(super) struct Stamps {
    kept: [(Option<Ngon>, Mesh); 8],
    oldest: usize,
    band: Mesh,
}

impl Stamps {
    /// Its mesh about the origin. `pixel` must be the same in every call.
    pub fn of(&mut self, ngon: Ngon, pixel: f64) -> &Mesh {
        let index = self.kept.iter().position(|(kept, _)| *kept == Some(ngon)).unwrap_or_else(|| {
            self.oldest = (self.oldest + 1) % self.kept.len();
            let (kept, mesh) = &mut self.kept[self.oldest];
            *kept = Some(ngon);
            ngon.build(mesh, pixel, &mut self.band);
            self.oldest
        });
        &self.kept[index].1
    }
}

impl Ngon {
    /// One N-gon mesh for each band of the pen's profile, each built in `band`.
    fn build(self, mesh: &mut Mesh, pixel: f64, band: &mut Mesh) {
        let Self { radius, sides, first_corner, pen } = self;
        let filled = pen.width == 0.0;
        let (middle, pen) = if filled { (0.0, pen.with_width(2.0 * radius)) } else { (radius, pen) };
        let count =
            sides.unwrap_or_else(|| sides_for((radius + pen.width / 2.0) / if pen.glows { 4.0 } else { pixel }));
        // A corner sticks out further than a side does; in a glow that would look like a spike, so there it is held back.
        let mitre = if filled { 1.0 } else { 1.0 / libm::cos(PI / f64::from(count)) };
        let mitre = if pen.glows { mitre.sqrt() } else { mitre };
        let stops = profile(pen, pixel);
        mesh.vertices.clear();
        mesh.indices.clear();
        for (&(from, inner), &(to, outer)) in stops.iter().zip(&stops[1..]) {
            let (from, to) = (middle + from * mitre, middle + to * mitre);
            let (inner, outer) = (pen.color.faded(inner), pen.color.faded(outer));
            match (from > 0.0, to > 0.0) {
                (true, _) => band.rebuild_as_ngon(count, from.midpoint(to), to - from, inner, outer),
                (false, true) => band.rebuild_as_ngon(count, to, 0.0, inner, outer),
                (false, false) => continue,
            }
            let first = mesh.vertices.len() as u32;
            let turned = |&vertex: &Vertex| Vertex { position: first_corner.rotate(vertex.position), ..vertex };
            mesh.vertices.extend(band.vertices.iter().map(turned));
            mesh.indices.extend(band.indices.iter().map(|index| first + index));
        }
    }
}
