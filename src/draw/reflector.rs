//! A reflector. What it does shows in its marks as well as in its colour: a bumper has a second rim, a one-way wall
//! has arrows, a face that steers has a fan of whiskers, a path is dotted, and one that breaks has a tinted body and
//! cracks.

use glam::DVec2;

use super::breakage::{Brittle, SHATTER_SECONDS};
use super::palette::{self, LayerColors};
use super::{Camera, Canvas, Color, Dash, Pen};
use crate::game::cascade::Peg;
use crate::geometry::{Pose, direction};
use crate::scene::Reflector;
use crate::shape::Contour;

/// The width of a reflector's face, in points.
pub(super) const FACE: f64 = 1.6;
/// How far a reflector's light reaches, in points.
pub(super) const GLOW_REACH: f64 = 16.0;
/// A shape narrower than this many points gets no light, label or other ornament.
const ORNAMENTS_FROM: f64 = 14.0;
/// Corners closer than this many points are drawn as one.
const FINEST_DETAIL: f64 = 0.5;
const LABEL_SIZE: f64 = 12.0;
/// The size and spacing of a one-way wall's arrows, in points.
const ARROW: f64 = 5.0;
const ARROW_GAP: f64 = 26.0;
/// The length and the least spacing of a steering face's whiskers, in points.
const WHISKER: f64 = 9.0;
const WHISKER_GAP: f64 = 13.0;
const MAX_WHISKERS: f64 = 15.0;
/// How far a thin bumper's second rim stands off, in points.
const RIM_GAP: f64 = 3.5;
/// A path with more stops than this is drawn as a bare line.
const MAX_MARKED_STOPS: usize = 40;

/// What a run has done to a reflector.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    pub index: u32,
    /// Where its pivot stands.
    pub pose: Pose,
    /// Where its path starts from.
    pub path_origin: DVec2,
    /// From 0 up to 1, just after a hit.
    pub flash: f64,
    /// Its bounces, if it counts them.
    pub count: u32,
    /// Seconds since its last bounce, or infinity if that was not seen.
    pub since_hit: f64,
    /// On a board of Cascade, one that breaks is a peg, and one with layers is part of the backdrop.
    pub is_on_a_board: bool,
    pub is_off: bool,
    /// A player is looking, who need not see how the table works.
    pub is_played: bool,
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

/// One that reflects only some layers has the first one's colour, a dashed face and their names.
pub(super) fn draw(canvas: &mut Canvas, reflector: &Reflector, condition: Condition, layers: &LayerColors<'_>) {
    let Condition { index, pose, path_origin, flash, count, since_hit, is_on_a_board, is_off, is_played } = condition;
    let (shape, camera) = (reflector.primitive(), canvas.camera());
    let mut contour = reflector.contour_at(pose).coarsened(camera.units(FINEST_DETAIL));
    if !reflector.points().is_empty() && reflector.thickness > 0.0 {
        // A loop is drawn with mitres, but these joints are round.
        contour = Contour::Polyline(contour.flattened());
    }
    let contour = &contour;
    let layer_color =
        |names: &Vec<String>| names.first().map_or(palette::MUTED, |name| layers.color(name).unwrap_or(palette::AMBER));
    let tint = reflector.layers.as_ref().map(layer_color);
    if let Some(tint) = tint.filter(|_| is_on_a_board && reflector.hits.is_none()) {
        let width = camera.zoom * shape.stroke_width(reflector.thickness);
        return trace(canvas, contour, Pen::new(palette::FLOOR.mixed(tint, 0.2), width));
    }
    let peg = Peg::of(reflector).filter(|_| is_on_a_board).map(palette::peg);
    let color = peg.or(reflector.color.map(palette::ink)).or(tint).or_else(|| material_color(reflector));
    let face = Pen::new(color.unwrap_or(palette::RIM).mixed(Color::WHITE, flash), FACE);
    let light = color.unwrap_or(palette::GLOW);
    let stain = if peg.is_some() { 0.6 } else { reflector.hits.map_or(0.0, |_| 0.25) };
    let body = match reflector.color.filter(|_| peg.is_none()) {
        Some(hue) => palette::BODY.mixed(palette::hue(hue), 0.72 + 0.28 * flash),
        None => palette::BODY.mixed(light, 0.3 * flash + stain),
    };
    let (width, across) = (camera.zoom * shape.stroke_width(reflector.thickness), 2.0 * shape.reach() * camera.zoom);
    let is_filled = width == 0.0 && shape.filled_width().is_some();
    let brittle = || Brittle { contour, width: reflector.thinnest_width(), is_filled, seed: index.into() };

    if reflector.hits.is_some_and(|hits| count >= hits) {
        // It is still in the scene, and can be picked.
        if !is_played {
            trace(canvas, contour, Pen::new(light.faded(0.1), 1.0));
        }
        if since_hit < SHATTER_SECONDS {
            let middle = pose.to_world(reflector.shape.pivot() - reflector.pivot());
            brittle().draw_shards(canvas, middle, since_hit / SHATTER_SECONDS, light);
        }
        return;
    }
    if is_off {
        // It leaves a trace, which flashes as it goes, so that a player is not surprised by its return.
        let strength = if is_played { 0.22 } else { 0.45 } + 0.55 * flash;
        if width > 3.0 * FACE {
            trace(canvas, contour, Pen::new(light.faded(0.25 * strength), width));
        }
        return trace(canvas, contour, face.with_width(1.2).faded(strength).dashed(Dash::Dotted));
    }
    if !is_played {
        path(canvas, reflector, path_origin, face.color);
    }
    let ornate = across >= ORNAMENTS_FROM;
    if ornate && is_a_bumper(reflector) && !is_filled {
        // It has no inside for its second rim, which stands around it instead.
        let outer = width.max(FACE) + 2.0 * RIM_GAP;
        trace(canvas, contour, face.faded(0.6 + 0.4 * flash).with_width(outer));
        trace(canvas, contour, Pen::new(palette::FLOOR, outer - 2.0));
    }
    if ornate {
        let spread = (2.0 * GLOW_REACH + 2.0 * width).min(width + across);
        let strength = if reflector.hits.is_some() { 0.15 } else { 0.3 };
        trace(
            canvas,
            &contour.clone().coarsened(camera.units(spread / 4.0)),
            Pen::glow(light.faded(strength + 0.5 * flash), spread),
        );
    }
    if width > 3.0 * FACE {
        trace(canvas, contour, face.with_width(width));
        trace(canvas, contour, Pen::new(body, width - 2.0 * FACE));
    } else {
        if is_filled {
            // What some missiles fly through must not hide what lies in it.
            trace(canvas, contour, Pen::new(tint.map_or(body, |tint| tint.faded(0.1 + 0.15 * flash)), 0.0));
        }
        let dash = if tint.is_some() { Dash::Dashed } else { Dash::Solid };
        trace(canvas, contour, face.with_width(width.max(if ornate { FACE } else { 1.0 })).dashed(dash));
    }
    if !ornate {
        return;
    }
    if let Some(hits) = reflector.hits.filter(|_| count > 0) {
        brittle().draw_cracks(canvas, f64::from(count) / f64::from(hits), face.color);
    }
    if is_a_bumper(reflector) && is_filled {
        if let (Contour::Circle { center, radius }, Some(_)) = (contour, reflector.color) {
            canvas.glow(*center, *radius, Color::WHITE.faded(0.35 + 0.6 * flash));
        }
        inner_rim(canvas, contour, face.faded(0.6 + 0.4 * flash).with_width(FACE + 2.0 * flash));
    }
    if reflector.one_way && !(is_played && reflector.color.is_some()) {
        contour.edges().into_iter().for_each(|edge| arrows(canvas, edge, width, face.with_width(1.4)));
    }
    if !is_played {
        whiskers(canvas, reflector, pose, face.with_width(1.2).faded(0.8));
    }
    let is_hinged = reflector.pivot.is_some() && reflector.color.is_some();
    if is_hinged || reflector.spin != 0.0 || reflector.path.iter().any(|waypoint| waypoint.angle != 0.0) {
        spoke(canvas, contour, reflector.thickness, pose, face);
    }
    let names = reflector.layers.as_ref().filter(|_| !is_played).map(|names| names.join(", "));
    let words: Vec<_> = names.into_iter().chain(reflector.counter.then(|| count.to_string())).collect();
    if !words.is_empty() {
        let size = if reflector.counter { (0.3 * across).clamp(LABEL_SIZE, 20.0) } else { LABEL_SIZE };
        canvas.text(words.join(": "), label_place(contour, pose, width, camera), size, face.color);
    }
}

fn is_a_bumper(reflector: &Reflector) -> bool {
    reflector.restitution > 1.0 || reflector.kick > 0.0
}

/// The way that its pivot goes, from `origin`, with a dot at each stop.
fn path(canvas: &mut Canvas, reflector: &Reflector, origin: DVec2, color: Color) {
    if reflector.path.iter().all(|waypoint| waypoint.offset == DVec2::ZERO) {
        return;
    }
    let mut stops = vec![origin];
    stops.extend(reflector.path.iter().map(|waypoint| origin + waypoint.offset));
    // A line that is gone over twice would fill in its own gaps.
    if stops.iter().eq(stops.iter().rev()) {
        stops.truncate(stops.len().div_ceil(2));
    }
    canvas.polyline(stops.iter().copied(), Pen::new(color.faded(0.45), 1.2).dashed(Dash::Dotted));
    for &stop in stops.iter().filter(|_| stops.len() <= MAX_MARKED_STOPS) {
        canvas.disc(stop, canvas.camera().units(2.2), color.faded(0.55));
    }
}

/// On each long face that steers, the ways that a bounce leaves it.
fn whiskers(canvas: &mut Canvas, reflector: &Reflector, pose: Pose, pen: Pen) {
    let (camera, table) = (canvas.camera(), &reflector.steer_table);
    let steers = reflector.steer.is_some() || !table.is_empty();
    let Some(half) = reflector.primitive().half_length().filter(|_| steers) else { return };
    let (along, middle) = (half.normalize_or(DVec2::X), reflector.shape.pivot() - reflector.pivot());
    let depth = reflector.primitive().filled_width().unwrap_or(0.0) + reflector.thickness;
    let room = (2.0 * half.length() / camera.units(WHISKER_GAP)).clamp(3.0, MAX_WHISKERS) as usize;
    let count = if (1..=room).contains(&table.len()) { table.len() } else { room | 1 };
    for index in 0..count {
        // From -1 at one end to 1 at the other.
        let place = (2 * index + 1) as f64 / count as f64 - 1.0;
        let band = table.get((2 * index + 1) * table.len() / (2 * count));
        let lean = direction(band.map_or(reflector.steer.unwrap_or(0.0) * place, |band| band * place.signum()));
        for normal in [along.perp(), -along.perp()].into_iter().take(if reflector.one_way { 1 } else { 2 }) {
            let (foot, heading) = (middle + half * place + normal * depth / 2.0, normal * lean.x + along * lean.y);
            canvas.polyline([2.5, 2.5 + WHISKER].map(|gap| pose.to_world(foot + heading * camera.units(gap))), pen);
        }
    }
}

fn material_color(reflector: &Reflector) -> Option<Color> {
    match reflector.hits {
        Some(hits) => Some(palette::brick(hits)),
        None if is_a_bumper(reflector) => Some(palette::PINK),
        None => reflector.one_way.then_some(palette::GREEN),
    }
}

fn inner_rim(canvas: &mut Canvas, contour: &Contour, pen: Pen) {
    const SHARE: f64 = 0.72;
    match *contour {
        Contour::Circle { center, radius } => canvas.circle(center, SHARE * radius, pen),
        Contour::Ngon { center, radius, sides, angle } => canvas.ngon(center, SHARE * radius, Some(sides), angle, pen),
        // With more corners it may be concave, and a smaller copy would stick out of it.
        Contour::Loop(ref corners) if corners.len() <= 4 => {
            let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
            canvas.outline(corners.iter().map(|&corner| middle.lerp(corner, SHARE)), pen);
        }
        _ => {}
    }
}

/// On the open side of a one-way wall that is `width` points thick, pointing the way through.
fn arrows(canvas: &mut Canvas, [from, to]: [DVec2; 2], width: f64, pen: Pen) {
    let camera = canvas.camera();
    let Some((enter, leave)) = camera.visible().grown(camera.units(width + ARROW_GAP)).clip(from, to) else { return };
    let (along, count) = ((to - from).normalize_or_zero(), (from.distance(to) / camera.units(ARROW_GAP)).ceil());
    let (through, size) = (along.perp(), camera.units(ARROW));
    for index in (enter * count) as u64..(leave * count).ceil() as u64 {
        let tip = from.lerp(to, (index as f64 + 0.5) / count) - through * camera.units(width / 2.0 + 3.0);
        canvas.polyline([tip - (through + along) * size, tip, tip - (through - along) * size], pen);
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
fn spoke(canvas: &mut Canvas, contour: &Contour, thickness: f64, pose: Pose, pen: Pen) {
    canvas.disc(pose.origin, canvas.camera().units(2.5), pen.color);
    if let Contour::Circle { center, radius } = *contour {
        // The middle of a ring belongs to whatever is in it.
        let half = (thickness / 2.0).max(canvas.camera().units(4.0));
        let [from, to] = if thickness > 0.0 { [radius - half, radius + half] } else { [0.0, radius] };
        canvas.line(center + pose.axis * from, center + pose.axis * to, pen.with_width(1.0).faded(0.5));
    }
}
