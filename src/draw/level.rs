//! What a level adds to a scene: targets, gems and cannons. Each has a shape of its own as well as a colour.

mod decor;

use glam::DVec2;

pub(crate) use self::decor::Decor;
use super::palette::{self, LayerColors};
use super::{Canvas, Color, Dash, Pen, reflector::trace};
use crate::game::puzzle::Level;
use crate::geometry::{direction, heading};
use crate::scene::{Effect, Role, Scene, Zone};
use crate::shape::Contour;
use crate::world::World;

/// A cannon's radius, and how far its barrel reaches, in world units at the standard arena size.
const CANNON_RADIUS: f64 = 0.55;
const BARREL: f64 = 1.15;
const GRIT: Color = Color::hex(0xe0b878);

/// A zone that has a role. `lit` runs from 0 up to 1, once it is reached.
pub(crate) fn mark(canvas: &mut Canvas, zone: &Zone, role: Role, lit: f64) {
    match role {
        Role::Target => target(canvas, zone, &[palette::GOOD], lit, DVec2::X),
        Role::Gem => gem(canvas, zone, lit),
    }
}

/// For each of a level's zones, the colours of the missiles that it wants. Only a target has any.
pub(crate) fn target_colors(level: &Level) -> Vec<Vec<Color>> {
    let colors = LayerColors::of(level.scene());
    let of_zone =
        |layers: Vec<&str>| layers.into_iter().map(|layer| colors.color(layer).unwrap_or(palette::TEXT)).collect();
    level.wanted_layers().into_iter().map(of_zone).collect()
}

/// A bull's-eye, whose rings take `colors` in turn, and which gives way to a tick. One that lets missiles fly on has a
/// dashed border. `right` is the direction that is going to look so.
pub(crate) fn target(canvas: &mut Canvas, zone: &Zone, colors: &[Color], lit: f64, right: DVec2) {
    let (contour, radius) = (&zone.contour(), 0.32 * zone.extent().min_element());
    let dash = if zone.effect == Effect::Absorb || lit > 0.5 { Dash::Solid } else { Dash::Dashed };
    let (color, ring) = (blend(colors), |index: usize| colors[index % colors.len()].faded(1.0 - lit));
    trace(canvas, contour, Pen::glow(color.faded(0.2 + 0.3 * lit), 30.0));
    trace(canvas, contour, Pen::new(color.faded(0.12 + 0.2 * lit), 0.0));
    trace(canvas, contour, Pen::new(color, 2.0).dashed(dash));
    canvas.circle(zone.center, radius, Pen::new(ring(0), 2.5));
    canvas.circle(zone.center, 0.6 * radius, Pen::new(ring(1), 2.5));
    canvas.disc(zone.center, 0.24 * radius, ring(2));
    let tick =
        [[-0.7, 0.0], [-0.2, -0.5], [0.75, 0.55]].map(|corner| zone.center + right.rotate(corner.into()) * radius);
    canvas.polyline(tick, Pen::new(Color::WHITE.faded(lit), 4.0));
}

/// The one colour, or white for several.
fn blend(colors: &[Color]) -> Color {
    if let [color] = colors { *color } else { palette::TEXT }
}

/// Bristles on each reflector that has friction, as it stands at `time`. They go under the reflectors.
pub(crate) fn grit(canvas: &mut Canvas, world: &World, time: f64) {
    for (index, reflector) in (0..).zip(&world.scene().reflectors) {
        if reflector.friction > 0.0 && !world.is_broken(index) {
            let pen = Pen::new(GRIT, canvas.camera().zoom * reflector.thickness + 9.0).dashed(Dash::Dotted);
            let contour = reflector.contour_at(world.pose(index, time));
            // Along a line of its own, so that they turn with a wheel.
            match contour {
                Contour::Circle { center, radius } => {
                    canvas.arc(center, radius, heading(world.pose(index, time).axis), 360.0, pen);
                }
                _ => trace(canvas, &contour, pen),
            }
        }
    }
}

/// A cut stone, which leaves its outline behind.
fn gem(canvas: &mut Canvas, zone: &Zone, taken: f64) {
    let within = |corner: DVec2| zone.radius.map_or(corner, |radius| zone.center.move_towards(corner, radius));
    let corners = zone.rectangle().corners().map(within);
    canvas.glow(zone.center, 1.2 * zone.extent().max_element(), palette::YELLOW.faded(0.3 * (1.0 - taken)));
    for (facet, shade) in [0.35, 0.7, 0.9, 0.5].into_iter().enumerate() {
        let color = palette::YELLOW.faded(shade * (1.0 - taken));
        canvas.fill([zone.center, corners[facet], corners[(facet + 1) % 4]], color);
    }
    canvas.outline(corners, Pen::new(palette::YELLOW.faded(1.0 - 0.75 * taken), 1.5));
}

/// A scene in outline, for a picture too small for ornament.
pub(crate) fn miniature(canvas: &mut Canvas, scene: &Scene) {
    colored_miniature(canvas, scene, &[]);
}

/// Likewise, with its [`target_colors`].
pub(crate) fn colored_miniature(canvas: &mut Canvas, scene: &Scene, wants: &[Vec<Color>]) {
    let layers = LayerColors::of(scene);
    for (index, zone) in scene.zones.iter().enumerate() {
        let color = match zone.role {
            Some(Role::Target) => wants.get(index).map_or(palette::GOOD, |colors| blend(colors).faded(0.85)),
            Some(Role::Gem) => palette::YELLOW,
            None if zone.off => continue,
            None => match (zone.effect, zone.color) {
                (Effect::Watch, Some(hue)) => palette::hue(hue).faded(0.25),
                (Effect::Watch, None) if scene.is_playable() => continue,
                _ => palette::BAD.faded(0.4),
            },
        };
        trace(canvas, &zone.contour(), Pen::new(color, 0.0));
    }
    for reflector in &scene.reflectors {
        let tint = reflector.layers.iter().flatten().next().and_then(|layer| layers.color(layer));
        let tint = reflector.color.map(palette::ink).or(tint);
        let tint = tint.or(reflector.hits.map(palette::brick)).or((reflector.friction > 0.0).then_some(GRIT));
        trace(canvas, &reflector.contour(), Pen::new(tint.unwrap_or(palette::RIM), 1.5));
    }
    for emitter in &scene.emitters {
        canvas.disc(
            emitter.position,
            canvas.camera().units(2.8),
            layers.color(&emitter.layer).unwrap_or(palette::TEXT),
        );
    }
}

/// A gun that points along `angle`. `scale` is 1 in an arena of the standard size.
pub(crate) fn cannon(canvas: &mut Canvas, at: DVec2, angle: f64, scale: f64, color: Color) {
    let (ahead, radius) = (direction(angle) * scale, CANNON_RADIUS * scale);
    let (breech, muzzle) = (ahead.perp() * 0.3, ahead.perp() * 0.2);
    let barrel = [at + breech, at - breech, at + ahead * BARREL - muzzle, at + ahead * BARREL + muzzle];
    canvas.glow(at, 3.0 * radius, color.faded(0.25));
    canvas.fill(barrel, palette::BODY);
    canvas.outline(barrel, Pen::new(color, 2.0));
    canvas.disc(at, radius, palette::BODY);
    canvas.circle(at, radius, Pen::new(color, 2.0));
    canvas.disc(at, 0.4 * radius, color);
}
