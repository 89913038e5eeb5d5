//! The counts that zones and whole scenes show.

use glam::DVec2;

use super::{Aabb, Canvas, palette};
use crate::geometry::direction;
use crate::world::{Object, World};

/// So many counting zones are a histogram, and get bars.
const BARS_FROM: usize = 3;
/// Smaller text, in points, could not be read.
const MIN_TEXT: f64 = 7.0;

/// Each counting zone's count and, in a histogram, a bar from its bottom that is full for the greatest count.
pub(super) fn zones(canvas: &mut Canvas, world: &World) {
    let counting = world.scene().zones.iter().zip(0..).filter(|(zone, _)| zone.counter);
    let counts: Vec<_> = counting.map(|(zone, index)| (zone, world.count(Object::Zone(index)))).collect();
    // The floor keeps the first few arrivals from filling their bars.
    let greatest = counts.iter().map(|&(_, count)| count).fold(10, u32::max);
    let digits = f64::from(greatest.ilog10() + 1);
    for &(zone, count) in &counts {
        let extent = zone.extent();
        let on_screen = extent * canvas.camera().zoom;
        let size = (1.5 * on_screen.x / digits).min(0.8 * on_screen.y).min(20.0);
        let place = |local: DVec2| zone.center + direction(zone.angle).rotate(local);
        let mut label = DVec2::ZERO;
        if counts.len() >= BARS_FROM && extent.y > extent.x {
            let (headroom, min) = (canvas.camera().units(1.4 * size), -extent / 2.0);
            let top = min.y + (extent.y - headroom).max(0.0) * f64::from(count) / f64::from(greatest);
            canvas.fill(Aabb { min, max: DVec2::new(-min.x, top) }.corners().map(place), palette::GREEN.faded(0.5));
            label.y = top + headroom / 2.0;
        }
        if size >= MIN_TEXT {
            canvas.text(count.to_string(), place(label), size, palette::TEXT);
        }
    }
}

/// A scene's total, at the top of its arena.
pub(super) fn total(canvas: &mut Canvas, arena: Aabb, count: u64) {
    let (camera, visible) = (canvas.camera(), canvas.camera().visible());
    let size = (0.085 * (arena.size().y * camera.zoom).min(camera.viewport.size().y)).clamp(14.0, 64.0);
    let place = DVec2::new(arena.center().x, arena.max.y.min(visible.max.y) - camera.units(0.8 * size));
    canvas.text(count.to_string(), place, size, palette::TEXT.faded(0.9));
}
