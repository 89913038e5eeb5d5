//! The lines and points that the ruler and the protractor snap to.

use glam::DVec2;

use crate::editor::{Ruler, Snap};
use crate::geometry::{Rectangle, direction};
use crate::scene::Shape;
use crate::world::World;

pub(in crate::app::sandbox) struct Guides {
    /// The legs of missiles' paths first, and then the straight edges of the scene.
    lines: Vec<[DVec2; 2]>,
    legs: usize,
    centers: Vec<DVec2>,
    grid: Snap,
    pub reach: f64,
}

impl Guides {
    pub fn new(world: &World, legs: impl Iterator<Item = [DVec2; 2]>, grid: Snap, reach: f64) -> Self {
        let scene = world.scene();
        let mut lines: Vec<_> = legs.collect();
        let legs = lines.len();
        let shapes: Vec<_> = scene.reflectors.iter().map(|solid| solid.shape_at(world.time())).collect();
        lines.extend(shapes.iter().flat_map(|&shape| edges(shape)));
        lines.extend(scene.zones.iter().flat_map(|zone| around(&zone.rectangle().corners())));
        lines.extend(around(&scene.arena.bounds().corners()));
        let centers = shapes.iter().map(Shape::pivot).chain(scene.zones.iter().map(|zone| zone.center)).collect();
        Self { lines, legs, centers, grid, reach }
    }

    /// The nearest corner or centre within reach, or else the nearest point of a line, or else of the grid.
    pub fn snap(&self, point: DVec2) -> DVec2 {
        let spots = self.lines.iter().flatten().chain(&self.centers).map(|&spot| [spot, spot]);
        Ruler::nearest_segment(spots, point, self.reach)
            .or_else(|| Ruler::nearest_segment(self.lines.iter().copied(), point, self.reach))
            .map_or_else(|| self.grid.point(point), |(_, nearest)| nearest)
    }

    /// The line within reach of `point`, and whether it is a leg of a missile's path.
    pub fn line_at(&self, point: DVec2) -> Option<([DVec2; 2], bool)> {
        let (index, _) = Ruler::nearest_segment(self.lines.iter().copied(), point, self.reach)?;
        Some((self.lines[index], index < self.legs))
    }
}

fn edges(shape: Shape) -> Vec<[DVec2; 2]> {
    match shape {
        Shape::Wall { from, to } => vec![[from, to]],
        Shape::Box { center, size, angle } => around(&Rectangle::new(center, size, angle).corners()),
        Shape::Polygon { center, radius, sides, angle } => {
            let vertex = |index| center + direction(angle + 360.0 * f64::from(index) / f64::from(sides)) * radius;
            around(&(0..sides).map(vertex).collect::<Vec<_>>())
        }
        Shape::Circle { .. } | Shape::Arc { .. } => Vec::new(),
    }
}

fn around(corners: &[DVec2]) -> Vec<[DVec2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).collect()
}
