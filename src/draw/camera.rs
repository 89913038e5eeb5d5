//! Between the world (units, y up) and the screen (points from the top left, y down).

use glam::DVec2;

use crate::geometry::Aabb;
use crate::scene::Arena;

const FLIP_Y: DVec2 = DVec2::new(1.0, -1.0);

/// Which part of the world shows in which part of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The place in the world that is in the middle of the viewport.
    pub center: DVec2,
    /// Points to a unit.
    pub zoom: f64,
    /// In points.
    pub viewport: Aabb,
}

impl Camera {
    /// Wide enough for any scene that the format allows, and narrow enough that nothing overflows.
    const ZOOM_RANGE: (f64, f64) = (1e-10, 1e10);
    /// The share of the viewport that a fitted view leaves empty.
    const MARGIN: f64 = 0.05;

    /// Shows all of `world`, with a small margin.
    pub fn fitting(world: Aabb, viewport: Aabb) -> Self {
        let zoom = (viewport.size() / world.size()).min_element() * (1.0 - Self::MARGIN);
        Self { center: world.center(), zoom: zoom.max(Self::ZOOM_RANGE.0).min(Self::ZOOM_RANGE.1), viewport }
    }

    pub fn fitting_arena(arena: &Arena, viewport: Aabb) -> Self {
        Self::fitting(arena.bounds(), viewport)
    }

    #[inline]
    pub fn to_screen(self, world: DVec2) -> DVec2 {
        self.viewport.center() + (world - self.center) * FLIP_Y * self.zoom
    }

    pub fn to_world(self, screen: DVec2) -> DVec2 {
        self.center + (screen - self.viewport.center()) * FLIP_Y / self.zoom
    }

    /// The length in the world of so many points on the screen.
    pub fn units(self, points: f64) -> f64 {
        points / self.zoom
    }

    /// The part of the world that shows.
    pub fn visible(self) -> Aabb {
        Aabb::centered(self.center, self.viewport.size() / self.zoom)
    }

    /// Slides the picture by `shift` points.
    pub fn pan(&mut self, shift: DVec2) {
        self.center -= shift * FLIP_Y / self.zoom;
    }

    /// Magnifies by `factor`, keeping what is at the screen point `anchor` there.
    pub fn zoom_at(&mut self, anchor: DVec2, factor: f64) {
        let held = self.to_world(anchor);
        self.zoom = (self.zoom * factor).clamp(Self::ZOOM_RANGE.0, Self::ZOOM_RANGE.1);
        self.center += held - self.to_world(anchor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera() -> Camera {
        let viewport = Aabb { min: DVec2::new(100.0, 40.0), max: DVec2::new(900.0, 640.0) };
        Camera::fitting(Aabb::centered(DVec2::ZERO, DVec2::new(32.0, 18.0)), viewport)
    }

    #[test]
    fn a_fitted_arena_is_centred_whole_and_has_y_up() {
        assert_eq!(camera().to_screen(DVec2::ZERO), DVec2::new(500.0, 340.0));
        let top_right = camera().to_screen(DVec2::new(16.0, 9.0));
        assert!(camera().viewport.contains(top_right) && top_right.x > 860.0 && top_right.y < 340.0);
    }

    #[test]
    fn zooming_holds_the_anchor_and_panning_carries_it() {
        let (mut camera, anchor, shift) = (camera(), DVec2::new(220.0, 90.0), DVec2::new(30.0, -12.0));
        let held = camera.to_world(anchor);
        camera.zoom_at(anchor, 3.7);
        camera.pan(shift);
        assert!(camera.to_screen(held).abs_diff_eq(anchor + shift, 1e-9));
    }
}
