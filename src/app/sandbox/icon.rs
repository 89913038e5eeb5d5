//! Icons, drawn as strokes so that they are sharp at any scale and need no font.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::tool::Tool;
use crate::app::device::{Device, FINGER};
use crate::app::style::color32;
use crate::draw::palette;
use crate::editor::{Fitting, PaletteItem};
use crate::game::cascade::{Peg, Power};

/// The side of an icon's button for a mouse, in points.
pub(super) const BUTTON: f32 = 28.0;
/// How much larger an icon is drawn for a finger.
const LARGE: f32 = 1.2;
/// Icons are drawn on a square from -8 to 8, with y down.
type Point = (f32, f32);

#[derive(Clone, Copy)]
pub(super) enum Icon {
    Tool(Tool),
    Snap,
    Undo,
    Redo,
    Close,
    Play,
    Pause,
    Restart,
    Menu,
    Add,
    Fit,
    Done,
    Loop,
    Sliders,
    Duplicate,
    Bin,
    /// These three point one way for 1, and the other for -1.
    Turn(i8),
    Step(i8),
    Skip(i8),
}

/// The side of an icon's button on this device.
pub(super) fn side(ui: &Ui) -> f32 {
    if Device::of(ui.ctx()).has_large_targets() { FINGER } else { BUTTON }
}

/// A square button that shows `icon`, lit while `on`.
pub(super) fn button(ui: &mut Ui, icon: Icon, name: &str, on: bool) -> Response {
    let (response, color) = blank(ui, Vec2::splat(side(ui)), name, on);
    let scale = if side(ui) > BUTTON { LARGE } else { 1.0 };
    IconPainter { painter: ui.painter(), center: response.rect.center(), scale, color }.icon(icon);
    response
}

/// A button that shows `icon` over `word`.
pub(super) fn tile(ui: &mut Ui, size: Vec2, icon: Icon, word: &str, on: bool) -> Response {
    let (response, color) = blank(ui, size, word, on);
    let middle = response.rect.center();
    IconPainter { painter: ui.painter(), center: middle - vec2(0.0, 8.0), scale: LARGE, color }.icon(icon);
    ui.painter().text(middle + vec2(0.0, 14.0), Align2::CENTER_CENTER, word, FontId::proportional(12.0), color);
    response
}

/// A button with nothing on it yet, and the colour to draw on it in.
fn blank(ui: &mut Ui, size: Vec2, name: &str, on: bool) -> (Response, Color32) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), on, name));
    let look = ui.style().interact_selectable(&response, on);
    // A finger that has lifted leaves the pointer behind it.
    let is_pointed_at = response.hovered() && !Device::of(ui.ctx()).is_touch;
    if on || is_pointed_at || response.is_pointer_button_down_on() || response.has_focus() {
        ui.painter().rect_filled(rect, look.corner_radius, look.weak_bg_fill);
    }
    (response, look.text_color())
}

struct IconPainter<'a> {
    painter: &'a Painter,
    center: Pos2,
    scale: f32,
    color: Color32,
}

impl IconPainter<'_> {
    fn icon(&self, icon: Icon) {
        match icon {
            Icon::Tool(tool) => self.tool(tool),
            Icon::Snap => {
                for across in [-3.0, 3.0] {
                    self.line(&[(across, -7.0), (across, 7.0)]);
                    self.line(&[(-7.0, across), (7.0, across)]);
                }
                self.dot((3.0, -3.0), 2.4);
            }
            Icon::Undo | Icon::Redo => {
                let way = if matches!(icon, Icon::Undo) { 1.0 } else { -1.0 };
                self.arc((way * 1.5, 1.5), 4.0, 90.0, 90.0 - way * 180.0);
                self.line(&[(way * 1.5, -2.5), (way * -6.0, -2.5)]);
                self.line(&[(way * -2.5, -6.0), (way * -6.0, -2.5), (way * -2.5, 1.0)]);
                self.line(&[(way * 1.5, 5.5), (way * -2.0, 5.5)]);
            }
            Icon::Close => self.cross(4.0),
            Icon::Play => self.fill(self.points(&[(-4.5, -6.5), (6.5, 0.0), (-4.5, 6.5)])),
            Icon::Pause => [-3.0, 3.0].into_iter().for_each(|x| self.stroke(self.points(&[(x, -6.0), (x, 6.0)]), 3.2)),
            Icon::Restart => {
                self.arc((0.0, 0.0), 6.0, -150.0, 160.0);
                self.line(&[(-6.0, -7.5), (-6.0, -2.5), (-1.0, -2.5)]);
            }
            Icon::Menu => [-5.0, 0.0, 5.0].into_iter().for_each(|y| self.line(&[(-7.0, y), (7.0, y)])),
            Icon::Add => {
                self.stroke(self.points(&[(-7.0, 0.0), (7.0, 0.0)]), 2.0);
                self.stroke(self.points(&[(0.0, -7.0), (0.0, 7.0)]), 2.0);
            }
            Icon::Fit => {
                for (x, y) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                    self.line(&[(3.0 * x, 6.0 * y), (7.5 * x, 6.0 * y), (7.5 * x, 2.0 * y)]);
                }
            }
            Icon::Done => self.stroke(self.points(&[(-6.5, 0.5), (-2.0, 5.0), (7.0, -5.0)]), 2.0),
            Icon::Loop => {
                let corners = [(-7.0, 5.5), (-3.0, -6.0), (7.0, -2.0), (4.0, 5.5)];
                self.outline(&corners);
                corners.into_iter().for_each(|corner| self.dot(corner, 1.7));
            }
            Icon::Sliders => {
                for (x, y) in [(-3.0, -5.0), (3.0, 0.0), (-1.0, 5.0)] {
                    self.line(&[(-7.5, y), (7.5, y)]);
                    self.dot((x, y), 2.1);
                }
            }
            Icon::Duplicate => {
                self.outline(&[(-3.0, -3.0), (7.0, -3.0), (7.0, 7.0), (-3.0, 7.0)]);
                self.line(&[(-7.0, 3.0), (-7.0, -7.0), (3.0, -7.0)]);
            }
            Icon::Bin => {
                self.line(&[(-7.0, -4.0), (7.0, -4.0)]);
                self.line(&[(-2.5, -4.0), (-2.5, -7.0), (2.5, -7.0), (2.5, -4.0)]);
                self.line(&[(-5.0, -4.0), (-4.0, 7.0), (4.0, 7.0), (5.0, -4.0)]);
            }
            Icon::Turn(way) => {
                let way = f32::from(way);
                self.arc((0.0, 2.0), 7.0, -90.0 - way * 60.0, -90.0 + way * 110.0);
                self.line(&[(way * -6.0, -6.5), (way * -6.0, -1.5), (-way, -1.5)]);
            }
            Icon::Step(way) | Icon::Skip(way) => {
                let way = f32::from(way);
                self.line(&[(way * -3.5, -6.0), (way * 2.5, 0.0), (way * -3.5, 6.0)]);
                if matches!(icon, Icon::Skip(_)) {
                    self.line(&[(way * 5.0, -6.0), (way * 5.0, 6.0)]);
                }
            }
        }
    }

    fn tool(&self, tool: Tool) {
        match tool {
            Tool::Shoot => {
                self.arc((0.0, 0.0), 5.5, 0.0, 360.0);
                for (x, y) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
                    self.line(&[(3.0 * x, 3.0 * y), (8.5 * x, 8.5 * y)]);
                }
            }
            Tool::Select => self.outline(&[(-5.0, -7.0), (6.5, 1.5), (0.5, 2.5), (-3.5, 7.0)]),
            Tool::Place(piece) => self.piece(piece),
            Tool::Wire => {
                self.dot((-6.0, 5.5), 2.4);
                self.line(&[(-6.0, 5.5), (-2.5, 5.0), (-0.5, 2.5), (0.0, -2.0), (2.0, -4.5), (7.5, -5.0)]);
                self.line(&[(4.5, -8.0), (7.5, -5.0), (4.5, -2.0)]);
            }
            Tool::Pen => {
                let joints = [(-7.0, 6.0), (-3.0, -6.0), (2.0, 3.0), (7.0, -5.0)];
                self.line(&joints);
                joints.into_iter().for_each(|joint| self.dot(joint, 1.9));
            }
            Tool::Probe => {
                let corners = [(-8.0, -6.0), (8.0, -6.0), (8.0, 6.0), (-8.0, 6.0)];
                self.outline(&corners);
                corners.into_iter().for_each(|corner| self.line(&[corner, (2.0, 1.0)]));
                self.dot((2.0, 1.0), 2.2);
            }
            Tool::Ruler => {
                self.outline(&[(-8.5, -4.0), (8.5, -4.0), (8.5, 4.0), (-8.5, 4.0)]);
                [-4.0, 0.0, 4.0].into_iter().for_each(|x| self.line(&[(x, -4.0), (x, 0.0)]));
            }
            Tool::Protractor => {
                self.line(&[(3.0, -7.0), (-7.0, 6.0), (8.0, 6.0)]);
                self.arc((-7.0, 6.0), 10.0, -52.0, 0.0);
            }
        }
    }

    fn piece(&self, piece: PaletteItem) {
        let frame = [(-7.5, -6.0), (7.5, -6.0), (7.5, 6.0), (-7.5, 6.0), (-7.5, -6.0)];
        match piece {
            PaletteItem::Circle => self.dot((0.0, 0.0), 7.0),
            PaletteItem::Ring => self.stroke(self.around((0.0, 0.0), 6.0, 0.0, 360.0, 32), 2.6),
            PaletteItem::Polygon => self.fill(self.around((0.0, 0.0), 7.8, 0.0, 360.0, 6)[1..].to_vec()),
            PaletteItem::Box => self.fill(self.points(&frame[1..])),
            PaletteItem::Wall => self.stroke(self.points(&[(-6.5, 6.5), (6.5, -6.5)]), 2.6),
            PaletteItem::Arc => self.stroke(self.around((0.0, -4.0), 8.5, 20.0, 160.0, 16), 2.6),
            PaletteItem::Bumper => {
                self.dot((0.0, 0.0), 4.0);
                self.arc((0.0, 0.0), 7.0, 0.0, 360.0);
            }
            PaletteItem::Brick => {
                self.outline(&[(-8.0, -5.0), (8.0, -5.0), (8.0, 5.0), (-8.0, 5.0)]);
                self.line(&[(2.0, -5.0), (-1.5, -1.0), (2.0, 1.0), (-1.0, 5.0)]);
            }
            PaletteItem::Gate => {
                self.stroke(self.points(&[(-8.0, -4.0), (8.0, -4.0)]), 2.6);
                [-4.0, 4.0].into_iter().for_each(|x| self.line(&[(x - 3.0, 5.0), (x, 1.0), (x + 3.0, 5.0)]));
            }
            PaletteItem::Bat => {
                self.dot((-5.0, -1.0), 3.4);
                self.fill(self.points(&[(-3.5, -4.0), (7.5, 4.5), (6.5, 6.5), (-6.5, 2.0)]));
                self.arc((-5.0, -1.0), 12.5, -30.0, 5.0);
            }
            PaletteItem::Zone | PaletteItem::Absorber => {
                self.painter.extend(Shape::dashed_line(&self.points(&frame), (1.4, self.color), 3.0, 2.0));
                if piece == PaletteItem::Absorber {
                    self.cross(2.6);
                }
            }
            PaletteItem::Fitting(fitting) => self.fitting(fitting),
            PaletteItem::Emitter => {
                self.fill(self.points(&[(-8.0, -5.0), (0.0, 0.0), (-8.0, 5.0)]));
                [(5.0, -5.0), (6.5, 0.0), (5.0, 5.0)].into_iter().for_each(|missile| self.dot(missile, 1.6));
            }
            PaletteItem::Missile => {
                self.line(&[(-7.0, 7.0), (1.0, -1.0)]);
                self.dot((3.5, -3.5), 3.2);
            }
            PaletteItem::Target => {
                [7.5, 4.3].into_iter().for_each(|radius| self.arc((0.0, 0.0), radius, 0.0, 360.0));
                self.dot((0.0, 0.0), 1.6);
            }
            PaletteItem::Peg => _ = self.peg(Peg::Plain),
            PaletteItem::Marked => _ = self.peg(Peg::Marked),
            PaletteItem::Bolt => {
                self.peg(Peg::Power(Power::Bolt)).line(&[(1.5, -4.5), (-2.0, 0.5), (2.0, -0.5), (-1.5, 4.5)])
            }
            PaletteItem::Orbit => self.peg(Peg::Power(Power::Orbit)).arc((0.0, 0.0), 3.3, 0.0, 360.0),
            PaletteItem::Split => {
                let sign = self.peg(Peg::Power(Power::Split));
                [-3.0, 0.0, 3.0].into_iter().for_each(|x| sign.line(&[(0.0, -4.0), (x, 3.5)]));
            }
            PaletteItem::Gem => {
                self.outline(&[(-4.0, -6.0), (4.0, -6.0), (7.5, -1.5), (0.0, 7.0), (-7.5, -1.5)]);
                self.line(&[(-7.5, -1.5), (7.5, -1.5)]);
            }
        }
    }

    /// What the player works is amber, like the button that plays it.
    fn fitting(&self, fitting: Fitting) {
        let live = Self { color: color32(palette::ACCENT), ..*self };
        match fitting {
            Fitting::LeftFlipper | Fitting::RightFlipper => {
                let way = if fitting == Fitting::LeftFlipper { 1.0 } else { -1.0 };
                live.dot((way * -5.0, -2.5), 3.4);
                live.fill(self.points(&[(-3.5, -5.5), (7.5, 3.0), (6.5, 5.0), (-6.5, 0.5)].map(|(x, y)| (way * x, y))));
            }
            Fitting::Plunger => {
                live.stroke(self.points(&[(-5.0, -6.0), (5.0, -6.0)]), 3.4);
                self.line(&[(0.0, -4.0), (4.0, -2.0), (-4.0, 1.0), (4.0, 4.0), (-4.0, 7.0)]);
            }
            Fitting::Paddle => {
                live.stroke(self.points(&[(-7.0, 5.0), (7.0, 5.0)]), 3.4);
                self.line(&[(-7.0, -3.0), (7.0, -3.0)]);
                [-1.0, 1.0]
                    .into_iter()
                    .for_each(|way| self.line(&[(4.0 * way, -6.0), (7.0 * way, -3.0), (4.0 * way, 0.0)]));
            }
            Fitting::Ball => {
                self.dot((0.0, 3.0), 4.5);
                [(-3.0, -7.0), (0.0, -8.5), (3.0, -7.0)]
                    .into_iter()
                    .for_each(|(x, y)| self.line(&[(x, y), (x, y + 4.0)]));
            }
            Fitting::CueBall => {
                self.dot((3.8, -3.8), 4.0);
                live.stroke(self.points(&[(-8.0, 8.0), (-0.8, 0.8)]), 2.2);
            }
            Fitting::Drain => {
                self.line(&[(-8.0, 1.0), (-8.0, 7.0), (8.0, 7.0), (8.0, 1.0)]);
                self.line(&[(0.0, -7.0), (0.0, 3.0)]);
                self.line(&[(-3.5, -0.5), (0.0, 3.0), (3.5, -0.5)]);
            }
            Fitting::Pocket => {
                self.arc((0.0, 0.0), 7.0, 0.0, 360.0);
                self.cross(2.6);
            }
        }
    }

    /// Returns a painter for a sign on it.
    fn peg(&self, peg: Peg) -> Self {
        Self { color: color32(palette::peg(peg)), ..*self }.dot((0.0, 0.0), 7.0);
        Self { color: color32(palette::BACKDROP), ..*self }
    }

    fn place(&self, (x, y): Point) -> Pos2 {
        self.center + vec2(x, y) * self.scale
    }

    fn points(&self, points: &[Point]) -> Vec<Pos2> {
        points.iter().map(|&point| self.place(point)).collect()
    }

    /// Points on a circle, from one angle to another in degrees.
    fn around(&self, center: Point, radius: f32, from: f32, to: f32, steps: u8) -> Vec<Pos2> {
        let angle = |step| egui::lerp(from..=to, f32::from(step) / f32::from(steps)).to_radians();
        (0..=steps).map(|step| self.place(center) + Vec2::angled(angle(step)) * radius * self.scale).collect()
    }

    fn stroke(&self, points: Vec<Pos2>, width: f32) {
        self.painter.add(Shape::line(points, Stroke::new(width, self.color)));
    }

    fn line(&self, points: &[Point]) {
        self.stroke(self.points(points), 1.4);
    }

    fn outline(&self, points: &[Point]) {
        self.painter.add(Shape::closed_line(self.points(points), Stroke::new(1.4, self.color)));
    }

    fn arc(&self, center: Point, radius: f32, from: f32, to: f32) {
        self.stroke(self.around(center, radius, from, to, 24), 1.4);
    }

    fn cross(&self, reach: f32) {
        self.line(&[(-reach, -reach), (reach, reach)]);
        self.line(&[(-reach, reach), (reach, -reach)]);
    }

    fn fill(&self, points: Vec<Pos2>) {
        self.painter.add(Shape::convex_polygon(points, self.color, Stroke::NONE));
    }

    fn dot(&self, center: Point, radius: f32) {
        self.painter.circle_filled(self.place(center), radius * self.scale, self.color);
    }
}
