//! What stands in the arena: its edge, reflectors, zones and emitters.

use super::palette::{self, LayerColors};
pub(crate) use super::reflector::trace;
use super::reflector::{self, Condition, FACE, GLOW_REACH};
use super::{Canvas, Dash, Pen};
use crate::geometry::direction;
use crate::scene::{Arena, Edges, Emitter, Reflector, Zone};

pub(super) fn edge(canvas: &mut Canvas, arena: &Arena) {
    let corners = arena.bounds().corners();
    match arena.edges {
        Edges::Bounce => {
            canvas.outline(corners, Pen::glow(palette::GLOW.faded(0.16), 2.0 * GLOW_REACH));
            canvas.outline(corners, Pen::new(palette::EDGE, FACE));
        }
        Edges::Open => canvas.outline(corners, Pen::new(palette::EDGE.faded(0.6), 1.0).dashed(Dash::Dashed)),
    }
}

/// A reflector that is in no run, at `time`. `flash` runs from 0 up to 1, just after a hit.
pub(crate) fn reflector(canvas: &mut Canvas, reflector: &Reflector, time: f64, layers: &LayerColors<'_>, flash: f64) {
    let condition = Condition {
        index: 0,
        pose: reflector.pose(time),
        path_origin: reflector.pivot(),
        flash,
        count: 0,
        since_hit: f64::INFINITY,
        is_on_a_board: false,
        is_off: reflector.off,
        is_played: false,
    };
    reflector::draw(canvas, reflector, condition, layers);
}

/// A zone that is in no run. `lit` runs from 0 up to 1, while it holds a missile.
pub(crate) fn zone(canvas: &mut Canvas, zone: &Zone, lit: f64) {
    super::zone::draw(canvas, zone, super::zone::Condition { lit, is_off: zone.off, ..Default::default() });
}

/// An emitter: its muzzle, the fan of its spread, and a pointer along its heading. It dims after its last volley,
/// unless reactions may fire it.
pub(crate) fn emitter(canvas: &mut Canvas, emitter: &Emitter, time: f64, layers: &LayerColors<'_>) {
    let idle = time - emitter.delay - f64::from(emitter.volleys.saturating_sub(1)) * emitter.interval;
    let strength = if emitter.name.is_empty() { (1.5 - idle / 2.0).clamp(0.3, 1.0) } else { 0.8 };
    let color =
        emitter.color.map(palette::ink).or(layers.color(&emitter.layer)).unwrap_or(palette::MUTED).faded(strength);
    let (at, size) = (emitter.position, canvas.camera().units(9.0));
    let (ahead, pen) = (direction(emitter.angle), Pen::new(color, 1.4));
    let half_muzzle = ahead.perp() * (emitter.width / 2.0);
    canvas.line(at - half_muzzle, at + half_muzzle, pen.faded(0.7));
    canvas.disc(at, size, palette::BODY.faded(strength));
    canvas.circle(at, size, pen);
    canvas.ngon(at, 0.55 * size, Some(3), emitter.angle, pen.with_width(0.0));
    if emitter.spread.abs() >= 5.0 {
        canvas.arc(at, 1.6 * size, emitter.angle - emitter.spread / 2.0, emitter.spread, pen.faded(0.6));
    }
}
