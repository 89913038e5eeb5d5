//! What a comparison found, drawn: a marker for each kind of fault, and a bounce under the magnifying glass.

use glam::DVec2;

use super::palette::{self, LayerColors};
use super::{Aabb, Align, Camera, Canvas, Color, Dash, Pen, scenery};
use crate::geometry::{direction, heading, turn_between};
use crate::model::ModelSpec;
use crate::study::{BodyState, Bounce, Closeup, FaultKind, figure};

pub(crate) const HOW_TO_READ: &str = "The missile comes in along the faint ray. The angle a lies between that ray and \
    the dashed line to the centre, and the rule turns the ray by 2a. The deeper the overlap, the more that line is off.";

/// The radius of a fault's marker, in points.
const MARKER: f64 = 6.0;
const TEXT_SIZE: f64 = 13.0;
/// The height of the diagram's bands of text, in points.
const BAND_HEIGHT: f64 = 26.0;
/// A bounce within this many degrees of twice the angle is the doubling rule's.
const DOUBLED: f64 = 0.01;

/// Each kind of fault has a shape of its own, so that colour is free to say which model made it.
pub(crate) fn fault_marker(canvas: &mut Canvas, kind: FaultKind, at: DVec2, color: Color) {
    let (size, pen) = (canvas.camera().units(MARKER), Pen::new(color, 1.8));
    let stroke =
        |canvas: &mut Canvas, angle| canvas.line(at - direction(angle) * size, at + direction(angle) * size, pen);
    canvas.disc(at, 1.5 * size, palette::BACKDROP.faded(0.7));
    match kind {
        FaultKind::Tunnelled => [45.0, 135.0].into_iter().for_each(|angle| stroke(canvas, angle)),
        FaultKind::WrongWay => canvas.ngon(at, 1.15 * size, Some(3), -90.0, pen),
        FaultKind::Stuck => canvas.ngon(at, size, Some(4), 45.0, pen.with_width(0.0)),
        FaultKind::Double => [0.4, 1.0].into_iter().for_each(|share| canvas.circle(at, share * size, pen)),
        FaultKind::WrongSpeed => [0.0, 90.0].into_iter().for_each(|angle| stroke(canvas, angle)),
        FaultKind::WrongAngle => canvas.ngon(at, 1.15 * size, Some(3), 90.0, pen),
        FaultKind::OffCourse => canvas.ngon(at, 1.15 * size, Some(3), 0.0, pen.with_width(0.0)),
        FaultKind::ZoneMissed => canvas.ngon(at, 1.1 * size, Some(4), 0.0, pen),
        FaultKind::ZonePhantom => [30.0, 90.0, 150.0].into_iter().for_each(|angle| stroke(canvas, angle)),
    }
}

/// The rule at work, filling `viewport`: the model's bounce in `pen`, beside the exact one and Rapier's.
pub(crate) fn bounce_diagram(closeup: &Closeup, rapier: Option<BodyState>, pen: Pen, viewport: Aabb) -> Canvas {
    let Bounce { actual, exact, radius, .. } = closeup.bounce;
    let ray = 3.5 * radius + 1.1 * actual.position.distance(exact.position);
    let ends = [(actual, 1.0), (exact, 1.0), (BodyState { velocity: closeup.bounce.incoming, ..actual }, -1.0)]
        .map(|(state, sign)| state.position + state.velocity.normalize_or_zero() * (sign * ray));
    let points = ends.into_iter().chain([actual.position, exact.position]);
    let (min, max) = (points.clone().fold(actual.position, DVec2::min), points.fold(actual.position, DVec2::max));
    let between_bands = Aabb { min: viewport.min + DVec2::Y * BAND_HEIGHT, max: viewport.max - DVec2::Y * BAND_HEIGHT };
    let camera = Camera { viewport, ..Camera::fitting(Aabb { min, max }.grown(0.3 * ray), between_bands) };

    let mut diagram = Diagram { canvas: Canvas::new(camera), bounce: &closeup.bounce, ray };
    diagram.canvas.fill(camera.visible().corners(), palette::FLOOR_RIM);
    for reflector in &closeup.scene.reflectors {
        let time = actual.time - closeup.bounce.approach.time;
        scenery::reflector(&mut diagram.canvas, reflector, time, &LayerColors::of(&closeup.scene), 0.0);
    }
    let [exact_pen, rapier_pen] = [ModelSpec::SWEPT, ModelSpec::RAPIER].map(|model| palette::model(&model));
    diagram.construction();
    diagram.canvas.circle(exact.position, radius, exact_pen.with_width(1.2));
    diagram.outgoing(exact, 1.0, exact_pen);
    if let Some(rapier) = rapier {
        diagram.outgoing(rapier, 1.2, rapier_pen.with_width(2.5));
    }
    diagram.own_bounce(pen);
    diagram.key(&[Some(("this bounce", pen)), Some(("exact", exact_pen)), rapier.map(|_| ("Rapier", rapier_pen))]);
    diagram.canvas
}

struct Diagram<'a> {
    canvas: Canvas,
    bounce: &'a Bounce,
    /// The length of a ray, in world units.
    ray: f64,
}

impl Diagram<'_> {
    fn outgoing(&mut self, state: BodyState, length: f64, pen: Pen) {
        self.canvas.arrow(
            state.position,
            state.position + state.velocity.normalize_or_zero() * (length * self.ray),
            pen,
        );
    }

    /// The line to the centre, the angle between it and the incoming ray, and the turn that the model made.
    fn construction(&mut self) {
        let Bounce { actual, incoming, nearest, .. } = *self.bounce;
        let (at, back) = (actual.position, -incoming);
        let to_aim = (nearest.aim - at).normalize_or(-nearest.normal);
        let outward = to_aim * to_aim.dot(nearest.normal).signum();
        let guide = Pen::new(palette::MUTED, 1.0).dashed(Dash::Long);
        self.canvas.line(at + to_aim * at.distance(nearest.aim).min(4.0 * self.ray), at, guide);
        self.canvas.line(at, at + outward * self.ray, guide);
        self.canvas.disc(nearest.aim, self.canvas.camera().units(2.5), palette::MUTED);

        let (angle, turn) = (turn_between(back, outward), turn_between(back, actual.velocity));
        let doubled = turn_between(direction(2.0 * angle).rotate(back), actual.velocity).abs() < DOUBLED;
        let (name, span) = if doubled { ("2a", 2.0 * angle) } else { ("turn", turn) };
        for (column, (name, span, share, color)) in
            (0..).zip([("a", angle, 0.42, palette::GREEN), (name, span, 0.62, palette::TEXT)])
        {
            self.canvas.arc(at, share * self.ray, heading(back), span, Pen::new(color, 1.5));
            self.note(column, format!("{name} = {:.1}°", span.abs()), color);
        }
    }

    /// The incoming ray, the missile where it bounced, how deep it then was, and its way out.
    fn own_bounce(&mut self, pen: Pen) {
        let Bounce { actual, incoming, nearest, radius, .. } = *self.bounce;
        let (at, back) = (actual.position, -incoming.normalize_or_zero() * self.ray);
        self.canvas.disc(at, radius, pen.color.faded(0.22));
        self.canvas.circle(at, radius, Pen::new(pen.color, 1.2));
        let depth = self.bounce.depth();
        if depth > 0.0 {
            let deepest = at - nearest.normal * radius;
            self.canvas.line(deepest, deepest + nearest.normal * depth, Pen::new(palette::BAD, 4.0));
        }
        self.note(2, format!("depth {}", figure::error(depth.max(0.0))), palette::BAD);
        self.canvas.arrow(at + back, at + back * 0.75, pen.faded(0.7));
        self.canvas.line(at + back * 0.75, at, pen.faded(0.7));
        self.outgoing(actual, 0.9, pen);
    }

    /// One of the three figures along the top.
    fn note(&mut self, column: u32, text: String, color: Color) {
        let camera = self.canvas.camera();
        let place = DVec2::new(10.0 + 0.3 * camera.viewport.size().x * f64::from(column), BAND_HEIGHT / 2.0);
        self.canvas.aligned_text(text, camera.to_world(camera.viewport.min + place), Align::Left, TEXT_SIZE, color);
    }

    /// Covers the drawing with the band for the figures, and with the one for the key.
    fn key(&mut self, entries: &[Option<(&str, Pen)>]) {
        let camera = self.canvas.camera();
        let Aabb { min, max } = camera.viewport;
        let band = Aabb { min: min.with_y(max.y - BAND_HEIGHT), max };
        for band in [Aabb { min, max: max.with_y(min.y + BAND_HEIGHT) }, band] {
            self.canvas.fill(band.corners().map(|corner| camera.to_world(corner)), palette::CONTROL);
        }
        let mut x = min.x + 10.0;
        for &(name, pen) in entries.iter().flatten() {
            let at = |x| camera.to_world(DVec2::new(x, band.center().y));
            self.canvas.line(at(x), at(x + 24.0), pen);
            self.canvas.aligned_text(name, at(x + 30.0), Align::Left, TEXT_SIZE, palette::MUTED);
            x += 46.0 + 0.5 * TEXT_SIZE * name.len() as f64;
        }
    }
}
