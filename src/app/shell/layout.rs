//! Where the arena and the figures around it go: between two columns or two bands, and on end if that is much larger.

use egui::{Align2, Context, LayerId, Painter, Pos2, Rect, pos2, vec2};
use glam::{DVec2, Vec2Swizzles};

use super::Phase;
use super::button::{self, GAP};
use super::lettering::heavy;
use crate::app::device::Device;
use crate::app::feel::ease_out;
use crate::app::screen::{bounds, point, position};
use crate::draw::{Aabb, Camera, Canvas, palette};

/// In points: from the window's edge, the most width that a column uses, and the height of a title in one.
pub const MARGIN: f32 = 8.0;
const MAX_COLUMN: f32 = 250.0;
const TITLE_HEIGHT: f32 = 44.0;
/// An arena is turned only if that makes it this much larger.
const WORTH_TURNING: f32 = 1.2;

/// What a game wants shown, and the room that its figures need.
#[derive(Clone, Copy)]
pub struct Framing {
    /// The part of the world to show. A camera follows by moving it.
    pub view: Aabb,
    /// Nothing falls in it, so on an upright screen it may stand on end.
    pub may_turn: bool,
    /// The pointer plays anywhere in the window, and not only on the view.
    pub takes_all_presses: bool,
    /// The least widths of the columns to its left and right, in points. If the right has none, there is only the left.
    pub columns: [f32; 2],
    /// The heights of the figures above and below it, where bands suit the window better. The shell adds its own.
    pub bands: [f32; 2],
}

#[derive(Clone)]
pub struct Layout {
    pub device: Device,
    pub phase: Phase,
    /// It covers the window, and is of the picture before that is [stood up](Self::stand).
    pub camera: Camera,
    /// Where the view is on the screen.
    pub arena: Rect,
    pub title: Rect,
    /// For the figures: left and right, or above and below.
    pub panels: [Rect; 2],
    pub has_columns: bool,
    pub is_turned: bool,
    /// Back and Pause are at its ends.
    pub(super) head: Rect,
    /// The buttons under the left thumb stand on the first; those under the right one, and the deck, on the second.
    pub(super) feet: [Rect; 2],
    pub(super) window: Rect,
    pub(super) framing: Framing,
    /// Of the title and of each panel, which fade as a card takes their place.
    opacities: [f32; 3],
}

impl Layout {
    /// `deck` is the height of the buttons at the foot, if they are in a band.
    pub(super) fn new(window: Rect, device: Device, phase: Phase, mut framing: Framing, deck: f32) -> Self {
        // Back and Pause need this much.
        framing.columns[0] = framing.columns[0].max(if device.is_compact { 100.0 } else { 150.0 });
        let (inside, row) = (window.shrink(MARGIN), button::height(device));
        let [left, right] = framing.columns.map(|width| if width > 0.0 { width + MARGIN } else { 0.0 });
        let between_columns = inside.with_min_x(inside.left() + left).with_max_x(inside.right() - right);
        let [above, below] = [row + GAP + framing.bands[0], framing.bands[1] + deck];
        let between_bands =
            inside.expand2(vec2(4.0, 0.0)).with_min_y(inside.top() + above).with_max_y(inside.bottom() - below);

        let size = position(framing.view.size()).to_vec2();
        let zoom = |room: Rect, size: egui::Vec2| (room.size() / size).min_elem();
        let is_turned = framing.may_turn
            && device.is_upright
            && zoom(between_bands, size.yx()) > WORTH_TURNING * zoom(between_bands, size);
        let size = if is_turned { size.yx() } else { size };
        let has_columns = zoom(between_columns, size) >= zoom(between_bands, size);
        let arena = fitted(size, if has_columns { between_columns } else { between_bands });

        let (head, title, panels, feet);
        if has_columns {
            let column = |room: f32, least: f32| {
                let gap = (0.1 * room).min(room - least).clamp(MARGIN, 36.0);
                (gap, (room - gap).min(MAX_COLUMN.max(least)))
            };
            let (gap, width) = column(arena.left() - inside.left(), framing.columns[0]);
            let one = inside.with_min_x(arena.left() - gap - width).with_max_x(arena.left() - gap);
            let (gap, width) = column(inside.right() - arena.right(), framing.columns[1]);
            let other = inside.with_min_x(arena.right() + gap).with_max_x(arena.right() + gap + width);
            head = one.with_max_y(one.top() + row);
            let is_in_head = device.is_compact && one.width() >= 220.0;
            title = if is_in_head {
                head
            } else {
                head.translate(vec2(0.0, row + GAP)).with_max_y(head.bottom() + TITLE_HEIGHT)
            };
            panels = [one.with_min_y(title.bottom() + GAP), if right > 0.0 { other } else { Rect::NOTHING }];
            feet = [one, if right > 0.0 { other } else { one }];
        } else {
            head = inside.with_max_y(inside.top() + row);
            title = head;
            panels = [
                inside.with_min_y(head.bottom()).with_max_y(arena.top() - GAP),
                inside.with_min_y(arena.bottom() + GAP),
            ];
            feet = [inside; 2];
        }
        let opacities = [1.0; 3];
        let camera = camera(framing.view, window, arena, is_turned);
        Self {
            device,
            phase,
            camera,
            arena,
            title,
            panels,
            has_columns,
            is_turned,
            head,
            feet,
            window,
            framing,
            opacities,
        }
    }

    /// Moves the arena out from under a card, by `share` of the way.
    pub(super) fn make_way(&mut self, card: Rect, share: f64) {
        let (share, inside) = (ease_out(share) as f32, self.window.shrink(MARGIN));
        let room = inside.with_min_y(self.arena.top().max(self.head.bottom() + GAP)).with_max_y(self.arena.bottom());
        let clear = match (card.intersects(self.arena), self.device.is_upright) {
            (false, _) => self.arena,
            (true, true) => fitted(self.arena.size(), room.with_max_y(card.top() - MARGIN)),
            (true, false) => fitted(self.arena.size(), room.with_max_x(card.left() - MARGIN)),
        };
        if !(self.has_columns || self.device.is_upright) {
            // The bands stay above and below the arena.
            let cut = share * (inside.right() - card.left() + MARGIN);
            self.title = self.title.with_max_x(self.title.right() - cut);
            self.panels = self.panels.map(|panel| panel.with_max_x(panel.right() - cut));
        }
        let opacity = |place: Rect| if place.intersects(card) || place.intersects(clear) { 1.0 - share } else { 1.0 };
        self.opacities = [self.title, self.panels[0], self.panels[1]].map(|place| opacity(place.shrink(1.0)));
        self.arena = self.arena.lerp_towards(&clear, share);
        self.camera = camera(self.framing.view, self.window, self.arena, self.is_turned);
    }

    /// For each panel. `faded` runs from 0 to 1 as a close-up takes over the window.
    pub fn painters(&self, egui: &Context, faded: f64) -> [Painter; 2] {
        [0, 1].map(|side| painter(egui, self.opacities[side + 1], faded).with_clip_rect(self.panels[side].expand(4.0)))
    }

    /// For the title's place.
    pub fn title_painter(&self, egui: &Context, faded: f64) -> Painter {
        painter(egui, self.opacities[0], faded).with_clip_rect(self.title.expand(4.0))
    }

    /// Paints a title, as large as fits.
    pub fn show_title(&self, egui: &Context, words: &str, faded: f64) {
        let size = (1.75 * self.title.width() / words.chars().count().max(1) as f32).clamp(12.0, 26.0);
        let anchor = if self.title.top() > self.head.top() { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
        heavy(&self.title_painter(egui, faded), anchor.pos_in_rect(&self.title), anchor, words, size, palette::TEXT);
    }

    /// The picture as it is shown.
    pub fn stand(&self, canvas: Canvas) -> Canvas {
        if self.is_turned { canvas.turned() } else { canvas }
    }

    /// Where a place in the world shows, through a camera like the layout's, once the picture has been stood up.
    pub fn to_screen(&self, camera: Camera, place: DVec2) -> Pos2 {
        let (at, middle) = (camera.to_screen(place), point(self.window.center()));
        position(if self.is_turned { middle - (at - middle).perp() } else { at })
    }

    /// The direction in the world that looks like `seen`, whose y is up.
    pub fn direction(&self, seen: DVec2) -> DVec2 {
        if self.is_turned { -seen.perp() } else { seen }
    }

    /// A place on the screen, as the camera knows it.
    pub(super) fn unturn(&self, at: DVec2) -> DVec2 {
        unturn(at, self.window, self.is_turned)
    }
}

fn painter(egui: &Context, opacity: f32, faded: f64) -> Painter {
    let mut painter = egui.layer_painter(LayerId::background());
    painter.set_opacity(opacity * (1.0 - 2.0 * faded as f32).max(0.0));
    painter
}

/// The largest rectangle of these proportions in the middle of `room`. It is never less than a point across.
fn fitted(size: egui::Vec2, room: Rect) -> Rect {
    let room =
        Rect::from_min_max(room.min, pos2(room.right().max(room.left() + 1.0), room.bottom().max(room.top() + 1.0)));
    Rect::from_center_size(room.center(), size * (room.size() / size).min_elem())
}

fn unturn(at: DVec2, window: Rect, is_turned: bool) -> DVec2 {
    let middle = point(window.center());
    if is_turned { middle + (at - middle).perp() } else { at }
}

fn camera(view: Aabb, window: Rect, arena: Rect, is_turned: bool) -> Camera {
    let size = if is_turned { bounds(window).size().yx() } else { bounds(window).size() };
    let zoom = f64::from(arena.size().max_elem()) / view.size().max_element();
    let mut camera = Camera { center: view.center(), zoom, viewport: Aabb::centered(point(window.center()), size) };
    camera.pan(unturn(point(arena.center()), window, is_turned) - camera.viewport.center());
    camera
}
