//! The zone probe, the ruler and the protractor. They measure the scene and are no part of it.

mod guides;
mod probe;

use glam::DVec2;

pub(super) use guides::Guides;

use super::annotation::{caption, knob};
use super::tool::Tool;
use crate::draw::{Canvas, Dash, Pen, palette};
use crate::editor::{Protractor, Ruler, figure};
use crate::geometry::{direction, heading};
use crate::scene::Scene;

const INK: Pen = Pen::new(palette::TEXT, 1.5);
const READING: Pen = Pen::new(palette::YELLOW, 2.0);
/// The radius of the protractor's arc and the side of the ruler's right-angle mark, in points.
const ARC_RADIUS: f64 = 46.0;
const SQUARE_SIDE: f64 = 9.0;
const ARC_PIECES: u32 = 16;

/// Where the instruments lie. Each shows while its tool is in hand.
pub(super) struct Instruments {
    probe: DVec2,
    ruler: Ruler,
    /// The ruler's line is a leg of a missile's path.
    on_path: bool,
    protractor: Protractor,
}

/// What a drag does to the instrument in hand.
#[derive(Clone, Copy)]
pub(super) enum Hold {
    /// Moves one of its points.
    Pin(usize),
    /// Lays it afresh from here.
    Lay(DVec2),
}

impl Instruments {
    /// Laid out so that each reads something as soon as it is picked up.
    pub fn new(scene: &Scene) -> Self {
        let at = |x, y| DVec2::new(x, y) * scene.arena.size.min_element();
        Self {
            probe: scene.zones.first().map_or(DVec2::ZERO, |zone| zone.center.lerp(zone.rectangle().corners()[2], 0.4)),
            ruler: Ruler { line: [at(-0.3, -0.15), at(0.3, 0.0)], point: at(-0.05, 0.2) },
            on_path: false,
            protractor: Protractor { vertex: at(-0.15, -0.1), arms: [at(0.25, -0.1), at(0.1, 0.2)] },
        }
    }

    fn pins(&mut self, tool: Tool) -> Vec<&mut DVec2> {
        match tool {
            Tool::Ruler => self.ruler.line.iter_mut().chain([&mut self.ruler.point]).collect(),
            Tool::Protractor => self.protractor.arms.iter_mut().chain([&mut self.protractor.vertex]).collect(),
            _ => vec![&mut self.probe],
        }
    }

    /// Takes hold of the instrument of `tool` at `point`.
    pub fn grab(&mut self, tool: Tool, point: DVec2, guides: &Guides) -> Hold {
        if tool == Tool::Probe {
            self.probe = point;
        }
        let pin = self.pins(tool).iter().rposition(|pin| pin.distance(point) <= guides.reach);
        pin.map_or_else(|| Hold::Lay(guides.snap(point)), Hold::Pin)
    }

    pub fn drag(&mut self, tool: Tool, hold: Hold, point: DVec2, guides: &Guides) {
        // The probe is there to be taken across edges, so it must not stick to them.
        let point = if tool == Tool::Probe { point } else { guides.snap(point) };
        let line = self.ruler.line;
        match (hold, tool) {
            (Hold::Pin(pin), _) => *self.pins(tool)[pin] = point,
            (Hold::Lay(from), Tool::Ruler) => self.ruler.line = [from, point],
            (Hold::Lay(vertex), _) => {
                let other = vertex + direction(60.0).rotate(point - vertex);
                self.protractor = Protractor { vertex, arms: [point, other] };
            }
        }
        self.on_path &= self.ruler.line == line;
    }

    /// A click with the ruler lays it along the wall or path that is there, or else puts its point there.
    pub fn click_ruler(&mut self, point: DVec2, guides: &Guides) {
        match guides.line_at(point) {
            Some((line, on_path)) => (self.ruler.line, self.on_path) = (line, on_path),
            None => self.ruler.point = guides.snap(point),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, tool: Tool, scene: &Scene) {
        match tool {
            Tool::Probe => probe::draw(canvas, scene, self.probe),
            Tool::Ruler => self.draw_ruler(canvas),
            Tool::Protractor => self.draw_protractor(canvas),
            Tool::Shoot | Tool::Select | Tool::Wire | Tool::Pen | Tool::Place(_) => {}
        }
    }

    fn draw_ruler(&self, canvas: &mut Canvas) {
        let (Ruler { line: [from, to], point }, foot) = (self.ruler, self.ruler.foot());
        let (camera, along) = (canvas.camera(), (to - from).normalize_or_zero());
        let beyond = along * camera.visible().size().length();
        canvas.line(foot - beyond, foot + beyond, INK.faded(0.35).with_width(1.0).dashed(Dash::Dashed));
        canvas.line(from, to, INK);
        canvas.line(foot, point, READING);

        let side = camera.units(SQUARE_SIDE).min(self.ruler.distance());
        let out = (point - foot).normalize_or_zero();
        canvas.polyline([foot + along * side, foot + (along + out) * side, foot + out * side], READING.with_width(1.0));
        canvas.disc(foot, camera.units(3.0), READING.color);
        [from, to].into_iter().for_each(|end| knob(canvas, end, INK.color));
        knob(canvas, point, READING.color);

        let name = if self.on_path { "miss distance" } else { "distance" };
        let lines = [
            format!("{name} {}", figure(self.ruler.distance())),
            format!("foot {}, {}", figure(foot.x), figure(foot.y)),
        ];
        caption(canvas, point, &lines, READING.color);
        caption(canvas, to, &[format!("length {}", figure(from.distance(to)))], INK.color);
    }

    fn draw_protractor(&self, canvas: &mut Canvas) {
        let (Protractor { vertex, arms }, degrees) = (self.protractor, self.protractor.degrees());
        let (radius, start) = (canvas.camera().units(ARC_RADIUS), heading(arms[0] - vertex));
        let rim = (0..=ARC_PIECES)
            .map(|piece| vertex + direction(start + degrees * f64::from(piece) / f64::from(ARC_PIECES)) * radius);
        canvas.fill(std::iter::once(vertex).chain(rim), READING.color.faded(0.14));
        canvas.arc(vertex, radius, start, degrees, READING);
        canvas.polyline([arms[0], vertex, arms[1]], INK);
        arms.into_iter().for_each(|end| knob(canvas, end, INK.color));
        knob(canvas, vertex, READING.color);
        let middle = vertex + direction(start + degrees / 2.0) * radius;
        caption(canvas, middle, &[format!("{}°", figure(degrees.abs()))], READING.color);
    }
}
