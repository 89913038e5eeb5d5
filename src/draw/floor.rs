//! The arena's floor: a plane mesh whose vertices carry ripples and a heat map.

use std::collections::VecDeque;
use std::f64::consts::PI;

use glam::DVec2;

use super::exposure::nearest_four;
use super::{Aabb, Canvas, Color, Pen, palette};
use crate::mesh::{Mesh, plane};

const MAX_RIPPLES: usize = 32;
const RIPPLE_SECONDS: f64 = 0.9;
/// How far a ripple spreads, how wide its crest is and how far it moves a vertex, as shares of the floor's longer side.
const RIPPLE_REACH: f64 = 0.11;
const RIPPLE_WIDTH: f64 = 0.028;
const RIPPLE_SWAY: f64 = 0.0035;
/// The least gap between the floor's lines, in points.
const LINE_GAP: f64 = 22.0;

/// The arguments of the floor's [`plane`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FloorGrid {
    pub columns: u16,
    pub rows: u16,
    pub cell: f64,
    /// The top left vertex.
    pub offset: DVec2,
}

impl FloorGrid {
    /// Cells of a round size, up to a hundred along a side, that cover an arena of `size`.
    pub fn covering(size: DVec2) -> Self {
        let least = size.max_element() / 100.0;
        let decade = libm::pow(10.0, libm::log10(least).floor());
        let cell =
            [1.0, 2.5, 5.0].into_iter().map(|step| step * decade).find(|&cell| cell >= least).unwrap_or(10.0 * decade);
        // An even count keeps a line through the origin.
        let half = (size / (2.0 * cell) - 1e-9).ceil().max(DVec2::ONE);
        Self { columns: 2 * half.x as u16, rows: 2 * half.y as u16, cell, offset: half * DVec2::new(-cell, cell) }
    }

    fn cells(self) -> DVec2 {
        DVec2::new(self.columns.into(), self.rows.into())
    }

    fn bounds(self) -> Aabb {
        let size = self.cells() * self.cell;
        Aabb::centered(self.offset + size * DVec2::new(0.5, -0.5), size)
    }

    /// Vertices in a row.
    fn stride(self) -> usize {
        usize::from(self.columns) + 1
    }

    /// A point of the world, in columns and rows.
    fn locate(self, point: DVec2) -> DVec2 {
        (point - self.offset) * DVec2::new(1.0, -1.0) / self.cell
    }
}

#[derive(Clone, Copy, Debug)]
struct Ripple {
    center: DVec2,
    born: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Floor {
    pub grid: FloorGrid,
    /// No vertex lies outside.
    pub bounds: Aabb,
    at_rest: Mesh,
    ripples: VecDeque<Ripple>,
    /// For each vertex, the missile-ticks spent near it; empty while there is no heat map.
    heat: Vec<f32>,
}

impl Floor {
    /// The floor of `grid`, trimmed to `arena` if that is given.
    pub fn new(grid: FloorGrid, arena: Option<Aabb>) -> Self {
        let bounds = arena.unwrap_or(grid.bounds());
        let mut at_rest = plane(grid.columns, grid.rows, grid.cell, grid.offset, palette::FLOOR);
        for vertex in &mut at_rest.vertices {
            vertex.position = vertex.position.max(bounds.min).min(bounds.max);
            let outward = ((vertex.position - bounds.center()) / bounds.size()).length_squared() * 2.4;
            vertex.color = palette::FLOOR.mixed(palette::FLOOR_RIM, outward);
        }
        Self { grid, bounds, at_rest, ripples: VecDeque::new(), heat: Vec::new() }
    }

    /// Starts a ripple, unless the floor is already busy with as many as the eye can follow.
    pub fn ripple(&mut self, center: DVec2, time: f64) {
        self.ripples.retain(|ripple| (0.0..RIPPLE_SECONDS).contains(&(time - ripple.born + 0.1)));
        let crest = RIPPLE_WIDTH * self.bounds.size().max_element();
        let echoes = |other: &Ripple| time - other.born < 0.2 && other.center.distance(center) < 2.0 * crest;
        if self.ripples.len() < MAX_RIPPLES && !self.ripples.iter().any(echoes) {
            self.ripples.push_back(Ripple { center, born: time });
        }
    }

    /// Counts one tick that a missile spent at `point`.
    pub fn warm(&mut self, point: DVec2) {
        self.heat.resize(self.at_rest.vertices.len(), 0.0);
        let place = self.grid.locate(point);
        if place.cmpge(DVec2::ZERO).all() && place.cmplt(self.grid.cells()).all() {
            for (index, weight) in nearest_four(place, self.grid.stride()) {
                self.heat[index] += weight as f32;
            }
        }
    }

    pub fn cool(&mut self) {
        self.heat.clear();
    }

    /// The mesh as it is at `time`.
    pub fn mesh(&self, time: f64) -> Mesh {
        let mut mesh = self.at_rest.clone();
        let heat = self.blurred_heat();
        let (total, warm) =
            heat.iter().filter(|&&heat| heat > 0.0).fold((0.0, 0.0), |sum, heat| (sum.0 + heat, sum.1 + 1.0));
        for (vertex, &heat) in mesh.vertices.iter_mut().zip(&heat).filter(|(_, heat)| **heat > 0.0) {
            vertex.color = heat_color(f64::from(heat * warm / total));
        }
        let calm = 1.0 / (self.ripples.len() as f64 / 6.0).max(1.0).sqrt();
        for ripple in &self.ripples {
            self.disturb(&mut mesh, ripple.center, (time - ripple.born) / RIPPLE_SECONDS, calm);
        }
        mesh
    }

    /// Unblurred, a slanting path would show the mesh's triangles as steps.
    fn blurred_heat(&self) -> Vec<f32> {
        let stride = self.grid.stride();
        let pass = |heat: &[f32], step: usize, span: usize| -> Vec<f32> {
            let blurred = |index: usize| {
                let place = index / step % span;
                let before = if place > 0 { index - step } else { index };
                let after = if place + 1 < span { index + step } else { index };
                (heat[before] + 2.0 * heat[index] + heat[after]) / 4.0
            };
            (0..heat.len()).map(blurred).collect()
        };
        pass(&pass(&self.heat, 1, stride), stride, usize::from(self.grid.rows) + 1)
    }

    /// Moves and lights the vertices under the crest of a ripple that has lived `age` of its life.
    fn disturb(&self, mesh: &mut Mesh, center: DVec2, age: f64, strength: f64) {
        if !(0.0..1.0).contains(&age) {
            return;
        }
        let scale = self.bounds.size().max_element();
        let (radius, width) = (RIPPLE_REACH * scale * age * (2.0 - age), RIPPLE_WIDTH * scale);
        let strength = strength * (1.0 - age) * (1.0 - age);
        let near = Aabb::centered(self.grid.locate(center), DVec2::splat(2.0 * (radius + width) / self.grid.cell));
        // The rim stays put.
        let (first, last) = (near.min.ceil().max(DVec2::ONE), near.max.min(self.grid.cells() - 1.0));
        for row in first.y as usize..=last.y as usize {
            for column in first.x as usize..=last.x as usize {
                let vertex = &mut mesh.vertices[row * self.grid.stride() + column];
                let (outward, distance) = (vertex.position - center).normalize_and_length();
                if (distance - radius).abs() < width {
                    let crest = strength * (1.0 + libm::cos(PI * (distance - radius) / width)) / 2.0;
                    vertex.position += outward * (crest * RIPPLE_SWAY * scale * 2.0);
                    vertex.color = vertex.color.mixed(palette::GLOW, 0.2 * crest);
                }
            }
        }
    }

    /// Draws `mesh`, which is this floor's, with lines along as many of its rows and columns as there is room for.
    pub fn draw_lines(&self, canvas: &mut Canvas, mesh: &Mesh) {
        let (stride, rows) = (self.grid.stride(), usize::from(self.grid.rows) + 1);
        let step = ((canvas.camera().units(LINE_GAP) / self.grid.cell).ceil().min(1e6) as usize).next_power_of_two();
        let lines = |count: usize| ((count / 2) % step..count).step_by(step);
        let pen = Pen::new(palette::GRID.faded(0.42), 1.0);
        for row in lines(rows) {
            canvas.polyline(corners_of(mesh, (0..stride).map(|column| row * stride + column)), pen);
        }
        for column in lines(stride) {
            canvas.polyline(corners_of(mesh, (0..rows).map(|row| row * stride + column)), pen);
        }
    }
}

/// The colour of a place where missiles have spent `times` the mean of all the places that they have been. No figure is
/// off the scale.
pub(crate) fn heat_color(times: f64) -> Color {
    palette::heat(times / (times + 1.1))
}

/// The line through some vertices of a row or column, less those at which it goes straight on.
fn corners_of(mesh: &Mesh, indices: impl Iterator<Item = usize>) -> Vec<DVec2> {
    let mut line: Vec<DVec2> = Vec::new();
    for next in indices.map(|index| mesh.vertices[index].position) {
        if matches!(line[..], [.., before, last] if (last - before).perp_dot(next - last) == 0.0) {
            line.pop();
        }
        line.push(next);
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floor() -> Floor {
        Floor::new(FloorGrid::covering(DVec2::new(32.0, 18.0)), None)
    }

    #[test]
    fn the_grid_covers_any_arena_with_a_modest_mesh() {
        for size in [DVec2::new(32.0, 18.0), DVec2::new(1920.0, 1080.0), DVec2::new(0.003, 7e5), DVec2::splat(1e-3)] {
            let grid = FloorGrid::covering(size);
            assert!(grid.bounds().grown(1e-9 * grid.cell).contains(size / 2.0), "{size}");
            assert!((32..=102).contains(&grid.columns.max(grid.rows)), "{size}");
        }
    }

    #[test]
    fn a_ripple_moves_the_floor_near_it_and_then_dies() {
        let mut floor = floor();
        floor.ripple(DVec2::new(3.0, 2.0), 1.0);
        let rippled = floor.mesh(1.3);
        let moved: Vec<_> =
            rippled.vertices.iter().zip(&floor.at_rest.vertices).filter(|(now, rest)| now != rest).collect();
        assert!(!moved.is_empty() && moved.iter().all(|(now, _)| now.position.distance(DVec2::new(3.0, 2.0)) < 4.0));
        assert_eq!(floor.mesh(1.0 + RIPPLE_SECONDS + 0.01), floor.at_rest);
    }

    #[test]
    fn the_heat_map_is_hottest_where_a_missile_stayed() {
        let mut floor = floor();
        for point in [DVec2::new(-5.0, 4.0), DVec2::new(-5.0, 4.0), DVec2::new(9.0, 1.0), DVec2::new(99.0, 0.0)] {
            floor.warm(point);
        }
        let reddest = floor.mesh(0.0).vertices.into_iter().max_by_key(|vertex| vertex.color.0[0]).unwrap();
        assert_eq!(reddest.position, DVec2::new(-5.0, 4.0));
    }
}
