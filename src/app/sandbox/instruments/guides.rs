//! The lines and points that the ruler and the protractor snap to.

use glam::DVec2;

use crate::editor::{Ruler, Snap};
use crate::shape::Contour;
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
        let mut centers = Vec::new();
        for (reflector, index) in scene.reflectors.iter().zip(0..) {
            let pose = world.pose(index, world.time());
            lines.extend(reflector.contour_at(pose).edges());
            centers.push(pose.origin);
        }
        lines.extend(scene.zones.iter().flat_map(|zone| zone.contour().edges()));
        lines.extend(Contour::Loop(scene.arena.bounds().corners().into()).edges());
        centers.extend(scene.zones.iter().map(|zone| zone.center));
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
