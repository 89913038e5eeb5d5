//! The floor of each chapter. All of it stays dim, so that nothing in it passes for a wall.

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::draw::{Aabb, Canvas, Color, Dash, Pen, palette};
use crate::gallery::CHAPTERS;
use crate::geometry::direction;
use crate::mesh::plane;
use crate::scene::{Arena, Edges};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decor {
    /// A billiard table.
    Baize,
    /// A window of coloured panes.
    Glass,
    /// The inside of a clock.
    Brass,
    /// Hills under an evening sky.
    Dusk,
    /// A frozen lake.
    Ice,
}

impl Decor {
    const OF_CHAPTER: [Self; CHAPTERS.len()] = [Self::Baize, Self::Glass, Self::Brass, Self::Dusk, Self::Ice];

    /// Of a bundled level, counted from 0.
    pub fn of_level(index: usize) -> Self {
        let chapters = CHAPTERS.iter().zip(Self::OF_CHAPTER);
        let mut levels = chapters.flat_map(|(chapter, decor)| chapter.levels.iter().map(move |_| decor));
        levels.nth(index).unwrap_or(Self::Baize)
    }

    /// Its brightest and darkest ground, and its edge.
    fn colors(self) -> [Color; 3] {
        match self {
            Self::Baize => [0x11523f, 0x082a21, 0x3fa583],
            Self::Glass => [0x241640, 0x120b24, 0x8a6fd1],
            Self::Brass => [0x3a2812, 0x1a1108, 0xb98a3e],
            Self::Dusk => [0x5a2a4d, 0x0b1030, 0xb06f9c],
            Self::Ice => [0x1b4666, 0x0c2238, 0x8cc4e6],
        }
        .map(Color::hex)
    }

    /// Its colours alone, for a small picture.
    pub fn ground(self, canvas: &mut Canvas, bounds: Aabb) {
        const CELLS: u16 = 8;
        let ([bright, dark, _], mut mesh) = (self.colors(), plane(CELLS, CELLS, 1.0, DVec2::ZERO, Color::WHITE));
        for vertex in &mut mesh.vertices {
            let share = vertex.position.abs() / f64::from(CELLS);
            let depth = if self == Self::Dusk { 1.0 - share.y * share.y } else { (share - 0.5).length_squared() * 2.2 };
            vertex.position = bounds.min + bounds.size() * DVec2::new(share.x, 1.0 - share.y);
            vertex.color = bright.mixed(dark, depth.min(1.0));
        }
        canvas.mesh(&mesh);
    }

    /// The floor and the edge of an arena of the standard size, at `time`.
    pub fn draw(self, canvas: &mut Canvas, arena: &Arena, time: f64) {
        let (bounds, [_, _, edge]) = (arena.bounds(), self.colors());
        if arena.edges == Edges::Bounce {
            self.frame(canvas, bounds);
        }
        self.ground(canvas, bounds);
        let dice = &mut Pcg32::seed_from_u64(7);
        match self {
            Self::Baize => markings(canvas, bounds),
            Self::Glass => panes(canvas, bounds, dice),
            Self::Brass => gears(canvas, edge, time),
            Self::Dusk => landscape(canvas, bounds, dice, time),
            Self::Ice => frost(canvas, bounds, dice),
        }
        canvas.outline(
            bounds.corners(),
            match arena.edges {
                Edges::Bounce => Pen::new(edge, 2.0),
                Edges::Open => Pen::new(edge.faded(0.6), 1.0).dashed(Dash::Dashed),
            },
        );
    }

    /// A rail with studs, where shots bounce.
    fn frame(self, canvas: &mut Canvas, bounds: Aabb) {
        const WIDTH: f64 = 0.42;
        let [bright, _, edge] = self.colors();
        let (rail, stud) = if self == Self::Baize {
            (Color::hex(0x5a3419), Color::hex(0xeadfc4))
        } else {
            (bright.mixed(edge, 0.25), edge)
        };
        let (outer, middle) = (bounds.grown(WIDTH).corners(), bounds.grown(WIDTH / 2.0).corners());
        for side in 0..4 {
            let (next, inner) = ((side + 1) % 4, bounds.corners());
            canvas.fill([outer[side], outer[next], inner[next], inner[side]], rail);
            let studs = (middle[side].distance(middle[next]) / 4.2).round();
            for stud_index in 1..studs as u32 {
                let at = middle[side].lerp(middle[next], f64::from(stud_index) / studs);
                canvas.ngon(at, 0.12, (self == Self::Baize).then_some(4), 0.0, Pen::new(stud, 0.0));
            }
        }
    }
}

fn somewhere(bounds: Aabb, dice: &mut Pcg32) -> DVec2 {
    bounds.min + bounds.size() * DVec2::new(dice.random(), dice.random())
}

/// The baulk line, the D and the spots.
fn markings(canvas: &mut Canvas, bounds: Aabb) {
    let (chalk, baulk) = (Pen::new(Color::WHITE.faded(0.07), 1.5), DVec2::X * 0.6 * bounds.min.x);
    canvas.line(baulk.with_y(bounds.min.y), baulk.with_y(bounds.max.y), chalk);
    canvas.arc(baulk, 3.0, 90.0, 180.0, chalk);
    for share in [-0.6, 0.0, 0.5, 0.82] {
        canvas.disc(DVec2::X * share * bounds.max.x, 0.1, chalk.color);
    }
}

/// Triangles between the points of a shaken grid.
fn panes(canvas: &mut Canvas, bounds: Aabb, dice: &mut Pcg32) {
    const HUES: [Color; 5] = [palette::VIOLET, palette::PINK, palette::SKY, palette::VIOLET, palette::BACKDROP];
    let cells = DVec2::new(9.0, 5.0);
    let mut grid = plane(cells.x as u16, cells.y as u16, 1.0, DVec2::ZERO, Color::WHITE);
    for vertex in &mut grid.vertices {
        let (place, shake) = (vertex.position.abs(), somewhere(Aabb::around(DVec2::ZERO, 0.33), dice));
        let is_inside = place.cmpgt(DVec2::ZERO) & place.cmplt(cells);
        vertex.position = bounds.min + bounds.size() * DVec2::select(is_inside, place + shake, place) / cells;
    }
    let mut glass = crate::mesh::Mesh::default();
    for corners in grid.triangles() {
        let hue = HUES[dice.random_range(0..HUES.len())];
        for (&corner, light) in corners.into_iter().zip([0.09, 0.05, 0.02]) {
            glass.indices.push(glass.vertices.len() as u32);
            glass.vertices.push(crate::mesh::Vertex { color: hue.faded(light), ..corner });
        }
    }
    canvas.mesh(&glass);
}

/// A train of wheels, each of which drives the next.
fn gears(canvas: &mut Canvas, color: Color, time: f64) {
    /// The radius for each tooth, and how far a tooth stands out.
    const MODULE: f64 = 0.17;
    const TOOTH: f64 = 0.26;
    /// Each wheel's teeth, and the way from it to the next.
    const TRAIN: [(u32, f64); 6] = [(24, -50.0), (12, -8.0), (18, 42.0), (28, -48.0), (11, -20.0), (14, 0.0)];
    let (mut center, mut turn) = (DVec2::new(-11.2, 3.6), 4.0 * time);
    for (index, (teeth, onward)) in TRAIN.into_iter().enumerate() {
        let (radius, pitch) = (MODULE * f64::from(teeth), 360.0 / f64::from(teeth));
        let profile = [(-0.33, -TOOTH), (-0.14, TOOTH), (0.14, TOOTH), (0.33, -TOOTH)];
        let tooth = |tooth| {
            profile.map(|(along, out)| center + direction(turn + pitch * (f64::from(tooth) + along)) * (radius + out))
        };
        canvas.fill((0..teeth).flat_map(tooth), color.faded(0.07));
        for spoke in 0..5 {
            let at = center + direction(turn + 72.0 * f64::from(spoke)) * 0.52 * radius;
            canvas.disc(at, 0.21 * radius, palette::BACKDROP.faded(0.13));
        }
        if let Some(&(next, _)) = TRAIN.get(index + 1) {
            center += direction(onward) * MODULE * f64::from(teeth + next);
            // A tooth of this wheel meets a gap of the next.
            turn = onward + 180.0 + (onward - turn + pitch / 2.0) * f64::from(teeth) / f64::from(next);
        }
    }
}

/// Stars, and three ridges of hills.
fn landscape(canvas: &mut Canvas, bounds: Aabb, dice: &mut Pcg32, time: f64) {
    for _ in 0..70 {
        let at = somewhere(Aabb { min: bounds.min.with_y(-2.0), ..bounds }.grown(-0.2), dice);
        let twinkle = 0.75 + 0.25 * direction(dice.random_range(0.0..360.0) + 80.0 * time).y;
        let height = (at.y - bounds.min.y) / bounds.size().y;
        canvas.disc(at, canvas.camera().units(dice.random_range(0.5..1.3)), Color::WHITE.faded(0.5 * height * twinkle));
    }
    for (height, phase) in [(5.0, 0.0), (3.4, 130.0), (1.8, 250.0)] {
        let crest = (0..=48).map(|step| {
            let (share, wave) = (f64::from(step) / 48.0, |angle: f64| direction(angle + phase).y);
            bounds.min
                + DVec2::new(share * bounds.size().x, height + 0.9 * wave(520.0 * share) + 0.35 * wave(1370.0 * share))
        });
        let feet = [bounds.min.with_x(bounds.max.x), bounds.min];
        canvas.fill(crest.chain(feet), Color::hex(0x120d2b).faded(0.35));
    }
}

/// Snowflakes, frozen into the floor.
fn frost(canvas: &mut Canvas, bounds: Aabb, dice: &mut Pcg32) {
    let (pen, cell) = (Pen::new(Color::WHITE.faded(0.075), 1.5), bounds.size() / DVec2::new(5.0, 3.0));
    for place in (0..5).flat_map(|column| (0..3).map(move |row| DVec2::new(column.into(), row.into()))) {
        let (size, turn) = (dice.random_range(0.6..1.7), dice.random_range(0.0..60.0));
        let center = somewhere(Aabb::centered(bounds.min + (place + 0.5) * cell, cell).grown(-size - 0.1), dice);
        for arm in (0..6).map(|arm| turn + 60.0 * f64::from(arm)) {
            canvas.line(center, center + direction(arm) * size, pen);
            for (along, length) in [(0.45, 0.3), (0.72, 0.2)] {
                let (fork, twig) =
                    (center + direction(arm) * along * size, |side| direction(arm + side) * length * size);
                canvas.polyline([fork + twig(55.0), fork, fork + twig(-55.0)], pen);
            }
        }
    }
}
