//! How the arena sits in the window. On an upright screen a wide one stands on end, unless things fall in it.

use glam::{DVec2, Vec2Swizzles};

use crate::app::{InputEvent, hud};
use crate::draw::{Aabb, Camera};
use crate::scene::Scene;

/// An arena is turned only if that makes it this much larger.
const WORTH_TURNING: f64 = 1.2;

#[derive(Clone, Copy)]
pub struct Framing {
    /// Of the picture before it is turned.
    pub camera: Camera,
    pub is_turned: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self { camera: hud::blank().camera(), is_turned: false }
    }
}

impl Framing {
    pub fn new(scene: &Scene, viewport: Aabb) -> Self {
        let [level, turned] = [viewport.size(), viewport.size().yx()]
            .map(|size| Camera::fitting_arena(&scene.arena, Aabb::centered(viewport.center(), size)));
        let is_upright = viewport.size().y > viewport.size().x;
        let is_turned = is_upright && scene.gravity == DVec2::ZERO && turned.zoom > WORTH_TURNING * level.zoom;
        Self { camera: if is_turned { turned } else { level }, is_turned }
    }

    /// An event with its place as [`camera`](Self::camera) knows it.
    pub fn unturn(self, event: &InputEvent) -> InputEvent {
        let (mut event, middle) = (event.clone(), self.camera.viewport.center());
        if let InputEvent::Pressed { at, .. } | InputEvent::Moved { at, .. } | InputEvent::Released { at, .. } =
            &mut event
            && self.is_turned
        {
            *at = middle + (*at - middle).perp();
        }
        event
    }

    /// The direction in the world that looks like `seen`, whose y is up.
    pub fn direction(self, seen: DVec2) -> DVec2 {
        if self.is_turned { -seen.perp() } else { seen }
    }
}
