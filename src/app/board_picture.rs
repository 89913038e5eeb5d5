//! How a board of Cascade looks: its sky, backdrop, pegs and fixtures. The menu and the game both draw it.

use glam::DVec2;

use crate::draw::scenery::{self, trace};
use crate::draw::{Aabb, Canvas, Color, Dash, Pen, palette};
use crate::game::cascade::{Board, Peg, Power};
use crate::geometry::{Pose, direction};
use crate::mesh::plane;
use crate::scene::{BoardRole, Choice, Hue, Mood, Reaction, Reflector, Scene, Then, Zone};
use crate::shape::Contour;

pub const MARKED: Color = Color::hex(0xff8a1f);
pub const CATCHER: Color = Color::hex(0x7df0c8);
const BUMPER: Color = Color::hex(0xff5fb0);
const BAR: Color = Color::hex(0xdde6f7);
const SHADOW: Color = Color([4, 6, 14, 170]);

/// The colours of a mood.
#[derive(Clone, Copy)]
pub struct Theme {
    pub top: Color,
    pub bottom: Color,
    pub peg: Color,
}

impl Theme {
    pub fn of(board: &Board) -> Self {
        Self::new(board.table().mood)
    }

    pub fn new(mood: Mood) -> Self {
        let [top, bottom, peg] = match mood {
            Mood::Night => [0x0a0e2e, 0x231a56, 0x8ea6ff],
            Mood::Sea => [0x0a3f63, 0x051a33, 0x5fd8f2],
            Mood::Forest => [0x07242a, 0x123d2b, 0x9fe3d2],
            Mood::Dusk => [0x1b1447, 0x5a2247, 0xa9b4ff],
            Mood::Candy => [0x3b1450, 0x1d1240, 0x8fd8ff],
            Mood::Frost => [0x101f3d, 0x24476b, 0x7cc4ff],
        }
        .map(Color::hex);
        Self { top, bottom, peg }
    }

    pub fn color(self, peg: Peg) -> Color {
        match peg {
            Peg::Plain => self.peg,
            Peg::Marked => MARKED,
            Peg::Power(power) => power_color(power),
        }
    }
}

pub fn power_color(power: Power) -> Color {
    match power {
        Power::Bolt => Color::hex(0xfff05a),
        Power::Orbit => Color::hex(0xcf7dff),
        Power::Split => Color::hex(0x3df07e),
    }
}

/// A rectangle that shades from one colour at its top to another at its bottom.
pub fn gradient(canvas: &mut Canvas, area: Aabb, top: Color, bottom: Color) {
    let mut mesh = plane(1, 1, 1.0, DVec2::Y, top);
    for vertex in &mut mesh.vertices {
        vertex.color = bottom.mixed(top, vertex.position.y);
        vertex.position = area.min + vertex.position * area.size();
    }
    canvas.mesh(&mesh);
}

/// The whole of a board at its start, small. One that has been won is in full colour.
pub fn miniature(canvas: &mut Canvas, board: &Board, is_won: bool) {
    let theme = Theme::of(board);
    gradient(canvas, board.scene().arena.bounds(), theme.top, theme.bottom);
    backdrop(canvas, board, 0.0, if is_won { 1.0 } else { 0.15 });
    board.scene().zones.iter().for_each(|it| zone(canvas, board.scene(), it, 0.0, false));
    for reflector in &board.scene().reflectors {
        match Peg::of(reflector) {
            Some(_) if is_won => {}
            Some(peg) => paint(canvas, reflector, &reflector.contour(), theme.color(peg)),
            None => paint(canvas, reflector, &reflector.contour(), fixture_color(reflector)),
        }
    }
}

/// The picture behind the pegs. `light` runs from 0, where it is dim enough for them to stand out, to 1.
pub fn backdrop(canvas: &mut Canvas, board: &Board, time: f64, light: f64) {
    for shape in board.backdrop() {
        let layer = shape.layers.iter().flatten().next().map(|layer| layer.to_lowercase());
        let named = Hue::CHOICES.iter().find(|(word, _)| layer.as_deref() == Some(word)).map(|&(_, hue)| hue);
        let [dim, lit] = shades(shape.color.or(named));
        paint(canvas, shape, &shape.contour_at(shape.pose(time)), dim.mixed(lit, light));
    }
}

/// A colour as it is behind the pegs, and at its brightest.
fn shades(hue: Option<Hue>) -> [Color; 2] {
    match hue {
        Some(Hue::Red) => [0x7c1f3d, 0xf0434f],
        Some(Hue::Amber) => [0x8a4a2b, 0xf7a03c],
        Some(Hue::Yellow) => [0x96712a, 0xffd84a],
        Some(Hue::Green) => [0x1c6546, 0x45c96b],
        Some(Hue::Blue) => [0x1d4c94, 0x3f9bf5],
        Some(Hue::Violet) => [0x4d3396, 0x9a6bf5],
        Some(Hue::Pink) => [0x8c3d77, 0xff8fbf],
        Some(Hue::Brown) => [0x54322e, 0xa5683c],
        Some(Hue::White) => [0x626c9c, 0xf1f2ff],
        Some(Hue::Black) => [0x0d0e22, 0x14152b],
        None => [0x40466f, 0x929cb5],
    }
    .map(Color::hex)
}

/// The pegs, fixtures and zones of a scene, at rest and with no board around them.
pub fn still_life(canvas: &mut Canvas, scene: &Scene) {
    scene.zones.iter().for_each(|it| zone(canvas, scene, it, 0.0, false));
    for reflector in &scene.reflectors {
        match Peg::of(reflector).zip(reflector.hits) {
            Some((kind, hits)) => peg(canvas, reflector, 0.0, (kind, Theme::new(Mood::Sea).color(kind)), hits, 1.0),
            None => fixture(canvas, scene, reflector, reflector.pose(0.0), 0.0),
        }
    }
}

/// Whether a reaction does `then` when a ball meets the piece of this name, or sends a ball there.
fn does(scene: &Scene, name: &str, then: Then) -> bool {
    let is_its = |it: &Reaction| it.of == name || it.then == Then::Portal && it.to == name;
    scene.reactions.iter().any(|it| it.then == then && is_its(it))
}

/// A round zone with a colour is a ring, with a sign of what it does. It turns with the `ambient` seconds.
pub fn zone(canvas: &mut Canvas, scene: &Scene, zone: &Zone, ambient: f64, is_off: bool) {
    let Some((radius, hue)) = zone.radius.zip(zone.color) else { return scenery::zone(canvas, zone, 0.0) };
    let (center, color, zoom) = (zone.center, palette::ink(hue), canvas.camera().zoom);
    if is_off {
        return canvas.circle(center, radius, Pen::new(color.faded(0.6), 1.5).dashed(Dash::Dotted));
    }
    canvas.glow(center, 1.7 * radius, color.faded(0.45));
    canvas.disc(center, radius, palette::BACKDROP.mixed(color, 0.12).faded(0.8));
    canvas.circle(center, 0.96 * radius, Pen::new(color, 0.13 * zoom));
    let (pen, size) = (Pen::new(color, 0.09 * radius * zoom), 0.55 * radius);
    if does(scene, &zone.name, Then::Portal) {
        for arm in [0.0, 120.0, 240.0] {
            let knot =
                |share: f64| (center + direction(arm - 140.0 * ambient + 200.0 * share) * share * 0.85 * radius, share);
            canvas.fading_line((0..=12).map(|step| knot(f64::from(step) / 12.0)), 0.0, pen);
        }
    } else if does(scene, &zone.name, Then::Split) {
        let fork = center + DVec2::Y * 0.2 * size;
        canvas.line(center + DVec2::Y * size, fork, pen);
        for tip in [-125.0, -55.0].map(|angle| fork + direction(angle) * size) {
            canvas.line(fork, tip, pen);
            canvas.disc(tip, 0.3 * size, color);
        }
    } else if does(scene, &zone.name, Then::Restore) {
        for petal in 0..6 {
            let grown = 0.22 + 0.06 * direction(120.0 * ambient + 60.0 * f64::from(petal)).x;
            canvas.disc(center + direction(60.0 * f64::from(petal)) * 0.85 * size, grown * size, color);
        }
        canvas.disc(center, 0.36 * size, Color::WHITE);
    } else if does(scene, &zone.name, Then::Recolor) {
        let point = |nth: u8| {
            center
                + direction(45.0 * f64::from(nth) + 20.0 * ambient)
                    * size
                    * if nth.is_multiple_of(2) { 1.1 } else { 0.35 }
        };
        canvas.fill((0..8).map(point), color);
    }
}

/// A peg with `hits` left to take. A round one shows its kind by a sign as well as by its colour.
pub fn peg(canvas: &mut Canvas, reflector: &Reflector, time: f64, (kind, color): (Peg, Color), hits: u32, size: f64) {
    let contour = reflector.contour_at(reflector.pose(time));
    let Contour::Circle { center, radius } = contour else {
        return paint(canvas, reflector, &contour, color.mixed(Color::WHITE, 0.2 * f64::from(hits - 1)));
    };
    let radius = radius * size * if matches!(kind, Peg::Power(_)) { 1.25 } else { 1.0 };
    if kind != Peg::Plain {
        let pulse = direction(200.0 * time + 25.0 * center.element_sum()).x;
        canvas.glow(center, (3.0 + 0.3 * pulse) * radius, color.faded(0.55));
    }
    canvas.disc(center - DVec2::Y * 0.14 * radius, 1.14 * radius, SHADOW);
    canvas.disc(center, radius, color.mixed(palette::BACKDROP, 0.3));
    canvas.disc(center + DVec2::Y * 0.1 * radius, 0.84 * radius, color);
    match kind {
        Peg::Plain => canvas.disc(center + DVec2::new(-0.25, 0.4) * radius, 0.22 * radius, Color::WHITE.faded(0.6)),
        Peg::Marked => canvas.ngon(
            center + DVec2::Y * 0.08 * radius,
            0.5 * radius,
            Some(4),
            0.0,
            Pen::new(Color::hex(0xfff3d6), 0.0),
        ),
        Peg::Power(power) => power_sign(canvas, power, center, 0.7 * radius, palette::BACKDROP),
    }
    if hits > 1 {
        canvas.circle(center, 1.14 * radius, Pen::new(BAR, 0.26 * radius * canvas.camera().zoom));
    }
}

pub fn power_sign(canvas: &mut Canvas, power: Power, center: DVec2, radius: f64, color: Color) {
    match power {
        Power::Bolt => {
            let corners = [[0.35, 1.1], [-0.65, -0.15], [-0.08, -0.15], [-0.35, -1.1], [0.65, 0.2], [0.08, 0.2]];
            canvas.fill(corners.map(|corner| center + DVec2::from(corner) * radius), color);
        }
        Power::Orbit => {
            canvas.circle(center, 0.78 * radius, Pen::new(color, 0.24 * radius * canvas.camera().zoom));
            canvas.disc(center, 0.32 * radius, color);
        }
        Power::Split => {
            let fork = center + DVec2::Y * 0.85 * radius;
            for tip in [-118.0, -90.0, -62.0].map(|angle| fork + direction(angle) * 1.5 * radius) {
                canvas.line(fork, tip, Pen::new(color, 0.2 * radius * canvas.camera().zoom));
                canvas.disc(tip, 0.27 * radius, color);
            }
        }
    }
}

/// A reflector that never breaks. `flash` runs from 0 up to 1, just after a hit.
pub fn fixture(canvas: &mut Canvas, scene: &Scene, reflector: &Reflector, pose: Pose, flash: f64) {
    let (contour, color) = (reflector.contour_at(pose), fixture_color(reflector).mixed(Color::WHITE, flash));
    let zoom = canvas.camera().zoom;
    if let (Contour::Circle { center, radius }, true) = (&contour, is_bumper(reflector) && reflector.thickness == 0.0) {
        let (center, radius) = (*center, radius * (1.0 + 0.2 * flash));
        canvas.glow(center, 2.0 * radius, color.faded(0.4 + 0.5 * flash));
        canvas.disc(center, radius, color);
        canvas.disc(center, 0.8 * radius, palette::BACKDROP.mixed(color, 0.2));
        if does(scene, &reflector.name, Then::Break) {
            let spike = |nth: u8| {
                center + direction(22.5 * f64::from(nth)) * radius * if nth.is_multiple_of(2) { 0.7 } else { 0.36 }
            };
            canvas.fill((0..16).map(spike), palette::YELLOW);
            return canvas.disc(center, 0.2 * radius, color);
        }
        canvas.circle(center, 0.52 * radius, Pen::new(color, 0.1 * radius * zoom));
        return canvas.disc(center, 0.24 * radius, Color::WHITE);
    }
    if reflector.role == Some(BoardRole::Cup) {
        canvas.fill(contour.flattened(), color.faded(0.22 + 0.5 * flash));
        trace(canvas, &contour, Pen::glow(color.faded(0.35), 1.2 * zoom));
    } else {
        trace(canvas, &contour, Pen::new(SHADOW, (reflector.thickness + 0.14) * zoom));
    }
    paint(canvas, reflector, &contour, color);
    if reflector.spin != 0.0 || reflector.pivot.is_some() {
        canvas.disc(
            pose.origin,
            0.3 * reflector.thickness,
            if reflector.color.is_some() { Color::WHITE } else { BUMPER },
        );
    }
}

/// A fixture that a reaction has switched off.
pub fn ghost(canvas: &mut Canvas, reflector: &Reflector, time: f64, flash: f64) {
    let (contour, color) = (reflector.contour_at(reflector.pose(time)), fixture_color(reflector));
    paint(canvas, reflector, &contour, Color::WHITE.faded(flash));
    trace(canvas, &contour, Pen::new(color.faded(0.6), 1.5).dashed(Dash::Dotted));
}

pub fn is_bumper(reflector: &Reflector) -> bool {
    reflector.restitution > 1.0 || reflector.kick > 0.0 || reflector.exit.exit_speed.is_some()
}

fn fixture_color(reflector: &Reflector) -> Color {
    match reflector.color {
        Some(hue) => palette::ink(hue),
        None if reflector.role == Some(BoardRole::Cup) => CATCHER,
        None if is_bumper(reflector) => BUMPER,
        None => BAR,
    }
}

/// A reflector's whole body, in one colour.
fn paint(canvas: &mut Canvas, reflector: &Reflector, contour: &Contour, color: Color) {
    let shape = reflector.primitive();
    let is_filled = reflector.thickness == 0.0 && shape.filled_width().is_some();
    let width = (shape.stroke_width(reflector.thickness) * canvas.camera().zoom).max(1.0);
    trace(canvas, contour, Pen::new(color, if is_filled { 0.0 } else { width }));
}
