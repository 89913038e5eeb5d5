//! A missile at the head of its trail, with its spin and its name.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{Aabb, Canvas, Color, Dot, Pen, palette};
use crate::editor::answers_to;
use crate::geometry::direction;
use crate::scene::{ControlKind, Hue, Scene};

/// A missile of this radius in points is shaded like a ball.
const SHADED_FROM: f64 = 7.0;
/// A missile of this radius in points shows its spin.
const MARKED_FROM: f64 = 3.5;
/// Sizes of text in points: the least that can be read on a ball, and that of a name beside one.
const LEAST_TEXT: f64 = 6.5;
const LABEL_SIZE: f64 = 13.0;
/// The width of a letter, as a share of its size.
const MEAN_LETTER: f64 = 0.52;
/// More names than this beside their balls would hide them.
const MAX_LABELS: usize = 60;

pub(super) struct Head<'a> {
    pub at: DVec2,
    /// In points.
    pub radius: f64,
    /// Of its trail and its light, and of itself unless it has a `hue`.
    pub color: Color,
    pub hue: Option<Hue>,
    /// How far it has turned, if it has ever spun.
    pub angle: Option<f32>,
    /// Empty if it shows none.
    pub name: &'a str,
}

/// The test of whether a ball's name is worth showing. It is not if it is only there for wires to hold: an emitter's
/// own, one that several missiles share, or that of the ball that the player strikes.
pub(super) fn tells_apart(scene: &Scene) -> impl Fn(&str) -> bool {
    let mut seen = BTreeSet::new();
    let shared = scene.missiles.iter().map(|shot| &*shot.name).filter(|name| !name.is_empty() && !seen.insert(*name));
    let hidden: BTreeSet<&str> = shared.chain(scene.emitters.iter().map(|emitter| &*emitter.name)).collect();
    let cues = scene.controls.iter().filter(|control| control.kind == ControlKind::Strike && control.piece != "*");
    let cues: Vec<_> = cues.map(|control| answers_to(&control.piece)).collect();
    move |name| !name.is_empty() && !hidden.contains(name) && !cues.iter().any(|is_struck| is_struck(name))
}

/// A small missile is white-hot, and a large or coloured one is shaded like a ball. One that spins has two dark quarters.
pub(super) fn draw(canvas: &mut Canvas, heads: &[Head<'_>], halo: f64) {
    let camera = canvas.camera();
    for head in heads.iter().filter(|_| halo > 0.0) {
        // A painted ball gives off less light than a missile.
        let (reach, strength) = if head.hue.is_some() { (6.0, 0.45) } else { (14.0, 0.85) };
        canvas.glow(head.at, camera.units(2.0 * head.radius + reach), head.color.faded(strength * halo));
    }
    let dot = |&Head { at, radius, color, hue, .. }: &Head<'_>| {
        let color = match hue {
            Some(hue) => palette::hue(hue).mixed(palette::FLOOR, 0.08),
            None if radius < SHADED_FROM => color.mixed(Color::WHITE, 0.55),
            None => color.mixed(palette::FLOOR, 0.15),
        };
        Dot { center: camera.to_screen(at).as_vec2().into(), radius: radius as f32, color }
    };
    canvas.dots(heads.iter().map(dot).collect());
    let mut labels = Vec::new();
    for head in heads {
        if head.hue == Some(Hue::Black) {
            canvas.circle(head.at, camera.units(head.radius), Pen::new(head.color, 1.0));
        }
        let is_written_on = write_on(canvas, head);
        if head.radius >= MARKED_FROM && !is_written_on {
            shade(canvas, head, halo);
        }
        if !is_written_on && !head.name.is_empty() && labels.len() < MAX_LABELS {
            label(canvas, head, &mut labels);
        }
    }
}

fn shade(canvas: &mut Canvas, &Head { at, radius, color, hue, angle, .. }: &Head<'_>, halo: f64) {
    let (size, steps) = (canvas.camera().units(radius), (radius.sqrt() as u32).min(12));
    // In a heap, the marks on small missiles would be mere noise.
    let angle = angle.filter(|_| radius >= MARKED_FROM * (3.0 - 2.0 * halo));
    for start in angle.map(f64::from).into_iter().flat_map(|angle| [angle, angle + 180.0]) {
        let rim =
            (0..=steps).map(|step| at + direction(start + 90.0 * f64::from(step) / f64::from(steps)) * 0.88 * size);
        canvas.fill(rim.chain([at]), color.mixed(palette::FLOOR, if hue.is_some() { 0.25 } else { 0.7 }));
    }
    if radius >= SHADED_FROM {
        canvas.glow(at + DVec2::new(-0.25, 0.3) * size, 0.62 * size, Color::WHITE.faded(0.7));
    }
}

/// Writes its name on a white spot, as on a pool ball. Returns whether there was room.
fn write_on(canvas: &mut Canvas, &Head { at, radius, name, .. }: &Head<'_>) -> bool {
    let size = (1.15 * radius / (MEAN_LETTER * name.chars().count() as f64)).min(1.1 * radius);
    let fits = !name.is_empty() && size >= LEAST_TEXT;
    if fits {
        canvas.disc(at, canvas.camera().units(0.66 * radius), palette::hue(Hue::White));
        canvas.text(name, at, size, palette::BLACK);
    }
    fits
}

/// Writes its name beside it, on a side where that covers none of the `others`, if there is one.
fn label(canvas: &mut Canvas, &Head { at, radius, color, name, .. }: &Head<'_>, others: &mut Vec<Aabb>) {
    let camera = canvas.camera();
    let size = DVec2::new(MEAN_LETTER * LABEL_SIZE * name.chars().count() as f64, LABEL_SIZE);
    let beside =
        |side: DVec2| Aabb::centered(at + side * (size / 2.0 + radius + 3.0) / camera.zoom, size / camera.zoom);
    let in_view = |place: &Aabb| camera.visible().contains(place.min) && camera.visible().contains(place.max);
    let is_clear = |place: &Aabb| in_view(place) && !others.iter().any(|other| other.intersects(*place));
    if let Some(place) = [DVec2::Y, DVec2::X, DVec2::NEG_X, DVec2::NEG_Y].map(beside).into_iter().find(is_clear) {
        canvas.text(name, place.center(), LABEL_SIZE, color.mixed(Color::WHITE, 0.55));
        others.push(place.grown(camera.units(2.0)));
    }
}
