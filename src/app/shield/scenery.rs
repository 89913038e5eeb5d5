//! Where Shield is played: a tiled floor that the shots light up, its walls, and its pillars.

use glam::DVec2;

use crate::app::board_picture::gradient;
use crate::draw::{Aabb, Canvas, Color, Pen, palette};
use crate::game::shield::ARENA;
use crate::geometry::direction;

/// In units: from a tile's centre to its corners, and how far a light reaches across the floor.
const TILE: f64 = 1.0;
const REACH: f64 = 4.2;
/// Where a shadow falls, for each unit of a body's radius.
pub const SHADOW_OFFSET: DVec2 = DVec2::new(0.12, -0.22);
pub const SHADOW: Color = Color([4, 6, 14, 150]);

/// The colours of a wave's floor.
#[derive(Clone, Copy)]
pub struct Theme {
    top: Color,
    bottom: Color,
    line: Color,
}

impl Theme {
    /// They come round in five, so that the boss always has the last. `share` runs from 0 to 1 as the wave comes in.
    pub fn of_wave(wave: u32, share: f64) -> Self {
        const THEMES: [[u32; 3]; 5] = [
            [0x0d1240, 0x2a1c66, 0x8ea6ff],
            [0x0a3f63, 0x061d3a, 0x5fd8f2],
            [0x07282e, 0x12452f, 0x7fe3c2],
            [0x1b1447, 0x4d2166, 0xc49bff],
            [0x2a0d33, 0x5a1834, 0xff8fbf],
        ];
        let [from, to] = [2, 1].map(|back| THEMES[wave.saturating_sub(back) as usize % THEMES.len()].map(Color::hex));
        let [top, bottom, line] = [0, 1, 2].map(|part| from[part].mixed(to[part], share));
        Self { top, bottom, line }
    }
}

/// Each light is a place, a colour and a strength. `alarm` runs from 1, as a life is lost, down to 0.
pub fn floor(canvas: &mut Canvas, theme: Theme, lights: &[(DVec2, Color, f64)], alarm: f64) {
    let arena = Aabb::centered(DVec2::ZERO, ARENA);
    let [top, bottom] = [theme.top, theme.bottom].map(|color| color.mixed(palette::BACKDROP, 0.7));
    gradient(canvas, canvas.camera().visible(), top, bottom);
    gradient(canvas, arena, theme.top, theme.bottom);
    for (center, grain) in tiles() {
        let plain = theme.line.faded(0.025 + 0.045 * grain);
        let color = lights.iter().fold(plain, |color, &(at, light, strength)| {
            let near = (1.0 - at.distance(center) / REACH).max(0.0);
            color.mixed(light.faded(0.42), (near * near * strength).min(1.0))
        });
        let corner = |nth: u8| (center + direction(60.0 * f64::from(nth)) * 0.93 * TILE).clamp(arena.min, arena.max);
        canvas.fill((0..6).map(corner), color);
    }
    let wall = theme.line.mixed(palette::BAD, alarm);
    canvas.outline(arena.corners(), Pen::glow(wall.faded(0.25 + 0.6 * alarm), 22.0 + 50.0 * alarm));
    canvas.outline(arena.corners(), Pen::new(wall.faded(0.8), 2.0));
}

/// The centre of each hexagon, with a number from 0 to 1 that varies from one to the next.
fn tiles() -> impl Iterator<Item = (DVec2, f64)> {
    let pitch = DVec2::new(1.5, 3f64.sqrt()) * TILE;
    let most = (ARENA / 2.0 / pitch).round().as_ivec2();
    let places =
        (-most.x..=most.x).flat_map(move |column| (-most.y - column.abs() % 2..=most.y).map(move |row| (column, row)));
    places.map(move |(column, row)| {
        let (x, y) = (f64::from(column), f64::from(row) + f64::from(column.abs() % 2) / 2.0);
        (DVec2::new(x, y) * pitch, (0.754_877 * x * x + 0.569_840 * y * (x + y)).rem_euclid(1.0))
    })
}

/// A round stone, lit from above.
pub fn pillar(canvas: &mut Canvas, theme: Theme, center: DVec2, radius: f64) {
    let stone = theme.bottom.mixed(theme.line, 0.45);
    canvas.disc(center + SHADOW_OFFSET * radius, 1.1 * radius, SHADOW);
    canvas.disc(center, radius, stone.mixed(palette::BACKDROP, 0.45));
    canvas.disc(center + DVec2::Y * 0.08 * radius, 0.88 * radius, stone);
    canvas.glow(center + DVec2::new(-0.2, 0.3) * radius, 0.65 * radius, Color::WHITE.faded(0.35));
    canvas.circle(center + DVec2::Y * 0.08 * radius, 0.55 * radius, Pen::new(theme.line.faded(0.45), 1.5));
    canvas.circle(center, radius, Pen::new(theme.line.faded(0.8), 1.5));
}
