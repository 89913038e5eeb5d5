//! A zone. One that watches is green and dashed, one that absorbs is red and hatched or, if round, a hole, and a portal
//! has rings that sink into its entrance and well out of its exit.

use glam::DVec2;

use super::reflector::{GLOW_REACH, trace};
use super::{Aabb, Canvas, Color, Dash, Pen, palette};
use crate::editor::{End, Wire};
use crate::geometry::{Rectangle, Region, direction};
use crate::scene::{Effect, Scene, Then, When, Zone};
use crate::shape::Contour;

/// The colours of portals that have none of their own, so that each pair can be told from the next.
const PORTALS: [Color; 4] = [palette::VIOLET, palette::SKY, palette::PINK, palette::YELLOW];
const RINGS: u32 = 3;
/// How long a portal's ring takes between its rim and its middle.
const RING_SECONDS: f64 = 1.6;

/// What a run has done to a zone, and who is looking.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Condition {
    /// From 0 up to 1, when it has a missile.
    pub lit: f64,
    pub is_off: bool,
    pub portal: Option<Portal>,
    /// A player is looking, who need not see how the table works.
    pub is_played: bool,
    /// It is too large to be a lamp.
    pub is_cloth: bool,
    pub time: f64,
}

/// One end of a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Portal {
    color: Color,
    is_entrance: bool,
    /// Its other end has another angle, so a ball is turned.
    turns: bool,
}

/// What each of a scene's zones is to its portals. A pocket that only puts a ball back stays a pocket.
pub(super) fn portals(scene: &Scene) -> Vec<Option<Portal>> {
    let mut ends = vec![None; scene.zones.len()];
    let ways = scene.reactions.iter().filter(|it| it.when == When::Entered && it.then == Then::Portal);
    let ways = ways.filter(|it| it.ball == "*").map(|it| Wire::Reaction(it.clone()));
    for (wire, spare) in ways.zip(PORTALS.into_iter().cycle()) {
        let exits = wire.items(End::Target, scene);
        for entrance in wire.items(End::Source, scene).into_iter().map(|at| at.index) {
            let Some(exit) = exits.iter().map(|at| at.index).find(|&exit| exit != entrance) else { continue };
            let [from, to] = [entrance, exit].map(|index| &scene.zones[index]);
            if from.effect == Effect::Absorb && from.color.is_none() {
                continue;
            }
            let known = ends[entrance].or(ends[exit]).map(|end: Portal| end.color);
            let color = from.color.or(to.color).map(palette::ink).or(known).unwrap_or(spare);
            let portal = Portal { color, is_entrance: true, turns: from.angle != to.angle };
            ends[entrance] = Some(portal);
            ends[exit].get_or_insert(Portal { is_entrance: false, ..portal });
        }
    }
    ends
}

/// A tolerance wide enough to see is drawn as a dotted halo.
pub(super) fn draw(canvas: &mut Canvas, zone: &Zone, condition: Condition) {
    let Condition { lit, is_off, portal, is_played, is_cloth, time } = condition;
    let (usual, dash) = match zone.effect {
        Effect::Watch => (palette::GREEN, Dash::Dashed),
        Effect::Absorb => (palette::RED, Dash::Solid),
    };
    let color = zone.color.map(palette::ink).or(portal.map(|portal| portal.color)).unwrap_or(usual);
    let contour = &zone.contour();
    match (zone.role, portal) {
        _ if is_off && is_played && zone.color.is_none() => return,
        _ if is_off => return trace(canvas, contour, Pen::new(color.faded(0.35), 1.0).dashed(Dash::Dotted)),
        (Some(role), _) => return super::level::mark(canvas, zone, role, lit),
        (_, Some(portal)) => return draw_portal(canvas, zone, Portal { color, ..portal }, lit, time),
        _ if is_played && !zone.counter => return draw_for_a_player(canvas, zone, lit, is_cloth),
        _ => {}
    }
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
        (Effect::Absorb, Region::Disc { center, radius }) => canvas.disc(center, 0.85 * radius, palette::BLACK),
    }
    let dash = if lit > 0.5 { Dash::Solid } else { dash };
    trace(canvas, contour, Pen::new(color.faded(0.7 + 0.3 * lit), 1.3 + lit).dashed(dash));
    if let Some(halo) = &halo(zone, canvas.camera().units(2.0)) {
        trace(canvas, halo, Pen::new(color.faded(0.03 + 0.1 * lit), 0.0));
        trace(canvas, halo, Pen::new(color.faded(0.6 + 0.4 * lit), 1.3).dashed(Dash::Dotted));
    }
}

/// One that absorbs is a hole, and one with a colour is cloth or a lamp in the floor. Any other is a hidden switch.
fn draw_for_a_player(canvas: &mut Canvas, zone: &Zone, lit: f64, is_cloth: bool) {
    let (contour, ink) = (&zone.contour(), zone.color.map(palette::ink));
    let painted = |paint, share| palette::FLOOR.mixed(paint, share);
    let (fill, rim, light) = match (zone.effect, zone.color.map(palette::hue)) {
        (Effect::Absorb, _) => (palette::BLACK, ink.unwrap_or(palette::EDGE).mixed(Color::WHITE, 0.5 * lit), 0.7 * lit),
        (Effect::Watch, Some(paint)) if is_cloth => (painted(paint, 0.3), painted(paint, 0.4), 0.0),
        (Effect::Watch, Some(paint)) => (painted(paint, 0.45 + 0.55 * lit), painted(paint, 0.8), 0.25 + 0.6 * lit),
        (Effect::Watch, None) => return,
    };
    if light > 0.0 {
        trace(canvas, contour, Pen::glow(ink.unwrap_or(palette::GLOW).faded(light), 2.0 * GLOW_REACH));
    }
    trace(canvas, contour, Pen::new(fill, 0.0));
    trace(canvas, contour, Pen::new(rim, 1.5));
}

fn draw_portal(canvas: &mut Canvas, zone: &Zone, Portal { color, is_entrance, turns }: Portal, lit: f64, time: f64) {
    let (contour, half_width) = (&zone.contour(), zone.extent().min_element() / 2.0);
    trace(canvas, contour, Pen::glow(color.faded(0.45 + 0.5 * lit), 2.0 * GLOW_REACH));
    trace(
        canvas,
        contour,
        Pen::new(palette::BLACK.mixed(color, if is_entrance { 0.05 } else { 0.22 } + 0.4 * lit), 0.0),
    );
    for ring in 0..RINGS {
        let age = (time / RING_SECONDS + f64::from(ring) / f64::from(RINGS)).fract();
        let depth = if is_entrance { age } else { 1.0 - age };
        let inner = match zone.region().grown(-depth * half_width) {
            Region::Rectangle(rectangle) => Contour::Loop(rectangle.corners().into()),
            Region::Disc { center, radius } => Contour::Circle { center, radius },
        };
        trace(canvas, &inner, Pen::new(color.faded(0.9 * (1.0 - depth)), 1.0 + 1.2 * (1.0 - depth)));
    }
    trace(canvas, contour, Pen::new(color.mixed(Color::WHITE, 0.2 + lit), 2.4));
    if turns {
        // A ball that goes in along the one arrow comes out along the other.
        let along = direction(zone.angle) * 0.55 * half_width;
        canvas.arrow(zone.center - along, zone.center + along, Pen::new(color.mixed(Color::WHITE, 0.5), 1.5));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_of_a_portal_match_and_a_plain_pocket_is_none() {
        let zones = ["a", "b", "pair-1", "pair-2", "pocket", "spot"].map(|name| {
            let effect = if name == "pocket" { "absorb" } else { "watch" };
            format!("{{ name = '{name}', center = [0, 0], radius = 1, effect = '{effect}' }}")
        });
        let ways = [("a", "b"), ("pair-*", "pair-*"), ("pocket", "spot")]
            .map(|(of, to)| format!("{{ when = 'entered', of = '{of}', do = 'portal', to = '{to}' }}"));
        let text = format!("zone = [{}]\nreaction = [{}]", zones.join(", "), ways.join(", "));
        let ends = portals(&Scene::from_toml(&text, "portals").unwrap());
        let [Some(a), Some(b), Some(one), Some(other), None, None] = ends[..] else { panic!("{ends:?}") };
        assert!(a.is_entrance && !b.is_entrance && a.color == b.color);
        assert!(one == other && one.is_entrance && one.color != a.color);
    }
}
