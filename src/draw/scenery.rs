//! What stands in the arena: its edge, reflectors, zones and emitters.

use glam::DVec2;

use super::palette::{self, LayerColors};
use super::{Aabb, Camera, Canvas, Color, Dash, Pen};
use crate::geometry::{Pose, Rectangle, direction};
use crate::scene::{Arena, Edges, Effect, Emitter, Reflector, Zone};
use crate::shape::Contour;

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

/// Follows a contour with `pen`. A pen of no width fills a closed one.
pub(crate) fn trace(canvas: &mut Canvas, contour: &Contour, pen: Pen) {
    match *contour {
        Contour::Circle { center, radius } => canvas.circle(center, radius, pen),
        Contour::Ngon { center, radius, sides, angle } => canvas.ngon(center, radius, Some(sides), angle, pen),
        Contour::Arc { center, radius, angle, span } => canvas.arc(center, radius, angle - span / 2.0, span, pen),
        Contour::Loop(ref corners) if pen.width == 0.0 => canvas.fill(corners.iter().copied(), pen.color),
        Contour::Loop(ref corners) => canvas.outline(corners.iter().copied(), pen),
        Contour::Polyline(ref points) if points.iter().all(|&point| point == points[0]) => {
            canvas.disc(points[0], canvas.camera().units(pen.width / 2.0), pen.color);
        }
        Contour::Polyline(ref points) => canvas.polyline(points.iter().copied(), pen),
    }
}

/// A reflector that is in no run, at `time`.
pub(crate) fn reflector(canvas: &mut Canvas, reflector: &Reflector, time: f64, layers: &LayerColors<'_>, flash: f64) {
    reflector_at(canvas, reflector, reflector.pose(time), layers, flash);
}

/// A reflector whose pivot stands at `pose`. `flash` runs from 0 up to 1, just after a hit.
///
/// One that reflects only some layers has the first one's colour, a dashed face and their names.
pub(super) fn reflector_at(
    canvas: &mut Canvas,
    reflector: &Reflector,
    pose: Pose,
    layers: &LayerColors<'_>,
    flash: f64,
) {
    let (shape, contour, zoom) = (reflector.primitive(), &reflector.contour_at(pose), canvas.camera().zoom);
    let first_layer = reflector.layers.as_deref().and_then(<[String]>::first);
    let tint = reflector
        .layers
        .as_ref()
        .map(|_| first_layer.map_or(palette::MUTED, |name| layers.color(name).unwrap_or(palette::AMBER)));
    let face = Pen::new(tint.unwrap_or(palette::RIM).mixed(Color::WHITE, flash), FACE);
    let light = tint.unwrap_or(palette::GLOW);
    let body = palette::BODY.mixed(light, 0.3 * flash);
    let dash = if tint.is_some() { Dash::Dashed } else { Dash::Solid };
    let width = zoom * shape.stroke_width(reflector.thickness);
    let ornate = 2.0 * shape.reach() * zoom >= ORNAMENTS_FROM;

    if ornate {
        let spread = (2.0 * GLOW_REACH + 2.0 * width).min(width + 2.0 * shape.reach() * zoom);
        trace(canvas, contour, Pen::glow(light.faded(0.3 + 0.5 * flash), spread));
    }
    if width > 3.0 * FACE {
        trace(canvas, contour, face.with_width(width));
        trace(canvas, contour, Pen::new(body, width - 2.0 * FACE));
    } else {
        if width == 0.0 && shape.filled_width().is_some() {
            // What some missiles fly through must not hide what lies in it.
            trace(canvas, contour, Pen::new(tint.map_or(body, |tint| tint.faded(0.1 + 0.15 * flash)), 0.0));
        }
        trace(canvas, contour, face.with_width(width.max(if ornate { FACE } else { 1.0 })).dashed(dash));
    }
    if ornate && reflector.spin != 0.0 {
        spoke(canvas, contour, pose, face);
    }
    if let (Some(names), true) = (&reflector.layers, ornate) {
        let place = label_place(contour, pose, width, canvas.camera());
        canvas.text(names.join(", "), place, LABEL_SIZE, face.color);
    }
}

/// Where a label goes on a contour that is drawn `width` points wide.
fn label_place(contour: &Contour, pose: Pose, width: f64, camera: Camera) -> DVec2 {
    match *contour {
        Contour::Arc { center, radius, angle, .. } => center + direction(angle) * (radius - camera.units(width + 22.0)),
        Contour::Polyline(ref points) => {
            let top = points.iter().copied().max_by(|one, other| one.y.total_cmp(&other.y));
            top.unwrap_or(pose.origin) + DVec2::Y * camera.units(width / 2.0 + 12.0)
        }
        // The middle of a hollow shape belongs to whatever stands in it.
        Contour::Circle { center, radius } | Contour::Ngon { center, radius, .. } if width > 0.0 => {
            center + DVec2::Y * (radius + camera.units(width / 2.0 + 8.0))
        }
        _ => pose.origin,
    }
}

/// The axle of a spinning reflector and, on a circle, a spoke: otherwise its spin would not show.
fn spoke(canvas: &mut Canvas, contour: &Contour, pose: Pose, pen: Pen) {
    canvas.disc(pose.origin, canvas.camera().units(2.5), pen.color);
    if let Contour::Circle { center, radius } = *contour {
        canvas.line(center, center + pose.axis * radius, pen.with_width(1.0).faded(0.5));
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
pub(crate) fn emitter(canvas: &mut Canvas, emitter: &Emitter, layers: &LayerColors<'_>) {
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
