//! Meshes laid bare: their edges, the order of their vertices, and their normals.

use std::collections::BTreeSet;

use super::{Canvas, Color, Pen, palette, sides_for};
use crate::geometry::{Pose, direction};
use crate::mesh::{Mesh, ngon};
use crate::scene::Reflector;
use crate::shape::Contour;

/// Past this many triangles on the screen, the edges would merge; only a note of the counts is drawn.
const MAX_TRIANGLES: usize = 24_000;
/// The least distance in points between two numbered vertices.
const NUMBER_GAP: f64 = 24.0;
const NORMAL_LENGTH: f64 = 16.0;

/// The N-gon that draws a circle, ring or polygon at `pose` and at this zoom, with its inner and outer colours.
pub(crate) fn mesh_of(reflector: &Reflector, pose: Pose, zoom: f64, [inner, outer]: [Color; 2]) -> Option<Mesh> {
    let (center, radius, sides, angle) = match reflector.contour_at(pose) {
        Contour::Circle { center, radius } => (center, radius, sides_for(radius * zoom), 0.0),
        Contour::Ngon { center, radius, sides, angle } => (center, radius, sides, angle),
        _ => return None,
    };
    let (mut mesh, turn) = (ngon(sides, radius, reflector.thickness, inner, outer), direction(angle));
    for vertex in &mut mesh.vertices {
        (vertex.position, vertex.normal) = (center + turn.rotate(vertex.position), turn.rotate(vertex.normal));
    }
    Some(mesh)
}

/// Draws each edge of `mesh` with `pen`, each normal, and as many vertex numbers as there is room for.
pub(crate) fn draw(canvas: &mut Canvas, mesh: &Mesh, pen: Pen) {
    let (camera, view) = (canvas.camera(), canvas.camera().visible());
    let position = |index: u32| mesh.vertices[index as usize].position;
    let edges_of = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to)));
    let shows = |&(from, to): &(u32, u32)| view.clip(position(from), position(to)).is_some();
    let showing = mesh.indices.as_chunks().0.iter().map(edges_of).filter(|edges| edges.iter().any(shows));
    let showing: Vec<_> = showing.take(MAX_TRIANGLES + 1).collect();
    if showing.len() > MAX_TRIANGLES {
        let note = format!("{} triangles: zoom in to see their edges", mesh.indices.len() / 3);
        return canvas.text(note, camera.center.with_y(view.max.y - camera.units(20.0)), 14.0, palette::MUTED);
    }
    let mut edges = showing.into_flattened();
    edges.sort_unstable();
    edges.dedup();
    for (from, to) in edges {
        canvas.line(position(from), position(to), pen);
    }

    let mut taken = BTreeSet::new();
    let crowded =
        mesh.triangles().next().is_some_and(|[a, b, _]| a.position.distance(b.position) < camera.units(NUMBER_GAP));
    for (index, vertex) in mesh.vertices.iter().enumerate().filter(|(_, vertex)| view.contains(vertex.position)) {
        let normal = vertex.normal * camera.units(NORMAL_LENGTH);
        canvas.line(vertex.position, vertex.position + normal, Pen::new(palette::GREEN.faded(0.7), 1.0));
        let offset = if normal == glam::DVec2::ZERO { direction(-35.0) * camera.units(14.0) } else { normal * 1.6 };
        let square = ((vertex.position + offset) / camera.units(NUMBER_GAP)).floor();
        if (!crowded || index == 0) && taken.insert([square.x as i64, square.y as i64]) {
            canvas.text(index.to_string(), vertex.position + offset, 10.0, palette::MUTED);
        }
    }
}
