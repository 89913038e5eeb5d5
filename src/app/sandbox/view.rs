//! The camera, which keeps the arena fitted until the player pans or zooms.

use glam::DVec2;

use crate::app::Input;
use crate::draw::{Aabb, Camera};
use crate::scene::Arena;

/// How small the arena may be drawn, as a share of its fitted size.
const SMALLEST: f64 = 0.02;

pub(super) struct View {
    pub camera: Camera,
    fitted_zoom: f64,
    steered: bool,
    /// What to bring into view once the viewport is known.
    wanted: Option<Aabb>,
}

impl View {
    pub fn new(arena: &Arena) -> Self {
        let camera = Camera::fitting_arena(arena, Aabb::of_size(DVec2::ONE));
        Self { camera, fitted_zoom: camera.zoom, steered: false, wanted: None }
    }

    /// Moves into the part of the window that the panels have left.
    pub fn frame(&mut self, arena: &Arena, viewport: Aabb) {
        let fitted = Camera::fitting_arena(arena, viewport);
        self.fitted_zoom = fitted.zoom;
        if let Some(wanted) = self.wanted.take() {
            (self.camera, self.steered) = (Camera::fitting(wanted, viewport), true);
            // With a margin, a view would grow each time that it was stored and shown again.
            self.camera.zoom_at(viewport.center(), (self.camera.visible().size() / wanted.size()).min_element());
        }
        self.camera = if self.steered { Camera { viewport, ..self.camera } } else { fitted };
    }

    /// A camera under which the arena fills the whole viewport.
    pub fn covering(&self, arena: &Arena) -> Camera {
        let viewport = self.camera.viewport;
        Camera { center: DVec2::ZERO, zoom: 1.04 * (viewport.size() / arena.size).max_element(), viewport }
    }

    /// Brings a part of the world into view, or with `None` the whole arena.
    pub fn show(&mut self, part: Option<Aabb>) {
        (self.steered, self.wanted) = (false, part);
    }

    /// The part of the world in view, if the player has chosen it.
    pub fn shown(&self) -> Option<Aabb> {
        self.wanted.or(self.steered.then(|| self.camera.visible()))
    }

    pub fn navigate(&mut self, input: &Input) {
        let least = self.camera.zoom.min(SMALLEST * self.fitted_zoom);
        self.steered |= input.navigate(&mut self.camera);
        // The arena must not shrink to a speck that cannot be found again.
        if self.camera.zoom < least {
            let anchor = input.pointer.unwrap_or(self.camera.viewport.center());
            self.camera.zoom_at(anchor, least / self.camera.zoom);
        }
    }

    /// The width of a point on the screen, in world units.
    pub fn pixel(&self) -> f64 {
        self.camera.units(1.0)
    }
}
