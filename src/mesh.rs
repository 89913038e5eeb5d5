//! Procedural meshes: the plane that is the arena's floor, and the N-gon that draws everything round.

mod color;

use glam::DVec2;

pub use color::Color;

use crate::geometry::direction;

/// Triangles in the plane, wound clockwise with y up.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Where it is.
    pub position: DVec2,
    /// The radial unit vector out of an N-gon's material; zero in a plane and at the middle of a fan.
    pub normal: DVec2,
    /// Blended across each triangle.
    pub color: Color,
}

impl Mesh {
    /// The vertices of each triangle.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [&Vertex; 3]> {
        self.indices.as_chunks().0.iter().map(|corners| corners.map(|index| &self.vertices[index as usize]))
    }

    /// Becomes an [`ngon`] in the memory that it has: a frame builds thousands.
    pub(crate) fn rebuild_as_ngon(&mut self, sides: u32, radius: f64, thickness: f64, inner: Color, outer: Color) {
        let (sides, is_filled) = (sides.max(3), thickness == 0.0);
        let (hole, rim) = ((radius - thickness / 2.0).max(0.0), radius + thickness / 2.0);
        let (step, mut spoke) = (direction(-360.0 / f64::from(sides)), DVec2::X);
        self.indices.clear();
        self.vertices.clear();
        self.vertices.extend(is_filled.then_some(Vertex { position: DVec2::ZERO, normal: DVec2::ZERO, color: inner }));
        for this in 0..sides {
            let next = if this + 1 < sides { this + 1 } else { 0 };
            if is_filled {
                self.indices.extend([0, 1 + this, 1 + next]);
            } else {
                self.indices.extend([2 * this, 2 * this + 1, 2 * next + 1, 2 * this, 2 * next + 1, 2 * next]);
                self.vertices.push(Vertex { position: spoke * hole, normal: -spoke, color: inner });
            }
            self.vertices.push(Vertex { position: spoke * rim, normal: spoke, color: outer });
            spoke = step.rotate(spoke);
        }
    }
}

/// A grid of `columns` by `rows` square cells of side `cell`, whose top left vertex is at `offset`.
///
/// Its vertices run row by row from the top left, and each cell is two clockwise triangles.
///
/// ```
/// use carom::DVec2;
/// use carom::mesh::{Color, plane};
///
/// let floor = plane(4, 3, 0.5, DVec2::new(-1.0, 0.75), Color::WHITE);
/// assert_eq!((floor.vertices.len(), floor.indices.len()), (5 * 4, 6 * 4 * 3));
/// assert_eq!(floor.vertices[19].position, DVec2::new(1.0, -0.75));
/// ```
pub fn plane(columns: u16, rows: u16, cell: f64, offset: DVec2, color: Color) -> Mesh {
    let (columns, rows) = (u32::from(columns), u32::from(rows));
    let vertex = |column: u32, row: u32| Vertex {
        position: offset + DVec2::new(f64::from(column), -f64::from(row)) * cell,
        normal: DVec2::ZERO,
        color,
    };
    let two_triangles = |column: u32, row: u32| {
        let top_left = row * (columns + 1) + column;
        let bottom_left = top_left + columns + 1;
        [top_left, top_left + 1, bottom_left, bottom_left, top_left + 1, bottom_left + 1]
    };
    Mesh {
        vertices: (0..=rows).flat_map(|row| (0..=columns).map(move |column| vertex(column, row))).collect(),
        indices: (0..rows).flat_map(|row| (0..columns).flat_map(move |column| two_triangles(column, row))).collect(),
    }
}

/// A regular polygon about the origin, with its first corner along +x. Fewer than 3 `sides` count as 3.
///
/// At `thickness` 0 it is a filled fan: the middle in the `inner` colour, then the corners, clockwise, in `outer`.
/// Otherwise it is an outline: for each corner, a vertex at `radius - thickness / 2` (or the origin, if that is
/// negative) in `inner`, then one at `radius + thickness / 2` in `outer`.
///
/// ```
/// use carom::mesh::{Color, ngon};
///
/// let nut = ngon(6, 2.0, 1.0, Color::WHITE, Color::WHITE);
/// assert_eq!((nut.vertices[0].position.x, nut.vertices[1].position.x), (1.5, 2.5));
/// assert_eq!(nut.indices.len(), 6 * 2 * 3);
/// ```
pub fn ngon(sides: u32, radius: f64, thickness: f64, inner: Color, outer: Color) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.rebuild_as_ngon(sides, radius, thickness, inner, outer);
    mesh
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const INNER: Color = Color::hex(0x112233);

    /// The area of each triangle, positive when it is clockwise.
    fn areas(mesh: &Mesh) -> Vec<f64> {
        mesh.triangles().map(|[a, b, c]| (c.position - a.position).perp_dot(b.position - a.position) / 2.0).collect()
    }

    fn polygon_area(sides: u32, radius: f64) -> f64 {
        f64::from(sides) / 2.0 * radius * radius * libm::sin(std::f64::consts::TAU / f64::from(sides))
    }

    proptest! {
        #[test]
        fn a_plane_is_tiled_clockwise_row_by_row(columns in 1..20_u16, rows in 1..20_u16, cell in 0.1..9.0) {
            let offset = DVec2::new(-3.0, 7.0);
            let mesh = plane(columns, rows, cell, offset, INNER);
            let (columns, rows) = (usize::from(columns), usize::from(rows));
            prop_assert_eq!(mesh.vertices.len(), (columns + 1) * (rows + 1));
            prop_assert_eq!(mesh.indices.len(), 6 * columns * rows);
            prop_assert_eq!(mesh.vertices[1].position, offset + DVec2::X * cell);
            prop_assert_eq!(mesh.vertices[columns + 1].position, offset - DVec2::Y * cell);
            prop_assert!(areas(&mesh).iter().all(|area| (area - cell * cell / 2.0).abs() < 1e-9));
        }

        #[test]
        fn a_fan_covers_the_polygon(sides in 3..500_u32, radius in 0.1..9.0) {
            let mesh = ngon(sides, radius, 0.0, INNER, Color::WHITE);
            let slice = polygon_area(sides, radius) / f64::from(sides);
            prop_assert_eq!(mesh.indices.len(), 3 * sides as usize);
            prop_assert!(areas(&mesh).iter().all(|area| (area - slice).abs() < 1e-9));
            prop_assert_eq!((mesh.vertices[0].color, mesh.vertices[1].color), (INNER, Color::WHITE));
        }

        #[test]
        fn an_outline_lies_between_its_two_radii(sides in 3..500_u32, radius in 1.0..9.0, thickness in 0.1..1.9) {
            let mesh = ngon(sides, radius, thickness, INNER, Color::WHITE);
            let band = polygon_area(sides, radius + thickness / 2.0) - polygon_area(sides, radius - thickness / 2.0);
            prop_assert!(areas(&mesh).iter().all(|&area| area > 0.0));
            prop_assert!((areas(&mesh).iter().sum::<f64>() - band).abs() < 1e-9);
            for vertex in &mesh.vertices {
                let on_the_midline = vertex.position - vertex.normal * thickness / 2.0;
                prop_assert!(on_the_midline.abs_diff_eq(vertex.position.normalize() * radius, 1e-9));
            }
        }
    }
}
