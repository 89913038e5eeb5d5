//! The front door: the game's name and three ways in, over the moving scene.

mod art;

use egui::{Align2, Context, CursorIcon, FontId, Frame, Id, Modal, Rect, Sense, StrokeKind, Ui, Vec2, pos2, vec2};
use glam::DVec2;

use super::wordmark;
use crate::app::device::Device;
use crate::app::style::color32;
use crate::app::{painter, platform, screen};
use crate::draw::{Aabb, Camera, Canvas, Color, palette};

/// The storage key that says that the door has been gone through.
const WELCOMED: &str = "welcomed";
const TAGLINE: &str = "Aim, bounce, and see where it goes.";
const GAP: f32 = 14.0;
const PADDING: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Games,
    Build,
    Lab,
}

struct Card {
    way: Way,
    title: &'static str,
    words: &'static str,
    color: Color,
    picture: fn(&mut Canvas, f64),
}

const CARDS: [Card; 3] = [
    Card {
        way: Way::Games,
        title: "Games",
        words: "Sink bank shots, clear boards of pegs, and parry with a shield.",
        color: palette::AMBER,
        picture: art::bank_shot,
    },
    Card {
        way: Way::Build,
        title: "Build",
        words: "Draw walls and bumpers, take a shot, and watch it all bounce.",
        color: palette::GREEN,
        picture: art::machine,
    },
    Card {
        way: Way::Lab,
        title: "The lab",
        words: "Making a game? Find out whether its bounce is good enough.",
        color: palette::SKY,
        picture: art::fan,
    },
];

pub(super) fn is_first_run() -> bool {
    matches!(platform::load(WELCOMED), Ok(None))
}

pub(super) fn remember() {
    // Without storage the door shows again, which does no harm.
    platform::store(WELCOMED, "").ok();
}

/// Returns the way that is chosen. Esc, or a click beside the cards, leads to the scene behind.
pub(super) fn show(egui: &Context) -> Option<Way> {
    let (screen, device) = (egui.screen_rect().size(), Device::of(egui));
    let stacked = device.is_upright && screen.x < 700.0;
    let width = (screen.x - 2.0 * GAP).min(if stacked { 440.0 } else { 840.0 });
    let card = match stacked {
        true => vec2(width, (0.135 * screen.y).clamp(96.0, 120.0)),
        false => vec2((width - 2.0 * GAP) / 3.0, (0.46 * screen.y).clamp(150.0, 236.0)),
    };
    let cards = if stacked { 3.0 * card.y + 2.0 * GAP } else { card.y };
    let header = (screen.y - cards - 2.0 * GAP).min(if stacked { 250.0 } else { 290.0 });
    let door = Modal::new(Id::new("door")).frame(Frame::NONE).backdrop_color(color32(palette::BACKDROP.faded(0.68)));
    let door = door.show(egui, |ui| {
        let (all, _) = ui.allocate_exact_size(vec2(width, header + cards), Sense::hover());
        name(ui, all.with_max_y(all.top() + header));
        let pitch = if stacked { vec2(0.0, card.y + GAP) } else { vec2(card.x + GAP, 0.0) };
        let place = |index: u8| Rect::from_min_size(all.min + vec2(0.0, header) + pitch * f32::from(index), card);
        CARDS.iter().zip(0..).filter(|(card, index)| card.show(ui, place(*index), stacked)).last().map(|it| it.0.way)
    });
    door.inner.or(door.should_close().then_some(Way::Build))
}

fn seconds(ui: &Ui) -> f64 {
    ui.input(|input| input.time)
}

/// The wordmark with a ball banking off it, and the tagline under it.
fn name(ui: &Ui, rect: Rect) {
    let (size, below) = if rect.height() < 200.0 { (16.0, 40.0) } else { (19.0, 64.0) };
    let picture = rect.with_max_y(rect.bottom() - below);
    let world = Aabb::centered(DVec2::new(0.0, 0.7), DVec2::new(wordmark::WIDTH + 1.4, 5.2));
    let mut canvas = Canvas::new(Camera::fitting(world, screen::bounds(picture)));
    wordmark::draw(&mut canvas, 1.0);
    art::carom(&mut canvas, seconds(ui));
    painter::embed(ui, &canvas);
    let at = canvas.camera().to_screen(DVec2::new(0.0, -1.9));
    ui.painter().text(
        screen::position(at),
        Align2::CENTER_TOP,
        TAGLINE,
        FontId::proportional(size),
        color32(palette::RIM),
    );
}

impl Card {
    /// With its picture above its words, or else `beside` them. Returns whether it was chosen.
    fn show(&self, ui: &Ui, rect: Rect, beside: bool) -> bool {
        let button = ui.interact(rect, Id::new(self.way), Sense::click()).on_hover_cursor(CursorIcon::PointingHand);
        let lit = ui.ctx().animate_bool(button.id, button.hovered() || button.has_focus());
        let fill = palette::PANEL.mixed(self.color, f64::from(0.03 + 0.08 * lit));
        let edge = palette::GRID.mixed(self.color, f64::from(0.3 + 0.7 * lit));
        ui.painter().add(ui.visuals().window_shadow.as_shape(rect, 14.0));
        ui.painter().rect(rect, 14.0, color32(fill), (1.5, color32(edge)), StrokeKind::Inside);

        let inside = rect.shrink(PADDING);
        let (picture, text) = match beside {
            true => inside.split_left_right_at_x(inside.left() + 0.38 * inside.width()),
            false => inside.split_top_bottom_at_y(inside.bottom() - 72.0),
        };
        let mut canvas = Canvas::new(Camera::fitting(Aabb::centered(DVec2::ZERO, art::SIZE), screen::bounds(picture)));
        (self.picture)(&mut canvas, seconds(ui));
        painter::embed(ui, &canvas);

        let text = text.with_min_x(text.left() + if beside { PADDING } else { 2.0 });
        let title = ui.painter().layout_no_wrap(self.title.into(), FontId::proportional(23.0), color32(self.color));
        let words =
            ui.painter().layout(self.words.into(), FontId::proportional(14.0), color32(palette::TEXT), text.width());
        let drop = title.size().y + 4.0;
        let top =
            pos2(text.left(), if beside { text.center().y - (drop + words.size().y) / 2.0 } else { text.top() + 6.0 });
        ui.painter().galley(top, title, egui::Color32::WHITE);
        ui.painter().galley(top + Vec2::DOWN * drop, words, egui::Color32::WHITE);
        button.clicked()
    }
}
