//! What stands in the arena: its edge, reflectors, zones and emitters.

use glam::DVec2;

use super::palette::{self, LayerColors};
pub(crate) use super::reflector::trace;
use super::reflector::{self, Condition, FACE, GLOW_REACH};
use super::{Aabb, Canvas, Color, Dash, Pen};
use crate::geometry::{Rectangle, Region, direction};
use crate::scene::{Arena, Edges, Effect, Emitter, Reflector, Zone};
use crate::shape::Contour;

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
    };
    reflector::draw(canvas, reflector, condition, layers);
}

/// A zone: green and dashed if it watches, red and hatched if it absorbs. `lit` runs from 0 up to 1, while it holds a
/// missile. A tolerance wide enough to see is drawn as a dotted halo.
pub(crate) fn zone(canvas: &mut Canvas, zone: &Zone, lit: f64) {
    if let Some(role) = zone.role {
        return super::level::mark(canvas, zone, role, lit);
    }
    let (color, dash) = match zone.effect {
        Effect::Watch => (palette::GREEN, Dash::Dashed),
        Effect::Absorb => (palette::RED, Dash::Solid),
    };
    let contour = &zone.contour();
    if zone.counter && zone.effect == Effect::Watch {
        // It stays quiet, so that its count and bar stand out.
        trace(canvas, contour, Pen::new(color.faded(0.05 + 0.05 * lit), 0.0));
        return trace(canvas, contour, Pen::new(color.faded(0.25), 1.0));
    }
    if lit > 0.0 {
        trace(canvas, contour, Pen::glow(color.faded(0.5 * lit), 2.0 * GLOW_REACH));
    }
    trace(canvas, contour, Pen::new(color.faded(0.07 + 0.22 * lit), 0.0));
    match (zone.effect, zone.region()) {
        (Effect::Watch, _) => {}
        (Effect::Absorb, Region::Rectangle(rectangle)) => hatch(canvas, &rectangle, Pen::new(color.faded(0.28), 1.0)),
        (Effect::Absorb, Region::Disc { center, radius }) => canvas.disc(center, 0.85 * radius, Color::hex(0)),
    }
    let dash = if lit > 0.5 { Dash::Solid } else { dash };
    trace(canvas, contour, Pen::new(color.faded(0.7 + 0.3 * lit), 1.3 + lit).dashed(dash));
    if let Some(halo) = &halo(zone, canvas.camera().units(2.0)) {
        trace(canvas, halo, Pen::new(color.faded(0.03 + 0.1 * lit), 0.0));
        trace(canvas, halo, Pen::new(color.faded(0.6 + 0.4 * lit), 1.3).dashed(Dash::Dotted));
    }
}

/// The edge of what a zone's tolerance lets in, if that is at `least` so far beyond its own.
fn halo(zone: &Zone, least: f64) -> Option<Contour> {
    if let Some(own) = zone.radius {
        let radius = zone.region().reach(zone.slack());
        return (radius - own >= least).then_some(Contour::Circle { center: zone.center, radius });
    }
    let rectangle = zone.rectangle();
    let halo = rectangle.halo(zone.slack());
    (halo.max_element() >= least).then(|| {
        // Past a corner both excesses count, so the halo is an octagon.
        let half = zone.size / 2.0;
        let quarter = [half + halo.with_y(0.0), half + halo.with_x(0.0)];
        let signs = [(1.0, 1.0, 0), (-1.0, 1.0, 1), (-1.0, -1.0, 0), (1.0, -1.0, 1)];
        let octagon = signs
            .into_iter()
            .flat_map(|(x, y, first)| [quarter[first], quarter[1 - first]].map(|corner| corner * DVec2::new(x, y)));
        Contour::Loop(octagon.map(|corner| zone.center + rectangle.axis.rotate(corner)).collect())
    })
}

/// Diagonal lines across a rectangle.
fn hatch(canvas: &mut Canvas, rectangle: &Rectangle, pen: Pen) {
    const MAX_LINES: f64 = 120.0;
    let (inside, extent) = (Aabb::centered(DVec2::ZERO, rectangle.size), rectangle.size.element_sum());
    let lines = (extent / canvas.camera().units(12.0)).ceil().min(MAX_LINES);
    for line in 0..lines as u32 {
        let from = DVec2::new(inside.max.x - extent * (f64::from(line) + 0.5) / lines, inside.min.y);
        let to = from + rectangle.size.y;
        if let Some((enter, leave)) = inside.clip(from, to) {
            canvas.polyline(
                [enter, leave].map(|share| rectangle.center + rectangle.axis.rotate(from.lerp(to, share))),
                pen,
            );
        }
    }
}

/// An emitter: its muzzle, the fan of its spread, and a pointer along its heading. It dims after its last volley.
pub(crate) fn emitter(canvas: &mut Canvas, emitter: &Emitter, time: f64, layers: &LayerColors<'_>) {
    let idle = time - emitter.delay - f64::from(emitter.volleys.saturating_sub(1)) * emitter.interval;
    let strength = (1.5 - idle / 2.0).clamp(0.3, 1.0);
    let color = layers.color(&emitter.layer).unwrap_or(palette::MUTED).faded(strength);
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
