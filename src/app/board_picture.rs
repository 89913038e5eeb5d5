//! How a board of Cascade looks: its sky, backdrop, pegs and fixtures. The menu and the game both draw it.

use glam::DVec2;

use crate::draw::scenery::{self, trace};
use crate::draw::{Aabb, Canvas, Color, Pen, palette};
use crate::game::cascade::{Board, Peg, Power};
use crate::geometry::direction;
use crate::mesh::plane;
use crate::scene::{Mood, Reflector};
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
        let [top, bottom, peg] = match board.table().mood {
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
    for (index, reflector) in (0..).zip(&board.scene().reflectors) {
        match board.peg(index) {
            Some(_) if is_won => {}
            Some(peg) => paint(canvas, reflector, &reflector.contour(), theme.color(peg)),
            None => paint(canvas, reflector, &reflector.contour(), fixture_color(board, index)),
        }
    }
}

/// The picture behind the pegs. `light` runs from 0, where it is dim enough for them to stand out, to 1.
pub fn backdrop(canvas: &mut Canvas, board: &Board, time: f64, light: f64) {
    for shape in board.backdrop() {
        let layer = shape.layers.iter().flatten().next().map(|layer| layer.to_lowercase());
        let [dim, lit] = match layer.as_deref() {
            Some("red") => [0x7c1f3d, 0xf0434f],
            Some("amber") => [0x8a4a2b, 0xf7a03c],
            Some("yellow") => [0x96712a, 0xffd84a],
            Some("green") => [0x1c6546, 0x45c96b],
            Some("blue") => [0x1d4c94, 0x3f9bf5],
            Some("violet") => [0x4d3396, 0x9a6bf5],
            Some("pink") => [0x8c3d77, 0xff8fbf],
            Some("brown") => [0x54322e, 0xa5683c],
            Some("white") => [0x626c9c, 0xf1f2ff],
            Some("black") => [0x0d0e22, 0x14152b],
            _ => [0x40466f, 0x929cb5],
        }
        .map(Color::hex);
        paint(canvas, shape, &shape.contour_at(shape.pose(time)), dim.mixed(lit, light));
    }
    board.scene().zones.iter().for_each(|zone| scenery::zone(canvas, zone, 0.0));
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
pub fn fixture(canvas: &mut Canvas, board: &Board, index: u32, time: f64, flash: f64) {
    let reflector = &board.scene().reflectors[index as usize];
    let (pose, zoom) = (reflector.pose(time), canvas.camera().zoom);
    let (contour, color) = (reflector.contour_at(pose), fixture_color(board, index).mixed(Color::WHITE, flash));
    if let (Contour::Circle { center, radius }, true) =
        (&contour, reflector.restitution > 1.0 && reflector.thickness == 0.0)
    {
        let (center, radius) = (*center, radius * (1.0 + 0.2 * flash));
        canvas.glow(center, 2.0 * radius, color.faded(0.4 + 0.5 * flash));
        canvas.disc(center, radius, color);
        canvas.disc(center, 0.8 * radius, palette::BACKDROP.mixed(color, 0.2));
        canvas.circle(center, 0.52 * radius, Pen::new(color, 0.1 * radius * zoom));
        return canvas.disc(center, 0.24 * radius, Color::WHITE);
    }
    if board.is_catcher(index) {
        canvas.fill(contour.flattened(), color.faded(0.22 + 0.5 * flash));
        trace(canvas, &contour, Pen::glow(color.faded(0.35), 1.2 * zoom));
    } else {
        trace(canvas, &contour, Pen::new(SHADOW, (reflector.thickness + 0.14) * zoom));
    }
    paint(canvas, reflector, &contour, color);
    if reflector.spin != 0.0 {
        canvas.disc(pose.origin, 0.3 * reflector.thickness, BUMPER);
    }
}

fn fixture_color(board: &Board, index: u32) -> Color {
    match board.scene().reflectors[index as usize].restitution {
        _ if board.is_catcher(index) => CATCHER,
        restitution if restitution > 1.0 => BUMPER,
        _ => BAR,
    }
}

/// A reflector's whole body, in one colour.
fn paint(canvas: &mut Canvas, reflector: &Reflector, contour: &Contour, color: Color) {
    let shape = reflector.primitive();
    let is_filled = reflector.thickness == 0.0 && shape.filled_width().is_some();
    let width = (shape.stroke_width(reflector.thickness) * canvas.camera().zoom).max(1.0);
    trace(canvas, contour, Pen::new(color, if is_filled { 0.0 } else { width }));
}
