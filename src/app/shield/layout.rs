//! Where the field and the figures go. Nothing is a panel, so a thumb can play anywhere on the screen.

use egui::{Context, Rect, vec2};
use glam::DVec2;

use crate::app::device::{Device, FINGER};
use crate::app::screen::bounds;
use crate::draw::{Aabb, Camera, Canvas};
use crate::game::shield::ARENA;

/// The height of a strip above or below the field, and the width of a gutter beside it.
const STRIP: f32 = FINGER + 8.0;
const GUTTER: f32 = 92.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// One strip, above the field.
    Roomy,
    /// The field stands on end, between two strips.
    Upright,
    /// The field has the whole height, between two gutters.
    Low,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub arrangement: Arrangement,
    pub device: Device,
    field: Rect,
}

impl Default for Layout {
    fn default() -> Self {
        let device = Device { is_compact: false, is_upright: false, is_touch: false };
        Self::new(device, Rect::from_min_size(egui::Pos2::ZERO, vec2(1280.0, 720.0)))
    }
}

impl Layout {
    pub fn of(context: &Context) -> Self {
        Self::new(Device::of(context), context.screen_rect())
    }

    pub fn new(device: Device, screen: Rect) -> Self {
        let (arrangement, field) = match device {
            Device { is_upright: true, .. } => (Arrangement::Upright, screen.shrink2(vec2(0.0, STRIP))),
            Device { is_compact: true, .. } => (Arrangement::Low, screen.shrink2(vec2(GUTTER, 0.0))),
            _ => (Arrangement::Roomy, screen.with_min_y(screen.min.y + STRIP - 12.0)),
        };
        Self { arrangement, device, field }
    }

    pub fn is_turned(self) -> bool {
        self.arrangement == Arrangement::Upright
    }

    /// The camera that the field is drawn through, before it is [stood up](Self::stand).
    pub fn camera(self) -> Camera {
        let viewport = bounds(self.field);
        Camera::fitting(
            Aabb::centered(DVec2::ZERO, ARENA),
            Aabb::centered(viewport.center(), self.turn(viewport.size()).abs()),
        )
    }

    pub fn stand(self, canvas: Canvas) -> Canvas {
        if self.is_turned() { canvas.turned() } else { canvas }
    }

    /// Where a place in the game is on the canvas, once that has been stood up.
    pub fn turn(self, place: DVec2) -> DVec2 {
        if self.is_turned() { place.perp() } else { place }
    }

    /// The way in the game that looks like `way` on the screen, where y is down.
    pub fn way_in_game(self, way: DVec2) -> DVec2 {
        let way = way.with_y(-way.y);
        if self.is_turned() { -way.perp() } else { way }
    }
}
