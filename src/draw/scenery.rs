//! What stands in the arena: its edge, reflectors, zones and emitters.

use glam::DVec2;

use super::palette::{self, Layers};
use super::{Aabb, Canvas, Color, Dash, Pen};
use crate::geometry::{Rectangle, direction};
use crate::scene::{Arena, Edges, Effect, Emitter, Reflector, Shape, Zone};

/// The width of a reflector's face, in points.
const FACE: f64 = 1.6;
/// How far a reflector's light reaches, in points.
const GLOW_REACH: f64 = 16.0;
/// A shape narrower than this many points gets no light, label or other ornament.
const ORNAMENTS_FROM: f64 = 14.0;
const LABEL_SIZE: f64 = 12.0;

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

/// Follows a shape's outline, or the middle of its thickness, with `pen`. A pen of no width fills a closed shape.
pub(crate) fn trace(canvas: &mut Canvas, shape: Shape, pen: Pen) {
    match shape {
        Shape::Circle { center, radius } => canvas.circle(center, radius, pen),
        Shape::Polygon { center, radius, sides, angle } => canvas.ngon(center, radius, Some(sides), angle, pen),
        Shape::Box { center, size, angle } => match Rectangle::new(center, size, angle).corners() {
            corners if pen.width == 0.0 => canvas.fill(corners, pen.color),
            corners => canvas.outline(corners, pen),
        },
        Shape::Wall { from, to } if from == to => canvas.disc(from, canvas.camera().units(pen.width / 2.0), pen.color),
        Shape::Wall { from, to } => canvas.line(from, to, pen),
        Shape::Arc { center, radius, angle, span } => canvas.arc(center, radius, angle - span / 2.0, span, pen),
    }
}

/// A reflector at `time`. `flash` runs from 0 up to 1, just after a hit.
///
/// One that reflects only some layers has the first one's colour, a dashed face and their names.
pub(crate) fn reflector(canvas: &mut Canvas, reflector: &Reflector, time: f64, layers: &Layers<'_>, flash: f64) {
    let (shape, zoom) = (reflector.shape_at(time), canvas.camera().zoom);
    let first_layer = reflector.layers.as_deref().and_then(<[String]>::first);
    let tint = reflector
        .layers
        .as_ref()
        .map(|_| first_layer.map_or(palette::MUTED, |name| layers.color(name).unwrap_or(palette::AMBER)));
    let face = Pen::new(tint.unwrap_or(palette::RIM).mixed(Color::WHITE, flash), FACE);
    let light = tint.unwrap_or(palette::GLOW);
    let body = palette::BODY.mixed(light, 0.3 * flash);
    let dash = if tint.is_some() { Dash::Dashed } else { Dash::Solid };
    let width = zoom
        * match shape {
            // A polygon's thickness is measured at its corners.
            Shape::Polygon { sides, .. } => reflector.thickness * direction(180.0 / f64::from(sides)).x,
            _ => reflector.thickness,
        };
    let ornate = 2.0 * reach(shape) * zoom >= ORNAMENTS_FROM;

    if ornate {
        let spread = (2.0 * GLOW_REACH + 2.0 * width).min(width + 2.0 * reach(shape) * zoom);
        trace(canvas, shape, Pen::glow(light.faded(0.3 + 0.5 * flash), spread));
    }
    if width > 3.0 * FACE {
        trace(canvas, shape, face.with_width(width));
        trace(canvas, shape, Pen::new(body, width - 2.0 * FACE));
    } else {
        if width == 0.0 && !matches!(shape, Shape::Wall { .. } | Shape::Arc { .. }) {
            // What some missiles fly through must not hide what lies in it.
            trace(canvas, shape, Pen::new(tint.map_or(body, |tint| tint.faded(0.1 + 0.15 * flash)), 0.0));
        }
        trace(canvas, shape, face.with_width(width.max(if ornate { FACE } else { 1.0 })).dashed(dash));
    }
    if ornate && reflector.spin != 0.0 {
        spoke(canvas, reflector, time, face);
    }
    if let (Some(names), true) = (&reflector.layers, ornate) {
        let place = match shape {
            Shape::Arc { center, radius, angle, .. } => {
                center + direction(angle) * (radius - canvas.camera().units(width + 22.0))
            }
            Shape::Wall { from, to } => {
                DVec2::select(glam::BVec2::splat(from.y > to.y), from, to) + DVec2::Y * (width / 2.0 + 12.0) / zoom
            }
            // The middle of a hollow shape belongs to whatever stands in it.
            Shape::Circle { center, radius } | Shape::Polygon { center, radius, .. } if width > 0.0 => {
                center + DVec2::Y * (radius + canvas.camera().units(width / 2.0 + 8.0))
            }
            _ => shape.pivot(),
        };
        canvas.text(names.join(", "), place, LABEL_SIZE, face.color);
    }
}

/// The axle of a spinning reflector and, on a circle, a spoke: otherwise its spin would not show.
fn spoke(canvas: &mut Canvas, reflector: &Reflector, time: f64, pen: Pen) {
    let pose = reflector.pose(time);
    canvas.disc(pose.origin, canvas.camera().units(2.5), pen.color);
    if let Shape::Circle { radius, .. } = reflector.shape {
        canvas.line(pose.origin, pose.to_world(DVec2::X * radius), pen.with_width(1.0).faded(0.5));
    }
}

/// How far a shape's outline gets from its pivot.
fn reach(shape: Shape) -> f64 {
    match shape {
        Shape::Circle { radius, .. } | Shape::Polygon { radius, .. } | Shape::Arc { radius, .. } => radius,
        Shape::Box { size, .. } => size.length() / 2.0,
        Shape::Wall { from, to } => from.distance(to) / 2.0,
    }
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
    let rectangle = zone.rectangle();
    if lit > 0.0 {
        canvas.outline(rectangle.corners(), Pen::glow(color.faded(0.5 * lit), 2.0 * GLOW_REACH));
    }
    canvas.fill(rectangle.corners(), color.faded(0.07 + 0.22 * lit));
    if zone.effect == Effect::Absorb {
        hatch(canvas, &rectangle, Pen::new(color.faded(0.28), 1.0));
    }
    let dash = if lit > 0.5 { Dash::Solid } else { dash };
    canvas.outline(rectangle.corners(), Pen::new(color.faded(0.7 + 0.3 * lit), 1.3 + lit).dashed(dash));

    let halo = rectangle.halo(zone.slack());
    if halo.max_element() * canvas.camera().zoom >= 2.0 {
        // Past a corner both excesses count, so the halo is an octagon.
        let half = zone.size / 2.0;
        let quarter = [half + halo.with_y(0.0), half + halo.with_x(0.0)];
        let signs = [(1.0, 1.0, 0), (-1.0, 1.0, 1), (-1.0, -1.0, 0), (1.0, -1.0, 1)];
        let octagon = signs
            .into_iter()
            .flat_map(|(x, y, first)| [quarter[first], quarter[1 - first]].map(|corner| corner * DVec2::new(x, y)));
        let octagon: Vec<DVec2> = octagon.map(|corner| zone.center + rectangle.axis.rotate(corner)).collect();
        canvas.fill(octagon.iter().copied(), color.faded(0.03 + 0.1 * lit));
        canvas.outline(octagon, Pen::new(color.faded(0.6 + 0.4 * lit), 1.3).dashed(Dash::Dotted));
    }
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

/// An emitter: its muzzle, the fan of its spread, and a pointer along its heading.
pub(crate) fn emitter(canvas: &mut Canvas, emitter: &Emitter, layers: &Layers<'_>) {
    let color = layers.color(&emitter.layer).unwrap_or(palette::MUTED);
    let (at, size) = (emitter.position, canvas.camera().units(9.0));
    let (ahead, pen) = (direction(emitter.angle), Pen::new(color, 1.4));
    let half_muzzle = ahead.perp() * (emitter.width / 2.0);
    canvas.line(at - half_muzzle, at + half_muzzle, pen.faded(0.7));
    canvas.disc(at, size, palette::BODY);
    canvas.circle(at, size, pen);
    canvas.ngon(at, 0.55 * size, Some(3), emitter.angle, pen.with_width(0.0));
    if emitter.spread.abs() >= 5.0 {
        canvas.arc(at, 1.6 * size, emitter.angle - emitter.spread / 2.0, emitter.spread, pen.faded(0.6));
    }
}
