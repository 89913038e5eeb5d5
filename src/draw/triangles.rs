//! A mesh on the screen.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::Color;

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

impl Triangles {
    /// Adds a mesh whose indices count from its own first corner.
    pub(super) fn add(&mut self, corners: impl IntoIterator<Item = Corner>, indices: impl IntoIterator<Item = u32>) {
        let first = self.corners.len() as u32;
        self.corners.extend(corners);
        self.indices.extend(indices.into_iter().map(|index| first + index));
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
}
