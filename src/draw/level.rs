//! What a level adds to a scene: targets, gems and cannons. Each has a shape of its own as well as a colour.

use glam::DVec2;

use super::palette::{self, LayerColors};
use super::{Canvas, Color, Dash, Pen, reflector::trace};
use crate::geometry::direction;
use crate::scene::{Effect, Role, Scene, Zone};

/// A cannon's radius, and how far its barrel reaches, in world units at the standard arena size.
const CANNON_RADIUS: f64 = 0.55;
const BARREL: f64 = 1.15;

/// A zone that has a role. `lit` runs from 0 up to 1, once it is reached.
pub(crate) fn mark(canvas: &mut Canvas, zone: &Zone, role: Role, lit: f64) {
    match role {
        Role::Target => target(canvas, zone, lit),
        Role::Gem => gem(canvas, zone, lit),
    }
}

/// A bull's-eye, which gives way to a tick. One that lets missiles fly on has a dashed border.
fn target(canvas: &mut Canvas, zone: &Zone, lit: f64) {
    let (corners, radius) = (zone.rectangle().corners(), 0.32 * zone.size.min_element());
    let dash = if zone.effect == Effect::Absorb || lit > 0.5 { Dash::Solid } else { Dash::Dashed };
    canvas.outline(corners, Pen::glow(palette::GOOD.faded(0.2 + 0.4 * lit), 30.0));
    canvas.fill(corners, palette::GOOD.faded(0.1 + 0.3 * lit));
    canvas.outline(corners, Pen::new(palette::GOOD, 2.0).dashed(dash));
    let ring = Pen::new(palette::GOOD.faded(1.0 - lit), 2.0);
    canvas.circle(zone.center, radius, ring);
    canvas.circle(zone.center, 0.58 * radius, ring.faded(0.7));
    canvas.disc(zone.center, 0.2 * radius, ring.color);
    let tick = [[-0.7, 0.0], [-0.2, -0.5], [0.75, 0.55]].map(|corner| zone.center + DVec2::from(corner) * radius);
    canvas.polyline(tick, Pen::new(Color::WHITE.faded(lit), 4.0));
}

/// A cut stone, which leaves its outline behind.
fn gem(canvas: &mut Canvas, zone: &Zone, taken: f64) {
    let corners = zone.rectangle().corners();
    canvas.glow(zone.center, 1.2 * zone.size.max_element(), palette::YELLOW.faded(0.3 * (1.0 - taken)));
    for (facet, shade) in [0.35, 0.7, 0.9, 0.5].into_iter().enumerate() {
        let color = palette::YELLOW.faded(shade * (1.0 - taken));
        canvas.fill([zone.center, corners[facet], corners[(facet + 1) % 4]], color);
    }
    canvas.outline(corners, Pen::new(palette::YELLOW.faded(1.0 - 0.75 * taken), 1.5));
}

/// A level in outline, for a picture too small for ornament.
pub(crate) fn miniature(canvas: &mut Canvas, scene: &Scene) {
    let layers = LayerColors::of(scene);
    for zone in &scene.zones {
        let color = match zone.role {
            Some(Role::Target) => palette::GOOD,
            Some(Role::Gem) => palette::YELLOW,
            None => palette::BAD.faded(0.4),
        };
        canvas.fill(zone.rectangle().corners(), color);
    }
    for reflector in &scene.reflectors {
        let tint = reflector.layers.iter().flatten().next().and_then(|layer| layers.color(layer));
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
